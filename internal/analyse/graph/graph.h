/*
 * A crawl as a link graph, compact enough for millions of pages: an edge takes about six bytes.
 *
 * Every http(s) URL that the crawl names is a node, numbered from 0 in the order met. The edges of
 * a page are its distinct links in document order, less any to itself; the one edge of a redirect
 * leads to its target. Assets are left out.
 *
 * Feed a graph through sm_graph_writer, or get one from sm_facts_load. It can be read once the
 * writer has finished, and what it hands out lives as long as it does.
 */
#ifndef SM_GRAPH_GRAPH_H
#define SM_GRAPH_GRAPH_H

#include "analyse/graph/targets.h"
#include "sitemapper/writer.h"

typedef struct sm_graph sm_graph;

typedef uint32_t sm_node_id;
#define SM_NO_NODE UINT32_MAX

/* Stands for a string: see sm_graph_text. Within one graph, equal strings have equal numbers. */
typedef uint32_t sm_text_id;
#define SM_NO_TEXT UINT32_MAX

#define SM_UNREACHABLE UINT32_MAX

typedef enum sm_node_kind {
    SM_NODE_LINKED,   /* internal and only named: still pending, nofollow, or a canonical */
    SM_NODE_CRAWLED,  /* internal, with a record */
    SM_NODE_SKIPPED,  /* internal, and not requested for the reason in `skip` */
    SM_NODE_EXTERNAL, /* on another site; it has a record only if links were being checked */
} sm_node_kind;

/* What a node lacks is zero, SM_NO_NODE or SM_NO_TEXT. */
typedef struct sm_node {
    uint64_t bytes;
    uint64_t edge_offset; /* for sm_graph_out */
    uint32_t edge_count;
    uint32_t depth; /* at discovery; sm_graph_clicks has the true one */
    uint32_t ms;
    sm_node_id redirect;
    sm_node_id canonical;
    sm_node_id found_on;
    sm_text_id title;
    sm_text_id content_type;
    sm_text_id error_kind;
    sm_text_id error_message;
    uint16_t status;
    uint8_t kind; /* sm_node_kind */
    uint8_t skip; /* sm_skip_reason */
    bool recorded : 1;
    bool start : 1;
    bool listed : 1; /* in a sitemap */
    bool html : 1;
    bool noindex : 1;
    bool indexable : 1;
} sm_node;

typedef struct sm_node_list {
    const sm_node_id *ids;
    size_t count;
} sm_node_list;

static inline sm_node_list sm_node_list_of(const sm_buf *ids)
{
    return (sm_node_list){(const sm_node_id *)ids->data, ids->len / sizeof(sm_node_id)};
}

sm_status sm_graph_new(sm_graph **out, sm_error *error);
void sm_graph_free(sm_graph *graph);

/* Borrowed: it has no `flush`, `destroy` or local state, and every other operation is set. */
sm_writer sm_graph_writer(sm_graph *graph);

/*
 * For the index: the arrays that are the whole of a ranked graph, a place for what only building
 * needs, and the step after which a graph whose arrays were filled from a file can be read.
 */
void sm_graph_list_arrays(sm_graph *graph, sm_buf **out);
void sm_graph_use_scratch(sm_graph *graph, const char *dir);
void sm_graph_restore(sm_graph *graph, const sm_stats *stats);

/* The counters that the writer finished with. */
const sm_stats *sm_graph_stats(const sm_graph *graph);
sm_node_list sm_graph_starts(const sm_graph *graph);

uint32_t sm_graph_node_count(const sm_graph *graph);
const sm_node *sm_graph_node(const sm_graph *graph, sm_node_id id);
sm_str sm_graph_url(const sm_graph *graph, sm_node_id id); /* absent for SM_NO_NODE */
sm_node_id sm_graph_find(const sm_graph *graph, sm_str url);

/* A node's URL up to the slash that ends its first `levels` folders, or as many as it has. */
sm_str sm_graph_folder(const sm_graph *graph, sm_node_id id, uint64_t levels);

sm_str sm_graph_text(const sm_graph *graph, sm_text_id id); /* absent for SM_NO_TEXT */

sm_targets sm_graph_out(const sm_graph *graph, sm_node_id id);
sm_node_list sm_graph_in(const sm_graph *graph, sm_node_id id); /* in rising order */

/*
 * Whether edge `index` of those that sm_graph_out gives is in the content: one of the page's links
 * to that target stands there. A redirect, and a link whose region is unknown, count as content.
 */
bool sm_graph_edge_is_content(const sm_graph *graph, sm_node_id source, uint32_t index);

/* How many of the edges to a node are in the content. */
uint32_t sm_graph_content_in_count(const sm_graph *graph, sm_node_id id);

/*
 * Whether it was requested only because pages load it: it is no working page, and no link,
 * redirect, sitemap or start URL connects it to the site.
 */
bool sm_graph_is_asset(const sm_graph *graph, sm_node_id id);

/* Whether it is SM_NODE_CRAWLED and no asset. */
bool sm_graph_is_ranked(const sm_graph *graph, sm_node_id id);

/* Where the redirects from a node end: itself if it has none, SM_NO_NODE if they loop. */
sm_node_id sm_graph_destination(const sm_graph *graph, sm_node_id id);

/* The fewest links from a start URL, or SM_UNREACHABLE. Redirects are free. */
uint32_t sm_graph_clicks(const sm_graph *graph, sm_node_id id);

/* The node before this one on a shortest path; SM_NO_NODE for a start or an unreachable node. */
sm_node_id sm_graph_previous(const sm_graph *graph, sm_node_id id);

/*
 * Works out PageRank over the ranked nodes and the edges between them, with a damping of
 * 0.85. Their ranks add up to 1. Until then, and for other nodes, sm_graph_rank gives 0.
 */
sm_status sm_graph_compute_ranks(sm_graph *graph, sm_error *error);
double sm_graph_rank(const sm_graph *graph, sm_node_id id);

/* "linked", "crawled", "skipped" or "external". */
const char *sm_node_kind_name(sm_node_kind kind);

/* Whether the request failed or was answered with an error. */
static inline bool sm_node_failed(const sm_node *node)
{
    return node->error_kind != SM_NO_TEXT || node->status >= 400;
}

/* Whether it redirects for good. */
static inline bool sm_node_moved(const sm_node *node)
{
    return node->redirect != SM_NO_NODE && (node->status == 301 || node->status == 308);
}

#endif
