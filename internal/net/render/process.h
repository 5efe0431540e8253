/* The browser's processes: sandboxed, unprivileged, without a network, and gone when we are. */
#ifndef SM_RENDER_PROCESS_H
#define SM_RENDER_PROCESS_H

#include <sys/types.h>

#include "base/buf.h"

typedef struct sm_browser {
    pid_t pid; /* 0 when none runs */
    pid_t cleaner;
    int lifeline_fd; /* when this closes, the cleaner kills the browser and removes its profile */
    int profile_fd;  /* locked while the profile is in use */
    int log_fd;
    int command_fd; /* the debugging pipes, which never block */
    int message_fd;
} sm_browser;

/* `program` is a path, a name on PATH, or NULL for any Chromium there. */
sm_status sm_browser_start(sm_browser *browser, const char *program, const char *user_agent,
                           sm_error *error);

/* Appends to `complaint`, unless that is NULL, what the browser's error output says went wrong. */
void sm_browser_stop(sm_browser *browser, sm_buf *complaint);

#endif
