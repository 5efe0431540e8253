/* Whether a new crawl may go in a folder, and which files there are an earlier crawl's. */
#include "store/folder/state.h"

#include "base/error.h"

typedef struct claim {
    sm_stored *stored;
    bool in_crawl;
    bool lacked_memory; /* which makes a file seem foreign or damaged */
} claim;

static bool succeeded(claim *self, sm_status status)
{
    self->lacked_memory |= status == SM_ERR_MEMORY;
    return status == SM_OK;
}

static sm_status stop_at_first(void *context, sm_record *record, sm_error *error)
{
    (void)record;
    *(bool *)context = true;
    return sm_fail(error, SM_ERR_CLOSED, "one record is enough");
}

static bool metadata_is_ours(claim *self)
{
    SM_SCOPED(sm_buf) text = {0};
    return succeeded(self, sm_stored_read_metadata_text(self->stored, &text, NULL)) &&
           sm_metadata_is_ours(sm_buf_str(&text));
}

/* A file is ours if it begins with a record. A crawl may also have left it empty, or torn. */
static bool is_ours(claim *self, sm_stored_file file)
{
    if (file == SM_FILE_METADATA)
        return self->in_crawl;
    bool has_record = false;
    sm_journal_end end;
    sm_status status = sm_stored_read(self->stored, file, stop_at_first, &has_record, &end, NULL);
    return has_record || (succeeded(self, status) && (self->in_crawl || !end.file.file_bytes));
}

static sm_status refuse(claim *self, sm_stored_file file, bool overwrite, sm_error *error)
{
    const sm_stored *stored = self->stored;
    const char *path = stored->paths[file];
    if (self->lacked_memory)
        return sm_fail_memory(error);
    if (self->in_crawl && !overwrite)
        return sm_fail(error, SM_ERR_USAGE,
                       "%s already holds a crawl: continue it with --resume, replace it with "
                       "--overwrite, or name another --dir",
                       stored->dir);
    if (!overwrite && is_ours(self, file))
        return sm_fail(error, SM_ERR_USAGE,
                       "%s already exists: replace it with --overwrite, or name another --dir",
                       path);
    return sm_fail(error, SM_ERR_USAGE,
                   "%s is in the way, and is not known to be a file of this crawl folder that "
                   "--overwrite may remove: move it, or name another --dir",
                   path);
}

/* As after a mistyped URL. It holds nothing worth keeping, and must not block the next try. */
static bool is_failed_start(const sm_metadata *metadata)
{
    return metadata->stats.ending == SM_END_NO_START_PAGE && !metadata->is_shared &&
           metadata->info.start_urls.count == 1;
}

sm_status sm_folder_claim(sm_folder *folder, sm_error *error)
{
    sm_stored *stored = &folder->stored;
    claim self = {.stored = stored};
    self.in_crawl = metadata_is_ours(&self);
    /* It may well be damaged. */
    bool loaded = self.in_crawl && succeeded(&self, sm_stored_load(stored, NULL));
    bool overwrite = folder->config->overwrite || (loaded && is_failed_start(&stored->metadata));

    folder->has_old_pages = !loaded || stored->metadata.stats.ending != SM_END_NO_START_PAGE;

    /* A second pages file is a copy that the user made, and stays. */
    sm_stored_file old_pages = sm_stored_pages_file(stored);
    sm_stored_file new_pages = folder->compressed ? SM_FILE_COMPRESSED_PAGES : SM_FILE_PAGES;
    for (sm_stored_file file = 0; file <= SM_FILE_METADATA; file++) {
        bool is_pages = file == SM_FILE_PAGES || file == SM_FILE_COMPRESSED_PAGES;
        bool is_copy = is_pages && file != old_pages;
        if (!sm_stored_has(stored, file) || (is_copy && file != new_pages))
            continue;
        if (!overwrite || is_copy || !is_ours(&self, file))
            return refuse(&self, file, overwrite, error);
        folder->old_files |= 1U << file;
    }
    const sm_config *config = folder->config;
    if (config->save && !config->overwrite && sm_saved_pages_exist(config, folder->dir_fd))
        return sm_fail(error, SM_ERR_USAGE,
                       "%s/saved holds the pages of an earlier crawl: replace them with "
                       "--overwrite, or name another --dir",
                       stored->dir);
    return self.lacked_memory ? sm_fail_memory(error) : SM_OK;
}
