#include "store/read/conform.h"

#include "base/error.h"

/* Looks first at `usual`, where the rule is unless the keys were sorted. */
static sm_extracted find_rule(const sm_page *page, sm_str name, size_t usual)
{
    for (size_t i = 0; i < page->extracted_count; i++) {
        const sm_extracted *rule = &page->extracted[(usual + i) % page->extracted_count];
        if (sm_str_equal(rule->name, name))
            return *rule;
    }
    return (sm_extracted){.name = name};
}

sm_status sm_page_conform(sm_page *page, const sm_crawl_info *info, sm_buf *scratch,
                          sm_error *error)
{
    sm_list names = info->extract_names;
    sm_buf_reset(scratch);
    for (size_t i = 0; i < names.count; i++) {
        sm_extracted rule = find_rule(page, sm_str_of(names.items[i]), i);
        sm_buf_append(scratch, &rule, sizeof rule);
    }
    page->extras = info->extras;
    page->extracted = (const sm_extracted *)scratch->data;
    page->extracted_count = names.count;
    return scratch->failed ? sm_fail_memory(error) : SM_OK;
}
