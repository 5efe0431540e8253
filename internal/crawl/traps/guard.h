/* The state of the trap guard, for its own files. */
#ifndef SM_TRAPS_GUARD_H
#define SM_TRAPS_GUARD_H

#include "base/thread.h"
#include "crawl/traps/cuts.h"
#include "crawl/traps/traps.h"

struct sm_traps {
    const sm_config *config;
    pthread_mutex_t lock; /* guards the rest */
    sm_families families;
    sm_seen seen;
};

/* NULL if `text` is no URL. */
static inline sm_family_node *sm_traps_family_of(sm_traps *traps, sm_str text)
{
    sm_url url;
    return sm_url_split(text, &url) ? sm_families_find(&traps->families, &url) : NULL;
}

#endif
