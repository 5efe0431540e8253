#include "analyse/report/table.h"

#include <stdlib.h>

enum {
    SPARE_ROWS = 256 /* gathered beyond twice the limit before the worst are dropped */
};

void sm_survey_init(sm_survey *survey, const sm_graph *graph, sm_node_id subject)
{
    size_t count = sm_graph_node_count(graph);
    *survey = (sm_survey){.graph = graph, .subject = subject};
    survey->marks = sm_survey_calloc(survey, count, sizeof *survey->marks);
    survey->members = sm_survey_calloc(survey, count, sizeof *survey->members);
}

void sm_survey_deinit(sm_survey *survey)
{
    sm_buf_deinit(&survey->rows);
    sm_buf_deinit(&survey->pages);
    sm_buf_deinit(&survey->hops);
    free(survey->marks);
    free(survey->members);
}

bool sm_survey_failed(const sm_survey *survey)
{
    return survey->failed || survey->pages.failed || survey->hops.failed;
}

void *sm_survey_calloc(sm_survey *survey, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    survey->failed |= !memory;
    return memory;
}

static int compare_rows(const void *left, const void *right)
{
    const sm_row *a = left;
    const sm_row *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return sm_str_compare(a->label, b->label);
}

static void keep_best(sm_survey *survey)
{
    size_t count = sm_survey_row_count(survey);
    if (count > 1)
        qsort(survey->rows.data, count, sizeof(sm_row), compare_rows);
    survey->full = count >= survey->limit;
    if (survey->full)
        survey->rows.len = survey->limit * sizeof(sm_row);
}

/* Ten rows out of millions take one comparison each, and next to no memory. */
void sm_survey_add(sm_survey *survey, sm_row row)
{
    survey->total++;
    if (survey->full && compare_rows(&row, sm_survey_row(survey, survey->limit - 1)) > 0)
        return;
    sm_buf_append(&survey->rows, &row, sizeof row);
    size_t count = sm_survey_row_count(survey);
    if (count > SPARE_ROWS && (count - SPARE_ROWS) / 2 > survey->limit)
        keep_best(survey);
}

void sm_survey_add_node(sm_survey *survey, sm_node_id id, double weight)
{
    sm_survey_add(survey,
                  (sm_row){.weight = weight, .label = sm_graph_url(survey->graph, id), .key = id});
}

void sm_survey_start(sm_survey *survey, size_t limit)
{
    sm_buf_reset(&survey->rows);
    survey->limit = limit;
    survey->total = 0;
    survey->full = false;
}

void sm_survey_collect(sm_survey *survey, const sm_table *table)
{
    table->collect(survey);
    keep_best(survey);
    survey->failed |= survey->rows.failed;
}
