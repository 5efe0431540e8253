#include "analyse/serve/question.h"

#include <inttypes.h>

sm_status sm_question_read_range(sm_question *question, sm_error *error)
{
    sm_str offset = sm_question_get(question, "offset");
    sm_str limit = sm_question_get(question, "limit");
    uint64_t first = 0;
    uint64_t count = 0;
    if ((offset.ptr && !sm_str_to_u64(offset, &first)) ||
        (limit.ptr && !sm_str_to_u64(limit, &count)))
        return sm_fail(error, SM_ERR_USAGE, "offset and limit must be whole numbers");
    question->offset = SM_MIN(first, UINT32_MAX);
    question->end = limit.ptr ? question->offset + SM_MIN(count, UINT32_MAX) : SIZE_MAX;
    return SM_OK;
}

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
