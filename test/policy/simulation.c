#include "policy/simulation.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "base/clock.h"
#include "crawl/frontier/scheduler.h"

enum {
    MOST_JOBS = 4096,
    OK = 200,
    REFUSAL_US = 300,
};

typedef struct job {
    sm_entry *entry;
    uint32_t number;
    int reply;
    int64_t sent_us;
    int64_t due_us;
    bool is_held;
    bool is_served; /* it takes one of the server's places */
    sm_evidence evidence;
    sm_outcome outcome;
} job;

typedef struct world {
    const server *site;
    int64_t now_us;
    uint64_t random;
    double tokens;
    int64_t tokens_us;
    int64_t away_until_us;
    uint32_t serving;

    sm_scheduler scheduler;
    sm_health *health;
    job jobs[MOST_JOBS];
    size_t job_count;
    result result;
} world;

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

static int true_reply(const server *site, uint32_t number)
{
    uint64_t state = site->seed + number * UINT64_C(0x9E3779B97F4A7C15);
    bool is_leaf = number * site->fanout + 1 >= site->pages;
    return is_leaf && next_random(&state) % 100 < site->odd_percent ? site->odd_reply : OK;
}

static bool take_token(world *w)
{
    const server *site = w->site;
    int64_t window_us = site->window_s * SM_US_PER_S;
    if (!window_us) {
        w->tokens += site->most_per_s * (double)(w->now_us - w->tokens_us) / SM_US_PER_S;
        w->tokens = SM_MIN(w->tokens, site->burst + 1);
    } else if (!w->tokens_us || w->now_us / window_us != w->tokens_us / window_us) {
        w->tokens = site->most_per_s * (double)site->window_s;
    }
    w->tokens_us = w->now_us;
    bool has_one = w->tokens >= 1;
    w->tokens -= has_one;
    return has_one;
}

static void serve(world *w, job *it)
{
    const server *site = w->site;
    if (++w->result.requests == site->away_after)
        w->away_until_us = w->now_us + site->away_us;
    it->sent_us = w->now_us;
    it->due_us = w->now_us + REFUSAL_US;
    if (w->now_us < w->away_until_us) {
        it->reply = site->away_reply;
        w->result.while_away++;
    } else if ((site->most_at_once && w->serving >= site->most_at_once) ||
               (site->most_per_s > 0 && !take_token(w)) ||
               (double)(next_random(&w->random) % 1000) < site->flaky_share * 1000) {
        it->reply = site->refusal;
        it->due_us += site->refuses_slowly ? site->latency_us : 0;
        w->result.refused++;
    } else {
        it->reply = true_reply(site, it->number);
        it->due_us += site->latency_us * (int64_t)(90 + next_random(&w->random) % 21) / 100;
        it->is_served = true;
        w->serving++;
    }
}

static uint32_t number_of(sm_str url)
{
    uint64_t number;
    cr_assert(sm_str_to_u64(sm_str_drop(url, strlen("http://s/")), &number));
    return (uint32_t)number;
}

static void add(world *w, uint32_t number, sm_entry_kind kind, uint16_t flags)
{
    char url[32];
    snprintf(url, sizeof url, "http://s/%u", number);
    sm_entry entry = {.url = sm_str_of(url), .kind = (uint8_t)kind, .flags = flags};
    cr_assert_eq(kind == SM_ENTRY_PROBE ? sm_scheduler_push_local(&w->scheduler, &entry, NULL)
                                        : sm_scheduler_push(&w->scheduler, &entry, SM_ABSENT, NULL),
                 SM_OK);
}

static sm_response response_of(const job *it)
{
    sm_response response = {.status = it->reply, .elapsed_us = it->due_us - it->sent_us};
    response.latency_us = response.elapsed_us;
    if (it->reply == AS_DROP) {
        response.status = 0;
        response.fault = SM_FAULT_CONNECT;
    } else if (it->reply == AS_NOTICE) {
        response.status = OK;
    } else if (it->reply == AS_LOGIN || it->reply == AS_QUEUE) {
        response.status = it->reply == AS_LOGIN ? 301 : 302;
        response.location = SM_STR("/login");
    }
    return response;
}

static void examine(job *it, const sm_response *response, int64_t now_us)
{
    char title[32];
    snprintf(title, sizeof title, "Page %u", it->number);
    sm_page page = {.title = sm_str_of(title), .content_hash = SM_STR("0"), .words = 100};
    if (it->reply == AS_NOTICE)
        page = (sm_page){.title = SM_STR("Back soon"), .content_hash = SM_STR("1"), .words = 9};
    it->evidence = sm_evidence_of(response, it->entry->url, now_us);
    if (response->status == OK)
        sm_evidence_add_page(&it->evidence, &page);
}

static void settle(world *w, job *it)
{
    cr_assert_eq(sm_scheduler_settle(&w->scheduler, it->entry, &it->outcome, w->now_us, NULL),
                 SM_OK);
    if (it->outcome.is_interim) {
        it->outcome = (sm_outcome){0};
        return;
    }
    if (!it->outcome.requeue)
        sm_scheduler_acknowledge(&w->scheduler, it->entry);
    it->entry = NULL;
}

static void record(world *w, const job *it)
{
    const server *site = w->site;
    w->result.records++;
    w->result.false_records += it->reply != true_reply(site, it->number);
    uint32_t first = it->number * site->fanout + 1;
    for (uint32_t n = first; it->reply == OK && n < SM_MIN(first + site->fanout, site->pages); n++)
        add(w, n, SM_ENTRY_PAGE, 0);
}

static void apply(world *w, job *it, sm_verdict verdict)
{
    bool alone;
    if (sm_health_take_probe(w->health, &alone))
        add(w, 0, SM_ENTRY_PROBE, alone ? SM_ENTRY_ALONE : 0);
    if (verdict == SM_VERDICT_VISIT_GATE) {
        sm_health_note_gate(w->health, true, false, w->now_us);
        verdict = SM_VERDICT_HOLD;
    }
    if (verdict == SM_VERDICT_HOLD && it->is_held)
        return;
    it->is_held = it->outcome.is_interim = verdict == SM_VERDICT_HOLD;
    if (!it->is_held)
        it->outcome.requeue = sm_retry_decide(&it->entry->tries, verdict, &it->evidence,
                                              &it->outcome.feedback, &it->outcome.requeue_ms);
    if (!it->is_held && !it->outcome.requeue)
        record(w, it);
    settle(w, it);
}

static void end_probe(world *w, job *it)
{
    int64_t noticed_us = w->health->outage.noticed_us;
    sm_probe_result step = sm_health_note_probe(w->health, &it->evidence, &it->outcome.feedback);
    w->result.outages += w->health->outage.noticed_us != noticed_us;
    int64_t away_us = w->now_us - w->health->outage.noticed_us;
    if (step == SM_PROBE_AWAY) {
        it->outcome.feedback.pause_ms = sm_retry_outage_pause_ms(away_us);
        w->result.gave_up = away_us >= OUTAGE_WAIT_S * SM_US_PER_S;
    }
    it->entry->flags |= SM_ENTRY_ALONE;
    it->outcome.requeue = step != SM_PROBE_DONE;
    settle(w, it);
}

static void receive(world *w, job *it)
{
    w->serving -= it->is_served;
    sm_response response = response_of(it);
    examine(it, &response, w->now_us);
    it->outcome.feedback = sm_retry_feedback(&response, 0);
    it->outcome.feedback.latency_us = (uint32_t)response.elapsed_us;
    if (it->entry->kind == SM_ENTRY_PROBE) {
        end_probe(w, it);
        return;
    }
    sm_retry_note_reply(&it->entry->tries, sm_retry_may_help(&response), 2, &it->evidence);
    sm_verdict verdict = sm_health_observe(w->health, &it->evidence, it->entry->url);
    sm_health_correct(w->health, &it->evidence, &it->outcome.feedback);
    apply(w, it, verdict);
}

static void review(world *w, job *it)
{
    sm_host_work work = sm_scheduler_host_work(&w->scheduler, it->entry);
    bool is_idle = !work.has_queue && !work.is_being_asked;
    apply(w, it, sm_health_review(w->health, &it->evidence, it->entry->url, is_idle, w->now_us));
}

/* Says how long the scheduler has nothing more. */
static int64_t send_all(world *w)
{
    for (;;) {
        sm_entry *entry;
        sm_leases leases = {.entries = &entry, .room = 1};
        cr_assert_eq(sm_scheduler_lease(&w->scheduler, &leases, w->now_us, NULL), SM_OK);
        if (leases.count == 0)
            return leases.wait_ms * SM_US_PER_MS;
        sm_str url = entry->kind == SM_ENTRY_PROBE ? sm_health_plan_probe(w->health, &(bool){0})
                                                   : entry->url;
        cr_assert_lt(w->job_count, MOST_JOBS);
        job *it = &w->jobs[w->job_count++];
        *it = (job){.entry = entry, .number = number_of(url)};
        serve(w, it);
    }
}

static void step(world *w)
{
    size_t before = w->result.records;
    size_t kept = 0;
    for (job *it = w->jobs; it < w->jobs + w->job_count; it++) {
        if (it->is_held)
            review(w, it);
        else if (it->due_us <= w->now_us)
            receive(w, it);
        if (it->entry)
            w->jobs[kept++] = *it;
    }
    w->job_count = kept;
    int64_t wait_us = send_all(w);
    bool has_flights = false;
    for (const job *it = w->jobs; it < w->jobs + w->job_count; it++) {
        has_flights |= !it->is_held;
        wait_us = it->is_held ? wait_us : SM_MIN(wait_us, it->due_us - w->now_us);
    }
    bool has_changed = w->result.records != before;
    if (w->job_count && !has_flights)
        wait_us = SM_MIN(wait_us, has_changed ? 0 : 2 * SM_US_PER_MS);
    if (!sm_scheduler_is_idle(&w->scheduler))
        w->now_us += wait_us;
}

result simulate(const server *site, int64_t concurrency)
{
    const int64_t start_us = SM_US_PER_S;
    world *w = calloc(1, sizeof *w);
    cr_assert(w);
    w->site = site;
    w->now_us = start_us;
    w->random = site->seed;
    w->tokens = site->burst + 1;
    w->health = sm_health_new();
    sm_config config = {.concurrency = concurrency};
    sm_scheduler_init(&w->scheduler, &config, "/tmp");

    add(w, 0, SM_ENTRY_PAGE, 0);
    while (!sm_scheduler_is_idle(&w->scheduler) && !w->result.gave_up) {
        step(w);
        cr_assert_lt(w->now_us, 86400 * SM_US_PER_S, "seed %lu: the crawl stalls", site->seed);
    }
    result outcome = w->result;
    outcome.elapsed_us = w->now_us - start_us;
    sm_scheduler_deinit(&w->scheduler);
    sm_health_free(w->health);
    free(w);
    return outcome;
}
