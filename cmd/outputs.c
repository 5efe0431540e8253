#include "outputs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/utf8.h"
#include "config/netrc.h"
#include "config/private.h"
#include "config/slot.h"
#include "config/storage.h"
#include "net/mount/mount.h"
#include "store/output/draft.h"
#include "store/output/extension.h"
#include "store/output/guard.h"
#include "terminal.h"

enum {
    MAX_OUTPUTS = 4
};

/* Worked out before the run, since a signal handler can format nothing. */
static struct watched_output {
    const char *path;
    sm_output_draft draft;
    char message[3 * PATH_MAX];
} watched[MAX_OUTPUTS];
static atomic_size_t watched_count;

static const struct watched_output *find_watched(const char *path)
{
    for (size_t i = 0; i < watched_count; i++) {
        if (strcmp(watched[i].path, path) == 0)
            return &watched[i];
    }
    return NULL;
}

static void watch(const char *path)
{
    sm_output_draft draft;
    if (sm_output_is_stdout(path) || watched_count == MAX_OUTPUTS || find_watched(path) ||
        !sm_output_draft_plan(path, &draft))
        return;
    struct watched_output *output = &watched[watched_count];
    *output = (struct watched_output){.path = path, .draft = draft};
    snprintf(output->message, sizeof output->message, "%s %s; what this run wrote is in %s", path,
             draft.replaces ? "is unchanged" : "was not made", draft.path);
    size_t len = strlen(output->message);
    sm_utf8_mask_controls(output->message, len);
    output->message[len] = '\n';
    watched_count++;
}

void cli_report_drafts(void)
{
    for (size_t count = atomic_exchange(&watched_count, 0), i = 0; i < count; i++) {
        const char *message = watched[i].message;
        if (access(watched[i].draft.path, F_OK) == 0 &&
            write(STDERR_FILENO, message, strlen(message)) < 0)
            return;
    }
}

const char *cli_output_in_progress(const char *path)
{
    const struct watched_output *output = find_watched(path);
    return output && access(output->draft.path, F_OK) == 0 ? output->draft.path : path;
}

static const char *output_of(const cli_call *call)
{
    return *(const char **)sm_slot_lettered(&call->options, 'o').field;
}

static int apply_format_flags(const cli_call *call, sm_slot format)
{
    const char **chosen = format.field;
    const char *name;
    for (size_t i = 0; (name = format.option->choice(i)); i++) {
        sm_slot flag = sm_slot_named(&call->options, sm_str_of(name));
        if (!flag.option || flag.option->kind != SM_OPTION_FLAG || !*(bool *)flag.field)
            continue;
        if (*chosen && strcmp(*chosen, name) != 0)
            return cli_fail_usage(call, "--%s and the format %s exclude each other", name, *chosen);
        *chosen = name;
    }
    return CLI_EXIT_DONE;
}

int cli_choose_format(cli_call *call)
{
    if (!call->command->extensions)
        return CLI_EXIT_DONE;
    sm_slot format = sm_slot_named(&call->options, SM_STR("format"));
    const char *(*choice)(size_t) = format.option ? format.option->choice : NULL;
    const char **chosen = format.field;
    if (choice && apply_format_flags(call, format) != CLI_EXIT_DONE)
        return CLI_EXIT_USAGE;

    sm_str extension = sm_str_drop(sm_str_extension(sm_str_of(output_of(call))), 1);
    for (size_t i = 0; choice && !*chosen && choice(i); i++) {
        if (sm_str_equal_nocase(extension, sm_str_of(choice(i))))
            *chosen = choice(i);
    }
    sm_error error;
    const char *own = choice && *chosen ? NULL : call->command->extensions;
    return sm_check_extension(output_of(call), own, choice, &error) == SM_OK ? CLI_EXIT_DONE
                                                                             : cli_fail(&error);
}

static bool is_refreshed(const cli_call *call, const sm_option *input)
{
    const char *name = call->command->refreshable;
    if (!name || strcmp(input->name, name) != 0)
        return false;
    const char *const *format = sm_slot_named(&call->options, SM_STR("format")).field;
    return *format && strcmp(*format, name) == 0;
}

static sm_status list_inputs(cli_call *call, sm_error *error)
{
    sm_config *config = &call->config;
    sm_list *inputs = &call->inputs;
    *inputs = (sm_list){0};
    sm_status status = SM_OK;
    const sm_named_path *named = config->storage ? config->storage->paths : NULL;
    for (; named && status == SM_OK; named = named->next) {
        if (!(named->option->flags & SM_OPTION_OUTPUT) && !is_refreshed(call, named->option))
            status = sm_storage_append(config, inputs, sm_str_of(named->path), error);
    }
    for (size_t i = 0; i < call->operands.count && status == SM_OK; i++)
        status = sm_storage_append(config, inputs, sm_str_of(call->operands.items[i]), error);
    char room[PATH_MAX];
    bool needs_folder = config->resume || config->retry_failed || config->save;
    const char *implied[] = {needs_folder ? config->dir : NULL, sm_netrc_path(config, room)};
    for (size_t i = 0; i < SM_COUNT(implied) && status == SM_OK; i++) {
        if (implied[i])
            status = sm_storage_append(config, inputs, sm_str_of(implied[i]), error);
    }
    return status;
}

/* Of the files in a folder that is being checked, those that a report could be mistaken for. */
static bool is_checked_file(const sm_config *config, const char *path)
{
    char file[PATH_MAX];
    char root[PATH_MAX];
    if (!path || !realpath(path, file))
        return false;
    sm_str name = sm_str_of(sm_path_name(file));
    bool is_read = sm_mount_type_of(name).ptr || sm_str_equal(name, SM_STR("robots.txt")) ||
                   sm_str_starts_with(name, SM_STR("sitemap."));
    for (size_t i = 0; is_read && i < sm_private(config)->mounts.count; i++) {
        const char *folder = strchr(sm_private(config)->mounts.items[i], ' ');
        if (folder && realpath(folder + 1, root) &&
            sm_str_starts_with(sm_str_of(file), sm_str_of(root)) && file[strlen(root)] == '/')
            return true;
    }
    return false;
}

int cli_check_output(cli_call *call, const char *path)
{
    sm_error error;
    if (sm_output_guard(path, call->inputs, &error) != SM_OK)
        return cli_fail(&error);
    if (is_checked_file(&call->config, path))
        return cli_fail_usage(call, "%s is part of the site being checked; write somewhere else",
                              path);
    watch(path);
    return CLI_EXIT_DONE;
}

int cli_check_outputs(cli_call *call)
{
    sm_error error;
    if (list_inputs(call, &error) != SM_OK)
        return cli_fail(&error);
    int exit_status = CLI_EXIT_DONE;
    sm_slot slot;
    for (size_t i = 0; !exit_status && (slot = sm_slot_at(&call->options, i)).option; i++) {
        if (slot.option->flags & SM_OPTION_OUTPUT)
            exit_status = cli_check_output(call, *(const char **)slot.field);
    }
    return exit_status;
}
