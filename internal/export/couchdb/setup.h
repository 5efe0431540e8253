/* Getting a database ready for documents. */
#ifndef SM_COUCHDB_SETUP_H
#define SM_COUCHDB_SETUP_H

#include "export/couchdb/client.h"

/* Creates the database and its views where they are missing. `empty` deletes it first. */
sm_status sm_couch_set_up(sm_couch *couch, bool empty, sm_error *error);

#endif
