/* What the files that make up sm_folder share. */
#ifndef SM_FOLDER_STATE_H
#define SM_FOLDER_STATE_H

#include "base/thread.h"
#include "config/access_id.h"
#include "store/files/stored.h"
#include "store/folder/folder.h"
#include "store/journal/appender.h"
#include "store/save/saver.h"

/* In the order they are written and synced. */
typedef enum sm_stream {
    SM_STREAM_SEEDS,
    SM_STREAM_PAGES,
    SM_STREAM_SKIPS,
    SM_STREAM_COUNT
} sm_stream;

typedef struct sm_renewal sm_renewal;

struct sm_folder {
    const sm_config *config;
    sm_renewal *renewal; /* NULL unless this is the SM_NEXT_FOLDER of another */
    sm_stored stored;
    sm_saver saver;
    int dir_fd;         /* holds the lock */
    unsigned old_files; /* those of an earlier crawl, as bits */
    bool has_old_pages; /* that crawl has pages beyond its start page */
    bool compressed;
    const sm_crawl_info *info;
    char started_at[SM_TIME_TEXT_BYTES];
    uint64_t recovered_body_bytes; /* saved before the crawl was resumed */
    sm_access_id access_id;
    bool has_access_id;

    sm_appender streams[SM_STREAM_COUNT];
    pthread_mutex_t sync_lock;
    pthread_mutex_t write_lock;
    sm_error failure; /* under `write_lock`: the first, after which nothing is written */

    /* While an old crawl is kept. The lock is taken before the others. */
    sm_stored staging;
    atomic_bool is_staged;
    atomic_uint staged_pages; /* those without an error */
    pthread_mutex_t replace_lock;
    sm_error replace_failure;
    sm_buf held_bodies;
    sm_arena held_text;
};

/* Where the running crawl's files are. */
static inline const sm_stored *sm_folder_files(const sm_folder *folder)
{
    return folder->is_staged ? &folder->staging : &folder->stored;
}

sm_stored_file sm_folder_file_of(const sm_folder *folder, sm_stream stream);

/* Opens `config->dir` itself, where sm_folder_open may choose a renewal. */
sm_status sm_folder_open_directly(const sm_config *config, sm_folder **out, sm_error *error);
void sm_folder_close(sm_folder *folder);

/* For a folder with a renewal, whose files are complete. */
sm_status sm_renewal_finish(sm_folder *folder, const sm_stats *stats, sm_error *error);

/* Checks that a new crawl may go in the folder, and notes what the old one consists of. */
sm_status sm_folder_claim(sm_folder *folder, sm_error *error);

/* Puts the staged crawl, with all that was flushed, in place of the old one. From any thread. */
sm_status sm_folder_replace(sm_folder *folder, sm_error *error);

/* Finishes a replacement that a kill cut short. */
sm_status sm_folder_finish_replacing(sm_folder *folder, sm_error *error);

sm_status sm_folder_discard_staging(sm_folder *folder, sm_error *error);
sm_status sm_folder_discard_next(sm_folder *folder, sm_error *error);

/* Puts the crawl in a subfolder in place of the folder's own. */
sm_status sm_folder_promote(sm_folder *folder, const char *subfolder, sm_error *error);

/* Replaces crawl.json in one step. */
sm_status sm_folder_describe(sm_folder *folder, const sm_crawl_info *info, const sm_stats *stats,
                             sm_error *error);

/* Makes new and changed names durable. */
sm_status sm_folder_sync_names(sm_folder *folder, sm_error *error);

/* Writes and resets a batch. From any thread. */
sm_status sm_folder_write(sm_folder *folder, sm_stream stream, sm_batch *batch, sm_error *error);

#endif
