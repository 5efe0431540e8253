/* The list of formats, and the two that are plain tables. */
#include "check/formats.h"

#include "store/output/escape.h"
#include "store/output/extension.h"

static void add_cell(sm_buf *buf, sm_str text)
{
    sm_csv_add_field(buf, text);
    sm_buf_add_char(buf, ',');
}

static void add_number_cell(sm_buf *buf, uint64_t number)
{
    if (number)
        sm_buf_add_u64(buf, number);
    sm_buf_add_char(buf, ',');
}

static void add_row(sm_buf *buf, const sm_problem *problem, const sm_place *place)
{
    add_cell(buf, problem->url);
    add_cell(buf, sm_str_of(sm_problem_verdict(problem)));
    add_number_cell(buf, (uint64_t)problem->status);
    add_cell(buf, problem->reason);
    add_cell(buf, problem->redirect);
    add_cell(buf, sm_str_of(place->page));
    add_cell(buf, sm_str_of(place->file));
    add_number_cell(buf, place->line);
    add_cell(buf, sm_str_of(place->text));
    sm_buf_add_text(buf, problem->kind == SM_PROBLEM_KNOWN ? "true\n" : "false\n");
}

static void write_redirects_csv(const sm_check *check, sm_output *out)
{
    sm_buf *buf = &out->buf;
    sm_buf_add_text(buf, "line,url,expected,end,status,hops,verdict,reason\n");
    for (size_t i = 0; i < check->result.redirect_count && sm_output_drain(out); i++) {
        const sm_redirect_row *row = &check->result.redirects[i];
        add_number_cell(buf, row->line);
        add_cell(buf, row->url);
        add_cell(buf, row->expected);
        add_cell(buf, row->end);
        add_number_cell(buf, (uint64_t)row->status);
        sm_buf_printf(buf, "%d,%s,", row->hops, sm_redirect_verdict_name(row->verdict));
        sm_csv_add_field(buf, row->reason);
        sm_buf_add_char(buf, '\n');
    }
}

static void write_csv(const sm_check *check, sm_output *out)
{
    if (check->result.redirect_count) {
        write_redirects_csv(check, out);
        return;
    }
    sm_buf_add_text(&out->buf, "url,verdict,status,reason,redirect,foundOn,file,line,text,known\n");
    for (size_t i = 0; i < check->result.problem_count && sm_output_drain(out); i++) {
        const sm_problem *problem = &check->result.problems[i];
        if (problem->place_count == 0)
            add_row(&out->buf, problem, &(sm_place){0});
        for (size_t j = 0; j < problem->place_count && sm_output_drain(out); j++)
            add_row(&out->buf, problem, &problem->places[j]);
    }
}

/* Merges the sorted lists of broken and known links, so that a baseline keeps its order. */
static void write_baseline(const sm_check *check, sm_output *out)
{
    const sm_check_result *result = &check->result;
    size_t broken = 0;
    size_t known = result->problem_count - result->counts[SM_PROBLEM_KNOWN];
    sm_buf_add_text(&out->buf, "# Broken links that `sitemapper check --baseline` lets pass\n");
    while (sm_output_drain(out)) {
        bool has_broken = broken < result->counts[SM_PROBLEM_BROKEN];
        bool has_known = known < result->problem_count;
        if (!has_broken && !has_known)
            return;
        if (has_broken && has_known)
            has_broken =
                sm_str_compare(result->problems[broken].url, result->problems[known].url) < 0;
        sm_str url = result->problems[has_broken ? broken++ : known++].url;
        sm_baseline_add_line(&check->baseline, url, &out->buf);
        sm_buf_add_char(&out->buf, '\n');
    }
}

static const sm_check_format formats[] = {
    {"text", .write = sm_check_write_text},
    {"json", ".json", .write = sm_check_write_json},
    {"csv", ".csv", .write = write_csv},
    {"junit", ".xml", .write = sm_check_write_junit},
    {"github", .write = sm_check_write_github},
    {"baseline", .write = write_baseline, .needs_complete_check = true},
};

const char *sm_check_format_name(size_t index)
{
    return index < SM_COUNT(formats) ? formats[index].name : NULL;
}

const sm_check_format *sm_check_choose_format(const sm_check_options *options)
{
    for (const sm_check_format *row = formats; row < formats + SM_COUNT(formats); row++) {
        if (options->format ? strcmp(row->name, options->format) == 0
                            : sm_has_extension(options->output, row->extension))
            return row;
    }
    return options->format ? NULL : formats;
}

sm_status sm_check_write(sm_check *check, sm_error *error)
{
    if (check->has_result && check->options->output && check->format->needs_complete_check) {
        if (check->result.why_incomplete)
            return sm_fail(error, SM_ERR_LIMIT, "the check is incomplete, so it writes no %s",
                           check->format->name);
        sm_status status =
            sm_output_open(&check->output, check->options->output, (sm_list){0}, error);
        if (status != SM_OK)
            return status;
    }
    if (!check->has_result || !check->output.name)
        return sm_fail(error, SM_ERR_USAGE, "the check has no result, or no output to write it to");
    check->format->write(check, &check->output);
    return sm_output_finish(&check->output, 1, !check->result.why_incomplete, error);
}
