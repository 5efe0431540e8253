#include "download/mirror/task.h"

#include "page/reader.h"

enum {
    /* A file that changes this often in mid-transfer, or seems to, is fetched in one request. */
    RESTARTS_WITH_RANGES = 2
};

void sm_task_init(sm_task *task, sm_destination *dest, const sm_download_file *file,
                  int64_t min_piece_bytes, sm_byte_counts *totals)
{
    *task = (sm_task){
        .totals = totals, .expected = (int64_t)file->size, .min_piece_bytes = min_piece_bytes};
    sm_partial_init(&task->partial, dest, file);
}

static void count(sm_task *task, int64_t expected, int64_t done)
{
    task->totals->expected += expected - task->expected;
    task->totals->done += done - atomic_exchange(&task->done, done);
    task->expected = expected;
}

static void fail(sm_task *task, sm_str reason)
{
    if (!atomic_exchange(&task->failed, true))
        sm_fail(&task->failure, SM_ERR_IO, "%.*s", SM_STR_ARG(reason));
}

static bool is_cancelled(const sm_task *task)
{
    return task->failed || task->is_stale;
}

bool sm_task_next_part(sm_task *task, sm_part *part)
{
    size_t piece = task->next_piece;
    if (task->has_first) {
        if (!piece || is_cancelled(task))
            return false;
        piece = sm_partial_find_gap(&task->partial, piece);
        if (piece == sm_partial_piece_count(&task->partial))
            return false;
        task->next_piece = piece + 1;
    }
    *part = (sm_part){.request.url = sm_str_of(task->partial.file->url),
                      .task = task,
                      .is_first = !task->has_first,
                      .piece = piece};
    task->has_first = true;
    return true;
}

static void inspect(sm_task *task)
{
    sm_partial *partial = &task->partial;
    task->inspected = true;
    if (partial->dest->had_files &&
        !sm_existing_inspect(partial->dest, partial->file, &task->existing, &task->failure)) {
        task->failed = true;
        return;
    }
    uint64_t version_hash = task->existing.entry.version_hash;
    task->must_verify = version_hash && !task->known_version;
    task->unchanged = version_hash && version_hash == task->known_version;
    sm_partial_recover(partial);
    if (!partial->resumable)
        return;
    int64_t done = 0;
    for (size_t i = 0; i < sm_partial_piece_count(partial); i++)
        done += partial->state.filled[i];
    count(task, partial->state.version.size, done);
}

static bool is_alone(const sm_part *part)
{
    return part->is_first && !part->task->next_piece;
}

static bool set_range_to_gap(sm_part *part)
{
    const sm_partial *partial = &part->task->partial;
    if (is_alone(part))
        part->piece = SM_MIN(sm_partial_find_gap(partial, 0), sm_partial_piece_count(partial) - 1);
    sm_range *range = &part->request.range;
    *range = (sm_range){.first = sm_partial_position(partial, part->piece),
                        .end = sm_partial_piece_end(partial, part->piece),
                        .validator = sm_version_validator(&partial->state.version)};
    return range->first < range->end;
}

bool sm_part_begin(sm_file_request *request)
{
    sm_part *part = (sm_part *)request;
    sm_task *task = part->task;
    if (!task->inspected)
        inspect(task);
    part->was_checked = part->accepted = false;
    request->method = task->must_verify ? SM_METHOD_HEAD : SM_METHOD_GET;
    request->range = (sm_range){0};
    if (is_cancelled(task) || task->unchanged)
        return false;
    if (task->must_verify || !task->partial.resumable || (task->no_ranges && is_alone(part)) ||
        set_range_to_gap(part))
        return true;
    /* A complete file that an earlier run never installed may be stale by now. */
    if (is_alone(part) && !task->gained)
        task->is_stale = true;
    return false;
}

/* Such as a login form, or a portal's notice. The type alone may be a careless server's default. */
static bool is_web_page(const sm_part *part, const sm_response *response, sm_str first_bytes)
{
    sm_url url;
    return sm_response_says_html(response) &&
           (part->request.redirects || sm_page_sniffs_as_html(first_bytes)) &&
           sm_url_split(part->request.url, &url) && sm_url_names_file(&url);
}

static bool is_our_copy(const sm_task *task, const sm_file_version *version)
{
    uint64_t version_hash = task->existing.entry.version_hash;
    return version_hash &&
           version_hash == sm_version_hash(version, sm_str_of(task->partial.file->url));
}

/* A size that differs spares the transfer that would show it. */
static bool differs_from_other_source(const sm_task *task, const sm_file_version *version)
{
    return task->existing.kind == SM_EXISTING_OTHER_SOURCE && version->size >= 0 &&
           version->size != task->existing.size;
}

static sm_status start_partial(sm_part *part, const sm_response *response,
                               const sm_file_version *version, sm_error *error)
{
    sm_task *task = part->task;
    bool resumable = !task->no_ranges && sm_version_validator(version);
    int64_t pieces = 1;
    if (resumable && response->accepts_ranges && !part->request.paced)
        pieces = SM_MIN(SM_MAX(version->size / task->min_piece_bytes, 1), SM_MAX_PIECES);
    part->piece = 0;
    count(task, version->size < 0 ? task->expected : version->size, 0);
    sm_status status = sm_partial_start(&task->partial, version, resumable, (size_t)pieces, error);
    if (status != SM_ERR_LIMIT)
        return status;
    fail(task, SM_STR("it is too large for this file system"));
    return SM_OK;
}

static bool continues_partial(const sm_part *part, const sm_file_version *version, int64_t offset)
{
    return part->request.range.validator && offset == part->request.range.first &&
           sm_version_continues(&part->task->partial.state.version, version);
}

/* Some servers answer 206 unasked, with all of the file. */
static bool is_whole_file(const sm_response *response, const sm_file_version *version,
                          int64_t offset)
{
    return response->status != 206 || (offset == 0 && response->content_length == version->size);
}

/* Decides what becomes of a 2xx reply's body. */
static sm_status check_reply(sm_part *part, const sm_response *response, sm_str first_bytes,
                             sm_error *error)
{
    sm_task *task = part->task;
    sm_file_version version;
    int64_t offset;
    part->was_checked = true;
    bool readable = sm_version_read(response, &version, &offset);
    bool whole = readable && is_whole_file(response, &version, offset);
    /* The whole of the same version in answer to a range: the server ignores ranges. */
    if (whole && part->request.range.first &&
        sm_version_continues(&task->partial.state.version, &version))
        task->no_ranges = true;

    if (!whole && part->request.range.validator) {
        part->accepted = readable && continues_partial(part, &version, offset);
        if (!part->accepted)
            task->is_stale = true;
    } else if (!whole || (response->status > 203 && response->status != 206)) {
        fail(task, SM_STR("the server's reply is not the file"));
    } else if (is_web_page(part, response, first_bytes)) {
        part->request.is_web_page = true;
    } else if (!is_alone(part)) {
        task->is_stale = true;
    } else if (is_our_copy(task, &version)) {
        task->unchanged = true;
    } else if (differs_from_other_source(task, &version)) {
        task->failed = true;
        sm_fail(&task->failure, SM_ERR_IO, SM_FROM_ANOTHER_URL, task->partial.file->path);
    } else {
        part->accepted = true;
        return start_partial(part, response, &version, error);
    }
    return SM_OK;
}

static void allow_more_parts(const sm_part *part)
{
    sm_task *task = part->task;
    if (is_alone(part) && !task->one_at_a_time &&
        part->piece + 1 < sm_partial_piece_count(&task->partial))
        task->next_piece = part->piece + 1;
}

sm_status sm_part_receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                          bool *wanted, sm_error *error)
{
    sm_part *part = (sm_part *)request;
    sm_task *task = part->task;
    sm_partial *partial = &task->partial;
    sm_status status = part->was_checked ? SM_OK : check_reply(part, response, bytes, error);
    *wanted = status == SM_OK && part->accepted && !is_cancelled(task);
    if (!*wanted)
        return status;
    allow_more_parts(part);

    int64_t room =
        sm_partial_piece_end(partial, part->piece) - sm_partial_position(partial, part->piece);
    int64_t taken = SM_MIN((int64_t)bytes.len, room);
    *wanted = taken == (int64_t)bytes.len;
    request->advanced = response->status == 206 && request->range.first;
    task->gained += taken;
    task->done += taken;
    task->totals->done += taken;
    task->totals->received += taken;
    return sm_partial_append(partial, part->piece, sm_str_take(bytes, (size_t)taken), error);
}

sm_status sm_part_end(sm_part *part, const sm_response *response, sm_str failure, sm_error *error)
{
    sm_task *task = part->task;
    sm_file_version version;
    int64_t offset;
    sm_status status = SM_OK;
    if (part->request.method == SM_METHOD_HEAD && task->must_verify) {
        /* Where HEAD fails, the GET that follows decides. */
        task->verified = true;
        task->unchanged = response && !failure.ptr &&
                          sm_version_read(response, &version, &offset) &&
                          is_our_copy(task, &version);
    } else if (response && response->status == 416 && part->request.range.validator) {
        task->is_stale = true;
    } else if (failure.ptr) {
        if (is_alone(part) && part->request.range.validator && response)
            task->range_refused = response->status / 100 == 4 || response->status == 501;
        fail(task, failure);
    } else if (response && !part->was_checked) {
        status = check_reply(part, response, SM_STR(""), error);
    }
    if (part->request.is_web_page)
        fail(task, part->request.redirects ? SM_STR("it redirects to a web page")
                                           : SM_STR("the server sent a web page in its place"));
    return status;
}

static sm_task_result another_round(sm_task *task)
{
    task->has_first = task->must_verify = task->verified = false;
    task->is_stale = task->failed = false;
    task->next_piece = 0;
    task->gained = 0;
    return SM_TASK_OPEN;
}

/* The server may object to so many connections, or to ranges. The partial file is kept. */
static bool ask_for_less(sm_task *task)
{
    if (task->next_piece)
        task->one_at_a_time = true;
    else if (task->range_refused && !task->no_ranges)
        task->no_ranges = true;
    else
        return false;
    return true;
}

/* A version hash covers the URL, so a match proves the source. A failure to note it is harmless. */
static void note_source(const sm_task *task)
{
    sm_ledger_entry entry = task->existing.entry;
    if (entry.source)
        return;
    entry.source = sm_ledger_source(task->partial.file->url, SM_ABSENT, SM_ABSENT);
    sm_ledger_add(&task->partial.dest->ledger, &entry, 1, NULL);
}

static sm_task_result decide(sm_task *task)
{
    sm_partial *partial = &task->partial;
    if (task->unchanged) {
        sm_partial_discard(partial);
        note_source(task);
        return SM_TASK_UNCHANGED;
    }
    if (task->is_stale) {
        sm_partial_discard(partial);
        if (++task->restarts >= RESTARTS_WITH_RANGES)
            task->no_ranges = true;
        return another_round(task);
    }
    bool has_every_byte = task->gained && partial->resumable && sm_partial_is_complete(partial);
    if (task->failed && !has_every_byte)
        return ask_for_less(task) ? another_round(task) : SM_TASK_FAILED;
    if (task->verified)
        return another_round(task);
    if (sm_partial_is_complete(partial))
        return SM_TASK_COMPLETE;
    if (task->gained && partial->resumable)
        return another_round(task);
    fail(task, SM_STR("the server sent less than it announced"));
    return SM_TASK_FAILED;
}

static sm_task_result end_task(sm_task *task, sm_task_result result)
{
    if (result == SM_TASK_FAILED)
        sm_partial_set_aside(&task->partial);
    int64_t size = result == SM_TASK_TRANSFERRED ? task->done : 0;
    count(task, size, size);
    return result;
}

sm_task_result sm_task_review(sm_task *task)
{
    sm_task_result result = decide(task);
    return result == SM_TASK_OPEN || result == SM_TASK_COMPLETE ? result : end_task(task, result);
}

sm_task_result sm_task_install(sm_task *task)
{
    bool installed = sm_partial_install(&task->partial, &task->failure);
    return end_task(task, installed ? SM_TASK_TRANSFERRED : SM_TASK_FAILED);
}
