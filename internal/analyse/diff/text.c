/* A diff for a terminal. */
#include <stdlib.h>

#include "analyse/diff/kinds.h"
#include "base/error.h"
#include "base/url_table.h"
#include "base/utf8.h"
#include "store/output/output.h"

enum {
    SHOWN_SOURCES = 5,
    SCREENFUL_OF_CHANGES = 20,
    SHOWN_EXAMPLES = 3,
    SHOWN_IN_SUMMARY = 50, /* of a kind's changes that are in no group */
    SHOWN_LABEL_BYTES = 60,
};

/* "404", "timeout" or "200 truncated". */
static void add_outcome(sm_buf *buf, const sm_page_state *state)
{
    if (state->status)
        sm_buf_add_u64(buf, (uint64_t)state->status);
    if (state->error_kind.ptr && !sm_str_equal(state->error_kind, SM_STR("http"))) {
        sm_buf_add_text(buf, state->status ? " " : "");
        sm_utf8_add_masked(buf, state->error_kind);
    }
}

static void add_value(sm_buf *buf, sm_str value)
{
    if (!value.ptr)
        sm_buf_add_text(buf, "(none)");
    while (value.len) {
        sm_utf8_add_masked(buf, sm_str_cut(&value, '\0'));
        sm_buf_add_text(buf, value.len ? " | " : "");
    }
}

static void add_detail(sm_buf *buf, const char *label, sm_str value)
{
    sm_buf_printf(buf, "\n      %s ", label);
    add_value(buf, value);
}

static bool shows_values(sm_change_kind kind)
{
    sm_diff_value value = sm_change_kinds[kind].value;
    return value && value != SM_DIFF_STATE && kind != SM_CHANGE_CONTENT;
}

/* What stands before the URL, such as "200 -> 404". */
static void add_verdict(sm_buf *buf, sm_change_kind kind, const sm_change *change)
{
    if (sm_change_kinds[kind].value == SM_DIFF_STATE) {
        sm_buf_printf(buf, "%.*s -> %.*s", SM_STR_ARG(change->values[SM_DIFF_OLD]),
                      SM_STR_ARG(change->values[SM_DIFF_NEW]));
    } else if (kind == SM_CHANGE_STATUS) {
        add_outcome(buf, &change->states[SM_DIFF_OLD]);
        sm_buf_add_text(buf, " -> ");
        add_outcome(buf, &change->states[SM_DIFF_NEW]);
    } else if (!sm_change_kinds[kind].value) {
        add_outcome(buf, &change->states[sm_change_side(kind)]);
    } else if (change->name.ptr) {
        sm_utf8_add_masked(buf, change->name);
    }
}

static void add_change(sm_buf *buf, const sm_diff *diff, sm_change_kind kind, size_t index)
{
    sm_change change = sm_diff_change(diff, kind, index);
    sm_buf_add_text(buf, "  ");
    size_t start = buf->len;
    add_verdict(buf, kind, &change);
    if (kind == SM_CHANGE_CONTENT)
        sm_buf_printf(buf, "%u -> %u words", change.states[SM_DIFF_OLD].words,
                      change.states[SM_DIFF_NEW].words);
    sm_buf_add_text(buf, buf->len > start ? "  " : "");
    sm_utf8_add_masked(buf, change.url);
    if (shows_values(kind)) {
        add_detail(buf, "was", change.values[SM_DIFF_OLD]);
        add_detail(buf, "now", change.values[SM_DIFF_NEW]);
    }
    for (size_t i = 0; i < change.source_count && i < SHOWN_SOURCES; i++)
        add_detail(buf, "on", sm_diff_source(diff, index, i));
    if (change.source_count > SHOWN_SOURCES)
        sm_buf_printf(buf, "\n      and %zu more", change.source_count - SHOWN_SOURCES);
    sm_buf_add_char(buf, '\n');
}

static bool is_in_word(sm_str text, size_t at)
{
    return at < text.len && (sm_is_alnum(text.ptr[at]) || (text.ptr[at] & 0x80));
}

static bool splits_word(sm_str text, size_t at)
{
    return at && is_in_word(text, at - 1) && is_in_word(text, at);
}

/* Removes the words that both texts begin or end with. */
static void trim_common_words(sm_str *a, sm_str *b)
{
    size_t head = 0;
    while (head < SM_MIN(a->len, b->len) && a->ptr[head] == b->ptr[head])
        head++;
    while (splits_word(*a, head) || splits_word(*b, head))
        head--;
    *a = sm_str_drop(*a, head);
    *b = sm_str_drop(*b, head);
    size_t tail = 0;
    while (tail < SM_MIN(a->len, b->len) && a->ptr[a->len - tail - 1] == b->ptr[b->len - tail - 1])
        tail++;
    while (splits_word(*a, a->len - tail) || splits_word(*b, b->len - tail))
        tail--;
    a->len -= tail;
    b->len -= tail;
}

static void add_quoted(sm_buf *buf, sm_str text)
{
    sm_str shown = sm_utf8_take(text, SHOWN_LABEL_BYTES);
    sm_buf_add_char(buf, '"');
    add_value(buf, shown);
    sm_buf_add_text(buf, shown.len < text.len ? "...\"" : "\"");
}

/* Says what changed and not where, so it is the same for every page of a site-wide change. */
static void add_label(sm_buf *buf, sm_change_kind kind, const sm_change *change)
{
    add_verdict(buf, kind, change);
    if (!shows_values(kind))
        return;
    sm_str was = change->values[SM_DIFF_OLD];
    sm_str now = change->values[SM_DIFF_NEW];
    sm_buf_add_text(buf, buf->len ? " " : "");
    if (!was.ptr || !now.ptr) {
        sm_buf_add_text(buf, was.ptr ? "lost" : "gained");
        return;
    }
    trim_common_words(&was, &now);
    add_quoted(buf, was);
    sm_buf_add_text(buf, " -> ");
    add_quoted(buf, now);
}

/* The changes of one kind that have the same label. */
typedef struct group {
    size_t count;
    size_t examples[SHOWN_EXAMPLES];
} group;

/* Fills `labels`, and gives each change's row there. */
static void find_groups(const sm_diff *diff, sm_change_kind kind, sm_url_table *labels,
                        uint32_t *ids)
{
    SM_SCOPED(sm_buf) label = {0};
    for (size_t i = 0; i < sm_diff_count(diff, kind); i++) {
        sm_change change = sm_diff_change(diff, kind, i);
        label.len = 0;
        add_label(&label, kind, &change);
        ids[i] = sm_url_table_add(labels, sm_buf_str(&label));
        if (ids[i] == SM_NO_URL)
            break;
        group *found = sm_url_table_row(labels, ids[i]);
        if (found->count < SHOWN_EXAMPLES)
            found->examples[found->count] = i;
        found->count++;
    }
    labels->rows.failed |= label.failed;
}

static void add_group(sm_buf *buf, const sm_diff *diff, sm_change_kind kind, sm_str label,
                      const group *shared)
{
    sm_buf_printf(buf, "  %zu URLs%s%.*s, such as\n", shared->count, label.len ? ": " : "",
                  SM_STR_ARG(label));
    for (size_t i = 0; i < SHOWN_EXAMPLES; i++) {
        sm_buf_add_text(buf, "  ");
        add_change(buf, diff, kind, shared->examples[i]);
    }
}

static void add_groups_and_rest(sm_buf *buf, const sm_diff *diff, sm_change_kind kind,
                                const sm_url_table *labels, const uint32_t *ids)
{
    const group *groups = sm_url_table_row(labels, 0);
    for (uint32_t id = 0; id < sm_url_table_count(labels); id++) {
        if (groups[id].count > SCREENFUL_OF_CHANGES)
            add_group(buf, diff, kind, sm_url_table_url(labels, id), &groups[id]);
    }
    size_t others = 0;
    for (size_t i = 0; i < sm_diff_count(diff, kind); i++) {
        if (groups[ids[i]].count <= SCREENFUL_OF_CHANGES && others++ < SHOWN_IN_SUMMARY)
            add_change(buf, diff, kind, i);
    }
    if (others > SHOWN_IN_SUMMARY)
        sm_buf_printf(buf, "  and %zu more (see --all)\n", others - SHOWN_IN_SUMMARY);
}

static void add_summary(sm_buf *buf, const sm_diff *diff, sm_change_kind kind)
{
    static const group no_changes;
    SM_SCOPED(sm_url_table) labels = SM_URL_TABLE(no_changes);
    uint32_t *ids = calloc(sm_diff_count(diff, kind), sizeof *ids);
    if (ids)
        find_groups(diff, kind, &labels, ids);
    buf->failed |= !ids || sm_url_table_failed(&labels);
    if (!buf->failed)
        add_groups_and_rest(buf, diff, kind, &labels, ids);
    free(ids);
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
    for (size_t place = 0; place < SM_CHANGE_KIND_COUNT; place++) {
        sm_change_kind kind = sm_change_order[place];
        if (sm_diff_count(diff, kind))
            sm_buf_printf(buf, "  %s: %zu\n", sm_change_kinds[kind].heading,
                          sm_diff_count(diff, kind));
    }
    sm_buf_add_char(buf, '\n');
}

static sm_status write_sections(const sm_diff *diff, const char *output, bool in_full,
                                sm_error *error)
{
    sm_output out = {0};
    sm_status status = sm_output_open(&out, output, sm_diff_crawls(diff), error);
    if (status != SM_OK)
        return status;
    add_totals_if_long(&out.buf, diff);
    const char *gap = "";
    for (size_t place = 0; place < SM_CHANGE_KIND_COUNT; place++) {
        sm_change_kind kind = sm_change_order[place];
        size_t count = sm_diff_count(diff, kind);
        if (!count)
            continue;
        sm_buf_printf(&out.buf, "%s%s (%zu)\n", gap, sm_change_kinds[kind].heading, count);
        gap = "\n";
        for (size_t i = 0; in_full && i < count && sm_output_drain(&out); i++)
            add_change(&out.buf, diff, kind, i);
        if (!in_full)
            add_summary(&out.buf, diff, kind);
    }
    return sm_output_close(&out, sm_diff_worse_stats(diff), error);
}

sm_status sm_diff_write_text(const sm_diff *diff, const char *output, sm_error *error)
{
    return write_sections(diff, output, true, error);
}

sm_status sm_diff_write_summary(const sm_diff *diff, const char *output, sm_error *error)
{
    return write_sections(diff, output, false, error);
}
