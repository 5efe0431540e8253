#include <criterion/criterion.h>
#include <stdlib.h>

#include "page/select/selection.h"

static sm_config config;
static sm_selection *selection;
static sm_buf scratch;
static sm_error error;

static void set_up(void)
{
    sm_config_init(&config);
}

static void clean_up(void)
{
    sm_selection_free(selection);
    sm_buf_deinit(&scratch);
}

TestSuite(selection, .init = set_up, .fini = clean_up);

/* `items` ends at a NULL. */
static sm_list list_of(const char *const *items)
{
    sm_list list = {items, 0};
    while (items[list.count])
        list.count++;
    return list;
}

static sm_status start(void)
{
    sm_selection_free(selection);
    selection = NULL;
    return sm_selection_new(&config, &selection, &error);
}

static sm_selected apply(sm_str html)
{
    sm_selected selected;
    cr_assert_eq(sm_selection_apply(selection, html, false, &selected, &error), SM_OK);
    return selected;
}

Test(selection, pairs_attributes_with_their_selectors)
{
    static const struct {
        const char *items[5];
        const char *want;
    } rows[] = {
        {{"a"}, "/a /svg "},
        {{"img", "@src"}, "/i "},
        {{"@src", "img", "p a"}, "/a /i "},
        {{"p a", "img", "@SRC"}, "/a /i "},
        {{"img@srcset", "a[title='x@y'] @ title"}, "x@y /1 /2 "},
        {{"svg a @xlink:href"}, "/svg "},
        {{"p"}, ""},
    };
    sm_str page = SM_STR("<p><a href=/a title=x@y></a><img src=/i srcset='/1 1x, /2 2x'>"
                         "<img src='data:,x'><img src=' '></p><svg><a xlink:href=/svg></a></svg>");
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        config.selects = list_of(rows[i].items);
        cr_assert_eq(start(), SM_OK, "%s", error.message);
        sm_selected selected = apply(page);
        sm_buf_reset(&scratch);
        for (size_t k = 0; k < selected.link_count; k++)
            sm_buf_printf(&scratch, "%.*s ", SM_STR_ARG(selected.links[k].target.value));
        cr_expect_str_eq(sm_buf_text(&scratch), rows[i].want, "row %zu: %s", i, scratch.data);
    }
}

Test(selection, explains_bad_rules)
{
    static const struct {
        const char *selects[4];
        const char *extracts[3];
        const char *want;
    } rows[] = {
        {{"é a:hover"}, {NULL}, "not supported, at character 4: ':hover'"},
        {{"a >"}, {NULL}, "expected a CSS selector, at the end"},
        {{"@src"}, {NULL}, "--attribute needs --select"},
        {{"a", "@src", "@href"}, {NULL}, "--attribute href needs a --select of its own"},
        {{"@src", "a @href"}, {NULL}, "already names an attribute"},
        {{"a", "@"}, {NULL}, "expected the name of one attribute"},
        {{"a @src, b"}, {NULL}, "one attribute, at character 7"},
        {{NULL}, {"h1"}, "needs NAME=CSS"},
        {{NULL}, {"a[rel=next]"}, "needs NAME=CSS"},
        {{NULL}, {"=h1"}, "needs NAME=CSS"},
        {{NULL}, {"a=b", "A=c"}, "names 'a' twice"},
        {{NULL}, {"x=a::attr(href)"}, "end with @NAME), at character 4"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        config.selects = list_of(rows[i].selects);
        config.extracts = list_of(rows[i].extracts);
        cr_expect_eq(start(), SM_ERR_USAGE, "row %zu", i);
        cr_expect_not_null(strstr(error.message, rows[i].want), "%s", error.message);
    }
}

Test(selection, lets_xhtml_tags_close_themselves)
{
    config.selects = (sm_list){(const char *[]){"body > a"}, 1};
    cr_assert_eq(start(), SM_OK);
    sm_str page = SM_STR("<script src='s'/><div/><br/><a href='/a'/>");
    sm_selected selected;
    cr_assert_eq(sm_selection_apply(selection, page, true, &selected, &error), SM_OK);
    cr_expect_eq(selected.link_count, 1);
    cr_expect_eq(apply(page).link_count, 0);
}

/* gumbo's assertions may fail, but nothing may take the helper down. */
Test(selection, survives_tag_soup)
{
    static const char *const pieces[] = {
        "<table>",  "</table>",   "<td>",        "<svg>",      "</svg>",      "<math>",
        "<title>",  "</title>",   "<select>",    "<desc>",     "<template>",  "</template>",
        "<script>", "</script>",  "<frameset>",  "<body a=b>", "<html lang>", "<a href=&lt;>",
        "</a>",     "<b \u4000>", "</b>",        "<x-\u4001>", "</x-\u4001>", "<![CDATA[x]]>",
        "<!--",     "-->",        "</>",         "<isindex>",  "<image src>", "<plaintext>",
        "<p/>",     " ",          "text&amp;\r", "<",          "</dialog>",   "<dialog>",
    };
    config.selects = (sm_list){(const char *[]){"*", "* @src"}, 2};
    config.extracts = (sm_list){(const char *[]){"text=:only-of-type, [a], :has(+ *)"}, 1};
    cr_assert_eq(start(), SM_OK);
    unsigned seed = 1;
    for (int turn = 0; turn < 20000; turn++) {
        sm_buf_reset(&scratch);
        for (int count = rand_r(&seed) % 24; count > 0; count--)
            sm_buf_add_text(&scratch, pieces[rand_r(&seed) % SM_COUNT(pieces)]);
        sm_selected selected = apply(sm_buf_str(&scratch));
        if (selected.failure || !selected.fields[0].value_count)
            cr_assert(selected.failure && strstr(selected.failure, "markup"), "%s: %s",
                      sm_buf_text(&scratch), selected.failure);
    }
}

static void expect_failure(const char *want)
{
    sm_selected selected = apply(sm_buf_str(&scratch));
    cr_assert_not_null(selected.failure, "%s", want);
    cr_expect_not_null(strstr(selected.failure, want), "%s", selected.failure);
    cr_expect_eq(selected.fields[0].value_count, 0);

    selected = apply(SM_STR("<div>fine</div>"));
    cr_assert_eq(selected.fields[0].value_count, 1);
    cr_expect(sm_str_equal(selected.fields[0].values[0], SM_STR("fine")));
    sm_buf_reset(&scratch);
}

static void repeat(const char *text, int count)
{
    for (int i = 0; i < count; i++)
        sm_buf_add_text(&scratch, text);
}

Test(selection, goes_on_after_each_limit)
{
    config.extracts = (sm_list){(const char *[]){"text=div"}, 1};
    cr_assert_eq(start(), SM_OK);

    repeat("<div>", 100000);
    expect_failure("took too long");

    /* Each paragraph gets a copy of the open tag. */
    for (const char *tag = "ab"; *tag; tag++) {
        sm_buf_printf(&scratch, "<p><%c title='%100000s'>", *tag, "");
        repeat("<p>x", 20000);
        expect_failure("too much memory");
    }

    repeat("<div>", 1000);
    repeat("word ", 20000);
    expect_failure("over 64 MB");
}
