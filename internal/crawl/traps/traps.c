/*
 * observe.c says what a reply brings, and cuts.c what that means for its family. Every link of a
 * new page is followed, and a crawl still ends, because new pages run out.
 */
#include "crawl/traps/traps.h"

#include <stdlib.h>

#include "base/family_list.h"
#include "config/private.h"
#include "crawl/traps/guard.h"
#include "scope/words.h"

enum {
    MAX_CHOICES = 8,
    MAX_CHOICE_SAMPLES = 16,
    SEEN_BYTES = 1 << 20, /* at first */
    LARGEST_FAMILIES = 20,
};

typedef sm_family_node family;

sm_traps *sm_traps_new(const sm_config *config)
{
    sm_traps *traps = calloc(1, sizeof *traps);
    if (!traps)
        return NULL;
    traps->config = config;
    traps->families.root.pattern = SM_STR("**");
    traps->seen.limit_bytes = SEEN_BYTES;
    pthread_mutex_init(&traps->lock, NULL);
    return traps;
}

void sm_traps_free(sm_traps *traps)
{
    if (!traps)
        return;
    sm_families_deinit(&traps->families);
    sm_seen_deinit(&traps->seen);
    pthread_mutex_destroy(&traps->lock);
    free(traps);
}

static bool is_exempt(const sm_traps *traps, const family *self)
{
    sm_list patterns = traps->config->crawl_families;
    for (size_t i = 0; i < patterns.count; i++) {
        if (sm_str_equal(self->pattern, sm_str_of(patterns.items[i])))
            return true;
    }
    return false;
}

/*
 * Whether a parameter with few values has a new one, as action=view is after action=edit. Pages of
 * another kind may share the family, and be too few for the usual samples.
 */
static bool has_new_choice(sm_traps *traps, const family *self, const sm_url *url)
{
    bool is_new = false;
    for (sm_str rest = sm_parameters_of(url); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        uint64_t name = sm_hash_in(self->key, sm_str_cut(&value, '='));
        if (!sm_seen_has(&traps->seen, sm_hash_pair(name, MAX_CHOICES)) &&
            sm_seen_add(&traps->seen, sm_hash_in(name, value)))
            is_new |= sm_seen_count(&traps->seen, name, MAX_CHOICES);
    }
    return is_new;
}

static bool allow(sm_traps *traps, family *self, const sm_candidate *candidate)
{
    const sm_url *url = &candidate->url;
    if (self->is_owed_grace && candidate->was_deferred) {
        self->is_owed_grace = false;
        sm_family_grant_grace(self);
    }
    bool is_new_choice = (self->dry || !self->trust) && has_new_choice(traps, self, url);
    if (!sm_family_is_cut(self, true) || is_exempt(traps, self))
        return true;
    /* One new item on a page of filters is no reason to try every further filter. */
    bool is_own = sm_traps_family_of(traps, candidate->found_on) == self;
    bool is_combination = sm_url_count_terms(url) > 2;
    bool is_doubtful = candidate->is_doubtful &&
                       !sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_UNDOUBTED_URL, url->text));
    if (!sm_family_is_cut(self, is_doubtful || (is_own && is_combination)))
        return true;
    if (candidate->was_deferred || self->is_final)
        return false;

    self->waiting += !is_own && !is_combination;
    bool is_sample = (is_new_choice && self->choice_samples++ < MAX_CHOICE_SAMPLES) ||
                     sm_family_take_sample(self);
    if (is_sample)
        sm_seen_add(&traps->seen, sm_hash_in(SM_SEEN_SAMPLE_URL, url->text));
    return is_sample;
}

bool sm_traps_allow(sm_traps *traps, const sm_candidate *candidate)
{
    if (!candidate->is_doubtful && !sm_url_query(&candidate->url).len)
        return true;
    SM_LOCK_SCOPE(&traps->lock);
    family *self = sm_families_find(&traps->families, &candidate->url);
    /* Where links are verified, each on a new page counts; in an audit, unless all are alike. */
    bool is_verified = sm_private(traps->config)->request_assets && !candidate->is_doubtful &&
                       (!traps->config->audit || self->varies);
    bool allowed = is_verified || allow(traps, self, candidate);
    if (allowed)
        sm_family_note_request(self);
    return allowed;
}

void sm_traps_note_listed(sm_traps *traps, const sm_url *url, sm_buf *news)
{
    SM_LOCK_SCOPE(&traps->lock);
    sm_family_count(sm_families_find(&traps->families, url), SM_TOTAL_LISTED, news);
}

void sm_traps_end_doubt(sm_traps *traps, sm_str url)
{
    SM_LOCK_SCOPE(&traps->lock);
    sm_seen_add(&traps->seen, sm_hash_in(SM_SEEN_UNDOUBTED_URL, url));
}

void sm_traps_note_skipped(sm_traps *traps, sm_str url)
{
    SM_LOCK_SCOPE(&traps->lock);
    family *self = sm_traps_family_of(traps, url);
    if (self)
        self->skipped++;
}

void sm_traps_restore_old_text(sm_traps *traps, sm_str url)
{
    SM_LOCK_SCOPE(&traps->lock);
    sm_repeats_restore_old_text(&traps->seen, url);
}

void sm_traps_restore_generated(sm_traps *traps, const sm_url *url)
{
    SM_LOCK_SCOPE(&traps->lock);
    sm_families_find(&traps->families, url)->series.is_generated = true;
}

void sm_traps_restore_cuts(sm_traps *traps)
{
    SM_LOCK_SCOPE(&traps->lock);
    for (family *self = traps->families.table; self; self = self->hh.next)
        self->is_final = sm_family_is_cut(self, true);
}

void sm_traps_learn(sm_traps *traps, sm_str news)
{
    SM_LOCK_SCOPE(&traps->lock);
    while (news.len)
        sm_families_learn(&traps->families, sm_str_cut(&news, '\n'));
}

/* In a shared crawl, another process may have made the cut. */
static const char *evidence_of(const family *self, sm_arena *arena)
{
    if (!self->skipped || !sm_family_is_cut(self, true))
        return NULL;
    sm_buf text = {0};
    sm_family_explain_cut(self, &text);
    return sm_arena_adopt(arena, &text).ptr;
}

bool sm_traps_list_families(sm_traps *traps, const sm_family **out, size_t *count)
{
    pthread_mutex_lock(&traps->lock);
    sm_arena *arena = &traps->families.arena;
    sm_family *list = sm_arena_alloc(arena, HASH_COUNT(traps->families.table) + 1, sizeof *list);
    size_t used = 0;
    const family *root = &traps->families.root;
    for (const family *self = root; list && self;
         self = self == root ? traps->families.table : self->hh.next) {
        if (self->requests || self->skipped)
            list[used++] = (sm_family){
                .pattern = self->pattern.ptr,
                .example = self->example.ptr,
                .requests = self->requests,
                .new_pages = self->own[SM_TOTAL_NEW],
                .led_to = self->led_to,
                .skipped = self->skipped,
                .evidence = evidence_of(self, arena),
            };
    }
    bool failed = arena->failed;
    pthread_mutex_unlock(&traps->lock);

    used = sm_family_list_merge(list, used);
    *out = list;
    *count = 0;
    for (size_t i = 0; list && i < used; i++) {
        if (i < LARGEST_FAMILIES || list[i].skipped)
            list[(*count)++] = list[i];
    }
    return !failed;
}
