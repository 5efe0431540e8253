#include "scope/address.h"

#include <arpa/inet.h>

typedef struct prefix {
    unsigned char bytes[sizeof(struct in6_addr)];
    unsigned bits;
} prefix;

/* IANA's special-purpose registry, then multicast and the reserved rest. */
static const prefix private_ipv4[] = {
    {{0}, 8},         {{10}, 8},       {{100, 64}, 10},      {{127}, 8},
    {{169, 254}, 16}, {{172, 16}, 12}, {{192, 0, 0}, 24},    {{192, 0, 2}, 24},
    {{192, 168}, 16}, {{198, 18}, 15}, {{198, 51, 100}, 24}, {{203, 0, 113}, 24},
    {{224}, 3},
};

/* An IPv4 address follows each of these. */
static const prefix ipv4_wrappers[] = {
    {{[10] = 0xFF, 0xFF}, 96},      /* mapped */
    {{0x00, 0x64, 0xFF, 0x9B}, 96}, /* NAT64 */
    {{0x20, 0x02}, 16},             /* 6to4 */
};

static const prefix global_ipv6 = {{0x20}, 3};

static const prefix private_within_global_ipv6[] = {
    {{0x20, 0x01, 0x00}, 23},       /* protocol assignments, Teredo among them */
    {{0x20, 0x01, 0x0D, 0xB8}, 32}, /* documentation */
    {{0x3F, 0xFF, 0x00}, 20},       /* documentation */
};

static bool has_prefix(const unsigned char *address, const prefix *range)
{
    unsigned whole = range->bits / 8;
    unsigned spare = 8 - range->bits % 8;
    return memcmp(address, range->bytes, whole) == 0 &&
           address[whole] >> spare == range->bytes[whole] >> spare;
}

static const prefix *find_prefix(const unsigned char *address, const prefix *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (has_prefix(address, &ranges[i]))
            return &ranges[i];
    }
    return NULL;
}

static bool ipv4_is_private(const void *address)
{
    return find_prefix(address, private_ipv4, SM_COUNT(private_ipv4));
}

static bool ipv6_is_private(const unsigned char *address)
{
    const prefix *wrapper = find_prefix(address, ipv4_wrappers, SM_COUNT(ipv4_wrappers));
    if (wrapper)
        return ipv4_is_private(address + wrapper->bits / 8);
    return !has_prefix(address, &global_ipv6) ||
           find_prefix(address, private_within_global_ipv6, SM_COUNT(private_within_global_ipv6));
}

bool sm_address_is_private(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ipv4_is_private(&((const struct sockaddr_in *)address)->sin_addr);
    if (address->sa_family == AF_INET6)
        return ipv6_is_private(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
    return true;
}

static bool name_is_private(sm_str name)
{
    static const sm_str endings[] = {
        SM_STR_INIT(".localhost"), SM_STR_INIT(".localdomain"), SM_STR_INIT(".local"),
        SM_STR_INIT(".internal"),  SM_STR_INIT(".home.arpa"),   SM_STR_INIT(".lan"),
    };
    name.len -= sm_str_ends_with(name, SM_STR("."));
    for (size_t i = 0; i < SM_COUNT(endings); i++) {
        if (sm_str_ends_with(name, endings[i]))
            return true;
    }
    return !sm_str_contains(name, SM_STR("."));
}

bool sm_address_host_is_private(const sm_url *url)
{
    sm_str host = sm_url_host(url);
    bool is_ipv6 = sm_str_starts_with(host, SM_STR("["));
    if (is_ipv6)
        host = sm_str_take(sm_str_drop(host, 1), host.len - 2);

    char text[INET6_ADDRSTRLEN] = {0};
    unsigned char address[sizeof(struct in6_addr)];
    memcpy(text, host.ptr, host.len < sizeof text ? host.len : 0);
    if (inet_pton(is_ipv6 ? AF_INET6 : AF_INET, text, address) != 1)
        return name_is_private(host);
    return is_ipv6 ? ipv6_is_private(address) : ipv4_is_private(address);
}

bool sm_address_host_is_loopback(const sm_url *url)
{
    sm_str host = sm_url_host(url);
    /* A host that ends in a number is an IPv4 address, or else no URL has it. */
    uint64_t number;
    bool is_ipv4 = sm_str_to_u64(sm_str_drop(sm_str_extension(host), 1), &number);
    return is_ipv4
               ? sm_str_starts_with(host, SM_STR("127."))
               : sm_str_equal(host, SM_STR("localhost")) || sm_str_equal(host, SM_STR("[::1]")) ||
                     sm_str_ends_with(host, SM_STR(".localhost"));
}
