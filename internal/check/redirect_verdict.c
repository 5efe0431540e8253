/* The verdict on one row of the table. */
#include "check/formats.h"
#include "check/redirect_table.h"

/* As the engine names it, so after --map and --rewrite. A fragment stays. */
static sm_str normalise(sm_verifier *verifier, sm_str text, sm_arena *arena)
{
    SM_SCOPED(sm_arena) scratch = {0};
    sm_resolved resolved;
    sm_str name = text;
    if (sm_url_resolve(text, NULL, NULL, &scratch, &resolved) == SM_URL_HTTP) {
        sm_scope_rewrite(verifier->view, &resolved, &scratch);
        name = resolved.url.text;
        if (resolved.fragment.ptr)
            name = sm_arena_printf(&scratch, "%.*s#%.*s", SM_STR_ARG(name),
                                   SM_STR_ARG(resolved.fragment));
    }
    arena->failed |= scratch.failed;
    return sm_arena_copy_unless_same(arena, name, text);
}

/* Servers and spreadsheets differ in what they escape. */
static bool are_equivalent(sm_verifier *verifier, sm_str a, sm_str b)
{
    sm_buf *both = &verifier->results.scratch;
    both->len = 0;
    sm_url_percent_decode(a, both);
    size_t len = both->len;
    sm_url_percent_decode(b, both);
    return sm_str_equal(sm_str_take(sm_buf_str(both), len), sm_str_drop(sm_buf_str(both), len));
}

/* To a search engine, a refresh with no delay is one more permanent redirect. */
static sm_link_result follow(sm_verifier *verifier, uint32_t url)
{
    for (int hops = 0, temporary = 0;; hops++) {
        sm_link_result outcome = sm_verify_link(verifier, &(sm_pending_link){.target = url});
        hops = outcome.hops += hops;
        temporary = outcome.temporary_status = temporary ? temporary : outcome.temporary_status;
        const sm_url_result *end = sm_url_results_get(&verifier->results, outcome.end);
        if (outcome.verdict != SM_IS_FINE || !end->refreshes_at_once)
            return outcome;
        if (hops >= SM_MAX_REDIRECT_HOPS) {
            outcome.verdict = SM_IS_BROKEN;
            outcome.reason = SM_STR("too many redirects in a row");
            return outcome;
        }
        url = end->redirect;
    }
}

/* For redirects that end in no error. An end that is unverified can only be the wrong one. */
static sm_redirect_verdict find_fault(sm_verifier *verifier, const sm_link_result *outcome,
                                      const sm_redirect_row *row, sm_buf *reason)
{
    sm_str fragment = row->expected;
    sm_str expected = sm_str_cut(&fragment, '#');
    if (expected.len &&
        (!are_equivalent(verifier, expected, row->end) ||
         (fragment.ptr && !are_equivalent(verifier, fragment, outcome->fragment)))) {
        sm_buf_printf(reason, "wrong target: expected %.*s%s",
                      SM_STR_ARG(sm_check_shown_url(row->expected)),
                      row->hops ? "" : ", but there is no redirect");
        return SM_REDIRECT_WRONG_TARGET;
    }
    if (outcome->verdict != SM_IS_FINE)
        return SM_REDIRECT_UNVERIFIED;
    if (outcome->temporary_status) {
        sm_buf_printf(reason, "temporary: HTTP status %d", outcome->temporary_status);
        return SM_REDIRECT_TEMPORARY;
    }
    if (row->hops > 1) {
        sm_buf_printf(reason, "a chain of %d redirects", row->hops);
        return SM_REDIRECT_CHAIN;
    }
    const sm_url_result *end = sm_url_results_get(&verifier->results, outcome->end);
    if (end->is_indexable)
        return SM_REDIRECT_OK;
    sm_buf_add_text(reason, "not indexable: noindex, or a canonical link to another URL");
    return SM_REDIRECT_NOT_INDEXABLE;
}

sm_link_result sm_verify_redirect_row(sm_verifier *verifier, const char *item, sm_arena *arena,
                                      sm_redirect_row *row)
{
    sm_str rest = sm_str_of(item);
    uint64_t line = 0;
    sm_str_to_u64(sm_str_cut(&rest, ' '), &line);
    *row = (sm_redirect_row){.line = (uint32_t)line, .verdict = SM_REDIRECT_UNVERIFIED};
    row->url = normalise(verifier, sm_str_cut(&rest, ' '), arena);
    row->expected = rest.len ? normalise(verifier, rest, arena) : SM_ABSENT;

    uint32_t url = sm_url_table_find(&verifier->results.urls, row->url);
    if (url == SM_NO_URL)
        return (sm_link_result){.verdict = SM_IS_UNCHECKED, .end = SM_NO_URL};
    sm_link_result outcome = follow(verifier, url);
    row->end = sm_url_table_url(&verifier->results.urls, outcome.end);
    row->status = sm_url_results_get(&verifier->results, outcome.end)->status;
    row->hops = outcome.hops;

    uint64_t expected_status = 0;
    if (sm_str_to_u64(row->expected, &expected_status) &&
        expected_status == (uint64_t)row->status) {
        outcome = (sm_link_result){.verdict = SM_IS_FINE, .end = outcome.end};
        row->verdict = SM_REDIRECT_OK;
    } else if (outcome.verdict == SM_IS_BROKEN) {
        row->verdict = SM_REDIRECT_BROKEN;
    } else if (outcome.verdict == SM_IS_FINE || outcome.hops) {
        sm_buf reason = {0};
        row->verdict = find_fault(verifier, &outcome, row, &reason);
        if (row->verdict != SM_REDIRECT_OK && row->verdict != SM_REDIRECT_UNVERIFIED) {
            outcome.verdict = SM_IS_BROKEN;
            outcome.reason = sm_arena_adopt(arena, &reason);
        }
    }
    row->reason = outcome.reason;
    return outcome;
}

const char *sm_redirect_verdict_name(sm_redirect_verdict verdict)
{
    static const char *const names[] = {
        [SM_REDIRECT_OK] = "ok",
        [SM_REDIRECT_BROKEN] = "broken",
        [SM_REDIRECT_WRONG_TARGET] = "wrong_target",
        [SM_REDIRECT_TEMPORARY] = "temporary",
        [SM_REDIRECT_CHAIN] = "chain",
        [SM_REDIRECT_NOT_INDEXABLE] = "not_indexable",
        [SM_REDIRECT_UNVERIFIED] = "unverified",
    };
    return names[verdict];
}
