/* The crawl folder of a running crawl. */
#ifndef SM_FOLDER_FOLDER_H
#define SM_FOLDER_FOLDER_H

#include "base/arena.h"
#include "sitemapper/config.h"
#include "sitemapper/writer.h"

typedef struct sm_folder sm_folder;

/*
 * Makes and locks `config->dir`. A stored crawl there is SM_ERR_USAGE unless the config says to
 * overwrite or resume it. It is overwritten when the writer has two pages that work, or finishes a
 * run that succeeded. For a crawl that --since names, see renew.h.
 */
sm_status sm_folder_open(const sm_config *config, sm_folder **out, sm_error *error);
void sm_folder_free(sm_folder *folder);

/*
 * For resuming, before the folder's own writer starts: plays the seeds and then the pages to
 * `writer`, with no local state. Then repairs torn tails and empties skipped.jsonl; a shared
 * crawl's skips are played and kept instead. With `retry_failed`, failed pages are left out and
 * removed. Damage elsewhere is an error that leaves every file untouched.
 */
sm_status sm_folder_recover(sm_folder *folder, sm_writer writer, sm_error *error);

/* SM_ERR_NO_SITE if a run with these `stats` would overwrite a whole site with its start page. */
sm_status sm_folder_check_overwrite(const sm_folder *folder, const sm_stats *stats,
                                    sm_error *error);

/* Whether the crawl that is being resumed had come to its end. */
bool sm_folder_was_complete(const sm_folder *folder);

/* Plays and fails as sm_folder_recover would, and changes nothing. */
sm_status sm_folder_preview_recovery(sm_folder *folder, sm_writer writer, sm_error *error);

/* Writes all the folder's files. Borrowed: it has no `destroy`. A flush writes seeds first. */
sm_writer sm_folder_writer(sm_folder *folder);

/* For --save: keeps the page's body, and sets its `saved` to text in `arena`. From any thread. */
sm_status sm_folder_save(sm_folder *folder, sm_page *page, sm_arena *arena, sm_error *error);

/* Forces what was flushed to the disk. From any thread, without holding up a flush. */
sm_status sm_folder_sync(sm_folder *folder, sm_error *error);

/* The size of this crawl's files; 0 while the folder still holds the old one. From any thread. */
uint64_t sm_folder_bytes(sm_folder *folder);

#endif
