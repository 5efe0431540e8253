#include "store/read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"

enum {
    COPY_STEP_BYTES = 64 << 10
};

typedef struct inference {
    sm_metadata *metadata;
    bool met_page;
} inference;

static sm_status open_folder(sm_input *input, sm_str dir, sm_error *error)
{
    sm_stored *stored = &input->stored;
    input->is_folder = true;
    sm_status status = sm_stored_init(stored, dir, error);
    if (status == SM_OK)
        status = sm_stored_load(stored, error);
    if (status == SM_OK)
        status = sm_stored_open(stored, sm_stored_pages_file(stored), &input->pages, error);
    if (status != SM_OK || input->pages.fd >= 0)
        return status;
    if (!stored->metadata.tree)
        return sm_fail(error, SM_ERR_USAGE, "%s holds no crawl: it has no pages.jsonl",
                       stored->dir);
    if (stored->metadata.stats.crawled)
        return sm_fail(error, SM_ERR_IO, "%s is missing", input->pages.path);
    return SM_OK;
}

/* The folder whose own pages file `path` is, or an absent slice. */
static sm_str folder_of(const char *path)
{
    const char *name = sm_path_name(path);
    sm_str dir = name > path ? sm_str_between(path, name) : SM_STR(".");
    SM_SCOPED(sm_stored) stored;
    bool is_own =
        sm_stored_init(&stored, dir, NULL) == SM_OK && sm_stored_has(&stored, SM_FILE_METADATA);
    if (is_own) {
        sm_stored_load(&stored, NULL); /* opening the folder reports what is wrong with it */
        is_own = !strcmp(name, sm_stored_name(sm_stored_pages_file(&stored)));
    }
    return is_own ? dir : SM_ABSENT;
}

/* The pages are read twice, which a pipe does not allow. */
static sm_status copy_to_scratch(sm_source *source, sm_error *error)
{
    sm_source pipe = *source;
    char block[COPY_STEP_BYTES];
    sm_status status = sm_file_open_scratch(sm_file_temp_dir(), &source->fd, error);
    for (ssize_t got = 1; status == SM_OK && got;) {
        got = read(pipe.fd, block, sizeof block);
        if (got > 0)
            status =
                sm_file_write(source->fd, (sm_str){block, (size_t)got}, "a temporary file", error);
        else if (got < 0 && errno != EINTR)
            status = sm_fail_errno(error, "read", pipe.path);
    }
    sm_source_close(pipe);
    return status;
}

static sm_status open_file(sm_input *input, const char *name, sm_error *error)
{
    sm_source *pages = &input->pages;
    if (strcmp(name, "-") == 0)
        *pages = (sm_source){fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input"};
    else
        *pages = (sm_source){open(name, O_RDONLY | O_CLOEXEC), name};
    struct stat file;
    if (pages->fd < 0 || fstat(pages->fd, &file) != 0)
        return sm_fail_errno(error, "open", pages->path);
    return S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode) ? copy_to_scratch(pages, error) : SM_OK;
}

static void note_keys(sm_metadata *metadata, const sm_page *page)
{
    const char **names = sm_arena_alloc(&metadata->arena, page->extracted_count, sizeof *names);
    for (size_t i = 0; names && i < page->extracted_count; i++)
        names[i] = sm_arena_copy(&metadata->arena, page->extracted[i].name).ptr;
    metadata->info.extract_names = (sm_list){names, page->extracted_count};
    metadata->info.extras = page->extras;
}

/* The first page shows the keys, and the first without a `foundOn` is the start URL. */
static sm_status infer_from_page(void *context, sm_record *record, sm_error *error)
{
    inference *self = context;
    sm_metadata *metadata = self->metadata;
    if (!self->met_page)
        note_keys(metadata, &record->page);
    self->met_page = true;
    if (record->page.found_on.ptr)
        return SM_OK;
    const char **urls = sm_arena_alloc(&metadata->arena, 1, sizeof *urls);
    if (urls)
        urls[0] = sm_arena_copy(&metadata->arena, record->page.url).ptr;
    metadata->info.start_urls = (sm_list){urls, 1};
    return sm_fail(error, SM_ERR_CLOSED, "the inference is done");
}

static sm_status infer_metadata(sm_input *input, sm_error *error)
{
    inference self = {.metadata = &input->stored.metadata};
    self.metadata->stats.ending = SM_END_UNKNOWN;
    sm_status status =
        sm_journal_read(input->pages, SM_RECORD_PAGE, infer_from_page, &self, NULL, error);
    if (self.metadata->arena.failed)
        return sm_fail_memory(error);
    return status == SM_ERR_CLOSED ? SM_OK : status;
}

static sm_status open_by_name(sm_input *input, const char *name, sm_error *error)
{
    struct stat entry;
    if (strcmp(name, "-") == 0)
        return open_file(input, name, error);
    if (stat(name, &entry) != 0) {
        if (errno != ENOENT)
            return sm_fail_errno(error, "open", name);
        if (strstr(name, "://"))
            return sm_fail(error, SM_ERR_USAGE,
                           "%s is a URL: crawl it first, then name the crawl's folder", name);
        return sm_fail(error, SM_ERR_USAGE, "there is no crawl folder or pages file named %s",
                       name);
    }
    sm_str dir = S_ISDIR(entry.st_mode) ? sm_str_of(name) : folder_of(name);
    return dir.ptr ? open_folder(input, dir, error) : open_file(input, name, error);
}

sm_status sm_input_open(sm_input *input, const char *name, sm_error *error)
{
    *input = (sm_input){.pages.fd = -1};
    sm_status status = open_by_name(input, name, error);
    return status == SM_OK && !input->stored.metadata.tree ? infer_metadata(input, error) : status;
}

void sm_input_close(sm_input *input)
{
    sm_source_close(input->pages);
    sm_stored_deinit(&input->stored);
}

sm_status sm_input_read(const sm_input *input, sm_record_kind kind, sm_record_handler *handler,
                        void *context, sm_journal_end *end, sm_error *error)
{
    if (kind == SM_RECORD_PAGE)
        return sm_journal_read(input->pages, kind, handler, context, end, error);
    *end = (sm_journal_end){0};
    if (!input->is_folder)
        return SM_OK;
    sm_stored_file file = kind == SM_RECORD_SEED ? SM_FILE_SEEDS : SM_FILE_SKIPPED;
    return sm_stored_read(&input->stored, file, handler, context, end, error);
}
