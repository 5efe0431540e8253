/*
 * Links to other sites, which are only verified. A site that wants a long pause or never answers
 * is left alone, and its URLs get a record that says so in place of a request.
 */
#ifndef SM_KINDS_FOREIGN_H
#define SM_KINDS_FOREIGN_H

#include "crawl/core/job.h"

#define SM_FOREIGN_MAX_WAIT_S 10

/* Call with every reply of such a site. True if repeating the request would take too long. */
bool sm_foreign_note_reply(sm_job *job, const sm_response *response);

#endif
