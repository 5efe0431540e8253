#include "net/fetch/keepalive.h"

#include "base/str.h"

enum {
    /* With this factor, slow pages ask on average for at most half a close for each connection. */
    OVERDUE_FACTOR = 4,
    MIN_OVERDUE_US = 50000,
    FIRST_OVERDUE_US = 1000000, /* while the latency is unknown */
    MEAN_WEIGHT = 8,
};

void sm_connection_asked(sm_connection *connection, int64_t now_us)
{
    connection->asked_us = now_us;
    connection->is_reused = connection->heard_us != 0;
}

/* A first reply includes any wait for the server to accept, so it may only lower the mean. */
static void note_latency(const sm_connection *connection, int64_t latency_us)
{
    sm_keepalive_server *server = connection->server;
    int64_t mean_us = atomic_load_explicit(&server->latency_us, memory_order_relaxed);
    if (mean_us && latency_us > mean_us && !connection->is_reused)
        return;
    mean_us = mean_us ? mean_us + (latency_us - mean_us) / MEAN_WEIGHT : latency_us;
    atomic_store_explicit(&server->latency_us, SM_MAX(mean_us, 1), memory_order_relaxed);
}

static void end_wait(sm_connection *connection)
{
    if (connection->closes_asked && --connection->server->overdue_connections == 0)
        connection->server->closes_wanted = 0;
    connection->closes_asked = 0;
    connection->asked_us = 0;
}

void sm_connection_heard(sm_connection *connection, int64_t now_us)
{
    if (connection->asked_us)
        note_latency(connection, now_us - connection->asked_us);
    connection->heard_us = now_us;
    end_wait(connection);
}

void sm_connection_closed(sm_connection *connection)
{
    end_wait(connection);
}

bool sm_connection_check(sm_connection *connection, int64_t now_us)
{
    if (connection->heard_us || !connection->asked_us)
        return false;
    sm_keepalive_server *server = connection->server;
    int64_t mean_us = server->latency_us;
    int64_t overdue_us =
        mean_us ? SM_MAX(OVERDUE_FACTOR * mean_us, MIN_OVERDUE_US) : FIRST_OVERDUE_US;
    if ((now_us - connection->asked_us) >> connection->closes_asked >= overdue_us) {
        server->overdue_connections += connection->closes_asked++ == 0;
        server->closes_wanted++;
    }
    return connection->closes_asked > 0;
}

bool sm_connection_should_close(sm_connection *connection, bool may_be_needed)
{
    /* Only a second reply measures the latency. Without any, a wrong mean would stay for good. */
    if (may_be_needed && !connection->is_reused)
        return false;
    _Atomic uint32_t *closes_wanted = &connection->server->closes_wanted;
    uint32_t wanted = *closes_wanted;
    while (wanted && !atomic_compare_exchange_weak(closes_wanted, &wanted, wanted - 1))
        continue;
    return wanted > 0;
}
