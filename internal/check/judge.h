/* The verdict on one link, from what the ledger says of its target. */
#ifndef SM_CHECK_JUDGE_H
#define SM_CHECK_JUDGE_H

#include "check/ledger.h"
#include "net/mount/mount.h"
#include "scope/patterns.h"
#include "scope/scope.h"

typedef enum sm_link_verdict {
    SM_IS_FINE,
    SM_IS_UNCHECKED,
    SM_IS_UNVERIFIED,
    SM_IS_BROKEN,
} sm_link_verdict;

typedef struct sm_ruling {
    sm_link_verdict verdict;
    sm_str reason;
    uint32_t end; /* the URL where the redirects end */
    bool is_about_fragment;
} sm_ruling;

enum {
    SM_STATUS_COUNT = 1000
};

typedef struct sm_judge {
    sm_ledger *ledger;
    bool checks_fragments;
    bool accepted[SM_STATUS_COUNT];
    sm_scope *scope; /* its owner adds the sites of the crawl */
    sm_scope_view *view;
    sm_mounts mounts;
    sm_patterns ignored;
    pcre2_match_data *match;
    sm_arena arena;
    sm_arena scratch;
    bool failed; /* memory ran out, so a ruling may be wrong */
} sm_judge;

/* sm_judge_deinit must follow, also after a failure. */
sm_status sm_judge_init(sm_judge *judge, sm_ledger *ledger, const sm_config *config, sm_list accept,
                        sm_error *error);
void sm_judge_deinit(sm_judge *judge);

/* A quick test that may be made during the crawl. False decides nothing. */
bool sm_judge_is_plainly_fine(sm_judge *judge, uint32_t target, sm_str fragment);

/* After the crawl. `fragment` may be absent. */
sm_ruling sm_judge_link(sm_judge *judge, uint32_t target, sm_str fragment);

/* The engine never sees fragments and invalid URLs, so patterns get a second chance here. */
bool sm_judge_ignores(sm_judge *judge, sm_str url);

#endif
