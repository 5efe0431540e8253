/* The files of a crawl folder, for reading. */
#ifndef SM_FILES_STORED_H
#define SM_FILES_STORED_H

#include "store/files/metadata.h"
#include "store/journal/journal.h"

/* Subfolders of a crawl folder whose crawl is being replaced; see folder/replace.c. */
#define SM_STAGING_FOLDER  ".sitemapper-staging"
#define SM_INCOMING_FOLDER ".sitemapper-incoming"

/* The subfolder that holds the index; see index/index.h. */
#define SM_INDEX_FOLDER ".sitemapper-index"

typedef enum sm_stored_file {
    SM_FILE_PAGES,
    SM_FILE_COMPRESSED_PAGES,
    SM_FILE_SKIPPED,
    SM_FILE_SEEDS,
    SM_FILE_METADATA,
    SM_FILE_DRAFT, /* becomes one of the others, once it is whole */
    SM_FILE_COUNT
} sm_stored_file;

typedef struct sm_stored {
    const char *dir;
    const char *paths[SM_FILE_COUNT];
    sm_metadata metadata; /* with a NULL `tree` if there is none */
    sm_arena arena;
} sm_stored;

const char *sm_stored_name(sm_stored_file file);

/* Only works out the paths. A file in SM_INCOMING_FOLDER is preferred. */
sm_status sm_stored_init(sm_stored *stored, sm_str dir, sm_error *error);
void sm_stored_deinit(sm_stored *stored);

bool sm_stored_has(const sm_stored *stored, sm_stored_file file);

/* The pages file that crawl.json names, unless the user has since packed or unpacked it. */
sm_stored_file sm_stored_pages_file(const sm_stored *stored);

/* Appends the text of crawl.json. */
sm_status sm_stored_read_metadata_text(const sm_stored *stored, sm_buf *text, sm_error *error);

/* Fills `stored->metadata`, if the folder has one. */
sm_status sm_stored_load(sm_stored *stored, sm_error *error);

/* The same, where having none is wrong usage. */
sm_status sm_stored_load_to_resume(sm_stored *stored, sm_error *error);

/* A missing file is no error. The caller closes the source. */
sm_status sm_stored_open(const sm_stored *stored, sm_stored_file file, sm_source *out,
                         sm_error *error);

/* sm_journal_read on one of the files. */
sm_status sm_stored_read(const sm_stored *stored, sm_stored_file file, sm_record_handler *handler,
                         void *context, sm_journal_end *end, sm_error *error);

#endif
