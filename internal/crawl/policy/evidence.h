/* One reply, reduced to what bears on the health of its site. */
#ifndef SM_POLICY_EVIDENCE_H
#define SM_POLICY_EVIDENCE_H

#include "net/fetch/response.h"
#include "sitemapper/page.h"

typedef enum sm_reply_type {
    SM_TYPE_NONE, /* it says nothing about the site */
    SM_TYPE_PAGE,
    SM_TYPE_FILE, /* any other 2xx */
    SM_TYPE_REDIRECT,
    SM_TYPE_ABSENCE, /* 404 or 410 */
    SM_TYPE_FAILURE, /* any other status, no whole reply, or a bot challenge */
} sm_reply_type;

typedef struct sm_evidence {
    sm_reply_type type;
    uint32_t signature; /* the same for replies that are alike; 0 if it is not known */
    uint32_t shape;     /* the same for pages of about as many words, links, assets and bytes */
    uint32_t counts;    /* the same for pages of exactly as many words and links */
    uint32_t wording;   /* of its title around the name in its URL; 0 if the title lacks that */
    uint32_t cookies;   /* the same for replies that set cookies of the same names; 0 for none */
    uint32_t words;
    uint32_t links;
    bool has_title;
    bool broke_off;   /* within its body */
    bool may_be_gate; /* a redirect, perhaps to where a cookie is set */
    bool is_permanent;
    bool is_testable; /* it came quickly and named no wait, so asking again alone is cheap */
    int64_t sent_us;
    int64_t received_us;
    int64_t wait_us; /* for the first byte, so without handshakes or the time that a body takes */

    /* Of its URL. */
    uint32_t earlier_signature; /* of the reply that it was requested again for, or 0 */
    unsigned failures;
    unsigned refusals;
    bool is_retest;
    bool will_retry; /* if this reply is accepted as a failure */

    /* Set by sm_health. */
    bool has_new_cookie;
    bool is_counted;  /* among the held replies of its group */
    bool may_be_true; /* though refused: others like it have passed a test */
    bool wants_pause; /* before its retest, since a rate limit may need time to recover */
} sm_evidence;

/* The evidence in a reply's headers. A 2xx counts as a file until sm_evidence_add_page. */
sm_evidence sm_evidence_of(const sm_response *response, sm_str url, int64_t now_us);

/* Uses recorded fields alone, so that a stored page compares with a live one. */
void sm_evidence_add_page(sm_evidence *evidence, const sm_page *page);

#endif
