/* The writer that fills a graph. */
#include <stdlib.h>

#include "analyse/graph/layout.h"
#include "base/error.h"
#include "page/directives.h"
#include "page/predicates.h"
#include "parse/url/url.h"

static sm_status check_memory(const sm_graph *graph, sm_error *error)
{
    bool failed = sm_url_table_failed(&graph->nodes) || graph->texts.failed ||
                  graph->edges.failed || graph->starts.failed || graph->links.failed ||
                  graph->link_ids.failed || graph->content_ids.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

/* SM_NO_NODE if the URL is absent or memory ran out. Nodes may move. */
static sm_node_id node_for(sm_graph *graph, sm_str url)
{
    return sm_url_table_add(&graph->nodes, url);
}

static void mark_internal(sm_node *node)
{
    if (node->kind == SM_NODE_EXTERNAL)
        node->kind = SM_NODE_LINKED;
}

static void mark_start(sm_graph *graph, sm_node_id id)
{
    if (id == SM_NO_NODE || sm_graph_nodes(graph)[id].start)
        return;
    sm_graph_nodes(graph)[id].start = true;
    mark_internal(&sm_graph_nodes(graph)[id]);
    sm_buf_append(&graph->starts, &id, sizeof id);
}

/* Adds cleared bits for up to `count` edges, and returns their end. NULL when memory ran out. */
static uint8_t *begin_edges(sm_graph *graph, size_t count)
{
    size_t size = count / 8 + 1;
    uint8_t *bits = sm_buf_push(&graph->edges, size);
    return bits ? (uint8_t *)memset(bits, 0, size) + size : NULL;
}

static void end_edges(sm_graph *graph, sm_node_id source, const sm_node_id *targets, size_t count)
{
    sm_node *node = &sm_graph_nodes(graph)[source];
    node->edge_offset = graph->edges.len;
    node->edge_count = (uint32_t)count;
    graph->edge_count += count;
    sm_targets_pack(&graph->edges, targets, count);
}

static void add_redirect_edge(sm_graph *graph, sm_node_id source, sm_node_id target)
{
    uint8_t *bits = begin_edges(graph, 1);
    if (!bits)
        return;
    bits[-1] = 1;
    end_edges(graph, source, &target, 1);
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(sm_node_id));
}

/* The targets that a further link leads to from the content, sorted. */
static sm_node_list more_content_targets(sm_graph *graph, const sm_page *page)
{
    graph->content_ids.len = 0;
    for (size_t i = 0; i < page->more_link_count; i++) {
        if (!sm_link_is_in_content(&page->more_links[i]))
            continue;
        sm_node_id id = sm_graph_find(graph, page->more_links[i].url);
        sm_buf_append(&graph->content_ids, &id, sizeof id);
    }
    sm_node_list ids = sm_node_list_of(&graph->content_ids);
    if (ids.count)
        qsort(graph->content_ids.data, ids.count, sizeof *ids.ids, compare_ids);
    return ids;
}

/* A node is touched only when it is new: each touch would be a cache miss. */
static void add_link_edges(sm_graph *graph, sm_node_id source, const sm_page *page)
{
    sm_buf_reset(&graph->links);
    sm_str *urls = (sm_str *)sm_buf_reserve(&graph->links, page->link_count * sizeof *urls);
    sm_node_id *ids =
        (sm_node_id *)sm_buf_reserve(&graph->link_ids, page->link_count * sizeof *ids);
    if (!urls || !ids)
        return;
    for (size_t i = 0; i < page->link_count; i++)
        urls[i] = sm_link_is_http(&page->links[i]) ? page->links[i].url : SM_ABSENT;
    uint32_t known = sm_graph_node_count(graph);
    sm_url_table_add_all(&graph->nodes, urls, page->link_count, ids);

    sm_node_list more = more_content_targets(graph, page);
    uint8_t *bits = begin_edges(graph, page->link_count);
    if (!bits)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        if (ids[i] == SM_NO_NODE || ids[i] == source)
            continue;
        if (ids[i] >= known && sm_link_is_internal(&page->links[i]))
            mark_internal(&sm_graph_nodes(graph)[ids[i]]);
        if (sm_link_is_in_content(&page->links[i]) ||
            (more.count && bsearch(&ids[i], more.ids, more.count, sizeof *ids, compare_ids)))
            *(bits - 1 - kept / 8) |= 1U << kept % 8;
        ids[kept++] = ids[i];
    }
    end_edges(graph, source, ids, kept);
}

/* The crawl may have read the directives as another agent, which shows only in `indexable`. */
static bool is_noindex(const sm_page *page)
{
    if (page->indexable)
        return false;
    sm_page without_directives = *page;
    without_directives.meta_robots = without_directives.x_robots_tag = SM_ABSENT;
    return sm_page_is_indexable(&without_directives, NULL) || sm_page_is_noindex(page, NULL);
}

static void copy_record(sm_graph *graph, const sm_page *page, sm_node *node)
{
    node->recorded = true;
    node->status = (uint16_t)page->status;
    node->depth = page->depth;
    node->bytes = page->bytes;
    node->ms = page->ms;
    node->html = sm_page_is_html(page);
    node->noindex = is_noindex(page);
    node->indexable = page->indexable;
    node->found_on = sm_graph_find(graph, page->found_on);
    node->title = sm_interner_add(&graph->texts, page->title);
    node->content_type = sm_interner_add(&graph->texts, page->content_type);
    node->error_kind = sm_interner_add(&graph->texts, page->error_kind);
    node->error_message = sm_interner_add(&graph->texts, page->error_message);
}

static sm_status on_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    sm_graph *graph = self;
    sm_node_id id = node_for(graph, page->url);
    if (id == SM_NO_NODE || sm_graph_nodes(graph)[id].recorded)
        return check_memory(graph, error);

    sm_node_id redirect = node_for(graph, page->redirect);
    sm_node_id canonical = node_for(graph, page->canonical);
    if (redirect == SM_NO_NODE)
        add_link_edges(graph, id, page);
    else if (redirect != id)
        add_redirect_edge(graph, id, redirect);

    sm_node *node = &sm_graph_nodes(graph)[id];
    node->redirect = redirect;
    node->canonical = canonical;
    copy_record(graph, page, node);
    if (page->link_count)
        mark_internal(node); /* pages of other sites are never read */
    if (!page->found_on.ptr && page->depth == 0 && !node->listed)
        mark_start(graph, id); /* a pages file alone comes without seeds */
    return check_memory(graph, error);
}

static sm_status on_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_graph *graph = self;
    sm_node_id id = node_for(graph, skip->url);
    if (id != SM_NO_NODE && !sm_graph_nodes(graph)[id].recorded) {
        sm_node *node = &sm_graph_nodes(graph)[id];
        node->skip = (uint8_t)skip->reason;
        node->found_on = sm_graph_find(graph, skip->found_on);
        mark_internal(node);
    }
    return check_memory(graph, error);
}

static sm_status on_seed(void *self, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    sm_graph *graph = self;
    if (seed->kind != SM_SEED_START && seed->kind != SM_SEED_HOST && seed->kind != SM_SEED_ENTRY)
        return SM_OK;
    sm_node_id id = node_for(graph, seed->url);
    if (id == SM_NO_NODE)
        return check_memory(graph, error);
    if (seed->kind == SM_SEED_START)
        mark_start(graph, id);
    else if (seed->kind == SM_SEED_HOST)
        mark_internal(&sm_graph_nodes(graph)[id]);
    else
        sm_graph_nodes(graph)[id].listed = true;
    return check_memory(graph, error);
}

static sm_status on_start(void *self, const sm_crawl_info *info, sm_error *error)
{
    for (size_t i = 0; i < info->start_urls.count; i++)
        mark_start(self, node_for(self, sm_str_of(info->start_urls.items[i])));
    return check_memory(self, error);
}

static sm_str site_of(const sm_graph *graph, sm_node_id id)
{
    sm_url url;
    return sm_url_split(sm_graph_url(graph, id), &url) ? sm_url_site(&url) : SM_ABSENT;
}

/* Redirects, canonicals and sitemaps do not say whether a URL is internal, but its site does. */
static bool assign_kinds(sm_graph *graph)
{
    sm_node *nodes = sm_graph_nodes(graph);
    uint32_t count = sm_graph_node_count(graph);
    SM_SCOPED(sm_interner) sites = {0};
    for (sm_node_id id = 0; id < count; id++) {
        if (nodes[id].kind != SM_NODE_EXTERNAL)
            sm_interner_add(&sites, site_of(graph, id));
    }
    for (sm_node_id id = 0; id < count; id++) {
        sm_node *node = &nodes[id];
        if (node->kind == SM_NODE_EXTERNAL &&
            sm_interner_find(&sites, site_of(graph, id)) == SM_NOT_INTERNED)
            continue;
        if (node->recorded) {
            node->kind = SM_NODE_CRAWLED;
            node->skip = SM_SKIP_NONE;
        } else {
            node->kind = node->skip ? SM_NODE_SKIPPED : SM_NODE_LINKED;
        }
    }
    return !sites.failed;
}

static sm_status on_finish(void *self, const sm_stats *stats, sm_error *error)
{
    sm_graph *graph = self;
    graph->stats = *stats;
    bool done =
        check_memory(graph, NULL) == SM_OK && assign_kinds(graph) && sm_graph_make_derived(graph);
    done = done && sm_graph_find_paths(graph);
    return done ? SM_OK : sm_fail_memory(error);
}

sm_writer sm_graph_writer(sm_graph *graph)
{
    static const sm_writer_ops ops = {
        .start = on_start,
        .page = on_page,
        .skip = on_skip,
        .seed = on_seed,
        .finish = on_finish,
    };
    return (sm_writer){&ops, graph};
}
