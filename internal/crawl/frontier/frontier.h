/*
 * The work still to do. A frontier owns the visited set, the depth levels, the page budget and
 * each host's queue and pace. An entry's life is add, lease, settle (its request is over) and
 * acknowledge (its line is written and its links are added).
 */
#ifndef SM_FRONTIER_FRONTIER_H
#define SM_FRONTIER_FRONTIER_H

#include "crawl/policy/retry.h"
#include "sitemapper/frontier.h"
#include "sitemapper/page.h"

/* crawl/kinds has a table of operations for each. Redis stores the values of the first four. */
typedef enum sm_entry_kind {
    SM_ENTRY_PAGE,        /* GET, and read if it is HTML */
    SM_ENTRY_FILE,        /* HEAD first; a page if it turns out to be HTML */
    SM_ENTRY_FOREIGN,     /* on another site: verified, two at a time, and never crawled */
    SM_ENTRY_SITEMAP,     /* no record, and outside the page budget */
    SM_ENTRY_MOUNTED,     /* answered by a local folder, at any pace */
    SM_ENTRY_LISTED,      /* a file that a listing describes, so it takes no request */
    SM_ENTRY_XML_LISTING, /* a page whose XML the link filter reads */
    SM_ENTRY_DOWNLOAD,
    SM_ENTRY_ROBOTS,
    SM_ENTRY_PROBE,      /* of whether the site is answering */
    SM_ENTRY_MADE_UP,    /* a URL that cannot exist, to compare a start page with */
    SM_ENTRY_SERIES,     /* a URL far beyond a series of pages, to learn whether that ends */
    SM_ENTRY_COOKIES,    /* a visit to a URL for the cookies that it sets */
    SM_ENTRY_GATE,       /* the same, for where several pages redirect */
    SM_ENTRY_SUBREQUEST, /* of a page in the browser */
    SM_ENTRY_KIND_COUNT
} sm_entry_kind;

enum {
    SM_ENTRY_START = 1 << 0,    /* a start URL, or where one redirects to */
    SM_ENTRY_AGAIN = 1 << 1,    /* already visited and in the budget: queue it anyway */
    SM_ENTRY_REPEAT = 1 << 2,   /* set by the frontier: see `chain` */
    SM_ENTRY_GUESSED = 1 << 3,  /* a sitemap that may well not exist */
    SM_ENTRY_ALLOWED = 1 << 4,  /* by the trap guard, which is not asked again */
    SM_ENTRY_CONFIRM = 1 << 5,  /* HEAD left a doubt: use GET */
    SM_ENTRY_SHORTCUT = 1 << 6, /* not from a link, so it may lower a known depth */
    SM_ENTRY_ALONE = 1 << 7,    /* goes first, with nothing else in flight to its host */
    SM_ENTRY_HARMLESS = 1 << 8, /* a directory listing has it, so it is no action */
    SM_ENTRY_LOCAL = 1 << 9,    /* set by the frontier: see `add_local` */
    SM_ENTRY_OTHER_SITE =
        1 << 10, /* not one of the crawl's sites, so it gets none of their cookies */
    SM_ENTRY_FOR_LINK = 1 << 11, /* a robots.txt for the sake of an SM_ENTRY_FOREIGN */
    SM_ENTRY_FOR_FILE = 1 << 12, /* a probe for the sake of a request that wants no web page */
    SM_ENTRY_DOUBTFUL = 1 << 13, /* found on a page with nothing new */
    SM_ENTRY_NOFOLLOW = 1 << 14, /* found by a link with rel=nofollow */
    /*
     * Added with this, a claimed entry is leased again when all else is done, in a round with the
     * others. After a round that recorded no page, it is leased with SM_SKIP_TRAP.
     */
    SM_ENTRY_DEFERRED = 1 << 15,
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
    uint8_t hops; /* redirects in a row that led here */
    sm_tries tries;
    void *context;   /* of a local entry */
    uint8_t expects; /* sm_resource, as the first reference to it says */
} sm_entry;

typedef struct sm_outcome {
    sm_feedback feedback;
    /* Frees the host's slot and no more. A second outcome follows, which may tell of a refusal. */
    bool is_interim;
    bool requeue; /* lease the entry, as it now stands, again; it is then not acknowledged */
    uint32_t requeue_ms;
    bool recorded; /* it gets a record, and so spends the page budget */
} sm_outcome;

typedef struct sm_leases {
    sm_entry **entries; /* in: room for `room`; each stays valid until acknowledged or requeued */
    size_t room;
    bool is_full;     /* in: lease only local entries and those that were leased before */
    size_t count;     /* out */
    uint32_t wait_ms; /* out: when to ask again at the latest */
    bool more;        /* out: another worker should ask too */
    bool finished;    /* out: everything is acknowledged */
} sm_leases;

/* What the host of a leased entry has to do in this process. */
typedef struct sm_host_work {
    bool has_queue; /* that may be leased */
    bool is_being_asked;
} sm_host_work;

typedef struct sm_frontier_stats {
    uint64_t queued; /* waiting for a lease */
    uint64_t queue_peak;
    uint64_t unsettled;    /* leased, with the request not over */
    uint64_t shared_pages; /* of all processes, if the crawl is shared */
    uint64_t shared_errors;
} sm_frontier_stats;

/* What a frontier needs of the engine, until `stop` returns. Any thread may call it. */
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
    const _Atomic uint64_t *errors; /* of this process, with those that it resumed before `open` */
} sm_frontier_host;

/* From `open` on, any thread may call any operation, and none may wait for a network. */
typedef struct sm_frontier_ops {
    sm_status (*start)(void *self, const sm_frontier_host *host, sm_error *error);
    /* Before `open`: an earlier run finished this URL, so never lease it. */
    sm_status (*restore)(void *self, const sm_id *id, bool recorded, sm_error *error);
    sm_status (*add)(void *self, const sm_entry *entries, size_t count, sm_error *error);
    /* A request of this process alone. It keeps its host's pace, but goes ahead of the queue and
     * outside the visited set, the levels and the budget. */
    sm_status (*add_local)(void *self, const sm_entry *entry, sm_error *error);
    /* All seeds are added: leasing may begin. */
    sm_status (*open)(void *self, sm_error *error);
    sm_status (*lease)(void *self, sm_leases *leases, sm_error *error);
    sm_status (*settle)(void *self, sm_entry *entry, const sm_outcome *outcome, sm_error *error);
    sm_status (*acknowledge)(void *self, sm_entry *const *entries, size_t count, sm_error *error);
    sm_host_work (*host_work)(void *self, sm_entry *entry);
    /* Keeps requests to the host of `url` at least `gap_ms` apart, as Crawl-delay asks. */
    sm_status (*space)(void *self, sm_str url, uint32_t gap_ms, sm_error *error);
    /*
     * Other processes must learn `news` before they lease anything added later. NULL unless the
     * crawl is shared; a shared one may also lease again an entry whose line is written.
     */
    sm_status (*share)(void *self, sm_str news, sm_error *error);
    void (*stats)(void *self, sm_frontier_stats *stats);
    /* The workers have left, perhaps with leases open. May be NULL. */
    sm_status (*stop)(void *self, sm_error *error);
    void (*destroy)(void *self);
} sm_frontier_ops;

#endif
