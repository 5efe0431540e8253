#include "page/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "base/error.h"
#include "base/utf8.h"
#include "config/private.h"
#include "page/asset.h"
#include "page/collector.h"
#include "page/content.h"
#include "page/directives.h"
#include "page/main_text.h"
#include "parse/html/link_header.h"
#include "parse/html/visible.h"
#include "parse/html/words.h"

struct sm_reader {
    const sm_config *config;
    sm_scanner *scanner;
    sm_scanner *frame_scanner; /* NULL until a page has a srcdoc */
    sm_query_encoder encoder;
    sm_collector collector;
    sm_content content;
    sm_main_text main_text;
    const sm_document *document; /* the last */
    const char *agents[3];       /* whose meta robots are kept */
    sm_buf refresh;              /* these two headers, as UTF-8 */
    sm_buf link;
    sm_warning warnings[4]; /* one of each kind */
    char limit_message[128];
    char charset_message[128];
};

static void encode_query(void *scanner, sm_str utf8, sm_buf *out)
{
    sm_scanner_encode_query(scanner, utf8, out);
}

sm_status sm_reader_new(const sm_config *config, sm_scope_view *scope, sm_reader **out,
                        sm_error *error)
{
    sm_reader *reader = calloc(1, sizeof *reader);
    sm_scanner *scanner = reader ? sm_scanner_new() : NULL;
    if (!scanner) {
        free(reader);
        return sm_fail_memory(error);
    }
    reader->config = config;
    reader->scanner = scanner;
    reader->agents[0] = SM_ROBOTS_TOKEN;
    reader->agents[1] = SM_SEARCH_AGENT;
    reader->agents[2] = config->robots_agent;
    reader->encoder = (sm_query_encoder){scanner, encode_query};
    reader->collector = (sm_collector){.config = config, .scope = scope};
    sm_status status = sm_content_init(&reader->content, config, error);
    if (status == SM_OK)
        *out = reader;
    else
        sm_reader_free(reader);
    return status;
}

void sm_reader_free(sm_reader *reader)
{
    if (!reader)
        return;
    sm_scanner_free(reader->scanner);
    sm_scanner_free(reader->frame_scanner);
    sm_collector_deinit(&reader->collector);
    sm_content_deinit(&reader->content);
    sm_main_text_deinit(&reader->main_text);
    sm_buf_deinit(&reader->refresh);
    sm_buf_deinit(&reader->link);
    free(reader);
}

/* A header is UTF-8 as far as it is valid, and Latin-1 elsewhere. */
static sm_str header_as_utf8(sm_str header, sm_buf *out)
{
    sm_buf_reset(out);
    while (header.len) {
        sm_str rest = header;
        uint32_t code_point = sm_utf8_next(&rest);
        bool is_valid = code_point != SM_REPLACEMENT_CHARACTER;
        sm_utf8_add(out, is_valid ? code_point : (unsigned char)header.ptr[0]);
        header = is_valid ? rest : sm_str_drop(header, 1);
    }
    return sm_buf_str(out);
}

/* Whether `link` only repeats `target`, which is the scanner's at `index`. */
static bool is_same_link(const sm_selected_link *link, const sm_target *target, size_t index)
{
    return link->targets_before == index + 1 && link->target.kind == target->kind &&
           sm_str_equal(link->target.value, target->value) &&
           sm_str_equal(link->target.rel, target->rel);
}

/* Merges the scanner's targets and the selected links, which are mostly among them. */
static void collect_body(sm_reader *reader, const sm_document *document, bool may_follow)
{
    sm_collector *collector = &reader->collector;
    const sm_selected_link *links = reader->content.selected.links;
    size_t link_count = reader->content.selected.link_count;
    size_t next = 0;
    size_t counted = 0; /* as the selectors count targets, without extras */
    for (size_t i = 0; i < document->target_count && !collector->overflowed; i++) {
        const sm_target *target = &document->targets[i];
        while (next < link_count && links[next].targets_before <= counted)
            sm_collector_add(collector, &links[next++].target, may_follow);
        bool is_selected = !reader->config->selects.count;
        for (; next < link_count && is_same_link(&links[next], target, counted); next++)
            is_selected = true;
        sm_collector_add(collector, target, may_follow && is_selected);
        counted += !target->is_extra;
    }
    while (next < link_count && !collector->overflowed)
        sm_collector_add(collector, &links[next++].target, may_follow);
}

static void collect_frame(sm_reader *reader, const sm_target *srcdoc, bool may_follow)
{
    sm_scan_request request = {.body = srcdoc->value,
                               .charset = SM_STR("utf-8"),
                               .wants_references = sm_private(reader->config)->record_references,
                               .wants_extras = true,
                               .max_targets = SM_MAX_LINKS_PER_PAGE};
    if (!reader->frame_scanner)
        reader->frame_scanner = sm_scanner_new();
    const sm_document *frame =
        reader->frame_scanner ? sm_scan(reader->frame_scanner, &request) : NULL;
    if (frame)
        sm_collector_add_frame(&reader->collector, srcdoc, frame, may_follow);
    else
        reader->collector.arena.failed = true;
}

static bool wants_extras(const sm_config *config)
{
    return sm_private(config)->record_references || config->audit;
}

/* Assets that the header preloads are left to the document, which names them too. */
static void collect_link_header(sm_reader *reader, sm_str header)
{
    sm_str rest = header_as_utf8(header, &reader->link);
    for (sm_element link; sm_link_header_next(&rest, &link);) {
        for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(&link, rule));) {
            sm_target target = {
                .value = link.values[SM_ATTR_HREF],
                .text = sm_utf8_take(sm_element_get(&link, SM_ATTR_HREFLANG), SM_MAX_LINK_TEXT),
                .kind = rule->kind,
                .in_head = true};
            if (rule->kind != SM_TARGET_ASSET)
                sm_collector_add(&reader->collector, &target, true);
        }
    }
}

static void collect(sm_reader *reader, const sm_reader_input *source, const sm_document *document,
                    bool may_follow)
{
    sm_collector *collector = &reader->collector;
    sm_collector_start(collector, source->url, document->target_count);
    collector->has_routes = source->has_routes;

    sm_target refresh = {.value = header_as_utf8(source->refresh, &reader->refresh),
                         .text = SM_STR(""),
                         .rel = SM_STR(""),
                         .kind = SM_TARGET_REFRESH,
                         .region = SM_REGION_CONTENT};
    sm_collector_add(collector, &refresh, may_follow);
    collect_link_header(reader, source->link);

    sm_collector_enter_document(collector, document->base, &reader->encoder);
    collect_body(reader, document, may_follow);
    for (size_t i = 0; wants_extras(reader->config) && i < document->target_count; i++) {
        if (document->targets[i].kind == SM_TARGET_SRCDOC)
            collect_frame(reader, &document->targets[i],
                          may_follow && !reader->config->selects.count);
    }
}

static void warn(sm_reader *reader, sm_page *page, const char *kind, const char *message)
{
    if (message)
        reader->warnings[page->warning_count++] = (sm_warning){sm_str_of(kind), sm_str_of(message)};
}

/* NULL if the page is within the limits. */
static const char *describe_limit(sm_reader *reader)
{
    char *message = reader->limit_message;
    size_t size = sizeof reader->limit_message;
    if (!reader->document->has_more_targets && !reader->collector.overflowed)
        return NULL;
    if (reader->collector.url_bytes > SM_MAX_URL_BYTES_PER_PAGE)
        snprintf(message, size, "the URLs on the page add up to over %d MB; the rest are left out",
                 SM_MAX_URL_BYTES_PER_PAGE >> 20);
    else
        snprintf(message, size, "the page has over %d links and assets; the rest are left out",
                 SM_MAX_LINKS_PER_PAGE);
    return message;
}

static void add_warnings(sm_reader *reader, sm_page *page)
{
    page->warnings = reader->warnings;
    page->warning_count = 0;
    warn(reader, page, "too_large", describe_limit(reader));
    if (reader->document->missing_charset) {
        snprintf(reader->charset_message, sizeof reader->charset_message,
                 "this system's iconv cannot read %s", reader->document->missing_charset);
        warn(reader, page, "decode", reader->charset_message);
    }
    warn(reader, page, "search", reader->content.search_failure);
    warn(reader, page, "parse", reader->content.selected.failure);
}

/* False if memory ran out. */
static bool count_bad_json(const sm_str *texts, size_t count, uint32_t *bad)
{
    for (size_t i = 0; i < count; i++) {
        yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
        if (!parser)
            return false;
        const unsigned char *text = (const unsigned char *)texts[i].ptr;
        *bad += yajl_parse(parser, text, texts[i].len) != yajl_status_ok ||
                yajl_complete_parse(parser) != yajl_status_ok;
        yajl_free(parser);
    }
    return true;
}

/* Sets what is known only of HTML. False if memory ran out. */
static bool measure(sm_reader *reader, sm_page *page)
{
    const sm_document *document = reader->document;
    if (!sm_main_text_measure(&reader->main_text, document, page))
        return false;
    if (!reader->config->audit)
        return true;
    page->h1_count = document->h1_count;
    return sm_main_text_sketch(&reader->main_text, page) &&
           count_bad_json(document->json_ld, document->json_ld_count, &page->bad_json_ld);
}

sm_status sm_reader_read(sm_reader *reader, const sm_reader_input *source, sm_page *page,
                         sm_error *error)
{
    const sm_config *config = reader->config;
    sm_scan_request request = {.body = source->body,
                               .charset = source->charset,
                               .is_xhtml = source->is_xhtml,
                               .wants_references = sm_private(config)->record_references,
                               .wants_extras = wants_extras(config),
                               .wants_audit = config->audit,
                               .agents = {reader->agents, config->robots_agent ? 3 : 2},
                               .max_targets = SM_MAX_LINKS_PER_PAGE};
    const sm_document *document = sm_scan(reader->scanner, &request);
    if (!document)
        return sm_fail_memory(error);
    reader->document = document;
    page->title = document->title;
    page->description = document->description;
    page->h1 = document->h1;
    page->lang = document->lang;
    page->meta_robots = document->robots;
    page->anchors = document->anchors;
    page->anchor_count = document->anchor_count;
    if (sm_private(config)->record_references)
        page->extras |= SM_EXTRA_REFERENCES;
    if (source->anchors_only)
        return SM_OK;

    sm_status status = sm_content_read(&reader->content, reader->scanner, document, page, error);
    if (status != SM_OK)
        return status;
    collect(reader, source, document,
            !(config->obey_nofollow && sm_page_is_nofollow(page, config->robots_agent)));
    if (reader->refresh.failed || reader->link.failed ||
        !sm_collector_finish(&reader->collector, page) ||
        (source->body.ptr && !measure(reader, page)))
        return sm_fail_memory(error);
    add_warnings(reader, page);
    return SM_OK;
}

sm_status sm_reader_read_asset(sm_reader *reader, const sm_reader_input *source, sm_resource kind,
                               sm_page *page, sm_error *error)
{
    static const sm_document no_document;
    sm_collector *collector = &reader->collector;
    reader->document = &no_document;
    sm_collector_start(collector, source->url, 0);
    if (kind == SM_RESOURCE_STYLE)
        sm_collect_style_sheet(collector, source->body, source->charset);
    else
        sm_collect_web_manifest(collector, source->body);
    if (!sm_collector_finish(collector, page))
        return sm_fail_memory(error);
    page->warnings = reader->warnings;
    warn(reader, page, "too_large", describe_limit(reader));
    return SM_OK;
}

const uint64_t *sm_reader_link_hashes(const sm_reader *reader)
{
    return (const uint64_t *)reader->collector.links.urls.hashes.data;
}

/* Goes by whole blocks, which the padding of the visible text allows. */
static void add_with_line_ends(sm_str text, sm_buf *out)
{
    char *room = sm_buf_reserve(out, text.len + SM_BLOCK_BYTES);
    if (!room)
        return;
    for (size_t i = 0; i < text.len; i += SM_BLOCK_BYTES) {
        sm_block block = sm_block_load_whole(text.ptr + i);
        sm_block tags = (block == SM_WORD_BREAK) | (block == SM_WORD_JOIN);
        block = (block & ~tags) | (tags & '\n');
        memcpy(room + i, &block, sizeof block);
    }
    out->len += text.len;
}

void sm_reader_add_text(const sm_reader *reader, sm_region region, sm_buf *out)
{
    const sm_document *document = reader->document;
    for (size_t i = 0; i < document->span_count; i++) {
        if (document->spans[i].region == region && !document->spans[i].is_tooltip)
            add_with_line_ends(document->spans[i].text, out);
    }
}

sm_str sm_reader_refresh_target(const sm_reader *reader)
{
    return reader->collector.relations.refresh_at_any_delay;
}

static size_t count_words(sm_reader *reader, const sm_text_span *span)
{
    sm_buf *scratch = &reader->main_text.characters;
    sm_buf_reset(scratch);
    return sm_words_add(sm_best_isa(), span->text, scratch);
}

size_t sm_reader_noscript_words(sm_reader *reader)
{
    size_t words = 0;
    for (size_t i = 0; i < reader->document->span_count; i++) {
        const sm_text_span *span = &reader->document->spans[i];
        words += span->in_noscript && sm_span_is_main_text(span) ? count_words(reader, span) : 0;
    }
    return words;
}

struct sm_tokenizer *sm_reader_tokenizer(sm_reader *reader)
{
    return sm_scanner_tokenizer(reader->scanner);
}

sm_static_content sm_reader_static_content(sm_reader *reader)
{
    const sm_document *document = reader->document;
    sm_static_content substance = {.scripts = document->script_count};
    if (!substance.scripts)
        return substance;
    for (size_t i = 0; i < document->target_count; i++) {
        const sm_target *target = &document->targets[i];
        substance.links += !target->in_noscript &&
                           (target->kind == SM_TARGET_LINK || target->kind == SM_TARGET_FRAME);
        substance.refreshes |= !target->in_noscript && target->kind == SM_TARGET_REFRESH;
    }
    for (size_t i = 0; i < document->span_count; i++) {
        const sm_text_span *span = &document->spans[i];
        if (span->in_noscript || span->is_tooltip)
            continue;
        size_t words = count_words(reader, span);
        substance.words += words;
        if (words && !substance.first_content.ptr && sm_span_is_main_text(span))
            substance.first_content = span->text;
    }
    return substance;
}
