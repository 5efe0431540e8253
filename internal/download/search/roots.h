/*
 * The folders that a search stays under: the start folders, and those elsewhere, as on a CDN, that
 * a folder of the tree redirects to. They are known by site and decoded path, so that http and
 * https are one, as are "~" and "%7E". Any thread may call.
 */
#ifndef SM_SEARCH_ROOTS_H
#define SM_SEARCH_ROOTS_H

#include <stdatomic.h>

#include "base/interner.h"
#include "base/thread.h"
#include "parse/url/url.h"

typedef struct sm_roots {
    pthread_rwlock_t lock;
    sm_interner starts;
    sm_interner redirected;
    atomic_bool failed; /* memory ran out */
} sm_roots;

/* A root around a URL. */
typedef struct sm_root {
    size_t path_bytes; /* how much of the URL's path it is; 0 if there is no such root */
    uint32_t id;       /* of a redirected root, from 0 */
} sm_root;

void sm_roots_init(sm_roots *roots);
void sm_roots_deinit(sm_roots *roots);

/* `folder` is a URL without its final slash. Returns the `id`, or SM_NOT_INTERNED. */
uint32_t sm_roots_add(sm_roots *roots, sm_str folder, bool is_start);

/* How much of the URL's path is the outermost start folder around it; 0 if there is none. */
size_t sm_roots_start_bytes(sm_roots *roots, const sm_url *url);

/* The innermost redirected root within the first `path_bytes` of the URL's path. */
sm_root sm_roots_find_redirected(sm_roots *roots, const sm_url *url, size_t path_bytes);

bool sm_roots_contain(sm_roots *roots, const sm_url *url);

#endif
