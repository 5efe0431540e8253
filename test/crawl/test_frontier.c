/* A crawl with a frontier of the caller's choice, on a visited set of the caller's own. */
#include "crawl/trial.h"

/* Keeps its marks in the library's set, and counts the URLs that it lets a crawl claim. */
typedef struct counter {
    sm_visited inner;
    _Atomic int claims;
    int destroys;
} counter;

static sm_status count_claims(void *context, sm_visit *visits, size_t count, sm_error *error)
{
    counter *self = context;
    sm_status status = self->inner.ops->raise(self->inner.self, visits, count, error);
    for (size_t i = 0; status == SM_OK && i < count; i++)
        self->claims += visits[i].mark == SM_MARK_CLAIMED && visits[i].before != SM_MARK_CLAIMED;
    return status;
}

static void count_destroy(void *context)
{
    counter *self = context;
    self->inner.ops->destroy(self->inner.self);
    self->destroys++;
}

static sm_frontier frontier_on(counter *set)
{
    static const sm_visited_ops ops = {.raise = count_claims, .destroy = count_destroy};
    sm_frontier frontier;
    cr_assert_eq(sm_visited_in_memory(&set->inner, NULL), SM_OK);
    cr_assert_eq(sm_frontier_local((sm_visited){&ops, set}, &frontier, NULL), SM_OK);
    return frontier;
}

Test(own_frontier, the_last_one_set_does_the_work_and_each_is_destroyed_once)
{
    static const route routes[] = {{"*", .body = LINK("/") LINK("/a") LINK("/b")}, {0}};
    trial *t = trial_new(routes, NULL);
    counter replaced = {0};
    counter used = {0};
    trial_prepare(t, "/");
    sm_crawl_set_frontier(t->crawl, frontier_on(&replaced));
    sm_crawl_set_frontier(t->crawl, frontier_on(&used));
    trial_finish(t);

    cr_expect_eq(t->status, SM_OK, "%s", t->error.message);
    expect_asked(t, "/ /a /b");
    cr_expect_eq(replaced.claims, 0);
    cr_expect_eq(used.claims, 3);
    trial_free(t);
    cr_expect_eq(replaced.destroys, 1);
    cr_expect_eq(used.destroys, 1);
}
