#include "css/outline.h"

#include <gumbo.h>
#include <stdlib.h>

#include "base/utf8.h"

enum {
    KEPT_BYTES = 1 << 20,
    /* A mark is a run's number as characters: one for its high bits, if any, and one for the low.
     */
    LOW_BITS = 15,
    HIGH_MARKS = 0x1000,
    LOW_MARKS = 0x4000,
};

typedef struct start_tag {
    size_t offset; /* in the markup */
    sm_str attributes;
} start_tag;

void sm_outline_init(sm_outline *outline)
{
    sm_tokenizer_init(&outline->tokenizer);
}

static void release(sm_outline *outline, size_t keep)
{
    sm_buf *all[] = {&outline->markup,          &outline->start_tags,      &outline->runs,
                     &outline->html_attributes, &outline->body_attributes, &outline->unescaped};
    for (size_t i = 0; i < SM_COUNT(all); i++)
        sm_buf_release(all[i], keep);
}

void sm_outline_deinit(sm_outline *outline)
{
    release(outline, 0);
}

/* Where leading white space goes in the tree may differ from where the rest does. */
static void add_text(sm_outline *outline, sm_str raw, sm_text_kind kind)
{
    if (raw.len && sm_is_space(raw.ptr[0]))
        sm_buf_add_char(&outline->markup, raw.len == 1 ? raw.ptr[0] : ' ');
    while (raw.len && sm_is_space(raw.ptr[0]))
        raw = sm_str_drop(raw, 1);
    if (!raw.len)
        return;
    uint32_t number = (uint32_t)(outline->runs.len / sizeof(sm_outline_run));
    sm_buf_append(&outline->runs, &(sm_outline_run){raw, kind}, sizeof(sm_outline_run));
    if (number >> LOW_BITS)
        sm_utf8_add(&outline->markup, HIGH_MARKS + (number >> LOW_BITS));
    sm_utf8_add(&outline->markup, LOW_MARKS + number % (1 << LOW_BITS));
}

sm_outline_run sm_outline_next_run(const sm_outline *outline, sm_str *marks)
{
    size_t number = 0;
    uint32_t mark = sm_utf8_next(marks);
    if (mark >= HIGH_MARKS && mark < LOW_MARKS && marks->len) {
        number = (size_t)(mark - HIGH_MARKS) << LOW_BITS;
        mark = sm_utf8_next(marks);
    }
    number += mark - LOW_MARKS;
    if (mark < LOW_MARKS || number >= outline->runs.len / sizeof(sm_outline_run))
        return (sm_outline_run){SM_STR(" "), SM_TEXT_RAW};
    return ((const sm_outline_run *)outline->runs.data)[number];
}

static void add_end_tag(sm_outline *outline, sm_str name)
{
    sm_buf_add_text(&outline->markup, "</");
    sm_buf_add(&outline->markup, name);
    sm_buf_add_char(&outline->markup, '>');
}

/* Tree construction reads the attributes of these, and compares those of formatting elements. */
static bool is_shaped_by_attributes(sm_tag tag)
{
    return tag == SM_TAG_INPUT || tag == SM_TAG_ANNOTATION_XML ||
           (tag != SM_TAG_A && (sm_tag_names[tag].traits & SM_IS_FORMATTING));
}

static void note_attributes(sm_outline *outline, sm_tag tag, sm_str attributes)
{
    bool merges = (tag == SM_TAG_HTML || tag == SM_TAG_BODY) &&
                  !sm_tree_is_in_html(&outline->open, SM_TAG_TEMPLATE);
    if (merges) {
        sm_buf *all = tag == SM_TAG_HTML ? &outline->html_attributes : &outline->body_attributes;
        all->len -= all->len > 0; /* the '>' */
        sm_buf_add(all, attributes);
    } else {
        start_tag noted = {outline->markup.len, attributes};
        sm_buf_append(&outline->start_tags, &noted, sizeof noted);
    }
}

static void add_start_tag(sm_outline *outline, const sm_token *token)
{
    sm_buf *markup = &outline->markup;
    sm_str rest = sm_str_between(token->name.ptr + token->name.len, outline->tokenizer.at);
    if (rest.len > 1)
        note_attributes(outline, token->element.tag, rest);
    sm_buf_add_char(markup, '<');
    sm_buf_add(markup, token->name);
    if (is_shaped_by_attributes(token->element.tag))
        sm_buf_add(markup, rest);
    else
        sm_buf_add(markup, token->self_closing ? SM_STR("/>") : SM_STR(">"));
}

static sm_text_kind kind_of_content(sm_tag tag)
{
    return tag == SM_TAG_TITLE || tag == SM_TAG_TEXTAREA ? SM_TEXT_RCDATA : SM_TEXT_RAW;
}

static void on_start_tag(sm_outline *outline, sm_token *token)
{
    add_start_tag(outline, token);
    if (!sm_tree_make_way(&outline->open, token))
        return;
    sm_tag tag = token->element.tag;
    bool is_html = token->element.space == SM_NS_HTML;
    unsigned traits = is_html ? sm_tag_names[tag].traits : 0;
    if ((traits & SM_IS_EMPTY) || (token->self_closing && !is_html))
        return;
    if (token->self_closing && outline->is_xhtml)
        add_end_tag(outline, token->name);
    else if (traits & SM_IS_RAW)
        add_text(outline, sm_tokenizer_raw_text(&outline->tokenizer, tag, token->name),
                 kind_of_content(tag));
    else
        sm_tree_open(&outline->open, token->name, &token->element);
}

static bool is_unknown_to_gumbo(const sm_token *token)
{
    sm_tag tag = token->element.tag;
    if (tag != SM_TAG_OTHER)
        return tag == SM_TAG_DIALOG || tag == SM_TAG_SEARCH;
    return gumbo_tagn_enum(token->name.ptr, (unsigned)token->name.len) == GUMBO_TAG_UNKNOWN;
}

/* To gumbo, an unknown end tag closes any one unknown element. So it is told each that closes. */
static void on_end_tag(sm_outline *outline, const sm_token *token)
{
    sm_tree *open = &outline->open;
    unsigned depth = open->depth;
    sm_tree_close(open, token);
    if (!is_unknown_to_gumbo(token)) {
        add_end_tag(outline, token->name);
        return;
    }
    for (; depth > open->depth; depth--) {
        sm_str name = open->open[depth].name;
        sm_tag tag = sm_name_find(&outline->tokenizer.tags, name, name.ptr + name.len);
        /* One of these is to be opened again, which its own end tag would prevent. */
        if (!(sm_tag_names[tag].traits & SM_IS_FORMATTING))
            add_end_tag(outline, name);
    }
}

static void add_token(sm_outline *outline, sm_token *token, const char *start)
{
    add_text(outline, token->text_before, SM_TEXT_DATA);
    if (token->kind == SM_TOKEN_START_TAG) {
        on_start_tag(outline, token);
    } else if (token->kind == SM_TOKEN_END_TAG) {
        on_end_tag(outline, token);
    } else if (token->kind == SM_TOKEN_CDATA) {
        add_text(outline, token->cdata, SM_TEXT_RAW);
    } else if (token->kind == SM_TOKEN_IGNORED) {
        sm_str ignored = sm_str_between(start + token->text_before.len, outline->tokenizer.at);
        if (sm_str_starts_with_nocase(ignored, SM_STR("<!doctype")))
            sm_buf_add(&outline->markup, ignored);
    }
}

bool sm_outline_make(sm_outline *outline, sm_str page, bool is_xhtml)
{
    release(outline, KEPT_BYTES);
    outline->page = page;
    outline->is_xhtml = is_xhtml;
    outline->has_controls = memchr(page.ptr, '\r', page.len) || memchr(page.ptr, '\0', page.len);
    sm_tokenizer *tokenizer = &outline->tokenizer;
    sm_tokenizer_start(tokenizer, page);
    sm_tree_start(&outline->open, false);
    sm_token token;
    do {
        const char *start = tokenizer->at;
        tokenizer->allows_cdata = is_xhtml || sm_tree_namespace(&outline->open) != SM_NS_HTML;
        sm_tokenizer_next(tokenizer, &token);
        add_token(outline, &token, start);
    } while (token.kind != SM_TOKEN_END);
    return !outline->markup.failed && !outline->start_tags.failed && !outline->runs.failed &&
           !outline->html_attributes.failed && !outline->body_attributes.failed;
}

static int compare_offsets(const void *wanted, const void *tag)
{
    size_t a = *(const size_t *)wanted;
    size_t b = ((const start_tag *)tag)->offset;
    return (a > b) - (a < b);
}

sm_str sm_outline_attributes(const sm_outline *outline, const char *tag)
{
    size_t count = outline->start_tags.len / sizeof(start_tag);
    if (!tag || !count)
        return SM_STR("");
    size_t offset = (size_t)(tag - outline->markup.data);
    const start_tag *found =
        bsearch(&offset, outline->start_tags.data, count, sizeof *found, compare_offsets);
    return found ? found->attributes : SM_STR("");
}
