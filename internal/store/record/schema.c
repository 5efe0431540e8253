#include "store/record/schema.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "base/str.h"

enum {
    MAX_STATUS = 999
};

#define FIELD(name, kind, owner, member)                                                           \
    .key = SM_STR_INIT(name), .type = SM_VALUE_##kind, .offset = offsetof(owner, member)

#define LIST(name, kind, owner, member, count, item, blank)                                        \
    FIELD(name, kind, owner, member), .count_offset = offsetof(owner, count), .inner = &(item),    \
                                      .blank_item = &(blank), .item_size = sizeof(blank)

#define STRINGS(name, owner, member, count)                                                        \
    LIST(name, ARRAY, owner, member, count, string_item, blank_string)

#define OBJECT(name, members) .key = SM_STR_INIT(name), .type = SM_VALUE_OBJECT, .inner = (members)

static const sm_str blank_string;
static const sm_field string_item = {
    .key = SM_STR_INIT("an item"), .type = SM_VALUE_STRING, .required = true};

static const sm_link blank_link = {
    .type = SM_LINK_INTERNAL, .text = SM_STR_INIT(""), .rel = SM_STR_INIT(""), .follow = true};
static const sm_field link_members[] = {
    {FIELD("url", STRING, sm_link, url), .required = true},
    {FIELD("type", LINK_TYPE, sm_link, type), .required = true},
    {FIELD("text", STRING, sm_link, text)},
    {FIELD("rel", STRING, sm_link, rel)},
    {FIELD("follow", BOOL, sm_link, follow)},
    {.type = SM_VALUE_UNKNOWN},
};
const sm_field sm_link_schema = {OBJECT("a link", link_members), .required = true};

static const sm_hreflang blank_hreflang;
static const sm_field hreflang_members[] = {
    {FIELD("lang", STRING, sm_hreflang, lang)},
    {FIELD("url", STRING, sm_hreflang, url)},
    {.type = SM_VALUE_UNKNOWN},
};
static const sm_field hreflang_item = {OBJECT("an hreflang", hreflang_members), .required = true};

static const sm_reference blank_reference = {.text = SM_STR_INIT("")};
static const sm_field reference_members[] = {
    {FIELD("url", STRING, sm_reference, url), .required = true},
    {FIELD("fragment", STRING, sm_reference, fragment)},
    {FIELD("text", STRING, sm_reference, text)},
    {FIELD("line", U32, sm_reference, line)},
    {FIELD("refresh", BOOL, sm_reference, is_refresh)},
    {.type = SM_VALUE_UNKNOWN},
};
static const sm_field reference_item = {OBJECT("a reference", reference_members), .required = true};

static const sm_extracted blank_rule;
static const sm_field rule_item = {STRINGS("a rule's result", sm_extracted, values, value_count)};

static const sm_field error_members[] = {
    {FIELD("kind", STRING, sm_page, error_kind), .required = true},
    {FIELD("message", STRING, sm_page, error_message)},
    {.type = SM_VALUE_UNKNOWN},
};

/* In the order written, which the decoder tries first. */
static const sm_field page_members[] = {
    {FIELD("url", STRING, sm_page, url), .required = true},
    {FIELD("status", STATUS, sm_page, status), .required = true},
    {FIELD("depth", U32, sm_page, depth)},
    {FIELD("foundOn", STRING, sm_page, found_on)},
    {FIELD("contentType", STRING, sm_page, content_type)},
    {FIELD("bytes", U64, sm_page, bytes)},
    {FIELD("ms", U32, sm_page, ms)},
    {FIELD("redirect", STRING, sm_page, redirect)},
    {FIELD("title", STRING, sm_page, title)},
    {FIELD("canonical", STRING, sm_page, canonical)},
    {FIELD("description", STRING, sm_page, description)},
    {FIELD("h1", STRING, sm_page, h1)},
    {FIELD("lang", STRING, sm_page, lang)},
    {LIST("hreflang", ARRAY, sm_page, hreflangs, hreflang_count, hreflang_item, blank_hreflang)},
    {FIELD("metaRobots", STRING, sm_page, meta_robots)},
    {FIELD("xRobotsTag", STRING, sm_page, x_robots_tag)},
    {LIST("links", ARRAY, sm_page, links, link_count, sm_link_schema, blank_link)},
    {STRINGS("assets", sm_page, assets, asset_count)},
    {OBJECT("error", error_members)},
    {FIELD("saved", STRING, sm_page, saved), .extra = SM_EXTRA_SAVED},
    {STRINGS("keywords", sm_page, keywords, keyword_count), .extra = SM_EXTRA_KEYWORDS},
    {LIST("extracted", RULES, sm_page, extracted, extracted_count, rule_item, blank_rule),
     .extra = SM_EXTRA_EXTRACTED},
    {LIST("references", ARRAY, sm_page, references, reference_count, reference_item,
          blank_reference),
     .extra = SM_EXTRA_REFERENCES},
    {STRINGS("anchors", sm_page, anchors, anchor_count), .extra = SM_EXTRA_REFERENCES},
    {.type = SM_VALUE_UNKNOWN},
};

_Static_assert(SM_COUNT(page_members) <= SM_SCHEMA_MAX_MEMBERS, "a record has too many keys");

static const sm_field skip_members[] = {
    {FIELD("url", STRING, sm_skip, url), .required = true},
    {FIELD("reason", SKIP_REASON, sm_skip, reason), .required = true},
    {FIELD("foundOn", STRING, sm_skip, found_on)},
    {.type = SM_VALUE_UNKNOWN},
};

static const sm_field seed_members[] = {
    {FIELD("kind", SEED_KIND, sm_seed, kind), .required = true},
    {FIELD("url", STRING, sm_seed, url), .required = true},
    {FIELD("foundOn", STRING, sm_seed, found_on)},
    {.type = SM_VALUE_UNKNOWN},
};

const sm_field *sm_schema_of(sm_record_kind kind)
{
    static const sm_field records[] = {
        [SM_RECORD_PAGE] = {OBJECT("a record", page_members), .required = true},
        [SM_RECORD_SKIP] = {OBJECT("a record", skip_members), .required = true},
        [SM_RECORD_SEED] = {OBJECT("a record", seed_members), .required = true},
    };
    return &records[sm_record_is_page(kind) ? SM_RECORD_PAGE : kind];
}

const char *sm_schema_expectation(sm_value_type type)
{
    static const char *const expectations[] = {
        [SM_VALUE_UNKNOWN] = "anything",
        [SM_VALUE_STRING] = "a string",
        [SM_VALUE_BOOL] = "true or false",
        [SM_VALUE_U32] = "a whole number from 0 to 4294967295",
        [SM_VALUE_U64] = "a whole number, 0 or more",
        [SM_VALUE_STATUS] = "an HTTP status or null",
        [SM_VALUE_LINK_TYPE] = "a known type of link",
        [SM_VALUE_SKIP_REASON] = "a known reason to skip",
        [SM_VALUE_SEED_KIND] = "a known kind of seed",
        [SM_VALUE_OBJECT] = "an object",
        [SM_VALUE_ARRAY] = "an array",
        [SM_VALUE_RULES] = "an object",
    };
    return expectations[type];
}

static bool store_link_type(sm_str name, sm_link_type *type)
{
    *type = SM_LINK_INTERNAL;
    if (sm_str_equal(name, SM_STR("internal"))) /* nearly every link, so without a call */
        return true;
    while (*type < SM_LINK_TYPE_COUNT && !sm_str_equal(name, sm_str_of(sm_link_type_name(*type))))
        ++*type;
    return *type < SM_LINK_TYPE_COUNT;
}

static bool store_skip_reason(sm_str name, sm_skip_reason *reason)
{
    for (*reason = SM_SKIP_NONE + 1; *reason < SM_SKIP_REASON_COUNT; ++*reason) {
        if (sm_str_equal(name, sm_str_of(sm_skip_reason_name(*reason))))
            return true;
    }
    return false;
}

static bool store_seed_kind(sm_str name, sm_seed_kind *kind)
{
    for (*kind = SM_SEED_START; *kind < SM_SEED_KIND_COUNT; ++*kind) {
        if (sm_str_equal(name, sm_str_of(sm_seed_kind_name(*kind))))
            return true;
    }
    return false;
}

bool sm_schema_store_name(sm_value_type type, sm_str name, void *slot)
{
    if (type == SM_VALUE_LINK_TYPE)
        return store_link_type(name, slot);
    if (type == SM_VALUE_SKIP_REASON)
        return store_skip_reason(name, slot);
    return type == SM_VALUE_SEED_KIND && store_seed_kind(name, slot);
}

/* Reads 200.0 and 2e2, whatever the program's locale. Tools that use doubles round sizes up. */
static bool read_whole_real(sm_str number, uint64_t *out)
{
    char *text = sm_str_dup(number);
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    double value = text && plain ? strtod_l(text, NULL, plain) : -1;
    if (plain)
        freelocale(plain);
    free(text);
    if (value < 0 || value > 0x1p64 || value != floor(value))
        return false;
    *out = value < 0x1p64 ? (uint64_t)value : UINT64_MAX;
    return true;
}

bool sm_schema_store_number(sm_value_type type, sm_str number, void *slot)
{
    uint64_t value;
    if (!sm_str_to_u64(number, &value) && !read_whole_real(number, &value))
        return false;
    if (type == SM_VALUE_U64)
        *(uint64_t *)slot = value;
    else if (type == SM_VALUE_U32 && value <= UINT32_MAX)
        *(uint32_t *)slot = (uint32_t)value;
    else if (type == SM_VALUE_STATUS && value <= MAX_STATUS)
        *(int *)slot = (int)value;
    else
        return false;
    return true;
}
