#include "page/link_list.h"

#include "parse/html/targets.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_link_list_deinit(sm_link_list *list)
{
    sm_url_set_deinit(&list->urls);
    sm_url_set_deinit(&list->more_keys);
    sm_buf_deinit(&list->links);
    sm_buf_deinit(&list->more);
    sm_buf_deinit(&list->more_numbers);
    sm_arena_deinit(&list->keys);
}

void sm_link_list_reset(sm_link_list *list, size_t expected)
{
    sm_url_set_reset(&list->urls, expected);
    sm_url_set_reset(&list->more_keys, expected / 2);
    sm_buf_release(&list->links, KEPT_BYTES);
    sm_buf_release(&list->more, KEPT_BYTES);
    sm_buf_release(&list->more_numbers, KEPT_BYTES);
    sm_arena_reset(&list->keys);
}

sm_link *sm_link_list_find(sm_link_list *list, sm_str url)
{
    size_t number = sm_url_set_add(&list->urls, url);
    if (number < list->links.len / sizeof(sm_link))
        return (sm_link *)list->links.data + number;
    sm_link *link = sm_buf_push(&list->links, sizeof *link);
    if (link)
        *link = (sm_link){.url = url};
    return link;
}

bool sm_rel_is_nofollow(sm_str rel)
{
    return rel.len && sm_words_contain(rel, SM_STR("nofollow"));
}

static bool is_preferred(const sm_link *a, const sm_link *b)
{
    if (sm_rel_is_nofollow(a->rel) != sm_rel_is_nofollow(b->rel))
        return sm_rel_is_nofollow(b->rel);
    if (!a->text.len != !b->text.len)
        return a->text.len;
    return b->rel.len && sm_str_compare(a->rel, b->rel) < 0;
}

static void add_more(sm_link_list *list, size_t number, const sm_link *link)
{
    uint64_t head = number << 24 | link->rel.len << 8 | link->region;
    size_t size = sizeof head + link->rel.len + link->text.len;
    char *key = sm_arena_reserve(&list->keys, size);
    if (!key)
        return;
    memcpy(mempcpy(mempcpy(key, &head, sizeof head), link->rel.ptr, link->rel.len), link->text.ptr,
           link->text.len);
    size_t count = list->more_keys.count;
    if (sm_url_set_add(&list->more_keys, (sm_str){key, size}) != count)
        return;
    sm_arena_commit(&list->keys, size);
    sm_buf_append(&list->more, link, sizeof *link);
    sm_buf_append(&list->more_numbers, &number, sizeof number);
}

static void set_occurrence(sm_link *link, const sm_link *occurrence)
{
    link->text = occurrence->text;
    link->rel = occurrence->rel;
    link->region = occurrence->region;
}

void sm_link_list_add(sm_link_list *list, sm_link *link, const sm_link *occurrence)
{
    link->follow |= occurrence->follow;
    if (!link->text.ptr) {
        set_occurrence(link, occurrence);
    } else if (link->region != occurrence->region || !sm_str_equal(link->text, occurrence->text) ||
               !sm_str_equal(link->rel, occurrence->rel)) {
        sm_link other = *link;
        set_occurrence(is_preferred(occurrence, link) ? link : &other, occurrence);
        add_more(list, (size_t)(link - (sm_link *)list->links.data), &other);
    }
}

bool sm_link_list_finish(sm_link_list *list, sm_page *page)
{
    if (list->urls.failed || list->more_keys.failed || list->links.failed || list->more.failed ||
        list->more_numbers.failed || list->keys.failed)
        return false;
    sm_link *more = (sm_link *)list->more.data;
    const size_t *numbers = (const size_t *)list->more_numbers.data;
    page->links = (const sm_link *)list->links.data;
    page->link_count = list->urls.count;
    page->more_links = more;
    page->more_link_count = list->more.len / sizeof *more;
    for (size_t i = 0; i < page->more_link_count; i++)
        more[i].follow = page->links[numbers[i]].follow;
    return true;
}
