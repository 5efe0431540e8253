/*
 * Endless URL spaces. Verdicts follow from recorded fields and the current year alone, so that a
 * resumed crawl can reach the same ones; whatever the guard was not shown, or has forgotten, makes
 * it cut later and never sooner. All functions suit any thread, and memory is fixed.
 */
#ifndef SM_SCOPE_TRAPS_H
#define SM_SCOPE_TRAPS_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

typedef struct sm_traps sm_traps;

/* NULL when memory ran out. */
sm_traps *sm_traps_new(void);
void sm_traps_free(sm_traps *traps);

/* Before any other use: every page is given the room that a directory listing gets. */
void sm_traps_expect_trees(sm_traps *traps);

/*
 * Whether the step from `page`, by link or redirect, to `target` leads into a trap. Another page
 * may still vouch for the target. Asked for nearly every new link, so it must be quick.
 */
bool sm_traps_ahead(sm_traps *traps, const sm_page *page, const sm_url *target);

/*
 * Asked once for each distinct URL just before its request, and for each stored page on resuming:
 * counts it against its family, and says whether that family has had its share.
 */
bool sm_traps_exhausted(sm_traps *traps, const sm_url *url);

/* Passes on one sentence for each of the largest cuts, with the --exclude rule that avoids it. */
void sm_traps_advise(sm_traps *traps, void (*say)(void *context, const char *sentence),
                     void *context);

#endif
