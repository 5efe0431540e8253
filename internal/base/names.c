/* The names of public enumerations, as stored crawls spell them, and their words in messages. */
#include "sitemapper/stats.h"

const char *sm_link_type_name(sm_link_type type)
{
    static const char *const names[SM_LINK_TYPE_COUNT] = {
        [SM_LINK_INTERNAL] = "internal", [SM_LINK_INTERNAL_FILE] = "internal_file",
        [SM_LINK_EXTERNAL] = "external", [SM_LINK_EXTERNAL_FILE] = "external_file",
        [SM_LINK_MAILTO] = "mailto",     [SM_LINK_TEL] = "tel",
        [SM_LINK_OTHER] = "other",       [SM_LINK_INVALID] = "invalid",
    };
    return names[type];
}

const char *sm_resource_name(sm_resource resource)
{
    static const char *const names[SM_RESOURCE_COUNT] = {
        [SM_RESOURCE_ANY] = "any",           [SM_RESOURCE_STYLE] = "style",
        [SM_RESOURCE_SCRIPT] = "script",     [SM_RESOURCE_IMAGE] = "image",
        [SM_RESOURCE_MEDIA] = "media",       [SM_RESOURCE_FEED] = "feed",
        [SM_RESOURCE_MANIFEST] = "manifest",
    };
    return names[resource];
}

const char *sm_skip_reason_name(sm_skip_reason reason)
{
    static const char *const names[SM_SKIP_REASON_COUNT] = {
        [SM_SKIP_NONE] = "none",     [SM_SKIP_ROBOTS] = "robots", [SM_SKIP_DEPTH] = "depth",
        [SM_SKIP_FILTER] = "filter", [SM_SKIP_TRAP] = "trap",     [SM_SKIP_ACTION] = "action",
        [SM_SKIP_LIMIT] = "limit",
    };
    return names[reason];
}

const char *sm_seed_kind_name(sm_seed_kind kind)
{
    static const char *const names[SM_SEED_KIND_COUNT] = {
        [SM_SEED_START] = "start",
        [SM_SEED_HOST] = "host",
        [SM_SEED_ENTRY] = "entry",
        [SM_SEED_SITEMAP] = "sitemap",
        [SM_SEED_SITEMAP_DONE] = "sitemap_done",
        [SM_SEED_COOKIE_WALL] = "cookie_wall",
        [SM_SEED_PRIVATE] = "private",
        [SM_SEED_PUBLIC] = "public",
    };
    return names[kind];
}

const char *sm_ending_name(sm_ending ending)
{
    static const char *const names[SM_ENDING_COUNT] = {
        [SM_END_RUNNING] = "running",
        [SM_END_COMPLETE] = "complete",
        [SM_END_MAX_PAGES] = "max_pages",
        [SM_END_INTERRUPTED] = "interrupted",
        [SM_END_NO_START_PAGE] = "no_start_page",
        [SM_END_SITE_AWAY] = "site_away",
        [SM_END_FAILED] = "failed",
        [SM_END_PARTIAL] = "partial",
        [SM_END_UNKNOWN] = "unknown",
    };
    return names[ending];
}

bool sm_stats_are_complete(const sm_stats *stats)
{
    return stats->ending == SM_END_COMPLETE && !stats->skipped[SM_SKIP_DEPTH];
}

const char *sm_why_incomplete(sm_ending ending)
{
    static const char *const causes[SM_ENDING_COUNT] = {
        [SM_END_RUNNING] = "it is still running, or was cut off",
        [SM_END_COMPLETE] = "it was cut by --depth",
        [SM_END_MAX_PAGES] = "it reached --max-pages",
        [SM_END_INTERRUPTED] = "it was interrupted",
        [SM_END_NO_START_PAGE] = "no start URL gave a page",
        [SM_END_SITE_AWAY] = "the site stayed away",
        [SM_END_FAILED] = "it ended in an error",
        [SM_END_PARTIAL] = "it was shared, and has more folders",
        [SM_END_UNKNOWN] = "how it ended is unknown",
    };
    return causes[ending];
}
