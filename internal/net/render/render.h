/*
 * Runs pages' scripts in a browser that has no network of its own.
 *
 * One thread drives the browser, and starts with the first page. A worker submits a page that it
 * has fetched, and goes on with other work. Until the page is done, it takes the requests that
 * pages make, and some worker answers each. No function here waits for the browser.
 */
#ifndef SM_RENDER_RENDER_H
#define SM_RENDER_RENDER_H

#include <stdatomic.h>

#include "base/arena.h"
#include "sitemapper/page.h"

#define SM_BROWSER_PACKAGES "chromium-headless-shell and chromium-sandbox"

typedef struct sm_renderer sm_renderer;

typedef struct sm_renderer_setup {
    const char *browser; /* a path or a name on PATH; NULL looks for a Chromium */
    const char *user_agent;
    size_t max_tabs;
    int64_t timeout_us; /* for a page, not counting the time that its requests wait their turn */
    size_t max_document_bytes;
} sm_renderer_setup;

/* A server's reply, with its content codings undone. */
typedef struct sm_render_reply {
    int status;
    sm_str headers; /* lines of "Name: value" */
    sm_str body;
} sm_render_reply;

/* A page on its way through the browser. It is the renderer's from submitting until it is done. */
typedef struct sm_rendering {
    sm_str url; /* may end in a hash route */
    sm_render_reply reply;
    atomic_bool is_done;

    sm_str failure;       /* why there is no result; else absent */
    sm_str html;          /* in UTF-8; absent if a script left for another document */
    sm_str location;      /* where the page's scripts have taken it, with any fragment */
    sm_str first_problem; /* the first thing that it wanted and did not get; else absent */
    sm_buf warnings;      /* of sm_warning */
    sm_arena arena;       /* holds the results */

    bool saw_crash; /* the browser died while showing it */
    struct sm_rendering *prev, *next;
} sm_rendering;

/* A request that a page makes. It lasts until it is answered or refused. */
typedef struct sm_subrequest {
    sm_str url;
    const char *method; /* GET, HEAD or POST */
    sm_list headers;    /* "Name: value" */
    sm_str body;
    sm_str cookies;          /* the browser's Cookie header, or absent */
    bool is_code;            /* a script or style sheet, which is kept whatever its headers say */
    _Atomic int64_t sent_us; /* for the worker to set, once the request has had its turn */
    atomic_bool is_unwanted; /* no page waits any more, so the worker should refuse it */
    struct sm_subrequest *prev, *next;
} sm_subrequest;

/* The strings of `setup` must outlive the renderer. */
sm_status sm_renderer_new(const sm_renderer_setup *setup, sm_renderer **out, sm_error *error);

/* Ends the browser, and drops all subrequests. Pages are not touched afterwards. */
void sm_renderer_free(sm_renderer *renderer);

/* The caller has zeroed `page` and set its URL and reply, which must last until it is done. */
sm_status sm_renderer_submit(sm_renderer *renderer, sm_rendering *page, sm_error *error);

/* Gives the new requests, linked by `next`. Fails if the renderer has run out of memory. */
sm_status sm_renderer_take_requests(sm_renderer *renderer, sm_subrequest **requests,
                                    sm_error *error);

/* The reply is copied. */
void sm_renderer_answer(sm_renderer *renderer, sm_subrequest *request,
                        const sm_render_reply *reply);

/* `reason` goes into the page's warnings. `is_final` if asking again would end the same way. */
void sm_renderer_refuse(sm_renderer *renderer, sm_subrequest *request, sm_str reason,
                        bool is_final);

void sm_rendering_warn(sm_rendering *page, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void sm_rendering_deinit(sm_rendering *page);

#endif
