/*
 * Redirect chains. A hop's record travels with the entry for its target and is written when the
 * chain ends, because a chain that sets a cookie has the URL at its start requested again.
 */
#ifndef SM_CORE_CHAIN_H
#define SM_CORE_CHAIN_H

#include "crawl/core/worker.h"

typedef struct sm_hop {
    sm_str url;
    sm_str found_on;
    uint32_t depth;
    bool set_cookie;
    bool may_be_gate; /* see sm_evidence */
    bool is_second_try;
    sm_str record; /* as JSON */
} sm_hop;

void sm_chain_add(sm_buf *chain, const sm_hop *hop);

/* Removes the first hop from `chain`, into which its slices point. False at the end. */
bool sm_chain_next(sm_str *chain, sm_hop *hop);

/* Writes the record of each hop. */
sm_status sm_chain_write(sm_worker *worker, sm_str chain, sm_error *error);

#endif
