/*
 * Tells a loop of symbolic links from a tree that reuses its names. It does no I/O, and its calls
 * must not overlap.
 *
 * A folder that lists the same names as four folders above it is a suspect, and its links wait. The
 * way from the nearest of those down to it is the period. One branch is then followed, period after
 * period, to its end, and how it ends decides for every suspect with that period:
 *
 *   - It is still the same past the longest path that a file system allows, or it ends in an entry
 *     that exists and cannot be opened, as where the kernel refuses to follow more links: a loop.
 *   - A request fails at a depth where that refusal may come. Or it is the second deep branch of
 *     one folder, so the tree doubles at each level: a doubtful loop.
 *   - In any other way: a real tree, and the links that waited are followed.
 */
#ifndef SM_SEARCH_LOOPS_H
#define SM_SEARCH_LOOPS_H

#include "base/arena.h"
#include "base/url_table.h"
#include "sitemapper/page.h"

typedef enum sm_loop_verdict {
    SM_LOOP_ABSENT,
    SM_LOOP_OPEN, /* the branch is still being followed */
    SM_LOOP_DOUBTFUL,
    SM_LOOP_CERTAIN,
} sm_loop_verdict;

typedef struct sm_loops {
    sm_url_table folders;  /* by URL without its final slash */
    sm_url_table branches; /* by the outermost folder with the names, and the period */
    sm_arena arena;
} sm_loops;

void sm_loops_init(sm_loops *loops);
void sm_loops_deinit(sm_loops *loops);

/*
 * Takes any reply, or a page with only a URL for one that was not requested. Appends to
 * `follow_now` the sm_page of each whose links are to be admitted now. Those other than `page` live
 * in `loops`.
 */
sm_status sm_loops_visit(sm_loops *loops, const sm_page *page, sm_buf *follow_now, sm_error *error);

/* Whether the URL was asked for only to follow a loop, or to look for one. */
bool sm_loops_is_probe(const sm_loops *loops, sm_str url);

static inline uint32_t sm_loops_branch_count(const sm_loops *loops)
{
    return sm_url_table_count(&loops->branches);
}

/* `first_suspect` gets the URL of the first folder that waited for this verdict. */
sm_loop_verdict sm_loops_verdict(const sm_loops *loops, uint32_t branch_id, sm_str *first_suspect);

#endif
