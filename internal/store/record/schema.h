/* Where each key of a record goes, as tables that drive the decoder. */
#ifndef SM_RECORD_SCHEMA_H
#define SM_RECORD_SCHEMA_H

#include "store/record/decode.h"

/* Record, extraction rules, values; or record, list, item. */
#define SM_SCHEMA_DEPTH 3

/* Of an object. The decoder has a bit for each. */
#define SM_SCHEMA_MAX_MEMBERS 32

typedef enum sm_value_type {
    SM_VALUE_UNKNOWN, /* anything, which is ignored */
    SM_VALUE_STRING,
    SM_VALUE_BOOL,
    SM_VALUE_U32,
    SM_VALUE_U64,
    SM_VALUE_STATUS, /* null even where it is required */
    SM_VALUE_LINK_TYPE,
    SM_VALUE_SKIP_REASON,
    SM_VALUE_SEED_KIND,
    SM_VALUE_OBJECT,
    SM_VALUE_ARRAY,
    SM_VALUE_RULES, /* an object that becomes an array of sm_extracted */
} sm_value_type;

typedef struct sm_field {
    sm_str key; /* for an item of an array, what messages call it */
    sm_value_type type;
    bool required;
    uint8_t extra;         /* the SM_EXTRA_ bit that the key implies */
    uint16_t offset;       /* of the value in the struct being filled */
    uint16_t count_offset; /* of the length of an array */
    uint16_t item_size;
    const void *blank_item;
    /* An array's item; or an object's members, required ones first, up to an SM_VALUE_UNKNOWN. */
    const struct sm_field *inner;
} sm_field;

/* Describes a whole record. */
const sm_field *sm_schema_of(sm_record_kind kind);

/* Describes an item of `links`. */
extern const sm_field sm_link_schema;

/* What a value must be, to follow "should be". */
const char *sm_schema_expectation(sm_value_type type);

/* These store a value in `slot`, and are false if it does not suit `type`. */
bool sm_schema_store_name(sm_value_type type, sm_str name, void *slot);
bool sm_schema_store_number(sm_value_type type, sm_str number, void *slot);

#endif
