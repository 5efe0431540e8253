/* Whatever the outline prunes, selectors must find what they find in gumbo's whole tree. */
#include <criterion/criterion.h>
#include <setjmp.h>
#include <signal.h>

#include "css/kit.h"
#include "parse/css/text.h"

enum {
    USUAL_PAGES = 20000, /* $PAGES asks for another number */
    MAX_PIECES = 30,
    NAMES_PER_PAGE = 4, /* few, so that they meet in every order */
};

static sm_arena arena;
static sm_arena tree_memory;
static sm_outline whole;
static sm_outline pruned;
static sm_buf page;
static sm_buf want;
static sm_buf got;

static void set_up(void)
{
    sm_outline_init(&whole);
    sm_outline_init(&pruned);
    whole.filter.needs_all = true;
}

static void clean_up(void)
{
    sm_outline_deinit(&whole);
    sm_outline_deinit(&pruned);
    sm_buf_deinit(&page);
    sm_buf_deinit(&want);
    sm_buf_deinit(&got);
    sm_arena_deinit(&arena);
    sm_arena_deinit(&tree_memory);
}

TestSuite(pruning, .init = set_up, .fini = clean_up);

static const sm_css_selector *prune_for(const char *text)
{
    const sm_css_selector *selector = sm_css_parse(sm_str_of(text), &arena).selector;
    cr_assert_not_null(selector, "%s", text);
    sm_css_filter_deinit(&pruned.filter);
    pruned.filter.needs_all = false;
    sm_css_filter_add(&pruned.filter, selector);
    return selector;
}

/* Each match with its place, name and text. */
static void describe(sm_outline *outline, const sm_css_selector *selector, bool is_xhtml,
                     sm_buf *out)
{
    sm_arena_reset(&tree_memory);
    sm_css_tree tree = parse_with(outline, sm_buf_str(&page), is_xhtml, &tree_memory);
    sm_css_texts texts = {.tree = &tree};
    const bool *matches = sm_css_match(&(sm_css_matcher){.tree = &tree}, selector);
    sm_buf_reset(out);
    for (uint32_t i = 1; i < tree.count; i++) {
        if (!matches[i])
            continue;
        const sm_css_element *element = &tree.elements[i];
        sm_buf_printf(out, "\n%zu %zu %d ", element->offset, element->targets_before,
                      element->is_empty);
        sm_buf_printf(out, "<%.*s> ", SM_STR_ARG(element->name));
        sm_buf_add(out, sm_css_text(&texts, i));
    }
}

static sigjmp_buf aborted;

static void on_abort(int number)
{
    siglongjmp(aborted, number);
}

/* A page on which gumbo aborts has no tree to compare with. */
static void expect_same(const sm_css_selector *selector, bool is_xhtml)
{
    signal(SIGABRT, on_abort);
    if (sigsetjmp(aborted, true))
        return;
    describe(&whole, selector, is_xhtml, &want);
    signal(SIGABRT, SIG_DFL);
    describe(&pruned, selector, is_xhtml, &got);
    if (!sm_str_equal(sm_buf_str(&want), sm_buf_str(&got)))
        cr_expect_fail("%s\ngave%s\nand not%s", sm_buf_text(&page), sm_buf_text(&got),
                       sm_buf_text(&want));
}

Test(pruning, leaves_out_only_what_no_selector_can_match)
{
    static const struct {
        const char *selector;
        uint32_t elements; /* besides html, head and body */
    } rows[] = {
        {"h1", 0},        {"a", 1},          {"br", 1},      {"ul a, p", 3},
        {"li > a", 4},    {":is(b, .Y)", 2}, {"[id=x]", 3},  {"p:not(.y)", 1},
        {"ul:has(b)", 5}, {"li + li", 7},    {":not(a)", 7}, {"a:first-child", 7},
    };
    sm_buf_add_text(&page,
                    "<body><ul><li id=&#120;><a href=/><b>1</b></a><li>2<br></ul><p class='x y'>3");
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        expect_same(prune_for(rows[i].selector), false);
        sm_css_tree tree = parse_with(&pruned, sm_buf_str(&page), false, &arena);
        cr_expect_eq(tree.count - 4, rows[i].elements, "%s: %u", rows[i].selector, tree.count - 4);
    }
}

Test(pruning, keeps_what_a_later_tag_makes_matter)
{
    static const char *const rows[] = {
        "<body><p>a</p><body k>",
        "<body><p>a</p><html k>",
        "<form k>a<body>b</form>",
        "<body><b><span k><div><i href=u>a</i></b>",
        "<body><ul><li><i k>a<!---->b</ul>c",
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_buf_reset(&page);
        sm_buf_add_text(&page, rows[i]);
        expect_same(prune_for("[k]"), false);
        expect_same(prune_for("[k] [href]"), false);
    }
}

/* Every name that gumbo or the outline has a rule for, and a few that neither has. */
static sm_str random_name(unsigned *seed)
{
    static const char *const common[] = {"p",   "div",    "span",   "b",   "a",  "li",
                                         "ul",  "table",  "td",     "tr",  "h1", "dd",
                                         "x-y", "select", "option", "form"};
    unsigned pick = (unsigned)rand_r(seed);
    if (pick % 4 == 0)
        return sm_tag_names[1 + pick / 4 % (SM_TAG_COUNT - 1)].text;
    if (pick % 4 == 1)
        return sm_str_of(gumbo_normalized_tagname((GumboTag)(pick / 4 % GUMBO_TAG_UNKNOWN)));
    return sm_str_of(common[pick / 4 % SM_COUNT(common)]);
}

/* Mostly well nested, since a page is pruned only up to its first doubtful tag. */
static void write_random_page(unsigned *seed)
{
    static const char *const starts[] = {"", "<body>", "<!doctype html><body>",
                                         "<!doctype html><body>"};
    static const char *const texts[] = {
        "x", " ", "\n", " y ", "&am", "p;", "<!---->", "<![CDATA[z]]>", "<"};
    static const char *const tag_ends[] = {">",   ">",        ">",        ">", " k>",
                                           " k>", " href=u>", " href=u>", "/>"};
    sm_str names[NAMES_PER_PAGE];
    for (size_t i = 0; i < NAMES_PER_PAGE; i++)
        names[i] = random_name(seed);
    sm_str open[MAX_PIECES];
    size_t depth = 0;
    sm_buf_reset(&page);
    sm_buf_add_text(&page, starts[rand_r(seed) % SM_COUNT(starts)]);
    for (int left = rand_r(seed) % MAX_PIECES; left > 0; left--) {
        int action = rand_r(seed) % 32;
        if (action < 12) {
            sm_str name = open[depth++] = names[rand_r(seed) % NAMES_PER_PAGE];
            sm_buf_printf(&page, "<%.*s%s", SM_STR_ARG(name),
                          tag_ends[rand_r(seed) % SM_COUNT(tag_ends)]);
        } else if (action < 23 && depth) {
            sm_str name = open[--depth];
            sm_buf_printf(&page, "</%.*s>", SM_STR_ARG(name));
        } else if (action == 23 && depth) {
            depth--;
        } else if (action == 24) {
            sm_str name = names[rand_r(seed) % NAMES_PER_PAGE];
            sm_buf_printf(&page, "</%.*s>", SM_STR_ARG(name));
        } else if (action == 25) {
            sm_buf_add_text(&page, rand_r(seed) % 2 ? "<table><tr><td>" : "<body>");
        } else {
            sm_buf_add_text(&page, texts[rand_r(seed) % SM_COUNT(texts)]);
        }
    }
}

Test(pruning, changes_no_match_on_random_pages)
{
    static const char *const selectors[] = {
        "[k]",
        "[k] [href]",
        "[k] > [href]",
        "[k]:has(> [href]) [k]",
        "body",
        "tbody, tr, colgroup, p",
        "tbody [k], img",
    };
    unsigned seed = 1;
    int pruned_pages = 0;
    const char *asked = getenv("PAGES");
    long pages = asked ? strtol(asked, NULL, 10) : USUAL_PAGES;
    for (int turn = 0; turn < pages; turn++) {
        sm_arena_reset(&arena);
        write_random_page(&seed);
        expect_same(prune_for(selectors[turn % SM_COUNT(selectors)]), turn % 8 == 0);
        pruned_pages += pruned.markup.text.len < whole.markup.text.len;
    }
    cr_expect_gt(pruned_pages, pages / 5);
}
