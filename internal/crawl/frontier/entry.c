#include "crawl/frontier/entry.h"

void sm_entry_pack(sm_buf *buf, const sm_entry *entry)
{
    sm_buf_append(buf, &entry->id, sizeof entry->id);
    sm_pack_str(buf, entry->url);
    sm_pack_str(buf, entry->found_on);
    sm_pack_str(buf, entry->chain);
    sm_pack_number(buf, entry->depth);
    sm_pack_number(buf, entry->kind);
    sm_pack_number(buf, entry->flags);
    sm_pack_number(buf, entry->skip);
    sm_pack_number(buf, entry->hops);
    sm_pack_number(buf, entry->tries.failures);
    sm_pack_number(buf, entry->tries.refusals);
    sm_pack_number(buf, entry->expects);
}

void sm_entry_unpack(sm_unpacker *from, sm_entry *entry)
{
    sm_str id = sm_unpack_bytes(from, sizeof entry->id);
    *entry = (sm_entry){0};
    if (id.ptr)
        memcpy(&entry->id, id.ptr, id.len);
    entry->url = sm_unpack_str(from);
    entry->found_on = sm_unpack_str(from);
    entry->chain = sm_unpack_str(from);
    entry->depth = (uint32_t)sm_unpack_number(from);
    entry->kind = (uint8_t)sm_unpack_number(from);
    entry->flags = (uint16_t)sm_unpack_number(from);
    entry->skip = (uint8_t)sm_unpack_number(from);
    entry->hops = (uint8_t)sm_unpack_number(from);
    entry->tries.failures = (uint8_t)sm_unpack_number(from);
    entry->tries.refusals = (uint8_t)sm_unpack_number(from);
    entry->expects = (uint8_t)sm_unpack_number(from);
}

sm_status sm_entry_push(sm_spool *spool, sm_spill *spill, const sm_entry *entry, sm_str receipt,
                        sm_error *error)
{
    sm_buf *item = sm_spool_begin(spool);
    sm_entry_pack(item, entry);
    sm_buf_add(item, receipt);
    return sm_spool_end(spool, spill, error);
}
