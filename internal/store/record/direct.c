#include "store/record/direct.h"

#include "base/block.h"
#include "base/utf8.h"
#include "store/record/fields.h"

bool sm_field_holds_links(const sm_field *array)
{
    return sm_str_equal(array->inner->key, link_item.key);
}

SM_ALWAYS_INLINE bool skip(sm_str *rest, sm_str text)
{
    if (rest->len < text.len || memcmp(rest->ptr, text.ptr, text.len) != 0)
        return false;
    *rest = (sm_str){rest->ptr + text.len, rest->len - text.len};
    return true;
}

SM_ALWAYS_INLINE bool read_string(sm_str *rest, sm_str *out)
{
    if (!skip(rest, SM_STR("\"")))
        return false;
    const char *at = rest->ptr;
    unsigned non_ascii = 0;
    for (unsigned stops = 0; !stops;) {
        sm_block bytes = sm_block_load(at, rest->ptr + rest->len);
        stops =
            sm_block_bits(sm_block_in_range(bytes, 0, ' ' - 1) | (bytes == '"') | (bytes == '\\'));
        non_ascii |= sm_block_bits(bytes);
        at += stops ? __builtin_ctz(stops) : SM_BLOCK_BYTES;
    }
    *out = sm_str_between(rest->ptr, at);
    *rest = sm_str_between(at, rest->ptr + rest->len);
    return skip(rest, SM_STR("\"")) && (!non_ascii || sm_utf8_is_valid(*out));
}

SM_ALWAYS_INLINE bool read_member(sm_str *rest, const sm_field *field, bool is_first, sm_link *link)
{
    void *slot = (char *)link + field->offset;
    sm_str name;
    if (!skip(rest, sm_str_drop((sm_str){field->prefix.text, field->prefix.len}, is_first)))
        return !field->required;
    switch (field->type) {
    case SM_VALUE_STRING:
    case SM_VALUE_TEXT:
        return read_string(rest, slot);
    case SM_VALUE_BOOL:
        *(bool *)slot = skip(rest, SM_STR("true"));
        return *(bool *)slot || skip(rest, SM_STR("false"));
    case SM_VALUE_NAME:
        if (!read_string(rest, &name))
            return false;
        *(unsigned *)slot = sm_field_read_name(field, name);
        return true;
    default:
        return false;
    }
}

bool sm_link_read_directly(sm_str *rest, sm_link *out)
{
    sm_str text = *rest;
    *out = blank_link;
    if (!skip(&text, SM_STR(",{")))
        return false;
#pragma GCC unroll 16
    for (size_t i = 0; i < SM_COUNT(link_members) - 1; i++) {
        if (!read_member(&text, &link_members[i], i == 0, out))
            return false;
    }
    if (!skip(&text, SM_STR("}")))
        return false;
    *rest = text;
    return true;
}

bool sm_page_url_read_directly(sm_str line, sm_str *out)
{
    return sm_str_ends_with(line, SM_STR("}\n")) && skip(&line, SM_STR("{\"id\":")) &&
           read_string(&line, out) && skip(&line, SM_STR(",\"url\":")) && read_string(&line, out);
}

/*
 * In valid JSON these bytes are in no string. That matters, as yajl reads a string again for each
 * piece that ends inside it.
 */
sm_str sm_cut_before_link(sm_str *rest)
{
    static const sm_str seam = SM_STR_INIT("},{\"url\":");
    const char *end = rest->ptr + rest->len;
    const char *at = rest->ptr;
    while ((at = memchr(at, '}', (size_t)(end - at))) &&
           !sm_str_starts_with(sm_str_between(at, end), seam))
        at++;
    sm_str piece = sm_str_between(rest->ptr, at ? at + 1 : end);
    *rest = sm_str_drop(*rest, piece.len);
    return piece;
}
