#include "parse/url/host.h"

#include <arpa/inet.h>
#include <idn2.h>
#include <stdio.h>

#include "parse/url/url.h"

enum {
    IPV4_PARTS = 4,
    IPV6_PIECES = 8,
    /* Far past what can map to a DNS label. It bounds the work of normalising. */
    MAX_UNICODE_LABEL_BYTES = 1024,
};

/* The first of the longest runs of two or more zeros, which is written "::". */
static size_t find_zero_run(const uint16_t *pieces, size_t *length)
{
    size_t start = IPV6_PIECES;
    size_t run = 0;
    *length = 1;
    for (size_t i = 0; i < IPV6_PIECES; i++) {
        run = pieces[i] ? 0 : run + 1;
        if (run > *length) {
            *length = run;
            start = i + 1 - run;
        }
    }
    return start;
}

static sm_str parse_ipv6(sm_str text, sm_arena *arena)
{
    char inner[INET6_ADDRSTRLEN] = {0};
    uint16_t pieces[IPV6_PIECES];
    if (!sm_str_ends_with(text, SM_STR("]")) || text.len - 2 >= sizeof inner)
        return SM_ABSENT;
    memcpy(inner, text.ptr + 1, text.len - 2);
    if (strlen(inner) != text.len - 2 || inet_pton(AF_INET6, inner, pieces) != 1)
        return SM_ABSENT;

    /* Not inet_ntop, which writes some addresses with a dotted end. */
    size_t zeros;
    size_t zeros_start = find_zero_run(pieces, &zeros);
    char written[INET6_ADDRSTRLEN] = "[";
    char *end = written + 1;
    for (size_t i = 0; i < IPV6_PIECES; i++) {
        if (i == zeros_start) {
            end = stpcpy(end, i ? ":" : "::");
            i += zeros - 1;
        } else {
            end += sprintf(end, i + 1 < IPV6_PIECES ? "%x:" : "%x", ntohs(pieces[i]));
        }
    }
    *end++ = ']';
    return sm_arena_copy(arena, sm_str_between(written, end));
}

/* Decimal, octal or hexadecimal. Values past 32 bits stay just past them. */
static bool parse_ipv4_number(sm_str text, uint64_t *value)
{
    if (text.len == 0)
        return false;
    int radix = text.ptr[0] == '0' ? 8 : 10;
    if (sm_str_starts_with(text, SM_STR("0x"))) {
        radix = 16;
        text = sm_str_drop(text, 2);
    }
    *value = 0;
    for (size_t i = 0; i < text.len; i++) {
        int digit = sm_hex_value(text.ptr[i]);
        if (digit < 0 || digit >= radix)
            return false;
        *value = SM_MIN(*value * radix + digit, UINT64_C(1) << 32);
    }
    return true;
}

static sm_str without_final_dot(sm_str host)
{
    return sm_str_take(host, host.len - sm_str_ends_with(host, SM_STR(".")));
}

static bool ends_in_number(sm_str host)
{
    host = without_final_dot(host);
    size_t start = host.len;
    bool all_digits = true;
    while (start && host.ptr[start - 1] != '.')
        all_digits &= sm_is_digit(host.ptr[--start]);
    uint64_t value;
    return start < host.len && (all_digits || parse_ipv4_number(sm_str_drop(host, start), &value));
}

static sm_str parse_ipv4(sm_str text, sm_arena *arena)
{
    uint64_t address = 0;
    sm_str rest = without_final_dot(text);
    for (int part = 0; rest.ptr; part++) {
        uint64_t value;
        if (part == IPV4_PARTS || !parse_ipv4_number(sm_str_cut(&rest, '.'), &value))
            return SM_ABSENT;
        /* The last part fills all the bytes that are left. */
        int bits_left = 8 * (IPV4_PARTS - part);
        int bits = rest.ptr ? 8 : bits_left;
        if (value >> bits)
            return SM_ABSENT;
        address |= value << (bits_left - bits);
    }
    struct in_addr binary = {htonl((uint32_t)address)};
    char written[INET_ADDRSTRLEN];
    return sm_arena_copy(arena, sm_str_of(inet_ntop(AF_INET, &binary, written, sizeof written)));
}

/* Whether transitional processing would name another host: UTS #46, table 1. */
static bool has_deviation(sm_str label)
{
    static const char *const deviations[] = {"\u00DF", "\u1E9E", "\u03C2", "\u200C", "\u200D"};
    for (size_t i = 0; i < SM_COUNT(deviations); i++) {
        if (sm_str_contains(label, sm_str_of(deviations[i])))
            return true;
    }
    return false;
}

static bool add_unicode_label(sm_buf *out, sm_str label)
{
    char unicode[MAX_UNICODE_LABEL_BYTES];
    if (label.len >= sizeof unicode || memchr(label.ptr, '\0', label.len))
        return false;
    *(char *)mempcpy(unicode, label.ptr, label.len) = '\0';

    char *ascii = NULL;
    int result = idn2_to_ascii_8z(unicode, &ascii, IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL);
    /* libidn2 allows symbols and emoji, as browsers do, only in its transitional mode. */
    if (result == IDN2_DISALLOWED && !has_deviation(label))
        result = idn2_to_ascii_8z(unicode, &ascii, IDN2_NFC_INPUT | IDN2_TRANSITIONAL);
    if (result == IDN2_OK)
        sm_buf_add_text(out, ascii);
    idn2_free(ascii);
    return result == IDN2_OK;
}

/* Label by label, since libidn2 holds ASCII labels to stricter rules than browsers do. */
static bool add_labels(sm_buf *out, sm_str domain)
{
    bool checks_punycode = !sm_str_is_ascii(domain);
    while (domain.ptr) {
        sm_str label = sm_str_cut(&domain, '.');
        bool is_punycode = sm_str_starts_with_nocase(label, SM_STR("xn--"));
        if (sm_str_is_ascii(label) && !(is_punycode && checks_punycode)) {
            for (size_t i = 0; i < label.len; i++)
                sm_buf_add_char(out, sm_to_lower(label.ptr[i]));
        } else if (!add_unicode_label(out, label)) {
            return false;
        }
        if (domain.ptr)
            sm_buf_add_char(out, '.');
    }
    return true;
}

static bool has_forbidden_byte(sm_str domain)
{
    for (size_t i = 0; i < domain.len; i++) {
        unsigned char byte = (unsigned char)domain.ptr[i];
        if (byte <= ' ' || byte >= 0x7F || strchr("#%/:<>?@[\\]^|", byte))
            return true;
    }
    return false;
}

static sm_str domain_to_ascii(sm_str text, sm_arena *arena)
{
    SM_SCOPED(sm_buf) decoded = {0};
    SM_SCOPED(sm_buf) ascii = {0};
    sm_url_percent_decode(text, &decoded);
    bool valid =
        add_labels(&ascii, sm_buf_str(&decoded)) && !has_forbidden_byte(sm_buf_str(&ascii));
    arena->failed |= decoded.failed || ascii.failed;
    return valid && !arena->failed ? sm_arena_copy(arena, sm_buf_str(&ascii)) : SM_ABSENT;
}

static bool is_plain_domain(sm_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (!(c >= 'a' && c <= 'z') && !sm_is_digit(c) && c != '.' && c != '-')
            return false;
    }
    return true;
}

sm_str sm_host_parse(sm_str text, sm_arena *arena)
{
    if (sm_str_starts_with(text, SM_STR("[")))
        return parse_ipv6(text, arena);
    sm_str domain = is_plain_domain(text) ? text : domain_to_ascii(text, arena);
    if (domain.len == 0)
        return SM_ABSENT;
    return ends_in_number(domain) ? parse_ipv4(domain, arena) : domain;
}

bool sm_host_is_address(sm_str host)
{
    return sm_str_starts_with(host, SM_STR("[")) || ends_in_number(host);
}

sm_str sm_url_site_without_www(const sm_url *url)
{
    sm_str www = SM_STR("www.");
    sm_str host = sm_url_host(url);
    sm_str parent = sm_str_drop(host, www.len);
    parent.len -= sm_str_ends_with(parent, SM_STR("."));
    bool is_alias = sm_str_starts_with(host, www) && (sm_str_contains(parent, SM_STR(".")) ||
                                                      sm_str_equal(parent, SM_STR("localhost")));
    return sm_str_drop(sm_url_site(url), is_alias ? www.len : 0);
}
