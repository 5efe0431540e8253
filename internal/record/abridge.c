#include "record/abridge.h"

#define TYPE     ",\"type\":\"internal\""
#define TEXT_KEY ",\"text\":\""
#define DEFAULTS ",\"rel\":\"\",\"follow\":true"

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

sm_str sm_abridge(sm_str line, sm_arena *arena, sm_gaps *gaps)
{
    sm_buf_reset(&gaps->ends);
    gaps->passed = 0;
    char *copy = sm_arena_reserve(arena, line.len);
    if (!copy)
        return SM_ABSENT;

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
        next = mempcpy(next, text.ptr, text.len);
        *next++ = '}';
        sm_buf_append(&gaps->ends, &(size_t){next - copy}, sizeof(size_t));
    }
    return gaps->ends.failed ? SM_ABSENT : sm_arena_commit(arena, (size_t)(next - copy));
}

/* Returns the end of the last shortened link within `len`, or 0. */
static size_t pass(sm_gaps *gaps, size_t len)
{
    const size_t *ends = (const size_t *)gaps->ends.data;
    size_t count = gaps->ends.len / sizeof *ends;
    while (gaps->passed < count && ends[gaps->passed] <= len)
        gaps->passed++;
    return gaps->passed ? ends[gaps->passed - 1] : 0;
}

size_t sm_gaps_original_len(sm_gaps *gaps, size_t len)
{
    pass(gaps, len);
    return len + gaps->passed * SM_STR(TYPE DEFAULTS).len;
}

bool sm_gaps_end_with_link(sm_gaps *gaps, size_t len)
{
    return pass(gaps, len) == len;
}
