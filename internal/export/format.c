/* The table of formats, and which options each one takes. */
#include "base/buf.h"
#include "base/error.h"
#include "export/couchdb/writer.h"
#include "export/formats.h"
#include "export/notation.h"
#include "export/stream.h"
#include "store/output/extension.h"

/* The families of options. */
enum {
    TAKES_FAILED = 1 << 0,
    TAKES_SITEMAP_BASE = 1 << 1,
    TAKES_COMPACT = 1 << 2,
    TAKES_GRAPH = 1 << 3,
    TAKES_EDGES = 1 << 4,
    TAKES_DATABASE = 1 << 5,
    TAKES_FILTER = 1 << 6,
};

typedef struct format {
    sm_format_info info;
    unsigned takes;
    /* One of these three. */
    const sm_stream_format *stream;
    const sm_notation *notation;
    sm_format_maker *make;
} format;

/* The first is the default. */
static const format formats[] = {
    {{"jsonl", ".jsonl .ndjson", "The records, one JSON object per line"},
     TAKES_FILTER,
     .stream = &sm_jsonl_format},
    {{"csv", ".csv", "A row per URL, safe to open in a spreadsheet"},
     TAKES_FILTER,
     .stream = &sm_csv_format},
    {{"links", "", "A CSV row per link, with its text and region"},
     TAKES_FILTER,
     .stream = &sm_link_table_format},
    {{"urls", ".txt", "The working URLs, one per line"},
     TAKES_FAILED | TAKES_FILTER,
     .stream = &sm_urls_format},
    {{"sitemap", ".xml", "sitemap.xml of the indexable pages"},
     TAKES_SITEMAP_BASE | TAKES_FILTER,
     .make = sm_sitemap_writer_new},
    {{"sqlite", ".sqlite .sqlite3 .db", "A database of pages and links"},
     0,
     .make = sm_sqlite_writer_new},
    {{"graphml", ".graphml", "The link graph as GraphML"},
     TAKES_GRAPH,
     .notation = &sm_graphml_notation},
    {{"gexf", ".gexf", "The link graph for Gephi"}, TAKES_GRAPH, .notation = &sm_gexf_notation},
    {{"dot", ".dot .gv", "The link graph for Graphviz"}, TAKES_GRAPH, .notation = &sm_dot_notation},
    {{"nodes", "", "The link graph's nodes as CSV"},
     TAKES_GRAPH | TAKES_EDGES,
     .notation = &sm_node_table_notation},
    {{"edges", "", "The link graph's edges as CSV"},
     TAKES_GRAPH,
     .notation = &sm_edge_table_notation},
    {{"gocrawl", "", "JSON lines, as gocrawl writes them"}, 0, .make = sm_gocrawl_writer_new},
    {{"natto", "", "One JSON document, as natto writes it"},
     TAKES_COMPACT | TAKES_FILTER,
     .stream = &sm_natto_format},
    {{"couchdb", "", "A document per URL in a CouchDB database"},
     TAKES_DATABASE,
     .make = sm_couchdb_writer_new},
};

const sm_format_info *sm_format_at(size_t index)
{
    return index < SM_COUNT(formats) ? &formats[index].info : NULL;
}

const char *sm_format_name(size_t index)
{
    return index < SM_COUNT(formats) ? formats[index].info.name : NULL;
}

static const format *find_by_name(const char *name)
{
    for (size_t i = 0; i < SM_COUNT(formats); i++) {
        if (sm_str_equal_nocase(sm_str_of(name), sm_str_of(formats[i].info.name)))
            return &formats[i];
    }
    return NULL;
}

static const format *find_by_output(const char *output)
{
    for (size_t i = 0; i < SM_COUNT(formats); i++) {
        if (sm_has_extension(output, formats[i].info.extensions))
            return &formats[i];
    }
    return &formats[0];
}

/* The names of the formats that take all of `takes`. */
static void add_names(sm_buf *names, unsigned takes)
{
    for (size_t i = 0; i < SM_COUNT(formats); i++) {
        if ((formats[i].takes & takes) == takes)
            sm_buf_printf(names, "%s%s", names->len ? ", " : "", formats[i].info.name);
    }
}

static sm_status fail_unknown(const char *name, sm_error *error)
{
    sm_buf names = {0};
    add_names(&names, 0);
    sm_fail(error, SM_ERR_USAGE, "unknown format '%s'; the formats are %s", name,
            sm_buf_text(&names));
    sm_buf_deinit(&names);
    return SM_ERR_USAGE;
}

static sm_status fail_unused(const format *chosen, const char *option, unsigned family,
                             sm_error *error)
{
    sm_buf names = {0};
    add_names(&names, family);
    sm_fail(error, SM_ERR_USAGE, "--%s does not apply to the format %s, only to --format %s",
            option, chosen->info.name, sm_buf_text(&names));
    sm_buf_deinit(&names);
    return SM_ERR_USAGE;
}

static sm_status check_options(const format *chosen, const sm_format_options *options,
                               sm_error *error)
{
    const struct {
        const char *name;
        unsigned family;
        bool given;
    } uses[] = {
        {"include", TAKES_FILTER, options->include.count != 0},
        {"exclude", TAKES_FILTER, options->exclude.count != 0},
        {"failed", TAKES_FAILED, options->failed},
        {"failed-output", TAKES_FAILED, options->failed_output != NULL},
        {"sitemap-base", TAKES_SITEMAP_BASE, options->sitemap_base != NULL},
        {"compact", TAKES_COMPACT, options->compact},
        {"collapse-redirects", TAKES_GRAPH, options->collapse_redirects},
        {"drop-navigation", TAKES_GRAPH, options->drop_navigation},
        {"content-links", TAKES_GRAPH, options->content_links},
        {"external-links", TAKES_GRAPH, options->external},
        {"group-folders", TAKES_GRAPH, options->group_folders != 0},
        {"top", TAKES_GRAPH, options->top != 0},
        {"edges-output", TAKES_EDGES, options->edges_output != NULL},
        {"empty-database", TAKES_DATABASE, options->empty_database},
    };
    for (size_t i = 0; i < SM_COUNT(uses); i++) {
        if (uses[i].given && !(chosen->takes & uses[i].family))
            return fail_unused(chosen, uses[i].name, uses[i].family, error);
    }
    return SM_OK;
}

static sm_status check_file_names(const sm_format_options *options, sm_error *error)
{
    sm_buf own = {0};
    for (size_t i = 0; i < SM_COUNT(formats); i++)
        sm_buf_printf(&own, "%s ", formats[i].info.extensions);
    sm_buf_add_text(&own, ".json"); /* gets the default */
    const char *extensions = sm_buf_text(&own);

    const char *paths[] = {options->output, options->failed_output, options->edges_output};
    sm_status status = own.failed ? sm_fail_memory(error) : SM_OK;
    for (size_t i = 0; i < SM_COUNT(paths) && status == SM_OK; i++) {
        /* Not repeated in the message, as it may hold a password. */
        if (paths[i] && strstr(paths[i], "://"))
            status = sm_fail(error, SM_ERR_USAGE, "only --format couchdb writes to a URL");
        else
            status = sm_check_extension(paths[i], i || options->format ? NULL : extensions,
                                        sm_format_name, error);
    }
    sm_buf_deinit(&own);
    return status;
}

sm_status sm_format_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    const format *chosen =
        options->format ? find_by_name(options->format) : find_by_output(options->output);
    if (!chosen)
        return fail_unknown(options->format, error);
    sm_status status = check_options(chosen, options, error);
    if (status == SM_OK && !(chosen->takes & TAKES_DATABASE))
        status = check_file_names(options, error);
    if (status != SM_OK)
        return status;
    if (chosen->stream)
        return sm_stream_writer_new(chosen->stream, options, out, error);
    return chosen->notation ? sm_notation_writer_new(chosen->notation, options, out, error)
                            : chosen->make(options, out, error);
}

sm_status sm_export(const sm_format_options *options, sm_stats *stats, sm_error *error)
{
    sm_writer writer = {0};
    sm_stats found = {.ending = SM_END_FAILED};
    sm_status status = sm_format_writer_new(options, &writer, error);
    if (status == SM_OK) {
        status = sm_is_notation_writer(writer) ? sm_notation_write_stored(writer, &found, error)
                                               : sm_replay(options->crawls, writer, &found, error);
        sm_writer_destroy(writer);
    }
    if (stats)
        *stats = found;
    return status;
}
