#include "scope/traps.h"

#include <pthread.h>
#include <stdlib.h>

#include "scope/calendar.h"
#include "scope/exclude.h"
#include "scope/families.h"
#include "scope/growth.h"
#include "scope/recurrence.h"
#include "scope/words.h"

enum {
    PLACES_PER_KIND = 16,
    MAX_SENTENCES = 5,
    REAL_REPEATS_IN_TREE = 16,
};

/* A part of the site where one kind of trap was cut. */
typedef struct place {
    uint64_t key;
    uint64_t cuts;
    sm_buf advice; /* with its NUL */
} place;

struct sm_traps {
    bool expects_trees;
    sm_tally catch_alls;
    sm_calendars calendars;
    sm_families families;
    pthread_mutex_t lock;
    place places[SM_TRAP_KIND_COUNT * PLACES_PER_KIND]; /* under `lock` */
};

static const char *const descriptions[SM_TRAP_KIND_COUNT] = {
    [SM_TRAP_RECURRING] = "paths whose segments keep recurring",
    [SM_TRAP_DEEP] = "ever deeper paths",
    [SM_TRAP_GROWING] = "ever longer URLs",
    [SM_TRAP_NESTED] = "URLs nested in one another's queries",
    [SM_TRAP_CALENDAR] = "an endless calendar",
    [SM_TRAP_FILTERS] = "endless combinations of filters",
    [SM_TRAP_ORDERINGS] = "the same path segments in ever new orders",
};

sm_traps *sm_traps_new(void)
{
    sm_traps *traps = calloc(1, sizeof *traps);
    if (!traps)
        return NULL;
    pthread_mutex_init(&traps->lock, NULL);
    if (sm_tally_init(&traps->catch_alls, 1 << 13) && sm_calendars_init(&traps->calendars) &&
        sm_families_init(&traps->families))
        return traps;
    sm_traps_free(traps);
    return NULL;
}

void sm_traps_free(sm_traps *traps)
{
    if (!traps)
        return;
    sm_tally_deinit(&traps->catch_alls);
    sm_calendars_deinit(&traps->calendars);
    sm_families_deinit(&traps->families);
    for (size_t i = 0; i < SM_COUNT(traps->places); i++)
        sm_buf_deinit(&traps->places[i].advice);
    pthread_mutex_destroy(&traps->lock);
    free(traps);
}

void sm_traps_expect_trees(sm_traps *traps)
{
    traps->expects_trees = true;
}

static uint64_t place_key(sm_trap_kind kind, const sm_url *url)
{
    if (kind == SM_TRAP_FILTERS)
        return sm_hash(sm_without_query(url));
    if (kind != SM_TRAP_CALENDAR)
        return sm_hash(sm_section_of(url));
    uint64_t key = sm_hash(sm_url_origin(url));
    for (sm_str rest = sm_url_target(url); rest.len;) {
        sm_str word = sm_word_next(&rest);
        key = sm_key(key, sm_word_is_number(word) ? SM_STR("0") : word);
    }
    return key;
}

/* Returns whether there was a trap. */
static bool note(sm_traps *traps, sm_trap_kind kind, const sm_step *step)
{
    if (kind == SM_TRAP_NONE)
        return false;
    uint64_t key = place_key(kind, &step->to);
    place *spot = &traps->places[(size_t)kind * PLACES_PER_KIND];
    const place *end = spot + PLACES_PER_KIND;

    pthread_mutex_lock(&traps->lock);
    while (spot < end && spot->cuts && spot->key != key)
        spot++;
    if (spot < end && spot->cuts++ == 0) {
        spot->key = key;
        sm_buf_printf(&spot->advice, "Stopped following %s; to stay out, use --exclude '",
                      descriptions[kind]);
        sm_exclude_add_rule(&spot->advice, kind, step);
        sm_buf_append(&spot->advice, "'", sizeof "'");
    }
    pthread_mutex_unlock(&traps->lock);
    return true;
}

/*
 * Until its last level, a folder tree with the same names on each looks just like a loop of
 * symbolic links. So it gets a budget, which all that lies below a repetition draws on.
 */
static bool recurs(sm_traps *traps, const sm_step *step)
{
    bool looks_endless = sm_recurrence_ahead(&traps->catch_alls, step);
    if (!traps->expects_trees && !sm_str_starts_with(step->page->title, SM_STR("Index of /")))
        return looks_endless;
    size_t excess = sm_recurrence_excess(&step->to);
    if (!looks_endless && excess == 0)
        return false;
    bool is_spent = sm_families_count_in_tree(&traps->families, &step->to);
    return looks_endless && (is_spent || SM_REAL_REPEATS + excess > REAL_REPEATS_IN_TREE);
}

static sm_trap_kind trap_ahead(sm_traps *traps, const sm_step *step)
{
    if (recurs(traps, step))
        return SM_TRAP_RECURRING;
    sm_trap_kind growth = sm_growth_ahead(step);
    if (growth != SM_TRAP_NONE)
        return growth;
    return sm_calendars_ahead(&traps->calendars, step) ? SM_TRAP_CALENDAR : SM_TRAP_NONE;
}

bool sm_traps_ahead(sm_traps *traps, const sm_page *page, const sm_url *target)
{
    sm_step step = {.page = page, .to = *target};
    return sm_url_split(page->url, &step.from) && note(traps, trap_ahead(traps, &step), &step);
}

bool sm_traps_exhausted(sm_traps *traps, const sm_url *url)
{
    return note(traps, sm_families_count(&traps->families, url), &(sm_step){.to = *url});
}

static int compare_by_cuts(const void *a, const void *b)
{
    uint64_t first = ((const place *)a)->cuts;
    uint64_t second = ((const place *)b)->cuts;
    return (first < second) - (first > second);
}

/* Places with the same advice are one trap: the first of them takes the cuts of all. */
static void merge_places(place *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i && places[i].cuts; j++) {
            if (sm_str_equal(sm_buf_str(&places[i].advice), sm_buf_str(&places[j].advice))) {
                places[j].cuts += places[i].cuts;
                places[i].cuts = 0;
            }
        }
    }
}

void sm_traps_advise(sm_traps *traps, void (*say)(void *context, const char *sentence),
                     void *context)
{
    /* Advice never changes once it is written, so a shallow copy can be read without the lock. */
    place ranked[SM_COUNT(traps->places)];
    pthread_mutex_lock(&traps->lock);
    memcpy(ranked, traps->places, sizeof ranked);
    pthread_mutex_unlock(&traps->lock);

    merge_places(ranked, SM_COUNT(ranked));
    qsort(ranked, SM_COUNT(ranked), sizeof *ranked, compare_by_cuts);
    for (size_t i = 0; i < MAX_SENTENCES && ranked[i].cuts; i++) {
        if (!ranked[i].advice.failed)
            say(context, ranked[i].advice.data);
    }
}
