/*
 * The bodies that --save keeps, in the folder "saved" of a crawl. Each is entered in a list before
 * it is written, so --overwrite knows all that are ours, even those that a kill left unrecorded.
 */
#ifndef SM_SAVE_SAVER_H
#define SM_SAVE_SAVER_H

#include "base/arena.h"
#include "sitemapper/config.h"
#include "sitemapper/page.h"

/* A zeroed one is closed. */
typedef struct sm_saver {
    const sm_config *config; /* NULL while it is closed */
    int crawl_fd;            /* this and the next two are negative where there is no such file */
    int folder_fd;
    int list_fd;
    _Atomic uint64_t bytes; /* that this run has saved */
} sm_saver;

/* Makes the folder and its list in the crawl's locked `dir_fd`, if the config says to save. */
sm_status sm_saver_open(sm_saver *saver, const sm_config *config, int dir_fd, sm_error *error);
void sm_saver_close(const sm_saver *saver);

/* For any pages that an earlier crawl saved. `subfolder` holds that crawl, and may be ".". */
bool sm_saved_pages_exist(const sm_config *config, int dir_fd);
sm_status sm_saved_pages_remove(const sm_config *config, int dir_fd, const char *subfolder,
                                sm_error *error);
sm_status sm_saved_pages_move_up(const sm_config *config, int dir_fd, const char *subfolder,
                                 sm_error *error);

/* The page's `saved`, in `arena`. */
sm_str sm_saver_path(const sm_page *page, sm_arena *arena);

/* Writes a body to such a path. From any thread. */
sm_status sm_saver_store(sm_saver *saver, sm_str saved, sm_str body, sm_error *error);

/* The body that the crawl in `crawl_fd` saved for `page`. Absent unless it is there in full. */
sm_str sm_saver_load(int crawl_fd, const sm_page *page, sm_arena *arena);

#endif
