/* Playing stored crawls to a writer. */
#include "store/read/replay.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/family_list.h"
#include "base/id.h"
#include "sitemapper/visited.h"
#include "store/read/conform.h"
#include "store/read/input.h"

enum {
    RECORDS_PER_FLUSH = 32
};

/* The same text may be met once in each of these. */
enum {
    AS_URL, /* a page or a skip */
    AS_START_URL,
    AS_EXTRACT_NAME,
    AS_SEED, /* and on, by its kind */
};

struct sm_replayer {
    sm_input *inputs;
    size_t input_count;
    sm_crawl_info info;
    sm_buf start_urls;
    sm_buf extract_names;

    sm_visited met; /* only for several inputs or a shared one */

    sm_progress progress;
    uint64_t total_bytes; /* of the pages files */
    uint64_t done_bytes;  /* of those before the one being read */

    sm_writer writer;
    sm_url_filter *wants;
    void *local;
    sm_record_kind kind; /* of those being played */
    uint64_t records;    /* read, repeats included */
    uint64_t place;      /* of the page being played */
    sm_buf rules;
    sm_buf families;
    sm_stats stats;
};

static sm_status check_new(sm_replayer *self, sm_str text, unsigned role, bool *is_new,
                           sm_error *error)
{
    *is_new = true;
    if (!self->met.ops)
        return SM_OK;
    sm_visit visit = {.id = sm_id_of(text), .mark = SM_MARK_CLAIMED};
    visit.id.bytes[0] ^= role;
    sm_status status = self->met.ops->raise(self->met.self, &visit, 1, error);
    *is_new = visit.before == SM_MARK_UNSEEN;
    return status;
}

static sm_status add_new(sm_replayer *self, sm_list list, unsigned role, sm_buf *items,
                         sm_list *all, sm_error *error)
{
    for (size_t i = 0; i < list.count; i++) {
        bool is_new;
        sm_status status = check_new(self, sm_str_of(list.items[i]), role, &is_new, error);
        if (status != SM_OK)
            return status;
        if (is_new)
            sm_buf_append(items, &list.items[i], sizeof list.items[i]);
    }
    *all = (sm_list){(const char *const *)items->data, items->len / sizeof *list.items};
    return items->failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status add_input(sm_replayer *self, const char *name, sm_error *error)
{
    sm_input *input = &self->inputs[self->input_count++];
    const sm_crawl_info *own = &input->stored.metadata.info;
    sm_crawl_info *all = &self->info;
    sm_status status = sm_input_open(input, name, error);
    if (status == SM_OK)
        status = add_new(self, own->start_urls, AS_START_URL, &self->start_urls, &all->start_urls,
                         error);
    if (status == SM_OK)
        status = add_new(self, own->extract_names, AS_EXTRACT_NAME, &self->extract_names,
                         &all->extract_names, error);
    all->extras |= own->extras;
    return status;
}

uint64_t sm_replayer_stored_bytes(const sm_replayer *self)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < self->input_count; i++) {
        struct stat pages;
        bytes += fstat(self->inputs[i].pages.fd, &pages) == 0 ? (uint64_t)pages.st_size : 0;
    }
    return bytes;
}

static sm_status open_inputs(sm_replayer *self, sm_list crawls, sm_error *error)
{
    if (!crawls.count)
        return sm_fail(error, SM_ERR_USAGE, "name a crawl folder or a pages file");
    self->inputs = calloc(crawls.count, sizeof *self->inputs);
    if (!self->inputs)
        return sm_fail_memory(error);
    sm_status status = crawls.count > 1 ? sm_visited_in_memory(&self->met, error) : SM_OK;
    for (size_t i = 0; i < crawls.count && status == SM_OK; i++)
        status = add_input(self, crawls.items[i], error);
    if (status == SM_OK && crawls.count == 1 && self->inputs[0].stored.metadata.is_shared)
        status = sm_visited_in_memory(&self->met, error);
    self->info.dir = self->inputs[0].stored.dir;
    self->total_bytes = sm_replayer_stored_bytes(self);
    return status;
}

static sm_status flush(sm_replayer *self, sm_error *error)
{
    sm_writer writer = self->writer;
    return writer.ops->flush ? writer.ops->flush(writer.self, self->local, error) : SM_OK;
}

static sm_status deliver(sm_replayer *self, sm_record *record, sm_error *error)
{
    const sm_writer_ops *ops = self->writer.ops;
    void *writer = self->writer.self;
    if (self->kind == SM_RECORD_SEED)
        return ops->seed ? ops->seed(writer, self->local, &record->seed, error) : SM_OK;
    if (self->kind == SM_RECORD_SKIP) {
        self->stats.skipped[record->skip.reason]++;
        return ops->skip ? ops->skip(writer, self->local, &record->skip, error) : SM_OK;
    }
    sm_page *page = &record->page;
    self->place = record->place;
    self->stats.crawled++;
    self->stats.errors += page->error_kind.ptr != NULL;
    sm_status status = sm_page_conform(page, &self->info, &self->rules, error);
    return status == SM_OK && ops->page ? ops->page(writer, self->local, page, error) : status;
}

static sm_status play_record(void *context, sm_record *record, sm_error *error)
{
    sm_replayer *self = context;
    sm_str url = self->kind == SM_RECORD_PAGE   ? record->page.url
                 : self->kind == SM_RECORD_SKIP ? record->skip.url
                                                : record->seed.url;
    unsigned role = self->kind == SM_RECORD_SEED ? AS_SEED + record->seed.kind : AS_URL;
    bool is_new;
    sm_status status = check_new(self, url, role, &is_new, error);
    if (++self->records % RECORDS_PER_FLUSH == 0 && status == SM_OK)
        status = flush(self, error);
    return status == SM_OK && is_new ? deliver(self, record, error) : status;
}

static void tell_progress(void *context, uint64_t bytes)
{
    const sm_replayer *self = context;
    sm_progress_tell(self->progress, SM_MIN(self->done_bytes + bytes, self->total_bytes),
                     self->total_bytes);
}

static bool is_wanted(void *context, sm_str url)
{
    const sm_replayer *self = context;
    return self->wants(self->writer.self, url);
}

static sm_status scan_pages(sm_replayer *self, const sm_input *input, sm_record_handler *handler,
                            sm_journal_end *end, sm_error *error)
{
    sm_url_filter *wants = self->wants ? is_wanted : NULL;
    self->done_bytes = input == self->inputs ? 0 : self->done_bytes;
    sm_status status = sm_journal_scan(
        input->pages, (sm_journal_visitor){handler, wants, tell_progress, self}, end, error);
    self->done_bytes += end->file.file_bytes;
    return status;
}

static sm_status play_all(sm_replayer *self, sm_record_kind kind, sm_error *error)
{
    self->kind = kind;
    for (size_t i = 0; i < self->input_count; i++) {
        sm_input *input = &self->inputs[i];
        uint64_t before = self->records;
        sm_journal_end end;
        self->info.dir = input->stored.dir;
        sm_status status = kind == SM_RECORD_PAGE
                               ? scan_pages(self, input, play_record, &end, error)
                               : sm_input_read(input, kind, play_record, self, &end, error);
        if (status != SM_OK)
            return status;
        self->stats.bytes_stored += end.file.file_bytes;

        /* A crawl that has lost pages since it ended is treated like a killed one. */
        sm_stats *claimed = &input->stored.metadata.stats;
        if (kind == SM_RECORD_PAGE && self->records - before < claimed->crawled)
            claimed->ending = SM_END_RUNNING;
    }
    return flush(self, error);
}

/* Processes of a shared crawl may leave early or die, so one that saw the end counts. */
static const sm_stats *final_stats(const sm_replayer *self, const sm_metadata *metadata)
{
    const sm_stats *last = &metadata->stats;
    for (size_t i = 0; i < self->input_count; i++) {
        const sm_metadata *other = &self->inputs[i].stored.metadata;
        bool same_crawl = other == metadata || (other->scope_id && metadata->scope_id &&
                                                !strcmp(other->scope_id, metadata->scope_id));
        sm_ending ending = other->stats.ending;
        if (same_crawl && sm_ending_is_whole(ending))
            return &other->stats;
        if (same_crawl && ending == SM_END_MAX_PAGES && other->is_shared)
            last = &other->stats;
    }
    return last;
}

sm_status sm_replayer_find_families(sm_replayer *self, sm_stats *stats, sm_error *error)
{
    self->families.len = 0;
    for (size_t i = 0; i < self->input_count; i++) {
        const sm_stats *own = &self->inputs[i].stored.metadata.stats;
        sm_buf_append(&self->families, own->families, own->family_count * sizeof(sm_family));
    }
    sm_family *families = (sm_family *)(void *)self->families.data;
    stats->families = families;
    stats->family_count = sm_family_list_merge(families, self->families.len / sizeof *families);
    return self->families.failed ? sm_fail_memory(error) : SM_OK;
}

/* Of several crawls, the ending that says the most against the result counts. */
static int severity_of(sm_ending ending)
{
    if (ending == SM_END_NO_START_PAGE || ending == SM_END_SITE_AWAY)
        return 3;
    return ending == SM_END_COMPLETE ? 0 : ending == SM_END_UNKNOWN ? 1 : 2;
}

/* Adds what only crawl.json says. */
static void complete_stats(sm_replayer *self)
{
    sm_stats *all = &self->stats;
    all->ending = SM_END_COMPLETE;
    for (size_t i = 0; i < self->input_count; i++) {
        const sm_metadata *metadata = &self->inputs[i].stored.metadata;
        const sm_stats *own = &metadata->stats;
        all->resumed += own->resumed;
        all->bytes_received += own->bytes_received;
        all->queue_peak = SM_MAX(all->queue_peak, own->queue_peak);
        all->in_flight_peak = SM_MAX(all->in_flight_peak, own->in_flight_peak);
        all->elapsed_ms = SM_MAX(all->elapsed_ms, own->elapsed_ms);
        all->shared_pages = SM_MAX(all->shared_pages, own->shared_pages);
        const sm_stats *last = final_stats(self, metadata);
        if (severity_of(last->ending) >= severity_of(all->ending))
            all->ending = last->ending;
        if (last->ending != SM_END_COMPLETE)
            all->queued = SM_MAX(all->queued, last->queued);
    }
    if (all->ending == SM_END_COMPLETE && all->crawled < all->shared_pages)
        all->ending = SM_END_PARTIAL;
    all->resumed = SM_MIN(all->resumed, all->crawled);
    all->discovered = all->crawled + all->queued;
    for (sm_skip_reason reason = 0; reason < SM_SKIP_REASON_COUNT; reason++)
        all->discovered += all->skipped[reason];
}

static sm_status play(sm_replayer *self, sm_error *error)
{
    sm_writer writer = self->writer;
    if (writer.ops->local_new) {
        self->local = writer.ops->local_new(writer.self);
        if (!self->local)
            return sm_fail_memory(error);
    }
    sm_status status = play_all(self, SM_RECORD_SEED, error);
    if (status == SM_OK)
        status = play_all(self, SM_RECORD_PAGE, error);
    if (status == SM_OK)
        status = play_all(self, SM_RECORD_SKIP, error);
    if (self->local && writer.ops->local_free)
        writer.ops->local_free(writer.self, self->local);
    return status;
}

sm_status sm_replayer_play(sm_replayer *self, sm_url_filter *wants, sm_writer writer,
                           sm_error *error)
{
    self->wants = wants;
    self->writer = writer;
    sm_status status =
        writer.ops->start ? writer.ops->start(writer.self, &self->info, error) : SM_OK;
    if (status != SM_OK)
        return status;
    status = play(self, error);
    complete_stats(self);
    if (status == SM_OK)
        status = sm_replayer_find_families(self, &self->stats, error);
    self->stats.replayed = status == SM_OK;
    if (status != SM_OK)
        self->stats.ending = SM_END_FAILED;
    if (!writer.ops->finish)
        return status;
    sm_status finished = writer.ops->finish(writer.self, &self->stats, status ? NULL : error);
    return status == SM_OK ? finished : status;
}

static sm_status pick_page(void *context, sm_record *record, sm_error *error)
{
    const sm_replayer *self = context;
    return self->writer.ops->page(self->writer.self, NULL, &record->page, error);
}

sm_status sm_replayer_pick(sm_replayer *self, sm_url_filter *wants, sm_writer writer,
                           sm_error *error)
{
    self->writer = writer;
    self->wants = wants;
    sm_journal_end end;
    sm_status status = SM_OK;
    for (size_t i = 0; i < self->input_count && status == SM_OK; i++)
        status = scan_pages(self, &self->inputs[i], pick_page, &end, error);
    return status;
}

uint64_t sm_replayer_place(const sm_replayer *self)
{
    return self->place;
}

sm_status sm_replayer_pick_from(const sm_replayer *self, uint64_t place, sm_url_filter *wants,
                                sm_writer writer, sm_error *error)
{
    sm_replayer picker = {.writer = writer, .wants = wants};
    sm_error cause;
    sm_status status =
        sm_journal_read_from(self->inputs->pages, place,
                             (sm_journal_visitor){pick_page, is_wanted, NULL, &picker}, &cause);
    if (status != SM_OK && status != SM_ERR_CLOSED && error)
        *error = cause;
    return status == SM_ERR_CLOSED ? SM_OK : status;
}

sm_status sm_replayer_new(sm_list crawls, sm_progress progress, sm_replayer **out, sm_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return sm_fail_memory(error);
    (*out)->stats.ending = SM_END_FAILED;
    (*out)->progress = progress;
    return open_inputs(*out, crawls, error);
}

void sm_replayer_free(sm_replayer *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->input_count; i++)
        sm_input_close(&self->inputs[i]);
    free(self->inputs);
    if (self->met.ops)
        self->met.ops->destroy(self->met.self);
    sm_buf_deinit(&self->start_urls);
    sm_buf_deinit(&self->extract_names);
    sm_buf_deinit(&self->rules);
    sm_buf_deinit(&self->families);
    free(self);
}

sm_status sm_replay(sm_list crawls, sm_writer writer, sm_stats *stats, sm_error *error)
{
    sm_replayer *self;
    sm_status status = sm_replayer_new(crawls, (sm_progress){0}, &self, error);
    if (status == SM_OK)
        status = sm_replayer_play(self, NULL, writer, error);
    if (stats) {
        *stats = self ? self->stats : (sm_stats){.ending = SM_END_FAILED};
        stats->families = NULL;
        stats->family_count = 0;
    }
    sm_replayer_free(self);
    return status;
}
