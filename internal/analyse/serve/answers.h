/* The questions that the page asks, as view/web/source.d.ts describes them. */
#ifndef SM_SERVE_ANSWERS_H
#define SM_SERVE_ANSWERS_H

#include "analyse/serve/served.h"

typedef struct sm_question {
    sm_served *served;
    sm_str (*get)(void *context, const char *name); /* a C string; absent if missing or empty */
    void *context;
    size_t offset; /* the rows that are asked for */
    size_t end;    /* SIZE_MAX for all */
} sm_question;

/* Appends JSON. A question that makes no sense is SM_ERR_USAGE. */
typedef sm_status sm_answer(const sm_question *question, sm_buf *json, sm_error *error);

sm_answer sm_answer_pages, sm_answer_page, sm_answer_links, sm_answer_list, sm_answer_progress;

/* The rest is for the answers. */

static inline sm_str sm_question_get(const sm_question *question, const char *name)
{
    return question->get(question->context, name);
}

void sm_add_page_row(sm_buf *json, const sm_graph *graph, sm_node_id id);

/* Leaves in the query the rows that are asked for, and writes all that comes before them. */
void sm_begin_slice(const sm_question *question, const sm_report_table *table, sm_buf *json);

#endif
