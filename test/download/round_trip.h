/* What must hold of any text that is read as a manifest. */
#ifndef TEST_DOWNLOAD_ROUND_TRIP_H
#define TEST_DOWNLOAD_ROUND_TRIP_H

#include "download/plan/manifest.h"
#include "download/plan/paths.h"

/* Writes `text` anew, as read. False if it is refused, or has a path that is not safe. */
static inline bool rewrite(sm_str text, sm_buf *out, sm_error *error)
{
    sm_plan plan = {0};
    const sm_download_file *renamed;
    error->status = SM_OK;
    bool sound = sm_plan_parse(&plan, text, "list", &(sm_download_options){0}, error) == SM_OK &&
                 sm_plan_settle_clashes(&plan, &renamed, error) == SM_OK;
    size_t count;
    const sm_download_file *files = sm_plan_files(&plan, &count);
    for (size_t i = 0; sound && i < count; i++) {
        sound = !sm_path_fault(sm_str_of(files[i].path));
        sm_plan_add_entry_text(out, &files[i]);
    }
    sm_plan_deinit(&plan);
    return sound;
}

static inline bool is_refused_or_stable(sm_str text)
{
    sm_buf first = {0};
    sm_buf second = {0};
    sm_error error;
    bool holds = rewrite(text, &first, &error)
                     ? rewrite(sm_buf_str(&first), &second, &error) &&
                           sm_str_equal(sm_buf_str(&first), sm_buf_str(&second))
                     : error.status == SM_ERR_USAGE;
    sm_buf_deinit(&first);
    sm_buf_deinit(&second);
    return holds;
}

#endif
