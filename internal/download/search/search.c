#include "download/search/search.h"

#include "base/error.h"
#include "download/plan/paths.h"
#include "download/search/bucket.h"
#include "download/search/listing.h"
#include "download/search/login.h"
#include "page/predicates.h"
#include "parse/url/route.h"
#include "scope/actions.h"

void sm_search_init(sm_search *search, const sm_config *config, const sm_download_options *options,
                    sm_heads *heads)
{
    static const sm_found unknown = {
        .redirect = SM_NO_URL, .found_on = SM_NO_URL, .root = SM_NOT_INTERNED};
    *search = (sm_search){.config = config,
                          .options = options,
                          .heads = heads,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .found = SM_URL_TABLE(unknown)};
    sm_roots_init(&search->roots);
    sm_loops_init(&search->loops);
}

void sm_search_deinit(sm_search *search)
{
    sm_roots_deinit(&search->roots);
    sm_url_table_deinit(&search->found);
    sm_loops_deinit(&search->loops);
    sm_arena_deinit(&search->arena);
    pthread_mutex_destroy(&search->lock);
}

/* Needs the lock. When memory ran out it gives `spare`, and `unlock` fails. */
static sm_found *row_for(sm_search *search, sm_str url, sm_found *spare)
{
    uint32_t id = sm_url_table_add(&search->found, url);
    *spare = (sm_found){0};
    return id == SM_NO_URL ? spare : sm_search_row(search, id);
}

static sm_status unlock(sm_search *search, sm_error *error)
{
    bool failed =
        sm_url_table_failed(&search->found) || search->arena.failed || search->roots.failed;
    pthread_mutex_unlock(&search->lock);
    return failed ? sm_fail_memory(error) : SM_OK;
}

static bool ends_in_slash(sm_str url)
{
    return sm_str_ends_with(sm_str_cut(&url, '?'), SM_STR("/"));
}

/* A folder that redirects to one above it does not stand for that. */
static void note_redirect(sm_search *search, const sm_page *page, sm_found from)
{
    sm_found spare;
    sm_found *to = row_for(search, page->redirect, &spare);
    sm_str target = page->redirect;
    bool is_folder = from.may_be_root || ends_in_slash(page->url) || ends_in_slash(target);
    to->is_listed |= from.is_listed;
    to->may_be_root |= from.is_listed && is_folder && !sm_name_below(target, page->url).ptr;
}

/* Notes what adjust_entry needs to know of the page. */
static void note_visit(sm_search *search, const sm_page *page, const sm_url *url, bool is_start)
{
    sm_found spare;
    bool is_listed = page->found_on.ptr && row_for(search, page->found_on, &spare)->is_listing;
    sm_found *found = row_for(search, page->url, &spare);
    found->is_listing = sm_is_listing(page);
    found->is_login = !found->is_listing && sm_is_login_page(page, url);
    found->is_bucket = sm_bucket_folder(page).ptr;
    found->is_listed |= is_listed;

    /* The folder of a login page that the start redirects to is often the whole site. */
    bool leads_on = page->link_count && !(found->is_login && page->found_on.ptr);
    bool starts_root = is_start ? leads_on : found->may_be_root && found->is_listing;
    if (starts_root && !sm_roots_start_bytes(&search->roots, url)) {
        uint32_t id = sm_roots_add(&search->roots, sm_listing_folder(page, url), is_start);
        found->root = is_start ? SM_NOT_INTERNED : id;
    }
    if (page->redirect.ptr)
        note_redirect(search, page, *found);
}

static sm_status visit(void *self, const sm_link_source *visit, sm_buf *follow, sm_error *error)
{
    sm_search *search = self;
    const sm_page *page = visit->page;
    sm_url url;
    if (!sm_url_split(sm_url_without_route(page->url), &url))
        return SM_OK;
    sm_status status = SM_OK;
    if (visit->response && !sm_is_listing(page))
        status = sm_heads_add(search->heads, page->url, visit->response, error);
    if (status != SM_OK)
        return status;

    pthread_mutex_lock(&search->lock);
    note_visit(search, page, &url, visit->is_start);
    if (search->config->no_trap_guard)
        sm_buf_append(follow, page, sizeof *page);
    else
        status = sm_loops_visit(&search->loops, page, follow, error);
    return unlock(search, error) == SM_OK ? status : SM_ERR_MEMORY;
}

static bool may_be_root(sm_search *search, sm_str url)
{
    SM_LOCK_SCOPE(&search->lock);
    uint32_t id = sm_url_table_find(&search->found, url);
    return id != SM_NO_URL && sm_search_row(search, id)->may_be_root;
}

/* A key's folders count as levels, and the next page of a listing as the same one. */
static void set_bucket_depth(const sm_page *from, sm_entry *entry)
{
    if (sm_bucket_is_next_page(from, entry->url))
        entry->depth = from->depth;
    sm_str name = sm_name_below(sm_bucket_folder(from), entry->url);
    for (size_t i = 0; i < name.len && name.ptr[i] != '?'; i++)
        entry->depth += name.ptr[i] == '/';
}

/* A file is asked about with HEAD, or not at all if a listing tells enough. */
static sm_entry_kind kind_for(const sm_search *search, const sm_url *url, bool is_listed,
                              bool in_bucket)
{
    bool has_query = sm_url_query(url).len;
    if (in_bucket && has_query)
        return SM_ENTRY_XML_LISTING;
    if (sm_url_looks_like_page(url))
        return SM_ENTRY_PAGE;
    bool is_known = is_listed && !has_query && (in_bucket || sm_url_names_file(url));
    return is_known && search->options->skip_sizes ? SM_ENTRY_LISTED : SM_ENTRY_FILE;
}

static bool is_in_tree(sm_search *search, const sm_page *from, const sm_entry *entry,
                       const sm_url *url)
{
    if (!from)
        return (entry->flags & SM_ENTRY_START) || sm_roots_contain(&search->roots, url) ||
               may_be_root(search, entry->url);
    return sm_bucket_folder(from).ptr ||
           (!sm_is_sort_link(url, from->url) && sm_roots_contain(&search->roots, url));
}

static void adjust_entry(void *self, const sm_page *from, sm_entry *entry)
{
    sm_search *search = self;
    sm_url url;
    if (!sm_url_split(entry->url, &url) || entry->skip == SM_SKIP_FILTER)
        return;
    bool is_on_other_site = entry->kind == SM_ENTRY_FOREIGN;
    if (!is_in_tree(search, from, entry, &url)) {
        if (!search->options->linked_files || !sm_url_names_file(&url))
            entry->skip = SM_SKIP_FILTER;
        if (entry->skip == SM_SKIP_FILTER || is_on_other_site)
            return;
    }

    bool in_bucket = from && sm_bucket_folder(from).ptr;
    bool is_listed = from && sm_is_listing(from);
    if (in_bucket)
        set_bucket_depth(from, entry);
    int64_t limit = search->config->depth;
    entry->skip = limit != SM_UNLIMITED && entry->depth > limit ? SM_SKIP_DEPTH : SM_SKIP_NONE;
    entry->kind = kind_for(search, &url, is_listed, in_bucket);
    entry->flags |= is_on_other_site ? SM_ENTRY_OTHER_SITE : 0;
    if (is_listed && sm_listing_has_entry(from, &url) &&
        (in_bucket || !sm_actions_possible_in_listing(&url)))
        entry->flags |= SM_ENTRY_HARMLESS;
    /* What a listing names is there, however much it looks like a trap, and whatever its title. */
    if (from && !sm_url_query(&url).len &&
        (in_bucket || sm_name_below(from->url, entry->url).ptr) &&
        (is_listed || sm_page_spells_out_entries(from)))
        entry->flags |= SM_ENTRY_ALLOWED;
}

static sm_status take(void *self, sm_str url, sm_error *error)
{
    sm_search *search = self;
    sm_found spare;
    pthread_mutex_lock(&search->lock);
    sm_found *found = row_for(search, url, &spare);
    found->answered = found->is_listed = true;
    return unlock(search, error);
}

sm_link_filter sm_search_filter(sm_search *search)
{
    return (sm_link_filter){search, sm_bucket_read, visit, adjust_entry, take};
}

static sm_status note_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    sm_search *search = self;
    sm_found spare;
    pthread_mutex_lock(&search->lock);
    uint32_t redirect = sm_url_table_add(&search->found, page->redirect);
    uint32_t found_on = sm_url_table_find(&search->found, page->found_on);
    sm_found *found = row_for(search, page->url, &spare);
    found->failure = sm_arena_copy(&search->arena, page->error_message).ptr;
    found->size = page->bytes;
    found->redirect = redirect;
    found->found_on = found_on;
    found->status = page->status;
    found->answered = true;
    found->is_html = page->body.ptr || sm_type_is_html(page->content_type);
    found->has_links = page->link_count;
    found->is_unrendered = sm_page_is_unrendered(page);
    return unlock(search, error);
}

static sm_status note_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_search *search = self;
    sm_found spare;
    pthread_mutex_lock(&search->lock);
    row_for(search, skip->url, &spare)->skip = skip->reason;
    return unlock(search, error);
}

static sm_status note_seed(void *self, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    sm_search *search = self;
    sm_found spare;
    pthread_mutex_lock(&search->lock);
    if (seed->kind == SM_SEED_START)
        row_for(search, seed->url, &spare)->is_start = true;
    return unlock(search, error);
}

sm_writer sm_search_writer(sm_search *search)
{
    static const sm_writer_ops ops = {.page = note_page, .skip = note_skip, .seed = note_seed};
    return (sm_writer){&ops, search};
}
