#include "store/manifest.h"

#include <inttypes.h>
#include <time.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/json.h"
#include "config/settings.h"
#include "sitemapper/store.h"
#include "store/record/schema.h"

#define GENERATOR "sitemapper/" SM_VERSION

static const struct {
    const char *key;
    size_t offset;
} counters[] = {
    {"discovered", offsetof(sm_stats, discovered)},
    {"crawled", offsetof(sm_stats, crawled)},
    {"errors", offsetof(sm_stats, errors)},
    {"resumed", offsetof(sm_stats, resumed)},
    {"queued", offsetof(sm_stats, queued)},
    {"queuePeak", offsetof(sm_stats, queue_peak)},
    {"inFlightPeak", offsetof(sm_stats, in_flight_peak)},
    {"bytesReceived", offsetof(sm_stats, bytes_received)},
    {"elapsedMs", offsetof(sm_stats, elapsed_ms)},
};

static const struct {
    const char *key;
    size_t offset;
    bool is_text;
} family_fields[] = {
    {"pattern", offsetof(sm_family, pattern), true},
    {"example", offsetof(sm_family, example), true},
    {"requests", offsetof(sm_family, requests), false},
    {"newPages", offsetof(sm_family, new_pages), false},
    {"ledTo", offsetof(sm_family, led_to), false},
    {"skipped", offsetof(sm_family, skipped), false},
    {"evidence", offsetof(sm_family, evidence), true},
};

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

static void add_scope_id(sm_buf *out, sm_list start_urls, const sm_config *config)
{
    sm_buf scope = {0};
    add_list(&scope, "startUrls", start_urls);
    sm_settings_add_scope_json(config, &scope);
    add_key(out, "scopeId");
    sm_buf_printf(out, "\"%016" PRIx64 "\"", sm_hash(sm_buf_str(&scope)));
    out->failed |= scope.failed;
    sm_buf_deinit(&scope);
}

void sm_manifest_now(char text[SM_TIME_TEXT_BYTES])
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
        sm_buf_printf(out, "    \"sharedPages\": %" PRIu64 ",\n", stats->shared_pages);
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

void sm_manifest_add(sm_buf *out, const sm_manifest *manifest, const sm_config *config)
{
    char now[SM_TIME_TEXT_BYTES];
    sm_manifest_now(now);
    sm_buf_printf(out, "{\n  \"formatVersion\": %d", SM_FORMAT_VERSION);
    add_text(out, "generator", GENERATOR);
    add_list(out, "startUrls", manifest->info.start_urls);
    add_key(out, "settings");
    sm_settings_add_json(config, out);
    add_scope_id(out, manifest->info.start_urls, config);
    if (manifest->access_id)
        add_text(out, "accessId", manifest->access_id);
    add_key(out, "compressed");
    sm_buf_add_text(out, manifest->compressed ? "true" : "false");
    add_extra_keys(out, manifest->info.extras);
    add_list(out, "extractNames", manifest->info.extract_names);
    add_text(out, "startedAt", manifest->started_at);
    add_text(out, "updatedAt", now);
    add_text(out, "ending", sm_ending_name(manifest->stats.ending));
    add_counters(out, &manifest->stats);
    add_changes(out, &manifest->stats.since);
    add_families(out, &manifest->stats);
    sm_buf_add_text(out, "\n}\n");
}

bool sm_manifest_is_ours(sm_str text)
{
    return sm_str_contains(text, SM_STR("\"formatVersion\"")) &&
           (sm_str_contains(text, SM_STR("\"sitemapper")) ||
            sm_str_contains(text, SM_STR("\"startUrls\"")));
}

static uint64_t count_of(yajl_val object, const char *key)
{
    yajl_val value = sm_json_get(object, key, yajl_t_number);
    uint64_t count = 0;
    if (value)
        sm_schema_store_number(SM_VALUE_U64, sm_str_of(value->u.number.r), &count);
    return count;
}

/* False if the member is there and is no list of strings. */
static bool read_list(sm_manifest *manifest, const char *key, sm_list *out)
{
    yajl_val array = sm_json_get(manifest->tree, key, yajl_t_any);
    if (!YAJL_IS_ARRAY(array))
        return !array;
    size_t count = array->u.array.len;
    const char **items = sm_arena_alloc(&manifest->arena, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = YAJL_GET_STRING(array->u.array.values[i]);
        if (!items[i])
            return false;
    }
    *out = (sm_list){items, items ? count : 0};
    return true;
}

static unsigned extras_of(sm_list keys)
{
    unsigned extras = 0;
    for (size_t i = 0; i < keys.count; i++) {
        const sm_field *field = sm_schema_member(sm_page_schema, sm_str_of(keys.items[i]));
        extras |= field ? field->group : 0;
    }
    return extras;
}

static sm_stats stats_of(yajl_val tree)
{
    sm_stats stats = {.ending = SM_END_RUNNING};
    sm_str name = sm_json_text(tree, "ending");
    for (sm_ending ending = 0; ending < SM_ENDING_COUNT; ending++) {
        if (sm_str_equal(name, sm_str_of(sm_ending_name(ending))))
            stats.ending = ending;
    }
    yajl_val values = sm_json_get(tree, "counters", yajl_t_object);
    for (size_t i = 0; i < SM_COUNT(counters); i++)
        *(uint64_t *)((char *)&stats + counters[i].offset) = count_of(values, counters[i].key);
    stats.shared_pages = count_of(values, "sharedPages");
    yajl_val skipped = sm_json_get(values, "skipped", yajl_t_object);
    for (sm_skip_reason reason = SM_SKIP_NONE + 1; reason < SM_SKIP_REASON_COUNT; reason++)
        stats.skipped[reason] = count_of(skipped, sm_skip_reason_name(reason));
    return stats;
}

/* Passes over an item without a pattern. */
static void read_families(sm_manifest *manifest)
{
    yajl_val array = sm_json_get(manifest->tree, "families", yajl_t_array);
    size_t count = array ? array->u.array.len : 0;
    sm_family *families = count ? sm_arena_alloc(&manifest->arena, count, sizeof *families) : NULL;
    manifest->stats.families = families;
    for (size_t i = 0; families && i < count; i++) {
        sm_family *family = &families[manifest->stats.family_count];
        for (size_t j = 0; j < SM_COUNT(family_fields); j++) {
            void *value = (char *)family + family_fields[j].offset;
            if (family_fields[j].is_text)
                *(const char **)value =
                    sm_json_text(array->u.array.values[i], family_fields[j].key).ptr;
            else
                *(uint64_t *)value = count_of(array->u.array.values[i], family_fields[j].key);
        }
        manifest->stats.family_count += family->pattern != NULL;
    }
}

static sm_status read_tree(sm_manifest *manifest, const char *path, sm_error *error)
{
    yajl_val tree = manifest->tree;
    uint64_t version = count_of(tree, "formatVersion");
    if (!version)
        return sm_fail(error, SM_ERR_FORMAT, "%s has no formatVersion, so it describes no crawl",
                       path);
    if (version > SM_FORMAT_VERSION)
        return sm_fail(error, SM_ERR_FORMAT,
                       "%s has formatVersion %" PRIu64 ", and this sitemapper reads up to %d: "
                       "open it with a newer version",
                       path, version, SM_FORMAT_VERSION);

    sm_list keys = {0};
    if (!read_list(manifest, "startUrls", &manifest->info.start_urls) ||
        !read_list(manifest, "extractNames", &manifest->info.extract_names) ||
        !read_list(manifest, "extraKeys", &keys))
        return sm_fail(error, SM_ERR_FORMAT,
                       "%s: startUrls, extractNames and extraKeys should be arrays of strings",
                       path);
    manifest->info.extras = extras_of(keys);
    manifest->stats = stats_of(tree);
    read_families(manifest);
    manifest->compressed = sm_json_get(tree, "compressed", yajl_t_true);
    manifest->is_of_this_version = sm_str_equal(sm_json_text(tree, "generator"), SM_STR(GENERATOR));
    manifest->started_at = sm_json_text(tree, "startedAt").ptr;
    manifest->scope_id = sm_json_text(tree, "scopeId").ptr;
    manifest->access_id = sm_json_text(tree, "accessId").ptr;
    manifest->settings = sm_json_get(tree, "settings", yajl_t_object);
    manifest->is_shared = sm_json_get(manifest->settings, "redis", yajl_t_any);
    return manifest->arena.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_manifest_parse(const char *text, const char *path, sm_manifest *out, sm_error *error)
{
    *out = (sm_manifest){0};
    sm_status status = sm_json_check(sm_str_of(text), path, error);
    if (status != SM_OK)
        return status;
    out->tree = yajl_tree_parse(text, NULL, 0);
    return out->tree ? read_tree(out, path, error) : sm_fail_memory(error);
}

void sm_manifest_deinit(sm_manifest *manifest)
{
    yajl_tree_free(manifest->tree);
    sm_arena_deinit(&manifest->arena);
    *manifest = (sm_manifest){0};
}
