/*
 * A recrawl into the folder of the crawl that it reads. It is made in the subfolder SM_NEXT_FOLDER,
 * a crawl folder like any other, which can be resumed and which readers ignore. It takes the old
 * crawl's place when it has succeeded.
 */
#ifndef SM_FOLDER_RENEW_H
#define SM_FOLDER_RENEW_H

#include <limits.h>

#include "store/folder/folder.h"

#define SM_NEXT_FOLDER ".sitemapper-next"

/* Whether `crawl` is `config->dir`, or a file in it. */
bool sm_names_own_folder(const sm_config *config, const char *crawl);

/* `folder` may be NULL. */
bool sm_folder_is_renewing(const sm_folder *folder);

/* Fails if a run with these `stats` is too small to replace the old crawl unasked. */
sm_status sm_folder_check_renewal(const sm_folder *folder, const sm_stats *stats, sm_error *error);

#endif
