/* An element's text is gathered with that of its descendants, which are slices of it. */
#include "parse/css/text.h"

#include "parse/css/walk.h"
#include "parse/html/layout.h"

static void add_collapsed(sm_css_text_buffer *buffer, sm_str text)
{
    char *out = buffer->end;
    text = sm_str_take(text, (size_t)(buffer->limit - out));
    bool after_space = out[-1] == ' ';
    for (size_t i = 0; i < text.len; i++) {
        bool is_space = sm_is_space(text.ptr[i]);
        *out = is_space ? ' ' : text.ptr[i];
        out += !(is_space && after_space);
        after_space = is_space;
    }
    buffer->end = out;
}

static void add(sm_css_texts *texts, const sm_css_element *parent, sm_str text)
{
    sm_css_text_buffer *verbatim = &texts->verbatim;
    add_collapsed(&texts->collapsed, text);
    if (parent->is_preformatted)
        verbatim->end = mempcpy(verbatim->end, text.ptr,
                                SM_MIN(text.len, (size_t)(verbatim->limit - verbatim->end)));
}

/* For a start or end tag. A br always ends a line, and a block only one that has begun. */
static void add_tag(sm_css_texts *texts, const sm_css_element *parent, sm_tag tag, bool is_end)
{
    if (!sm_tag_separates_words(tag))
        return;
    if (texts->verbatim.end[-1] != '\n' || (tag == SM_TAG_BR && !is_end))
        add(texts, parent, SM_STR("\n"));
    else
        add_collapsed(&texts->collapsed, SM_STR(" "));
}

static void add_pruned(sm_css_texts *texts, const sm_css_element *parent, sm_str source)
{
    sm_outline *outline = texts->tree->outline;
    sm_tokenizer_start(&outline->parser.tokenizer, source);
    for (sm_token token;;) {
        sm_tokenizer_next(&outline->parser.tokenizer, &token);
        add(texts, parent, sm_outline_unescape(outline, token.text_before, SM_TEXT_DATA));
        if (token.kind == SM_TOKEN_END)
            return;
        add_tag(texts, parent, token.element.tag, token.kind == SM_TOKEN_END_TAG);
    }
}

static void on_marks(sm_css_texts *texts, uint32_t open, sm_str marks)
{
    const sm_css_tree *tree = texts->tree;
    const sm_css_element *element = &tree->elements[open];
    while (marks.len) {
        sm_markup_run run = sm_markup_next_run(&tree->outline->markup, &marks);
        if (sm_tag_hides_text(element->tag)) {
            if (!sm_is_space(run.raw.ptr[0]))
                texts->of[open] = sm_css_meaning(tree, run.raw, run.kind);
        } else if (element->is_hidden) {
            return;
        } else if (run.has_tags) {
            add_pruned(texts, element, run.raw);
        } else {
            add(texts, element, sm_outline_unescape(tree->outline, run.raw, run.kind));
        }
    }
}

static const char *end_for(const sm_css_texts *texts, const sm_css_element *element)
{
    return element->is_preformatted ? texts->verbatim.end : texts->collapsed.end;
}

static uint32_t enter(sm_css_texts *texts)
{
    uint32_t index = texts->after++;
    const sm_css_element *element = &texts->tree->elements[index];
    add_tag(texts, element, element->tag, false);
    texts->of[index] = (sm_str){end_for(texts, element), 0};
    return index;
}

static sm_str trim_line_ends(sm_str text)
{
    text = sm_str_drop(text, sm_str_starts_with(text, SM_STR("\n")));
    return sm_str_take(text, text.len - sm_str_ends_with(text, SM_STR("\n")));
}

static uint32_t leave(sm_css_texts *texts, uint32_t index)
{
    const sm_css_element *element = &texts->tree->elements[index];
    sm_str text = texts->of[index];
    if (!sm_tag_hides_text(element->tag))
        text = sm_str_between(text.ptr, end_for(texts, element));
    texts->of[index] = element->is_preformatted ? trim_line_ends(text) : sm_str_trim(text);
    add_tag(texts, element, element->tag, true);
    return element->parent;
}

static void gather(sm_css_texts *texts, uint32_t element)
{
    texts->first = element;
    texts->after = element;
    texts->collapsed.end = texts->collapsed.start + 1;
    texts->verbatim.end = texts->verbatim.start + 1;
    uint32_t open = 0;
    sm_css_walk at = sm_css_walk_from(texts->tree->elements[element].node);
    do {
        if (at.is_leaving)
            open = leave(texts, open);
        else if (sm_css_is_element(at.node))
            open = enter(texts);
        else
            on_marks(texts, open, sm_str_of(at.node->v.text.text));
    } while (sm_css_advance(&at));
}

static sm_css_text_buffer new_buffer(const sm_css_tree *tree, char first)
{
    /* A NUL becomes three bytes, and each implied tag may add a space. */
    size_t size = 3 * tree->outline->page.len + 2 * (size_t)tree->count;
    char *start = tree->memory.allocate(tree->memory.context, size);
    *start = first;
    return (sm_css_text_buffer){.start = start, .limit = start + size};
}

sm_str sm_css_text(sm_css_texts *texts, uint32_t element)
{
    if (!texts->of) {
        texts->of = sm_css_allocate(texts->tree, texts->tree->count, sizeof *texts->of);
        texts->collapsed = new_buffer(texts->tree, ' ');
        texts->verbatim = new_buffer(texts->tree, '\n');
    }
    if (element < texts->first || element >= texts->after)
        gather(texts, element);
    return texts->of[element];
}
