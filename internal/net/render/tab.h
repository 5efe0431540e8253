/*
 * A tab shows one page after another. Each tab has a browser context to itself, and so its own
 * process and storage. Tabs do no I/O: they take messages and the time, and queue commands.
 *
 *   tab.c        opening a tab, and taking a page from its navigation to its document
 *   requests.c   what becomes of each request that the page makes
 */
#ifndef SM_RENDER_TAB_H
#define SM_RENDER_TAB_H

#include "net/render/cache.h"
#include "net/render/devtools.h"

/* What all tabs share. */
typedef struct sm_tab_host {
    sm_renderer_setup setup;
    sm_devtools devtools;
    sm_resource_cache cache;
    int64_t now_us;
    bool lacked_memory;
    sm_rendering *finished; /* these two are for the workers, and the renderer empties them */
    sm_subrequest *requests;
} sm_tab_host;

typedef enum sm_tab_state {
    SM_TAB_CLOSED,
    SM_TAB_MAKING_CONTEXT,
    SM_TAB_MAKING_TARGET,
    SM_TAB_ATTACHING,
    SM_TAB_PREPARING,
    SM_TAB_IDLE,
    SM_TAB_BLANKING, /* leaving the last page, where the next differs only in its fragment */
    SM_TAB_NAVIGATING,
    SM_TAB_SETTLING,
    SM_TAB_OVERTIME, /* the page's time is up, and its document is taken as it is */
    SM_TAB_BROKEN,   /* the browser fails to open it, or has stopped answering */
} sm_tab_state;

typedef struct sm_tab {
    sm_tab_host *host;
    sm_tab_state state;
    sm_devtools_id context;
    sm_devtools_id target; /* also the id of its main frame */
    sm_devtools_id session;
    int64_t awaited_id; /* of the command whose reply moves the tab on; else 0 */
    int64_t deadline_us;
    int64_t ticked_us;
    unsigned pages_shown;

    sm_rendering *page;
    bool has_document;  /* the browser has been given the page's own reply */
    bool began_loading; /* a request has begun since the page's last step */
    bool needs_replies; /* it shows no link yet, so even slow replies are awaited */
    sm_buf loading;     /* of sm_devtools_id: what the page waits for, as its own thread reports */
    sm_buf paused;      /* the requests that the browser waits for us to answer */
    sm_buf asked;       /* of uint64_t: a hash of each request passed on to a worker */
} sm_tab;

/* tab.c */
void sm_tab_open(sm_tab *tab);

/* The tab must be idle. */
void sm_tab_show(sm_tab *tab, sm_rendering *page);

/* Takes any message from the browser, and returns whether it was for this tab. */
bool sm_tab_receive(sm_tab *tab, yajl_val message);

/* Acts on the passing of time. To be called several times a second. */
void sm_tab_tick(sm_tab *tab);

/* Returns the page that it was showing, if any. */
sm_rendering *sm_tab_close(sm_tab *tab);

/* requests.c */
void sm_tab_on_request(sm_tab *tab, yajl_val params);
void sm_tab_on_network_event(sm_tab *tab, sm_str method, yajl_val params);

/* Gives the browser the outcome of `entry`, if this tab waits for it. */
void sm_tab_deliver(sm_tab *tab, const sm_resource_entry *entry);

/* Whether a request still waits for its turn, which is not the page's fault. */
bool sm_tab_awaits_turn(const sm_tab *tab);

/* Stops waiting for requests that the server seems to hold open. */
void sm_tab_pass_over_slow_requests(sm_tab *tab);

bool sm_tab_has_slow_requests(const sm_tab *tab);
bool sm_tab_is_loading(const sm_tab *tab);

/* Drops the requests of a page that has ended. */
void sm_tab_drop_requests(sm_tab *tab);

#endif
