#include "page/reader.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "page/collector.h"
#include "page/content.h"
#include "page/directives.h"

struct sm_page_reader {
    const sm_config *config;
    sm_scanner *scanner;
    sm_query_encoder encoder;
    sm_collector collector;
    sm_content content;
    sm_buf refresh; /* the header as UTF-8 */
    char message[128];
};

static void encode_query(void *scanner, sm_str utf8, sm_buf *out)
{
    sm_scanner_encode_query(scanner, utf8, out);
}

sm_status sm_page_reader_new(const sm_config *config, sm_scope_view *scope, sm_page_reader **out,
                             sm_error *error)
{
    sm_page_reader *reader = calloc(1, sizeof *reader);
    sm_scanner *scanner = reader ? sm_scanner_new() : NULL;
    if (!scanner) {
        free(reader);
        return sm_fail_memory(error);
    }
    reader->config = config;
    reader->scanner = scanner;
    reader->encoder = (sm_query_encoder){scanner, encode_query};
    reader->collector = (sm_collector){.config = config, .scope = scope};
    sm_status status = sm_content_init(&reader->content, config, error);
    if (status == SM_OK)
        *out = reader;
    else
        sm_page_reader_free(reader);
    return status;
}

void sm_page_reader_free(sm_page_reader *reader)
{
    if (!reader)
        return;
    sm_scanner_free(reader->scanner);
    sm_collector_deinit(&reader->collector);
    sm_content_deinit(&reader->content);
    sm_buf_deinit(&reader->refresh);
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
static void collect_body(sm_page_reader *reader, const sm_document *document, bool may_follow)
{
    sm_collector *collector = &reader->collector;
    const sm_selected_link *links = reader->content.selected.links;
    size_t link_count = reader->content.selected.link_count;
    size_t next = 0;
    for (size_t i = 0; i < document->target_count && !collector->overflowed; i++) {
        const sm_target *target = &document->targets[i];
        while (next < link_count && links[next].targets_before <= i)
            sm_collector_add(collector, &links[next++].target, may_follow);
        bool is_selected = !reader->config->selects.count;
        for (; next < link_count && is_same_link(&links[next], target, i); next++)
            is_selected = true;
        sm_collector_add(collector, target, may_follow && is_selected);
    }
    while (next < link_count && !collector->overflowed)
        sm_collector_add(collector, &links[next++].target, may_follow);
}

static void collect(sm_page_reader *reader, const sm_page_source *source,
                    const sm_document *document, bool may_follow)
{
    sm_collector *collector = &reader->collector;
    sm_collector_start(collector, source->url, document->target_count);

    sm_target refresh = {.value = header_as_utf8(source->refresh, &reader->refresh),
                         .text = SM_STR(""),
                         .rel = SM_STR(""),
                         .kind = SM_TARGET_REFRESH};
    sm_collector_add(collector, &refresh, may_follow);

    sm_collector_enter_document(collector, document->base, &reader->encoder);
    collect_body(reader, document, may_follow);
}

static void report_faults(sm_page_reader *reader, const sm_document *document, sm_page *page)
{
    char *message = reader->message;
    size_t size = sizeof reader->message;
    if (reader->collector.url_bytes > SM_MAX_URL_BYTES_PER_PAGE && reader->collector.overflowed) {
        page->error_kind = SM_STR("too_large");
        snprintf(message, size, "the URLs on the page add up to over %d MB; the rest are left out",
                 SM_MAX_URL_BYTES_PER_PAGE >> 20);
    } else if (document->has_more_targets || reader->collector.overflowed) {
        page->error_kind = SM_STR("too_large");
        snprintf(message, size, "the page has over %d links and assets; the rest are left out",
                 SM_MAX_LINKS_PER_PAGE);
    } else if (document->missing_charset) {
        page->error_kind = SM_STR("decode");
        snprintf(message, size, "this system's iconv cannot read %s", document->missing_charset);
    } else {
        return;
    }
    page->error_message = sm_str_of(message);
}

sm_status sm_page_read(sm_page_reader *reader, const sm_page_source *source, sm_page *page,
                       sm_error *error)
{
    const sm_config *config = reader->config;
    sm_scan_request request = {.body = source->body,
                               .charset = source->charset,
                               .is_xhtml = source->is_xhtml,
                               .wants_places = config->record_references,
                               .max_targets = SM_MAX_LINKS_PER_PAGE};
    const sm_document *document = sm_scan(reader->scanner, &request);
    if (!document)
        return sm_fail_memory(error);
    page->title = document->title;
    page->description = document->description;
    page->h1 = document->h1;
    page->lang = document->lang;
    page->meta_robots = document->robots;
    page->anchors = document->anchors;
    page->anchor_count = document->anchor_count;
    if (config->record_references)
        page->extras |= SM_EXTRA_REFERENCES;
    if (source->anchors_only)
        return SM_OK;

    sm_status status = sm_content_read(&reader->content, reader->scanner, document, page, error);
    if (status != SM_OK)
        return status;
    collect(reader, source, document,
            !(config->obey_nofollow && sm_page_is_nofollow(page, config->robots_agent)));
    if (reader->refresh.failed || !sm_collector_finish(&reader->collector, page))
        return sm_fail_memory(error);
    report_faults(reader, document, page);
    return SM_OK;
}

const uint64_t *sm_page_link_hashes(const sm_page_reader *reader)
{
    return (const uint64_t *)reader->collector.link_urls.hashes.data;
}
