#include "support/suite_data.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"

static sm_buf data_folder(void)
{
    const char *shared = getenv("SHARED");
    cr_assert_not_null(shared, "SHARED must name the folder that holds data/");
    sm_buf path = {0};
    sm_buf_printf(&path, "%s/data/", shared);
    return path;
}

glob_t suite_data_files(const char *pattern)
{
    sm_buf path = data_folder();
    sm_buf_add_text(&path, pattern);
    glob_t files;
    cr_assert_eq(glob(sm_buf_text(&path), 0, NULL, &files), 0, "nothing matches %s", path.data);
    sm_buf_deinit(&path);
    return files;
}

void suite_data_read(const char *path, sm_buf *out)
{
    sm_error error;
    sm_buf_reset(out);
    cr_assert_eq(sm_file_read(path, INT32_MAX, out, &error), SM_OK, "%s", error.message);
}

yajl_val suite_data_json(const char *path)
{
    sm_buf text = {0};
    suite_data_read(path, &text);
    sm_buf_text(&text);
    for (char *at = text.data; (at = strstr(at, "\\u0000")); at++)
        mempcpy(at, "\\uF7FE", strlen("\\uF7FE"));
    yajl_val json = yajl_tree_parse(text.data, NULL, 0);
    cr_assert_not_null(json, "%s is not JSON", path);
    sm_buf_deinit(&text);
    return json;
}

sm_buf suite_data_load(const char *folder, sm_str name)
{
    sm_buf path = data_folder();
    sm_buf contents = {0};
    sm_buf_printf(&path, "%s/%.*s", folder, SM_STR_ARG(name));
    suite_data_read(sm_buf_text(&path), &contents);
    sm_buf_deinit(&path);
    return contents;
}

yajl_val suite_data_member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

sm_str suite_data_section(sm_str *rest, const char *opener, const char *closer)
{
    const char *end = rest->ptr + rest->len;
    const char *start = memmem(rest->ptr, rest->len, opener, strlen(opener));
    if (!start)
        return SM_ABSENT;
    *rest = sm_str_between(start + strlen(opener), end);
    const char *close = memmem(rest->ptr, rest->len, closer, strlen(closer));
    return sm_str_between(rest->ptr, close ? close : end);
}
