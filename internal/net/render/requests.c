/*
 * The browser pauses every request and asks us. A request is refused, answered from the cache, or
 * passed to a worker.
 *
 * Whether the page waits for anything is taken from its Network events instead. Those come from
 * the page's own thread, in order with the results of its steps; paused requests can lag behind.
 */
#include <stdio.h>
#include <utlist.h>

#include "base/json.h"
#include "net/render/reply.h"
#include "net/render/tab.h"

enum {
    MAX_REQUESTS = 1000, /* of one page, not counting those that the cache answers */
    MAX_REPEATS = 3,     /* of the very same request; more is polling */
    SHOWN_URL_BYTES = 300,
};

typedef struct paused_request {
    sm_devtools_id id;
    sm_devtools_id network_id;
    sm_resource_entry *entry;
    bool is_slow;
} paused_request;

/* The fetcher sets these itself, or they would make a reply depend on the tab's past. */
static const char own_headers[] = "accept-encoding connection content-length cookie host "
                                  "if-none-match if-modified-since user-agent";

static paused_request *paused_begin(const sm_tab *tab)
{
    return (paused_request *)(void *)tab->paused.data;
}

static size_t paused_count(const sm_tab *tab)
{
    return tab->paused.len / sizeof(paused_request);
}

static void stop_awaiting(sm_tab *tab, const sm_devtools_id *id)
{
    sm_devtools_id *ids = (sm_devtools_id *)(void *)tab->loading.data;
    size_t count = tab->loading.len / sizeof *ids;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(ids[i].text, id->text) == 0) {
            ids[i] = ids[count - 1];
            tab->loading.len -= sizeof *ids;
            return;
        }
    }
}

static sm_buf *begin_answer(sm_tab *tab, const char *method, const sm_devtools_id *id)
{
    sm_buf *out = sm_devtools_begin(&tab->host->devtools, tab->session.text, method);
    sm_buf_add_text(out, "\"requestId\":");
    sm_json_add_string(out, sm_str_of(id->text));
    sm_buf_add_char(out, ',');
    return out;
}

/* An aborted navigation leaves the document as it is, where another failure would replace it. */
static void fail(sm_tab *tab, const sm_devtools_id *id)
{
    sm_buf_add_text(begin_answer(tab, "Fetch.failRequest", id), "\"errorReason\":\"Aborted\"");
    sm_devtools_end(&tab->host->devtools);
}

static void warn(sm_tab *tab, const char *method, sm_str url, sm_str reason, bool is_missed)
{
    sm_rendering *page = tab->page;
    sm_buf text = {0};
    sm_buf_printf(&text, "%s %.*s: %.*s", method, SM_STR_ARG(sm_str_take(url, SHOWN_URL_BYTES)),
                  SM_STR_ARG(reason));
    sm_rendering_warn(page, "subrequest", "%s", sm_buf_text(&text));
    if (is_missed && !page->first_problem.ptr)
        page->first_problem = sm_arena_adopt(&page->arena, &text);
    else
        sm_buf_deinit(&text);
}

static void answer(sm_tab *tab, const sm_devtools_id *id, const sm_resource_entry *entry,
                   const char *method, sm_str url)
{
    if (!entry->status) {
        fail(tab, id);
        warn(tab, method, url, sm_buf_str(&entry->outcome), true);
        return;
    }
    sm_buf_add(begin_answer(tab, "Fetch.fulfillRequest", id), sm_buf_str(&entry->outcome));
    sm_devtools_end(&tab->host->devtools);
    if (entry->status >= 400) {
        char reason[32];
        snprintf(reason, sizeof reason, "HTTP status %d", entry->status);
        /* What is not there is not there for any visitor. */
        warn(tab, method, url, sm_str_of(reason), entry->status != 404 && entry->status != 410);
    }
}

void sm_tab_deliver(sm_tab *tab, const sm_resource_entry *entry)
{
    paused_request *paused = paused_begin(tab);
    size_t left = 0;
    for (size_t i = 0; i < paused_count(tab); i++) {
        if (paused[i].entry == entry)
            answer(tab, &paused[i].id, entry, entry->request.method, entry->request.url);
        else
            paused[left++] = paused[i];
    }
    tab->paused.len = left * sizeof *paused;
}

static sm_list copy_headers(yajl_val headers, sm_arena *arena)
{
    size_t count = headers ? headers->u.object.len : 0;
    const char **lines = sm_arena_alloc(arena, count, sizeof *lines);
    sm_list list = {lines, 0};
    for (size_t i = 0; lines && i < count; i++) {
        const char *name = headers->u.object.keys[i];
        const char *value = YAJL_GET_STRING(headers->u.object.values[i]);
        if (!value || sm_str_is_one_of(sm_str_of(name), own_headers) || strpbrk(name, "\r\n") ||
            strpbrk(value, "\r\n"))
            continue;
        sm_buf line = {0};
        sm_buf_printf(&line, "%s: %s", name, value);
        lines[list.count++] = sm_arena_adopt(arena, &line).ptr;
    }
    return list;
}

static sm_str copy_body(yajl_val pieces, sm_arena *arena)
{
    sm_buf body = {0};
    for (size_t i = 0; pieces && i < pieces->u.array.len; i++)
        sm_base64_decode(sm_json_text(pieces->u.array.values[i], "bytes"), &body);
    return sm_arena_adopt(arena, &body);
}

static sm_resource_entry *pass_on(sm_tab *tab, yajl_val request, sm_str key, bool is_code)
{
    sm_tab_host *host = tab->host;
    sm_resource_entry *entry = sm_resource_cache_add(&host->cache, key);
    if (!entry)
        return NULL;
    sm_arena *arena = &entry->arena;
    entry->request.is_code = is_code;
    entry->request.url = sm_arena_copy(arena, sm_json_text(request, "url"));
    entry->request.method = sm_arena_copy(arena, sm_json_text(request, "method")).ptr;
    entry->request.headers = copy_headers(sm_json_get(request, "headers", yajl_t_object), arena);
    entry->request.cookies = sm_arena_copy(arena, sm_json_text(request, "headers.Cookie"));
    entry->request.body = copy_body(sm_json_get(request, "postDataEntries", yajl_t_array), arena);
    if (arena->failed) {
        sm_resource_cache_settle(&host->cache, entry);
        return NULL;
    }
    DL_APPEND(host->requests, &entry->request);
    return entry;
}

/* Counts a request that is about to be made, or says why it is one too many. */
static const char *count_request(sm_tab *tab, yajl_val request)
{
    uint64_t hash = sm_hash(sm_json_text(request, "url")) +
                    3 * sm_hash(sm_json_text(request, "method")) +
                    5 * sm_hash(sm_json_text(request, "postData"));
    const uint64_t *asked = (const uint64_t *)(void *)tab->asked.data;
    size_t count = tab->asked.len / sizeof hash;
    size_t repeats = 0;
    for (size_t i = 0; i < count; i++)
        repeats += asked[i] == hash;
    if (repeats >= MAX_REPEATS)
        return "the page keeps repeating it";
    if (count >= MAX_REQUESTS)
        return "the page has made too many requests";
    sm_buf_append(&tab->asked, &hash, sizeof hash);
    return NULL;
}

/* A reply to another origin may allow only the origin that asked, so that is part of the key. */
static void add_key(yajl_val request, sm_buf *key)
{
    sm_str url = sm_json_text(request, "url");
    sm_str origin = sm_json_text(request, "headers.Origin");
    sm_buf_add(key, url);
    if (origin.ptr && !(sm_str_starts_with(url, origin) && url.ptr[origin.len] == '/'))
        sm_buf_printf(key, " %s", origin.ptr);
}

/* Returns why not, if the request is neither answered nor on its way. */
static const char *serve(sm_tab *tab, yajl_val params, yajl_val request, bool is_code)
{
    sm_tab_host *host = tab->host;
    paused_request paused = {.id = sm_devtools_id_at(params, "requestId"),
                             .network_id = sm_devtools_id_at(params, "networkId")};
    /* Data may depend on the request's other headers, so only a finished reply shows it can be
     * shared. */
    SM_SCOPED(sm_buf) key = {0};
    bool is_shared =
        sm_devtools_is(request, "method", "GET") && !sm_json_text(request, "headers.Range").ptr;
    if (is_shared) {
        add_key(request, &key);
        paused.entry = sm_resource_cache_find(&host->cache, sm_buf_str(&key), host->now_us);
    }
    if (paused.entry && paused.entry->is_pending && !(is_code && paused.entry->request.is_code)) {
        paused.entry = NULL;
        is_shared = false;
    }
    const char *refusal = paused.entry ? NULL : count_request(tab, request);
    if (!paused.entry && !refusal)
        paused.entry = pass_on(tab, request, is_shared ? sm_buf_str(&key) : SM_ABSENT, is_code);
    host->lacked_memory |= key.failed || (!paused.entry && !refusal);

    if (paused.entry && paused.entry->is_pending)
        sm_buf_append(&tab->paused, &paused, sizeof paused);
    else if (paused.entry)
        answer(tab, &paused.id, paused.entry, "GET", sm_json_text(request, "url"));
    return refusal;
}

static const char *reason_to_refuse(yajl_val request, sm_str type)
{
    if (sm_str_is_one_of(type, "Ping"))
        return "beacons are not sent";
    if (sm_str_is_one_of(type, "EventSource") ||
        sm_devtools_is(request, "headers.Accept", "text/event-stream"))
        return "event streams are not opened";
    if (!sm_str_is_one_of(sm_json_text(request, "method"), "GET HEAD POST"))
        return "it would change something";
    return NULL;
}

static void fulfil(sm_tab *tab, const sm_devtools_id *id, const sm_render_reply *reply)
{
    sm_reply_encode(reply, false, begin_answer(tab, "Fetch.fulfillRequest", id));
    sm_devtools_end(&tab->host->devtools);
}

/* Spares a request. The reply to the real one must still allow the page to read it. */
static void allow_preflight(sm_tab *tab, const sm_devtools_id *id, yajl_val request)
{
    SM_SCOPED(sm_buf) headers = {0};
    sm_buf_printf(&headers,
                  "Access-Control-Allow-Origin: %.*s\nAccess-Control-Allow-Headers: %.*s\n"
                  "Access-Control-Allow-Methods: %.*s\nAccess-Control-Allow-Credentials: true",
                  SM_STR_ARG(sm_json_text(request, "headers.Origin")),
                  SM_STR_ARG(sm_json_text(request, "headers.Access-Control-Request-Headers")),
                  SM_STR_ARG(sm_json_text(request, "headers.Access-Control-Request-Method")));
    fulfil(tab, id, &(sm_render_reply){204, sm_buf_str(&headers), SM_STR("")});
    tab->host->lacked_memory |= headers.failed;
}

void sm_tab_on_request(sm_tab *tab, yajl_val params)
{
    sm_devtools_id id = sm_devtools_id_at(params, "requestId");
    yajl_val request = sm_json_get(params, "request", yajl_t_object);
    sm_str url = sm_json_text(request, "url");
    sm_str method = sm_json_text(request, "method");
    sm_str type = sm_json_text(params, "resourceType");
    if (tab->state == SM_TAB_NAVIGATING && !tab->has_document &&
        sm_str_is_one_of(type, "Document") && sm_devtools_is(params, "frameId", tab->target.text)) {
        fulfil(tab, &id, &tab->page->reply);
        tab->has_document = true;
        return;
    }
    /* Frames, images and media are listed from the document. A worker's script is "Other". */
    bool is_needed =
        sm_str_is_one_of(type, "Script Stylesheet XHR Fetch Preflight EventSource Ping Other") &&
        !sm_json_text(request, "headers.Sec-Purpose").ptr &&
        !sm_str_starts_with(sm_json_text(request, "headers.Accept"), SM_STR("image/"));
    if (!tab->has_document || !is_needed || !url.ptr || !method.ptr) {
        fail(tab, &id);
        return;
    }
    if (sm_json_text(request, "headers.Access-Control-Request-Method").ptr) {
        allow_preflight(tab, &id, request);
        return;
    }
    const char *refusal = reason_to_refuse(request, type);
    if (!refusal)
        refusal = serve(tab, params, request, sm_str_is_one_of(type, "Script Stylesheet Other"));
    if (refusal) {
        fail(tab, &id);
        warn(tab, method.ptr, url, sm_str_of(refusal), !sm_str_is_one_of(type, "Ping"));
    }
}

void sm_tab_on_network_event(sm_tab *tab, sm_str method, yajl_val params)
{
    if (!tab->has_document)
        return;
    sm_devtools_id id = sm_devtools_id_at(params, "requestId");
    sm_str type = sm_json_text(params, "type");
    if (sm_str_is_one_of(method, "Network.requestWillBeSent")) {
        /* A worker's script has no loader, and its end is reported to the worker alone. */
        if (!sm_str_is_one_of(type, "Script Stylesheet XHR Fetch") ||
            sm_devtools_is(params, "loaderId", "") ||
            sm_json_get(params, "redirectResponse", yajl_t_object))
            return;
        sm_buf_append(&tab->loading, &id, sizeof id);
        tab->began_loading = true;
    } else if (sm_str_is_one_of(method, "Network.loadingFinished Network.loadingFailed") ||
               (sm_str_is_one_of(method, "Network.responseReceived") &&
                sm_str_is_one_of(type, "Fetch"))) {
        /* A fetch with an unread body never finishes. The page's script watches the reading. */
        stop_awaiting(tab, &id);
    } else if (sm_str_is_one_of(method, "Network.webSocketCreated")) {
        warn(tab, "GET", sm_json_text(params, "url"), SM_STR("WebSockets are not opened"), true);
    }
}

bool sm_tab_awaits_turn(const sm_tab *tab)
{
    for (size_t i = 0; i < paused_count(tab); i++) {
        if (!paused_begin(tab)[i].entry->request.sent_us)
            return true;
    }
    return false;
}

void sm_tab_pass_over_slow_requests(sm_tab *tab)
{
    const sm_tab_host *host = tab->host;
    for (size_t i = 0; i < paused_count(tab); i++) {
        paused_request *paused = &paused_begin(tab)[i];
        int64_t sent_us = paused->entry->request.sent_us;
        if (paused->is_slow || paused->entry->request.is_code || !sent_us ||
            host->now_us - sent_us < host->setup.timeout_us / 4)
            continue;
        paused->is_slow = true;
        stop_awaiting(tab, &paused->network_id);
    }
}

bool sm_tab_has_slow_requests(const sm_tab *tab)
{
    for (size_t i = 0; i < paused_count(tab); i++) {
        if (paused_begin(tab)[i].is_slow)
            return true;
    }
    return false;
}

bool sm_tab_is_loading(const sm_tab *tab)
{
    for (size_t i = 0; i < paused_count(tab); i++) {
        if (!paused_begin(tab)[i].is_slow)
            return true;
    }
    return tab->loading.len > 0;
}

void sm_tab_drop_requests(sm_tab *tab)
{
    for (size_t i = 0; i < paused_count(tab); i++) {
        const paused_request *paused = &paused_begin(tab)[i];
        sm_resource_entry *entry = paused->entry;
        fail(tab, &paused->id);
        warn(tab, entry->request.method, entry->request.url, SM_STR("no reply came in time"), true);
        if (entry->request.is_code)
            continue;
        entry->is_held_open = paused->is_slow && !tab->needs_replies;
        entry->request.is_unwanted = true;
    }
    tab->host->lacked_memory |= tab->paused.failed || tab->loading.failed || tab->asked.failed;
    sm_buf_deinit(&tab->paused);
    sm_buf_deinit(&tab->loading);
    sm_buf_deinit(&tab->asked);
}
