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

    pthread_mutex_t lock; /* guards the rest */
    sm_buf recent_path;   /* where the last unnamed draft went, and the next is likely to go */
    int recent_fd;
    uint64_t kept_count; /* see sm_target_keep */
    char kept_folder[32];
} sm_target;

/* Makes and locks the folder. sm_target_close must follow, also after a failure. */
sm_status sm_target_open(sm_target *target, const char *dir, bool replace, sm_error *error);
void sm_target_close(sm_target *target);

/* The same only to inspect it: changes nothing, and the folder need not exist. */
sm_status sm_target_open_to_read(sm_target *target, const char *dir, sm_error *error);

/* Puts an unnamed draft at `path`. False if something is there, or anything else is amiss. */
bool sm_target_link(sm_target *target, int fd, const char *path);

/* Gives an unnamed draft a name among the drafts. Sets errno. */
bool sm_target_name_draft(const sm_target *target, int fd, const char *name);

/* Moves a file or folder to `kept_folder` in the state folder. Needs the lock. Sets errno. */
bool sm_target_keep(sm_target *target, sm_str path);

#endif
