#include "scope/sessions.h"

#include "base/hash.h"
#include "scope/words.h"

enum {
    MIN_TOKEN_BYTES = 8,
    MIN_SAME_PAGES = 3,
    SIGNATURE = 0, /* the index of "s", which a page may need although any valid value will do */
};

static const char *const certain_names[] = {"phpsessid", "jsessionid", "oscsid",    "zenid",
                                            "cfid",      "cftoken",    "cgisessid", NULL};

static const char *const possible_names[SM_SESSION_NAMES] = {
    "s", "sid", "sess", "session", "sessid", "sess_id", "sessionid", "session_id", "session-id",
};

/* The index in `possible_names`, or -1. */
static int find_possible(sm_str name, sm_str value)
{
    if (value.len < MIN_TOKEN_BYTES)
        return -1;
    for (int i = 0; i < SM_SESSION_NAMES; i++) {
        if (sm_str_equal_nocase(name, sm_str_of(possible_names[i])))
            return i;
    }
    return -1;
}

bool sm_sessions_is_id(const sm_sessions *sessions, sm_str name, sm_str value)
{
    if (sm_word_in(name, certain_names) || sm_str_starts_with_nocase(name, SM_STR("aspsessionid")))
        return true;
    int index = find_possible(name, value);
    if (index < 0)
        return false;
    uint64_t hash = sm_hash(value);
    return sessions->cookies[hash % SM_SESSION_SLOTS] == hash ||
           (sessions->same_pages[index] >= MIN_SAME_PAGES && !sessions->matters[index]);
}

void sm_sessions_note_cookie(sm_sessions *sessions, sm_str header)
{
    sm_str value = sm_str_cut(&header, ';');
    sm_str_cut(&value, '=');
    uint64_t hash = sm_hash(sm_str_trim(value));
    sessions->cookies[hash % SM_SESSION_SLOTS] = hash;
}

/* A slot holds 32 bits for the URL, 31 for the content, and whether the URL has been counted. */
static void compare_with_earlier(sm_sessions *sessions, const sm_page *page, int index,
                                 sm_str value)
{
    sm_str after = sm_str_between(value.ptr + value.len, page->url.ptr + page->url.len);
    uint64_t url = sm_hash_in(sm_hash(sm_str_between(page->url.ptr, value.ptr)), after);
    uint64_t content = sm_hash_in(sm_hash(page->title), page->content_hash);
    uint64_t seen = url >> 32 << 32 | content >> 33 << 1;
    _Atomic uint64_t *slot = &sessions->pages[url % SM_SESSION_SLOTS];
    uint64_t earlier = *slot;
    if (earlier >> 32 != seen >> 32)
        *slot = seen;
    else if (earlier >> 1 != seen >> 1)
        sessions->matters[index] = true;
    else if (atomic_compare_exchange_strong(slot, &seen, seen | 1))
        sessions->same_pages[index]++;
}

void sm_sessions_note_page(sm_sessions *sessions, const sm_page *page)
{
    sm_str rest = page->content_hash.ptr ? page->url : SM_ABSENT;
    for (sm_str_cut(&rest, '?'); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        sm_str name = sm_str_cut(&value, '=');
        int index = find_possible(name, value);
        if (index > SIGNATURE)
            compare_with_earlier(sessions, page, index, value);
    }
}
