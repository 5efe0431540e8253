#include "store/journal/source.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/charset.h"
#include "base/error.h"
#include "base/file.h"

enum {
    STEP_BYTES = 128 << 10,
    MAX_LINE_BYTES = INT32_MAX,
};

#define ZSTD_MAGIC SM_STR("\x28\xB5\x2F\xFD")

typedef struct reader {
    sm_source source;
    sm_line_handler *handler;
    void *context;
    sm_source_end *end;
    uint64_t zeros_offset; /* where the zero bytes that end the file begin */
    uint64_t line_count;
    sm_buf text;          /* not yet delivered */
    size_t lines_len;     /* of `text`, up to its last newline */
    sm_buf input;         /* compressed */
    bool frame_delivered; /* lines of the open frame have been delivered */
} reader;

void sm_source_close(sm_source source)
{
    sm_file_close(source.fd);
}

sm_status sm_source_read_at(sm_source source, uint64_t offset, size_t size, sm_buf *out,
                            sm_error *error)
{
    if (!sm_buf_reserve(out, size))
        return sm_fail_memory(error);
    while (size) {
        ssize_t got = pread(source.fd, out->data + out->len, size, (off_t)offset);
        if (got == 0)
            break;
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return sm_fail_errno(error, "read", source.path);
        out->len += (size_t)got;
        offset += (size_t)got;
        size -= (size_t)got;
    }
    return SM_OK;
}

static sm_status read_input(reader *self, uint64_t offset, size_t size, sm_error *error)
{
    sm_buf_reset(&self->input);
    return sm_source_read_at(self->source, offset, size, &self->input, error);
}

static sm_status find_final_zeros(reader *self, sm_error *error)
{
    self->zeros_offset = self->end->file_bytes;
    for (size_t len = 0; self->zeros_offset && !len;) {
        size_t size = SM_MIN(self->zeros_offset, (uint64_t)STEP_BYTES);
        sm_status status = read_input(self, self->zeros_offset - size, size, error);
        if (status != SM_OK)
            return status;
        len = self->input.len;
        while (len && !self->input.data[len - 1])
            len--;
        self->zeros_offset -= size - len;
    }
    return SM_OK;
}

/* Takes note of the last `fresh` bytes of the text. */
static sm_status note_text(reader *self, size_t fresh, sm_error *error)
{
    const char *newline = memrchr(self->text.data + self->text.len - fresh, '\n', fresh);
    if (newline)
        self->lines_len = (size_t)(newline + 1 - self->text.data);
    if (self->text.len - self->lines_len > MAX_LINE_BYTES)
        return sm_fail(error, SM_ERR_LIMIT, "%s has a line of over 2 GB", self->source.path);
    return SM_OK;
}

static sm_status deliver_lines(reader *self, sm_error *error)
{
    if (!self->lines_len)
        return SM_OK;
    const char *end = self->text.data + self->lines_len;
    for (const char *line = self->text.data; line < end; self->line_count++) {
        const char *next = (const char *)memchr(line, '\n', (size_t)(end - line)) + 1;
        sm_status status = self->handler(self->context, sm_str_between(line, next), error);
        if (status != SM_OK)
            return status;
        line = next;
    }
    sm_buf_drop(&self->text, self->lines_len);
    self->lines_len = 0;
    return SM_OK;
}

static sm_status read_plain(reader *self, sm_error *error)
{
    sm_status status = SM_OK;
    uint64_t *offset = &self->end->used_bytes;
    for (size_t got = 1; status == SM_OK && got && *offset < self->zeros_offset; *offset += got) {
        size_t before = self->text.len;
        size_t size = SM_MIN(self->zeros_offset - *offset, (uint64_t)STEP_BYTES);
        status = sm_source_read_at(self->source, *offset, size, &self->text, error);
        got = self->text.len - before;
        if (status == SM_OK)
            status = note_text(self, got, error);
        if (status == SM_OK)
            status = deliver_lines(self, error);
    }
    return status;
}

static sm_status fail_frame(const reader *self, const char *cause, sm_error *error)
{
    return sm_fail(error, SM_ERR_FORMAT,
                   "%s, line %" PRIu64 ": the compressed frame at byte %" PRIu64 " is damaged (%s)",
                   self->source.path, self->line_count + 1, self->end->used_bytes, cause);
}

/* Whether the open frame is another program's, whose lines cannot all wait in memory. */
static bool is_long_frame(const reader *self)
{
    return self->lines_len > 2 * SM_FRAME_TEXT_BYTES && self->text.len > self->lines_len;
}

/*
 * Unpacks `input`, read from `offset`. A frame's lines wait for its checksum. `*verified_len` is
 * the length of the text that whole frames left, and `*fault` a zstd error or 0.
 */
static sm_status unpack(reader *self, ZSTD_DCtx *zstd, uint64_t offset, size_t *verified_len,
                        size_t *fault, sm_error *error)
{
    ZSTD_inBuffer in = {self->input.data, self->input.len, 0};
    for (bool filled = false; in.pos < in.size || filled;) {
        ZSTD_outBuffer out = {sm_buf_reserve(&self->text, STEP_BYTES), STEP_BYTES, 0};
        if (!out.dst)
            return sm_fail_memory(error);
        size_t wanted = ZSTD_decompressStream(zstd, &out, &in);
        if (ZSTD_isError(wanted)) {
            *fault = wanted;
            return SM_OK;
        }
        filled = wanted && out.pos == out.size;
        self->text.len += out.pos;
        sm_status status = note_text(self, out.pos, error);
        if (status == SM_OK && (!wanted || is_long_frame(self))) {
            self->frame_delivered = wanted;
            status = deliver_lines(self, error);
        }
        if (status != SM_OK)
            return status;
        if (!wanted) {
            self->end->used_bytes = offset + in.pos;
            *verified_len = self->text.len;
        }
    }
    return SM_OK;
}

/* A damaged length can make a frame seem to run to the end. A whole frame after it shows that. */
static sm_status check_torn_frame(reader *self, sm_error *error)
{
    if (self->frame_delivered)
        return fail_frame(self, "it is cut short", error);
    uint64_t offset = self->end->used_bytes + 1;
    if (offset >= self->zeros_offset)
        return SM_OK;
    uint64_t limit = SM_MIN(self->zeros_offset + STEP_BYTES, self->end->file_bytes);
    sm_status status = read_input(self, offset, limit - offset, error);
    sm_str rest = sm_buf_str(&self->input);
    while (status == SM_OK && rest.len) {
        if (sm_str_starts_with(rest, ZSTD_MAGIC) &&
            !ZSTD_isError(ZSTD_findFrameCompressedSize(rest.ptr, rest.len)))
            return fail_frame(self, "it runs into the next", error);
        rest = sm_str_drop(rest, 1);
    }
    return status;
}

static sm_status read_frames(reader *self, ZSTD_DCtx *zstd, sm_error *error)
{
    size_t verified_len = 0;
    size_t fault = 0;
    for (uint64_t offset = self->end->used_bytes; offset < self->end->file_bytes && !fault;
         offset += self->input.len) {
        /* Final zeros may end a checksum. They are fed last, and an error there is a torn tail. */
        bool in_zeros = offset >= self->zeros_offset;
        uint64_t limit = in_zeros ? self->end->file_bytes : self->zeros_offset;
        sm_status status =
            read_input(self, offset, SM_MIN(limit - offset, (uint64_t)STEP_BYTES), error);
        if (status == SM_OK)
            status = unpack(self, zstd, offset, &verified_len, &fault, error);
        if (status != SM_OK)
            return status;
        if (fault && !in_zeros)
            return fail_frame(self, ZSTD_getErrorName(fault), error);
        if (!self->input.len)
            break;
    }
    self->text.len = verified_len;
    return check_torn_frame(self, error);
}

static sm_status read_compressed(reader *self, sm_error *error)
{
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    sm_status status = zstd ? read_frames(self, zstd, error) : sm_fail_memory(error);
    ZSTD_freeDCtx(zstd);
    return status;
}

sm_status sm_source_check(sm_source source, bool *is_compressed, sm_error *error)
{
    char bytes[4];
    ssize_t got = pread(source.fd, bytes, sizeof bytes, 0);
    if (got < 0)
        return sm_fail_errno(error, "read", source.path);
    sm_str head = {bytes, (size_t)got};
    if (sm_starts_with_utf16_mark(head))
        return sm_fail(error, SM_ERR_FORMAT, "%s is UTF-16: save it as UTF-8", source.path);
    if (sm_str_starts_with(head, SM_STR("\x1F\x8B")))
        return sm_fail(error, SM_ERR_FORMAT, "%s is gzip: unpack it first", source.path);
    while (head.len && !head.ptr[head.len - 1])
        head.len--;
    *is_compressed = head.len && sm_str_starts_with(ZSTD_MAGIC, head);
    return SM_OK;
}

sm_status sm_source_read_lines(sm_source source, sm_line_handler *handler, void *context,
                               sm_source_end *end, sm_error *error)
{
    return sm_source_read_lines_from(source, 0, 0, handler, context, end, error);
}

sm_status sm_source_read_lines_from(sm_source source, uint64_t offset, uint64_t line_count,
                                    sm_line_handler *handler, void *context, sm_source_end *end,
                                    sm_error *error)
{
    *end = (sm_source_end){.used_bytes = offset};
    if (source.fd < 0)
        return SM_OK;
    struct stat file;
    if (fstat(source.fd, &file) != 0)
        return sm_fail_errno(error, "read", source.path);
    if (!S_ISREG(file.st_mode))
        return sm_fail(error, SM_ERR_FORMAT, "%s is not a regular file", source.path);
    end->file_bytes = (uint64_t)file.st_size;

    reader self = {.source = source,
                   .handler = handler,
                   .context = context,
                   .end = end,
                   .line_count = line_count};
    sm_status status = find_final_zeros(&self, error);
    if (status == SM_OK)
        status = sm_source_check(source, &end->compressed, error);
    if (status == SM_OK)
        status = end->compressed ? read_compressed(&self, error) : read_plain(&self, error);
    if (status == SM_OK && self.text.len)
        status = handler(context, sm_buf_str(&self.text), error);
    sm_buf_deinit(&self.text);
    sm_buf_deinit(&self.input);
    return status;
}
