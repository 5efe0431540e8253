#include "engine/chain.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/pack.h"
#include "sitemapper/config.h"

enum {
    SLOT_COUNT = 1 << 16
};

typedef struct sm_redirect {
    uint64_t from;
    uint64_t to;
    bool set_cookie;
    uint8_t in_a_row;
} redirect;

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

bool sm_redirects_init(sm_redirects *redirects)
{
    pthread_mutex_init(&redirects->lock, NULL);
    redirects->slots = calloc(SLOT_COUNT, sizeof *redirects->slots);
    return redirects->slots != NULL;
}

void sm_redirects_deinit(sm_redirects *redirects)
{
    free(redirects->slots);
    pthread_mutex_destroy(&redirects->lock);
}

static sm_loop walk(const sm_redirects *redirects, const redirect *first)
{
    bool set_cookie = first->set_cookie;
    uint64_t at = first->to;
    for (int hops = 0; at != first->from; hops++) {
        const redirect *next = &redirects->slots[at % SLOT_COUNT];
        if (next->from != at || hops == SM_MAX_REDIRECT_HOPS)
            return SM_LOOP_NONE;
        set_cookie |= next->set_cookie;
        at = next->to;
    }
    return set_cookie ? SM_LOOP_WITH_COOKIE : SM_LOOP_PLAIN;
}

sm_loop sm_redirects_note(sm_redirects *redirects, const sm_page *page, bool set_cookie)
{
    redirect noted = {sm_hash(page->url), sm_hash(page->redirect), set_cookie, 1};
    uint64_t finder = sm_hash(page->found_on);
    pthread_mutex_lock(&redirects->lock);
    const redirect *before = &redirects->slots[finder % SLOT_COUNT];
    if (before->from == finder && before->to == noted.from)
        noted.in_a_row += SM_MIN(before->in_a_row, SM_MAX_REDIRECT_HOPS);
    sm_loop loop = walk(redirects, &noted);
    redirects->slots[noted.from % SLOT_COUNT] = noted;
    pthread_mutex_unlock(&redirects->lock);
    return loop;
}

bool sm_redirects_lead_to(sm_redirects *redirects, sm_str from, sm_str to)
{
    redirect back = {.from = sm_hash(to), .to = sm_hash(from)};
    pthread_mutex_lock(&redirects->lock);
    bool leads = walk(redirects, &back) != SM_LOOP_NONE;
    pthread_mutex_unlock(&redirects->lock);
    return leads;
}

uint8_t sm_redirects_in_a_row(sm_redirects *redirects, sm_str url)
{
    pthread_mutex_lock(&redirects->lock);
    uint8_t count = redirects->slots[sm_hash(url) % SLOT_COUNT].in_a_row;
    pthread_mutex_unlock(&redirects->lock);
    return count;
}
