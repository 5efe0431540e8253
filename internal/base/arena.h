/*
 * Memory that stays in place until the whole arena is reset. A zeroed one is ready for use.
 * Running out of memory gives NULL or an absent slice, and sets `failed`.
 */
#ifndef SM_BASE_ARENA_H
#define SM_BASE_ARENA_H

#include "base/buf.h"

typedef struct sm_arena {
    struct sm_arena_block *blocks; /* the newest first */
    char *next;
    size_t left;
    bool failed;
} sm_arena;

void sm_arena_deinit(sm_arena *arena);

/* Forgets everything, and keeps a block of moderate size for the next use. */
void sm_arena_reset(sm_arena *arena);

char *sm_arena_grow(sm_arena *arena, size_t size);

/* Unaligned room for up to `size` bytes. It is taken only by sm_arena_commit. */
static inline char *sm_arena_reserve(sm_arena *arena, size_t size)
{
    if (__builtin_expect(size < arena->left, 1))
        return arena->next;
    return sm_arena_grow(arena, size);
}

/* Takes the first `size` bytes of the room last reserved. */
static inline sm_str sm_arena_commit(sm_arena *arena, size_t size)
{
    sm_str taken = {arena->next, size};
    arena->next += size;
    arena->left -= size;
    return taken;
}

/* Zeroed and aligned. */
void *sm_arena_alloc(sm_arena *arena, size_t count, size_t size);

/* The copy is followed by a NUL. An absent slice stays absent. */
sm_str sm_arena_copy(sm_arena *arena, sm_str str);

/* `lasting` itself if it has the same bytes as `str`, and otherwise a copy of `str`. */
static inline sm_str sm_arena_copy_unless_same(sm_arena *arena, sm_str str, sm_str lasting)
{
    return sm_str_equal(str, lasting) ? lasting : sm_arena_copy(arena, str);
}

/* Followed by a NUL. */
sm_str sm_arena_printf(sm_arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Copies `text` and frees it. A buffer that has failed counts as the arena's failure. */
sm_str sm_arena_adopt(sm_arena *arena, sm_buf *text);

#endif
