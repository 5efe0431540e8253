#include "record/abridge.h"

#define LINK_DEFAULTS SM_STR(",\"rel\":\"\",\"follow\":true")

sm_str sm_abridge(sm_str line, sm_arena *arena, sm_gaps *gaps)
{
    sm_buf_reset(&gaps->places);
    gaps->passed = 0;
    char *copy = sm_arena_reserve(arena, line.len);
    if (!copy)
        return SM_ABSENT;

    size_t len = 0;
    while (line.len) {
        const char *brace = memchr(line.ptr + 1, '}', line.len - 1);
        sm_str piece = brace ? sm_str_between(line.ptr, brace) : line;
        line = sm_str_drop(line, piece.len);
        if (brace && sm_str_ends_with(piece, LINK_DEFAULTS)) {
            piece.len -= LINK_DEFAULTS.len;
            sm_buf_append(&gaps->places, &(size_t){len + piece.len}, sizeof(size_t));
        }
        memcpy(copy + len, piece.ptr, piece.len);
        len += piece.len;
    }
    return gaps->places.failed ? SM_ABSENT : sm_arena_commit(arena, len);
}

size_t sm_gaps_restore(sm_gaps *gaps, size_t len)
{
    const size_t *places = (const size_t *)gaps->places.data;
    size_t count = gaps->places.len / sizeof *places;
    while (gaps->passed < count && places[gaps->passed] < len)
        gaps->passed++;
    return len + gaps->passed * LINK_DEFAULTS.len;
}
