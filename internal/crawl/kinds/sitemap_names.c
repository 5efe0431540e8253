#include "crawl/kinds/sitemap_names.h"

static const char *const names[] = {
    SM_FIRST_SITEMAP_NAME, "sitemap_index.xml", /* Yoast, Rank Math */
    "sitemap-index.xml",                        /* Astro, Gatsby */
    "wp-sitemap.xml",      "sitemap.xml.gz",    "sitemap.txt",
};

enum {
    NAMES_IN_FOLDERS = 3 /* the others are tried only at the root */
};

static size_t index_of(const sm_url *url)
{
    sm_str name = SM_ABSENT;
    for (sm_str rest = sm_url_target(url); rest.ptr;)
        name = sm_str_cut(&rest, '/');
    size_t i = 0;
    while (i < SM_COUNT(names) && !sm_str_equal(name, sm_str_of(names[i])))
        i++;
    return i;
}

bool sm_sitemap_name_is_usual(const sm_url *url)
{
    return index_of(url) < SM_COUNT(names);
}

const char *sm_sitemap_name_after(const sm_url *url)
{
    bool is_in_folder = sm_str_contains(sm_str_drop(sm_url_path(url), 1), SM_STR("/"));
    size_t next = index_of(url) + 1;
    return next < (is_in_folder ? NAMES_IN_FOLDERS : SM_COUNT(names)) ? names[next] : NULL;
}

bool sm_sitemap_name_is_likely(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    return sm_str_contains(path, SM_STR("sitemap")) || sm_str_contains(path, SM_STR(".xml"));
}
