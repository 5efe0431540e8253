/*
 * The transfer of one file, as rounds of requests, here called legs.
 *
 * A round begins with a lead leg alone. It asks whether our copy is current, or for the first gap
 * of a draft, or for the whole file. Only when its reply has settled which version this is do other
 * legs join, one for each further piece. What comes next is decided when all legs have ended, so
 * legs share nothing but a few flags.
 */
#ifndef SM_MIRROR_TASK_H
#define SM_MIRROR_TASK_H

#include <stdatomic.h>

#include "crawl/core/downloader.h"
#include "download/mirror/draft.h"
#include "download/mirror/existing.h"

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
    sm_draft draft; /* first, so that it leads back here */
    sm_byte_counts *totals;
    int64_t expected; /* its share of the totals, as is the next */
    _Atomic int64_t done;
    int64_t min_piece_bytes;
    uint64_t known_mark; /* of the version that the server has already told of, or 0 */

    bool inspected;
    bool must_verify;
    sm_existing existing;
    unsigned restarts;
    bool one_at_a_time;
    atomic_bool no_ranges;

    /* The present round. */
    bool has_lead;
    _Atomic size_t next_piece; /* 0 until other legs may join */
    _Atomic int64_t gained;
    atomic_bool spoiled; /* the draft is of no use */
    atomic_bool failed;
    sm_error failure;   /* by whoever set `failed` */
    bool range_refused; /* perhaps: a request for one got a plain no */
    bool unchanged;
    bool verified;
} sm_task;

typedef struct sm_leg {
    sm_file_request request; /* first, so that it leads back here */
    sm_task *task;
    bool is_lead;
    size_t piece;
    bool judged;   /* the head of the present reply */
    bool accepted; /* and its body goes to the draft */
} sm_leg;

void sm_task_init(sm_task *task, sm_target *target, const sm_download_file *file,
                  int64_t min_piece_bytes, sm_byte_counts *totals);

/* Fills `leg` if the round has another to give. Calls must not overlap. */
bool sm_task_next_leg(sm_task *task, sm_leg *leg);

/* When a round has no leg left. SM_TASK_OPEN begins another. */
sm_task_result sm_task_review(sm_task *task);

/* Ends a complete task, once its draft is sealed. */
sm_task_result sm_task_install(sm_task *task);

/* As the hooks of sm_downloader. */
bool sm_leg_begin(sm_file_request *request);
sm_status sm_leg_receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                         bool *wanted, sm_error *error);
sm_status sm_leg_end(sm_leg *leg, const sm_response *response, sm_str failure, sm_error *error);

#endif
