/* Tells from a start tag alone whether its element can matter to any of the selectors. */
#ifndef SM_CSS_FILTER_H
#define SM_CSS_FILTER_H

#include "base/buf.h"
#include "parse/css/selector.h"

typedef enum sm_css_need {
    SM_CSS_NOT_NEEDED,         /* it matches no part of them */
    SM_CSS_NEEDED_AS_ANCESTOR, /* as `nav` is in `nav a`: neither its text nor its children */
    SM_CSS_NEEDED_WHOLE,
} sm_css_need;

/* A zeroed one needs nothing. */
typedef struct sm_css_filter {
    sm_buf steps;   /* nested ones too */
    bool needs_all; /* as selectors that look at siblings do */
} sm_css_filter;

void sm_css_filter_deinit(sm_css_filter *filter);

/* `list` is borrowed. Without memory for it, the filter needs all. */
void sm_css_filter_add(sm_css_filter *filter, const sm_css_selector *list);

/* Both are as written. Ignores `needs_all`. */
sm_css_need sm_css_filter_need(const sm_css_filter *filter, sm_str name, sm_str attributes);

#endif
