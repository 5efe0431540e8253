#include "crawl/policy/probes.h"

/* A good page may change, but not into what other URLs have just given. */
static bool has_turned(const sm_probes *probes, const sm_known_pages *known,
                       const sm_evidence *reply, bool is_grouped)
{
    if (reply->type != SM_TYPE_PAGE)
        return reply->type != SM_TYPE_FILE && reply->type != SM_TYPE_NONE;
    return probes->wanted_signature && reply->signature != probes->wanted_signature &&
           (is_grouped || sm_known_pages_saw(known, reply, probes->wanted_counts));
}

sm_probe_result sm_probes_note(sm_probes *probes, const sm_known_pages *known,
                               const sm_evidence *reply, bool is_grouped, sm_outage *outage)
{
    if (!has_turned(probes, known, reply, is_grouped)) {
        if (++probes->passed < probes->needed)
            return SM_PROBE_AGAIN;
        outage->until_us = outage->until_us == INT64_MAX ? reply->sent_us : outage->until_us;
        return SM_PROBE_DONE;
    }
    /* The page may have been deleted, so the next probe takes another. */
    if (known->good_count > 1)
        probes->page = probes->page % (known->good_count - 1) + 1;
    probes->passed = 0;
    bool is_first = !probes->has_failed;
    probes->has_failed = true;
    /* A notice in place of a good page discredits the others, even if the site is back at once. */
    if (is_first && reply->type != SM_TYPE_PAGE)
        return SM_PROBE_AGAIN;
    if (outage->until_us != INT64_MAX)
        *outage = (sm_outage){known->confirmed_us, reply->received_us, INT64_MAX};
    probes->needed = 1;
    return is_first ? SM_PROBE_AGAIN : SM_PROBE_AWAY;
}
