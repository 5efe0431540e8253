/*
 * The definition of a record. These tables drive writing, reading, CSV, SQLite and crawl.json, so
 * a new field is a member in sitemapper/page.h, a row here, and the code that finds its value.
 *
 * Reach them through schema.h. They stand in a header so that the compiler can turn the loops
 * over them, in encode.c and direct.c, into straight code.
 */
#ifndef SM_RECORD_FIELDS_H
#define SM_RECORD_FIELDS_H

#include "base/str.h"
#include "store/record/schema.h"

#define KEY(name, kind)                                                                            \
    .key = SM_STR_INIT(name), .prefix = SM_NAME(",\"" name "\":"), .type = SM_VALUE_##kind
#define FIELD(name, kind, owner, member) KEY(name, kind), .offset = offsetof(owner, member)
#define PAGE(name, kind, member)         FIELD(name, kind, sm_page, member)
#define NAMES(all, unknown)              .names = (all), .name_count = SM_COUNT(all), .unknown_name = (unknown)
#define NULL_WITH(member)                .null_with = offsetof(sm_page, member)
#define ITEMS(owner, count, item, blank)                                                           \
    .count_offset = offsetof(owner, count), .inner = &(item), .blank_item = &(blank),              \
    .item_size = sizeof(blank)
#define LIST(name, member, count, item, blank)                                                     \
    PAGE(name, ARRAY, member), ITEMS(sm_page, count, item, blank)
#define ITEM(name, kind) KEY(name, kind), .required = true
#define END                                                                                        \
    {                                                                                              \
        .type = SM_VALUE_UNKNOWN                                                                   \
    }

// clang-format off
static const sm_str blank_string;
static const sm_field string_item = {ITEM("an item", STRING), .column = "value"};
static const sm_field url_item = {ITEM("a URL", STRING), .column = "url"};
static const sm_field keyword_item = {ITEM("a keyword", STRING), .column = "keyword"};

static const sm_link blank_link = {.text = SM_STR_INIT(""), .rel = SM_STR_INIT(""), .follow = true};
static const sm_field link_members[] = {
    {FIELD("url", TEXT, sm_link, url), .required = true},
    {FIELD("type", NAME, sm_link, type), NAMES(sm_link_type_names, SM_LINK_OTHER),
     .required = true},
    {FIELD("text", TEXT, sm_link, text)},
    {FIELD("rel", TEXT, sm_link, rel)},
    {FIELD("follow", BOOL, sm_link, follow)},
    {FIELD("region", NAME, sm_link, region), NAMES(sm_region_names, SM_REGION_UNKNOWN),
     .omit_zero = true},
    END,
};
static const sm_field link_item = {ITEM("a link", OBJECT), .inner = link_members};

static const sm_hreflang blank_hreflang;
static const sm_field hreflang_members[] = {
    {FIELD("lang", STRING, sm_hreflang, lang)},
    {FIELD("url", STRING, sm_hreflang, url)},
    END,
};
static const sm_field hreflang_item = {ITEM("an hreflang", OBJECT), .inner = hreflang_members};

static const sm_reference blank_reference = {.text = SM_STR_INIT("")};
static const sm_field reference_members[] = {
    {FIELD("url", TEXT, sm_reference, url), .required = true},
    {FIELD("fragment", STRING, sm_reference, fragment)},
    {FIELD("text", TEXT, sm_reference, text)},
    {FIELD("line", U32, sm_reference, line)},
    {FIELD("refresh", BOOL, sm_reference, is_refresh), .omit_zero = true},
    {FIELD("expects", NAME, sm_reference, expects), NAMES(sm_resource_names, SM_RESOURCE_ANY),
     .omit_zero = true},
    END,
};
static const sm_field reference_item = {ITEM("a reference", OBJECT), .inner = reference_members};

static const sm_warning blank_warning;
static const sm_field warning_members[] = {
    {FIELD("kind", TEXT, sm_warning, kind), .required = true},
    {FIELD("message", TEXT, sm_warning, message)},
    END,
};
static const sm_field warning_item = {ITEM("a warning", OBJECT), .inner = warning_members};

static const sm_extracted blank_rule;
static const sm_field rule_item = {FIELD("a rule's result", ARRAY, sm_extracted, values),
                                   ITEMS(sm_extracted, value_count, string_item, blank_string)};

static const sm_field error_members[] = {
    {PAGE("kind", STRING, error_kind), .required = true, .column = "errorKind"},
    {PAGE("message", TEXT, error_message), NULL_WITH(error_kind), .column = "errorMessage"},
    END,
};

/* In the order of the keys and of the columns. */
static const sm_field page_members[] = {
    {PAGE("id", ID, id), .no_column = true},
    {PAGE("url", STRING, url), .required = true},
    {PAGE("status", STATUS, status), .required = true},
    {PAGE("depth", U32, depth)},
    {PAGE("foundOn", STRING, found_on)},
    {PAGE("contentType", STRING, content_type)},
    {PAGE("bytes", U64, bytes)},
    {PAGE("ms", U32, ms)},
    {PAGE("redirect", STRING, redirect)},
    {PAGE("title", STRING, title)},
    {PAGE("canonical", STRING, canonical)},
    {PAGE("description", STRING, description)},
    {PAGE("h1", STRING, h1)},
    {PAGE("lang", STRING, lang)},
    {LIST("hreflang", hreflangs, hreflang_count, hreflang_item, blank_hreflang), .has_table = true},
    {PAGE("metaRobots", STRING, meta_robots)},
    {PAGE("xRobotsTag", STRING, x_robots_tag)},
    {LIST("links", links, link_count, link_item, blank_link), .has_table = true,
     .column = "linkCount"},
    {LIST("assets", assets, asset_count, url_item, blank_string), .has_table = true,
     .column = "assetCount"},
    {KEY("error", OBJECT), .inner = error_members, NULL_WITH(error_kind)},

    {PAGE("indexable", BOOL, indexable), .is_newer = true, .is_derived = true},
    {PAGE("contentHash", STRING, content_hash), .is_newer = true},
    {PAGE("words", U32, words), NULL_WITH(content_hash), .is_newer = true},
    {PAGE("etag", STRING, etag), .is_newer = true},
    {PAGE("lastModified", STRING, last_modified), .is_newer = true},
    {PAGE("modifiedNow", BOOL, modified_now), .omit_zero = true, .no_column = true},
    {PAGE("headerHash", U32, header_hash), .omit_zero = true, .no_column = true},
    {PAGE("rendered", BOOL, rendered), .is_newer = true},
    {PAGE("refresh", STRING, refresh), .is_newer = true},
    {PAGE("next", STRING, next), .is_newer = true},
    {PAGE("prev", STRING, prev), .is_newer = true},
    {LIST("warnings", warnings, warning_count, warning_item, blank_warning), .has_table = true,
     .is_newer = true},
    {LIST("moreLinks", more_links, more_link_count, link_item, blank_link), .has_table = true,
     .is_newer = true},

    {PAGE("saved", STRING, saved), .group = SM_EXTRA_SAVED},
    {LIST("keywords", keywords, keyword_count, keyword_item, blank_string), .has_table = true,
     .group = SM_EXTRA_KEYWORDS},
    {PAGE("extracted", RULES, extracted), ITEMS(sm_page, extracted_count, rule_item, blank_rule),
     .group = SM_EXTRA_EXTRACTED},
    {LIST("references", references, reference_count, reference_item, blank_reference),
     .group = SM_EXTRA_REFERENCES},
    {LIST("anchors", anchors, anchor_count, string_item, blank_string),
     .group = SM_EXTRA_REFERENCES},
    {PAGE("h1Count", U32, h1_count), .group = SM_EXTRA_AUDIT},
    {PAGE("badJsonLd", U32, bad_json_ld), .group = SM_EXTRA_AUDIT},
    {LIST("imagesWithoutAlt", images_without_alt, image_without_alt_count, url_item, blank_string),
     .has_table = true, .group = SM_EXTRA_AUDIT},
    {PAGE("sketch", STRING, sketch), .group = SM_EXTRA_AUDIT, .no_column = true},
    {PAGE("unchanged", BOOL, unchanged), .group = SM_EXTRA_UNCHANGED},
    {PAGE("checkedAt", U32, checked_at), .omit_zero = true, .no_column = true},
    END,
};

static const sm_field skip_members[] = {
    {FIELD("url", STRING, sm_skip, url), .required = true},
    {FIELD("foundOn", STRING, sm_skip, found_on)},
    {FIELD("reason", NAME, sm_skip, reason), NAMES(sm_skip_reason_names, SM_SKIP_REASON_COUNT),
     .required = true},
    END,
};

static const sm_field seed_members[] = {
    {FIELD("kind", NAME, sm_seed, kind), NAMES(sm_seed_kind_names, SM_SEED_KIND_COUNT),
     .required = true},
    {FIELD("url", STRING, sm_seed, url), .required = true},
    {FIELD("foundOn", STRING, sm_seed, found_on)},
    END,
};
// clang-format on

#endif
