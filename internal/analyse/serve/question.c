#include "analyse/serve/question.h"

#include <inttypes.h>

void sm_begin_slice(const sm_question *question, const sm_report_table *table, sm_buf *out)
{
    sm_query *query = question->query;
    sm_query_run(query, table, SM_MAX(question->end, (size_t)1));
    size_t end = SM_MIN(question->end, sm_query_row_count(query));
    query->rows.len = end * sizeof(sm_row);
    sm_buf_drop(&query->rows, SM_MIN(question->offset, end) * sizeof(sm_row));
    /* Without the byte order mark, Excel misreads UTF-8. */
    if (question->is_csv)
        sm_buf_add_text(out, "\uFEFF");
    else
        sm_buf_printf(out, "{\"total\":%" PRIu64 ",\"missing\":0,\"rows\":[", query->total);
}
