#include "base/id.h"
#include "export/columns.h"
#include "export/formats.h"
#include "export/stream.h"
#include "store/output/escape.h"

static void add_field(sm_buf *row, sm_str value)
{
    sm_buf_add_char(row, ',');
    sm_csv_add_field(row, value);
}

static void add_list(sm_stream_text *text, const sm_str *items, size_t count)
{
    text->scratch.len = 0;
    for (size_t i = 0; i < count; i++) {
        if (i)
            sm_buf_add_text(&text->scratch, " | ");
        sm_buf_add(&text->scratch, items[i]);
    }
    add_field(&text->main, sm_buf_str(&text->scratch));
}

static void add_header(sm_stream_text *text)
{
    sm_buf *row = &text->main;
    sm_buf_add_text(row, "id");
    for (sm_columns columns = sm_columns_of(sm_page_schema, text->info->extras);
         sm_columns_next(&columns);)
        add_field(row, sm_str_of(columns.name));
    if (text->info->extras & SM_EXTRA_KEYWORDS)
        add_field(row, SM_STR("keywords"));
    for (size_t i = 0; i < text->info->extract_names.count; i++) {
        text->scratch.len = 0;
        sm_buf_printf(&text->scratch, "extracted.%s", text->info->extract_names.items[i]);
        add_field(row, sm_buf_str(&text->scratch));
    }
    for (size_t i = 0; text->options->crawls.count && i < SM_LINK_COLUMN_COUNT; i++)
        add_field(row, sm_str_of(sm_link_column_names[i].name));
    sm_buf_add_char(row, '\n');
}

static void add_scalar(sm_buf *row, sm_scalar value)
{
    sm_buf_add_char(row, ',');
    if (value.is_number)
        sm_buf_add_u64(row, value.number);
    else
        sm_csv_add_field(row, value.text);
}

static void add_page(sm_stream_text *text, const sm_page *page)
{
    sm_buf *row = &text->main;
    sm_id_add_hex(row, &page->id);
    for (sm_columns columns = sm_columns_of(sm_page_schema, text->info->extras);
         sm_columns_next(&columns);)
        add_scalar(row, sm_field_scalar(columns.field, page));
    if (text->info->extras & SM_EXTRA_KEYWORDS)
        add_list(text, page->keywords, page->keyword_count);
    for (size_t i = 0; i < text->info->extract_names.count; i++) {
        sm_extracted found = i < page->extracted_count ? page->extracted[i] : (sm_extracted){0};
        add_list(text, found.values, found.value_count);
    }
    sm_link_values found;
    sm_link_columns_find(text->facts, page, &found);
    for (size_t i = 0; text->options->crawls.count && i < SM_LINK_COLUMN_COUNT; i++)
        add_scalar(row, found.values[i]);
    sm_buf_add_char(row, '\n');
}

const sm_stream_format sm_csv_format = {
    .head = add_header, .page = add_page, .has_link_columns = true};

static sm_columns columns_of_a_link(void)
{
    return sm_columns_of(sm_schema_member(sm_page_schema, SM_STR("links"))->inner, 0);
}

static void add_link_header(sm_stream_text *text)
{
    sm_buf_add_text(&text->main, "source");
    for (sm_columns columns = columns_of_a_link(); sm_columns_next(&columns);)
        add_field(&text->main, sm_str_of(columns.name));
    sm_buf_add_char(&text->main, '\n');
}

static void add_links(sm_stream_text *text, const sm_page *page)
{
    sm_columns all = columns_of_a_link();
    for (size_t i = 0; i < page->link_count + page->more_link_count; i++) {
        const sm_link *link =
            i < page->link_count ? &page->links[i] : &page->more_links[i - page->link_count];
        sm_csv_add_field(&text->main, page->url);
        for (sm_columns columns = all; sm_columns_next(&columns);)
            add_scalar(&text->main, sm_field_scalar(columns.field, link));
        sm_buf_add_char(&text->main, '\n');
    }
}

const sm_stream_format sm_link_table_format = {.head = add_link_header, .page = add_links};
