/*
 * The input that gumbo gets in place of a page. gumbo's time grows with the bytes it reads, so this
 * has only bare tags, and one character, a mark, for each run of text. Attributes and text are
 * looked up in the page afterwards, and so read exactly as they do to the scanner.
 */
#ifndef SM_CSS_MARKUP_H
#define SM_CSS_MARKUP_H

#include "parse/html/names.h"
#include "parse/html/unescape.h"
#include "sitemapper/page.h"

typedef struct sm_markup_run {
    sm_str raw;
    sm_text_kind kind;
    bool has_tags; /* of pruned elements; none is raw, and there are no comments */
    bool is_preformatted;
} sm_markup_run;

/* A start tag of the page. */
typedef struct sm_markup_tag {
    sm_str name;
    sm_str attributes;     /* as written, up to and with the '>' */
    size_t targets_before; /* how many the link scanner has found when it leaves the tag */
    sm_tag tag;
    sm_region region; /* of its parent */
    bool self_closing;
} sm_markup_tag;

/* A zeroed one is empty. */
typedef struct sm_markup {
    sm_buf text;
    sm_buf start_tags; /* those with attributes */
    sm_buf runs;       /* of sm_markup_run */
} sm_markup;

/* Empties it, and gives back each buffer that holds over `keep` bytes. */
void sm_markup_release(sm_markup *markup, size_t keep);
bool sm_markup_has_failed(const sm_markup *markup);

void sm_markup_add_start_tag(sm_markup *markup, const sm_markup_tag *tag);
void sm_markup_add_end_tag(sm_markup *markup, sm_str name);
void sm_markup_add_run(sm_markup *markup, sm_markup_run run);

/* The start tag that `at` points to in the text; NULL if it has no attributes. */
const sm_markup_tag *sm_markup_find_tag(const sm_markup *markup, const char *at);

/* Removes one mark or space from a piece of the text, and returns what it stands for. */
sm_markup_run sm_markup_next_run(const sm_markup *markup, sm_str *marks);

#endif
