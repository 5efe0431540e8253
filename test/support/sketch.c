#include "support/sketch.h"

#include <criterion/criterion.h>

#include "base/arena.h"
#include "base/buf.h"
#include "page/directives.h"

static sm_str absolute(sm_arena *arena, sm_str url)
{
    if (!url.ptr || url.ptr[0] != '/')
        return url;
    sm_buf joined = {0};
    sm_buf_printf(&joined, SKETCH_SITE "%.*s", SM_STR_ARG(url));
    return sm_arena_adopt(arena, &joined);
}

static sm_link_type type_of(sm_str url)
{
    if (url.ptr[0] == '/')
        return SM_LINK_INTERNAL;
    if (url.ptr[0] == '[')
        return SM_LINK_INVALID;
    return sm_str_starts_with(url, SM_STR("http")) ? SM_LINK_EXTERNAL : SM_LINK_OTHER;
}

/* A link's text is its target as sketched. */
static size_t read_links(const char *text, sm_arena *arena, const sm_link **out)
{
    sm_link *links = sm_arena_alloc(arena, sm_str_of(text).len / 2 + 1, sizeof *links);
    size_t count = 0;
    for (sm_str rest = sm_str_of(text); rest.len;) {
        sm_str url = sm_str_cut(&rest, ' ');
        bool in_footer = url.ptr[0] == '^';
        url = sm_str_drop(url, in_footer);
        links[count++] = (sm_link){.url = absolute(arena, url),
                                   .text = url,
                                   .type = type_of(url),
                                   .follow = true,
                                   .region = in_footer ? SM_REGION_FOOTER : SM_REGION_CONTENT};
    }
    *out = links;
    return count;
}

static void play_page(const sketch_row *row, sm_arena *arena, sm_writer writer)
{
    int usual_status = row->redirect ? 301 : 200;
    sm_page page = row->rest ? *row->rest : (sm_page){0};
    page.url = absolute(arena, sm_str_of(row->url));
    page.status = row->status ? row->status : usual_status;
    page.found_on = SM_STR(SKETCH_SITE "/sitemap.xml");
    page.content_type = sm_str_of(row->type ? row->type : "text/html");
    page.bytes = row->bytes;
    page.ms = row->ms;
    page.redirect = absolute(arena, sm_str_of(row->redirect));
    page.title = sm_str_of(row->title);
    page.canonical = absolute(arena, sm_str_of(row->canonical));
    page.meta_robots = sm_str_of(row->robots);
    page.link_count = read_links(row->links, arena, &page.links);
    page.more_link_count = read_links(row->more_links, arena, &page.more_links);
    page.error_kind = row->status >= 400 ? SM_STR("http") : sm_str_of(row->error);
    page.indexable = sm_page_is_indexable(&page, NULL);
    cr_assert_eq(writer.ops->page(writer.self, NULL, &page, NULL), SM_OK);
}

void sketch_play(const sketch_row *rows, size_t count, sm_ending ending, sm_writer writer)
{
    sm_arena arena = {0};
    const char *start = count ? absolute(&arena, sm_str_of(rows[0].url)).ptr : NULL;
    sm_crawl_info info = {.start_urls = {&start, count ? 1 : 0}};
    if (writer.ops->start)
        cr_assert_eq(writer.ops->start(writer.self, &info, NULL), SM_OK);
    for (size_t i = 0; i < count; i++) {
        sm_str url = absolute(&arena, sm_str_of(rows[i].url));
        sm_seed seed = {.kind = SM_SEED_ENTRY, .url = url};
        sm_skip skip = {.url = url, .reason = rows[i].skip};
        if (rows[i].listed && writer.ops->seed)
            cr_assert_eq(writer.ops->seed(writer.self, NULL, &seed, NULL), SM_OK);
        if (rows[i].skip && writer.ops->skip)
            cr_assert_eq(writer.ops->skip(writer.self, NULL, &skip, NULL), SM_OK);
        if (!rows[i].skip)
            play_page(&rows[i], &arena, writer);
    }
    sm_stats stats = {.ending = ending};
    if (writer.ops->finish)
        cr_assert_eq(writer.ops->finish(writer.self, &stats, NULL), SM_OK);
    sm_arena_deinit(&arena);
}
