#include "parse/html/skim.h"

#include "parse/html/names.h"

enum {
    PREFIX_BYTES = 3,
    STRIDE = 4 * SM_BLOCK_BYTES,
};

#define ANY_THIRD UINT32_MAX

static void admit(sm_skim_filter *filter, char first, char second, uint32_t thirds)
{
    filter->thirds[first & 31][second & 31] |= thirds;
}

static uint32_t third(char c)
{
    return UINT32_C(1) << (c & 31);
}

static void admit_name(sm_skim_filter *filter, sm_str name)
{
    for (const char *after = " \t\n\f\r/>"; *after; after++) {
        if (name.len == 1)
            admit(filter, name.ptr[0], *after, ANY_THIRD);
        else
            admit(filter, name.ptr[0], name.ptr[1], third(name.len == 2 ? *after : name.ptr[2]));
    }
}

void sm_skim_filter_init(sm_skim_filter *filter)
{
    *filter = (sm_skim_filter){0};
    admit(filter, '!', '-', third('-'));
    admit(filter, '!', '[', third('C'));
    for (size_t tag = 0; tag < SM_TAG_COUNT; tag++) {
        if (sm_tag_names[tag].traits & (SM_IS_SOUGHT | SM_IS_RAW))
            admit_name(filter, sm_tag_names[tag].text);
    }
}

static bool is_admitted(const sm_skim_filter *filter, const char *bracket)
{
    return filter->thirds[bracket[1] & 31][bracket[2] & 31] >> (bracket[3] & 31) & 1;
}

/* Leaves out end tags and, as no name of interest starts with 'c' or 'd', code and div. */
static inline uint64_t opening_brackets(const char *at)
{
    sm_block next = sm_block_load_whole(at + 1);
    sm_block dull = (next == '/') | (next == 'c') | (next == 'd');
    return sm_block_bits((sm_block_load_whole(at) == '<') & ~dull);
}

const char *sm_skim_find(const sm_skim_filter *filter, const char *at, const char *end)
{
    for (; end - at >= STRIDE + PREFIX_BYTES; at += STRIDE) {
        uint64_t brackets = opening_brackets(at) | opening_brackets(at + 16) << 16 |
                            opening_brackets(at + 32) << 32 | opening_brackets(at + 48) << 48;
        for (; brackets; brackets &= brackets - 1) {
            const char *bracket = at + __builtin_ctzll(brackets);
            if (is_admitted(filter, bracket))
                return bracket;
        }
    }
    for (; end - at > PREFIX_BYTES; at++) {
        if (*at == '<' && is_admitted(filter, at))
            return at;
    }
    return end;
}

/* Whether the last `quote` in the stretch could open an attribute's value. */
static inline bool may_be_quoted(const char *from, const char *to, char quote)
{
    const char *at = memrchr(from, quote, (size_t)(to - from));
    if (!at)
        return false;
    while (at > from && sm_is_space(at[-1]))
        at--;
    return at > from && at[-1] == '=';
}

sm_skim_sight sm_skim_sight_of(const char *at, const char *end)
{
    return (sm_skim_sight){end, sm_block_find(at, end, '\'')};
}

/* Few stretches have one, so one search ahead spares many searches back. */
static bool has_apostrophe(sm_skim_sight *sight, const char *from, const char *to)
{
    if (sight->apostrophe < from)
        *sight = sm_skim_sight_of(from, sight->end);
    return sight->apostrophe < to;
}

/*
 * With no comment or raw text on the way, every '>' outside a quoted value leaves the tokenizer
 * between tokens, where it stays until the next '<'.
 */
bool sm_skim_is_safe(sm_skim_sight *sight, const char *from, const char *stop)
{
    const char *at = stop;
    while (at > from && at[-1] != '>' && at[-1] != '<')
        at--;
    if (at == from)
        return true;
    if (at[-1] == '<' || may_be_quoted(from, at, '"'))
        return false;
    return !has_apostrophe(sight, from, at) || !may_be_quoted(from, at, '\'');
}
