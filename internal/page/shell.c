#include "page/shell.h"

#include "page/verdicts.h"
#include "parse/html/tokenizer.h"

enum {
    MAX_BARE_WORDS = 2,
    MAX_CONTENT_WORDS = 12, /* "Loading, please wait" and the like */
    /* Around an empty container there may be a menu and a footer. */
    MAX_CONTENT_LINKS = 2,
    MAX_WORDS = 50,
    MAX_LINKS = 10,
};

static bool may_hold_app(const sm_token *start)
{
    sm_tag tag = start->element.tag;
    if (tag == SM_TAG_DIV || tag == SM_TAG_SECTION || tag == SM_TAG_UL || tag == SM_TAG_TBODY)
        return sm_element_has(&start->element, SM_ATTR_ID);
    return tag == SM_TAG_MAIN || (tag == SM_TAG_OTHER && sm_str_contains(start->name, SM_STR("-")));
}

typedef struct markup {
    bool has_container; /* a main or custom element, or a block with an id */
    bool has_empty_container;
    bool has_image;
    bool script_changes_page; /* an inline one names the document or its location */
    bool has_listing;         /* preformatted text, which is content however short */
    bool has_form;
} markup;

/* A second pass, which only pages with next to no text get. */
static markup survey(sm_str html)
{
    sm_tokenizer tokenizer;
    sm_tokenizer_init(&tokenizer);
    sm_tokenizer_start(&tokenizer, html);
    markup found = {0};
    bool is_in_container = false;
    bool is_past_main = false; /* an application that has a main element draws within it */
    for (sm_token token; sm_tokenizer_next(&tokenizer, &token), token.kind != SM_TOKEN_END;) {
        if (token.kind == SM_TOKEN_END_TAG) {
            found.has_empty_container |= is_in_container && !is_past_main;
            is_past_main |= token.element.tag == SM_TAG_MAIN;
        }
        if (token.kind != SM_TOKEN_START_TAG)
            continue;
        sm_tag tag = token.element.tag;
        is_in_container = may_hold_app(&token);
        found.has_empty_container &= tag != SM_TAG_MAIN;
        found.has_container |= is_in_container;
        found.has_image |= tag == SM_TAG_IMG;
        found.has_listing |= tag == SM_TAG_PRE;
        found.has_form |= tag == SM_TAG_FORM;
        if (!(sm_tag_names[tag].traits & SM_IS_RAW))
            continue;
        sm_str text = sm_tokenizer_raw_text(&tokenizer, tag, token.name);
        found.script_changes_page |=
            tag == SM_TAG_SCRIPT && (sm_str_contains(text, SM_STR("document.")) ||
                                     sm_str_contains(text, SM_STR("location")));
    }
    return found;
}

static size_t count_content_links(const sm_page *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->link_count; i++)
        count += sm_link_is_in_content(&page->links[i]) && sm_link_is_internal(&page->links[i]);
    return count;
}

bool sm_page_is_shell(sm_page_reader *reader, const sm_page *page)
{
    /* These include what noscript elements hold. Most pages end here. */
    if (page->link_count > 4 * MAX_LINKS)
        return false;
    sm_page_substance own = sm_page_substance_of(reader, MAX_WORDS + 1);
    if (!own.scripts || own.refreshes || own.words > MAX_WORDS || own.links > MAX_LINKS ||
        own.content_words > MAX_CONTENT_WORDS || count_content_links(page) > MAX_CONTENT_LINKS)
        return false;
    markup found = survey(page->body);
    if (found.has_listing || found.has_empty_container)
        return !found.has_listing;
    if (own.links || found.has_form || (page->h1.len && own.words))
        return false;
    /* A few words or an image are the content, unless something suggests that they will give way.
     */
    return found.has_container || found.script_changes_page ||
           (own.words <= MAX_BARE_WORDS && !found.has_image);
}

bool sm_page_is_blank(sm_page_reader *reader, const sm_page *page)
{
    return page->words <= MAX_CONTENT_WORDS && !count_content_links(page) &&
           (!page->h1.len || sm_page_is_shell(reader, page));
}
