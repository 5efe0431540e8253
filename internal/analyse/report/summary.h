/* What keeps a report's findings from being the whole truth. */
#ifndef SM_REPORT_SUMMARY_H
#define SM_REPORT_SUMMARY_H

#include "analyse/facts/facts.h"

#define SM_MAX_CAVEATS  5
#define SM_CAVEAT_BYTES 192

typedef struct sm_summary {
    bool complete;
    char caveats[SM_MAX_CAVEATS][SM_CAVEAT_BYTES]; /* whole sentences */
    size_t caveat_count;
} sm_summary;

sm_summary sm_summarise(const sm_facts *facts);

#endif
