/* Finding typed words in URLs and titles, whatever their case, accents and percent-escapes. */
#ifndef SM_SERVE_WORDS_H
#define SM_SERVE_WORDS_H

#include "analyse/graph/graph.h"

/* Every node's URL and title, folded. */
typedef struct sm_folded_text {
    sm_buf text;   /* padded, for reading by masks */
    sm_buf starts; /* uint64_t by node, and one more */
} sm_folded_text;

/* False when memory ran out. */
bool sm_folded_text_fill(sm_folded_text *all, const sm_graph *graph);
void sm_folded_text_deinit(sm_folded_text *all);

/* Appends the words of `text`, folded, with a space after each. */
void sm_words_fold(sm_buf *out, sm_str text);

/* Keeps those of the nodes that have all the `words`, and returns how many. */
size_t sm_words_filter(const sm_folded_text *all, sm_str words, sm_node_id *ids, size_t count);

#endif
