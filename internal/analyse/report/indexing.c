/* The site as a search engine meets it: sitemaps, titles, noindex and canonicals. */
#include <stdlib.h>

#include "analyse/report/cells.h"
#include "analyse/report/tables.h"

static bool is_page(const sm_node *node)
{
    return node->kind == SM_NODE_CRAWLED && node->html && node->status == 200 &&
           !sm_node_failed(node);
}

static bool has_other_canonical(const sm_graph *graph, sm_node_id id)
{
    sm_node_id canonical = sm_graph_node(graph, id)->canonical;
    return canonical != SM_NO_NODE && canonical != id;
}

static bool is_indexable(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->kind == SM_NODE_CRAWLED && node->indexable;
}

static bool is_orphan(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->listed && node->kind != SM_NODE_EXTERNAL &&
           sm_graph_clicks(graph, id) == SM_UNREACHABLE;
}

static void collect_orphans(sm_query *query)
{
    sm_collect_nodes(query, is_orphan);
}

const sm_table sm_orphans_table = {
    .name = "orphans",
    .title = "Sitemap orphans",
    .kind = SM_TABLE_PROBLEMS,
    .needs_sitemap = true,
    .collect = collect_orphans,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label}},
};

static bool is_unlisted(const sm_graph *graph, sm_node_id id)
{
    return !sm_graph_node(graph, id)->listed && is_indexable(graph, id);
}

static void collect_unlisted(sm_query *query)
{
    sm_collect_nodes(query, is_unlisted);
}

const sm_table sm_unlisted_table = {
    .name = "not-in-sitemap",
    .title = "Indexable pages not in the sitemap",
    .kind = SM_TABLE_PROBLEMS,
    .needs_sitemap = true,
    .collect = collect_unlisted,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "url", .get = sm_cell_label}},
};

static bool is_bad_entry(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->listed &&
           (sm_node_failed(node) || node->redirect != SM_NO_NODE || node->skip == SM_SKIP_ROBOTS);
}

static void collect_bad_entries(sm_query *query)
{
    sm_collect_nodes(query, is_bad_entry);
}

static sm_cell entry_problem_cell(sm_query *query, const sm_row *row)
{
    const sm_node *node = sm_row_node(query, row);
    if (sm_node_failed(node))
        return sm_text_cell(SM_STR("broken"));
    return sm_text_cell(node->skip ? SM_STR("forbidden by robots.txt") : SM_STR("redirects"));
}

const sm_table sm_bad_entries_table = {
    .name = "bad-sitemap-entries",
    .title = "Sitemap entries that give no page",
    .kind = SM_TABLE_PROBLEMS,
    .needs_sitemap = true,
    .collect = collect_bad_entries,
    .columns = {{.name = "problem", .get = entry_problem_cell},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label}},
};

static bool lacks_title(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return is_page(node) && sm_graph_text(graph, node->title).len == 0;
}

static void collect_missing_titles(sm_query *query)
{
    sm_collect_nodes(query, lacks_title);
}

const sm_table sm_missing_titles_table = {
    .name = "missing-titles",
    .title = "Missing titles",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_missing_titles,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "url", .get = sm_cell_label}},
};

/* A row's key is the first page with its title, and `members` leads from each to the next. */
static void collect_duplicate_titles(sm_query *query)
{
    const sm_graph *graph = query->graph;
    uint32_t text_count = sm_graph_text_count(graph);
    struct {
        sm_node_id first;
        uint32_t count;
    } *uses = sm_query_calloc(query, text_count, sizeof *uses);
    if (!uses)
        return;
    for (sm_node_id id = sm_graph_node_count(graph); id-- > 0;) {
        if (!is_indexable(graph, id) || lacks_title(graph, id))
            continue;
        sm_text_id title = sm_graph_node(graph, id)->title;
        query->members[id] = uses[title].count++ ? uses[title].first : SM_NO_NODE;
        uses[title].first = id;
    }
    for (sm_text_id title = 0; title < text_count; title++) {
        if (uses[title].count > 1)
            sm_query_add(query, (sm_row){.weight = uses[title].count,
                                         .label = sm_graph_text(graph, title),
                                         .key = uses[title].first});
    }
    free(uses);
}

static sm_cell group_cell(sm_query *query, const sm_row *row)
{
    query->pages.len = 0;
    for (sm_node_id id = row->key; id != SM_NO_NODE; id = query->members[id])
        sm_buf_append(&query->pages, &id, sizeof id);
    return sm_pages_cell(query);
}

const sm_table sm_duplicate_titles_table = {
    .name = "duplicate-titles",
    .title = "Duplicate titles",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_duplicate_titles,
    .columns = {{.name = "pages", .get = sm_cell_weight},
                {.name = "title", .get = sm_cell_label},
                {.name = "urls", .get = group_cell, .below = "on"}},
};

/* The gravest way in which a page contradicts itself, its canonical or the sitemap; or NULL. */
static const char *conflict_of(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    if (node->kind != SM_NODE_CRAWLED || node->status != 200)
        return NULL;
    if (node->noindex && node->listed)
        return "noindex, yet in the sitemap";
    if (!has_other_canonical(graph, id))
        return NULL;
    const sm_node *canonical = sm_graph_node(graph, node->canonical);
    if (node->noindex)
        return "noindex, yet names a canonical";
    if (sm_node_failed(canonical))
        return "canonical is broken";
    if (canonical->redirect != SM_NO_NODE)
        return "canonical redirects";
    if (canonical->noindex)
        return "canonical is noindex";
    if (canonical->skip == SM_SKIP_ROBOTS)
        return "canonical is forbidden by robots.txt";
    if (has_other_canonical(graph, node->canonical))
        return "canonical names another canonical";
    if (canonical->kind == SM_NODE_LINKED && !canonical->listed &&
        !sm_graph_in(graph, node->canonical).count)
        return "nothing links to the canonical";
    return node->listed ? "not canonical, yet in the sitemap" : NULL;
}

static bool has_conflict(const sm_graph *graph, sm_node_id id)
{
    return conflict_of(graph, id) != NULL;
}

static void collect_conflicts(sm_query *query)
{
    sm_collect_nodes(query, has_conflict);
}

static sm_cell conflict_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_str_of(conflict_of(query->graph, row->key)));
}

static sm_cell canonical_cell(sm_query *query, const sm_row *row)
{
    return sm_text_cell(sm_graph_url(query->graph, sm_row_node(query, row)->canonical));
}

const sm_table sm_conflicts_table = {
    .name = "conflicts",
    .title = "Noindex and canonical conflicts",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_conflicts,
    .columns = {{.name = "problem", .get = conflict_cell},
                {.name = "url", .get = sm_cell_label},
                {.name = "canonical", .get = canonical_cell, .below = "canonical"}},
};

static bool is_noindex(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->kind == SM_NODE_CRAWLED && node->status == 200 && node->noindex;
}

static void collect_noindex(sm_query *query)
{
    sm_collect_nodes(query, is_noindex);
}

const sm_table sm_noindex_table = {
    .name = "noindex",
    .title = "Noindex pages",
    .kind = SM_TABLE_FACTS,
    .collect = collect_noindex,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "url", .get = sm_cell_label}},
};
