/* A diff as one JSON document, with a change on each line. */
#include "base/json.h"

#include <inttypes.h>

#include "analyse/diff/kinds.h"
#include "store/output/output.h"

static void add_text(sm_buf *buf, const char *key, sm_str text)
{
    sm_buf_printf(buf, ",\"%s\":", key);
    sm_json_add_string(buf, text);
}

static void add_outcome(sm_buf *buf, const char *status_key, const char *error_key,
                        const sm_page_state *state)
{
    if (state->status)
        sm_buf_printf(buf, ",\"%s\":%d", status_key, state->status);
    else
        add_text(buf, status_key, SM_ABSENT);
    add_text(buf, error_key, state->error_kind);
}

static void add_list(sm_buf *buf, const char *key, sm_str items)
{
    sm_buf_printf(buf, ",\"%s\":[", key);
    while (items.len) {
        sm_json_add_string(buf, sm_str_cut(&items, '\0'));
        sm_buf_add_text(buf, items.len ? "," : "");
    }
    sm_buf_add_char(buf, ']');
}

static void add_values(sm_buf *buf, sm_change_kind kind, const sm_change *change)
{
    static const char *const keys[SM_DIFF_SIDE_COUNT] = {"old", "new"};
    if (change->name.ptr)
        add_text(buf, "name", change->name);
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT; side++) {
        sm_str value = change->values[side];
        if (kind == SM_CHANGE_INDEXABLE) {
            bool indexable = sm_str_equal(value, SM_STR(SM_INDEXABLE));
            sm_buf_printf(buf, ",\"%s\":%s", keys[side], indexable ? "true" : "false");
            if (!indexable)
                add_text(buf, "reason", value);
        } else if (sm_change_kinds[kind].value == SM_DIFF_LIST) {
            add_list(buf, keys[side], value);
        } else {
            add_text(buf, keys[side], value);
        }
        if (kind == SM_CHANGE_CONTENT)
            sm_buf_printf(buf, ",\"%sWords\":%" PRIu32, keys[side], change->states[side].words);
    }
}

static void add_fields(sm_buf *buf, sm_change_kind kind, const sm_change *change)
{
    if (sm_change_kinds[kind].value) {
        add_values(buf, kind, change);
    } else if (kind == SM_CHANGE_STATUS) {
        add_outcome(buf, "old", "oldError", &change->states[SM_DIFF_OLD]);
        add_outcome(buf, "new", "newError", &change->states[SM_DIFF_NEW]);
    } else {
        add_outcome(buf, "status", "error", &change->states[sm_change_side(kind)]);
    }
}

static void add_change(sm_buf *buf, const sm_diff *diff, sm_change_kind kind, size_t index)
{
    sm_change change = sm_diff_change(diff, kind, index);
    sm_buf_add_text(buf, index ? ",\n  {\"url\":" : "\n  {\"url\":");
    sm_json_add_string(buf, change.url);
    add_fields(buf, kind, &change);
    for (size_t i = 0; i < change.source_count; i++) {
        sm_buf_add_text(buf, i ? "," : ",\"foundOn\":[");
        sm_json_add_string(buf, sm_diff_source(diff, index, i));
    }
    sm_buf_add_text(buf, change.source_count ? "]}" : "}");
}

static void add_side(sm_buf *buf, const char *key, const sm_stats *stats)
{
    sm_buf_printf(buf, ",\n \"%s\":{\"pages\":%" PRIu64 ",\"complete\":%s,\"ending\":\"%s\"}", key,
                  stats->crawled, sm_stats_are_complete(stats) ? "true" : "false",
                  sm_ending_name(stats->ending));
}

sm_status sm_diff_write_json(const sm_diff *diff, const char *output, sm_error *error)
{
    sm_output out = {0};
    sm_status status = sm_output_open(&out, output, sm_diff_crawls(diff), error);
    if (status != SM_OK)
        return status;
    sm_buf_printf(&out.buf, "{\"changed\":%s", sm_diff_is_empty(diff) ? "false" : "true");
    add_side(&out.buf, "old", sm_diff_stats(diff, SM_DIFF_OLD));
    add_side(&out.buf, "new", sm_diff_stats(diff, SM_DIFF_NEW));
    sm_buf_add_text(&out.buf, ",\n \"notes\":[");
    for (size_t i = 0; sm_diff_note(diff, i); i++) {
        sm_buf_add_text(&out.buf, i ? "," : "");
        sm_json_add_string(&out.buf, sm_str_of(sm_diff_note(diff, i)));
    }
    sm_buf_add_char(&out.buf, ']');
    for (size_t place = 0; place < SM_CHANGE_KIND_COUNT; place++) {
        sm_change_kind kind = sm_change_order[place];
        sm_buf_printf(&out.buf, ",\n \"%s\":[", sm_change_kinds[kind].key);
        for (size_t i = 0; i < sm_diff_count(diff, kind) && sm_output_drain(&out); i++)
            add_change(&out.buf, diff, kind, i);
        sm_buf_add_char(&out.buf, ']');
    }
    sm_buf_add_text(&out.buf, "}\n");
    return sm_output_close(&out, sm_diff_worse_stats(diff), error);
}
