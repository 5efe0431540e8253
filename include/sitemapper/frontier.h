/*
 * The work still to do. A frontier owns the visited set, the depth levels, the page budget and
 * each host's queue and pace. An entry's life is add, lease, settle (its request is over) and
 * acknowledge (its line is written and its links are added).
 */
#ifndef SITEMAPPER_FRONTIER_H
#define SITEMAPPER_FRONTIER_H

#include "sitemapper/config.h"
#include "sitemapper/page.h"
#include "sitemapper/visited.h"

typedef enum sm_entry_kind {
    SM_ENTRY_PAGE,    /* GET, and read if it is HTML */
    SM_ENTRY_FILE,    /* HEAD first; a page if it turns out to be HTML */
    SM_ENTRY_FOREIGN, /* on another site: verified, two at a time, and never crawled */
    SM_ENTRY_SITEMAP, /* no record, and outside the page budget */
    SM_ENTRY_MOUNTED, /* answered by a local folder, at any pace */
    SM_ENTRY_LISTED,  /* a file that a download knows enough of without a request */
    SM_ENTRY_PARCEL,  /* a download's transfer: no record */
} sm_entry_kind;

enum {
    SM_ENTRY_START = 1 << 0,    /* a start URL, or where one redirects to */
    SM_ENTRY_AGAIN = 1 << 1,    /* already claimed and paid for: queue it regardless */
    SM_ENTRY_REPEAT = 1 << 2,   /* set by the frontier: see `chain` */
    SM_ENTRY_GUESSED = 1 << 3,  /* a sitemap that may well not exist */
    SM_ENTRY_COUNTED = 1 << 4,  /* the trap guard has counted it */
    SM_ENTRY_CONFIRM = 1 << 5,  /* HEAD did not settle it: use GET */
    SM_ENTRY_SHORTCUT = 1 << 6, /* not from a link, so perhaps nearer than a link found before */
    SM_ENTRY_ALONE = 1 << 7,    /* set by the frontier: its host gets one request at a time */
    SM_ENTRY_HARMLESS = 1 << 8, /* a directory listing has it, so it is no action */
};

typedef struct sm_entry {
    sm_id id;
    sm_str url;
    sm_str found_on;
    /*
     * The redirects that led here, whose records are not written yet; opaque to a frontier. An
     * entry with a chain goes ahead of the queue and is never dropped: if its URL was claimed
     * before, it is leased with SM_ENTRY_REPEAT and takes no request.
     */
    sm_str chain;
    uint32_t depth; /* for a sitemap, its nesting; sitemaps belong to level 0 */
    uint16_t flags;
    uint8_t kind; /* sm_entry_kind */
    /*
     * An sm_skip_reason. Added with one, an entry is passed over: it is leased, to be reported,
     * only if nothing has claimed its URL when all else is done. The frontier sets SM_SKIP_LIMIT
     * on what the budget leaves. Such a lease takes no request.
     */
    uint8_t skip;
    uint8_t hops;     /* redirects in a row that led here */
    uint8_t attempts; /* that failed */
    uint8_t excuses;  /* failures put down to the whole site being away */
} sm_entry;

typedef enum sm_reply {
    SM_REPLY_UNSENT,    /* no request went out */
    SM_REPLY_ANSWERED,  /* with any status but those of the next line */
    SM_REPLY_THROTTLED, /* 429 or 503 */
    SM_REPLY_TIMED_OUT,
    SM_REPLY_FAILED,  /* in a way that says nothing about load */
    SM_REPLY_AT_EASE, /* it failed, but a known page then answered: load is not the cause */
} sm_reply;

typedef struct sm_outcome {
    sm_reply reply;
    uint32_t latency_us;
    uint32_t pause_ms; /* send nothing to this host for so long */
    bool requeue;      /* lease the entry, as it now stands, again; it is then not acknowledged */
    uint32_t requeue_ms;
    bool recorded; /* it gets a record, and so spends the page budget */
} sm_outcome;

typedef struct sm_leases {
    sm_entry **entries; /* in: room for `room`; each stays valid until acknowledged or requeued */
    size_t room;
    size_t count;     /* out */
    uint32_t wait_ms; /* out: when to ask again at the latest */
    bool more;        /* out: another worker should ask too */
    bool finished;    /* out: everything is acknowledged */
} sm_leases;

typedef struct sm_frontier_stats {
    uint64_t queued; /* waiting for a lease */
    uint64_t queue_peak;
    uint64_t unsettled;    /* leased, with the request not over */
    uint64_t shared_pages; /* of all processes, if the crawl is shared */
} sm_frontier_stats;

/* The engine as a frontier sees it. Lives until `stop` returns; callbacks suit any thread. */
typedef struct sm_frontier_host {
    const sm_config *config;
    sm_list start_urls;      /* normalised */
    const char *scratch_dir; /* for unnamed temporary files */
    void *context;
    void (*wake)(void *context);                               /* there may be something to lease */
    sm_status (*make_durable)(void *context, sm_error *error); /* syncs all acknowledged lines */
    void (*notify)(void *context, const char *message);

    /* For a crawl shared with other processes: what any of them gave to `share`. */
    sm_status (*learn)(void *context, sm_str news, sm_error *error);
    /* Opaque bits, such as how the crawl is to end. Adds the others' to this one's; returns all. */
    unsigned (*pool_findings)(void *context, unsigned theirs);
} sm_frontier_host;

/* From `open` on, any thread may call any operation, and none may wait for a network. */
typedef struct sm_frontier_ops {
    sm_status (*start)(void *self, const sm_frontier_host *host, sm_error *error);
    /* Before `open`: an earlier run finished this URL, so never lease it. NULL: cannot resume. */
    sm_status (*restore)(void *self, const sm_id *id, bool recorded, sm_error *error);
    sm_status (*add)(void *self, const sm_entry *entries, size_t count, sm_error *error);
    /* All seeds are added: leasing may begin. */
    sm_status (*open)(void *self, sm_error *error);
    sm_status (*lease)(void *self, sm_leases *leases, sm_error *error);
    sm_status (*settle)(void *self, sm_entry *entry, const sm_outcome *outcome, sm_error *error);
    sm_status (*acknowledge)(void *self, sm_entry *const *entries, size_t count, sm_error *error);
    /* Keeps requests to the host of `url` at least `gap_ms` apart, as Crawl-delay asks. */
    sm_status (*space)(void *self, sm_str url, uint32_t gap_ms, sm_error *error);
    /* Other processes must learn `news` before they lease anything added later. May be NULL. */
    sm_status (*share)(void *self, sm_str news, sm_error *error);
    void (*stats)(void *self, sm_frontier_stats *stats);
    /* The workers have left, perhaps with leases open. May be NULL. */
    sm_status (*stop)(void *self, sm_error *error);
    void (*destroy)(void *self);
} sm_frontier_ops;

typedef struct sm_frontier {
    const sm_frontier_ops *ops;
    void *self;
} sm_frontier;

/* The frontier of a single process. Takes over `visited`, also when it fails. */
SM_API sm_status sm_frontier_local(sm_visited visited, sm_frontier *out, sm_error *error);

#endif
