/* Creates the database and its views. */
#include "export/couchdb/client.h"

#define DESIGN_PATH "/_design/sitemapper"

#define VIEW(name, key)                                                                            \
    "\"" name "\":{\"reduce\":\"_count\","                                                         \
    "\"map\":\"function (doc) { if (doc.url) emit(doc." key ", doc.url); }\"}"

#define DESIGN "{\"views\":{" VIEW("by_status", "status") "," VIEW("by_referrer", "foundOn") "}}"

/* `done_status` is the error status which means that the change was already made. */
static sm_status change(sm_couch *couch, const char *method, const char *path, sm_str json,
                        long done_status, const char *verb, sm_error *error)
{
    sm_couch_reply reply;
    sm_status status = sm_couch_request(couch, method, path, json, &reply, error);
    if (status == SM_OK && reply.status / 100 != 2 && reply.status != done_status)
        return sm_couch_fail(couch, verb, &reply, error);
    return status;
}

/* Changes only what is missing, so a prepared database needs no administrator. */
sm_status sm_couch_set_up(sm_couch *couch, bool empty, sm_error *error)
{
    sm_couch_reply reply;
    sm_status status = sm_couch_request(couch, "GET", "", SM_ABSENT, &reply, error);
    if (status != SM_OK)
        return status;
    bool exists = reply.status == 200 && sm_json_text(reply.json, "db_name").ptr;
    if (!exists && !(reply.status == 404 && sm_json_text(reply.json, "error").ptr))
        return sm_couch_fail(couch, "open", &reply, error);

    if (exists && empty)
        status = change(couch, "DELETE", "", SM_ABSENT, 404, "empty", error);
    if (status == SM_OK && (!exists || empty))
        status = change(couch, "PUT", "", SM_STR(""), 412, "create", error);
    if (status == SM_OK)
        status = sm_couch_request(couch, "GET", DESIGN_PATH, SM_ABSENT, &reply, error);
    if (status == SM_OK && reply.status != 200)
        status = change(couch, "PUT", DESIGN_PATH, SM_STR(DESIGN), 409, "add views to", error);
    return status;
}
