/*
 * gumbo keeps no state outside the memory that it is given. So a parse that aborts or passes a
 * limit is simply jumped out of, and the helper goes on with the next page. After a real crash it
 * dies, and the crawl starts another.
 *
 * The parent may have had other threads. Of the locks they could hold, this code needs only those
 * of malloc and stdio, which glibc's fork leaves usable.
 */
#include "page/select/helper.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/clock.h"
#include "page/select/answer.h"
#include "page/select/channel.h"

/* A page's allowance is a fixed part, and a part that grows with its size. */
#define BASE_CPU_US       SM_US_PER_S
#define CPU_US_PER_BYTE   1
#define BASE_MEMORY_BYTES ((size_t)64 << 20)
#define MEMORY_PER_BYTE   256
#define MAX_MEMORY_BYTES  ((size_t)1 << 30)

#define KEPT_BYTES ((size_t)16 << 20)

typedef struct arena {
    char *start;
    size_t size;
    size_t allowed;
    size_t used;
} arena;

typedef struct helper {
    const sm_rules *rules;
    sm_outline *outline;
    arena memory;
    sm_buf page;
    sm_buf answer;
} helper;

/* For the signal handler. Only a helper process, which has one thread, ever touches these. */
static sigjmp_buf escape;
static volatile sig_atomic_t reason;
static volatile sig_atomic_t is_parsing;

static _Noreturn void abandon_parse(sm_parse_result why)
{
    is_parsing = false;
    reason = why;
    siglongjmp(escape, 1);
}

static void on_signal(int number)
{
    if (is_parsing)
        abandon_parse(number == SIGPROF ? SM_PARSE_TOO_SLOW : SM_PARSE_ABORTED);
}

static void *allocate(void *context, size_t size)
{
    arena *memory = context;
    size_t rounded = (size + sizeof(void *) - 1) & -sizeof(void *);
    if (rounded > memory->allowed - memory->used)
        abandon_parse(SM_PARSE_NO_MEMORY);
    memory->used += rounded;
    return memory->start + memory->used - rounded;
}

/* Takes addresses, not memory: as many as the system allows. */
static void reserve(arena *memory)
{
    for (memory->size = MAX_MEMORY_BYTES; memory->size; memory->size /= 2) {
        memory->start = mmap(NULL, memory->size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory->start != MAP_FAILED)
            return;
    }
}

static void reset(arena *memory)
{
    if (memory->used > KEPT_BYTES)
        madvise(memory->start + KEPT_BYTES, memory->used - KEPT_BYTES, MADV_DONTNEED);
    memory->used = 0;
}

/* CPU time, so that a busy machine fails no page. Zero lifts the limit. */
static void limit_time(int64_t cpu_us)
{
    struct itimerval timer = {.it_value = {cpu_us / SM_US_PER_S, cpu_us % SM_US_PER_S}};
    is_parsing = cpu_us > 0;
    setitimer(ITIMER_PROF, &timer, NULL);
}

static sm_parse_result answer_page(helper *self, bool is_xhtml)
{
    if (sigsetjmp(escape, true)) {
        limit_time(0);
        return (sm_parse_result)reason;
    }
    sm_str page = sm_buf_str(&self->page);
    if (!sm_outline_make(self->outline, page, is_xhtml))
        return SM_PARSE_NO_MEMORY;
    uint64_t allowed = BASE_MEMORY_BYTES + (uint64_t)page.len * MEMORY_PER_BYTE;
    self->memory.allowed = SM_MIN(allowed, self->memory.size);
    sm_css_memory memory = {allocate, &self->memory};

    limit_time(BASE_CPU_US + (int64_t)self->outline->markup.text.len * CPU_US_PER_BYTE);
    const GumboOutput *output = sm_css_run_gumbo(self->outline, memory);
    /* The rest takes linear time, and calls malloc, which must not be jumped out of. */
    limit_time(0);

    sm_css_tree tree = sm_css_tree_of(output, self->outline, memory);
    /* A few misnested tags can be copied many times over, and each copy is read anew. */
    if (tree.attribute_bytes > BASE_MEMORY_BYTES + (uint64_t)page.len)
        return SM_PARSE_NO_MEMORY;
    if (!sm_answer_pack(self->rules, &tree, &self->answer))
        return SM_PARSE_TOO_MUCH;
    bool has_failed = self->answer.failed || self->outline->unescaped.failed;
    return has_failed ? SM_PARSE_NO_MEMORY : SM_PARSE_DONE;
}

/* Every other signal stays blocked: Ctrl-C is for the crawl, and so are its program's handlers. */
static void catch_signals(void)
{
    static const int caught[] = {SIGABRT, SIGPROF};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SM_COUNT(caught); i++) {
        sigaction(caught[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
        sigaddset(&set, caught[i]);
    }
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

/* Leaves the socket as the only descriptor: so no lock is held, and an abort prints nothing. */
static bool detach(int socket, pid_t parent)
{
    if (dup2(socket, STDIN_FILENO) < 0)
        return false;
    closefrom(STDIN_FILENO + 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_NAME, "sitemapper-css");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return getppid() == parent;
}

void sm_helper_main(const sm_rules *rules, int socket, pid_t parent)
{
    if (!detach(socket, parent))
        _exit(1);
    helper self = {.rules = rules, .outline = calloc(1, sizeof *self.outline)};
    if (!self.outline)
        _exit(1);
    sm_outline_init(self.outline);
    for (size_t i = 0; i < rules->link_count; i++)
        sm_css_filter_add(&self.outline->filter, rules->links[i].selector);
    for (size_t i = 0; i < rules->field_names.count; i++)
        sm_css_filter_add(&self.outline->filter, rules->fields[i].selector);
    reserve(&self.memory);
    catch_signals();

    for (unsigned is_xhtml; sm_channel_receive(STDIN_FILENO, &is_xhtml, &self.page);) {
        sm_parse_result result = answer_page(&self, is_xhtml);
        sm_str answer = result == SM_PARSE_DONE ? sm_buf_str(&self.answer) : SM_STR("");
        if (!sm_channel_send(STDIN_FILENO, result, answer))
            break;
        sm_buf_release(&self.answer, KEPT_BYTES);
        reset(&self.memory);
    }
    _exit(0);
}
