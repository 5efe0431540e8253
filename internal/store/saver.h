/*
 * The bodies that --save keeps, in the folder "saved" of a crawl. Each is entered in a list before
 * it is written, so --overwrite knows all that are ours, even those that a kill left unrecorded.
 */
#ifndef SM_STORE_SAVER_H
#define SM_STORE_SAVER_H

#include "base/arena.h"
#include "sitemapper/config.h"
#include "sitemapper/page.h"

typedef struct sm_saver {
    const sm_config *config;
    int crawl_fd;
    int folder_fd; /* negative while there is none, as is the next */
    int list_fd;
    _Atomic uint64_t bytes; /* that this run has saved */
} sm_saver;

/* `crawl_fd` is the crawl's locked folder, and is borrowed. */
static inline sm_saver sm_saver_of(const sm_config *config, int crawl_fd)
{
    return (sm_saver){config, crawl_fd, .folder_fd = -1, .list_fd = -1};
}

void sm_saver_close(sm_saver *saver);

/* For the pages that an earlier crawl saved. Call them before sm_saver_start. */
bool sm_saver_has_pages(sm_saver *saver);
sm_status sm_saver_remove_all(sm_saver *saver, sm_error *error);

/* The same for the crawl in a subfolder, if there is one. The first moves its pages here. */
sm_status sm_saver_take_from(sm_saver *saver, const char *subfolder, sm_error *error);
sm_status sm_saver_remove_from(sm_saver *saver, const char *subfolder, sm_error *error);

/* Opens the folder and its list, if the config says to save. */
sm_status sm_saver_start(sm_saver *saver, sm_error *error);

/* The page's `saved`, in `arena`. */
sm_str sm_saver_path(const sm_page *page, sm_arena *arena);

/* Writes a body to such a path. From any thread. */
sm_status sm_saver_store(sm_saver *saver, sm_str saved, sm_str body, sm_error *error);

/* The body that the crawl in `crawl_fd` saved for `page`. Absent unless it is there in full. */
sm_str sm_saver_load(int crawl_fd, const sm_page *page, sm_arena *arena);

#endif
