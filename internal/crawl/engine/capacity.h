/* How much of what the config asks for this process can have. */
#ifndef SM_ENGINE_CAPACITY_H
#define SM_ENGINE_CAPACITY_H

#include "sitemapper/config.h"

typedef struct sm_capacity {
    size_t threads;
    size_t jobs;
    bool short_of_descriptors;
} sm_capacity;

sm_capacity sm_capacity_for(const sm_config *config);

#endif
