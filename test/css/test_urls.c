#include <criterion/criterion.h>
#include <stdlib.h>

#include "parse/css/urls.h"

static sm_arena arena;
static sm_buf found;

static void clean_up(void)
{
    sm_arena_deinit(&arena);
    sm_buf_deinit(&found);
}

TestSuite(css_urls, .fini = clean_up);

/* Each as "LINE KIND URL|". */
static const char *urls_of(sm_str css)
{
    sm_buf_reset(&found);
    sm_css_urls scan = {.rest = css, .line = 1};
    for (sm_css_url url; sm_css_next_url(&scan, &arena, &url);)
        sm_buf_printf(&found, "%u %s %.*s|", url.line, sm_resource_name(url.expects),
                      SM_STR_ARG(url.text));
    return sm_buf_text(&found);
}

Test(css_urls, finds_what_a_browser_would_load)
{
    static const struct {
        const char *css;
        const char *want;
    } rows[] = {
        {"a{b:url(a.png)}", "1 image a.png|"},
        {"b:URL( 'a b' ),\nurl(\n\"c\")", "1 image a b|3 image c|"},
        {"b:url(  a  ) url(b", "1 image a|1 image b|"},
        {"b:url(a;b{c}/*d*/)", "1 image a;b{c}/*d*/|"},
        {"b:\\75 r\\l(a\\)\\20 b\\e9\r\nc)", "1 image a) b\303\251c|"},
        {"b:url('a\\\r\nb\\'') url(c)", "1 image ab'|2 image c|"},
        {"b:url() url('') url(\"\\\n\")", ""},
        {"b:url(a b) url(a\"b) url(a(b) url(a\\\nb) url(a \\)url(b) url(c)", "2 image c|"},
        {"b:url('a\n);c:url(b)", "2 image b|"},
        {"/* url(a) */ b:'url(b)' \"\\\"url(c)\" /*/ url(d)", ""},
        {"b:myurl(a) 5url(b) #url(c) -url(d) url (e) url/**/(f)", ""},
        {"<!--@import'a';-->", "1 style a|"},
        {"@IMPORT /**/ url(a) supports(b:url(b));@import url('c') 'd';e{f:url(e)}",
         "1 style a|1 style c|1 image e|"},
        {"@import;a{content:'b'}@importer 'c';", ""},
        {"@namespace s url(a);@supports (b:url(b)){c{d:url(c)}}", "1 image c|"},
        {"@font-face{a:local('a');src:url(b) format('c')}d{e:url(d)}", "1 media b|1 image d|"},
        {"a:image-set('a' 1x type('image/avif'),url(b) 2x,\"c\" 3x) f('d') 'e'",
         "1 image a|1 image b|1 image c|"},
        {"a:-webkit-image-set('a' 1x;content:'b'", "1 image a|"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_str_eq(urls_of(sm_str_of(rows[i].css)), rows[i].want, "%s gave %s", rows[i].css,
                         found.data);
    cr_expect_str_eq(urls_of(SM_STR("b:url(a\0b)")), "1 image a\357\277\275b|");
    cr_expect_str_eq(urls_of(SM_ABSENT), "");
}

static size_t below(size_t limit, unsigned short seed[3])
{
    return (size_t)nrand48(seed) % limit;
}

/* Escapes what must be, and some of the rest. */
static void add_spelling(sm_buf *css, sm_str text, unsigned short seed[3])
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (!strchr(" \"'()\\", c) && below(4, seed))
            sm_buf_add_char(css, c);
        else if (sm_hex_value(c) < 0 && below(2, seed))
            sm_buf_printf(css, "\\%c", c);
        else
            sm_buf_printf(css, below(2, seed) ? "\\%x " : "\\%06X\t", (unsigned)c);
    }
}

Test(css_urls, any_spelling_among_decoys_gives_the_url_back)
{
    static const char *const decoys[] = {
        "/* url(x) ' */",        "a{content:'url(x) /*'}", "@namespace url(x);", "a{b:url(x y)}",
        "a[b=\"\\\"url(x)\"]{}", "a{b:f('x',(1))}",        "@font-face{}",       "a{b:xurl(x)}",
    };
    static const char *const forms[][4] = {
        {"a{b:", "url", "( ", " )}"},
        {"a{b:", "URL", "('", "')}"},
        {"a{b:", "image-set", "(\"", "\" 1x)}"},
        {"@", "import", "/**/'", "';"},
    };
    static const char letters[] = "af09xyz/.?#;{}*@ \"'()\\";
    unsigned short seed[3] = {1, 2, 3};
    sm_buf css = {0};
    sm_buf want = {0};
    for (int round = 0; round < 2000; round++) {
        sm_buf_reset(&css);
        sm_buf_reset(&want);
        for (unsigned line = 1; line <= 5; line++) {
            char url[8];
            size_t len = 1 + below(sizeof url, seed);
            for (size_t i = 0; i < len; i++)
                url[i] = letters[below(sizeof letters - 1, seed)];
            const char *const *form = forms[below(SM_COUNT(forms), seed)];
            sm_buf_printf(&css, "%s%s", decoys[below(SM_COUNT(decoys), seed)], form[0]);
            add_spelling(&css, sm_str_of(form[1]), seed);
            sm_buf_add_text(&css, form[2]);
            add_spelling(&css, (sm_str){url, len}, seed);
            sm_buf_printf(&css, "%s\n", form[3]);
            sm_buf_printf(&want, "%u %s %.*s|", line, *form[0] == '@' ? "style" : "image", (int)len,
                          url);
        }
        cr_assert_str_eq(urls_of(sm_buf_str(&css)), sm_buf_text(&want), "%s", sm_buf_text(&css));
    }
    sm_buf_deinit(&css);
    sm_buf_deinit(&want);
}
