#include "download/search/choose.h"

#include <stdlib.h>

#include "base/error.h"
#include "download/plan/paths.h"
#include "download/search/listing.h"
#include "parse/robots/robots.h"
#include "parse/url/route.h"
#include "scope/scope.h"

typedef struct chooser {
    sm_search *search;
    sm_plan *plan;
    sm_failures *failures;
    sm_omissions *omissions;
    uint32_t *sources; /* by redirected root: the row of the folder that it stands for */
    sm_scope *scope;   /* these two only with such roots */
    sm_scope_view *view;
    sm_arena scratch;
    sm_buf path;
} chooser;

/* A row of the search, with its URL. */
typedef struct item {
    uint32_t id;
    sm_url url; /* only the text, if that is not http(s) */
    sm_found *found;
} item;

static item item_at(const sm_search *search, uint32_t id)
{
    item at = {id, .found = sm_search_row(search, id)};
    sm_str text = sm_url_table_url(&search->found, id);
    if (!sm_url_split(text, &at.url))
        at.url = (sm_url){.text = text};
    return at;
}

static bool names_file(item of)
{
    return of.url.path_start && sm_url_names_file(&of.url);
}

static bool is_folder(item of)
{
    return sm_str_ends_with(of.url.text, SM_STR("/"));
}

/* Where the redirects from a URL end. */
static item follow(const sm_search *search, item from)
{
    item end = from;
    for (int hop = 0; hop <= SM_MAX_REDIRECT_HOPS; hop++) {
        if (end.found->redirect == SM_NO_URL || end.found->failure)
            break;
        end = item_at(search, end.found->redirect);
        end.found->follows_start |= from.found->is_start;
    }
    return end;
}

static sm_str last_name(sm_str url)
{
    url = sm_without_final_slash(url);
    const char *slash = memrchr(url.ptr, '/', url.len);
    return sm_str_between(slash, url.ptr + url.len);
}

/* Of several folders that redirect to one, that with its name gets the files, or else the first. */
static bool is_better_source(const chooser *self, item source, item root)
{
    uint32_t rival_id = self->sources[root.found->root];
    if (rival_id == SM_NO_URL)
        return true;
    sm_str rival = sm_url_table_url(&self->search->found, rival_id);
    int lead = sm_str_equal(last_name(source.url.text), last_name(root.url.text)) -
               sm_str_equal(last_name(rival), last_name(root.url.text));
    return lead ? lead > 0 : sm_str_compare(source.url.text, rival) < 0;
}

/* A redirect from one folder of a CDN to another does not move that other. */
static bool stays_in_its_root(sm_roots *roots, item source, item end)
{
    sm_root own = sm_roots_find_redirected(roots, &source.url, SIZE_MAX);
    if (!own.path_bytes)
        return false;
    sm_root around = sm_roots_find_redirected(roots, &end.url, own.path_bytes);
    return around.path_bytes && around.id == own.id;
}

static sm_status find_sources(chooser *self, sm_error *error)
{
    sm_search *search = self->search;
    uint32_t count = search->roots.redirected.count;
    if (!count)
        return SM_OK;
    self->sources = malloc(count * sizeof *self->sources);
    if (!self->sources)
        return sm_fail_memory(error);
    for (uint32_t root = 0; root < count; root++)
        self->sources[root] = SM_NO_URL;
    for (uint32_t id = 0; id < sm_url_table_count(&search->found); id++) {
        item source = item_at(search, id);
        item end = follow(search, source);
        if (end.id != id && end.found->root != SM_NOT_INTERNED &&
            sm_roots_contain(&search->roots, &source.url) &&
            !stays_in_its_root(&search->roots, source, end) && is_better_source(self, source, end))
            self->sources[end.found->root] = id;
    }
    sm_status status = sm_scope_new(search->config, &self->scope, error);
    self->view = status == SM_OK ? sm_scope_view_new(self->scope) : NULL;
    return self->view || status != SM_OK ? status : sm_fail_memory(error);
}

/* Turns a URL under a redirected root into the one that it has in the tree. Says if it did. */
static bool move_into_tree(chooser *self, sm_url *url)
{
    sm_roots *roots = &self->search->roots;
    sm_root root = sm_roots_find_redirected(roots, url, SIZE_MAX);
    while (root.path_bytes && self->sources[root.id] == SM_NO_URL)
        root = sm_roots_find_redirected(roots, url, root.path_bytes - 1);
    if (!root.path_bytes || sm_roots_start_bytes(roots, url))
        return false;
    sm_str folder = sm_url_table_url(&self->search->found, self->sources[root.id]);
    sm_buf text = {0};
    sm_buf_add(&text, sm_without_final_slash(sm_str_cut(&folder, '?')));
    sm_buf_add(&text, sm_str_drop(sm_url_target(url), root.path_bytes - 1));
    sm_str moved = sm_arena_adopt(&self->scratch, &text);
    return moved.ptr && sm_url_split(moved, url);
}

/* `url` gives the path. The crawl applies --include and such only to URLs of its own sites. */
static sm_status add(chooser *self, item file, sm_url url, uint64_t size, sm_error *error)
{
    sm_arena_reset(&self->scratch);
    int moves = 0;
    while (self->sources && moves < SM_MAX_REDIRECT_HOPS && move_into_tree(self, &url))
        moves++;
    sm_status status = moves ? sm_scope_add_site(self->scope, &url, false, NULL, error) : SM_OK;
    if (status != SM_OK || (moves && sm_scope_judge(self->view, &url) == SM_SKIP_FILTER))
        return status;

    size_t folder_bytes = sm_roots_start_bytes(&self->search->roots, &url);
    if (!folder_bytes && file.found->is_start)
        folder_bytes = sm_url_folder_bytes(&url);
    sm_buf_reset(&self->path);
    sm_path_for(&self->path, &url, folder_bytes, self->search->options);
    if (self->path.failed || self->scratch.failed)
        return sm_fail_memory(error);
    bool is_entry = file.found->is_listed && !sm_url_query(&url).len;
    return sm_plan_add(self->plan, file.url.text, sm_buf_str(&self->path), size,
                       !is_entry && !sm_url_gives_name(&url), error);
}

static sm_status fail(const chooser *self, sm_str url, const char *reason, sm_error *error)
{
    return sm_failures_add(self->failures, url, sm_str_of(reason), error);
}

#define ASKS_FOR_LOGIN "it gives a login page; pass your session with --cookies"

/* A login page that is asked for by its own name is a page like any other. */
static bool is_behind_login(const chooser *self, item one)
{
    item end = follow(self->search, one);
    return end.found->is_login && (end.id != one.id || is_folder(one));
}

static bool is_wanted(const chooser *self, item of)
{
    /* Meant as a file, whatever its type. If its transfer brings a page, that is a failure. */
    bool is_offered = of.found->is_listed || (of.found->is_start && !of.found->has_links);
    if (of.found->is_listing || sm_url_has_route(of.url.text))
        return false;
    return (is_offered && names_file(of)) || !of.found->is_html || self->search->options->html;
}

/* The start URL is what gets transferred, as where it leads may be signed for a short while. */
static sm_status choose_start(chooser *self, item start, sm_error *error)
{
    item end = follow(self->search, start);
    if (!end.found->answered)
        return fail(self, start.url.text,
                    end.found->skip == SM_SKIP_ROBOTS ? SM_ROBOTS_FORBID.ptr : "it was not reached",
                    error);
    if (end.found->failure)
        return fail(self, start.url.text, end.found->failure, error);
    if (is_behind_login(self, start))
        return fail(self, start.url.text, ASKS_FOR_LOGIN, error);
    if (names_file(start) && end.id != start.id && end.found->is_html)
        return fail(self, start.url.text, "it redirects to a web page", error);
    if (!is_wanted(self, end))
        return SM_OK;
    return add(self, start, names_file(start) ? start.url : end.url, end.found->size, error);
}

/* A target that the crawl reached is taken under its own name, so "latest.zip" gives two files. */
static sm_status choose_redirect(chooser *self, item source, sm_error *error)
{
    item end = follow(self->search, source);
    bool only_adds_slash = sm_str_equal(sm_without_final_slash(end.url.text), source.url.text);
    if (!end.url.path_start || end.found->failure || only_adds_slash)
        return SM_OK;
    bool is_inside = sm_roots_contain(&self->search->roots, &end.url);
    bool is_listed = source.found->is_listed;
    bool leads_to_folder = is_folder(end) || end.found->is_listing;
    if (is_folder(source) || (leads_to_folder && !(is_listed && names_file(source)))) {
        if (is_listed && !is_inside && end.found->root == SM_NOT_INTERNED)
            sm_omissions_add(self->omissions, SM_OMITTED_NO_LISTING, source.url.text);
        return SM_OK;
    }
    bool leaves = !end.found->answered || !is_inside;
    bool is_file = names_file(source) || (leaves && (is_listed || names_file(end)));
    return is_file ? add(self, source, source.url, end.found->size, error) : SM_OK;
}

static bool continues_bucket(const sm_search *search, item one)
{
    return one.found->found_on != SM_NO_URL &&
           sm_search_row(search, one.found->found_on)->is_bucket && sm_url_query(&one.url).len;
}

static sm_status choose_answered(chooser *self, item one, sm_error *error)
{
    const sm_found *found = one.found;
    bool is_inside = sm_roots_contain(&self->search->roots, &one.url);
    if (found->follows_start && (!is_inside || found->is_html || found->failure))
        return SM_OK;
    if ((found->status == 404 || found->status == 410) && !found->is_listed && !names_file(one)) {
        sm_omissions_add(self->omissions, SM_OMITTED_DEAD_LINK, one.url.text);
        return SM_OK;
    }
    if (found->failure)
        return fail(self, one.url.text, found->failure, error);
    if (continues_bucket(self->search, one) && !follow(self->search, one).found->is_listing)
        return fail(self, one.url.text, "the bucket has more files, but this is no listing", error);
    /* Outside, a redirect's target is there only for the URL that led to it. */
    bool is_hop = !is_inside && found->found_on != SM_NO_URL &&
                  sm_search_row(self->search, found->found_on)->redirect != SM_NO_URL;
    if (found->is_listed && !is_hop && is_behind_login(self, one))
        return fail(self, one.url.text, ASKS_FOR_LOGIN, error);
    if (found->redirect != SM_NO_URL)
        return is_hop ? SM_OK : choose_redirect(self, one, error);
    if (is_hop || found->is_listing)
        return SM_OK;

    bool wanted = is_wanted(self, one);
    if (found->is_listed && is_folder(one))
        sm_omissions_add(self->omissions, SM_OMITTED_NO_LISTING, one.url.text);
    else if (!wanted && !is_folder(one))
        sm_omissions_add(self->omissions, SM_OMITTED_HTML, one.url.text);
    return wanted ? add(self, one, one.url, found->size, error) : SM_OK;
}

static void note_skipped(chooser *self, item one)
{
    static const sm_omission by_reason[SM_SKIP_REASON_COUNT] = {
        [SM_SKIP_ROBOTS] = SM_OMITTED_ROBOTS,
        [SM_SKIP_TRAP] = SM_OMITTED_TRAP,
        [SM_SKIP_ACTION] = SM_OMITTED_ACTION,
        [SM_SKIP_LIMIT] = SM_OMITTED_LIMIT,
    };
    sm_omission why = by_reason[one.found->skip];
    if (one.found->skip == SM_SKIP_FILTER && !self->search->options->linked_files &&
        names_file(one) && !sm_roots_contain(&self->search->roots, &one.url))
        why = SM_OMITTED_OUTSIDE;
    if (why != SM_NOT_OMITTED)
        sm_omissions_add(self->omissions, why, one.url.text);
}

/* Where files may be missing, that is a failure. */
static sm_status report_cuts(const chooser *self, sm_error *error)
{
    const sm_loops *loops = &self->search->loops;
    sm_status status = SM_OK;
    for (uint32_t i = 0; i < sm_loops_branch_count(loops) && status == SM_OK; i++) {
        sm_str url;
        sm_loop_verdict verdict = sm_loops_verdict(loops, i, &url);
        if (verdict == SM_LOOP_CERTAIN)
            sm_omissions_add(self->omissions, SM_OMITTED_LOOP, url);
        else if (verdict == SM_LOOP_DOUBTFUL)
            status = fail(self, url,
                          "it looks like a loop of symbolic links, and was not searched; "
                          "--exclude the link if it is one, or give --no-trap-guard",
                          error);
        else if (verdict == SM_LOOP_OPEN && !self->omissions->kinds[SM_OMITTED_LIMIT].count)
            status = fail(self, url, "it repeats the folders above it, and its end was not reached",
                          error);
    }
    sm_str trap = sm_omissions_first(self->omissions, SM_OMITTED_TRAP);
    if (status == SM_OK && trap.ptr)
        status = fail(self, trap, "the search was cut here, so files may be missing", error);
    return status;
}

/* Those that the options leave out count too. */
static bool met_file_or_listing(sm_search *search)
{
    for (uint32_t id = 0; id < sm_url_table_count(&search->found); id++) {
        item one = item_at(search, id);
        bool is_in_reach =
            search->options->linked_files || sm_roots_contain(&search->roots, &one.url);
        if (one.found->is_listing || (names_file(one) && !one.found->is_html && is_in_reach))
            return true;
    }
    return false;
}

/* A login form or a notice in place of the listing must not pass for an empty folder. */
static sm_status fail_fileless_starts(const chooser *self, sm_error *error)
{
    sm_status status = SM_OK;
    for (uint32_t id = 0; id < sm_url_table_count(&self->search->found) && status == SM_OK; id++) {
        item start = item_at(self->search, id);
        if (start.found->is_start)
            status =
                fail(self, start.url.text,
                     "it gives a web page, not a listing, and no file was found under it", error);
    }
    return status;
}

bool sm_search_was_refused_files(const sm_search *search)
{
    for (uint32_t id = 0; id < sm_url_table_count(&search->found); id++) {
        if (!sm_search_row(search, id)->is_start)
            continue;
        item end = follow(search, item_at(search, id));
        if (end.found->status < 400 || is_folder(end))
            return false;
    }
    return sm_url_table_count(&search->found);
}

sm_status sm_search_choose(sm_search *search, sm_plan *plan, sm_failures *failures,
                           sm_omissions *omissions, sm_error *error)
{
    chooser self = {search, plan, failures, omissions, .sources = NULL};
    uint32_t count = sm_url_table_count(&search->found);
    sm_status status = find_sources(&self, error);
    for (uint32_t id = 0; id < count && status == SM_OK; id++) {
        if (sm_search_row(search, id)->is_start)
            status = choose_start(&self, item_at(search, id), error);
    }
    for (uint32_t id = 0; id < count && status == SM_OK; id++) {
        item one = item_at(search, id);
        if (sm_loops_is_probe(&search->loops, one.url.text))
            continue;
        if (!one.found->answered)
            note_skipped(&self, one);
        else if (!one.found->is_start)
            status = choose_answered(&self, one, error);
        if (status == SM_OK && one.found->is_unrendered)
            status =
                fail(&self, one.url.text, "it needs JavaScript, so files may be missing", error);
    }
    if (status == SM_OK)
        status = report_cuts(&self, error);
    if (status == SM_OK && !plan->files.len && !failures->items.len && !met_file_or_listing(search))
        status = fail_fileless_starts(&self, error);
    free(self.sources);
    sm_scope_view_free(self.view);
    sm_scope_free(self.scope);
    sm_arena_deinit(&self.scratch);
    sm_buf_deinit(&self.path);
    return status == SM_OK && search->roots.failed ? sm_fail_memory(error) : status;
}
