/*
 * One leased entry in the hands of a worker. Every function that is given a job leaves it in flight
 * (sm_job_send), waiting (sm_job_wait) or ended (sm_job_requeue, sm_job_complete).
 */
#ifndef SM_CORE_JOB_H
#define SM_CORE_JOB_H

#include "crawl/core/since.h"

typedef struct sm_job sm_job;

typedef sm_status sm_job_step(sm_job *job, const sm_response *response, sm_error *error);

typedef enum sm_robots_use {
    SM_ROBOTS_UNUSED,
    SM_ROBOTS_READ, /* first, for its Sitemap lines, but not obeyed */
    SM_ROBOTS_OBEYED,
} sm_robots_use;

/* A kind of request. crawl/engine/pipeline.c calls these, in this order. */
typedef struct sm_job_ops {
    /* Why the URL is not to be requested. This and `robots_use` may be NULL. */
    sm_skip_reason (*screen)(const sm_job *job);
    sm_robots_use (*robots_use)(const sm_job *job);
    /* Ends a job that `screen` or robots.txt rules out. */
    sm_status (*skip)(sm_job *job, sm_skip_reason reason, sm_error *error);

    /* Sends the request, or ends the job without one. */
    sm_status (*start)(sm_job *job, sm_error *error);
    /* Passes the reply, or another in its place, to `next`; or ends the job. May be NULL. */
    sm_status (*receive)(sm_job *job, const sm_response *response, sm_job_step *next,
                         sm_error *error);
    /* Adds to `job->evidence` what only this kind knows. If NULL, every reply is final. */
    sm_job_step *examine;
    /* Takes the final reply. */
    sm_job_step *finish;
    /* Frees `job->state`, if that is set when the job ends or the run stops. */
    void (*free_state)(void *state);

    /* For the kinds that get a record. crawl/kinds/page.c calls these, and each may be NULL. */
    bool (*follows_links)(const sm_job *job); /* see sm_job_follows_links */
    sm_job_step *read_other; /* adds to `worker->page` what a body that is no page names */
    bool (*is_never_rendered)(const sm_job *job);
    bool (*may_be_folder)(const sm_job *job); /* and so answer with a listing in XML */

    bool only_verifies;   /* a link to another site, which is not crawled */
    bool reads_folder;    /* it is answered from a local folder, with no request */
    bool keeps_any_body;  /* its body is kept even if it is not a page */
    bool wants_file;      /* a web page in place of its file is a sign of an outage */
    bool bypasses_caches; /* it tests the site, so no cache may answer */
    bool may_be_private;  /* a private address here does not make the site private */
} sm_job_ops;

struct sm_job {
    sm_worker *worker;
    const sm_job_ops *ops;
    sm_entry *entry;
    sm_url url;
    sm_origin *origin;
    sm_outcome outcome; /* as it stands so far */
    sm_arena arena;
    void *state;

    /* The latest request. */
    sm_request request;
    sm_origin *asked_origin;
    unsigned redirects; /* followed within this job, by sm_job_follow */
    sm_evidence evidence;
    bool has_read;     /* `worker->page` is its document, for the rest of this step */
    bool is_app_route; /* a mounted folder has no file for this URL */

    /* In a recrawl. */
    sm_old_record old; /* set if the request is conditional, or not sent at all */
    sm_page *old_page; /* that record, in `arena` */
    bool is_carried;   /* that record stands in for the reply's body */
    sm_str old_body;   /* for --save */

    /* While it waits. */
    sm_job_step *resume;
    sm_response response;
    sm_rendering *rendering; /* NULL unless it is a page for the browser */

    sm_job *prev, *next;
    sm_job *next_made;
};

sm_status sm_job_new(sm_worker *worker, sm_entry *entry, const sm_job_ops *ops, sm_job **out,
                     sm_error *error);

/* Frees all the jobs of a worker that has stopped. */
void sm_jobs_free(sm_worker *worker);

static inline bool sm_job_is_on_other_site(const sm_job *job)
{
    return job->ops->only_verifies || (job->entry->flags & SM_ENTRY_OTHER_SITE);
}

/* Whether the links of its page count, rather than just its anchors. */
static inline bool sm_job_follows_links(const sm_job *job)
{
    if (job->ops->follows_links)
        return job->ops->follows_links(job);
    /* The relative links of a page in place of "js/app.js" would lead on without end. */
    return !job->ops->only_verifies && !(job->entry->expects && sm_url_names_file(&job->url));
}

/* Fills in the owner, the login and the address guard for `request.url`, and usual headers. */
sm_status sm_job_send(sm_job *job, sm_request request, sm_error *error);

/* If the reply is a redirect that may be followed, sends the same request there. */
bool sm_job_follow(sm_job *job, const sm_response *response, sm_status *status, sm_error *error);

/* Has any worker of this process make a request: see `add_local` of a frontier. */
sm_status sm_job_add_local(sm_job *job, sm_entry entry, sm_error *error);

/*
 * Frees the job's slots at its host and its worker, and keeps a copy of the reply. The worker calls
 * `resume` with it again and again, until that does something other than wait.
 */
sm_status sm_job_wait(sm_job *job, const sm_response *response, sm_job_step *resume,
                      sm_error *error);

/* Whether so many jobs are waiting that the worker should take no new pages. */
bool sm_jobs_are_backed_up(const sm_worker *worker);

/* Ends the job, and has its entry leased again. */
sm_status sm_job_requeue(sm_job *job, uint32_t after_ms, sm_error *error);

/* Ends the job, whose lines are written, once what it admitted is in the frontier. */
sm_status sm_job_complete(sm_job *job, sm_error *error);

/* Whether an allocation failed. The job's results may then be wrong, and must not be written. */
bool sm_job_lacked_memory(const sm_job *job);

/* Resolves a redirect's target. */
sm_url_kind sm_job_locate(const sm_job *job, const sm_response *response, sm_arena *arena,
                          sm_resolved *target);

/* "HTTP status 404", or what went wrong in the transfer. It lasts for this step. */
sm_str sm_job_describe(const sm_job *job, const sm_response *response);

#endif
