#include "page/related.h"

#include "page/directives.h"

/* With --select, only what it selects is followed. */
static bool may_follow(const sm_page *page, const sm_config *config)
{
    return !config->selects.count &&
           !(config->obey_nofollow && sm_page_is_nofollow(page, config->robots_agent));
}

bool sm_page_next_related(const sm_page *page, const sm_config *config, sm_scope_view *scope,
                          size_t *index, sm_link *link)
{
    const sm_str singles[] = {page->canonical, page->next, page->prev};
    if (*index == 0 && !may_follow(page, config))
        return false;
    while (*index < SM_COUNT(singles) + page->hreflang_count) {
        size_t at = (*index)++;
        sm_str text =
            at < SM_COUNT(singles) ? singles[at] : page->hreflangs[at - SM_COUNT(singles)].url;
        sm_url url;
        if (!text.ptr || sm_str_equal(text, page->url) || !sm_url_split(text, &url) ||
            !sm_scope_is_internal(scope, &url))
            continue;
        *link = (sm_link){.url = text,
                          .text = SM_STR(""),
                          .rel = SM_STR(""),
                          .type = sm_scope_link_type(scope, &url),
                          .follow = true};
        return true;
    }
    return false;
}
