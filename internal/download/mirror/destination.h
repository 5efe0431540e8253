/* The folder that a download fills. Between open and close, any thread may call. */
#ifndef SM_MIRROR_DESTINATION_H
#define SM_MIRROR_DESTINATION_H

#include "base/buf.h"
#include "base/thread.h"
#include "download/mirror/ledger.h"

#define SM_STATE_FOLDER ".sitemapper"

typedef struct sm_destination {
    const char *dir;
    bool replace; /* also replace files that no download wrote */
    int dir_fd;
    int state_fd; /* holds the lock */
    int partials_fd;
    sm_ledger ledger;
    bool had_files; /* when it was opened; if not, no file needs a look-up */
    bool had_partials;
    bool links_unnamed; /* the system can give a name to a file that was made without one */
    uint64_t boot;      /* differs after the machine restarts */

    pthread_mutex_t lock; /* guards the rest */
    uint64_t kept_count;  /* see sm_destination_keep */
    char kept_folder[32];
} sm_destination;

/* Makes and locks the folder. sm_destination_close must follow, also after a failure. */
sm_status sm_destination_open(sm_destination *dest, const char *dir, bool replace, sm_error *error);
void sm_destination_close(sm_destination *dest);

/* The same only to inspect it: changes nothing, and the folder need not exist. */
sm_status sm_destination_open_to_read(sm_destination *dest, const char *dir, sm_error *error);

/* Links an unnamed file at `path`. False if something is there, or on any failure. */
bool sm_destination_link(const sm_destination *dest, int fd, const char *path);

/* Links an unnamed file into the folder of partial files. Sets errno. */
bool sm_destination_name_partial(const sm_destination *dest, int fd, const char *name);

/* Moves a file or folder to `kept_folder` in the state folder. Needs the lock. Sets errno. */
bool sm_destination_keep(sm_destination *dest, sm_str path);

#endif
