#include "download/loops.h"

enum {
    ROUNDS_KEPT = 4,
    MAX_FOLDERS_COMPARED = 64,
};

/* The first folder on the way to `url` whose names have been listed too often above it, or NULL. */
static sm_sighting *find_surplus_round(const sm_spider *spider, sm_str url)
{
    uint64_t above[MAX_FOLDERS_COMPARED];
    size_t count = 0;
    for (size_t len = 1; len <= url.len && count < SM_COUNT(above); len++) {
        sm_sighting *folder =
            url.ptr[len - 1] == '/' ? sm_spider_find(spider, sm_str_take(url, len)) : NULL;
        if (!folder || !folder->names)
            continue;
        size_t rounds = 0;
        for (size_t i = 0; i < count; i++)
            rounds += above[i] == folder->names;
        if (rounds == ROUNDS_KEPT)
            return folder;
        above[count++] = folder->names;
    }
    return NULL;
}

bool sm_loops_mark(sm_spider *spider)
{
    bool found = false;
    for (const sm_sighting *seen = spider->sightings; seen; seen = seen->hh.next) {
        sm_sighting *round =
            seen->skip == SM_SKIP_TRAP ? find_surplus_round(spider, seen->url) : NULL;
        if (round)
            found = round->is_loop = true;
    }
    return found;
}

bool sm_loops_contain(const sm_spider *spider, sm_str url)
{
    const sm_sighting *round = find_surplus_round(spider, url);
    return round && round->is_loop;
}
