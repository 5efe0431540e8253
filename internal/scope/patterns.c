#include "scope/patterns.h"

#include "base/error.h"

sm_status sm_patterns_init(sm_patterns *patterns, sm_list sources, uint32_t flags,
                           const char *option, sm_arena *arena, sm_error *error)
{
    *patterns = (sm_patterns){sm_arena_alloc(arena, sources.count, sizeof(pcre2_code *)), 0};
    if (!patterns->codes)
        return sm_fail_memory(error);
    sm_status status = SM_OK;
    for (size_t i = 0; i < sources.count && status == SM_OK; i++) {
        pcre2_code **code = &patterns->codes[patterns->count++];
        status = sm_regex_compile(sm_str_of(sources.items[i]), flags, option, code, error);
    }
    return status;
}

void sm_patterns_deinit(sm_patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        pcre2_code_free(patterns->codes[i]);
}

bool sm_patterns_match_any(const sm_patterns *patterns, sm_str text, pcre2_match_data *match)
{
    for (size_t i = 0; i < patterns->count; i++) {
        if (sm_regex_matches(patterns->codes[i], text, match))
            return true;
    }
    return false;
}
