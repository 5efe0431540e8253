/* Asking a site for a page that was good, and waiting for one that is away. */
#ifndef SM_KINDS_PROBE_H
#define SM_KINDS_PROBE_H

#include "crawl/core/job.h"

/* Pauses the job's host for longer the longer it has been away, or gives it up. */
sm_status sm_probe_wait_for_site(sm_job *job, int64_t away_us, sm_str seen, const char *advice,
                                 bool *gave_up, sm_error *error);

#define SM_ADVICE_TRY_LATER "use --resume when it is back, or a longer --outage-wait"

#endif
