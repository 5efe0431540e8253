#include "parse/html/skimmed_links.h"

#include "base/utf8.h"
#include "parse/html/visible.h"

typedef struct link_reader {
    sm_builder *builder;
    const sm_skimmer *skimmer;
    size_t first;
    const char *open_text;
} link_reader;

/* As sm_tokenizer_attribute. Skimming has shown that each quoted value ends within the tag. */
SM_ALWAYS_INLINE bool next_attribute(sm_isa isa, sm_str *rest, sm_str *name, sm_str *value)
{
    if (rest->len == 1)
        return false;
    size_t length = sm_usual_name_length(rest->ptr);
    if (!length) {
        sm_str slices[3] = {*rest}; /* so that the caller's can stay in registers */
        bool found = sm_tokenizer_attribute(&slices[0], &slices[1], &slices[2]);
        *rest = slices[0];
        *name = slices[1];
        *value = slices[2];
        return found;
    }
    *name = (sm_str){rest->ptr + 1, length};
    const char *start = name->ptr + length + strlen("=\"");
    const char *at = start;
    uint64_t quotes;
    while (!(quotes = sm_mask_equal(isa, at, '"')))
        at += SM_MASK_BYTES;
    *value = sm_str_between(start, at + __builtin_ctzll(quotes));
    *rest = sm_str_between(value->ptr + value->len + 1, rest->ptr + rest->len);
    return true;
}

/* `known` has four small letters, or three and its NUL. Four bytes of `name` are readable. */
SM_ALWAYS_INLINE bool is_named(sm_str name, sm_str known)
{
    uint32_t bytes[2];
    memcpy(&bytes[0], name.ptr, sizeof bytes[0]);
    memcpy(&bytes[1], known.ptr, sizeof bytes[1]);
    uint32_t letters = le32toh(UINT32_MAX >> 8 * (4 - known.len));
    return (name.len == known.len) & (((bytes[0] | 0x20202020) & letters) == bytes[1]);
}

SM_ALWAYS_INLINE bool may_have_rel(sm_isa isa, sm_str attributes)
{
    uint64_t found = 0;
    for (size_t i = 0; i < attributes.len; i += SM_MASK_BYTES - 2) {
        const char *at = attributes.ptr + i;
        found |= sm_mask_letter(isa, at, 'r') & sm_mask_letter(isa, at, 'e') >> 1 &
                 sm_mask_letter(isa, at, 'l') >> 2 & sm_mask_first(attributes.len - i);
    }
    return found;
}

/* The bytes that keep a slice from being its own meaning. */
SM_ALWAYS_INLINE uint64_t find_unusual(sm_isa isa, const char *at)
{
    return ~sm_mask_range(isa, at, ' ', 0x7F) | sm_mask_equal(isa, at, '&');
}

SM_ALWAYS_INLINE sm_str url_of(sm_isa isa, sm_text_decoder *decoder, sm_str raw)
{
    for (size_t i = 0; i < raw.len; i += SM_MASK_BYTES) {
        if (find_unusual(isa, raw.ptr + i) & sm_mask_first(raw.len - i))
            return sm_text_value(decoder, raw, SM_TEXT_ATTRIBUTE);
    }
    return raw;
}

/* What `trimmed` marks in `raw` less its tags, or absent if there is more to do than that. */
SM_ALWAYS_INLINE sm_str join_text(sm_isa isa, sm_text_decoder *decoder, const char *raw,
                                  uint64_t trimmed)
{
    uint64_t joins = sm_mask_equal(isa, raw, SM_WORD_JOIN) & trimmed;
    uint64_t spaces = sm_mask_equal(isa, raw, ' ');
    uint64_t wide = sm_mask_range(isa, raw, 0x80, 0xFF) & trimmed;
    uint64_t doubled = sm_mask_next(spaces & trimmed, ~joins, &(bool){false}) & spaces;
    if (((find_unusual(isa, raw) & ~joins & ~wide) | doubled) & trimmed)
        return SM_ABSENT;
    sm_str text = {raw + __builtin_ctzll(trimmed), (size_t)__builtin_popcountll(trimmed)};
    if (wide && (sm_text_needs_conversion(decoder, text) || !sm_utf8_is_valid(text)))
        return SM_ABSENT;
    if (!joins)
        return text;
    char *out = sm_arena_reserve(&decoder->arena, SM_MASK_BYTES);
    if (!out)
        return SM_ABSENT;
    return sm_arena_commit(&decoder->arena,
                           (size_t)(sm_mask_copy(isa, out, raw, trimmed & ~joins) - out));
}

/* As sm_text_collapse_visible. Most texts fit in one mask. */
SM_ALWAYS_INLINE sm_str text_of(sm_isa isa, sm_text_decoder *decoder, sm_str raw)
{
    uint64_t blanks = sm_mask_equal(isa, raw.ptr, ' ') | sm_mask_range(isa, raw.ptr, '\t', '\r') |
                      sm_mask_equal(isa, raw.ptr, SM_WORD_JOIN);
    uint64_t filled = ~blanks & sm_mask_first(raw.len);
    sm_str text = SM_ABSENT;
    if (raw.len <= SM_MASK_BYTES && filled)
        text = join_text(isa, decoder, raw.ptr,
                         UINT64_MAX >> __builtin_clzll(filled) & UINT64_MAX
                                                                     << __builtin_ctzll(filled));
    return text.ptr ? text : sm_text_collapse_visible(decoder, raw, SM_MAX_LINK_TEXT);
}

/* NULL if the tag has no href, or there is no room. */
SM_ALWAYS_INLINE sm_target *add_link(sm_isa isa, sm_builder *builder, sm_str attributes,
                                     uint32_t state)
{
    sm_str href = SM_ABSENT;
    sm_str rel = SM_ABSENT;
    bool seeks_rel = may_have_rel(isa, attributes);
    for (sm_str name, value; next_attribute(isa, &attributes, &name, &value);) {
        if (is_named(name, SM_STR("href")) && !href.ptr)
            href = value;
        else if (is_named(name, SM_STR("rel")) && !rel.ptr)
            rel = value;
        if (href.ptr && !seeks_rel)
            break;
    }
    sm_target *target = href.ptr ? sm_builder_push(builder) : NULL;
    if (!target)
        return NULL;
    *target = (sm_target){.text = SM_STR(""),
                          .rel = SM_STR(""),
                          .kind = SM_TARGET_LINK,
                          .region = sm_state_region(state),
                          .in_noscript = state & SM_IN_NOSCRIPT};
    target->value = url_of(isa, &builder->decoder, href);
    if (rel.ptr)
        target->rel = sm_text_collapse(&builder->decoder, rel, SM_TEXT_ATTRIBUTE, SM_MAX_LINK_TEXT);
    return target;
}

/* Start and end tags alternate, and all lie in one setting, since skimming stops at any change. */
SM_ALWAYS_INLINE void add_links(sm_isa isa, link_reader *reader)
{
    const sm_skimmer *skimmer = reader->skimmer;
    uint32_t state = sm_tree_state(&skimmer->parser->tree);
    const sm_link_tag *end = skimmer->link_tags + skimmer->link_tag_count;
    for (const sm_link_tag *tag = skimmer->link_tags + reader->first; tag < end; tag += 2) {
        sm_target *target =
            add_link(isa, reader->builder, sm_link_tag_attributes(skimmer, tag), state);
        if (target && tag + 1 == end)
            reader->open_text = tag->text;
        else if (target)
            target->text =
                text_of(isa, &reader->builder->decoder, sm_str_between(tag[0].text, tag[1].text));
    }
}

SM_FOR_EACH_ISA(read_links, add_links, link_reader)

const char *sm_add_skimmed_links(sm_builder *builder, const sm_skimmer *skimmer, size_t first)
{
    link_reader reader = {builder, skimmer, first, NULL};
    read_links(skimmer->parser->tokenizer.isa, &reader);
    return reader.open_text;
}
