#include "download/search/bucket.h"

#include <expat.h>
#include <limits.h>

#include "base/error.h"
#include "download/plan/paths.h"
#include "parse/url/percent.h"
#include "sitemapper/config.h"

#define FOLDER_REL "bucket"
#define NEXT_REL   "next"

/* What needs no escape. S3 reads a '+' as a space, even in a path. */
#define PLAIN_IN_NAME  "-._~=:@,()"
#define PLAIN_IN_VALUE "-._~/"

enum {
    MAX_DEPTH = 16
};

/* Texts are as sent, since EncodingType may come last. */
typedef struct listing {
    XML_Parser parser;
    sm_arena *arena;
    sm_link_type type;
    int depth;
    bool is_bucket;
    sm_buf text; /* of the present element */

    sm_buf keys;    /* of sm_str */
    sm_buf folders; /* of sm_str */
    sm_str prefix;
    sm_str next_marker;
    sm_str next_token;
    bool is_truncated;
    bool is_encoded;
} listing;

static void on_start(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    listing *self = context;
    if (self->depth++ == 0)
        self->is_bucket = strcmp(name, "ListBucketResult") == 0;
    if (!self->is_bucket || self->depth > MAX_DEPTH)
        XML_StopParser(self->parser, XML_FALSE);
    self->text.len = 0;
}

static void on_text(void *context, const char *text, int len)
{
    sm_buf_append(&((listing *)context)->text, text, (size_t)len);
}

static void on_end(void *context, const char *name)
{
    listing *self = context;
    sm_str text = sm_buf_str(&self->text);
    bool is_prefix = strcmp(name, "Prefix") == 0;
    if (self->depth == 3 && (is_prefix || strcmp(name, "Key") == 0)) {
        text = sm_arena_copy(self->arena, text);
        sm_buf_append(is_prefix ? &self->folders : &self->keys, &text, sizeof text);
    } else if (is_prefix) {
        self->prefix = sm_arena_copy(self->arena, text);
    } else if (strcmp(name, "NextMarker") == 0) {
        self->next_marker = sm_arena_copy(self->arena, text);
    } else if (strcmp(name, "NextContinuationToken") == 0) {
        self->next_token = sm_arena_copy(self->arena, text);
    } else if (strcmp(name, "IsTruncated") == 0) {
        self->is_truncated = sm_str_equal_nocase(sm_str_trim(text), SM_STR("true"));
    } else if (strcmp(name, "EncodingType") == 0) {
        self->is_encoded = sm_str_equal(text, SM_STR("url"));
    }
    self->depth--;
}

/* No listing has a DTD, and so none can declare entities. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    XML_StopParser(((listing *)context)->parser, XML_FALSE);
}

static sm_str decode(const listing *self, sm_str text)
{
    if (!self->is_encoded)
        return text;
    sm_buf plain = {0};
    while (text.ptr) {
        sm_url_percent_decode(sm_str_cut(&text, '+'), &plain);
        sm_buf_append(&plain, " ", text.ptr != NULL);
    }
    return sm_arena_adopt(self->arena, &plain);
}

static sm_buf bucket_url(const sm_url *url)
{
    sm_buf text = {0};
    sm_buf_add(&text, sm_str_take(url->text, url->query_start));
    if (!sm_str_ends_with(sm_url_path(url), SM_STR("/")))
        sm_buf_add_char(&text, '/');
    return text;
}

/*
 * A slash next to a "." or ".." is escaped, or the URL would lead elsewhere. Absent for a key that
 * is nothing else.
 */
static sm_str object_url(const listing *self, const sm_url *url, sm_str key)
{
    if (sm_name_is_dots(key))
        return SM_ABSENT;
    sm_buf text = bucket_url(url);
    while (key.ptr) {
        sm_str name = sm_str_cut(&key, '/');
        sm_percent_add(&text, name, PLAIN_IN_NAME);
        if (key.ptr)
            sm_buf_add_text(&text, sm_name_is_dots(name) || sm_name_is_dots(key) ? "%2F" : "/");
    }
    return sm_arena_adopt(self->arena, &text);
}

/* The listing's own URL, with `name` set and no other parameter that says where to go on. */
static sm_str listing_url(const listing *self, const sm_url *url, const char *name, sm_str value)
{
    sm_buf text = bucket_url(url);
    sm_buf_add_char(&text, '?');
    for (sm_str terms = sm_str_drop(sm_url_query(url), 1); terms.len;) {
        sm_str term = sm_str_cut(&terms, '&');
        sm_str key = sm_str_before(term, "=");
        if (!sm_str_equal(key, sm_str_of(name)) && !sm_str_equal(key, SM_STR("marker")) &&
            !sm_str_equal(key, SM_STR("continuation-token")))
            sm_buf_printf(&text, "%.*s&", SM_STR_ARG(term));
    }
    sm_buf_printf(&text, "%s=", name);
    sm_percent_add(&text, value, PLAIN_IN_VALUE);
    return sm_arena_adopt(self->arena, &text);
}

static sm_str last_of(const listing *self, const sm_buf *texts)
{
    return texts->len ? decode(self, ((const sm_str *)(void *)(texts->data + texts->len))[-1])
                      : SM_STR("");
}

/* Version 1 gives a NextMarker only with a delimiter. Absent if there is no way on. */
static sm_str next_page_url(const listing *self, const sm_url *url)
{
    if (self->next_token.len)
        return listing_url(self, url, "continuation-token", self->next_token);
    sm_str key = last_of(self, &self->keys);
    sm_str folder = last_of(self, &self->folders);
    sm_str marker = sm_str_compare(key, folder) > 0 ? key : folder;
    if (self->next_marker.len)
        marker = decode(self, self->next_marker);
    return marker.len ? listing_url(self, url, "marker", marker) : SM_ABSENT;
}

static void fail(sm_page *page, const char *message)
{
    page->error_kind = SM_STR("listing");
    page->error_message = sm_str_of(message);
}

static void add_link(sm_page *page, sm_link *links, sm_str url, sm_str rel)
{
    if (!url.ptr || url.len > SM_MAX_URL_BYTES)
        fail(page, "the bucket has a key that no URL can name");
    else
        links[page->link_count++] = (sm_link){url, SM_STR(""), rel, links[0].type, .follow = true};
}

static void give_links(const listing *self, const sm_url *url, sm_page *page)
{
    size_t key_count = self->keys.len / sizeof(sm_str);
    size_t folder_count = self->folders.len / sizeof(sm_str);
    sm_link *links = sm_arena_alloc(self->arena, key_count + folder_count + 2, sizeof *links);
    if (!links)
        return;
    sm_str folder = decode(self, self->prefix.ptr ? self->prefix : SM_STR(""));
    while (folder.len && folder.ptr[folder.len - 1] != '/')
        folder.len--;
    links[0] = (sm_link){object_url(self, url, folder), SM_STR(""), SM_STR(FOLDER_REL),
                         .type = self->type};
    page->links = links;
    page->link_count = 1;

    /* A key that ends in a slash only marks a folder. */
    for (size_t i = 0; i < key_count; i++) {
        sm_str key = decode(self, ((const sm_str *)(void *)self->keys.data)[i]);
        if (key.len && !sm_str_ends_with(key, SM_STR("/")))
            add_link(page, links, object_url(self, url, key), SM_ABSENT);
    }
    for (size_t i = 0; i < folder_count; i++) {
        sm_str prefix = decode(self, ((const sm_str *)(void *)self->folders.data)[i]);
        add_link(page, links, listing_url(self, url, "prefix", prefix), SM_ABSENT);
    }
    if (!self->is_truncated)
        return;
    /* A CDN that drops the query gives the first page again. */
    sm_str next = next_page_url(self, url);
    if (next.ptr && !sm_str_equal(next, url->text))
        add_link(page, links, next, SM_STR(NEXT_REL));
    else
        fail(page, "the bucket has more files, but the server does not give the next page");
}

sm_status sm_bucket_read(sm_str body, sm_link_type type, sm_page *page, sm_arena *arena,
                         sm_error *error)
{
    listing self = {.parser = XML_ParserCreate(NULL), .arena = arena, .type = type};
    if (!self.parser)
        return sm_fail_memory(error);
    XML_SetUserData(self.parser, &self);
    XML_SetElementHandler(self.parser, on_start, on_end);
    XML_SetCharacterDataHandler(self.parser, on_text);
    XML_SetStartDoctypeDeclHandler(self.parser, on_doctype);
    XML_Parse(self.parser, body.ptr, (int)SM_MIN(body.len, INT_MAX / 2), XML_TRUE);
    enum XML_Error fault = XML_GetErrorCode(self.parser);
    XML_ParserFree(self.parser);

    sm_url url;
    if (self.is_bucket && sm_url_split(page->url, &url)) {
        give_links(&self, &url, page);
        if (fault)
            fail(page, "the bucket's listing is not valid XML");
    }
    bool failed = fault == XML_ERROR_NO_MEMORY || arena->failed || self.text.failed ||
                  self.keys.failed || self.folders.failed;
    sm_buf_deinit(&self.text);
    sm_buf_deinit(&self.keys);
    sm_buf_deinit(&self.folders);
    return failed ? sm_fail_memory(error) : SM_OK;
}

sm_str sm_bucket_folder(const sm_page *page)
{
    bool is_bucket = page->link_count && !sm_type_is_html(page->content_type) &&
                     sm_str_equal(page->links[0].rel, SM_STR(FOLDER_REL));
    return is_bucket ? page->links[0].url : SM_ABSENT;
}

bool sm_bucket_is_next_page(const sm_page *page, sm_str link)
{
    const sm_link *last = &page->links[page->link_count - 1];
    return sm_str_equal(last->rel, SM_STR(NEXT_REL)) && sm_str_equal(last->url, link);
}
