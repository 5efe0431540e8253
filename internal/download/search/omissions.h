/* What a search left out, counted by cause, with the first few URLs. A zeroed value is empty. */
#ifndef SM_SEARCH_OMISSIONS_H
#define SM_SEARCH_OMISSIONS_H

#include "base/buf.h"
#include "sitemapper/download.h"

enum {
    SM_OMISSIONS_NAMED = 10
};

typedef enum sm_omission {
    SM_NOT_OMITTED,
    SM_OMITTED_NO_LISTING,
    SM_OMITTED_HTML,
    SM_OMITTED_ROBOTS,
    SM_OMITTED_LOOP,
    SM_OMITTED_TRAP,
    SM_OMITTED_ACTION,
    SM_OMITTED_LIMIT,
    SM_OMITTED_OUTSIDE,
    SM_OMITTED_DEAD_LINK,
    SM_OMISSION_COUNT
} sm_omission;

typedef struct sm_omissions {
    struct {
        size_t count;
        sm_str urls[SM_OMISSIONS_NAMED]; /* borrowed */
    } kinds[SM_OMISSION_COUNT];
} sm_omissions;

void sm_omissions_add(sm_omissions *omissions, sm_omission why, sm_str url);

/* Absent if there is none. */
static inline sm_str sm_omissions_first(const sm_omissions *omissions, sm_omission why)
{
    return omissions->kinds[why].urls[0];
}

/* A message for each cause, and one for each URL that it names. */
void sm_omissions_tell(const sm_omissions *omissions, const sm_download_observer *observer);

#endif
