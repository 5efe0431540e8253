/*
 * One leased entry in the hands of a worker. A job has one transfer at a time: for its own URL, or
 * an errand for its origin. Each function here leaves it in flight, parked, or ended.
 *
 *   dispatch.c   whether and how to ask         record.c     a reply becomes lines and links
 *   errand.c     robots.txt and cookie walls    redirect.c   chains and loops
 *   retry.c      a failure: again, or final?    sitemaps.c   sitemaps become entries
 *   outage.c     is the whole site away?        foreign.c    patience with other sites
 *   parcels.c    a download's transfers
 */
#ifndef SM_ENGINE_JOB_H
#define SM_ENGINE_JOB_H

#include "crawl/engine/chain.h"
#include "crawl/engine/worker.h"
#include "parse/sitemap/sitemap.h"

typedef struct sm_job sm_job;

typedef sm_status (*sm_job_handler)(sm_job *job, const sm_response *response, sm_error *error);

struct sm_job {
    sm_worker *worker;
    sm_entry *entry;
    sm_url url;
    sm_origin *origin;
    sm_outcome outcome; /* as it stands so far */
    sm_arena arena;

    /* The transfer in flight. */
    sm_request request;
    sm_want want;
    sm_origin *asked_origin;
    sm_job_handler handler;
    unsigned redirects; /* of an errand, which follows them on the spot */

    /* A failure that waits to learn whether the whole site is away. */
    sm_response failure;
    int64_t failed_us; /* 0 when there is none */
    bool doubts_pace;  /* it is one of several refusals with nothing else in flight */
    sm_verdict probe;  /* the question to ask when it is due, or SM_VERDICT_GO */
    int64_t probe_due_us;

    sm_sitemap *sitemap;
    bool sitemap_is_damaged;
    uint64_t listed_count;
    uint64_t unlisted_count;

    sm_job *next;
};

/*
 * Whether its links count, rather than just its anchors. Each page of a folder is a start, so a
 * link there leads at most to another name for one.
 */
static inline bool sm_job_is_crawled(const sm_job *job)
{
    const sm_entry *entry = job->entry;
    return entry->kind == SM_ENTRY_MOUNTED ? !entry->found_on.ptr : entry->kind != SM_ENTRY_FOREIGN;
}

/* job.c */
void sm_job_deinit(sm_job *job);
sm_status sm_job_begin(sm_worker *worker, sm_entry *entry, sm_error *error);
sm_status sm_job_ask(sm_job *job, const sm_url *url, sm_want want, sm_job_handler handler,
                     sm_error *error);
sm_status sm_job_on_response(void *owner, const sm_response *response, sm_error *error);

/* What Retry-After asks for, capped. */
uint32_t sm_job_asked_pause_ms(const sm_job *job, const sm_response *response);

/* Resolves a redirect's target. */
sm_url_kind sm_job_locate(const sm_job *job, const sm_response *response, sm_arena *arena,
                          sm_resolved *target);

/* Until its origin's open question is answered. */
void sm_job_park(sm_job *job);
sm_status sm_job_resume(sm_job *job, sm_error *error);

/* After that answer. */
sm_status sm_job_go_on(sm_job *job, sm_error *error);

/* If so, what the job has worked out may be wrong, and must not be written. */
bool sm_job_lacked_memory(const sm_job *job);

/* Ends the job, and has its entry leased again. */
sm_status sm_job_requeue(sm_job *job, uint32_t after_ms, sm_error *error);

/* Ends the job, whose lines are written, once what it admitted is in the frontier. */
sm_status sm_job_complete(sm_job *job, sm_error *error);

/* dispatch.c */
sm_status sm_job_dispatch(sm_job *job, sm_error *error);

/* errand.c */
sm_status sm_job_run_errand(sm_job *job, sm_verdict question, sm_error *error);
sm_status sm_job_ask_for_robots(sm_job *job, sm_want want, sm_job_handler handler, sm_error *error);

/* The job that asked goes on as any that waited for the answer would. */
sm_status sm_job_answered(sm_job *job, sm_error *error);

/* outage.c */
sm_status sm_job_probe(sm_job *job, sm_verdict question, sm_error *error);
sm_status sm_job_send_probe(sm_job *job, sm_error *error);

/* Pauses the host, for longer the longer it has been down, or gives it up. */
sm_status sm_job_wait_for_site(sm_job *job, int64_t down_us, sm_str cause, sm_error *error);

/* retry.c */
sm_status sm_job_on_own_response(sm_job *job, const sm_response *response, sm_error *error);
sm_status sm_job_weigh_failure(sm_job *job, sm_error *error);

/* Whether a site in trouble might answer like this. */
bool sm_is_sign_of_trouble(const sm_response *response);

/* The wait after so many failures, with jitter. */
uint32_t sm_backoff_ms(unsigned failures);

/* "HTTP 404 Not Found", or what went wrong in the transfer. */
sm_str sm_describe_failure(const sm_response *response, sm_arena *arena);

/* record.c */
sm_status sm_job_record(sm_job *job, const sm_response *response, sm_error *error);
sm_status sm_job_skip(sm_job *job, sm_skip_reason reason, sm_error *error);
sm_status sm_job_write_hop(sm_job *job, const sm_hop *hop, sm_error *error);

/* Writes the records of the redirects that led here. */
sm_status sm_job_write_chain(sm_job *job, sm_error *error);

/* For the end of a start URL's redirects: adopts its site and looks for its sitemaps. */
sm_status sm_job_land(sm_job *job, sm_error *error);

/* redirect.c */
sm_status sm_job_note_cookie_wall(sm_job *job, const sm_url *url, sm_error *error);
sm_status sm_job_redirect(sm_job *job, const sm_response *response, sm_page *page, sm_error *error);

#endif
