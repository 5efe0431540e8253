#include "crawl/core/loops.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/str.h"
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

static sm_redirect_loop walk(const sm_redirects *redirects, const redirect *first)
{
    bool set_cookie = first->set_cookie;
    uint64_t at = first->to;
    for (int hops = 0; at != first->from; hops++) {
        const redirect *next = &redirects->slots[at % SLOT_COUNT];
        if (next->from != at || hops == SM_MAX_REDIRECT_HOPS)
            return SM_REDIRECT_LOOP_NONE;
        set_cookie |= next->set_cookie;
        at = next->to;
    }
    return set_cookie ? SM_REDIRECT_LOOP_WITH_COOKIE : SM_REDIRECT_LOOP_PLAIN;
}

sm_redirect_loop sm_redirects_note(sm_redirects *redirects, const sm_page *page, bool set_cookie)
{
    redirect noted = {sm_hash(page->url), sm_hash(page->redirect), set_cookie, 1};
    uint64_t finder = sm_hash(page->found_on);
    SM_LOCK_SCOPE(&redirects->lock);
    const redirect *before = &redirects->slots[finder % SLOT_COUNT];
    if (before->from == finder && before->to == noted.from)
        noted.in_a_row += SM_MIN(before->in_a_row, SM_MAX_REDIRECT_HOPS);
    sm_redirect_loop loop = walk(redirects, &noted);
    redirects->slots[noted.from % SLOT_COUNT] = noted;
    return loop;
}

bool sm_redirects_lead_to(sm_redirects *redirects, sm_str from, sm_str to)
{
    redirect back = {.from = sm_hash(to), .to = sm_hash(from)};
    SM_LOCK_SCOPE(&redirects->lock);
    return walk(redirects, &back) != SM_REDIRECT_LOOP_NONE;
}

uint8_t sm_redirects_in_a_row(sm_redirects *redirects, sm_str url)
{
    SM_LOCK_SCOPE(&redirects->lock);
    return redirects->slots[sm_hash(url) % SLOT_COUNT].in_a_row;
}
