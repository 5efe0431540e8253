/*
 * A file being received, in pieces that fill from their starts. If it can be resumed, a trailer
 * after its last byte says how far each has come.
 *
 * The trailer is written after the bytes it tells of, which is enough while the machine stays up.
 * Across a restart it counts only if the file was synced and closed by sm_partial_set_aside.
 *
 * A small file is held in memory until it is sealed or set aside. Creating many of them in
 * a row, rather than between requests, keeps both the kernel's code and libcurl's in the cache.
 */
#ifndef SM_MIRROR_PARTIAL_H
#define SM_MIRROR_PARTIAL_H

#include "download/mirror/destination.h"
#include "download/mirror/version.h"
#include "sitemapper/download.h"

enum {
    SM_MAX_PIECES = 64,
    SM_MAX_HELD_BYTES = 128 << 10,
};

typedef struct sm_partial_state {
    uint64_t owner; /* a hash of the URL and this layout */
    uint64_t boot;  /* 0 once synced */
    sm_file_version version;
    int64_t piece_bytes;
    int64_t filled[SM_MAX_PIECES];
} sm_partial_state;

typedef struct sm_partial {
    sm_destination *dest;
    const sm_download_file *file;
    bool is_held;
    sm_buf held;
    int fd;        /* negative while it has no file */
    char name[33]; /* empty if it has none, which is cheaper, and leaves nothing after a kill */
    bool resumable;
    bool has_trailer;
    sm_partial_state state;
    sm_ledger_entry entry; /* once it is sealed */
} sm_partial;

void sm_partial_init(sm_partial *partial, sm_destination *dest, const sm_download_file *file);

/* Resumes what an earlier run left, if its trailer is valid. */
void sm_partial_recover(sm_partial *partial);

/* Starts afresh, in at most `pieces`. A size that the file system cannot hold is SM_ERR_LIMIT. */
sm_status sm_partial_start(sm_partial *partial, const sm_file_version *version, bool resumable,
                           size_t pieces, sm_error *error);

bool sm_partial_is_complete(const sm_partial *partial);

size_t sm_partial_piece_count(const sm_partial *partial);

/* Where a piece goes on, and where it ends: INT64_MAX if the size is not known. */
int64_t sm_partial_position(const sm_partial *partial, size_t piece);
int64_t sm_partial_piece_end(const sm_partial *partial, size_t piece);

/* The first piece from `piece` on that lacks something, or the count. */
size_t sm_partial_find_gap(const sm_partial *partial, size_t piece);

/* Threads may fill different pieces at once. */
sm_status sm_partial_append(sm_partial *partial, size_t piece, sm_str bytes, sm_error *error);

/* Gives complete files their final size and time, and enters them in the ledger. */
sm_status sm_partials_seal(sm_partial *const *partials, size_t count, sm_error *error);

/* Moves a sealed file to its path and closes it, or says why not. */
bool sm_partial_install(sm_partial *partial, sm_error *why);

/* Both close it. Setting it aside keeps it on disk if it can be resumed. */
void sm_partial_set_aside(sm_partial *partial);
void sm_partial_discard(sm_partial *partial);

#endif
