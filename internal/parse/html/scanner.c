/*
 * A pass over the source skims from one sought element to the next, and follows the nesting of
 * tags only inside links, the first heading, templates, SVG and MathML. Two things call for another
 * pass, each once at most: a tag whose effect depends on what was skimmed over, after which every
 * tag is read; and a meta element that changes the encoding of text that is already decoded.
 */
#include "parse/html/scanner.h"

#include <stdlib.h>

#include "parse/html/findings.h"
#include "parse/html/sniff.h"
#include "parse/html/tree.h"

/* An element whose text is wanted. */
typedef struct capture {
    unsigned depth; /* 0 while none is open */
    sm_gathered gathered;
} capture;

struct sm_scanner {
    sm_findings findings;
    const sm_encoding *encoding; /* NULL while undeclared */
    bool encoding_is_certain;
    bool must_decode_again;

    capture heading;
    capture link;
    size_t link_index; /* among the targets */
    bool link_reopens; /* it was closed, still empty, by another element's tag */

    sm_tokenizer tokenizer;
    sm_tree tree;
};

sm_scanner *sm_scanner_new(void)
{
    sm_scanner *scanner = calloc(1, sizeof *scanner);
    if (scanner)
        sm_tokenizer_init(&scanner->tokenizer);
    return scanner;
}

void sm_scanner_free(sm_scanner *scanner)
{
    if (!scanner)
        return;
    sm_findings_deinit(&scanner->findings);
    sm_buf_deinit(&scanner->heading.gathered.buf);
    sm_buf_deinit(&scanner->link.gathered.buf);
    free(scanner);
}

static sm_str end_capture(sm_scanner *scanner, capture *ended)
{
    ended->depth = 0;
    return sm_text_keep(&scanner->findings.decoder, &ended->gathered);
}

static void end_link(sm_scanner *scanner)
{
    scanner->link_reopens = false;
    if (scanner->link.depth) {
        sm_str text = end_capture(scanner, &scanner->link);
        sm_findings_target(&scanner->findings, scanner->link_index)->text = text;
    }
}

/* Notices what a tag has done to the captures. */
static void after_closing(sm_scanner *scanner, sm_tag tag)
{
    sm_tree *tree = &scanner->tree;
    unsigned traits = sm_tag_names[tag].traits;
    if (scanner->heading.depth > tree->depth)
        scanner->findings.document.h1 = end_capture(scanner, &scanner->heading);
    if (scanner->link.depth > tree->depth) {
        bool was_html = tree->open[scanner->link.depth].space == SM_NS_HTML;
        end_link(scanner);
        scanner->link_reopens = was_html && !scanner->link.gathered.text.len;
        tree->unsure |= scanner->link_reopens && tree->partial;
    }
    if (traits & (SM_IS_SCOPE | SM_IS_TABLE_PART))
        scanner->link_reopens = false;
    /* Words on either side of a line break or a block's edge are not one word. */
    if ((traits & (SM_IS_BLOCK | SM_IS_TABLE_PART)) || tag == SM_TAG_BR) {
        scanner->heading.gathered.wants_space = true;
        scanner->link.gathered.wants_space = true;
    }
}

/* The standard's "reconstruct the active formatting elements", as in <p><a><div>text. */
static void reopen_link(sm_scanner *scanner)
{
    scanner->link_reopens = false;
    if (scanner->tree.depth >= SM_TREE_MAX_DEPTH - 3)
        return;
    sm_tree_open(&scanner->tree, SM_STR("a"), &(sm_element){.tag = SM_TAG_A});
    scanner->link.depth = scanner->tree.depth;
}

static bool is_inert(const sm_scanner *scanner)
{
    return sm_tree_is_in_html(&scanner->tree, SM_TAG_TEMPLATE);
}

static void on_text(sm_scanner *scanner, sm_str raw, sm_text_kind kind)
{
    if (!raw.len || is_inert(scanner) || sm_tree_is_in_foreign(&scanner->tree, SM_TAG_STYLE) ||
        sm_tree_is_in_foreign(&scanner->tree, SM_TAG_SCRIPT))
        return;
    if (scanner->link_reopens)
        reopen_link(scanner);
    if (scanner->link.depth)
        sm_text_gather(&scanner->findings.decoder, &scanner->link.gathered, raw, kind);
    if (scanner->heading.depth)
        sm_text_gather(&scanner->findings.decoder, &scanner->heading.gathered, raw, kind);
}

static void read_raw_element(sm_scanner *scanner, const sm_token *token, bool is_empty)
{
    sm_tag tag = token->element.tag;
    sm_findings *findings = &scanner->findings;
    sm_str raw = SM_STR("");
    if (!is_empty) {
        sm_token end_tag;
        raw = sm_tokenizer_raw_text(&scanner->tokenizer, tag, token->name);
        sm_tokenizer_next(&scanner->tokenizer, &end_tag);
    }
    if (tag == SM_TAG_TITLE && !findings->document.title.ptr && !is_inert(scanner))
        findings->document.title =
            sm_text_collapse(&findings->decoder, raw, SM_TEXT_RCDATA, SM_MAX_FIELD_TEXT);
    else if (tag == SM_TAG_TEXTAREA)
        on_text(scanner, raw, SM_TEXT_RCDATA);
    else if (tag == SM_TAG_XMP || tag == SM_TAG_PLAINTEXT)
        on_text(scanner, raw, SM_TEXT_RAW);
}

/* The standard's "change the encoding". */
static void read_charset(sm_scanner *scanner, const sm_element *meta)
{
    const sm_encoding *encoding = sm_sniff_meta(meta);
    if (!encoding)
        return;
    sm_text_decoder *decoder = &scanner->findings.decoder;
    scanner->encoding = encoding;
    scanner->encoding_is_certain = true;
    if (encoding == decoder->encoding)
        return;
    if (decoder->encoding_mattered || encoding->kind == SM_ENCODING_OPAQUE)
        scanner->must_decode_again = true;
    else
        decoder->encoding = encoding;
}

/* A link around a picture is known by the picture's alt. */
static void lend_alt_to_link(sm_scanner *scanner, const sm_target *inner)
{
    sm_target *link = sm_findings_target(&scanner->findings, scanner->link_index);
    if (!link->alt.len)
        link->alt = inner->alt;
}

/* Returns the capture that the element's text is for, if any. */
static capture *record_element(sm_scanner *scanner, const sm_element *element)
{
    sm_findings *findings = &scanner->findings;
    size_t index = findings->document.target_count;
    sm_findings_add(findings, element);
    bool has_target = findings->document.target_count > index;

    if (element->tag == SM_TAG_A && has_target) {
        scanner->link_index = index;
        sm_gathered_start(&scanner->link.gathered, SM_MAX_LINK_TEXT);
        return &scanner->link;
    }
    if (element->tag == SM_TAG_H1 && !findings->document.h1.ptr) {
        findings->document.h1 = SM_STR("");
        sm_gathered_start(&scanner->heading.gathered, SM_MAX_FIELD_TEXT);
        return &scanner->heading;
    }
    if (has_target && scanner->link.depth)
        lend_alt_to_link(scanner, sm_findings_target(findings, index));
    return NULL;
}

static bool is_skimming(const sm_scanner *scanner)
{
    return scanner->tree.partial && !scanner->tree.depth;
}

static void on_start_tag(sm_scanner *scanner, sm_token *token)
{
    const sm_element *element = &token->element;
    if (element->tag == SM_TAG_A && !is_inert(scanner))
        end_link(scanner);
    if (!sm_tree_make_way(&scanner->tree, token))
        return;
    bool is_html = element->space == SM_NS_HTML;
    unsigned traits = is_html ? sm_tag_names[element->tag].traits : 0;
    after_closing(scanner, is_html ? element->tag : SM_TAG_OTHER);
    if (scanner->link_reopens && !(traits & (SM_IS_BLOCK | SM_IS_RAW)))
        reopen_link(scanner);

    if (element->tag == SM_TAG_META && !scanner->encoding_is_certain)
        read_charset(scanner, element);
    capture *wanted = is_inert(scanner) ? NULL : record_element(scanner, element);

    bool closes_itself = token->self_closing && (!is_html || scanner->findings.request->is_xhtml);
    if (traits & SM_IS_RAW) {
        read_raw_element(scanner, token, closes_itself);
        return;
    }
    if (closes_itself || (traits & SM_IS_EMPTY))
        return;
    if (wanted || !is_skimming(scanner) || !is_html || element->tag == SM_TAG_TEMPLATE)
        sm_tree_open(&scanner->tree, token->name, element);
    if (wanted)
        wanted->depth = scanner->tree.depth;
}

static void on_end_tag(sm_scanner *scanner, const sm_token *token)
{
    sm_tag tag = token->element.tag;
    unsigned closed = sm_tree_close(&scanner->tree, token);
    if (tag == SM_TAG_A && (closed == scanner->link.depth || scanner->link_reopens))
        end_link(scanner);
    after_closing(scanner, closed || tag == SM_TAG_P || tag == SM_TAG_BR ? tag : SM_TAG_OTHER);
}

/* Most links hold nothing but text, and so need no tree. False if this one may. */
static bool read_simple_link(sm_scanner *scanner, sm_token *token)
{
    if (token->element.tag != SM_TAG_A || token->self_closing || !is_skimming(scanner))
        return false;
    sm_str text = sm_tokenizer_simple_link_text(&scanner->tokenizer);
    if (!text.ptr)
        return false;
    token->element.space = SM_NS_HTML;
    sm_findings_add_link(&scanner->findings, &token->element, text);
    return true;
}

/* False at the end of the source. */
static bool step(sm_scanner *scanner)
{
    sm_tokenizer *tokenizer = &scanner->tokenizer;
    sm_token token;
    tokenizer->allows_cdata =
        scanner->findings.request->is_xhtml || sm_tree_namespace(&scanner->tree) != SM_NS_HTML;
    if (is_skimming(scanner))
        sm_tokenizer_skim(tokenizer, &token);
    else
        sm_tokenizer_next(tokenizer, &token);

    if (scanner->link.depth || scanner->heading.depth || scanner->link_reopens)
        on_text(scanner, token.text_before, SM_TEXT_DATA);
    if (token.kind == SM_TOKEN_START_TAG && !read_simple_link(scanner, &token))
        on_start_tag(scanner, &token);
    else if (token.kind == SM_TOKEN_END_TAG)
        on_end_tag(scanner, &token);
    else if (token.kind == SM_TOKEN_CDATA)
        on_text(scanner, token.cdata, SM_TEXT_RAW);
    return token.kind != SM_TOKEN_END;
}

/* False if another pass is needed. */
static bool run_pass(sm_scanner *scanner, const sm_scan_request *request, bool skims)
{
    sm_findings *findings = &scanner->findings;
    sm_findings_start(findings, request, scanner->encoding);
    sm_tokenizer_start(&scanner->tokenizer, findings->decoder.source);
    sm_tree_start(&scanner->tree, skims);
    scanner->must_decode_again = false;
    scanner->heading.depth = 0;
    scanner->link.depth = 0;
    scanner->link_reopens = false;

    while (!findings->document.has_more_targets && step(scanner)) {
        if (scanner->tree.unsure || scanner->must_decode_again)
            return false;
    }
    end_link(scanner);
    if (scanner->heading.depth)
        findings->document.h1 = end_capture(scanner, &scanner->heading);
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
        encoding = sm_sniff_prescan(&scanner->tokenizer, request->body);
    if (!encoding && request->is_xhtml)
        encoding = sm_encoding_for_label(SM_STR("utf-8"));
    scanner->encoding = encoding;
}

const sm_document *sm_scan(sm_scanner *scanner, const sm_scan_request *request)
{
    sm_scan_request without_bom = *request;
    choose_encoding(scanner, &without_bom);
    bool skims = !request->wants_places;
    while (!run_pass(scanner, &without_bom, skims))
        skims = skims && !scanner->tree.unsure;
    return sm_findings_finish(&scanner->findings);
}

const sm_encoding *sm_scanner_encoding(sm_scanner *scanner)
{
    sm_text_converter(&scanner->findings.decoder);
    return scanner->findings.decoder.encoding;
}

void sm_scanner_add_utf8(sm_scanner *scanner, sm_buf *out)
{
    sm_text_add_source(&scanner->findings.decoder, out);
}

void sm_scanner_encode_query(sm_scanner *scanner, sm_str utf8, sm_buf *out)
{
    sm_converter *converter = sm_text_converter(&scanner->findings.decoder);
    if (converter)
        sm_converter_encode_query(converter, utf8, out);
    else
        sm_buf_add(out, utf8);
    out->failed |= scanner->findings.decoder.failed;
}
