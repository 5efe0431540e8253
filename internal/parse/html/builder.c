#include "parse/html/builder.h"

#include "parse/html/tree.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_builder_deinit(sm_builder *builder)
{
    sm_text_deinit(&builder->decoder);
    sm_buf_deinit(&builder->targets);
    sm_buf_deinit(&builder->anchors);
    sm_buf_deinit(&builder->json_ld);
    sm_buf_deinit(&builder->robots);
    sm_buf_deinit(&builder->agent_robots);
}

void sm_builder_start(sm_builder *builder, const sm_scan_request *request,
                      const sm_encoding *encoding)
{
    sm_text_start(&builder->decoder, request->body, encoding);
    sm_buf_release(&builder->targets, KEPT_BYTES);
    sm_buf_release(&builder->anchors, KEPT_BYTES);
    sm_buf_release(&builder->json_ld, KEPT_BYTES);
    sm_buf_reset(&builder->robots);
    sm_buf_reset(&builder->agent_robots);
    builder->in_body = false;
    builder->request = request;
    builder->document = (sm_document){.is_xhtml = request->is_xhtml};
    builder->counted_to = builder->decoder.source.ptr;
    builder->line = 1;
}

sm_str sm_builder_text(sm_builder *builder, const sm_element *element, sm_attribute attribute,
                       size_t max_characters)
{
    if (!sm_element_has(element, attribute))
        return SM_ABSENT;
    sm_str raw = element->values[attribute];
    return sm_text_collapse(&builder->decoder, raw, SM_TEXT_ATTRIBUTE, max_characters);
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

/* `place` precedes the last one only for attributes of the same tag. */
static uint32_t line_at(sm_builder *builder, const char *place)
{
    const char *end = builder->decoder.source.ptr + builder->decoder.source.len;
    if (place < builder->counted_to)
        return builder->line - count_line_ends(place, builder->counted_to, end);
    builder->line += count_line_ends(builder->counted_to, place, end);
    builder->counted_to = place;
    return builder->line;
}

/* NULL if there is no room for it. */
static inline sm_target *add_target(sm_builder *builder, sm_target_kind kind, sm_str raw,
                                    sm_text_kind text_kind)
{
    sm_target *target = sm_builder_push(builder);
    if (!target)
        return NULL;
    *target = (sm_target){.value = sm_text_value(&builder->decoder, raw, text_kind),
                          .text = SM_STR(""),
                          .rel = SM_STR(""),
                          .kind = kind,
                          .in_head = !builder->in_body};
    if (builder->request->wants_references)
        target->line = line_at(builder, raw.ptr);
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
    const sm_target_rule *lazy = sm_target_next_extra_rule(element, NULL);
    return element->tag == SM_TAG_IMG &&
           rule->kind ==
               (lazy && lazy->kind == SM_TARGET_LAZY ? SM_TARGET_LAZY : SM_TARGET_ASSET) &&
           !sm_element_has(element, SM_ATTR_ALT) && !sm_element_has(element, SM_ATTR_ARIA_LABEL) &&
           !has_value(element, SM_ATTR_ARIA_HIDDEN, "true") &&
           !has_value(element, SM_ATTR_ROLE, "presentation") &&
           !has_value(element, SM_ATTR_ROLE, "none") && !is_tracking_pixel(element);
}

static inline void apply_rule(sm_builder *builder, const sm_element *element, uint32_t state,
                              const sm_target_rule *rule, bool is_extra)
{
    const sm_scan_request *request = builder->request;
    sm_target *target =
        add_target(builder, rule->kind, element->values[rule->attribute], SM_TEXT_ATTRIBUTE);
    if (!target)
        return;
    target->region = sm_state_region(state);
    target->in_noscript = state & SM_IN_NOSCRIPT;
    target->is_extra = is_extra;
    if (rule->kind == SM_TARGET_LINK && sm_element_has(element, SM_ATTR_REL))
        target->rel = sm_builder_text(builder, element, SM_ATTR_REL, SM_MAX_LINK_TEXT);
    if (rule->kind == SM_TARGET_ALTERNATE)
        target->text = sm_builder_text(builder, element, SM_ATTR_HREFLANG, SM_MAX_LINK_TEXT);
    if (request->wants_references || element->tag == SM_TAG_AREA)
        target->alt = sm_builder_text(builder, element, SM_ATTR_ALT, SM_MAX_LINK_TEXT);
    if (request->wants_references)
        target->expects = sm_target_expects(element, rule);
    if (request->wants_audit)
        target->lacks_alt = !target->in_noscript && lacks_alt(element, rule);
}

static void add_extra(sm_builder *builder, sm_target_kind kind, sm_str raw, sm_text_kind text_kind)
{
    sm_target *target = add_target(builder, kind, raw, text_kind);
    if (target)
        target->is_extra = true;
}

/* CSS can load nothing without one of these two characters. */
static void add_css(sm_builder *builder, sm_str raw, sm_text_kind kind)
{
    if (raw.len && (memchr(raw.ptr, '(', raw.len) || memchr(raw.ptr, '@', raw.len)))
        add_extra(builder, SM_TARGET_CSS, raw, kind);
}

static void add_extras(sm_builder *builder, const sm_element *element, uint32_t state)
{
    const sm_target_rule *rule = NULL;
    while ((rule = sm_target_next_extra_rule(element, rule)))
        apply_rule(builder, element, state, rule, true);
    while ((rule = sm_target_next_background_rule(element, rule)))
        apply_rule(builder, element, state, rule, true);
    add_css(builder, sm_element_get(element, SM_ATTR_STYLE), SM_TEXT_ATTRIBUTE);
}

static void add_anchor(sm_builder *builder, sm_str raw)
{
    if (!raw.len)
        return;
    sm_str anchor = sm_text_value(&builder->decoder, raw, SM_TEXT_ATTRIBUTE);
    sm_buf_append(&builder->anchors, &anchor, sizeof anchor);
}

/* `agent` is NULL for all crawlers. */
static void add_robots(sm_builder *builder, const sm_element *meta, const char *agent)
{
    sm_str directives = sm_builder_text(builder, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT);
    sm_buf *out = agent ? &builder->agent_robots : &builder->robots;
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

static void read_meta(sm_builder *builder, const sm_element *meta)
{
    sm_list agents = builder->request->agents;
    if (!sm_element_has(meta, SM_ATTR_NAME))
        return;
    if (has_value(meta, SM_ATTR_NAME, "robots"))
        add_robots(builder, meta, NULL);
    if (!builder->document.description.ptr && has_value(meta, SM_ATTR_NAME, "description"))
        builder->document.description =
            sm_builder_text(builder, meta, SM_ATTR_CONTENT, SM_MAX_FIELD_TEXT);
    for (size_t i = 0; i < agents.count; i++) {
        if (has_value(meta, SM_ATTR_NAME, agents.items[i])) {
            add_robots(builder, meta, agents.items[i]);
            break;
        }
    }
}

static void read_language(sm_builder *builder, const sm_element *html)
{
    bool by_xml = builder->request->is_xhtml && sm_element_has(html, SM_ATTR_XML_LANG);
    sm_attribute attribute = by_xml ? SM_ATTR_XML_LANG : SM_ATTR_LANG;
    builder->document.lang = sm_builder_text(builder, html, attribute, SM_MAX_LINK_TEXT);
}

void sm_builder_add(sm_builder *builder, const sm_element *element, uint32_t state)
{
    for (const sm_target_rule *rule = NULL; (rule = sm_target_next_rule(element, rule));)
        apply_rule(builder, element, state, rule, false);
    if (builder->request->wants_extras)
        add_extras(builder, element, state);
    if (builder->request->wants_references) {
        add_anchor(builder, sm_element_get(element, SM_ATTR_ID));
        if (element->tag == SM_TAG_A && element->space == SM_NS_HTML)
            add_anchor(builder, sm_element_get(element, SM_ATTR_NAME));
    }
    if (element->space != SM_NS_HTML)
        return;

    sm_document *document = &builder->document;
    document->h1_count += element->tag == SM_TAG_H1;
    if (element->tag == SM_TAG_META)
        read_meta(builder, element);
    else if (element->tag == SM_TAG_BASE && !document->base.ptr)
        document->base = sm_text_value(&builder->decoder, sm_element_get(element, SM_ATTR_HREF),
                                       SM_TEXT_ATTRIBUTE);
    else if (element->tag == SM_TAG_HTML && !document->lang.ptr)
        read_language(builder, element);
}

static void read_script(sm_builder *builder, const sm_element *script, sm_str raw)
{
    sm_str type = sm_str_trim(sm_element_get(script, SM_ATTR_TYPE));
    bool runs =
        !type.len || has_value(script, SM_ATTR_TYPE, "module") ||
        sm_str_equal_nocase(sm_str_drop(type, type.len - SM_MIN(type.len, 6)), SM_STR("script"));
    builder->document.script_count += runs && (raw.len || sm_element_has(script, SM_ATTR_SRC));
    if (builder->request->wants_extras && has_value(script, SM_ATTR_TYPE, "importmap"))
        add_extra(builder, SM_TARGET_IMPORT_MAP, raw, SM_TEXT_RAW);
    if (builder->request->wants_audit && has_value(script, SM_ATTR_TYPE, "application/ld+json")) {
        sm_str json = sm_text_value(&builder->decoder, raw, SM_TEXT_RAW);
        sm_buf_append(&builder->json_ld, &json, sizeof json);
    }
}

void sm_builder_add_raw(sm_builder *builder, const sm_element *element, sm_str raw)
{
    if (element->tag == SM_TAG_SCRIPT)
        read_script(builder, element, raw);
    else if (element->tag == SM_TAG_STYLE && builder->request->wants_extras)
        add_css(builder, raw, SM_TEXT_RAW);
    else if (element->tag == SM_TAG_TITLE && !builder->document.title.ptr)
        builder->document.title =
            sm_text_collapse(&builder->decoder, raw, SM_TEXT_RCDATA, SM_MAX_FIELD_TEXT);
}

const sm_document *sm_builder_finish(sm_builder *builder)
{
    sm_buf *robots = &builder->robots;
    size_t needless = robots->len ? 0 : strlen("; ");
    sm_buf_add(robots, sm_str_drop(sm_buf_str(&builder->agent_robots), needless));
    if (builder->decoder.failed || builder->targets.failed || builder->anchors.failed ||
        builder->json_ld.failed || robots->failed || builder->agent_robots.failed)
        return NULL;
    sm_document *document = &builder->document;
    document->targets = (const sm_target *)builder->targets.data;
    document->anchors = (const sm_str *)builder->anchors.data;
    document->anchor_count = builder->anchors.len / sizeof(sm_str);
    document->json_ld = (const sm_str *)builder->json_ld.data;
    document->json_ld_count = builder->json_ld.len / sizeof(sm_str);
    if (robots->len)
        document->robots = sm_buf_str(robots);
    if (builder->decoder.unsupported)
        document->missing_charset = builder->decoder.encoding->name;
    return document;
}
