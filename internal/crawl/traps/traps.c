/*
 * Each family has a patience: so many requests may bring nothing before it is cut. A yield, which
 * is a new page of its own or one that it led to, starts that count afresh and earns more patience.
 *
 * A cut stops only the URLs that were found on pages with nothing new. So every link of a new page
 * is followed, and a crawl still ends, as new pages run out. The exception is a family of queries
 * that the site marks as not content: if it never had a new page, all its URLs are stopped.
 */
#include "crawl/traps/traps.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/family_list.h"
#include "crawl/traps/families.h"
#include "page/directives.h"
#include "page/verdicts.h"

enum {
    PATIENCE = 200,
    MARKED_PATIENCE = 16,
    /* Once a path or a site as a whole has been dry for so long, its families get less. */
    SHARED_PATIENCE = 300,
    LEAST_PATIENCE = 8,
    MAX_GRACE = 10000,

    MAX_CREDITED_SOURCES = 3,
    MIN_LISTED_LINKS = 2,
    /* After so many new pages in a row, the text of only one in eight is read. */
    TRUSTED_RUN = 64,

    /* Forgetting costs nothing where all pages are new, so memory comes with those that are not. */
    SEEN_BYTES = 1 << 20,
    SEEN_BYTES_PER_DRY_PAGE = 4 << 10,
    MAX_SEEN_BYTES = 32 << 20,

    LARGEST_FAMILIES = 20,
};

typedef sm_family_node family;

struct sm_traps {
    const sm_config *config;
    pthread_mutex_t lock; /* guards the rest */
    sm_families families;
    sm_seen seen;
};

sm_traps *sm_traps_new(const sm_config *config)
{
    sm_traps *traps = calloc(1, sizeof *traps);
    if (!traps)
        return NULL;
    traps->config = config;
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

/* Replies come late, so once a few have brought nothing, those that are awaited count too. */
static bool is_spent(const family *self, uint64_t dry, uint64_t patience)
{
    return dry >= LEAST_PATIENCE && dry + self->awaited >= patience;
}

static uint64_t patience_of(const family *self, uint64_t base)
{
    uint64_t yield = self->totals[SM_TOTAL_YIELD];
    for (const family *above = self; above; above = above->parent) {
        if (is_spent(above, above->dry_below, SHARED_PATIENCE))
            base = SM_MIN(base, LEAST_PATIENCE + 16 * yield);
    }
    uint64_t earned = SM_MIN(4 * yield, (uint64_t)(60 * sqrt((double)yield)));
    return base + earned + self->grace + self->totals[SM_TOTAL_LISTED];
}

static bool is_cut_as_marked(const family *self)
{
    return is_spent(self, self->dry_marked, patience_of(self, MARKED_PATIENCE));
}

static bool is_cut(const family *self, bool is_doubtful)
{
    if (!is_doubtful)
        return self->new_pages == 0 && is_cut_as_marked(self);
    return is_cut_as_marked(self) || is_spent(self, self->dry, patience_of(self, PATIENCE));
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

/* NULL if `text` is no URL. */
static family *find_family(sm_traps *traps, sm_str text)
{
    sm_url url;
    return sm_url_split(text, &url) ? sm_families_find(&traps->families, &url) : NULL;
}

/* Of n URLs, the square root of n are samples: few enough to end, however many links each adds. */
static bool take_sample(sm_traps *traps, family *self, sm_str url)
{
    if (self->samples * self->samples >= ++self->refused)
        return false;
    self->samples++;
    sm_seen_add(&traps->seen, sm_hash_in(SM_SEEN_SAMPLE_URL, url));
    return true;
}

static bool was_sample(const sm_traps *traps, const family *self, sm_str url)
{
    return self->waiting && sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_SAMPLE_URL, url));
}

static void grant_grace(family *self)
{
    self->grace = SM_MIN(self->waiting, (uint64_t)MAX_GRACE);
}

static bool allow(sm_traps *traps, family *self, const sm_candidate *candidate)
{
    if (self->is_owed_grace && candidate->was_deferred) {
        self->is_owed_grace = false;
        grant_grace(self);
    }
    if (!is_cut(self, true) || is_exempt(traps, self))
        return true;
    /* One new item on a page of filters is no reason to try every further filter. */
    bool is_own = find_family(traps, candidate->found_on) == self;
    bool is_combination = sm_url_count_terms(&candidate->url) > 2;
    bool is_doubtful =
        candidate->is_doubtful &&
        !sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_UNDOUBTED_URL, candidate->url.text));
    if (!is_cut(self, is_doubtful || (is_own && is_combination)))
        return true;
    if (candidate->was_deferred)
        return false;
    self->waiting += !is_own && !is_combination;
    return take_sample(traps, self, candidate->url.text);
}

bool sm_traps_allow(sm_traps *traps, const sm_candidate *candidate)
{
    /* Where links are being verified, each one on a new page matters, whatever it leads to. */
    if (!candidate->is_doubtful &&
        (!sm_url_query(&candidate->url).len || traps->config->request_assets))
        return true;
    pthread_mutex_lock(&traps->lock);
    family *self = sm_families_find(&traps->families, &candidate->url);
    bool allowed = allow(traps, self, candidate);
    for (; allowed && self; self = self->parent)
        self->awaited++;
    pthread_mutex_unlock(&traps->lock);
    return allowed;
}

/* A total is told each time it has grown by a quarter. */
static void tell(family *self, sm_family_total total, sm_buf *news)
{
    uint64_t untold = ++self->own[total] - self->told[total];
    if (!news || !self->example.ptr || untold <= self->told[total] / 4)
        return;
    self->told[total] += untold;
    sm_buf_printf(news, "%d %" PRIu64 " %.*s\n", total, untold, SM_STR_ARG(self->example));
}

static void reopen(family *self)
{
    self->dry = self->dry_marked = 0;
}

static void add_to_total(family *self, sm_family_total total, uint64_t amount)
{
    self->totals[total] += amount;
    if (total == SM_TOTAL_UNMARKED)
        sm_family_origin(self)->unmarked += amount;
    if (total != SM_TOTAL_YIELD)
        return;
    reopen(self);
    self->refused = self->samples = 0;
    for (; self; self = self->parent)
        self->dry_below = 0;
}

static void count(family *self, sm_family_total total, sm_buf *news)
{
    add_to_total(self, total, 1);
    tell(self, total, news);
}

/* The credit goes back through families that mostly pass the crawl on, such as redirects. */
static void credit_sources(const family *self, family *source, sm_buf *news)
{
    for (int i = 0; i < MAX_CREDITED_SOURCES && source && source != self; i++) {
        source->led_to++;
        count(source, SM_TOTAL_YIELD, news);
        source = 2 * source->new_pages < source->requests ? source->source : NULL;
    }
}

static void count_dry(sm_traps *traps, family *self, const char *mark)
{
    self->dry++;
    self->dry_marked += mark != NULL;
    self->mark = mark ? mark : self->mark;
    for (family *above = self; above && self->feeds; above = above->parent)
        above->dry_below++;
    traps->seen.limit_bytes =
        SM_MIN(traps->seen.limit_bytes + SEEN_BYTES_PER_DRY_PAGE, (size_t)MAX_SEEN_BYTES);
}

/*
 * How the site says that a page is not content, or NULL. A canonical URL on another host with the
 * same path is a mirror's, and one that names the home page is a common mistake.
 */
static const char *mark_of(const sm_page *page, const sm_url *url, const char *agent)
{
    sm_url canonical;
    if (sm_page_is_noindex(page, agent))
        return "noindex";
    if (!sm_url_split(page->canonical, &canonical) || sm_url_target(&canonical).len == 1 ||
        sm_str_equal(sm_url_target(&canonical), sm_url_target(url)))
        return NULL;
    return "canonical elsewhere";
}

/* Marks say nothing on a site where nearly all pages have one, or the first page and most others.
 */
static bool weigh_mark(family *self, const sm_page *page, const sm_url *url, const char *mark,
                       sm_buf *news)
{
    family *origin = sm_family_origin(self);
    bool is_first = page->depth == 0 && !origin->marked && !origin->unmarked;
    if (sm_page_is_readable(page) && !mark)
        count(self, SM_TOTAL_UNMARKED, news);
    else if (sm_page_is_readable(page))
        origin->marked += is_first ? 100 : !sm_url_query(url).len;
    return 10 * origin->unmarked > origin->marked;
}

static sm_novelty weigh_content(sm_traps *traps, family *self, const sm_observation *observation,
                                const sm_url *url)
{
    if (!sm_page_works(observation->page))
        return SM_NOVELTY_NONE;
    /* To this run any text would be new, and so each run would reopen the family. */
    if (self->lost_old_text && observation->text.add)
        sm_novelty_has_new_text(&traps->seen, observation->text, url);
    bool is_trusted = self->new_in_a_row >= TRUSTED_RUN && self->new_in_a_row % 8;
    sm_text_source text = is_trusted ? (sm_text_source){0} : observation->text;
    sm_novelty novelty = sm_novelty_of(&traps->seen, observation->page, url, self->key, text);
    self->new_in_a_row = novelty == SM_NOVELTY_NEW ? self->new_in_a_row + 1 : 0;
    self->lost_old_text = observation->is_stored && novelty == SM_NOVELTY_OLD_TEXT;
    return novelty;
}

static sm_finding observe(sm_traps *traps, const sm_observation *observation, const sm_url *url,
                          const char *mark, sm_buf *news)
{
    const sm_page *page = observation->page;
    const char *agent = traps->config->robots_agent;
    family *self = sm_families_find(&traps->families, url);
    family *source = find_family(traps, page->found_on);
    if (source) {
        source->feeds = true;
        self->source = source != self ? source : self->source;
    }
    self->requests++;
    for (family *above = self; above; above = above->parent)
        above->awaited -= above->awaited > 0;
    family *origin = sm_family_origin(self);
    bool is_nofollow = sm_page_is_nofollow(page, agent);
    origin->is_nofollow |= is_nofollow && page->depth == 0;
    bool heeds_marks = weigh_mark(self, page, url, mark, news);
    bool is_marked = heeds_marks && mark;
    heeds_marks &= sm_url_query(url).len > 0;
    mark = heeds_marks ? mark : NULL;

    sm_novelty novelty = mark ? SM_NOVELTY_NONE : weigh_content(traps, self, observation, url);
    if (novelty == SM_NOVELTY_NEW) {
        self->is_owed_grace |= observation->is_stored && is_cut(self, true);
        self->new_pages++;
        count(self, SM_TOTAL_YIELD, news);
        if (was_sample(traps, self, page->url))
            grant_grace(self);
        if (source && !is_marked && was_sample(traps, source, page->found_on))
            grant_grace(source);
        if (!is_marked)
            credit_sources(self, source, news);
        return (sm_finding){.is_new = true};
    }

    if (!mark && heeds_marks && (observation->is_nofollow || (is_nofollow && !origin->is_nofollow)))
        mark = "nofollow";
    /* All combinations of filters are one list. Its first pages take up the site's menu. */
    const family *list = sm_url_count_terms(url) > 2 && self->parent ? self->parent : self;
    bool may_list = sm_page_works(page) && (!mark || source == self);
    size_t listed = may_list ? sm_novelty_count_listed(&traps->seen, page, list->key) : 0;
    bool is_outage = page->status == 0 || page->status == 429 || page->status >= 500;
    if (novelty == SM_NOVELTY_COPY || (listed >= MIN_LISTED_LINKS && self->requests > 2))
        reopen(self);
    else if (sm_page_works(page) || page->link_count || (mark && !is_outage))
        count_dry(traps, self, mark);
    return (sm_finding){.has_old_text = novelty == SM_NOVELTY_OLD_TEXT};
}

sm_finding sm_traps_observe(sm_traps *traps, const sm_observation *observation, sm_buf *news)
{
    sm_url url;
    if (!sm_url_split(observation->page->url, &url))
        return (sm_finding){0};
    const char *mark = mark_of(observation->page, &url, traps->config->robots_agent);
    pthread_mutex_lock(&traps->lock);
    sm_finding finding = observe(traps, observation, &url, mark, news);
    pthread_mutex_unlock(&traps->lock);
    return finding;
}

void sm_traps_note_listed(sm_traps *traps, const sm_url *url, sm_buf *news)
{
    pthread_mutex_lock(&traps->lock);
    count(sm_families_find(&traps->families, url), SM_TOTAL_LISTED, news);
    pthread_mutex_unlock(&traps->lock);
}

void sm_traps_end_doubt(sm_traps *traps, sm_str url)
{
    pthread_mutex_lock(&traps->lock);
    sm_seen_add(&traps->seen, sm_hash_in(SM_SEEN_UNDOUBTED_URL, url));
    pthread_mutex_unlock(&traps->lock);
}

void sm_traps_note_skipped(sm_traps *traps, sm_str url)
{
    pthread_mutex_lock(&traps->lock);
    family *self = find_family(traps, url);
    if (self)
        self->skipped++;
    pthread_mutex_unlock(&traps->lock);
}

void sm_traps_restore_old_text(sm_traps *traps, sm_str url)
{
    pthread_mutex_lock(&traps->lock);
    sm_novelty_restore_old_text(&traps->seen, url);
    pthread_mutex_unlock(&traps->lock);
}

void sm_traps_restore_cuts(sm_traps *traps)
{
    pthread_mutex_lock(&traps->lock);
    for (family *self = traps->families.table; self; self = self->hh.next)
        self->samples = is_cut(self, true) ? UINT32_MAX : 0;
    pthread_mutex_unlock(&traps->lock);
}

void sm_traps_learn(sm_traps *traps, sm_str news)
{
    pthread_mutex_lock(&traps->lock);
    while (news.len) {
        sm_str line = sm_str_cut(&news, '\n');
        uint64_t total, amount;
        sm_url url;
        if (sm_str_to_u64(sm_str_cut(&line, ' '), &total) && total < SM_TOTAL_COUNT &&
            sm_str_to_u64(sm_str_cut(&line, ' '), &amount) && sm_url_split(line, &url))
            add_to_total(sm_families_find(&traps->families, &url), (sm_family_total)total, amount);
    }
    pthread_mutex_unlock(&traps->lock);
}

static const char *describe_cut(const family *self, sm_arena *arena)
{
    sm_buf text = {0};
    if (is_cut_as_marked(self))
        sm_buf_printf(&text, "%" PRIu64 " requests were marked %s and led to nothing new",
                      self->dry_marked, self->mark);
    else
        sm_buf_printf(&text, "the last %" PRIu64 " requests brought nothing new", self->dry);
    return sm_arena_adopt(arena, &text).ptr;
}

bool sm_traps_list_families(sm_traps *traps, const sm_family **out, size_t *count)
{
    pthread_mutex_lock(&traps->lock);
    sm_arena *arena = &traps->families.arena;
    sm_family *list = sm_arena_alloc(arena, HASH_COUNT(traps->families.table) + 1, sizeof *list);
    size_t used = 0;
    for (const family *self = traps->families.table; list && self; self = self->hh.next) {
        if (self->requests || self->skipped)
            list[used++] = (sm_family){
                .pattern = self->pattern.ptr,
                .example = self->example.ptr,
                .requests = self->requests,
                .new_pages = self->new_pages,
                .led_to = self->led_to,
                .skipped = self->skipped,
                .evidence = is_cut(self, true) && self->skipped ? describe_cut(self, arena) : NULL,
            };
    }
    bool failed = arena->failed;
    pthread_mutex_unlock(&traps->lock);

    used = sm_family_list_merge(list, used);
    *out = list;
    *count = 0;
    for (size_t i = 0; i < used; i++) {
        if (i < LARGEST_FAMILIES || list[i].skipped)
            list[(*count)++] = list[i];
    }
    return !failed;
}
