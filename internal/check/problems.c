/* After the crawl: pending links get their verdicts, and those not fine are grouped by target. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/pack.h"
#include "check/redirect_table.h"
#include "check/state.h"
#include "config/private.h"

typedef struct numbered_place {
    sm_place place;
    uint32_t problem;
} numbered_place;

typedef struct grouping {
    sm_check *check;
    sm_interner targets; /* in the order of the problems */
    uint32_t page;       /* of the last place */
    sm_place last;
    sm_buf scratch;
    char folder[PATH_MAX]; /* the working one, or empty */
} grouping;

static sm_problem *problem_at(const sm_check *check, size_t index)
{
    return (sm_problem *)(void *)check->problems.data + index;
}

static sm_str url_text(const sm_check *check, uint32_t number)
{
    return sm_url_table_url(&check->verifier.results.urls, number);
}

/* What depends on the first start URL, and on where its redirects end. */
static void examine_home(sm_check *check)
{
    sm_url start;
    sm_url end;
    if (!sm_url_split(url_text(check, check->first_start), &start))
        return;
    sm_pending_link link = {.target = check->first_start};
    if (!sm_url_split(url_text(check, sm_verify_link(&check->verifier, &link).end), &end))
        end = start;
    check->baseline.home_sites[0] = sm_url_site(&start);
    check->baseline.home_sites[1] = sm_url_site(&end);
    if (!check->result.why_incomplete && !sm_private(check->config)->redirect_rows.count)
        sm_check_advise(check, &end);
}

static void note_bad_rules(sm_check *check)
{
    const sm_mounts *mounts = &check->verifier.mounts;
    for (const sm_mount *mount = mounts->items; mount < mounts->items + mounts->count; mount++) {
        if (mount->rules.first_bad_line)
            sm_check_add_note(
                check, "%s" SM_MOUNT_RULES ": line %u is passed over: a rule is FROM TO [STATUS]",
                mount->root.ptr, (unsigned)mount->rules.first_bad_line);
    }
}

/* The number of the link's problem, which is added if it is new; SM_NOT_INTERNED if it has none. */
static uint32_t problem_for(grouping *self, sm_str url, const sm_link_result *outcome)
{
    sm_check *check = self->check;
    if (outcome->verdict == SM_IS_FINE || outcome->end == SM_NO_URL)
        return SM_NOT_INTERNED;
    sm_url_result *end = sm_url_results_get(&check->verifier.results, outcome->end);
    if (outcome->verdict == SM_IS_UNCHECKED) {
        check->result.unchecked += !end->is_counted_unchecked;
        end->is_counted_unchecked = true;
    }
    if (outcome->verdict == SM_IS_UNCHECKED || sm_verifier_ignores(&check->verifier, url))
        return SM_NOT_INTERNED;
    uint32_t next = self->targets.count;
    uint32_t number = sm_interner_add(&self->targets, url);
    if (number != next)
        return number;

    sm_problem problem = {
        .url = sm_arena_copy(&check->arena, url),
        .kind = SM_PROBLEM_UNVERIFIED,
        .status = end->status,
        .reason = outcome->reason,
        .redirect = outcome->hops ? url_text(check, outcome->end) : SM_ABSENT,
    };
    if (outcome->verdict == SM_IS_BROKEN)
        problem.kind =
            sm_baseline_has(&check->baseline, url) ? SM_PROBLEM_KNOWN : SM_PROBLEM_BROKEN;
    sm_buf_append(&check->problems, &problem, sizeof problem);
    check->result.counts[problem.kind]++;
    return number;
}

static sm_str problem_url(grouping *self, const sm_pending_link *link,
                          const sm_link_result *outcome)
{
    sm_str url = url_text(self->check, link->target);
    if (!outcome->is_about_fragment)
        return url;
    self->scratch.len = 0;
    sm_buf_printf(&self->scratch, "%.*s#%.*s", SM_STR_ARG(url), SM_STR_ARG(link->fragment));
    return sm_buf_str(&self->scratch);
}

/* Relative to the working folder where it lies within, as editors and CI annotations want it. */
static const char *file_of(grouping *self, sm_str page)
{
    sm_url url;
    const sm_mount *mount =
        sm_url_split(page, &url) ? sm_mounts_find(&self->check->verifier.mounts, &url) : NULL;
    if (!mount)
        return NULL;
    self->scratch.len = 0;
    sm_mount_add_page_path(mount, &url, &self->scratch);
    sm_str path = sm_buf_str(&self->scratch);
    sm_str folder = sm_str_of(self->folder);
    sm_str within = sm_str_drop(path, folder.len);
    if (folder.len && sm_str_starts_with(path, folder) && sm_str_starts_with(within, SM_STR("/")))
        path = sm_str_drop(within, 1);
    return sm_arena_copy(&self->check->arena, path).ptr;
}

/* The links of a page come in a row, so its URL and file are copied once. */
static void add_place(grouping *self, const sm_pending_link *link, uint32_t problem)
{
    sm_arena *arena = &self->check->arena;
    if (link->page != self->page) {
        sm_str url = url_text(self->check, link->page);
        self->last = (sm_place){.page = sm_arena_copy(arena, url).ptr, .file = file_of(self, url)};
        self->page = link->page;
    }
    self->last.text = link->text.len ? sm_arena_copy(arena, link->text).ptr : "";
    self->last.line = link->line;
    sm_buf_append(&self->check->places, &(numbered_place){self->last, problem},
                  sizeof(numbered_place));
}

sm_status sm_check_add_pending(sm_check *check, const sm_pending_link *link, sm_error *error)
{
    sm_buf *item = sm_spool_begin(&check->pending);
    sm_pack_number(item, link->target);
    sm_pack_number(item, link->page);
    sm_pack_number(item, link->line);
    sm_pack_number(item, link->expects);
    sm_pack_str(item, link->fragment);
    sm_pack_str(item, link->text);
    return sm_spool_end(&check->pending, &check->spill, error);
}

static sm_status verify_next_pending(grouping *self, sm_error *error)
{
    sm_unpacker from = {0};
    sm_status status = sm_spool_pop(&self->check->pending, &self->check->spill, &from.rest, error);
    if (status != SM_OK)
        return status;
    sm_pending_link link;
    link.target = (uint32_t)sm_unpack_number(&from);
    link.page = (uint32_t)sm_unpack_number(&from);
    link.line = (uint32_t)sm_unpack_number(&from);
    link.expects = (sm_resource)sm_unpack_number(&from);
    link.fragment = sm_unpack_str(&from);
    link.text = sm_unpack_str(&from);

    sm_link_result outcome = sm_verify_link(&self->check->verifier, &link);
    uint32_t problem = problem_for(self, problem_url(self, &link, &outcome), &outcome);
    if (problem != SM_NOT_INTERNED && link.page != SM_NO_URL)
        add_place(self, &link, problem);
    return SM_OK;
}

static void add_redirect_rows(grouping *self)
{
    sm_check *check = self->check;
    sm_list items = sm_private(check->config)->redirect_rows;
    sm_redirect_row *rows = sm_arena_alloc(&check->arena, items.count, sizeof *rows);
    const char *file = check->options->redirects ? check->options->redirects : "--redirects";
    size_t verified = 0;
    for (size_t i = 0; rows && i < items.count; i++) {
        sm_link_result outcome =
            sm_verify_redirect_row(&check->verifier, items.items[i], &check->arena, &rows[i]);
        numbered_place place = {{file, file, "", rows[i].line},
                                problem_for(self, rows[i].url, &outcome)};
        if (place.problem != SM_NOT_INTERNED)
            sm_buf_append(&check->places, &place, sizeof place);
        verified += rows[i].verdict != SM_REDIRECT_UNVERIFIED;
    }
    check->result.redirects = rows;
    check->result.redirect_count = items.count;
    if (!verified && !check->result.why_incomplete)
        check->result.why_incomplete = "no row could be verified";
}

static int compare_places(const void *a, const void *b)
{
    const numbered_place *first = a;
    const numbered_place *second = b;
    if (first->problem != second->problem)
        return first->problem < second->problem ? -1 : 1;
    int order = strcmp(first->place.page, second->place.page);
    if (order == 0 && first->place.line != second->place.line)
        return first->place.line < second->place.line ? -1 : 1;
    return order ? order : strcmp(first->place.text, second->place.text);
}

/* Sorts the numbered places, and turns them into plain ones in the same buffer, without repeats. */
static void assign_places(sm_check *check)
{
    numbered_place *all = (numbered_place *)(void *)check->places.data;
    size_t count = check->places.len / sizeof *all;
    if (count)
        qsort(all, count, sizeof *all, compare_places);
    sm_place *next = (sm_place *)(void *)all;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && compare_places(&all[i], &all[i + 1]) == 0)
            continue;
        sm_problem *problem = problem_at(check, all[i].problem);
        if (problem->place_count++ == 0)
            problem->places = next;
        memmove(next++, &all[i].place, sizeof *next);
    }
}

static int compare_problems(const void *a, const void *b)
{
    const sm_problem *first = a;
    const sm_problem *second = b;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    return sm_str_compare(first->url, second->url);
}

static bool has_failed(const grouping *self)
{
    const sm_check *check = self->check;
    return self->targets.failed || check->pending.tail.failed || check->places.failed ||
           self->scratch.failed || check->problems.failed || check->notes.failed ||
           check->arena.failed || check->verifier.failed ||
           sm_url_results_has_failed(&check->verifier.results);
}

sm_status sm_check_find_problems(sm_check *check, sm_error *error)
{
    grouping self = {.check = check, .page = SM_NO_URL};
    if (!getcwd(self.folder, sizeof self.folder))
        self.folder[0] = '\0';
    note_bad_rules(check);
    examine_home(check);
    sm_status status = sm_baseline_load(&check->baseline, check->options->baseline)
                           ? SM_OK
                           : sm_fail_memory(error);
    while (status == SM_OK && check->pending.count)
        status = verify_next_pending(&self, error);
    if (status == SM_OK && sm_private(check->config)->redirect_rows.count)
        add_redirect_rows(&self);
    if (status == SM_OK && has_failed(&self))
        status = sm_fail_memory(error);
    if (status == SM_OK && self.targets.count) {
        assign_places(check);
        qsort(problem_at(check, 0), self.targets.count, sizeof(sm_problem), compare_problems);
        check->result.problems = problem_at(check, 0);
        check->result.problem_count = self.targets.count;
    }
    sm_interner_deinit(&self.targets);
    sm_buf_deinit(&self.scratch);
    return status;
}
