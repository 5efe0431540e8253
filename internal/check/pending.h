/*
 * The links whose targets were not known to be fine when their page arrived. A large site has
 * millions and few are broken, so they wait in a scratch file. A zeroed list may be closed.
 */
#ifndef SM_CHECK_PENDING_H
#define SM_CHECK_PENDING_H

#include <stdio.h>

#include "base/buf.h"
#include "sitemapper/page.h"

typedef struct sm_pending_link {
    uint32_t target; /* this and `page` are numbers in the URL table */
    uint32_t page;   /* SM_NO_URL for a start URL */
    uint32_t line;
    sm_resource expects;
    sm_str fragment;
    sm_str text;
} sm_pending_link;

typedef struct sm_pending_links {
    FILE *file; /* blocks, each preceded by its size */
    sm_buf block;
} sm_pending_links;

sm_status sm_pending_open(sm_pending_links *pending, const char *scratch_dir, sm_error *error);
void sm_pending_close(sm_pending_links *pending);

sm_status sm_pending_add(sm_pending_links *pending, const sm_pending_link *link, sm_error *error);

/* Visits every link. Call it once, after the last sm_pending_add. */
sm_status sm_pending_read(sm_pending_links *pending, void (*visit)(void *, const sm_pending_link *),
                          void *context, sm_error *error);

#endif
