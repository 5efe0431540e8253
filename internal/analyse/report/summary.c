#include "analyse/report/summary.h"

#include <inttypes.h>
#include <stdio.h>

static void add_caveat(sm_summary *summary, const char *sentences)
{
    snprintf(summary->caveats[summary->caveat_count++], SM_CAVEAT_BYTES, "%s", sentences);
}

static void add_caveats(sm_summary *summary, sm_ending ending, bool cut_by_depth)
{
    if (ending != SM_END_COMPLETE)
        snprintf(summary->caveats[summary->caveat_count++], SM_CAVEAT_BYTES,
                 "This crawl %s incomplete: %s.", ending == SM_END_UNKNOWN ? "may be" : "is",
                 sm_why_incomplete(ending));
    if (cut_by_depth)
        add_caveat(summary,
                   "Pages beyond the depth limit were left out, so the picture is incomplete.");
    summary->complete = !summary->caveat_count;
    if (cut_by_depth || (!summary->complete && ending != SM_END_UNKNOWN))
        add_caveat(summary,
                   "Links on the missing pages are unknown: there may be more broken links and "
                   "in-links than shown, and fewer orphans and clicks. PageRank covers the crawled "
                   "part alone.");
}

sm_summary sm_summarise(const sm_facts *facts)
{
    sm_summary summary = {0};
    add_caveats(&summary, sm_graph_stats(facts->graph)->ending, facts->counts.too_deep);
    if (facts->counts.in_traps)
        snprintf(summary.caveats[summary.caveat_count++], SM_CAVEAT_BYTES,
                 "The trap guard left out %" PRIu64
                 " of the linked URLs, so whether they are broken "
                 "is unknown. '--list families' shows why, and how to crawl them.",
                 facts->counts.in_traps);
    if (facts->coverage.older_pages && facts->coverage.newer_pages)
        add_caveat(&summary, "Part of this crawl was stored by version 0.1, so the content and "
                             "link regions of those pages were not looked at.");
    return summary;
}
