#include "crawl/frontier/lease.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/error.h"

static sm_lease *unpack(sm_str packed)
{
    sm_lease *lease = malloc(sizeof *lease + packed.len);
    if (!lease)
        return NULL;
    *lease = (sm_lease){0};
    sm_unpacker from = {.rest = {memcpy(lease->packed, packed.ptr, packed.len), packed.len}};
    sm_entry_unpack(&from, &lease->entry);
    lease->receipt = from.rest;
    return lease;
}

sm_lease *sm_lease_new(const sm_entry *entry, sm_str receipt)
{
    SM_SCOPED(sm_buf) packed = {0};
    sm_entry_pack(&packed, entry);
    sm_buf_add(&packed, receipt);
    sm_lease *lease = packed.failed ? NULL : unpack(sm_buf_str(&packed));
    if (lease)
        lease->entry.context = entry->context;
    return lease;
}

sm_status sm_lease_pop(sm_spool *spool, sm_spill *spill, sm_lease **out, sm_error *error)
{
    sm_str packed;
    sm_status status = sm_spool_pop(spool, spill, &packed, error);
    if (status != SM_OK)
        return status;
    *out = unpack(packed);
    /* Most hosts of a link check have a handful of entries, once. */
    if (spool->count == 0)
        sm_spool_deinit(spool);
    return *out ? SM_OK : sm_fail_memory(error);
}

void sm_lease_free_list(sm_lease *first)
{
    sm_lease *lease;
    sm_lease *next;
    DL_FOREACH_SAFE (first, lease, next)
        free(lease);
}
