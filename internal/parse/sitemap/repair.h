/*
 * Mends, ahead of the XML parser, the faults that are ordinary in sitemaps. An ampersand that
 * starts no predefined or numeric reference is escaped, except in CDATA. The XML declaration
 * becomes a plain processing instruction, which may stand anywhere. Lines keep their numbers.
 */
#ifndef SM_SITEMAP_REPAIR_H
#define SM_SITEMAP_REPAIR_H

#include "base/buf.h"

/* A zeroed one is ready for use. */
typedef struct sm_repair {
    sm_buf input;        /* between calls, the few bytes that could not be judged yet */
    sm_str verbatim_end; /* what closes the section being copied as it is; absent outside one */
} sm_repair;

void sm_repair_deinit(sm_repair *repair);

/* Appends to `out`. False when memory ran out. */
bool sm_repair_feed(sm_repair *repair, sm_str text, sm_buf *out);

/* What is still held back. */
sm_str sm_repair_rest(const sm_repair *repair);

#endif
