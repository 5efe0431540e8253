/* What the rules find on one page, and its packed form between a helper and the crawl. */
#ifndef SM_SELECT_ANSWER_H
#define SM_SELECT_ANSWER_H

#include "page/select/rules.h"
#include "page/select/selected.h"
#include "parse/css/tree.h"

#define SM_MAX_ANSWER_BYTES (64 << 20)

/* A zeroed one is ready for use. */
typedef struct sm_answer {
    sm_buf links;  /* of sm_selected_link */
    sm_buf fields; /* of sm_extracted, one for each rule */
    sm_buf values; /* of sm_str */
} sm_answer;

/* Applies the rules, and appends what they find. False if that is too much. */
bool sm_answer_pack(const sm_rules *rules, const sm_css_tree *tree, sm_buf *out);

/* The answer borrows from `packed`, which is empty for no matches. False if memory ran out. */
bool sm_answer_unpack(sm_answer *answer, const sm_rules *rules, sm_str packed);

void sm_answer_deinit(sm_answer *answer);

#endif
