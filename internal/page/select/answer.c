/*
 * A link is packed as its value, kind, text, rel, region and place. The links, and then each
 * field's values, end at an absent slice.
 */
#include "page/select/answer.h"

#include <stdlib.h>

#include "base/pack.h"
#include "base/utf8.h"
#include "parse/css/match.h"
#include "parse/css/text.h"
#include "parse/html/layout.h"

enum {
    KEPT_BYTES = 1 << 20
};

typedef struct packer {
    const sm_css_tree *tree;
    sm_css_matcher matcher;
    sm_css_texts texts;
    sm_buf *out;
} packer;

static bool has_room(const packer *self)
{
    return self->out->len <= SM_MAX_ANSWER_BYTES;
}

static sm_attribute attribute_named(const sm_css_tree *tree, sm_str name, const char *end)
{
    return sm_name_find(&tree->outline->parser.tokenizer.attributes, name, end);
}

/* How any crawl reads the attribute. One that names no target counts as an asset. */
static sm_target_kind usual_kind(const sm_css_tree *tree, const sm_css_element *element,
                                 sm_str name)
{
    sm_element plain = {.tag = element->tag, .space = element->space};
    sm_str rest = element->attributes;
    sm_attribute wanted = SM_ATTR_OTHER;
    for (sm_str each, value; sm_tokenizer_attribute(&rest, &each, &value);) {
        sm_attribute attribute = attribute_named(tree, each, rest.ptr + rest.len);
        sm_element_add(&plain, attribute, value);
        if (sm_str_equal_nocase(each, name))
            wanted = attribute;
    }
    const sm_target_rule *rule = sm_target_next_rule(&plain, NULL);
    while (rule && rule->attribute != wanted)
        rule = sm_target_next_rule(&plain, rule);
    return rule ? rule->kind : SM_TARGET_ASSET;
}

static sm_str shorten(sm_str text)
{
    sm_str rest = text;
    for (size_t i = 0; i < SM_MAX_LINK_TEXT && rest.len; i++)
        sm_utf8_next(&rest);
    return sm_str_trim(sm_str_take(text, text.len - rest.len));
}

static void pack_link(packer *self, const sm_css_element *element, sm_str value,
                      sm_target_kind kind, sm_str text)
{
    sm_str rel = sm_css_attribute(self->tree, element, SM_STR("rel"));
    sm_pack_str(self->out, value);
    sm_pack_number(self->out, kind);
    sm_pack_str(self->out, shorten(text));
    sm_pack_str(self->out, rel.ptr ? shorten(rel) : SM_STR(""));
    sm_pack_number(self->out, element->region);
    sm_pack_number(self->out, element->offset);
    sm_pack_number(self->out, element->targets_before);
}

/* For a value that only the selector makes a link. Blanks and inline data are placeholders. */
static void pack_new_link(packer *self, uint32_t index, sm_str value)
{
    const sm_css_element *element = &self->tree->elements[index];
    value = sm_str_trim(value);
    if (!value.len || sm_str_starts_with_nocase(value, SM_STR("data:")))
        return;
    sm_str text = sm_tag_hides_text(element->tag) ? SM_STR("") : sm_css_text(&self->texts, index);
    pack_link(self, element, value, SM_TARGET_LINK, text);
}

static void pack_links_of(packer *self, uint32_t index, sm_str name)
{
    const sm_css_tree *tree = self->tree;
    const sm_css_element *element = &tree->elements[index];
    sm_str value = sm_css_attribute(tree, element, name);
    if (!value.ptr && element->space == SM_NS_SVG && sm_str_equal_nocase(name, SM_STR("href"))) {
        name = SM_STR("xlink:href");
        value = sm_css_attribute(tree, element, name);
    }
    if (!value.ptr)
        return;

    sm_target_kind kind = usual_kind(tree, element, name);
    if (kind == SM_TARGET_LINK || kind == SM_TARGET_FRAME || kind == SM_TARGET_REFRESH) {
        pack_link(self, element, value, kind, SM_STR("")); /* the link scanner has the text */
    } else if (kind == SM_TARGET_SRCSET || sm_str_equal_nocase(name, SM_STR("data-srcset"))) {
        for (sm_str url; has_room(self) && (url = sm_srcset_next(&value)).ptr;)
            pack_new_link(self, index, url);
    } else {
        pack_new_link(self, index, value);
    }
}

static void pack_links(packer *self, const sm_rule *rule)
{
    sm_str name = rule->attribute.ptr ? rule->attribute : SM_STR("href");
    const bool *matches = sm_css_match(&self->matcher, rule->selector);
    for (uint32_t i = 1; i < self->tree->count && has_room(self); i++) {
        if (matches[i])
            pack_links_of(self, i, name);
    }
}

static void pack_field(packer *self, const sm_rule *rule)
{
    const sm_css_tree *tree = self->tree;
    const bool *matches = sm_css_match(&self->matcher, rule->selector);
    for (uint32_t i = 1; i < tree->count && has_room(self); i++) {
        if (!matches[i])
            continue;
        sm_str value = rule->attribute.ptr
                           ? sm_css_attribute(tree, &tree->elements[i], rule->attribute)
                           : sm_css_text(&self->texts, i);
        if (value.ptr)
            sm_pack_str(self->out, value);
    }
    sm_pack_str(self->out, SM_ABSENT);
}

bool sm_answer_pack(const sm_rules *rules, const sm_css_tree *tree, sm_buf *out)
{
    packer self = {.tree = tree, .matcher = {.tree = tree}, .texts = {.tree = tree}, .out = out};
    for (size_t i = 0; i < rules->link_count; i++)
        pack_links(&self, &rules->links[i]);
    sm_pack_str(out, SM_ABSENT);
    for (size_t i = 0; i < rules->field_names.count; i++)
        pack_field(&self, &rules->fields[i]);
    return has_room(&self);
}

/* The links of one tag stay in the order in which they were packed. */
static int compare_places(const void *left, const void *right)
{
    const sm_selected_link *a = left;
    const sm_selected_link *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->target.value.ptr > b->target.value.ptr) -
           (a->target.value.ptr < b->target.value.ptr);
}

static void unpack_links(sm_unpacker *from, sm_buf *links)
{
    bool is_sorted = true;
    sm_selected_link link = {0};
    while ((link.target.value = sm_unpack_str(from)).ptr) {
        size_t last_offset = link.offset;
        link.target.kind = (sm_target_kind)sm_unpack_number(from);
        link.target.text = sm_unpack_str(from);
        link.target.rel = sm_unpack_str(from);
        link.target.region = (sm_region)sm_unpack_number(from);
        link.offset = sm_unpack_number(from);
        link.targets_before = sm_unpack_number(from);
        is_sorted &= link.offset >= last_offset;
        sm_buf_append(links, &link, sizeof link);
    }
    if (!is_sorted && !links->failed)
        qsort(links->data, links->len / sizeof link, sizeof link, compare_places);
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
