/* Makes the text of URLs that are not http(s) fit for a record. New text goes into `arena`. */
#ifndef SM_PAGE_AS_WRITTEN_H
#define SM_PAGE_AS_WRITTEN_H

#include "base/arena.h"

/* For a URL of another scheme. */
sm_str sm_without_userinfo(sm_str url, sm_arena *arena);

/* Trimmed, without anything that may be meant as credentials, and cut to SM_MAX_URL_BYTES. */
sm_str sm_invalid_url_text(sm_str input, sm_arena *arena);

#endif
