#include "analyse/report/subject.h"

#include "base/error.h"
#include "parse/url/url.h"

/* A path belongs to the site of a start URL, or of where one redirects to. */
static sm_node_id find_path(const sm_graph *graph, sm_str path, sm_arena *arena)
{
    sm_node_list starts = sm_graph_starts(graph);
    for (size_t i = 0; i < 2 * starts.count; i++) {
        sm_node_id start = starts.ids[i / 2];
        sm_url base;
        sm_resolved resolved;
        sm_str base_text = sm_graph_url(graph, i % 2 ? start : sm_graph_destination(graph, start));
        if (!base_text.ptr || !sm_url_split(base_text, &base) ||
            sm_url_resolve(path, &base, NULL, arena, &resolved) != SM_URL_HTTP)
            continue;
        sm_node_id id = sm_graph_find(graph, resolved.url.text);
        if (id != SM_NO_NODE)
            return id;
    }
    return SM_NO_NODE;
}

sm_status sm_find_subject(const sm_graph *graph, const char *typed, sm_node_id *out,
                          sm_error *error)
{
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved resolved;
    sm_str sought = sm_str_of(typed);
    sm_status status = SM_OK;
    if (typed[0] == '/') {
        *out = find_path(graph, sought, &arena);
    } else if ((status = sm_url_from_user(typed, &arena, &resolved, error)) == SM_OK) {
        sought = resolved.url.text;
        *out = sm_graph_find(graph, sought);
    }
    if (arena.failed)
        status = sm_fail_memory(error);
    if (status == SM_OK && *out == SM_NO_NODE)
        status = sm_fail(error, SM_ERR_USAGE,
                         "the crawl does not mention %.*s; scheme, letter case and a trailing "
                         "slash all count",
                         SM_STR_ARG(sought));
    return status;
}
