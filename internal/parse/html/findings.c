#include "parse/html/findings.h"

#include "parse/html/tree.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_findings_deinit(sm_findings *findings)
{
    sm_text_deinit(&findings->decoder);
    sm_buf_deinit(&findings->targets);
    sm_buf_deinit(&findings->anchors);
    sm_buf_deinit(&findings->json_ld);
    sm_buf_deinit(&findings->robots);
    sm_buf_deinit(&findings->agent_robots);
}

void sm_findings_start(sm_findings *findings, const sm_scan_request *request,
                       const sm_encoding *encoding)
{
    sm_text_start(&findings->decoder, request->body, encoding);
    sm_buf_release(&findings->targets, KEPT_BYTES);
    sm_buf_release(&findings->anchors, KEPT_BYTES);
    sm_buf_release(&findings->json_ld, KEPT_BYTES);
    sm_buf_reset(&findings->robots);
    sm_buf_reset(&findings->agent_robots);
    findings->in_body = false;
    findings->request = request;
    findings->document = (sm_document){.is_xhtml = request->is_xhtml};
    findings->counted_to = findings->decoder.source.ptr;
    findings->line = 1;
}

sm_str sm_findings_text(sm_findings *findings, const sm_element *element, sm_attribute attribute,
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

/* NULL if there is no room for it. */
static inline sm_target *add_target(sm_findings *findings, sm_target_kind kind, sm_str raw,
                                    sm_text_kind text_kind)
{
    sm_target *target = sm_findings_push(findings);
    if (!target)
        return NULL;
    *target = (sm_target){.value = sm_text_value(&findings->decoder, raw, text_kind),
                          .text = SM_STR(""),
                          .rel = SM_STR(""),
                          .kind = kind,
                          .in_head = !findings->in_body};
    if (findings->request->wants_places)
        target->line = line_at(findings, raw.ptr);
    return target;
}

static bool has_value(const sm_element *element, sm_attribute attribute, const char *value)
{
    return sm_str_equal_nocase(sm_str_trim(sm_element_get(element, attribute)), sm_str_of(value));
}

static bool is_tracking_pixel(const sm_element *image)
{
    return (has_value(image, SM_ATTR_WIDTH, "1") || has_value(image, SM_ATTR_WIDTH, "0")) &&
           (has_value(image, SM_ATTR_HEIGHT, "1") || has_value(image, SM_ATTR_HEIGHT, "0"));
}

/* Of a lazy image's sources, `src` is only a placeholder. */
static bool lacks_alt(const sm_element *element, const sm_target_rule *rule)
{
    bool is_lazy = sm_target_next_extra_rule(element, NULL);
    return element->tag == SM_TAG_IMG &&
           rule->kind == (is_lazy ? SM_TARGET_LAZY : SM_TARGET_ASSET) &&
           !sm_element_has(element, SM_ATTR_ALT) && !sm_element_has(element, SM_ATTR_ARIA_LABEL) &&
           !has_value(element, SM_ATTR_ARIA_HIDDEN, "true") &&
           !has_value(element, SM_ATTR_ROLE, "presentation") &&
           !has_value(element, SM_ATTR_ROLE, "none") && !is_tracking_pixel(element);
}

static inline void apply_rule(sm_findings *findings, const sm_element *element, uint32_t state,
                              const sm_target_rule *rule, bool is_extra)
{
    const sm_scan_request *request = findings->request;
    sm_target *target =
        add_target(findings, rule->kind, element->values[rule->attribute], SM_TEXT_ATTRIBUTE);
    if (!target)
        return;
    target->region = sm_state_region(state);
    target->in_noscript = state & SM_IN_NOSCRIPT;
    target->is_extra = is_extra;
    if (rule->kind == SM_TARGET_LINK && sm_element_has(element, SM_ATTR_REL))
        target->rel = sm_findings_text(findings, element, SM_ATTR_REL, SM_MAX_LINK_TEXT);
    if (rule->kind == SM_TARGET_ALTERNATE)
        target->text = sm_findings_text(findings, element, SM_ATTR_HREFLANG, SM_MAX_LINK_TEXT);
    if (request->wants_places || element->tag == SM_TAG_AREA)
        target->alt = sm_findings_text(findings, element, SM_ATTR_ALT, SM_MAX_LINK_TEXT);
    if (request->wants_places)
        target->expects = sm_target_expects(element, rule);
    if (request->wants_audit)
        target->lacks_alt = !target->in_noscript && lacks_alt(element, rule);
}

/* CSS can load nothing without one of these two characters. */
static void add_css(sm_findings *findings, sm_str raw, sm_text_kind kind)
{
    if (!raw.len || (!memchr(raw.ptr, '(', raw.len) && !memchr(raw.ptr, '@', raw.len)))
        return;
    sm_target *target = add_target(findings, SM_TARGET_CSS, raw, kind);
    if (target)
        target->is_extra = true;
}

static void add_anchor(sm_findings *findings, sm_str raw)
{
    if (!raw.len)
        return;
    sm_str anchor = sm_text_value(&findings->decoder, raw, SM_TEXT_ATTRIBUTE);
    sm_buf_append(&findings->anchors, &anchor, sizeof anchor);
}

/* `agent` is NULL for all crawlers. */
static void add_robots(sm_findings *findings, const sm_element *meta, const char *agent)
{
    sm_str directives = sm_findings_text(findings, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT);
    sm_buf *out = agent ? &findings->agent_robots : &findings->robots;
    if (!directives.len || out->len >= SM_MAX_FIELD_TEXT)
        return;
    if (agent)
        sm_buf_printf(out, "; %s: ", agent);
    else if (out->len)
        sm_buf_add_text(out, ", ");
    /* A semicolon would end what is addressed to the agent. */
    for (size_t i = 0; i < directives.len; i++)
        sm_buf_add_char(out, agent && directives.ptr[i] == ';' ? ',' : directives.ptr[i]);
}

static void read_meta(sm_findings *findings, const sm_element *meta)
{
    sm_list agents = findings->request->agents;
    if (!sm_element_has(meta, SM_ATTR_NAME))
        return;
    if (has_value(meta, SM_ATTR_NAME, "robots"))
        add_robots(findings, meta, NULL);
    if (!findings->document.description.ptr && has_value(meta, SM_ATTR_NAME, "description"))
        findings->document.description =
            sm_findings_text(findings, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT);
    for (size_t i = 0; i < agents.count; i++) {
        if (has_value(meta, SM_ATTR_NAME, agents.items[i])) {
            add_robots(findings, meta, agents.items[i]);
            break;
        }
    }
}

static void read_language(sm_findings *findings, const sm_element *html)
{
    bool by_xml = findings->request->is_xhtml && sm_element_has(html, SM_ATTR_XML_LANG);
    sm_attribute attribute = by_xml ? SM_ATTR_XML_LANG : SM_ATTR_LANG;
    findings->document.lang = sm_findings_text(findings, html, attribute, SM_MAX_LINK_TEXT);
}

void sm_findings_add(sm_findings *findings, const sm_element *element, uint32_t state)
{
    for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(element, rule));)
        apply_rule(findings, element, state, rule, false);
    if (findings->request->wants_extras) {
        for (const sm_target_rule *rule = NULL; (rule = sm_target_next_extra_rule(element, rule));)
            apply_rule(findings, element, state, rule, true);
        add_css(findings, sm_element_get(element, SM_ATTR_STYLE), SM_TEXT_ATTRIBUTE);
    }
    if (findings->request->wants_places) {
        add_anchor(findings, sm_element_get(element, SM_ATTR_ID));
        if (element->tag == SM_TAG_A && element->space == SM_NS_HTML)
            add_anchor(findings, sm_element_get(element, SM_ATTR_NAME));
    }
    if (element->space != SM_NS_HTML)
        return;

    sm_document *document = &findings->document;
    document->h1_count += element->tag == SM_TAG_H1;
    if (element->tag == SM_TAG_META)
        read_meta(findings, element);
    else if (element->tag == SM_TAG_BASE && !document->base.ptr)
        document->base = sm_text_value(&findings->decoder, sm_element_get(element, SM_ATTR_HREF),
                                       SM_TEXT_ATTRIBUTE);
    else if (element->tag == SM_TAG_HTML && !document->lang.ptr)
        read_language(findings, element);
}

static void read_script(sm_findings *findings, const sm_element *script, sm_str raw)
{
    sm_str type = sm_str_trim(sm_element_get(script, SM_ATTR_TYPE));
    bool runs =
        !type.len || has_value(script, SM_ATTR_TYPE, "module") ||
        sm_str_equal_nocase(sm_str_drop(type, type.len - SM_MIN(type.len, 6)), SM_STR("script"));
    findings->document.script_count += runs && (raw.len || sm_element_has(script, SM_ATTR_SRC));
    if (findings->request->wants_audit && has_value(script, SM_ATTR_TYPE, "application/ld+json")) {
        sm_str json = sm_text_value(&findings->decoder, raw, SM_TEXT_RAW);
        sm_buf_append(&findings->json_ld, &json, sizeof json);
    }
}

void sm_findings_add_raw(sm_findings *findings, const sm_element *element, sm_str raw)
{
    if (element->tag == SM_TAG_SCRIPT)
        read_script(findings, element, raw);
    else if (element->tag == SM_TAG_STYLE && findings->request->wants_extras)
        add_css(findings, raw, SM_TEXT_RAW);
    else if (element->tag == SM_TAG_TITLE && !findings->document.title.ptr)
        findings->document.title =
            sm_text_collapse(&findings->decoder, raw, SM_TEXT_RCDATA, SM_MAX_FIELD_TEXT);
}

const sm_document *sm_findings_finish(sm_findings *findings)
{
    sm_buf *robots = &findings->robots;
    size_t needless = robots->len ? 0 : strlen("; ");
    sm_buf_add(robots, sm_str_drop(sm_buf_str(&findings->agent_robots), needless));
    if (findings->decoder.failed || findings->targets.failed || findings->anchors.failed ||
        findings->json_ld.failed || robots->failed || findings->agent_robots.failed)
        return NULL;
    sm_document *document = &findings->document;
    document->targets = (const sm_target *)findings->targets.data;
    document->anchors = (const sm_str *)findings->anchors.data;
    document->anchor_count = findings->anchors.len / sizeof(sm_str);
    document->json_ld = (const sm_str *)findings->json_ld.data;
    document->json_ld_count = findings->json_ld.len / sizeof(sm_str);
    if (robots->len)
        document->robots = sm_buf_str(robots);
    if (findings->decoder.unsupported)
        document->missing_charset = findings->decoder.encoding->name;
    return document;
}
