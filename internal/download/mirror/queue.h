/* Takes the files of a manifest in turn, and is the engine's downloader for their transfers. */
#ifndef SM_MIRROR_QUEUE_H
#define SM_MIRROR_QUEUE_H

#include "crawl/core/downloader.h"
#include "download/mirror/destination.h"
#include "download/mirror/failures.h"
#include "download/mirror/heads.h"

typedef struct sm_queue sm_queue;

typedef struct sm_queue_setup {
    const sm_download_options *options;
    const sm_download_file *files;
    size_t file_count;
    const sm_heads *heads;
    bool may_split;
    sm_failures *failures; /* the queue's alone until it is freed */
} sm_queue_setup;

/* Makes and locks the destination. */
sm_status sm_queue_new(const sm_queue_setup *setup, sm_queue **out, sm_error *error);

/* Sets aside what is unfinished, for the next run. */
void sm_queue_free(sm_queue *queue);

sm_downloader sm_queue_downloader(sm_queue *queue);

const sm_destination *sm_queue_destination(const sm_queue *queue);

/* From any thread. */
void sm_queue_read_stats(sm_queue *queue, sm_download_stats *stats);

#endif
