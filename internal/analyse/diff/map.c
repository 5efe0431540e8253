#include "analyse/diff/map.h"

#include "analyse/diff/kinds.h"
#include "base/error.h"
#include "parse/url/percent.h"
#include "parse/url/url.h"

typedef struct prefix {
    sm_str scheme; /* with "://"; empty for either */
    sm_str rest;   /* site and path, without a final slash */
} prefix;

typedef struct sm_url_map_pair {
    prefix from;
    prefix to;
    const char *typed; /* NULL for the crawls' origins */
    bool was_used;
} pair;

typedef struct mover {
    sm_url_map *map;
    sm_snapshot *old;
    sm_buf url;
    sm_buf list;
} mover;

static prefix prefix_of(sm_str url)
{
    size_t scheme_bytes = sm_str_before(url, ":").len + strlen("://");
    return (prefix){sm_str_take(url, scheme_bytes), sm_str_drop(url, scheme_bytes)};
}

static sm_status read_prefix(sm_str typed, sm_arena *arena, prefix *out, sm_error *error)
{
    const char *text = sm_arena_copy(arena, sm_str_trim(typed)).ptr;
    sm_resolved url;
    sm_status status = text ? sm_url_from_user(text, arena, &url, error) : sm_fail_memory(error);
    if (status != SM_OK)
        return status;
    *out = prefix_of(url.url.text);
    out->rest = sm_without_final_slash(out->rest);
    if (!strstr(text, "://"))
        out->scheme.len = 0;
    return SM_OK;
}

sm_status sm_url_map_init(sm_url_map *map, sm_list pairs, sm_error *error)
{
    *map = (sm_url_map){.count = pairs.count};
    map->pairs = sm_arena_alloc(&map->arena, pairs.count + 1, sizeof *map->pairs);
    if (!map->pairs)
        return sm_fail_memory(error);
    sm_status status = SM_OK;
    for (size_t i = 0; i < pairs.count && status == SM_OK; i++) {
        pair *added = &map->pairs[i];
        added->typed = pairs.items[i];
        sm_str to = sm_str_of(added->typed);
        sm_str from = sm_str_cut(&to, '=');
        if (!from.len || !to.len || from.ptr[0] == '/' || to.ptr[0] == '/')
            return sm_fail(error, SM_ERR_USAGE,
                           "--map takes two hosts or URLs, as in example.com=staging.example.com");
        status = read_prefix(from, &map->arena, &added->from, error);
        if (status == SM_OK)
            status = read_prefix(to, &map->arena, &added->to, error);
    }
    return status;
}

void sm_url_map_deinit(sm_url_map *map)
{
    sm_arena_deinit(&map->arena);
}

static bool fits(prefix start, prefix url)
{
    if (!sm_str_starts_with(url.rest, start.rest) ||
        (start.scheme.len && !sm_str_equal(url.scheme, start.scheme)))
        return false;
    sm_str tail = sm_str_drop(url.rest, start.rest.len);
    return !tail.len || tail.ptr[0] == '/' || tail.ptr[0] == '?';
}

static bool fits_a_page(const sm_snapshot *snapshot, prefix start)
{
    for (uint32_t url = 0; url < sm_url_table_count(snapshot->urls); url++) {
        if (sm_snapshot_find(snapshot, url)->recorded &&
            fits(start, prefix_of(sm_url_table_url(snapshot->urls, url))))
            return true;
    }
    return false;
}

/* Turns the pair the right way round, and gives its target the scheme that the new crawl has. */
static sm_status orient(pair *given, const sm_snapshot *old, const sm_snapshot *new,
                        sm_error *error)
{
    if (!fits_a_page(old, given->from))
        *given = (pair){given->to, given->from, .typed = given->typed};
    if (!fits_a_page(old, given->from))
        return sm_fail(error, SM_ERR_USAGE, "--map %s fits no URL of the old crawl", given->typed);
    if (!given->to.scheme.len) {
        prefix secure = {SM_STR("https://"), given->to.rest};
        given->to.scheme = fits_a_page(new, secure) ? secure.scheme : SM_STR("http://");
    }
    return SM_OK;
}

/* How many bytes at the start of `text` spell `plain`, escaped or not; 0 if none do. */
static size_t match_escaped(sm_str text, sm_str plain)
{
    size_t at = 0;
    for (size_t i = 0; i < plain.len; i++) {
        char escape[SM_PERCENT_GROWTH];
        sm_percent_escape(escape, plain.ptr[i]);
        if (at < text.len && text.ptr[at] == plain.ptr[i])
            at++;
        else if (sm_str_starts_with_nocase(sm_str_drop(text, at), (sm_str){escape, sizeof escape}))
            at += sizeof escape;
        else
            return 0;
    }
    return at;
}

/* A parameter may hold a URL of the site, as in "/login?next=https%3A%2F%2Fexample.com%2F". */
static void add_mapped_query(sm_buf *out, sm_str query, prefix from, prefix to)
{
    while (query.len) {
        sm_str name = sm_str_cut(&query, '=');
        sm_buf_append(out, name.ptr, name.len + (query.ptr != NULL));
        size_t scheme_bytes = match_escaped(query, from.scheme);
        size_t rest_bytes = match_escaped(sm_str_drop(query, scheme_bytes), from.rest);
        sm_str tail = sm_str_drop(query, scheme_bytes + rest_bytes);
        if (!scheme_bytes || !rest_bytes || (tail.len && !strchr("/%&?", tail.ptr[0])))
            continue;
        sm_percent_set set =
            scheme_bytes > from.scheme.len ? SM_PERCENT_USERINFO : SM_PERCENT_QUERY;
        char *room = sm_buf_reserve(out, SM_PERCENT_GROWTH * (to.scheme.len + to.rest.len));
        if (room)
            out->len +=
                (size_t)(sm_percent_encode(sm_percent_encode(room, to.scheme, set), to.rest, set) -
                         room);
        query = tail;
    }
}

/* Appends the URL as the longest prefix that fits would have it. */
static void add_mapped(sm_buf *out, sm_url_map *map, sm_str text)
{
    prefix url = prefix_of(text);
    pair *best = NULL;
    for (pair *next = map->pairs; next < map->pairs + map->count; next++) {
        if (fits(next->from, url) && (!best || next->from.rest.len > best->from.rest.len))
            best = next;
    }
    if (!best) {
        sm_buf_add(out, text);
        return;
    }
    best->was_used = true;
    sm_str tail = sm_str_drop(url.rest, best->from.rest.len);
    sm_buf_add(out, best->to.scheme);
    sm_buf_add(out, best->to.rest);
    if (!sm_str_contains(best->to.rest, SM_STR("/")) && !sm_str_starts_with(tail, SM_STR("/")))
        sm_buf_add_char(out, '/');
    sm_buf_add(out, sm_str_remove_before(&tail, "?"));
    add_mapped_query(out, tail, (prefix){url.scheme, best->from.rest}, best->to);
}

static uint32_t map_url(mover *self, uint32_t url)
{
    if (url == SM_NO_URL)
        return url;
    self->url.len = 0;
    add_mapped(&self->url, self->map, sm_url_table_url(self->old->urls, url));
    uint32_t mapped = sm_url_table_add(self->old->urls, sm_buf_str(&self->url));
    return mapped == SM_NO_URL ? url : mapped;
}

static uint32_t map_hreflangs(mover *self, uint32_t list)
{
    if (list == SM_NOT_INTERNED)
        return list;
    self->list.len = 0;
    for (sm_str items = sm_interner_text(self->old->texts, list); items.len;) {
        sm_str item = sm_str_cut(&items, '\0');
        const char *space = memrchr(item.ptr, ' ', item.len);
        size_t lang_bytes = space ? (size_t)(space - item.ptr) + 1 : 0;
        sm_buf_add(&self->list, sm_str_take(item, lang_bytes));
        add_mapped(&self->list, self->map, sm_str_drop(item, lang_bytes));
        sm_buf_add_char(&self->list, '\0');
    }
    return sm_interner_add(self->old->texts, sm_buf_str(&self->list));
}

typedef struct moved_page {
    uint32_t from;
    uint32_t to;
    sm_snapshot_page page;
} moved_page;

/* Maps the values of every page, and takes out those whose own URL changes. */
static void take_pages(mover *self, sm_buf *moved)
{
    sm_snapshot_page blank = sm_snapshot_blank_row().pages[0];
    for (uint32_t url = 0, count = sm_url_table_count(self->old->urls); url < count; url++) {
        sm_snapshot_page page = *sm_snapshot_find(self->old, url);
        if (!sm_snapshot_page_is_known(&page))
            continue;
        for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
            if (sm_change_kinds[kind].value == SM_DIFF_URL)
                page.values[kind] = map_url(self, page.values[kind]);
        }
        page.values[SM_CHANGE_HREFLANG] = map_hreflangs(self, page.values[SM_CHANGE_HREFLANG]);
        uint32_t to = map_url(self, url);
        if (to != url)
            sm_buf_append(moved, &(moved_page){url, to, page}, sizeof(moved_page));
        *sm_snapshot_find(self->old, url) = to == url ? page : blank;
    }
}

/* Where the old crawl has a page under both URLs, the mapped one stays where it was. */
static void put_pages(const sm_snapshot *old, const sm_buf *moved)
{
    const moved_page *pages = (const moved_page *)(const void *)moved->data;
    for (size_t i = 0; i < moved->len / sizeof *pages; i++) {
        sm_snapshot_page *place = sm_snapshot_find(old, pages[i].to);
        bool is_taken = place->recorded && place->values[SM_CHANGE_REDIRECT] != pages[i].to;
        *(is_taken ? sm_snapshot_find(old, pages[i].from) : place) = pages[i].page;
    }
}

static sm_status move(sm_url_map *map, sm_snapshot *old, sm_error *error)
{
    mover self = {.map = map, .old = old};
    SM_SCOPED(sm_buf) moved = {0};
    take_pages(&self, &moved);
    put_pages(old, &moved);
    sm_snapshot_link *links = (sm_snapshot_link *)(void *)old->broken.data;
    for (size_t i = 0; i < old->broken.len / sizeof *links; i++)
        links[i] = (sm_snapshot_link){map_url(&self, links[i].to), map_url(&self, links[i].from)};
    bool failed = moved.failed || self.url.failed || self.list.failed ||
                  sm_url_table_failed(old->urls) || old->texts->failed;
    sm_buf_deinit(&self.url);
    sm_buf_deinit(&self.list);
    return failed ? sm_fail_memory(error) : SM_OK;
}

bool sm_url_map_lines_up(const sm_snapshot *old, const sm_snapshot *new)
{
    return old->origin.len && new->origin.len && !old->has_more_origins && !new->has_more_origins &&
           !sm_str_equal(sm_buf_str(&old->origin), sm_buf_str(&new->origin));
}

sm_status sm_url_map_apply(sm_url_map *map, sm_snapshot *old, const sm_snapshot *new,
                           bool *lined_up, sm_error *error)
{
    sm_status status = SM_OK;
    for (size_t i = 0; i < map->count && status == SM_OK; i++)
        status = orient(&map->pairs[i], old, new, error);
    pair *origins = &map->pairs[map->count];
    if (sm_url_map_lines_up(old, new))
        map->pairs[map->count++] = (pair){prefix_of(sm_buf_str(&old->origin)),
                                          prefix_of(sm_buf_str(&new->origin)), .typed = NULL};
    if (status == SM_OK && map->count)
        status = move(map, old, error);
    *lined_up = origins->was_used;
    return status;
}
