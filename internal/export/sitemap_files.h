/* The files of a sitemap: one for each origin, split under an index where it passes the limits. */
#ifndef SM_EXPORT_SITEMAP_FILES_H
#define SM_EXPORT_SITEMAP_FILES_H

#include <limits.h>

#include "base/spool.h"
#include "base/url_table.h"
#include "sitemapper/format.h"

typedef struct sm_sitemap_entries {
    sm_spool lines; /* `<url>` elements */
    uint64_t bytes;
} sm_sitemap_entries;

/* A zeroed one is harmless to deinit. */
typedef struct sm_sitemap_files {
    const sm_format_options *options;
    sm_url_table origins; /* of sm_sitemap_entries */
    sm_spill spill;
    sm_buf outputs;        /* sm_output; the first is the one that the options name */
    char folder[PATH_MAX]; /* where that one is written; empty for a device or pipe */
} sm_sitemap_files;

/* Opens the first output. */
sm_status sm_sitemap_files_open(sm_sitemap_files *files, const sm_format_options *options,
                                sm_error *error);
void sm_sitemap_files_deinit(sm_sitemap_files *files);

/* Keeps a `<url>` line, which includes its newline, until the files are written. */
sm_status sm_sitemap_files_add(sm_sitemap_files *files, sm_str origin, sm_str line,
                               sm_error *error);

static inline sm_sitemap_entries *sm_sitemap_entries_of(const sm_sitemap_files *files,
                                                        uint32_t origin)
{
    return sm_url_table_row(&files->origins, origin);
}

/*
 * Writes and finishes all files. The origin `main` goes to the first output. `base` is the URL of
 * its folder; if empty, the origin's root.
 */
sm_status sm_sitemap_files_write(sm_sitemap_files *files, uint32_t main, sm_str base,
                                 bool succeeded, sm_error *error);

#endif
