/* The list of URL families in a crawl's counters. */
#ifndef SM_BASE_FAMILY_LIST_H
#define SM_BASE_FAMILY_LIST_H

#include "sitemapper/stats.h"

/* Merges families with the same pattern, and puts the largest first. Returns their count. */
size_t sm_family_list_merge(sm_family *families, size_t count);

#endif
