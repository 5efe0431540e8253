/*
 * A file on its way, in pieces that fill from their starts. If it can be resumed, a trailer after
 * its last byte says how far each has come.
 *
 * The trailer is written after the bytes it tells of, which is enough while the machine stays up.
 * Across a restart it counts only if the draft was synced and set aside in good order.
 *
 * A small file is held in memory until it is sealed or set aside. Making many of them in
 * a row, rather than between requests, keeps both the kernel's code and libcurl's in the cache.
 */
#ifndef SM_MIRROR_DRAFT_H
#define SM_MIRROR_DRAFT_H

#include "download/mirror/target.h"
#include "download/mirror/version.h"
#include "sitemapper/download.h"

enum {
    SM_MAX_PIECES = 64,
    SM_MAX_HELD_BYTES = 128 << 10,
};

typedef struct sm_draft_state {
    uint64_t owner; /* stands for this layout and the URL */
    uint64_t boot;  /* 0 once synced */
    sm_file_version version;
    int64_t piece_bytes;
    int64_t filled[SM_MAX_PIECES];
} sm_draft_state;

typedef struct sm_draft {
    sm_target *target;
    const sm_download_file *file;
    bool is_held;
    sm_buf held;
    int fd;        /* negative while it has no file */
    char name[33]; /* empty if it has none, which is cheaper, and leaves nothing after a kill */
    bool resumable;
    bool has_trailer;
    sm_draft_state state;
    sm_ledger_entry entry; /* once it is sealed */
} sm_draft;

void sm_draft_init(sm_draft *draft, sm_target *target, const sm_download_file *file);

/* Takes up what an earlier run left, if that is sound. */
void sm_draft_recover(sm_draft *draft);

/* Starts afresh, in at most `pieces`. A size that the file system cannot hold is SM_ERR_LIMIT. */
sm_status sm_draft_start(sm_draft *draft, const sm_file_version *version, bool resumable,
                         size_t pieces, sm_error *error);

bool sm_draft_is_complete(const sm_draft *draft);

size_t sm_draft_piece_count(const sm_draft *draft);

/* Where a piece goes on, and where it ends: INT64_MAX if the size is not known. */
int64_t sm_draft_position(const sm_draft *draft, size_t piece);
int64_t sm_draft_piece_end(const sm_draft *draft, size_t piece);

/* The first piece from `piece` on that lacks something, or the count. */
size_t sm_draft_find_gap(const sm_draft *draft, size_t piece);

/* Threads may fill different pieces at once. */
sm_status sm_draft_append(sm_draft *draft, size_t piece, sm_str bytes, sm_error *error);

/* Gives complete drafts their final size and time, and enters them in their target's ledger. */
sm_status sm_drafts_seal(sm_draft *const *drafts, size_t count, sm_error *error);

/* Puts a sealed draft in its place, which ends it, or says why not. */
bool sm_draft_install(sm_draft *draft, sm_error *why);

/* These end the draft. Setting it aside keeps it if it can be resumed. */
void sm_draft_set_aside(sm_draft *draft);
void sm_draft_discard(sm_draft *draft);

#endif
