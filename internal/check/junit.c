/* A check as JUnit XML: a case for each problem, and one for the run, since CI needs a case. */
#include <inttypes.h>

#include "check/formats.h"
#include "store/output/escape.h"

static void add_case(sm_output *out, const sm_problem *problem, sm_buf *words)
{
    sm_buf *buf = &out->buf;
    const char *element = problem->kind == SM_PROBLEM_BROKEN ? "failure" : "skipped";
    sm_buf_add_text(buf, "    <testcase classname=\"links\" name=\"");
    sm_xml_add_text(buf, sm_check_shown_url(problem->url));
    sm_buf_printf(buf, "\">\n      <%s message=\"%s: ", element,
                  problem->kind == SM_PROBLEM_KNOWN ? "known" : sm_problem_verdict(problem));
    words->len = 0;
    sm_check_describe_reason(problem, words);
    sm_xml_add_text(buf, sm_buf_str(words));
    sm_buf_add_text(buf, "\">");
    for (size_t i = 0; i < problem->place_count && sm_output_drain(out); i++) {
        words->len = 0;
        sm_check_describe_place(&problem->places[i], words);
        sm_buf_add_text(buf, i ? "\n" : "");
        sm_xml_add_text(buf, sm_buf_str(words));
    }
    sm_buf_printf(buf, "</%s>\n    </testcase>\n", element);
}

static void add_run(sm_buf *buf, const sm_check_result *result)
{
    sm_buf_add_text(buf, "    <testcase classname=\"check\" name=\"runs to its end\">\n");
    if (result->why_incomplete)
        sm_buf_printf(buf, "      <error message=\"cut short: %s\"/>\n",
                      result->ending == SM_END_COMPLETE ? result->why_incomplete
                                                        : sm_ending_name(result->ending));
    sm_buf_printf(buf, "      <system-out>%" PRIu64 " checked</system-out>\n    </testcase>\n",
                  result->checked);
}

void sm_check_write_junit(const sm_check *check, sm_output *out)
{
    const sm_check_result *result = &check->result;
    size_t failures = result->counts[SM_PROBLEM_BROKEN];
    sm_buf_printf(&out->buf,
                  SM_XML_DECLARATION
                  "<testsuites>\n  <testsuite name=\"sitemapper check\" "
                  "tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
                  result->problem_count + 1, failures, result->why_incomplete != NULL,
                  result->problem_count - failures);
    add_run(&out->buf, result);
    SM_SCOPED(sm_buf) words = {0};
    for (size_t i = 0; i < result->problem_count && sm_output_drain(out); i++)
        add_case(out, &result->problems[i], &words);
    out->buf.failed |= words.failed;
    sm_buf_add_text(&out->buf, "  </testsuite>\n</testsuites>\n");
}
