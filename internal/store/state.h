/* What the files that make up sm_folder share. */
#ifndef SM_STORE_STATE_H
#define SM_STORE_STATE_H

#include <pthread.h>

#include "store/appender.h"
#include "store/folder.h"
#include "store/stored.h"

/* In the order they are written and synced. */
typedef enum sm_stream {
    SM_STREAM_SEEDS,
    SM_STREAM_PAGES,
    SM_STREAM_SKIPS,
    SM_STREAM_COUNT
} sm_stream;

struct sm_folder {
    const sm_config *config;
    sm_stored stored;
    int dir_fd;      /* holds the lock */
    unsigned doomed; /* files that --overwrite removes when the writer starts, as bits */
    bool compressed;
    const sm_crawl_info *info;
    char started_at[SM_TIME_TEXT_BYTES];

    sm_appender streams[SM_STREAM_COUNT];
    pthread_mutex_t sync_lock;
    pthread_mutex_t write_lock;
    sm_error failure; /* under `write_lock`: the first, after which nothing is written */
};

/* Checks that a new crawl may go in the folder, and sets `doomed`. */
sm_status sm_folder_claim(sm_folder *folder, sm_error *error);

/* Replaces crawl.json in one step. */
sm_status sm_folder_describe(sm_folder *folder, const sm_crawl_info *info, const sm_stats *stats,
                             sm_error *error);

/* Makes new and changed names durable. */
sm_status sm_folder_sync_names(sm_folder *folder, sm_error *error);

/* Writes and resets a batch. From any thread. */
sm_status sm_folder_write(sm_folder *folder, sm_stream stream, sm_batch *batch, sm_error *error);

#endif
