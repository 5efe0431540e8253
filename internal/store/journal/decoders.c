#include "store/journal/decoders.h"

#include <sys/stat.h>
#include <zstd.h>

#include "base/error.h"
#include "base/thread.h"

enum {
    PLAIN_BYTES = 1 << 20, /* of the file, in a chunk: enough to outweigh waking a thread */
    PACKED_BYTES = 32 << 10,
    LINE_STEP_BYTES = 16 << 10,
    ALIGNMENT = 64,
    MAX_CHUNK_BYTES = 16 << 20,
    KEPT_BYTES = 2 << 20, /* by a thread, between chunks */
};

/* What one thread works on. */
typedef struct slot {
    uint64_t number; /* of the chunk, from 0 */
    sm_chunk chunk;
    sm_buf packed;
    sm_buf text;
    sm_buf records;
    ZSTD_DCtx *zstd;
    sm_record_decoder *decoder; /* which the records point into */
} slot;

typedef struct decoders {
    sm_source source;
    uint64_t file_bytes;
    bool is_compressed;
    bool decodes;
    sm_chunk_handler *handler;
    void *context;

    pthread_mutex_t lock; /* over the next four */
    uint64_t offset;      /* of the next chunk */
    uint64_t planned;     /* chunks */
    pthread_cond_t turn_passed;
    uint64_t turn; /* the chunk to be handled */

    /* For the thread whose turn it is. */
    bool has_stopped;
    sm_status status;
    sm_error *error;
} decoders;

/* Appends from `offset` of the file. False if there is no more to be had. */
static bool read_more(const decoders *self, uint64_t offset, size_t size, sm_buf *bytes)
{
    size_t before = bytes->len;
    size = SM_MIN(size, self->file_bytes - offset);
    return before < MAX_CHUNK_BYTES &&
           sm_source_read_at(self->source, offset, size, bytes, NULL) == SM_OK &&
           bytes->len > before;
}

/*
 * Narrows a range of the file to the lines that begin in it. The copy is aligned as the file is,
 * since on AMD processors the kernel's can otherwise take ten times as long.
 */
static bool read_lines(const decoders *self, slot *work)
{
    sm_chunk *chunk = &work->chunk;
    sm_buf *text = &work->text;
    uint64_t offset = chunk->begin ? chunk->begin - 1 : 0;
    size_t size = chunk->end - offset;
    if (!sm_buf_reserve(text, ALIGNMENT + size + LINE_STEP_BYTES))
        return false;
    size_t start = text->len = (offset - (uintptr_t)text->data) % ALIGNMENT;
    size_t end = start + size;
    if (!read_more(self, offset, size + LINE_STEP_BYTES, text) || text->len < end)
        return false;
    const char *before = chunk->begin ? memchr(text->data + start, '\n', size) : NULL;
    if (chunk->begin && !before)
        return true;
    size_t first = before ? (size_t)(before + 1 - text->data) : start;
    const char *last;
    while (!(last = memchr(text->data + end - 1, '\n', text->len - end + 1))) {
        if (!read_more(self, offset + text->len - start, text->len, text))
            return false;
    }
    chunk->text = sm_str_between(text->data + first, last + 1);
    chunk->begin = offset + first - start;
    chunk->end = chunk->begin + chunk->text.len;
    return true;
}

static bool unpack(slot *work)
{
    if (!work->zstd && !(work->zstd = ZSTD_createDCtx()))
        return false;
    for (size_t room = SM_MAX(work->text.capacity, (size_t)SM_FRAME_TEXT_BYTES) - 1;
         room < MAX_CHUNK_BYTES && sm_buf_reserve(&work->text, room); room *= 2) {
        size_t len = ZSTD_decompressDCtx(work->zstd, work->text.data, room, work->packed.data,
                                         work->chunk.end - work->chunk.begin);
        if (!ZSTD_isError(len)) {
            work->chunk.text = (sm_str){work->text.data, len};
            return sm_str_ends_with(work->chunk.text, SM_STR("\n"));
        }
    }
    return false;
}

static sm_status keep_record(void *context, sm_record *record, sm_error *error)
{
    sm_buf *records = context;
    sm_buf_append(records, record, sizeof *record);
    return records->failed ? sm_fail_memory(error) : SM_OK;
}

static void decode(slot *work)
{
    sm_chunk *chunk = &work->chunk;
    sm_buf_reset(&work->records);
    chunk->is_decoded =
        (work->decoder || sm_record_decoder_new(SM_RECORD_PAGE, "", keep_record, &work->records,
                                                &work->decoder, NULL) == SM_OK) &&
        sm_record_decoder_feed_all(work->decoder, chunk->text, &chunk->line_count) == SM_OK &&
        !sm_record_decoder_in_record(work->decoder);
    chunk->records = (sm_record *)work->records.data;
    chunk->record_count = work->records.len / sizeof(sm_record);
    if (!chunk->is_decoded) {
        sm_record_decoder_free(work->decoder);
        work->decoder = NULL;
    }
}

/* Reads at least one whole frame, and returns the size of all that are whole; or else 0. */
static size_t read_frames(const decoders *self, sm_buf *packed)
{
    size_t whole = 0;
    while (!whole &&
           read_more(self, self->offset + packed->len, PACKED_BYTES + packed->len, packed)) {
        for (size_t size; !ZSTD_isError(
                 size = ZSTD_findFrameCompressedSize(packed->data + whole, packed->len - whole));)
            whole += size;
    }
    return whole;
}

/* False at the end. */
static bool take_chunk(decoders *self, slot *work)
{
    sm_buf_release(&work->packed, KEPT_BYTES);
    sm_buf_release(&work->text, KEPT_BYTES);
    SM_LOCK_SCOPE(&self->lock);
    uint64_t size = self->is_compressed
                        ? read_frames(self, &work->packed)
                        : SM_MIN(self->file_bytes - self->offset, (uint64_t)PLAIN_BYTES);
    work->chunk = (sm_chunk){.begin = self->offset, .end = self->offset + size};
    work->number = self->planned;
    self->planned += size > 0;
    self->offset += size;
    return size > 0;
}

static void await_turn(decoders *self, uint64_t number)
{
    SM_LOCK_SCOPE(&self->lock);
    while (self->turn != number)
        pthread_cond_wait(&self->turn_passed, &self->lock);
}

static void pass_turn(decoders *self)
{
    pthread_mutex_lock(&self->lock);
    self->turn++;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_broadcast(&self->turn_passed);
}

static void run_worker(void *context, size_t worker, size_t index)
{
    (void)index;
    decoders *self = context;
    slot work = {0};
    for (bool goes_on = true; goes_on && take_chunk(self, &work);) {
        bool is_read = self->is_compressed ? unpack(&work) : read_lines(self, &work);
        if (is_read && self->decodes)
            decode(&work);
        work.chunk.is_on_callers_thread = worker == 0;
        await_turn(self, work.number);
        if (is_read && !self->has_stopped && work.chunk.text.len)
            self->status = self->handler(self->context, &work.chunk, self->error);
        self->has_stopped |= !is_read || self->status != SM_OK;
        goes_on = !self->has_stopped;
        pass_turn(self);
    }
    sm_buf_deinit(&work.packed);
    sm_buf_deinit(&work.text);
    sm_buf_deinit(&work.records);
    ZSTD_freeDCtx(work.zstd);
    sm_record_decoder_free(work.decoder);
}

sm_status sm_decoders_run(sm_source source, bool decodes, sm_chunk_handler *handler, void *context,
                          sm_error *error)
{
    struct stat file;
    decoders self = {
        .source = source,
        .decodes = decodes,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .handler = handler,
        .context = context,
        .error = error,
    };
    if (fstat(source.fd, &file) != 0 || !S_ISREG(file.st_mode) ||
        sm_source_check(source, &self.is_compressed, NULL) != SM_OK)
        return SM_OK;
    self.file_bytes = (uint64_t)file.st_size;
    size_t workers = self.file_bytes <= PLAIN_BYTES ? 1 : sm_worker_count();
    sm_run_tasks(workers, workers, run_worker, &self);
    return self.status;
}
