/* The table of all pages: its columns, and a filtered and sorted part of it. */
#ifndef SM_SERVE_PAGES_H
#define SM_SERVE_PAGES_H

#include "analyse/serve/question.h"

sm_answer sm_answer_pages;

/* Appends a node's columns as a JSON object. */
void sm_add_page_row(sm_buf *json, const sm_graph *graph, sm_node_id id);

#endif
