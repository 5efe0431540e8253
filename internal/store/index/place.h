/* The folder that holds a crawl's index. */
#ifndef SM_STORE_INDEX_PLACE_H
#define SM_STORE_INDEX_PLACE_H

#include <limits.h>

/* Both write a folder's name to `path` and return it open, or negative. */

/* The one inside the crawl's folder, if it is there. */
int sm_index_open_own_folder(const char *crawl, char path[PATH_MAX]);

/*
 * One that can be written to: that same one, or else one in the user's cache folder that is theirs
 * alone. Making one there removes those of crawls that are gone.
 */
int sm_index_open_writable_folder(const char *crawl, char path[PATH_MAX]);

#endif
