/*
 * Writing records is on a crawl's hot path. So the loops over the members of a page and of a link
 * are unrolled, which lets the compiler read their tables and leave only the stores.
 */
#include "store/record/encode.h"

#include "base/block.h"
#include "base/id.h"
#include "base/json.h"
#include "store/record/fields.h"

enum {
    SHORT_MEMBER_BYTES = 2 * sizeof(sm_enum_name) + 2 /* a key, and a name in quotes */
};

static void add_container(sm_buf *buf, const sm_field *field, const void *owner);

SM_ALWAYS_INLINE char *put(char *at, sm_str text)
{
    return (char *)memcpy(at, text.ptr, text.len) + text.len;
}

/* Writes a value that is one of a few words and returns its end; NULL for any other value. */
SM_ALWAYS_INLINE char *put_word(char *at, const sm_field *field, const void *owner)
{
    const void *value = (const char *)owner + field->offset;
    if (sm_field_is_null(field, owner) ||
        (field->type == SM_VALUE_STATUS && *(const int *)value <= 0) ||
        (field->type == SM_VALUE_STRING && !((const sm_str *)value)->ptr))
        return put(at, SM_STR("null"));
    if (field->type == SM_VALUE_TEXT && !((const sm_str *)value)->len)
        return put(at, SM_STR("\"\""));
    if (field->type == SM_VALUE_BOOL)
        return *(const bool *)value ? put(at, SM_STR("true")) : put(at, SM_STR("false"));
    if (field->type != SM_VALUE_NAME)
        return NULL;
    const sm_enum_name *name = &field->names[*(const unsigned *)value];
    memcpy(put(at, SM_STR("\"")), name, sizeof *name);
    return put(at + 1 + name->len, SM_STR("\""));
}

/* For the values that put_word leaves. */
SM_ALWAYS_INLINE void add_long_value(sm_buf *buf, const sm_field *field, const void *owner)
{
    const void *value = (const char *)owner + field->offset;
    switch (field->type) {
    case SM_VALUE_ID:
        sm_buf_add_char(buf, '"');
        sm_id_add_hex(buf, value);
        sm_buf_add_char(buf, '"');
        break;
    case SM_VALUE_STRING:
    case SM_VALUE_TEXT:
        sm_json_add_string(buf, *(const sm_str *)value);
        break;
    case SM_VALUE_STATUS:
    case SM_VALUE_U32:
        sm_buf_add_u64(buf, *(const uint32_t *)value);
        break;
    case SM_VALUE_U64:
        sm_buf_add_u64(buf, *(const uint64_t *)value);
        break;
    default:
        add_container(buf, field, owner);
    }
}

SM_ALWAYS_INLINE void add_value(sm_buf *buf, sm_str prefix, const sm_field *field,
                                const void *owner)
{
    char *room = sm_buf_reserve(buf, SHORT_MEMBER_BYTES);
    if (!room)
        return;
    size_t len = buf->len;
    char *end = put_word(put(room, prefix), field, owner);
    buf->len = len + (end ? (size_t)(end - room) : prefix.len);
    if (!end)
        add_long_value(buf, field, owner);
}

/* The first member must be one that is always written. */
SM_ALWAYS_INLINE void add_member(sm_buf *buf, const sm_field *members, size_t index,
                                 const void *owner)
{
    const sm_field *field = &members[index];
    const void *value = (const char *)owner + field->offset;
    if (field->omit_zero &&
        (field->type == SM_VALUE_BOOL ? !*(const bool *)value : !*(const unsigned *)value))
        return;
    size_t comma = index == 0;
    add_value(buf, (sm_str){field->prefix.text + comma, field->prefix.len - comma}, field, owner);
}

static void add_object(sm_buf *buf, const sm_field *members, const void *owner)
{
    sm_buf_add_char(buf, '{');
    for (size_t i = 0; members[i].type; i++)
        add_member(buf, members, i, owner);
    sm_buf_add_char(buf, '}');
}

static void add_links(sm_buf *buf, const sm_link *links, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        if (n)
            sm_buf_add_text(buf, "},{");
        else
            sm_buf_add_char(buf, '{');
#pragma GCC unroll 16
        for (size_t i = 0; i < SM_COUNT(link_members) - 1; i++)
            add_member(buf, link_members, i, &links[n]);
    }
    sm_buf_add_char(buf, '}');
}

static void add_items(sm_buf *buf, const sm_field *list, const void *owner, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const void *item = sm_field_item(list, owner, i);
        if (i)
            sm_buf_add_char(buf, ',');
        if (list->type == SM_VALUE_RULES) {
            sm_str name = ((const sm_extracted *)item)->name;
            sm_json_add_string(buf, name.ptr ? name : SM_STR(""));
            sm_buf_add_char(buf, ':');
        }
        add_long_value(buf, list->inner, item);
    }
}

static void add_container(sm_buf *buf, const sm_field *field, const void *owner)
{
    if (field->type == SM_VALUE_OBJECT) {
        add_object(buf, field->inner, owner);
        return;
    }
    size_t count = sm_field_count(field, owner);
    sm_buf_add_char(buf, field->type == SM_VALUE_RULES ? '{' : '[');
    if (count && field->inner == &link_item)
        add_links(buf, sm_field_item(field, owner, 0), count);
    else
        add_items(buf, field, owner, count);
    sm_buf_add_char(buf, field->type == SM_VALUE_RULES ? '}' : ']');
}

void sm_record_add_members(sm_buf *buf, const sm_page *page)
{
#pragma GCC unroll 128
    for (size_t i = 0; i < SM_COUNT(page_members) - 1; i++) {
        if (sm_page_has_field(page, &page_members[i]))
            add_member(buf, page_members, i, page);
    }
}

void sm_record_add(sm_buf *buf, const sm_page *page)
{
    sm_buf_add_char(buf, '{');
    sm_record_add_members(buf, page);
    sm_buf_add_char(buf, '}');
}

void sm_record_add_skip(sm_buf *buf, const sm_skip *skip)
{
    add_object(buf, skip_members, skip);
}

void sm_record_add_seed(sm_buf *buf, const sm_seed *seed)
{
    add_object(buf, seed_members, seed);
}
