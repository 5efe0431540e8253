/* After the crawl: mentions are judged, and those that matter are grouped by target. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "check/state.h"

/* A place, with its problem and its strings still as numbers. */
typedef struct sighting {
    uint32_t problem;
    uint32_t page;
    uint32_t line;
    uint32_t text;
} sighting;

typedef struct tally {
    sm_check *check;
    sm_interner targets; /* in the order of the problems */
    sm_interner texts;
    sm_buf sightings;
    sm_buf scratch;
    char folder[PATH_MAX]; /* the working one, or empty */
} tally;

static sm_problem *problem_at(const sm_check *check, size_t index)
{
    return (sm_problem *)(void *)check->problems.data + index;
}

static sm_str url_text(const sm_check *check, uint32_t number)
{
    return sm_interner_text(&check->ledger.urls, number);
}

static sm_str site_of(sm_str text)
{
    sm_url url;
    return sm_url_split(text, &url) ? sm_url_site(&url) : SM_ABSENT;
}

static bool load_baseline(sm_check *check)
{
    if (check->first_start != SM_NOT_INTERNED) {
        uint32_t landing = sm_judge_link(&check->judge, check->first_start, SM_ABSENT).end;
        check->baseline.home_sites[0] = site_of(url_text(check, check->first_start));
        check->baseline.home_sites[1] = site_of(url_text(check, landing));
    }
    return sm_baseline_load(&check->baseline, check->options->baseline);
}

static void add_problem(sm_check *check, sm_str url, uint32_t target, const sm_ruling *ruling)
{
    sm_problem problem = {
        .url = sm_arena_copy(&check->arena, url),
        .kind = SM_PROBLEM_UNVERIFIED,
        .status = sm_ledger_fate(&check->ledger, ruling->end)->status,
        .reason = ruling->reason,
        .redirect = ruling->end == target ? SM_ABSENT : url_text(check, ruling->end),
    };
    if (ruling->verdict == SM_IS_BROKEN)
        problem.kind =
            sm_baseline_has(&check->baseline, url) ? SM_PROBLEM_KNOWN : SM_PROBLEM_BROKEN;
    sm_buf_append(&check->problems, &problem, sizeof problem);
    check->result.counts[problem.kind]++;
}

static sm_str name_problem(tally *self, const sm_mention *mention, const sm_ruling *ruling)
{
    sm_str url = url_text(self->check, mention->target);
    if (!ruling->is_about_fragment)
        return url;
    self->scratch.len = 0;
    sm_buf_printf(&self->scratch, "%.*s#%.*s", SM_STR_ARG(url), SM_STR_ARG(mention->fragment));
    return sm_buf_str(&self->scratch);
}

static void weigh(void *context, const sm_mention *mention)
{
    tally *self = context;
    sm_check *check = self->check;
    sm_ruling ruling = sm_judge_link(&check->judge, mention->target, mention->fragment);
    if (ruling.verdict == SM_IS_UNCHECKED) {
        sm_fate *fate = sm_ledger_fate(&check->ledger, ruling.end);
        check->result.unchecked += !fate->left_unchecked;
        fate->left_unchecked = true;
    }
    if (ruling.verdict == SM_IS_FINE || ruling.verdict == SM_IS_UNCHECKED)
        return;
    sm_str url = name_problem(self, mention, &ruling);
    if (sm_judge_ignores(&check->judge, url))
        return;

    uint32_t next = self->targets.count;
    sighting seen = {sm_interner_add(&self->targets, url), mention->page, mention->line, 0};
    if (seen.problem == next)
        add_problem(check, url, mention->target, &ruling);
    if (seen.page == SM_NOT_INTERNED)
        return;
    seen.text = sm_interner_add(&self->texts, mention->text.ptr ? mention->text : SM_STR(""));
    sm_buf_append(&self->sightings, &seen, sizeof seen);
}

static int compare_sightings(const void *a, const void *b, void *context)
{
    const tally *self = context;
    const sighting *first = a;
    const sighting *second = b;
    if (first->problem != second->problem)
        return first->problem < second->problem ? -1 : 1;
    if (first->page != second->page)
        return sm_str_compare(url_text(self->check, first->page),
                              url_text(self->check, second->page));
    if (first->line != second->line)
        return first->line < second->line ? -1 : 1;
    return sm_str_compare(sm_interner_text(&self->texts, first->text),
                          sm_interner_text(&self->texts, second->text));
}

/* Relative to the working folder where it lies within, as editors and CI annotations want it. */
static const char *file_of(tally *self, sm_str page)
{
    sm_url url;
    const sm_mount *mount =
        sm_url_split(page, &url) ? sm_mounts_find(&self->check->judge.mounts, &url) : NULL;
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

/* Each page and text is copied once, however many places have it. */
static sm_place place_of(tally *self, const sighting *seen, sm_place *pages, const char **texts)
{
    sm_arena *arena = &self->check->arena;
    sm_place *page = &pages[seen->page];
    if (!page->page) {
        sm_str url = url_text(self->check, seen->page);
        *page = (sm_place){.page = sm_arena_copy(arena, url).ptr, .file = file_of(self, url)};
    }
    if (!texts[seen->text])
        texts[seen->text] = sm_arena_copy(arena, sm_interner_text(&self->texts, seen->text)).ptr;
    return (sm_place){page->page, page->file, texts[seen->text], seen->line};
}

static bool fill_places(tally *self)
{
    sm_check *check = self->check;
    sighting *all = (sighting *)(void *)self->sightings.data;
    size_t count = self->sightings.len / sizeof *all;
    if (count == 0)
        return true;
    qsort_r(all, count, sizeof *all, compare_sightings, self);

    sm_place *pages = calloc(check->ledger.urls.count, sizeof *pages);
    const char **texts = calloc(self->texts.count, sizeof *texts);
    sm_place *next = pages && texts ? sm_buf_push(&check->places, count * sizeof *next) : NULL;
    for (size_t i = 0; next && i < count; i++) {
        if (i && memcmp(&all[i], &all[i - 1], sizeof *all) == 0)
            continue;
        sm_problem *problem = problem_at(check, all[i].problem);
        if (problem->place_count++ == 0)
            problem->places = next;
        *next++ = place_of(self, &all[i], pages, texts);
    }
    free(pages);
    free(texts);
    return next != NULL;
}

static int compare_problems(const void *a, const void *b)
{
    const sm_problem *first = a;
    const sm_problem *second = b;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    return sm_str_compare(first->url, second->url);
}

static bool has_failed(const tally *self)
{
    const sm_check *check = self->check;
    return self->targets.failed || self->texts.failed || self->sightings.failed ||
           self->scratch.failed || check->problems.failed || check->arena.failed ||
           check->judge.failed || sm_ledger_has_failed(&check->ledger);
}

sm_status sm_check_conclude(sm_check *check, sm_error *error)
{
    tally self = {.check = check};
    if (!getcwd(self.folder, sizeof self.folder))
        self.folder[0] = '\0';
    sm_status status = load_baseline(check)
                           ? sm_mentions_read(&check->mentions, weigh, &self, error)
                           : sm_fail_memory(error);
    if (status == SM_OK && (has_failed(&self) || !fill_places(&self) || has_failed(&self)))
        status = sm_fail_memory(error);
    if (status == SM_OK && self.targets.count) {
        qsort(problem_at(check, 0), self.targets.count, sizeof(sm_problem), compare_problems);
        check->result.problems = problem_at(check, 0);
        check->result.problem_count = self.targets.count;
    }
    sm_interner_deinit(&self.targets);
    sm_interner_deinit(&self.texts);
    sm_buf_deinit(&self.sightings);
    sm_buf_deinit(&self.scratch);
    return status;
}
