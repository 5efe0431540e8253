#include "analyse/serve/served.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyse/report/saved.h"
#include "analyse/report/tables.h"
#include "analyse/view/data.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/thread.h"
#include "store/read/replay.h"

enum {
    FORMAT = 4, /* raise it with any change to the map's data, the folded text or the rules */
    GROWTH_DIVISOR = 10,
    LEAST_SAVED_NODES = 500000, /* below this, building takes under a second */
};

/* A rule's pages are in its column "on" or "urls", or else in "url". */
static const sm_column *column_of_pages(const sm_report_table *rule)
{
    const sm_column *found = NULL;
    for (const sm_column *column = rule->columns; column->name; column++) {
        if (!strcmp(column->name, "on") || !strcmp(column->name, "urls"))
            return column;
        found = strcmp(column->name, "url") ? found : column;
    }
    return found;
}

static void mark_pages(sm_query *query, size_t rule, uint64_t *rules)
{
    const sm_column *column = column_of_pages(&sm_rules[rule]);
    sm_query_collect(query, &sm_rules[rule], SIZE_MAX);
    for (size_t i = 0; column && i < sm_query_row_count(query); i++) {
        sm_cell cell = column->get(query, sm_query_row(query, i));
        sm_node_id id =
            sm_graph_find(query->graph, cell.kind == SM_CELL_TEXT ? cell.text : SM_ABSENT);
        sm_node_list pages =
            cell.kind == SM_CELL_URLS ? cell.urls : (sm_node_list){&id, id != SM_NO_NODE};
        for (size_t j = 0; j < pages.count; j++)
            rules[pages.ids[j]] |= UINT64_C(1) << rule;
    }
}

static bool find_rules(sm_served *served)
{
    size_t count = (size_t)sm_graph_node_count(served->facts.graph) + 1;
    SM_SCOPED(sm_query) query;
    sm_query_init(&query, &served->facts, SM_NO_NODE);
    query.cell_urls = 0;
    uint64_t *rules = sm_buf_fill(&served->rules, 0, count * sizeof *rules);
    for (size_t i = 0; rules && i < sm_rule_count && !sm_query_failed(&query); i++) {
        sm_progress_tell(served->facts.progress, i, sm_rule_count);
        mark_pages(&query, i, rules);
    }
    return rules && !sm_query_failed(&query);
}

static bool make_map(sm_served *served)
{
    SM_SCOPED(sm_dots) dots;
    bool is_done = sm_dots_init(&dots, &served->facts, SM_DEFAULT_GROUP_ABOVE, NULL) == SM_OK &&
                   sm_view_add_data(&served->facts, &dots, &served->map_data, NULL, NULL) == SM_OK;
    if (is_done)
        sm_buf_append(&served->dot_of, dots.dot_of,
                      sm_graph_node_count(served->facts.graph) * sizeof *dots.dot_of);
    return is_done && !served->dot_of.failed;
}

typedef struct building {
    sm_served *served;
    bool is_done[3];
} building;

static void run_task(void *context, size_t worker, size_t index)
{
    (void)worker;
    building *self = context;
    sm_served *served = self->served;
    if (index == 0)
        self->is_done[0] = find_rules(served);
    else if (index == 1)
        self->is_done[1] = make_map(served);
    else
        self->is_done[2] = sm_folded_text_fill(&served->folded_text, served->facts.graph);
}

static sm_status build(void *context, const char *scratch_dir, sm_error *error)
{
    (void)scratch_dir;
    building self = {.served = context};
    sm_run_tasks(SM_COUNT(self.is_done), self.served->worker_count, run_task, &self);
    sm_progress_tell(self.served->facts.progress, 0, 0);
    return self.is_done[0] && self.is_done[1] && self.is_done[2] ? SM_OK : sm_fail_memory(error);
}

sm_status sm_served_prepare(sm_served *served, sm_error *error)
{
    sm_index_part part = {
        .name = "map",
        .format = sm_hash_pair(FORMAT, sm_rule_count),
        .arrays = {&served->map_data, &served->dot_of, &served->rules, &served->folded_text.text,
                   &served->folded_text.starts},
        .build = build,
        .context = served,
    };
    bool is_saved = sm_graph_node_count(served->facts.graph) >= LEAST_SAVED_NODES;
    const sm_index *base = is_saved ? &served->facts.index : &(sm_index){0};
    sm_status status = sm_saved_lists_load(&served->facts, error);
    return status == SM_OK ? sm_index_derive(&served->index, base, &part, error) : status;
}

sm_status sm_served_new(const char *crawl, sm_progress progress, sm_served **out, sm_error *error)
{
    struct stat file;
    if (!strcmp(crawl, "-") ||
        (stat(crawl, &file) == 0 && !S_ISDIR(file.st_mode) && !S_ISREG(file.st_mode)))
        return sm_fail(error, SM_ERR_USAGE, "a pipe cannot be served: save it as a file first");
    sm_served *served = malloc(sizeof *served);
    if (!served)
        return sm_fail_memory(error);
    *served = (sm_served){crawl, sm_index_state(crawl), .facts.progress = progress};
    sm_status status = sm_facts_load(&served->facts, (sm_list){&crawl, 1}, error);
    if (status != SM_OK) {
        sm_served_free(served);
        return status;
    }
    served->stored_bytes = sm_replayer_stored_bytes(served->facts.replayer);
    served->worker_count = sm_facts_are_large(&served->facts) ? sm_worker_count() : 1;
    *out = served;
    return SM_OK;
}

void sm_served_free(sm_served *served)
{
    if (!served)
        return;
    sm_buf_deinit(&served->rules);
    sm_folded_text_deinit(&served->folded_text);
    sm_buf_deinit(&served->map_data);
    sm_buf_deinit(&served->dot_of);
    sm_index_deinit(&served->index);
    sm_facts_deinit(&served->facts);
    free(served);
}

/* A large crawl that is running must first grow by a part, which bounds the work of all reloads. */
bool sm_served_is_stale(const sm_served *served)
{
    uint64_t growth = sm_replayer_stored_bytes(served->facts.replayer) - served->stored_bytes;
    if (sm_facts_are_large(&served->facts) && growth &&
        growth < served->stored_bytes / GROWTH_DIVISOR && sm_served_is_running(served))
        return false;
    return sm_index_state(served->crawl) != served->state;
}

/* A crawl locks its folder. One that starts during this test retries until it gets the lock. */
bool sm_served_is_running(const sm_served *served)
{
    int fd = open(served->crawl, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(fd);
    return is_locked;
}
