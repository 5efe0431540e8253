#include "store/decoders.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/thread.h"

enum {
    /* More would wait for the handler, which takes about a third of the time. */
    MAX_THREADS = 4,
    CHUNK_COUNT = 4 * MAX_THREADS,
    CHUNK_BYTES = 96 << 10,
    LONG_LINE_BYTES = 1 << 20, /* not worth a copy in each chunk */
};

typedef struct chunk {
    sm_buf text;
    uint64_t line_count;
    sm_record_decoder *decoder; /* which the records point into */
    sm_buf records;
    bool is_whole; /* `records` has all of `text` */
    bool is_done;  /* under `lock` */
} chunk;

/* Chunks are counted from the first, and pass through a ring: played <= taken <= filled. */
struct sm_decoders {
    sm_record_decoder *own;
    sm_record_handler *handler;
    void *context;
    chunk chunks[CHUNK_COUNT];
    pthread_t threads[MAX_THREADS];
    size_t thread_count;
    uint64_t played;

    pthread_mutex_t lock;
    pthread_cond_t has_work;
    pthread_cond_t has_result;
    uint64_t taken;
    uint64_t filled;
    bool is_closing;
};

static sm_status keep_record(void *context, sm_record *record, sm_error *error)
{
    sm_buf *records = context;
    sm_buf_append(records, record, sizeof *record);
    return records->failed ? sm_fail_memory(error) : SM_OK;
}

/* All lines are fed as one, so that their records last until the next chunk. */
static void decode(chunk *work)
{
    sm_buf_reset(&work->records);
    work->is_whole =
        (work->decoder || sm_record_decoder_new(SM_RECORD_PAGE, "", keep_record, &work->records,
                                                &work->decoder, NULL) == SM_OK) &&
        sm_record_decoder_feed(work->decoder, sm_buf_str(&work->text), NULL) == SM_OK &&
        !sm_record_decoder_in_record(work->decoder);
    if (!work->is_whole) {
        sm_record_decoder_free(work->decoder);
        work->decoder = NULL;
    }
}

/* With the lock held. Decodes the oldest chunk that nobody has taken, or else waits. */
static void work_or_wait(sm_decoders *self, pthread_cond_t *change)
{
    if (self->taken == self->filled) {
        pthread_cond_wait(change, &self->lock);
        return;
    }
    chunk *work = &self->chunks[self->taken++ % CHUNK_COUNT];
    pthread_mutex_unlock(&self->lock);
    decode(work);
    pthread_mutex_lock(&self->lock);
    work->is_done = true;
    pthread_cond_signal(&self->has_result);
}

static void *run_thread(void *context)
{
    sm_decoders *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing)
        work_or_wait(self, &self->has_work);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static sm_status play(sm_decoders *self, const chunk *work, sm_error *error)
{
    sm_status status = SM_OK;
    if (!work->is_whole || sm_record_decoder_in_record(self->own)) {
        for (sm_str rest = sm_buf_str(&work->text); rest.len && status == SM_OK;) {
            sm_str line = sm_str_cut(&rest, '\n');
            status = sm_record_decoder_feed(self->own, (sm_str){line.ptr, line.len + 1}, error);
        }
        return status;
    }
    sm_record *records = (sm_record *)work->records.data;
    for (size_t i = 0; i < work->records.len / sizeof *records && status == SM_OK; i++)
        status = self->handler(self->context, &records[i], error);
    sm_record_decoder_skip(self->own, work->line_count, work->text.len);
    return status;
}

static sm_status play_oldest(sm_decoders *self, sm_error *error)
{
    chunk *work = &self->chunks[self->played++ % CHUNK_COUNT];
    pthread_mutex_lock(&self->lock);
    while (!work->is_done)
        work_or_wait(self, &self->has_result);
    work->is_done = false;
    pthread_mutex_unlock(&self->lock);
    sm_status status = play(self, work, error);
    work->text.len = work->line_count = 0;
    return status;
}

/* Passes on the chunk being filled, and then plays chunks until at most `left` are under way. */
static sm_status submit(sm_decoders *self, uint64_t left, sm_error *error)
{
    pthread_mutex_lock(&self->lock);
    self->filled++;
    pthread_cond_signal(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    sm_status status = SM_OK;
    while (self->filled - self->played > left && status == SM_OK)
        status = play_oldest(self, error);
    return status;
}

sm_status sm_decoders_drain(sm_decoders *self, sm_error *error)
{
    return submit(self, 0, error);
}

sm_status sm_decoders_feed(sm_decoders *self, sm_str line, sm_error *error)
{
    if (line.len > LONG_LINE_BYTES) {
        sm_status status = sm_decoders_drain(self, error);
        return status == SM_OK ? sm_record_decoder_feed(self->own, line, error) : status;
    }
    chunk *work = &self->chunks[self->filled % CHUNK_COUNT];
    sm_buf_add(&work->text, line);
    work->line_count++;
    if (work->text.failed)
        return sm_fail_memory(error);
    return work->text.len < CHUNK_BYTES ? SM_OK : submit(self, CHUNK_COUNT - 1, error);
}

sm_decoders *sm_decoders_new(sm_record_decoder *own, sm_record_handler *handler, void *context)
{
    size_t cores = sm_usable_cores();
    sm_decoders *self = cores > 1 ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (sm_decoders){
        .own = own,
        .handler = handler,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_work = PTHREAD_COND_INITIALIZER,
        .has_result = PTHREAD_COND_INITIALIZER,
    };
    while (self->thread_count < SM_MIN(cores - 1, (size_t)MAX_THREADS) &&
           sm_thread_start(&self->threads[self->thread_count], run_thread, self, NULL) == SM_OK)
        self->thread_count++;
    return self;
}

void sm_decoders_free(sm_decoders *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->has_work);
    pthread_mutex_unlock(&self->lock);
    for (size_t i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);
    for (size_t i = 0; i < CHUNK_COUNT; i++) {
        sm_buf_deinit(&self->chunks[i].text);
        sm_buf_deinit(&self->chunks[i].records);
        sm_record_decoder_free(self->chunks[i].decoder);
    }
    free(self);
}
