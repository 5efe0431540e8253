/* The kinds of change: what each compares, and its names in the text and the JSON. */
#ifndef SM_DIFF_KINDS_H
#define SM_DIFF_KINDS_H

#include "sitemapper/diff.h"

/* The value of SM_CHANGE_INDEXABLE for a page that is. Any other says why it is not. */
#define SM_INDEXABLE "indexable"

typedef enum sm_diff_value {
    SM_DIFF_NO_VALUE, /* it is about a page's status */
    SM_DIFF_STATE,    /* one of a few words of our own */
    SM_DIFF_TEXT,
    SM_DIFF_URL,
    SM_DIFF_LIST,
} sm_diff_value;

typedef struct sm_change_info {
    const char *key;
    const char *heading;
    sm_diff_value value;
    const char *field; /* the record's key, if the value is taken as it is */
} sm_change_info;

extern const sm_change_info sm_change_kinds[SM_CHANGE_KIND_COUNT];

/* In which they are shown. */
extern const sm_change_kind sm_change_order[SM_CHANGE_KIND_COUNT];

/* The two crawls, which an output must not replace. */
sm_list sm_diff_crawls(const sm_diff *diff);

/* Those of a crawl that failed, if one did. */
static inline const sm_stats *sm_diff_worse_stats(const sm_diff *diff)
{
    const sm_stats *old = sm_diff_stats(diff, SM_DIFF_OLD);
    return sm_stats_succeeded(old) ? sm_diff_stats(diff, SM_DIFF_NEW) : old;
}

/* The side whose status goes with an added, removed or broken URL. */
static inline sm_diff_side sm_change_side(sm_change_kind kind)
{
    return kind == SM_CHANGE_REMOVED ? SM_DIFF_OLD : SM_DIFF_NEW;
}

#endif
