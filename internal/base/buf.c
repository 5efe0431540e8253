#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64
};

void sm_buf_deinit(sm_buf *buf)
{
    free(buf->data);
    *buf = (sm_buf){0};
}

void sm_buf_release(sm_buf *buf, size_t keep)
{
    if (buf->capacity > keep)
        sm_buf_deinit(buf);
    else
        sm_buf_reset(buf);
}

void sm_buf_drop(sm_buf *buf, size_t count)
{
    if (count == 0)
        return;
    buf->len -= count;
    memmove(buf->data, buf->data + count, buf->len);
}

char *sm_buf_grow(sm_buf *buf, size_t extra)
{
    if (extra >= SIZE_MAX / 4 - buf->len) {
        buf->failed = true;
        return NULL;
    }
    size_t needed = SM_MAX(buf->len + extra + 1, (size_t)FIRST_CAPACITY);
    size_t capacity = SM_MAX(needed, buf->capacity * 2);
    char *data = realloc(buf->data, capacity);
    if (!data) {
        buf->failed = true;
        return NULL;
    }
    buf->data = data;
    buf->capacity = capacity;
    return data + buf->len;
}

const char *sm_buf_text(sm_buf *buf)
{
    char *end = sm_buf_reserve(buf, 0);
    if (!end || buf->failed)
        return "";
    *end = '\0';
    return buf->data;
}

void sm_buf_add_u64(sm_buf *buf, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    sm_buf_append(buf, digits + first, sizeof digits - first);
}

void sm_buf_vprintf(sm_buf *buf, const char *format, va_list args)
{
    va_list measuring;
    va_copy(measuring, args);
    int size = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);

    char *room = size > 0 ? sm_buf_push(buf, (size_t)size) : NULL;
    if (room)
        vsnprintf(room, (size_t)size + 1, format, args);
}

void sm_buf_printf(sm_buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(buf, format, args);
    va_end(args);
}

void sm_buf_add_shell_word(sm_buf *buf, const char *word)
{
    bool plain = true;
    for (const char *c = word; *c; c++)
        plain = plain && (sm_is_alnum(*c) || strchr("._/-", *c));
    const char *quote = plain ? "" : "'";

    sm_buf_add_text(buf, quote);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            sm_buf_add_text(buf, "'\\''");
        else
            sm_buf_add_char(buf, *c);
    }
    sm_buf_add_text(buf, quote);
}
