/* The URL that a user asks about. */
#ifndef SM_REPORT_SUBJECT_H
#define SM_REPORT_SUBJECT_H

#include "analyse/graph/graph.h"

/* `typed` is a URL or a path. One that the crawl does not mention is SM_ERR_USAGE. */
sm_status sm_find_subject(const sm_graph *graph, const char *typed, sm_node_id *out,
                          sm_error *error);

#endif
