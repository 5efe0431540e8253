/* Requests to one CouchDB database. No message holds the password. */
#ifndef SM_COUCHDB_CLIENT_H
#define SM_COUCHDB_CLIENT_H

#include <yajl/yajl_tree.h>

#include "base/buf.h"
#include "base/json.h"
#include "sitemapper/format.h"

typedef struct sm_couch sm_couch;

typedef struct sm_couch_reply {
    long status;
    yajl_val json; /* NULL if the body is no JSON; valid until the next request */
} sm_couch_reply;

/*
 * Sends nothing yet. `options` must outlive the client. What its URL lacks of name and password
 * comes from COUCHDB_USER and COUCHDB_PASSWORD. Free `*out` also after a failure.
 */
sm_status sm_couch_new(const sm_format_options *options, sm_couch **out, sm_error *error);
void sm_couch_free(sm_couch *couch);

/* The database's URL, without credentials. */
const char *sm_couch_url(const sm_couch *couch);

/*
 * `path` is under the database, and `json` may be absent. The request is repeated while there is
 * no reply, or status 408, 429 or 5xx: for three minutes if the server has replied before.
 */
sm_status sm_couch_request(sm_couch *couch, const char *method, const char *path, sm_str json,
                           sm_couch_reply *reply, sm_error *error);

/* "cannot VERB URL: what the server said". */
sm_status sm_couch_fail(const sm_couch *couch, const char *verb, const sm_couch_reply *reply,
                        sm_error *error);

/* setup.c. Creates the database and its views where they are missing. `empty` deletes it first. */
sm_status sm_couch_set_up(sm_couch *couch, bool empty, sm_error *error);

#endif
