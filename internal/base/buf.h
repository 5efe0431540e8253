/*
 * A growing byte buffer, which also serves as a growing array. A zeroed one is ready for use.
 * Running out of memory sets `failed` and loses the append, so a caller checks once, at the end.
 */
#ifndef SM_BASE_BUF_H
#define SM_BASE_BUF_H

#include <stdarg.h>

#include "base/str.h"

typedef enum sm_buf_storage {
    SM_BUF_HEAP,
    SM_BUF_FILE,     /* see sm_buf_use_file */
    SM_BUF_BORROWED, /* read-only memory that outlives the buffer; growing copies it */
} sm_buf_storage;

typedef struct sm_buf {
    char *data;
    size_t len;
    size_t capacity;
    bool failed;
    uint8_t storage; /* sm_buf_storage */
    int fd;          /* with SM_BUF_FILE */
} sm_buf;

void sm_buf_deinit(sm_buf *buf);

/*
 * Keeps a buffer that has no memory yet in the empty file `fd`, which it will close. The system
 * then pages it in and out, and it is no private memory. If the disk fills, it moves to the heap.
 */
void sm_buf_use_file(sm_buf *buf, int fd);

/* Replaces the contents with `size` copies of `byte`, and returns them, or NULL. */
void *sm_buf_fill(sm_buf *buf, int byte, size_t size);

/* Empties the buffer, and gives its memory back if one large use made it hold over `keep`. */
void sm_buf_release(sm_buf *buf, size_t keep);

/* Removes the first `count` bytes, which the buffer must have. */
void sm_buf_drop(sm_buf *buf, size_t count);

char *sm_buf_grow(sm_buf *buf, size_t extra);

static inline void sm_buf_reset(sm_buf *buf)
{
    buf->len = 0;
    buf->failed = false;
}

/* Room for `extra` more bytes, or NULL. The caller adds to `len` what it used, or may lose it. */
static inline char *sm_buf_reserve(sm_buf *buf, size_t extra)
{
    if (__builtin_expect(extra < buf->capacity - buf->len, 1))
        return buf->data + buf->len;
    return sm_buf_grow(buf, extra);
}

/* Appends `size` uninitialised bytes and returns them, or NULL. */
static inline void *sm_buf_push(sm_buf *buf, size_t size)
{
    char *room = sm_buf_reserve(buf, size);
    if (room)
        buf->len += size;
    return room;
}

static inline void sm_buf_append(sm_buf *buf, const void *bytes, size_t size)
{
    char *room = size ? sm_buf_push(buf, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

static inline void sm_buf_add(sm_buf *buf, sm_str str)
{
    sm_buf_append(buf, str.ptr, str.len);
}

static inline void sm_buf_add_text(sm_buf *buf, const char *text)
{
    sm_buf_append(buf, text, strlen(text));
}

static inline void sm_buf_add_char(sm_buf *buf, char c)
{
    sm_buf_append(buf, &c, 1);
}

/* The contents, never absent; valid until the next append. */
static inline sm_str sm_buf_str(const sm_buf *buf)
{
    return (sm_str){buf->data ? buf->data : "", buf->len};
}

/* The contents as a C string; empty when the buffer has failed. */
const char *sm_buf_text(sm_buf *buf);

/* Quotes `word` for a POSIX shell, if it needs that. */
void sm_buf_add_shell_word(sm_buf *buf, const char *word);

void sm_buf_add_u64(sm_buf *buf, uint64_t value);
void sm_buf_printf(sm_buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sm_buf_vprintf(sm_buf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

#endif
