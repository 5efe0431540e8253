/* Text that is made up for one request, such as its id, and so is never news. */
#ifndef SM_TRAPS_TOKENS_H
#define SM_TRAPS_TOKENS_H

#include "parse/url/url.h"
#include "sitemapper/page.h"

enum {
    SM_MAX_TOKENS = 8
};

typedef struct sm_tokens {
    sm_str url;
    sm_str items[SM_MAX_TOKENS]; /* slices of `url` */
    size_t count;
} sm_tokens;

/*
 * The long values in a page's URL that stand where the linking page's URL had one of about that
 * length. An id is no token: only its final number differs, or the page links back to the other.
 */
sm_tokens sm_tokens_of(const sm_page *page, const sm_url *url);

/* Whether `part`, a slice of the URL, lies in one of them. */
bool sm_tokens_cover(const sm_tokens *tokens, sm_str part);

/* Turns them into zeros, as it does each long hexadecimal number that is not in the URL. */
void sm_tokens_mask(const sm_tokens *tokens, char *data, size_t len);

#endif
