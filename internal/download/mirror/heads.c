#include "download/mirror/heads.h"

#include <stdlib.h>

#include "base/error.h"
#include "crawl/core/downloader.h"
#include "download/mirror/disposition.h"
#include "download/mirror/version.h"

void sm_heads_init(sm_heads *heads)
{
    static const sm_head blank;
    *heads = (sm_heads){.lock = PTHREAD_MUTEX_INITIALIZER, .table = SM_URL_TABLE(blank)};
}

void sm_heads_deinit(sm_heads *heads)
{
    sm_url_table_deinit(&heads->table);
    sm_arena_deinit(&heads->arena);
    pthread_mutex_destroy(&heads->lock);
}

sm_status sm_heads_add(sm_heads *heads, sm_str url, const sm_response *response, sm_error *error)
{
    sm_file_version version;
    int64_t offset;
    if (response->status != 200 || response->fault || response->is_challenge ||
        !sm_version_read(response, &version, &offset))
        return SM_OK;
    sm_str disposition = sm_response_header(response, SM_STR("content-disposition"));
    SM_LOCK_SCOPE(&heads->lock);
    uint32_t id = sm_url_table_add(&heads->table, url);
    if (id != SM_NO_URL)
        *(sm_head *)sm_url_table_row(&heads->table, id) =
            (sm_head){sm_version_hash(&version, url), (uint64_t)SM_MAX(version.size, 0),
                      sm_disposition_name(disposition, &heads->arena)};
    bool failed = id == SM_NO_URL || heads->arena.failed;
    return failed ? sm_fail_memory(error) : SM_OK;
}

const sm_head *sm_heads_find(const sm_heads *heads, const char *url)
{
    uint32_t id = sm_url_table_find(&heads->table, sm_str_of(url));
    return id == SM_NO_URL ? NULL : sm_url_table_row(&heads->table, id);
}

typedef enum slot_state {
    SLOT_FREE,
    SLOT_BUSY,
    SLOT_DUE_AGAIN,
} slot_state;

typedef struct slot {
    sm_file_request request; /* first, so that a pointer to it is one to this */
    slot_state state;
} slot;

typedef struct fetch {
    sm_heads *heads; /* whose lock also guards the rest */
    sm_list urls;
    size_t next_url;
    slot *slots;
    size_t slot_count;
} fetch;

static sm_status next(void *context, sm_file_request **out, sm_error *error)
{
    (void)error;
    fetch *self = context;
    SM_LOCK_SCOPE(&self->heads->lock);
    *out = NULL;
    for (slot *one = self->slots; one < self->slots + self->slot_count && !*out; one++) {
        if (one->state == SLOT_DUE_AGAIN)
            one->request = (sm_file_request){one->request.url, .method = SM_METHOD_GET};
        else if (one->state == SLOT_FREE && self->next_url < self->urls.count)
            one->request = (sm_file_request){sm_str_of(self->urls.items[self->next_url++]),
                                             .method = SM_METHOD_HEAD};
        else
            continue;
        one->state = SLOT_BUSY;
        *out = &one->request;
    }
    return SM_OK;
}

static bool begin(sm_file_request *request)
{
    (void)request;
    return true;
}

static sm_status receive(sm_file_request *request, const sm_response *response, sm_str bytes,
                         bool *wanted, sm_error *error)
{
    (void)request, (void)response, (void)bytes, (void)error;
    *wanted = false;
    return SM_OK;
}

/* Some servers refuse HEAD, as does a URL that was signed for GET. */
static sm_status end(void *context, sm_file_request *request, const sm_response *response,
                     sm_str failure, sm_error *error)
{
    fetch *self = context;
    sm_status status =
        response && !failure.ptr ? sm_heads_add(self->heads, request->url, response, error) : SM_OK;
    bool was_refused = request->method == SM_METHOD_HEAD && response && response->status >= 400;
    SM_LOCK_SCOPE(&self->heads->lock);
    ((slot *)request)->state = was_refused ? SLOT_DUE_AGAIN : SLOT_FREE;
    return status;
}

sm_status sm_heads_fetch(sm_heads *heads, sm_crawl *crawl, sm_list urls, size_t at_once,
                         sm_error *error)
{
    fetch self = {heads, urls, .slots = calloc(at_once, sizeof(slot)), .slot_count = at_once};
    if (!self.slots)
        return sm_fail_memory(error);
    sm_status status =
        sm_crawl_download(crawl, (sm_downloader){&self, next, begin, receive, end, NULL}, error);
    free(self.slots);
    return status;
}
