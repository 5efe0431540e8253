#include "scope/listing.h"

#include "base/hash.h"
#include "scope/words.h"

bool sm_is_listing(const sm_page *page)
{
    return sm_str_starts_with(page->title, SM_STR("Index of /")) ||
           sm_str_starts_with(page->title, SM_STR("Directory listing for /")) ||
           sm_str_starts_with(page->title, SM_STR("listing directory /"));
}

bool sm_listing_has_entry(const sm_page *page, const sm_url *link)
{
    if (!sm_is_listing(page) || sm_url_query(link).len)
        return false;
    sm_str folder = page->url;
    folder = sm_str_cut(&folder, '?');
    folder.len -= sm_str_ends_with(folder, SM_STR("/"));
    sm_str name = sm_path_below(folder, link->text);
    return sm_str_cut(&name, '/').len && name.len == 0;
}

uint64_t sm_listing_hash_names(const sm_page *page)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        sm_str link = page->links[i].url;
        if (link.len > page->url.len && sm_str_starts_with(link, page->url))
            sum += sm_hash(sm_str_drop(link, page->url.len));
    }
    return sum;
}

bool sm_is_listing_without_slash(const sm_page *page)
{
    if (!sm_is_listing(page) || sm_str_ends_with(page->url, SM_STR("/")))
        return false;
    for (size_t i = 0; i < page->link_count; i++) {
        if (sm_path_below(page->url, page->links[i].url).ptr)
            return true;
    }
    return false;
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
