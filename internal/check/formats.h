/* The reports of a check. */
#ifndef SM_CHECK_FORMATS_H
#define SM_CHECK_FORMATS_H

#include "check/state.h"

enum {
    SM_CHECK_SHOWN_PLACES = 10 /* of each problem, in reports for people */
};

/* Drains `out` between lines, as a problem may have millions. */
typedef void sm_check_printer(const sm_check *check, sm_output *out);

struct sm_check_format {
    const char *name;
    const char *extension; /* or NULL */
    sm_check_printer *write;
    bool needs_complete_check; /* the file is touched only once the check is complete */
};

/* NULL for an unknown name. */
const sm_check_format *sm_check_choose_format(const sm_check_options *options);

sm_check_printer sm_check_write_text;
sm_check_printer sm_check_write_json;
sm_check_printer sm_check_write_junit;
sm_check_printer sm_check_write_github;

static inline const char *sm_problem_verdict(const sm_problem *problem)
{
    return problem->kind == SM_PROBLEM_UNVERIFIED ? "unverified" : "broken";
}

/* For people. A folder whose site has no name shows only paths. */
sm_str sm_check_shown_url(sm_str url);
void sm_check_describe_reason(const sm_problem *problem, sm_buf *out);
void sm_check_describe_problem(const sm_problem *problem, sm_buf *out);
void sm_check_describe_place(const sm_place *place, sm_buf *out);

#endif
