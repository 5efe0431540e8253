#include "store/decoders.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <zstd.h>

#include "base/error.h"
#include "base/thread.h"

enum {
    /* More would wait for the handler, which takes about a third of the time. */
    MAX_THREADS = 3,
    SLOTS_PER_THREAD = 3,
    PLAIN_BYTES = 256 << 10, /* of the file, in a chunk */
    PACKED_BYTES = 32 << 10,
    LINE_STEP_BYTES = 16 << 10,
    ALIGNMENT = 64,
    MAX_CHUNK_BYTES = 16 << 20,
    KEPT_BYTES = 2 << 20, /* by a slot, between chunks */
    BYTES_PER_THREAD = 4 * PLAIN_BYTES,
};

typedef struct slot {
    sm_chunk chunk;
    sm_buf packed;
    sm_buf text;
    sm_buf records;
    ZSTD_DCtx *zstd;
    sm_record_decoder *decoder; /* which the records point into */
    bool is_read;
    bool is_done; /* under `lock` */
} slot;

/* Chunks are counted from the first, and pass through a ring: played <= taken <= planned. */
typedef struct decoders {
    sm_source source;
    uint64_t file_bytes;
    bool is_compressed;
    bool decodes;
    uint64_t offset; /* of the next chunk to plan */
    slot slots[SLOTS_PER_THREAD * (MAX_THREADS + 1)];
    size_t slot_count;
    pthread_t threads[MAX_THREADS];
    size_t thread_count;
    uint64_t played;

    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t has_result;
    uint64_t taken;
    uint64_t planned;
    bool is_closing;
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
    for (size_t room = SM_MAX(work->text.capacity, (size_t)4 * PLAIN_BYTES) - 1;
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

/* With the lock held. Works on the oldest chunk that nobody has taken, or else waits. */
static void work_or_wait(decoders *self, pthread_cond_t *change)
{
    if (self->taken == self->planned) {
        pthread_cond_wait(change, &self->lock);
        return;
    }
    slot *work = &self->slots[self->taken++ % self->slot_count];
    pthread_mutex_unlock(&self->lock);
    work->is_read = self->is_compressed ? unpack(work) : read_lines(self, work);
    if (work->is_read && self->decodes)
        decode(work);
    pthread_mutex_lock(&self->lock);
    work->is_done = true;
    pthread_cond_signal(&self->has_result);
}

static void *run_thread(void *context)
{
    decoders *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing)
        work_or_wait(self, &self->has_work);
    pthread_mutex_unlock(&self->lock);
    return NULL;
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
static bool plan_chunk(decoders *self)
{
    slot *work = &self->slots[self->planned % self->slot_count];
    sm_buf_release(&work->packed, KEPT_BYTES);
    sm_buf_release(&work->text, KEPT_BYTES);
    uint64_t size = self->is_compressed
                        ? read_frames(self, &work->packed)
                        : SM_MIN(self->file_bytes - self->offset, (uint64_t)PLAIN_BYTES);
    if (!size)
        return false;
    work->chunk = (sm_chunk){.begin = self->offset, .end = self->offset + size};
    self->offset += size;
    pthread_mutex_lock(&self->lock);
    self->planned++;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&self->has_work);
    return true;
}

static const slot *await_oldest(decoders *self)
{
    slot *work = &self->slots[self->played++ % self->slot_count];
    pthread_mutex_lock(&self->lock);
    while (!work->is_done)
        work_or_wait(self, &self->has_result);
    work->is_done = false;
    pthread_mutex_unlock(&self->lock);
    return work;
}

static sm_status play(decoders *self, sm_chunk_handler *handler, void *context, sm_error *error)
{
    for (bool has_more = true;;) {
        while (has_more && self->planned - self->played < self->slot_count)
            has_more = plan_chunk(self);
        const slot *work = self->played < self->planned ? await_oldest(self) : NULL;
        if (!work || !work->is_read)
            return SM_OK;
        sm_status status = work->chunk.text.len ? handler(context, &work->chunk, error) : SM_OK;
        if (status != SM_OK)
            return status;
    }
}

static void finish(decoders *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
    for (slot *at = self->slots; at < self->slots + self->slot_count; at++) {
        sm_buf_deinit(&at->packed);
        sm_buf_deinit(&at->text);
        sm_buf_deinit(&at->records);
        ZSTD_freeDCtx(at->zstd);
        sm_record_decoder_free(at->decoder);
    }
}

sm_status sm_decoders_run(sm_source source, bool decodes, sm_chunk_handler *handler, void *context,
                          sm_error *error)
{
    struct stat file;
    decoders self = {
        .source = source,
        .decodes = decodes,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_work = PTHREAD_COND_INITIALIZER,
        .has_result = PTHREAD_COND_INITIALIZER,
    };
    if (fstat(source.fd, &file) != 0 || !S_ISREG(file.st_mode) ||
        sm_source_check(source, &self.is_compressed, NULL) != SM_OK)
        return SM_OK;
    self.file_bytes = (uint64_t)file.st_size;
    size_t wanted = SM_MIN(self.file_bytes / BYTES_PER_THREAD, (uint64_t)MAX_THREADS);
    wanted = wanted ? SM_MIN(wanted, sm_usable_cores() - 1) : 0;
    self.slot_count = wanted ? SLOTS_PER_THREAD * (wanted + 1) : 1;
    while (self.thread_count < wanted &&
           sm_thread_start(&self.threads[self.thread_count], run_thread, &self, NULL) == SM_OK)
        self.thread_count++;
    sm_status status = play(&self, handler, context, error);
    finish(&self);
    return status;
}
