/*
 * Whatever the browser says and a server's headers hold, a tab's commands stay whole JSON texts.
 * Each line of the input is a digit that picks a kind of message, and the message's members.
 */
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "net/render/reply.h"
#include "render/scripted_tab.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const methods[] = {
    NULL,
    "Fetch.requestPaused",
    "Network.requestWillBeSent",
    "Network.loadingFinished",
    "Network.webSocketCreated",
    "Inspector.targetCrashed",
};

/* yajl's trees leak on bad text, which the browser never sends. */
static bool is_json(sm_str text)
{
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    bool is_good =
        yajl_parse(parser, (const unsigned char *)text.ptr, text.len) == yajl_status_ok &&
        yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return is_good;
}

static bool are_members(sm_str members)
{
    sm_buf text = {0};
    sm_buf_add_char(&text, '{');
    sm_buf_add(&text, members);
    sm_buf_add_char(&text, '}');
    bool are_good = !sm_str_contains(members, SM_STR("'")) && is_json(sm_buf_str(&text));
    sm_buf_deinit(&text);
    return are_good;
}

static void answer_requests(scripted_tab *self, sm_str headers)
{
    sm_render_reply reply = {200, headers, headers};
    for (sm_subrequest *request; (request = self->host.requests);) {
        sm_resource_entry *entry = (sm_resource_entry *)request;
        self->host.requests = request->next;
        entry->status = reply.status;
        entry->expires_us = sm_reply_lifetime_s(&reply) * SM_US_PER_S;
        sm_reply_encode(&reply, entry->request.is_code, &entry->outcome);
        sm_tab_deliver(&self->tab, entry);
        sm_resource_cache_settle(&self->host.cache, entry);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scripted_tab self;
    scripted_init(&self);
    for (sm_str rest = {(const char *)data, size}; rest.len;) {
        sm_str line = sm_str_cut(&rest, '\n');
        size_t kind = line.len ? (size_t)(line.ptr[0] & 7) : 0;
        line = sm_str_drop(line, 1);
        if (kind >= SM_COUNT(methods))
            answer_requests(&self, line);
        else if (are_members(line))
            scripted_send(&self, methods[kind], line);
        self.host.now_us += 5 * SM_US_PER_S;
        sm_tab_tick(&self.tab);
    }
    for (sm_str rest = sm_buf_str(&self.host.devtools.output); rest.len;) {
        sm_str command = sm_str_cut(&rest, '\0');
        if (!is_json(command))
            abort();
    }
    scripted_deinit(&self);
    return 0;
}
