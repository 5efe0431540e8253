#include "record/abridge.h"

#define TYPE     ",\"type\":\"internal\""
#define TEXT_KEY ",\"text\":\""
#define DEFAULTS ",\"rel\":\"\",\"follow\":true"

/* Where a shortened link ends. */
typedef struct gap {
    size_t in_copy;
    size_t in_line;
} gap;

/* The `text` member, if `piece` ends as a usual link does; else an absent slice. */
static sm_str find_text_member(sm_str piece)
{
    if (!sm_str_ends_with(piece, SM_STR("\"" DEFAULTS "}")))
        return SM_ABSENT;
    size_t end = piece.len - SM_STR(DEFAULTS "}").len;
    const char *quote = memrchr(piece.ptr, '"', end - 1);
    if (!quote || !sm_str_ends_with(sm_str_between(piece.ptr, quote + 1), SM_STR(TYPE TEXT_KEY)))
        return SM_ABSENT;
    return sm_str_between(quote + 1 - SM_STR(TEXT_KEY).len, piece.ptr + end);
}

sm_str sm_abridge(sm_str line, bool keep_text, sm_arena *arena, sm_gaps *gaps)
{
    sm_buf_reset(&gaps->items);
    gaps->passed = 0;
    char *copy = sm_arena_reserve(arena, line.len);
    if (!copy)
        return SM_ABSENT;

    const char *start = line.ptr;
    char *next = copy;
    while (line.len) {
        const char *brace = memchr(line.ptr, '}', line.len);
        sm_str piece = brace ? sm_str_between(line.ptr, brace + 1) : line;
        line = sm_str_drop(line, piece.len);
        sm_str text = find_text_member(piece);
        if (!text.ptr) {
            next = mempcpy(next, piece.ptr, piece.len);
            continue;
        }
        next = mempcpy(next, piece.ptr, (size_t)(text.ptr - piece.ptr) - SM_STR(TYPE).len);
        if (keep_text)
            next = mempcpy(next, text.ptr, text.len);
        *next++ = '}';
        sm_buf_append(&gaps->items, &(gap){next - copy, line.ptr - start}, sizeof(gap));
    }
    return gaps->items.failed ? SM_ABSENT : sm_arena_commit(arena, (size_t)(next - copy));
}

/* The last gap within `len`, or zeros. */
static gap pass(sm_gaps *gaps, size_t len)
{
    const gap *items = (const gap *)gaps->items.data;
    size_t count = gaps->items.len / sizeof *items;
    while (gaps->passed < count && items[gaps->passed].in_copy <= len)
        gaps->passed++;
    return gaps->passed ? items[gaps->passed - 1] : (gap){0};
}

size_t sm_gaps_original_len(sm_gaps *gaps, size_t len)
{
    gap last = pass(gaps, len);
    return last.in_line + (len - last.in_copy);
}

bool sm_gaps_end_with_link(sm_gaps *gaps, size_t len)
{
    return pass(gaps, len).in_copy == len;
}
