/*
 * The trap guard: it sees every page of a crawl, and says which URLs are not worth a request.
 * docs/scope.md states its rules. It does no I/O, its memory is bounded, and any thread may call
 * it.
 */
#ifndef SM_TRAPS_TRAPS_H
#define SM_TRAPS_TRAPS_H

#include "crawl/traps/repeats.h"
#include "sitemapper/config.h"
#include "sitemapper/stats.h"

typedef struct sm_traps sm_traps;

/* `config` must outlive it. NULL when memory ran out. */
sm_traps *sm_traps_new(const sm_config *config);
void sm_traps_free(sm_traps *traps);

/* A URL that is about to be requested. */
typedef struct sm_candidate {
    sm_url url;
    sm_str found_on;
    bool is_doubtful;  /* the page that linked to it brought nothing new */
    bool was_deferred; /* it was refused before */
} sm_candidate;

/*
 * A refusal is not final. The caller defers the URL and asks again when all else is done, for as
 * long as that leads to any request.
 */
bool sm_traps_allow(sm_traps *traps, const sm_candidate *candidate);

/* A page that was requested, whatever came of it. */
typedef struct sm_observation {
    const sm_page *page;
    sm_text_source text;
    sm_arena *arena;  /* for a made-up URL; NULL if none can be requested */
    bool is_nofollow; /* the link that led here said so */
    bool is_stored;   /* by an earlier run, and so without text */
} sm_observation;

typedef struct sm_finding {
    bool is_new;       /* if not, its links are doubtful */
    bool has_old_text; /* a resumed crawl must be told: see sm_traps_restore_old_text */
    sm_str test;       /* a made-up URL to request for sm_traps_observe_test, or absent */
} sm_finding;

/* In a shared crawl, `news` collects text for the others' sm_traps_learn. Else it is NULL. */
sm_finding sm_traps_observe(sm_traps *traps, const sm_observation *observation, sm_buf *news);

/* For a made-up URL. Only the last of a test can be `is_new`. */
sm_finding sm_traps_observe_test(sm_traps *traps, const sm_observation *observation);

/* A sitemap lists `url`. A link may have queued it before, so its family gets room for it. */
void sm_traps_note_listed(sm_traps *traps, const sm_url *url, sm_buf *news);

/* A new page links to a URL that was queued as doubtful. */
void sm_traps_end_doubt(sm_traps *traps, sm_str url);

/* A refusal has become final. */
void sm_traps_note_skipped(sm_traps *traps, sm_str url);

/* Call on resuming, before the stored pages, for each page whose text was not new. */
void sm_traps_restore_old_text(sm_traps *traps, sm_str url);

/* The same for each made-up URL whose finding was `is_new`. */
void sm_traps_restore_generated(sm_traps *traps, const sm_url *url);

/* Call after the stored pages of a complete crawl, so that cut families are not sampled again. */
void sm_traps_restore_cuts(sm_traps *traps);

/* Takes the news of any process. Passes over lines that it cannot read. */
void sm_traps_learn(sm_traps *traps, sm_str news);

/*
 * The largest families and all that were cut, largest first. They last as long as `traps`. False
 * when memory ran out.
 */
bool sm_traps_list_families(sm_traps *traps, const sm_family **out, size_t *count);

#endif
