/*
 * Folders that are the user's alone, made if need be. Each function writes the folder's name to
 * `path` and returns it open, or negative, also if others could read or change what it holds.
 */
#ifndef SM_BASE_PRIVATE_FOLDER_H
#define SM_BASE_PRIVATE_FOLDER_H

#include <limits.h>

int sm_open_private_folder(const char *parent, const char *name, char path[PATH_MAX]);

/* sitemapper's folder in the user's cache. */
int sm_open_user_cache(char path[PATH_MAX]);

#endif
