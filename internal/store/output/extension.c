#include "store/output/extension.h"

#include "base/buf.h"

static const char compressed[] = ".gz .tgz .zst .bz2 .xz .br .lz4 .zip .7z";
static const char well_known[] =
    ".json .jsonl .ndjson .csv .tsv .xml .yaml .yml .toml .sqlite .sqlite3 .db .duckdb .sql "
    ".parquet .arrow .feather .avro .orc .xls .xlsx .ods .graphml .gexf .dot .gv .gml .gdf .warc "
    ".wacz .har .html .htm .md .doc .docx .odt .pdf .svg .png .jpg .jpeg";

bool sm_has_extension(const char *path, const char *extensions)
{
    return sm_str_is_one_of(sm_str_extension(sm_str_of(path)), extensions);
}

sm_status sm_check_extension(const char *path, const char *own, const char *(*format_name)(size_t),
                             sm_error *error)
{
    sm_str name = sm_str_of(path);
    bool is_compressed = sm_has_extension(path, compressed);
    if (is_compressed)
        name.len -= sm_str_extension(name).len;
    sm_str extension = sm_str_extension(name);
    if (!own || sm_str_is_one_of(extension, own) || !sm_str_is_one_of(extension, well_known)) {
        if (!is_compressed)
            return SM_OK;
        return sm_fail(error, SM_ERR_USAGE,
                       "%s would not be compressed; pipe the output through a compressor", path);
    }

    SM_SCOPED(sm_buf) choices = {0};
    for (size_t i = 0; format_name && format_name(i); i++)
        sm_buf_printf(&choices, "%s%s", i ? ", " : "the choices for --format are ", format_name(i));
    if (!format_name)
        sm_buf_printf(&choices, "this command writes %s", own);
    return sm_fail(
        error, SM_ERR_USAGE, "no format writes %.*s files here; %s%s", SM_STR_ARG(extension),
        sm_str_is_one_of(extension, ".html .htm") ? "`sitemapper view` draws the map, and " : "",
        sm_buf_text(&choices));
}
