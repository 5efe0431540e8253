/* A check as one JSON document, with a problem on each line. */
#include "base/json.h"

#include <inttypes.h>

#include "check/formats.h"

static void add_text(sm_buf *buf, const char *opening, sm_str text)
{
    sm_buf_add_text(buf, opening);
    sm_json_add_string(buf, text);
}

static void add_number(sm_buf *buf, const char *opening, uint64_t number)
{
    sm_buf_add_text(buf, opening);
    if (number)
        sm_buf_add_u64(buf, number);
    else
        sm_buf_add_text(buf, "null");
}

static void add_places(sm_output *out, const sm_place *places, size_t count)
{
    sm_buf *buf = &out->buf;
    sm_buf_add_text(buf, ",\"foundOn\":[");
    for (size_t i = 0; i < count && sm_output_drain(out); i++) {
        if (i == 0 || strcmp(places[i].page, places[i - 1].page) != 0)
            add_text(buf, i ? "," : "", sm_str_of(places[i].page));
    }
    sm_buf_add_text(buf, "],\"references\":[");
    for (size_t i = 0; i < count && sm_output_drain(out); i++) {
        add_text(buf, i ? ",{\"page\":" : "{\"page\":", sm_str_of(places[i].page));
        add_text(buf, ",\"file\":", sm_str_of(places[i].file));
        add_number(buf, ",\"line\":", places[i].line);
        add_text(buf, ",\"text\":", sm_str_of(places[i].text));
        sm_buf_add_char(buf, '}');
    }
    sm_buf_add_char(buf, ']');
}

static void add_problems(const sm_check *check, sm_output *out, const char *key, size_t first,
                         size_t end)
{
    sm_buf *buf = &out->buf;
    sm_buf_printf(buf, ",\n \"%s\":[", key);
    for (size_t i = first; i < end && sm_output_drain(out); i++) {
        const sm_problem *problem = &check->result.problems[i];
        add_text(buf, i > first ? ",\n  {\"url\":" : "\n  {\"url\":", problem->url);
        add_text(buf, ",\"verdict\":", sm_str_of(sm_problem_verdict(problem)));
        add_number(buf, ",\"status\":", (uint64_t)problem->status);
        add_text(buf, ",\"reason\":", problem->reason);
        add_text(buf, ",\"redirect\":", problem->redirect);
        add_places(out, problem->places, problem->place_count);
        sm_buf_add_char(buf, '}');
    }
    sm_buf_add_char(buf, ']');
}

static void add_redirects(const sm_check *check, sm_output *out)
{
    sm_buf *buf = &out->buf;
    sm_buf_add_text(buf, ",\n \"redirects\":[");
    for (size_t i = 0; i < check->result.redirect_count && sm_output_drain(out); i++) {
        const sm_redirect_row *row = &check->result.redirects[i];
        add_number(buf, i ? ",\n  {\"line\":" : "\n  {\"line\":", row->line);
        add_text(buf, ",\"url\":", row->url);
        add_text(buf, ",\"expected\":", row->expected);
        add_text(buf, ",\"end\":", row->end);
        add_number(buf, ",\"status\":", (uint64_t)row->status);
        sm_buf_printf(buf, ",\"hops\":%d,\"verdict\":\"%s\"", row->hops,
                      sm_redirect_verdict_name(row->verdict));
        add_text(buf, ",\"reason\":", row->reason);
        sm_buf_add_char(buf, '}');
    }
    sm_buf_add_char(buf, ']');
}

void sm_check_write_json(const sm_check *check, sm_output *out)
{
    const sm_check_result *result = &check->result;
    sm_buf_printf(&out->buf,
                  "{\"complete\":%s,\"ending\":\"%s\",\"checked\":%" PRIu64
                  ",\"unchecked\":%" PRIu64 ",\"broken\":%zu,\"unverified\":%zu",
                  result->why_incomplete ? "false" : "true", sm_ending_name(result->ending),
                  result->checked, result->unchecked, result->counts[SM_PROBLEM_BROKEN],
                  result->counts[SM_PROBLEM_UNVERIFIED]);
    sm_buf_add_text(&out->buf, ",\"notes\":");
    sm_json_add_strings(&out->buf, result->notes, result->note_count);
    size_t first_known = result->problem_count - result->counts[SM_PROBLEM_KNOWN];
    add_problems(check, out, "problems", 0, first_known);
    add_problems(check, out, "known", first_known, result->problem_count);
    if (result->redirect_count)
        add_redirects(check, out);
    sm_buf_add_text(&out->buf, "}\n");
}
