#include "page/collector.h"

#include "base/hash.h"
#include "config/private.h"
#include "page/as_written.h"
#include "parse/css/urls.h"
#include "parse/url/route.h"

enum {
    KEPT_BYTES = 1 << 20,
    /* Dot segments and dropped parameters can shorten a URL, so the input may be longer. */
    LONGEST_INPUT = 4 * SM_MAX_URL_BYTES,
};

void sm_collector_deinit(sm_collector *collector)
{
    sm_link_list_deinit(&collector->links);
    sm_url_set_deinit(&collector->assets);
    sm_url_set_deinit(&collector->images_without_alt);
    sm_buf_deinit(&collector->hreflangs);
    sm_buf_deinit(&collector->references);
    sm_arena_deinit(&collector->arena);
}

void sm_collector_start(sm_collector *collector, const sm_url *url, size_t expected_targets)
{
    sm_link_list_reset(&collector->links, expected_targets);
    sm_url_set_reset(&collector->assets, 0);
    sm_url_set_reset(&collector->images_without_alt, 0);
    sm_buf_release(&collector->hreflangs, KEPT_BYTES);
    sm_buf_release(&collector->references, KEPT_BYTES);
    sm_arena_reset(&collector->arena);
    collector->base = *url;
    collector->has_base = true;
    collector->encoder = NULL;
    collector->epoch++;
    collector->url_count = 0;
    collector->url_bytes = 0;
    collector->overflowed = false;
    collector->relations = (sm_relations){0};
    collector->header_relations = collector->relations;
}

static bool has_scheme(sm_str url, const char *scheme)
{
    return sm_str_starts_with_nocase(url, sm_str_of(scheme));
}

static bool is_too_long(sm_str input)
{
    return input.len > LONGEST_INPUT && !memchr(input.ptr, '#', LONGEST_INPUT);
}

static sm_url_kind parse(sm_collector *collector, sm_str input, sm_resolved *out)
{
    if (is_too_long(input))
        return SM_URL_INVALID;
    const sm_url *base = collector->has_base ? &collector->base : NULL;
    return sm_url_resolve(input, base, collector->encoder, &collector->arena, out);
}

static void set_base(sm_collector *collector, sm_str href)
{
    collector->epoch++;
    if (!href.ptr)
        return;
    sm_resolved base;
    sm_url_kind kind = parse(collector, href, &base);
    if (kind == SM_URL_HTTP)
        collector->base = base.url;
    else if (kind == SM_URL_OTHER_SCHEME) /* browsers ignore these two, as they do a bad one */
        collector->has_base =
            has_scheme(base.url.text, "data:") || has_scheme(base.url.text, "javascript:");
}

void sm_collector_enter_document(sm_collector *collector, sm_str href,
                                 const sm_query_encoder *encoder)
{
    collector->header_relations = collector->relations;
    collector->relations = (sm_relations){0};
    collector->encoder = encoder;
    set_base(collector, href);
}

/* Leaves in `out->url.text` what the record is to say, whatever the kind. */
static inline sm_url_kind resolve(sm_collector *collector, sm_str input, sm_resolved *out)
{
    sm_url_kind kind = parse(collector, input, out);
    if (kind == SM_URL_HTTP) {
        /* Resolving reads the whole base, even when the result is short. */
        collector->url_bytes += SM_MAX(out->url.text.len, collector->base.text.len);
        sm_scope_rewrite(collector->scope, out, &collector->arena);
    } else if (kind == SM_URL_OTHER_SCHEME) {
        out->url.text = sm_without_userinfo(out->url.text, &collector->arena);
    }
    if (kind != SM_URL_INVALID && out->url.text.len <= SM_MAX_URL_BYTES)
        return kind;
    *out = (sm_resolved){.url.text = sm_invalid_url_text(input, &collector->arena)};
    return SM_URL_INVALID;
}

/* Counts one more URL. False if it is one too many. */
static bool count_url(sm_collector *collector)
{
    collector->overflowed = ++collector->url_count > SM_MAX_LINKS_PER_PAGE ||
                            collector->url_bytes > SM_MAX_URL_BYTES_PER_PAGE;
    return !collector->overflowed;
}

static sm_str text_or_alt(const sm_target *target)
{
    return target->text.len || !target->alt.ptr ? target->text : target->alt;
}

static void add_reference(sm_collector *collector, const sm_target *target, sm_url_kind kind,
                          const sm_resolved *resolved)
{
    if (!sm_private(collector->config)->record_references || kind == SM_URL_OTHER_SCHEME)
        return;
    sm_reference reference = {
        .url = resolved->url.text,
        .fragment = resolved->fragment,
        .text = text_or_alt(target),
        .line = target->line,
        .is_refresh = target->kind == SM_TARGET_REFRESH,
        .expects = target->expects,
    };
    sm_buf_append(&collector->references, &reference, sizeof reference);
}

static sm_link_type link_type(sm_collector *collector, sm_url_kind kind, const sm_url *url)
{
    if (kind == SM_URL_HTTP)
        return sm_scope_link_type(collector->scope, url);
    if (kind == SM_URL_INVALID)
        return SM_LINK_INVALID;
    if (has_scheme(url->text, "mailto:"))
        return SM_LINK_MAILTO;
    return has_scheme(url->text, "tel:") ? SM_LINK_TEL : SM_LINK_OTHER;
}

/*
 * Documents name the same few targets again and again, often with other fragments. Returns where
 * the last link like `input` is remembered, and cuts `input` to what decides its target.
 */
static sm_recent_link *find_recent(sm_collector *collector, sm_str *input)
{
    /* With the '#', since "a #" is not "a ". */
    const char *sign = memchr(input->ptr, '#', input->len);
    if (sign)
        *input = sm_str_between(input->ptr, sign + 1);
    return &collector->recent[sm_hash(*input) % SM_COUNT(collector->recent)];
}

/* The entry for the target of `input`, which is added if it is new; NULL if memory ran out. */
static sm_link *resolve_link(sm_collector *collector, sm_str input, const sm_target *target)
{
    sm_resolved resolved;
    sm_url_kind kind = resolve(collector, input, &resolved);
    sm_url document = resolved.url;
    if (collector->has_routes && kind == SM_URL_HTTP &&
        sm_scope_is_internal(collector->scope, &document))
        sm_url_adopt_route(&resolved, &collector->arena);
    add_reference(collector, target, kind, &resolved);

    sm_link *link = sm_link_list_find(&collector->links, resolved.url.text);
    if (link && !link->text.ptr)
        link->type = link_type(collector, kind, &document);
    return link;
}

static sm_link *find_link(sm_collector *collector, sm_str input, const sm_target *target)
{
    /* All of these need the fragment. */
    if (sm_private(collector->config)->record_references || collector->config->rewrites.count ||
        collector->has_routes)
        return resolve_link(collector, input, target);

    sm_str key = input;
    sm_recent_link *recent = find_recent(collector, &key);
    if (recent->epoch == collector->epoch && sm_str_equal(recent->input, key))
        return (sm_link *)collector->links.links.data + recent->number;
    sm_link *link = resolve_link(collector, input, target);
    if (link && link->type != SM_LINK_INVALID)
        *recent = (sm_recent_link){key, collector->epoch,
                                   (size_t)(link - (sm_link *)collector->links.links.data)};
    return link;
}

/* Returns its entry, if it has one. */
static const sm_link *add_link(sm_collector *collector, sm_str input, const sm_target *target,
                               bool may_follow)
{
    sm_link *link = input.ptr && count_url(collector) ? find_link(collector, input, target) : NULL;
    if (!link)
        return NULL;
    bool is_refused = collector->config->obey_nofollow && sm_rel_is_nofollow(target->rel);
    sm_link occurrence = {.text = text_or_alt(target),
                          .rel = target->rel,
                          .follow = may_follow && !is_refused,
                          .region = target->region};
    sm_link_list_add(&collector->links, link, &occurrence);
    return link;
}

/* One in a noscript element is not for search engines, which run scripts. */
static void add_refresh(sm_collector *collector, const sm_target *target, bool may_follow)
{
    const sm_link *link = add_link(collector, sm_refresh_url(target->value), target, may_follow);
    sm_relations *relations = &collector->relations;
    if (!link || link->type > SM_LINK_EXTERNAL_FILE || target->in_noscript)
        return;
    if (!relations->refresh_at_any_delay.ptr)
        relations->refresh_at_any_delay = link->url;
    if (!relations->refresh.ptr && sm_refresh_is_instant(target->value))
        relations->refresh = link->url;
}

static void add_asset(sm_collector *collector, sm_str input, const sm_target *target)
{
    /* None of these makes a browser fetch anything. */
    input = sm_str_trim(input);
    if (!input.len || input.ptr[0] == '#' || has_scheme(input, "data:") || !count_url(collector))
        return;
    sm_resolved resolved;
    sm_url_kind kind = resolve(collector, input, &resolved);
    add_reference(collector, target, kind, &resolved);
    if (kind == SM_URL_HTTP)
        sm_url_set_add(&collector->assets, resolved.url.text);
    if (kind == SM_URL_HTTP && target->lacks_alt)
        sm_url_set_add(&collector->images_without_alt, resolved.url.text);
}

static void add_if_local(sm_collector *collector, const sm_target *target)
{
    sm_resolved resolved;
    if (sm_private(collector->config)->mounts.count &&
        resolve(collector, target->value, &resolved) == SM_URL_HTTP &&
        sm_scope_is_internal(collector->scope, &resolved.url))
        add_asset(collector, target->value, target);
}

static void add_srcset(sm_collector *collector, const sm_target *target)
{
    for (sm_str url, rest = target->value; (url = sm_srcset_next(&rest)).ptr;)
        add_asset(collector, url, target);
}

static void add_css(sm_collector *collector, const sm_target *css)
{
    sm_css_urls scan = {.rest = css->value, .line = css->line};
    for (sm_css_url url;
         !collector->overflowed && sm_css_next_url(&scan, &collector->arena, &url);) {
        sm_target target = {.text = SM_STR(""), .expects = url.expects, .line = url.line};
        add_asset(collector, url.text, &target);
    }
}

/* Scripts fill in such patterns as "photo_{width}.jpg". */
static bool is_url_pattern(sm_str value)
{
    return memchr(value.ptr, '{', value.len);
}

static void add_lazy_image(sm_collector *collector, const sm_target *target)
{
    sm_str path = sm_str_trim(target->value);
    sm_str extension = sm_str_extension(sm_str_cut(&path, '?'));
    bool names_file = (extension.len > 1 && sm_is_alpha(extension.ptr[1])) ||
                      sm_str_contains(target->value, SM_STR("//"));
    if (sm_str_contains(target->value, SM_STR("url(")))
        add_css(collector, target);
    else if (names_file && !is_url_pattern(target->value))
        add_asset(collector, target->value, target);
}

typedef struct json_source {
    sm_collector *collector;
    uint32_t line;
} json_source;

static void add_json_url(void *context, sm_str url, uint32_t line, sm_resource expects)
{
    const json_source *source = context;
    sm_target target = {.text = SM_STR(""), .expects = expects, .line = source->line + line - 1};
    add_asset(source->collector, sm_arena_copy(&source->collector->arena, url), &target);
}

void sm_collector_add_json(sm_collector *collector, sm_json_document kind, sm_str json,
                           uint32_t line)
{
    if (!sm_json_find_urls(kind, json, add_json_url, &(json_source){collector, line}))
        collector->arena.failed = true;
}

/* The URL of a page that a link element names; absent unless it is http(s). */
static sm_str add_related(sm_collector *collector, const sm_target *target, sm_str label)
{
    if (!count_url(collector))
        return SM_ABSENT;
    sm_resolved resolved;
    sm_url_kind kind = resolve(collector, target->value, &resolved);
    resolved.fragment = SM_ABSENT;
    add_reference(collector, &(sm_target){.text = label, .line = target->line}, kind, &resolved);
    return kind == SM_URL_HTTP ? resolved.url.text : SM_ABSENT;
}

static void add_first(sm_collector *collector, const sm_target *target, sm_str label, sm_str *url)
{
    if (!url->ptr)
        *url = add_related(collector, target, label);
    else if (sm_private(collector->config)->record_references) /* each repeat is a reference */
        add_asset(collector, target->value, &(sm_target){.text = label, .line = target->line});
}

static void add_alternate(sm_collector *collector, const sm_target *target)
{
    sm_buf label = {0};
    if (sm_private(collector->config)->record_references)
        sm_buf_printf(&label, "hreflang %.*s", SM_STR_ARG(target->text));
    sm_str url = add_related(collector, target, sm_arena_adopt(&collector->arena, &label));
    if (url.ptr)
        sm_buf_append(&collector->hreflangs, &(sm_hreflang){target->text, url},
                      sizeof(sm_hreflang));
}

void sm_collector_add(sm_collector *collector, const sm_target *target, bool may_follow)
{
    sm_str value = target->value;
    sm_relations *relations = &collector->relations;
    switch (target->kind) {
    case SM_TARGET_LINK:
        add_link(collector, value, target, may_follow);
        break;
    case SM_TARGET_FRAME:
        if (sm_str_trim(value).len)
            add_link(collector, value, target, may_follow);
        break;
    case SM_TARGET_REFRESH:
        add_refresh(collector, target, may_follow);
        break;
    case SM_TARGET_ASSET:
    case SM_TARGET_LAZY:
        if (target->kind == SM_TARGET_ASSET || !is_url_pattern(value))
            add_asset(collector, value, target);
        break;
    case SM_TARGET_SRCSET:
    case SM_TARGET_LAZY_SRCSET:
        if (target->kind == SM_TARGET_SRCSET || !is_url_pattern(value))
            add_srcset(collector, target);
        break;
    case SM_TARGET_LAZY_IMAGE:
        add_lazy_image(collector, target);
        break;
    case SM_TARGET_IMPORT_MAP:
        sm_collector_add_json(collector, SM_JSON_IMPORT_MAP, value, target->line);
        break;
    case SM_TARGET_SRCDOC: /* needs a scan: see sm_collector_add_frame */
        break;
    case SM_TARGET_IF_LOCAL:
        add_if_local(collector, target);
        break;
    case SM_TARGET_CSS:
        add_css(collector, target);
        break;
    case SM_TARGET_CANONICAL: /* search engines ignore one in the body */
        if (target->in_head)
            add_first(collector, target, SM_STR("canonical"), &relations->canonical);
        break;
    case SM_TARGET_ALTERNATE:
        add_alternate(collector, target);
        break;
    case SM_TARGET_NEXT:
        add_first(collector, target, SM_STR("next"), &relations->next);
        break;
    case SM_TARGET_PREVIOUS:
        add_first(collector, target, SM_STR("prev"), &relations->previous);
        break;
    }
}

/* A frame's relations are not the page's, and nor are its anchors. */
static bool counts_in_frame(const sm_target *target)
{
    return target->kind != SM_TARGET_REFRESH && target->kind != SM_TARGET_CANONICAL &&
           target->kind != SM_TARGET_ALTERNATE && target->kind != SM_TARGET_NEXT &&
           target->kind != SM_TARGET_PREVIOUS && !sm_str_starts_with(target->value, SM_STR("#"));
}

void sm_collector_add_frame(sm_collector *collector, const sm_target *srcdoc,
                            const sm_document *frame, bool may_follow)
{
    sm_arena *arena = &collector->arena;
    sm_url page_base = collector->base;
    bool page_has_base = collector->has_base;
    set_base(collector, frame->base);
    for (size_t i = 0; i < frame->target_count && !collector->overflowed; i++) {
        sm_target target = frame->targets[i];
        if (!counts_in_frame(&target))
            continue;
        target.value = sm_arena_copy(arena, target.value);
        target.text = sm_arena_copy(arena, text_or_alt(&target));
        target.rel = sm_arena_copy(arena, target.rel);
        target.alt = SM_ABSENT;
        target.region = srcdoc->region;
        target.line += srcdoc->line - 1;
        if (!arena->failed)
            sm_collector_add(collector, &target, may_follow);
    }
    collector->base = page_base;
    collector->has_base = page_has_base;
    collector->epoch++;
}

static sm_str either(sm_str first, sm_str second)
{
    return first.ptr ? first : second;
}

bool sm_collector_finish(sm_collector *collector, sm_page *page)
{
    if (!sm_link_list_finish(&collector->links, page) || collector->assets.failed ||
        collector->images_without_alt.failed || collector->hreflangs.failed ||
        collector->references.failed || collector->arena.failed)
        return false;
    const sm_relations *headers = &collector->header_relations;
    page->canonical = either(collector->relations.canonical, headers->canonical);
    page->next = either(collector->relations.next, headers->next);
    page->prev = either(collector->relations.previous, headers->previous);
    page->refresh = either(headers->refresh, collector->relations.refresh);
    page->hreflangs = (const sm_hreflang *)collector->hreflangs.data;
    page->hreflang_count = collector->hreflangs.len / sizeof(sm_hreflang);
    page->assets = (const sm_str *)collector->assets.urls.data;
    page->asset_count = collector->assets.count;
    page->images_without_alt = (const sm_str *)collector->images_without_alt.urls.data;
    page->image_without_alt_count = collector->images_without_alt.count;
    page->references = (const sm_reference *)collector->references.data;
    page->reference_count = collector->references.len / sizeof(sm_reference);
    return true;
}
