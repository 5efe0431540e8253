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
    for (size_t i = 0; i < sm_column_count; i++)
        add_field(row, sm_str_of(sm_columns[i].name));
    if (text->info->extras & SM_EXTRA_SAVED)
        add_field(row, SM_STR("saved"));
    if (text->info->extras & SM_EXTRA_KEYWORDS)
        add_field(row, SM_STR("keywords"));
    for (size_t i = 0; i < text->info->extract_names.count; i++) {
        text->scratch.len = 0;
        sm_buf_printf(&text->scratch, "extracted.%s", text->info->extract_names.items[i]);
        add_field(row, sm_buf_str(&text->scratch));
    }
    sm_buf_add_char(row, '\n');
}

static void add_column(sm_buf *row, const sm_column *column, const sm_page *page)
{
    uint64_t number;
    sm_buf_add_char(row, ',');
    if (column->type == SM_COLUMN_TEXT)
        sm_csv_add_field(row, sm_column_text(column, page));
    else if (sm_column_number(column, page, &number))
        sm_buf_add_u64(row, number);
}

static void add_page(sm_stream_text *text, const sm_page *page)
{
    sm_buf *row = &text->main;
    sm_id_add_hex(row, &page->id);
    for (size_t i = 0; i < sm_column_count; i++)
        add_column(row, &sm_columns[i], page);
    if (text->info->extras & SM_EXTRA_SAVED)
        add_field(row, page->saved);
    if (text->info->extras & SM_EXTRA_KEYWORDS)
        add_list(text, page->keywords, page->keyword_count);
    for (size_t i = 0; i < text->info->extract_names.count; i++) {
        sm_extracted found = i < page->extracted_count ? page->extracted[i] : (sm_extracted){0};
        add_list(text, found.values, found.value_count);
    }
    sm_buf_add_char(row, '\n');
}

sm_status sm_csv_writer_new(const sm_format_options *options, sm_writer *out, sm_error *error)
{
    static const sm_stream_format format = {.head = add_header, .page = add_page};
    return sm_stream_writer_new(&format, options, out, error);
}
