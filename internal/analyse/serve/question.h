/* A question that the page asks, as view/web/source.d.ts describes them. */
#ifndef SM_SERVE_QUESTION_H
#define SM_SERVE_QUESTION_H

#include "analyse/serve/served.h"

typedef struct sm_question {
    const sm_served *served;
    sm_query *query;                                /* for this question alone */
    sm_str (*get)(void *context, const char *name); /* a C string; absent if missing or empty */
    void *context;
    size_t offset; /* the rows that are asked for */
    size_t end;    /* SIZE_MAX for all */
    bool is_csv;   /* in place of JSON, the rows as a file */
} sm_question;

/* Appends the answer. A question that makes no sense is SM_ERR_USAGE. */
typedef sm_status sm_answer(const sm_question *question, sm_buf *out, sm_error *error);

sm_answer sm_answer_page, sm_answer_list, sm_answer_progress; /* answers.c */
sm_answer sm_answer_pages;                                    /* pages.c */
sm_answer sm_answer_links;                                    /* links.c */

/* Appends a node's columns as a JSON object. */
void sm_add_page_row(sm_buf *json, const sm_graph *graph, sm_node_id id);

static inline sm_str sm_question_get(const sm_question *question, const char *name)
{
    return question->get(question->context, name);
}

/* The node of the argument `url`, which becomes the query's subject. */
static inline sm_node_id sm_question_find_subject(const sm_question *question)
{
    sm_query *query = question->query;
    return query->subject = sm_graph_find(query->graph, sm_question_get(question, "url"));
}

/* Sets `offset` and `end` from the arguments. */
sm_status sm_question_read_range(sm_question *question, sm_error *error);

/* Leaves in the query the rows that are asked for, and writes what comes before them. */
void sm_begin_slice(const sm_question *question, const sm_report_table *table, sm_buf *out);

#endif
