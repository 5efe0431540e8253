/*
 * Which parameters are session ids. A few names always are. Others, such as `sid`, may as well name
 * an item or be a signature, so the site has to show it. All functions suit any thread.
 */
#ifndef SM_SCOPE_SESSIONS_H
#define SM_SCOPE_SESSIONS_H

#include <stdatomic.h>

#include "sitemapper/page.h"

enum {
    SM_SESSION_SLOTS = 512,
    SM_SESSION_NAMES = 9,
};

/* A zeroed one is ready for use. A hash chooses its slot, and displaces what was there. */
typedef struct sm_sessions {
    _Atomic uint64_t cookies[SM_SESSION_SLOTS]; /* the hashes of their values */
    _Atomic uint64_t pages[SM_SESSION_SLOTS];   /* of a URL less its id, and of its content */
    atomic_uint
        same_pages[SM_SESSION_NAMES];      /* URLs at which the name's value made no difference */
    atomic_bool matters[SM_SESSION_NAMES]; /* at some URL its value changed the page */
} sm_sessions;

bool sm_sessions_is_id(const sm_sessions *sessions, sm_str name, sm_str value);

/* Takes the value of a Set-Cookie header. */
void sm_sessions_note_cookie(sm_sessions *sessions, sm_str header);

void sm_sessions_note_page(sm_sessions *sessions, const sm_page *page);

#endif
