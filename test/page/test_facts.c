/* What is measured of a page's text and markup. */
#include "page/kit.h"

TestSuite(facts, .fini = stop);

static uint64_t hash_of(const char *body, const char *charset)
{
    read_source((sm_reader_input){.body = sm_str_of(body), .charset = sm_str_of(charset)}, NULL);
    cr_assert_eq(page.content_hash.len, 16);
    return sm_hash(page.content_hash);
}

Test(facts, only_the_main_text_decides_the_content_hash)
{
    static const char *const same[] = {
        "<title>no</title><p>caf&eacute;\r\n<b>&lt;</b>&#51;&nbsp;",
        "<header>no</header><nav>no</nav>ca<!-- no -->f\u00e9 &lt;3<aside>no</aside><footer>no",
        "<script>no</script><style>no</style><template>no</template>caf&shy;\u00e9<br>< 3",
        "<svg><title>no</title><style>no</style></svg><main><header>caf\u00e9</header><xmp><3",
        "<x-y><template shadowrootmode=open>caf\u00e9</template></x-y><textarea>&lt;3",
    };
    start();
    uint64_t want = hash_of("caf\u00e9 <3", NULL);
    expect_text(page.content_hash, "923c064c99d197e5"); /* stored crawls are compared by it */
    for (size_t i = 0; i < SM_COUNT(same); i++)
        cr_expect_eq(hash_of(same[i], "utf-8"), want, "%s", same[i]);
    cr_expect_eq(hash_of("<nav>\xE9</nav>caf\xE9 <3", "latin1"), want);
    cr_expect_neq(hash_of("caf\u00e9 <4", NULL), want);
    cr_expect_neq(hash_of("Caf\u00e9 <3", NULL), want);
    cr_expect_neq(hash_of("caf\u00e9 <xmp>&lt;3", NULL), want);
    read_source((sm_reader_input){.refresh = SM_STR("0;x")}, NULL);
    cr_expect_null(page.content_hash.ptr);
}

Test(facts, counts_words)
{
    static const struct {
        const char *html;
        uint32_t want;
    } rows[] = {
        {"", 0},
        {"<title>no</title> <p> </p>", 0},
        {"one <b>t</b>wo<p>three<br>four</p>five", 5},
        {"one&nbsp;two\u2003three fo&shy;ur R&amp;D", 5},
        {"<nav>no no</nav>\u043e\u0434\u0438\u043d \ud55c\uad6d\uc5b4", 2},
        {"\u65e5\u672c\u8a9e\u3067\u3059\u3002C\u8a00\u8a9e and", 9},
        {"\u0e44\u0e17\u0e22", 3},
    };
    start();
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        read_html(rows[i].html);
        cr_expect_eq(page.words, rows[i].want, "%s gave %u", rows[i].html, page.words);
    }
}

Test(facts, an_audit_gathers_the_costlier_facts)
{
    config.audit = true;
    start();
    read_html("<script type=application/ld+json>{\"a\": [1]}</script>"
              "<script type=application/ld+json>{\"a\": 1,}</script><script>{</script>"
              "<script type=application/ld+json>{} x</script><h1>A</h1><h1>B</h1>"
              "<img src=/bare><img src=/bare><img src=/blank.gif data-src=/lazy><img src=/1 alt>"
              "<img src=/2 role=none><img src=/3 aria-hidden=true><img src=/4 aria-label=x>"
              "<img src=/5 width=1 height=1><noscript><img src=/6></noscript>");
    cr_expect_eq(page.bad_json_ld, 2);
    cr_expect_eq(page.h1_count, 2);
    cr_assert_eq(page.image_without_alt_count, 2);
    expect_text(page.images_without_alt[0], "http://a.test/bare");
    expect_text(page.images_without_alt[1], "http://a.test/lazy");
}

/* Reads 600 words, of which the first `changed` depend on `seed`, and copies the sketch. */
static void sketch_words(int changed, int seed, int period, char *sketch)
{
    sm_buf_reset(&html);
    for (int i = 0; i < 600; i++)
        sm_buf_printf(&html, "w%d ", i < changed ? 1000 * seed + i : i % period);
    read_html(sm_buf_text(&html));
    cr_assert_eq(page.sketch.len, SM_SKETCH_DIGITS);
    memcpy(sketch, page.sketch.ptr, SM_SKETCH_DIGITS);
}

static int equal_bins(int changed, int period)
{
    char a[SM_SKETCH_DIGITS];
    char b[SM_SKETCH_DIGITS];
    sketch_words(changed, 1, period, a);
    sketch_words(changed, 2, period, b);
    int count = 0;
    for (size_t i = 0; i < sizeof a; i += 2)
        count += memcmp(a + i, b + i, 2) == 0;
    return count;
}

Test(facts, sketches_agree_as_far_as_their_texts_do)
{
    config.audit = true;
    start();
    cr_expect_eq(equal_bins(0, 600), 64);
    cr_expect_geq(equal_bins(10, 600), 56);
    cr_expect_geq(equal_bins(10, 12), 56, "repeats count");
    cr_expect_leq(equal_bins(300, 600), 32);
    cr_expect_leq(equal_bins(600, 600), 3);
}

Test(facts, tells_what_a_page_shows_without_its_scripts)
{
    start();
    read_html("<script src=s></script><script type=text/template>x</script><script></script>"
              "<script type=module>f()</script><nav><a href=a>one</a></nav>two"
              "<noscript><a href=b>no</a></noscript>");
    sm_static_content substance = sm_reader_static_content(reader);
    cr_expect(substance.scripts == 2 && substance.words == 2 && substance.links == 1);
    sm_reader_add_text(reader, SM_REGION_CONTENT, &described);
    expect_text(sm_str_trim(sm_buf_str(&described)), "two\n\nno");
}
