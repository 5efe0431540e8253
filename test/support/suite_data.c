#include "support/suite_data.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"

sm_buf suite_data_load(const char *folder, sm_str name)
{
    const char *shared = getenv("SHARED");
    cr_assert_not_null(shared, "SHARED must name the folder that holds data/");

    sm_buf path = {0};
    sm_buf contents = {0};
    sm_error error;
    sm_buf_printf(&path, "%s/data/%s/%.*s", shared, folder, SM_STR_ARG(name));
    cr_assert_eq(sm_file_read(sm_buf_text(&path), SIZE_MAX, &contents, &error), SM_OK, "%s",
                 error.message);
    sm_buf_deinit(&path);
    return contents;
}
