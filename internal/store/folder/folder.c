#include "store/folder/state.h"

#include <errno.h>
#include <unistd.h>

#include "base/error.h"
#include "config/settings.h"

sm_stored_file sm_folder_file_of(const sm_folder *folder, sm_stream stream)
{
    if (stream == SM_STREAM_PAGES)
        return folder->compressed ? SM_FILE_COMPRESSED_PAGES : SM_FILE_PAGES;
    return stream == SM_STREAM_SEEDS ? SM_FILE_SEEDS : SM_FILE_SKIPPED;
}

sm_status sm_folder_sync_names(sm_folder *folder, sm_error *error)
{
    if (fsync(folder->dir_fd) != 0 && errno != EINVAL) /* some file systems cannot */
        return sm_fail_errno(error, "write", folder->stored.dir);
    return SM_OK;
}

static sm_status find_access_id(sm_folder *folder, sm_error *error)
{
    const sm_config *config = folder->config;
    const sm_metadata *stored = &folder->stored.metadata;
    sm_status status = sm_access_id_of(config, &folder->access_id, error);
    if (status == SM_OK && config->resume) {
        const char *other;
        status = sm_settings_find_other_facts(config, stored->settings, &other, error);
        if (other || !sm_access_id_matches(config, &folder->access_id, stored->access_id))
            folder->access_id = (sm_access_id){SM_ACCESS_MIXED};
    }
    folder->has_access_id = status == SM_OK;
    return status;
}

sm_status sm_folder_describe(sm_folder *folder, const sm_crawl_info *info, const sm_stats *stats,
                             sm_error *error)
{
    sm_status status = folder->has_access_id ? SM_OK : find_access_id(folder, error);
    if (status != SM_OK)
        return status;
    sm_metadata metadata = {
        .info = *info,
        .stats = *stats,
        .compressed = folder->compressed,
        .started_at = folder->started_at,
        .access_id = folder->access_id.text[0] ? folder->access_id.text : NULL,
    };
    SM_SCOPED(sm_batch) batch = {0};
    sm_metadata_add(&batch.text, &metadata, folder->config);

    const char *const *paths = sm_folder_files(folder)->paths;
    sm_appender draft = {0};
    status = sm_appender_open_draft(&draft, paths[SM_FILE_DRAFT], error);
    if (status == SM_OK)
        status = sm_appender_write_batch(&draft, &batch, error);
    status = sm_appender_replace(&draft, status, paths[SM_FILE_METADATA], error);
    return status == SM_OK ? sm_folder_sync_names(folder, error) : status;
}

/* Later lines could hide that earlier ones are missing, so each write repeats the failure. */
sm_status sm_folder_write(sm_folder *folder, sm_stream stream, sm_batch *batch, sm_error *error)
{
    sm_str bytes;
    sm_error cause;
    sm_status status = sm_batch_seal(batch, &bytes, &cause);
    if (status == SM_OK && !bytes.len)
        return SM_OK;

    pthread_mutex_lock(&folder->write_lock);
    if (folder->failure.status == SM_OK) {
        if (status != SM_OK || sm_appender_write(&folder->streams[stream], bytes, &cause) != SM_OK)
            folder->failure = cause;
    }
    status = sm_fail_again(&folder->failure, error);
    pthread_mutex_unlock(&folder->write_lock);
    sm_batch_reset(batch);
    return status;
}

sm_status sm_folder_sync(sm_folder *folder, sm_error *error)
{
    sm_error cause;
    sm_status status = SM_OK;
    SM_LOCK_SCOPE(&folder->sync_lock);
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT && status == SM_OK; stream++)
        status = sm_appender_sync(&folder->streams[stream], &cause);

    pthread_mutex_lock(&folder->write_lock);
    if (status != SM_OK && folder->failure.status == SM_OK)
        folder->failure = cause;
    status = sm_fail_again(&folder->failure, error);
    pthread_mutex_unlock(&folder->write_lock);
    return status;
}

uint64_t sm_folder_bytes(sm_folder *folder)
{
    if (folder->is_staged)
        return 0;
    uint64_t total = folder->recovered_body_bytes + folder->saver.bytes;
    for (sm_stream stream = 0; stream < SM_STREAM_COUNT; stream++)
        total += folder->streams[stream].size;
    return total;
}
