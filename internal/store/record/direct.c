/* As in encode.c, the loops over the members of a page and of a link are unrolled. */
#include "store/record/direct.h"

#include "base/block.h"
#include "base/utf8.h"
#include "store/record/fields.h"

/* Each function takes the place where its text begins, and returns the place after it or NULL. */
typedef struct reader {
    const char *end;
    sm_record_decoder *decoder;
} reader;

static const char *read_container(const reader *in, const char *at, const sm_field *field,
                                  char *owner);

SM_ALWAYS_INLINE const char *skip(reader in, const char *at, sm_str text)
{
    bool found = (size_t)(in.end - at) >= text.len && memcmp(at, text.ptr, text.len) == 0;
    return found ? at + text.len : NULL;
}

/* The first quote, backslash or control character, or else the end. */
static const char *find_stop(const char *at, const char *end)
{
    for (;; at += SM_BLOCK_BYTES) {
        sm_block bytes = sm_block_load(at, end);
        unsigned stops =
            sm_block_bits(sm_block_in_range(bytes, 0, ' ' - 1) | (bytes == '"') | (bytes == '\\'));
        if (stops)
            return at + __builtin_ctz(stops);
    }
}

/* From after the backslash. The encoder uses \u for ASCII alone. */
static const char *read_escape(reader in, const char *at, char *out)
{
    static const char letters[] = "\"\\bfnrt";
    static const char meanings[] = "\"\\\b\f\n\r\t";
    const char *letter = at < in.end ? memchr(letters, *at, sizeof letters - 1) : NULL;
    if (letter) {
        *out = meanings[letter - letters];
        return at + 1;
    }
    at = skip(in, at, SM_STR("u00"));
    if (!at || in.end - at < 2 || at[0] < '0' || at[0] > '7' || sm_hex_value(at[1]) < 0)
        return NULL;
    *out = (char)((at[0] - '0') * 16 + sm_hex_value(at[1]));
    return at + 2;
}

/* From after the opening quote. */
__attribute__((noinline)) static const char *
read_any_string(const char *at, const char *end, sm_record_decoder *decoder, sm_str *out)
{
    const char *stop = find_stop(at, end);
    *out = sm_str_between(at, stop);
    if (decoder && stop < end && *stop == '\\') {
        sm_buf *text = &decoder->unescaped;
        sm_buf_reset(text);
        for (; stop < end && *stop == '\\'; stop = find_stop(at, end)) {
            char meaning;
            sm_buf_add(text, sm_str_between(at, stop));
            if (!(at = read_escape((reader){.end = end}, stop + 1, &meaning)))
                return NULL;
            sm_buf_add_char(text, meaning);
        }
        sm_buf_add(text, sm_str_between(at, stop));
        *out = text->failed ? SM_ABSENT : sm_arena_copy(&decoder->arena, sm_buf_str(text));
    }
    return stop < end && *stop == '"' && out->ptr && sm_utf8_is_valid(*out) ? stop + 1 : NULL;
}

/* Most strings are ASCII without escapes. */
SM_ALWAYS_INLINE const char *read_string(reader in, const char *at, sm_str *out)
{
    if (!(at = skip(in, at, SM_STR("\""))))
        return NULL;
    for (const char *part = at; in.end - part >= SM_BLOCK_BYTES; part += SM_BLOCK_BYTES) {
        sm_block bytes = sm_block_load_whole(part);
        unsigned stops = sm_block_bits((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
        if (!stops)
            continue;
        const char *stop = part + __builtin_ctz(stops);
        if (*stop != '"')
            break;
        *out = sm_str_between(at, stop);
        return stop + 1;
    }
    return read_any_string(at, in.end, in.decoder, out);
}

SM_ALWAYS_INLINE const char *read_name(reader in, const char *at, const sm_field *field,
                                       unsigned *out)
{
    if (!(at = skip(in, at, SM_STR("\""))) || (size_t)(in.end - at) <= sizeof(sm_enum_name))
        return NULL;
    for (unsigned i = 0; i < field->name_count; i++) {
        const sm_enum_name *name = &field->names[i];
        unsigned same = sm_block_bits(sm_block_load_whole(at) == sm_block_load_whole(name->text));
        if (__builtin_ctz(~same) >= name->len && at[name->len] == '"') {
            *out = i;
            return at + name->len + 1;
        }
    }
    return NULL;
}

/* The same for a long name, or near the end. */
static const char *read_any_name(const char *at, const char *end, const sm_field *field,
                                 unsigned *out)
{
    sm_str name;
    if (!(at = read_string((reader){.end = end}, at, &name)))
        return NULL;
    *out = sm_field_read_name(field, name);
    return *out < field->name_count ? at : NULL;
}

static const char *read_number(const char *at, const char *end, const sm_field *field, void *slot)
{
    sm_str digits = {at, 0};
    while (at + digits.len < end && sm_is_digit(at[digits.len]))
        digits.len++;
    bool is_json = digits.len == 1 || (digits.len && *at != '0');
    return is_json && sm_schema_store_number(field->type, digits, slot) ? at + digits.len : NULL;
}

SM_ALWAYS_INLINE const char *read_value(reader in, const char *at, const sm_field *field,
                                        char *owner)
{
    void *slot = owner + field->offset;
    const char *next;
    if ((!field->required || field->type == SM_VALUE_STATUS) &&
        (next = skip(in, at, SM_STR("null"))))
        return next;
    switch (field->type) {
    case SM_VALUE_ID:
        return read_string(in, at, &(sm_str){0});
    case SM_VALUE_STRING:
    case SM_VALUE_TEXT:
        if (!(next = skip(in, at, SM_STR("\"\""))))
            return read_string(in, at, slot);
        *(sm_str *)slot = (sm_str){at + 1, 0};
        return next;
    case SM_VALUE_BOOL:
        next = skip(in, at, SM_STR("true"));
        *(bool *)slot = next != NULL;
        return next ? next : skip(in, at, SM_STR("false"));
    case SM_VALUE_NAME:
        next = read_name(in, at, field, slot);
        return next ? next : read_any_name(at, in.end, field, slot);
    case SM_VALUE_STATUS:
    case SM_VALUE_U32:
    case SM_VALUE_U64:
        return read_number(at, in.end, field, slot);
    default:
        return read_container(&(reader){in.end, in.decoder}, at, field, owner);
    }
}

/* The first member must be there. Another that is left out reads as no text at all. */
SM_ALWAYS_INLINE const char *read_member(reader in, const char *at, const sm_field *members,
                                         size_t index, char *owner)
{
    const sm_field *field = &members[index];
    size_t comma = index == 0;
    const char *value =
        skip(in, at, (sm_str){field->prefix.text + comma, field->prefix.len - comma});
    if (!value)
        return field->required || index == 0 ? NULL : at;
    sm_record_note_key(in.decoder, field);
    return read_value(in, value, field, owner);
}

static const char *read_object(reader in, const char *at, const sm_field *members, char *owner)
{
    at = skip(in, at, SM_STR("{"));
    for (size_t i = 0; at && members[i].type; i++)
        at = read_member(in, at, members, i, owner);
    return at ? skip(in, at, SM_STR("}")) : NULL;
}

SM_ALWAYS_INLINE const char *read_link(reader in, const char *at, sm_link *link)
{
    *link = blank_link;
    at = skip(in, at, SM_STR("{"));
#pragma GCC unroll 16
    for (size_t i = 0; i < SM_COUNT(link_members) - 1; i++)
        at = at ? read_member(in, at, link_members, i, (char *)link) : NULL;
    return at ? skip(in, at, SM_STR("}")) : NULL;
}

static const char *read_item(reader in, const char *at, const sm_field *list, sm_buf *items)
{
    char *item = sm_buf_push(items, list->item_size);
    if (!item)
        return NULL;
    if (list->inner == &link_item)
        return read_link(in, at, (sm_link *)item);
    memcpy(item, list->blank_item, list->item_size);
    if (list->type == SM_VALUE_RULES) {
        at = read_string(in, at, &((sm_extracted *)item)->name);
        at = at ? skip(in, at, SM_STR(":")) : NULL;
    }
    return at ? read_value(in, at, list->inner, item) : NULL;
}

static const char *read_container(const reader *in, const char *at, const sm_field *field,
                                  char *owner)
{
    if (field->type == SM_VALUE_OBJECT)
        return read_object(*in, at, field->inner, owner);
    bool is_array = field->type == SM_VALUE_ARRAY;
    if (at == in->end || *at++ != (is_array ? '[' : '{'))
        return NULL;
    char closer = is_array ? ']' : '}';
    if (at < in->end && *at == closer)
        return at + 1;
    /* Rules hold arrays, and nothing else nests. */
    sm_buf *items = &in->decoder->frames[is_array].items;
    sm_buf_reset(items);
    for (const char *next = at; next; next = at ? skip(*in, at, SM_STR(",")) : NULL)
        at = read_item(*in, next, field, items);
    if (!at || at == in->end || *at != closer)
        return NULL;
    sm_record_keep_items(in->decoder, field, items, owner);
    return at + 1;
}

static const char *read_page(reader in, const char *at, char *page)
{
    at = skip(in, at, SM_STR("{"));
#pragma GCC unroll 128
    for (size_t i = 0; i < SM_COUNT(page_members) - 1; i++)
        at = at ? read_member(in, at, page_members, i, page) : NULL;
    return at ? skip(in, at, SM_STR("}")) : NULL;
}

size_t sm_record_read_directly(sm_record_decoder *decoder, sm_str line)
{
    reader in = {line.ptr + line.len, decoder};
    char *record = (char *)&decoder->record;
    const char *end = decoder->kind == SM_RECORD_PAGE
                          ? read_page(in, line.ptr, record)
                          : read_object(in, line.ptr, decoder->frames->field->inner, record);
    bool is_all = end && (end == in.end || skip(in, end, SM_STR("\n")) == in.end);
    return is_all ? (size_t)(end - line.ptr) : 0;
}

bool sm_page_url_read_directly(sm_str line, sm_str *out)
{
    reader in = {.end = line.ptr + line.len};
    const char *at = skip(in, line.ptr, SM_STR("{\"id\":"));
    return at && sm_str_ends_with(line, SM_STR("}\n")) && (at = read_string(in, at, out)) &&
           (at = skip(in, at, SM_STR(",\"url\":"))) && read_string(in, at, out);
}
