#include <criterion/criterion.h>

#include "parse/url/url.h"

Test(typed, gets_the_scheme_that_was_meant)
{
    static const struct {
        const char *typed;
        const char *want;
    } rows[] = {
        {" Example.test\r\n", "https://example.test/"},
        {"example.test/a:b?u=http://c@d", "https://example.test/a:b?u=http://c@d"},
        {"//example.test/a", "https://example.test/a"},
        {"example.test:8080/a", "http://example.test:8080/a"},
        {"example.test:80", "http://example.test/"},
        {"example.test:443", "https://example.test/"},
        {"localhost", "http://localhost/"},
        {"localhost:3000", "http://localhost:3000/"},
        {"app.localhost", "http://app.localhost/"},
        {"127.1", "http://127.0.0.1/"},
        {"[::1]", "http://[::1]/"},
        {"ann:secret@example.test", "https://example.test/"},
        {"HTTP://example.test", "http://example.test/"},
        {"https:/example.test", "https://example.test/"},
    };
    sm_arena arena = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_resolved got;
        cr_assert_eq(sm_url_from_user(rows[i].typed, &arena, &got, NULL), SM_OK, "%s",
                     rows[i].typed);
        cr_expect_str_eq(sm_arena_copy(&arena, got.url.text).ptr, rows[i].want);
    }
    sm_arena_deinit(&arena);
}

Test(typed, is_refused_with_the_cause_and_no_password)
{
    static const struct {
        const char *typed;
        const char *want;
    } rows[] = {
        {"ftp://x", "'ftp://x' cannot be crawled: only http and https"},
        {"file:///etc/hosts", "only http and https"},
        {"mailto:a@example.test", "only http and https"},
        {"htps://ann:secret@example.test", "'htps://...@example.test' cannot"},
        {"http://ann:secret@exa mple.test", "'http://...@exa mple.test' is not a valid URL"},
        {"http://ann:secret/#?@example.test", "is not a valid URL"},
        {"ann:secret/x@example.test", "'...@example.test'"},
        {"http://ann:secret", "'http://ann:...' is not a valid URL"},
        {"ann:secret", "'ann:...'"},
        {"ann://secret@", "'ann://...@'"},
        {"http://example.test:99999/", "'http://example.test:99999/' is not a valid URL"},
        {"./site", "is a path"},
        {"/var/www", "is a path"},
        {"", "is not a valid URL"},
    };
    sm_arena arena = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_resolved got;
        sm_error error;
        cr_assert_eq(sm_url_from_user(rows[i].typed, &arena, &got, &error), SM_ERR_USAGE, "%s",
                     rows[i].typed);
        cr_expect(strstr(error.message, rows[i].want) && !strstr(error.message, "secret"), "%s",
                  error.message);
    }
    sm_arena_deinit(&arena);
}

Test(split, finds_the_parts)
{
    sm_url url;
    cr_assert(sm_url_split(SM_STR("https://[::1]:81/a:1?b/?"), &url));
    cr_expect(sm_url_is_https(&url));
    cr_expect(sm_str_equal(sm_url_host(&url), SM_STR("[::1]")));
    cr_expect(sm_str_equal(sm_url_site(&url), SM_STR("[::1]:81")));
    cr_expect(sm_str_equal(sm_url_path(&url), SM_STR("/a:1")));
    cr_expect(sm_str_equal(sm_url_query(&url), SM_STR("?b/?")));

    static const char *const others[] = {"", "mailto:a@b.test", "http://a.test", "http:///a"};
    for (size_t i = 0; i < SM_COUNT(others); i++)
        cr_expect_not(sm_url_split(sm_str_of(others[i]), &url), "%s", others[i]);
}

Test(extension, tells_files_from_pages)
{
    static const struct {
        const char *url;
        bool is_file;
    } rows[] = {
        {"http://a/r.pdf", true},     {"http://a/R.PDF?x=1.html", true},
        {"http://a/s.tar.gz", true},  {"http://a/x.3g2", true},
        {"http://a/x.zst", true},     {"http://a/x.AppImage", true},
        {"http://a/", false},         {"http://a.zip/b", false},
        {"http://a/x.html", false},   {"http://a/x.php?f=r.pdf", false},
        {"http://a/v1.2", false},     {"http://a/user/john.doe", false},
        {"http://a/node.js/", false}, {"http://a/pdf", false},
        {"http://a/x.", false},       {"http://a/x.appimages", false},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_url url;
        cr_assert(sm_url_split(sm_str_of(rows[i].url), &url));
        cr_expect_eq(sm_url_names_file(&url), rows[i].is_file, "%s", rows[i].url);
    }
}

Test(percent, decodes_only_whole_escapes)
{
    sm_buf out = {0};
    sm_url_percent_decode(SM_STR("a%2fb%25%zz+%4"), &out);
    cr_expect_str_eq(sm_buf_text(&out), "a/b%%zz+%4");
    sm_buf_deinit(&out);
}
