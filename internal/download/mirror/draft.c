#include "download/mirror/draft.h"

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/beneath.h"
#include "base/error.h"
#include "base/hash.h"
#include "download/mirror/existing.h"

#define OPEN_FLAGS (O_RDWR | O_NOFOLLOW | O_CLOEXEC)

void sm_draft_init(sm_draft *draft, sm_target *target, const sm_download_file *file)
{
    *draft = (sm_draft){.target = target, .file = file, .fd = -1};
}

static void choose_name(sm_draft *draft)
{
    XXH128_hash_t hash = XXH3_128bits(draft->file->path, strlen(draft->file->path));
    snprintf(draft->name, sizeof draft->name, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static uint64_t owner_of(const sm_draft *draft)
{
    return sm_hash(sm_str_of(draft->file->url)) + sizeof draft->state;
}

size_t sm_draft_piece_count(const sm_draft *draft)
{
    return (size_t)(SM_MAX(draft->state.version.size - 1, 0) / draft->state.piece_bytes) + 1;
}

int64_t sm_draft_position(const sm_draft *draft, size_t piece)
{
    return (int64_t)piece * draft->state.piece_bytes + draft->state.filled[piece];
}

int64_t sm_draft_piece_end(const sm_draft *draft, size_t piece)
{
    int64_t size = draft->state.version.size;
    return size < 0 ? INT64_MAX : SM_MIN((int64_t)(piece + 1) * draft->state.piece_bytes, size);
}

size_t sm_draft_find_gap(const sm_draft *draft, size_t piece)
{
    size_t count = sm_draft_piece_count(draft);
    while (piece < count && sm_draft_position(draft, piece) == sm_draft_piece_end(draft, piece))
        piece++;
    return piece;
}

bool sm_draft_is_complete(const sm_draft *draft)
{
    if (draft->fd < 0 && !draft->is_held)
        return false;
    return draft->state.version.size < 0 ||
           sm_draft_find_gap(draft, 0) == sm_draft_piece_count(draft);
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

static bool write_trailer(sm_draft *draft, uint64_t boot)
{
    draft->state.boot = boot;
    return write_at(draft->fd, &draft->state, sizeof draft->state, draft->state.version.size);
}

static bool is_sound(const sm_draft *draft, int64_t size)
{
    const sm_draft_state *state = &draft->state;
    const sm_file_version *version = &state->version;
    if (state->owner != owner_of(draft) || (state->boot && state->boot != draft->target->boot) ||
        version->size != size || version->etag[sizeof version->etag - 1] ||
        version->modified[sizeof version->modified - 1] || !sm_version_validator(version) ||
        state->piece_bytes <= 0 || state->piece_bytes > size ||
        sm_draft_piece_count(draft) > SM_MAX_PIECES)
        return false;
    for (size_t i = 0; i < sm_draft_piece_count(draft); i++) {
        if (state->filled[i] < 0 || state->filled[i] > size ||
            sm_draft_position(draft, i) > sm_draft_piece_end(draft, i))
            return false;
    }
    return true;
}

static bool read_trailer(sm_draft *draft)
{
    struct stat file;
    ssize_t size = sizeof draft->state;
    return fstat(draft->fd, &file) == 0 && file.st_size > size &&
           pread(draft->fd, &draft->state, (size_t)size, file.st_size - size) == size &&
           is_sound(draft, file.st_size - size);
}

void sm_draft_recover(sm_draft *draft)
{
    if (!draft->target->had_drafts)
        return;
    choose_name(draft);
    draft->fd = openat(draft->target->drafts_fd, draft->name, OPEN_FLAGS);
    if (draft->fd >= 0 && read_trailer(draft) && write_trailer(draft, draft->target->boot))
        draft->resumable = draft->has_trailer = true;
    else
        sm_draft_discard(draft);
}

static sm_status fail_to_write(const sm_draft *draft, sm_error *error)
{
    bool too_large = errno == EFBIG;
    sm_status status = sm_fail_errno(error, "write", draft->file->path);
    return too_large ? SM_ERR_LIMIT : status;
}

/* With what has been held so far. */
static bool create_file(sm_draft *draft)
{
    const sm_target *target = draft->target;
    if (!draft->has_trailer && target->links_unnamed) {
        draft->name[0] = '\0';
        draft->fd = sm_open_unnamed(target->drafts_fd);
    } else {
        choose_name(draft);
        draft->fd = openat(target->drafts_fd, draft->name, OPEN_FLAGS | O_CREAT | O_TRUNC, 0666);
    }
    return draft->fd >= 0 && write_at(draft->fd, draft->held.data, draft->held.len, 0) &&
           (!draft->has_trailer || write_trailer(draft, target->boot));
}

sm_status sm_draft_start(sm_draft *draft, const sm_file_version *version, bool resumable,
                         size_t pieces, sm_error *error)
{
    sm_draft_discard(draft);
    draft->state = (sm_draft_state){
        .owner = owner_of(draft),
        .version = *version,
        .piece_bytes = SM_MAX(version->size - 1, 0) / (int64_t)pieces + 1,
    };
    draft->resumable = resumable;
    draft->is_held = version->size >= 0 && version->size <= SM_MAX_HELD_BYTES;
    draft->has_trailer = resumable && !draft->is_held;
    return draft->is_held || create_file(draft) ? SM_OK : fail_to_write(draft, error);
}

sm_status sm_draft_append(sm_draft *draft, size_t piece, sm_str bytes, sm_error *error)
{
    int64_t *filled = &draft->state.filled[piece];
    if (draft->is_held) {
        sm_buf_reserve(&draft->held, (size_t)(draft->state.version.size - *filled));
        sm_buf_add(&draft->held, bytes);
        *filled = (int64_t)draft->held.len;
        return draft->held.failed ? sm_fail_memory(error) : SM_OK;
    }
    if (!write_at(draft->fd, bytes.ptr, bytes.len, sm_draft_position(draft, piece)))
        return fail_to_write(draft, error);
    *filled += (int64_t)bytes.len;
    int64_t at = draft->state.version.size + ((char *)filled - (char *)&draft->state);
    if (draft->has_trailer && !write_at(draft->fd, filled, sizeof *filled, at))
        return fail_to_write(draft, error);
    return SM_OK;
}

static void close_draft(sm_draft *draft)
{
    if (draft->fd >= 0)
        close(draft->fd);
    draft->fd = -1;
    sm_buf_deinit(&draft->held);
    draft->resumable = draft->has_trailer = draft->is_held = false;
}

void sm_draft_discard(sm_draft *draft)
{
    if (draft->fd >= 0 && *draft->name)
        unlinkat(draft->target->drafts_fd, draft->name, 0);
    close_draft(draft);
}

static bool write_held(sm_draft *draft)
{
    draft->is_held = false;
    return create_file(draft);
}

static bool make_lasting(sm_draft *draft)
{
    if (draft->is_held && draft->resumable && draft->held.len) {
        draft->has_trailer = true;
        if (!write_held(draft))
            return false;
    }
    return draft->has_trailer && fdatasync(draft->fd) == 0 && write_trailer(draft, 0);
}

void sm_draft_set_aside(sm_draft *draft)
{
    if (make_lasting(draft))
        close_draft(draft);
    else
        sm_draft_discard(draft);
}

static bool write_out(sm_draft *draft)
{
    if (draft->is_held)
        return write_held(draft);
    if (draft->has_trailer && ftruncate(draft->fd, draft->state.version.size) != 0)
        return false;
    draft->has_trailer = false;
    return true;
}

/* The file system may round the time, so the entry goes by what it reports. */
static bool stamp(sm_draft *draft)
{
    const sm_file_version *version = &draft->state.version;
    time_t modified = curl_getdate(version->modified, NULL);
    if (modified >= 0)
        futimens(draft->fd, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {.tv_sec = modified}});
    struct stat file;
    if (fstat(draft->fd, &file) != 0)
        return false;
    draft->entry.file = sm_ledger_identify(sm_str_of(draft->file->path), &file);
    draft->entry.mark = sm_version_mark(version, sm_str_of(draft->file->url));
    draft->entry.source = sm_ledger_source(draft->file->url, SM_ABSENT, SM_ABSENT);
    return true;
}

/*
 * Two versions may agree in size and time. The entry for the new one would then vouch for the old
 * copy too, so it waits until that is gone.
 */
static bool is_entered_late(const sm_draft *draft)
{
    return sm_ledger_find(&draft->target->ledger, draft->entry.file).file;
}

sm_status sm_drafts_seal(sm_draft *const *drafts, size_t count, sm_error *error)
{
    sm_ledger_entry entries[SM_MAX_ENTRIES_AT_ONCE];
    size_t entered = 0;
    for (size_t i = 0; i < count; i++) {
        if (!write_out(drafts[i]))
            return fail_to_write(drafts[i], error);
    }
    for (size_t i = 0; i < count; i++) {
        if (!stamp(drafts[i]))
            return fail_to_write(drafts[i], error);
        if (!is_entered_late(drafts[i]))
            entries[entered++] = drafts[i]->entry;
    }
    return entered ? sm_ledger_add(&drafts[0]->target->ledger, entries, entered, error) : SM_OK;
}

static bool take_place(sm_draft *draft, sm_error *why)
{
    const char *path = draft->file->path;
    if (!*draft->name) {
        if (sm_target_link(draft->target, draft->fd, path))
            return true;
        /* Only a rename replaces a file in one step. */
        choose_name(draft);
        if (!sm_target_name_draft(draft->target, draft->fd, draft->name)) {
            fail_to_write(draft, why);
            return false;
        }
    }
    return sm_existing_replace(draft->target, draft->file, draft->name, draft->fd, why);
}

bool sm_draft_install(sm_draft *draft, sm_error *why)
{
    if (!take_place(draft, why))
        return false;
    /* Should this fail, the next run only fetches the file again. */
    if (is_entered_late(draft))
        sm_ledger_add(&draft->target->ledger, &draft->entry, 1, NULL);
    close_draft(draft);
    return true;
}
