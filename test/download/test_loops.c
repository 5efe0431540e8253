/* Made-up trees, searched without any I/O. A folder's path is a string of one-letter names. */
#include <criterion/criterion.h>
#include <limits.h>
#include <stdio.h>

#include "download/search/loops.h"

#define SITE "http://a/"

/* The entries of the folder at `path`, each as a letter and a slash or a space; NULL refuses it. */
typedef const char *tree(const char *path, size_t depth);

typedef struct outcome {
    size_t requests;
    size_t files;
    sm_loop_verdict verdict; /* the gravest */
} outcome;

static bool is_listed(tree *list, sm_str url, size_t depth)
{
    char parent[2 * PATH_MAX];
    snprintf(parent, sizeof parent, "%.*s", (int)(2 * depth - 2), url.ptr + strlen(SITE));
    const char *entries = list(parent, depth - 1);
    return entries && strchr(entries, url.ptr[url.len - 2]);
}

/* `unlisted` is the status of a folder that its parent does not list. */
static sm_page answer(tree *list, int unlisted, sm_str url, sm_arena *arena)
{
    sm_page page = {.url = url, .status = 200};
    size_t depth = (url.len - strlen(SITE)) / 2;
    const char *entries = list(url.ptr + strlen(SITE), depth);
    if (!sm_str_ends_with(url, SM_STR("/")))
        entries = url.ptr[url.len - 1] == 'f' ? "" : NULL;
    else if (depth && !is_listed(list, url, depth))
        return (sm_page){.url = url, .status = unlisted, .error_kind = SM_STR("http")};
    if (!entries)
        return (sm_page){.url = url, .status = 403, .error_kind = SM_STR("http")};
    page.title = sm_str_ends_with(url, SM_STR("/")) ? SM_STR("Index of /") : SM_ABSENT;
    sm_link *links = sm_arena_alloc(arena, strlen(entries), sizeof *links);
    for (; *entries; entries += 2) {
        sm_buf link = {0};
        sm_buf_printf(&link, "%s%.*s", url.ptr, entries[1] == '/' ? 2 : 1, entries);
        links[page.link_count++] = (sm_link){sm_arena_adopt(arena, &link), .follow = true};
    }
    page.links = links;
    return page;
}

/* Takes the waiting URLs in an order that `seed` picks, or breadth first for 0. */
static outcome search(tree *list, int unlisted, uint64_t seed)
{
    sm_loops loops;
    sm_loops_init(&loops);
    sm_interner seen = {0};
    sm_arena arena = {0};
    sm_buf queue = {0};
    outcome result = {0};
    sm_buf_append(&queue, &SM_STR(SITE), sizeof(sm_str));
    for (; result.requests < queue.len / sizeof(sm_str); result.requests++) {
        cr_assert_lt(result.requests, 100000);
        sm_str *urls = (sm_str *)(void *)queue.data + result.requests;
        seed = seed * 6364136223846793005U + (seed != 0);
        size_t pick = (seed >> 33) % (queue.len / sizeof(sm_str) - result.requests);
        sm_page page = answer(list, unlisted, urls[pick], &arena);
        urls[pick] = urls[0];
        result.files += sm_str_ends_with(page.url, SM_STR("f"));

        sm_buf follow = {0};
        cr_assert_eq(sm_loops_visit(&loops, &page, &follow, NULL), SM_OK);
        for (size_t i = 0; i < follow.len / sizeof page; i++) {
            const sm_page *from = (const sm_page *)(void *)follow.data + i;
            for (size_t j = 0; j < from->link_count; j++) {
                const sm_link *to = &from->links[j];
                uint32_t count = seen.count;
                if (sm_interner_add(&seen, to->url) == count)
                    sm_buf_append(&queue, &to->url, sizeof to->url);
            }
        }
        sm_buf_deinit(&follow);
    }
    for (uint32_t i = 0; i < sm_loops_branch_count(&loops); i++) {
        sm_loop_verdict verdict = sm_loops_verdict(&loops, i, &(sm_str){0});
        cr_expect_neq(verdict, SM_LOOP_OPEN);
        result.verdict = SM_MAX(result.verdict, verdict);
    }
    sm_loops_deinit(&loops);
    sm_interner_deinit(&seen);
    sm_arena_deinit(&arena);
    sm_buf_deinit(&queue);
    return result;
}

static size_t links_in(const char *path)
{
    size_t count = 0;
    for (; *path; path++)
        count += *path == 'a' || *path == 'u';
    return count;
}

#define TREE(name, entries)                                                                        \
    static const char *name(const char *path, size_t depth)                                        \
    {                                                                                              \
        (void)path, (void)depth;                                                                   \
        return entries;                                                                            \
    }

TREE(tiles, depth < 7 ? "a/b/c/" : "f ")
TREE(uneven, depth < (*path == 'b' ? 9 : 5) ? "a/b/f " : "f ")
TREE(chain_of_30, depth < 30 ? "a/f " : "f ")
TREE(chain_of_36, depth < 36 ? "a/f " : "f ")
TREE(chain_of_300, depth < 300 ? "a/f " : "f ")
TREE(file_at_40, depth < 40 ? "a/" : "f ")
TREE(shut_at_12, depth < 12 ? "a/f " : NULL)
TREE(endless, "a/b/f ")
TREE(nginx, depth < 40 ? "a/b/c/f " : "a b c f ")
TREE(nginx_through_two_links, depth < 20 ? "a/f " : "a f ")
TREE(nginx_by_a_subfolder, depth % 2 ? (depth < 80 ? "u/" : "u ") : "s/f ")
TREE(nginx_by_two_ways, depth &&path[2 * depth - 2] == 's'
                            ? (links_in(path) < 40 ? "u/" : "u ")
                            : (links_in(path) < 40 ? "a/s/f " : "a s/f "))
TREE(apache_by_two_ways, depth &&path[2 * depth - 2] == 's'
                             ? (links_in(path) < 40 ? "u/" : "")
                             : (links_in(path) < 40 ? "a/s/f " : "s/f "))
TREE(empty_at_35, depth < 35 ? "a/" : "")
TREE(refused_at_40, depth < 40 ? "a/b/f " : NULL)
TREE(apache, depth < 40 ? "a/b/f " : "f ")
TREE(doubling, depth < 50 ? "a/b/f " : "f ")

Test(loops, only_a_loop_is_cut)
{
    static const struct {
        tree *list;
        size_t files; /* 0 where that depends on the order */
        sm_loop_verdict verdict;
        size_t most_requests;
        int unlisted;
    } rows[] = {
        {tiles, 2187, SM_LOOP_ABSENT, 3280 + 2187, 404},
        {uneven, 1 + 31 + 511, SM_LOOP_ABSENT, 1086, 404},
        {chain_of_30, 31, SM_LOOP_ABSENT, 62, 404},
        {chain_of_36, 37, SM_LOOP_ABSENT, 75, 404},
        {chain_of_300, 301, SM_LOOP_ABSENT, 604, 404},
        {file_at_40, 1, SM_LOOP_ABSENT, 43, 404},
        {shut_at_12, 12, SM_LOOP_ABSENT, 25, 404},
        {endless, 15, SM_LOOP_CERTAIN, 200, 404},
        {nginx, 40, SM_LOOP_CERTAIN, 300, 404},
        {nginx_through_two_links, 4, SM_LOOP_CERTAIN, 30, 404},
        {nginx_by_a_subfolder, 4, SM_LOOP_CERTAIN, 100, 404},
        {nginx_by_two_ways, 15, SM_LOOP_CERTAIN, 250, 404},
        {apache_by_two_ways, 15, SM_LOOP_CERTAIN, 250, 403},
        {empty_at_35, 0, SM_LOOP_ABSENT, 37, 404},
        {refused_at_40, 15, SM_LOOP_CERTAIN, 150, 404},
        {apache, 15, SM_LOOP_CERTAIN, 150, 403},
        {apache, 15, SM_LOOP_DOUBTFUL, 150, 502},
        {doubling, 0, SM_LOOP_DOUBTFUL, 3000, 404},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        for (uint64_t seed = 0; seed < 5; seed++) {
            outcome got = search(rows[i].list, rows[i].unlisted, seed);
            cr_expect(!rows[i].files || got.files == rows[i].files, "row %zu: %zu", i, got.files);
            cr_expect_eq(got.verdict, rows[i].verdict, "row %zu: %d", i, got.verdict);
            cr_expect_leq(got.requests, rows[i].most_requests, "row %zu: %zu", i, got.requests);
        }
    }
}
