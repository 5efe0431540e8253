/* The total and the first rows of each list, as a part of the index of a large crawl. */
#ifndef SM_REPORT_SAVED_H
#define SM_REPORT_SAVED_H

#include "analyse/facts/facts.h"

/* Queries then take from it what it holds. */
sm_status sm_saved_lists_load(sm_facts *facts, sm_error *error);

/* The layout of sm_saved_lists. */

typedef struct sm_saved_list {
    uint64_t name; /* its hash */
    uint64_t total;
    uint64_t first_row;
    uint64_t row_count;
} sm_saved_list;

typedef struct sm_saved_row {
    double weight;
    uint64_t count;
    uint64_t label; /* where it begins in `labels`, or SM_NO_LABEL */
    uint64_t label_len;
    uint64_t first_member; /* of a group, in `members`; SM_NO_NODE follows the last */
    uint64_t key;
} sm_saved_row;

#define SM_NO_LABEL UINT64_MAX

#endif
