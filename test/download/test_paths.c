#include <criterion/criterion.h>

#include "download/plan/paths.h"
#include "download/search/listing.h"

Test(paths, stay_close_to_the_url_and_safe)
{
    static const char *const rows[][2] = {
        {"http://a/p/s/f%20%231.txt", "s/f #1.txt"},
        {"http://a/p/caf%C3%A9%FF", "café%FF"},
        {"http://a/p/..%2F..%2Fx", "..%2F..%2Fx"},
        {"http://a/p/%2e%2e/%2e", "%2E./%2E"},
        {"http://a/p/a%00%0A%1B%E2%80%AE", "a%00%0A%1B%E2%80%AE"},
        {"http://a/p/.SiteMapper/ledger", "%2ESiteMapper/ledger"},
        {"http://a/p/%20a%20b%20", "%20a b%20"},
        {"http://a/p///s//", "s/index.html"},
        {"http://a/p/f.zip?token=1", "f.zip"},
        {"http://a/p/get?f=a/b", "get@f=a%2Fb"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_url url;
        sm_buf path = {0};
        cr_assert(sm_url_split(sm_str_of(rows[i][0]), &url));
        sm_path_for(&path, &url, strlen("/p/"), &(sm_download_options){0});
        cr_expect_str_eq(sm_buf_text(&path), rows[i][1]);
        cr_expect_null(sm_path_fault(sm_buf_str(&path)), "%s", rows[i][1]);
        sm_buf_deinit(&path);
    }
}

Test(paths, a_long_name_is_cut_between_characters_and_keeps_its_extension)
{
    sm_buf text = {0};
    sm_buf_add_text(&text, "http://a/");
    for (int i = 0; i < 200; i++)
        sm_buf_add_text(&text, "%C3%A9");
    sm_buf_add_text(&text, ".tar.gz");
    sm_url url;
    sm_buf path = {0};
    cr_assert(sm_url_split(sm_buf_str(&text), &url));
    sm_path_for(&path, &url, 1, &(sm_download_options){0});
    cr_expect_null(sm_path_fault(sm_buf_str(&path)));
    cr_expect(sm_str_ends_with(sm_buf_str(&path), SM_STR(".tar.gz")));
    sm_buf_deinit(&path);
    sm_buf_deinit(&text);
}

Test(listing, tells_sort_links_from_others)
{
    static const struct {
        const char *url;
        bool sorts;
    } rows[] = {
        {"http://a/p/?C=N;O=D", true},    {"http://a/p/?C=M&O=A", true},
        {"http://a/p/?ND", true},         {"http://a/p/?sort=size&order=asc", true},
        {"http://a/p/?page=2", false},    {"http://a/p/?sort=size&page=2", false},
        {"http://a/p/s/?C=N;O=A", false}, {"http://a/p/", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_url url;
        cr_assert(sm_url_split(sm_str_of(rows[i].url), &url));
        cr_expect_eq(sm_is_sort_link(&url, SM_STR("http://a/p/?x")), rows[i].sorts, "%s",
                     rows[i].url);
    }
}
