/* The fields of a record as the columns of a table. */
#ifndef SM_EXPORT_COLUMNS_H
#define SM_EXPORT_COLUMNS_H

#include "store/record/schema.h"

/* A walk through columns. A page's id is not among them. */
typedef struct sm_columns {
    const sm_field *next;
    const sm_field *after_object; /* where to go on after the members of a nested object */
    unsigned groups;
    const sm_field *field; /* of the current column */
    const char *name;
} sm_columns;

/* Of an object's members: those that every record has, and those in `groups`. */
static inline sm_columns sm_columns_of(const sm_field *object, unsigned groups)
{
    return (sm_columns){.next = object->inner, .groups = groups};
}

/* Moves to the next column. False after the last. */
bool sm_columns_next(sm_columns *columns);

#endif
