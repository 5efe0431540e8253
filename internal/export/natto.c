/* natto's document: {"pages": {URL: {"internal_links", "external_links", "assets"}}}. */
#include "base/json.h"
#include "export/formats.h"
#include "export/stream.h"
#include "page/predicates.h"

enum {
    LEVEL_DOCUMENT,
    LEVEL_PAGES,
    LEVEL_URL,
    LEVEL_LIST,
    LEVEL_ITEM,
};

static void break_line(sm_stream_text *text, size_t level)
{
    if (!text->options->compact)
        sm_buf_append(&text->main, "\n        ", 1 + 2 * level);
}

static void open_member(sm_stream_text *text, size_t level, sm_str key, char bracket)
{
    break_line(text, level);
    sm_json_add_string(&text->main, key);
    sm_buf_add_text(&text->main, text->options->compact ? ":" : ": ");
    sm_buf_add_char(&text->main, bracket);
}

static void add_item(sm_stream_text *text, size_t index, sm_str url)
{
    if (index)
        sm_buf_add_char(&text->main, ',');
    break_line(text, LEVEL_ITEM);
    sm_json_add_string(&text->main, url);
}

static void close_list(sm_stream_text *text, size_t count)
{
    if (count)
        break_line(text, LEVEL_LIST);
    sm_buf_add_char(&text->main, ']');
}

static void add_links(sm_stream_text *text, const sm_page *page, sm_str key, sm_link_type to_page,
                      sm_link_type to_file)
{
    size_t count = 0;
    open_member(text, LEVEL_LIST, key, '[');
    for (size_t i = 0; i < page->link_count; i++) {
        if (page->links[i].type == to_page || page->links[i].type == to_file)
            add_item(text, count++, page->links[i].url);
    }
    close_list(text, count);
    sm_buf_add_char(&text->main, ',');
}

/* The document has no place for a status, so it holds just the pages that were read. */
static void add_page(sm_stream_text *text, const sm_page *page)
{
    if (!sm_page_is_readable(page))
        return;
    sm_buf_add_char(&text->main, ',');
    open_member(text, LEVEL_URL, page->url, '{');
    add_links(text, page, SM_STR("internal_links"), SM_LINK_INTERNAL, SM_LINK_INTERNAL_FILE);
    add_links(text, page, SM_STR("external_links"), SM_LINK_EXTERNAL, SM_LINK_EXTERNAL_FILE);
    open_member(text, LEVEL_LIST, SM_STR("assets"), '[');
    for (size_t i = 0; i < page->asset_count; i++)
        add_item(text, i, page->assets[i]);
    close_list(text, page->asset_count);
    break_line(text, LEVEL_URL);
    sm_buf_add_char(&text->main, '}');
}

static void add_head(sm_stream_text *text)
{
    sm_buf_add_char(&text->main, '{');
    open_member(text, LEVEL_PAGES, SM_STR("pages"), '{');
}

static void add_tail(sm_stream_text *text)
{
    break_line(text, LEVEL_PAGES);
    sm_buf_add_char(&text->main, '}');
    break_line(text, LEVEL_DOCUMENT);
    sm_buf_add_text(&text->main, "}\n");
}

const sm_stream_format sm_natto_format = {
    .head = add_head,
    .page = add_page,
    .tail = add_tail,
    .comma_first = true,
};
