/*
 * The one pass over a page. It finds the targets and facts, and copies out the visible text, of
 * which the text of a link or heading is a slice. Only a meta element that changes the encoding of
 * text already decoded makes it start again, and only once.
 *
 * What needs only the text and its regions, as the content hash and keywords do, reads the
 * document's spans. What needs the structure too, as Markdown would, can take each element from
 * on_start_tag and on_end_tag with `may_skim` off, or be told of its tags as links are by the
 * skimmer.
 */
#include "parse/html/scanner.h"

#include <stdlib.h>

#include "parse/html/builder.h"
#include "parse/html/layout.h"
#include "parse/html/skimmed_links.h"
#include "parse/html/sniff.h"
#include "parse/html/spans.h"
#include "parse/html/visible.h"

enum {
    HIDES_TEXT = SM_IN_TEMPLATE | SM_IN_CODE
};

/* An element whose text is wanted. */
typedef struct capture {
    unsigned depth; /* 0 while none is open */
    const char *text;
} capture;

struct sm_scanner {
    sm_builder builder;
    const sm_encoding *encoding; /* NULL while undeclared */
    bool encoding_is_certain;
    bool must_decode_again;
    bool may_skim;

    capture heading;
    capture link;
    size_t link_index; /* among the targets */
    bool link_reopens; /* it was closed, still empty, by another element's tag */

    sm_spans spans; /* their text ends at the skimmer's `text_end` */
    sm_parser parser;
    sm_skimmer skimmer;
};

sm_scanner *sm_scanner_new(void)
{
    sm_scanner *scanner = calloc(1, sizeof *scanner);
    if (scanner) {
        sm_parser_init(&scanner->parser);
        sm_skimmer_init(&scanner->skimmer, &scanner->parser);
    }
    return scanner;
}

void sm_scanner_free(sm_scanner *scanner)
{
    if (!scanner)
        return;
    sm_builder_deinit(&scanner->builder);
    sm_spans_deinit(&scanner->spans);
    free(scanner);
}

void sm_scanner_use_isa(sm_scanner *scanner, sm_isa isa)
{
    scanner->parser.tokenizer.isa = isa;
}

sm_tokenizer *sm_scanner_tokenizer(sm_scanner *scanner)
{
    return &scanner->parser.tokenizer;
}

static bool is_in(const sm_scanner *scanner, uint32_t state_bits)
{
    return sm_tree_state(&scanner->parser.tree) & state_bits;
}

/* For the innermost element. Skimming reports the end of a link, and has to stop at a heading's. */
static void start_capture(sm_scanner *scanner, capture *started)
{
    sm_tree *tree = &scanner->parser.tree;
    if (started == &scanner->heading)
        tree->states[tree->depth] |= SM_STATE_WATCHED;
    *started = (capture){tree->depth, scanner->skimmer.text_end};
}

static sm_str end_capture(sm_scanner *scanner, capture *ended, const char *end,
                          size_t max_characters)
{
    ended->depth = 0;
    sm_str raw = sm_str_between(ended->text, end);
    return sm_text_collapse_visible(&scanner->builder.decoder, raw, max_characters);
}

static sm_target *current_link(sm_scanner *scanner)
{
    return sm_builder_target(&scanner->builder, scanner->link_index);
}

static void end_link_at(sm_scanner *scanner, const char *end)
{
    scanner->link_reopens = false;
    if (scanner->link.depth)
        current_link(scanner)->text = end_capture(scanner, &scanner->link, end, SM_MAX_LINK_TEXT);
}

static void end_link(sm_scanner *scanner)
{
    end_link_at(scanner, scanner->skimmer.text_end);
}

/* Ends the captures whose elements a tag has closed. */
static void after_closing(sm_scanner *scanner, sm_tag tag)
{
    sm_tree *tree = &scanner->parser.tree;
    if (scanner->heading.depth > tree->depth)
        scanner->builder.document.h1 =
            end_capture(scanner, &scanner->heading, scanner->skimmer.text_end, SM_MAX_FIELD_TEXT);
    if (scanner->link.depth > tree->depth) {
        bool was_html = !(tree->states[scanner->link.depth] & SM_STATE_SPACE);
        end_link(scanner);
        scanner->link_reopens = was_html && !current_link(scanner)->text.len;
    }
    if (sm_tag_names[tag].traits & (SM_IS_SCOPE | SM_IS_TABLE_PART))
        scanner->link_reopens = false;
}

/* The standard's "reconstruct the active formatting elements", as in <p><a><div>text. */
static void reopen_link(sm_scanner *scanner)
{
    scanner->link_reopens = false;
    if (scanner->parser.tree.depth >= SM_TREE_FULL_DEPTH)
        return;
    sm_tree_open(&scanner->parser.tree, SM_STR("a"), &(sm_element){.tag = SM_TAG_A});
    start_capture(scanner, &scanner->link);
}

static inline void add_text(sm_scanner *scanner, sm_str raw, sm_text_kind kind)
{
    if (!raw.len || is_in(scanner, HIDES_TEXT))
        return;
    if (scanner->link_reopens)
        reopen_link(scanner);
    char *out = scanner->skimmer.text_end;
    for (const char *sign; kind == SM_TEXT_RAW && (sign = memchr(raw.ptr, '&', raw.len));) {
        size_t length = (size_t)(sign + 1 - raw.ptr);
        out = mempcpy(out, raw.ptr, length);
        *out++ = SM_WORD_JOIN; /* so that it starts no reference */
        raw = sm_str_drop(raw, length);
    }
    scanner->skimmer.text_end = mempcpy(out, raw.ptr, raw.len);
}

/* Puts a tag in the visible text. SM_TAG_OTHER also stands for markup that has no effect. */
static void add_separator(sm_scanner *scanner, sm_tag tag)
{
    bool separates = sm_tag_separates_words(tag) && !is_in(scanner, HIDES_TEXT);
    *scanner->skimmer.text_end++ = separates ? SM_WORD_BREAK : SM_WORD_JOIN;
}

/* The head ends at the first text, or the first tag, that cannot stand in it. */
static void watch_for_body(sm_scanner *scanner, const sm_token *token)
{
    if (scanner->builder.in_body || is_in(scanner, SM_IN_TEMPLATE | SM_IN_NOSCRIPT))
        return;
    scanner->builder.in_body = sm_str_trim(token->text_before).len ||
                               (token->kind == SM_TOKEN_START_TAG &&
                                !(sm_tag_names[token->element.tag].traits & SM_IS_METADATA));
}

static void add_text_before(sm_scanner *scanner, const sm_token *token)
{
    watch_for_body(scanner, token);
    add_text(scanner, token->text_before, SM_TEXT_DATA);
}

/* The standard's "change the encoding". */
static void read_charset(sm_scanner *scanner, const sm_element *meta)
{
    const sm_encoding *encoding = sm_sniff_meta(meta);
    if (!encoding)
        return;
    sm_text_decoder *decoder = &scanner->builder.decoder;
    scanner->encoding = encoding;
    scanner->encoding_is_certain = true;
    if (encoding == decoder->encoding)
        return;
    if (decoder->encoding_mattered || encoding->kind == SM_ENCODING_OPAQUE)
        scanner->must_decode_again = true;
    else
        decoder->encoding = encoding;
}

/* Returns the capture that the element's text is for, if any. */
static capture *record_element(sm_scanner *scanner, const sm_element *element)
{
    sm_builder *builder = &scanner->builder;
    size_t index = builder->document.target_count;
    sm_builder_add(builder, element, sm_tree_state(&scanner->parser.tree));
    bool has_target =
        builder->document.target_count > index && !sm_builder_target(builder, index)->is_extra;

    if (element->tag == SM_TAG_A && has_target) {
        scanner->link_index = index;
        return &scanner->link;
    }
    if (element->tag == SM_TAG_H1 && !builder->document.h1.ptr) {
        builder->document.h1 = SM_STR("");
        return &scanner->heading;
    }
    if (element->tag == SM_TAG_IMG && scanner->link.depth && !current_link(scanner)->alt.len)
        current_link(scanner)->alt =
            sm_builder_text(builder, element, SM_ATTR_ALT, SM_MAX_LINK_TEXT);
    return NULL;
}

static void open_element(sm_scanner *scanner, const sm_token *token, capture *wanted)
{
    sm_tag tag = token->element.tag;
    sm_str raw;
    sm_opening opening = sm_parser_open(&scanner->parser, token, &raw);
    if (opening == SM_OPENING_OPEN && wanted)
        start_capture(scanner, wanted);
    if (token->element.space == SM_NS_HTML && (sm_tag_names[tag].traits & SM_IS_RAW) &&
        !is_in(scanner, SM_IN_TEMPLATE)) {
        sm_builder_add_raw(&scanner->builder, &token->element, raw);
        if (tag != SM_TAG_TITLE && !sm_tag_hides_text(tag))
            add_text(scanner, raw, sm_raw_text_kind(tag));
    }
    if (opening == SM_OPENING_RAW) {
        sm_token end_tag;
        sm_tokenizer_next(&scanner->parser.tokenizer, &end_tag);
        add_separator(scanner, tag);
    }
}

static void on_start_tag(void *context, sm_token *token)
{
    sm_scanner *scanner = context;
    const sm_element *element = &token->element;
    add_text_before(scanner, token);
    if (element->tag == SM_TAG_A && !is_in(scanner, SM_IN_TEMPLATE))
        end_link(scanner);
    if (!sm_tree_prepare(&scanner->parser.tree, token)) {
        add_separator(scanner, SM_TAG_OTHER);
        return;
    }
    sm_tag html_tag = element->space == SM_NS_HTML ? element->tag : SM_TAG_OTHER;
    after_closing(scanner, html_tag);
    add_separator(scanner, element->tag);
    if (scanner->link_reopens && !(sm_tag_names[html_tag].traits & (SM_IS_BLOCK | SM_IS_RAW)))
        reopen_link(scanner);

    if (element->tag == SM_TAG_META && !scanner->encoding_is_certain)
        read_charset(scanner, element);
    capture *wanted = is_in(scanner, SM_IN_TEMPLATE) ? NULL : record_element(scanner, element);
    if (!sm_tree_can_omit(&scanner->parser.tree, element->tag))
        open_element(scanner, token, wanted);
}

static void on_end_tag(void *context, const sm_token *token)
{
    sm_scanner *scanner = context;
    sm_tag tag = token->element.tag;
    add_text_before(scanner, token);
    sm_tree *tree = &scanner->parser.tree;
    unsigned closed = sm_tree_can_omit(tree, tag) ? 0 : sm_tree_close(tree, token);
    if (tag == SM_TAG_A && (closed == scanner->link.depth || scanner->link_reopens))
        end_link(scanner);
    /* These three stand for an element even when the tree has none. */
    if (!closed && tag != SM_TAG_P && tag != SM_TAG_BR && tag != SM_TAG_FORM)
        tag = SM_TAG_OTHER;
    after_closing(scanner, tag);
    add_separator(scanner, tag);
}

static void on_other_token(void *context, const sm_token *token)
{
    sm_scanner *scanner = context;
    add_text_before(scanner, token);
    add_separator(scanner, SM_TAG_OTHER);
    if (token->kind == SM_TOKEN_CDATA) {
        add_text(scanner, token->cdata, SM_TEXT_RAW);
        add_separator(scanner, SM_TAG_OTHER);
    }
}

static void skim(sm_scanner *scanner)
{
    sm_skimmer *skimmer = &scanner->skimmer;
    sm_skim(skimmer);
    const sm_link_tag *tags = skimmer->link_tags;
    size_t first = 0;
    while (first < skimmer->link_tag_count && sm_link_tag_is_end(skimmer, &tags[first]))
        end_link_at(scanner, tags[first++].text);
    if (first == skimmer->link_tag_count)
        return;
    const char *text = sm_add_skimmed_links(&scanner->builder, skimmer, first);
    if (text) {
        scanner->link = (capture){sm_tree_find_html(&scanner->parser.tree, SM_TAG_A), text};
        scanner->link_index = scanner->builder.document.target_count - 1;
    }
}

static bool before_token(void *context)
{
    sm_scanner *scanner = context;
    if (scanner->must_decode_again || scanner->builder.document.has_more_targets)
        return false;
    uint32_t setting = sm_tree_state(&scanner->parser.tree) & SM_STATE_SETTING;
    if (setting != scanner->spans.setting)
        sm_spans_add(&scanner->spans, scanner->skimmer.text_end, setting);
    if (scanner->may_skim && scanner->builder.in_body && !scanner->link_reopens &&
        !is_in(scanner, HIDES_TEXT))
        skim(scanner);
    return true;
}

/* False if memory ran out. */
static bool run_pass(sm_scanner *scanner, const sm_scan_request *request)
{
    static const sm_parser_handlers handlers = {on_start_tag, on_end_tag, on_other_token,
                                                before_token};
    sm_builder *builder = &scanner->builder;
    sm_builder_start(builder, request, scanner->encoding);
    sm_str source = builder->decoder.source;
    scanner->must_decode_again = false;

    char *text = sm_spans_start(&scanner->spans, source.len);
    if (!text)
        return false;
    sm_parser_start(&scanner->parser, source, request->is_xhtml);
    sm_skimmer_start(&scanner->skimmer, text, request->wants_references || request->wants_extras);
    scanner->may_skim = !request->is_xhtml && !request->reads_every_tag;
    sm_parser_run(&scanner->parser, &handlers, scanner);

    scanner->parser.tree.depth = 0;
    after_closing(scanner, SM_TAG_OTHER);
    scanner->link_reopens = false;
    return true;
}

static void choose_encoding(sm_scanner *scanner, sm_scan_request *request)
{
    const sm_encoding *encoding = sm_sniff_bom(&request->body);
    if (!encoding)
        encoding = sm_encoding_for_label(request->charset);
    if (!encoding && request->is_xhtml)
        encoding = sm_sniff_xml_declaration(request->body);
    scanner->encoding_is_certain = encoding;
    if (!encoding)
        encoding = sm_sniff_prescan(&scanner->parser.tokenizer, request->body);
    if (!encoding && request->is_xhtml)
        encoding = sm_encoding_for_label(SM_STR("utf-8"));
    scanner->encoding = encoding;
}

const sm_document *sm_scan(sm_scanner *scanner, const sm_scan_request *request)
{
    sm_scan_request without_bom = *request;
    choose_encoding(scanner, &without_bom);
    do {
        if (!run_pass(scanner, &without_bom))
            return NULL;
    } while (scanner->must_decode_again);
    sm_builder *builder = &scanner->builder;
    if (!sm_spans_finish(&scanner->spans, scanner->skimmer.text_end, &builder->decoder,
                         &builder->document))
        return NULL;
    return sm_builder_finish(builder);
}

const sm_encoding *sm_scanner_encoding(sm_scanner *scanner)
{
    sm_text_converter(&scanner->builder.decoder);
    return scanner->builder.decoder.encoding;
}

void sm_scanner_add_utf8(sm_scanner *scanner, sm_buf *out)
{
    sm_text_add_source(&scanner->builder.decoder, out);
}

void sm_scanner_encode_query(sm_scanner *scanner, sm_str utf8, sm_buf *out)
{
    sm_converter *converter = sm_text_converter(&scanner->builder.decoder);
    if (converter)
        sm_converter_encode_query(converter, utf8, out);
    else
        sm_buf_add(out, utf8);
    out->failed |= scanner->builder.decoder.failed;
}
