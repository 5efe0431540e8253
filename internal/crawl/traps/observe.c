/* What each reply brings to its own family, and to the one that led to it. */
#include "config/private.h"
#include "crawl/traps/guard.h"
#include "crawl/traps/series.h"
#include "page/directives.h"
#include "page/predicates.h"

enum {
    MAX_CREDITED_SOURCES = 3,
    MIN_LISTED_LINKS = 2,
    MAX_PAGER_GRACE = 32,
    START_PAGE_WEIGHT = 100,
    MAX_TITLES_OF_ONE_PAGE = 3,
    MAX_VARIANTS = 3,

    /* Where nearly all pages prove new, few are examined, and the rest only checked for copies. */
    ENOUGH_TRUST = 16,
    MAX_TRUST = 28,
    TRUST_LOST_PER_OLD_PAGE = 8,
    TRUSTED_PAGES_PER_EXAMINED = 32,
    MAX_TRUSTED_WORDLESS = 2,

    /* Forgetting costs nothing where all pages are new, so memory comes with those that are not. */
    SEEN_BYTES_PER_DRY_PAGE = 4 << 10,
    MAX_SEEN_BYTES = 32 << 20,
};

typedef sm_family_node family;

static bool was_sample(const sm_traps *traps, const family *self, sm_str url)
{
    return self->waiting && sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_SAMPLE_URL, url));
}

/* The credit goes back through families that mostly pass the crawl on, such as redirects. */
static void credit_sources(const family *self, family *source, sm_buf *news)
{
    for (int i = 0; i < MAX_CREDITED_SOURCES && source && source != self; i++) {
        source->led_to++;
        sm_family_count(source, SM_TOTAL_YIELD, news);
        source = 2 * source->own[SM_TOTAL_NEW] < source->requests ? source->source : NULL;
    }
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

/* Returns whether marks count: not where nearly all pages have one, as on a staging site. */
static bool weigh_mark(family *self, const sm_page *page, const sm_url *url, const char *mark,
                       sm_buf *news)
{
    family *origin = sm_family_origin(self);
    bool is_first = page->depth == 0 && !origin->marked && !origin->unmarked;
    if (sm_page_is_readable(page) && !mark)
        sm_family_count(self, SM_TOTAL_UNMARKED, news);
    else if (sm_page_is_readable(page))
        origin->marked += is_first ? START_PAGE_WEIGHT : !sm_url_query(url).len;
    return 10 * origin->unmarked > origin->marked;
}

/* A reply, with what is known of it. */
typedef struct reply {
    const sm_observation *observation;
    sm_url url;
    family *family;
    family *source;   /* of the page that linked to it, or NULL */
    const char *mark; /* or NULL, also where marks do not count */
    bool is_wordless; /* it goes on a series of its family's, and has no new words */
} reply;

/* Whether it is a page that its own family led to. */
static bool is_in_series(const reply *got)
{
    return got->source == got->family && sm_page_is_readable(got->observation->page);
}

static sm_repeats examine(sm_traps *traps, reply *got)
{
    const sm_page *page = got->observation->page;
    sm_text_source text = got->observation->text;
    sm_seen *seen = &traps->seen;
    sm_repeats repeats = sm_repeats_of(seen, page, &got->url, got->family, text);
    if (!is_in_series(got) || repeats == SM_REPEATS_AS_VERSION)
        return repeats;
    /* Elsewhere, new navigation is mostly the breadcrumb on a copy of a known page. */
    if (text.add && repeats != SM_REPEATS_NOTHING &&
        sm_repeats_has_new_navigation(seen, page, &got->url, text))
        repeats = SM_REPEATS_NOTHING;
    got->is_wordless = repeats != SM_REPEATS_NOTHING ||
                       (text.add ? !sm_repeats_has_new_words(seen, page, &got->url, text)
                                 : sm_repeats_had_old_text(seen, page->url));
    bool is_void = got->is_wordless && got->family->series.is_generated;
    return is_void && repeats == SM_REPEATS_NOTHING ? SM_REPEATS_TEXT : repeats;
}

static sm_repeats weigh_content(sm_traps *traps, reply *got)
{
    const sm_observation *observation = got->observation;
    family *self = got->family;
    if (!sm_page_works(observation->page))
        return SM_REPEATS_PAGE;
    /* To this run any text would be new, and so each run would reopen the family. */
    if (self->lost_old_text && observation->text.add)
        sm_repeats_note_text(&traps->seen, observation->page, &got->url, observation->text);
    bool awaits_test = self->series.wordless > MAX_TRUSTED_WORDLESS && !self->series.url.ptr;
    if (self->trust >= ENOUGH_TRUST && !sm_url_query(&got->url).len && !awaits_test &&
        !self->series.is_generated && self->requests % TRUSTED_PAGES_PER_EXAMINED &&
        sm_repeats_presume_new(&traps->seen, observation->page))
        return SM_REPEATS_NOTHING;
    sm_repeats repeats = examine(traps, got);
    if (repeats == SM_REPEATS_NOTHING && !got->is_wordless && observation->text.add)
        sm_series_note_yield(&self->series);
    self->trust += repeats == SM_REPEATS_NOTHING ? 1 : -TRUST_LOST_PER_OLD_PAGE;
    self->trust = SM_MAX(0, SM_MIN(self->trust, MAX_TRUST));
    self->lost_old_text = observation->is_stored && repeats == SM_REPEATS_TEXT;
    return repeats;
}

/* Where assets are requested, those of a page with nothing new must not keep its family open. */
static void note_assets_of_old(sm_traps *traps, const sm_page *page)
{
    for (size_t i = 0; sm_private(traps->config)->request_assets && i < page->asset_count; i++)
        sm_seen_add(&traps->seen, sm_hash_in(SM_SEEN_OLD_PAGE_ASSET_URL, page->assets[i]));
}

static void note_new(sm_traps *traps, const reply *got, sm_buf *news)
{
    const sm_page *page = got->observation->page;
    family *self = got->family;
    self->is_owed_grace |= got->observation->is_stored && sm_family_is_cut(self, true);
    sm_family_count(self, SM_TOTAL_NEW, news);
    sm_family_count(self, SM_TOTAL_YIELD, news);
    if (was_sample(traps, self, page->url))
        sm_family_grant_grace(self);
    if (got->mark || !got->source || (got->source->series.is_generated && !sm_page_is_html(page)) ||
        sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_OLD_PAGE_ASSET_URL, page->url)))
        return;
    if (got->source != self && sm_page_is_html(page))
        sm_series_note_yield(&got->source->series);
    if (was_sample(traps, got->source, page->found_on))
        sm_family_grant_grace(got->source);
    credit_sources(self, got->source, news);
}

/*
 * A list is of use while it names real pages that it has not named before. A marked page counts as
 * one only in a family of nothing else, which links to itself as pagination does. Only there is one
 * such link enough: elsewhere it mostly leads back to where the page was found.
 */
static bool lists_more(sm_traps *traps, const reply *got, bool is_marked)
{
    const family *self = got->family;
    if (!sm_page_works(got->observation->page) || (is_marked && self->totals[SM_TOTAL_NEW]))
        return false;
    /* All combinations of filters are one list. Its first pages take up the site's menu. */
    const family *list = sm_url_count_terms(&got->url) > 2 && self->parent ? self->parent : self;
    size_t listed = sm_repeats_count_new_links(&traps->seen, got->observation->page, list->key);
    return self->requests > 2 &&
           (got->source == self ? listed > 0 : !is_marked && listed >= MIN_LISTED_LINKS);
}

/* One form for every query, or a copy of the page without it, works or fails for all alike. */
static bool is_like_the_others(sm_traps *traps, const reply *got)
{
    const sm_page *page = got->observation->page;
    uint64_t key = sm_hash_pair(SM_SEEN_VARIANT, got->family->key);
    sm_str rest = page->url;
    return !page->error_kind.ptr && page->status < 400 &&
           (sm_str_equal(page->canonical, sm_str_cut(&rest, '?')) ||
            !sm_seen_add(&traps->seen, sm_hash_in(key, page->content_hash)) ||
            sm_seen_count(&traps->seen, key, MAX_VARIANTS));
}

/* Redirects, and errors without links, count only where they are marked. An outage never does. */
static void note_old(sm_traps *traps, const reply *got, const char *mark)
{
    const sm_page *page = got->observation->page;
    bool is_outage = page->status == 0 || page->status == 429 || page->status >= 500;
    /* Among marked pages, such as a wiki's tools, a page that is missing is one more of them. */
    if (!mark && page->status == 404 && page->link_count && got->family->dry_marked)
        mark = got->family->mark;
    if (lists_more(traps, got, mark)) {
        sm_family_reopen(got->family);
        got->family->series.wordless = 0;
        /* A process of a shared crawl knows only some of the real pages. */
        got->family->grace += got->source == got->family && got->family->grace < MAX_PAGER_GRACE;
    } else if (sm_page_works(page) || page->link_count || (mark && !is_outage)) {
        sm_family_note_dry(got->family, mark);
        traps->seen.limit_bytes =
            SM_MIN(traps->seen.limit_bytes + SEEN_BYTES_PER_DRY_PAGE, (size_t)MAX_SEEN_BYTES);
    }
}

/* Whether the page may be the only copy of its content that the crawl gets, despite its mark. */
static bool may_be_marked_by_mistake(sm_traps *traps, const reply *got)
{
    const sm_page *page = got->observation->page;
    sm_url canonical;
    if (sm_page_is_noindex(page, traps->config->robots_agent) ||
        !sm_url_split(page->canonical, &canonical) ||
        !sm_str_equal(sm_url_path(&canonical), sm_url_path(&got->url)))
        return false;
    /* A cut would stop the canonical URL too. */
    if (sm_url_query(&canonical).len)
        return sm_families_find(&traps->families, &canonical) == got->family &&
               !sm_seen_has(&traps->seen, sm_hash_in(SM_SEEN_NEW_URL, page->canonical));
    /* A template that leaves the query out gives every item of a list the same canonical URL. */
    if (sm_was_found_on_other_path(page, &got->url))
        return true;
    uint64_t key = sm_hash_in(SM_SEEN_CANONICAL, page->canonical);
    return sm_url_count_terms(&got->url) <= 2 &&
           sm_seen_add(&traps->seen, sm_hash_in(key, page->title)) &&
           !sm_seen_count(&traps->seen, key, MAX_TITLES_OF_ONE_PAGE);
}

/* A page's own nofollow says nothing where the start page has it too. */
static bool is_nofollow(const sm_traps *traps, const reply *got)
{
    return got->observation->is_nofollow ||
           (!sm_family_origin(got->family)->is_nofollow &&
            sm_page_is_nofollow(got->observation->page, traps->config->robots_agent));
}

static sm_finding observe(sm_traps *traps, reply *got, sm_buf *news)
{
    const sm_page *page = got->observation->page;
    family *self = got->family = sm_families_find(&traps->families, &got->url);
    family *source = got->source = sm_traps_family_of(traps, page->found_on);
    if (source) {
        source->feeds = true;
        self->source = source != self ? source : self->source;
    }
    sm_family_note_reply(self);
    if (traps->config->audit && !self->varies)
        self->varies = !is_like_the_others(traps, got);
    if (page->depth == 0 && sm_page_is_nofollow(page, traps->config->robots_agent))
        sm_family_origin(self)->is_nofollow = true;
    bool marks_count = weigh_mark(self, page, &got->url, got->mark, news);
    got->mark = marks_count ? got->mark : NULL;

    /* Only a query is held to its mark: a whole section may be noindex and still be wanted. */
    marks_count &= sm_url_query(&got->url).len > 0;
    bool is_believed = marks_count && got->mark && !may_be_marked_by_mistake(traps, got);
    sm_repeats repeats = is_believed ? SM_REPEATS_PAGE : weigh_content(traps, got);
    if (repeats != SM_REPEATS_NOTHING)
        note_assets_of_old(traps, page);
    if (repeats == SM_REPEATS_NOTHING)
        note_new(traps, got, news);
    else if (repeats == SM_REPEATS_AS_VERSION)
        sm_family_reopen(self);
    else if (!marks_count)
        note_old(traps, got, NULL);
    else
        note_old(traps, got, !got->mark && is_nofollow(traps, got) ? "nofollow" : got->mark);
    sm_finding finding = {repeats == SM_REPEATS_NOTHING, repeats == SM_REPEATS_TEXT, SM_ABSENT};
    if (got->is_wordless && !self->dry_marked)
        finding.test =
            sm_series_note_wordless(&traps->families, self, page, got->observation->arena);
    return finding;
}

sm_finding sm_traps_observe(sm_traps *traps, const sm_observation *observation, sm_buf *news)
{
    reply got = {.observation = observation};
    if (!sm_url_split(observation->page->url, &got.url))
        return (sm_finding){0};
    got.mark = mark_of(observation->page, &got.url, traps->config->robots_agent);
    SM_LOCK_SCOPE(&traps->lock);
    return observe(traps, &got, news);
}

sm_finding sm_traps_observe_test(sm_traps *traps, const sm_observation *observation)
{
    SM_LOCK_SCOPE(&traps->lock);
    sm_finding finding = {0};
    finding.is_new = sm_series_note_test(&traps->families, &traps->seen, observation->page,
                                         observation->text, observation->arena, &finding.test);
    return finding;
}
