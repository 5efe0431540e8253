#include "page/content.h"

#include "base/error.h"
#include "page/select/rules.h"

enum {
    KEPT_BYTES = 1 << 20
};

static sm_status plan_keywords(const sm_config *config, sm_crawl_info *info, sm_error *error)
{
    if (!sm_has_keywords(config) && config->keywords_in_source)
        return sm_fail(error, SM_ERR_USAGE, "--keyword-source needs --keyword or --keyword-regex");
    if (!sm_has_keywords(config))
        return SM_OK;
    info->extras |= SM_EXTRA_KEYWORDS;
    sm_keywords *keywords = NULL;
    sm_status status = sm_keywords_new(config, &keywords, error);
    sm_keywords_free(keywords);
    return status;
}

sm_status sm_content_plan(const sm_config *config, sm_arena *arena, sm_crawl_info *info,
                          const sm_extracted **blank, sm_error *error)
{
    sm_rules rules;
    sm_status status = sm_rules_compile(config, arena, &rules, error);
    if (status != SM_OK)
        return status;
    sm_list names = rules.field_names;
    sm_extracted *fields = sm_arena_alloc(arena, names.count, sizeof *fields);
    if (!fields)
        return sm_fail_memory(error);
    for (size_t i = 0; i < names.count; i++)
        fields[i].name = sm_str_of(names.items[i]);
    *blank = fields;
    info->extract_names = names;
    info->extras |= names.count ? SM_EXTRA_EXTRACTED : 0;
    return plan_keywords(config, info, error);
}

sm_status sm_content_init(sm_content *content, const sm_config *config, sm_error *error)
{
    sm_status status = SM_OK;
    if (sm_has_keywords(config))
        status = sm_keywords_new(config, &content->keywords, error);
    if (status == SM_OK && (config->selects.count || config->extracts.count))
        status = sm_selection_new(config, &content->selection, error);
    content->needs_html = content->selection || config->keywords_in_source;
    return status;
}

void sm_content_deinit(sm_content *content)
{
    sm_keywords_free(content->keywords);
    sm_selection_free(content->selection);
    sm_buf_deinit(&content->html);
}

static sm_status search(sm_content *content, const sm_document *document, sm_page *page,
                        sm_error *error)
{
    sm_keywords_found found = {0};
    sm_status status =
        sm_keywords_search(content->keywords, document, sm_buf_str(&content->html), &found, error);
    page->keywords = found.keywords;
    page->keyword_count = found.count;
    content->search_failure = found.failure;
    return status;
}

static sm_status apply_selectors(sm_content *content, bool is_xhtml, sm_page *page, sm_error *error)
{
    sm_selected *selected = &content->selected;
    sm_status status = sm_selection_apply(content->selection, sm_buf_str(&content->html), is_xhtml,
                                          selected, error);
    page->extracted = selected->fields;
    page->extracted_count = selected->field_count;
    return status;
}

sm_status sm_content_read(sm_content *content, sm_scanner *scanner, const sm_document *document,
                          sm_page *page, sm_error *error)
{
    if (content->needs_html) {
        sm_buf_release(&content->html, KEPT_BYTES);
        sm_scanner_add_utf8(scanner, &content->html);
        if (content->html.failed)
            return sm_fail_memory(error);
    }
    sm_status status = content->keywords ? search(content, document, page, error) : SM_OK;
    if (status == SM_OK && content->selection)
        status = apply_selectors(content, document->is_xhtml, page, error);
    return status;
}
