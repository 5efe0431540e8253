/* A saved body as a document's attachment. */
#ifndef SM_COUCHDB_ATTACHMENT_H
#define SM_COUCHDB_ATTACHMENT_H

#include "base/buf.h"

/*
 * Appends a comma and the member "_attachments", or on failure nothing. `saved` comes from a record
 * that anyone may have written, so only an ordinary file below `dir`, reached through no symbolic
 * link, is read.
 */
sm_status sm_couch_add_attachment(sm_buf *json, const char *dir, sm_str saved, sm_str content_type,
                                  sm_error *error);

#endif
