/* Entries as bytes, for queues. */
#ifndef SM_FRONTIER_ENTRY_H
#define SM_FRONTIER_ENTRY_H

#include "base/pack.h"
#include "base/spool.h"
#include "crawl/frontier/frontier.h"

void sm_entry_pack(sm_buf *buf, const sm_entry *entry);

/* Adds the packed entry to a spool, and after it any bytes that should stay with it. */
sm_status sm_entry_push(sm_spool *spool, sm_spill *spill, const sm_entry *entry, sm_str receipt,
                        sm_error *error);

/* The slices of `entry` point into what is being read. */
void sm_entry_unpack(sm_unpacker *from, sm_entry *entry);

/* The depth level that `entry` belongs to. */
static inline uint32_t sm_entry_level(const sm_entry *entry)
{
    /* Other sites come last, or each level would wait for the slowest. A chain must not wait. */
    if (entry->kind == SM_ENTRY_FOREIGN && !entry->chain.len)
        return INT32_MAX;
    return entry->kind == SM_ENTRY_SITEMAP ? 0 : entry->depth;
}

/* The mark that adding `entry` gives its URL. It `is_due` if its level has begun. */
static inline sm_mark sm_entry_mark(const sm_entry *entry, bool is_due)
{
    if (entry->skip != SM_SKIP_NONE)
        return SM_MARK_PASSED_OVER;
    return is_due ? SM_MARK_CLAIMED : SM_MARK_WAITING;
}

/* Whether an added entry says anything new, after the visit that gave it its mark. */
static inline bool sm_entry_is_wanted(const sm_entry *entry, const sm_visit *visit)
{
    /* On resuming, a redirect or a sitemap may name a waiting URL at a lower depth. */
    bool may_be_sooner = visit->before == SM_MARK_WAITING && visit->mark == SM_MARK_WAITING &&
                         (entry->flags & SM_ENTRY_SHORTCUT);
    return visit->before < visit->mark || may_be_sooner || entry->chain.len ||
           (entry->flags & (SM_ENTRY_AGAIN | SM_ENTRY_DEFERRED));
}

static inline bool sm_entry_takes_request(const sm_entry *entry)
{
    return entry->skip == SM_SKIP_NONE && !(entry->flags & SM_ENTRY_REPEAT);
}

#endif
