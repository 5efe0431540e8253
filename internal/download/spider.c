#include "download/spider.h"

#include "base/error.h"
#include "download/paths.h"
#include "parse/html/media_type.h"
#include "scope/actions.h"
#include "scope/listing.h"

/* Known by site and decoded path, so that http and https are one, as are "~" and "%7E". */
typedef struct sm_start_folder {
    UT_hash_handle hh;
} start_folder;

void sm_spider_init(sm_spider *spider, const sm_download_options *options)
{
    *spider = (sm_spider){.options = options,
                          .folders_lock = PTHREAD_RWLOCK_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
}

void sm_spider_deinit(sm_spider *spider)
{
    HASH_CLEAR(hh, spider->folders);
    HASH_CLEAR(hh, spider->sightings);
    sm_arena_deinit(&spider->arena);
    pthread_rwlock_destroy(&spider->folders_lock);
    pthread_mutex_destroy(&spider->lock);
}

static void note_lack_of_memory(sm_spider *spider)
{
    pthread_mutex_lock(&spider->lock);
    spider->arena.failed = true;
    pthread_mutex_unlock(&spider->lock);
}

size_t sm_spider_folder_bytes(sm_spider *spider, const sm_url *url)
{
    sm_str folders = sm_str_take(sm_url_path(url), sm_url_folder_bytes(url));
    sm_str rest = folders;
    start_folder *found = NULL;
    sm_buf key = {0};
    sm_buf_add(&key, sm_url_site(url));
    pthread_rwlock_rdlock(&spider->folders_lock);
    while (!found && rest.len && !key.failed) {
        sm_url_percent_decode(sm_str_cut(&rest, '/'), &key);
        sm_buf_add_char(&key, '/');
        HASH_FIND(hh, spider->folders, key.data, key.len, found);
    }
    pthread_rwlock_unlock(&spider->folders_lock);
    if (key.failed)
        note_lack_of_memory(spider);
    sm_buf_deinit(&key);
    return found ? folders.len - rest.len : 0;
}

static sm_status add_folder(sm_spider *spider, sm_str name, sm_error *error)
{
    pthread_mutex_lock(&spider->lock);
    sm_str key = sm_arena_copy(&spider->arena, name);
    start_folder *added = sm_arena_alloc(&spider->arena, 1, sizeof *added);
    pthread_mutex_unlock(&spider->lock);
    if (!key.ptr || !added)
        return sm_fail_memory(error);

    pthread_rwlock_wrlock(&spider->folders_lock);
    HASH_ADD_KEYPTR(hh, spider->folders, key.ptr, key.len, added);
    pthread_rwlock_unlock(&spider->folders_lock);
    return added->hh.tbl ? SM_OK : sm_fail_memory(error);
}

static sm_status land(void *self, const sm_page *page, sm_error *error)
{
    sm_spider *spider = self;
    sm_url url;
    if (!page->link_count || !sm_url_split(page->url, &url) || sm_spider_folder_bytes(spider, &url))
        return SM_OK;
    sm_str path = sm_url_path(&url);
    if (!sm_is_listing_without_slash(page))
        path = sm_str_take(path, sm_url_folder_bytes(&url) - 1);
    sm_buf key = {0};
    sm_buf_add(&key, sm_url_site(&url));
    sm_url_percent_decode(path, &key);
    sm_buf_add_char(&key, '/');
    sm_status status =
        key.failed ? sm_fail_memory(error) : add_folder(spider, sm_buf_str(&key), error);
    sm_buf_deinit(&key);
    return status;
}

static bool looks_like_page(const sm_url *url)
{
    sm_str path = sm_url_path(url);
    return sm_str_ends_with(path, SM_STR("/")) || sm_str_ends_with(path, SM_STR(".html")) ||
           sm_str_ends_with(path, SM_STR(".htm"));
}

static bool is_wanted(sm_spider *spider, const sm_page *from, const sm_url *url)
{
    if (from && sm_is_sort_link(url, from->url))
        return false;
    return sm_spider_folder_bytes(spider, url) ||
           (spider->options->linked_files && sm_url_names_file(url));
}

static void steer(void *self, const sm_page *from, sm_entry *entry)
{
    sm_spider *spider = self;
    sm_url url;
    if (!sm_url_split(entry->url, &url))
        return;
    if (!(entry->flags & SM_ENTRY_START) && !is_wanted(spider, from, &url)) {
        entry->skip = SM_SKIP_FILTER;
        return;
    }
    if (from && sm_listing_has_entry(from, &url) && !sm_actions_possible_in_listing(&url))
        entry->flags |= SM_ENTRY_HARMLESS;
    if (entry->kind == SM_ENTRY_FOREIGN || looks_like_page(&url))
        return;

    /* What a listing names is there, however much it looks like a calendar. */
    bool listed = from && sm_is_listing(from) && !sm_url_query(&url).len;
    if (listed && entry->skip == SM_SKIP_TRAP)
        entry->skip = SM_SKIP_NONE;
    bool is_known = listed && spider->options->skip_sizes && sm_url_names_file(&url);
    entry->kind = is_known ? SM_ENTRY_LISTED : SM_ENTRY_FILE;
}

sm_sighting *sm_spider_find(const sm_spider *spider, sm_str url)
{
    sm_sighting *found = NULL;
    if (url.ptr)
        HASH_FIND(hh, spider->sightings, url.ptr, url.len, found);
    return found;
}

/* Takes the lock, which `end_note` releases. NULL when memory ran out. */
static sm_sighting *begin_note(sm_spider *spider, sm_str url)
{
    pthread_mutex_lock(&spider->lock);
    sm_sighting *seen = sm_spider_find(spider, url);
    if (seen)
        return seen;
    url = sm_arena_copy(&spider->arena, url);
    seen = sm_arena_alloc(&spider->arena, 1, sizeof *seen);
    if (spider->arena.failed)
        return NULL;
    seen->url = url;
    HASH_ADD_KEYPTR(hh, spider->sightings, url.ptr, url.len, seen);
    spider->arena.failed = !seen->hh.tbl;
    return seen;
}

static sm_status end_note(sm_spider *spider, sm_error *error)
{
    bool failed = spider->arena.failed;
    pthread_mutex_unlock(&spider->lock);
    return failed ? sm_fail_memory(error) : SM_OK;
}

static sm_status take(void *spider, sm_str url, sm_error *error)
{
    sm_sighting *seen = begin_note(spider, url);
    if (seen)
        seen->answered = true;
    return end_note(spider, error);
}

sm_link_filter sm_spider_link_filter(sm_spider *spider)
{
    return (sm_link_filter){spider, land, steer, take};
}

static bool is_dead_page(const sm_page *page)
{
    sm_url url;
    return (page->status == 404 || page->status == 410) && sm_url_split(page->url, &url) &&
           looks_like_page(&url);
}

static sm_status note_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    (void)local;
    sm_spider *spider = self;
    uint64_t names = sm_listing_hash_names(page);
    sm_sighting *seen = begin_note(spider, page->url);
    if (seen) {
        seen->names = names;
        seen->redirect = sm_arena_copy(&spider->arena, page->redirect);
        seen->failure = sm_arena_copy(&spider->arena, page->error_message);
        seen->size = page->bytes;
        seen->status = page->status;
        seen->answered = true;
        seen->is_dead_page = is_dead_page(page);
        seen->is_html = page->body.ptr || sm_type_is_html(page->content_type);
        seen->has_links = page->link_count;
        seen->is_listing = sm_is_listing(page);
        seen->found_on = sm_spider_find(spider, page->found_on);
    }
    return end_note(spider, error);
}

static sm_status note_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    (void)local;
    sm_spider *spider = self;
    sm_url url;
    bool is_outside = skip->reason == SM_SKIP_FILTER && sm_url_split(skip->url, &url) &&
                      sm_url_names_file(&url) && !sm_spider_folder_bytes(spider, &url);
    sm_sighting *seen = begin_note(spider, skip->url);
    if (seen)
        seen->skip = skip->reason;
    spider->outside += is_outside && !spider->options->linked_files;
    return end_note(spider, error);
}

static sm_status note_seed(void *spider, void *local, const sm_seed *seed, sm_error *error)
{
    (void)local;
    if (seed->kind != SM_SEED_START)
        return SM_OK;
    sm_sighting *seen = begin_note(spider, seed->url);
    if (seen)
        seen->is_start = true;
    return end_note(spider, error);
}

sm_writer sm_spider_writer(sm_spider *spider)
{
    static const sm_writer_ops ops = {.page = note_page, .skip = note_skip, .seed = note_seed};
    return (sm_writer){&ops, spider};
}
