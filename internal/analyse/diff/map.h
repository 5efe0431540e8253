/*
 * Lines up crawls of different hosts, by moving the old crawl's pages to the new one's URLs. The
 * new crawl stays as it is, so a canonical there that still names the old host shows as a change.
 */
#ifndef SM_DIFF_MAP_H
#define SM_DIFF_MAP_H

#include "analyse/diff/snapshot.h"
#include "base/arena.h"

typedef struct sm_url_map {
    struct sm_url_map_pair *pairs; /* with room for one more */
    size_t count;
    sm_arena arena;
} sm_url_map;

/* Reads pairs "FROM=TO". sm_url_map_deinit must follow, also after a failure. */
sm_status sm_url_map_init(sm_url_map *map, sm_list pairs, sm_error *error);
void sm_url_map_deinit(sm_url_map *map);

/* Whether each crawl has one origin, and they differ. */
bool sm_url_map_lines_up(const sm_snapshot *old, const sm_snapshot *new);

/*
 * A pair may be given either way round; one that fits no page of `old` is SM_ERR_USAGE. `lined_up`
 * says whether pages that no pair fits were moved from the old crawl's one origin to the new one's.
 */
sm_status sm_url_map_apply(sm_url_map *map, sm_snapshot *old, const sm_snapshot *new,
                           bool *lined_up, sm_error *error);

#endif
