/*
 * Text is compared line by line and without its digits. So a counter or a clock is nothing new, and
 * neither is another selection or order of known items. Digits count only as an id, in a table of
 * data, or on an item of a list.
 */
#include "crawl/traps/repeats.h"

#include "crawl/traps/assets.h"
#include "crawl/traps/figures.h"
#include "crawl/traps/tokens.h"
#include "page/predicates.h"
#include "scope/words.h"

enum {
    WORDS_PER_TERM = 5,
    SHALLOW_SEGMENTS = 4,
    MAX_COPIES = 16,
    MAX_ID_DIGITS = 9,
    MIN_NEW_DECIMALS = 5,
    FIRST_PART_BYTES = 4 << 10,
    MIN_CODE_BYTES = 8,
};

static bool is_letter(char c)
{
    return sm_is_alpha(c) || (unsigned char)c >= 0x80;
}

/*
 * FNV-1a of the letters in the next word. Zero at the end of a line, and for a number, which also
 * ends one: "Monday 5 May" has no more variants than its two words.
 */
static uint64_t next_word(sm_str *text)
{
    uint64_t hash = 0;
    bool has_digit = false;
    bool in_reference = false; /* the digits of "&#20013;" are a letter */
    size_t i = 0;
    for (; i < text->len && text->ptr[i] != '\n'; i++) {
        char c = text->ptr[i];
        if (is_letter(c) || (in_reference && sm_is_digit(c)))
            hash = ((hash ? hash : 0xCBF29CE484222325) ^ (unsigned char)c) * 0x100000001B3;
        else if (sm_is_digit(c))
            has_digit = true;
        else if (hash || has_digit)
            break;
        else
            in_reference = c == '#' && i && text->ptr[i - 1] == '&';
    }
    *text = sm_str_drop(*text, i + !(hash || has_digit));
    return hash;
}

/* A line of up to `few_words` is new only by a new word. */
static bool take_line(sm_seen *seen, uint64_t kind, sm_str *text, size_t few_words)
{
    sm_str line = *text;
    uint64_t whole = kind;
    size_t count = 0;
    for (uint64_t word; (word = next_word(text)); count++)
        whole = sm_hash_pair(whole, word);
    if (count > few_words)
        return sm_seen_add(seen, whole);
    bool is_new = false;
    while (count--)
        is_new |= sm_seen_add(seen, sm_hash_pair(kind, next_word(&line)));
    return is_new;
}

/*
 * Where a URL combines terms, a line may do no more than name them: "Red wool socks, size L". There
 * are endless such lines, but few words in them.
 */
static bool has_new_line(sm_seen *seen, uint64_t kind, sm_str text, const sm_url *url)
{
    size_t terms = sm_url_count_terms(url);
    size_t segments = 1 + sm_count_char(sm_segments_of(url), '/');
    terms += segments > SHALLOW_SEGMENTS ? segments : 0;
    size_t few_words = terms > 1 ? WORDS_PER_TERM * terms : 0;
    bool is_new = false;
    while (text.len)
        is_new |= take_line(seen, kind, &text, few_words);
    return is_new;
}

static uint64_t hash_without_digits(sm_str text)
{
    uint64_t hash = 0;
    while (text.len)
        hash = sm_hash_pair(hash, next_word(&text));
    return hash;
}

/* Whether `value` is a small step from the linking page's, in a series of pages like this one. */
static bool is_counter(const sm_page *page, const sm_url *url, int64_t value)
{
    sm_url from;
    if (!sm_url_split(page->found_on, &from) ||
        !sm_has_number(sm_url_target(&from), value, 1 + value / 8))
        return false;
    if (sm_str_equal(sm_url_path(&from), sm_url_path(url)))
        return true;
    uint64_t shape = hash_without_digits(sm_url_target(url));
    for (size_t i = 0; i < page->link_count; i++) {
        sm_str link = page->links[i].url;
        if (!sm_str_equal(link, page->url) &&
            hash_without_digits(sm_str_drop(link, url->path_start)) == shape)
            return true;
    }
    return false;
}

/*
 * Pages such as "Item 4711" differ in digits alone. Their number is new to the family, stands in
 * the URL and is neither a date nor a counter.
 */
static bool has_new_id(sm_seen *seen, const sm_page *page, const sm_url *url, uint64_t family,
                       const sm_tokens *tokens, bool needs_title)
{
    sm_str rest = sm_url_target(url);
    sm_str number = sm_next_number(&rest);
    sm_str next = sm_next_number(&rest);
    for (bool is_alone = !next.len; number.len; number = next, next = sm_next_number(&rest)) {
        int64_t value = sm_word_value(number);
        if (number.len > MAX_ID_DIGITS || sm_could_be_date(number, is_alone) ||
            sm_tokens_cover(tokens, number) ||
            (needs_title && !sm_has_number(page->title, value, 0)))
            continue;
        if (sm_seen_add(seen, sm_hash_pair(family, (uint64_t)value)) &&
            !is_counter(page, url, value))
            return true;
    }
    return false;
}

/*
 * Fills `text`, which the caller frees, and stops after the first part that has a new line. What
 * it leaves unread can make a copy of the page look new, but the parts double, so only a few times.
 */
static bool has_new_lines(sm_seen *seen, const sm_url *url, const sm_tokens *tokens,
                          sm_text_source source, sm_region region, size_t part_bytes, sm_buf *text)
{
    source.add(source.context, region, text);
    bool is_new = text->failed;
    for (size_t start = 0, end; !is_new && start < text->len; start = end) {
        end = start + SM_MIN(text->len - start, part_bytes + start);
        while (end < text->len && text->data[end - 1] != '\n')
            end++;
        sm_tokens_mask(tokens, text->data + start, end - start);
        is_new = has_new_line(seen, SM_SEEN_TEXT, (sm_str){text->data + start, end - start}, url);
    }
    return is_new;
}

static bool has_new_title(sm_seen *seen, const sm_page *page, const sm_url *url,
                          const sm_tokens *tokens)
{
    SM_SCOPED(sm_buf) title = {0};
    sm_buf_add(&title, page->title);
    sm_tokens_mask(tokens, title.data, title.len);
    return title.failed || has_new_line(seen, SM_SEEN_TITLE, sm_buf_str(&title), url);
}

void sm_repeats_note_text(sm_seen *seen, const sm_page *page, const sm_url *url,
                          sm_text_source source)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_tokens tokens = sm_tokens_of(page, url);
    has_new_lines(seen, url, &tokens, source, SM_REGION_CONTENT, SIZE_MAX, &text);
    sm_assets_have_new(seen, page, url);
}

/* A code cannot be told from a long word, so all of those become zeros. */
static bool has_new_short_words(sm_seen *seen, sm_buf *text, const sm_url *url)
{
    char *data = text->data;
    for (size_t start = 0, end = 0; start < text->len; start = ++end) {
        while (end < text->len && (sm_is_alnum(data[end]) || data[end] == '-' || data[end] == '_'))
            end++;
        if (end - start >= MIN_CODE_BYTES)
            memset(data + start, '0', end - start);
    }
    return text->failed || has_new_line(seen, SM_SEEN_SHORT_WORDS, sm_buf_str(text), url);
}

bool sm_repeats_has_new_words(sm_seen *seen, const sm_page *page, const sm_url *url,
                              sm_text_source source)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_buf_add(&text, page->title);
    bool is_new = has_new_short_words(seen, &text, url);
    if (!is_new) {
        source.add(source.context, SM_REGION_CONTENT, &text);
        source.add(source.context, SM_REGION_NAV, &text);
        is_new = has_new_short_words(seen, &text, url);
    }
    return is_new;
}

bool sm_repeats_has_new_navigation(sm_seen *seen, const sm_page *page, const sm_url *url,
                                   sm_text_source source)
{
    SM_SCOPED(sm_buf) text = {0};
    sm_tokens tokens = sm_tokens_of(page, url);
    bool is_new = has_new_lines(seen, url, &tokens, source, SM_REGION_NAV, SIZE_MAX, &text);
    return is_new;
}

bool sm_was_found_on_other_path(const sm_page *page, const sm_url *url)
{
    sm_url from;
    return sm_url_split(page->found_on, &from) &&
           !sm_str_equal(sm_url_path(&from), sm_url_path(url));
}

/*
 * An item is one of several pages that a list on another path links to. Neither it nor its family
 * leads further, so items cannot be a trap of their own.
 */
static bool is_item(sm_seen *seen, const sm_page *page, const sm_url *url,
                    const sm_family_node *family)
{
    if (family->feeds || !sm_was_found_on_other_path(page, url))
        return false;
    bool has_new_link = false;
    for (size_t i = 0; i < page->link_count; i++) {
        sm_str link = page->links[i].url;
        has_new_link |= !sm_str_equal(link, page->url) &&
                        sm_str_starts_with(link, sm_url_origin(url)) &&
                        sm_seen_add(seen, sm_hash_in(SM_SEEN_ITEM_LINK, link));
    }
    return !has_new_link &&
           !sm_seen_add(seen, sm_hash_in(sm_hash_pair(SM_SEEN_LIST, family->key), page->found_on));
}

/* A number that the linking page's URL has, such as that of a page in a list, is only an echo. */
static bool has_new_figures(sm_seen *seen, const sm_page *page, const sm_url *url,
                            const sm_family_node *family, sm_str text)
{
    sm_url from;
    if (!sm_url_split(page->found_on, &from))
        return false;
    sm_figures figures = sm_figures_read(seen, text, sm_url_target(&from));
    return figures.new_decimals >= MIN_NEW_DECIMALS ||
           (figures.hash && is_item(seen, page, url, family) &&
            sm_seen_add(seen, sm_hash_pair(SM_SEEN_FIGURES, figures.hash)));
}

static bool has_new_text(sm_seen *seen, const sm_page *page, const sm_url *url,
                         const sm_family_node *family, const sm_tokens *tokens,
                         sm_text_source source)
{
    if (!source.add)
        return !sm_repeats_had_old_text(seen, page->url);
    SM_SCOPED(sm_buf) text = {0};
    /* A query may put the same lines in any order, so none of them is left unread. */
    size_t part_bytes = sm_url_query(url).len ? SIZE_MAX : FIRST_PART_BYTES;
    bool is_new = has_new_lines(seen, url, tokens, source, SM_REGION_CONTENT, part_bytes, &text) ||
                  has_new_figures(seen, page, url, family, sm_buf_str(&text));
    return is_new;
}

/* A file is known by its name and size. Calendars, feeds and APIs repeat pages in another form. */
static bool is_new_file(sm_seen *seen, const sm_page *page, const sm_url *url)
{
    sm_str type = page->content_type;
    bool is_data = sm_str_ends_with(type, SM_STR("xml")) || sm_str_ends_with(type, SM_STR("json"));
    if (sm_str_equal(type, SM_STR("text/calendar")) || (is_data && sm_url_query(url).len))
        return false;
    return sm_seen_add(seen,
                       sm_hash_pair(sm_hash_in(SM_SEEN_FILE, sm_last_segment(url)), page->bytes));
}

static bool is_early_copy(sm_seen *seen, uint64_t page_hash)
{
    bool was_new = sm_seen_has(seen, sm_hash_pair(page_hash, 0));
    return was_new && sm_seen_count(seen, page_hash, MAX_COPIES);
}

static uint64_t hash_page(const sm_page *page)
{
    /* A record from before content hashes has only its size to tell it from others. */
    uint64_t content = page->content_hash.ptr ? sm_hash(page->content_hash) : page->bytes;
    return sm_hash_pair(sm_hash_in(SM_SEEN_PAGE, page->title), content);
}

/* Shells that got no browser are all alike, so a name or an id in the URL has to do. */
static bool is_unrendered_item(sm_seen *seen, const sm_page *page, const sm_url *url,
                               const sm_family_node *family, const sm_tokens *tokens)
{
    sm_str target = sm_url_target(url);
    return sm_page_is_unrendered(page) && is_item(seen, page, url, family) &&
           (!sm_next_number(&target).len ||
            has_new_id(seen, page, url, family->key, tokens, false));
}

/* The cheap tests come first, and most pages pass one of them. */
static sm_repeats judge_html(sm_seen *seen, const sm_page *page, const sm_url *url,
                             const sm_family_node *family, sm_text_source text)
{
    uint64_t hash = hash_page(page);
    bool is_duplicate = !sm_seen_add(seen, hash);
    sm_tokens tokens = sm_tokens_of(page, url);
    /* A number in a query may be a token, unless the title shows it. */
    bool needs_title = sm_url_query(url).len || (is_duplicate && page->title.len);
    bool is_new = is_unrendered_item(seen, page, url, family, &tokens) ||
                  (!(needs_title && is_duplicate) &&
                   has_new_id(seen, page, url, family->key, &tokens, needs_title)) ||
                  has_new_title(seen, page, url, &tokens) ||
                  (!is_duplicate && has_new_text(seen, page, url, family, &tokens, text)) ||
                  sm_assets_have_new(seen, page, url);
    if (!is_new && is_duplicate)
        return !sm_url_query(url).len && is_early_copy(seen, hash) ? SM_REPEATS_AS_VERSION
                                                                   : SM_REPEATS_PAGE;
    if (!is_new)
        return SM_REPEATS_TEXT;
    sm_seen_add(seen, sm_hash_pair(hash, 0));
    return SM_REPEATS_NOTHING;
}

sm_repeats sm_repeats_of(sm_seen *seen, const sm_page *page, const sm_url *url,
                         const sm_family_node *family, sm_text_source text)
{
    sm_repeats repeats = sm_page_is_html(page)          ? judge_html(seen, page, url, family, text)
                         : is_new_file(seen, page, url) ? SM_REPEATS_NOTHING
                                                        : SM_REPEATS_PAGE;
    if (repeats == SM_REPEATS_NOTHING)
        sm_seen_add(seen, sm_hash_in(SM_SEEN_NEW_URL, page->url));
    return repeats;
}

bool sm_repeats_presume_new(sm_seen *seen, const sm_page *page)
{
    uint64_t hash = hash_page(page);
    if (!sm_page_is_html(page) || !sm_seen_add(seen, hash))
        return false;
    sm_seen_add(seen, sm_hash_pair(hash, 0));
    sm_seen_add(seen, sm_hash_in(SM_SEEN_NEW_URL, page->url));
    return true;
}

void sm_repeats_restore_old_text(sm_seen *seen, sm_str url)
{
    sm_seen_add(seen, sm_hash_in(SM_SEEN_OLD_TEXT_URL, url));
}

bool sm_repeats_had_old_text(const sm_seen *seen, sm_str url)
{
    return sm_seen_has(seen, sm_hash_in(SM_SEEN_OLD_TEXT_URL, url));
}

size_t sm_repeats_count_new_links(sm_seen *seen, const sm_page *page, uint64_t family)
{
    size_t count = 0;
    for (size_t i = 0; i < page->link_count; i++) {
        const sm_link *link = &page->links[i];
        if (link->region != SM_REGION_CONTENT && link->region != SM_REGION_UNKNOWN)
            continue;
        uint64_t target = sm_hash_in(SM_SEEN_NEW_URL, link->url);
        count += sm_seen_has(seen, target) && sm_seen_add(seen, sm_hash_pair(family, target));
    }
    return count;
}
