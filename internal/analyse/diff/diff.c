#include "sitemapper/diff.h"

#include <stdlib.h>

#include "analyse/diff/digests.h"
#include "analyse/diff/kinds.h"
#include "analyse/diff/map.h"
#include "analyse/diff/snapshot.h"
#include "base/error.h"
#include "base/file.h"
#include "store/index/index.h"

struct sm_diff {
    const char *crawls[SM_DIFF_SIDE_COUNT];
    sm_snapshot_row blank_row;
    sm_url_table urls;
    sm_interner texts;
    sm_snapshot sides[SM_DIFF_SIDE_COUNT];
    sm_digests digests[SM_DIFF_SIDE_COUNT];
    bool uses_digests;                    /* not if the old crawl's URLs may be mapped */
    sm_buf changes[SM_CHANGE_KIND_COUNT]; /* entry */
    uint32_t indexable;                   /* the number of SM_INDEXABLE */
    bool share_a_url;
    bool met_older_page;
    bool met_lone_rule;
    bool met_trap;
    sm_buf notes[6];
    size_t note_count;
};

typedef struct entry {
    uint32_t url;
    uint32_t name; /* of an extraction rule */
    uint32_t values[SM_DIFF_SIDE_COUNT];
    uint32_t rule;       /* its place among the page's */
    uint32_t link_count; /* of a broken target, in the new side's `broken` */
    size_t first_link;
} entry;

static int compare_urls(const sm_diff *diff, uint32_t a, uint32_t b)
{
    if (a == b)
        return 0;
    return sm_str_compare(sm_url_table_url(&diff->urls, a), sm_url_table_url(&diff->urls, b));
}

static int compare_entries(const void *first, const void *second, void *diff)
{
    const entry *a = first;
    const entry *b = second;
    int order = compare_urls(diff, a->url, b->url);
    return order ? order : (a->rule > b->rule) - (a->rule < b->rule);
}

static int compare_link_urls(const void *a, const void *b, void *diff)
{
    const sm_snapshot_link *first = a;
    const sm_snapshot_link *second = b;
    int order = compare_urls(diff, first->to, second->to);
    return order ? order : compare_urls(diff, first->from, second->from);
}

/* Any order serves for matching, and this one is the cheapest. */
static int compare_link_bytes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(sm_snapshot_link));
}

/* Such a URL may be loaded from one crawl only. */
static bool is_unchanged(const sm_diff *diff, uint32_t url)
{
    return diff->uses_digests &&
           sm_digests_agree(&diff->digests[SM_DIFF_OLD], &diff->digests[SM_DIFF_NEW],
                            sm_url_table_url(&diff->urls, url));
}

static entry entry_for(uint32_t url)
{
    return (entry){url, SM_NOT_INTERNED, .values = {SM_NOT_INTERNED, SM_NOT_INTERNED}};
}

static void add_entry(sm_diff *diff, sm_change_kind kind, entry added)
{
    sm_buf_append(&diff->changes[kind], &added, sizeof added);
}

static void compare_values(sm_diff *diff, sm_change_kind kind, uint32_t url, uint32_t old,
                           uint32_t new)
{
    if (old != new)
        add_entry(diff, kind, (entry){url, SM_NOT_INTERNED, .values = {old, new}});
}

/* Says whether it changed. A page that fails or redirects shows as a change of status. */
static bool compare_indexability(sm_diff *diff, uint32_t url, const sm_snapshot_page *old,
                                 const sm_snapshot_page *new)
{
    if ((!sm_snapshot_page_works(old) && !old->is_forbidden) ||
        (!sm_snapshot_page_works(new) && !new->is_forbidden))
        return false;
    bool as_older = old->recorded && new->recorded && old->is_older != new->is_older;
    uint32_t was = as_older ? old->older_indexability : old->values[SM_CHANGE_INDEXABLE];
    uint32_t now = as_older ? new->older_indexability : new->values[SM_CHANGE_INDEXABLE];
    if ((was == diff->indexable) == (now == diff->indexable))
        return false;
    compare_values(diff, SM_CHANGE_INDEXABLE, url, was, now);
    return true;
}

static void compare_rules(sm_diff *diff, uint32_t url, const sm_snapshot_page *old,
                          const sm_snapshot_page *new)
{
    size_t shared = 0;
    for (size_t i = 0; i < old->rule_count; i++) {
        sm_snapshot_rule was = sm_snapshot_rules(&diff->sides[SM_DIFF_OLD], old)[i];
        for (size_t j = 0; j < new->rule_count; j++) {
            sm_snapshot_rule now = sm_snapshot_rules(&diff->sides[SM_DIFF_NEW], new)[j];
            shared += was.name == now.name;
            if (was.name == now.name && was.values != now.values)
                add_entry(diff, SM_CHANGE_EXTRACTED,
                          (entry){url, was.name, .values = {was.values, now.values},
                                  .rule = (uint32_t)i});
        }
    }
    diff->met_lone_rule |= shared < SM_MAX(old->rule_count, new->rule_count);
}

/* A value counts only if both crawls looked for it. One that changed indexability shows there. */
static void compare_working_pages(sm_diff *diff, uint32_t url, const sm_snapshot_page *old,
                                  const sm_snapshot_page *new, bool indexability_changed)
{
    const sm_snapshot *before = &diff->sides[SM_DIFF_OLD];
    const sm_snapshot *after = &diff->sides[SM_DIFF_NEW];
    bool are_newer = !old->is_older && !new->is_older;
    const bool is_compared[SM_CHANGE_KIND_COUNT] = {
        [SM_CHANGE_TITLE] = true,
        [SM_CHANGE_CANONICAL] = true,
        [SM_CHANGE_DESCRIPTION] = true,
        [SM_CHANGE_H1] = true,
        [SM_CHANGE_HREFLANG] = true,
        [SM_CHANGE_LANG] = true,
        [SM_CHANGE_TYPE] = true,
        [SM_CHANGE_CONTENT] = are_newer,
        [SM_CHANGE_REFRESH] = are_newer && !indexability_changed,
        [SM_CHANGE_ROBOTS] = old->is_older == new->is_older && !indexability_changed,
        [SM_CHANGE_SITEMAP] = before->has_read_sitemaps && after->has_read_sitemaps,
        [SM_CHANGE_JSON_LD] = before->is_audit && after->is_audit,
    };
    for (sm_change_kind kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        if (is_compared[kind])
            compare_values(diff, kind, url, old->values[kind], new->values[kind]);
    }
    if (old->is_older != new->is_older && !indexability_changed)
        compare_values(diff, SM_CHANGE_ROBOTS, url, old->older_robots, new->older_robots);
    compare_rules(diff, url, old, new);
    diff->met_older_page |= !are_newer;
}

static void compare_page(sm_diff *diff, uint32_t url)
{
    const sm_snapshot_page *old = sm_snapshot_find(&diff->sides[SM_DIFF_OLD], url);
    const sm_snapshot_page *new = sm_snapshot_find(&diff->sides[SM_DIFF_NEW], url);
    bool indexability_changed = compare_indexability(diff, url, old, new);
    /* Where a crawl cuts a trap depends on timing, and says nothing of the site. */
    if (old->recorded != new->recorded && (old->is_in_trap || new->is_in_trap))
        diff->met_trap = true;
    else if (old->recorded != new->recorded)
        add_entry(diff, old->recorded ? SM_CHANGE_REMOVED : SM_CHANGE_ADDED, entry_for(url));
    if (!old->recorded || !new->recorded)
        return;
    diff->share_a_url = true;
    if (old->status != new->status || old->error_kind != new->error_kind)
        add_entry(diff, SM_CHANGE_STATUS, entry_for(url));
    compare_values(diff, SM_CHANGE_REDIRECT, url, old->values[SM_CHANGE_REDIRECT],
                   new->values[SM_CHANGE_REDIRECT]);
    if (sm_snapshot_page_works(old) && sm_snapshot_page_works(new))
        compare_working_pages(diff, url, old, new, indexability_changed);
}

/* Leaves in the new side's broken links only those that the old side lacks, in order. */
static size_t drop_known_links(sm_diff *diff, sm_snapshot_link *links, size_t count)
{
    sm_buf *known = &diff->sides[SM_DIFF_OLD].broken;
    size_t known_count = known->len / sizeof *links;
    if (known_count)
        qsort(known->data, known_count, sizeof *links, compare_link_bytes);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (sm_snapshot_find(&diff->sides[SM_DIFF_OLD], links[i].from)->is_in_trap ||
            is_unchanged(diff, links[i].from))
            continue;
        if (!known_count ||
            !bsearch(&links[i], known->data, known_count, sizeof *links, compare_link_bytes))
            links[kept++] = links[i];
    }
    sm_buf_deinit(known);
    if (kept)
        qsort_r(links, kept, sizeof *links, compare_link_urls, diff);
    return kept;
}

static void compare_links(sm_diff *diff)
{
    const sm_buf *broken = &diff->sides[SM_DIFF_NEW].broken;
    sm_snapshot_link *links = (sm_snapshot_link *)broken->data;
    size_t count = drop_known_links(diff, links, broken->len / sizeof *links);
    for (size_t at = 0; at < count;) {
        entry target = entry_for(links[at].to);
        target.first_link = at;
        for (; at < count && links[at].to == target.url; at++)
            target.link_count++;
        add_entry(diff, SM_CHANGE_BROKEN, target);
    }
}

static sm_status compare(sm_diff *diff, sm_error *error)
{
    diff->indexable = sm_interner_add(&diff->texts, SM_STR(SM_INDEXABLE));
    if (diff->texts.failed)
        return sm_fail_memory(error);
    for (uint32_t url = 0; url < sm_url_table_count(&diff->urls); url++) {
        if (!is_unchanged(diff, url))
            compare_page(diff, url);
    }
    compare_links(diff);
    for (sm_change_kind kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        sm_buf *list = &diff->changes[kind];
        if (list->failed)
            return sm_fail_memory(error);
        if (list->len)
            qsort_r(list->data, sm_diff_count(diff, kind), sizeof(entry), compare_entries, diff);
    }
    return SM_OK;
}

static void add_note(sm_diff *diff, bool applies, const char *text)
{
    if (applies)
        sm_buf_add_text(&diff->notes[diff->note_count++], text);
}

static sm_status add_notes(sm_diff *diff, bool lined_up, sm_error *error)
{
    const sm_snapshot *old = &diff->sides[SM_DIFF_OLD];
    const sm_snapshot *new = &diff->sides[SM_DIFF_NEW];
    if (lined_up)
        sm_buf_printf(&diff->notes[diff->note_count++], "the old crawl's %.*s is read as %.*s",
                      SM_STR_ARG(sm_buf_str(&old->origin)), SM_STR_ARG(sm_buf_str(&new->origin)));
    add_note(diff, !diff->share_a_url && old->origin.len && new->origin.len,
             "the crawls have no URL in common (see --map)");
    add_note(diff, diff->met_older_page,
             "content was not compared where a crawl was stored without contentHash");
    add_note(diff, old->is_audit != new->is_audit,
             "only one crawl was made with --audit, so the assets and other URLs that it alone "
             "requests show as added or removed");
    add_note(diff, diff->met_trap, "URLs that one crawl skipped as a trap were not compared");
    add_note(diff, diff->met_lone_rule,
             "extracted values were not compared where only one crawl has their rule");
    for (size_t i = 0; i < diff->note_count; i++) {
        if (!*sm_buf_text(&diff->notes[i]))
            return sm_fail_memory(error);
    }
    return SM_OK;
}

/* As with the index, what grows with the crawls lies in mapped files. */
static void use_scratch(sm_diff *diff)
{
    sm_interner *urls = &diff->urls.urls;
    sm_interner *texts = &diff->texts;
    sm_buf *const arrays[] = {&diff->urls.rows, &urls->slots,    &urls->entries, &urls->places,
                              &texts->slots,    &texts->entries, &texts->places};
    for (size_t i = 0; i < SM_COUNT(arrays); i++)
        sm_index_use_scratch(arrays[i], sm_file_temp_dir());
}

static sm_status load_pages(sm_diff *diff, bool has_maps, sm_error *error)
{
    sm_digests *old = &diff->digests[SM_DIFF_OLD];
    sm_digests *new = &diff->digests[SM_DIFF_NEW];
    diff->uses_digests = !has_maps && !sm_url_map_lines_up(old->snapshot, new->snapshot);
    sm_overlap overlap = diff->uses_digests ? sm_digests_overlap(old, new) : (sm_overlap){0};
    diff->share_a_url = overlap.has_page;
    diff->met_older_page = overlap.has_older_page;
    if (overlap.is_whole)
        return SM_OK;
    sm_status status = sm_digests_load_pages(old, diff->uses_digests ? new : NULL, error);
    return status == SM_OK ? sm_digests_load_pages(new, diff->uses_digests ? old : NULL, error)
                           : status;
}

static sm_status load_and_compare(sm_diff *diff, sm_list maps, sm_progress progress,
                                  sm_error *error)
{
    sm_url_map map;
    bool lined_up = false;
    sm_status status = sm_url_map_init(&map, maps, error);
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT && status == SM_OK; side++) {
        diff->sides[side] = (sm_snapshot){.side = side, .urls = &diff->urls, .texts = &diff->texts};
        diff->digests[side] =
            (sm_digests){&diff->sides[side], {&diff->crawls[side], 1}, .progress = progress};
        status = sm_digests_open(&diff->digests[side], error);
    }
    if (status == SM_OK)
        status = load_pages(diff, maps.count > 0, error);
    if (progress.update)
        progress.update(progress.context, 0, 0);
    if (status == SM_OK)
        status = sm_url_map_apply(&map, &diff->sides[SM_DIFF_OLD], &diff->sides[SM_DIFF_NEW],
                                  &lined_up, error);
    sm_url_map_deinit(&map);
    if (status == SM_OK)
        status = compare(diff, error);
    return status == SM_OK ? add_notes(diff, lined_up, error) : status;
}

sm_status sm_diff_new(const char *old_crawl, const char *new_crawl, sm_diff **out, sm_error *error)
{
    return sm_diff_new_mapped(old_crawl, new_crawl, (sm_list){0}, (sm_progress){0}, out, error);
}

sm_status sm_diff_new_mapped(const char *old_crawl, const char *new_crawl, sm_list maps,
                             sm_progress progress, sm_diff **out, sm_error *error)
{
    if (strcmp(old_crawl, "-") == 0 && strcmp(new_crawl, "-") == 0)
        return sm_fail(error, SM_ERR_USAGE, "only one of the crawls can come from standard input");
    sm_diff *diff = calloc(1, sizeof *diff);
    if (!diff)
        return sm_fail_memory(error);
    diff->crawls[SM_DIFF_OLD] = old_crawl;
    diff->crawls[SM_DIFF_NEW] = new_crawl;
    diff->blank_row = sm_snapshot_blank_row();
    diff->urls = SM_URL_TABLE(diff->blank_row);
    use_scratch(diff);
    sm_status status = load_and_compare(diff, maps, progress, error);
    if (status == SM_OK)
        *out = diff;
    else
        sm_diff_free(diff);
    return status;
}

void sm_diff_free(sm_diff *diff)
{
    if (!diff)
        return;
    sm_url_table_deinit(&diff->urls);
    sm_interner_deinit(&diff->texts);
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT; side++) {
        sm_snapshot_deinit(&diff->sides[side]);
        sm_digests_deinit(&diff->digests[side]);
    }
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++)
        sm_buf_deinit(&diff->changes[kind]);
    for (size_t i = 0; i < diff->note_count; i++)
        sm_buf_deinit(&diff->notes[i]);
    free(diff);
}

const char *sm_diff_note(const sm_diff *diff, size_t index)
{
    return index < diff->note_count ? diff->notes[index].data : NULL;
}

sm_list sm_diff_crawls(const sm_diff *diff)
{
    return (sm_list){diff->crawls, SM_DIFF_SIDE_COUNT};
}

const sm_stats *sm_diff_stats(const sm_diff *diff, sm_diff_side side)
{
    return &diff->sides[side].stats;
}

bool sm_diff_is_empty(const sm_diff *diff)
{
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        if (diff->changes[kind].len)
            return false;
    }
    return true;
}

size_t sm_diff_count(const sm_diff *diff, sm_change_kind kind)
{
    return diff->changes[kind].len / sizeof(entry);
}

static const entry *entry_at(const sm_diff *diff, sm_change_kind kind, size_t index)
{
    return (const entry *)diff->changes[kind].data + index;
}

sm_change sm_diff_change(const sm_diff *diff, sm_change_kind kind, size_t index)
{
    const entry *found = entry_at(diff, kind, index);
    sm_change change = {
        .url = sm_url_table_url(&diff->urls, found->url),
        .source_count = found->link_count,
        .name = sm_interner_text(&diff->texts, found->name),
    };
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT; side++) {
        const sm_snapshot_page *page = kind == SM_CHANGE_BROKEN
                                           ? sm_snapshot_follow(&diff->sides[side], found->url)
                                           : sm_snapshot_find(&diff->sides[side], found->url);
        change.states[side] = (sm_page_state){
            .status = page->status,
            .error_kind = sm_interner_text(&diff->texts, page->error_kind),
            .redirect = sm_url_table_url(&diff->urls, page->values[SM_CHANGE_REDIRECT]),
            .title = sm_interner_text(&diff->texts, page->values[SM_CHANGE_TITLE]),
            .canonical = sm_url_table_url(&diff->urls, page->values[SM_CHANGE_CANONICAL]),
            .words = page->words,
        };
        change.values[side] = sm_change_kinds[kind].value == SM_DIFF_URL
                                  ? sm_url_table_url(&diff->urls, found->values[side])
                                  : sm_interner_text(&diff->texts, found->values[side]);
    }
    return change;
}

sm_str sm_diff_source(const sm_diff *diff, size_t index, size_t source)
{
    const sm_snapshot_link *links = (const sm_snapshot_link *)diff->sides[SM_DIFF_NEW].broken.data;
    size_t at = entry_at(diff, SM_CHANGE_BROKEN, index)->first_link + source;
    return sm_url_table_url(&diff->urls, links[at].from);
}
