#include "check/judge.h"

#include "base/error.h"

enum {
    LOWEST_STATUS = 100,
    STATUS_OF_BOT_WALL = 999
};

static bool accept_range(sm_judge *judge, sm_str range)
{
    uint64_t low = 0;
    uint64_t high = 0;
    sm_str first = sm_str_cut(&range, '-');
    if (!sm_str_to_u64(sm_str_trim(first), &low) ||
        !sm_str_to_u64(sm_str_trim(range.ptr ? range : first), &high) || low < LOWEST_STATUS ||
        high < low || high >= SM_STATUS_COUNT)
        return false;
    for (uint64_t status = low; status <= high; status++)
        judge->accepted[status] = true;
    return true;
}

static sm_status read_accepted(sm_judge *judge, sm_list accept, sm_error *error)
{
    for (size_t i = 0; i < accept.count; i++) {
        for (sm_str rest = sm_str_of(accept.items[i]); rest.ptr;) {
            if (!accept_range(judge, sm_str_cut(&rest, ',')))
                return sm_fail(error, SM_ERR_USAGE,
                               "--accept takes statuses such as 403 or 404,500-599, not '%s'",
                               accept.items[i]);
        }
    }
    return SM_OK;
}

sm_status sm_judge_init(sm_judge *judge, sm_ledger *ledger, const sm_config *config, sm_list accept,
                        sm_error *error)
{
    *judge = (sm_judge){.ledger = ledger, .checks_fragments = config->fragments};
    sm_status status = read_accepted(judge, accept, error);
    if (status == SM_OK)
        status =
            sm_patterns_init(&judge->ignored, config->exclude, 0, "--ignore", &judge->arena, error);
    if (status == SM_OK)
        status = sm_mounts_init(&judge->mounts, config->mounts, &judge->arena, error);
    if (status == SM_OK)
        status = sm_scope_new(config, &judge->scope, error);
    if (status != SM_OK)
        return status;
    judge->view = sm_scope_view_new(judge->scope);
    judge->match = pcre2_match_data_create(1, NULL);
    return judge->view && judge->match ? SM_OK : sm_fail_memory(error);
}

void sm_judge_deinit(sm_judge *judge)
{
    pcre2_match_data_free(judge->match);
    sm_patterns_deinit(&judge->ignored);
    sm_scope_view_free(judge->view);
    sm_scope_free(judge->scope);
    sm_arena_deinit(&judge->arena);
    sm_arena_deinit(&judge->scratch);
}

bool sm_judge_ignores(sm_judge *judge, sm_str url)
{
    return sm_patterns_match_any(&judge->ignored, sm_url_without_made_up_origin(url), judge->match);
}

static bool is_success(const sm_fate *fate)
{
    return fate->status / 100 == 2;
}

static bool has_error(const sm_fate *fate)
{
    return fate->error_kind != SM_NOT_INTERNED;
}

bool sm_judge_is_plainly_fine(sm_judge *judge, uint32_t target, sm_str fragment)
{
    const sm_fate *fate = sm_ledger_fate(judge->ledger, target);
    return is_success(fate) && !has_error(fate) &&
           (!judge->checks_fragments || sm_ledger_has_fragment(judge->ledger, fate, fragment));
}

static sm_ruling rule(sm_link_verdict verdict, const char *reason)
{
    return (sm_ruling){.verdict = verdict, .reason = sm_str_of(reason)};
}

static bool is_foreign(sm_judge *judge, uint32_t number)
{
    sm_url url;
    return sm_url_split(sm_interner_text(&judge->ledger->urls, number), &url) &&
           (!sm_scope_is_internal(judge->view, &url) || sm_mounts_leave_out(&judge->mounts, &url));
}

/* A record has the text as written for an invalid URL, and any other reads as itself. */
static bool is_invalid(sm_judge *judge, uint32_t number)
{
    sm_str text = sm_interner_text(&judge->ledger->urls, number);
    sm_resolved resolved;
    sm_arena_reset(&judge->scratch);
    sm_url_kind kind = sm_url_resolve(text, NULL, NULL, &judge->scratch, &resolved);
    judge->failed |= judge->scratch.failed;
    return kind != SM_URL_HTTP || !sm_str_equal(resolved.url.text, text);
}

static sm_ruling judge_skip(sm_skip_reason reason)
{
    switch (reason) {
    case SM_SKIP_ROBOTS:
        return rule(SM_IS_UNVERIFIED, "robots.txt forbids it or cannot be read");
    case SM_SKIP_TRAP:
        return rule(SM_IS_UNVERIFIED, "it looks like part of an endless series");
    case SM_SKIP_ACTION:
        return rule(SM_IS_UNVERIFIED, "it looks like an action, such as logging out");
    default:
        return rule(SM_IS_UNCHECKED, NULL);
    }
}

static bool failed_by(const sm_judge *judge, const sm_fate *fate, const char *kind)
{
    return sm_str_equal(sm_interner_text(&judge->ledger->texts, fate->error_kind), sm_str_of(kind));
}

/* A failure that is about us, or about the moment, rather than about the link. */
static bool proves_nothing(const sm_judge *judge, const sm_fate *fate, bool foreign)
{
    int status = fate->status;
    if (status == 429 || status == STATUS_OF_BOT_WALL || failed_by(judge, fate, "challenge") ||
        failed_by(judge, fate, "blocked") || failed_by(judge, fate, "deferred") ||
        failed_by(judge, fate, "too_large"))
        return true;
    bool wants_credentials = status == 401 || status == 403 || status == 407;
    /* Firewalls turn robots away with the first two, and the law some countries with the third. */
    bool refuses_us = status == 406 || status == 418 || status == 451;
    bool timed_out = failed_by(judge, fate, "timeout") || status == 408 || status == 504 ||
                     status == 522 || status == 524;
    return foreign && (wants_credentials || refuses_us || timed_out || status == 503);
}

/* Generators leave a refresh where a page has moved, mostly with a script to pass fragments on. */
static bool may_have_moved_on(sm_ledger *ledger, const sm_fate *page, sm_str fragment)
{
    for (int hops = 0; hops < SM_MAX_REDIRECT_HOPS && page->redirect != SM_NOT_INTERNED; hops++) {
        page = sm_ledger_fate(ledger, page->redirect);
        if (!page->recorded || sm_ledger_has_fragment(ledger, page, fragment))
            return true;
    }
    return false;
}

static sm_ruling judge_fragment(sm_judge *judge, uint32_t number, sm_str fragment)
{
    sm_ledger *ledger = judge->ledger;
    const sm_fate *page = sm_ledger_fate(ledger, number);
    if (!judge->checks_fragments || !page->is_html || !is_success(page) ||
        sm_ledger_has_fragment(ledger, page, fragment))
        return rule(SM_IS_FINE, NULL);
    /* Code forges prefix the anchors in what users write, and a script makes up for it. */
    if (is_foreign(judge, number) &&
        sm_ledger_has_anchor(ledger, page, SM_STR("user-content-"), fragment))
        return rule(SM_IS_FINE, NULL);

    sm_ruling ruling = rule(SM_IS_BROKEN, "the page has no such anchor");
    if (has_error(page))
        ruling = rule(SM_IS_UNVERIFIED, "the page could not be read to its end");
    else if (fragment.ptr[0] == '/' || fragment.ptr[0] == '!')
        ruling = rule(SM_IS_UNVERIFIED, "the fragment is a route for a script");
    else if (may_have_moved_on(ledger, page, fragment))
        ruling = rule(SM_IS_UNVERIFIED, "the page refreshes, and only a script keeps the fragment");
    ruling.is_about_fragment = true;
    return ruling;
}

static sm_ruling judge_end(sm_judge *judge, uint32_t number, sm_str fragment)
{
    const sm_fate *fate = sm_ledger_fate(judge->ledger, number);
    if (!fate->recorded)
        return judge_skip(fate->skip);
    if (!is_success(fate) && fate->status < SM_STATUS_COUNT && judge->accepted[fate->status])
        return rule(SM_IS_FINE, NULL);
    if (!has_error(fate) && sm_status_is_redirect(fate->status))
        return rule(SM_IS_BROKEN, "a redirect with no Location");

    bool foreign = is_foreign(judge, number);
    /* Another site's page is there, even if reading it for its anchors then failed. */
    bool is_there = foreign && is_success(fate) && !failed_by(judge, fate, "challenge");
    if (!has_error(fate) || is_there)
        return judge_fragment(judge, number, fragment);
    return (sm_ruling){
        .verdict = proves_nothing(judge, fate, foreign) ? SM_IS_UNVERIFIED : SM_IS_BROKEN,
        .reason = sm_interner_text(&judge->ledger->texts, fate->error_message),
    };
}

static bool leads_on(const sm_fate *fate)
{
    return fate->recorded && !has_error(fate) && !is_success(fate) &&
           fate->redirect != SM_NOT_INTERNED;
}

sm_ruling sm_judge_link(sm_judge *judge, uint32_t target, sm_str fragment)
{
    const sm_ledger *ledger = judge->ledger;
    const sm_fate *fate = sm_ledger_fate(ledger, target);
    uint32_t end = target;
    int hops = 0;
    for (; leads_on(fate) && hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        /* As in a browser, a redirect keeps the link's fragment unless it has one of its own. */
        if (fragment.ptr && fate->redirect_fragment != SM_NOT_INTERNED)
            fragment = sm_interner_text(&ledger->texts, fate->redirect_fragment);
        end = fate->redirect;
        fate = sm_ledger_fate(ledger, end);
    }

    sm_ruling ruling;
    if (hops > SM_MAX_REDIRECT_HOPS)
        ruling = rule(SM_IS_BROKEN, "too many redirects in a row");
    else if (hops == 0 && !fate->recorded && is_invalid(judge, target))
        ruling = rule(SM_IS_BROKEN, "not a valid URL");
    else
        ruling = judge_end(judge, end, fragment);
    ruling.end = end;
    return ruling;
}
