#include "analyse/report/summary.h"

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
    const sm_graph *graph = facts->graph;
    sm_summary summary = {0};
    bool cut_by_depth = false;
    for (sm_node_id id = 0, count = sm_graph_node_count(graph); id < count; id++) {
        const sm_node *node = sm_graph_node(graph, id);
        size_t links = sm_graph_in(graph, id).count;
        summary.sitemap_entries += node->listed;
        if (node->kind == SM_NODE_EXTERNAL) {
            summary.external += links > 0;
            summary.external_links += links;
            continue;
        }
        summary.internal_links += links;
        summary.crawled += node->kind == SM_NODE_CRAWLED;
        summary.errors += sm_node_failed(node);
        summary.skipped += node->kind == SM_NODE_SKIPPED;
        summary.unvisited += node->kind == SM_NODE_LINKED && (links || node->listed);
        cut_by_depth |= node->skip == SM_SKIP_DEPTH;
    }
    add_caveats(&summary, sm_graph_stats(graph)->ending, cut_by_depth);
    if (facts->coverage.older_pages && facts->coverage.newer_pages)
        add_caveat(&summary, "Part of this crawl was stored by version 0.1, so the content and "
                             "link regions of those pages were not looked at.");
    return summary;
}
