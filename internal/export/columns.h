/* The scalar fields of a page, as the columns of a table. */
#ifndef SM_EXPORT_COLUMNS_H
#define SM_EXPORT_COLUMNS_H

#include "sitemapper/page.h"

typedef enum sm_column_type {
    SM_COLUMN_TEXT,
    SM_COLUMN_NUMBER,
} sm_column_type;

typedef struct sm_column {
    const char *name;
    sm_column_type type;
    size_t offset; /* in sm_page */
    size_t size;
    bool zero_is_null;
} sm_column;

/* All but the id, which comes before them, and what options add. */
extern const sm_column sm_columns[];
extern const size_t sm_column_count;

sm_str sm_column_text(const sm_column *column, const sm_page *page);

/* False where the field is null. */
bool sm_column_number(const sm_column *column, const sm_page *page, uint64_t *out);

#endif
