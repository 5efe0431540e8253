/* Finding sitemaps: those given, those that robots.txt names, and the usual names. */
#ifndef SM_KINDS_SITEMAP_SEARCH_H
#define SM_KINDS_SITEMAP_SEARCH_H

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

/* False unless `location` gives an HTTP URL of a usable length. */
bool sm_sitemap_resolve(sm_job *job, sm_str location, const sm_url *base, sm_resolved *out);

/* Admits the entry as a sitemap, and stores it as a seed. */
sm_status sm_sitemap_admit(sm_job *job, sm_entry entry, sm_error *error);

/* If the job was a guess, tries the next name. */
sm_status sm_sitemap_guess_again(sm_job *job, sm_error *error);

/* Admits where the job's URL has moved, and guesses again if that looks like no sitemap. */
sm_status sm_sitemap_follow_redirect(sm_job *job, sm_entry moved, sm_error *error);

#endif
