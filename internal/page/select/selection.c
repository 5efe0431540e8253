#include "page/select/selection.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "page/select/answer.h"
#include "page/select/channel.h"
#include "page/select/helper.h"

enum {
    /* A helper enforces its own time limit. This one is for a helper suspended by a signal. */
    TIMEOUT_S = 120,
    /* A helper may have been killed while idle, so a page gets a second one. */
    ATTEMPTS = 2,
};

struct sm_selection {
    sm_arena arena;
    sm_rules rules;
    pid_t helper; /* 0 while there is none */
    int socket;
    sm_buf packed;
    sm_answer answer;
};

static const char *const failures[] = {
    [SM_PARSE_DONE] = NULL,
    [SM_PARSE_ABORTED] = "the HTML parser for selectors failed on this page's markup",
    [SM_PARSE_TOO_SLOW] = "parsing this page for selectors took too long",
    [SM_PARSE_NO_MEMORY] = "parsing this page for selectors took too much memory",
    [SM_PARSE_TOO_MUCH] = "what the selectors match on this page adds up to over 64 MB",
    [SM_PARSE_LOST] = "the HTML parser for selectors crashed on this page",
};

static pid_t fork_helper(const sm_rules *rules, int socket)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0)
        sm_helper_main(rules, socket, parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

static sm_status start_helper(sm_selection *self, sm_error *error)
{
    static const char subject[] = "a helper process for selectors";
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sm_fail_errno(error, "start", subject);
    pid_t child = fork_helper(&self->rules, ends[1]);
    sm_status status = child < 0 ? sm_fail_errno(error, "start", subject) : SM_OK;
    close(ends[1]);
    if (status != SM_OK) {
        close(ends[0]);
        return status;
    }
    self->helper = child;
    self->socket = ends[0];
    struct timeval timeout = {.tv_sec = TIMEOUT_S};
    setsockopt(self->socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(self->socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    return SM_OK;
}

static void end_helper(sm_selection *self)
{
    if (!self->helper)
        return;
    /* If the program has reaped it already, its id may be another process's by now. */
    if (waitpid(self->helper, NULL, WNOHANG) == 0) {
        kill(self->helper, SIGKILL);
        while (waitpid(self->helper, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close(self->socket);
    self->helper = 0;
}

sm_status sm_selection_new(const sm_config *config, sm_selection **out, sm_error *error)
{
    sm_selection *self = calloc(1, sizeof *self);
    if (!self)
        return sm_fail_memory(error);
    sm_status status = sm_rules_compile(config, &self->arena, &self->rules, error);
    if (status == SM_OK)
        status = start_helper(self, error);
    if (status == SM_OK)
        *out = self;
    else
        sm_selection_free(self);
    return status;
}

void sm_selection_free(sm_selection *selection)
{
    if (!selection)
        return;
    end_helper(selection);
    sm_answer_deinit(&selection->answer);
    sm_buf_deinit(&selection->packed);
    sm_arena_deinit(&selection->arena);
    free(selection);
}

static sm_status ask_helper(sm_selection *self, sm_str html, bool is_xhtml, unsigned *result,
                            sm_error *error)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        sm_status status = self->helper ? SM_OK : start_helper(self, error);
        if (status != SM_OK)
            return status;
        if (sm_channel_send(self->socket, is_xhtml, html) &&
            sm_channel_receive(self->socket, result, &self->packed) && *result < SM_PARSE_LOST)
            return SM_OK;
        end_helper(self);
        if (self->packed.failed)
            return sm_fail_memory(error);
    }
    *result = SM_PARSE_LOST;
    sm_buf_reset(&self->packed);
    return SM_OK;
}

sm_status sm_selection_apply(sm_selection *selection, sm_str html, bool is_xhtml, sm_selected *out,
                             sm_error *error)
{
    unsigned result = SM_PARSE_LOST;
    sm_status status = ask_helper(selection, html, is_xhtml, &result, error);
    if (status != SM_OK)
        return status;
    sm_answer *answer = &selection->answer;
    if (!sm_answer_unpack(answer, &selection->rules, sm_buf_str(&selection->packed)))
        return sm_fail_memory(error);
    *out = (sm_selected){.links = (const sm_selected_link *)answer->links.data,
                         .link_count = answer->links.len / sizeof(sm_selected_link),
                         .fields = (const sm_extracted *)answer->fields.data,
                         .field_count = selection->rules.field_names.count,
                         .failure = failures[result]};
    return SM_OK;
}
