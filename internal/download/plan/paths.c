#include "download/plan/paths.h"

#include <limits.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "download/mirror/destination.h"
#include "parse/url/percent.h"
#include "scope/actions.h"

enum {
    MAX_EXTENSION_BYTES = 12
};

size_t sm_url_folder_bytes(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    return (size_t)((const char *)memrchr(path.ptr, '/', path.len) - path.ptr) + 1;
}

bool sm_url_looks_like_page(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    return sm_str_ends_with(path, SM_STR("/")) || sm_str_ends_with(path, SM_STR(".html")) ||
           sm_str_ends_with(path, SM_STR(".htm"));
}

bool sm_url_gives_name(const sm_url *url)
{
    sm_str extension = sm_str_drop(sm_str_extension(sm_url_path(url)), 1);
    return sm_url_names_file(url) || (!sm_url_query(url).len && extension.len &&
                                      sm_is_alpha(extension.ptr[0]) && !sm_is_script(extension));
}

static sm_str last_name(const sm_buf *path)
{
    sm_str text = sm_buf_str(path);
    const char *slash = memrchr(text.ptr, '/', text.len);
    return slash ? sm_str_between(slash + 1, text.ptr + text.len) : text;
}

static sm_str extension_of(sm_str name)
{
    sm_str extension = sm_str_extension(name);
    if (sm_str_ends_with(sm_str_take(name, name.len - extension.len), SM_STR(".tar")))
        extension = sm_str_drop(name, name.len - extension.len - strlen(".tar"));
    return extension.ptr && extension.len <= MAX_EXTENSION_BYTES ? extension : SM_STR("");
}

void sm_path_add_mark(sm_buf *path, uint64_t hash)
{
    sm_str name = last_name(path);
    sm_str extension = extension_of(name);
    char ending[32];
    size_t ending_bytes =
        (size_t)snprintf(ending, sizeof ending, "~%08x%.*s", (unsigned)hash, SM_STR_ARG(extension));
    size_t stem_bytes = SM_MIN(name.len - extension.len, NAME_MAX - ending_bytes);
    path->len -= name.len - sm_utf8_take(name, stem_bytes).len;
    sm_buf_add_text(path, ending);
}

bool sm_name_is_dots(sm_str name)
{
    return sm_str_equal(name, SM_STR(".")) || sm_str_equal(name, SM_STR(".."));
}

static bool is_reserved(sm_str name)
{
    return sm_str_equal_nocase(name, SM_STR(SM_STATE_FOLDER));
}

/* A manifest would lose a space at either end, and aria2c expands "${HOME}". */
static bool needs_escape(sm_str name, const char *at)
{
    sm_str rest = sm_str_between(at, name.ptr + name.len);
    if (at == name.ptr && (sm_name_is_dots(name) || is_reserved(name)))
        return true;
    return *at == '/' || (*at == ' ' && (at == name.ptr || rest.len == 1)) ||
           sm_str_starts_with(rest, SM_STR("${HOME}"));
}

static void add_plain_name(sm_buf *out, sm_str name)
{
    for (sm_str rest = name; rest.len;) {
        const char *at = rest.ptr;
        if (sm_utf8_next_is_printable(&rest) && !needs_escape(name, at))
            sm_buf_add(out, sm_str_between(at, rest.ptr));
        else
            for (; at < rest.ptr; at++)
                sm_percent_add_escape(out, *at);
    }
}

static void add_name(sm_buf *out, sm_str encoded)
{
    SM_SCOPED(sm_buf) decoded = {0};
    sm_url_percent_decode(encoded, &decoded);
    add_plain_name(out, sm_buf_str(&decoded));
    out->failed |= decoded.failed;
}

static void fit_last_name(sm_buf *path)
{
    if (last_name(path).len > NAME_MAX)
        sm_path_add_mark(path, sm_hash(last_name(path)));
}

void sm_path_rename(sm_buf *path, sm_str name)
{
    path->len -= last_name(path).len;
    /* The user has not seen this name, so it must not hide, as a shell's start-up file would. */
    bool hides = sm_str_starts_with(name, SM_STR("."));
    if (hides)
        sm_percent_add_escape(path, '.');
    add_plain_name(path, sm_str_drop(name, hides));
    fit_last_name(path);
}

static void add_folders(sm_buf *out, sm_str encoded)
{
    while (encoded.len) {
        sm_str name = sm_str_cut(&encoded, '/');
        if (!name.len)
            continue;
        add_name(out, name);
        fit_last_name(out);
        sm_buf_add_char(out, '/');
    }
}

/* How many bytes of `folders` the longest of the prefixes covers, in whole names. */
static size_t match_prefix(sm_str folders, sm_list prefixes)
{
    size_t longest = 0;
    for (size_t i = 0; i < prefixes.count; i++) {
        sm_str prefix = sm_str_of(prefixes.items[i] + strspn(prefixes.items[i], "/"));
        prefix = sm_without_final_slash(prefix);
        if (prefix.len < folders.len && sm_str_starts_with(folders, prefix) &&
            folders.ptr[prefix.len] == '/')
            longest = SM_MAX(longest, prefix.len + 1);
    }
    return longest;
}

/* A prefix may count from the site's root or from the start folder. */
static void add_stripped_folders(sm_buf *out, const sm_url *url, size_t hidden_bytes, sm_list strip)
{
    sm_str encoded = sm_str_take(sm_url_path(url), sm_url_folder_bytes(url));
    SM_SCOPED(sm_buf) all = {0};
    add_folders(&all, sm_str_take(encoded, hidden_bytes));
    size_t hidden = all.len;
    add_folders(&all, sm_str_drop(encoded, hidden_bytes));

    sm_str folders = sm_buf_str(&all);
    size_t from_root = match_prefix(folders, strip);
    size_t from_start = hidden + match_prefix(sm_str_drop(folders, hidden), strip);
    sm_buf_add(out, sm_str_drop(folders, SM_MAX(from_root, from_start)));
    out->failed |= all.failed;
}

void sm_path_for(sm_buf *out, const sm_url *url, size_t folder_bytes,
                 const sm_download_options *options)
{
    bool with_host = options->keep_host || !folder_bytes;
    if (with_host)
        add_folders(out, sm_url_site(url));
    add_stripped_folders(out, url, with_host || options->full_path ? 0 : folder_bytes,
                         options->strip);

    sm_str name = sm_str_drop(sm_url_path(url), sm_url_folder_bytes(url));
    add_name(out, name.len ? name : SM_STR("index.html"));
    /* After "a.zip" a query is a version or a token, and after "get" it says which file. */
    sm_str query = sm_str_drop(sm_url_query(url), 1);
    if (query.len && !sm_url_names_file(url)) {
        sm_buf_add_char(out, '@');
        add_name(out, query);
    }
    fit_last_name(out);
}

const char *sm_path_fault(sm_str path)
{
    for (sm_str rest = path; rest.len;) {
        if (!sm_utf8_next_is_printable(&rest))
            return "the path has a control character, or is not UTF-8";
    }
    if (sm_str_starts_with(path, SM_STR("/")))
        return "the path must be relative";
    while (path.ptr) {
        sm_str name = sm_str_cut(&path, '/');
        if (!name.len || sm_name_is_dots(name))
            return "the path has a name that is empty, '.' or '..'";
        if (is_reserved(name))
            return "the name " SM_STATE_FOLDER " is reserved";
        if (name.len > NAME_MAX)
            return "the path has a name of more than 255 bytes";
    }
    return NULL;
}
