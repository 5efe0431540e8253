/* Documents that are written together through _bulk_docs. */
#ifndef SM_COUCHDB_BATCH_H
#define SM_COUCHDB_BATCH_H

#include "base/arena.h"
#include "export/couchdb/client.h"
#include "sitemapper/page.h"

/* A zeroed batch with its first two fields set is ready for use. */
typedef struct sm_couch_batch {
    sm_couch *couch;
    const sm_format_options *options;
    uint64_t problems; /* documents that the server refused, and bodies that could not be read */
    sm_error first_problem;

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
