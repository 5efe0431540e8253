#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "parse/redirects/redirects.h"

#define SITE "https://site.test"

static sm_arena arena;
static sm_buf answer;

static void clean_up(void)
{
    sm_arena_deinit(&arena);
    sm_buf_deinit(&answer);
}

TestSuite(redirects, .fini = clean_up);

static sm_redirect_rules parse(const char *text)
{
    sm_url site;
    sm_url_split(SM_STR(SITE "/"), &site);
    return sm_redirect_rules_parse(sm_str_of(text), &site, &arena);
}

/* "TARGET STATUS[!]", or empty. */
static const char *apply(const sm_redirect_rules *rules, const char *target)
{
    char text[128];
    sm_url url;
    snprintf(text, sizeof text, SITE "%s", target);
    sm_url_split(sm_str_of(text), &url);
    sm_buf_reset(&answer);
    const sm_redirect_rule *rule = sm_redirect_rules_apply(rules, &url, &answer);
    if (rule)
        sm_buf_printf(&answer, " %d%s", rule->status, rule->is_forced ? "!" : "");
    return sm_buf_text(&answer);
}

Test(redirects, rules_give_their_targets)
{
    static const char *const rows[][3] = {
        {"/a /b", "/a", "/b 301"},
        {"/a /b", "/a/", "/b 301"},
        {"\t/a/\t/b#c  302! # why", "/a?q=1", "/b?q=1#c 302!"},
        {"/a /b?r=2", "/a?q=1", "/b?r=2 301"},
        {"/a /b", "/A", ""},
        {"/a /b", "/a/c", ""},
        {"/ /en/", "/", "/en/ 301"},
        {"# /a /b", "/a", ""},
        {"/caf\303\251 /b", "/caf%c3%a9", "/b 301"},
        {"/a/* /b/:splat", "/a/c/d/", "/b/c/d/ 301"},
        {"/a/* /b/:splat", "/a", "/b/ 301"},
        {"/a/* /b/:splat", "/ab", ""},
        {"/a* /b:splat", "/ab/c", "/bb/c 301"},
        {"/*.php /:splat", "/a/b.php", "/a/b 301"},
        {"/*.php /:splat", "/a/b.html", ""},
        {"/* /index.html 200", "/", "/index.html 200"},
        {"/:y/:m/:slug.html /:slug-:y:m", "/20/01/x.html", "/x-2001 301"},
        {"/n/:id http://o.test:81/:id/:idx", "/n/7/", "http://o.test:81/7/:idx 301"},
        {"/n/:id /b", "/n/", ""},
        {"/n/:id /b", "/n/7/8", ""},
        {"/s id=:id k=v /b/:id", "/s?k=v&id=7", "/b/7 301"},
        {"/s id=:id k=v /b/:id", "/s?k=w&id=7", ""},
        {"/s id=1 /one\n/s id=2 /two\n/s /none", "/s?id=2", "/two 301"},
        {"/ /de/ 302 Language=de\n/ /en/ Country=us\n/ /x/ 410", "/", "/x/ 410"},
        {"/a /b 200 Signed=TOKEN", "/a", "/b 200"},
        {"http://site.test/* /x\nhttps://o.test/* /y\n" SITE "/a /b", "/a", "/b 301"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_redirect_rules rules = parse(rows[i][0]);
        cr_expect_str_eq(apply(&rules, rows[i][1]), rows[i][2], "%s, %s gave %s", rows[i][0],
                         rows[i][1], answer.data);
        cr_expect_eq(rules.first_bad_line, 0, "%s", rows[i][0]);
    }
}

Test(redirects, a_line_that_is_no_rule_is_passed_over_and_named)
{
    static const char *const lines[] = {"/a",       "a /b",        "/a b",     "/a /b 30x",
                                        "/a /b 99", "/a /b 301 c", "/a?x=1 /b"};
    for (size_t i = 0; i < SM_COUNT(lines); i++) {
        char text[64];
        snprintf(text, sizeof text, "\r\n%s\r\n/a /good\r\n", lines[i]);
        sm_redirect_rules rules = parse(text);
        cr_expect_eq(rules.first_bad_line, 2, "%s", lines[i]);
        cr_expect_str_eq(apply(&rules, "/a"), "/good 301");
    }
}

static void add_path(sm_buf *out, size_t kinds, unsigned short seed[3])
{
    static const char *const segments[] = {"/a", "/b", "/%C3", "/%c3", "/:x", "/*"};
    for (long left = nrand48(seed) % 3; left >= 0; left--)
        sm_buf_add_text(out, segments[(size_t)nrand48(seed) % kinds]);
}

Test(redirects, a_file_answers_as_the_first_of_its_lines_that_would_alone)
{
    unsigned short seed[3] = {4, 5, 6};
    for (int round = 0; round < 1000; round++) {
        sm_buf file = {0};
        sm_buf path = {0};
        add_path(&path, 4, seed);
        const char *want = "";
        for (int number = 0; number < 12; number++) {
            size_t start = file.len;
            add_path(&file, 6, seed);
            sm_buf_printf(&file, " /%d/:x/:splat\n", number);
            sm_redirect_rules alone = parse(sm_buf_text(&file) + start);
            if (!*want)
                want = sm_arena_copy(&arena, sm_str_of(apply(&alone, sm_buf_text(&path)))).ptr;
        }
        sm_redirect_rules rules = parse(sm_buf_text(&file));
        cr_assert_str_eq(apply(&rules, sm_buf_text(&path)), want, "%s%s", file.data, path.data);
        sm_buf_deinit(&file);
        sm_buf_deinit(&path);
    }
}
