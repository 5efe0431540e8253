/* Between URLs and paths. */
#include "net/mount/mount.h"

static bool shares_site(const sm_mount *mount, const sm_url *url)
{
    return sm_str_equal(sm_url_site(&mount->url), sm_url_site(url));
}

/* "/docs" belongs to the mount at "/docs/" too. */
static bool covers(const sm_mount *mount, const sm_url *url)
{
    sm_str base = sm_url_path(&mount->url);
    sm_str path = sm_url_path(url);
    return sm_str_starts_with(path, base) || sm_str_equal(path, sm_str_take(base, base.len - 1));
}

const sm_mount *sm_mounts_find(const sm_mounts *mounts, const sm_url *url)
{
    const sm_mount *deepest = NULL;
    const sm_mount *hostless = NULL;
    for (size_t i = 0; i < mounts->count; i++) {
        const sm_mount *mount = &mounts->items[i];
        if (!shares_site(mount, url))
            continue;
        if (sm_url_has_made_up_host(url))
            hostless = mount;
        if (covers(mount, url) &&
            (!deepest || sm_url_path(&mount->url).len > sm_url_path(&deepest->url).len))
            deepest = mount;
    }
    return deepest ? deepest : hostless;
}

bool sm_mounts_leave_out(const sm_mounts *mounts, const sm_url *url)
{
    for (size_t i = 0; i < mounts->count; i++) {
        if (shares_site(&mounts->items[i], url))
            return !sm_mounts_find(mounts, url);
    }
    return false;
}

/* An escaped slash is part of a name, and no file has such a name. */
static bool escapes_separator(sm_str path)
{
    return sm_str_contains(path, SM_STR("%2F")) || sm_str_contains(path, SM_STR("%2f")) ||
           sm_str_contains(path, SM_STR("%00"));
}

bool sm_mount_add_path(const sm_mount *mount, const sm_url *url, sm_buf *path)
{
    sm_str base = sm_url_path(&mount->url);
    sm_str rest = sm_str_drop(sm_url_path(url), base.len - 1);
    if (!covers(mount, url) || escapes_separator(rest))
        return false;
    sm_buf_add(path, sm_str_take(mount->root, mount->root.len - 1));
    sm_url_percent_decode(rest, path);
    return true;
}

void sm_mount_add_page_path(const sm_mount *mount, const sm_url *url, sm_buf *path)
{
    if (sm_mount_add_path(mount, url, path) && sm_str_ends_with(url->text, SM_STR("/")))
        sm_buf_add_text(path, SM_MOUNT_INDEX);
}

sm_str sm_mount_type_of(sm_str name)
{
    sm_str extension = sm_str_extension(name);
    if (sm_str_equal_nocase(extension, SM_STR(".html")) ||
        sm_str_equal_nocase(extension, SM_STR(".htm")))
        return SM_TYPE_HTML;
    if (sm_str_equal_nocase(extension, SM_STR(".css")))
        return SM_TYPE_CSS;
    return sm_str_equal_nocase(extension, SM_STR(".xhtml")) ? SM_TYPE_XHTML : SM_ABSENT;
}
