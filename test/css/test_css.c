#include <criterion/criterion.h>

#include "base/buf.h"
#include "css/kit.h"
#include "parse/css/text.h"

static sm_arena arena;
static sm_buf scratch;

static void clean_up(void)
{
    sm_arena_deinit(&arena);
    sm_buf_deinit(&scratch);
}

TestSuite(css, .fini = clean_up);

static const bool *match(const sm_css_tree *tree, const char *selector)
{
    sm_css_parsed parsed = sm_css_parse(sm_str_of(selector), &arena);
    cr_assert_null(parsed.problem, "%s: %s", selector, parsed.problem);
    return sm_css_match(&(sm_css_matcher){.tree = tree}, parsed.selector);
}

/* The ids of the matches, run together. */
static const char *ids(const char *html, const char *selector)
{
    sm_css_tree tree = parse_page(sm_str_of(html), &arena);
    const bool *matches = match(&tree, selector);
    sm_buf_reset(&scratch);
    for (uint32_t i = 1; i < tree.count; i++) {
        if (matches[i])
            sm_buf_add(&scratch, sm_css_attribute(&tree, &tree.elements[i], SM_STR("id")));
    }
    return sm_buf_text(&scratch);
}

Test(css, matches_each_kind_of_selector)
{
    static const char page[] =
        "<!doctype html><html id=r><ul id=u class='big\tred'><li id=1 lang=en-GB><a id=a "
        "href=/X.pdf "
        "rel=NEXT></a><li id=2 class=sm:w-1/2> <li id=3 title=''><!-- --><li id=4 class=red>x</ul>"
        "<p id=p><My-Tag id=m></My-Tag><b id=b></b><my-tag id=n></my-tag></p>"
        "<template id=t><b id=z></b></template><svg><linearGradient id=g viewBox=1 /></svg>";
    static const char *const rows[][2] = {
        {"LI", "1234"},
        {"my-tag", "mn"},
        {"linearGradient[viewBox]", "g"},
        {".red", "u4"},
        {".RED, .re, #U", ""},
        {"ul.red.big#u", "u"},
        {".sm\\:w-1\\/2", "2"},
        {"#\\31 ", "1"},
        {"[TITLE]", "3"},
        {"[title='']", "3"},
        {"[title^=''], [title$=''], [title*=''], [title~=''], [class~='big red']", ""},
        {"[lang|=en]", "1"},
        {"[lang|=e]", ""},
        {"[href^='/X'][href$=\".pdf\"][ href *= p ]", "a"},
        {"[href*=x]", ""},
        {"[href*=x i]", "a"},
        {"[rel=next]", "a"},
        {"[rel=next s]", ""},
        {"ul a", "a"},
        {"ul>a", ""},
        {"ul /* all */ > *", "1234"},
        {"[lang] + li", "2"},
        {"[lang]~li", "234"},
        {"b, a, a", "ab"},
        {"li:not(.red, [lang])", "23"},
        {"b:not(ul b)", "b"},
        {":is(ul, p) > :where(.red, b)", "4b"},
        {"li:has(a), p:has(> b + my-tag)", "1p"},
        {"li:has(~ .red)", "123"},
        {"li:has(ul a)", ""},
        {":root", "r"},
        {"li:empty, template:empty", "3t"},
        {"li:first-child, li:last-child", "14"},
        {"ul :only-child", "a"},
        {"p > :first-of-type", "mb"},
        {"p > :last-of-type", "bn"},
        {"p > :only-of-type", "b"},
        {"li:nth-child(odd)", "13"},
        {"li:NTH-CHILD( EVEN )", "24"},
        {"li:nth-child(-n + 2)", "12"},
        {"li:nth-child(n+3)", "34"},
        {"li:nth-child(3n-2)", "14"},
        {"li:nth-child(0), li:nth-child(99999999999999999999)", ""},
        {"li:nth-last-child(+2)", "3"},
        {"li:nth-child(2 of [class])", "4"},
        {"my-tag:nth-of-type(2)", "n"},
        {"my-tag:nth-last-of-type(2)", "m"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_str_eq(ids(page, rows[i][0]), rows[i][1], "%s gave %s", rows[i][0], scratch.data);
}

Test(css, folds_classes_and_ids_only_in_quirks_mode)
{
    cr_expect_str_eq(ids("<p id=a class=x>", ".X#A"), "a");
    cr_expect_str_eq(ids("<p id=a class=x>", "[class=X]"), "");
}

Test(css, reads_the_attribute_after_a_repeated_one)
{
    cr_expect_str_eq(ids("<a id=a x x href=/p></a><a id=b y Y y href>", "[href]"), "ab");
    cr_expect_str_eq(ids("<a id=a x=1 x=2 href=/p></a><a id=b x xhref>", "[href]"), "a");
}

Test(css, builds_the_tree_that_a_browser_does)
{
    static const char *const rows[][3] = {
        {"<x-a><x-b/></x-a><p id=a>", "body > p", "a"},
        {"<x-a></x-b><p id=a>", "x-a > p", "a"},
        {"<x-a><b id=a></x-a>text", "b", "aa"},
        {"<dialog><p></dialog><b id=a>", "body > b", "a"},
        {"<p id=a><b id=b class=x></p>text", ".x", "bb"},
        {"<body id=a><body id=b class=x>", ".x", "a"},
        {"<table><input id=a type=hidden><input id=b>", "table input", "a"},
        {"<table><svg><title id=a><![CDATA[x]]>y", "svg > title", "a"},
        {"<script>'<p id=a>'</script><svg><style><g id=b>", "[id]", "b"},
        {"<p id='a&amp;b\r\nc'>", "p", "a&b\nc"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++)
        cr_expect_str_eq(ids(rows[i][0], rows[i][1]), rows[i][2], "%s gave %s", rows[i][0],
                         scratch.data);
}

Test(css, points_at_what_it_refuses)
{
    /* Each selector, and what is left of it at the problem. */
    static const char *const rows[][2] = {
        {"", ""},
        {"a,", ""},
        {"a >", ""},
        {"> a", "> a"},
        {"a > > b", "> b"},
        {"a:hover b", ":hover b"},
        {"a::text", "::text"},
        {"p:contains('x')", ":contains('x')"},
        {"svg|a", "|a"},
        {"#1a", "1a"},
        {"a[href=/x]", "/x]"},
        {"a[href='x]", "'x]"},
        {"a[href!=x]", "!=x]"},
        {"a[href=x.pdf]", ".pdf]"},
        {"a:not(b", ""},
        {"a:not()", ")"},
        {"a)", ")"},
        {"a*", "*"},
        {"a\\", ""},
        {":nth-child(2n+)", ")"},
        {":nth-child(2 n)", "n)"},
        {":nth-of-type(1 of a)", "of a)"},
        {":first-child(2)", "(2)"},
        {":has(:has(a))", "a))"},
        {"//div/a", "//div/a"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_css_parsed parsed = sm_css_parse(sm_str_of(rows[i][0]), &arena);
        cr_expect_not_null(parsed.problem, "%s", rows[i][0]);
        cr_expect_str_eq(parsed.end, rows[i][1], "%s stopped at '%s'", rows[i][0], parsed.end);
    }
}

static void repeat(const char *text, int count)
{
    for (int i = 0; i < count; i++)
        sm_buf_add_text(&scratch, text);
}

Test(css, refuses_endless_nesting)
{
    repeat(":not(", 20000);
    cr_expect_not_null(sm_css_parse(sm_buf_str(&scratch), &arena).problem);
}

Test(css, gives_text_as_a_reader_sees_it)
{
    static const char *const rows[][3] = {
        {"<p>\n a  <b>b</b>c &amp;\td ", "p", "a bc & d"},
        {"<div>a<br>b<p>c</p>d<table><td>e<td>f</table>", "div", "a b c d e f"},
        {"<div>a<script>x</script><style>y</style><template>z</template>b", "div", "ab"},
        {"<script> {\"a\":  \"<b>\"}\n</script>", "script", "{\"a\":  \"<b>\"}"},
        {"<p>\u4000\u1001 <!-- -->\u4001", "p", "\u4000\u1001 \u4001"},
        {"<p>a <b></b> c", "b", ""},
        {"<form>a<input>b</form>c", "form", "ab"},
        {"<select><option>a<option>b", "select", "a b"},
        {"<pre>\r\n  if (a)\r\n\t<b>b</b> &lt; c;\n\n<i>d</i>\n</pre>", "pre",
         "  if (a)\n\tb < c;\n\nd"},
        {"<pre><code><b>a</b>\n  <b>b</b>\n</code></pre>", "code", "a\n  b"},
        {"<pre><div>a</div><div> b</div>c<br><br>d</pre>", "pre", "a\n b\nc\n\nd"},
        {"<div><pre>a\n  b</pre>c\nd</div>", "div", "a b c d"},
        {"<pre>a</pre><code>b\n c</code>", "code", "b c"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_css_tree tree = parse_page(sm_str_of(rows[i][0]), &arena);
        const bool *matches = match(&tree, rows[i][1]);
        const bool *first = memchr(matches, true, tree.count);
        cr_assert_not_null(first);
        sm_str text = sm_css_text(&(sm_css_texts){.tree = &tree}, (uint32_t)(first - matches));
        cr_expect(sm_str_equal(text, sm_str_of(rows[i][2])), "%s gave '%.*s'", rows[i][0],
                  SM_STR_ARG(text));
    }
}

static size_t count_matches(const sm_css_tree *tree, const char *selector)
{
    const bool *matches = match(tree, selector);
    size_t count = 0;
    for (uint32_t i = 0; i < tree->count; i++)
        count += matches[i];
    return count;
}

/* A matcher that backtracked, or counted siblings anew, would never finish these. */
Test(css, copes_with_deep_trees)
{
    repeat("<div>", 2000);
    sm_css_tree tree = parse_page(sm_buf_str(&scratch), &arena);
    cr_expect_eq(count_matches(&tree, "p div div div div div div div div div div"), 0);
    cr_expect_eq(count_matches(&tree, "div:has(div div div div div div div div div p)"), 0);
    cr_expect_eq(count_matches(&tree, "div div div div div div div div div div div"), 1990);
}

Test(css, copes_with_wide_trees)
{
    for (int i = 0; i < 50000; i++)
        sm_buf_printf(&scratch, "<br><x-%d>%d</x-%d>", i, i, i);
    sm_css_tree tree = parse_page(sm_buf_str(&scratch), &arena);
    sm_str last = sm_css_text(&(sm_css_texts){.tree = &tree}, tree.count - 1);
    cr_expect(sm_str_equal(last, SM_STR("49999")));
    cr_expect_eq(count_matches(&tree, "p ~ br ~ br ~ br ~ br, br:has(~ p)"), 0);
    cr_expect_eq(count_matches(&tree, "body > :only-of-type"), 50000);
    cr_expect_eq(count_matches(&tree, ":nth-last-child(even of br)"), 25000);
}
