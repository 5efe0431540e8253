/*
 * The latest redirects of the whole crawl. When several URLs of a loop are linked, each starts a
 * chain of its own and none comes back: only this shows the loop.
 */
#ifndef SM_CORE_LOOPS_H
#define SM_CORE_LOOPS_H

#include "base/thread.h"
#include "sitemapper/page.h"

typedef struct sm_redirects {
    pthread_mutex_t lock;
    struct sm_redirect *slots;
} sm_redirects;

typedef enum sm_redirect_loop {
    SM_REDIRECT_LOOP_NONE,
    SM_REDIRECT_LOOP_PLAIN,
    SM_REDIRECT_LOOP_WITH_COOKIE,
} sm_redirect_loop;

/* False when memory ran out; sm_redirects_deinit must follow either way. */
bool sm_redirects_init(sm_redirects *redirects);
void sm_redirects_deinit(sm_redirects *redirects);

/* Remembers a redirect, and says whether it closes a loop. */
sm_redirect_loop sm_redirects_note(sm_redirects *redirects, const sm_page *page, bool set_cookie);

bool sm_redirects_lead_to(sm_redirects *redirects, sm_str from, sm_str to);

/* How many redirects in a row end with the one just noted for `url`. */
uint8_t sm_redirects_in_a_row(sm_redirects *redirects, sm_str url);

#endif
