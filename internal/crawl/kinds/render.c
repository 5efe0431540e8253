#include "crawl/kinds/render.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/utf8.h"
#include "crawl/kinds/subrequest.h"
#include "page/predicates.h"
#include "page/shell.h"
#include "parse/url/route.h"

enum {
    /* A tab spends about half its time waiting, and takes about 100 MB. */
    TABS_PER_CORE = 2,
    MAX_TABS = 12,
};

static bool mode_is(const sm_config *config, const char *mode)
{
    return config->render && strcmp(config->render, mode) == 0;
}

sm_status sm_render_prepare(sm_crawl *crawl, size_t cores, sm_error *error)
{
    const sm_config *config = crawl->config;
    sm_renderer_setup setup = {
        .browser = config->browser,
        .user_agent = config->user_agent ? config->user_agent : SM_DEFAULT_USER_AGENT,
        .max_tabs = SM_MIN(cores * TABS_PER_CORE, MAX_TABS),
        .timeout_us = (int64_t)(SM_MIN(config->timeout_s, INT32_MAX) * SM_US_PER_S),
        .max_document_bytes = (size_t)config->max_body_bytes,
    };
    return mode_is(config, "never") ? SM_OK : sm_renderer_new(&setup, &crawl->renderer, error);
}

bool sm_render_is_needed(sm_job *job, const sm_response *response)
{
    const sm_page *page = &job->worker->page;
    if (!response->body.ptr || !page->content_hash.ptr || !sm_page_works(page) ||
        response->status == 204 || response->status == 205)
        return false;
    return mode_is(job->worker->crawl->config, "always") || sm_url_has_route(page->url) ||
           sm_page_is_shell(job->worker->reader, page);
}

static sm_status await_browser(sm_job *job, const sm_response *response, sm_error *error)
{
    /* Read first: a shortage of memory that spoilt the result is known before the page is done. */
    bool is_done = job->rendering->is_done;
    sm_status status = sm_subrequests_queue(job, error);
    if (status != SM_OK)
        return status;
    if (!is_done)
        return sm_job_wait(job, response, await_browser, error);
    return job->ops->finish(job, response, error);
}

/* The browser keeps no cookies between pages, and a file of a folder has no headers. */
static sm_str headers_for_browser(sm_job *job)
{
    const sm_response *response = &job->response;
    sm_buf headers = {0};
    sm_cookie_pool_add_headers(&job->worker->crawl->network.cookies, sm_url_host(&job->url),
                               &headers);
    if (!sm_response_header(response, SM_STR("content-type")).len)
        sm_buf_printf(&headers, "Content-Type: %s\n",
                      sm_type_is_xhtml(response->content_type) ? "application/xhtml+xml"
                      : sm_utf8_is_valid(response->body)       ? "text/html; charset=utf-8"
                                                               : "text/html");
    sm_buf_add(&headers, response->head);
    return sm_arena_adopt(&job->arena, &headers);
}

sm_status sm_render_start(sm_job *job, const sm_response *response, sm_error *error)
{
    sm_worker *worker = job->worker;
    sm_rendering *rendering = sm_arena_alloc(&job->arena, 1, sizeof *rendering);
    if (!rendering)
        return sm_fail_memory(error);
    job->rendering = rendering;
    worker->rendering_count++;
    if (!worker->crawl->renderer) {
        rendering->failure = SM_STR("--render is never; rendering takes " SM_BROWSER_PACKAGES);
        return job->ops->finish(job, response, error);
    }
    sm_status status = sm_job_wait(job, response, await_browser, error);
    if (status != SM_OK)
        return status;
    rendering->url = job->entry->url;
    rendering->reply = (sm_render_reply){200, headers_for_browser(job), job->response.body};
    return sm_job_lacked_memory(job)
               ? sm_fail_memory(error)
               : sm_renderer_submit(worker->crawl->renderer, rendering, error);
}

/* Without the queries, in which applications keep the state of a page. */
static bool is_same_page(sm_str a, sm_str b)
{
    sm_str document_a = sm_str_cut(&a, '#');
    sm_str document_b = sm_str_cut(&b, '#');
    return sm_str_equal(sm_str_cut(&document_a, '?'), sm_str_cut(&document_b, '?')) &&
           (a.ptr && b.ptr ? sm_str_equal(sm_str_cut(&a, '?'), sm_str_cut(&b, '?'))
                           : a.ptr == b.ptr);
}

sm_str sm_render_redirect(sm_job *job)
{
    const sm_rendering *rendering = job->rendering;
    if (!rendering || !rendering->html.ptr)
        return rendering ? rendering->location : SM_ABSENT;
    sm_arena *arena = &job->worker->arena;
    sm_resolved now;
    if (sm_url_resolve(rendering->location, NULL, NULL, arena, &now) != SM_URL_HTTP)
        return SM_ABSENT;
    sm_url_adopt_route(&now, arena);
    return is_same_page(job->entry->url, now.url.text) ? SM_ABSENT : rendering->location;
}

static void warn_unrendered(sm_job *job, sm_str why, sm_str detail)
{
    sm_crawl *crawl = job->worker->crawl;
    sm_rendering_warn(job->rendering, SM_WARNING_UNRENDERED, "%.*s", SM_STR_ARG(why));
    bool is_first = !atomic_exchange(&crawl->has_told_unrendered, true);
    sm_crawl_say(crawl, is_first ? SM_LEVEL_WARNING : SM_LEVEL_DETAIL,
                 "%.*s needs JavaScript, but %.*s%s%.*s", SM_STR_ARG(job->entry->url),
                 SM_STR_ARG(why), detail.len ? ": " : "", SM_STR_ARG(detail));
}

void sm_render_annotate(sm_job *job)
{
    sm_rendering *rendering = job->rendering;
    sm_page *page = &job->worker->page;
    page->rendered = !rendering->failure.ptr;
    if (page->rendered)
        job->worker->crawl->has_rendered = true;
    /* They would stay the same while what the page shows changes. */
    page->etag = page->last_modified = SM_ABSENT;

    if (rendering->failure.ptr)
        warn_unrendered(job, rendering->failure, SM_ABSENT);
    else if (page->body.ptr && rendering->first_problem.ptr &&
             sm_page_is_blank(job->worker->reader, page))
        warn_unrendered(job, SM_STR("it stayed empty"), rendering->first_problem);
    sm_buf_append(&rendering->warnings, page->warnings, page->warning_count * sizeof(sm_warning));
    page->warnings = (const sm_warning *)(void *)rendering->warnings.data;
    page->warning_count = rendering->warnings.len / sizeof(sm_warning);
    job->arena.failed |= rendering->warnings.failed || rendering->arena.failed;
}
