#include <criterion/criterion.h>
#include <stdlib.h>

#include "sitemap/reading.h"
#include "support/pack.h"

#define FIRST "<urlset><url><loc>/a</loc></url>"
#define LAST  "<url><loc>/b</loc></url></urlset>"

Test(generated, meets_each_limit_with_its_own_message)
{
    static const struct {
        const char *start;
        const char *before_number;
        const char *after_number;
        const char *end;
        size_t pages;
        const char *message;
    } rows[] = {
        {"<urlset>", "<url><loc>/", "</loc></url>", "</urlset>", 400000, ""},
        {FIRST "<x><![CDATA[", "long text ", " is fine ", "]]></x>" LAST, 2, ""},
        {FIRST, "<x a='", "'>", LAST, 1, "line 1: elements are nested too deeply"},
        {FIRST, "<x", "/>", LAST, 1, "line 1: too many different element and attribute names"},
        {FIRST, "<x a", "=''/>", LAST, 1, "line 1: too many different element and attribute names"},
        {FIRST "<!--", "a long ", " comment", "-->" LAST, 1,
         "line 1: a tag or comment is too long"},
        {FIRST "<url><loc>", "/", "", "</loc></url>" LAST, 2,
         "entries longer than 32768 bytes passed over: 1"},
        {"http://a", "/", "", "\nhttp://b", 1, "entries longer than 32768 bytes passed over: 1"},
        {FIRST, "<x>text that goes on and on ", " and holds no entry</x>", LAST, 1,
         "over 16 MB without an entry"},
        {"", "line ", "\n", "http://b", 0, "not a sitemap: neither XML nor a list of URLs"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf body = {0};
        sm_buf_add_text(&body, rows[i].start);
        for (uint64_t number = 0; number < 400000; number++) {
            sm_buf_add_text(&body, rows[i].before_number);
            sm_buf_add_u64(&body, number);
            sm_buf_add_text(&body, rows[i].after_number);
        }
        sm_buf_add_text(&body, rows[i].end);

        reading got = read_in_pieces(NULL, sm_buf_str(&body), 0, 16384);
        cr_expect_eq(got.pages, rows[i].pages, "row %zu", i);
        cr_expect_str_eq(got.error.message, rows[i].message);
        sm_buf_deinit(&got.entries);
        sm_buf_deinit(&body);
    }
}

static void add_random_entry(unsigned *seed, sm_buf *body, sm_buf *want)
{
    static const char *const spellings[][2] = {
        {"a", "a"},
        {"?", "?"},
        {"&", "&"},
        {"&amp;", "&"},
        {"&#38;", "&"},
        {"&copy=", "&copy="},
        {"&reg;", "&reg;"},
        {"\u30c4", "\u30c4"},
        {"<!-- & -->", ""},
        {"<![CDATA[&amp;]]>", "&amp;"},
        {"<![CDATA[]]]>", "]"},
    };
    sm_buf_add_text(body, rand_r(seed) % 2 ? "<url>\r\n<loc> /" : "<url><x:y z='&'/><loc>/");
    sm_buf_add_char(want, '/');
    for (int left = rand_r(seed) % 12; left > 0; left--) {
        const char *const *spelling = spellings[rand_r(seed) % SM_COUNT(spellings)];
        sm_buf_add_text(body, spelling[0]);
        sm_buf_add_text(want, spelling[1]);
    }
    sm_buf_add_text(body, "</loc></url>");
    sm_buf_add_char(want, ' ');
}

Test(generated, reads_random_sitemaps_whole_and_cut_short)
{
    unsigned seed = 50000;
    for (size_t round = 0; round < 300; round++) {
        sm_arena arena = {0};
        sm_buf plain = {0};
        sm_buf want = {0};
        sm_buf_add_text(&plain, "<urlset>");
        for (size_t left = round % 50 ? round % 20 : 3000; left > 0; left--)
            add_random_entry(&seed, &plain, &want);
        sm_buf_add_text(&plain, "</urlset>");
        sm_str body = pack(&arena, round % 3 ? "" : "g", sm_buf_str(&plain));

        reading whole = read_in_pieces(NULL, body, rand_r(&seed) % body.len, 1 + round);
        cr_expect_eq(whole.error.status, SM_OK, "%s", whole.error.message);
        cr_expect_str_eq(sm_buf_text(&whole.entries), sm_buf_text(&want));

        reading cut = read_in_pieces(NULL, sm_str_take(body, rand_r(&seed) % body.len), 0, 99);
        cr_expect_eq(cut.error.status, SM_ERR_FORMAT);
        cr_expect(sm_str_starts_with(sm_buf_str(&want), sm_buf_str(&cut.entries)));

        sm_buf_deinit(&whole.entries);
        sm_buf_deinit(&cut.entries);
        sm_buf_deinit(&plain);
        sm_buf_deinit(&want);
        sm_arena_deinit(&arena);
    }
}
