#include "crawl/engine/chain.h"

#include "base/pack.h"

void sm_chain_add(sm_buf *chain, const sm_hop *hop)
{
    const sm_page *page = &hop->page;
    sm_buf_append(chain, &page->id, sizeof page->id);
    sm_pack_str(chain, page->url);
    sm_pack_str(chain, page->found_on);
    sm_pack_str(chain, page->content_type);
    sm_pack_str(chain, page->redirect);
    sm_pack_str(chain, page->x_robots_tag);
    sm_pack_str(chain, hop->fragment);
    sm_pack_number(chain, (uint64_t)page->status);
    sm_pack_number(chain, page->depth);
    sm_pack_number(chain, page->bytes);
    sm_pack_number(chain, page->ms);
    sm_pack_number(chain, hop->set_cookie);
    sm_pack_number(chain, hop->is_second_try);
}

bool sm_chain_next(sm_str *chain, sm_hop *hop)
{
    sm_page *page = &hop->page;
    sm_unpacker from = {.rest = *chain};
    sm_str id = sm_unpack_bytes(&from, sizeof page->id);
    if (!id.ptr)
        return false;
    *page = (sm_page){0};
    memcpy(&page->id, id.ptr, id.len);
    page->url = sm_unpack_str(&from);
    page->found_on = sm_unpack_str(&from);
    page->content_type = sm_unpack_str(&from);
    page->redirect = sm_unpack_str(&from);
    page->x_robots_tag = sm_unpack_str(&from);
    hop->fragment = sm_unpack_str(&from);
    page->status = (int)sm_unpack_number(&from);
    page->depth = (uint32_t)sm_unpack_number(&from);
    page->bytes = sm_unpack_number(&from);
    page->ms = (uint32_t)sm_unpack_number(&from);
    hop->set_cookie = sm_unpack_number(&from);
    hop->is_second_try = sm_unpack_number(&from);
    *chain = from.rest;
    return !from.failed;
}
