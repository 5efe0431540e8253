/* Reports on a sketched crawl. */
#ifndef SM_TEST_REPORT_KIT_H
#define SM_TEST_REPORT_KIT_H

#include "analyse/report/render.h"
#include "support/sketch.h"

typedef struct expectation {
    const char *list;
    const char *csv; /* without its header, and with paths for the site's URLs */
} expectation;

void build(const sketch_row *rows, size_t count, sm_ending ending);
void build_audit(const sketch_row *rows, size_t count);
void clean_up(void);

/* These two are valid until the next call. */
const char *render(const sm_report_plan *plan);
const char *csv_of(const char *list, size_t rows);

void expect_lists(const expectation *rows, size_t count);

#endif
