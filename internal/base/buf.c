#include "base/buf.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 64,
    FILE_STEP_BYTES = 64 << 10,
};

void sm_buf_deinit(sm_buf *buf)
{
    if (buf->storage == SM_BUF_HEAP)
        free(buf->data);
    if (buf->storage == SM_BUF_FILE && buf->data)
        munmap(buf->data, buf->capacity);
    if (buf->storage == SM_BUF_FILE)
        close(buf->fd);
    *buf = (sm_buf){0};
}

void sm_buf_use_file(sm_buf *buf, int fd)
{
    *buf = (sm_buf){.storage = SM_BUF_FILE, .fd = fd};
}

void *sm_buf_fill(sm_buf *buf, int byte, size_t size)
{
    buf->len = 0;
    void *bytes = sm_buf_push(buf, size);
    return bytes ? memset(bytes, byte, size) : NULL;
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

/* The blocks are allocated first, since a store to a page that finds none is a SIGBUS. */
static bool grow_file(sm_buf *buf, size_t needed)
{
    size_t capacity = SM_MAX(needed, buf->capacity + buf->capacity / 4 + FILE_STEP_BYTES);
    if (posix_fallocate(buf->fd, (off_t)buf->capacity, (off_t)(capacity - buf->capacity)) != 0)
        return false;
    char *data = buf->data ? mremap(buf->data, buf->capacity, capacity, MREMAP_MAYMOVE)
                           : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, buf->fd, 0);
    if (data == MAP_FAILED)
        return false;
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
    /* It does not see mremap, and would hold these addresses' last use against their new owner. */
    (void)mmap(data, capacity, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, buf->fd, 0);
#endif
#endif
    buf->data = data;
    buf->capacity = capacity;
    return true;
}

static bool move_to_heap(sm_buf *buf, size_t capacity)
{
    sm_buf copy = {malloc(capacity), buf->len, capacity, .failed = buf->failed};
    if (!copy.data)
        return false;
    memcpy(copy.data, sm_buf_str(buf).ptr, buf->len);
    sm_buf_deinit(buf);
    *buf = copy;
    return true;
}

static bool resize(sm_buf *buf, size_t capacity)
{
    char *data = realloc(buf->data, capacity);
    if (data) {
        buf->data = data;
        buf->capacity = capacity;
    }
    return data;
}

char *sm_buf_grow(sm_buf *buf, size_t extra)
{
    if (extra >= SIZE_MAX / 4 - buf->len) {
        buf->failed = true;
        return NULL;
    }
    size_t needed = SM_MAX(buf->len + extra + 1, (size_t)FIRST_CAPACITY);
    if (buf->storage == SM_BUF_FILE && grow_file(buf, needed))
        return buf->data + buf->len;
    size_t capacity = SM_MAX(needed, buf->capacity * 2);
    /* realloc would copy the unused part too, and make the system find memory for it. */
    bool is_well_filled = buf->storage == SM_BUF_HEAP && buf->len >= buf->capacity / 2;
    if (is_well_filled ? resize(buf, capacity) : move_to_heap(buf, capacity))
        return buf->data + buf->len;
    buf->failed = true;
    return NULL;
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
    const char *quote = sm_str_is_word(sm_str_of(word), "._/-") ? "" : "'";
    sm_buf_add_text(buf, quote);
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            sm_buf_add_text(buf, "'\\''");
        else
            sm_buf_add_char(buf, *c);
    }
    sm_buf_add_text(buf, quote);
}
