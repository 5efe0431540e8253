/* The files of a sitemap: one for each origin, split under an index where it passes the limits. */
#ifndef SM_EXPORT_SITEMAP_FILES_H
#define SM_EXPORT_SITEMAP_FILES_H

#include <limits.h>

#include "export/line_groups.h"
#include "sitemapper/format.h"

/* A zeroed one is harmless to deinit. */
typedef struct sm_sitemap_files {
    const sm_format_options *options;
    sm_buf outputs;        /* sm_output; the first is the one that the options name */
    char folder[PATH_MAX]; /* where that one is written; empty for a device or pipe */
} sm_sitemap_files;

/* Opens the first output. */
sm_status sm_sitemap_files_open(sm_sitemap_files *files, const sm_format_options *options,
                                sm_error *error);
void sm_sitemap_files_deinit(sm_sitemap_files *files);

/*
 * Writes and finishes all files. `entries` are `<url>` lines grouped by origin, and the group
 * `main` goes to the first output. `base` is the URL of its folder; if empty, the origin's root.
 */
sm_status sm_sitemap_files_write(sm_sitemap_files *files, const sm_line_groups *entries,
                                 uint32_t main, sm_str base, bool succeeded, sm_error *error);

#endif
