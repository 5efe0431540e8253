/* Sitemaps as jobs: finding them, and turning them into entries while they arrive. */
#ifndef SM_KINDS_SITEMAP_H
#define SM_KINDS_SITEMAP_H

#include "crawl/core/job.h"

/* Whether the sites' own sitemaps are wanted. */
bool sm_sitemaps_want_own(const sm_config *config);

/* Refuses a given sitemap that is neither a URL nor a path. */
sm_status sm_sitemaps_check(const sm_config *config, sm_arena *arena, sm_error *error);

/* Marks the origins of the given sitemaps as named, whichever run or process admits them. */
sm_status sm_sitemaps_name_origins(sm_worker *worker, sm_error *error);

/* Admits the sitemaps for a start URL that has landed; before that, its site is not known. */
sm_status sm_sitemaps_seed(sm_job *job, sm_error *error);

/* Admits a sitemap that an earlier run found. */
void sm_sitemaps_restore(sm_worker *worker, const sm_seed *seed);

#endif
