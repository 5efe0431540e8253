#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

enum {
    FIRST_BLOCK_BYTES = 4 << 10,
    USUAL_BLOCK_LIMIT = 1 << 20,
};

typedef struct sm_arena_block {
    struct sm_arena_block *older;
    size_t size;
    char bytes[];
} block;

static void free_blocks(block *newest)
{
    while (newest) {
        block *older = newest->older;
        free(newest);
        newest = older;
    }
}

void sm_arena_deinit(sm_arena *arena)
{
    free_blocks(arena->blocks);
    *arena = (sm_arena){0};
}

void sm_arena_reset(sm_arena *arena)
{
    block *kept = arena->blocks;
    if (!kept || kept->size > USUAL_BLOCK_LIMIT) {
        sm_arena_deinit(arena);
        return;
    }
    free_blocks(kept->older);
    kept->older = NULL;
    *arena = (sm_arena){.blocks = kept, .next = kept->bytes, .left = kept->size};
}

char *sm_arena_grow(sm_arena *arena, size_t size)
{
    size_t doubled = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK_BYTES;
    size_t usual = SM_MIN(doubled, (size_t)USUAL_BLOCK_LIMIT);
    size_t block_size = SM_MAX(size + 1, usual);
    block *fresh = size < SIZE_MAX / 2 ? malloc(sizeof *fresh + block_size) : NULL;
    if (!fresh) {
        arena->failed = true;
        return NULL;
    }
    fresh->older = arena->blocks;
    fresh->size = block_size;
    arena->blocks = fresh;
    arena->next = fresh->bytes;
    arena->left = block_size;
    return arena->next;
}

void *sm_arena_alloc(sm_arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    char *room = sm_arena_reserve(arena, total + alignof(max_align_t));
    if (!room)
        return NULL;
    size_t padding = -(uintptr_t)room % alignof(max_align_t);
    sm_arena_commit(arena, padding + total);
    return memset(room + padding, 0, total);
}

sm_str sm_arena_copy(sm_arena *arena, sm_str str)
{
    char *room = str.ptr ? sm_arena_reserve(arena, str.len + 1) : NULL;
    if (!room)
        return SM_ABSENT;
    memcpy(room, str.ptr, str.len);
    room[str.len] = '\0';
    return sm_str_take(sm_arena_commit(arena, str.len + 1), str.len);
}

sm_str sm_arena_adopt(sm_arena *arena, sm_buf *text)
{
    arena->failed |= text->failed;
    sm_str copy = sm_arena_copy(arena, text->failed ? SM_ABSENT : sm_buf_str(text));
    sm_buf_deinit(text);
    return copy;
}

sm_str sm_arena_printf(sm_arena *arena, const char *format, ...)
{
    sm_buf text = {0};
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&text, format, args);
    va_end(args);
    return sm_arena_adopt(arena, &text);
}
