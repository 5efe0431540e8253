/* Style sheets and web app manifests, whose bodies name further assets. */
#ifndef SM_KINDS_ASSET_H
#define SM_KINDS_ASSET_H

#include "crawl/core/job.h"

/*
 * SM_RESOURCE_STYLE or SM_RESOURCE_MANIFEST if the job's URL is to be read as one, else
 * SM_RESOURCE_ANY. `type` is the reply's, and absent before there is one.
 */
sm_resource sm_asset_format(const sm_job *job, sm_str type);

/* Whether the reply's body is a page. One that was kept for the sake of an asset need not be. */
bool sm_reply_has_page(const sm_job *job, const sm_response *response);

/* If the reply shows that its dropped body was to be read, makes the entry ask for that. */
bool sm_asset_plan_second_request(sm_job *job, const sm_response *response);

/* Adds the assets that such a body names to `worker->page`. */
sm_status sm_asset_read(sm_job *job, const sm_response *response, sm_error *error);

#endif
