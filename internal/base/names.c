/* The names of public enumerations, as stored crawls spell them, and their words in messages. */
#include "base/names.h"

#include "sitemapper/stats.h"

const sm_enum_name sm_link_type_names[SM_LINK_TYPE_COUNT] = {
    [SM_LINK_INTERNAL] = SM_NAME("internal"), [SM_LINK_INTERNAL_FILE] = SM_NAME("internal_file"),
    [SM_LINK_EXTERNAL] = SM_NAME("external"), [SM_LINK_EXTERNAL_FILE] = SM_NAME("external_file"),
    [SM_LINK_MAILTO] = SM_NAME("mailto"),     [SM_LINK_TEL] = SM_NAME("tel"),
    [SM_LINK_OTHER] = SM_NAME("other"),       [SM_LINK_INVALID] = SM_NAME("invalid"),
};

const char *sm_link_type_name(sm_link_type type)
{
    return sm_link_type_names[type].text;
}

const sm_enum_name sm_region_names[SM_REGION_COUNT] = {
    [SM_REGION_UNKNOWN] = SM_NAME("unknown"), [SM_REGION_CONTENT] = SM_NAME("content"),
    [SM_REGION_NAV] = SM_NAME("nav"),         [SM_REGION_HEADER] = SM_NAME("header"),
    [SM_REGION_FOOTER] = SM_NAME("footer"),   [SM_REGION_ASIDE] = SM_NAME("aside"),
};

const char *sm_region_name(sm_region region)
{
    return sm_region_names[region].text;
}

const sm_enum_name sm_resource_names[SM_RESOURCE_COUNT] = {
    [SM_RESOURCE_ANY] = SM_NAME("any"),           [SM_RESOURCE_STYLE] = SM_NAME("style"),
    [SM_RESOURCE_SCRIPT] = SM_NAME("script"),     [SM_RESOURCE_IMAGE] = SM_NAME("image"),
    [SM_RESOURCE_MEDIA] = SM_NAME("media"),       [SM_RESOURCE_FEED] = SM_NAME("feed"),
    [SM_RESOURCE_MANIFEST] = SM_NAME("manifest"),
};

const char *sm_resource_name(sm_resource resource)
{
    return sm_resource_names[resource].text;
}

const sm_enum_name sm_skip_reason_names[SM_SKIP_REASON_COUNT] = {
    [SM_SKIP_NONE] = SM_NAME("none"),   [SM_SKIP_ROBOTS] = SM_NAME("robots"),
    [SM_SKIP_DEPTH] = SM_NAME("depth"), [SM_SKIP_FILTER] = SM_NAME("filter"),
    [SM_SKIP_TRAP] = SM_NAME("trap"),   [SM_SKIP_ACTION] = SM_NAME("action"),
    [SM_SKIP_LIMIT] = SM_NAME("limit"),
};

const char *sm_skip_reason_name(sm_skip_reason reason)
{
    return sm_skip_reason_names[reason].text;
}

const sm_enum_name sm_seed_kind_names[SM_SEED_KIND_COUNT] = {
    [SM_SEED_START] = SM_NAME("start"),
    [SM_SEED_HOST] = SM_NAME("host"),
    [SM_SEED_ENTRY] = SM_NAME("entry"),
    [SM_SEED_SITEMAP] = SM_NAME("sitemap"),
    [SM_SEED_SITEMAP_DONE] = SM_NAME("sitemap_done"),
    [SM_SEED_COOKIE_WALL] = SM_NAME("cookie_wall"),
    [SM_SEED_PRIVATE] = SM_NAME("private"),
    [SM_SEED_PUBLIC] = SM_NAME("public"),
    [SM_SEED_OLD_TEXT] = SM_NAME("old_text"),
    [SM_SEED_FALSE_304] = SM_NAME("false_304"),
    [SM_SEED_FALSE_LASTMOD] = SM_NAME("false_lastmod"),
    [SM_SEED_GENERATED] = SM_NAME("generated"),
};

const char *sm_seed_kind_name(sm_seed_kind kind)
{
    return sm_seed_kind_names[kind].text;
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
        [SM_END_NEEDS_JAVASCRIPT] = "needs_javascript",
        [SM_END_STALE] = "stale",
    };
    return names[ending];
}

bool sm_ending_is_whole(sm_ending ending)
{
    return ending == SM_END_COMPLETE || ending == SM_END_NEEDS_JAVASCRIPT || ending == SM_END_STALE;
}

bool sm_stats_are_complete(const sm_stats *stats)
{
    return stats->ending == SM_END_COMPLETE && !stats->skipped[SM_SKIP_DEPTH];
}

bool sm_stats_succeeded(const sm_stats *stats)
{
    switch (stats->ending) {
    case SM_END_COMPLETE:
    case SM_END_MAX_PAGES:
    case SM_END_NEEDS_JAVASCRIPT:
        return true;
    case SM_END_NO_START_PAGE:
    case SM_END_SITE_AWAY:
        return false;
    case SM_END_PARTIAL:
    case SM_END_UNKNOWN:
        return stats->replayed;
    default: /* The pages of a crawl that was cut off are worth exporting, if it has any. */
        return stats->replayed && stats->crawled > stats->errors;
    }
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
        [SM_END_NEEDS_JAVASCRIPT] = "pages that need JavaScript were not rendered",
        [SM_END_STALE] = "records that it carried over may be out of date",
    };
    return causes[ending];
}
