/* The description of a record's fields, through which generic code reads their values. */
#ifndef SM_RECORD_SCHEMA_H
#define SM_RECORD_SCHEMA_H

#include "base/names.h"

/* Record, extraction rules, values; or record, list, item. */
#define SM_SCHEMA_DEPTH 3

typedef enum sm_value_type {
    SM_VALUE_UNKNOWN, /* anything, which is ignored */
    SM_VALUE_ID,      /* written, and ignored in reading, as it follows from the URL */
    SM_VALUE_STRING,  /* null when absent */
    SM_VALUE_TEXT,    /* "" when absent */
    SM_VALUE_BOOL,
    SM_VALUE_U32,
    SM_VALUE_U64,
    SM_VALUE_STATUS, /* null when 0, even where it is required */
    SM_VALUE_NAME,   /* an enumeration */
    SM_VALUE_OBJECT, /* its members lie in the same struct */
    SM_VALUE_ARRAY,
    SM_VALUE_RULES, /* an object that becomes an array of sm_extracted */
} sm_value_type;

typedef struct sm_field {
    sm_str key;          /* for an item of an array, what messages call it */
    sm_enum_name prefix; /* the key as it is written: ,"key": */
    sm_value_type type;
    uint16_t offset;    /* of the value in its struct */
    uint16_t null_with; /* if not 0, the offset of a string whose absence makes the value null */
    unsigned group;     /* the SM_EXTRA_ bit that a page needs to have this key; 0 if all have it */
    bool is_newer;      /* a page that `is_older` lacks this key */
    bool is_derived;    /* the reader works the value out where the key is missing */
    bool required;      /* only among the first 32 members */
    bool omit_zero;     /* the key is not written for false, or for the first of the names */

    const sm_enum_name *names;
    uint8_t name_count;
    uint8_t unknown_name; /* what other names read as; `name_count` passes over the record */

    /* An array's item; or an object's members, up to an SM_VALUE_UNKNOWN. */
    const struct sm_field *inner;
    const void *blank_item;
    uint16_t item_size;
    uint16_t count_offset;

    const char *column; /* its name in CSV and SQLite, if not the key; an array gives its length */
    bool no_column;
    bool has_table; /* SQLite has a table of this array's items */
} sm_field;

/* Objects, which describe a whole record. */
extern const sm_field *const sm_page_schema;
extern const sm_field *const sm_skip_schema;
extern const sm_field *const sm_seed_schema;

/* The member of an object with this key, or NULL. */
const sm_field *sm_schema_member(const sm_field *object, sm_str key);

/* Whether the page's record has this key. */
static inline bool sm_page_has_field(const sm_page *page, const sm_field *field)
{
    return field->group ? page->extras & field->group : !(field->is_newer && page->is_older);
}

/* A value in a cell of a table. True and false are 1 and 0, and an array is its length. */
typedef struct sm_scalar {
    sm_str text; /* absent for a number or null */
    uint64_t number;
    bool is_number;
} sm_scalar;

/* `owner` is the struct that has the field. An unknown value is null. */
sm_scalar sm_field_scalar(const sm_field *field, const void *owner);

static inline bool sm_field_is_null(const sm_field *field, const void *owner)
{
    return field->null_with && !((const sm_str *)((const char *)owner + field->null_with))->ptr;
}

static inline size_t sm_field_count(const sm_field *array, const void *owner)
{
    return *(const size_t *)((const char *)owner + array->count_offset);
}

static inline const void *sm_field_item(const sm_field *array, const void *owner, size_t index)
{
    const char *items;
    __builtin_memcpy(&items, (const char *)owner + array->offset, sizeof items);
    return items + index * array->item_size;
}

/* What a value must be, to follow "should be". */
const char *sm_schema_expectation(sm_value_type type);

/* The value that a name stands for, or the field's `unknown_name`. */
unsigned sm_field_read_name(const sm_field *field, sm_str name);

/* Stores a JSON number in `slot`. False if it does not suit `type`. */
bool sm_schema_store_number(sm_value_type type, sm_str number, void *slot);

#endif
