/* Where links lead: to errors, through redirects, and to the one URL that was asked about. */
#include "analyse/report/cells.h"
#include "analyse/report/tables.h"
#include "sitemapper/config.h"

static void push(sm_buf *ids, sm_node_id id)
{
    sm_buf_append(ids, &id, sizeof id);
}

static sm_node_id next_hop(const sm_graph *graph, sm_node_id id)
{
    return sm_graph_node(graph, id)->redirect;
}

static void note_sources(sm_survey *survey, sm_node_id target)
{
    sm_node_list sources = sm_graph_in(survey->graph, target);
    for (size_t i = 0; i < sources.count; i++) {
        sm_node_id id = sources.ids[i];
        const sm_node *source = sm_graph_node(survey->graph, id);
        if (!sm_survey_mark(survey, id))
            continue;
        survey->members[id] = target;
        if (source->redirect == SM_NO_NODE)
            push(&survey->pages, id);
        else if (!sm_node_failed(source)) /* links to a failed hop end there */
            push(&survey->hops, id);
    }
}

/*
 * Finds the redirects that lead to `target`, as `hops`, and the pages that link to it or to them,
 * as `pages`. `members` then has the URL that each page names.
 */
static void trace_back(sm_survey *survey, sm_node_id target)
{
    survey->pages.len = survey->hops.len = 0;
    sm_survey_clear_marks(survey);
    sm_survey_mark(survey, target);
    note_sources(survey, target);
    for (size_t i = 0; i < sm_node_list_of(&survey->hops).count; i++)
        note_sources(survey, sm_node_list_of(&survey->hops).ids[i]);

    /* An asset that was checked has no edge leading to it. */
    sm_node_id found_on = sm_graph_node(survey->graph, target)->found_on;
    if (!survey->pages.len && !survey->hops.len && found_on != SM_NO_NODE) {
        survey->members[found_on] = target;
        push(&survey->pages, found_on);
    }
}

static void collect_broken(sm_survey *survey)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(survey->graph); id < count; id++) {
        const sm_node *node = sm_graph_node(survey->graph, id);
        if (node->kind != SM_NODE_CRAWLED || !sm_node_failed(node))
            continue;
        trace_back(survey, id);
        sm_survey_add_node(survey, id, (double)sm_node_list_of(&survey->pages).count);
    }
}

static sm_cell via_cell(sm_survey *survey, const sm_row *row)
{
    trace_back(survey, row->key);
    return sm_urls_cell(sm_node_list_of(&survey->hops));
}

static sm_cell linked_from_cell(sm_survey *survey, const sm_row *row)
{
    trace_back(survey, row->key);
    return sm_pages_cell(survey);
}

const sm_table sm_broken_table = {
    .name = "broken",
    .title = "Broken internal links",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_broken,
    .columns = {{.name = "links", .get = sm_cell_weight},
                {.name = "status", .get = sm_cell_status},
                {.name = "error", .get = sm_cell_error},
                {.name = "url", .get = sm_cell_label},
                {.name = "via", .get = via_cell, .below = "redirected from"},
                {.name = "linkedFrom", .get = linked_from_cell, .below = "linked from"}},
};

static bool is_redirect(const sm_graph *graph, sm_node_id id)
{
    const sm_node *node = sm_graph_node(graph, id);
    return node->kind == SM_NODE_CRAWLED && node->redirect != SM_NO_NODE;
}

static void collect_redirects(sm_survey *survey)
{
    sm_collect_nodes(survey, is_redirect);
}

const sm_table sm_redirects_table = {
    .name = "redirects",
    .title = "Redirects",
    .kind = SM_TABLE_FACTS,
    .collect = collect_redirects,
    .columns = {{.name = "inLinks", .get = sm_cell_in_links},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label},
                {.name = "target", .get = sm_cell_redirect, .below = "to"}},
};

/* The targets from `id` on, as `hops`. They stop where a browser would have given up. */
static size_t follow_chain(sm_survey *survey, sm_node_id id)
{
    survey->hops.len = 0;
    size_t count = 0;
    while (count <= SM_MAX_REDIRECT_HOPS && (id = next_hop(survey->graph, id)) != SM_NO_NODE) {
        push(&survey->hops, id);
        count++;
    }
    return count;
}

static bool begins_chain(const sm_graph *graph, sm_node_id id)
{
    if (!is_redirect(graph, id) || sm_graph_destination(graph, id) == SM_NO_NODE)
        return false;
    sm_node_list sources = sm_graph_in(graph, id);
    for (size_t i = 0; i < sources.count; i++) {
        if (next_hop(graph, sources.ids[i]) == id)
            return false;
    }
    return true;
}

static void collect_chains(sm_survey *survey)
{
    for (sm_node_id id = 0, count = sm_graph_node_count(survey->graph); id < count; id++) {
        size_t hops = begins_chain(survey->graph, id) ? follow_chain(survey, id) : 0;
        if (hops > 1)
            sm_survey_add_node(survey, id, (double)hops);
    }
}

static sm_cell chain_cell(sm_survey *survey, const sm_row *row)
{
    follow_chain(survey, row->key);
    return sm_urls_cell(sm_node_list_of(&survey->hops));
}

static sm_cell final_status_cell(sm_survey *survey, const sm_row *row)
{
    return sm_cell_status(survey, &(sm_row){.key = sm_graph_destination(survey->graph, row->key)});
}

const sm_table sm_chains_table = {
    .name = "redirect-chains",
    .title = "Redirect chains",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_chains,
    .columns = {{.name = "hops", .get = sm_cell_weight},
                {.name = "finalStatus", .get = final_status_cell},
                {.name = "url", .get = sm_cell_label},
                {.name = "chain", .get = chain_cell, .below = "to"}},
};

/* Once round the loop that `first` is on, as `hops`. */
static sm_node_list follow_loop(sm_survey *survey, sm_node_id first)
{
    survey->hops.len = 0;
    sm_node_id id = first;
    do {
        id = next_hop(survey->graph, id);
        push(&survey->hops, id);
    } while (id != first);
    return sm_node_list_of(&survey->hops);
}

/* A loop goes by its first URL in byte order. */
static void add_loop(sm_survey *survey, sm_node_id member)
{
    const sm_graph *graph = survey->graph;
    sm_node_list loop = follow_loop(survey, member);
    for (size_t i = 0; i < loop.count; i++) {
        if (sm_str_compare(sm_graph_url(graph, loop.ids[i]), sm_graph_url(graph, member)) < 0)
            member = loop.ids[i];
    }
    sm_survey_add_node(survey, member, (double)loop.count);
}

/* A walk that comes upon its own steps has found a new loop. */
static void collect_loops(sm_survey *survey)
{
    const sm_graph *graph = survey->graph;
    sm_survey_clear_marks(survey);
    for (sm_node_id walk = 0, count = sm_graph_node_count(graph); walk < count; walk++) {
        if (sm_graph_destination(graph, walk) != SM_NO_NODE)
            continue;
        sm_node_id id = walk;
        for (; sm_survey_mark(survey, id); id = next_hop(graph, id))
            survey->members[id] = walk;
        if (survey->members[id] == walk)
            add_loop(survey, id);
    }
}

static sm_cell loop_cell(sm_survey *survey, const sm_row *row)
{
    return sm_urls_cell(follow_loop(survey, row->key));
}

const sm_table sm_loops_table = {
    .name = "redirect-loops",
    .title = "Redirect loops",
    .kind = SM_TABLE_PROBLEMS,
    .collect = collect_loops,
    .columns = {{.name = "hops", .get = sm_cell_weight},
                {.name = "url", .get = sm_cell_label},
                {.name = "chain", .get = loop_cell, .below = "to"}},
};

static void collect_subject(sm_survey *survey)
{
    sm_survey_add_node(survey, survey->subject, 0);
}

static sm_cell state_cell(sm_survey *survey, const sm_row *row)
{
    return sm_text_cell(sm_str_of(sm_node_kind_name(sm_row_node(survey, row)->kind)));
}

const sm_table sm_subject_table = {
    .name = "page",
    .title = "Page",
    .kind = SM_TABLE_FACTS,
    .collect = collect_subject,
    .columns = {{.name = "state", .get = state_cell},
                {.name = "status", .get = sm_cell_status},
                {.name = "pagerank", .get = sm_cell_rank},
                {.name = "url", .get = sm_cell_label},
                {.name = "title", .get = sm_cell_title, .below = "titled"},
                {.name = "redirect", .get = sm_cell_redirect, .below = "redirects to"},
                {.name = "skipped", .get = sm_cell_skip, .below = "skipped for"}},
};

static void collect_way(sm_survey *survey)
{
    sm_node_id id = survey->subject;
    if (sm_graph_clicks(survey->graph, id) == SM_UNREACHABLE)
        return;
    for (uint32_t step = 0; id != SM_NO_NODE; id = sm_graph_previous(survey->graph, id))
        sm_survey_add_node(survey, id, step++);
}

const sm_table sm_way_table = {
    .name = "shortest-way",
    .title = "Shortest way from the start",
    .kind = SM_TABLE_FACTS,
    .collect = collect_way,
    .columns = {{.name = "clicks", .get = sm_cell_clicks},
                {.name = "status", .get = sm_cell_status},
                {.name = "url", .get = sm_cell_label}},
};

static void collect_referrers(sm_survey *survey)
{
    trace_back(survey, survey->subject);
    sm_node_list pages = sm_node_list_of(&survey->pages);
    for (size_t i = 0; i < pages.count; i++)
        sm_survey_add_node(survey, pages.ids[i],
                           -(double)sm_graph_clicks(survey->graph, pages.ids[i]));
}

static sm_cell named_cell(sm_survey *survey, const sm_row *row)
{
    sm_node_id named = survey->members[row->key];
    return sm_text_cell(named == survey->subject ? SM_ABSENT : sm_graph_url(survey->graph, named));
}

const sm_table sm_referrers_table = {
    .name = "linked-from",
    .title = "Pages that link here",
    .kind = SM_TABLE_FACTS,
    .collect = collect_referrers,
    .columns = {{.name = "clicks", .get = sm_cell_clicks},
                {.name = "url", .get = sm_cell_label},
                {.name = "via", .get = named_cell, .below = "through the redirect"}},
};
