/* The format couchdb: a document for each URL. */
#ifndef SM_COUCHDB_WRITER_H
#define SM_COUCHDB_WRITER_H

#include "sitemapper/format.h"

sm_status sm_couchdb_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error);

#endif
