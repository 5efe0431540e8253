#include "page/link_list.h"

#include "base/hash.h"
#include "parse/html/targets.h"

enum {
    KEPT_BYTES = 1 << 20
};

void sm_link_list_deinit(sm_link_list *list)
{
    sm_url_set_deinit(&list->urls);
    sm_url_set_deinit(&list->more_texts);
    sm_buf_deinit(&list->links);
    sm_buf_deinit(&list->more);
    sm_buf_deinit(&list->more_numbers);
}

void sm_link_list_reset(sm_link_list *list, size_t expected)
{
    sm_url_set_reset(&list->urls, expected);
    sm_url_set_reset(&list->more_texts, expected / 2);
    sm_buf_release(&list->links, KEPT_BYTES);
    sm_buf_release(&list->more, KEPT_BYTES);
    sm_buf_release(&list->more_numbers, KEPT_BYTES);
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

static void set_occurrence(sm_link *link, const sm_link *occurrence)
{
    link->text = occurrence->text;
    link->rel = occurrence->rel;
    link->region = occurrence->region;
}

static void add_more(sm_link_list *list, const sm_link *link, const sm_link *occurrence)
{
    size_t number = (size_t)(link - (const sm_link *)list->links.data);
    uint64_t hash = sm_hash(occurrence->text) + (number << 8 | occurrence->region);
    if (occurrence->rel.len)
        hash = sm_hash_in(hash, occurrence->rel);
    size_t count = list->more_texts.count;
    if (sm_url_set_add_hashed(&list->more_texts, occurrence->text, hash) != count)
        return;
    sm_buf_append(&list->more_numbers, &number, sizeof number);
    sm_link *more = sm_buf_push(&list->more, sizeof *more);
    if (!more)
        return;
    more->url = link->url;
    more->type = link->type;
    set_occurrence(more, occurrence);
}

void sm_link_list_add(sm_link_list *list, sm_link *link, const sm_link *occurrence)
{
    link->follow |= occurrence->follow;
    if (!link->text.ptr) {
        set_occurrence(link, occurrence);
    } else if (is_preferred(occurrence, link)) {
        add_more(list, link, link);
        set_occurrence(link, occurrence);
    } else if (link->region != occurrence->region || !sm_str_equal(link->text, occurrence->text) ||
               !sm_str_equal(link->rel, occurrence->rel)) {
        add_more(list, link, occurrence);
    }
}

bool sm_link_list_finish(sm_link_list *list, sm_page *page)
{
    if (list->urls.failed || list->more_texts.failed || list->links.failed || list->more.failed ||
        list->more_numbers.failed)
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
