#include "kit.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/file.h"
#include "support/scratch.h"

char project_dir[PATH_MAX];
sm_config config;
sm_error error;
sm_stats stats;
sm_buf played;

static const char *const start_url = "https://site.test/";
static sm_arena arena;
static uint64_t page_count;

void enter_scratch(void)
{
    cr_assert(getcwd(project_dir, sizeof project_dir));
    scratch_enter();
    sm_config_init(&config);
    config.dir = "data";
    config.start_urls = (sm_list){&start_url, 1};
}

void leave_scratch(void)
{
    scratch_leave();
    sm_config_deinit(&config);
    sm_arena_deinit(&arena);
    sm_buf_deinit(&played);
}

sm_str contents(const char *path)
{
    sm_buf bytes = {0};
    expect_ok(sm_file_read(path, SIZE_MAX, &bytes, &error));
    return sm_arena_adopt(&arena, &bytes);
}

static void write_file(const char *path, int mode, sm_str bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT | mode, 0666);
    expect_ok(sm_file_write(fd, bytes, path, &error));
    close(fd);
}

void put(const char *path, sm_str bytes)
{
    write_file(path, O_TRUNC, bytes);
}

void append(const char *path, sm_str bytes)
{
    write_file(path, O_APPEND, bytes);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void run_shell(const char *command)
{
    cr_assert_eq(system(command), 0, "%s", command); // NOLINT(cert-env33-c): the tests' own text
}

static sm_status write_word(sm_writer writer, void *local, sm_str word)
{
    sm_str url = sm_str_drop(word, 1);
    sm_page page = {.url = url, .status = 200};
    switch (word.ptr[0]) {
    case '|':
        return writer.ops->flush(writer.self, local, &error);
    case '-':
        return writer.ops->skip(writer.self, local, &(sm_skip){.url = url, .reason = SM_SKIP_TRAP},
                                &error);
    case '+':
        return writer.ops->seed(writer.self, local, &(sm_seed){SM_SEED_ENTRY, url, url}, &error);
    case '!':
        page.error_kind = SM_STR("timeout");
        break;
    case '@':
        page.error_kind = SM_STR("redirect_loop");
        break;
    default:
        page.url = word;
    }
    __atomic_fetch_add(&page_count, 1, __ATOMIC_RELAXED);
    return writer.ops->page(writer.self, local, &page, &error);
}

sm_status write_script(sm_writer writer, const char *script)
{
    void *local = writer.ops->local_new(writer.self);
    sm_status status = SM_OK;
    for (sm_str rest = sm_str_of(script); rest.len && status == SM_OK;)
        status = write_word(writer, local, sm_str_cut(&rest, ' '));
    if (status == SM_OK)
        status = write_word(writer, local, SM_STR("|"));
    writer.ops->local_free(writer.self, local);
    return status;
}

static sm_status note(const char *mark, sm_str url)
{
    sm_buf_printf(&played, "%s%s%.*s", played.len ? " " : "", mark, SM_STR_ARG(url));
    return SM_OK;
}

static sm_status note_page(void *self, void *local, const sm_page *page, sm_error *unused)
{
    (void)self, (void)local, (void)unused;
    page_count++;
    if (sm_str_equal(page->error_kind, SM_STR("redirect_loop")))
        return note("@", page->url);
    return note(page->error_kind.ptr ? "!" : "", page->url);
}

static sm_status note_skip(void *self, void *local, const sm_skip *skip, sm_error *unused)
{
    (void)self, (void)local, (void)unused;
    return note("-", skip->url);
}

static sm_status note_seed(void *self, void *local, const sm_seed *seed, sm_error *unused)
{
    (void)self, (void)local, (void)unused;
    return note("+", seed->url);
}

static sm_writer new_notes(void)
{
    static const sm_writer_ops ops = {.page = note_page, .skip = note_skip, .seed = note_seed};
    sm_buf_reset(&played);
    page_count = 0;
    return (sm_writer){&ops, NULL};
}

static sm_status write_run(sm_writer writer, const char *script, sm_ending ending)
{
    sm_crawl_info info = {.start_urls = config.start_urls};
    sm_status status = writer.ops->start(writer.self, &info, &error);
    if (status != SM_OK)
        return status;
    status = write_script(writer, script);
    sm_stats totals = {.crawled = status == SM_OK ? page_count : 0, .ending = ending};
    sm_status finished = writer.ops->finish(writer.self, &totals, &error);
    return status == SM_OK ? finished : status;
}

sm_status crawl(const char *script, sm_ending ending)
{
    sm_writer notes = new_notes();
    sm_folder *folder = NULL;
    sm_status status = sm_folder_open(&config, &folder, &error);
    if (status == SM_OK && config.resume)
        status = sm_folder_recover(folder, notes, &error);
    if (status == SM_OK)
        status = write_run(sm_folder_writer(folder), script, ending);
    sm_folder_free(folder);
    return status;
}

sm_status resume(const char *script)
{
    config.resume = true;
    sm_status status = crawl(script, SM_END_COMPLETE);
    config.resume = false;
    return status;
}

sm_status replay_to(const char *names, sm_writer writer)
{
    const char *items[8];
    size_t count = 0;
    for (sm_str rest = sm_str_of(names); rest.len && count < SM_COUNT(items);)
        items[count++] = sm_arena_copy(&arena, sm_str_cut(&rest, ' ')).ptr;
    return sm_replay((sm_list){items, count}, writer, &stats, &error);
}

sm_status replay(const char *names)
{
    return replay_to(names, new_notes());
}
