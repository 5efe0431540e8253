/* Links come as value, kind, text and rel. They, and each field's values, end at an absent slice.
 */
#include "select/answer.h"

#include "base/pack.h"
#include "base/utf8.h"
#include "html/layout.h"

enum {
    KEPT_BYTES = 1 << 20
};

static sm_attribute attribute_named(const sm_css_tree *tree, sm_str name)
{
    return sm_name_find(&tree->outline->tokenizer.attributes, name, name.ptr + name.len);
}

/* The rule by which any crawl reads the attribute, or NULL. */
static const sm_target_rule *usual_rule(const sm_css_tree *tree, const sm_css_element *element,
                                        sm_str name)
{
    sm_element plain = {.tag = element->tag, .space = element->space};
    sm_str rest = element->attributes;
    for (sm_str each, value; sm_tokenizer_attribute(&rest, &each, &value);)
        sm_element_add(&plain, attribute_named(tree, each), value);
    sm_attribute wanted = attribute_named(tree, name);
    const sm_target_rule *rule = sm_target_next_rule(&plain, NULL);
    while (rule && rule->attribute != wanted)
        rule = sm_target_next_rule(&plain, rule);
    return rule;
}

static sm_str shorten(sm_str text)
{
    sm_str rest = text;
    for (size_t i = 0; i < SM_MAX_LINK_TEXT && rest.len; i++)
        sm_utf8_next(&rest);
    return sm_str_trim(sm_str_take(text, text.len - rest.len));
}

static void pack_link(const sm_css_tree *tree, const sm_css_element *element, sm_str value,
                      sm_target_kind kind, bool needs_text, sm_buf *out)
{
    sm_str rel = sm_css_attribute(tree, element, SM_STR("rel"));
    bool has_text = needs_text && !sm_tag_hides_text(element->tag);
    sm_pack_str(out, value);
    sm_pack_number(out, kind);
    sm_pack_str(out, has_text ? shorten(element->text) : SM_STR(""));
    sm_pack_str(out, rel.ptr ? shorten(rel) : SM_STR(""));
}

/* For a value that only the selector makes a link. Blanks and inline data are placeholders. */
static void pack_new_link(const sm_css_tree *tree, const sm_css_element *element, sm_str value,
                          sm_buf *out)
{
    value = sm_str_trim(value);
    if (value.len && !sm_str_starts_with_nocase(value, SM_STR("data:")))
        pack_link(tree, element, value, SM_TARGET_LINK, true, out);
}

static void pack_links_of(const sm_css_tree *tree, const sm_css_element *element, sm_str name,
                          sm_buf *out)
{
    sm_str value = sm_css_attribute(tree, element, name);
    if (!value.ptr && element->space == SM_NS_SVG && sm_str_equal_nocase(name, SM_STR("href"))) {
        name = SM_STR("xlink:href");
        value = sm_css_attribute(tree, element, name);
    }
    if (!value.ptr)
        return;

    const sm_target_rule *usual = usual_rule(tree, element, name);
    sm_target_kind kind = usual ? usual->kind : SM_TARGET_ASSET;
    if (kind == SM_TARGET_LINK || kind == SM_TARGET_FRAME || kind == SM_TARGET_REFRESH) {
        pack_link(tree, element, value, kind, false, out);
    } else if (kind == SM_TARGET_SRCSET || sm_str_equal_nocase(name, SM_STR("data-srcset"))) {
        for (sm_str url; out->len <= SM_MAX_ANSWER_BYTES && (url = sm_srcset_next(&value)).ptr;)
            pack_new_link(tree, element, url, out);
    } else {
        pack_new_link(tree, element, value, out);
    }
}

static void pack_links(const sm_rule *rule, sm_css_matcher *matcher, sm_buf *out)
{
    sm_str name = rule->attribute.ptr ? rule->attribute : SM_STR("href");
    const bool *matches = sm_css_match(matcher, rule->selector);
    for (uint32_t i = 1; i < matcher->tree->count && out->len <= SM_MAX_ANSWER_BYTES; i++) {
        if (matches[i])
            pack_links_of(matcher->tree, &matcher->tree->elements[i], name, out);
    }
}

static void pack_field(const sm_rule *rule, sm_css_matcher *matcher, sm_buf *out)
{
    const bool *matches = sm_css_match(matcher, rule->selector);
    for (uint32_t i = 1; i < matcher->tree->count && out->len <= SM_MAX_ANSWER_BYTES; i++) {
        if (!matches[i])
            continue;
        const sm_css_element *element = &matcher->tree->elements[i];
        sm_str value = rule->attribute.ptr
                           ? sm_css_attribute(matcher->tree, element, rule->attribute)
                           : element->text;
        if (value.ptr)
            sm_pack_str(out, value);
    }
    sm_pack_str(out, SM_ABSENT);
}

bool sm_answer_pack(const sm_rules *rules, const sm_css_tree *tree, sm_buf *out)
{
    sm_css_matcher matcher = {.tree = tree};
    for (size_t i = 0; i < rules->link_count; i++)
        pack_links(&rules->links[i], &matcher, out);
    sm_pack_str(out, SM_ABSENT);
    for (size_t i = 0; i < rules->field_names.count; i++)
        pack_field(&rules->fields[i], &matcher, out);
    return out->len <= SM_MAX_ANSWER_BYTES;
}

static void unpack_links(sm_unpacker *from, sm_buf *links)
{
    for (sm_str value; (value = sm_unpack_str(from)).ptr;) {
        sm_target link = {.value = value, .kind = (sm_target_kind)sm_unpack_number(from)};
        link.text = sm_unpack_str(from);
        link.rel = sm_unpack_str(from);
        sm_buf_append(links, &link, sizeof link);
    }
}

static void unpack_field(sm_unpacker *from, const char *name, sm_answer *answer)
{
    sm_extracted field = {.name = sm_str_of(name)};
    for (sm_str value; (value = sm_unpack_str(from)).ptr; field.value_count++)
        sm_buf_append(&answer->values, &value, sizeof value);
    sm_buf_append(&answer->fields, &field, sizeof field);
}

bool sm_answer_unpack(sm_answer *answer, const sm_rules *rules, sm_str packed)
{
    sm_buf_release(&answer->links, KEPT_BYTES);
    sm_buf_release(&answer->values, KEPT_BYTES);
    sm_buf_reset(&answer->fields);
    sm_unpacker from = {.rest = packed};
    unpack_links(&from, &answer->links);
    for (size_t i = 0; i < rules->field_names.count; i++)
        unpack_field(&from, rules->field_names.items[i], answer);
    if (answer->links.failed || answer->fields.failed || answer->values.failed)
        return false;

    /* Only now have the values stopped moving. */
    sm_extracted *fields = (sm_extracted *)answer->fields.data;
    const sm_str *values = (const sm_str *)answer->values.data;
    for (size_t i = 0; values && i < rules->field_names.count; i++) {
        fields[i].values = values;
        values += fields[i].value_count;
    }
    return true;
}

void sm_answer_deinit(sm_answer *answer)
{
    sm_buf_deinit(&answer->links);
    sm_buf_deinit(&answer->fields);
    sm_buf_deinit(&answer->values);
}
