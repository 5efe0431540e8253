#include "export/columns.h"

static bool is_column(const sm_field *field, unsigned groups)
{
    if (field->group && !(groups & field->group))
        return false;
    return field->column || (!field->inner && !field->no_column);
}

bool sm_columns_next(sm_columns *columns)
{
    while (columns->next->type || columns->after_object) {
        const sm_field *field = columns->next++;
        if (!field->type) {
            columns->next = columns->after_object;
            columns->after_object = NULL;
        } else if (field->type == SM_VALUE_OBJECT) {
            columns->after_object = columns->next;
            columns->next = field->inner;
        } else if (is_column(field, columns->groups)) {
            columns->field = field;
            columns->name = field->column ? field->column : field->key.ptr;
            return true;
        }
    }
    return false;
}
