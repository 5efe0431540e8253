/* The classifier alone: nothing here opens a socket. */
#include <arpa/inet.h>
#include <criterion/criterion.h>

#include "scope/address.h"

static void expect_hosts(bool (*test)(const sm_url *), bool want, const char *hosts)
{
    sm_arena arena = {0};
    for (sm_str rest = sm_str_of(hosts); rest.ptr;) {
        const char *host = sm_arena_copy(&arena, sm_str_cut(&rest, ' ')).ptr;
        sm_resolved site;
        cr_assert_eq(sm_url_from_user(host, &arena, &site, NULL), SM_OK, "%s", host);
        cr_expect_eq(test(&site.url), want, "%s", host);
    }
    sm_arena_deinit(&arena);
}

Test(address, judges_hosts_in_any_spelling)
{
    expect_hosts(sm_address_host_is_private, true,
                 "0 127.1 0x7f000001 10.0.0.1 100.64.0.1 100.127.255.255 169.254.0.1 "
                 "172.16.0.1 172.31.255.255 192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 "
                 "[::] [::1] [fe80::1] [fd00::1] [ff02::1] [::ffff:10.0.0.1] [::10.0.0.1] "
                 "[64:ff9b::7f00:1] [64:ff9b:1::1] [2002:c0a8:1::] [2001::1] [2001:db8::1] "
                 "localhost LOCALHOST. a.localhost printer.local db.internal intranet");
    expect_hosts(sm_address_host_is_private, false,
                 "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 "
                 "172.32.0.0 223.255.255.255 [2600::1] [2001:200::1] [::ffff:11.0.0.1] "
                 "[64:ff9b::b00:1] [2002:b00:1::] example.com localhost.example.com");
}

Test(address, knows_this_machine)
{
    expect_hosts(sm_address_host_is_loopback, true,
                 "127.1 0x7f000002 [0::1] LOCALHOST a.localhost");
    expect_hosts(sm_address_host_is_loopback, false,
                 "10.0.0.127 127.example 127.0.0.1.a1 [::2] localhost.example intranet");
}

Test(address, judges_socket_addresses)
{
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    cr_expect(sm_address_is_private((struct sockaddr *)&four));
    cr_expect(sm_address_is_private((struct sockaddr *)&six));
    cr_expect(sm_address_is_private(&(struct sockaddr){.sa_family = AF_UNIX}));

    inet_pton(AF_INET, "11.0.0.1", &four.sin_addr);
    inet_pton(AF_INET6, "2600::1", &six.sin6_addr);
    cr_expect_not(sm_address_is_private((struct sockaddr *)&four));
    cr_expect_not(sm_address_is_private((struct sockaddr *)&six));
}
