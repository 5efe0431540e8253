#include "analyse/view/dots.h"

#include <stdlib.h>

#include "analyse/report/tables.h"
#include "base/error.h"
#include "base/file.h"
#include "base/interner.h"

/* A grouped map has a fraction of the limit in dots of each kind. */
enum {
    RANKED_DIVISOR = 5,
    BROKEN_DIVISOR = 50,
    FOLDER_DIVISOR = 20,
    OTHER_DIVISOR = 2,
    MOST_OTHERS = 200000, /* on a map that is not grouped */
    DEEPEST_FOLDER = 8,
};

static void add_dot(sm_dots *dots, sm_node_id id, sm_str url)
{
    dots->dot_of[id] = dots->count;
    dots->next[id] = SM_NO_NODE;
    dots->items[dots->count++] = (sm_dot){.url = url, .first = id};
}

/* An asset has no links to draw, so it gets one only if it is broken. */
static bool needs_dot(const sm_dots *dots, const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return dots->dot_of[id] == SM_NO_DOT && node->kind == SM_NODE_CRAWLED &&
           (sm_node_failed(node) || !sm_graph_is_asset(graph, id));
}

static void add_page(sm_dots *dots, const sm_graph *graph, sm_node_id id)
{
    if (id != SM_NO_NODE && needs_dot(dots, graph, id))
        add_dot(dots, id, sm_graph_url(graph, id));
}

static void add_first_rows(sm_dots *dots, sm_query *query, const sm_report_table *table,
                           size_t count)
{
    sm_query_run(query, table, count + 1);
    for (size_t i = 0; i < sm_query_row_count(query); i++)
        add_page(dots, query->graph, sm_query_row(query, i)->key);
}

static bool add_notable_pages(sm_dots *dots, const sm_facts *facts, uint64_t limit)
{
    const sm_graph *graph = facts->graph;
    sm_node_list starts = sm_graph_starts(graph);
    if (starts.count) {
        add_page(dots, graph, starts.ids[0]);
        add_page(dots, graph, sm_graph_destination(graph, starts.ids[0]));
    }
    SM_SCOPED(sm_query) query;
    sm_query_init(&query, facts, SM_NO_NODE);
    if (!sm_query_failed(&query)) {
        add_first_rows(dots, &query, &sm_pagerank_table, limit / RANKED_DIVISOR);
        add_first_rows(dots, &query, sm_report_table_named("broken"), limit / BROKEN_DIVISOR);
    }
    return !sm_query_failed(&query);
}

/*
 * Whether the pages without a dot lie in at most `most` folders of this depth. `has_deeper` says
 * whether any lies further down.
 */
static bool folders_fit(const sm_dots *dots, const sm_graph *graph, unsigned depth, uint64_t most,
                        bool *has_deeper)
{
    SM_SCOPED(sm_interner) folders = {0};
    *has_deeper = false;
    for (sm_node_id id = 0; id < sm_graph_node_count(graph) && folders.count <= most; id++) {
        if (!needs_dot(dots, graph, id))
            continue;
        sm_str folder = sm_graph_folder(graph, id, depth);
        sm_interner_add(&folders, folder);
        *has_deeper |=
            sm_str_contains(sm_str_drop(sm_graph_url(graph, id), folder.len), SM_STR("/"));
    }
    return folders.count <= most;
}

static unsigned choose_depth(const sm_dots *dots, const sm_graph *graph, uint64_t most)
{
    unsigned depth = 0;
    for (bool has_deeper = true; has_deeper && depth < DEEPEST_FOLDER &&
                                 folders_fit(dots, graph, depth + 1, most, &has_deeper);)
        depth++;
    return depth;
}

static bool add_folders(sm_dots *dots, const sm_graph *graph, uint64_t limit)
{
    unsigned depth = choose_depth(dots, graph, limit / FOLDER_DIVISOR + 1);
    uint32_t first_dot = dots->count;
    SM_SCOPED(sm_interner) folders = {0};
    for (sm_node_id id = 0; id < sm_graph_node_count(graph); id++) {
        if (!needs_dot(dots, graph, id))
            continue;
        sm_str folder = sm_graph_folder(graph, id, depth);
        uint32_t index = first_dot + sm_interner_add(&folders, folder);
        if (folders.failed)
            break;
        sm_dot *dot = &dots->items[index];
        if (index == dots->count) {
            add_dot(dots, id, folder);
        } else {
            dots->next[id] = dot->first;
            dot->first = id;
        }
        dot->grouped++;
    }
    return !folders.failed;
}

static int compare_dots(const void *left, const void *right)
{
    const sm_dot *a = left;
    const sm_dot *b = right;
    int order = sm_str_compare(a->url, b->url);
    return order ? order : (a->grouped > 0) - (b->grouped > 0);
}

/* Neighbours in a folder get close numbers, which keeps the encoded links short. */
static void sort_dots(sm_dots *dots)
{
    qsort(dots->items, dots->count, sizeof *dots->items, compare_dots);
    for (uint32_t i = 0; i < dots->count; i++) {
        for (sm_node_id id = dots->items[i].first; id != SM_NO_NODE; id = dots->next[id])
            dots->dot_of[id] = i;
    }
}

/* False if the node has an entry already, or there is no room for one. */
static bool add_other(sm_dots *dots, sm_node_id id)
{
    if (id == SM_NO_NODE || dots->entry_of[id] != SM_NO_DOT ||
        dots->other_count == dots->other_room)
        return false;
    dots->entry_of[id] = dots->count + dots->other_count;
    dots->others[dots->other_count++] = id;
    return true;
}

static void add_entries(sm_dots *dots, const sm_graph *graph)
{
    const sm_dot *end = dots->items + dots->count;
    for (uint32_t i = 0; i < dots->count; i++) {
        if (!dots->items[i].grouped)
            dots->entry_of[dots->items[i].first] = i;
    }
    for (const sm_dot *dot = dots->items; dot < end; dot++) {
        sm_node_id id = dot->grouped ? SM_NO_NODE : sm_graph_previous(graph, dot->first);
        while (add_other(dots, id))
            id = sm_graph_previous(graph, id);
    }
    for (const sm_dot *dot = dots->items; dot < end; dot++) {
        sm_targets out = sm_graph_out(graph, dot->first);
        for (sm_node_id to; !dot->grouped && sm_targets_next(&out, &to);)
            add_other(dots, to);
    }
    for (sm_node_id id = 0; id < sm_graph_node_count(graph); id++) {
        if (dots->dot_of[id] == SM_NO_DOT)
            add_other(dots, id);
    }
}

sm_status sm_dots_init(sm_dots *dots, const sm_facts *facts, uint64_t group_above, sm_error *error)
{
    const sm_graph *graph = facts->graph;
    size_t node_count = sm_graph_node_count(graph);
    bool is_grouped = facts->counts.crawled > group_above;
    size_t other_room = SM_MIN(node_count, is_grouped ? group_above / OTHER_DIVISOR : MOST_OTHERS);
    *dots = (sm_dots){
        .is_grouped = is_grouped,
        .other_room = (uint32_t)other_room,
        .others = calloc(other_room + 1, sizeof *dots->others),
        .entry_of = calloc(node_count + 1, sizeof *dots->entry_of),
        .dot_of = calloc(node_count + 1, sizeof *dots->dot_of),
        .next = calloc(node_count + 1, sizeof *dots->next),
    };
    if (is_grouped)
        sm_index_use_scratch(&dots->room, sm_file_temp_dir());
    dots->items = sm_buf_push(&dots->room, node_count * sizeof *dots->items);
    if (!dots->items || !dots->dot_of || !dots->next || !dots->others || !dots->entry_of)
        return sm_fail_memory(error);
    memset(dots->dot_of, 0xFF, node_count * sizeof *dots->dot_of);
    memset(dots->entry_of, 0xFF, node_count * sizeof *dots->entry_of);

    if (!is_grouped) {
        for (sm_node_id id = 0; id < node_count; id++)
            add_page(dots, graph, id);
    } else if (!add_notable_pages(dots, facts, group_above) ||
               !add_folders(dots, graph, group_above)) {
        return sm_fail_memory(error);
    }
    sort_dots(dots);
    add_entries(dots, graph);
    return SM_OK;
}

void sm_dots_deinit(sm_dots *dots)
{
    sm_buf_deinit(&dots->room);
    free(dots->dot_of);
    free(dots->next);
    free(dots->entry_of);
    free(dots->others);
    *dots = (sm_dots){0};
}
