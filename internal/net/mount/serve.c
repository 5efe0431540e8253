/* Answering for a URL with a file, a redirect or an error. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "net/mount/mount.h"

enum {
    KEPT_BYTES = 8 << 20,
    MAX_RULES_BYTES = 64 << 20,
};

/* In order of precedence: of several candidate paths, the highest result is reported. */
typedef enum lookup {
    MISSING,
    IS_FOLDER,
    NOT_A_FILE,
    UNREADABLE,
    IS_OUTSIDE,
    IS_FILE,
} lookup;

typedef struct file {
    char real_path[PATH_MAX];
    uint64_t size;
    sm_str type;
} file;

static bool is_inside(const sm_mount *mount, sm_str real_path)
{
    return sm_str_starts_with(real_path, mount->root) ||
           sm_str_equal(real_path, sm_str_take(mount->root, mount->root.len - 1));
}

/*
 * Like realpath and stat, but with one walk where the path has no symbolic link: realpath makes a
 * system call for each folder. Sets errno.
 */
static bool resolve_path(const char *path, char *real_path, struct stat *facts)
{
    struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    bool is_plain = !strstr(path, "/..");
    int fd = is_plain ? (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how) : -1;
    if (fd < 0)
        return !(is_plain && errno == ENOENT) && realpath(path, real_path) &&
               stat(real_path, facts) == 0;
    snprintf(real_path, PATH_MAX, "%s", path);
    bool found = fstat(fd, facts) == 0;
    close(fd);
    return found;
}

static lookup try_path(const sm_mount *mount, const char *path, file *found)
{
    struct stat facts;
    if (!resolve_path(path, found->real_path, &facts))
        return errno == EACCES ? UNREADABLE : MISSING;
    if (!is_inside(mount, sm_str_of(found->real_path)))
        return IS_OUTSIDE;
    if (!S_ISREG(facts.st_mode))
        return S_ISDIR(facts.st_mode) ? IS_FOLDER : NOT_A_FILE;
    found->size = (uint64_t)facts.st_size;
    found->type = sm_mount_type_of(sm_str_of(path));
    return IS_FILE;
}

static lookup look_up(const sm_mount *mount, sm_buf *path, bool wants_index, file *found)
{
    static const char *const index_endings[] = {SM_MOUNT_INDEX, "index.htm"};
    static const char *const file_endings[] = {"", ".html"};
    const char *const *endings = wants_index ? index_endings : file_endings;
    /* The mount itself, with no slash: its ".html" would lie outside. */
    if (path->len < mount->root.len)
        return IS_FOLDER;

    size_t len = path->len;
    lookup best = MISSING;
    for (size_t i = 0; best != IS_FILE && i < SM_COUNT(file_endings); i++) {
        path->len = len;
        sm_buf_add_text(path, endings[i]);
        lookup next = try_path(mount, sm_buf_text(path), found);
        best = SM_MAX(best, next);
    }
    return best == IS_FOLDER && wants_index ? MISSING : best;
}

/* `is_final` takes a folder's index for the folder, where a host would redirect to add a slash. */
static lookup find_file(const sm_mount *mount, const sm_url *url, bool is_final, sm_buf *path,
                        file *found)
{
    path->len = 0;
    if (!sm_mount_add_path(mount, url, path))
        return MISSING;
    size_t len = path->len;
    lookup result = look_up(mount, path, sm_str_ends_with(sm_url_path(url), SM_STR("/")), found);
    if (result == IS_FOLDER && is_final) {
        path->len = len;
        sm_buf_add_char(path, '/');
        result = look_up(mount, path, true, found);
    }
    path->len = 0;
    return result;
}

bool sm_mount_has_file(const sm_mount *mount, const sm_url *url, sm_buf *scratch)
{
    file found;
    return find_file(mount, url, true, scratch, &found) == IS_FILE;
}

/* Reads the folder's _redirects file, if it has one, into `arena`. */
static sm_status read_rules(sm_mount *mount, sm_arena *arena, sm_error *error)
{
    char path[PATH_MAX + sizeof "/" SM_MOUNT_RULES];
    snprintf(path, sizeof path, "%s" SM_MOUNT_RULES, mount->root.ptr);
    file found;
    if (try_path(mount, path, &found) != IS_FILE)
        return SM_OK;
    sm_buf text = {0};
    sm_status status = sm_file_read_text(found.real_path, MAX_RULES_BYTES, &text, error);
    mount->rules = sm_redirect_rules_parse(sm_arena_adopt(arena, &text), &mount->url, arena);
    return status;
}

static void send_error(sm_response *response, lookup why)
{
    static const char *const messages[] = {
        [MISSING] = "no such file",
        [NOT_A_FILE] = "not a regular file",
        [UNREADABLE] = "the file cannot be read",
        [IS_OUTSIDE] = "a symbolic link leads out of the folder",
    };
    response->status = why == UNREADABLE ? 403 : 404;
    response->fault_message = sm_str_of(messages[why]);
}

static void redirect_to_folder(const sm_mount_request *request, sm_response *response)
{
    const sm_url *url = request->url;
    sm_buf_printf(request->room, "%.*s/%.*s", SM_STR_ARG(sm_str_take(url->text, url->query_start)),
                  SM_STR_ARG(sm_url_query(url)));
    response->status = 301;
    response->location = sm_buf_str(request->room);
}

static bool read_up_to(int fd, size_t size, sm_buf *out)
{
    ssize_t count = 1;
    while (out->len < size && count > 0 && sm_buf_reserve(out, size - out->len)) {
        count = read(fd, out->data + out->len, size - out->len);
        out->len += (size_t)SM_MAX(count, 0);
    }
    return count >= 0;
}

static sm_status send_file(const file *found, const sm_mount_request *request,
                           sm_response *response, sm_error *error)
{
    response->status = 200;
    response->content_type = found->type;
    response->content_length = (int64_t)found->size;
    if (!(sm_type_is_html(found->type) ? request->wants_html : request->wants_other_types))
        return SM_OK;
    if (found->size > request->max_body_bytes) {
        response->fault = SM_FAULT_TOO_LARGE;
        response->fault_message = SM_STR("the file is larger than --max-body");
        return SM_OK;
    }

    /* The flags matter only if the file is replaced at this very moment. */
    int fd = open(found->real_path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        return sm_fail_errno(error, "read", found->real_path);
    if (fd >= 0 && read_up_to(fd, found->size, request->room))
        response->body = sm_buf_str(request->room);
    else
        send_error(response, UNREADABLE);
    sm_file_close(fd);
    return SM_OK;
}

static sm_status send_path(const sm_mount *mount, const sm_url *url, bool is_rewrite,
                           const sm_mount_request *request, sm_response *response, sm_error *error)
{
    file found = {0};
    lookup result = find_file(mount, url, is_rewrite, request->room, &found);
    if (result == IS_FILE)
        return send_file(&found, request, response, error);
    if (result == IS_FOLDER) {
        redirect_to_folder(request, response);
    } else if (sm_str_starts_with(sm_url_path(url), SM_STR("/.netlify/"))) {
        response->fault = SM_FAULT_DEFERRED;
        response->fault_message = SM_STR("only the host can run its functions");
    } else {
        send_error(response, result);
    }
    return SM_OK;
}

/* The rule's target is in the request's buffer. */
static sm_status send_by_rule(const sm_mount *mount, int rule_status,
                              const sm_mount_request *request, sm_response *response,
                              sm_error *error)
{
    response->status = rule_status;
    if (rule_status >= 400) {
        response->fault_message = SM_STR("a rule in " SM_MOUNT_RULES " answers with an error");
        return SM_OK;
    }
    SM_SCOPED(sm_arena) arena = {0};
    sm_resolved target;
    sm_str location = sm_arena_copy(&arena, sm_buf_str(request->room));
    sm_status status = SM_OK;
    if (rule_status < 300 &&
        sm_url_resolve(location, request->url, NULL, &arena, &target) == SM_URL_HTTP &&
        sm_str_equal(sm_url_site(&target.url), sm_url_site(&mount->url))) {
        response->status = 0;
        status = send_path(mount, &target.url, true, request, response, error);
    } else {
        /* A proxy to another site works if its target does, which a redirect gets verified. */
        response->status = rule_status < 300 ? 307 : rule_status;
        response->location = sm_buf_str(request->room);
    }
    request->room->failed |= arena.failed;
    return status;
}

sm_status sm_mount_serve(const sm_mount *mount, const sm_mount_request *request,
                         sm_response *response, sm_error *error)
{
    *response = (sm_response){.content_length = -1};
    sm_buf *room = request->room;
    sm_buf_release(room, KEPT_BYTES);
    const sm_redirect_rules *rules = &mount->rules;
    bool has_file = rules->count && sm_mount_has_file(mount, request->url, room);
    const sm_redirect_rule *rule =
        has_file && !rules->has_forced ? NULL : sm_redirect_rules_apply(rules, request->url, room);
    sm_status status = rule && (rule->is_forced || !has_file)
                           ? send_by_rule(mount, rule->status, request, response, error)
                           : send_path(mount, request->url, false, request, response, error);
    return room->failed ? sm_fail_memory(error) : status;
}

static sm_status read_mount(sm_mount *mount, const char *source, sm_arena *arena, sm_error *error)
{
    sm_str path = sm_str_of(source);
    sm_resolved base;
    if (sm_url_resolve(sm_str_cut(&path, ' '), NULL, NULL, arena, &base) != SM_URL_HTTP ||
        !sm_str_ends_with(base.url.text, SM_STR("/")) || sm_url_query(&base.url).len || !path.len)
        return sm_fail(error, SM_ERR_USAGE, "a mount needs 'URL PATH', where URL ends in a slash");

    char root[PATH_MAX + 1];
    if (!realpath(path.ptr, root))
        return sm_fail_errno(error, "read", path.ptr);
    size_t len = strlen(root);
    if (root[len - 1] != '/')
        root[len++] = '/';
    *mount = (sm_mount){.url = base.url, .root = sm_arena_copy(arena, (sm_str){root, len})};
    return arena->failed ? SM_OK : read_rules(mount, arena, error);
}

sm_status sm_mounts_init(sm_mounts *mounts, sm_list sources, sm_arena *arena, sm_error *error)
{
    *mounts = (sm_mounts){sm_arena_alloc(arena, sources.count, sizeof(sm_mount)), sources.count};
    sm_status status = SM_OK;
    for (size_t i = 0; status == SM_OK && !arena->failed && i < sources.count; i++)
        status = read_mount(&mounts->items[i], sources.items[i], arena, error);
    return arena->failed ? sm_fail_memory(error) : status;
}
