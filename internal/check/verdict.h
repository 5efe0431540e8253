/* The verdict on one link, from the results of its target and of its redirects. */
#ifndef SM_CHECK_VERDICT_H
#define SM_CHECK_VERDICT_H

#include "check/url_results.h"
#include "net/mount/mount.h"
#include "scope/patterns.h"
#include "scope/scope.h"

typedef struct sm_pending_link {
    uint32_t target; /* this and `page` are numbers in the URL table */
    uint32_t page;   /* SM_NO_URL for a start URL */
    uint32_t line;
    sm_resource expects;
    sm_str fragment;
    sm_str text;
} sm_pending_link;

typedef enum sm_link_verdict {
    SM_IS_FINE,
    SM_IS_UNCHECKED,
    SM_IS_UNVERIFIED,
    SM_IS_BROKEN,
} sm_link_verdict;

typedef struct sm_link_result {
    sm_link_verdict verdict;
    sm_str reason;
    int hops;
    int temporary_status; /* of the first redirect that is not permanent, or 0 */
    sm_str fragment;      /* of the last redirect that has one */
    uint32_t end;         /* the URL where the redirects end */
    bool is_about_fragment;
} sm_link_result;

enum {
    SM_STATUS_COUNT = 1000
};

typedef struct sm_verifier {
    sm_url_results results; /* filled by the caller */
    bool accepted[SM_STATUS_COUNT];
    sm_scope *scope; /* the caller adds the sites of the crawl */
    sm_scope_view *view;
    sm_mounts mounts;
    sm_patterns ignored;
    pcre2_match_data *match;
    sm_arena arena;
    sm_arena scratch;
    bool failed; /* memory ran out, so a verdict may be wrong */
} sm_verifier;

/* sm_verifier_deinit must follow, also after a failure. */
sm_status sm_verifier_init(sm_verifier *self, const sm_config *config, sm_list accept,
                           sm_error *error);
void sm_verifier_deinit(sm_verifier *self);

/* True if the link is fine whatever the rest of the crawl brings. */
bool sm_verifier_knows_fine(sm_verifier *self, const sm_pending_link *link);

/* The verdict on a link, once the crawl has ended. */
sm_link_result sm_verify_link(sm_verifier *self, const sm_pending_link *link);

bool sm_verifier_is_external(sm_verifier *self, uint32_t url);

/* Applies --ignore to what the engine never sees: fragments and invalid URLs. */
bool sm_verifier_ignores(sm_verifier *self, sm_str url);

#endif
