#include "base/charset.h"

#include <errno.h>

enum {
    /* glibc converts far more than fits before it notices, so it gets little at a time. */
    STEP_BYTES = 512,
    ROOM_BYTES = 8 * STEP_BYTES,
};

iconv_t sm_iconv_open(const char *to, const char *from)
{
    iconv_t descriptor = iconv_open(to, from);
    return (intptr_t)descriptor == -1 ? NULL : descriptor;
}

/* One call of iconv. Returns its errno, or 0. */
static int step(iconv_t descriptor, char **input, size_t *unread, sm_buf *out)
{
    char *room = sm_buf_reserve(out, ROOM_BYTES);
    if (!room)
        return ENOMEM;
    size_t left = ROOM_BYTES;
    int cause = iconv(descriptor, input, unread, &room, &left) == (size_t)-1 ? errno : 0;
    out->len += ROOM_BYTES - left;
    return cause;
}

bool sm_iconv_convert(iconv_t descriptor, sm_str *rest, sm_buf *out)
{
    for (bool advanced = true; rest->len && advanced;) {
        sm_str piece = sm_str_take(*rest, STEP_BYTES);
        char *input = (char *)piece.ptr;
        size_t unread = piece.len;
        int cause = step(descriptor, &input, &unread, out);
        *rest = sm_str_drop(*rest, piece.len - unread);
        if (cause == EILSEQ)
            return false;
        advanced = unread < piece.len;
    }
    return true;
}

void sm_iconv_finish(iconv_t descriptor, sm_buf *out)
{
    step(descriptor, NULL, NULL, out);
}

bool sm_starts_with_utf16_mark(sm_str bytes)
{
    return sm_str_starts_with(bytes, SM_STR("\xFF\xFE")) ||
           sm_str_starts_with(bytes, SM_STR("\xFE\xFF"));
}

bool sm_utf16_decode(sm_str bytes, sm_buf *out)
{
    iconv_t descriptor = sm_iconv_open("UTF-8", "UTF-16");
    if (!descriptor) {
        out->failed |= errno == ENOMEM;
        return false;
    }
    sm_iconv_convert(descriptor, &bytes, out);
    iconv_close(descriptor);
    return bytes.len == 0;
}
