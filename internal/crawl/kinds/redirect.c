#include "crawl/kinds/redirect.h"

#include "base/error.h"
#include "base/pack.h"
#include "config/private.h"
#include "crawl/core/admit.h"
#include "crawl/core/lines.h"
#include "crawl/core/worker.h"
#include "crawl/kinds/cookies.h"
#include "parse/url/route.h"
#include "store/record/decode.h"
#include "store/record/encode.h"

/*
 * Redirect chains. A hop's record travels with the entry for its target and is written when the
 * chain ends, because a chain that sets a cookie has the URL at its start requested again.
 */
typedef struct chain_hop {
    sm_str url;
    sm_str found_on;
    uint32_t depth;
    bool set_cookie;
    bool may_be_gate; /* see sm_evidence */
    bool is_second_try;
    sm_str record; /* as JSON */
} chain_hop;

static void add_hop(sm_buf *chain, const chain_hop *hop)
{
    sm_pack_str(chain, hop->url);
    sm_pack_str(chain, hop->found_on);
    sm_pack_number(chain, hop->depth);
    sm_pack_number(chain, hop->set_cookie);
    sm_pack_number(chain, hop->may_be_gate);
    sm_pack_number(chain, hop->is_second_try);
    sm_pack_str(chain, hop->record);
}

/* Removes the first hop from `chain`, into which its slices point. False at the end. */
static bool next_hop(sm_str *chain, chain_hop *hop)
{
    sm_unpacker from = {.rest = *chain};
    hop->url = sm_unpack_str(&from);
    hop->found_on = sm_unpack_str(&from);
    hop->depth = (uint32_t)sm_unpack_number(&from);
    hop->set_cookie = sm_unpack_number(&from);
    hop->may_be_gate = sm_unpack_number(&from);
    hop->is_second_try = sm_unpack_number(&from);
    hop->record = sm_unpack_str(&from);
    *chain = from.rest;
    return !from.failed;
}

static sm_status write_hop(void *worker, sm_record *record, sm_error *error)
{
    return sm_lines_write_page(worker, &record->page, error);
}

/* Writes the record of each hop. */
static sm_status write_chain(sm_worker *worker, sm_str chain, sm_error *error)
{
    sm_status status = SM_OK;
    if (chain.len && !worker->hop_decoder)
        status = sm_record_decoder_new(SM_RECORD_PAGE, "a queued redirect", write_hop, worker,
                                       &worker->hop_decoder, error);
    for (chain_hop hop; status == SM_OK && chain.len && next_hop(&chain, &hop);)
        status = sm_record_decoder_feed(worker->hop_decoder, hop.record, error);
    return status;
}

/* The chain so far, the present hop included, as it bears on one target. */
typedef struct chain_facts {
    bool set_cookie;
    bool comes_back;
    chain_hop visited; /* the hop that it comes back to */
} chain_facts;

static void note_hop(chain_facts *facts, const chain_hop *hop, sm_str target)
{
    facts->set_cookie |= hop->set_cookie;
    if (sm_str_equal(hop->url, target)) {
        facts->comes_back = true;
        facts->visited = *hop;
    }
}

static chain_facts facts_of_chain(sm_str chain, const chain_hop *last, sm_str target)
{
    chain_facts facts = {0};
    for (chain_hop hop; next_hop(&chain, &hop);)
        note_hop(&facts, &hop, target);
    note_hop(&facts, last, target);
    return facts;
}

static bool deserves_second_try(const chain_facts *facts)
{
    return facts->comes_back && facts->set_cookie && !facts->visited.is_second_try;
}

static sm_status plan_second_try(sm_job *job, const chain_hop *first_try, sm_entry *entry,
                                 sm_error *error)
{
    *entry = (sm_entry){
        .url = first_try->url,
        .found_on = first_try->found_on,
        .depth = first_try->depth,
        .flags = SM_ENTRY_AGAIN | (job->entry->flags & SM_ENTRY_START),
    };
    sm_url url;
    sm_url_split(entry->url, &url);
    if ((entry->flags & SM_ENTRY_START) || sm_scope_is_internal(job->worker->scope, &url))
        return sm_cookies_note_source(job, &url, error);
    entry->kind = SM_ENTRY_FOREIGN;
    return SM_OK;
}

/* A gate need not send the page back: one that was given a cookie on the way is asked for again. */
sm_status sm_redirect_end_chain(sm_job *job, sm_error *error)
{
    sm_str rest = job->entry->chain;
    chain_hop first;
    bool met_gate = rest.len && next_hop(&rest, &first) && first.may_be_gate &&
                    !first.is_second_try &&
                    !(job->entry->flags & (SM_ENTRY_START | SM_ENTRY_AGAIN)) &&
                    (job->evidence.has_new_cookie ||
                     (!first.set_cookie && facts_of_chain(rest, &first, SM_ABSENT).set_cookie));
    if (!met_gate)
        return write_chain(job->worker, job->entry->chain, error);
    sm_entry entry;
    sm_status status = plan_second_try(job, &first, &entry, error);
    sm_admit(job->worker, &entry);
    return status == SM_OK ? write_chain(job->worker, rest, error) : status;
}

/* Writes every record of the chain, and ends the job. */
static sm_status end_with(sm_job *job, sm_page *last, sm_error *error)
{
    sm_status status = write_chain(job->worker, job->entry->chain, error);
    if (status == SM_OK)
        status = sm_lines_write_page(job->worker, last, error);
    return status == SM_OK ? sm_job_complete(job, error) : status;
}

static sm_status fail_with(sm_job *job, sm_page *last, const char *kind, const char *message,
                           sm_error *error)
{
    last->error_kind = sm_str_of(kind);
    last->error_message = sm_str_of(message);
    if (job->entry->flags & SM_ENTRY_START)
        sm_crawl_note_start_trouble(job->worker->crawl, last->url, last->error_message);
    return end_with(job, last, error);
}

/* Hands the chain to `next`, less any hop at that URL, whose record the new one replaces. */
static sm_status extend_chain(sm_job *job, chain_hop last, const sm_page *page, sm_entry next,
                              sm_error *error)
{
    SM_SCOPED(sm_buf) record = {0};
    sm_record_add(&record, page);
    last.record = sm_buf_str(&record);
    SM_SCOPED(sm_buf) chain = {0};
    sm_str rest = job->entry->chain;
    for (chain_hop hop; next_hop(&rest, &hop);) {
        if (!sm_str_equal(hop.url, next.url))
            add_hop(&chain, &hop);
    }
    if (!sm_str_equal(last.url, next.url))
        add_hop(&chain, &last);
    next.chain = sm_buf_str(&chain);
    next.hops = job->entry->hops + 1;
    sm_admit(job->worker, &next);
    return chain.failed || record.failed ? sm_fail_memory(error) : sm_job_complete(job, error);
}

static sm_status try_again(sm_job *job, const chain_hop *last, const sm_page *page,
                           const chain_hop *first_try, sm_error *error)
{
    sm_entry entry;
    sm_status status = plan_second_try(job, first_try, &entry, error);
    return status == SM_OK ? extend_chain(job, *last, page, entry, error) : status;
}

static sm_status go_on(sm_job *job, const chain_hop *hop, sm_page *page, sm_error *error)
{
    sm_entry entry = {0};
    bool from_start = job->entry->flags & SM_ENTRY_START;
    bool followed = sm_admit_plan_redirect(job->worker, page, from_start, &entry);
    entry.expects = job->entry->expects;
    entry.flags |= job->entry->flags & SM_ENTRY_DOUBTFUL;
    if (followed && entry.skip == SM_SKIP_NONE)
        return extend_chain(job, *hop, page, entry, error);
    if (followed)
        sm_admit(job->worker, &entry);
    return end_with(job, page, error);
}

/* A site may insist on what a rewrite removes. It then gets its way, rather than a false loop. */
static sm_str choose_target(sm_job *job, const chain_hop *hop, sm_resolved target)
{
    sm_str as_sent = target.url.text;
    sm_scope_rewrite(job->worker->scope, &target, &job->worker->arena);
    /* As in a browser, a Location with no fragment keeps the one that was asked for. */
    bool keeps_route = !job->rendering && sm_url_has_route(job->entry->url);
    if (keeps_route && !target.fragment.ptr)
        target.fragment = sm_str_drop(job->entry->url, job->url.text.len + 1);
    if ((job->rendering || keeps_route) && ((job->entry->flags & SM_ENTRY_START) ||
                                            sm_scope_is_internal(job->worker->scope, &target.url)))
        sm_url_adopt_route(&target, &job->worker->arena);
    chain_facts facts = facts_of_chain(job->entry->chain, hop, target.url.text);
    sm_redirects *recent = &job->worker->crawl->redirects;
    bool loops = facts.comes_back ? !deserves_second_try(&facts)
                                  : sm_redirects_lead_to(recent, target.url.text, hop->url);
    return loops ? as_sent : target.url.text;
}

sm_status sm_redirect_follow(sm_job *job, const sm_response *response, sm_page *page,
                             sm_error *error)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_resolved target;
    sm_url_kind kind = sm_job_locate(job, response, &job->worker->arena, &target);
    if (kind == SM_URL_INVALID)
        return fail_with(job, page, "bad_redirect", "the Location is not a valid URL", error);
    if (response->sets_cookie && job->entry->chain.len)
        sm_cookies_note_gate(job, false, true);

    chain_hop hop = {
        .url = page->url,
        .found_on = page->found_on,
        .depth = page->depth,
        .set_cookie = response->sets_cookie,
        .may_be_gate = sm_evidence_of(response, page->url, 0).may_be_gate,
        .is_second_try = job->entry->flags & SM_ENTRY_AGAIN,
    };
    page->redirect = kind == SM_URL_HTTP ? choose_target(job, &hop, target) : target.url.text;
    sm_reference *location = sm_arena_alloc(&job->worker->arena, 1, sizeof *location);
    if (location && target.fragment.ptr && !sm_url_has_route(page->redirect) && !job->rendering &&
        sm_private(crawl->config)->record_references) {
        *location = (sm_reference){page->redirect, target.fragment, .text = SM_STR("")};
        page->references = location;
        page->reference_count = 1;
        page->extras |= SM_EXTRA_REFERENCES;
    }

    sm_status status = sm_admit_visit(job->worker, &(sm_link_source){.page = page}, false, error);
    if (status != SM_OK)
        return status;
    sm_redirect_loop loop = sm_redirects_note(&crawl->redirects, page, hop.set_cookie);
    chain_facts facts = facts_of_chain(job->entry->chain, &hop, page->redirect);
    bool too_long = job->entry->hops >= SM_MAX_REDIRECT_HOPS;
    if (deserves_second_try(&facts) && !too_long)
        return try_again(job, &hop, page, &facts.visited, error);
    if (!facts.comes_back && loop == SM_REDIRECT_LOOP_WITH_COOKIE && !hop.is_second_try)
        return try_again(job, &hop, page, &hop, error);
    if (facts.comes_back || loop != SM_REDIRECT_LOOP_NONE)
        return fail_with(job, page, "redirect_loop", "the redirects go round in a circle", error);
    if (too_long)
        return fail_with(job, page, "redirect_limit", "too many redirects in a row", error);
    return go_on(job, &hop, page, error);
}
