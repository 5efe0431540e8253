#include <criterion/criterion.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "base/file.h"
#include "sitemapper/visited.h"

enum {
    BATCH = 50,
    THREADS = 4,
    SHARED_IDS = 100000,
};

static sm_visited open_set(bool on_disk)
{
    sm_visited set;
    sm_error error;
    sm_status status = on_disk ? sm_visited_on_disk(sm_file_temp_dir(), &set, &error)
                               : sm_visited_in_memory(&set, &error);
    cr_assert_eq(status, SM_OK, "%s", error.message);
    return set;
}

/* Nothing like a digest, and all zero for 0: the set must not lean on either. */
static sm_visit visit_to(uint32_t number, sm_mark mark)
{
    sm_visit visit = {.mark = mark};
    memcpy(visit.id.bytes + (number % 2 ? 0 : 12), &number, sizeof number);
    return visit;
}

/* Counts in `fresh` the ids of one batch that were new. */
static sm_status claim_batch(sm_visited set, uint32_t first, size_t *fresh, sm_error *error)
{
    sm_visit visits[BATCH];
    for (uint32_t i = 0; i < BATCH; i++)
        visits[i] = visit_to(first + i, SM_MARK_CLAIMED);
    sm_status status = set.ops->raise(set.self, visits, BATCH, error);
    for (size_t i = 0; i < BATCH && status == SM_OK; i++)
        *fresh += visits[i].before == SM_MARK_UNSEEN;
    return status;
}

static size_t claim_all(sm_visited set, uint32_t count)
{
    size_t fresh = 0;
    for (uint32_t first = 0; first < count; first += BATCH)
        claim_batch(set, first, &fresh, NULL);
    return fresh;
}

Test(visited, applies_a_batch_in_order_and_only_raises)
{
    static const sm_mark steps[][2] = {
        {SM_MARK_UNSEEN, SM_MARK_UNSEEN},       {SM_MARK_PASSED_OVER, SM_MARK_UNSEEN},
        {SM_MARK_WAITING, SM_MARK_PASSED_OVER}, {SM_MARK_PASSED_OVER, SM_MARK_WAITING},
        {SM_MARK_CLAIMED, SM_MARK_WAITING},     {SM_MARK_UNSEEN, SM_MARK_CLAIMED},
    };
    sm_visit visits[SM_COUNT(steps)];
    for (size_t i = 0; i < SM_COUNT(steps); i++)
        visits[i] = visit_to(0, steps[i][0]);

    sm_visited set = open_set(false);
    cr_assert_eq(set.ops->raise(set.self, visits, SM_COUNT(visits), NULL), SM_OK);
    for (size_t i = 0; i < SM_COUNT(steps); i++)
        cr_expect_eq(visits[i].before, steps[i][1], "step %zu", i);
    set.ops->destroy(set.self);
}

static void compare_with_an_array(bool on_disk)
{
    enum {
        IDS = 200000
    };
    unsigned seed = 1;
    unsigned char *marks = calloc(IDS, 1);
    size_t wrong = 0;
    sm_visited set = open_set(on_disk);
    for (size_t round = 0; round < 3 * IDS / BATCH; round++) {
        uint32_t numbers[BATCH];
        sm_visit visits[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            numbers[i] = rand_r(&seed) % IDS;
            visits[i] = visit_to(numbers[i], rand_r(&seed) % 4);
        }
        wrong += set.ops->raise(set.self, visits, BATCH, NULL) != SM_OK;
        for (size_t i = 0; i < BATCH; i++) {
            wrong += visits[i].before != marks[numbers[i]];
            marks[numbers[i]] = SM_MAX(marks[numbers[i]], visits[i].mark);
        }
    }
    set.ops->destroy(set.self);
    free(marks);
    cr_expect_eq(wrong, 0);
}

Test(visited, keeps_every_mark_while_it_grows_in_memory)
{
    compare_with_an_array(false);
}

Test(visited, keeps_every_mark_while_it_grows_on_disk)
{
    compare_with_an_array(true);
}

typedef struct racer {
    pthread_t thread;
    sm_visited set;
    size_t won;
} racer;

static void *race(void *context)
{
    racer *self = context;
    self->won = claim_all(self->set, SHARED_IDS);
    return NULL;
}

Test(visited, gives_each_id_to_one_thread)
{
    for (int on_disk = 0; on_disk < 2; on_disk++) {
        sm_visited set = open_set(on_disk);
        racer racers[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            racers[i].set = set;
            cr_assert_eq(pthread_create(&racers[i].thread, NULL, race, &racers[i]), 0);
        }
        size_t won = 0;
        for (size_t i = 0; i < THREADS; i++) {
            pthread_join(racers[i].thread, NULL);
            won += racers[i].won;
        }
        cr_expect_eq(won, SHARED_IDS);
        set.ops->destroy(set.self);
    }
}

static long anonymous_bytes(void)
{
    sm_buf status = {0};
    cr_assert_eq(sm_file_read("/proc/self/status", 1 << 20, &status, NULL), SM_OK);
    long kilobytes =
        strtol(strstr(sm_buf_text(&status), "RssAnon:") + strlen("RssAnon:"), NULL, 10);
    sm_buf_deinit(&status);
    return kilobytes * 1024;
}

Test(visited, stays_within_its_memory)
{
    enum {
        IDS = 1000000
    };
    for (int on_disk = 0; on_disk < 2; on_disk++) {
        long before = anonymous_bytes();
        sm_visited set = open_set(on_disk);
        cr_expect_eq(claim_all(set, IDS), IDS);
        cr_expect_lt((anonymous_bytes() - before) / IDS, on_disk ? 4 : 27);
        set.ops->destroy(set.self);
    }
}

Test(visited, reports_a_file_that_cannot_grow_and_keeps_what_it_has)
{
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2 << 20, 2 << 20}), 0);
    sm_visited set = open_set(true);
    sm_error error;
    size_t fresh = 0;
    while (claim_batch(set, fresh, &fresh, &error) == SM_OK)
        continue;
    cr_expect_eq(error.status, SM_ERR_IO);
    cr_expect_str_eq(error.message, "cannot grow the visited set's file: File too large");
    cr_expect_eq(claim_all(set, fresh), 0);
    set.ops->destroy(set.self);
}

Test(visited, names_a_folder_it_cannot_use)
{
    sm_visited set;
    sm_error error;
    cr_expect_eq(sm_visited_on_disk("/dev/null/folder", &set, &error), SM_ERR_IO);
    cr_expect_not_null(strstr(error.message, "/dev/null/folder"));
}
