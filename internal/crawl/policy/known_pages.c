#include "crawl/policy/known_pages.h"

enum {
    LONGEST_NOTICE_WORDS = 600,
    LATENCY_NOISE_US = 5000,
};

void sm_known_pages_deinit(sm_known_pages *known)
{
    for (size_t i = 0; i < SM_GOOD_PAGES; i++)
        sm_buf_deinit(&known->good[i].url);
    sm_buf_deinit(&known->candidate.url);
}

/* The lowest bit of a signature is always set. */
static size_t slot_of(uint32_t signature)
{
    return (signature >> 1) % SM_RECENT_SIGNATURES;
}

bool sm_known_pages_saw(const sm_known_pages *known, const sm_evidence *page, uint32_t except)
{
    return (page->signature && known->recent[slot_of(page->signature)] == page->signature) ||
           (page->counts != except && known->recent_counts[slot_of(page->counts)] == page->counts);
}

/* Says whether it was there already. */
static bool remember(uint32_t *recent, uint32_t signature)
{
    bool is_repeat = signature && recent[slot_of(signature)] == signature;
    recent[slot_of(signature)] = signature;
    return is_repeat;
}

static bool knows_shape(const sm_known_pages *known, uint32_t shape)
{
    uint32_t bit = (shape >> 1) % SM_PAGE_SHAPES;
    return known->shapes[bit / 64] >> bit % 64 & 1;
}

static void learn_shape(sm_known_pages *known, uint32_t shape)
{
    uint32_t bit = (shape >> 1) % SM_PAGE_SHAPES;
    known->shapes[bit / 64] |= UINT64_C(1) << bit % 64;
}

bool sm_known_pages_note(sm_known_pages *known, sm_evidence *evidence)
{
    known->replied_us = evidence->received_us;
    evidence->has_new_cookie = evidence->cookies && !knows_shape(known, evidence->cookies);
    if (evidence->has_new_cookie)
        learn_shape(known, evidence->cookies);
    bool is_repeat = remember(known->recent, evidence->signature);
    /* The candidate may be the first of many notices, or a soft 404. */
    if (is_repeat && known->candidate.signature == evidence->signature)
        known->candidate_is_unique = false;
    return is_repeat;
}

bool sm_known_pages_were_overtaken(const sm_known_pages *known, const sm_evidence *evidence)
{
    /* The start page alone may have been slow by chance. */
    return known->timed_count > 1 && evidence->wait_us + LATENCY_NOISE_US <= known->least_wait_us &&
           known->replied_us > evidence->received_us + LATENCY_NOISE_US &&
           !(evidence->type == SM_TYPE_PAGE && knows_shape(known, evidence->counts));
}

/* A notice has the links of the site's template at most, and perhaps one of its own. */
static bool has_few_links(const sm_known_pages *known, const sm_evidence *evidence)
{
    return evidence->links <= known->fewest_links + 1;
}

static bool may_be_notice(const sm_known_pages *known, const sm_evidence *evidence)
{
    return has_few_links(known, evidence) && evidence->words <= LONGEST_NOTICE_WORDS;
}

/* A notice's title may have the name in the URL too, but not in the words of the site's titles. */
static bool is_known_by_title(const sm_known_pages *known, const sm_evidence *evidence)
{
    return evidence->wording &&
           (!may_be_notice(known, evidence) || knows_shape(known, evidence->wording));
}

sm_familiarity sm_known_pages_classify(sm_known_pages *known, const sm_evidence *evidence,
                                       bool is_repeat)
{
    if (evidence->type != SM_TYPE_PAGE)
        return evidence->type == SM_TYPE_FILE ? SM_ORDINARY : SM_UNFAMILIAR;
    if (known->good_count == 0)
        return SM_ORDINARY;
    /* An application may send one page for every URL. */
    if (is_repeat)
        return !known->has_unique_good && evidence->signature == known->good[0].signature
                   ? SM_ORDINARY
                   : SM_UNFAMILIAR;
    if (is_known_by_title(known, evidence))
        return SM_ORDINARY;
    bool looks_usual = knows_shape(known, evidence->shape);
    if (looks_usual && (!may_be_notice(known, evidence) || knows_shape(known, evidence->counts)))
        return SM_ORDINARY;
    /* Notices that quote the URL or a request's id agree in nothing else. */
    if (!remember(known->recent_counts, evidence->counts))
        return looks_usual || evidence->words > SM_SHORT_PAGE_WORDS ? SM_PLAUSIBLE : SM_UNFAMILIAR;
    known->suspect_counts = evidence->counts;
    return SM_UNFAMILIAR;
}

void sm_known_pages_promote(sm_known_pages *known)
{
    if (!known->candidate_us)
        return;
    known->candidate_us = 0;
    if (!known->candidate_is_unique && known->has_unique_good)
        return;
    known->has_unique_good |= known->good_count && known->candidate_is_unique;
    known->latest_good = known->good_count ? known->latest_good % (SM_GOOD_PAGES - 1) + 1 : 0;
    known->good_count = SM_MAX(known->good_count, known->latest_good + 1);
    sm_good_page replaced = known->good[known->latest_good];
    known->good[known->latest_good] = known->candidate;
    known->candidate = replaced;
}

static void learn(sm_known_pages *known, const sm_evidence *evidence)
{
    const double rise = 1.0 / 16;
    known->fewest_links =
        known->good_count ? SM_MIN(known->fewest_links + rise, evidence->links) : evidence->links;
    /* Pages that are known by their titles must not make a notice of their size look usual. */
    if (is_known_by_title(known, evidence))
        return;
    if (evidence->wording)
        learn_shape(known, evidence->wording);
    learn_shape(known, evidence->shape);
    if (has_few_links(known, evidence))
        learn_shape(known, evidence->counts);
}

void sm_known_pages_accept(sm_known_pages *known, const sm_evidence *evidence, sm_str url,
                           bool is_unique)
{
    if (is_unique) {
        learn(known, evidence);
        if (!known->timed_count++ || evidence->wait_us < known->least_wait_us)
            known->least_wait_us = evidence->wait_us;
    }
    if (evidence->counts == known->suspect_counts)
        known->suspect_counts = 0;
    if (known->candidate_us <= evidence->sent_us)
        sm_known_pages_promote(known);
    if (known->candidate_us)
        return;

    sm_good_page *candidate = &known->candidate;
    sm_buf_reset(&candidate->url);
    sm_buf_add(&candidate->url, url);
    candidate->signature = evidence->signature;
    candidate->counts = evidence->counts;
    candidate->words = evidence->words;
    known->candidate_is_unique = is_unique;
    known->candidate_us = candidate->url.failed ? 0 : SM_MAX(evidence->received_us, 1);
    if (known->good_count == 0)
        sm_known_pages_promote(known);
}
