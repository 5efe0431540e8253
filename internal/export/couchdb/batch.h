/* Documents that are written together through _bulk_docs. */
#ifndef SM_COUCHDB_BATCH_H
#define SM_COUCHDB_BATCH_H

#include "base/arena.h"
#include "export/couchdb/client.h"
#include "sitemapper/page.h"

/* A zeroed batch with its first three fields set is ready for use. */
typedef struct sm_couch_batch {
    sm_couch *couch;
    /* Called for each document that the server refused, and each body that could not be read. */
    void (*report)(void *context, sm_str url, const char *problem);
    void *context;

    sm_buf documents;
    sm_arena strings;
    size_t bytes;
    sm_buf json;
} sm_couch_batch;

void sm_couch_batch_deinit(sm_couch_batch *batch);

/* `dir` is where the page's saved body is, or NULL. */
sm_status sm_couch_batch_add(sm_couch_batch *batch, const sm_page *page, const char *dir,
                             sm_error *error);
bool sm_couch_batch_is_full(const sm_couch_batch *batch);

/* Returns, with the batch empty, once every document is stored or reported. */
sm_status sm_couch_batch_send(sm_couch_batch *batch, sm_error *error);

#endif
