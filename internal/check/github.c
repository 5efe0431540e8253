/* A check as workflow commands, which GitHub Actions shows beside the lines that they name. */
#include "base/utf8.h"
#include "check/formats.h"

/* `text` is masked, so it has no line break that could begin another command. */
static void add_escaped(sm_buf *buf, sm_str text, const char *special)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr(special, text.ptr[i]))
            sm_buf_printf(buf, "%%%02X", (unsigned)text.ptr[i]);
        else
            sm_buf_add_char(buf, text.ptr[i]);
    }
}

static void add_annotation(sm_buf *buf, const sm_problem *problem, const sm_place *place,
                           sm_buf *words)
{
    sm_buf_add_text(buf, problem->kind == SM_PROBLEM_BROKEN ? "::error title=Broken link"
                                                            : "::warning title=Unverified link");
    if (place && place->file) {
        words->len = 0;
        sm_utf8_add_masked(words, sm_str_of(place->file));
        sm_buf_add_text(buf, ",file=");
        add_escaped(buf, sm_buf_str(words), "%:,");
        sm_buf_printf(buf, ",line=%u", (unsigned)SM_MAX(place->line, 1));
    }
    words->len = 0;
    sm_check_describe_problem(problem, words);
    if (place) {
        sm_buf_add_text(words, "  in ");
        sm_check_describe_place(place, words);
    }
    sm_buf_add_text(buf, "::");
    add_escaped(buf, sm_buf_str(words), "%");
    sm_buf_add_char(buf, '\n');
}

void sm_check_write_github(const sm_check *check, sm_output *out)
{
    const sm_check_result *result = &check->result;
    sm_buf *buf = &out->buf;
    if (result->why_incomplete)
        sm_buf_printf(buf, "::error title=Incomplete check::%s\n", result->why_incomplete);

    /* GitHub shows only the first few, so every target gets one before any gets a second. */
    SM_SCOPED(sm_buf) words = {0};
    size_t count = result->problem_count - result->counts[SM_PROBLEM_KNOWN];
    for (size_t round = 0; round < SM_CHECK_SHOWN_PLACES; round++) {
        for (size_t i = 0; i < count && sm_output_drain(out); i++) {
            const sm_problem *problem = &result->problems[i];
            if (round < problem->place_count)
                add_annotation(buf, problem, &problem->places[round], &words);
            else if (round == 0)
                add_annotation(buf, problem, NULL, &words);
        }
    }
    buf->failed |= words.failed;
}
