#include "sitemapper/diff.h"

#include <stdlib.h>

#include "analyse/diff/fields.h"
#include "analyse/diff/snapshot.h"
#include "base/error.h"

struct sm_diff {
    const char *crawls[SM_DIFF_SIDE_COUNT];
    sm_url_table urls;
    sm_interner texts;
    sm_snapshot sides[SM_DIFF_SIDE_COUNT];
    sm_buf changes[SM_CHANGE_KIND_COUNT]; /* entry */
};

typedef struct entry {
    uint32_t url;
    uint32_t link_count; /* of a broken target, in the new side's `broken` */
    size_t first_link;
} entry;

static int compare_urls(const sm_diff *diff, uint32_t a, uint32_t b)
{
    if (a == b)
        return 0;
    return sm_str_compare(sm_url_table_url(&diff->urls, a), sm_url_table_url(&diff->urls, b));
}

static int compare_entries(const void *a, const void *b, void *diff)
{
    return compare_urls(diff, ((const entry *)a)->url, ((const entry *)b)->url);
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

static bool works(const sm_snapshot_page *page)
{
    return page->status / 100 == 2 && !sm_snapshot_page_failed(page);
}

static void compare_page(sm_diff *diff, uint32_t url)
{
    const sm_snapshot_page *old = sm_snapshot_find(&diff->sides[SM_DIFF_OLD], url);
    const sm_snapshot_page *new = sm_snapshot_find(&diff->sides[SM_DIFF_NEW], url);
    bool in_both = old->recorded && new->recorded;
    bool both_work = works(old) && works(new);
    const bool changed[SM_CHANGE_KIND_COUNT] = {
        [SM_CHANGE_ADDED] = new->recorded && !old->recorded,
        [SM_CHANGE_REMOVED] = old->recorded && !new->recorded,
        [SM_CHANGE_STATUS] =
            in_both && (old->status != new->status || old->error_kind != new->error_kind),
        [SM_CHANGE_REDIRECT] = in_both && old->redirect != new->redirect,
        [SM_CHANGE_TITLE] = both_work && old->title != new->title,
        [SM_CHANGE_CANONICAL] = both_work && old->canonical != new->canonical,
    };
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++) {
        if (changed[kind])
            sm_buf_append(&diff->changes[kind], &(entry){.url = url}, sizeof(entry));
    }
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
        entry target = {.url = links[at].to, .first_link = at};
        for (; at < count && links[at].to == target.url; at++)
            target.link_count++;
        sm_buf_append(&diff->changes[SM_CHANGE_BROKEN], &target, sizeof target);
    }
}

static sm_status compare(sm_diff *diff, sm_error *error)
{
    for (uint32_t url = 0; url < sm_url_table_count(&diff->urls); url++)
        compare_page(diff, url);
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

sm_status sm_diff_new(const char *old_crawl, const char *new_crawl, sm_diff **out, sm_error *error)
{
    if (strcmp(old_crawl, "-") == 0 && strcmp(new_crawl, "-") == 0)
        return sm_fail(error, SM_ERR_USAGE, "only one of the crawls can come from standard input");
    sm_diff *diff = calloc(1, sizeof *diff);
    if (!diff)
        return sm_fail_memory(error);
    diff->crawls[SM_DIFF_OLD] = old_crawl;
    diff->crawls[SM_DIFF_NEW] = new_crawl;
    diff->urls = sm_snapshot_table();

    sm_status status = SM_OK;
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT && status == SM_OK; side++) {
        diff->sides[side] = (sm_snapshot){.side = side, .urls = &diff->urls, .texts = &diff->texts};
        status = sm_snapshot_load(&diff->sides[side], diff->crawls[side], error);
    }
    if (status == SM_OK)
        status = compare(diff, error);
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
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT; side++)
        sm_snapshot_deinit(&diff->sides[side]);
    for (size_t kind = 0; kind < SM_CHANGE_KIND_COUNT; kind++)
        sm_buf_deinit(&diff->changes[kind]);
    free(diff);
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
    };
    for (size_t side = 0; side < SM_DIFF_SIDE_COUNT; side++) {
        const sm_snapshot_page *page = kind == SM_CHANGE_BROKEN
                                           ? sm_snapshot_follow(&diff->sides[side], found->url)
                                           : sm_snapshot_find(&diff->sides[side], found->url);
        change.states[side] = (sm_page_state){
            .status = page->status,
            .error_kind = sm_interner_text(&diff->texts, page->error_kind),
            .redirect = sm_url_table_url(&diff->urls, page->redirect),
            .title = sm_interner_text(&diff->texts, page->title),
            .canonical = sm_url_table_url(&diff->urls, page->canonical),
        };
    }
    return change;
}

sm_str sm_diff_source(const sm_diff *diff, size_t index, size_t source)
{
    const sm_snapshot_link *links = (const sm_snapshot_link *)diff->sides[SM_DIFF_NEW].broken.data;
    size_t at = entry_at(diff, SM_CHANGE_BROKEN, index)->first_link + source;
    return sm_url_table_url(&diff->urls, links[at].from);
}
