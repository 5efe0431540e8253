#include "crawl/core/chain.h"

#include "base/pack.h"
#include "crawl/core/lines.h"
#include "store/record/decode.h"

void sm_chain_add(sm_buf *chain, const sm_hop *hop)
{
    sm_pack_str(chain, hop->url);
    sm_pack_str(chain, hop->found_on);
    sm_pack_number(chain, hop->depth);
    sm_pack_number(chain, hop->set_cookie);
    sm_pack_number(chain, hop->may_be_gate);
    sm_pack_number(chain, hop->is_second_try);
    sm_pack_str(chain, hop->record);
}

bool sm_chain_next(sm_str *chain, sm_hop *hop)
{
    sm_unpacker from = {.rest = *chain};
    hop->url = sm_unpack_str(&from);
    hop->found_on = sm_unpack_str(&from);
    hop->depth = (uint32_t)sm_unpack_number(&from);
    hop->set_cookie = sm_unpack_number(&from);
    hop->may_be_gate = sm_unpack_number(&from);
    hop->is_second_try = sm_unpack_number(&from);
    hop->record = sm_unpack_str(&from);
    *chain = from.rest;
    return !from.failed;
}

static sm_status write_hop(void *worker, sm_record *record, sm_error *error)
{
    return sm_lines_write_page(worker, &record->page, error);
}

sm_status sm_chain_write(sm_worker *worker, sm_str chain, sm_error *error)
{
    sm_status status = SM_OK;
    if (chain.len && !worker->hop_decoder)
        status = sm_record_decoder_new(SM_RECORD_PAGE, "a queued redirect", write_hop, worker,
                                       &worker->hop_decoder, error);
    for (sm_hop hop; status == SM_OK && chain.len && sm_chain_next(&chain, &hop);)
        status = sm_record_decoder_feed(worker->hop_decoder, hop.record, error);
    return status;
}
