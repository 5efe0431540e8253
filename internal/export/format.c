/* The table of formats, and which options each one takes. */
#include "base/buf.h"
#include "base/error.h"
#include "export/couchdb/writer.h"
#include "export/formats.h"
#include "export/notation.h"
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
    sm_format_maker *make;
    unsigned takes;
} format;

/* The first is the default. */
static const format formats[] = {
    {{"jsonl", ".jsonl .ndjson", "The records, one JSON object per line"},
     sm_jsonl_writer_new,
     TAKES_FILTER},
    {{"csv", ".csv", "A row per URL, safe to open in a spreadsheet"},
     sm_csv_writer_new,
     TAKES_FILTER},
    {{"links", "", "A CSV row per link, with its text and region"},
     sm_link_table_writer_new,
     TAKES_FILTER},
    {{"urls", ".txt", "The working URLs, one per line"},
     sm_urls_writer_new,
     TAKES_FAILED | TAKES_FILTER},
    {{"sitemap", ".xml", "sitemap.xml of the indexable pages"},
     sm_sitemap_writer_new,
     TAKES_SITEMAP_BASE | TAKES_FILTER},
    {{"sqlite", ".sqlite .sqlite3 .db", "A database of pages and links"}, sm_sqlite_writer_new, 0},
    {{"graphml", ".graphml", "The link graph as GraphML"}, sm_graphml_writer_new, TAKES_GRAPH},
    {{"gexf", ".gexf", "The link graph for Gephi"}, sm_gexf_writer_new, TAKES_GRAPH},
    {{"dot", ".dot .gv", "The link graph for Graphviz"}, sm_dot_writer_new, TAKES_GRAPH},
    {{"nodes", "", "The link graph's nodes as CSV"},
     sm_node_table_writer_new,
     TAKES_GRAPH | TAKES_EDGES},
    {{"edges", "", "The link graph's edges as CSV"}, sm_edge_table_writer_new, TAKES_GRAPH},
    {{"gocrawl", "", "JSON lines, as gocrawl writes them"}, sm_gocrawl_writer_new, 0},
    {{"natto", "", "One JSON document, as natto writes it"},
     sm_natto_writer_new,
     TAKES_COMPACT | TAKES_FILTER},
    {{"couchdb", "", "A document per URL in a CouchDB database"},
     sm_couchdb_writer_new,
     TAKES_DATABASE},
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
    return status == SM_OK ? chosen->make(options, out, error) : status;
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
