/* The formats, their options, and which of those each one takes. */
#include "base/buf.h"
#include "base/error.h"
#include "config/value.h"
#include "export/formats.h"
#include "export/notation.h"
#include "export/stream.h"
#include "store/output/extension.h"

#define FILTER "include exclude"
#define GRAPH  "collapse-redirects drop-navigation content-links external-links group-folders top"

typedef struct format {
    sm_format_info info;
    const char *options; /* those that it takes besides --format and --output */
    /* One of these three. */
    const sm_stream_format *stream;
    const sm_notation *notation;
    sm_format_maker *make;
} format;

/* The first is the default. */
static const format formats[] = {
    {{"jsonl", ".jsonl .ndjson", "The records, one JSON object per line"},
     FILTER,
     .stream = &sm_jsonl_format},
    {{"csv", ".csv", "A row per URL, safe to open in a spreadsheet"},
     FILTER,
     .stream = &sm_csv_format},
    {{"links", "", "A CSV row per link, with its text and region"},
     FILTER,
     .stream = &sm_link_table_format},
    {{"urls", ".txt", "The working URLs, one per line"},
     FILTER " failed failed-output",
     .stream = &sm_urls_format},
    {{"sitemap", ".xml", "sitemap.xml of the indexable pages"},
     FILTER " sitemap-base",
     .make = sm_sitemap_writer_new},
    {{"sqlite", ".sqlite .sqlite3 .db", "A database of pages and links"},
     "",
     .make = sm_sqlite_writer_new},
    {{"graphml", ".graphml", "The link graph as GraphML"}, GRAPH, .notation = &sm_graphml_notation},
    {{"gexf", ".gexf", "The link graph for Gephi"}, GRAPH, .notation = &sm_gexf_notation},
    {{"dot", ".dot .gv", "The link graph for Graphviz"}, GRAPH, .notation = &sm_dot_notation},
    {{"nodes", "", "The link graph's nodes as CSV"},
     GRAPH " edges-output",
     .notation = &sm_node_table_notation},
    {{"edges", "", "The link graph's edges as CSV"}, GRAPH, .notation = &sm_edge_table_notation},
    {{"gocrawl", "", "JSON lines, as gocrawl writes them"}, "", .make = sm_gocrawl_writer_new},
    {{"natto", "", "One JSON document, as natto writes it"},
     FILTER " compact",
     .stream = &sm_natto_format},
    {{"couchdb", "", "A document per URL in a CouchDB database"},
     "empty-database",
     .make = sm_couchdb_writer_new},
};

const sm_format_info *sm_format_at(size_t index)
{
    return index < SM_COUNT(formats) ? &formats[index].info : NULL;
}

static const char *format_name(size_t index)
{
    return index < SM_COUNT(formats) ? formats[index].info.name : NULL;
}

#define FLAG(field)  .kind = SM_OPTION_FLAG, .offset = offsetof(sm_format_options, field)
#define TEXT(field)  .kind = SM_OPTION_TEXT, .offset = offsetof(sm_format_options, field)
#define LIST(field)  .kind = SM_OPTION_LIST, .offset = offsetof(sm_format_options, field)
#define COUNT(field) .kind = SM_OPTION_COUNT, .offset = offsetof(sm_format_options, field)

static const sm_option output_rows[] = {
    {"format", .arg = "NAME", TEXT(format), .flags = SM_OPTION_COMMON, .choice = format_name,
     .help = "Write this format, whatever the output's extension"},
    {"output", 'o', "FILE", TEXT(output),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH | SM_OPTION_OUTPUT | SM_OPTION_URL,
     .help = "Write to FILE, to standard output for -, or to a CouchDB database's URL"},
    {"failed", FLAG(failed), .help = "urls: list the failing URLs instead"},
    {"failed-output", .arg = "FILE", TEXT(failed_output),
     .flags = SM_OPTION_PATH | SM_OPTION_OUTPUT,
     .help = "urls: also list the failing URLs, in FILE"},
    {"sitemap-base", .arg = "URL", TEXT(sitemap_base),
     .help = "sitemap: where the parts of a split sitemap will be published"},
    {"compact", FLAG(compact), .help = "natto: do not indent"},
    {"collapse-redirects", FLAG(collapse_redirects),
     .help = "Graphs: link straight to where redirects end"},
    {"drop-navigation", FLAG(drop_navigation),
     .help = "Graphs: leave out links that most pages have, but for those in their text"},
    {"content-links", FLAG(content_links),
     .help = "Graphs: leave out links in navigation, headers, footers and asides"},
    {"external-links", FLAG(external), .help = "Graphs: include links to other sites"},
    {"group-folders", .arg = "N", COUNT(group_folders), .flags = SM_OPTION_POSITIVE,
     .help = "Graphs: make one node of each folder, down to N levels"},
    {"top", .arg = "N", COUNT(top), .flags = SM_OPTION_POSITIVE,
     .help = "Graphs: keep the N nodes with the highest PageRank"},
    {"edges-output", .arg = "FILE", TEXT(edges_output), .flags = SM_OPTION_PATH | SM_OPTION_OUTPUT,
     .help = "nodes: also write the table of edges, to FILE"},
    {"empty-database", FLAG(empty_database),
     .help = "couchdb: delete the database and create it anew first"},
};

static const sm_option filter_rows[] = {
    {"include", .arg = "REGEX", LIST(include), .flags = SM_OPTION_COMMON,
     .help = "Write only the pages whose URLs match"},
    {"exclude", .arg = "REGEX", LIST(exclude), .flags = SM_OPTION_COMMON,
     .help = "Leave out the pages whose URLs match"},
};

const sm_option_group sm_output_options = SM_OPTION_GROUP("Output", output_rows);
const sm_option_group sm_filter_options = SM_OPTION_GROUP("Pages", filter_rows);

/* NULL for an unknown name. */
static const format *choose(const sm_format_options *options)
{
    for (const format *row = formats; row < formats + SM_COUNT(formats); row++) {
        if (options->format
                ? sm_str_equal_nocase(sm_str_of(options->format), sm_str_of(row->info.name))
                : sm_has_extension(options->output, row->info.extensions))
            return row;
    }
    return options->format ? NULL : formats;
}

static bool takes(const format *chosen, const char *option)
{
    sm_str name = sm_str_of(option);
    return sm_str_is_one_of(name, "format output") || sm_str_is_one_of(name, chosen->options);
}

/* Ends the message with the formats that take `option`. */
static sm_status name_formats(const char *option, sm_error *error)
{
    const char *separator = "";
    for (size_t i = 0; error && i < SM_COUNT(formats); i++) {
        if (!takes(&formats[i], option))
            continue;
        sm_fail(error, SM_ERR_USAGE, "%s%s %s", error->message, separator, formats[i].info.name);
        separator = ",";
    }
    return SM_ERR_USAGE;
}

static bool is_given(const sm_option *option, const sm_format_options *options)
{
    const void *field = (const char *)options + option->offset;
    if (option->kind == SM_OPTION_FLAG)
        return *(const bool *)field;
    return option->kind == SM_OPTION_COUNT ? *(const int64_t *)field != 0
                                           : sm_value_texts(option, field).count != 0;
}

static sm_status check_options(const format *chosen, const sm_option_group *group,
                               const sm_format_options *options, sm_error *error)
{
    for (const sm_option *option = group->options; option < group->options + group->count;
         option++) {
        if (!is_given(option, options) || takes(chosen, option->name))
            continue;
        sm_fail(error, SM_ERR_USAGE, "--%s does not apply to the format %s, only to --format",
                option->name, chosen->info.name);
        return name_formats(option->name, error);
    }
    return SM_OK;
}

static sm_status check_file_names(const sm_format_options *options, sm_error *error)
{
    SM_SCOPED(sm_buf) own = {0};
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
                                        format_name, error);
    }
    return status;
}

sm_status sm_format_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    const format *chosen = choose(options);
    if (!chosen) {
        sm_fail(error, SM_ERR_USAGE, "unknown format '%s'; the formats are", options->format);
        return name_formats("format", error);
    }
    sm_status status = check_options(chosen, &sm_filter_options, options, error);
    if (status == SM_OK)
        status = check_options(chosen, &sm_output_options, options, error);
    if (status == SM_OK && chosen->make != sm_couchdb_writer_new)
        status = check_file_names(options, error);
    if (status != SM_OK)
        return status;
    sm_writer writer = {0};
    status = chosen->stream     ? sm_stream_writer_new(chosen->stream, options, &writer, error)
             : chosen->notation ? sm_notation_writer_new(chosen->notation, options, &writer, error)
                                : chosen->make(options, &writer, error);
    if (status == SM_OK)
        *out = writer;
    else
        sm_writer_destroy(writer);
    return status;
}

sm_status sm_export(const sm_format_options *options, sm_stats *stats, sm_error *error)
{
    sm_writer writer = {0};
    sm_stats found = {.ending = SM_END_FAILED};
    sm_status status = sm_format_writer_new(options, &writer, error);
    if (status == SM_OK) {
        status = choose(options)->notation ? sm_notation_write_stored(writer, &found, error)
                                           : sm_replay(options->crawls, writer, &found, error);
        sm_writer_destroy(writer);
    }
    if (stats)
        *stats = found;
    return status;
}
