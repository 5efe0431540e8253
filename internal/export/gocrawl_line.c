#include "export/gocrawl_line.h"

#include "base/json.h"
#include "export/link_ids.h"
#include "parse/url/url.h"

/* Each has an item for every link of a page. */
typedef struct link_ids {
    sm_id *targets; /* the MD5 of its URL */
    sm_id *own;
} link_ids;

void sm_gocrawl_encoder_deinit(sm_gocrawl_encoder *encoder)
{
    sm_buf_deinit(&encoder->url);
    sm_buf_deinit(&encoder->from);
    sm_buf_deinit(&encoder->ids);
    sm_buf_deinit(&encoder->seen);
}

/* The URL without the slashes that end its path. Valid until the next call. */
static sm_str page_url_of(sm_gocrawl_encoder *encoder, sm_str url)
{
    const char *query = url.len ? memchr(url.ptr, '?', url.len) : NULL;
    size_t path_end = query ? (size_t)(query - url.ptr) : url.len;
    size_t kept = path_end;
    while (kept && url.ptr[kept - 1] == '/')
        kept--;
    if (kept == path_end)
        return url;
    encoder->url.len = 0;
    sm_buf_add(&encoder->url, sm_str_take(url, kept));
    sm_buf_add(&encoder->url, sm_str_drop(url, path_end));
    return sm_buf_str(&encoder->url);
}

/* MD5 is costly, and pages link to much the same URLs. */
static sm_id md5_of_url(sm_gocrawl_encoder *encoder, sm_str url)
{
    XXH128_hash_t hash = XXH3_128bits(url.ptr, url.len);
    sm_recent_url *slot = &encoder->recent[hash.low64 % SM_COUNT(encoder->recent)];
    if (!XXH128_isEqual(slot->hash, hash)) {
        slot->hash = hash;
        slot->md5 = sm_id_of(url);
    }
    return slot->md5;
}

static bool identify_links(sm_gocrawl_encoder *encoder, sm_id from, const sm_link *links,
                           size_t count, link_ids *ids)
{
    if (!(ids->targets = (sm_id *)sm_buf_reserve(&encoder->ids, 2 * count * sizeof(sm_id))))
        return false;
    ids->own = ids->targets + count;
    for (size_t i = 0; i < count; i++)
        ids->targets[i] = md5_of_url(encoder, links[i].url);
    sm_link_ids_compute(sm_best_isa(), from, ids->targets, count, ids->own);
    return true;
}

static inline void add_key(sm_buf *buf, const sm_id *id)
{
    if (!sm_str_ends_with(sm_buf_str(buf), SM_STR("{")))
        sm_buf_add_char(buf, ',');
    sm_buf_add_char(buf, '"');
    sm_id_add_hex(buf, id);
    sm_buf_add_text(buf, "\":");
}

/* Links to "/a" and "/a/" are one page. */
static bool is_new(uint64_t *slots, size_t slot_count, const sm_id *id)
{
    uint64_t key;
    memcpy(&key, id->bytes, sizeof key);
    size_t at = (key >> 32) * slot_count >> 32;
    while (slots[at] && slots[at] != key)
        at = at + 1 < slot_count ? at + 1 : 0;
    bool fresh = !slots[at];
    slots[at] = key;
    return fresh;
}

static void add_out_pages(sm_gocrawl_encoder *encoder, const sm_link *links, const link_ids *ids,
                          size_t count, sm_buf *buf)
{
    size_t slot_count = 8 * count + 1; /* roomy, as each collision is a mispredicted branch */
    uint64_t *slots = (uint64_t *)sm_buf_reserve(&encoder->seen, slot_count * sizeof *slots);
    if (!slots)
        return;
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t i = 0; i < count; i++) {
        if (links[i].type != SM_LINK_INTERNAL)
            continue;
        sm_str url = page_url_of(encoder, links[i].url);
        sm_id id = url.len == links[i].url.len ? ids->targets[i] : md5_of_url(encoder, url);
        if (is_new(slots, slot_count, &id)) {
            add_key(buf, &id);
            sm_json_add_string(buf, url);
        }
    }
}

/* gocrawl leaves out what it cannot parse, and calls any other scheme external. */
static void add_out_links(const sm_gocrawl_encoder *encoder, const sm_link *links,
                          const link_ids *ids, size_t count, sm_buf *buf)
{
    for (size_t i = 0; i < count; i++) {
        sm_link_type type = links[i].type == SM_LINK_OTHER ? SM_LINK_EXTERNAL : links[i].type;
        if (type == SM_LINK_INVALID)
            continue;
        add_key(buf, &ids->own[i]);
        sm_buf_add_text(buf, "{\"id\":\"");
        sm_id_add_hex(buf, &ids->own[i]);
        sm_buf_add_text(buf, "\",\"toUrl\":");
        sm_json_add_string(buf, links[i].url);
        sm_buf_add(buf, sm_buf_str(&encoder->from));
        sm_buf_add_text(buf, sm_link_type_name(type));
        sm_buf_add_text(buf, "\"}");
    }
}

static sm_link redirect_as_link(const sm_page *page)
{
    sm_link link = {.url = page->redirect, .type = SM_LINK_OTHER};
    sm_url from;
    sm_url to;
    if (!sm_url_split(page->url, &from) || !sm_url_split(page->redirect, &to))
        return link;
    if (sm_str_equal(sm_url_site(&from), sm_url_site(&to)))
        link.type = sm_url_names_file(&to) ? SM_LINK_INTERNAL_FILE : SM_LINK_INTERNAL;
    else
        link.type = sm_url_names_file(&to) ? SM_LINK_EXTERNAL_FILE : SM_LINK_EXTERNAL;
    return link;
}

static void set_source(sm_gocrawl_encoder *encoder, sm_str url)
{
    encoder->from.len = 0;
    sm_buf_add_text(&encoder->from, ",\"fromUrl\":");
    sm_json_add_string(&encoder->from, url);
    sm_buf_add_text(&encoder->from, ",\"type\":\"");
}

static void add_error(sm_buf *buf, const sm_page *page)
{
    if (!page->error_kind.ptr) {
        sm_buf_add_text(buf, "null");
        return;
    }
    sm_buf_add_text(buf, "{\"kind\":");
    sm_json_add_string(buf, page->error_kind);
    sm_buf_add_text(buf, ",\"message\":");
    sm_json_add_string(buf, page->error_message);
    sm_buf_add_char(buf, '}');
}

void sm_gocrawl_add_line(sm_gocrawl_encoder *encoder, const sm_page *page, sm_buf *buf, sm_id *id)
{
    sm_link hop = page->redirect.ptr ? redirect_as_link(page) : (sm_link){0};
    const sm_link *links = page->redirect.ptr ? &hop : page->links;
    size_t count = page->redirect.ptr ? 1 : page->link_count;
    sm_str url = page_url_of(encoder, page->url);
    *id = md5_of_url(encoder, url);
    set_source(encoder, url);
    link_ids ids;
    if (!identify_links(encoder, *id, links, count, &ids)) {
        buf->failed = true;
        return;
    }

    sm_buf_add_text(buf, SM_GOCRAWL_LINE_START);
    sm_id_add_hex(buf, id);
    sm_buf_add_text(buf, "\",\"url\":");
    sm_json_add_string(buf, url);
    sm_buf_add_text(buf, ",\"outPages\":{\"internal\":{");
    add_out_pages(encoder, links, &ids, count, buf);
    sm_buf_add_text(buf, "}},\"outLinks\":{");
    add_out_links(encoder, links, &ids, count, buf);
    sm_buf_add_text(buf, "},\"error\":");
    add_error(buf, page);
    sm_buf_add_text(buf, "}\n");
    buf->failed |= encoder->url.failed || encoder->from.failed || encoder->seen.failed;
}
