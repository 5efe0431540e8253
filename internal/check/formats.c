/* The list of formats, and the two that are plain tables. */
#include "check/formats.h"

#include "store/output/escape.h"

bool sm_check_sheet_drain(sm_check_sheet *sheet)
{
    if (sheet->status == SM_OK)
        sheet->status = sm_output_drain(sheet->output, sheet->error);
    return sheet->status == SM_OK;
}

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

static void write_csv(sm_check_sheet *sheet)
{
    sm_buf_add_text(sheet->buf,
                    "url,verdict,status,reason,redirect,foundOn,file,line,text,known\n");
    for (size_t i = 0; i < sheet->result->problem_count && sm_check_sheet_drain(sheet); i++) {
        const sm_problem *problem = &sheet->result->problems[i];
        if (problem->place_count == 0)
            add_row(sheet->buf, problem, &(sm_place){0});
        for (size_t j = 0; j < problem->place_count && sm_check_sheet_drain(sheet); j++)
            add_row(sheet->buf, problem, &problem->places[j]);
    }
}

/* The broken and the known are each in order: merged, a renewed baseline has no moved lines. */
static void write_baseline(sm_check_sheet *sheet)
{
    const sm_check_result *result = sheet->result;
    size_t broken = 0;
    size_t known = result->problem_count - result->counts[SM_PROBLEM_KNOWN];
    sm_buf_add_text(sheet->buf, "# Broken links that `sitemapper check --baseline` lets pass\n");
    while (sm_check_sheet_drain(sheet)) {
        bool has_broken = broken < result->counts[SM_PROBLEM_BROKEN];
        bool has_known = known < result->problem_count;
        if (!has_broken && !has_known)
            return;
        if (has_broken && has_known)
            has_broken =
                sm_str_compare(result->problems[broken].url, result->problems[known].url) < 0;
        sm_str url = result->problems[has_broken ? broken++ : known++].url;
        sm_baseline_add_line(&sheet->check->baseline, url, sheet->buf);
        sm_buf_add_char(sheet->buf, '\n');
    }
}

static const sm_check_format formats[] = {
    {"text", .write = sm_check_write_text},
    {"json", ".json", .write = sm_check_write_json},
    {"csv", ".csv", .write = write_csv},
    {"junit", ".xml", .write = sm_check_write_junit},
    {"baseline", .write = write_baseline, .is_all_or_nothing = true},
};

const char *sm_check_format_name(size_t index)
{
    return index < SM_COUNT(formats) ? formats[index].name : NULL;
}

static bool suits(const sm_check_format *format, const sm_check_options *options)
{
    if (options->format)
        return strcmp(format->name, options->format) == 0;
    sm_str extension = sm_str_extension(sm_str_of(options->output));
    return extension.ptr && sm_str_equal_nocase(extension, sm_str_of(format->extension));
}

sm_status sm_check_choose_format(const sm_check_options *options, const sm_check_format **out,
                                 sm_error *error)
{
    for (*out = formats; *out < formats + SM_COUNT(formats); ++*out) {
        if (suits(*out, options))
            return SM_OK;
    }
    *out = formats;
    return options->format
               ? sm_fail(error, SM_ERR_USAGE, "a check has no format '%s'", options->format)
               : SM_OK;
}

static sm_status open_if_complete(sm_check *check, sm_error *error)
{
    if (check->result.ending != SM_END_COMPLETE)
        return sm_fail(error, SM_ERR_LIMIT, "the check is incomplete, so it writes no %s",
                       check->format->name);
    return sm_output_open(&check->output, check->options->output, (sm_list){0}, error);
}

sm_status sm_check_write(sm_check *check, sm_error *error)
{
    if (check->is_concluded && check->options->output && check->format->is_all_or_nothing) {
        sm_status status = open_if_complete(check, error);
        if (status != SM_OK)
            return status;
    }
    if (!check->is_concluded || !check->output.name)
        return sm_fail(error, SM_ERR_USAGE, "the check has no result, or no output to write it to");
    sm_check_sheet sheet = {
        .check = check,
        .result = &check->result,
        .output = &check->output,
        .buf = &check->output.buf,
        .error = error,
    };
    check->format->write(&sheet);
    return sheet.status == SM_OK ? sm_output_close(&check->output, error) : sheet.status;
}
