#include "net/render/reply.h"

#include <limits.h>
#include <openssl/evp.h>

/* They describe a transfer that is over, or would have the browser act on its own. */
static const char dropped_headers[] =
    "age alt-svc cache-control clear-site-data content-disposition content-encoding content-length "
    "cross-origin-opener-policy date expires pragma refresh speculation-rules "
    "strict-transport-security transfer-encoding vary";

static bool is(sm_str text, const char *word)
{
    return sm_str_equal_nocase(sm_str_trim(text), sm_str_of(word));
}

static bool next_header(sm_str *rest, sm_str *name, sm_str *value)
{
    while (rest->len) {
        *value = sm_str_cut_line(rest);
        bool has_nul = value->len && memchr(value->ptr, '\0', value->len);
        *name = sm_str_cut(value, ':');
        if (value->ptr && name->len && !has_nul && !sm_str_contains(*name, SM_STR(" ")))
            return true;
    }
    return false;
}

int64_t sm_reply_lifetime_s(const sm_render_reply *reply)
{
    uint64_t lifetime_s = 0;
    for (sm_str rest = reply->headers, name, value; next_header(&rest, &name, &value);) {
        bool is_vary = is(name, "vary");
        while (value.ptr && (is_vary || is(name, "cache-control"))) {
            sm_str argument = sm_str_cut(&value, ',');
            sm_str word = sm_str_cut(&argument, '=');
            if (is_vary ? !is(word, "accept-encoding") && !is(word, "origin")
                        : is(word, "no-store") || is(word, "no-cache"))
                return 0;
            if (is(word, "max-age") && !sm_str_to_u64(sm_str_trim(argument), &lifetime_s))
                return 0;
        }
    }
    return (int64_t)SM_MIN(lifetime_s, INT32_MAX);
}

static void add_base64(sm_buf *out, sm_str bytes)
{
    out->failed |= bytes.len > INT_MAX / 2;
    char *room = out->failed ? NULL : sm_buf_reserve(out, bytes.len / 3 * 4 + 5);
    if (room)
        out->len += (size_t)EVP_EncodeBlock((unsigned char *)room, (const unsigned char *)bytes.ptr,
                                            (int)bytes.len);
}

void sm_base64_decode(sm_str text, sm_buf *out)
{
    char *room = text.len && text.len < INT_MAX ? sm_buf_reserve(out, text.len) : NULL;
    if (!room)
        return;
    int size =
        EVP_DecodeBlock((unsigned char *)room, (const unsigned char *)text.ptr, (int)text.len);
    int padding = sm_str_ends_with(text, SM_STR("=")) + sm_str_ends_with(text, SM_STR("=="));
    out->len += (size_t)SM_MAX(size - padding, 0);
}

void sm_reply_encode(const sm_render_reply *reply, bool is_lasting, sm_buf *out)
{
    SM_SCOPED(sm_buf) headers = {0};
    sm_buf_printf(&headers, "Cache-Control: %s", is_lasting ? "max-age=86400" : "no-cache");
    for (sm_str rest = reply->headers, name, value; next_header(&rest, &name, &value);) {
        /* Only the first page to ask would see a cookie that came with a reply that is kept. */
        if (sm_str_is_one_of(sm_str_trim(name), dropped_headers) ||
            (is_lasting && is(name, "set-cookie")))
            continue;
        sm_buf_add_char(&headers, '\0');
        sm_buf_add(&headers, name);
        sm_buf_add_text(&headers, ": ");
        sm_buf_add(&headers, sm_str_trim(value));
    }
    sm_buf_printf(out, "\"responseCode\":%d,\"responsePhrase\":\"-\",\"binaryResponseHeaders\":\"",
                  reply->status);
    add_base64(out, sm_buf_str(&headers));
    sm_buf_add_text(out, "\",\"body\":\"");
    add_base64(out, reply->body);
    sm_buf_add_char(out, '"');
    out->failed |= headers.failed;
}
