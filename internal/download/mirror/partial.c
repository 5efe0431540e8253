#include "download/mirror/partial.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "download/mirror/existing.h"

#define OPEN_FLAGS (O_RDWR | O_NOFOLLOW | O_CLOEXEC)

void sm_partial_init(sm_partial *partial, sm_destination *dest, const sm_download_file *file)
{
    *partial = (sm_partial){.dest = dest, .file = file, .fd = -1};
}

static void choose_name(sm_partial *partial)
{
    XXH128_hash_t hash = XXH3_128bits(partial->file->path, strlen(partial->file->path));
    snprintf(partial->name, sizeof partial->name, "%016" PRIx64 "%016" PRIx64, hash.high64,
             hash.low64);
}

static uint64_t owner_of(const sm_partial *partial)
{
    return sm_hash(sm_str_of(partial->file->url)) + sizeof partial->state;
}

size_t sm_partial_piece_count(const sm_partial *partial)
{
    return (size_t)(SM_MAX(partial->state.version.size - 1, 0) / partial->state.piece_bytes) + 1;
}

int64_t sm_partial_position(const sm_partial *partial, size_t piece)
{
    return (int64_t)piece * partial->state.piece_bytes + partial->state.filled[piece];
}

int64_t sm_partial_piece_end(const sm_partial *partial, size_t piece)
{
    int64_t size = partial->state.version.size;
    return size < 0 ? INT64_MAX : SM_MIN((int64_t)(piece + 1) * partial->state.piece_bytes, size);
}

size_t sm_partial_find_gap(const sm_partial *partial, size_t piece)
{
    size_t count = sm_partial_piece_count(partial);
    while (piece < count &&
           sm_partial_position(partial, piece) == sm_partial_piece_end(partial, piece))
        piece++;
    return piece;
}

bool sm_partial_is_complete(const sm_partial *partial)
{
    if (partial->fd < 0 && !partial->is_held)
        return false;
    return partial->state.version.size < 0 ||
           sm_partial_find_gap(partial, 0) == sm_partial_piece_count(partial);
}

static bool write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(fd, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)SM_MAX(written, 0);
    }
    return true;
}

static bool write_trailer(sm_partial *partial, uint64_t boot)
{
    partial->state.boot = boot;
    return write_at(partial->fd, &partial->state, sizeof partial->state,
                    partial->state.version.size);
}

static bool is_valid(const sm_partial *partial, int64_t size)
{
    const sm_partial_state *state = &partial->state;
    const sm_file_version *version = &state->version;
    if (state->owner != owner_of(partial) || (state->boot && state->boot != partial->dest->boot) ||
        version->size != size || version->etag[sizeof version->etag - 1] ||
        version->modified[sizeof version->modified - 1] || !sm_version_validator(version) ||
        state->piece_bytes <= 0 || state->piece_bytes > size ||
        sm_partial_piece_count(partial) > SM_MAX_PIECES)
        return false;
    for (size_t i = 0; i < sm_partial_piece_count(partial); i++) {
        if (state->filled[i] < 0 || state->filled[i] > size ||
            sm_partial_position(partial, i) > sm_partial_piece_end(partial, i))
            return false;
    }
    return true;
}

static bool read_trailer(sm_partial *partial)
{
    struct stat file;
    ssize_t size = sizeof partial->state;
    return fstat(partial->fd, &file) == 0 && file.st_size > size &&
           pread(partial->fd, &partial->state, (size_t)size, file.st_size - size) == size &&
           is_valid(partial, file.st_size - size);
}

void sm_partial_recover(sm_partial *partial)
{
    if (!partial->dest->had_partials)
        return;
    choose_name(partial);
    partial->fd = openat(partial->dest->partials_fd, partial->name, OPEN_FLAGS);
    if (partial->fd >= 0 && read_trailer(partial) && write_trailer(partial, partial->dest->boot))
        partial->resumable = partial->has_trailer = true;
    else
        sm_partial_discard(partial);
}

static sm_status fail_to_write(const sm_partial *partial, sm_error *error)
{
    bool too_large = errno == EFBIG;
    sm_status status = sm_fail_errno(error, "write", partial->file->path);
    return too_large ? SM_ERR_LIMIT : status;
}

/* With what has been held so far. */
static bool create_file(sm_partial *partial)
{
    const sm_destination *dest = partial->dest;
    if (!partial->has_trailer && dest->links_unnamed) {
        partial->name[0] = '\0';
        partial->fd = sm_open_unnamed(dest->partials_fd);
    } else {
        choose_name(partial);
        partial->fd =
            openat(dest->partials_fd, partial->name, OPEN_FLAGS | O_CREAT | O_TRUNC, 0666);
    }
    return partial->fd >= 0 && write_at(partial->fd, partial->held.data, partial->held.len, 0) &&
           (!partial->has_trailer || write_trailer(partial, dest->boot));
}

sm_status sm_partial_start(sm_partial *partial, const sm_file_version *version, bool resumable,
                           size_t pieces, sm_error *error)
{
    sm_partial_discard(partial);
    partial->state = (sm_partial_state){
        .owner = owner_of(partial),
        .version = *version,
        .piece_bytes = SM_MAX(version->size - 1, 0) / (int64_t)pieces + 1,
    };
    partial->resumable = resumable;
    partial->is_held = version->size >= 0 && version->size <= SM_MAX_HELD_BYTES;
    partial->has_trailer = resumable && !partial->is_held;
    return partial->is_held || create_file(partial) ? SM_OK : fail_to_write(partial, error);
}

sm_status sm_partial_append(sm_partial *partial, size_t piece, sm_str bytes, sm_error *error)
{
    int64_t *filled = &partial->state.filled[piece];
    if (partial->is_held) {
        sm_buf_reserve(&partial->held, (size_t)(partial->state.version.size - *filled));
        sm_buf_add(&partial->held, bytes);
        *filled = (int64_t)partial->held.len;
        return partial->held.failed ? sm_fail_memory(error) : SM_OK;
    }
    if (!write_at(partial->fd, bytes.ptr, bytes.len, sm_partial_position(partial, piece)))
        return fail_to_write(partial, error);
    *filled += (int64_t)bytes.len;
    int64_t at = partial->state.version.size + ((char *)filled - (char *)&partial->state);
    if (partial->has_trailer && !write_at(partial->fd, filled, sizeof *filled, at))
        return fail_to_write(partial, error);
    return SM_OK;
}

static void close_partial(sm_partial *partial)
{
    sm_file_close(partial->fd);
    partial->fd = -1;
    sm_buf_deinit(&partial->held);
    partial->resumable = partial->has_trailer = partial->is_held = false;
}

void sm_partial_discard(sm_partial *partial)
{
    if (partial->fd >= 0 && *partial->name)
        unlinkat(partial->dest->partials_fd, partial->name, 0);
    close_partial(partial);
}

static bool write_held(sm_partial *partial)
{
    partial->is_held = false;
    return create_file(partial);
}

static bool save_for_resuming(sm_partial *partial)
{
    if (partial->is_held && partial->resumable && partial->held.len) {
        partial->has_trailer = true;
        if (!write_held(partial))
            return false;
    }
    return partial->has_trailer && fdatasync(partial->fd) == 0 && write_trailer(partial, 0);
}

void sm_partial_set_aside(sm_partial *partial)
{
    if (save_for_resuming(partial))
        close_partial(partial);
    else
        sm_partial_discard(partial);
}

static bool write_out(sm_partial *partial)
{
    if (partial->is_held)
        return write_held(partial);
    if (partial->has_trailer && ftruncate(partial->fd, partial->state.version.size) != 0)
        return false;
    partial->has_trailer = false;
    return true;
}

/* The file system may round the time, so the entry goes by what it reports. */
static bool stamp(sm_partial *partial)
{
    const sm_file_version *version = &partial->state.version;
    time_t modified = curl_getdate(version->modified, NULL);
    if (modified >= 0)
        futimens(partial->fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = modified}});
    struct stat file;
    if (fstat(partial->fd, &file) != 0)
        return false;
    partial->entry.file = sm_ledger_identify(sm_str_of(partial->file->path), &file);
    partial->entry.version_hash = sm_version_hash(version, sm_str_of(partial->file->url));
    partial->entry.source = sm_ledger_source(partial->file->url, SM_ABSENT, SM_ABSENT);
    return true;
}

/*
 * Two versions may agree in size and time. The entry for the new one would then match the old
 * copy too, so it is written once that is gone.
 */
static bool is_entered_late(const sm_partial *partial)
{
    return sm_ledger_find(&partial->dest->ledger, partial->entry.file).file;
}

sm_status sm_partials_seal(sm_partial *const *partials, size_t count, sm_error *error)
{
    sm_ledger_entry entries[SM_MAX_ENTRIES_AT_ONCE];
    size_t entered = 0;
    for (size_t i = 0; i < count; i++) {
        if (!write_out(partials[i]))
            return fail_to_write(partials[i], error);
    }
    for (size_t i = 0; i < count; i++) {
        if (!stamp(partials[i]))
            return fail_to_write(partials[i], error);
        if (!is_entered_late(partials[i]))
            entries[entered++] = partials[i]->entry;
    }
    return entered ? sm_ledger_add(&partials[0]->dest->ledger, entries, entered, error) : SM_OK;
}

static bool move_to_path(sm_partial *partial, sm_error *why)
{
    const char *path = partial->file->path;
    if (!*partial->name) {
        if (sm_destination_link(partial->dest, partial->fd, path))
            return true;
        /* Only a rename replaces a file in one step. */
        choose_name(partial);
        if (!sm_destination_name_partial(partial->dest, partial->fd, partial->name)) {
            fail_to_write(partial, why);
            return false;
        }
    }
    return sm_existing_replace(partial->dest, partial->file, partial->name, partial->fd, why);
}

bool sm_partial_install(sm_partial *partial, sm_error *why)
{
    if (!move_to_path(partial, why))
        return false;
    /* Should this fail, the next run only fetches the file again. */
    if (is_entered_late(partial))
        sm_ledger_add(&partial->dest->ledger, &partial->entry, 1, NULL);
    close_partial(partial);
    return true;
}
