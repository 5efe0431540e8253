#include "crawl/traps/tokens.h"

#include "scope/words.h"

enum {
    MIN_TOKEN_BYTES = 8,
    MAX_LENGTH_DIFFERENCE = 2,
    MIN_HEX_BYTES = 16,
};

static sm_str without_final_number(sm_str value)
{
    while (value.len && sm_is_digit(value.ptr[value.len - 1]))
        value.len--;
    return value;
}

static bool links_back(const sm_page *page)
{
    for (size_t i = 0; i < page->link_count; i++) {
        if (sm_str_equal(page->links[i].url, page->found_on))
            return true;
    }
    return false;
}

static void add_if_token(sm_tokens *tokens, const sm_page *page, sm_str value, sm_str earlier)
{
    value = sm_str_cut(&value, '.');
    earlier = sm_str_cut(&earlier, '.');
    size_t difference = SM_MAX(value.len, earlier.len) - SM_MIN(value.len, earlier.len);
    if (tokens->count == SM_MAX_TOKENS || value.len < MIN_TOKEN_BYTES ||
        difference > MAX_LENGTH_DIFFERENCE)
        return;
    bool is_renumbered = sm_str_equal(without_final_number(value), without_final_number(earlier));
    if (sm_str_equal(value, earlier) || !(is_renumbered || links_back(page)))
        tokens->items[tokens->count++] = value;
}

/* Absent if the URL lacks the parameter. */
static sm_str value_of(const sm_url *url, sm_str name)
{
    for (sm_str rest = sm_parameters_of(url); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        if (sm_str_equal(sm_str_cut(&value, '='), name))
            return value;
    }
    return SM_ABSENT;
}

sm_tokens sm_tokens_of(const sm_page *page, const sm_url *url)
{
    sm_tokens tokens = {.url = url->text};
    sm_url from;
    if (!sm_url_split(page->found_on, &from))
        return tokens;
    for (sm_str own = sm_segments_of(url), other = sm_segments_of(&from); own.ptr && other.ptr;) {
        sm_str segment = sm_str_cut(&own, '/');
        add_if_token(&tokens, page, segment, sm_str_cut(&other, '/'));
    }
    for (sm_str rest = sm_parameters_of(url); rest.ptr;) {
        sm_str value = sm_str_cut(&rest, '&');
        sm_str name = sm_str_cut(&value, '=');
        if (value.len >= MIN_TOKEN_BYTES)
            add_if_token(&tokens, page, value, value_of(&from, name));
    }
    return tokens;
}

bool sm_tokens_cover(const sm_tokens *tokens, sm_str part)
{
    for (const sm_str *it = tokens->items; it < tokens->items + tokens->count; it++) {
        if (part.ptr >= it->ptr && part.ptr < it->ptr + it->len)
            return true;
    }
    return false;
}

void sm_tokens_mask(const sm_tokens *tokens, char *data, size_t len)
{
    for (const sm_str *it = tokens->items; len && it < tokens->items + tokens->count; it++) {
        for (char *at = data; (at = memmem(at, len - (size_t)(at - data), it->ptr, it->len));
             at += it->len)
            memset(at, '0', it->len);
    }
    for (size_t start = 0, end = 0; start < len; start = ++end) {
        while (end < len && (sm_hex_value(data[end]) >= 0 || data[end] == '-'))
            end++;
        if (end - start < MIN_HEX_BYTES ||
            sm_str_contains(tokens->url, (sm_str){data + start, end - start}))
            continue;
        for (size_t i = start; i < end; i++)
            data[i] = sm_is_alpha(data[i]) ? '0' : data[i];
    }
}
