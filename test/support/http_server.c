#include "support/http_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <utlist.h>

#include "base/clock.h"

enum {
    READ_BYTES = 4096,
    EVENTS_PER_WAIT = 256
};

typedef struct client {
    int fd;
    sm_buf input;
    sm_buf output;
    size_t sent;
    bool close_when_sent;
    int64_t due_us; /* when a delayed response goes out, or 0 */
    struct client *prev, *next;
} client;

struct http_server {
    int epoll, listener, stopper;
    int timer; /* because epoll's own timeout would round every delay up to a millisecond */
    int64_t timer_us;
    int port;
    http_handler *handler;
    void *context;
    client *active;
    client *delayed; /* soonest first */
};

void http_respond(http_exchange *exchange, int status, const char *headers, sm_str body)
{
    sm_buf *out = exchange->response;
    sm_buf_add_text(out, "HTTP/1.1 ");
    sm_buf_add_u64(out, (uint64_t)status);
    sm_buf_add_text(out, status == 200 ? " OK\r\n" : " Other\r\n");
    sm_buf_add_text(out, headers);
    sm_buf_add_text(out, "Connection: keep-alive\r\nContent-Length: ");
    sm_buf_add_u64(out, body.len);
    sm_buf_add_text(out, "\r\n\r\n");
    if (!sm_str_equal(exchange->method, SM_STR("HEAD")))
        sm_buf_add(out, body);
}

static bool watch(http_server *server, int fd, uint32_t events, void *owner)
{
    struct epoll_event event = {.events = events, .data.ptr = owner};
    return epoll_ctl(server->epoll, EPOLL_CTL_ADD, fd, &event) == 0;
}

static void drop(http_server *server, client *c)
{
    client **list = c->due_us ? &server->delayed : &server->active;
    DL_DELETE(*list, c);
    close(c->fd);
    sm_buf_deinit(&c->input);
    sm_buf_deinit(&c->output);
    free(c);
}

static void accept_clients(http_server *server)
{
    int fd;
    while ((fd = accept4(server->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0) {
        client *c = calloc(1, sizeof *c);
        if (!c) {
            close(fd);
            return;
        }
        c->fd = fd;
        DL_APPEND(server->active, c);
        if (!watch(server, fd, EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, c))
            drop(server, c);
    }
}

static void delay(http_server *server, client *c, int delay_ms)
{
    DL_DELETE(server->active, c);
    c->due_us = sm_now_us() + delay_ms * SM_US_PER_MS;
    client *before = server->delayed ? server->delayed->prev : NULL;
    while (before && before->due_us > c->due_us)
        before = before == server->delayed ? NULL : before->prev;
    DL_APPEND_ELEM(server->delayed, before, c);
}

/* Returns false if no whole request has arrived. */
static bool handle_request(http_server *server, client *c)
{
    sm_str input = sm_buf_str(&c->input);
    const char *blank_line = memmem(input.ptr, input.len, "\r\n\r\n", 4);
    if (!blank_line)
        return false;

    http_exchange exchange = {.headers = sm_str_between(input.ptr, blank_line + 2),
                              .response = &c->output};
    sm_str line = sm_str_cut(&exchange.headers, '\n');
    exchange.method = sm_str_cut(&line, ' ');
    exchange.target = sm_str_cut(&line, ' ');
    sm_buf_reset(&c->output);
    c->sent = 0;
    server->handler(server->context, &exchange);
    c->close_when_sent = exchange.close;
    if (exchange.delay_ms)
        delay(server, c, exchange.delay_ms);

    sm_buf_drop(&c->input, (size_t)(blank_line + 4 - input.ptr));
    return true;
}

/* Sends and answers until it has to wait. Returns false when the connection is over. */
static bool converse(http_server *server, client *c)
{
    while (!c->due_us) {
        if (c->sent < c->output.len) {
            sm_str rest = sm_str_drop(sm_buf_str(&c->output), c->sent);
            ssize_t count = send(c->fd, rest.ptr, rest.len, MSG_NOSIGNAL);
            if (count < 0)
                return errno == EAGAIN;
            c->sent += (size_t)count;
        } else if (c->close_when_sent) {
            return false;
        } else if (!handle_request(server, c)) {
            break;
        }
    }
    return true;
}

static bool receive(client *c)
{
    ssize_t count;
    do {
        char *room = sm_buf_reserve(&c->input, READ_BYTES);
        if (!room)
            return false;
        count = recv(c->fd, room, READ_BYTES, 0);
        if (count < 0)
            return errno == EAGAIN;
        c->input.len += (size_t)count;
    } while (count == READ_BYTES);
    return true;
}

static void serve_client(http_server *server, client *c, uint32_t events)
{
    bool gone = events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR);
    if (((events & EPOLLIN) && !receive(c)) || !converse(server, c) || gone)
        drop(server, c);
}

static void release_due(http_server *server)
{
    int64_t now_us = sm_now_us();
    client *c, *next;
    DL_FOREACH_SAFE (server->delayed, c, next) {
        if (c->due_us > now_us)
            break;
        DL_DELETE(server->delayed, c);
        c->due_us = 0;
        DL_APPEND(server->active, c);
        serve_client(server, c, 0);
    }
}

static void set_timer(http_server *server)
{
    if (!server->delayed || server->delayed->due_us == server->timer_us)
        return;
    server->timer_us = server->delayed->due_us;
    struct itimerspec when = {.it_value = sm_timespec_of(server->timer_us)};
    timerfd_settime(server->timer, TFD_TIMER_ABSTIME, &when, NULL);
}

void http_server_run(http_server *server)
{
    for (;;) {
        struct epoll_event events[EVENTS_PER_WAIT];
        int count = epoll_wait(server->epoll, events, EVENTS_PER_WAIT, -1);
        for (int i = 0; i < count; i++) {
            void *owner = events[i].data.ptr;
            if (owner == &server->stopper)
                return;
            if (owner == &server->listener)
                accept_clients(server);
            else if (owner != &server->timer)
                serve_client(server, owner, events[i].events);
        }
        release_due(server);
        set_timer(server);
    }
}

void http_server_stop(http_server *server)
{
    eventfd_write(server->stopper, 1);
}

static bool listen_on(http_server *server, const char *address, int port)
{
    const int on = 1;
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    socklen_t size = sizeof name;
    if (inet_pton(AF_INET, address, &name.sin_addr) != 1 ||
        setsockopt(server->listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        setsockopt(server->listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        bind(server->listener, (struct sockaddr *)&name, size) != 0 ||
        listen(server->listener, SOMAXCONN) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&name, &size) != 0)
        return false;
    server->port = ntohs(name.sin_port);
    return true;
}

http_server *http_server_new(const char *address, int port, http_handler *handler, void *context)
{
    http_server *server = calloc(1, sizeof *server);
    if (!server)
        return NULL;
    server->handler = handler;
    server->context = context;
    server->epoll = epoll_create1(EPOLL_CLOEXEC);
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    server->stopper = eventfd(0, EFD_CLOEXEC);
    server->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (listen_on(server, address, port) &&
        watch(server, server->listener, EPOLLIN, &server->listener) &&
        watch(server, server->stopper, EPOLLIN, &server->stopper) &&
        watch(server, server->timer, EPOLLIN | EPOLLET, &server->timer))
        return server;

    int cause = errno;
    http_server_free(server);
    errno = cause;
    return NULL;
}

void http_server_free(http_server *server)
{
    if (!server)
        return;
    client *c, *next;
    DL_FOREACH_SAFE (server->active, c, next)
        drop(server, c);
    DL_FOREACH_SAFE (server->delayed, c, next)
        drop(server, c);
    close(server->timer);
    close(server->stopper);
    close(server->listener);
    close(server->epoll);
    free(server);
}

int http_server_port(const http_server *server)
{
    return server->port;
}
