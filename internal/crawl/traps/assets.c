#include "crawl/traps/assets.h"

#include <string.h>

#include "crawl/traps/figures.h"
#include "scope/words.h"

enum {
    MAX_FOLDERS = 4,
    MAX_FRAME_TAG_BYTES = 1024,
    MAX_ID_DIGITS = 9,
};

/* Whether `part` is a whole segment of the URL's path, or a parameter's whole value. */
static bool has_part(const sm_url *url, sm_str part)
{
    for (sm_str rest = sm_segments_of(url); rest.ptr;) {
        if (sm_str_equal(sm_str_cut(&rest, '/'), part))
            return true;
    }
    for (sm_str rest = sm_parameters_of(url); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        sm_str_cut(&value, '=');
        if (sm_str_equal(value, part))
            return true;
    }
    return false;
}

/* Whether it ends in an image's extension, as the value in /resize?url=rose.jpg does. */
static bool names_image(sm_str name)
{
    static const char *const extensions[] = {"jpg", "jpeg", "png", "gif", "webp", "avif", NULL};
    sm_str word = SM_ABSENT;
    for (sm_str_cut(&name, '.'); name.ptr;)
        word = sm_str_cut(&name, '.');
    return sm_word_in(word, extensions);
}

/*
 * Leaves out what changes while the asset stays the same: folders without digits that a relative
 * URL may have taken from its page, and the query. Of that, a value is kept if it names an image,
 * or if the page's own URL has it, as in photo.php?id=7 with image.php?id=7.
 */
static uint64_t hash_asset(const sm_url *asset, const sm_url *page)
{
    uint64_t hash = SM_SEEN_ASSET;
    size_t kept = 0;
    for (sm_str rest = sm_segments_of(asset); rest.ptr;) {
        sm_str segment = sm_str_cut(&rest, '/');
        bool has_digit = sm_next_number(&(sm_str){segment.ptr, segment.len}).len;
        if (!rest.ptr || ((has_digit || !has_part(page, segment)) && kept++ < MAX_FOLDERS))
            hash = sm_hash_in(hash, segment);
    }
    if (sm_url_names_file(asset))
        return hash;
    bool is_own = sm_str_equal(sm_url_site(asset), sm_url_site(page));
    for (sm_str rest = sm_parameters_of(asset); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        sm_str_cut(&value, '=');
        if (value.len && (names_image(value) || (is_own && has_part(page, value))))
            hash = sm_hash_in(hash, value);
    }
    return hash;
}

static bool has_new_asset(sm_seen *seen, const sm_page *page, const sm_url *url)
{
    bool is_new = false;
    for (size_t i = 0; i < page->asset_count; i++) {
        sm_url asset;
        if (sm_url_split(page->assets[i], &asset))
            is_new |= sm_seen_add(seen, hash_asset(&asset, url));
    }
    return is_new;
}

static bool is_in_file_name(char c)
{
    return sm_is_alnum(c) || (unsigned char)c >= 0x80 || c == '.' || c == '-' || c == '_';
}

/*
 * Whether the tag that `html` begins in embeds something new from another site, such as a video. A
 * frame of the site's own is crawled and judged itself, and one that names the site is about the
 * page. Only a first parameter counts, and not if it may be a time or a random number.
 */
static bool embeds_new_frame(sm_seen *seen, sm_str html, const sm_url *page)
{
    html = sm_str_take(html, MAX_FRAME_TAG_BYTES);
    sm_str tag = sm_str_cut(&html, '>');
    const char *start = memmem(tag.ptr, tag.len, "//", strlen("//"));
    if (!start || sm_str_contains(tag, sm_url_host(page)))
        return false;
    sm_str frame = {start, 0};
    while (start + frame.len < tag.ptr + tag.len && !strchr("\"'& ", start[frame.len]))
        frame.len++;
    sm_str value = frame;
    sm_str place = sm_str_cut(&value, '?');
    sm_str_cut(&value, '=');
    bool is_id = value.len && !(sm_word_is_number(value) && value.len > MAX_ID_DIGITS);
    return sm_seen_add(seen, sm_hash_in(SM_SEEN_ASSET, is_id ? frame : place));
}

/*
 * Lazy loading, styles and scripts show images that are not among a page's assets. The head is left
 * out, since a preview image may be made up for each URL.
 */
static bool shows_new_media(sm_seen *seen, sm_str html, const sm_url *page)
{
    const char *body = memmem(html.ptr, html.len, "<body", strlen("<body"));
    html = sm_str_drop(html, body ? (size_t)(body - html.ptr) : 0);
    bool is_new = false;
    for (size_t start = 0, end = 0; start < html.len; start = ++end) {
        while (end < html.len && is_in_file_name(html.ptr[end]))
            end++;
        sm_str name = {html.ptr + start, end - start};
        if (name.len > strlen(".jpg") && names_image(name))
            is_new |= sm_seen_add(seen, sm_hash_in(SM_SEEN_ASSET, name));
        else if (start && html.ptr[start - 1] == '<' && sm_str_equal_nocase(name, SM_STR("iframe")))
            is_new |= embeds_new_frame(seen, sm_str_drop(html, end), page);
    }
    return is_new;
}

bool sm_assets_have_new(sm_seen *seen, const sm_page *page, const sm_url *url)
{
    return has_new_asset(seen, page, url) ||
           (page->body.ptr && shows_new_media(seen, page->body, url));
}
