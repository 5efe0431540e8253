/*
 * While a page is well nested, start tags are held back, and written only when something inside
 * their element has to be. That spares gumbo three things:
 *
 * - Pruned elements, which no selector can match. They join the text around them under one mark.
 * - Text, unless it lies in an element that is needed whole.
 * - Outside such an element, the held ancestors of an inline match: most links are written alone.
 */
#include "parse/css/outline.h"

#include <gumbo.h>
#include <limits.h>

#include "parse/html/layout.h"
#include "parse/html/targets.h"

#define NOWHERE UINT_MAX

enum {
    KEPT_BYTES = 1 << 20
};

void sm_outline_init(sm_outline *outline)
{
    sm_parser_init(&outline->parser);
}

static void release(sm_outline *outline, size_t keep)
{
    sm_markup_release(&outline->markup, keep);
    sm_buf_release(&outline->html_attributes, keep);
    sm_buf_release(&outline->body_attributes, keep);
    sm_buf_release(&outline->unescaped, keep);
}

void sm_outline_deinit(sm_outline *outline)
{
    release(outline, 0);
    sm_css_filter_deinit(&outline->filter);
}

static const char *end_of(sm_str str)
{
    return str.ptr + str.len;
}

static void add_text(sm_outline *outline, sm_str raw, sm_text_kind kind)
{
    sm_markup_add_run(&outline->markup, (sm_markup_run){.raw = raw, .kind = kind});
}

/* Holding and pruning */

static void add_gap(sm_outline *outline, const char *end, bool has_pruned)
{
    if (outline->whole_from == NOWHERE)
        return;
    sm_markup_run gap = {sm_str_between(outline->written, end), SM_TEXT_DATA, has_pruned,
                         outline->preformatted_from != NOWHERE};
    sm_markup_add_run(&outline->markup, gap);
}

/* Writes all that precedes `token`, at which `depth` elements are open. The caller writes that. */
static void write_held(sm_outline *outline, const sm_token *token, unsigned depth)
{
    for (unsigned count = 1; count <= outline->held_count; count++) {
        const sm_held_tag *held = &outline->held[count - 1];
        add_gap(outline, held->start.name.ptr - 1, held->follows_pruned);
        sm_markup_add_start_tag(&outline->markup, &held->start);
        outline->written = end_of(held->start.attributes);
        if (count == outline->held_match)
            outline->whole_from = depth - outline->held_count + count;
    }
    add_gap(outline, end_of(token->text_before), outline->has_pruned);
    outline->written = outline->parser.tokenizer.at;
    outline->has_pruned = false;
    outline->held_count = 0;
    outline->held_match = 0;
}

/* Prunes what it can of the elements closed since `depth` were open. Returns the depth left. */
static unsigned prune(sm_outline *outline, unsigned depth)
{
    unsigned count =
        SM_MIN(depth - outline->parser.tree.depth, outline->held_count - outline->held_match);
    outline->held_count -= count;
    outline->has_pruned |= count > 0;
    return depth - count;
}

/* For a plain start tag. An inline match is held too, so that its ancestors may be left out. */
static bool can_hold(const sm_outline *outline, const sm_markup_tag *start, sm_css_need need)
{
    if (start->self_closing && outline->parser.is_xhtml)
        return false;
    if (need != SM_CSS_NEEDED_WHOLE)
        return need == SM_CSS_NOT_NEEDED;
    return outline->whole_from == NOWHERE && !outline->held_match &&
           !(sm_tag_names[start->tag].traits & (SM_IS_BLOCK | SM_IS_SPECIAL | SM_IS_SCOPE));
}

static void hold(sm_outline *outline, const sm_token *token, const sm_markup_tag *start,
                 bool may_match)
{
    if (!(sm_tag_names[start->tag].traits & SM_IS_EMPTY)) {
        outline->held[outline->held_count++] = (sm_held_tag){*start, outline->has_pruned};
        outline->has_pruned = false;
        if (may_match)
            outline->held_match = outline->held_count;
        sm_tree_open(&outline->parser.tree, token->name, &token->element);
    } else if (may_match) {
        sm_markup_add_start_tag(&outline->markup, start);
    } else {
        outline->has_pruned = true;
    }
}

/* Writes the held match, whose end tag is `token`. */
static void add_alone(sm_outline *outline, const sm_token *token)
{
    const sm_markup_tag *start = &outline->held[--outline->held_count].start;
    sm_str content = sm_str_between(end_of(start->attributes), end_of(token->text_before));
    sm_markup_add_start_tag(&outline->markup, start);
    sm_markup_add_run(&outline->markup, (sm_markup_run){content, SM_TEXT_DATA, outline->has_pruned,
                                                        outline->preformatted_from != NOWHERE});
    sm_markup_add_end_tag(&outline->markup, start->name);
    outline->held_match = 0;
}

/* What is needed whole */

static bool needs_whole(const sm_outline *outline, sm_str name, sm_str attributes)
{
    return sm_css_filter_need(&outline->filter, name, attributes) == SM_CSS_NEEDED_WHOLE;
}

static bool is_in_formatting(const sm_tree *open)
{
    unsigned traits = 0;
    for (unsigned depth = open->depth; depth; depth--)
        traits |= sm_tag_names[sm_tree_html_tag(open, depth)].traits;
    return traits & SM_IS_FORMATTING;
}

/* Follows the opening of a written element. */
static void note_need(sm_outline *outline, sm_tag tag, sm_css_need need, unsigned parent)
{
    bool is_whole = need == SM_CSS_NEEDED_WHOLE;
    /* A misnested formatting tag may yet move held blocks out of the element. */
    if (need == SM_CSS_NEEDED_AS_ANCESTOR)
        is_whole = is_in_formatting(&outline->parser.tree);
    if (tag == SM_TAG_TABLE) /* its parts may be implied */
        is_whole |= needs_whole(outline, SM_STR("tbody"), SM_ABSENT) ||
                    needs_whole(outline, SM_STR("tr"), SM_ABSENT) ||
                    needs_whole(outline, SM_STR("colgroup"), SM_ABSENT);
    /* A form has no depth of its own. */
    if (is_whole && (outline->parser.tree.depth > parent || tag == SM_TAG_FORM))
        outline->whole_from = SM_MIN(outline->whole_from, parent + (tag != SM_TAG_FORM));
}

/* Follows a written tag, before it opens anything. */
static void note_closings(sm_outline *outline)
{
    if (outline->nesting.is_over)
        outline->whole_from = 0;
    else if (outline->parser.tree.depth < outline->whole_from)
        outline->whole_from = NOWHERE;
    if (outline->parser.tree.depth < outline->preformatted_from)
        outline->preformatted_from = NOWHERE;
}

static void enter_body(sm_outline *outline)
{
    if (!needs_whole(outline, SM_STR("html"), sm_buf_str(&outline->html_attributes)) &&
        !needs_whole(outline, SM_STR("body"), sm_buf_str(&outline->body_attributes)))
        outline->whole_from = NOWHERE;
}

/* Tokens */

static void merge_attributes(sm_outline *outline, const sm_markup_tag *start, bool was_in_body)
{
    if (start->attributes.len == 1 || sm_tree_is_in_html(&outline->parser.tree, SM_TAG_TEMPLATE))
        return;
    sm_buf *all = start->tag == SM_TAG_HTML ? &outline->html_attributes : &outline->body_attributes;
    all->len -= all->len > 0; /* the '>' */
    sm_buf_add(all, start->attributes);
    outline->must_start_over |= was_in_body;
}

static void count_targets(sm_outline *outline, const sm_element *element)
{
    bool is_significant = sm_tag_names[element->tag].traits & (SM_IS_SIGNIFICANT | SM_IS_RAW);
    if ((!is_significant && element->space == SM_NS_HTML) ||
        (sm_tree_state(&outline->parser.tree) & SM_IN_TEMPLATE))
        return;
    for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(element, rule));)
        outline->targets++;
}

static void open_element(sm_outline *outline, const sm_token *token)
{
    sm_str raw;
    sm_opening opening = sm_parser_open(&outline->parser, token, &raw);
    if (opening == SM_OPENING_SELF_CLOSED && token->element.space == SM_NS_HTML) {
        sm_markup_add_end_tag(&outline->markup, token->name);
    } else if (opening == SM_OPENING_RAW) {
        add_text(outline, raw, sm_raw_text_kind(token->element.tag));
        outline->written = outline->parser.tokenizer.at;
    } else if (opening == SM_OPENING_OPEN && sm_tag_is_preformatted(token->element.tag)) {
        outline->preformatted_from = SM_MIN(outline->preformatted_from, outline->parser.tree.depth);
    }
}

static void on_start_tag(void *context, sm_token *token)
{
    sm_outline *outline = context;
    sm_tag tag = token->element.tag;
    unsigned depth = outline->parser.tree.depth;
    bool was_in_body = outline->nesting.is_in_body;
    bool counts;
    sm_nesting_effect effect =
        sm_nesting_prepare(&outline->nesting, &outline->parser.tree, token, &counts);
    count_targets(outline, &token->element);
    sm_str attributes = sm_str_between(end_of(token->name), outline->parser.tokenizer.at);
    sm_region region = sm_state_region(sm_tree_state(&outline->parser.tree));
    sm_markup_tag start = {token->name, attributes, outline->targets,
                           tag,         region,     token->self_closing};

    sm_css_need need = SM_CSS_NOT_NEEDED; /* unused once everything is written */
    if (effect != SM_NESTING_UNCERTAIN) {
        depth = prune(outline, depth);
        need = sm_css_filter_need(&outline->filter, token->name, attributes);
    }
    unsigned parent = outline->parser.tree.depth;
    bool closes_written = depth > parent;
    if (effect == SM_NESTING_PLAIN && !closes_written && can_hold(outline, &start, need)) {
        hold(outline, token, &start, need == SM_CSS_NEEDED_WHOLE);
        return;
    }

    write_held(outline, token, depth);
    sm_markup_add_start_tag(&outline->markup, &start);
    note_closings(outline);
    if (counts)
        open_element(outline, token);
    note_need(outline, tag, need, parent);
    if (tag == SM_TAG_HTML || tag == SM_TAG_BODY)
        merge_attributes(outline, &start, was_in_body);
    if (outline->nesting.is_in_body && !was_in_body)
        enter_body(outline);
}

static bool is_unknown_to_gumbo(const sm_token *token)
{
    return gumbo_tagn_enum(token->name.ptr, (unsigned)token->name.len) == GUMBO_TAG_UNKNOWN;
}

/* To gumbo, an unknown end tag closes any one unknown element. So it is told each that closes. */
static void add_each_end_tag(sm_outline *outline, unsigned depth)
{
    for (; depth > outline->parser.tree.depth; depth--) {
        sm_str name = outline->parser.tree.names[depth];
        sm_tag tag = sm_name_find(&outline->parser.tokenizer.tags, name, end_of(name));
        /* One of these is to be opened again, which its own end tag would prevent. */
        if (!(sm_tag_names[tag].traits & SM_IS_FORMATTING))
            sm_markup_add_end_tag(&outline->markup, name);
    }
}

static void on_end_tag(void *context, const sm_token *token)
{
    sm_outline *outline = context;
    unsigned depth = outline->parser.tree.depth;
    if (sm_nesting_close(&outline->nesting, &outline->parser.tree, token) == SM_NESTING_PLAIN) {
        depth = prune(outline, depth);
        if (depth == outline->parser.tree.depth)
            return;
        if (outline->held_match && depth == outline->parser.tree.depth + 1) {
            add_alone(outline, token);
            return;
        }
    }
    write_held(outline, token, depth);
    if (is_unknown_to_gumbo(token))
        add_each_end_tag(outline, depth);
    else
        sm_markup_add_end_tag(&outline->markup, token->name);
    note_closings(outline);
}

static void on_other_token(void *context, const sm_token *token)
{
    sm_outline *outline = context;
    if (outline->whole_from == NOWHERE && !outline->held_match)
        return;
    write_held(outline, token, outline->parser.tree.depth);
    sm_str source = sm_str_between(end_of(token->text_before), outline->written);
    if (token->kind == SM_TOKEN_CDATA)
        add_text(outline, token->cdata, SM_TEXT_RAW);
    else if (sm_str_starts_with_nocase(source, SM_STR("<!doctype")))
        sm_buf_add(&outline->markup.text, source);
}

static void read_page(sm_outline *outline, bool is_xhtml, bool may_prune)
{
    static const sm_parser_handlers handlers = {on_start_tag, on_end_tag, on_other_token, NULL};
    release(outline, KEPT_BYTES);
    outline->written = outline->page.ptr;
    outline->has_pruned = false;
    outline->must_start_over = false;
    outline->whole_from = 0;
    outline->preformatted_from = NOWHERE;
    outline->targets = 0;
    outline->held_count = 0;
    outline->nesting = (sm_nesting){.is_over = !may_prune};
    sm_parser_start(&outline->parser, outline->page, is_xhtml);
    sm_parser_run(&outline->parser, &handlers, outline);
}

static bool has_controls(sm_str text)
{
    return memchr(text.ptr, '\r', text.len) || memchr(text.ptr, '\0', text.len);
}

bool sm_outline_make(sm_outline *outline, sm_str page, bool is_xhtml)
{
    outline->page = page;
    outline->has_controls = has_controls(page);
    read_page(outline, is_xhtml, !outline->filter.needs_all);
    if (outline->must_start_over)
        read_page(outline, is_xhtml, false);
    return !sm_markup_has_failed(&outline->markup) && !outline->html_attributes.failed &&
           !outline->body_attributes.failed;
}

sm_str sm_outline_unescape(sm_outline *outline, sm_str raw, sm_text_kind kind)
{
    bool has_references = kind != SM_TEXT_RAW && memchr(raw.ptr, '&', raw.len);
    if (!has_references && !(outline->has_controls && has_controls(raw)))
        return raw;
    outline->unescaped.len = 0;
    sm_html_unescape(raw, kind, &outline->unescaped);
    return sm_buf_str(&outline->unescaped);
}
