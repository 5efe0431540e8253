#include "export/link_columns.h"

#include <stdio.h>
#include <sys/stat.h>

#include "export/formats.h"

enum {
    CLICKS,
    IN_LINKS,
    CONTENT_IN_LINKS,
    PAGERANK,
    IN_SITEMAP,
};

const struct sm_link_column sm_link_column_names[SM_LINK_COLUMN_COUNT] = {
    [CLICKS] = {"clicks", "INTEGER"},
    [IN_LINKS] = {"inLinks", "INTEGER"},
    [CONTENT_IN_LINKS] = {"contentInLinks", "INTEGER"},
    [PAGERANK] = {"pagerank", "REAL"},
    [IN_SITEMAP] = {"inSitemap", "INTEGER"},
};

static bool has_pipe(sm_list crawls)
{
    for (size_t i = 0; i < crawls.count; i++) {
        struct stat file;
        if (strcmp(crawls.items[i], "-") == 0 ||
            (stat(crawls.items[i], &file) == 0 && !S_ISDIR(file.st_mode) && !S_ISREG(file.st_mode)))
            return true;
    }
    return false;
}

sm_status sm_link_columns_load(sm_facts *facts, const sm_format_options *options, sm_error *error)
{
    if (!options->crawls.count)
        return SM_OK;
    if (has_pipe(options->crawls)) {
        sm_format_warn(
            options,
            "clicks, inLinks, pagerank and inSitemap stay empty, as a pipe cannot be read twice");
        return SM_OK;
    }
    facts->progress = options->progress;
    return sm_facts_load(facts, options->crawls, error);
}

static sm_scalar number_if(bool is_known, uint64_t number)
{
    return (sm_scalar){.number = number, .is_number = is_known};
}

void sm_link_columns_find(const sm_facts *facts, const sm_page *page, sm_link_values *out)
{
    const sm_graph *graph = facts->graph;
    sm_node_id id = graph ? sm_graph_find(graph, page->url) : SM_NO_NODE;
    *out = (sm_link_values){0};
    if (id == SM_NO_NODE)
        return;
    const sm_node *node = sm_graph_node(graph, id);
    uint32_t clicks = sm_graph_clicks(graph, id);
    out->values[CLICKS] = number_if(clicks != SM_UNREACHABLE, clicks);
    out->values[IN_LINKS] = number_if(true, sm_graph_in(graph, id).count);
    out->values[CONTENT_IN_LINKS] =
        number_if(!page->is_older, sm_graph_content_in_count(graph, id));
    out->values[IN_SITEMAP] = number_if(facts->coverage.has_sitemap, node->listed);
    if (sm_graph_is_ranked(graph, id)) {
        snprintf(out->rank, sizeof out->rank, "%.7g", sm_graph_rank(graph, id));
        out->values[PAGERANK].text = sm_str_of(out->rank);
    }
}
