/* From what a spider met to the files to take. */
#include "base/error.h"
#include "download/loops.h"
#include "download/paths.h"
#include "download/spider.h"
#include "parse/robots/robots.h"

typedef struct harvest {
    sm_spider *spider;
    sm_plan *plan;
    sm_failures *failures;
    sm_loops loops;
    sm_buf path;
} harvest;

/* Where the redirects from a URL end. */
typedef struct destination {
    sm_str url;
    const sm_sighting *seen; /* NULL if it was not asked for */
} destination;

static destination follow(const sm_spider *spider, const sm_sighting *from)
{
    destination end = {from->url, from};
    for (int hop = 0; hop <= SM_MAX_REDIRECT_HOPS; hop++) {
        if (!end.seen || !end.seen->redirect.ptr || end.seen->failure.ptr)
            break;
        sm_sighting *next = sm_spider_find(spider, end.seen->redirect);
        if (next)
            next->follows_start |= from->is_start;
        end = (destination){end.seen->redirect, next};
    }
    end.seen = end.seen && end.seen->answered ? end.seen : NULL;
    return end;
}

static bool names_file(sm_str text)
{
    sm_url url;
    return sm_url_split(text, &url) && sm_url_names_file(&url);
}

static bool is_listed(const sm_sighting *seen)
{
    return seen->found_on && seen->found_on->is_listing;
}

static sm_status add(harvest *self, const sm_sighting *seen, sm_str named_after, uint64_t size,
                     sm_error *error)
{
    sm_url url;
    sm_url_split(named_after, &url);
    size_t folder_bytes = sm_spider_folder_bytes(self->spider, &url);
    if (!folder_bytes && seen->is_start)
        folder_bytes = sm_url_folder_bytes(&url);
    sm_buf_reset(&self->path);
    sm_path_for(&self->path, &url, folder_bytes, self->spider->options);
    if (self->path.failed)
        return sm_fail_memory(error);
    return sm_plan_add(self->plan, seen->url, sm_buf_str(&self->path), size, error);
}

static bool is_wanted(const harvest *self, const sm_sighting *seen)
{
    /* Meant as a file, whatever its type. If its transfer brings a page, that is a failure. */
    bool is_offered = is_listed(seen) || (seen->is_start && !seen->has_links);
    if (is_offered && !seen->is_listing && names_file(seen->url))
        return true;
    return !seen->is_html || (self->spider->options->html && !seen->is_listing);
}

/* The start URL is what gets transferred, as where it leads may be signed for a short while. */
static sm_status reap_start(harvest *self, const sm_sighting *start, sm_error *error)
{
    destination end = follow(self->spider, start);
    if (!end.seen) {
        const sm_sighting *skipped = sm_spider_find(self->spider, end.url);
        sm_str reason = skipped && skipped->skip == SM_SKIP_ROBOTS ? SM_ROBOTS_FORBID
                                                                   : SM_STR("it was not reached");
        return sm_failures_add(self->failures, start->url, reason, error);
    }
    if (end.seen->failure.ptr)
        return sm_failures_add(self->failures, start->url, end.seen->failure, error);
    bool keeps_name = names_file(start->url);
    if (keeps_name && end.seen != start && end.seen->is_html)
        return sm_failures_add(self->failures, start->url, SM_STR("it redirects to a web page"),
                               error);
    if (!is_wanted(self, end.seen))
        return SM_OK;
    return add(self, start, keeps_name ? start->url : end.url, end.seen->size, error);
}

/* A target that the crawl reached is taken under its own name, so "latest.zip" gives two files. */
static sm_status reap_redirect(harvest *self, const sm_sighting *seen, sm_error *error)
{
    destination end = follow(self->spider, seen);
    sm_url target;
    if (!sm_url_split(end.url, &target) || (end.seen && end.seen->failure.ptr) ||
        sm_str_ends_with(end.url, SM_STR("/")) || sm_str_ends_with(seen->url, SM_STR("/")))
        return SM_OK;
    bool leaves = !end.seen || !sm_spider_folder_bytes(self->spider, &target);
    bool is_file =
        names_file(seen->url) || (leaves && (is_listed(seen) || sm_url_names_file(&target)));
    return is_file ? add(self, seen, seen->url, end.seen ? end.seen->size : 0, error) : SM_OK;
}

static sm_status reap(harvest *self, const sm_sighting *seen, sm_error *error)
{
    sm_url url;
    if (seen->is_start || !seen->answered || !sm_url_split(seen->url, &url) ||
        sm_loops_is_copy(&self->loops, seen->url))
        return SM_OK;
    bool is_inside = sm_spider_folder_bytes(self->spider, &url);
    if (seen->follows_start && (!is_inside || seen->is_html || seen->failure.ptr))
        return SM_OK;
    if (seen->is_dead_page && !is_listed(seen) && !self->spider->options->html)
        return SM_OK;
    if (seen->failure.ptr)
        return sm_failures_add(self->failures, seen->url, seen->failure, error);
    if (seen->redirect.ptr)
        return reap_redirect(self, seen, error);
    /* Outside, a redirect's target is there only for the URL that led to it. */
    bool is_hop = !is_inside && seen->found_on && seen->found_on->redirect.ptr;
    return is_wanted(self, seen) && !is_hop ? add(self, seen, seen->url, seen->size, error) : SM_OK;
}

bool sm_spider_was_refused_files(const sm_spider *spider)
{
    for (const sm_sighting *seen = spider->sightings; seen; seen = seen->hh.next) {
        if (!seen->is_start)
            continue;
        destination end = follow(spider, seen);
        if (!end.seen || end.seen->status < 400 || sm_str_ends_with(end.url, SM_STR("/")))
            return false;
    }
    return spider->sightings;
}

sm_status sm_spider_harvest(sm_spider *spider, sm_plan *plan, sm_failures *failures,
                            sm_error *error)
{
    harvest self = {.spider = spider, .plan = plan, .failures = failures};
    sm_status status = sm_loops_init(&self.loops, spider, error);
    for (sm_sighting *seen = spider->sightings; seen && status == SM_OK; seen = seen->hh.next)
        status = seen->is_start ? reap_start(&self, seen, error) : SM_OK;
    for (sm_sighting *seen = spider->sightings; seen && status == SM_OK; seen = seen->hh.next)
        status = reap(&self, seen, error);
    sm_loops_deinit(&self.loops);
    sm_buf_deinit(&self.path);
    return status == SM_OK && spider->arena.failed ? sm_fail_memory(error) : status;
}
