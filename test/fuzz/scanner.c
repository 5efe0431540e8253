/* Any bytes must scan to valid UTF-8, and to the same result whether or not tags are skimmed. */
#include <stdlib.h>

#include "base/utf8.h"
#include "config/private.h"
#include "download/search/login.h"
#include "page/shell.h"
#include "support/document.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void require_utf8(sm_str text)
{
    require(sm_utf8_is_valid(text));
}

static void compare_ways(sm_scan_request request)
{
    static sm_scanner *scanner;
    static sm_buf skimmed;
    static sm_buf read;
    if (!scanner)
        scanner = sm_scanner_new();
    request.max_targets = SIZE_MAX;
    request.wants_references = request.body.len % 2;
    request.wants_extras = request.wants_references;
    sm_scanner_use_isa(scanner, (sm_isa)(request.body.len / 2 % (sm_best_isa() + 1)));
    describe_in_full(sm_scan(scanner, &request), &skimmed);
    request.reads_every_tag = true;
    const sm_document *document = sm_scan(scanner, &request);
    describe_in_full(document, &read);
    require(sm_str_equal(sm_buf_str(&skimmed), sm_buf_str(&read)));
    describe_document(document, &read);
    require_utf8(sm_buf_str(&read));
}

static void read_page(sm_scan_request request)
{
    static sm_config config = {.obey_nofollow = true, .audit = true};
    static sm_scope *scope;
    static sm_scope_view *view;
    static sm_reader *reader;
    if (!reader) {
        sm_private_edit(&config)->record_references = true;
        require(sm_scope_new(&config, &scope, NULL) == SM_OK);
        view = sm_scope_view_new(scope);
        require(sm_reader_new(&config, view, &reader, NULL) == SM_OK);
    }
    sm_url url;
    require(sm_url_split(SM_STR("http://example.test/a/b?c"), &url));
    sm_reader_input source = {
        .url = &url,
        .body = request.body,
        .charset = request.charset,
        .refresh = sm_str_take(request.body, 40),
        .link = request.body,
        .is_xhtml = request.is_xhtml,
        .has_routes = request.body.len % 2,
    };
    sm_page page = {.url = url.text, .x_robots_tag = source.refresh, .body = request.body};
    require(sm_reader_read(reader, &source, &page, NULL) == SM_OK);
    require(page.words <= request.body.len);
    for (size_t i = 0; i < page.link_count + page.more_link_count; i++) {
        const sm_link *link =
            i < page.link_count ? &page.links[i] : &page.more_links[i - page.link_count];
        require(link->region != SM_REGION_UNKNOWN);
        require_utf8(link->text);
        require(link->url.ptr && link->text.ptr && link->rel.ptr);
        require(link->url.len <= SM_MAX_URL_BYTES);
        require_utf8(link->url);
    }
    require(!sm_page_is_shell(reader, &page) || sm_page_is_blank(reader, &page));
    sm_is_login_page(&page, &url);
}

/* The first byte chooses the Content-Type. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const charsets[] = {NULL,  NULL,   "utf-8",  "cp1255", "sjis",
                                           "gbk", "big5", "euc-jp", "utf-16", "iso-2022-jp"};
    if (!size)
        return 0;
    sm_scan_request request = {.body = {(const char *)data + 1, size - 1},
                               .charset = sm_str_of(charsets[data[0] / 2 % SM_COUNT(charsets)]),
                               .is_xhtml = data[0] % 2};
    compare_ways(request);
    read_page(request);
    return 0;
}
