#include "crawl/policy/known_pages.h"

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

bool sm_known_pages_saw(const sm_known_pages *known, uint32_t signature)
{
    return signature && known->recent[slot_of(signature)] == signature;
}

bool sm_known_pages_note(sm_known_pages *known, const sm_evidence *evidence)
{
    bool is_repeat = sm_known_pages_saw(known, evidence->signature);
    known->recent[slot_of(evidence->signature)] = evidence->signature;
    /* The candidate may be the first of many notices, or a soft 404. */
    if (is_repeat && known->candidate.signature == evidence->signature)
        known->candidate_is_unique = false;
    return is_repeat;
}

bool sm_known_pages_is_ordinary(const sm_known_pages *known, const sm_evidence *evidence,
                                bool is_repeat)
{
    if (evidence->type != SM_TYPE_PAGE)
        return evidence->type == SM_TYPE_FILE;
    if (known->good_count == 0)
        return true;
    /* An application may send one page for every URL. */
    if (is_repeat)
        return !known->has_unique_good && evidence->signature == known->good[0].signature;
    uint32_t shape = evidence->shape % SM_PAGE_SHAPES;
    return evidence->words > SM_LONGEST_NOTICE_WORDS ||
           (known->shapes[shape / 64] >> shape % 64 & 1);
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

void sm_known_pages_accept(sm_known_pages *known, const sm_evidence *evidence, sm_str url,
                           bool is_unique)
{
    uint32_t shape = evidence->shape % SM_PAGE_SHAPES;
    if (is_unique)
        known->shapes[shape / 64] |= UINT64_C(1) << shape % 64;
    if (known->candidate_us <= evidence->sent_us)
        sm_known_pages_promote(known);
    if (known->candidate_us)
        return;

    sm_good_page *candidate = &known->candidate;
    sm_buf_reset(&candidate->url);
    sm_buf_add(&candidate->url, url);
    candidate->signature = evidence->signature;
    candidate->words = evidence->words;
    known->candidate_is_unique = is_unique;
    known->candidate_us = candidate->url.failed ? 0 : SM_MAX(evidence->received_us, 1);
    if (known->good_count == 0)
        sm_known_pages_promote(known);
}
