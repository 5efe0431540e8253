#include "base/id.h"

#include <openssl/evp.h>
#include <stdlib.h>

#include "base/error.h"

struct sm_md5 {
    EVP_MD *algorithm;
    EVP_MD_CTX *context;
};

sm_status sm_md5_new(sm_md5 **out, sm_error *error)
{
    sm_md5 *md5 = calloc(1, sizeof *md5);
    if (!md5)
        return sm_fail_memory(error);
    md5->algorithm = EVP_MD_fetch(NULL, "MD5", "-fips");
    md5->context = EVP_MD_CTX_new();
    if (!md5->algorithm || !md5->context) {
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
    EVP_MD_CTX_free(md5->context);
    EVP_MD_free(md5->algorithm);
    free(md5);
}

bool sm_md5_id(sm_md5 *md5, sm_str bytes, sm_id *out)
{
    return EVP_DigestInit_ex2(md5->context, md5->algorithm, NULL) &&
           EVP_DigestUpdate(md5->context, bytes.ptr, bytes.len) &&
           EVP_DigestFinal_ex(md5->context, out->bytes, NULL);
}

void sm_id_add_hex(sm_buf *buf, const sm_id *id)
{
    static const char digits[] = "0123456789abcdef";
    char *room = sm_buf_push(buf, 2 * sizeof id->bytes);
    for (size_t i = 0; room && i < sizeof id->bytes; i++) {
        room[2 * i] = digits[id->bytes[i] >> 4];
        room[2 * i + 1] = digits[id->bytes[i] & 15];
    }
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
