#include <inttypes.h>

#include "base/error.h"
#include "base/json.h"
#include "sitemapper/store.h"
#include "store/files/metadata.h"
#include "store/files/metadata_keys.h"
#include "store/record/schema.h"

bool sm_metadata_is_ours(sm_str text)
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
static bool read_list(sm_metadata *metadata, const char *key, sm_list *out)
{
    yajl_val array = sm_json_get(metadata->tree, key, yajl_t_any);
    if (!YAJL_IS_ARRAY(array))
        return !array;
    size_t count = array->u.array.len;
    const char **items = sm_arena_alloc(&metadata->arena, count, sizeof *items);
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
    stats.shared_errors = count_of(values, "sharedErrors");
    yajl_val skipped = sm_json_get(values, "skipped", yajl_t_object);
    for (sm_skip_reason reason = SM_SKIP_NONE + 1; reason < SM_SKIP_REASON_COUNT; reason++)
        stats.skipped[reason] = count_of(skipped, sm_skip_reason_name(reason));
    return stats;
}

/* Passes over an item without a pattern. */
static void read_families(sm_metadata *metadata)
{
    yajl_val array = sm_json_get(metadata->tree, "families", yajl_t_array);
    size_t count = array ? array->u.array.len : 0;
    sm_family *families = count ? sm_arena_alloc(&metadata->arena, count, sizeof *families) : NULL;
    metadata->stats.families = families;
    for (size_t i = 0; families && i < count; i++) {
        sm_family *family = &families[metadata->stats.family_count];
        for (size_t j = 0; j < SM_COUNT(family_fields); j++) {
            void *value = (char *)family + family_fields[j].offset;
            if (family_fields[j].is_text)
                *(const char **)value =
                    sm_json_text(array->u.array.values[i], family_fields[j].key).ptr;
            else
                *(uint64_t *)value = count_of(array->u.array.values[i], family_fields[j].key);
        }
        metadata->stats.family_count += family->pattern != NULL;
    }
}

static sm_status read_tree(sm_metadata *metadata, const char *path, sm_error *error)
{
    yajl_val tree = metadata->tree;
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
    if (!read_list(metadata, "startUrls", &metadata->info.start_urls) ||
        !read_list(metadata, "extractNames", &metadata->info.extract_names) ||
        !read_list(metadata, "extraKeys", &keys))
        return sm_fail(error, SM_ERR_FORMAT,
                       "%s: startUrls, extractNames and extraKeys should be arrays of strings",
                       path);
    metadata->info.extras = extras_of(keys);
    metadata->stats = stats_of(tree);
    read_families(metadata);
    metadata->compressed = sm_json_get(tree, "compressed", yajl_t_true);
    metadata->is_of_this_version = sm_str_equal(sm_json_text(tree, "generator"), SM_STR(GENERATOR));
    metadata->started_at = sm_json_text(tree, "startedAt").ptr;
    metadata->scope_id = sm_json_text(tree, "scopeId").ptr;
    metadata->access_id = sm_json_text(tree, "accessId").ptr;
    metadata->settings = sm_json_get(tree, "settings", yajl_t_object);
    metadata->is_shared = sm_json_get(metadata->settings, "redis", yajl_t_any);
    return metadata->arena.failed ? sm_fail_memory(error) : SM_OK;
}

sm_status sm_metadata_parse(const char *text, const char *path, sm_metadata *out, sm_error *error)
{
    *out = (sm_metadata){0};
    sm_status status = sm_json_parse(text, path, &out->tree, error);
    return status == SM_OK ? read_tree(out, path, error) : status;
}

void sm_metadata_deinit(sm_metadata *metadata)
{
    yajl_tree_free(metadata->tree);
    sm_arena_deinit(&metadata->arena);
    *metadata = (sm_metadata){0};
}
