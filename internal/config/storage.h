/* What a config owns: the values that were set by name, and where each field got its value. */
#ifndef SM_CONFIG_STORAGE_H
#define SM_CONFIG_STORAGE_H

#include "base/arena.h"
#include "sitemapper/options.h"

/* Each profile that is read gets a number of its own, from SM_FROM_PROFILE up. */
typedef unsigned sm_provenance;

enum {
    SM_FROM_NOWHERE,
    SM_FROM_STORE,
    SM_FROM_USER, /* an argument, or sm_config_set */
    SM_FROM_PROFILE,
};

typedef struct sm_field_state {
    struct sm_field_state *next;
    const void *field;
    sm_provenance source;
    const char **items; /* of a list, with room for `capacity` */
    size_t capacity;
} sm_field_state;

/* A file or folder that an option named. */
typedef struct sm_named_path {
    struct sm_named_path *next;
    const sm_option *option;
    const char *path;
} sm_named_path;

typedef struct sm_config_storage {
    sm_arena arena;
    sm_field_state *fields;
    sm_named_path *paths;
    unsigned profile_count;
} sm_config_storage;

/* Made on first use. NULL when memory ran out. */
sm_config_storage *sm_storage_of(sm_config *config);

sm_provenance sm_storage_source(const sm_config *config, const void *field);

/* The record for `field`, made on first use. NULL when memory ran out. */
sm_field_state *sm_storage_field(sm_config *config, const void *field);

/* Adds to `paths`. False when memory ran out. */
bool sm_storage_note_path(sm_config_storage *storage, const sm_option *option, sm_str path);

/* Appends a copy of `item`. An absent one, as a failed arena gives, is SM_ERR_MEMORY. */
sm_status sm_storage_append(sm_config *config, sm_list *list, sm_str item, sm_error *error);

#endif
