/* A diff for a terminal. */
#include "analyse/diff/fields.h"
#include "base/utf8.h"
#include "store/output/output.h"

enum {
    SHOWN_SOURCES = 5,
    SCREENFUL_OF_CHANGES = 20,
};

static const char *const headings[SM_CHANGE_KIND_COUNT] = {
    [SM_CHANGE_ADDED] = "Added",
    [SM_CHANGE_REMOVED] = "Removed",
    [SM_CHANGE_STATUS] = "Status changed",
    [SM_CHANGE_REDIRECT] = "Redirect changed",
    [SM_CHANGE_TITLE] = "Title changed",
    [SM_CHANGE_CANONICAL] = "Canonical changed",
    [SM_CHANGE_BROKEN] = "Newly broken links",
};

/* "404", "timeout" or "200 truncated". */
static void add_outcome(sm_buf *buf, const sm_page_state *state)
{
    if (state->status)
        sm_buf_add_u64(buf, (uint64_t)state->status);
    if (state->error_kind.ptr && !sm_str_equal(state->error_kind, SM_STR("http"))) {
        sm_buf_add_text(buf, state->status ? " " : "");
        sm_utf8_add_defused(buf, state->error_kind);
    }
}

static void add_detail(sm_buf *buf, const char *label, sm_str text)
{
    sm_buf_printf(buf, "\n      %s ", label);
    sm_utf8_add_defused(buf, text.ptr ? text : SM_STR("(none)"));
}

static void add_change(sm_buf *buf, const sm_diff *diff, sm_change_kind kind, size_t index)
{
    sm_change change = sm_diff_change(diff, kind, index);
    bool of_text =
        kind == SM_CHANGE_REDIRECT || kind == SM_CHANGE_TITLE || kind == SM_CHANGE_CANONICAL;
    sm_buf_add_text(buf, "  ");
    if (kind == SM_CHANGE_STATUS) {
        add_outcome(buf, &change.states[SM_DIFF_OLD]);
        sm_buf_add_text(buf, " -> ");
    }
    if (!of_text) {
        add_outcome(buf, &change.states[sm_change_side(kind)]);
        sm_buf_add_text(buf, "  ");
    }
    sm_utf8_add_defused(buf, change.url);
    if (of_text) {
        add_detail(buf, "was", sm_changed_text(kind, &change.states[SM_DIFF_OLD]));
        add_detail(buf, "now", sm_changed_text(kind, &change.states[SM_DIFF_NEW]));
    }
    for (size_t i = 0; i < change.source_count && i < SHOWN_SOURCES; i++)
        add_detail(buf, "on", sm_diff_source(diff, index, i));
    if (change.source_count > SHOWN_SOURCES)
        sm_buf_printf(buf, "\n      and %zu more", change.source_count - SHOWN_SOURCES);
    sm_buf_add_char(buf, '\n');
}

/* One long section must not hide the others. */
static void add_totals_if_long(sm_buf *buf, const sm_diff *diff)
{
    size_t total = 0;
    for (sm_change_kind kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++)
        total += sm_diff_count(diff, kind);
    if (total <= SCREENFUL_OF_CHANGES)
        return;
    sm_buf_add_text(buf, "Totals\n");
    for (sm_change_kind kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        if (sm_diff_count(diff, kind))
            sm_buf_printf(buf, "  %s: %zu\n", headings[kind], sm_diff_count(diff, kind));
    }
    sm_buf_add_char(buf, '\n');
}

sm_status sm_diff_write_text(const sm_diff *diff, const char *output, sm_error *error)
{
    sm_output out = {0};
    sm_status status = sm_output_open(&out, output, sm_diff_crawls(diff), error);
    add_totals_if_long(&out.buf, diff);
    const char *gap = "";
    for (sm_change_kind kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        size_t count = sm_diff_count(diff, kind);
        if (count) {
            sm_buf_printf(&out.buf, "%s%s (%zu)\n", gap, headings[kind], count);
            gap = "\n";
        }
        for (size_t i = 0; i < count && status == SM_OK; i++) {
            add_change(&out.buf, diff, kind, i);
            status = sm_output_drain(&out, error);
        }
    }
    if (status == SM_OK)
        status = sm_output_close(&out, error);
    sm_output_deinit(&out);
    return status;
}
