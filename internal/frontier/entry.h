/* Entries as bytes, for queues. */
#ifndef SM_FRONTIER_ENTRY_H
#define SM_FRONTIER_ENTRY_H

#include "base/pack.h"
#include "sitemapper/frontier.h"

void sm_entry_pack(sm_buf *buf, const sm_entry *entry);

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

static inline bool sm_entry_takes_request(const sm_entry *entry)
{
    return entry->skip == SM_SKIP_NONE && !(entry->flags & SM_ENTRY_REPEAT);
}

#endif
