/* What the servers have said of files in this run, before any transfer: version and name. */
#ifndef SM_MIRROR_HEADS_H
#define SM_MIRROR_HEADS_H

#include "base/thread.h"
#include "base/url_table.h"
#include "net/fetch/response.h"
#include "sitemapper/crawl.h"

typedef struct sm_head {
    uint64_t version_hash; /* see sm_version_hash */
    uint64_t size;         /* 0 also where it is not known */
    sm_str name;           /* from Content-Disposition */
} sm_head;

typedef struct sm_heads {
    pthread_mutex_t lock;
    sm_url_table table;
    sm_arena arena;
} sm_heads;

void sm_heads_init(sm_heads *heads);
void sm_heads_deinit(sm_heads *heads);

/* From any thread. Passes over a reply that is no success. */
sm_status sm_heads_add(sm_heads *heads, sm_str url, const sm_response *response, sm_error *error);

/* NULL if the server has not said. Not while heads are added. */
const sm_head *sm_heads_find(const sm_heads *heads, const char *url);

/* Asks for the heads of `urls`, `at_once` at a time. One that fails is left for its transfer. */
sm_status sm_heads_fetch(sm_heads *heads, sm_crawl *crawl, sm_list urls, size_t at_once,
                         sm_error *error);

#endif
