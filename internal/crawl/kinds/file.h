/* Requests that try HEAD first. */
#ifndef SM_KINDS_FILE_H
#define SM_KINDS_FILE_H

#include "crawl/kinds/page.h"

/* HEAD, or if that did not settle it a GET that keeps `keep`. */
sm_request sm_file_plan_request(const sm_job *job, sm_keep keep);

/* Has the URL requested again with GET if HEAD left a doubt, or hid HTML that is `to_be_read`. */
sm_status sm_file_finish(sm_job *job, const sm_response *response, bool to_be_read,
                         sm_error *error);

#endif
