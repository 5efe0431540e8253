#include "kit.h"

#include <criterion/criterion.h>

#include "analyse/report/tables.h"

static sm_facts facts;
static sm_buf text;

void clean_up(void)
{
    sm_facts_deinit(&facts);
    sm_buf_deinit(&text);
}

static sm_status start_audit(void *self, const sm_crawl_info *info, sm_error *error)
{
    sm_crawl_info audit = *info;
    audit.extras = SM_EXTRA_AUDIT;
    return sm_facts_writer(self).ops->start(self, &audit, error);
}

static void load(const sketch_row *rows, size_t count, sm_ending ending, bool is_audit)
{
    cr_assert_eq(sm_facts_init(&facts, NULL), SM_OK);
    sm_writer_ops first_pass = *sm_facts_writer(&facts).ops;
    first_pass.start = is_audit ? start_audit : first_pass.start;
    sketch_play(rows, count, ending, (sm_writer){&first_pass, &facts});
    bool wants_any;
    cr_assert_eq(sm_facts_choose_pages(&facts, &wants_any, NULL), SM_OK);
    if (wants_any)
        sketch_play(rows, count, ending,
                    (sm_writer){&(sm_writer_ops){.page = sm_facts_read_again}, &facts});
    cr_assert_eq(sm_facts_finish(&facts, NULL), SM_OK);
}

void build(const sketch_row *rows, size_t count, sm_ending ending)
{
    load(rows, count, ending, false);
}

void build_audit(const sketch_row *rows, size_t count)
{
    load(rows, count, SM_END_COMPLETE, true);
}

const char *render(const sm_report_plan *plan)
{
    sm_buf whole = {0};
    cr_assert_eq(sm_report_render(&facts, plan, &whole, NULL, NULL), SM_OK);
    sm_buf_reset(&text);
    for (sm_str rest = sm_buf_str(&whole); rest.len;) {
        bool at_site = sm_str_starts_with(rest, SM_STR(SKETCH_SITE));
        sm_buf_add(&text, sm_str_take(rest, at_site ? 0 : 1));
        rest = sm_str_drop(rest, at_site ? strlen(SKETCH_SITE) : 1);
    }
    sm_buf_deinit(&whole);
    return sm_buf_text(&text);
}

const char *csv_of(const char *list, size_t rows)
{
    sm_report_plan plan = sm_report_whole_plan(SM_REPORT_CSV);
    while (strcmp(sm_report_table_at(plan.first_table)->name, list) != 0)
        plan.first_table++;
    plan.table_count = 1;
    plan.rows = plan.notice_rows = plan.ranking_rows = rows;
    return strchr(render(&plan), '\n') + 1;
}

void expect_lists(const expectation *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *got = csv_of(rows[i].list, SIZE_MAX);
        cr_expect_str_eq(got, rows[i].csv, "%s:\n%s", rows[i].list, got);
    }
}
