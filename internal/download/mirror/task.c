#include "download/mirror/task.h"

#include "page/reader.h"

enum {
    /* A file that changes this often in mid-transfer, or seems to, is fetched in one request. */
    RESTARTS_WITH_RANGES = 2
};

void sm_task_init(sm_task *task, sm_target *target, const sm_download_file *file,
                  int64_t min_piece_bytes, sm_byte_counts *totals)
{
    *task = (sm_task){
        .totals = totals, .expected = (int64_t)file->size, .min_piece_bytes = min_piece_bytes};
    sm_draft_init(&task->draft, target, file);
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

static bool is_called_off(const sm_task *task)
{
    return task->failed || task->spoiled;
}

bool sm_task_next_leg(sm_task *task, sm_leg *leg)
{
    size_t piece = task->next_piece;
    if (task->has_lead) {
        if (!piece || is_called_off(task))
            return false;
        piece = sm_draft_find_gap(&task->draft, piece);
        if (piece == sm_draft_piece_count(&task->draft))
            return false;
        task->next_piece = piece + 1;
    }
    *leg = (sm_leg){.request.url = sm_str_of(task->draft.file->url),
                    .task = task,
                    .is_lead = !task->has_lead,
                    .piece = piece};
    task->has_lead = true;
    return true;
}

static void inspect(sm_task *task)
{
    sm_draft *draft = &task->draft;
    task->inspected = true;
    if (draft->target->had_files &&
        !sm_existing_inspect(draft->target, draft->file, &task->existing, &task->failure)) {
        task->failed = true;
        return;
    }
    uint64_t mark = task->existing.entry.mark;
    task->must_verify = mark && !task->known_mark;
    task->unchanged = mark && mark == task->known_mark;
    sm_draft_recover(draft);
    if (!draft->resumable)
        return;
    int64_t done = 0;
    for (size_t i = 0; i < sm_draft_piece_count(draft); i++)
        done += draft->state.filled[i];
    count(task, draft->state.version.size, done);
}

static bool is_alone(const sm_leg *leg)
{
    return leg->is_lead && !leg->task->next_piece;
}

static bool aim_at_gap(sm_leg *leg)
{
    const sm_draft *draft = &leg->task->draft;
    if (is_alone(leg))
        leg->piece = SM_MIN(sm_draft_find_gap(draft, 0), sm_draft_piece_count(draft) - 1);
    sm_range *range = &leg->request.range;
    *range = (sm_range){.first = sm_draft_position(draft, leg->piece),
                        .end = sm_draft_piece_end(draft, leg->piece),
                        .validator = sm_version_validator(&draft->state.version)};
    return range->first < range->end;
}

bool sm_leg_begin(sm_file_request *request)
{
    sm_leg *leg = (sm_leg *)request;
    sm_task *task = leg->task;
    if (!task->inspected)
        inspect(task);
    leg->judged = leg->accepted = false;
    request->method = task->must_verify ? SM_METHOD_HEAD : SM_METHOD_GET;
    request->range = (sm_range){0};
    if (is_called_off(task) || task->unchanged)
        return false;
    if (task->must_verify || !task->draft.resumable || (task->no_ranges && is_alone(leg)) ||
        aim_at_gap(leg))
        return true;
    /* A whole draft that an earlier run never installed may be stale by now. */
    if (is_alone(leg) && !task->gained)
        task->spoiled = true;
    return false;
}

/* Such as a login form, or a portal's notice. The type alone may be a careless server's default. */
static bool is_stand_in(const sm_leg *leg, const sm_response *response, sm_str first_bytes)
{
    sm_url url;
    return sm_response_says_html(response) &&
           (leg->request.redirects || sm_page_sniffs_as_html(first_bytes)) &&
           sm_url_split(leg->request.url, &url) && sm_url_names_file(&url);
}

static bool is_our_copy(const sm_task *task, const sm_file_version *version)
{
    uint64_t mark = task->existing.entry.mark;
    return mark && mark == sm_version_mark(version, sm_str_of(task->draft.file->url));
}

/* A size that differs spares the transfer that would show it. */
static bool differs_from_other_source(const sm_task *task, const sm_file_version *version)
{
    return task->existing.kind == SM_EXISTING_OTHER_SOURCE && version->size >= 0 &&
           version->size != task->existing.size;
}

static sm_status start_draft(sm_leg *leg, const sm_response *response,
                             const sm_file_version *version, sm_error *error)
{
    sm_task *task = leg->task;
    bool resumable = !task->no_ranges && sm_version_validator(version);
    int64_t pieces = 1;
    if (resumable && response->accepts_ranges && !leg->request.paced)
        pieces = SM_MIN(SM_MAX(version->size / task->min_piece_bytes, 1), SM_MAX_PIECES);
    leg->piece = 0;
    count(task, version->size < 0 ? task->expected : version->size, 0);
    sm_status status = sm_draft_start(&task->draft, version, resumable, (size_t)pieces, error);
    if (status != SM_ERR_LIMIT)
        return status;
    fail(task, SM_STR("it is too large for this file system"));
    return SM_OK;
}

static bool continues_draft(const sm_leg *leg, const sm_file_version *version, int64_t offset)
{
    return leg->request.range.validator && offset == leg->request.range.first &&
           sm_version_continues(&leg->task->draft.state.version, version);
}

/* Some servers answer 206 unasked, with all of the file. */
static bool is_whole_file(const sm_response *response, const sm_file_version *version,
                          int64_t offset)
{
    return response->status != 206 || (offset == 0 && response->content_length == version->size);
}

/* Decides what becomes of a 2xx reply's body. */
static sm_status judge(sm_leg *leg, const sm_response *response, sm_str first_bytes,
                       sm_error *error)
{
    sm_task *task = leg->task;
    sm_file_version version;
    int64_t offset;
    leg->judged = true;
    bool readable = sm_version_read(response, &version, &offset);
    bool whole = readable && is_whole_file(response, &version, offset);
    /* All of the same version in answer to a range: this server knows none. */
    if (whole && leg->request.range.first &&
        sm_version_continues(&task->draft.state.version, &version))
        task->no_ranges = true;

    if (!whole && leg->request.range.validator) {
        leg->accepted = readable && continues_draft(leg, &version, offset);
        if (!leg->accepted)
            task->spoiled = true;
    } else if (!whole || (response->status > 203 && response->status != 206)) {
        fail(task, SM_STR("the server's reply is not the file"));
    } else if (is_stand_in(leg, response, first_bytes)) {
        leg->request.is_stand_in = true;
    } else if (!is_alone(leg)) {
        task->spoiled = true;
    } else if (is_our_copy(task, &version)) {
        task->unchanged = true;
    } else if (differs_from_other_source(task, &version)) {
        task->failed = true;
        sm_fail(&task->failure, SM_ERR_IO, SM_FROM_ANOTHER_URL, task->draft.file->path);
    } else {
        leg->accepted = true;
        return start_draft(leg, response, &version, error);
    }
    return SM_OK;
}

static void let_others_join(const sm_leg *leg)
{
    sm_task *task = leg->task;
    if (is_alone(leg) && !task->one_at_a_time &&
        leg->piece + 1 < sm_draft_piece_count(&task->draft))
        task->next_piece = leg->piece + 1;
}

sm_status sm_leg_receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                         bool *wanted, sm_error *error)
{
    sm_leg *leg = (sm_leg *)request;
    sm_task *task = leg->task;
    sm_draft *draft = &task->draft;
    sm_status status = leg->judged ? SM_OK : judge(leg, response, bytes, error);
    *wanted = status == SM_OK && leg->accepted && !is_called_off(task);
    if (!*wanted)
        return status;
    let_others_join(leg);

    int64_t room = sm_draft_piece_end(draft, leg->piece) - sm_draft_position(draft, leg->piece);
    int64_t taken = SM_MIN((int64_t)bytes.len, room);
    *wanted = taken == (int64_t)bytes.len;
    request->advanced = response->status == 206 && request->range.first;
    task->gained += taken;
    task->done += taken;
    task->totals->done += taken;
    task->totals->received += taken;
    return sm_draft_append(draft, leg->piece, sm_str_take(bytes, (size_t)taken), error);
}

sm_status sm_leg_end(sm_leg *leg, const sm_response *response, sm_str failure, sm_error *error)
{
    sm_task *task = leg->task;
    sm_file_version version;
    int64_t offset;
    sm_status status = SM_OK;
    if (leg->request.method == SM_METHOD_HEAD && task->must_verify) {
        /* Where HEAD fails, the GET that follows has the last word. */
        task->verified = true;
        task->unchanged = response && !failure.ptr &&
                          sm_version_read(response, &version, &offset) &&
                          is_our_copy(task, &version);
    } else if (response && response->status == 416 && leg->request.range.validator) {
        task->spoiled = true;
    } else if (failure.ptr) {
        if (is_alone(leg) && leg->request.range.validator && response)
            task->range_refused = response->status / 100 == 4 || response->status == 501;
        fail(task, failure);
    } else if (response && !leg->judged) {
        status = judge(leg, response, SM_STR(""), error);
    }
    if (leg->request.is_stand_in)
        fail(task, leg->request.redirects ? SM_STR("it redirects to a web page")
                                          : SM_STR("the server sent a web page in its place"));
    return status;
}

static sm_task_result another_round(sm_task *task)
{
    task->has_lead = task->must_verify = task->verified = false;
    task->spoiled = task->failed = false;
    task->next_piece = 0;
    task->gained = 0;
    return SM_TASK_OPEN;
}

/* The server may object to so many connections, or to ranges. The draft stays meanwhile. */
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

/* The mark of an unchanged file proves its source. If this is not noted, the next run tries again.
 */
static void note_source(const sm_task *task)
{
    sm_ledger_entry entry = task->existing.entry;
    if (entry.source)
        return;
    entry.source = sm_ledger_source(task->draft.file->url, SM_ABSENT, SM_ABSENT);
    sm_ledger_add(&task->draft.target->ledger, &entry, 1, NULL);
}

static sm_task_result decide(sm_task *task)
{
    sm_draft *draft = &task->draft;
    if (task->unchanged) {
        sm_draft_discard(draft);
        note_source(task);
        return SM_TASK_UNCHANGED;
    }
    if (task->spoiled) {
        sm_draft_discard(draft);
        if (++task->restarts >= RESTARTS_WITH_RANGES)
            task->no_ranges = true;
        return another_round(task);
    }
    bool has_every_byte = task->gained && draft->resumable && sm_draft_is_complete(draft);
    if (task->failed && !has_every_byte)
        return ask_for_less(task) ? another_round(task) : SM_TASK_FAILED;
    if (task->verified)
        return another_round(task);
    if (sm_draft_is_complete(draft))
        return SM_TASK_COMPLETE;
    if (task->gained && draft->resumable)
        return another_round(task);
    fail(task, SM_STR("the server sent less than it announced"));
    return SM_TASK_FAILED;
}

static sm_task_result conclude(sm_task *task, sm_task_result result)
{
    if (result == SM_TASK_FAILED)
        sm_draft_set_aside(&task->draft);
    int64_t size = result == SM_TASK_TRANSFERRED ? task->done : 0;
    count(task, size, size);
    return result;
}

sm_task_result sm_task_review(sm_task *task)
{
    sm_task_result result = decide(task);
    return result == SM_TASK_OPEN || result == SM_TASK_COMPLETE ? result : conclude(task, result);
}

sm_task_result sm_task_install(sm_task *task)
{
    bool installed = sm_draft_install(&task->draft, &task->failure);
    return conclude(task, installed ? SM_TASK_TRANSFERRED : SM_TASK_FAILED);
}
