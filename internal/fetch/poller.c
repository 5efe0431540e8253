#include "fetch/poller.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"

enum {
    EVENTS_PER_ROUND = 64
};

typedef struct socket_state {
    uint8_t registered; /* epoll events */
    bool wanted;
    bool ours;
} socket_state;

/* NULL when memory ran out. */
static socket_state *state_of(sm_poller *poller, int fd)
{
    size_t needed = ((size_t)fd + 1) * sizeof(socket_state);
    if (needed > poller->sockets.len) {
        size_t extra = needed - poller->sockets.len;
        void *room = sm_buf_push(&poller->sockets, extra);
        if (!room)
            return NULL;
        memset(room, 0, extra);
    }
    return (socket_state *)poller->sockets.data + fd;
}

static bool set_events(sm_poller *poller, int fd, socket_state *state, uint8_t events)
{
    if (events == state->registered)
        return true;
    int change = state->registered ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    struct epoll_event event = {.events = events, .data.fd = fd};
    state->registered = events;
    return epoll_ctl(poller->epoll_fd, events ? change : EPOLL_CTL_DEL, fd, &event) == 0;
}

static int on_interest(CURL *easy, curl_socket_t fd, int what, void *self, void *unused)
{
    (void)easy;
    (void)unused;
    sm_poller *poller = self;
    socket_state *state = state_of(poller, fd);
    if (!state)
        return -1;
    state->wanted = what != CURL_POLL_REMOVE;
    if (state->wanted) {
        uint8_t events =
            (what & CURL_POLL_IN ? EPOLLIN : 0) | (what & CURL_POLL_OUT ? EPOLLOUT : 0);
        /* Should epoll refuse the socket, its transfer times out. */
        set_events(poller, fd, state, events);
    } else if (!state->ours) {
        set_events(poller, fd, state, 0);
    }
    return 0;
}

static int on_timer(CURLM *multi, long wait_ms, void *self)
{
    (void)multi;
    sm_poller *poller = self;
    if (wait_ms < 0)
        poller->timer_us = INT64_MAX;
    else
        poller->timer_us = wait_ms ? sm_now_us() + wait_ms * SM_US_PER_MS : 0;
    return 0;
}

sm_status sm_poller_init(sm_poller *poller, sm_error *error)
{
    *poller = (sm_poller){.timer_us = INT64_MAX};
    poller->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    poller->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct epoll_event event = {.events = EPOLLIN, .data.fd = poller->wake_fd};
    if (poller->epoll_fd < 0 || poller->wake_fd < 0 ||
        epoll_ctl(poller->epoll_fd, EPOLL_CTL_ADD, poller->wake_fd, &event) != 0)
        return sm_fail_errno(error, "set up", "a worker's event loop");

    poller->multi = curl_multi_init();
    if (!poller->multi)
        return sm_fail_memory(error);
    curl_multi_setopt(poller->multi, CURLMOPT_SOCKETFUNCTION, on_interest);
    curl_multi_setopt(poller->multi, CURLMOPT_SOCKETDATA, poller);
    curl_multi_setopt(poller->multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(poller->multi, CURLMOPT_TIMERDATA, poller);
    return SM_OK;
}

void sm_poller_deinit(sm_poller *poller)
{
    curl_multi_cleanup(poller->multi);
    if (poller->epoll_fd >= 0)
        close(poller->epoll_fd);
    if (poller->wake_fd >= 0)
        close(poller->wake_fd);
    sm_buf_deinit(&poller->sockets);
}

curl_socket_t sm_poller_open(sm_poller *poller, const struct curl_sockaddr *address)
{
    int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    socket_state *state = fd >= 0 ? state_of(poller, fd) : NULL;
    if (state)
        *state = (socket_state){.ours = true};
    return fd;
}

int sm_poller_close(void *poller, curl_socket_t fd)
{
    socket_state *state = state_of(poller, fd);
    if (state) {
        /* Closing is not enough while a child process, between fork and exec, shares it. */
        set_events(poller, fd, state, 0);
        *state = (socket_state){0};
    }
    return close(fd);
}

static void act(sm_poller *poller, curl_socket_t fd, int readiness)
{
    int running;
    curl_multi_socket_action(poller->multi, fd, readiness, &running);
}

static void act_on_event(sm_poller *poller, const struct epoll_event *event)
{
    int fd = event->data.fd;
    if (fd == poller->wake_fd) {
        eventfd_t count;
        eventfd_read(fd, &count);
        return;
    }
    socket_state *state = state_of(poller, fd);
    if (state && !state->wanted) {
        set_events(poller, fd, state, 0);
        return;
    }
    /* An error is left for the read to find, which first delivers what had arrived. */
    int readiness = event->events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0;
    act(poller, fd, readiness | (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0));
}

void sm_poller_run(sm_poller *poller, uint32_t wait_ms, bool (*acted)(void *context), void *context)
{
    int64_t now_us = sm_now_us();
    if (poller->timer_us <= now_us) {
        poller->timer_us = INT64_MAX;
        act(poller, CURL_SOCKET_TIMEOUT, 0);
        if (!acted(context))
            return;
        wait_ms = 0;
    }
    int64_t curl_wait_ms = (poller->timer_us - now_us - 1) / SM_US_PER_MS + 1;
    int timeout_ms = (int)SM_MIN(SM_MAX(curl_wait_ms, 0), wait_ms);

    struct epoll_event events[EVENTS_PER_ROUND];
    int count = epoll_wait(poller->epoll_fd, events, EVENTS_PER_ROUND, timeout_ms);
    for (int i = 0; i < count; i++) {
        act_on_event(poller, &events[i]);
        if (!acted(context))
            return;
    }
}

void sm_poller_wake(sm_poller *poller)
{
    eventfd_write(poller->wake_fd, 1);
}
