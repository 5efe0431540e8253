/* The writer that fills the graph, and keeps what each page says of itself. */
#include <stdlib.h>

#include "analyse/facts/facts.h"
#include "base/error.h"
#include "base/hash.h"
#include "page/directives.h"
#include "page/predicates.h"
#include "store/read/replay.h"

enum {
    SEEN_BITS = 1 << 25,
};

sm_status sm_facts_init(sm_facts *facts, sm_error *error)
{
    *facts = (sm_facts){
        .progress = facts->progress,
        .seen_hashes = calloc(SEEN_BITS / 8, 1),
    };
    if (!facts->seen_hashes)
        return sm_fail_memory(error);
    sm_status status = sm_phrases_init(&facts->not_found, SM_PHRASES_NOT_FOUND, error);
    return status == SM_OK ? sm_graph_new(&facts->graph, error) : status;
}

static size_t count_characters(sm_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += (text.ptr[i] & 0xC0) != 0x80;
    return count;
}

static size_t count_internal_links(const sm_page *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->link_count; i++)
        count += sm_link_is_internal(&page->links[i]) &&
                 (count || !sm_str_equal(page->links[i].url, page->url));
    return count;
}

static void measure(sm_facts *facts, const sm_page *page, uint16_t *out)
{
    const size_t values[SM_MEASURE_COUNT] = {
        [SM_MEASURE_TITLE] = count_characters(page->title),
        [SM_MEASURE_DESCRIPTION] = count_characters(sm_str_trim(page->description)),
        [SM_MEASURE_H1] = count_characters(page->h1),
        [SM_MEASURE_LANG] = page->lang.len,
        [SM_MEASURE_WORDS] = page->content_hash.ptr ? page->words : SM_MEASURE_MAX,
        [SM_MEASURE_H1_COUNT] = page->h1_count,
        [SM_MEASURE_BAD_JSON_LD] = page->bad_json_ld,
        [SM_MEASURE_INTERNAL_LINKS] = count_internal_links(page),
        [SM_MEASURE_NOFOLLOW] = sm_page_is_nofollow(page, SM_SEARCH_AGENT),
        [SM_MEASURE_SAYS_NOT_FOUND] = sm_phrases_head_page(&facts->not_found, page),
    };
    for (size_t i = 0; i < SM_MEASURE_COUNT; i++)
        out[i] = (uint16_t)SM_MIN(values[i], (size_t)SM_MEASURE_MAX);
}

/* A title is often its page's h1, so each part has other bits. */
static size_t seen_bit(const sm_page_facts *kept, sm_compared_part part)
{
    return (kept->hashes[part] + part) % SEEN_BITS;
}

static sm_str part_of(const sm_page *page, sm_compared_part part)
{
    const sm_str parts[SM_PART_COUNT] = {
        [SM_PART_TITLE] = page->title,
        [SM_PART_DESCRIPTION] = page->description,
        [SM_PART_H1] = page->h1,
        [SM_PART_CONTENT] = page->words ? page->content_hash : SM_ABSENT,
    };
    return part == SM_PART_DESCRIPTION ? sm_str_trim(parts[part]) : parts[part];
}

static void hash_parts(const sm_page *page, sm_page_facts *out)
{
    for (sm_compared_part part = 0; part < SM_PART_COUNT; part++) {
        sm_str text = part_of(page, part);
        out->hashes[part] = text.len ? sm_hash(text) : 0;
    }
}

/* Keeps each text whose hash came before, and a few others. */
static void keep_repeats(sm_facts *facts, const sm_page *page, sm_page_facts *out)
{
    for (sm_compared_part part = 0; part < SM_COUNT(out->repeated); part++) {
        size_t bit = seen_bit(out, part);
        uint8_t mask = out->hashes[part] ? 1U << bit % 8 : 0;
        bool repeats = facts->seen_hashes[bit / 8] & mask;
        facts->seen_hashes[bit / 8] |= mask;
        out->repeated[part] =
            sm_interner_add(&facts->texts, repeats ? part_of(page, part) : SM_ABSENT);
    }
}

/* Without a valid sketch, every bin is empty. */
static void add_sketch(sm_buf *sketches, sm_str hex)
{
    uint8_t bins[SM_SKETCH_BINS] = {0};
    for (size_t i = 0; hex.len == SM_SKETCH_DIGITS && i < SM_SKETCH_BINS; i++) {
        int high = sm_hex_value(hex.ptr[2 * i]);
        int low = sm_hex_value(hex.ptr[2 * i + 1]);
        bins[i] = high < 0 || low < 0 ? 0 : (uint8_t)(high * 16 + low);
    }
    sm_buf_append(sketches, bins, sizeof bins);
}

static void add_indexable_page(sm_facts *facts, sm_node_id id, const sm_page *page)
{
    sm_page_facts kept = {.node = id, .prev = sm_graph_find(facts->graph, page->prev)};
    hash_parts(page, &kept);
    measure(facts, page, kept.measures);
    keep_repeats(facts, page, &kept);
    sm_buf_append(&facts->pages, &kept, sizeof kept);
    if (facts->coverage.is_audit)
        add_sketch(&facts->sketches, page->sketch);
    for (size_t i = 0; i < page->hreflang_count; i++)
        sm_facts_add_note(facts, SM_NOTE_HREFLANG, id, page->hreflangs[i].url,
                          page->hreflangs[i].lang);
    for (size_t i = 0; i < page->image_without_alt_count; i++)
        sm_facts_add_note(facts, SM_NOTE_NO_ALT, id, page->images_without_alt[i], SM_ABSENT);
}

static void add_notes(sm_facts *facts, sm_node_id id, const sm_page *page)
{
    if (!sm_str_equal(page->refresh, page->url))
        sm_facts_add_note(facts, SM_NOTE_REFRESH, id, page->refresh, SM_ABSENT);
    for (size_t i = 0; i < page->warning_count; i++)
        sm_facts_add_note(facts, SM_NOTE_WARNING, id, page->warnings[i].kind, SM_ABSENT);
    for (size_t i = 0; i < page->link_count; i++) {
        if (page->links[i].type == SM_LINK_INVALID)
            sm_facts_add_note(facts, SM_NOTE_INVALID_LINK, id, page->links[i].url, SM_ABSENT);
    }
    bool is_secure = sm_str_starts_with(page->url, SM_STR("https:"));
    for (size_t i = 0; is_secure && i < page->asset_count; i++) {
        if (sm_str_starts_with(page->assets[i], SM_STR("http:")))
            sm_facts_add_note(facts, SM_NOTE_MIXED_CONTENT, id, page->assets[i], SM_ABSENT);
    }
}

static void note_place(sm_facts *facts, const sm_node *node)
{
    sm_buf *runs = &facts->runs;
    sm_record_run run = {node->edge_offset, sm_replayer_place(facts->replayer)};
    if (!runs->len || ((const sm_record_run *)(runs->data + runs->len))[-1].place != run.place)
        sm_buf_append(runs, &run, sizeof run);
}

static sm_status on_page(void *self, void *local, const sm_page *page, sm_error *error)
{
    sm_facts *facts = self;
    sm_node_id id = sm_graph_find(facts->graph, page->url);
    if (id != SM_NO_NODE && sm_graph_node(facts->graph, id)->recorded)
        return SM_OK;
    sm_status status = sm_graph_writer(facts->graph).ops->page(facts->graph, local, page, error);
    if (status != SM_OK)
        return status;
    id = sm_graph_find(facts->graph, page->url);
    if (facts->replayer && sm_graph_node(facts->graph, id)->edge_count)
        note_place(facts, sm_graph_node(facts->graph, id));
    facts->coverage.older_pages += page->is_older;
    facts->coverage.newer_pages += !page->is_older;
    if (page->indexable)
        add_indexable_page(facts, id, page);
    if (sm_page_works(page))
        add_notes(facts, id, page);
    return SM_OK;
}

static sm_status on_start(void *self, const sm_crawl_info *info, sm_error *error)
{
    sm_facts *facts = self;
    facts->coverage.is_audit = info->extras & SM_EXTRA_AUDIT;
    facts->coverage.has_assets = info->extras & (SM_EXTRA_AUDIT | SM_EXTRA_REFERENCES);
    return sm_graph_writer(facts->graph).ops->start(facts->graph, info, error);
}

static sm_status on_skip(void *self, void *local, const sm_skip *skip, sm_error *error)
{
    sm_graph *graph = ((sm_facts *)self)->graph;
    return sm_graph_writer(graph).ops->skip(graph, local, skip, error);
}

static sm_status on_seed(void *self, void *local, const sm_seed *seed, sm_error *error)
{
    sm_graph *graph = ((sm_facts *)self)->graph;
    return sm_graph_writer(graph).ops->seed(graph, local, seed, error);
}

static sm_status on_finish(void *self, const sm_stats *stats, sm_error *error)
{
    sm_facts *facts = self;
    free(facts->seen_hashes);
    facts->seen_hashes = NULL;
    return sm_graph_writer(facts->graph).ops->finish(facts->graph, stats, error);
}

sm_writer sm_facts_writer(sm_facts *facts)
{
    static const sm_writer_ops ops = {
        .start = on_start,
        .page = on_page,
        .skip = on_skip,
        .seed = on_seed,
        .finish = on_finish,
    };
    return (sm_writer){&ops, facts};
}
