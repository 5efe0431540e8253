/* The facts and the graph as a part of the index. */
#include "analyse/facts/facts.h"
#include "base/error.h"
#include "base/hash.h"
#include "store/read/replay.h"

/* Raise it with any change to what the graph or the facts hold, or to how they are found. */
enum {
    FORMAT = 4
};

/* What is saved beside the arrays. */
typedef struct totals {
    sm_stats stats;
    sm_coverage coverage;
    sm_counts counts;
} totals;

typedef struct loader {
    sm_facts *facts;
    sm_list crawls;
    sm_buf totals;
} loader;

static bool is_wanted(void *self, sm_str url)
{
    const sm_facts *facts = self;
    sm_node_id id = sm_graph_find(facts->graph, url);
    return id != SM_NO_NODE && facts->wanted[id];
}

static sm_status open_crawls(void *context, sm_error *error)
{
    loader *self = context;
    return sm_replayer_new(self->crawls, self->facts->progress, &self->facts->replayer, error);
}

static sm_status build(void *context, const char *scratch_dir, sm_error *error)
{
    static const sm_writer_ops second_pass = {.page = sm_facts_read_again};
    loader *self = context;
    sm_facts *facts = self->facts;
    bool wants_any = false;
    sm_graph_use_scratch(facts->graph, scratch_dir);
    sm_status status = sm_replayer_play(facts->replayer, NULL, sm_facts_writer(facts), error);
    if (status == SM_OK)
        status = sm_facts_choose_pages(facts, &wants_any, error);
    if (status == SM_OK && wants_any)
        status =
            sm_replayer_pick(facts->replayer, is_wanted, (sm_writer){&second_pass, facts}, error);
    if (status == SM_OK)
        status = sm_facts_finish(facts, error);
    if (status != SM_OK)
        return status;
    totals saved = {*sm_graph_stats(facts->graph), facts->coverage, facts->counts};
    saved.stats.families = NULL;
    sm_buf_append(&self->totals, &saved, sizeof saved);
    return self->totals.failed ? sm_fail_memory(error) : SM_OK;
}

static void list_arrays(loader *self, sm_buf **next)
{
    sm_facts *facts = self->facts;
    *next++ = &self->totals;
    *next++ = &facts->texts.slots;
    *next++ = &facts->texts.entries;
    *next++ = &facts->texts.places;
    *next++ = &facts->pages;
    *next++ = &facts->sketches;
    *next++ = &facts->runs;
    for (size_t kind = 0; kind < SM_NOTE_KIND_COUNT; kind++)
        *next++ = &facts->notes[kind];
    sm_graph_list_arrays(facts->graph, next);
}

static sm_status restore(sm_facts *facts, totals saved, sm_error *error)
{
    facts->coverage = saved.coverage;
    facts->counts = saved.counts;
    sm_interner_recount(&facts->texts);
    sm_status status = sm_replayer_find_families(facts->replayer, &saved.stats, error);
    sm_graph_restore(facts->graph, &saved.stats);
    return status;
}

sm_status sm_facts_load(sm_facts *facts, sm_list crawls, sm_error *error)
{
    static const uint64_t layout[] = {FORMAT, sizeof(totals), sizeof(sm_node),
                                      sizeof(sm_page_facts), SM_NOTE_KIND_COUNT};
    sm_status status = sm_facts_init(facts, error);
    if (status != SM_OK)
        return status;
    loader self = {facts, crawls, {0}};
    sm_index_part part = {
        .name = "graph",
        .format = sm_hash((sm_str){(const char *)layout, sizeof layout}),
        .open = open_crawls,
        .build = build,
        .context = &self,
    };
    list_arrays(&self, part.arrays);
    status = sm_index_open(&facts->index, crawls, &part, error);
    if (status == SM_OK)
        status = restore(facts, *(const totals *)self.totals.data, error);
    sm_buf_deinit(&self.totals);
    sm_progress_tell(facts->progress, 0, 0);
    return status;
}
