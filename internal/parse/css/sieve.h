/* Tells from a start tag alone what some selectors may need of its element. */
#ifndef SM_CSS_SIEVE_H
#define SM_CSS_SIEVE_H

#include "base/buf.h"
#include "parse/css/selector.h"

typedef enum sm_css_need {
    SM_CSS_NOT_NEEDED,         /* it matches no part of them */
    SM_CSS_NEEDED_AS_ANCESTOR, /* as `nav` is in `nav a`: neither its text nor its children */
    SM_CSS_NEEDED_WHOLE,
} sm_css_need;

/* A zeroed one needs nothing. */
typedef struct sm_css_sieve {
    sm_buf steps;   /* nested ones too */
    bool needs_all; /* as selectors that look at siblings do */
} sm_css_sieve;

void sm_css_sieve_deinit(sm_css_sieve *sieve);

/* `list` is borrowed. Without memory for it, the sieve needs all. */
void sm_css_sieve_add(sm_css_sieve *sieve, const sm_css_selector *list);

/* Both are as written. Does not heed `needs_all`. */
sm_css_need sm_css_sieve_need(const sm_css_sieve *sieve, sm_str name, sm_str attributes);

#endif
