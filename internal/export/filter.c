#include "export/filter.h"

#include "base/error.h"

sm_status sm_export_filter_init(sm_export_filter *filter, const sm_format_options *options,
                                sm_error *error)
{
    sm_status status =
        sm_patterns_init(&filter->include, options->include, 0, "--include", &filter->arena, error);
    if (status != SM_OK)
        return status;
    return sm_patterns_init(&filter->exclude, options->exclude, 0, "--exclude", &filter->arena,
                            error);
}

void sm_export_filter_deinit(sm_export_filter *filter)
{
    sm_patterns_deinit(&filter->include);
    sm_patterns_deinit(&filter->exclude);
    sm_arena_deinit(&filter->arena);
}

sm_status sm_export_filter_test(const sm_export_filter *filter, sm_str url, bool *passes,
                                sm_error *error)
{
    *passes = !filter->include.count && !filter->exclude.count;
    if (*passes)
        return SM_OK;
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match)
        return sm_fail_memory(error);
    *passes = !sm_patterns_match_any(&filter->exclude, url, match) &&
              (!filter->include.count || sm_patterns_match_any(&filter->include, url, match));
    pcre2_match_data_free(match);
    return SM_OK;
}
