/* The totals that head a report, and what keeps its findings from being the whole truth. */
#ifndef SM_REPORT_SUMMARY_H
#define SM_REPORT_SUMMARY_H

#include "analyse/facts/facts.h"

#define SM_MAX_CAVEATS  4
#define SM_CAVEAT_BYTES 192

typedef struct sm_summary {
    uint64_t crawled;
    uint64_t errors;
    uint64_t skipped;
    uint64_t unvisited; /* internal and linked, but neither requested nor skipped */
    uint64_t external;
    uint64_t sitemap_entries;
    uint64_t internal_links;
    uint64_t external_links;
    bool complete;
    char caveats[SM_MAX_CAVEATS][SM_CAVEAT_BYTES]; /* whole sentences */
    size_t caveat_count;
} sm_summary;

sm_summary sm_summarise(const sm_facts *facts);

#endif
