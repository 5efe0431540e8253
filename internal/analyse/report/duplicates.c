/*
 * Pages that share a title, description, heading or text, in time linear in the pages. A row's key
 * is one page of its group, and the query's `members` leads from each to the next.
 */
#include <stdlib.h>

#include "analyse/report/cells.h"
#include "analyse/report/rules.h"
#include "base/file.h"
#include "base/hash.h"

enum {
    /* Two sketches are compared if they agree in one band, which at 80% fails once in 4,000. */
    BAND_BINS = 4,
    BANDS = SM_SKETCH_BINS / BAND_BINS,
    LEAST_PERCENT = 80,
    /* Shorter texts are mostly their template, and are reported as thin. */
    LEAST_WORDS = 50,
};

typedef struct group {
    sm_node_id first;
    uint32_t size;
    uint32_t text;
    uint32_t count; /* for its row */
} group;

static void join(sm_query *query, group *into, sm_node_id id)
{
    query->members[id] = into->size++ ? into->first : SM_NO_NODE;
    into->first = id;
}

/* Versions for different regions may well be alike, if hreflang says that they are such. */
static bool are_alternates(const sm_query *query, sm_node_id first)
{
    for (sm_node_id id = query->members[first]; id != SM_NO_NODE; id = query->members[id]) {
        if (!sm_facts_names(query->facts, SM_NOTE_HREFLANG, first, id) ||
            !sm_facts_names(query->facts, SM_NOTE_HREFLANG, id, first))
            return false;
    }
    return true;
}

static sm_str lowest_url(const sm_query *query, sm_node_id id)
{
    sm_str lowest = sm_graph_url(query->graph, id);
    while ((id = query->members[id]) != SM_NO_NODE) {
        sm_str url = sm_graph_url(query->graph, id);
        lowest = sm_str_compare(url, lowest) < 0 ? url : lowest;
    }
    return lowest;
}

static void add_groups(sm_query *query, const group *groups, size_t count)
{
    for (const group *at = groups; at < groups + count; at++) {
        if (at->size < 2 || are_alternates(query, at->first))
            continue;
        sm_str text = sm_interner_text(&query->facts->texts, at->text);
        sm_query_add(query, (sm_row){.weight = at->size,
                                     .label = text.ptr ? text : lowest_url(query, at->first),
                                     .key = at->first,
                                     .count = at->count});
    }
}

sm_cell sm_cell_group(sm_query *query, const sm_row *row)
{
    query->pages.len = 0;
    for (sm_node_id id = row->key; id != SM_NO_NODE; id = query->members[id])
        sm_buf_append(&query->pages, &id, sizeof id);
    return sm_pages_cell(query);
}

/* Of a hash's two bits, one says that a page has it, and the other that a second may. */
static uint64_t *word_of(uint64_t *words, size_t count, uint64_t hash)
{
    return &words[(hash >> 32) * count >> 32];
}

/*
 * Sets in `group_of`, by node, the number of the first page with the same hash, counted from 1.
 * Most pages that are alone in their hash are left out by a filter that fits the processor's cache.
 */
static void number_groups(sm_query *query, sm_compared_part part, uint32_t *group_of)
{
    const sm_facts *facts = query->facts;
    const sm_page_facts *pages = (const sm_page_facts *)facts->pages.data;
    size_t slot_count = 2 * sm_facts_page_count(facts);
    uint32_t *slots = sm_query_calloc(query, slot_count, sizeof *slots);
    size_t word_count = sm_facts_page_count(facts) / 2 + 1;
    uint64_t *words = sm_query_calloc(query, word_count, sizeof *words);
    for (size_t i = 0; words && i < sm_facts_page_count(facts); i++) {
        uint64_t hash = pages[i].hashes[part];
        uint64_t *word = word_of(words, word_count, hash);
        uint64_t bit = UINT64_C(1) << hash % 32;
        *word |= bit | (*word & bit) << 32;
    }
    for (uint32_t i = 0; slots && words && i < sm_facts_page_count(facts); i++) {
        uint64_t hash = pages[i].hashes[part];
        if (!hash || !(*word_of(words, word_count, hash) >> (32 + hash % 32) & 1) ||
            !sm_facts_page(facts, i))
            continue;
        size_t at = hash % slot_count;
        while (slots[at] && pages[slots[at] - 1].hashes[part] != hash)
            at = (at + 1) % slot_count;
        if (!slots[at])
            slots[at] = i + 1;
        group_of[pages[i].node] = slots[at];
    }
    free(words);
    free(slots);
}

/* The later pages of a list or an article may keep the title and headings of the first. */
static bool continues_series(const sm_query *query, const sm_page_facts *page,
                             const uint32_t *group_of)
{
    sm_node_id before = sm_first_page_of(query, page->node);
    before = before == SM_NO_NODE ? page->prev : before;
    return before != SM_NO_NODE && before != page->node && group_of[before] == group_of[page->node];
}

static void fill_groups(sm_query *query, sm_compared_part part, const uint32_t *group_of,
                        group *groups)
{
    for (size_t i = 0; i < sm_facts_page_count(query->facts); i++) {
        const sm_page_facts *page = (const sm_page_facts *)query->facts->pages.data + i;
        if (!group_of[page->node])
            continue;
        group *own = &groups[group_of[page->node] - 1];
        own->count = page->measures[SM_MEASURE_WORDS];
        /* Every page of a group but its first has the text. */
        own->text = part == SM_PART_CONTENT ? SM_NOT_INTERNED : page->repeated[part];
        if (part == SM_PART_CONTENT || !continues_series(query, page, group_of))
            join(query, own, page->node);
    }
}

void sm_collect_duplicates(sm_query *query)
{
    size_t count = sm_facts_page_count(query->facts);
    uint32_t *group_of =
        sm_query_calloc(query, sm_graph_node_count(query->graph), sizeof *group_of);
    group *groups = sm_query_calloc(query, count, sizeof *groups);
    if (group_of && groups) {
        number_groups(query, query->table->part, group_of);
        fill_groups(query, query->table->part, group_of, groups);
        add_groups(query, groups, count);
    }
    free(group_of);
    free(groups);
}

static const uint8_t *sketch_of(const sm_facts *facts, uint32_t index)
{
    return (const uint8_t *)facts->sketches.data + (size_t)index * SM_SKETCH_BINS;
}

/* The share of equal bins among those that are not both empty estimates the share of text. */
static unsigned percent_alike(const uint8_t *a, const uint8_t *b)
{
    unsigned equal = 0;
    unsigned used = 0;
    for (size_t i = 0; i < SM_SKETCH_BINS; i++) {
        equal += a[i] && a[i] == b[i];
        used += a[i] || b[i];
    }
    return used ? 100 * equal / used : 0;
}

static int compare_contents(const void *left, const void *right, void *context)
{
    const sm_query *query = context;
    const sm_page_facts *a = sm_facts_page(query->facts, *(const uint32_t *)left);
    const sm_page_facts *b = sm_facts_page(query->facts, *(const uint32_t *)right);
    if (a->hashes[SM_PART_CONTENT] != b->hashes[SM_PART_CONTENT])
        return a->hashes[SM_PART_CONTENT] < b->hashes[SM_PART_CONTENT] ? -1 : 1;
    return sm_str_compare(sm_graph_url(query->graph, a->node), sm_graph_url(query->graph, b->node));
}

/* One page for each text, in an order that does not depend on the crawl's. Returns how many. */
static size_t list_texts(sm_query *query, uint32_t *order)
{
    const sm_facts *facts = query->facts;
    size_t count = 0;
    for (uint32_t i = 0; i < sm_facts_page_count(facts); i++) {
        const sm_page_facts *page = sm_facts_page(facts, i);
        if (page && page->measures[SM_MEASURE_WORDS] >= LEAST_WORDS &&
            !sm_is_archive(query, page->node))
            order[count++] = i;
    }
    qsort_r(order, count, sizeof *order, compare_contents, query);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!kept || sm_facts_page(facts, order[i])->hashes[SM_PART_CONTENT] !=
                         sm_facts_page(facts, order[kept - 1])->hashes[SM_PART_CONTENT])
            order[kept++] = order[i];
    }
    return kept;
}

/* The pages that began a group, counted from 1, by the hashes of their bands. */
typedef struct band_index {
    uint32_t *slots;
    size_t slot_count;
} band_index;

/*
 * A page joins the group whose first page it is most like, or begins one. It is compared with one
 * page for each band at most, and groups cannot drift as chains of likeness would.
 */
static void place(sm_query *query, band_index index, group *groups, uint32_t page)
{
    const uint8_t *sketch = sketch_of(query->facts, page);
    uint32_t *slots[BANDS];
    uint32_t best = page;
    unsigned best_percent = LEAST_PERCENT - 1;
    for (size_t band = 0; band < BANDS; band++) {
        uint64_t hash = XXH3_64bits_withSeed(sketch + band * BAND_BINS, BAND_BINS, band);
        slots[band] = &index.slots[hash % index.slot_count];
        unsigned percent =
            *slots[band] ? percent_alike(sketch, sketch_of(query->facts, *slots[band] - 1)) : 0;
        if (percent > best_percent) {
            best = *slots[band] - 1;
            best_percent = percent;
        }
    }
    if (best == page) {
        groups[page] = (group){.text = SM_NOT_INTERNED, .count = 100};
        for (size_t band = 0; band < BANDS; band++)
            *slots[band] = *slots[band] ? *slots[band] : page + 1;
    } else {
        groups[best].count = SM_MIN(groups[best].count, best_percent);
    }
    join(query, &groups[best], sm_facts_page(query->facts, page)->node);
}

void sm_collect_near_duplicates(sm_query *query)
{
    size_t count = sm_facts_page_count(query->facts);
    band_index index = {.slot_count = (count + 64) * 2 * BANDS};
    SM_SCOPED(sm_buf) slots = {0};
    sm_index_use_scratch(&slots, sm_file_temp_dir());
    index.slots = sm_buf_fill(&slots, 0, index.slot_count * sizeof *index.slots);
    query->failed |= slots.failed;
    uint32_t *order = sm_query_calloc(query, count, sizeof *order);
    group *groups = sm_query_calloc(query, count, sizeof *groups);
    if (index.slots && order && groups) {
        for (size_t i = 0, text_count = list_texts(query, order); i < text_count; i++)
            place(query, index, groups, order[i]);
        add_groups(query, groups, count);
    }
    free(order);
    free(groups);
}
