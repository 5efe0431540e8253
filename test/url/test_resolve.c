#include <criterion/criterion.h>

#include "parse/url/url.h"

#define BASE "http://a.test/b/c/d?q"

/* The URL with its fragment, "other " before another scheme's, or "invalid". */
static const char *describe(sm_str input, const char *base, const sm_query_encoder *encoder,
                            sm_buf *out)
{
    sm_arena arena = {0};
    sm_url base_url;
    sm_resolved got;
    bool has_base = sm_url_split(sm_str_of(base), &base_url);
    sm_url_kind kind = sm_url_resolve(input, has_base ? &base_url : NULL, encoder, &arena, &got);

    sm_buf_reset(out);
    if (kind == SM_URL_INVALID) {
        sm_buf_add_text(out, "invalid");
    } else {
        sm_buf_printf(out, "%s%.*s%s%.*s", kind == SM_URL_HTTP ? "" : "other ",
                      SM_STR_ARG(got.url.text), got.fragment.ptr ? "#" : "",
                      SM_STR_ARG(got.fragment));
        if (got.userinfo.ptr)
            sm_buf_printf(out, " as %.*s", SM_STR_ARG(got.userinfo));
    }
    sm_arena_deinit(&arena);
    return sm_buf_text(out);
}

Test(resolve, follows_the_url_standard)
{
    static const struct {
        const char *input;
        const char *want;
    } rows[] = {
        {"", BASE},
        {"#", BASE "#"},
        {"#x y`", BASE "#x%20y%60"},
        {"?", "http://a.test/b/c/d?"},
        {"?a='\u00e9'#b?", "http://a.test/b/c/d?a=%27%C3%A9%27#b?"},
        {"e", "http://a.test/b/c/e"},
        {".", "http://a.test/b/c/"},
        {"..", "http://a.test/b/"},
        {"...", "http://a.test/b/c/..."},
        {"../../../../e", "http://a.test/e"},
        {"e/%2E%2e/.%2e\\f/./", "http://a.test/b/f/"},
        {"e//../f", "http://a.test/b/c/e/f"},
        {"/..//e", "http://a.test//e"},
        {"\n /lo\tng \x01", "http://a.test/long"},
        {"/a%2Fb/m%FCnchen/100%/x y/{^}", "http://a.test/a%2Fb/m%FCnchen/100%/x%20y/%7B%5E%7D"},
        {"/caf\xE9", "http://a.test/caf%E9"},
        {"./x:y", "http://a.test/b/c/x:y"},
        {"http:e", "http://a.test/b/c/e"},
        {"https:e", "https://e/"},
        {"http://a.test", "http://a.test/"},
        {"http://a.test/../e", "http://a.test/e"},
        {"//a.test.b.test/", "http://a.test.b.test/"},
        {"//a.test@b.test/", "http://b.test/ as a.test"},
        {"\\/\\B.Test:0080?x", "http://b.test/?x"},
        {"HT\nTPS://b.test:80/", "https://b.test:80/"},
        {"http://u:p@ss:w@b.test", "http://b.test/ as u:p%40ss%3Aw"},
        {"http://:@b.test:", "http://b.test/"},
        {"http://b.test:65536/", "invalid"},
        {"http://", "invalid"},
        {"http://[your-site]/", "invalid"},
        {"http://a b/", "invalid"},
        {"http://0x7F.1/", "http://127.0.0.1/"},
        {"http://2130706433./", "http://127.0.0.1/"},
        {"http://0300.0250.0.01/", "http://192.168.0.1/"},
        {"http://1.2.3.256/", "invalid"},
        {"http://1.2.3.4.5/", "invalid"},
        {"http://b.09/", "invalid"},
        {"http://[0:0:0:0:0:FFFF:1.2.3.4]:81/", "http://[::ffff:102:304]:81/"},
        {"http://[1:0:0:2:0:0:0:3]/", "http://[1:0:0:2::3]/"},
        {"http://M%C3%BCnchen.test/", "http://xn--mnchen-3ya.test/"},
        {"http://fa\u00DF\u3002test/", "http://xn--fa-hia.test/"},
        {"http://\u2603.a_b.test/", "http://xn--n3h.a_b.test/"},
        {"http://\xFF.test/", "invalid"},
        {"MailTo:a@b.test?subject=x y#z", "other mailto:a@b.test?subject=x%20y#z"},
        {"tel:+1 23", "other tel:+1 23"},
    };
    sm_buf out = {0};
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_str_eq(describe(sm_str_of(rows[i].input), BASE, NULL, &out), rows[i].want);
    cr_expect_str_eq(describe(SM_STR("/e"), NULL, NULL, &out), "invalid");
    cr_expect_str_eq(describe(SM_ABSENT, BASE, NULL, &out), BASE);
    sm_buf_deinit(&out);
}

static void encode_as_entities(void *context, sm_str utf8, sm_buf *out)
{
    (void)context;
    for (size_t i = 0; i < utf8.len; i++)
        sm_buf_add_text(out, utf8.ptr[i] == 'x' ? "%26%23120%3B" : "\xE9");
}

Test(resolve, leaves_only_the_query_to_a_legacy_encoding)
{
    sm_buf out = {0};
    sm_query_encoder encoder = {NULL, encode_as_entities};
    cr_expect_str_eq(describe(SM_STR("/x?xy#x"), BASE, &encoder, &out),
                     "http://a.test/x?%26%23120%3B%E9#x");
    sm_buf_deinit(&out);
}

/* A tab after the first byte changes nothing, but rules out every shortcut. */
Test(resolve, takes_no_wrong_shortcut)
{
    static const char *const pieces[] = {
        "a",  "index.html", "/", "/", "../", "./",     ".",     "%2e",      "%",
        "\\", "?",          "#", ":", " ",   "\u00e9", "http:", "//a.test", "0123456"};
    sm_buf input = {0};
    sm_buf quick = {0};
    sm_buf slow = {0};
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        sm_buf_reset(&input);
        sm_buf_add_char(&input, '\t');
        for (int count = 2 + round % 14; count > 0; count--)
            sm_buf_add_text(&input, pieces[rand_r(&seed) % SM_COUNT(pieces)]);
        describe(sm_str_drop(sm_buf_str(&input), 1), BASE, NULL, &quick);
        input.data[0] = input.data[1];
        input.data[1] = '\t';
        describe(sm_buf_str(&input), BASE, NULL, &slow);
        if (!sm_str_equal(sm_buf_str(&quick), sm_buf_str(&slow)))
            cr_assert_fail("%s: %s or %s", sm_buf_text(&input), quick.data, slow.data);
    }
    sm_buf_deinit(&input);
    sm_buf_deinit(&quick);
    sm_buf_deinit(&slow);
}
