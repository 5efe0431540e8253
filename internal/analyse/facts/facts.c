#include "analyse/facts/facts.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/url_table.h"
#include "store/read/replay.h"

void sm_facts_deinit(sm_facts *facts)
{
    sm_graph_free(facts->graph);
    sm_replayer_free(facts->replayer);
    sm_interner_deinit(&facts->texts);
    sm_buf_deinit(&facts->pages);
    sm_buf_deinit(&facts->sketches);
    for (size_t kind = 0; kind < SM_NOTE_KIND_COUNT; kind++)
        sm_buf_deinit(&facts->notes[kind]);
    sm_buf_deinit(&facts->runs);
    sm_index_deinit(&facts->index);
    sm_buf_deinit(&facts->saved.lists);
    sm_buf_deinit(&facts->saved.rows);
    sm_buf_deinit(&facts->saved.labels);
    sm_buf_deinit(&facts->saved.members);
    sm_index_deinit(&facts->saved.index);
    free(facts->seen_hashes);
    free(facts->wanted);
    sm_phrases_deinit(&facts->not_found);
    *facts = (sm_facts){0};
}

void sm_facts_add_note(sm_facts *facts, sm_note_kind kind, sm_node_id page, sm_str subject,
                       sm_str detail)
{
    if (!subject.ptr)
        return;
    sm_note note = {.subject = sm_interner_add(&facts->texts, subject), .page = page};
    note.detail = sm_interner_add(&facts->texts, detail);
    sm_buf_append(&facts->notes[kind], &note, sizeof note);
}

static int compare_notes(const void *left, const void *right)
{
    const sm_note *a = left;
    const sm_note *b = right;
    if (a->subject != b->subject)
        return a->subject < b->subject ? -1 : 1;
    return a->page == SM_NO_NODE ? 0 : (a->page > b->page) - (a->page < b->page);
}

const sm_note *sm_facts_find_note(const sm_facts *facts, sm_note_kind kind, uint32_t subject,
                                  sm_node_id page)
{
    size_t count = sm_facts_note_count(facts, kind);
    sm_note key = {.subject = subject, .page = page};
    return count ? bsearch(&key, facts->notes[kind].data, count, sizeof key, compare_notes) : NULL;
}

bool sm_facts_names(const sm_facts *facts, sm_note_kind kind, sm_node_id page, sm_node_id subject)
{
    uint32_t url = sm_interner_find(&facts->texts, sm_graph_url(facts->graph, subject));
    return sm_facts_find_note(facts, kind, url, page) != NULL;
}

uint64_t sm_facts_place(const sm_facts *facts, sm_node_id id)
{
    const sm_record_run *runs = (const sm_record_run *)facts->runs.data;
    size_t low = 0;
    for (size_t high = facts->runs.len / sizeof *runs; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (runs[middle].edge_offset <= sm_graph_node(facts->graph, id)->edge_offset)
            low = middle;
        else
            high = middle;
    }
    return runs[low].place;
}

const sm_link *sm_shown_links(const sm_page *page, sm_buf *room)
{
    static const sm_link none;
    SM_SCOPED(sm_url_table) in_content = SM_URL_TABLE(none);
    for (size_t i = page->more_link_count; i-- > 0;) { /* backwards, so that the first stays */
        const sm_link *link = &page->more_links[i];
        uint32_t id = link->region == SM_REGION_CONTENT ? sm_url_table_add(&in_content, link->url)
                                                        : SM_NO_URL;
        if (id != SM_NO_URL)
            *(sm_link *)sm_url_table_row(&in_content, id) = *link;
    }
    room->len = 0;
    room->failed |= sm_url_table_failed(&in_content);
    for (size_t i = 0; !room->failed && i < page->link_count; i++) {
        const sm_link *link = &page->links[i];
        uint32_t id = sm_url_table_find(&in_content, link->url);
        if (id != SM_NO_URL && link->region != SM_REGION_CONTENT)
            link = sm_url_table_row(&in_content, id);
        sm_buf_append(room, link, sizeof *link);
    }
    return room->failed ? page->links : (const sm_link *)room->data;
}

static void count_nodes(sm_facts *facts)
{
    sm_counts *counts = &facts->counts;
    bool has_requests = false; /* to other sites */
    for (sm_node_id id = 0, count = sm_graph_node_count(facts->graph); id < count; id++) {
        const sm_node *node = sm_graph_node(facts->graph, id);
        size_t links = sm_graph_in(facts->graph, id).count;
        counts->sitemap_entries += node->listed;
        if (node->kind == SM_NODE_EXTERNAL) {
            counts->external += links > 0;
            counts->external_links += links;
            has_requests |= links && node->recorded;
            continue;
        }
        counts->internal_links += links;
        counts->crawled += node->kind == SM_NODE_CRAWLED;
        counts->errors += sm_node_failed(node);
        counts->skipped += node->kind == SM_NODE_SKIPPED;
        counts->unvisited += node->kind == SM_NODE_LINKED && (links || node->listed);
        counts->in_traps += node->skip == SM_SKIP_TRAP;
        counts->too_deep += node->skip == SM_SKIP_DEPTH;
    }
    facts->coverage.has_sitemap = counts->sitemap_entries;
    facts->coverage.has_external =
        facts->coverage.has_assets && (has_requests || !counts->external);
}

sm_status sm_facts_finish(sm_facts *facts, sm_error *error)
{
    count_nodes(facts);
    bool failed =
        facts->texts.failed || facts->pages.failed || facts->sketches.failed || facts->runs.failed;
    for (sm_note_kind kind = 0; kind < SM_NOTE_KIND_COUNT; kind++) {
        sm_buf *notes = &facts->notes[kind];
        failed |= notes->failed;
        if (notes->len)
            qsort(notes->data, sm_facts_note_count(facts, kind), sizeof(sm_note), compare_notes);
    }
    return failed ? sm_fail_memory(error) : sm_graph_compute_ranks(facts->graph, error);
}
