/*
 * The provider's functions are called directly (provider-digest(7)): EVP_DigestInit allocates a
 * context each time, which adds half to the cost of hashing a URL.
 */
#include "base/id.h"

#include <openssl/core_dispatch.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdlib.h>

#include "base/error.h"

struct sm_md5 {
    EVP_MD *algorithm; /* keeps the provider loaded */
    void *context;
    OSSL_FUNC_digest_init_fn *init;
    OSSL_FUNC_digest_update_fn *update;
    OSSL_FUNC_digest_final_fn *final;
    OSSL_FUNC_digest_freectx_fn *free_context;
};

static const OSSL_DISPATCH *find_functions(const OSSL_PROVIDER *provider)
{
    int no_cache;
    const OSSL_ALGORITHM *digest =
        OSSL_PROVIDER_query_operation(provider, OSSL_OP_DIGEST, &no_cache);
    for (; digest && digest->algorithm_names; digest++) {
        sm_str names = sm_str_of(digest->algorithm_names);
        if (sm_str_equal_nocase(sm_str_cut(&names, ':'), SM_STR("MD5")))
            return digest->implementation;
    }
    return NULL;
}

static bool bind_functions(sm_md5 *md5, const OSSL_PROVIDER *provider)
{
    for (const OSSL_DISPATCH *at = find_functions(provider); at && at->function_id; at++) {
        if (at->function_id == OSSL_FUNC_DIGEST_NEWCTX)
            md5->context = OSSL_FUNC_digest_newctx(at)(OSSL_PROVIDER_get0_provider_ctx(provider));
        else if (at->function_id == OSSL_FUNC_DIGEST_INIT)
            md5->init = OSSL_FUNC_digest_init(at);
        else if (at->function_id == OSSL_FUNC_DIGEST_UPDATE)
            md5->update = OSSL_FUNC_digest_update(at);
        else if (at->function_id == OSSL_FUNC_DIGEST_FINAL)
            md5->final = OSSL_FUNC_digest_final(at);
        else if (at->function_id == OSSL_FUNC_DIGEST_FREECTX)
            md5->free_context = OSSL_FUNC_digest_freectx(at);
    }
    /* The fetch has checked that a digest with one of these five has them all. */
    return md5->context != NULL;
}

sm_status sm_md5_new(sm_md5 **out, sm_error *error)
{
    sm_md5 *md5 = calloc(1, sizeof *md5);
    if (!md5)
        return sm_fail_memory(error);
    md5->algorithm = EVP_MD_fetch(NULL, "MD5", "-fips");
    if (!md5->algorithm || !bind_functions(md5, EVP_MD_get0_provider(md5->algorithm))) {
        sm_md5_free(md5);
        return sm_fail(error, SM_ERR_IO, "OpenSSL offers no MD5: enable its default provider");
    }
    *out = md5;
    return SM_OK;
}

void sm_md5_free(sm_md5 *md5)
{
    if (!md5)
        return;
    if (md5->context && md5->free_context)
        md5->free_context(md5->context);
    EVP_MD_free(md5->algorithm);
    free(md5);
}

bool sm_md5_id(sm_md5 *md5, sm_str bytes, sm_id *out)
{
    size_t len;
    return md5->init(md5->context, NULL) &&
           md5->update(md5->context, (const unsigned char *)bytes.ptr, bytes.len) &&
           md5->final(md5->context, out->bytes, &len, sizeof out->bytes);
}

/* Without a table, and into an array that nothing can alias, so that compilers vectorise it. */
void sm_id_add_hex(sm_buf *buf, const sm_id *id)
{
    unsigned char digits[2 * sizeof id->bytes];
    for (size_t i = 0; i < sizeof id->bytes; i++) {
        digits[2 * i] = id->bytes[i] >> 4;
        digits[2 * i + 1] = id->bytes[i] & 15;
    }
    for (size_t i = 0; i < sizeof digits; i++)
        digits[i] += digits[i] < 10 ? '0' : 'a' - 10;
    sm_buf_append(buf, digits, sizeof digits);
}

bool sm_id_from_hex(sm_str hex, sm_id *out)
{
    if (hex.len != 2 * sizeof out->bytes)
        return false;
    for (size_t i = 0; i < sizeof out->bytes; i++) {
        int high = sm_hex_value(hex.ptr[2 * i]);
        int low = sm_hex_value(hex.ptr[2 * i + 1]);
        if (high < 0 || low < 0)
            return false;
        out->bytes[i] = (unsigned char)(high << 4 | low);
    }
    return true;
}
