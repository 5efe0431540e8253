/*
 * A shell that is missed makes a crawl look complete, while a short page that is taken for one only
 * costs a rendering. So the less content a page has, the weaker the sign that makes it a shell.
 */
#include "page/shell.h"

#include "page/predicates.h"
#include "parse/html/tokenizer.h"

enum {
    /* Of the content, which leaves out navigation, header and footer. */
    BARE_WORDS = 2,
    SENTENCE_WORDS = 6,
    FEW_WORDS = 12, /* "Loading, please wait" and the like */
    FEW_LINKS = 2,
    /* Of a menu and a footer that may not be marked as such. */
    MAX_WORDS = 50,
    MAX_LINKS = 10,
};

typedef struct markup {
    bool has_container;      /* a main or custom element, or a block with an id */
    bool has_leaf_container; /* one with no element in it */
    bool has_mount_point;    /* one of those, named as frameworks name an application's root */
    bool has_leaf_list;      /* one of those that is a list or a table's body */
    bool has_leaf_block;     /* a div with no element in it, outside the navigation */
    bool has_media;          /* outside the navigation */
    bool has_listing;        /* preformatted text, which is content however short */
    bool has_form;
    bool script_names_document; /* these four are of inline scripts */
    bool script_loads_data;
    bool script_redirects;
    bool script_forwards_fragment; /* it only looks up where an old fragment has moved to */
} markup;

static bool is_container(const sm_token *start)
{
    sm_tag tag = start->element.tag;
    if (tag == SM_TAG_DIV || tag == SM_TAG_SECTION || tag == SM_TAG_UL || tag == SM_TAG_TBODY)
        return sm_element_has(&start->element, SM_ATTR_ID);
    return tag == SM_TAG_MAIN || (tag == SM_TAG_OTHER && sm_str_contains(start->name, SM_STR("-")));
}

static bool is_mount_point(const sm_token *start)
{
    sm_str id = sm_element_get(&start->element, SM_ATTR_ID);
    return sm_str_equal(id, SM_STR("app")) || sm_str_equal(id, SM_STR("root")) ||
           sm_str_equal(id, SM_STR("__next")) || sm_str_equal(id, SM_STR("__nuxt")) ||
           sm_str_equal(start->name, SM_STR("app-root"));
}

static bool is_navigation(sm_tag tag)
{
    return tag == SM_TAG_NAV || tag == SM_TAG_HEADER || tag == SM_TAG_FOOTER || tag == SM_TAG_ASIDE;
}

static bool is_media(sm_tag tag)
{
    return tag == SM_TAG_IMG || tag == SM_TAG_VIDEO || tag == SM_TAG_AUDIO || tag == SM_TAG_IFRAME;
}

static void note_script(markup *found, sm_str text)
{
    bool names_document = sm_str_contains(text, SM_STR("document."));
    found->script_loads_data |=
        sm_str_contains(text, SM_STR("fetch(")) || sm_str_contains(text, SM_STR("XMLHttpRequest"));
    if (names_document)
        found->script_names_document = true;
    else if (sm_str_contains(text, SM_STR("location.hash]")))
        found->script_forwards_fragment = true;
    else if (sm_str_contains(text, SM_STR("location")))
        found->script_redirects = true;
}

/* A second pass, which only pages with little text get. */
static markup scan_markup(sm_tokenizer *tokenizer, sm_str html)
{
    sm_tokenizer_start(tokenizer, html);
    markup found = {0};
    markup if_closed = {0};    /* what the last start tag shows if an end tag comes next */
    bool is_past_main = false; /* an application that has a main element draws within it */
    size_t navigation_depth = 0;
    for (sm_token token; sm_tokenizer_next(tokenizer, &token), token.kind != SM_TOKEN_END;) {
        if (token.kind == SM_TOKEN_END_TAG) {
            found.has_leaf_container |= if_closed.has_leaf_container && !is_past_main;
            found.has_mount_point |= if_closed.has_mount_point;
            found.has_leaf_list |=
                if_closed.has_leaf_container && !is_past_main &&
                (token.element.tag == SM_TAG_UL || token.element.tag == SM_TAG_TBODY);
            found.has_leaf_block |= if_closed.has_leaf_block;
            is_past_main |= token.element.tag == SM_TAG_MAIN;
            navigation_depth -= navigation_depth && is_navigation(token.element.tag);
        }
        if (token.kind != SM_TOKEN_START_TAG)
            continue;
        sm_tag tag = token.element.tag;
        navigation_depth += is_navigation(tag);
        if_closed = (markup){.has_leaf_container = is_container(&token) && !navigation_depth,
                             .has_mount_point = is_container(&token) && is_mount_point(&token),
                             .has_leaf_block = tag == SM_TAG_DIV && !navigation_depth};
        found.has_leaf_container &= tag != SM_TAG_MAIN;
        found.has_container |= is_container(&token);
        found.has_media |= is_media(tag) && !navigation_depth;
        found.has_listing |= tag == SM_TAG_PRE;
        found.has_form |= tag == SM_TAG_FORM && !navigation_depth;
        if (!(sm_tag_names[tag].traits & SM_IS_RAW))
            continue;
        sm_str text = sm_tokenizer_raw_text(tokenizer, tag, token.name);
        if (tag == SM_TAG_SCRIPT)
            note_script(&found, text);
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

/* A notice of loading, or a template that is not filled in. */
static bool is_placeholder(sm_str text)
{
    return sm_str_contains(text, SM_STR("Loading")) || sm_str_contains(text, SM_STR("...")) ||
           sm_str_contains(text, SM_STR("…")) || sm_str_contains(text, SM_STR("{{")) ||
           sm_str_contains(text, SM_STR("JavaScript"));
}

/* For a page with few words and few links in its content. */
static bool awaits_content(const sm_page *page, size_t words, const sm_static_content *own,
                           const markup *found)
{
    if (found->has_container && is_placeholder(own->first_content))
        return true;
    bool is_bare = words <= BARE_WORDS && !found->has_media && !found->has_form;
    if (is_bare && (found->has_leaf_container || (found->has_leaf_block && !words)))
        return true;
    if (own->words > MAX_WORDS || own->links > MAX_LINKS)
        return false;
    /* Whole pages have empty elements too, for banners and widgets. */
    if (words >= SENTENCE_WORDS)
        return found->has_leaf_list || (found->has_leaf_container && found->script_loads_data) ||
               (found->script_redirects && !own->links && !page->h1.len);
    if (found->has_leaf_container)
        return true;
    if (own->links || found->has_form || (page->h1.len && own->words))
        return false;
    /* A few words or an image are the content, unless there is a sign that they will give way. */
    return found->has_container || found->script_names_document || found->script_redirects ||
           (is_bare && !(found->script_forwards_fragment && own->scripts == 1));
}

bool sm_page_is_shell(sm_reader *reader, const sm_page *page)
{
    /* Most pages end here. */
    size_t words = page->words - SM_MIN(page->words, sm_reader_noscript_words(reader));
    if (words > MAX_WORDS)
        return false;
    size_t content_links = count_content_links(page);
    bool is_short = words <= FEW_WORDS && content_links <= FEW_LINKS;
    if (!is_short && (page->h1.len || content_links > MAX_LINKS))
        return false;
    sm_static_content own = sm_reader_static_content(reader);
    if (!own.scripts || own.refreshes)
        return false;
    markup found = scan_markup(sm_reader_tokenizer(reader), page->body);
    return !found.has_listing &&
           (found.has_mount_point || (is_short && awaits_content(page, words, &own, &found)));
}

bool sm_page_is_blank(sm_reader *reader, const sm_page *page)
{
    bool is_short = page->words <= FEW_WORDS && !count_content_links(page);
    return (is_short && !page->h1.len) || sm_page_is_shell(reader, page);
}
