/* A crawl with a frontier of the caller's choice, on a visited set of the caller's own. */
#include "crawl/frontier/frontier.h"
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

static const sm_frontier_ops *local_ops;

/* A shared frontier leases again whatever a process did not confirm in time. */
static sm_status add_twice(void *self, const sm_entry *entries, size_t count, sm_error *error)
{
    sm_status status = local_ops->add(self, entries, count, error);
    for (size_t i = 0; status == SM_OK && i < count; i++) {
        sm_entry again = entries[i];
        again.flags |= SM_ENTRY_AGAIN;
        status = again.depth ? local_ops->add(self, &again, 1, error) : SM_OK;
    }
    return status;
}

static sm_status share_with_nobody(void *self, sm_str news, sm_error *error)
{
    (void)self, (void)news, (void)error;
    return SM_OK;
}

Test(own_frontier, a_shared_one_gives_each_url_one_line)
{
    static const route routes[] = {{"/", .body = LINK("/a")}, {"/a", .body = "A"}, {0}};
    trial *t = trial_new(routes, NULL);
    counter set = {0};
    sm_frontier frontier = frontier_on(&set);
    local_ops = frontier.ops;
    sm_frontier_ops shared = *local_ops;
    shared.add = add_twice;
    shared.share = share_with_nobody;
    trial_prepare(t, "/");
    sm_crawl_set_frontier(t->crawl, (sm_frontier){&shared, frontier.self});
    trial_finish(t);

    expect_asked(t, "/ /a /a");
    cr_expect_eq(t->stats.crawled, 2);
    trial_free(t);
}
