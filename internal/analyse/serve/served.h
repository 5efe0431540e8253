/* A crawl as it is being served: its facts, and the part of the index that only a server needs. */
#ifndef SM_SERVE_SERVED_H
#define SM_SERVE_SERVED_H

#include "analyse/report/table.h"
#include "analyse/serve/words.h"

typedef struct sm_served {
    const char *crawl;
    uint64_t state;        /* of its files, before they were read */
    uint64_t stored_bytes; /* of its pages, then */
    sm_facts facts;
    size_t worker_count;

    /* From sm_served_prepare. */
    sm_buf map_data; /* by sm_view_add_data */
    sm_buf dot_of;   /* uint32_t by node: its dot on that map, or SM_NO_DOT */
    sm_folded_text folded_text;
    sm_buf rules; /* uint64_t by node: a bit for each rule that names it */
    sm_index index;
} sm_served;

sm_status sm_served_new(const char *crawl, sm_progress progress, sm_served **out, sm_error *error);
void sm_served_free(sm_served *served);

/* Comes once, before any question. It is slow until its part of the index has been saved. */
sm_status sm_served_prepare(sm_served *served, sm_error *error);

/* Whether it is worth indexing again. */
bool sm_served_is_stale(const sm_served *served);
bool sm_served_is_running(const sm_served *served);

static inline uint64_t sm_served_rules(const sm_served *served, sm_node_id id)
{
    return ((const uint64_t *)served->rules.data)[id];
}

#endif
