/* OpenSSL 1.1's calls, which need no context on the heap and cannot fail, unlike those of EVP. */
#define OPENSSL_API_COMPAT 10101

#include "base/id.h"

#include <openssl/md5.h>

sm_id sm_id_of(sm_str bytes)
{
    sm_id id;
    MD5_CTX context;
    MD5_Init(&context);
    MD5_Update(&context, bytes.ptr, bytes.len);
    MD5_Final(id.bytes, &context);
    return id;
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
