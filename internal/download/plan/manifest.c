#include "download/plan/manifest.h"

#include <inttypes.h>

#include "base/error.h"
#include "download/plan/paths.h"

/* A comment, as aria2c has no option for it. It would take an indented one for an option. */
#define SIZE_COMMENT "# bytes="

#define MAX_SIZE (UINT64_C(1) << 50)

void sm_plan_add_entry_text(sm_buf *out, const sm_download_file *file)
{
    sm_buf_printf(out, "%s\n  out=%s\n", file->url, file->path);
    if (file->size)
        sm_buf_printf(out, SIZE_COMMENT "%" PRIu64 "\n", file->size);
}

typedef struct parser {
    sm_plan *plan;
    const sm_download_options *options;
    sm_download_file *file; /* the last, or NULL */
    bool has_out;
    sm_arena scratch;
    sm_buf path;
} parser;

static sm_status read_url(parser *self, sm_str line, sm_error *error)
{
    sm_resolved resolved;
    sm_arena_reset(&self->scratch);
    /* What follows a tab are mirrors. */
    sm_str first = sm_str_cut(&line, '\t');
    if (first.len > SM_MAX_URL_BYTES)
        return sm_fail(error, SM_ERR_USAGE, "the URL is longer than %d bytes", SM_MAX_URL_BYTES);
    if (sm_url_resolve(first, NULL, NULL, &self->scratch, &resolved) != SM_URL_HTTP)
        return sm_fail(error, SM_ERR_USAGE, "expected an http or https URL, or out=PATH");
    if (resolved.userinfo.ptr)
        return sm_fail(error, SM_ERR_USAGE, "give the login with --user, not in the URL");

    sm_buf_reset(&self->path);
    sm_path_for(&self->path, &resolved.url, sm_url_folder_bytes(&resolved.url), self->options);
    if (self->path.failed)
        return sm_fail_memory(error);
    sm_status status = sm_plan_add(self->plan, resolved.url.text, sm_buf_str(&self->path), 0,
                                   !sm_url_gives_name(&resolved.url), error);
    size_t count;
    sm_download_file *files = sm_plan_files(self->plan, &count);
    self->file = status == SM_OK ? &files[count - 1] : NULL;
    self->has_out = false;
    return status;
}

static sm_status read_option(parser *self, sm_str name, sm_str value, sm_error *error)
{
    if (!sm_str_equal_nocase(name, SM_STR("out")))
        return sm_fail(error, SM_ERR_USAGE, "the option '%.*s' is not supported, only 'out'",
                       SM_STR_ARG(sm_str_take(name, 40)));
    if (!self->file || self->has_out)
        return sm_fail(error, SM_ERR_USAGE, "this path has no URL of its own above it");
    if (sm_str_skip(&value, SM_STR("./")))
        value = sm_str_trim(value);
    const char *fault =
        value.len > 4 * SM_MAX_URL_BYTES ? "the path is too long" : sm_path_fault(value);
    if (fault)
        return sm_fail(error, SM_ERR_USAGE, "%s", fault);
    self->has_out = true;
    self->file->provisional = false;
    self->file->path = sm_arena_copy(&self->plan->arena, value).ptr;
    return self->file->path ? SM_OK : sm_fail_memory(error);
}

static void read_comment(parser *self, sm_str line)
{
    uint64_t size;
    if (self->file && !self->file->size && sm_str_skip(&line, SM_STR(SIZE_COMMENT)) &&
        sm_str_to_u64(line, &size) && size <= MAX_SIZE)
        self->file->size = size;
}

/* By what a line says rather than by its indentation, which pasting and editors change. */
static sm_status read_line(parser *self, sm_str line, sm_error *error)
{
    if (!line.len)
        return SM_OK;
    if (line.ptr[0] == '#') {
        read_comment(self, line);
        return SM_OK;
    }
    sm_str value = line;
    sm_str name = sm_str_trim(sm_str_cut(&value, '='));
    if (value.ptr && !sm_str_contains(name, SM_STR(":")))
        return read_option(self, name, sm_str_trim(value), error);
    return read_url(self, line, error);
}

sm_status sm_plan_parse(sm_plan *plan, sm_str text, const char *name,
                        const sm_download_options *options, sm_error *error)
{
    parser self = {.plan = plan, .options = options};
    sm_error cause;
    sm_status status = SM_OK;
    size_t number = 0;
    for (; text.len && status == SM_OK; number++)
        status = read_line(&self, sm_str_trim(sm_str_cut_line(&text)), &cause);
    sm_arena_deinit(&self.scratch);
    sm_buf_deinit(&self.path);
    return status == SM_OK ? SM_OK
                           : sm_fail(error, status, "%s:%zu: %s", name, number, cause.message);
}
