#include "check/verdict.h"

#include "base/error.h"
#include "config/private.h"

enum {
    LOWEST_STATUS = 100,
    STATUS_OF_BOT_REFUSAL = 999
};

static bool accept_range(sm_verifier *self, sm_str range)
{
    uint64_t low = 0;
    uint64_t high = 0;
    sm_str first = sm_str_cut(&range, '-');
    if (!sm_str_to_u64(sm_str_trim(first), &low) ||
        !sm_str_to_u64(sm_str_trim(range.ptr ? range : first), &high) || low < LOWEST_STATUS ||
        high < low || high >= SM_STATUS_COUNT)
        return false;
    for (uint64_t status = low; status <= high; status++)
        self->accepted[status] = true;
    return true;
}

static sm_status read_accepted(sm_verifier *self, sm_list accept, sm_error *error)
{
    for (size_t i = 0; i < accept.count; i++) {
        for (sm_str rest = sm_str_of(accept.items[i]); rest.ptr;) {
            if (!accept_range(self, sm_str_cut(&rest, ',')))
                return sm_fail(error, SM_ERR_USAGE,
                               "--accept takes statuses such as 403 or 404,500-599, not '%s'",
                               accept.items[i]);
        }
    }
    return SM_OK;
}

sm_status sm_verifier_init(sm_verifier *self, const sm_config *config, sm_list accept,
                           sm_error *error)
{
    *self = (sm_verifier){0};
    sm_status status = sm_url_results_init(&self->results, error);
    if (status == SM_OK)
        status = read_accepted(self, accept, error);
    if (status == SM_OK)
        status =
            sm_patterns_init(&self->ignored, config->exclude, 0, "--ignore", &self->arena, error);
    if (status == SM_OK)
        status = sm_mounts_init(&self->mounts, sm_private(config)->mounts, &self->arena, error);
    if (status == SM_OK)
        status = sm_scope_new(config, &self->scope, error);
    if (status != SM_OK)
        return status;
    self->view = sm_scope_view_new(self->scope);
    self->match = pcre2_match_data_create(1, NULL);
    return self->view && self->match ? SM_OK : sm_fail_memory(error);
}

void sm_verifier_deinit(sm_verifier *self)
{
    sm_url_results_deinit(&self->results);
    pcre2_match_data_free(self->match);
    sm_patterns_deinit(&self->ignored);
    sm_scope_view_free(self->view);
    sm_scope_free(self->scope);
    sm_arena_deinit(&self->arena);
    sm_arena_deinit(&self->scratch);
}

bool sm_verifier_ignores(sm_verifier *self, sm_str url)
{
    return sm_patterns_match_any(&self->ignored, sm_url_without_made_up_origin(url), self->match);
}

static bool is_success(const sm_url_result *result)
{
    return result->status / 100 == 2;
}

static bool has_error(const sm_url_result *result)
{
    return result->error_kind != SM_NOT_INTERNED;
}

/* Why a 2xx reply is still of no use to the link, or NULL. */
static const char *wrong_kind(const sm_url_result *result, const sm_pending_link *link)
{
    static const char *const reasons[SM_RESOURCE_COUNT] = {
        [SM_RESOURCE_STYLE] = "a page in place of a style sheet",
        [SM_RESOURCE_SCRIPT] = "a page in place of a script",
        [SM_RESOURCE_IMAGE] = "a page in place of an image",
        [SM_RESOURCE_MEDIA] = "a page in place of a font or media file",
        [SM_RESOURCE_FEED] = "a page in place of a feed",
        [SM_RESOURCE_MANIFEST] = "a page in place of a manifest",
    };
    if (result->is_page && reasons[link->expects])
        return reasons[link->expects];
    return result->is_unknown_route ? "its scripts show \"not found\"" : NULL;
}

bool sm_verifier_knows_fine(sm_verifier *self, const sm_pending_link *link)
{
    const sm_url_result *result = sm_url_results_get(&self->results, link->target);
    return is_success(result) && !has_error(result) && !wrong_kind(result, link) &&
           sm_url_results_has_fragment(&self->results, result, SM_ABSENT, link->fragment);
}

static sm_link_result verdict_of(sm_link_verdict verdict, const char *reason)
{
    return (sm_link_result){.verdict = verdict, .reason = sm_str_of(reason)};
}

bool sm_verifier_is_external(sm_verifier *self, uint32_t number)
{
    sm_url url;
    return sm_url_split(sm_url_table_url(&self->results.urls, number), &url) &&
           (!sm_scope_is_internal(self->view, &url) || sm_mounts_leave_out(&self->mounts, &url));
}

/* A record keeps an invalid URL as written. A valid one is normalised, so it resolves to itself. */
static bool is_invalid(sm_verifier *self, uint32_t number)
{
    sm_str text = sm_url_table_url(&self->results.urls, number);
    sm_resolved resolved;
    sm_arena_reset(&self->scratch);
    sm_url_kind kind = sm_url_resolve(text, NULL, NULL, &self->scratch, &resolved);
    self->failed |= self->scratch.failed;
    return kind != SM_URL_HTTP || !sm_str_equal(resolved.url.text, text);
}

static sm_link_result verify_skip(sm_skip_reason reason)
{
    switch (reason) {
    case SM_SKIP_ROBOTS:
        return verdict_of(SM_IS_UNVERIFIED, "robots.txt forbids it or cannot be read");
    case SM_SKIP_TRAP:
        return verdict_of(SM_IS_UNVERIFIED, "it looks like part of an endless series");
    case SM_SKIP_ACTION:
        return verdict_of(SM_IS_UNVERIFIED, "it looks like an action, such as logging out");
    default:
        return verdict_of(SM_IS_UNCHECKED, NULL);
    }
}

static bool failed_by(const sm_verifier *self, const sm_url_result *result, const char *kind)
{
    return sm_str_equal(sm_interner_text(&self->results.texts, result->error_kind),
                        sm_str_of(kind));
}

/* Whether the same request might succeed from a browser, or later. */
static bool is_inconclusive(const sm_verifier *self, const sm_url_result *result, bool external)
{
    int status = result->status;
    if (status == 429 || status == STATUS_OF_BOT_REFUSAL || failed_by(self, result, "challenge") ||
        failed_by(self, result, "blocked") || failed_by(self, result, "deferred") ||
        failed_by(self, result, "too_large"))
        return true;
    bool wants_credentials = status == 401 || status == 403 || status == 407;
    /* Firewalls send 400, 406 and 418 to robots, and 451 depends on the client's country. */
    bool refuses_client = status == 400 || status == 406 || status == 418 || status == 451;
    bool timed_out = failed_by(self, result, "timeout") || status == 408 || status == 504 ||
                     status == 522 || status == 524;
    return external && (wants_credentials || refuses_client || timed_out || status == 503);
}

/* Generators leave a refresh where a page has moved, mostly with a script to pass fragments on. */
static bool refresh_may_have_fragment(sm_url_results *results, const sm_url_result *page,
                                      sm_str fragment)
{
    for (int hops = 0; hops < SM_MAX_REDIRECT_HOPS && page->redirect != SM_NO_URL; hops++) {
        page = sm_url_results_get(results, page->redirect);
        if (!page->recorded || sm_url_results_has_fragment(results, page, SM_ABSENT, fragment))
            return true;
    }
    return false;
}

static sm_link_result verify_fragment(sm_verifier *self, uint32_t number, sm_str fragment)
{
    sm_url_results *results = &self->results;
    const sm_url_result *page = sm_url_results_get(results, number);
    if (!fragment.ptr || !page->is_html || !is_success(page) ||
        sm_url_results_has_fragment(results, page, SM_ABSENT, fragment))
        return verdict_of(SM_IS_FINE, NULL);
    /* GitHub and others prefix the anchors in users' text; a script adds that to the fragment. */
    if (sm_verifier_is_external(self, number) &&
        sm_url_results_has_fragment(results, page, SM_STR("user-content-"), fragment))
        return verdict_of(SM_IS_FINE, NULL);

    sm_link_result outcome = verdict_of(SM_IS_BROKEN, "the page has no such anchor");
    if (has_error(page))
        outcome = verdict_of(SM_IS_UNVERIFIED, "the page could not be read to its end");
    else if (fragment.ptr[0] == '/' || fragment.ptr[0] == '!')
        outcome = verdict_of(SM_IS_UNVERIFIED, "the fragment is a route for a script");
    else if (refresh_may_have_fragment(results, page, fragment))
        outcome = verdict_of(SM_IS_UNVERIFIED,
                             "the page refreshes, and only a script keeps the fragment");
    outcome.is_about_fragment = true;
    return outcome;
}

static sm_link_result verify_final_url(sm_verifier *self, uint32_t number,
                                       const sm_pending_link *link, sm_str fragment)
{
    const sm_url_result *result = sm_url_results_get(&self->results, number);
    if (!result->recorded)
        return verify_skip(result->skip);
    if (!is_success(result) && result->status < SM_STATUS_COUNT && self->accepted[result->status])
        return verdict_of(SM_IS_FINE, NULL);
    if (!has_error(result) && sm_status_is_redirect(result->status))
        return verdict_of(SM_IS_BROKEN, "a redirect with no Location");

    bool external = sm_verifier_is_external(self, number);
    /* Another site's 2xx page exists, even if reading its body for anchors failed. */
    bool exists = external && is_success(result) && !failed_by(self, result, "challenge");
    if (!has_error(result) || exists) {
        const char *reason = wrong_kind(result, link);
        return reason ? verdict_of(SM_IS_BROKEN, reason) : verify_fragment(self, number, fragment);
    }
    return (sm_link_result){
        .verdict = is_inconclusive(self, result, external) ? SM_IS_UNVERIFIED : SM_IS_BROKEN,
        .reason = sm_interner_text(&self->results.texts, result->error_message),
    };
}

static bool is_followed_redirect(const sm_url_result *result)
{
    return result->recorded && !has_error(result) && !is_success(result) &&
           result->redirect != SM_NO_URL;
}

sm_link_result sm_verify_link(sm_verifier *self, const sm_pending_link *link)
{
    uint32_t target = link->target;
    const sm_url_results *results = &self->results;
    const sm_url_result *result = sm_url_results_get(results, target);
    uint32_t end = target;
    int hops = 0;
    int temporary_status = 0;
    sm_str last_fragment = SM_ABSENT;
    for (; is_followed_redirect(result) && hops <= SM_MAX_REDIRECT_HOPS; hops++) {
        if (result->redirect_fragment != SM_NOT_INTERNED)
            last_fragment = sm_interner_text(&results->texts, result->redirect_fragment);
        if (!temporary_status && result->status != 301 && result->status != 308)
            temporary_status = result->status;
        end = result->redirect;
        result = sm_url_results_get(results, end);
    }

    /* As in a browser, a redirect keeps the link's fragment unless it has one of its own. */
    sm_str fragment = link->fragment.ptr && last_fragment.ptr ? last_fragment : link->fragment;
    sm_link_result outcome;
    if (sm_url_hides_email(sm_url_table_url(&self->results.urls, target)))
        outcome = verdict_of(SM_IS_FINE, NULL);
    else if (hops > SM_MAX_REDIRECT_HOPS)
        outcome = verdict_of(SM_IS_BROKEN, "too many redirects in a row");
    else if (hops == 0 && !result->recorded && is_invalid(self, target))
        outcome = verdict_of(SM_IS_BROKEN, "not a valid URL");
    else
        outcome = verify_final_url(self, end, link, fragment);
    outcome.end = end;
    outcome.hops = hops;
    outcome.temporary_status = temporary_status;
    outcome.fragment = last_fragment;
    return outcome;
}
