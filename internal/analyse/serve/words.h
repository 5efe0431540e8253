/* Finding typed words in URLs and titles, whatever their case, accents and percent-escapes. */
#ifndef SM_SERVE_WORDS_H
#define SM_SERVE_WORDS_H

#include "analyse/graph/graph.h"

/* Every node's URL and title, folded, in one C string. */
typedef struct sm_folded_text {
    sm_buf text;
    sm_buf starts; /* uint64_t by node, and one more */
} sm_folded_text;

/* False when memory ran out. sm_folded_text_deinit must follow in any case. */
bool sm_folded_text_init(sm_folded_text *all, const sm_graph *graph);
void sm_folded_text_deinit(sm_folded_text *all);

typedef struct sm_word_filter {
    const sm_folded_text *all;
    sm_buf folded; /* what was typed, with a NUL after each word */
    sm_buf words;
} sm_word_filter;

void sm_word_filter_init(sm_word_filter *filter, const sm_folded_text *all, sm_str typed);
void sm_word_filter_deinit(sm_word_filter *filter);

/* Whether memory ran out. */
bool sm_word_filter_failed(const sm_word_filter *filter);

/* Whether the node has all the words. Nodes must be asked for in rising order. */
bool sm_word_filter_matches(sm_word_filter *filter, sm_node_id id);

#endif
