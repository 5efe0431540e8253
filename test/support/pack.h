/* Compresses test bodies. */
#ifndef SM_TEST_PACK_H
#define SM_TEST_PACK_H

#include "base/arena.h"

/* Applies each letter of `steps` in turn: g gzip, z zlib, r raw deflate, b brotli, s zstd. */
sm_str pack(sm_arena *arena, const char *steps, sm_str plain);

#endif
