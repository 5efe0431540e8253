#include "store/record/schema.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "store/record/fields.h"

enum {
    MAX_STATUS = 999
};

const sm_field *const sm_page_schema =
    &(const sm_field){ITEM("a record", OBJECT), .inner = page_members};
const sm_field *const sm_skip_schema =
    &(const sm_field){ITEM("a record", OBJECT), .inner = skip_members};
const sm_field *const sm_seed_schema =
    &(const sm_field){ITEM("a record", OBJECT), .inner = seed_members};

const sm_field *sm_schema_member(const sm_field *object, sm_str key)
{
    for (const sm_field *member = object->inner; member->type; member++) {
        if (sm_str_equal(member->key, key))
            return member;
    }
    return NULL;
}

static sm_scalar numeric(uint64_t value)
{
    return (sm_scalar){.number = value, .is_number = true};
}

sm_scalar sm_field_scalar(const sm_field *field, const void *owner)
{
    const void *value = (const char *)owner + field->offset;
    const sm_str *text = value;
    const unsigned *small = value;
    bool is_missing =
        (field->group || field->is_newer) && !field->is_derived && !sm_page_has_field(owner, field);
    switch (is_missing || sm_field_is_null(field, owner) ? SM_VALUE_UNKNOWN : field->type) {
    case SM_VALUE_STRING:
        return (sm_scalar){.text = *text};
    case SM_VALUE_TEXT:
        return (sm_scalar){.text = text->ptr ? *text : SM_STR("")};
    case SM_VALUE_NAME:
        return (sm_scalar){
            .text = *small || !field->omit_zero ? sm_str_of(field->names[*small].text) : SM_ABSENT};
    case SM_VALUE_BOOL:
        return numeric(*(const bool *)value);
    case SM_VALUE_STATUS:
        return *small ? numeric(*small) : (sm_scalar){0};
    case SM_VALUE_U32:
        return numeric(*small);
    case SM_VALUE_U64:
        return numeric(*(const uint64_t *)value);
    case SM_VALUE_ARRAY:
    case SM_VALUE_RULES:
        return numeric(sm_field_count(field, owner));
    default:
        return (sm_scalar){0};
    }
}

const char *sm_schema_expectation(sm_value_type type)
{
    static const char *const expectations[] = {
        [SM_VALUE_STRING] = "a string",
        [SM_VALUE_TEXT] = "a string",
        [SM_VALUE_BOOL] = "true or false",
        [SM_VALUE_U32] = "a whole number from 0 to 4294967295",
        [SM_VALUE_U64] = "a whole number, 0 or more",
        [SM_VALUE_STATUS] = "an HTTP status or null",
        [SM_VALUE_NAME] = "a string",
        [SM_VALUE_OBJECT] = "an object",
        [SM_VALUE_ARRAY] = "an array",
        [SM_VALUE_RULES] = "an object",
    };
    return expectations[type];
}

unsigned sm_field_read_name(const sm_field *field, sm_str name)
{
    for (unsigned i = 0; i < field->name_count; i++) {
        if (sm_str_equal(name, (sm_str){field->names[i].text, field->names[i].len}))
            return i;
    }
    return field->unknown_name;
}

/* Reads 200.0 and 2e2, whatever the program's locale. Tools that use doubles round sizes up. */
static bool read_whole_real(sm_str number, uint64_t *out)
{
    char *text = strndup(number.ptr, number.len);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = text && plain ? strtod_l(text, NULL, plain) : -1;
    if (plain)
        freelocale(plain);
    free(text);
    if (value < 0 || value > 0x1p64 || value != floor(value))
        return false;
    *out = value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
    return true;
}

bool sm_schema_store_number(sm_value_type type, sm_str number, void *slot)
{
    uint64_t value;
    if (!sm_str_to_u64(number, &value) && !read_whole_real(number, &value))
        return false;
    if (type == SM_VALUE_U64)
        *(uint64_t *)slot = value;
    else if (type == SM_VALUE_U32 && value <= UINT32_MAX)
        *(uint32_t *)slot = (uint32_t)value;
    else if (type == SM_VALUE_STATUS && value <= MAX_STATUS)
        *(int *)slot = (int)value;
    else
        return false;
    return true;
}
