#include "page/collector.h"

#include "base/hash.h"
#include "page/as_written.h"

enum {
    KEPT_BYTES = 1 << 20,
    /* Dot segments and dropped parameters can shorten a URL, but not without end. */
    LONGEST_INPUT = 4 * SM_MAX_URL_BYTES,
};

void sm_collector_deinit(sm_collector *collector)
{
    sm_url_set_deinit(&collector->link_urls);
    sm_url_set_deinit(&collector->assets);
    sm_buf_deinit(&collector->links);
    sm_buf_deinit(&collector->hreflangs);
    sm_buf_deinit(&collector->references);
    sm_arena_deinit(&collector->arena);
}

void sm_collector_start(sm_collector *collector, const sm_url *url, size_t expected_targets)
{
    sm_url_set_reset(&collector->link_urls, expected_targets);
    sm_url_set_reset(&collector->assets, 0);
    sm_buf_release(&collector->links, KEPT_BYTES);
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
    collector->canonical = SM_ABSENT;
}

static bool has_scheme(sm_str url, const char *scheme)
{
    return sm_str_starts_with_nocase(url, sm_str_of(scheme));
}

static bool is_hopelessly_long(sm_str input)
{
    return input.len > LONGEST_INPUT && !memchr(input.ptr, '#', LONGEST_INPUT);
}

static sm_url_kind parse(sm_collector *collector, sm_str input, sm_resolved *out)
{
    if (is_hopelessly_long(input))
        return SM_URL_INVALID;
    const sm_url *base = collector->has_base ? &collector->base : NULL;
    return sm_url_resolve(input, base, collector->encoder, &collector->arena, out);
}

void sm_collector_enter_document(sm_collector *collector, sm_str href,
                                 const sm_query_encoder *encoder)
{
    collector->encoder = encoder;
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

/* Leaves in `out->url.text` what the record is to say, whatever the kind. */
static inline sm_url_kind resolve(sm_collector *collector, sm_str input, sm_resolved *out)
{
    sm_url_kind kind = parse(collector, input, out);
    if (kind == SM_URL_HTTP) {
        /* The base was worked through even if little of it is left. */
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
static bool admit(sm_collector *collector)
{
    collector->overflowed = ++collector->url_count > SM_MAX_LINKS_PER_PAGE ||
                            collector->url_bytes > SM_MAX_URL_BYTES_PER_PAGE;
    return !collector->overflowed;
}

static void add_reference(sm_collector *collector, const sm_target *target, sm_url_kind kind,
                          const sm_resolved *resolved)
{
    if (!collector->config->record_references || kind == SM_URL_OTHER_SCHEME)
        return;
    sm_reference reference = {
        .url = resolved->url.text,
        .fragment = resolved->fragment,
        .text = target->text.len || !target->alt.ptr ? target->text : target->alt,
        .line = target->line,
        .is_refresh = target->kind == SM_TARGET_REFRESH,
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
static sm_recent_link *recall(sm_collector *collector, sm_str *input)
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
    add_reference(collector, target, kind, &resolved);

    size_t number = sm_url_set_add(&collector->link_urls, resolved.url.text);
    if (number < collector->links.len / sizeof(sm_link))
        return (sm_link *)collector->links.data + number;
    sm_link *link = sm_buf_push(&collector->links, sizeof *link);
    if (link)
        *link = (sm_link){.url = resolved.url.text,
                          .rel = target->rel,
                          .type = link_type(collector, kind, &resolved.url)};
    return link;
}

static sm_link *find_link(sm_collector *collector, sm_str input, const sm_target *target)
{
    /* Both of these need the fragment. */
    if (collector->config->record_references || collector->config->rewrites.count)
        return resolve_link(collector, input, target);

    sm_str key = input;
    sm_recent_link *recent = recall(collector, &key);
    if (recent->epoch == collector->epoch && sm_str_equal(recent->input, key))
        return (sm_link *)collector->links.data + recent->number;
    sm_link *link = resolve_link(collector, input, target);
    if (link && link->type != SM_LINK_INVALID)
        *recent = (sm_recent_link){key, collector->epoch,
                                   (size_t)(link - (sm_link *)collector->links.data)};
    return link;
}

static void add_link(sm_collector *collector, sm_str input, const sm_target *target, bool follow)
{
    sm_link *link = input.ptr && admit(collector) ? find_link(collector, input, target) : NULL;
    if (!link)
        return;
    if (!link->text.len)
        link->text = target->text;
    if (collector->config->obey_nofollow && sm_words_contain(target->rel, SM_STR("nofollow")))
        follow = false;
    link->follow |= follow;
}

static void add_asset(sm_collector *collector, sm_str input, const sm_target *target)
{
    /* None of these makes a browser fetch anything. */
    input = sm_str_trim(input);
    if (!input.len || input.ptr[0] == '#' || has_scheme(input, "data:") || !admit(collector))
        return;
    sm_resolved resolved;
    sm_url_kind kind = resolve(collector, input, &resolved);
    add_reference(collector, target, kind, &resolved);
    if (kind == SM_URL_HTTP)
        sm_url_set_add(&collector->assets, resolved.url.text);
}

/* Absent unless it is http(s). */
static sm_str page_url(sm_collector *collector, sm_str input)
{
    sm_resolved resolved;
    if (!admit(collector) || resolve(collector, input, &resolved) != SM_URL_HTTP)
        return SM_ABSENT;
    return resolved.url.text;
}

static void add_alternate(sm_collector *collector, const sm_target *target)
{
    sm_hreflang hreflang = {target->text, page_url(collector, target->value)};
    if (hreflang.url.ptr)
        sm_buf_append(&collector->hreflangs, &hreflang, sizeof hreflang);
}

void sm_collector_add(sm_collector *collector, const sm_target *target, bool may_follow)
{
    sm_str value = target->value;
    switch (target->kind) {
    case SM_TARGET_LINK:
        add_link(collector, value, target, may_follow);
        break;
    case SM_TARGET_FRAME:
        if (sm_str_trim(value).len)
            add_link(collector, value, target, may_follow);
        break;
    case SM_TARGET_REFRESH:
        add_link(collector, sm_refresh_url(value), target, may_follow);
        break;
    case SM_TARGET_ASSET:
        add_asset(collector, value, target);
        break;
    case SM_TARGET_SRCSET:
        for (sm_str url; (url = sm_srcset_next(&value)).ptr;)
            add_asset(collector, url, target);
        break;
    case SM_TARGET_CANONICAL:
        if (!collector->canonical.ptr)
            collector->canonical = page_url(collector, value);
        break;
    case SM_TARGET_ALTERNATE:
        add_alternate(collector, target);
        break;
    }
}

bool sm_collector_finish(const sm_collector *collector, sm_page *page)
{
    if (collector->link_urls.failed || collector->assets.failed || collector->links.failed ||
        collector->hreflangs.failed || collector->references.failed || collector->arena.failed)
        return false;
    page->canonical = collector->canonical;
    page->hreflangs = (const sm_hreflang *)collector->hreflangs.data;
    page->hreflang_count = collector->hreflangs.len / sizeof(sm_hreflang);
    page->links = (const sm_link *)collector->links.data;
    page->link_count = collector->link_urls.count;
    page->assets = (const sm_str *)collector->assets.urls.data;
    page->asset_count = collector->assets.count;
    page->references = (const sm_reference *)collector->references.data;
    page->reference_count = collector->references.len / sizeof(sm_reference);
    return true;
}
