#include "report/summary.h"

static const char *const endings[SM_ENDING_COUNT] = {
    [SM_END_RUNNING] = "This crawl is incomplete: it is still running, or was cut off.",
    [SM_END_MAX_PAGES] = "This crawl is incomplete: it stopped at its page limit.",
    [SM_END_INTERRUPTED] = "This crawl is incomplete: it was interrupted.",
    [SM_END_NO_START_PAGE] = "This crawl is incomplete: no start URL gave a page.",
    [SM_END_SITE_AWAY] = "This crawl is incomplete: the site stopped answering.",
    [SM_END_FAILED] = "This crawl is incomplete: it ended with an error.",
    [SM_END_PARTIAL] = "This crawl is incomplete: it was shared, and has more folders than these.",
    [SM_END_UNKNOWN] = "This crawl may be incomplete: without crawl.json, how it ended is unknown.",
};

static void add_caveats(sm_summary *summary, sm_ending ending, bool cut_by_depth)
{
    const char **next = summary->caveats;
    if (endings[ending])
        *next++ = endings[ending];
    if (cut_by_depth)
        *next++ = "Pages beyond the depth limit were left out, so the picture is incomplete.";
    summary->complete = next == summary->caveats;
    if (cut_by_depth || (!summary->complete && ending != SM_END_UNKNOWN))
        *next++ = "Links on the missing pages are unknown: there may be more broken links and "
                  "in-links than shown, and fewer orphans and clicks. PageRank covers the crawled "
                  "part alone.";
    summary->caveat_count = (size_t)(next - summary->caveats);
}

sm_summary sm_summarise(const sm_graph *graph)
{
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
    return summary;
}
