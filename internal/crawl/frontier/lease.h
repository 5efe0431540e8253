/* An entry that has left its spool: it is with a worker, or waits to be tried again. */
#ifndef SM_FRONTIER_LEASE_H
#define SM_FRONTIER_LEASE_H

#include "crawl/frontier/entry.h"

typedef struct sm_lease {
    sm_entry entry;       /* first, so that an entry leads back to its lease */
    sm_str receipt;       /* what was pushed with it */
    struct sm_host *host; /* NULL while it takes no request */
    sm_pace_ticket ticket;
    bool reserved; /* it took a page from the allowance */
    bool spent;    /* the page was recorded, so it is not given back */
    bool has_slot; /* its request counts as in flight */
    struct sm_lease *prev, *next;
    char packed[]; /* what the slices point into */
} sm_lease;

/* Copies both. Free the lease with free(). NULL when memory ran out. */
sm_lease *sm_lease_new(const sm_entry *entry, sm_str receipt);

/* The same for the oldest entry of `spool`, which must not be empty. */
sm_status sm_lease_pop(sm_spool *spool, sm_spill *spill, sm_lease **out, sm_error *error);

void sm_lease_free_list(sm_lease *first);

static inline sm_lease *sm_lease_of(sm_entry *entry)
{
    return (sm_lease *)entry;
}

#endif
