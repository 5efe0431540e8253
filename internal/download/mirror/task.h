/*
 * The transfer of one file, in rounds of requests.
 *
 * A round's first request goes alone. It asks whether our copy is current, or for the first gap of
 * a partial file, or for the whole file. Once its reply has shown which version this is, one more
 * request may start for each further piece. The next round is decided when all have ended, so they
 * share nothing but a few flags.
 */
#ifndef SM_MIRROR_TASK_H
#define SM_MIRROR_TASK_H

#include <stdatomic.h>

#include "crawl/core/downloader.h"
#include "download/mirror/existing.h"
#include "download/mirror/partial.h"

/* As in sm_download_stats. */
typedef struct sm_byte_counts {
    _Atomic int64_t expected;
    _Atomic int64_t done;
    _Atomic int64_t received;
} sm_byte_counts;

typedef enum sm_task_result {
    SM_TASK_OPEN,
    SM_TASK_COMPLETE, /* and yet to be installed */
    SM_TASK_TRANSFERRED,
    SM_TASK_UNCHANGED,
    SM_TASK_FAILED,
} sm_task_result;

typedef struct sm_task {
    sm_partial partial; /* first, so that a pointer to it is one to this */
    sm_byte_counts *totals;
    int64_t expected; /* its share of the totals, as is the next */
    _Atomic int64_t done;
    int64_t min_piece_bytes;
    uint64_t known_version; /* the hash of one that this run has already seen, or 0 */

    bool inspected;
    bool must_verify;
    sm_existing existing;
    unsigned restarts;
    bool one_at_a_time;
    atomic_bool no_ranges;

    /* The present round. */
    bool has_first;
    _Atomic size_t next_piece; /* 0 until further requests may start */
    _Atomic int64_t gained;
    atomic_bool is_stale; /* the partial file is of another version */
    atomic_bool failed;
    sm_error failure;   /* by whoever set `failed` */
    bool range_refused; /* a request for a range got 4xx or 501 */
    bool unchanged;
    bool verified;
} sm_task;

/* One request of a task. */
typedef struct sm_part {
    sm_file_request request; /* first, so that a pointer to it is one to this */
    sm_task *task;
    bool is_first;
    size_t piece;
    bool was_checked; /* the present reply's head */
    bool accepted;    /* its body goes to the partial file */
} sm_part;

void sm_task_init(sm_task *task, sm_destination *dest, const sm_download_file *file,
                  int64_t min_piece_bytes, sm_byte_counts *totals);

/* Fills `part` if the round has another request. Calls must not overlap. */
bool sm_task_next_part(sm_task *task, sm_part *part);

/* When a round's last request has ended. SM_TASK_OPEN begins another. */
sm_task_result sm_task_review(sm_task *task);

/* Ends a complete task, once its file is sealed. */
sm_task_result sm_task_install(sm_task *task);

/* As the hooks of sm_downloader. */
bool sm_part_begin(sm_file_request *request);
sm_status sm_part_receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                          bool *wanted, sm_error *error);
sm_status sm_part_end(sm_part *part, const sm_response *response, sm_str failure, sm_error *error);

#endif
