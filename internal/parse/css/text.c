/* An element's text is gathered with that of its descendants, which are slices of it. */
#include "parse/css/text.h"

#include "parse/css/walk.h"
#include "parse/html/layout.h"

static void add(sm_css_texts *texts, sm_str text)
{
    char *out = texts->end;
    text = sm_str_take(text, (size_t)(texts->limit - out));
    bool after_space = out[-1] == ' ';
    for (size_t i = 0; i < text.len; i++) {
        bool is_space = sm_is_space(text.ptr[i]);
        *out = is_space ? ' ' : text.ptr[i];
        out += !(is_space && after_space);
        after_space = is_space;
    }
    texts->end = out;
}

static void add_edge(sm_css_texts *texts, sm_tag tag)
{
    if (sm_tag_separates_words(tag))
        add(texts, SM_STR(" "));
}

static void add_pruned(sm_css_texts *texts, sm_str source)
{
    sm_outline *outline = texts->tree->outline;
    sm_tokenizer_start(&outline->parser.tokenizer, source);
    for (sm_token token;;) {
        sm_tokenizer_next(&outline->parser.tokenizer, &token);
        add(texts, sm_outline_unescape(outline, token.text_before, SM_TEXT_DATA));
        if (token.kind == SM_TOKEN_END)
            return;
        add_edge(texts, token.element.tag);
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
            add_pruned(texts, run.raw);
        } else {
            add(texts, sm_outline_unescape(tree->outline, run.raw, run.kind));
        }
    }
}

static uint32_t enter(sm_css_texts *texts)
{
    uint32_t index = texts->after++;
    const sm_css_element *element = &texts->tree->elements[index];
    add_edge(texts, element->tag);
    texts->of[index] = (sm_str){texts->end, 0};
    return index;
}

static uint32_t leave(sm_css_texts *texts, uint32_t index)
{
    const sm_css_element *element = &texts->tree->elements[index];
    sm_str text = texts->of[index];
    if (!sm_tag_hides_text(element->tag))
        text = sm_str_between(text.ptr, texts->end);
    texts->of[index] = sm_str_trim(text);
    add_edge(texts, element->tag);
    return element->parent;
}

static void gather(sm_css_texts *texts, uint32_t element)
{
    texts->first = element;
    texts->after = element;
    texts->end = texts->start;
    *texts->end++ = ' ';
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

static void make_room(sm_css_texts *texts)
{
    const sm_css_tree *tree = texts->tree;
    /* A NUL becomes three bytes, and each implied tag may add a space. */
    size_t size = 3 * tree->outline->page.len + 2 * (size_t)tree->count;
    texts->of = sm_css_allocate(tree, tree->count, sizeof *texts->of);
    texts->start = tree->memory.allocate(tree->memory.context, size);
    texts->limit = texts->start + size;
}

sm_str sm_css_text(sm_css_texts *texts, uint32_t element)
{
    if (!texts->of)
        make_room(texts);
    if (element < texts->first || element >= texts->after)
        gather(texts, element);
    return texts->of[element];
}
