/* From URLs to local paths: as close to the server's names as is safe. */
#ifndef SM_PLAN_PATHS_H
#define SM_PLAN_PATHS_H

#include "parse/url/url.h"
#include "sitemapper/download.h"

/*
 * Appends the path for `url`. `folder_bytes` of its path are the start folder; 0 means that it lies
 * outside every one.
 */
void sm_path_for(sm_buf *out, const sm_url *url, size_t folder_bytes,
                 const sm_download_options *options);

/* The length of the URL's path up to and with its last slash. */
size_t sm_url_folder_bytes(const sm_url *url);

/* "." or ".." */
bool sm_name_is_dots(sm_str name);

bool sm_url_looks_like_page(const sm_url *url);

/* Whether it ends in a file's name, rather than a script's, a number or a query. */
bool sm_url_gives_name(const sm_url *url);

/* Replaces the last name of the path by `name`, made safe. That must not be empty. */
void sm_path_rename(sm_buf *path, sm_str name);

/* Changes the last name of the path by a mark that follows from `hash`, within the name limit. */
void sm_path_add_mark(sm_buf *path, uint64_t hash);

/* What is wrong with a path that someone wrote, or NULL. */
const char *sm_path_fault(sm_str path);

#endif
