/*
 * A notice in place of the only start page. There is no good page yet to compare with, so it is
 * known by being short and leading nowhere, and by one more sign.
 */
#ifndef SM_KINDS_NOTICE_H
#define SM_KINDS_NOTICE_H

#include "crawl/core/job.h"

/* For the start page just read: whether to call sm_notice_test before sm_notice_refuse. */
bool sm_notice_needs_test(const sm_job *job, const sm_response *response);

/* Requests a URL that cannot exist. The origin's `has_tried_made_up_url` shows the end. */
sm_status sm_notice_test(sm_job *job, sm_error *error);

/* Fails if the start page just read is a notice. */
sm_status sm_notice_refuse(const sm_job *job, const sm_response *response, sm_error *error);

#endif
