#include "export/notation.h"

#include <stdio.h>
#include <stdlib.h>

#include "analyse/facts/facts.h"
#include "base/error.h"
#include "parse/url/url.h"
#include "store/output/output.h"

const sm_node_attribute sm_attributes[SM_ATTRIBUTE_COUNT] = {
    [SM_ATTRIBUTE_LABEL] = {"label", "string"},
    [SM_ATTRIBUTE_URL] = {"url", "string"},
    [SM_ATTRIBUTE_TITLE] = {"title", "string"},
    [SM_ATTRIBUTE_KIND] = {"kind", "string"},
    [SM_ATTRIBUTE_STATUS] = {"status", "long"},
    [SM_ATTRIBUTE_ERROR] = {"error", "string"},
    [SM_ATTRIBUTE_CONTENT_TYPE] = {"contentType", "string"},
    [SM_ATTRIBUTE_CLICKS] = {"clicks", "long"},
    [SM_ATTRIBUTE_PAGERANK] = {"pagerank", "double"},
    [SM_ATTRIBUTE_URLS] = {"urls", "long"},
};

enum {
    MAIN,
    SECOND,
    FILE_COUNT
};

typedef struct graph_file {
    const sm_notation *notation;
    sm_format_options options;
    sm_graph *graph;
    sm_output files[FILE_COUNT];
} graph_file;

typedef struct node_values {
    sm_str texts[SM_ATTRIBUTE_COUNT];
    char digits[SM_ATTRIBUTE_COUNT][24];
} node_values;

static void set_number(node_values *values, sm_attribute_index index, double number)
{
    int precision = index == SM_ATTRIBUTE_PAGERANK ? 7 : 10; /* ranks are only this exact */
    snprintf(values->digits[index], sizeof values->digits[index], "%.*g", precision, number);
    values->texts[index] = sm_str_of(values->digits[index]);
}

/* Short enough to draw: on the first start URL's site, the path alone. */
static sm_str label_of(const sm_graph *graph, sm_str text)
{
    sm_node_list starts = sm_graph_starts(graph);
    sm_node_id home = starts.count ? sm_graph_destination(graph, starts.ids[0]) : SM_NO_NODE;
    sm_url start;
    sm_url url;
    if (home != SM_NO_NODE && sm_url_split(sm_graph_url(graph, home), &start) &&
        sm_url_split(text, &url) && sm_str_equal(sm_url_origin(&start), sm_url_origin(&url)))
        return sm_url_target(&url);
    return text;
}

static void describe(const sm_graph *graph, const sm_vertex *vertex, node_values *values)
{
    values->texts[SM_ATTRIBUTE_LABEL] = label_of(graph, vertex->url);
    values->texts[SM_ATTRIBUTE_URL] = vertex->url;
    values->texts[SM_ATTRIBUTE_KIND] = sm_str_of(vertex->kind);
    set_number(values, SM_ATTRIBUTE_PAGERANK, vertex->rank);
    set_number(values, SM_ATTRIBUTE_URLS, vertex->urls);
    if (vertex->clicks != SM_UNREACHABLE)
        set_number(values, SM_ATTRIBUTE_CLICKS, vertex->clicks);
    if (vertex->node == SM_NO_NODE)
        return;

    const sm_node *node = sm_graph_node(graph, vertex->node);
    values->texts[SM_ATTRIBUTE_TITLE] = sm_graph_text(graph, node->title);
    values->texts[SM_ATTRIBUTE_ERROR] = sm_graph_text(graph, node->error_kind);
    values->texts[SM_ATTRIBUTE_CONTENT_TYPE] = sm_graph_text(graph, node->content_type);
    if (node->status)
        set_number(values, SM_ATTRIBUTE_STATUS, node->status);
}

static void write_file(const sm_notation *notation, sm_shape *shape, sm_output *out)
{
    notation->head(&out->buf);
    for (uint32_t id = 0; notation->node && id < shape->vertex_count && sm_output_drain(out);
         id++) {
        node_values values = {0};
        describe(shape->graph, &shape->vertices[id], &values);
        notation->node(&out->buf, id, values.texts);
    }
    sm_buf_add(&out->buf, sm_str_of(notation->middle));
    uint64_t edge_id = 0;
    for (uint32_t id = 0; notation->edge && id < shape->vertex_count && sm_output_drain(out);
         id++) {
        size_t count;
        const sm_edge *edges = sm_shape_edges(shape, id, &count);
        for (size_t i = 0; i < count; i++)
            notation->edge(&out->buf, edge_id++, &edges[i]);
    }
    sm_buf_add(&out->buf, sm_str_of(notation->tail));
}

/* The outputs are opened now, so that a wrong path does not show only after a long crawl. */
static sm_status open_files(graph_file *self, sm_error *error)
{
    const sm_format_options *options = &self->options;
    sm_status status = sm_output_open(&self->files[MAIN], options->output, options->sources, error);
    return status == SM_OK
               ? sm_output_open_second(self->files, options->edges_output, options->sources, error)
               : status;
}

static sm_status graph_file_start(void *context, const sm_crawl_info *info, sm_error *error)
{
    graph_file *self = context;
    sm_status status = open_files(self, error);
    return status == SM_OK ? sm_graph_writer(self->graph).ops->start(self->graph, info, error)
                           : status;
}

static sm_status fail_without_regions(sm_error *error)
{
    return sm_fail(error, SM_ERR_USAGE,
                   "--content-links needs the regions of links, which this crawl was stored "
                   "without; crawl again, or see --drop-navigation");
}

static sm_status graph_file_page(void *context, void *local, const sm_page *page, sm_error *error)
{
    const graph_file *self = context;
    if (self->options.content_links && page->is_older)
        return fail_without_regions(error);
    return sm_graph_writer(self->graph).ops->page(self->graph, local, page, error);
}

static sm_status graph_file_skip(void *context, void *local, const sm_skip *skip, sm_error *error)
{
    const graph_file *self = context;
    return sm_graph_writer(self->graph).ops->skip(self->graph, local, skip, error);
}

static sm_status graph_file_seed(void *context, void *local, const sm_seed *seed, sm_error *error)
{
    const graph_file *self = context;
    return sm_graph_writer(self->graph).ops->seed(self->graph, local, seed, error);
}

static sm_status write_graph(graph_file *self, const sm_graph *graph, sm_error *error)
{
    SM_SCOPED(sm_shape) shape;
    sm_status status = sm_shape_init(&shape, graph, &self->options, error);
    if (status == SM_OK)
        write_file(self->notation, &shape, &self->files[MAIN]);
    if (status == SM_OK && self->files[SECOND].name)
        write_file(self->notation->second, &shape, &self->files[SECOND]);
    if (status != SM_OK)
        return status;
    return sm_output_finish(self->files, FILE_COUNT, sm_stats_succeeded(sm_graph_stats(graph)),
                            error);
}

static sm_status graph_file_finish(void *context, const sm_stats *stats, sm_error *error)
{
    graph_file *self = context;
    sm_status status = sm_graph_writer(self->graph).ops->finish(self->graph, stats, error);
    if (status == SM_OK && (self->notation->node || self->options.top))
        status = sm_graph_compute_ranks(self->graph, error);
    return status == SM_OK ? write_graph(self, self->graph, error) : status;
}

sm_status sm_notation_write_stored(sm_writer writer, sm_stats *stats, sm_error *error)
{
    graph_file *self = writer.self;
    SM_SCOPED(sm_facts) facts = {.progress = self->options.progress};
    sm_status status = sm_facts_load(&facts, self->options.crawls, error);
    if (status == SM_OK && self->options.content_links && facts.coverage.older_pages)
        status = fail_without_regions(error);
    if (status == SM_OK)
        status = open_files(self, error);
    if (status == SM_OK) {
        *stats = *sm_graph_stats(facts.graph);
        stats->families = NULL;
        stats->family_count = 0;
        status = write_graph(self, facts.graph, error);
    }
    return status;
}

static void graph_file_destroy(void *context)
{
    graph_file *self = context;
    sm_graph_free(self->graph);
    sm_output_deinit(&self->files[MAIN]);
    sm_output_deinit(&self->files[SECOND]);
    free(self);
}

sm_status sm_notation_writer_new(const sm_notation *notation, const sm_format_options *options,
                                 sm_writer *out, sm_error *error)
{
    static const sm_writer_ops ops = {
        .start = graph_file_start,
        .page = graph_file_page,
        .skip = graph_file_skip,
        .seed = graph_file_seed,
        .finish = graph_file_finish,
        .destroy = graph_file_destroy,
    };
    graph_file *self = malloc(sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    *self = (graph_file){.notation = notation, .options = *options};
    *out = (sm_writer){&ops, self};
    return sm_graph_new(&self->graph, error);
}
