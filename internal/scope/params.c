#include "scope/params.h"

#include "scope/words.h"

typedef struct rules {
    const sm_config *config;
    const sm_sessions *sessions;
} rules;

static bool is_listed(sm_list patterns, sm_str name)
{
    for (size_t i = 0; i < patterns.count; i++) {
        sm_str pattern = sm_str_of(patterns.items[i]);
        bool is_prefix = sm_str_ends_with(pattern, SM_STR("*"));
        pattern.len -= is_prefix;
        if (is_prefix ? sm_str_starts_with(name, pattern) : sm_str_equal(name, pattern))
            return true;
    }
    return false;
}

static bool is_listed_once_decoded(sm_list patterns, sm_str name)
{
    if (patterns.count == 0 || !sm_str_contains(name, SM_STR("%")))
        return false;
    SM_SCOPED(sm_buf) decoded = {0};
    sm_url_percent_decode(name, &decoded);
    return is_listed(patterns, sm_buf_str(&decoded));
}

static bool is_dropped(const rules *by, sm_str parameter)
{
    const sm_config *config = by->config;
    sm_str name = sm_str_cut(&parameter, '=');
    return (!config->keep_session_ids && sm_sessions_is_id(by->sessions, name, parameter)) ||
           is_listed(config->drop_params, name) ||
           is_listed_once_decoded(config->drop_params, name);
}

static char *copy_path(const rules *by, sm_str rest, char *end)
{
    sm_str plain = sm_str_cut(&rest, ';');
    end = mempcpy(end, plain.ptr, plain.len);
    while (rest.ptr) {
        sm_str piece = sm_str_cut(&rest, ';');
        sm_str later_segments = piece;
        sm_str parameter = sm_str_cut(&later_segments, '/');
        if (parameter.len && is_dropped(by, parameter))
            piece = sm_str_drop(piece, parameter.len);
        else
            *end++ = ';';
        end = mempcpy(end, piece.ptr, piece.len);
    }
    return end;
}

static char *copy_query(const rules *by, sm_str rest, char *end)
{
    char separator = '?';
    while (rest.ptr) {
        sm_str parameter = sm_str_cut(&rest, '&');
        if (is_dropped(by, parameter))
            continue;
        *end++ = separator;
        end = mempcpy(end, parameter.ptr, parameter.len);
        separator = '&';
    }
    return end;
}

void sm_params_drop(const sm_config *config, const sm_sessions *sessions, sm_url *url,
                    sm_arena *arena)
{
    rules by = {config, sessions};
    char *start = sm_arena_reserve(arena, url->text.len);
    if (!start)
        return;
    char *path = mempcpy(start, url->text.ptr, url->path_start);
    char *query = copy_path(&by, sm_url_path(url), path);
    char *end = config->ignore_query ? query : copy_query(&by, sm_parameters_of(url), query);
    if ((size_t)(end - start) == url->text.len)
        return;

    /* Parsed again, since "/..;jsessionid=1/" leaves a dot segment behind. */
    sm_resolved shorter;
    sm_str text = sm_arena_commit(arena, (size_t)(end - start));
    if (sm_url_resolve(text, NULL, NULL, arena, &shorter) == SM_URL_HTTP)
        *url = shorter.url;
}
