#include "download/search/listing.h"

#include "download/plan/paths.h"
#include "download/search/bucket.h"

enum {
    /* So many of a page's first links, and of the entries among them, tell what it is. */
    LINKS_SAMPLED = 32,
    ENTRIES_SAMPLED = 3,
};

static bool ends_with_own_path(const sm_page *page, sm_str heading)
{
    sm_url url;
    if (!heading.ptr || !memchr(heading.ptr, '/', heading.len) || !sm_url_split(page->url, &url))
        return false;
    SM_SCOPED(sm_buf) path = {0};
    sm_url_percent_decode(sm_url_path(&url), &path);
    return !path.failed && sm_str_ends_with(heading, sm_buf_str(&path));
}

bool sm_page_spells_out_entries(const sm_page *page)
{
    size_t count = 0;
    size_t link_count = SM_MIN(page->link_count, (size_t)LINKS_SAMPLED);
    for (size_t i = 0; i < link_count && count < ENTRIES_SAMPLED; i++) {
        sm_str encoded = sm_name_below(page->url, page->links[i].url);
        if (!encoded.ptr || memchr(encoded.ptr, '?', encoded.len))
            continue;
        SM_SCOPED(sm_buf) name = {0};
        sm_url_percent_decode(encoded, &name);
        if (!sm_str_equal(sm_buf_str(&name), page->links[i].text))
            return false;
        count++;
    }
    return count;
}

/*
 * IIS has the path in the title, Caddy in the heading, and Go's server has neither. Behind a proxy,
 * the path may be another, which the usual titles allow for.
 */
bool sm_is_listing(const sm_page *page)
{
    return sm_str_starts_with(page->title, SM_STR("Index of /")) ||
           sm_str_starts_with(page->title, SM_STR("Directory listing for /")) ||
           sm_str_starts_with(page->title, SM_STR("listing directory /")) ||
           sm_bucket_folder(page).ptr || ends_with_own_path(page, page->title) ||
           ends_with_own_path(page, page->h1) ||
           (!page->title.ptr && sm_page_spells_out_entries(page));
}

bool sm_listing_has_entry(const sm_page *page, const sm_url *link)
{
    if (sm_bucket_folder(page).ptr)
        return true;
    sm_str name = sm_name_below(sm_str_before(page->url, "?"), link->text);
    return !sm_url_query(link).len && sm_str_cut(&name, '/').len && !name.len;
}

/* Some servers list "/pub/" at "/pub", with no redirect. */
sm_str sm_listing_folder(const sm_page *page, const sm_url *url)
{
    sm_str bucket_folder = sm_bucket_folder(page);
    if (bucket_folder.ptr)
        return sm_without_final_slash(bucket_folder);
    for (size_t i = 0; i < page->link_count; i++) {
        if (sm_name_below(page->url, page->links[i].url).ptr && sm_is_listing(page))
            return sm_without_final_slash(page->url);
    }
    return sm_str_take(url->text, url->path_start + sm_url_folder_bytes(url) - 1);
}

static bool is_sort_term(sm_str term)
{
    /* Apache's, old and new, which nginx's fancyindex shares; then Caddy's and others'. */
    static const char *const names[] = {"sort", "order", "layout", "sortby", "sort_by", "ND", "NA",
                                        "MD",   "MA",    "SD",     "SA",     "DD",      "DA"};
    sm_str name = sm_str_cut(&term, '=');
    if (name.len == 1 && term.len == 1)
        return strchr("COFVNMSD", name.ptr[0]) != NULL;
    for (size_t i = 0; i < SM_COUNT(names); i++) {
        if (sm_str_equal(name, sm_str_of(names[i])))
            return true;
    }
    return false;
}

bool sm_is_sort_link(const sm_url *link, sm_str from)
{
    sm_str terms = sm_str_drop(sm_url_query(link), 1);
    if (!terms.len ||
        !sm_str_equal(sm_str_take(link->text, link->query_start), sm_str_cut(&from, '?')))
        return false;
    while (terms.len) {
        for (sm_str group = sm_str_cut(&terms, '&'); group.len;) {
            if (!is_sort_term(sm_str_cut(&group, ';')))
                return false;
        }
    }
    return true;
}
