/*
 * The bodies that --save keeps, in the folder "saved" of a crawl. Each is entered in a list before
 * it is written, so --overwrite knows all that are ours, even those that a kill left unrecorded.
 */
#ifndef SM_SAVE_SAVER_H
#define SM_SAVE_SAVER_H

#include "base/arena.h"
#include "sitemapper/config.h"
#include "sitemapper/page.h"

typedef struct sm_saver sm_saver;

/* For any crawl whose folder is open and locked. Changes nothing yet. */
sm_status sm_saver_new(const sm_config *config, sm_saver **out, sm_error *error);
void sm_saver_free(sm_saver *saver);

/* Removes what --overwrite is to remove, and gets ready if the config says to save. */
sm_status sm_saver_start(sm_saver *saver, sm_error *error);

/* Writes the page's body, and sets its `saved` to text in `arena`. From any thread. */
sm_status sm_saver_save(sm_saver *saver, sm_page *page, sm_arena *arena, sm_error *error);

/* The size of what this run has saved. From any thread. */
uint64_t sm_saver_bytes(const sm_saver *saver);

#endif
