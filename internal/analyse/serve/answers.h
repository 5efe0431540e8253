/* The answers about one page, one list, and the crawl's progress. */
#ifndef SM_SERVE_ANSWERS_H
#define SM_SERVE_ANSWERS_H

#include "analyse/serve/question.h"

sm_answer sm_answer_page, sm_answer_list, sm_answer_progress;

#endif
