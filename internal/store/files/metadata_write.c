#include <inttypes.h>
#include <time.h>

#include "base/hash.h"
#include "base/json.h"
#include "config/settings.h"
#include "sitemapper/store.h"
#include "store/files/metadata.h"
#include "store/files/metadata_keys.h"
#include "store/record/schema.h"

static void add_key(sm_buf *out, const char *key)
{
    sm_buf_printf(out, ",\n  \"%s\": ", key);
}

static void add_text(sm_buf *out, const char *key, const char *text)
{
    add_key(out, key);
    sm_json_add_string(out, sm_str_of(text));
}

static void add_list(sm_buf *out, const char *key, sm_list list)
{
    add_key(out, key);
    sm_buf_add_char(out, '[');
    for (size_t i = 0; i < list.count; i++) {
        sm_buf_add_text(out, i ? ", " : "");
        sm_json_add_string(out, sm_str_of(list.items[i]));
    }
    sm_buf_add_char(out, ']');
}

static void add_extra_keys(sm_buf *out, unsigned extras)
{
    add_key(out, "extraKeys");
    sm_buf_add_char(out, '[');
    size_t count = 0;
    for (const sm_field *field = sm_page_schema->inner; field->type; field++) {
        if (extras & field->group)
            sm_buf_printf(out, "%s\"%s\"", count++ ? ", " : "", field->key.ptr);
    }
    sm_buf_add_char(out, ']');
}

static uint64_t scope_id_of(sm_list start_urls, const sm_config *config, bool *failed)
{
    SM_SCOPED(sm_buf) scope = {0};
    add_list(&scope, "startUrls", start_urls);
    sm_settings_add_scope_json(config, &scope);
    *failed |= scope.failed;
    return sm_hash(sm_buf_str(&scope));
}

void sm_metadata_now(char text[SM_TIME_TEXT_BYTES])
{
    time_t now = time(NULL);
    struct tm parts;
    strftime(text, SM_TIME_TEXT_BYTES, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
}

static void add_counters(sm_buf *out, const sm_stats *stats)
{
    add_key(out, "counters");
    if (stats->ending == SM_END_RUNNING) {
        sm_buf_add_text(out, "null");
        return;
    }
    sm_buf_add_text(out, "{\n");
    for (size_t i = 0; i < SM_COUNT(counters); i++) {
        const uint64_t *value = (const uint64_t *)((const char *)stats + counters[i].offset);
        sm_buf_printf(out, "    \"%s\": %" PRIu64 ",\n", counters[i].key, *value);
    }
    if (stats->shared_pages)
        sm_buf_printf(out,
                      "    \"sharedPages\": %" PRIu64 ",\n    \"sharedErrors\": %" PRIu64 ",\n",
                      stats->shared_pages, stats->shared_errors);
    const char *before = "    \"skipped\": {";
    for (sm_skip_reason reason = SM_SKIP_NONE + 1; reason < SM_SKIP_REASON_COUNT; reason++) {
        sm_buf_printf(out, "%s\"%s\": %" PRIu64, before, sm_skip_reason_name(reason),
                      stats->skipped[reason]);
        before = ", ";
    }
    sm_buf_add_text(out, "}\n  }");
}

static void add_changes(sm_buf *out, const sm_changes *since)
{
    if (!since->is_known)
        return;
    add_key(out, "since");
    sm_buf_printf(out,
                  "{\"unchanged\": %" PRIu64 ", \"changed\": %" PRIu64 ", \"new\": %" PRIu64
                  ", \"gone\": %" PRIu64 ", \"bytesSaved\": %" PRIu64
                  ", \"requestsSaved\": %" PRIu64 "}",
                  since->unchanged, since->changed, since->added, since->gone, since->bytes_saved,
                  since->requests_saved);
}

static void add_families(sm_buf *out, const sm_stats *stats)
{
    add_key(out, "families");
    sm_buf_add_char(out, '[');
    for (size_t i = 0; i < stats->family_count; i++) {
        sm_buf_add_text(out, i ? ",\n    {" : "\n    {");
        for (size_t j = 0; j < SM_COUNT(family_fields); j++) {
            const void *value = (const char *)&stats->families[i] + family_fields[j].offset;
            sm_buf_printf(out, "%s\"%s\": ", j ? ", " : "", family_fields[j].key);
            if (family_fields[j].is_text)
                sm_json_add_string(out, sm_str_of(*(const char *const *)value));
            else
                sm_buf_add_u64(out, *(const uint64_t *)value);
        }
        sm_buf_add_char(out, '}');
    }
    sm_buf_add_text(out, stats->family_count ? "\n  ]" : "]");
}

void sm_metadata_add(sm_buf *out, const sm_metadata *metadata, const sm_config *config)
{
    /* First, so that a long list of start URLs is not held once more. */
    uint64_t scope_id = scope_id_of(metadata->info.start_urls, config, &out->failed);
    char now[SM_TIME_TEXT_BYTES];
    sm_metadata_now(now);
    sm_buf_printf(out, "{\n  \"formatVersion\": %d", SM_FORMAT_VERSION);
    add_text(out, "generator", GENERATOR);
    add_list(out, "startUrls", metadata->info.start_urls);
    add_key(out, "settings");
    sm_settings_add_json(config, out);
    add_key(out, "scopeId");
    sm_buf_printf(out, "\"%016" PRIx64 "\"", scope_id);
    if (metadata->access_id)
        add_text(out, "accessId", metadata->access_id);
    add_key(out, "compressed");
    sm_buf_add_text(out, metadata->compressed ? "true" : "false");
    add_extra_keys(out, metadata->info.extras);
    add_list(out, "extractNames", metadata->info.extract_names);
    add_text(out, "startedAt", metadata->started_at);
    add_text(out, "updatedAt", now);
    add_text(out, "ending", sm_ending_name(metadata->stats.ending));
    add_counters(out, &metadata->stats);
    add_changes(out, &metadata->stats.since);
    add_families(out, &metadata->stats);
    sm_buf_add_text(out, "\n}\n");
}
