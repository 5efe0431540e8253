/* A check for a terminal. */
#include "base/utf8.h"
#include "check/formats.h"

sm_str sm_check_shown_url(sm_str url)
{
    sm_str origin = SM_STR("http://" SM_MADE_UP_HOST "/");
    return sm_str_starts_with(url, origin) ? sm_str_drop(url, origin.len - 1) : url;
}

void sm_check_describe_reason(const sm_problem *problem, sm_buf *out)
{
    sm_utf8_add_masked(out, problem->reason);
    if (!problem->redirect.ptr)
        return;
    sm_buf_add_text(out, ", after a redirect to ");
    sm_utf8_add_masked(out, sm_check_shown_url(problem->redirect));
}

void sm_check_describe_problem(const sm_problem *problem, sm_buf *out)
{
    sm_utf8_add_masked(out, sm_check_shown_url(problem->url));
    sm_buf_add_text(out, "  (");
    sm_check_describe_reason(problem, out);
    sm_buf_add_char(out, ')');
}

void sm_check_describe_place(const sm_place *place, sm_buf *out)
{
    sm_utf8_add_masked(out, sm_str_of(place->file ? place->file : place->page));
    if (place->line)
        sm_buf_printf(out, "%s%u", place->file ? ":" : " line ", (unsigned)place->line);
    if (!*place->text)
        return;
    sm_buf_add_text(out, "  \"");
    sm_utf8_add_masked(out, sm_str_of(place->text));
    sm_buf_add_char(out, '"');
}

static void add_problem(sm_buf *buf, const sm_problem *problem)
{
    sm_buf_add_text(buf, "  ");
    sm_check_describe_problem(problem, buf);
    for (size_t i = 0; i < problem->place_count && i < SM_CHECK_SHOWN_PLACES; i++) {
        sm_buf_add_text(buf, "\n      ");
        sm_check_describe_place(&problem->places[i], buf);
    }
    if (problem->place_count > SM_CHECK_SHOWN_PLACES)
        sm_buf_printf(buf, "\n      and %zu more", problem->place_count - SM_CHECK_SHOWN_PLACES);
    sm_buf_add_char(buf, '\n');
}

void sm_check_write_text(const sm_check *check, sm_output *out)
{
    const sm_check_result *result = &check->result;
    size_t count = result->problem_count - result->counts[SM_PROBLEM_KNOWN];
    for (size_t i = 0; i < count && sm_output_drain(out); i++) {
        sm_problem_kind kind = result->problems[i].kind;
        if (i == 0 || kind != result->problems[i - 1].kind)
            sm_buf_printf(&out->buf, "%s%s (%zu)\n", i ? "\n" : "",
                          kind == SM_PROBLEM_BROKEN ? "Broken" : "Unverified",
                          result->counts[kind]);
        add_problem(&out->buf, &result->problems[i]);
    }
}
