/* The folder that a download fills. Between open and close, any thread may call. */
#ifndef SM_MIRROR_TARGET_H
#define SM_MIRROR_TARGET_H

#include <pthread.h>

#include "base/buf.h"
#include "download/mirror/ledger.h"

#define SM_STATE_FOLDER ".sitemapper"

typedef struct sm_target {
    const char *dir;
    bool replace; /* files that are not ours */
    int dir_fd;
    int state_fd; /* holds the lock */
    int drafts_fd;
    sm_ledger ledger;
    bool had_files; /* when it was opened, as is the next: a first run need look for neither */
    bool had_drafts;
    bool links_unnamed; /* the system can give a name to a file that was made without one */
    uint64_t boot;      /* differs after the machine restarts */

    /* Where the last unnamed draft went, and the next is likely to go. */
    pthread_mutex_t recent_lock;
    sm_buf recent_path;
    int recent_fd;
} sm_target;

/* Makes and locks the folder. sm_target_close must follow, also after a failure. */
sm_status sm_target_open(sm_target *target, const char *dir, bool replace, sm_error *error);
void sm_target_close(sm_target *target);

/* Whether `path` may be written, or else why not. `mark` is that of our copy there, or 0. */
bool sm_target_inspect(const sm_target *target, const char *path, uint64_t *mark, sm_error *why);

/* Puts an unnamed draft at `path`. False if something is there, or anything else is amiss. */
bool sm_target_link(sm_target *target, int fd, const char *path);

/* Gives an unnamed draft a name among the drafts. Sets errno. */
bool sm_target_name_draft(const sm_target *target, int fd, const char *name);

/* Moves the draft `name`, which `fd` has open, to `path` in one step. */
bool sm_target_move(const sm_target *target, const char *name, int fd, const char *path,
                    sm_error *why);

#endif
