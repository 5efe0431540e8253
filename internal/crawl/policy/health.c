#include "crawl/policy/health.h"

#include <stdlib.h>

enum {
    /* So many held replies of a group call for a retest. Each test that they pass raises it. */
    FIRST_BATCH = 16,
    LARGEST_BATCH = 512,
    /* So many doubted replies with no good one in between call for a probe. */
    FIRST_DOUBTS = 8,
    MOST_DOUBTS = 128,
    /* So many are enough when no more will come, unless they are too short to be told apart. */
    LAST_DOUBTS = 4,
    TELLING_WORDS = 6,
    /* A lone reply that is seldom a refusal is worth one probe for so many good replies. */
    GOOD_REPLIES_PER_PROBE = 32,

    /* A group that load explained once is believed after so many retests say otherwise. */
    RETESTS_TO_CLEAR = 3,
    REFUSALS_BEFORE_RETEST = 3,
    /* A page that brings the server down each time must not be requested without end. */
    MOST_REFUSALS = 12,

    /* A gate or a limit shows early. After so many tries, small groups are not worth a test. */
    EARLY_TESTS = 4,
    SMALL_BATCH = 2,

    BATCH_WAIT_US = 2000000,
    LOST_RETEST_US = 1000000,
};

typedef sm_reply_group group;

sm_health *sm_health_new(void)
{
    return calloc(1, sizeof(sm_health));
}

void sm_health_free(sm_health *health)
{
    if (!health)
        return;
    sm_known_pages_deinit(&health->known);
    free(health);
}

static group *find_group(sm_health *health, uint32_t signature)
{
    for (group *it = health->groups; signature && it < health->groups + SM_REPLY_GROUPS; it++) {
        if (it->signature == signature)
            return it;
    }
    return NULL;
}

/* A new group replaces the one that has been unused for longest. */
static group *open_group(sm_health *health, uint32_t signature, int64_t now_us)
{
    group *found = find_group(health, signature);
    if (!found) {
        found = health->groups;
        for (group *it = found; it < health->groups + SM_REPLY_GROUPS; it++)
            found = it->used_us < found->used_us ? it : found;
        *found = (group){.signature = signature, .batch = FIRST_BATCH};
    }
    found->used_us = now_us;
    return found;
}

void sm_health_recall(sm_health *health, const sm_evidence *evidence, sm_str url)
{
    health->good_replies++;
    sm_known_pages_accept(&health->known, evidence, url, true);
    sm_known_pages_promote(&health->known);
}

bool sm_health_has_good_page(const sm_health *health)
{
    return health->known.good_count && !health->has_given_up;
}

static void confirm(sm_health *health, int64_t sent_us)
{
    health->known.confirmed_us = SM_MAX(health->known.confirmed_us, sent_us);
    if (sent_us >= health->doubted_us)
        health->doubts = 0;
}

static bool begin(sm_health *health, sm_experiment next, uint32_t signature, int64_t now_us)
{
    if (health->experiment != SM_EXPERIMENT_NONE)
        return false;
    health->experiment = next;
    health->experiment_us = now_us;
    health->tested_signature = signature;
    return true;
}

static bool is_trusted(const group *alike)
{
    return alike && alike->tested_us && !alike->load_signs;
}

static sm_verdict hold_for_probe(sm_health *health, const sm_evidence *evidence, bool ends_test,
                                 int64_t now_us)
{
    if (!begin(health, SM_EXPERIMENT_PROBE_WANTED, ends_test ? evidence->signature : 0, now_us))
        return SM_VERDICT_HOLD;
    if (health->known.candidate_is_unique)
        sm_known_pages_promote(&health->known);
    bool may_be_limit = !is_trusted(find_group(health, evidence->signature));
    bool is_refusal = evidence->type == SM_TYPE_FAILURE && !evidence->broke_off;
    health->probes = (sm_probes){.page = health->known.latest_good,
                                 .needed = 1 + (may_be_limit && is_refusal && evidence->is_retest),
                                 .is_alone = may_be_limit};
    return SM_VERDICT_HOLD;
}

static sm_verdict test(sm_health *health, const sm_evidence *evidence, int64_t now_us)
{
    if (!evidence->is_testable)
        return hold_for_probe(health, evidence, true, now_us);
    return begin(health, SM_EXPERIMENT_RETEST, evidence->signature, now_us) ? SM_VERDICT_RETEST
                                                                            : SM_VERDICT_HOLD;
}

static bool is_test_due(const sm_health *health, const group *alike, const sm_evidence *evidence,
                        bool is_last_call)
{
    if (evidence->type == SM_TYPE_FAILURE && evidence->is_testable && !alike->tested_us)
        return true;
    /* Dead links are common, and seldom anything else. */
    uint32_t held = evidence->type == SM_TYPE_ABSENCE ? alike->held / 2 : alike->held;
    bool may_be_notice = evidence->type == SM_TYPE_REDIRECT || evidence->type == SM_TYPE_ABSENCE ||
                         (evidence->has_title && evidence->words <= SM_SHORT_PAGE_WORDS);
    bool is_early = may_be_notice && !alike->tested_us && health->passed_tests < EARLY_TESTS;
    return held >= alike->batch || (is_last_call && held >= (is_early ? SMALL_BATCH : FIRST_BATCH));
}

static bool is_suspect(const sm_health *health, const sm_evidence *evidence)
{
    return evidence->type == SM_TYPE_PAGE && evidence->counts == health->known.suspect_counts;
}

static bool is_terse(const sm_health *health, const sm_evidence *evidence)
{
    return evidence->words < (health->known.good[health->known.latest_good].words + 1) / 2;
}

/* For a reply that nothing has confirmed, when nothing else will. */
static bool is_worth_probe(sm_health *health, const sm_evidence *evidence)
{
    bool is_repeat = find_group(health, evidence->signature) || is_suspect(health, evidence);
    uint32_t enough = evidence->words >= TELLING_WORDS ? LAST_DOUBTS : FIRST_BATCH;
    if (evidence->type == SM_TYPE_FAILURE || (is_repeat && health->doubts >= enough))
        return true;
    return health->good_replies >= GOOD_REPLIES_PER_PROBE &&
           (evidence->type != SM_TYPE_PAGE || is_terse(health, evidence) || is_repeat);
}

/* A limit on concurrency refuses at once, with whatever status, while others are being served. */
static bool looks_refused(const sm_health *health, const sm_evidence *evidence)
{
    return evidence->signature && evidence->is_testable && evidence->type != SM_TYPE_FAILURE &&
           (evidence->type != SM_TYPE_REDIRECT || evidence->may_be_gate) &&
           sm_known_pages_were_overtaken(&health->known, evidence);
}

/* One test would not do: it may pick a dead link among refusals with the same status. */
static bool needs_own_test(const sm_health *health, const sm_evidence *evidence)
{
    return health->passed_tests < EARLY_TESTS && looks_refused(health, evidence);
}

static sm_verdict await_confirmation(sm_health *health, const sm_evidence *evidence, bool is_idle,
                                     int64_t now_us)
{
    bool is_confirmed = health->known.confirmed_us >= evidence->received_us;
    if ((is_confirmed || is_idle) && needs_own_test(health, evidence))
        return test(health, evidence, now_us);
    if (is_confirmed)
        return SM_VERDICT_ACCEPT;
    if (!is_idle || health->experiment != SM_EXPERIMENT_NONE)
        return SM_VERDICT_HOLD;
    return is_worth_probe(health, evidence) ? hold_for_probe(health, evidence, false, now_us)
                                            : SM_VERDICT_ACCEPT;
}

static sm_verdict judge_in_group(sm_health *health, const group *alike, const sm_evidence *evidence,
                                 bool is_idle, int64_t now_us)
{
    if ((alike->load_signs && evidence->is_testable) ||
        (alike->was_load && looks_refused(health, evidence)))
        return evidence->refusals < REFUSALS_BEFORE_RETEST ? SM_VERDICT_REFUSED
                                                           : test(health, evidence, now_us);
    if (alike->tested_us >= evidence->received_us)
        return needs_own_test(health, evidence) ? test(health, evidence, now_us)
                                                : SM_VERDICT_ACCEPT;
    if (evidence->will_retry && (alike->tested_us || !evidence->is_testable))
        return SM_VERDICT_ACCEPT;

    bool is_last_call = is_idle || now_us - evidence->received_us >= BATCH_WAIT_US;
    bool is_due =
        is_test_due(health, alike, evidence, is_last_call && (is_idle || !alike->tested_us));
    bool is_early = (!evidence->is_permanent || alike->held >= SMALL_BATCH) &&
                    !alike->gate_visited_us && health->gate_visits < EARLY_TESTS;
    if (evidence->may_be_gate && !alike->is_no_gate && alike->gate_visited_us <= alike->tested_us &&
        (is_due || is_early))
        return begin(health, SM_EXPERIMENT_GATE, alike->signature, now_us) ? SM_VERDICT_VISIT_GATE
                                                                           : SM_VERDICT_HOLD;
    if (is_due)
        return test(health, evidence, now_us);
    bool is_being_tested =
        health->experiment != SM_EXPERIMENT_NONE && health->tested_signature == alike->signature;
    if (is_being_tested || !is_last_call)
        return SM_VERDICT_HOLD;
    return await_confirmation(health, evidence, is_idle, now_us);
}

static bool was_away(const sm_health *health, const sm_evidence *evidence)
{
    return evidence->received_us > health->outage.from_us &&
           evidence->sent_us < health->outage.until_us;
}

static sm_verdict judge(sm_health *health, const sm_evidence *evidence, bool is_idle,
                        int64_t now_us)
{
    if (!sm_health_has_good_page(health) || evidence->refusals >= MOST_REFUSALS)
        return SM_VERDICT_ACCEPT;
    if (was_away(health, evidence))
        return SM_VERDICT_REFUSED;
    const group *alike = find_group(health, evidence->signature);
    /* A URL is repeated only once, so it waits for all the cookies of a visit. */
    if (evidence->may_be_gate && evidence->sent_us < health->gate_passed_us &&
        evidence->signature != health->gate_signature && !evidence->refusals &&
        !(alike && alike->is_no_gate))
        return health->experiment == SM_EXPERIMENT_GATE ? SM_VERDICT_HOLD : SM_VERDICT_REPEAT;
    if (evidence->is_retest && evidence->signature == evidence->earlier_signature) {
        if (health->probed_us < evidence->received_us)
            return hold_for_probe(health, evidence, true, now_us);
        return alike && alike->needs_second_test ? test(health, evidence, now_us)
                                                 : SM_VERDICT_ACCEPT;
    }
    if (alike)
        return judge_in_group(health, alike, evidence, is_idle, now_us);
    /* A limit may redirect to a waiting room, while other requests are still answered. */
    if (evidence->may_be_gate && !evidence->is_permanent && !is_idle &&
        now_us - evidence->received_us < BATCH_WAIT_US)
        return SM_VERDICT_HOLD;
    return await_confirmation(health, evidence, is_idle, now_us);
}

sm_verdict sm_health_review(sm_health *health, sm_evidence *evidence, sm_str url, bool is_idle,
                            int64_t now_us)
{
    /* The URL of a retest may have been skipped, or have gone to another process. */
    if (is_idle && health->experiment == SM_EXPERIMENT_RETEST &&
        now_us - health->experiment_us > LOST_RETEST_US)
        health->experiment = SM_EXPERIMENT_NONE;
    sm_verdict verdict = judge(health, evidence, is_idle, now_us);
    if (verdict == SM_VERDICT_HOLD || verdict == SM_VERDICT_VISIT_GATE)
        return verdict;

    group *alike = find_group(health, evidence->signature);
    evidence->may_be_true = alike && alike->tested_us && !was_away(health, evidence);
    evidence->wants_pause = evidence->type == SM_TYPE_FAILURE && alike && !alike->tested_us;
    if (evidence->is_counted && alike && alike->held)
        alike->held--;
    health->held_pages -= evidence->type == SM_TYPE_PAGE;
    /* If it was a notice after all, it must not make the next ones look ordinary. */
    bool is_in_doubt =
        health->known.confirmed_us < evidence->received_us && is_terse(health, evidence);
    if (verdict == SM_VERDICT_ACCEPT && evidence->type == SM_TYPE_PAGE && !is_in_doubt) {
        health->good_replies += !alike;
        sm_known_pages_accept(&health->known, evidence, url, !alike);
    }
    return verdict;
}

/* What the reply to a repeated request says of the reply before it. */
static void compare_with_earlier(sm_health *health, const sm_evidence *evidence)
{
    if (evidence->is_retest && health->experiment == SM_EXPERIMENT_RETEST)
        health->experiment = SM_EXPERIMENT_NONE;
    if (!evidence->earlier_signature)
        return;
    group *earlier = open_group(health, evidence->earlier_signature, evidence->received_us);
    if (evidence->signature == earlier->signature)
        earlier->load_signs -= evidence->is_retest && earlier->load_signs;
    else if (evidence->type != SM_TYPE_FAILURE)
        earlier->load_signs = RETESTS_TO_CLEAR;
    earlier->was_load |= earlier->load_signs;
}

sm_verdict sm_health_observe(sm_health *health, sm_evidence *evidence, sm_str url)
{
    int64_t now_us = evidence->received_us;
    compare_with_earlier(health, evidence);
    if (evidence->type == SM_TYPE_NONE)
        return SM_VERDICT_ACCEPT;
    bool is_repeat = sm_known_pages_note(&health->known, evidence);
    if (evidence->has_new_cookie) {
        health->gate_passed_us = now_us;
        health->gate_signature = evidence->signature;
    }
    sm_familiarity familiarity = sm_known_pages_classify(&health->known, evidence, is_repeat);
    if (familiarity != SM_UNFAMILIAR)
        confirm(health, evidence->sent_us);
    if (familiarity == SM_ORDINARY) {
        health->good_replies++;
        if (!is_repeat)
            sm_known_pages_accept(&health->known, evidence, url, true);
        return SM_VERDICT_ACCEPT;
    }
    group *alike = find_group(health, evidence->signature);
    if (alike || is_repeat || evidence->type == SM_TYPE_FAILURE) {
        alike = open_group(health, evidence->signature, now_us);
        alike->held++;
        evidence->will_retry |= alike->was_load && evidence->failures < 2 && !evidence->is_retest;
        alike->is_no_gate |= evidence->refusals && !evidence->earlier_signature;
        evidence->is_counted = true;
    }
    health->held_pages += evidence->type == SM_TYPE_PAGE;
    sm_verdict verdict = sm_health_review(health, evidence, url, false, now_us);
    if (familiarity == SM_PLAUSIBLE)
        return verdict;

    /* Replies that are not held for a test must not go on for ever either. */
    if (health->doubts == 0)
        health->doubted_us = now_us;
    bool escapes_tests = verdict != SM_VERDICT_HOLD && !is_trusted(alike);
    uint32_t most = !alike && is_suspect(health, evidence) ? FIRST_BATCH : MOST_DOUBTS;
    if (++health->doubts >= (escapes_tests ? FIRST_DOUBTS : most) &&
        sm_health_has_good_page(health))
        hold_for_probe(health, evidence, false, now_us);
    return verdict;
}

void sm_health_correct(sm_health *health, const sm_evidence *evidence, sm_feedback *feedback)
{
    if (evidence->type != SM_TYPE_FAILURE || !evidence->is_testable ||
        !sm_health_has_good_page(health))
        return;
    const group *alike = find_group(health, evidence->signature);
    if (!is_trusted(alike))
        feedback->reply = SM_REPLY_FAILED;
    else if (!alike->was_load)
        feedback->reply = SM_REPLY_ANSWERED;
    else
        feedback->reply =
            evidence->earlier_signature ? SM_REPLY_FAILED : SM_REPLY_REFUSED_OR_BROKEN;
}

void sm_health_note_gate(sm_health *health, bool was_visit, bool set_cookie, int64_t now_us)
{
    if (set_cookie) {
        health->gate_passed_us = now_us;
        health->gate_signature = 0;
    }
    if (!was_visit)
        return;
    open_group(health, health->tested_signature, now_us)->gate_visited_us = now_us;
    health->gate_visits++;
    health->experiment = SM_EXPERIMENT_NONE;
}

bool sm_health_take_probe(sm_health *health, bool *alone)
{
    if (health->experiment != SM_EXPERIMENT_PROBE_WANTED)
        return false;
    health->experiment = SM_EXPERIMENT_PROBE;
    *alone = health->probes.is_alone;
    return true;
}

sm_str sm_health_plan_probe(sm_health *health, bool *needs_body)
{
    /* HEAD is cheaper, but shows no notice, and some servers fail on it. */
    *needs_body = health->held_pages || health->probes.has_failed;
    const sm_good_page *good = &health->known.good[health->probes.page];
    health->probes.wanted_signature = good->signature;
    health->probes.wanted_counts = good->counts;
    return sm_buf_str(&good->url);
}

sm_probe_result sm_health_note_probe(sm_health *health, const sm_evidence *evidence,
                                     sm_feedback *feedback)
{
    /* The replies that it is about tell the pace, once they are judged. */
    feedback->reply = SM_REPLY_FAILED;
    sm_probe_result result =
        sm_probes_note(&health->probes, &health->known, evidence,
                       find_group(health, evidence->signature), &health->outage);
    if (health->outage.until_us == INT64_MAX)
        health->tested_signature = 0;
    if (result != SM_PROBE_DONE)
        return result;

    group *alike = find_group(health, health->tested_signature);
    /* The site may have come back just before the probe. Many notices would pass for pages. */
    if (alike) {
        health->passed_tests += !alike->needs_second_test;
        alike->needs_second_test =
            !alike->needs_second_test && !alike->tested_us && health->held_pages >= FIRST_BATCH;
    }
    if (alike && !alike->needs_second_test) {
        if (alike->was_load && !alike->tested_us)
            feedback->reply = SM_REPLY_CLEARED;
        alike->tested_us = evidence->sent_us;
        alike->batch = SM_MIN(4 * alike->batch, LARGEST_BATCH);
    }
    confirm(health, evidence->sent_us);
    if (health->probes.has_failed)
        health->known.latest_good = health->probes.page;
    health->probed_us = evidence->sent_us;
    health->good_replies = 0;
    health->experiment = SM_EXPERIMENT_NONE;
    return SM_PROBE_DONE;
}
