#include "store/files/stored.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "sitemapper/store.h"

enum {
    MAX_METADATA_BYTES = 1 << 30 /* a list of start URLs can be long */
};

const char *sm_stored_name(sm_stored_file file)
{
    static const char *const names[SM_FILE_COUNT] = {
        [SM_FILE_PAGES] = "pages.jsonl",     [SM_FILE_COMPRESSED_PAGES] = "pages.jsonl.zst",
        [SM_FILE_SKIPPED] = "skipped.jsonl", [SM_FILE_SEEDS] = "seeds.jsonl",
        [SM_FILE_METADATA] = "crawl.json",   [SM_FILE_DRAFT] = ".sitemapper-draft",
    };
    return names[file];
}

static sm_record_kind record_kind(sm_stored_file file)
{
    if (file == SM_FILE_SKIPPED)
        return SM_RECORD_SKIP;
    return file == SM_FILE_SEEDS ? SM_RECORD_SEED : SM_RECORD_PAGE;
}

sm_status sm_stored_init(sm_stored *stored, sm_str dir, sm_error *error)
{
    *stored = (sm_stored){0};
    stored->dir = sm_arena_copy(&stored->arena, dir).ptr;
    const char *separator = sm_str_ends_with(dir, SM_STR("/")) ? "" : "/";
    for (sm_stored_file file = 0; file < SM_FILE_COUNT; file++) {
        const char *name = sm_stored_name(file);
        sm_str path = sm_arena_printf(&stored->arena, "%.*s%s" SM_INCOMING_FOLDER "/%s",
                                      SM_STR_ARG(dir), separator, name);
        if (path.ptr && access(path.ptr, F_OK) != 0)
            path = sm_arena_printf(&stored->arena, "%.*s%s%s", SM_STR_ARG(dir), separator, name);
        stored->paths[file] = path.ptr;
    }
    if (!dir.len)
        return sm_fail(error, SM_ERR_USAGE, "the name of the crawl folder is empty");
    return stored->arena.failed ? sm_fail_memory(error) : SM_OK;
}

void sm_stored_deinit(sm_stored *stored)
{
    sm_metadata_deinit(&stored->metadata);
    sm_arena_deinit(&stored->arena);
}

/* What cannot be looked at counts as there, so that opening it gives the real cause. */
bool sm_stored_has(const sm_stored *stored, sm_stored_file file)
{
    struct stat entry;
    return lstat(stored->paths[file], &entry) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

sm_stored_file sm_stored_pages_file(const sm_stored *stored)
{
    bool compressed = stored->metadata.compressed;
    sm_stored_file named = compressed ? SM_FILE_COMPRESSED_PAGES : SM_FILE_PAGES;
    sm_stored_file other = compressed ? SM_FILE_PAGES : SM_FILE_COMPRESSED_PAGES;
    return !sm_stored_has(stored, named) && sm_stored_has(stored, other) ? other : named;
}

sm_status sm_stored_read_metadata_text(const sm_stored *stored, sm_buf *text, sm_error *error)
{
    return sm_file_read_text(stored->paths[SM_FILE_METADATA], MAX_METADATA_BYTES, text, error);
}

sm_status sm_stored_load(sm_stored *stored, sm_error *error)
{
    if (!sm_stored_has(stored, SM_FILE_METADATA))
        return SM_OK;
    SM_SCOPED(sm_buf) text = {0};
    sm_status status = sm_stored_read_metadata_text(stored, &text, error);
    return status == SM_OK ? sm_metadata_parse(sm_buf_text(&text), stored->paths[SM_FILE_METADATA],
                                               &stored->metadata, error)
                           : status;
}

sm_status sm_stored_load_to_resume(sm_stored *stored, sm_error *error)
{
    sm_status status = sm_stored_load(stored, error);
    if (status != SM_OK)
        return status;
    if (!stored->metadata.tree)
        return sm_fail(error, SM_ERR_USAGE,
                       "there is no crawl to resume in %s (no crawl.json): name its folder with "
                       "--dir, or start one without --resume",
                       stored->dir);
    if (!stored->metadata.settings || !stored->metadata.info.start_urls.count)
        return sm_fail(error, SM_ERR_FORMAT, "%s lacks the settings or startUrls to resume with",
                       stored->paths[SM_FILE_METADATA]);
    return SM_OK;
}

sm_status sm_stored_open(const sm_stored *stored, sm_stored_file file, sm_source *out,
                         sm_error *error)
{
    const char *path = stored->paths[file];
    *out = (sm_source){open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), path};
    return out->fd >= 0 || errno == ENOENT ? SM_OK : sm_fail_errno(error, "open", path);
}

sm_status sm_stored_read(const sm_stored *stored, sm_stored_file file, sm_record_handler *handler,
                         void *context, sm_journal_end *end, sm_error *error)
{
    sm_source source;
    sm_status status = sm_stored_open(stored, file, &source, error);
    if (status == SM_OK)
        status = sm_journal_read(source, record_kind(file), handler, context, end, error);
    sm_source_close(source);
    return status;
}
