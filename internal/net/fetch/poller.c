#include "net/fetch/poller.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/hash.h"

enum {
    SHARD_CONNECTIONS = 64,
    DNS_CACHE_S = 60,
    REVIEW_MS = 50,
    URGENT_REVIEW_MS = 2, /* while connections wait for others to close */
};

typedef struct socket_state {
    sm_shard *wanted_by; /* or NULL */
    uint8_t registered;  /* epoll events */
    bool ours;
    sm_connection connection; /* its server is NULL unless it is ours, and not shut down */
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
    return (socket_state *)(void *)poller->sockets.data + fd;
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

/* libcurl has no call that closes one connection, but it discards one that it finds dead. */
static void shut_down(int fd, socket_state *state)
{
    shutdown(fd, SHUT_RDWR);
    sm_connection_closed(&state->connection);
    state->connection.server = NULL;
}

static void note_use(int fd, socket_state *state, bool is_in_use, int64_t now_us)
{
    sm_connection *connection = &state->connection;
    if (is_in_use) {
        sm_connection_asked(connection, now_us);
        return;
    }
    sm_connection_heard(connection, now_us);
    if (sm_connection_should_close(connection, true))
        shut_down(fd, state);
}

static int on_interest(CURL *easy, curl_socket_t fd, int what, void *self, void *unused)
{
    (void)easy;
    (void)unused;
    sm_shard *shard = self;
    sm_poller *poller = shard->poller;
    socket_state *state = state_of(poller, fd);
    if (!state)
        return -1;
    bool is_in_use = what != CURL_POLL_REMOVE;
    if (state->connection.server && is_in_use != (state->wanted_by != NULL))
        note_use(fd, state, is_in_use, poller->now_us);
    state->wanted_by = is_in_use ? shard : NULL;
    if (is_in_use) {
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
    sm_shard *shard = self;
    if (wait_ms < 0)
        shard->timer_us = INT64_MAX;
    else
        shard->timer_us = wait_ms ? sm_now_us() + wait_ms * SM_US_PER_MS : 0;
    return 0;
}

/*
 * A handle with CURLOPT_RESOLVE loads every rule into the DNS cache of its multi. To have that done
 * only once, this runs a transfer that fails right afterwards, for its unknown scheme.
 */
static bool load_resolve_rules(CURLM *multi, struct curl_slist *rules)
{
    CURL *easy = curl_easy_init();
    int running;
    bool is_loaded = easy && curl_easy_setopt(easy, CURLOPT_URL, "none://none") == CURLE_OK &&
                     curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L) == CURLE_OK &&
                     curl_easy_setopt(easy, CURLOPT_RESOLVE, rules) == CURLE_OK &&
                     curl_multi_add_handle(multi, easy) == CURLM_OK &&
                     curl_multi_perform(multi, &running) == CURLM_OK;
    curl_multi_remove_handle(multi, easy);
    curl_easy_cleanup(easy);
    return is_loaded;
}

static bool add_shard(sm_poller *poller)
{
    CURLM *multi = curl_multi_init();
    if (!multi)
        return false;
    sm_shard *shard = &poller->shards[poller->shard_count++];
    *shard = (sm_shard){.poller = poller, .multi = multi, .timer_us = INT64_MAX};
    struct curl_slist *rules = poller->network->resolve_rules;
    if (rules && !load_resolve_rules(multi, rules))
        return false;
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_interest);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, shard);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(multi, CURLMOPT_TIMERDATA, shard);
    return true;
}

sm_status sm_poller_init(sm_poller *poller, size_t max_connections, sm_network *network,
                         sm_error *error)
{
    *poller = (sm_poller){.network = network};
    poller->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    poller->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct epoll_event event = {.events = EPOLLIN, .data.fd = poller->wake_fd};
    if (poller->epoll_fd < 0 || poller->wake_fd < 0 ||
        epoll_ctl(poller->epoll_fd, EPOLL_CTL_ADD, poller->wake_fd, &event) != 0)
        return sm_fail_errno(error, "set up", "a worker's event loop");

    size_t shard_count = (max_connections + SHARD_CONNECTIONS - 1) / SHARD_CONNECTIONS;
    poller->shards = calloc(shard_count, sizeof *poller->shards);
    while (poller->shard_count < shard_count) {
        if (!poller->shards || !add_shard(poller))
            return sm_fail_memory(error);
    }
    sm_poller_limit(poller, max_connections);
    return SM_OK;
}

void sm_poller_deinit(sm_poller *poller)
{
    for (size_t i = 0; i < poller->shard_count; i++)
        curl_multi_cleanup(poller->shards[i].multi);
    free(poller->shards);
    if (poller->epoll_fd >= 0)
        close(poller->epoll_fd);
    if (poller->wake_fd >= 0)
        close(poller->wake_fd);
    sm_buf_deinit(&poller->sockets);
}

void sm_poller_limit(sm_poller *poller, size_t max_connections)
{
    for (size_t i = 0; i < poller->shard_count; i++) {
        sm_shard *shard = &poller->shards[i];
        shard->max_connections = SM_MIN(max_connections, SHARD_CONNECTIONS);
        max_connections -= shard->max_connections;
        /* To curl, 0 means no limit. */
        long limit = (long)SM_MAX(shard->max_connections, 1);
        curl_multi_setopt(shard->multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, limit);
        curl_multi_setopt(shard->multi, CURLMOPT_MAXCONNECTS, limit);
    }
}

/* The first with room, so that a light load keeps to few connections. */
static sm_shard *choose_shard(sm_poller *poller)
{
    for (size_t i = 0; i < poller->shard_count; i++) {
        if (poller->shards[i].transfers < poller->shards[i].max_connections)
            return &poller->shards[i];
    }
    return &poller->shards[0];
}

/* A transfer with a DNS cache timeout scans the whole cache as it ends, so few are given one. */
static void prune_dns_cache_if_due(sm_shard *shard, CURL *easy)
{
    if (shard->pruning_easy || shard->poller->now_us < shard->prune_us)
        return;
    curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, (long)DNS_CACHE_S);
    shard->pruning_easy = easy;
    shard->prune_us = shard->poller->now_us + SM_US_PER_S;
}

sm_status sm_poller_add(sm_poller *poller, CURL *easy, sm_shard **shard, sm_error *error)
{
    sm_shard *chosen = choose_shard(poller);
    CURLMcode result = curl_multi_add_handle(chosen->multi, easy);
    if (result != CURLM_OK)
        return sm_fail(error, SM_ERR_IO, "cannot start a request: %s", curl_multi_strerror(result));
    prune_dns_cache_if_due(chosen, easy);
    chosen->transfers++;
    *shard = chosen;
    return SM_OK;
}

void sm_poller_remove(sm_shard *shard, CURL *easy)
{
    if (!shard)
        return;
    curl_multi_remove_handle(shard->multi, easy);
    shard->transfers--;
    if (easy == shard->pruning_easy) {
        curl_easy_setopt(easy, CURLOPT_DNS_CACHE_TIMEOUT, -1L);
        shard->pruning_easy = NULL;
    }
}

curl_socket_t sm_poller_open(sm_poller *poller, const struct curl_sockaddr *address)
{
    int fd = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    socket_state *state = fd >= 0 ? state_of(poller, fd) : NULL;
    uint64_t hash = sm_hash((sm_str){(const char *)&address->addr, address->addrlen});
    if (state)
        *state = (socket_state){
            .ours = true, .connection.server = &poller->network->servers[hash % SM_SERVER_SLOTS]};
    return fd;
}

int sm_poller_close(void *poller, curl_socket_t fd)
{
    socket_state *state = state_of(poller, fd);
    if (state) {
        /* Closing is not enough while a child process, between fork and exec, shares it. */
        set_events(poller, fd, state, 0);
        sm_connection_closed(&state->connection);
        *state = (socket_state){0};
    }
    return close(fd);
}

static int socket_count(const sm_poller *poller)
{
    return (int)(poller->sockets.len / sizeof(socket_state));
}

static long local_port_of(int fd)
{
    struct sockaddr_in6 address = {0}; /* IPv4 keeps the port in the same place */
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return ntohs(address.sin6_port);
}

void sm_poller_close_if_silent(sm_shard *shard, CURL *easy, int64_t silence_us)
{
    sm_poller *poller = shard->poller;
    long port = 0;
    curl_easy_getinfo(easy, CURLINFO_LOCAL_PORT, &port);
    for (int fd = 0; fd < socket_count(poller); fd++) {
        socket_state *state = state_of(poller, fd);
        if (state->wanted_by == shard && state->connection.server &&
            poller->now_us - state->connection.heard_us >= silence_us && local_port_of(fd) == port)
            shut_down(fd, state);
    }
}

/* Lets overdue connections ask for closes, and closes idle ones in return. */
static void review_connections(sm_poller *poller)
{
    bool is_urgent = false;
    for (int fd = 0; fd < socket_count(poller); fd++) {
        socket_state *state = state_of(poller, fd);
        if (state->connection.server && state->wanted_by)
            is_urgent |= sm_connection_check(&state->connection, poller->now_us);
    }
    for (int fd = 0; fd < socket_count(poller); fd++) {
        socket_state *state = state_of(poller, fd);
        if (state->connection.server && !state->wanted_by &&
            sm_connection_should_close(&state->connection, false))
            shut_down(fd, state);
    }
    poller->review_us = poller->now_us + (is_urgent ? URGENT_REVIEW_MS : REVIEW_MS) * SM_US_PER_MS;
}

static void act(sm_shard *shard, curl_socket_t fd, int readiness)
{
    int running;
    curl_multi_socket_action(shard->multi, fd, readiness, &running);
}

/* Returns the shard that acted, or NULL. */
static sm_shard *act_on_event(sm_poller *poller, const struct epoll_event *event)
{
    int fd = event->data.fd;
    if (fd == poller->wake_fd) {
        eventfd_t count;
        eventfd_read(fd, &count);
        return NULL;
    }
    socket_state *state = state_of(poller, fd);
    sm_shard *shard = state ? state->wanted_by : NULL;
    if (shard) {
        /* An error is left for the read to find, which first delivers what had arrived. */
        int readiness = event->events & (EPOLLIN | EPOLLHUP | EPOLLERR) ? CURL_CSELECT_IN : 0;
        if (readiness && state->connection.server)
            sm_connection_heard(&state->connection, poller->now_us);
        act(shard, fd, readiness | (event->events & EPOLLOUT ? CURL_CSELECT_OUT : 0));
    } else if (state) {
        set_events(poller, fd, state, 0);
    }
    return shard;
}

void sm_poller_run(sm_poller *poller, uint32_t wait_ms, sm_poller_listener acted, void *context)
{
    int64_t now_us = poller->now_us = sm_now_us();
    int64_t until_us = now_us + wait_ms * SM_US_PER_MS;
    for (size_t i = 0; i < poller->shard_count; i++) {
        sm_shard *shard = &poller->shards[i];
        until_us = SM_MIN(until_us, shard->timer_us);
        if (shard->timer_us > now_us)
            continue;
        shard->timer_us = INT64_MAX;
        act(shard, CURL_SOCKET_TIMEOUT, 0);
        if (!acted(context, shard->multi))
            return;
    }
    /* New transfers have taken their connections by now, so the others are really idle. */
    if (now_us >= poller->review_us)
        review_connections(poller);
    until_us = SM_MIN(until_us, poller->review_us);
    int64_t timeout_ms = (SM_MAX(until_us - now_us, 0) + SM_US_PER_MS - 1) / SM_US_PER_MS;

    struct epoll_event events[SM_EVENTS_PER_ROUND];
    int count = epoll_wait(poller->epoll_fd, events, SM_EVENTS_PER_ROUND, (int)timeout_ms);
    poller->now_us = sm_now_us();
    poller->is_behind = count == SM_EVENTS_PER_ROUND;
    for (int i = 0; i < count; i++) {
        sm_shard *shard = act_on_event(poller, &events[i]);
        if (shard && !acted(context, shard->multi))
            return;
    }
}

void sm_poller_wake(sm_poller *poller)
{
    eventfd_write(poller->wake_fd, 1);
}
