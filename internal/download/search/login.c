#include "download/search/login.h"

#include "parse/html/tokenizer.h"

enum {
    MOST_WORDS = 100 /* a longer page has content of its own, and a login box beside it */
};

static bool has_password_field(sm_str html)
{
    sm_tokenizer tokenizer;
    sm_tokenizer_init(&tokenizer);
    sm_tokenizer_start(&tokenizer, html);
    sm_token token;
    for (sm_tokenizer_next(&tokenizer, &token); token.kind != SM_TOKEN_END;
         sm_tokenizer_next(&tokenizer, &token)) {
        if (token.kind == SM_TOKEN_START_TAG && token.element.tag == SM_TAG_INPUT &&
            sm_str_equal_nocase(sm_element_get(&token.element, SM_ATTR_TYPE), SM_STR("password")))
            return true;
    }
    return false;
}

static bool is_single_sign_on(const sm_page *page, const sm_url *url)
{
    sm_url from;
    if (!sm_url_split(page->found_on, &from) ||
        sm_str_equal(sm_url_site_without_www(&from), sm_url_site_without_www(url)))
        return false;
    sm_str query = sm_url_query(url);
    return sm_str_contains(query, SM_STR("=/")) || sm_str_contains(query, SM_STR("=%2F")) ||
           sm_str_contains(query, SM_STR("=http"));
}

bool sm_is_login_page(const sm_page *page, const sm_url *url)
{
    if (!page->body.ptr || page->words > MOST_WORDS)
        return false;
    for (size_t i = 0; i < page->link_count; i++) {
        if (page->links[i].type == SM_LINK_INTERNAL_FILE)
            return false;
    }
    return is_single_sign_on(page, url) || has_password_field(page->body);
}
