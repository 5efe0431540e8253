#include "parse/html/findings.h"

#include "sitemapper/config.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_findings_deinit(sm_findings *findings)
{
    sm_text_deinit(&findings->decoder);
    sm_buf_deinit(&findings->targets);
    sm_buf_deinit(&findings->anchors);
    sm_buf_deinit(&findings->robots);
}

void sm_findings_start(sm_findings *findings, const sm_scan_request *request,
                       const sm_encoding *encoding)
{
    sm_text_start(&findings->decoder, request->body, encoding);
    sm_buf_release(&findings->targets, KEPT_BYTES);
    sm_buf_release(&findings->anchors, KEPT_BYTES);
    sm_buf_reset(&findings->robots);
    findings->request = request;
    findings->document = (sm_document){.is_xhtml = request->is_xhtml};
    findings->counted_to = findings->decoder.source.ptr;
    findings->line = 1;
}

static sm_str text_of(sm_findings *findings, const sm_element *element, sm_attribute attribute,
                      size_t max_characters)
{
    if (!sm_element_has(element, attribute))
        return SM_ABSENT;
    sm_str raw = element->values[attribute];
    return sm_text_collapse(&findings->decoder, raw, SM_TEXT_ATTRIBUTE, max_characters);
}

/* Counts LF, CRLF and CR. */
static uint32_t count_line_ends(const char *at, const char *to, const char *end)
{
    uint32_t count = 0;
    for (size_t i = 0, length = (size_t)(to - at); i < length; i += SM_BLOCK_BYTES) {
        sm_block block = sm_block_load(at + i, end);
        sm_block next = sm_block_load(at + i + 1, end);
        unsigned ends = sm_block_bits((block == '\n') | ((block == '\r') & (next != '\n')));
        for (ends = sm_block_bits_within(ends, length - i); ends; ends &= ends - 1)
            count++;
    }
    return count;
}

/* Places go back only within one tag. */
static uint32_t line_at(sm_findings *findings, const char *place)
{
    const char *end = findings->decoder.source.ptr + findings->decoder.source.len;
    if (place < findings->counted_to)
        return findings->line - count_line_ends(place, findings->counted_to, end);
    findings->line += count_line_ends(findings->counted_to, place, end);
    findings->counted_to = place;
    return findings->line;
}

static inline sm_target *add_target(sm_findings *findings, const sm_element *element,
                                    const sm_target_rule *rule)
{
    if (findings->document.target_count == findings->request->max_targets) {
        findings->document.has_more_targets = true;
        return NULL;
    }
    sm_target *target = sm_buf_push(&findings->targets, sizeof *target);
    if (!target)
        return NULL;
    findings->document.target_count++;

    sm_str raw = element->values[rule->attribute];
    *target = (sm_target){.value = sm_text_value(&findings->decoder, raw),
                          .text = SM_STR(""),
                          .rel = SM_STR(""),
                          .kind = rule->kind};
    if (rule->kind == SM_TARGET_LINK && sm_element_has(element, SM_ATTR_REL))
        target->rel = text_of(findings, element, SM_ATTR_REL, SM_MAX_LINK_TEXT);
    if (rule->kind == SM_TARGET_ALTERNATE)
        target->text = text_of(findings, element, SM_ATTR_HREFLANG, SM_MAX_LINK_TEXT);
    if (findings->request->wants_places) {
        target->alt = text_of(findings, element, SM_ATTR_ALT, SM_MAX_LINK_TEXT);
        target->line = line_at(findings, raw.ptr);
    }
    return target;
}

static void add_anchor(sm_findings *findings, sm_str raw)
{
    if (!raw.len)
        return;
    sm_str anchor = sm_text_value(&findings->decoder, raw);
    sm_buf_append(&findings->anchors, &anchor, sizeof anchor);
}

static void add_robots(sm_findings *findings, sm_str directives)
{
    sm_buf *robots = &findings->robots;
    if (!directives.len || robots->len >= SM_MAX_FIELD_TEXT)
        return;
    if (robots->len)
        sm_buf_add_text(robots, ", ");
    sm_buf_add(robots, directives);
}

static void read_meta(sm_findings *findings, const sm_element *meta)
{
    sm_str name = sm_str_trim(sm_element_get(meta, SM_ATTR_NAME));
    if (sm_str_equal_nocase(name, SM_STR("robots")) ||
        sm_str_equal_nocase(name, SM_STR(SM_ROBOTS_TOKEN)))
        add_robots(findings, text_of(findings, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT));
    else if (!findings->document.description.ptr &&
             sm_str_equal_nocase(name, SM_STR("description")))
        findings->document.description =
            text_of(findings, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT);
}

static void read_language(sm_findings *findings, const sm_element *html)
{
    bool by_xml = findings->request->is_xhtml && sm_element_has(html, SM_ATTR_XML_LANG);
    sm_attribute attribute = by_xml ? SM_ATTR_XML_LANG : SM_ATTR_LANG;
    findings->document.lang = text_of(findings, html, attribute, SM_MAX_LINK_TEXT);
}

void sm_findings_add(sm_findings *findings, const sm_element *element)
{
    for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(element, rule));)
        add_target(findings, element, rule);

    if (findings->request->wants_places) {
        add_anchor(findings, sm_element_get(element, SM_ATTR_ID));
        if (element->tag == SM_TAG_A && element->space == SM_NS_HTML)
            add_anchor(findings, sm_element_get(element, SM_ATTR_NAME));
    }
    if (element->space != SM_NS_HTML)
        return;

    sm_document *document = &findings->document;
    if (element->tag == SM_TAG_META)
        read_meta(findings, element);
    else if (element->tag == SM_TAG_BASE && !document->base.ptr)
        document->base = sm_text_value(&findings->decoder, sm_element_get(element, SM_ATTR_HREF));
    else if (element->tag == SM_TAG_HTML && !document->lang.ptr)
        read_language(findings, element);
}

const sm_document *sm_findings_finish(sm_findings *findings)
{
    if (findings->decoder.failed || findings->targets.failed || findings->anchors.failed ||
        findings->robots.failed)
        return NULL;
    sm_document *document = &findings->document;
    document->targets = (const sm_target *)findings->targets.data;
    document->anchors = (const sm_str *)findings->anchors.data;
    document->anchor_count = findings->anchors.len / sizeof(sm_str);
    if (findings->robots.len)
        document->robots = sm_buf_str(&findings->robots);
    if (findings->decoder.unsupported)
        document->missing_charset = findings->decoder.encoding->name;
    return document;
}
