#ifndef SM_SERVE_LINKS_H
#define SM_SERVE_LINKS_H

#include "analyse/serve/question.h"

sm_answer sm_answer_links;

#endif
