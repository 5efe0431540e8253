/*
 * Whether a site is really answering. A reply may be true of its URL, or be what the site now says
 * to everything, or to whatever it has no room for. No status tells these apart, so experiments do.
 *
 * An ordinary page is accepted at once. Any other reply is held: a failure, a redirect, a page like
 * a recent one, and a page with a new shape, or few links and a new length, unless its title names
 * its URL as the site's titles do. Held replies that are alike form a group.
 *
 * - A good reply to a request sent later shows that the site was there.
 * - A *retest* asks for one URL of a group again, alone. Another answer means that load caused the
 *   group's replies: they are refusals, and their URLs are requested again at a lower pace.
 *   Replies that came much sooner than good ones are retested however few they are.
 * - After the same answer, a *probe* asks for a page that was good. If it still is, the group is
 *   accepted, and is tested ever more rarely. If not, the site is away until a probe succeeds, and
 *   what it said meanwhile counts for nothing.
 *
 * This does no I/O and takes no lock.
 */
#ifndef SM_POLICY_HEALTH_H
#define SM_POLICY_HEALTH_H

#include "crawl/policy/pace.h"
#include "crawl/policy/probes.h"

enum {
    SM_REPLY_GROUPS = 32
};

typedef struct sm_reply_group {
    uint32_t signature;
    uint32_t held;
    uint32_t batch;
    unsigned load_signs; /* while above 0, its replies are refusals */
    bool was_load;
    bool needs_second_test;
    int64_t tested_us; /* its replies until then are true; 0 before its first test */
    int64_t gate_visited_us;
    bool is_no_gate; /* its URLs redirect there whatever the cookies */
    int64_t used_us;
} sm_reply_group;

/* One experiment runs at a time. */
typedef enum sm_experiment {
    SM_EXPERIMENT_NONE,
    SM_EXPERIMENT_RETEST,
    SM_EXPERIMENT_GATE,
    SM_EXPERIMENT_PROBE_WANTED,
    SM_EXPERIMENT_PROBE,
} sm_experiment;

typedef struct sm_health {
    bool has_given_up; /* once the caller sets it, every reply is accepted */
    sm_known_pages known;
    sm_reply_group groups[SM_REPLY_GROUPS];
    uint32_t held_pages;

    int64_t probed_us; /* when the latest probe that passed was sent */
    int64_t gate_passed_us;
    uint32_t gate_signature; /* a cookie that comes with the redirect itself opens no gate */
    unsigned gate_visits;
    unsigned passed_tests;
    uint32_t doubts;       /* since the last good reply */
    int64_t doubted_us;    /* when the first of them came */
    uint32_t good_replies; /* since the last probe */
    sm_outage outage;      /* the latest */

    sm_experiment experiment;
    int64_t experiment_us;
    uint32_t tested_signature; /* what the experiment is about, or 0 */
    sm_probes probes;
} sm_health;

typedef enum sm_verdict {
    SM_VERDICT_ACCEPT,
    SM_VERDICT_HOLD,       /* until sm_health_review says otherwise */
    SM_VERDICT_VISIT_GATE, /* the same; follow the redirect, then call sm_health_note_gate */
    SM_VERDICT_REFUSED,    /* request it again, at a lower pace */
    SM_VERDICT_RETEST,     /* request it again, alone */
    SM_VERDICT_REPEAT,     /* request it again: the cookie that it lacked has come */
} sm_verdict;

/* NULL when memory ran out. */
sm_health *sm_health_new(void);
void sm_health_free(sm_health *health);

/* A page that an earlier run or another process found good. */
void sm_health_recall(sm_health *health, const sm_evidence *evidence, sm_str url);

/* Until it has a page to compare with, every reply is accepted. */
bool sm_health_has_good_page(const sm_health *health);

sm_verdict sm_health_observe(sm_health *health, sm_evidence *evidence, sm_str url);

/* For a held reply. `is_idle` says that no more evidence will come unless it is sought. */
sm_verdict sm_health_review(sm_health *health, sm_evidence *evidence, sm_str url, bool is_idle,
                            int64_t now_us);

/* Corrects what a failure's status suggests about the load, by what is known of such failures. */
void sm_health_correct(sm_health *health, const sm_evidence *evidence, sm_feedback *feedback);

/* The target of a possible cookie gate has answered, in a visit or as the end of a redirect. */
void sm_health_note_gate(sm_health *health, bool was_visit, bool set_cookie, int64_t now_us);

/* Ask after each verdict. If true, the caller must probe until told that it is done. */
bool sm_health_take_probe(sm_health *health, bool *alone);

/* The URL lasts until the next call that changes `health`. */
sm_str sm_health_plan_probe(sm_health *health, bool *needs_body);

sm_probe_result sm_health_note_probe(sm_health *health, const sm_evidence *evidence,
                                     sm_feedback *feedback);

#endif
