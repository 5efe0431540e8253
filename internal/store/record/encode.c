#include "store/record/encode.h"

#include "base/id.h"
#include "base/json.h"

/* `prefix` is a literal, so that inlining makes its copy a store or two. */
static inline void add_string(sm_buf *buf, const char *prefix, sm_str value)
{
    sm_buf_add_text(buf, prefix);
    sm_json_add_string(buf, value);
}

static inline void add_number(sm_buf *buf, const char *prefix, uint64_t value)
{
    sm_buf_add_text(buf, prefix);
    sm_buf_add_u64(buf, value);
}

static inline void add_strings(sm_buf *buf, const char *prefix, const sm_str *items, size_t count)
{
    sm_buf_add_text(buf, prefix);
    sm_json_add_strings(buf, items, count);
}

static inline sm_str or_empty(sm_str text)
{
    return text.ptr ? text : SM_STR("");
}

static inline void add_separator(sm_buf *buf, size_t index)
{
    if (index)
        sm_buf_add_char(buf, ',');
}

static void add_link(sm_buf *buf, const sm_link *link)
{
    add_string(buf, "{\"url\":", or_empty(link->url));
    if (link->type == SM_LINK_INTERNAL)
        sm_buf_add_text(buf, ",\"type\":\"internal\"");
    else
        add_string(buf, ",\"type\":", sm_str_of(sm_link_type_name(link->type)));
    add_string(buf, ",\"text\":", or_empty(link->text));
    if (link->rel.len)
        add_string(buf, ",\"rel\":", link->rel);
    else
        sm_buf_add_text(buf, ",\"rel\":\"\"");
    if (link->follow)
        sm_buf_add_text(buf, ",\"follow\":true}");
    else
        sm_buf_add_text(buf, ",\"follow\":false}");
}

static void add_links(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_text(buf, ",\"links\":[");
    for (size_t i = 0; i < page->link_count; i++) {
        add_separator(buf, i);
        add_link(buf, &page->links[i]);
    }
    sm_buf_add_char(buf, ']');
}

static void add_hreflangs(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_text(buf, ",\"hreflang\":[");
    for (size_t i = 0; i < page->hreflang_count; i++) {
        add_separator(buf, i);
        add_string(buf, "{\"lang\":", page->hreflangs[i].lang);
        add_string(buf, ",\"url\":", page->hreflangs[i].url);
        sm_buf_add_char(buf, '}');
    }
    sm_buf_add_char(buf, ']');
}

static void add_error(sm_buf *buf, const sm_page *page)
{
    if (!page->error_kind.ptr) {
        sm_buf_add_text(buf, ",\"error\":null");
        return;
    }
    add_string(buf, ",\"error\":{\"kind\":", page->error_kind);
    add_string(buf, ",\"message\":", or_empty(page->error_message));
    sm_buf_add_char(buf, '}');
}

static void add_extracted(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_text(buf, ",\"extracted\":{");
    for (size_t i = 0; i < page->extracted_count; i++) {
        const sm_extracted *rule = &page->extracted[i];
        add_separator(buf, i);
        sm_json_add_string(buf, or_empty(rule->name));
        add_strings(buf, ":", rule->values, rule->value_count);
    }
    sm_buf_add_char(buf, '}');
}

static void add_references(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_text(buf, ",\"references\":[");
    for (size_t i = 0; i < page->reference_count; i++) {
        const sm_reference *reference = &page->references[i];
        add_separator(buf, i);
        add_string(buf, "{\"url\":", or_empty(reference->url));
        add_string(buf, ",\"fragment\":", reference->fragment);
        add_string(buf, ",\"text\":", or_empty(reference->text));
        add_number(buf, ",\"line\":", reference->line);
        if (reference->is_refresh)
            sm_buf_add_text(buf, ",\"refresh\":true");
        sm_buf_add_char(buf, '}');
    }
    sm_buf_add_char(buf, ']');
}

static void add_extras(sm_buf *buf, const sm_page *page)
{
    if (page->extras & SM_EXTRA_SAVED)
        add_string(buf, ",\"saved\":", page->saved);
    if (page->extras & SM_EXTRA_KEYWORDS)
        add_strings(buf, ",\"keywords\":", page->keywords, page->keyword_count);
    if (page->extras & SM_EXTRA_EXTRACTED)
        add_extracted(buf, page);
    if (page->extras & SM_EXTRA_REFERENCES) {
        add_references(buf, page);
        add_strings(buf, ",\"anchors\":", page->anchors, page->anchor_count);
    }
}

void sm_record_add_members(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_text(buf, "\"id\":\"");
    sm_id_add_hex(buf, &page->id);
    add_string(buf, "\",\"url\":", page->url);
    if (page->status > 0)
        add_number(buf, ",\"status\":", (uint64_t)page->status);
    else
        sm_buf_add_text(buf, ",\"status\":null");
    add_number(buf, ",\"depth\":", page->depth);
    add_string(buf, ",\"foundOn\":", page->found_on);
    add_string(buf, ",\"contentType\":", page->content_type);
    add_number(buf, ",\"bytes\":", page->bytes);
    add_number(buf, ",\"ms\":", page->ms);
    add_string(buf, ",\"redirect\":", page->redirect);
    add_string(buf, ",\"title\":", page->title);
    add_string(buf, ",\"canonical\":", page->canonical);
    add_string(buf, ",\"description\":", page->description);
    add_string(buf, ",\"h1\":", page->h1);
    add_string(buf, ",\"lang\":", page->lang);
    add_hreflangs(buf, page);
    add_string(buf, ",\"metaRobots\":", page->meta_robots);
    add_string(buf, ",\"xRobotsTag\":", page->x_robots_tag);
    add_links(buf, page);
    add_strings(buf, ",\"assets\":", page->assets, page->asset_count);
    add_error(buf, page);
    add_extras(buf, page);
}

void sm_record_add(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_char(buf, '{');
    sm_record_add_members(buf, page);
    sm_buf_add_char(buf, '}');
}

void sm_record_add_skip(sm_buf *buf, const sm_skip *skip)
{
    add_string(buf, "{\"url\":", skip->url);
    add_string(buf, ",\"foundOn\":", skip->found_on);
    add_string(buf, ",\"reason\":", sm_str_of(sm_skip_reason_name(skip->reason)));
    sm_buf_add_char(buf, '}');
}

void sm_record_add_seed(sm_buf *buf, const sm_seed *seed)
{
    add_string(buf, "{\"kind\":", sm_str_of(sm_seed_kind_name(seed->kind)));
    add_string(buf, ",\"url\":", seed->url);
    add_string(buf, ",\"foundOn\":", seed->found_on);
    sm_buf_add_char(buf, '}');
}
