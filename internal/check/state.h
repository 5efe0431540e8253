/* What the files of a check share. */
#ifndef SM_CHECK_STATE_H
#define SM_CHECK_STATE_H

#include "base/spool.h"
#include "check/baseline.h"
#include "check/verdict.h"
#include "sitemapper/check.h"
#include "store/output/output.h"

typedef struct sm_check_format sm_check_format;

struct sm_check {
    const sm_config *config;
    const sm_check_options *options;
    const sm_check_format *format;
    sm_output output;

    sm_verifier verifier;
    /* Links whose targets were not known to be fine when their page came. There may be millions. */
    sm_spool pending;
    sm_spill spill;
    sm_baseline baseline;
    uint32_t first_start; /* a number in the URL table */

    bool has_result;
    sm_check_result result;
    sm_buf problems; /* of sm_problem */
    sm_buf places;   /* of sm_place */
    sm_buf notes;    /* of sm_str */
    sm_arena arena;  /* for their strings */
};

sm_status sm_check_add_pending(sm_check *check, const sm_pending_link *link, sm_error *error);

/* Gives every pending link its verdict, and fills in the result. */
sm_status sm_check_find_problems(sm_check *check, sm_error *error);

void sm_check_add_note(sm_check *check, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds a note if the links show that the site, which starts at `home`, belongs elsewhere. */
void sm_check_advise(sm_check *check, const sm_url *home);

#endif
