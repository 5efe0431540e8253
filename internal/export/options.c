#include "export/formats.h"

#define FLAG(field)  .kind = SM_OPTION_FLAG, .offset = offsetof(sm_format_options, field)
#define TEXT(field)  .kind = SM_OPTION_TEXT, .offset = offsetof(sm_format_options, field)
#define LIST(field)  .kind = SM_OPTION_LIST, .offset = offsetof(sm_format_options, field)
#define COUNT(field) .kind = SM_OPTION_COUNT, .offset = offsetof(sm_format_options, field)

static const sm_option rows[] = {
    {"format", .arg = "NAME", TEXT(format), .flags = SM_OPTION_COMMON, .choice = sm_format_name,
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

const sm_option_group sm_output_options = SM_OPTION_GROUP("Output", rows);
const sm_option_group sm_filter_options = SM_OPTION_GROUP("Pages", filter_rows);
