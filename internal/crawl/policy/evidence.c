#include "crawl/policy/evidence.h"

#include "base/hash.h"

enum {
    QUICK_US = 2000000
};

static uint64_t magnitude(uint64_t count)
{
    return count ? 64 - (uint64_t)__builtin_clzll(count) : 0;
}

/* Never 0. */
static uint32_t sign(sm_str text, uint64_t seed)
{
    return (uint32_t)XXH3_64bits_withSeed(text.ptr, text.len, seed) | 1;
}

static bool is_in_word(char c)
{
    return sm_is_alnum(c) || (unsigned char)c >= 0x80;
}

/* The last word of a URL, before any extension: "Vec" in /std/struct.Vec.html. */
static sm_str name_in(sm_str url)
{
    sm_str extension = sm_str_contains(url, SM_STR("?")) ? SM_ABSENT : sm_str_extension(url);
    sm_str rest = sm_str_take(url, url.len - extension.len);
    if (sm_str_ends_with(rest, SM_STR("/index")))
        rest.len -= strlen("index");
    while (rest.len && !is_in_word(rest.ptr[rest.len - 1]))
        rest.len--;
    size_t start = rest.len;
    while (start && is_in_word(rest.ptr[start - 1]))
        start--;
    return sm_str_drop(rest, start);
}

/* Absent if `text` lacks it. */
static sm_str find_word(sm_str text, sm_str word)
{
    for (size_t start = 0, end = 0; word.len && start < text.len; start = ++end) {
        while (end < text.len && is_in_word(text.ptr[end]))
            end++;
        if (sm_str_equal_nocase((sm_str){text.ptr + start, end - start}, word))
            return (sm_str){text.ptr + start, end - start};
    }
    return SM_ABSENT;
}

static uint32_t wording_of(const sm_page *page)
{
    sm_str title = page->title;
    sm_str name = find_word(title, name_in(page->url));
    /* A title that quotes the URL with its slashes is a notice's. */
    if (!name.ptr || sm_str_contains(title, SM_STR("/")))
        return 0;
    size_t before = (size_t)(name.ptr - title.ptr);
    return sign(sm_str_drop(title, before + name.len), sm_hash(sm_str_take(title, before)));
}

static sm_reply_type type_of(const sm_response *response)
{
    switch (response->fault) {
    case SM_FAULT_NONE:
        break;
    case SM_FAULT_BLOCKED:
    case SM_FAULT_TOO_LARGE:
    case SM_FAULT_DECODE:
        return SM_TYPE_NONE;
    default:
        return SM_TYPE_FAILURE;
    }
    if (response->is_challenge)
        return SM_TYPE_FAILURE;
    if (response->status >= 400)
        return response->status == 404 || response->status == 410 ? SM_TYPE_ABSENCE
                                                                  : SM_TYPE_FAILURE;
    if (sm_response_is_success(response))
        return SM_TYPE_FILE;
    return sm_response_is_redirect(response) ? SM_TYPE_REDIRECT : SM_TYPE_NONE;
}

sm_evidence sm_evidence_of(const sm_response *response, sm_str url, int64_t now_us)
{
    int status = response->status;
    sm_evidence evidence = {
        .type = type_of(response),
        .broke_off = response->fault && status,
        .is_testable = response->elapsed_us < QUICK_US && response->fault != SM_FAULT_TIMEOUT &&
                       !response->retry_after.len,
        .sent_us = now_us - response->elapsed_us,
        .received_us = now_us,
        .wait_us = response->latency_us - response->setup_us,
    };
    sm_str head = response->sets_cookie ? response->head : SM_ABSENT;
    for (sm_str cookie; head.len && (cookie = sm_head_next(&head, SM_STR("set-cookie"))).ptr;)
        evidence.cookies = sign(sm_str_cut(&cookie, '='), evidence.cookies);
    if (evidence.type == SM_TYPE_FILE) {
        evidence.signature = sign(url, 0);
    } else if (evidence.type == SM_TYPE_REDIRECT) {
        /* A redirect to a login names the way back in its query. */
        sm_str location = response->location;
        sm_str place = sm_str_cut(&location, '?');
        evidence.signature = sign(place, (uint64_t)status);
        evidence.is_permanent = status == 301 || status == 308;
        evidence.may_be_gate = !evidence.is_permanent || !find_word(place, name_in(url)).ptr;
    } else {
        /* Error pages often quote the URL or a request's id, so their sizes agree only roughly. */
        uint64_t size = SM_MAX(response->received, (uint64_t)SM_MAX(response->content_length, 0));
        uint64_t traits = response->fault ? response->fault : magnitude(size) << 8;
        evidence.signature = sign(SM_STR(""), traits << 16 | (uint64_t)status);
    }
    return evidence;
}

void sm_evidence_add_page(sm_evidence *evidence, const sm_page *page)
{
    evidence->type = SM_TYPE_PAGE;
    evidence->words = page->words;
    evidence->links = (uint32_t)page->link_count;
    evidence->has_title = page->title.len;
    evidence->wording = wording_of(page);
    /* A clock or a request's id changes the text of a notice, but not its title or its length. */
    uint64_t traits = page->link_count << 32 | page->words;
    evidence->counts = sign(SM_STR("counts"), traits);
    if (!page->title.len && page->link_count)
        traits ^= sm_hash(page->links[page->link_count - 1].url);
    /* Stubs that refresh to different places are as unlike as such redirects are. */
    sm_str refresh = page->refresh;
    if (refresh.len && !sm_str_equal(refresh, page->url))
        traits ^= sm_hash(sm_str_cut(&refresh, '?'));
    bool is_comparable = page->content_hash.ptr && !page->rendered;
    evidence->signature =
        is_comparable ? sign(page->title.len ? page->title : page->content_hash, traits) : 0;
    uint64_t sizes = magnitude(page->words) << 24 | magnitude(page->link_count) << 16 |
                     magnitude(page->asset_count) << 8 | magnitude(page->bytes);
    evidence->shape = sign(SM_STR(""), sizes);
}
