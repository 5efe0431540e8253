/* A crawl as it is being served: both parts of its index, and which rules name each page. */
#ifndef SM_SERVE_SERVED_H
#define SM_SERVE_SERVED_H

#include "analyse/report/table.h"
#include "analyse/serve/words.h"
#include "store/index/lookup.h"

typedef struct sm_served {
    const char *crawl;
    uint64_t state; /* of its files, before they were read */
    sm_facts facts;
    sm_lookup *lookup;
    sm_lookup_reader *reader;
    sm_query query;
    sm_folded_text folded_text;
    sm_buf rules; /* uint64_t by node: a bit for each rule that names it */
} sm_served;

sm_status sm_served_new(const char *crawl, sm_progress progress, sm_served **out, sm_error *error);
void sm_served_free(sm_served *served);

bool sm_served_is_stale(const sm_served *served);
bool sm_served_is_running(const sm_served *served);

/* The size of the pages file now. */
uint64_t sm_served_stored_bytes(const sm_served *served);

static inline uint64_t sm_served_rules(const sm_served *served, sm_node_id id)
{
    return ((const uint64_t *)served->rules.data)[id];
}

#endif
