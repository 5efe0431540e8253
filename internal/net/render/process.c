/*
 * Beside the browser runs a cleaner: a shell that waits for the end of a pipe from this process,
 * then kills the browser's process group and removes its profile. An orderly stop and kill -9 thus
 * take the same path. A profile whose cleaner was killed too is removed by the next start.
 */
#include "net/render/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "net/render/render.h"

#define PROFILE_PREFIX "sitemapper-browser-"
#define MAX_DATA_BYTES ((rlim_t)2 << 30) /* of each of the browser's processes */

enum {
    CHILD_FDS = 5, /* the standard three, and the debugging pipes */
    NOBODY = 65534,
    MIN_STALE_AGE_S = 60, /* a younger profile may be about to be locked */
};

static const char *const programs[] = {
    "chromium-headless-shell", "chrome-headless-shell", "chromium",
    "chromium-browser",        "google-chrome",         "microsoft-edge",
};

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--log-level=2",
    "--block-new-web-contents",
    "--mute-audio",
    "--password-store=basic",
    /* No network, even where the kernel grants no namespace. The rule covers IP addresses too. */
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-crash-reporter",
    /* Nobody looks at the pages. */
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-dev-shm-usage",
    "--disable-renderer-backgrounding",
    "--disable-background-timer-throttling",
    "--disable-ipc-flooding-protection",
    "--js-flags=--max-old-space-size=512",
    /* A tab keeps its process and frame, and compiles scripts where the page's thread shows it. */
    ("--disable-features=BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,"
     "SpareRendererForSitePerProcess,ScriptStreaming,BackgroundResourceFetch,HttpsUpgrades,"
     "PaintHolding,Prerender2,MediaRouter,OptimizationHints,Translate"),
};

static const char cleaner_script[] = "read -r _; [ -z \"$2\" ] || kill -s KILL -- \"-$2\";"
                                     "rm -rf -- \"$1\" || { sleep 1; rm -rf -- \"$1\"; }";

/* All that a child needs, as it may not allocate between fork and exec. */
typedef struct launch {
    uid_t uid;
    gid_t gid;
    bool is_root;
    char uid_map[32];
    char gid_map[32];
    const char *environment[5];
    sm_arena arena;
} launch;

static const char *join(launch *self, sm_str first, const char *second)
{
    sm_buf text = {0};
    sm_buf_add(&text, first);
    sm_buf_add_text(&text, second);
    const char *joined = sm_arena_adopt(&self->arena, &text).ptr;
    return joined ? joined : "";
}

static bool locate(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/'))
        return realpath(name, path) && access(path, X_OK) == 0;
    for (sm_str rest = sm_str_of(getenv("PATH")); rest.ptr;) {
        sm_str folder = sm_str_cut(&rest, ':');
        snprintf(path, PATH_MAX, "%.*s/%s", SM_STR_ARG(folder), name);
        if (path[0] == '/' && folder.len && access(path, X_OK) == 0)
            return true;
    }
    return false;
}

static sm_status find_program(const char *wanted, char path[PATH_MAX], sm_error *error)
{
    if (wanted)
        return locate(wanted, path) ? SM_OK
                                    : sm_fail(error, SM_ERR_IO, "there is no program %s", wanted);
    for (size_t i = 0; i < SM_COUNT(programs); i++) {
        if (locate(programs[i], path))
            return SM_OK;
    }
    return sm_fail(error, SM_ERR_IO,
                   "no browser is installed: install " SM_BROWSER_PACKAGES ", or give --browser");
}

/* Chromium's sandbox does not work for root. */
static void choose_user(launch *self)
{
    self->is_root = geteuid() == 0;
    self->uid = self->is_root ? NOBODY : geteuid();
    self->gid = self->is_root ? NOBODY : getegid();
    snprintf(self->uid_map, sizeof self->uid_map, "%u %u 1", self->uid, self->uid);
    snprintf(self->gid_map, sizeof self->gid_map, "%u %u 1", self->gid, self->gid);
}

static bool write_text(const char *path, const char *text)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, text, strlen(text)) > 0;
}

/* Moves a child into a network namespace with no interface up. */
static bool leave_network(const launch *self)
{
    if (self->is_root)
        return unshare(CLONE_NEWNET) == 0;
    return unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
           write_text("/proc/self/setgroups", "deny") &&
           write_text("/proc/self/uid_map", self->uid_map) &&
           write_text("/proc/self/gid_map", self->gid_map);
}

static bool ends_well(pid_t child)
{
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

/* Tried in a process of its own, since an attempt that fails halfway cannot be undone. */
static bool can_leave_network(const launch *self)
{
    pid_t child = fork();
    if (child == 0)
        _exit(!leave_network(self));
    return ends_well(child);
}

/* By system calls: the C library's functions would signal threads that the child does not have. */
static bool drop_privileges(const launch *self)
{
    return !self->is_root || (syscall(SYS_setgroups, 0, NULL) == 0 &&
                              syscall(SYS_setresgid, self->gid, self->gid, self->gid) == 0 &&
                              syscall(SYS_setresuid, self->uid, self->uid, self->uid) == 0);
}

/* Leaves the child with `fds` as its descriptors 0 to 4. A negative one stands for /dev/null. */
static bool arrange_fds(const int fds[CHILD_FDS])
{
    int moved[CHILD_FDS];
    for (int i = 0; i < CHILD_FDS; i++)
        moved[i] = fcntl(fds[i] < 0 ? open("/dev/null", O_RDWR) : fds[i], F_DUPFD, CHILD_FDS);
    for (int i = 0; i < CHILD_FDS; i++) {
        if (dup2(moved[i], i) < 0)
            return false;
    }
    closefrom(CHILD_FDS);
    return true;
}

/* The child leads a session, so that signals for our process group pass it by. */
static pid_t spawn(const launch *self, const char *const *argv, const int fds[CHILD_FDS],
                   bool without_network)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    setsid();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_DATA, &(struct rlimit){MAX_DATA_BYTES, MAX_DATA_BYTES});
    sigset_t none;
    sigemptyset(&none);
    if (arrange_fds(fds) && (!without_network || leave_network(self)) && drop_privileges(self) &&
        chdir("/") == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execve(argv[0], (char *const *)argv, (char *const *)self->environment);
    static const char complaint[] = "an unprivileged user cannot run it\n";
    _exit(write(STDERR_FILENO, complaint, sizeof complaint - 1) < 0 ? 126 : 127);
}

static pid_t spawn_cleaner(const launch *self, const char *profile, pid_t browser, int lifeline)
{
    char group[16] = "";
    if (browser > 0)
        snprintf(group, sizeof group, "%d", browser);
    const char *argv[] = {"/bin/sh", "-c", cleaner_script, "cleaner", profile, group, NULL};
    return spawn(self, argv, (int[CHILD_FDS]){lifeline, -1, -1, -1, -1}, false);
}

static int open_and_lock(const char *profile)
{
    int fd = open(profile, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return fd;
    close(fd);
    return -1;
}

static void remove_stale_profiles(launch *self, const char *prefix)
{
    glob_t found = {0};
    glob(join(self, sm_str_of(prefix), "??????"), GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat about;
        if (lstat(found.gl_pathv[i], &about) != 0 || about.st_uid != self->uid ||
            time(NULL) - about.st_mtime < MIN_STALE_AGE_S)
            continue;
        int fd = open_and_lock(found.gl_pathv[i]);
        if (fd >= 0) {
            ends_well(spawn_cleaner(self, found.gl_pathv[i], 0, -1));
            close(fd);
        }
    }
    globfree(&found);
}

/* Root's own folder for temporary files is often closed to other users. */
static void choose_temp_dir(const launch *self, char path[PATH_MAX])
{
    bool is_usable = realpath(sm_file_temp_dir(), path);
    for (size_t end = is_usable && self->is_root ? strlen(path) : 0; end > 0; end--) {
        char kept = path[end];
        struct stat about;
        path[end] = '\0';
        if (kept == '/' || !kept)
            is_usable &= stat(path, &about) == 0 && (about.st_mode & S_IXOTH);
        path[end] = kept;
    }
    if (!is_usable)
        snprintf(path, PATH_MAX, "/tmp");
}

static sm_status make_profile(launch *self, char profile[PATH_MAX], int *fd, sm_error *error)
{
    choose_temp_dir(self, profile);
    const char *prefix = join(self, sm_str_of(profile), "/" PROFILE_PREFIX);
    if (self->arena.failed)
        return sm_fail_memory(error);
    remove_stale_profiles(self, prefix);
    snprintf(profile, PATH_MAX, "%sXXXXXX", prefix);
    if (!mkdtemp(profile))
        return sm_fail_errno(error, "create", profile);
    *fd = open_and_lock(profile);
    if (*fd >= 0 && (!self->is_root || fchown(*fd, self->uid, self->gid) == 0))
        return SM_OK;
    sm_status status = sm_fail_errno(error, "hand the browser", profile);
    rmdir(profile);
    return status;
}

static bool open_pipe(int *read_end, int *write_end, int pipe_flags)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | pipe_flags) != 0)
        return false;
    *read_end = ends[0];
    *write_end = ends[1];
    return true;
}

static void close_all(const int *fds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sm_file_close(fds[i]);
}

static sm_status run(sm_browser *browser, launch *self, const char *program, const char *profile,
                     const char *user_agent, sm_error *error)
{
    const char *argv[SM_COUNT(flags) + 4] = {
        program,
        join(self, SM_STR("--user-data-dir="), profile),
        join(self, SM_STR("--user-agent="), user_agent),
    };
    memcpy(argv + 3, flags, sizeof flags);
    self->environment[2] = join(self, SM_STR("HOME="), profile);
    self->environment[3] = join(self, SM_STR("TMPDIR="), profile);

    int fds[CHILD_FDS] = {-1, -1, -1, -1, -1};
    int lifeline = -1;
    /* The log is read only at the end. What does not fit its pipe is lost. */
    if (!self->arena.failed && open_pipe(&lifeline, &browser->lifeline_fd, 0) &&
        open_pipe(&browser->log_fd, &fds[2], O_NONBLOCK) &&
        open_pipe(&fds[3], &browser->command_fd, 0) && open_pipe(&browser->message_fd, &fds[4], 0))
        browser->pid = spawn(self, argv, fds, can_leave_network(self));
    if (browser->pid > 0)
        browser->cleaner = spawn_cleaner(self, profile, browser->pid, lifeline);
    sm_status status = browser->cleaner > 0 ? SM_OK : sm_fail_errno(error, "start", program);
    close_all(fds, CHILD_FDS);
    sm_file_close(lifeline);
    if (status != SM_OK) {
        rmdir(profile);
        return status;
    }
    fcntl(browser->command_fd, F_SETFL, O_NONBLOCK);
    fcntl(browser->message_fd, F_SETFL, O_NONBLOCK);
    return SM_OK;
}

sm_status sm_browser_start(sm_browser *browser, const char *program, const char *user_agent,
                           sm_error *error)
{
    *browser = (sm_browser){
        .lifeline_fd = -1, .profile_fd = -1, .log_fd = -1, .command_fd = -1, .message_fd = -1};
    launch self = {.environment = {"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8"}};
    choose_user(&self);
    char path[PATH_MAX];
    char profile[PATH_MAX];
    sm_status status = find_program(program, path, error);
    if (status == SM_OK)
        status = make_profile(&self, profile, &browser->profile_fd, error);
    if (status == SM_OK)
        status = run(browser, &self, path, profile, user_agent, error);
    sm_arena_deinit(&self.arena);
    if (status != SM_OK)
        sm_browser_stop(browser, NULL);
    return status;
}

/* The first fatal line of the log, or else the last, without Chromium's "[time:level:file] ". */
static void read_complaint(int log_fd, sm_buf *out)
{
    char log[8192];
    ssize_t size = read(log_fd, log, sizeof log);
    sm_str rest = sm_str_trim((sm_str){log, (size_t)SM_MAX(size, 0)});
    sm_str line = SM_ABSENT;
    while (rest.len && !sm_str_contains(line, SM_STR(":FATAL:")) &&
           !sm_str_contains(line, SM_STR("No usable sandbox")))
        line = sm_str_cut_line(&rest);
    if (sm_str_starts_with(line, SM_STR("[")))
        sm_str_cut(&line, ']');
    sm_buf_add(out, sm_str_take(sm_str_trim(line), 200));
}

void sm_browser_stop(sm_browser *browser, sm_buf *complaint)
{
    if (complaint)
        read_complaint(browser->log_fd, complaint);
    /* A process forked meanwhile may hold the lifeline open, so a line ends the cleaner's wait. */
    if (browser->cleaner > 0 && write(browser->lifeline_fd, "\n", 1) == 1)
        ends_well(browser->cleaner);
    if (browser->pid > 0) {
        kill(-browser->pid, SIGKILL);
        kill(browser->pid, SIGKILL);
        ends_well(browser->pid);
    }
    int fds[] = {browser->lifeline_fd, browser->profile_fd, browser->log_fd, browser->command_fd,
                 browser->message_fd};
    close_all(fds, SM_COUNT(fds));
    *browser = (sm_browser){0};
}
