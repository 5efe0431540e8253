/*
 * Redirect chains. A hop's record travels with the entry for its target and is written when the
 * chain ends, because a chain that sets a cookie and comes back replaces the record of its start.
 */
#ifndef SM_ENGINE_CHAIN_H
#define SM_ENGINE_CHAIN_H

#include "base/buf.h"
#include "sitemapper/page.h"

typedef struct sm_hop {
    sm_page page;
    sm_str fragment; /* of the Location, if it had one */
    bool set_cookie;
    bool is_second_try;
} sm_hop;

void sm_chain_add(sm_buf *chain, const sm_hop *hop);

/* Removes the first hop from `chain`, into which its slices point. False at the end. */
bool sm_chain_next(sm_str *chain, sm_hop *hop);

#endif
