/*
 * The files that sitemapper wrote in a folder, each known by path, size and modification time, so
 * that an edited one is no longer ours.
 *
 * The ledger only grows, and knows a file before that takes its place: whenever a run is killed,
 * what is there is known, be it the old copy or the new.
 */
#ifndef SM_MIRROR_LEDGER_H
#define SM_MIRROR_LEDGER_H

#include <limits.h>
#include <sys/stat.h>

#include "base/url_table.h"

typedef struct sm_ledger_entry {
    uint64_t file;
    uint64_t mark; /* see sm_version_mark */
} sm_ledger_entry;

typedef struct sm_ledger {
    int fd;              /* negative until it is open */
    char path[PATH_MAX]; /* for messages */
    sm_url_table known;  /* the entries of earlier runs, by the bytes of `file` */
} sm_ledger;

/* `folder_path` is for messages. sm_ledger_close must follow, also after a failure. */
sm_status sm_ledger_open(sm_ledger *ledger, int folder, const char *folder_path, sm_error *error);
void sm_ledger_close(sm_ledger *ledger);

/* The `file` of an entry. */
uint64_t sm_ledger_identify(const char *path, const struct stat *file);

/* Among the entries of earlier runs, or NULL. This and the next suit any thread. */
const sm_ledger_entry *sm_ledger_find(const sm_ledger *ledger, uint64_t file);

sm_status sm_ledger_add(const sm_ledger *ledger, const sm_ledger_entry *entries, size_t count,
                        sm_error *error);

#endif
