#include "export/columns.h"

#include "base/str.h"

#define PLACE(field)  .offset = offsetof(sm_page, field), .size = sizeof(((sm_page *)0)->field)
#define TEXT(field)   .type = SM_COLUMN_TEXT, PLACE(field)
#define NUMBER(field) .type = SM_COLUMN_NUMBER, PLACE(field)

const sm_column sm_columns[] = {
    {"url", TEXT(url)},
    {"status", NUMBER(status), .zero_is_null = true},
    {"depth", NUMBER(depth)},
    {"foundOn", TEXT(found_on)},
    {"contentType", TEXT(content_type)},
    {"bytes", NUMBER(bytes)},
    {"ms", NUMBER(ms)},
    {"redirect", TEXT(redirect)},
    {"title", TEXT(title)},
    {"canonical", TEXT(canonical)},
    {"description", TEXT(description)},
    {"h1", TEXT(h1)},
    {"lang", TEXT(lang)},
    {"metaRobots", TEXT(meta_robots)},
    {"xRobotsTag", TEXT(x_robots_tag)},
    {"linkCount", NUMBER(link_count)},
    {"assetCount", NUMBER(asset_count)},
    {"errorKind", TEXT(error_kind)},
    {"errorMessage", TEXT(error_message)},
};

const size_t sm_column_count = SM_COUNT(sm_columns);

sm_str sm_column_text(const sm_column *column, const sm_page *page)
{
    return *(const sm_str *)((const char *)page + column->offset);
}

bool sm_column_number(const sm_column *column, const sm_page *page, uint64_t *out)
{
    const char *field = (const char *)page + column->offset;
    if (column->size == sizeof *out)
        memcpy(out, field, sizeof *out);
    else
        *out = *(const uint32_t *)field;
    return *out || !column->zero_is_null;
}
