/* The thread that drives the browser, and what passes between it and the workers. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "net/render/process.h"
#include "net/render/reply.h"
#include "net/render/tab.h"

enum {
    CACHE_BYTES = 96 << 20,
    TICK_MS = 100,
    QUEUED_PER_TAB = 6,
    STUCK_US = 400000,
    MAX_FAILED_STARTS = 2,   /* in a row */
    JSON_BYTES_PER_BYTE = 3, /* the browser escapes all that is not ASCII */
};

struct sm_renderer {
    pthread_mutex_t lock; /* of the next five */
    sm_rendering *submitted;
    sm_subrequest *requests;
    sm_subrequest *answered;
    bool is_started;
    bool is_stopping;
    atomic_bool has_requests;
    atomic_bool lacked_memory;
    int wake_fd;
    pthread_t thread;

    /* The rest is the thread's own. */
    sm_tab_host host;
    sm_browser browser;
    bool has_opened_tab; /* so the browser that runs now did start */
    unsigned failed_starts;
    sm_error start_error;
    sm_rendering *queue;
    int64_t moved_us; /* when the queue last lost a page, or was empty */
    sm_tab tabs[];
};

void sm_rendering_deinit(sm_rendering *page)
{
    sm_buf_deinit(&page->warnings);
    sm_arena_deinit(&page->arena);
}

static void give_up(sm_renderer *self, sm_rendering *page, const char *why)
{
    page->failure = sm_arena_copy(&page->arena, sm_str_of(why));
    DL_APPEND(self->host.finished, page);
}

/* Which page brought the browser down is unknown, so each gets another try, alone. */
static void stop_browser(sm_renderer *self)
{
    for (size_t i = 0; i < self->host.setup.max_tabs; i++) {
        sm_rendering *page = sm_tab_close(&self->tabs[i]);
        if (page && page->saw_crash) {
            give_up(self, page, "it crashed the browser");
        } else if (page) {
            page->saw_crash = true;
            page->first_problem = SM_ABSENT;
            sm_buf_reset(&page->warnings);
            DL_PREPEND(self->queue, page);
        }
    }
    SM_SCOPED(sm_buf) complaint = {0};
    sm_browser_stop(&self->browser, &complaint);
    sm_devtools_reset(&self->host.devtools);
    self->failed_starts = self->has_opened_tab ? 0 : self->failed_starts + 1;
    self->has_opened_tab = false;
    sm_fail(&self->start_error, SM_ERR_IO, "the browser did not start%s%.*s",
            complaint.len ? ": " : "", SM_STR_ARG(sm_buf_str(&complaint)));
}

static bool ensure_browser(sm_renderer *self)
{
    const sm_renderer_setup *setup = &self->host.setup;
    while (!self->browser.pid && self->failed_starts < MAX_FAILED_STARTS) {
        sm_status status =
            sm_browser_start(&self->browser, setup->browser, setup->user_agent, &self->start_error);
        self->failed_starts += status != SM_OK;
    }
    return self->browser.pid;
}

static bool may_show_next(const sm_renderer *self)
{
    for (size_t i = 0; self->queue && i < self->host.setup.max_tabs; i++) {
        const sm_rendering *shown = self->tabs[i].page;
        if (shown && (shown->saw_crash || self->queue->saw_crash))
            return false;
    }
    return self->queue;
}

static sm_rendering *dequeue(sm_renderer *self)
{
    sm_rendering *page = self->queue;
    DL_DELETE(self->queue, page);
    self->moved_us = self->host.now_us;
    return page;
}

/* A tab costs as much as several pages, so it opens only for a long queue or one that is stuck. */
static bool needs_another_tab(const sm_renderer *self, size_t open_tabs)
{
    size_t waiting;
    const sm_rendering *page;
    DL_COUNT(self->queue, page, waiting);
    return waiting > open_tabs * QUEUED_PER_TAB || self->host.now_us - self->moved_us > STUCK_US;
}

static void assign_pages(sm_renderer *self)
{
    while (self->queue && !ensure_browser(self))
        give_up(self, dequeue(self), self->start_error.message);
    sm_tab *closed = NULL;
    size_t open_tabs = 0;
    bool is_opening = false;
    for (sm_tab *tab = self->tabs; tab < self->tabs + self->host.setup.max_tabs; tab++) {
        self->has_opened_tab |= tab->state == SM_TAB_IDLE;
        if (tab->state == SM_TAB_IDLE && may_show_next(self))
            sm_tab_show(tab, dequeue(self));
        else if (tab->state == SM_TAB_CLOSED)
            closed = tab;
        else if (tab->state < SM_TAB_IDLE)
            is_opening = true;
        open_tabs += tab->state != SM_TAB_CLOSED;
    }
    if (!self->queue)
        self->moved_us = self->host.now_us;
    if (closed && !is_opening && may_show_next(self) && needs_another_tab(self, open_tabs))
        sm_tab_open(closed);
}

static void deliver(sm_renderer *self, sm_resource_entry *entry)
{
    self->host.lacked_memory |= entry->outcome.failed;
    for (size_t i = 0; i < self->host.setup.max_tabs; i++)
        sm_tab_deliver(&self->tabs[i], entry);
    if (entry->is_held_open && !entry->status) {
        sm_buf_reset(&entry->outcome);
        sm_buf_add_text(&entry->outcome, "the server holds it open");
        entry->expires_us = self->host.now_us + 600 * SM_US_PER_S;
    }
    sm_resource_cache_settle(&self->host.cache, entry);
}

static void send_to_workers(sm_renderer *self)
{
    sm_tab_host *host = &self->host;
    if (host->requests) {
        pthread_mutex_lock(&self->lock);
        DL_CONCAT(self->requests, host->requests);
        self->has_requests = true;
        pthread_mutex_unlock(&self->lock);
        host->requests = NULL;
    }
    if (host->lacked_memory)
        self->lacked_memory = true;
    for (sm_rendering *page; (page = host->finished);) {
        DL_DELETE(host->finished, page);
        page->is_done = true;
    }
}

/* False when it is time to stop. */
static bool receive_from_workers(sm_renderer *self)
{
    pthread_mutex_lock(&self->lock);
    DL_CONCAT(self->queue, self->submitted);
    sm_subrequest *answered = self->answered;
    self->submitted = NULL;
    self->answered = NULL;
    bool is_stopping = self->is_stopping;
    pthread_mutex_unlock(&self->lock);
    for (sm_subrequest *request; (request = answered);) {
        answered = request->next;
        deliver(self, (sm_resource_entry *)request);
    }
    return !is_stopping;
}

static void on_message(void *context, yajl_val message)
{
    sm_renderer *self = context;
    for (size_t i = 0; i < self->host.setup.max_tabs; i++) {
        if (sm_tab_receive(&self->tabs[i], message))
            return;
    }
}

/* False if the browser has gone or is of no more use. */
static bool read_from_browser(sm_renderer *self)
{
    sm_devtools *devtools = &self->host.devtools;
    char bytes[1 << 16];
    ssize_t count = read(self->browser.message_fd, bytes, sizeof bytes);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        return false;
    sm_devtools_feed(devtools, (sm_str){bytes, (size_t)SM_MAX(count, 0)}, on_message, self);
    for (size_t i = 0; i < self->host.setup.max_tabs; i++) {
        sm_tab_tick(&self->tabs[i]);
        if (self->tabs[i].state == SM_TAB_BROKEN)
            return false;
    }
    return true;
}

static bool tell_browser(sm_renderer *self)
{
    sm_devtools *devtools = &self->host.devtools;
    bool has_failed = devtools->input.failed || devtools->output.failed;
    self->host.lacked_memory |= has_failed;
    return !has_failed && sm_devtools_flush(devtools, self->browser.command_fd);
}

static void wait_for_news(sm_renderer *self)
{
    struct pollfd fds[] = {
        {.fd = self->wake_fd, .events = POLLIN},
        {.fd = self->browser.message_fd, .events = POLLIN},
        {.fd = self->browser.command_fd, .events = self->host.devtools.output.len ? POLLOUT : 0},
    };
    poll(fds, self->browser.pid ? SM_COUNT(fds) : 1, TICK_MS);
    eventfd_t count;
    if (fds[0].revents)
        eventfd_read(self->wake_fd, &count);
    self->host.now_us = sm_now_us();
}

static void *run(void *context)
{
    sm_renderer *self = context;
    self->host.now_us = sm_now_us();
    while (receive_from_workers(self)) {
        if (self->browser.pid && !read_from_browser(self))
            stop_browser(self);
        assign_pages(self);
        if (self->browser.pid && !tell_browser(self))
            stop_browser(self);
        send_to_workers(self);
        wait_for_news(self);
    }
    if (self->browser.pid)
        stop_browser(self);
    return NULL;
}

sm_status sm_renderer_new(const sm_renderer_setup *setup, sm_renderer **out, sm_error *error)
{
    sm_renderer *self = calloc(1, sizeof *self + setup->max_tabs * sizeof *self->tabs);
    if (!self)
        return sm_fail_memory(error);
    pthread_mutex_init(&self->lock, NULL);
    self->wake_fd = -1;
    self->host.setup = *setup;
    self->host.cache.max_bytes = CACHE_BYTES;
    self->host.devtools.max_message_bytes =
        SM_MIN(setup->max_document_bytes, (size_t)1 << 28) * JSON_BYTES_PER_BYTE + (1 << 20);
    for (size_t i = 0; i < setup->max_tabs; i++)
        self->tabs[i].host = &self->host;
    *out = self;
    return SM_OK;
}

void sm_renderer_free(sm_renderer *renderer)
{
    if (!renderer)
        return;
    if (renderer->is_started) {
        pthread_mutex_lock(&renderer->lock);
        renderer->is_stopping = true;
        pthread_mutex_unlock(&renderer->lock);
        eventfd_write(renderer->wake_fd, 1);
        pthread_join(renderer->thread, NULL);
    }
    if (renderer->wake_fd >= 0)
        close(renderer->wake_fd);
    sm_resource_cache_deinit(&renderer->host.cache);
    pthread_mutex_destroy(&renderer->lock);
    free(renderer);
}

static sm_status start_thread(sm_renderer *self, sm_error *error)
{
    if (self->wake_fd < 0)
        self->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (self->wake_fd < 0)
        return sm_fail_errno(error, "start", "the thread for the browser");
    sm_status status = sm_thread_start(&self->thread, run, self, error);
    self->is_started = status == SM_OK;
    return status;
}

sm_status sm_renderer_submit(sm_renderer *renderer, sm_rendering *page, sm_error *error)
{
    SM_LOCK_SCOPE(&renderer->lock);
    sm_status status = renderer->is_started ? SM_OK : start_thread(renderer, error);
    if (status == SM_OK) {
        DL_APPEND(renderer->submitted, page);
        eventfd_write(renderer->wake_fd, 1);
    }
    return status;
}

sm_status sm_renderer_take_requests(sm_renderer *renderer, sm_subrequest **requests,
                                    sm_error *error)
{
    *requests = NULL;
    if (renderer->has_requests) {
        SM_LOCK_SCOPE(&renderer->lock);
        *requests = renderer->requests;
        renderer->requests = NULL;
        renderer->has_requests = false;
    }
    return renderer->lacked_memory ? sm_fail_memory(error) : SM_OK;
}

static void hand_back(sm_renderer *self, sm_subrequest *request)
{
    pthread_mutex_lock(&self->lock);
    DL_APPEND(self->answered, request);
    pthread_mutex_unlock(&self->lock);
    eventfd_write(self->wake_fd, 1);
}

void sm_renderer_answer(sm_renderer *renderer, sm_subrequest *request, const sm_render_reply *reply)
{
    sm_resource_entry *entry = (sm_resource_entry *)request;
    bool may_pass = reply->status >= 500 || reply->status == 429 || reply->status == 408;
    bool is_lasting = entry->request.is_code && !may_pass;
    int64_t lifetime_s = reply->status == 200 ? sm_reply_lifetime_s(reply) : 0;
    if (is_lasting)
        entry->expires_us = INT64_MAX;
    else if (lifetime_s)
        entry->expires_us = sm_now_us() + lifetime_s * SM_US_PER_S;
    entry->status = reply->status;
    sm_reply_encode(reply, is_lasting && reply->status < 400, &entry->outcome);
    hand_back(renderer, request);
}

void sm_renderer_refuse(sm_renderer *renderer, sm_subrequest *request, sm_str reason, bool is_final)
{
    sm_resource_entry *entry = (sm_resource_entry *)request;
    entry->expires_us = is_final ? INT64_MAX : 0;
    sm_buf_add(&entry->outcome, reason);
    hand_back(renderer, request);
}
