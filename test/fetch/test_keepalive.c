#include <criterion/criterion.h>

#include "base/clock.h"
#include "net/fetch/keepalive.h"

#define AT(ms) ((1000 + (ms)) * SM_US_PER_MS)

/* A connection that has had two replies, each after `latency_ms`. */
static sm_connection reused(sm_keepalive_server *server, int64_t latency_ms)
{
    sm_connection connection = {.server = server};
    for (int i = 0; i < 2; i++) {
        sm_connection_asked(&connection, AT(-latency_ms));
        sm_connection_heard(&connection, AT(0));
    }
    return connection;
}

static sm_connection waiting(sm_keepalive_server *server)
{
    sm_connection connection = {.server = server};
    sm_connection_asked(&connection, AT(0));
    return connection;
}

Test(keepalive, an_overdue_connection_gets_one_close_each_time_its_wait_doubles)
{
    static const struct {
        int64_t at_ms;
        bool closes;
    } rows[] = {{399, false}, {400, true}, {799, false}, {800, true}, {1599, false}, {1600, true}};
    sm_keepalive_server server = {0};
    sm_connection idle = reused(&server, 100);
    sm_connection starved = waiting(&server);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        sm_connection_check(&starved, AT(rows[i].at_ms));
        cr_expect_eq(sm_connection_should_close(&idle, true), rows[i].closes, "row %zu", i);
        cr_expect_not(sm_connection_should_close(&idle, true), "row %zu", i);
    }
}

Test(keepalive, a_slow_reply_on_an_accepted_connection_closes_nothing)
{
    sm_keepalive_server server = {0};
    sm_connection idle = reused(&server, 10);
    sm_connection busy = reused(&server, 10);
    sm_connection_asked(&busy, AT(0));
    cr_expect_not(sm_connection_check(&busy, AT(20000)));
    cr_expect_not(sm_connection_should_close(&idle, false));
}

Test(keepalive, closes_are_no_longer_wanted_once_no_connection_waits)
{
    sm_keepalive_server server = {0};
    sm_connection idle = reused(&server, 10);
    sm_connection answered = waiting(&server);
    sm_connection failed = waiting(&server);
    cr_expect(sm_connection_check(&answered, AT(60)));
    cr_expect(sm_connection_check(&failed, AT(60)));
    sm_connection_heard(&answered, AT(70));
    cr_expect(sm_connection_should_close(&idle, false));
    sm_connection_closed(&failed);
    cr_expect_not(sm_connection_should_close(&idle, false));
}

Test(keepalive, a_connection_in_demand_lasts_until_it_has_measured_the_latency)
{
    sm_keepalive_server server = {0};
    reused(&server, 1);
    sm_connection first = waiting(&server);
    sm_connection second = waiting(&server);
    sm_connection_check(&second, AT(500));
    sm_connection_heard(&first, AT(500));
    cr_expect_eq(server.latency_us, SM_US_PER_MS);
    cr_expect_not(sm_connection_should_close(&first, true));
    sm_connection_asked(&first, AT(500));
    sm_connection_heard(&first, AT(1000));
    cr_expect_gt(server.latency_us, 50 * SM_US_PER_MS);
    cr_expect(sm_connection_should_close(&first, true));
}
