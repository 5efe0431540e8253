#include "config/storage.h"

#include <stdlib.h>

#include "base/error.h"

void sm_config_init(sm_config *config)
{
    *config = (sm_config){
        .depth = SM_UNLIMITED,
        .max_pages = SM_UNLIMITED,
        .render = "auto",
        .timeout_s = 30,
        .connect_timeout_s = 10,
        .retries = 2,
        .max_wait_s = 120,
        .outage_wait_s = 300,
        .redis_lease_s = 10,
        .max_body_bytes = 64 << 20,
        .user_agent = SM_DEFAULT_USER_AGENT,
    };
}

void sm_config_deinit(sm_config *config)
{
    if (config->storage)
        sm_arena_deinit(&config->storage->arena);
    free(config->storage);
    sm_config_init(config);
}

sm_status sm_config_new(sm_config **out, sm_error *error)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return sm_fail_memory(error);
    sm_config_init(*out);
    return SM_OK;
}

void sm_config_free(sm_config *config)
{
    if (config)
        sm_config_deinit(config);
    free(config);
}

sm_config_storage *sm_storage_of(sm_config *config)
{
    if (!config->storage)
        config->storage = calloc(1, sizeof *config->storage);
    return config->storage;
}

static sm_field_state *find_field(const sm_config *config, const void *field)
{
    sm_field_state *state = config->storage ? config->storage->fields : NULL;
    while (state && state->field != field)
        state = state->next;
    return state;
}

sm_provenance sm_storage_source(const sm_config *config, const void *field)
{
    const sm_field_state *state = find_field(config, field);
    return state ? state->source : SM_FROM_NOWHERE;
}

bool sm_config_was_given(const sm_config *config, const void *field)
{
    return sm_storage_source(config, field) >= SM_FROM_USER;
}

sm_field_state *sm_storage_field(sm_config *config, const void *field)
{
    sm_field_state *state = find_field(config, field);
    if (state)
        return state;

    sm_config_storage *storage = sm_storage_of(config);
    state = storage ? sm_arena_alloc(&storage->arena, 1, sizeof *state) : NULL;
    if (state) {
        *state = (sm_field_state){.next = storage->fields, .field = field};
        storage->fields = state;
    }
    return state;
}

bool sm_storage_note_path(sm_config_storage *storage, const sm_option *option, sm_str path)
{
    const char *copy = sm_arena_copy(&storage->arena, path).ptr;
    sm_named_path *named = sm_arena_alloc(&storage->arena, 1, sizeof *named);
    if (!copy || !named)
        return false;
    *named = (sm_named_path){storage->paths, option, copy};
    storage->paths = named;
    return true;
}

sm_status sm_storage_append(sm_config *config, sm_list *list, sm_str item, sm_error *error)
{
    sm_field_state *state = sm_storage_field(config, list);
    if (!state)
        return sm_fail_memory(error);
    sm_arena *arena = &config->storage->arena;

    if (list->items != state->items || list->count == state->capacity) {
        size_t capacity = list->count * 2 + 4;
        const char **items = sm_arena_alloc(arena, capacity, sizeof *items);
        if (!items)
            return sm_fail_memory(error);
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = state->items = items;
        state->capacity = capacity;
    }
    const char *copy = sm_arena_copy(arena, item).ptr;
    if (!copy)
        return sm_fail_memory(error);
    state->items[list->count++] = copy;
    return SM_OK;
}
