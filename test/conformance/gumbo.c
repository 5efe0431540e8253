/* The scanner against what gumbo's whole tree says, on real documentation and on broken markup. */
#include <criterion/criterion.h>
#include <ftw.h>
#include <gumbo.h>

#include "base/arena.h"
#include "base/utf8.h"
#include "page/main_text.h"
#include "parse/html/layout.h"
#include "parse/html/regions.h"
#include "support/document.h"
#include "support/suite_data.h"
#include "support/words.h"

/* One test's state; nftw passes no context. */
static struct {
    sm_scanner *scanner;
    sm_name_index tags;
    sm_name_index attributes;
    sm_arena arena;
    sm_document document; /* gumbo's */
    sm_buf targets;
    sm_buf text;
    sm_buf main_text;
    sm_buf characters;
    bool compares_text; /* and regions */
    sm_buf html;
    sm_buf want;
    sm_buf got;
    size_t pages;
} the;

static void set_up(void)
{
    the.scanner = sm_scanner_new();
    sm_name_index_init(&the.tags, sm_tag_names, SM_TAG_COUNT);
    sm_name_index_init(&the.attributes, sm_attribute_names, SM_ATTR_COUNT);
}

TestSuite(gumbo, .init = set_up);

static unsigned find_name(const sm_name_index *index, sm_str name)
{
    return name.len ? sm_name_find(index, name, name.ptr + name.len) : 0;
}

static sm_element element_of(const GumboElement *source)
{
    static const sm_namespace spaces[] = {[GUMBO_NAMESPACE_HTML] = SM_NS_HTML,
                                          [GUMBO_NAMESPACE_SVG] = SM_NS_SVG,
                                          [GUMBO_NAMESPACE_MATHML] = SM_NS_MATHML};
    sm_str name = sm_str_of(gumbo_normalized_tagname(source->tag));
    if (source->tag == GUMBO_TAG_UNKNOWN) {
        GumboStringPiece written = source->original_tag;
        gumbo_tag_from_original_text(&written);
        name = (sm_str){written.data, written.length};
    }
    sm_element element = {find_name(&the.tags, name), .space = spaces[source->tag_namespace]};
    for (unsigned i = 0; i < source->attributes.length; i++) {
        const GumboAttribute *attribute = source->attributes.data[i];
        sm_attribute known = find_name(&the.attributes, sm_str_of(attribute->name));
        if (attribute->attr_namespace == GUMBO_ATTR_NAMESPACE_XLINK && known == SM_ATTR_HREF)
            known = SM_ATTR_XLINK_HREF;
        sm_element_add(&element, known, sm_str_of(attribute->value));
    }
    return element;
}

static void add_text_content(const GumboNode *node)
{
    if (node->type == GUMBO_NODE_COMMENT || node->type == GUMBO_NODE_TEMPLATE)
        return;
    if (node->type != GUMBO_NODE_ELEMENT) {
        sm_buf_add_text(&the.text, node->v.text.text);
        return;
    }
    sm_element element = element_of(&node->v.element);
    sm_tag tag = element.tag;
    unsigned traits = element.space == SM_NS_HTML ? sm_tag_names[tag].traits : 0;
    if (tag == SM_TAG_SCRIPT || tag == SM_TAG_STYLE)
        return;
    if ((traits & SM_IS_RAW) && !(traits & SM_IS_BLOCK) && tag != SM_TAG_TEXTAREA)
        return;
    const char *edge = sm_tag_separates_words(tag) ? " " : "";
    sm_buf_add_text(&the.text, edge);
    for (unsigned i = 0; i < node->v.element.children.length; i++)
        add_text_content(node->v.element.children.data[i]);
    sm_buf_add_text(&the.text, edge);
}

static sm_str collapse(sm_str text, size_t max_characters)
{
    sm_buf out = {0};
    for (text = sm_str_trim(text); text.len && max_characters; max_characters--) {
        bool is_space = sm_is_space(text.ptr[0]);
        sm_utf8_add(&out, is_space ? ' ' : sm_utf8_next(&text));
        text = is_space ? sm_str_trim(text) : text;
    }
    sm_str kept = sm_arena_copy(&the.arena, sm_str_trim(sm_buf_str(&out)));
    sm_buf_deinit(&out);
    return kept;
}

static sm_str text_of(const GumboElement *element, size_t max_characters)
{
    sm_buf_reset(&the.text);
    for (unsigned i = 0; i < element->children.length; i++)
        add_text_content(element->children.data[i]);
    return collapse(sm_buf_str(&the.text), max_characters);
}

/* Tree construction copies a misnested link; the first copy with any text speaks for all. */
static void add_target(sm_target target, const GumboElement *source)
{
    sm_target *targets = (sm_target *)the.targets.data;
    target.line = source->start_pos.offset; /* copies share it, and nothing else does */
    for (size_t i = the.document.target_count; source->tag == GUMBO_TAG_A && i-- > 0;) {
        if (targets[i].line == target.line) {
            targets[i].text = targets[i].text.len ? targets[i].text : target.text;
            return;
        }
    }
    sm_buf_append(&the.targets, &target, sizeof target);
    the.document.target_count++;
}

/* What an element passes on to its children. */
typedef struct setting {
    sm_region region;
    bool in_section;
    bool in_noscript;
    bool is_tooltip;
    bool is_hidden;
} setting;

static setting setting_within(const sm_element *element, setting outer)
{
    sm_tag tag = element->tag;
    bool is_html = element->space == SM_NS_HTML;
    setting inner = outer;
    inner.region = sm_region_of(element, outer.region, outer.in_section);
    inner.in_section |= tag == SM_TAG_ARTICLE || tag == SM_TAG_SECTION || tag == SM_TAG_MAIN ||
                        sm_role_is_section(element);
    inner.in_noscript |= is_html && tag == SM_TAG_NOSCRIPT;
    inner.is_tooltip |= !is_html && (tag == SM_TAG_TITLE || tag == SM_TAG_DESC);
    inner.is_hidden |= sm_tag_hides_text(tag) || (is_html && tag == SM_TAG_TITLE);
    return inner;
}

static void walk(const GumboNode *node, setting outer)
{
    if (node->type == GUMBO_NODE_COMMENT || node->type == GUMBO_NODE_TEMPLATE)
        return;
    if (node->type != GUMBO_NODE_ELEMENT) {
        if (outer.region == SM_REGION_CONTENT && !outer.is_tooltip && !outer.is_hidden)
            sm_buf_add_text(&the.main_text, node->v.text.text);
        return;
    }
    const GumboElement *source = &node->v.element;
    sm_element element = element_of(source);
    for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(&element, rule));) {
        sm_target target = {
            .value = element.values[rule->attribute], .kind = rule->kind, .region = outer.region};
        if (element.tag == SM_TAG_A)
            target.text = text_of(source, SM_MAX_LINK_TEXT);
        if (rule->kind == SM_TARGET_ALTERNATE)
            target.text = element.values[SM_ATTR_HREFLANG];
        add_target(target, source);
    }
    if (element.tag == SM_TAG_TITLE && element.space == SM_NS_HTML && !the.document.title.ptr)
        the.document.title = text_of(source, SM_MAX_FIELD_TEXT);
    if (element.tag == SM_TAG_H1 && !the.document.h1.ptr)
        the.document.h1 = text_of(source, SM_MAX_FIELD_TEXT);

    setting inner = setting_within(&element, outer);
    bool separates = sm_tag_separates_words(element.tag) || inner.region != outer.region ||
                     inner.in_noscript != outer.in_noscript || inner.is_tooltip != outer.is_tooltip;
    sm_buf_add_text(&the.main_text, separates ? " " : "");
    for (unsigned i = 0; i < source->children.length; i++)
        walk(source->children.data[i], inner);
    sm_buf_add_text(&the.main_text, separates ? " " : "");
}

/* Appends the targets' regions, `the.characters`, and the number of words. */
static void describe_text(const sm_document *document, size_t words, sm_buf *out)
{
    if (!the.compares_text)
        return;
    for (size_t i = 0; i < document->target_count; i++)
        sm_buf_printf(out, " %d", document->targets[i].region);
    sm_buf_add(out, sm_buf_str(&the.characters));
    sm_buf_printf(out, " %zu words", words);
}

static void *allocate(void *arena, size_t size)
{
    return sm_arena_alloc(arena, 1, size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

static void describe_by_gumbo(sm_str html)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = leave_to_arena;
    options.userdata = &the.arena;
    options.max_errors = 0;
    sm_arena_reset(&the.arena);
    sm_buf_reset(&the.targets);
    the.document = (sm_document){0};
    sm_buf_reset(&the.main_text);
    walk(gumbo_parse_with_options(&options, html.ptr, html.len)->root,
         (setting){.region = SM_REGION_CONTENT});
    the.document.targets = (const sm_target *)the.targets.data;
    describe_document(&the.document, &the.want);
    sm_buf_reset(&the.characters);
    size_t words = add_words_plainly(sm_buf_str(&the.main_text), &the.characters);
    describe_text(&the.document, words, &the.want);
}

static bool scanner_agrees(sm_str html, bool skims)
{
    sm_scan_request request = {html, SM_STR("utf-8"), .reads_every_tag = !skims,
                               .max_targets = SIZE_MAX};
    const sm_document *all = sm_scan(the.scanner, &request);
    sm_document compared = {all->title, all->h1, .targets = all->targets,
                            .target_count = all->target_count};
    describe_document(&compared, &the.got);
    size_t words = 0;
    sm_buf_reset(&the.characters);
    for (size_t i = 0; i < all->span_count; i++) {
        if (sm_span_is_main_text(&all->spans[i]))
            words += sm_words_add(sm_best_isa(), all->spans[i].text, &the.characters);
    }
    describe_text(all, words, &the.got);
    return sm_str_equal(sm_buf_str(&the.got), sm_buf_str(&the.want));
}

static bool both_agree(sm_str html)
{
    describe_by_gumbo(html);
    the.pages++;
    return scanner_agrees(html, true) && scanner_agrees(html, false);
}

static void report_difference(const char *subject)
{
    const char *got = sm_buf_text(&the.got);
    const char *want = sm_buf_text(&the.want);
    size_t at = 0;
    while (got[at] && got[at] == want[at])
        at++;
    at -= SM_MIN(at, (size_t)60);
    cr_expect_fail("%s\n  scanner: %.160s\n  gumbo:   %.160s", subject, got + at, want + at);
}

static int compare_page(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)place;
    if (type != FTW_F || !sm_str_ends_with(sm_str_of(path), SM_STR(".html")))
        return 0;
    suite_data_read(path, &the.html);
    the.compares_text = true;
    /* gumbo replaces control characters, as browsers do not. One page of Rust's has this one. */
    if (sm_str_contains(sm_buf_str(&the.html), SM_STR("\xC2\x9C")))
        return 0;
    if (!both_agree(sm_buf_str(&the.html)))
        report_difference(path);
    return 0;
}

Test(gumbo, agrees_on_the_jdk_documentation)
{
    cr_assert_eq(nftw("/usr/share/doc/openjdk-17-doc/api", compare_page, 16, 0), 0);
    cr_expect_gt(the.pages, 10000);
}

Test(gumbo, agrees_on_the_python_documentation)
{
    cr_assert_eq(nftw("/usr/share/doc/python3.11/html", compare_page, 16, 0), 0);
    cr_expect_gt(the.pages, 500);
}

Test(gumbo, agrees_on_the_rust_documentation)
{
    cr_assert_eq(nftw("/usr/share/doc/rust-doc/html/std", compare_page, 16, 0), 0);
    cr_assert_eq(nftw("/usr/share/doc/rust-doc/html/book", compare_page, 16, 0), 0);
    cr_expect_gt(the.pages, 1500);
}

/* Gives every `a` a target, and ends with elements that show which state the input left behind. */
static void add_probes(sm_str input, sm_buf *out)
{
    sm_buf_reset(out);
    for (size_t i = 0; i < input.len; i++) {
        sm_buf_add_char(out, input.ptr[i]);
        if (i && sm_str_starts_with_nocase(sm_str_drop(input, i - 1), SM_STR("<a>")))
            sm_buf_printf(out, " href=%zu", i);
    }
    sm_buf_add_text(out, "<link rel=icon href=probe>");
}

/* The reasons are in docs/conformance/html.md. */
static struct departure {
    const char *marks[4]; /* an input has one of these */
    size_t expected;
    size_t seen;
} departures[] = {
    {{"<frameset"}, .expected = 50},
    {{"<select"}, .expected = 31},
    {{"<svg></p>", "<svg></br>", "<math></p>", "<math></br>"}, .expected = 6},
    {{">2</a>3", ">3</a>4", ">d</i>e"}, .expected = 6},
    {{"aba<table>", "<marquee>aa<a", "<a><table><td><a>"}, .expected = 5},
};

static bool count_as_departure(sm_str input)
{
    for (size_t i = 0; i < SM_COUNT(departures); i++) {
        for (size_t k = 0; k < SM_COUNT(departures[i].marks) && departures[i].marks[k]; k++) {
            if (sm_str_contains(input, sm_str_of(departures[i].marks[k]))) {
                departures[i].seen++;
                return true;
            }
        }
    }
    return false;
}

Test(gumbo, agrees_on_the_tree_construction_inputs)
{
    sm_buf text = {0};
    glob_t files = suite_data_files("html/tree-construction/*.dat");
    for (size_t file = 0; file < files.gl_pathc; file++) {
        suite_data_read(files.gl_pathv[file], &text);
        sm_str rest = sm_buf_str(&text);
        for (sm_str input; (input = suite_data_section(&rest, "#data\n", "\n#errors")).ptr;) {
            add_probes(input, &the.html);
            if (!both_agree(sm_buf_str(&the.html)) && !count_as_departure(input))
                report_difference(sm_buf_text(&the.html));
        }
    }
    for (size_t i = 0; i < SM_COUNT(departures); i++)
        cr_expect_eq(departures[i].seen, departures[i].expected, "%zu inputs with %s depart",
                     departures[i].seen, departures[i].marks[0]);
    cr_expect_eq(the.pages, 1709);
    globfree(&files);
    sm_buf_deinit(&text);
}
