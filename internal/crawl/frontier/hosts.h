/* A scheduler's hosts, each with its queues and pace, and the lists on which they await a turn. */
#ifndef SM_FRONTIER_HOSTS_H
#define SM_FRONTIER_HOSTS_H

#include "base/hash.h"
#include "crawl/frontier/lease.h"

typedef struct sm_host {
    sm_lease *paid; /* retries and local entries: they go first, and need no allowance */
    sm_spool ahead; /* the targets of redirects */
    sm_spool queue;
    sm_pace pace;
    bool foreign;
    int64_t alarm_us;      /* its earliest timer, or 0 */
    struct sm_host **list; /* the one that it is on, or NULL */
    struct sm_host *prev, *next;
    UT_hash_handle hh;
    sm_str site;
    char site_text[];
} sm_host;

/* Start with just `config` set. */
typedef struct sm_hosts {
    const sm_config *config;
    sm_host *table;
    sm_host *ready;         /* in turn order */
    sm_host *ready_foreign; /* other sites, which get the turns that are left */
    sm_host *starved;       /* held back by the allowance alone */
    sm_host *turnless;      /* held back by other processes alone: see redis/turns.c */
} sm_hosts;

void sm_hosts_deinit(sm_hosts *hosts);

/* NULL if there is none. */
sm_host *sm_hosts_find(const sm_hosts *hosts, sm_str site);

/* These two add a host that is missing, paced as `kind` asks. NULL when memory ran out. */
sm_host *sm_hosts_for_site(sm_hosts *hosts, sm_str site, sm_entry_kind kind);
sm_host *sm_hosts_for_url(sm_hosts *hosts, sm_str url, sm_entry_kind kind);

/* A ready host is only worth a look: its pace decides whether it may send. */
void sm_hosts_make_ready(sm_hosts *hosts, sm_host *host);

/* Puts `host` at the end of `list`, or on none. */
void sm_host_move(sm_host *host, sm_host **list);

/* Entries that were never leased. */
static inline uint64_t sm_host_count_fresh(const sm_host *host)
{
    return host->ahead.count + host->queue.count;
}

#endif
