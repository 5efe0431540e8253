#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "net/fetch/fetcher.h"
#include "net/fetch/poller.h"

enum {
    REQUESTS = SM_EVENTS_PER_ROUND + 8
};

static sm_status count_reply(void *count, const sm_response *response, sm_error *error)
{
    (void)error;
    *(size_t *)count += response->status == 204;
    return SM_OK;
}

static int listen_on_loopback(char url[static 32])
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(fd, REQUESTS) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    snprintf(url, 32, "http://127.0.0.1:%d/", ntohs(address.sin_port));
    return fd;
}

static void run_until_readable(sm_fetcher *fetcher, int fd)
{
    while (poll(&(struct pollfd){fd, POLLIN, 0}, 1, 0) == 0)
        cr_assert_eq(sm_fetcher_run(fetcher, 1, NULL), SM_OK);
}

Test(fetcher, has_no_room_while_replies_wait_to_be_read)
{
    char url[32];
    int listener = listen_on_loopback(url);
    sm_config config;
    sm_config_init(&config);
    config.proxy = "";
    sm_network network;
    cr_assert_eq(sm_network_init(&network, &config, NULL), SM_OK);
    atomic_bool stopping = false;
    sm_fetcher_setup setup = {&network, REQUESTS, REQUESTS, .stopping = &stopping,
                              .done = count_reply};
    sm_fetcher *fetcher;
    cr_assert_eq(sm_fetcher_new(&setup, &fetcher, NULL), SM_OK);

    size_t replies = 0;
    sm_request request = {.owner = &replies};
    cr_assert(sm_url_split(sm_str_of(url), &request.url));
    int clients[REQUESTS];
    for (size_t i = 0; i < REQUESTS; i++) {
        cr_assert_eq(sm_fetcher_start(fetcher, &request, NULL), SM_OK);
        run_until_readable(fetcher, listener);
        clients[i] = accept(listener, NULL, NULL);
        run_until_readable(fetcher, clients[i]);
    }
    cr_expect_gt(sm_fetcher_room(fetcher), 0, "requests that the server has yet to answer");

    for (size_t i = 0; i < REQUESTS; i++)
        dprintf(clients[i], "HTTP/1.1 204 No Content\r\n\r\n");
    cr_assert_eq(sm_fetcher_run(fetcher, 1000, NULL), SM_OK);
    cr_expect_eq(sm_fetcher_room(fetcher), 0);
    while (replies < REQUESTS)
        cr_assert_eq(sm_fetcher_run(fetcher, 1000, NULL), SM_OK);
    cr_expect_gt(sm_fetcher_room(fetcher), 0);

    sm_fetcher_free(fetcher);
    sm_network_deinit(&network);
    sm_config_deinit(&config);
    for (size_t i = 0; i < REQUESTS; i++)
        close(clients[i]);
    close(listener);
}
