#include "download/loops.h"

#include "base/error.h"

enum {
    ROUNDS_KEPT = 4,
    MAX_FOLDERS_COMPARED = 64,
};

/* NULL unless `url` is a folder whose names are known. */
static sm_sighting *find_folder(const sm_spider *spider, sm_str url)
{
    sm_sighting *seen = sm_str_ends_with(url, SM_STR("/")) ? sm_spider_find(spider, url) : NULL;
    return seen && seen->names ? seen : NULL;
}

/* The first folder on the way to `url` whose names have been listed too often above it, or NULL. */
static sm_sighting *find_surplus_round(const sm_spider *spider, sm_str url)
{
    uint64_t above[MAX_FOLDERS_COMPARED];
    size_t count = 0;
    for (size_t len = 1; len <= url.len && count < SM_COUNT(above); len++) {
        sm_sighting *folder = find_folder(spider, sm_str_take(url, len));
        if (!folder)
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

/* Sets `is_loop` above each URL that was cut, and says whether it found any. */
static bool mark_loops(sm_spider *spider)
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

static bool is_in_loop(const sm_spider *spider, sm_str url)
{
    const sm_sighting *round = find_surplus_round(spider, url);
    return round && round->is_loop;
}

static sm_str names_of(const sm_sighting *folder)
{
    return (sm_str){(const char *)&folder->names, sizeof folder->names};
}

sm_status sm_loops_init(sm_loops *loops, sm_spider *spider, sm_error *error)
{
    *loops = (sm_loops){.spider = spider};
    if (!mark_loops(spider))
        return SM_OK;
    for (const sm_sighting *seen = spider->sightings; seen; seen = seen->hh.next) {
        if (seen->names && !is_in_loop(spider, seen->url))
            sm_interner_add(&loops->originals, names_of(seen));
    }
    return loops->originals.failed ? sm_fail_memory(error) : SM_OK;
}

void sm_loops_deinit(sm_loops *loops)
{
    sm_interner_deinit(&loops->originals);
}

bool sm_loops_is_copy(const sm_loops *loops, sm_str url)
{
    if (!loops->originals.count || !is_in_loop(loops->spider, url))
        return false;
    const sm_sighting *folder = NULL;
    for (size_t len = url.len; !folder; len--)
        folder = find_folder(loops->spider, sm_str_take(url, len));
    return sm_interner_find(&loops->originals, names_of(folder)) != SM_NOT_INTERNED;
}
