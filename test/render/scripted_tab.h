/* A tab with no browser behind it, whose messages and clock are the caller's. */
#ifndef SM_TEST_RENDER_SCRIPTED_TAB_H
#define SM_TEST_RENDER_SCRIPTED_TAB_H

#include "base/clock.h"
#include "net/render/tab.h"

typedef struct scripted_tab {
    sm_tab_host host;
    sm_tab tab;
    sm_rendering page;
} scripted_tab;

static inline void scripted_receive(void *self, yajl_val message)
{
    sm_tab_receive(&((scripted_tab *)self)->tab, message);
}

/* `members` are those of a message, with ' for ". Without a method it answers the last command. */
static inline void scripted_send(scripted_tab *self, const char *method, sm_str members)
{
    sm_buf text = {0};
    if (method)
        sm_buf_printf(&text, "{'sessionId':'S','method':'%s','params':{", method);
    else
        sm_buf_printf(&text, "{'id':%d,'result':{", (int)self->tab.awaited_id);
    sm_buf_add(&text, members);
    sm_buf_append(&text, "}}", sizeof "}}");
    for (size_t i = 0; i < text.len; i++)
        text.data[i] = (char)(text.data[i] == '\'' ? '"' : text.data[i]);
    sm_devtools_feed(&self->host.devtools, sm_buf_str(&text), scripted_receive, self);
    sm_buf_deinit(&text);
}

/* Leaves the tab showing a page, with a timeout of 40 seconds, and waiting for its first step. */
static inline void scripted_init(scripted_tab *self)
{
    *self = (scripted_tab){
        .host = {.setup = {.timeout_us = 40 * SM_US_PER_S, .max_document_bytes = 1000},
                 .devtools.max_message_bytes = 10000,
                 .cache.max_bytes = 10000,
                 .now_us = 1},
        .tab.host = &self->host,
        .page = {.url = SM_STR("http://a/"), .reply.status = 200},
    };
    sm_tab_open(&self->tab);
    while (self->tab.state != SM_TAB_IDLE)
        scripted_send(self, NULL, SM_STR("'browserContextId':'C','targetId':'T','sessionId':'S'"));
    sm_tab_show(&self->tab, &self->page);
    scripted_send(self, "Fetch.requestPaused", SM_STR("'resourceType':'Document','frameId':'T'"));
    scripted_send(self, NULL, SM_STR(""));
}

static inline void scripted_deinit(scripted_tab *self)
{
    sm_tab_close(&self->tab);
    sm_rendering_deinit(&self->page);
    sm_resource_cache_deinit(&self->host.cache);
    sm_devtools_reset(&self->host.devtools);
}

#endif
