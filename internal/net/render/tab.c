/*
 * A page settles in steps. Its timers stand still (page/clock.js), and each step lets its thread
 * come to rest. If nothing is loading after a step, the next may move the page on: run its next
 * timers, or scroll. When nothing is left to do, the step returns the document (page/settle.js).
 */
#include "net/render/tab.h"

#include <utlist.h>

#include "base/clock.h"
#include "base/embed.h"
#include "base/json.h"
#include "base/utf8.h"

#define PAGE_FILE(name) SM_EMBED_FILE("internal/net/render/page/" name)

extern const char sm_render_script[];
SM_EMBED(sm_render_script, PAGE_FILE("clock.js") PAGE_FILE("activity.js") PAGE_FILE("scroll.js")
                               PAGE_FILE("serialise.js") PAGE_FILE("settle.js"));

#define OPENING_US  (60 * SM_US_PER_S)
#define OVERTIME_US (3 * SM_US_PER_S)

enum {
    MAX_WARNING_BYTES = 400,
    PAGES_PER_TAB = 250, /* a new process then takes over, which keeps memory flat */
};

/* A tab with no session, as it opens or closes, speaks to the browser itself. */
static int64_t call_with(sm_tab *tab, const char *method, const char *members, sm_str last_value)
{
    sm_buf *out = sm_devtools_begin(&tab->host->devtools, tab->session.text, method);
    sm_buf_add_text(out, members);
    if (last_value.ptr)
        sm_json_add_string(out, last_value);
    return sm_devtools_end(&tab->host->devtools);
}

static int64_t call(sm_tab *tab, const char *method, const char *members)
{
    return call_with(tab, method, members, SM_ABSENT);
}

static void await(sm_tab *tab, sm_tab_state state, int64_t id)
{
    tab->state = state;
    tab->awaited_id = id;
}

void sm_tab_open(sm_tab *tab)
{
    tab->deadline_us = tab->host->now_us + OPENING_US;
    await(tab, SM_TAB_MAKING_CONTEXT, call(tab, "Target.createBrowserContext", ""));
}

static int64_t prepare(sm_tab *tab)
{
    call(tab, "Inspector.enable", "");
    call(tab, "Page.enable", "");
    call(tab, "Network.enable", "\"maxTotalBufferSize\":0,\"maxPostDataSize\":1");
    call(tab, "Fetch.enable", "");
    SM_SCOPED(sm_buf) script = {0};
    sm_buf_printf(&script, "if (window === top) (() => {\n\"use strict\";\n%s})();",
                  sm_render_script);
    int64_t id =
        call_with(tab, "Page.addScriptToEvaluateOnNewDocument", "\"source\":", sm_buf_str(&script));
    tab->host->lacked_memory |= script.failed;
    return id;
}

static void go_on_opening(sm_tab *tab, yajl_val result)
{
    if (!result) {
        tab->state = SM_TAB_BROKEN;
    } else if (tab->state == SM_TAB_MAKING_CONTEXT) {
        tab->context = sm_devtools_id_at(result, "browserContextId");
        call_with(tab, "Browser.setDownloadBehavior",
                  "\"behavior\":\"deny\",\"browserContextId\":", sm_str_of(tab->context.text));
        await(tab, SM_TAB_MAKING_TARGET,
              call_with(tab, "Target.createTarget",
                        "\"url\":\"about:blank\",\"width\":1280,\"height\":1024,"
                        "\"browserContextId\":",
                        sm_str_of(tab->context.text)));
    } else if (tab->state == SM_TAB_MAKING_TARGET) {
        tab->target = sm_devtools_id_at(result, "targetId");
        await(tab, SM_TAB_ATTACHING,
              call_with(tab, "Target.attachToTarget",
                        "\"flatten\":true,\"targetId\":", sm_str_of(tab->target.text)));
    } else if (tab->state == SM_TAB_ATTACHING) {
        tab->session = sm_devtools_id_at(result, "sessionId");
        await(tab, SM_TAB_PREPARING, prepare(tab));
    } else {
        tab->state = SM_TAB_IDLE;
    }
}

static sm_rendering *release_page(sm_tab *tab)
{
    sm_rendering *page = tab->page;
    if (page)
        sm_tab_drop_requests(tab);
    tab->page = NULL;
    tab->has_document = tab->needs_replies = false;
    await(tab, SM_TAB_IDLE, 0);
    return page;
}

sm_rendering *sm_tab_close(sm_tab *tab)
{
    sm_rendering *page = release_page(tab);
    tab->session = (sm_devtools_id){0};
    if (*tab->context.text)
        call_with(tab, "Target.disposeBrowserContext",
                  "\"browserContextId\":", sm_str_of(tab->context.text));
    *tab = (sm_tab){.host = tab->host};
    return page;
}

static void fail(sm_tab *tab, const char *why)
{
    sm_rendering *page = sm_tab_close(tab);
    if (page) {
        page->failure = sm_str_of(why);
        DL_APPEND(tab->host->finished, page);
    }
}

static void navigate(sm_tab *tab, sm_tab_state state, sm_str url)
{
    await(tab, state, call_with(tab, "Page.navigate", "\"url\":", url));
}

void sm_tab_show(sm_tab *tab, sm_rendering *page)
{
    tab->page = page;
    tab->ticked_us = tab->host->now_us;
    tab->deadline_us = tab->host->now_us + OPENING_US;
    bool is_used = tab->pages_shown++ > 0;
    if (is_used)
        call(tab, "Network.clearBrowserCookies", "");
    if (is_used && sm_str_contains(page->url, SM_STR("#")))
        navigate(tab, SM_TAB_BLANKING, SM_STR("about:blank"));
    else
        navigate(tab, SM_TAB_NAVIGATING, page->url);
}

/* `action` is one of those that page/settle.js lists. */
static void step(sm_tab *tab, sm_tab_state state, const char *action)
{
    sm_devtools *devtools = &tab->host->devtools;
    sm_buf_printf(sm_devtools_begin(devtools, tab->session.text, "Runtime.evaluate"),
                  "\"expression\":\"sitemapperStep('%s', %zu)\","
                  "\"awaitPromise\":true,\"returnByValue\":true",
                  action, tab->host->setup.max_document_bytes);
    tab->began_loading = false;
    await(tab, state, sm_devtools_end(devtools));
}

static void step_unless_waiting(sm_tab *tab, const char *action)
{
    if (tab->state == SM_TAB_SETTLING && !tab->awaited_id && !sm_tab_is_loading(tab) &&
        !(tab->needs_replies && sm_tab_has_slow_requests(tab)))
        step(tab, SM_TAB_SETTLING, action);
}

static void warn(sm_rendering *page, const char *message)
{
    sm_str shown = sm_utf8_take(sm_str_of(message), MAX_WARNING_BYTES);
    sm_rendering_warn(page, "render", "%.*s", SM_STR_ARG(shown));
    if (!page->first_problem.ptr)
        page->first_problem = sm_arena_copy(&page->arena, shown);
}

/* For databases. The page's script clears web storage itself, as each page starts. */
static void clear_storage(sm_tab *tab, sm_str origin)
{
    tab->deadline_us = tab->host->now_us + OPENING_US;
    await(tab, SM_TAB_PREPARING,
          call_with(tab, "Storage.clearDataForOrigin",
                    "\"storageTypes\":\"all\",\"origin\":", origin));
}

static void finish(sm_tab *tab, yajl_val result)
{
    sm_rendering *page = tab->page;
    page->location = sm_arena_copy(&page->arena, sm_json_text(result, "location"));
    page->html = sm_arena_copy(&page->arena, sm_json_text(result, "html"));
    yajl_val warnings = sm_json_get(result, "warnings", yajl_t_array);
    for (size_t i = 0; warnings && i < SM_MIN(warnings->u.array.len, 8); i++) {
        if (YAJL_IS_STRING(warnings->u.array.values[i]))
            warn(page, warnings->u.array.values[i]->u.string);
    }
    if (tab->state == SM_TAB_OVERTIME)
        warn(page, "the page had not settled when its time was up");

    sm_str stored_for = sm_json_text(result, "databaseOrigin");
    if (tab->state == SM_TAB_OVERTIME || tab->pages_shown >= PAGES_PER_TAB)
        sm_tab_close(tab);
    else if (release_page(tab) && stored_for.ptr)
        clear_storage(tab, stored_for);
    DL_APPEND(tab->host->finished, page);
}

static void on_step_done(sm_tab *tab, yajl_val reply)
{
    yajl_val result = sm_json_get(reply, "result.value", yajl_t_object);
    bool is_last = tab->state == SM_TAB_OVERTIME;
    bool has_ended = sm_json_text(result, "location").ptr;
    bool has_left = has_ended && !sm_json_text(result, "html").ptr;
    if (!result || (is_last && !has_ended)) {
        fail(tab, "its scripts replaced or broke the document");
    } else if (sm_json_get(result, "isTooLarge", yajl_t_true) ||
               sm_json_text(result, "html").len > tab->host->setup.max_document_bytes) {
        fail(tab, "the rendered document is larger than --max-body");
    } else if (is_last || has_left) {
        finish(tab, result);
    } else if (!has_ended || tab->began_loading || sm_tab_is_loading(tab)) {
        step_unless_waiting(tab, "advance");
    } else {
        tab->needs_replies =
            sm_tab_has_slow_requests(tab) && !sm_json_get(result, "hasLinks", yajl_t_true);
        if (!tab->needs_replies)
            finish(tab, result);
    }
}

static void on_reply(sm_tab *tab, yajl_val result)
{
    tab->awaited_id = 0;
    if (!tab->page) {
        go_on_opening(tab, result);
    } else if (tab->state == SM_TAB_BLANKING) {
        navigate(tab, SM_TAB_NAVIGATING, tab->page->url);
    } else if (tab->state != SM_TAB_NAVIGATING) {
        on_step_done(tab, result);
    } else if (!result || !tab->has_document || sm_json_text(result, "errorText").ptr) {
        fail(tab, "the browser would not show it");
    } else {
        tab->deadline_us = tab->host->now_us + tab->host->setup.timeout_us;
        step(tab, SM_TAB_SETTLING, "rest");
    }
}

static void on_event(sm_tab *tab, sm_str method, yajl_val params)
{
    if (sm_str_equal(method, SM_STR("Fetch.requestPaused")))
        sm_tab_on_request(tab, params);
    else if (sm_str_starts_with(method, SM_STR("Network.")))
        sm_tab_on_network_event(tab, method, params);
    else if (sm_str_equal(method, SM_STR("Page.javascriptDialogOpening")))
        call(tab, "Page.handleJavaScriptDialog",
             sm_devtools_is(params, "type", "beforeunload") ? "\"accept\":true"
                                                            : "\"accept\":false");
    else if (sm_str_equal(method, SM_STR("Inspector.targetCrashed")) && tab->state < SM_TAB_IDLE)
        tab->state = SM_TAB_BROKEN;
    else if (sm_str_equal(method, SM_STR("Inspector.targetCrashed")))
        fail(tab, "it crashed its tab, or ran out of memory");
    step_unless_waiting(tab, "rest");
}

bool sm_tab_receive(sm_tab *tab, yajl_val message)
{
    yajl_val id = sm_json_get(message, "id", yajl_t_number);
    if (id && tab->awaited_id && YAJL_GET_INTEGER(id) == tab->awaited_id)
        on_reply(tab, sm_json_get(message, "result", yajl_t_object));
    else if (!id && *tab->session.text && sm_devtools_is(message, "sessionId", tab->session.text))
        on_event(tab, sm_json_text(message, "method"),
                 sm_json_get(message, "params", yajl_t_object));
    else
        return false;
    return true;
}

void sm_tab_tick(sm_tab *tab)
{
    int64_t now_us = tab->host->now_us;
    if (sm_tab_awaits_turn(tab) && tab->state != SM_TAB_OVERTIME)
        tab->deadline_us += now_us - tab->ticked_us;
    tab->ticked_us = now_us;
    sm_tab_pass_over_slow_requests(tab);
    step_unless_waiting(tab, "rest");
    if (tab->state == SM_TAB_CLOSED || tab->state == SM_TAB_IDLE || now_us < tab->deadline_us)
        return;
    if (tab->state == SM_TAB_SETTLING) {
        tab->deadline_us = now_us + OVERTIME_US;
        step(tab, SM_TAB_OVERTIME, "end");
    } else if (tab->state == SM_TAB_OVERTIME) {
        fail(tab, "its scripts were still running after --timeout");
    } else {
        tab->state = SM_TAB_BROKEN;
    }
}
