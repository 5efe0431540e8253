/* What the trap detectors look at, and what they find. */
#ifndef SM_SCOPE_STEP_H
#define SM_SCOPE_STEP_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

/* How often one piece may stand in a real URL. */
#define SM_REAL_REPEATS 3

/* A page's first links are evidence enough. */
#define SM_EVIDENCE_LINKS ((size_t)4096)

typedef struct sm_step {
    const sm_page *page;
    sm_url from; /* the page's URL */
    sm_url to;
} sm_step;

typedef enum sm_trap_kind {
    SM_TRAP_NONE,
    SM_TRAP_RECURRING,
    SM_TRAP_DEEP,
    SM_TRAP_GROWING,
    SM_TRAP_NESTED,
    SM_TRAP_CALENDAR,
    SM_TRAP_FILTERS,
    SM_TRAP_ORDERINGS,
    SM_TRAP_KIND_COUNT
} sm_trap_kind;

static inline size_t sm_links_examined(const sm_page *page)
{
    return SM_MIN(page->link_count, SM_EVIDENCE_LINKS);
}

#endif
