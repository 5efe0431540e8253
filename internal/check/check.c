/* A check while its crawl runs: a writer that keeps what the verdicts will need. */
#include <stdlib.h>

#include "base/error.h"
#include "check/formats.h"
#include "config/private.h"

sm_status sm_check_new(const sm_config *config, const sm_check_options *options, sm_check **out,
                       sm_error *error)
{
    *out = NULL;
    sm_check *check = calloc(1, sizeof *check);
    if (!check)
        return sm_fail_memory(error);
    check->config = config;
    check->options = options;
    check->first_start = SM_NO_URL;
    sm_status status = sm_verifier_init(&check->verifier, config, options->accept, error);
    if (status == SM_OK)
        status = sm_baseline_check(options->baseline, error);
    if (status == SM_OK && !(check->format = sm_check_choose_format(options)))
        status = sm_fail(error, SM_ERR_USAGE, "a check has no format '%s'", options->format);
    if (status == SM_OK)
        *out = check;
    else
        sm_check_free(check);
    return status;
}

void sm_check_free(sm_check *check)
{
    if (!check)
        return;
    sm_output_deinit(&check->output);
    sm_verifier_deinit(&check->verifier);
    sm_spool_deinit(&check->pending);
    sm_spill_deinit(&check->spill);
    sm_baseline_deinit(&check->baseline);
    sm_buf_deinit(&check->problems);
    sm_buf_deinit(&check->places);
    sm_buf_deinit(&check->notes);
    sm_arena_deinit(&check->arena);
    free(check);
}

/* The output is opened now, so that a bad path does not cost a whole crawl. */
static sm_status on_start(void *self, const sm_crawl_info *info, sm_error *error)
{
    sm_check *check = self;
    check->spill.dir = info->dir;
    if (!check->options->output || check->format->needs_complete_check)
        return SM_OK;
    sm_list sources = {&info->dir, info->dir ? 1 : 0};
    return sm_output_open(&check->output, check->options->output, sources, error);
}

static uint32_t number_of(sm_check *check, sm_str url)
{
    return sm_url_table_add(&check->verifier.results.urls, url);
}

static sm_status add_link(sm_check *check, const sm_pending_link *link, sm_error *error)
{
    if (sm_url_results_has_failed(&check->verifier.results))
        return sm_fail_memory(error);
    if (sm_private(check->config)->redirect_rows.count ||
        sm_verifier_knows_fine(&check->verifier, link))
        return SM_OK;
    return sm_check_add_pending(check, link, error);
}

/* A start URL is verified even if nothing links to it. */
static sm_status add_if_start(sm_check *check, uint32_t url, sm_str found_on, sm_error *error)
{
    if (found_on.ptr)
        return sm_url_results_has_failed(&check->verifier.results) ? sm_fail_memory(error) : SM_OK;
    return add_link(check, &(sm_pending_link){.target = url, .page = SM_NO_URL}, error);
}

static sm_status on_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    sm_check *check = self;
    bool fragments = check->config->fragments;
    uint32_t number = sm_url_results_add_page(&check->verifier.results, page, fragments);
    check->result.checked++;
    sm_status status = add_if_start(check, number, page->found_on, error);

    sm_pending_link link = {.page = number};
    for (size_t i = 0; status == SM_OK && !page->redirect.ptr && i < page->reference_count; i++) {
        const sm_reference *reference = &page->references[i];
        link.target = number_of(check, reference->url);
        link.line = reference->line;
        link.fragment = fragments ? reference->fragment : SM_ABSENT;
        link.text = reference->text;
        link.expects = reference->expects;
        /* Inline SVG may name an element of its own page, such as an icon or a gradient. */
        if (link.target == number && reference->fragment.ptr)
            link.expects = SM_RESOURCE_ANY;
        status = add_link(check, &link, error);
        if (status == SM_OK && link.target != number)
            sm_url_results_get(&check->verifier.results, link.target)->link_count++;
    }
    return status;
}

static sm_status on_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_check *check = self;
    return add_if_start(check, sm_url_results_add_skip(&check->verifier.results, skip),
                        skip->found_on, error);
}

static sm_status on_seed(void *self, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    sm_check *check = self;
    if (seed->kind == SM_SEED_ENTRY) {
        sm_pending_link link = {.target = number_of(check, seed->url)};
        link.page = number_of(check, seed->found_on);
        return add_link(check, &link, error);
    }
    if (seed->kind == SM_SEED_START && check->first_start == SM_NO_URL)
        check->first_start = number_of(check, seed->url);

    sm_url url;
    bool adds_site = seed->kind == SM_SEED_START || seed->kind == SM_SEED_HOST;
    if (!adds_site || !sm_url_split(seed->url, &url))
        return SM_OK;
    return sm_scope_add_site(check->verifier.scope, &url, false, NULL, error);
}

static sm_status on_finish(void *self, const sm_stats *stats, sm_error *error)
{
    sm_check *check = self;
    check->result.ending = stats->ending;
    if (stats->ending != SM_END_COMPLETE)
        check->result.why_incomplete = sm_why_incomplete(stats->ending);
    sm_status status = sm_url_results_has_failed(&check->verifier.results)
                           ? sm_fail_memory(error)
                           : sm_check_find_problems(check, error);
    check->has_result = status == SM_OK;
    return status;
}

sm_writer sm_check_writer(sm_check *check)
{
    static const sm_writer_ops ops = {
        .start = on_start,
        .page = on_page,
        .skip = on_skip,
        .seed = on_seed,
        .finish = on_finish,
    };
    return (sm_writer){&ops, check};
}

const sm_check_result *sm_check_result_of(const sm_check *check)
{
    return check->has_result ? &check->result : NULL;
}
