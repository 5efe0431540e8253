#include "scope/params.h"

#include "scope/words.h"

enum {
    MIN_TOKEN_BYTES = 8,
    MIN_LONG_TOKEN_BYTES = 16,
    MD5_DIGITS = 32,
    UUID_HYPHENS = 4,
};

/* Long, with digits, and not a mere serial number. */
static bool is_token(sm_str value, size_t min_len)
{
    size_t digits = 0;
    for (size_t i = 0; i < value.len; i++)
        digits += sm_is_digit(value.ptr[i]);
    return digits && value.len >= (digits == value.len ? MIN_LONG_TOKEN_BYTES : min_len);
}

static bool is_one_word(sm_str value)
{
    for (size_t i = 0; i < value.len; i++) {
        if (!sm_is_alnum(value.ptr[i]))
            return false;
    }
    return true;
}

/* The likelier a name is to stand for content, the more its value must look like a session's. */
static bool is_session_id(sm_str name, sm_str value)
{
    static const char *const certain[] = {"phpsessid", "jsessionid", "oscsid",    "zenid",
                                          "cfid",      "cftoken",    "cgisessid", NULL};
    static const char *const likely[] = {"sessionid", "session_id", "session-id",
                                         "sessid",    "sess_id",    NULL};
    static const char *const possible[] = {"sid", "session", "sess", NULL};

    if (sm_word_in(name, certain) || sm_str_starts_with_nocase(name, SM_STR("aspsessionid")))
        return true;
    if (sm_word_in(name, likely))
        return is_token(value, MIN_TOKEN_BYTES) &&
               (is_one_word(value) || sm_count_char(value, '-') == UUID_HYPHENS);
    if (sm_word_in(name, possible))
        return is_token(value, MIN_LONG_TOKEN_BYTES) && is_one_word(value);
    return sm_str_equal(name, SM_STR("s")) && value.len == MD5_DIGITS && is_one_word(value) &&
           is_token(value, MD5_DIGITS);
}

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
    sm_buf decoded = {0};
    sm_url_percent_decode(name, &decoded);
    bool listed = is_listed(patterns, sm_buf_str(&decoded));
    sm_buf_deinit(&decoded);
    return listed;
}

static bool is_dropped(const sm_config *config, sm_str parameter)
{
    sm_str name = sm_str_cut(&parameter, '=');
    return (!config->keep_session_ids && is_session_id(name, parameter)) ||
           is_listed(config->drop_params, name) ||
           is_listed_once_decoded(config->drop_params, name);
}

static char *copy_path(const sm_config *config, sm_str rest, char *end)
{
    sm_str plain = sm_str_cut(&rest, ';');
    end = mempcpy(end, plain.ptr, plain.len);
    while (rest.ptr) {
        sm_str piece = sm_str_cut(&rest, ';');
        sm_str later_segments = piece;
        sm_str parameter = sm_str_cut(&later_segments, '/');
        if (parameter.len && is_dropped(config, parameter))
            piece = sm_str_drop(piece, parameter.len);
        else
            *end++ = ';';
        end = mempcpy(end, piece.ptr, piece.len);
    }
    return end;
}

static char *copy_query(const sm_config *config, sm_str rest, char *end)
{
    char separator = '?';
    while (rest.ptr) {
        sm_str parameter = sm_str_cut(&rest, '&');
        if (is_dropped(config, parameter))
            continue;
        *end++ = separator;
        end = mempcpy(end, parameter.ptr, parameter.len);
        separator = '&';
    }
    return end;
}

void sm_params_drop(const sm_config *config, sm_url *url, sm_arena *arena)
{
    char *start = sm_arena_reserve(arena, url->text.len);
    if (!start)
        return;
    char *path = mempcpy(start, url->text.ptr, url->path_start);
    char *query = copy_path(config, sm_url_path(url), path);
    char *end = config->ignore_query ? query : copy_query(config, sm_parameters_of(url), query);
    if ((size_t)(end - start) == url->text.len)
        return;

    /* Parsed again, since "/..;jsessionid=1/" leaves a dot segment behind. */
    sm_resolved shorter;
    sm_str text = sm_arena_commit(arena, (size_t)(end - start));
    if (sm_url_resolve(text, NULL, NULL, arena, &shorter) == SM_URL_HTTP)
        *url = shorter.url;
}
