#include "support/html5lib.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"

glob_t html5lib_files(const char *pattern)
{
    const char *shared = getenv("SHARED");
    cr_assert_not_null(shared, "SHARED is not set");
    sm_buf path = {0};
    sm_buf_printf(&path, "%s/data/html/%s", shared, pattern);
    glob_t files;
    cr_assert_eq(glob(sm_buf_text(&path), 0, NULL, &files), 0, "nothing matches %s", path.data);
    sm_buf_deinit(&path);
    return files;
}

void html5lib_read(const char *path, sm_buf *out)
{
    sm_error error;
    sm_buf_reset(out);
    cr_assert_eq(sm_file_read(path, INT32_MAX, out, &error), SM_OK, "%s", error.message);
}

yajl_val html5lib_json(const char *path)
{
    sm_buf text = {0};
    html5lib_read(path, &text);
    sm_buf_text(&text);
    for (char *at = text.data; (at = strstr(at, "\\u0000")); at++)
        mempcpy(at, "\\uF7FE", strlen("\\uF7FE"));
    yajl_val json = yajl_tree_parse(text.data, NULL, 0);
    cr_assert_not_null(json, "%s is not JSON", path);
    sm_buf_deinit(&text);
    return json;
}

yajl_val html5lib_member(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

sm_str html5lib_section(sm_str *rest, const char *opener, const char *closer)
{
    const char *end = rest->ptr + rest->len;
    const char *start = memmem(rest->ptr, rest->len, opener, strlen(opener));
    if (!start)
        return SM_ABSENT;
    *rest = sm_str_between(start + strlen(opener), end);
    const char *close = memmem(rest->ptr, rest->len, closer, strlen(closer));
    return sm_str_between(rest->ptr, close ? close : end);
}
