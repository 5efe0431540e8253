#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/mask.h"
#include "parse/html/tree.h"
#include "support/document.h"

Test(block, the_portable_form_agrees_on_every_pattern)
{
    unsigned short seed[3] = {1};
    size_t wrong = 0;
    for (unsigned bits = 0; bits < 1U << SM_BLOCK_BYTES; bits++) {
        sm_block block = {0};
        for (int i = 0; i < SM_BLOCK_BYTES; i++)
            block[i] = (signed char)((bits >> i & 1) << 7 | (nrand48(seed) & 0x7F));
        wrong += sm_block_bits_portable(block) != bits || sm_block_bits(block) != bits;
    }
    cr_expect_eq(wrong, 0);
}

Test(mask, every_isa_finds_the_same_bytes)
{
    unsigned short seed[3] = {3};
    size_t wrong = 0;
    for (int round = 0; round < 2000; round++) {
        char bytes[SM_MASK_BYTES];
        uint8_t first = (uint8_t)nrand48(seed);
        uint8_t last = round % 2 ? first : (uint8_t)(first + nrand48(seed) % (256 - first));
        uint64_t want = 0;
        for (int i = 0; i < SM_MASK_BYTES; i++) {
            bytes[i] = (char)nrand48(seed);
            want |= (uint64_t)((uint8_t)bytes[i] >= first && (uint8_t)bytes[i] <= last) << i;
        }
        for (sm_isa isa = SM_ISA_BASELINE; isa <= sm_best_isa(); isa++)
            wrong += sm_mask_range(isa, bytes, first, last) != want;
    }
    cr_expect_eq(wrong, 0);
}

static void add_random_piece(sm_buf *html, unsigned short seed[3])
{
    static const char *const pieces[] = {
        "<",
        ">",
        "\"",
        "'",
        "=",
        " ",
        "/",
        "<!--",
        "-->",
        "<?",
        "</",
        "<![CDATA[",
        "]]>",
        "&amp;",
        "<i x='",
        "<u x=\"",
        "word",
        "\xC3\xA9",
        "<a href=u>",
        "<a href='v'>",
        "</a>",
        "<a class=\"c\" href=\"w\" rel=\"r\">",
        "<a href=\"",
        "<a",
        " HREF=\"y\"",
        "<a href=\"x\"> <b>two  words</b></a>",
        "<h1>",
        "<p>",
        "<li>",
        "<td>",
        "<div>",
        "</div>",
        "</DIV>",
        "<div\xC3>",
        "<br/>",
        "<section>",
        "</section>",
        "</sections>",
        "<a href=\"z\" title=\"a title so long that what follows lies in the next mask\" REL=n>",
        "<table><tbody><tr>",
        "<div role=banner>",
        "<p ROLE =\"navigation\">",
        "<b id=\"",
        "<span title=\"",
        "\">",
        "<svg>",
        "</svg>",
        "<p class=\"c\">",
        "<path d=\"0\"/>",
        "<g>",
        "\xC3",
        "<img src=i>",
        "<link rel=icon href=l>",
        "a run of text that fills some blocks",
    };
    const char *name = sm_tag_names[1 + nrand48(seed) % (SM_TAG_COUNT - 1)].text.ptr;
    long choice = nrand48(seed) % 6;
    if (choice < 2)
        sm_buf_printf(html, "<%s%s>", choice ? "/" : "", name);
    else
        sm_buf_add_text(html, pieces[nrand48(seed) % SM_COUNT(pieces)]);
}

static void describe_fully(sm_scanner *scanner, sm_scan_request request, sm_buf *out)
{
    request.max_targets = SIZE_MAX;
    describe_in_full(sm_scan(scanner, &request), out);
}

Test(skim, finds_what_reading_every_tag_finds)
{
    unsigned short seed[3] = {2};
    sm_scanner *scanner = sm_scanner_new();
    sm_buf html = {0};
    sm_buf skimmed = {0};
    sm_buf read = {0};
    for (int round = 0; round < 30000; round++) {
        sm_buf_reset(&html);
        sm_buf_add_text(&html, "<body>");
        for (long count = nrand48(seed) % (round % 100 ? 50 : 2000); count > 0; count--)
            add_random_piece(&html, seed);
        sm_buf_printf(&html, "%*s", 100, ""); /* the end of a source is never skimmed */
        sm_scan_request request = {.body = sm_buf_str(&html), .wants_references = round % 5 == 0};
        sm_scanner_use_isa(scanner, (sm_isa)(round % (sm_best_isa() + 1)));
        describe_fully(scanner, request, &skimmed);
        request.reads_every_tag = true;
        describe_fully(scanner, request, &read);
        if (!sm_str_equal(sm_buf_str(&skimmed), sm_buf_str(&read)))
            cr_assert_fail("%s\nskimmed: %s\nread: %s", sm_buf_text(&html), sm_buf_text(&skimmed),
                           sm_buf_text(&read));
    }
    sm_buf_deinit(&html);
    sm_buf_deinit(&skimmed);
    sm_buf_deinit(&read);
    sm_scanner_free(scanner);
}

Test(tree, links_are_found_at_any_depth)
{
    static const char *const levels[] = {"<div>", "<b>", "<table><td>", "<svg>", "<x-y>"};
    sm_scanner *scanner = sm_scanner_new();
    sm_buf html = {0};
    sm_buf out = {0};
    for (size_t i = 0; i < SM_COUNT(levels); i++) {
        sm_buf_reset(&html);
        for (int depth = 0; depth < 2 * SM_TREE_MAX_DEPTH; depth++)
            sm_buf_add_text(&html, levels[i]);
        sm_buf_add_text(&html, "<a href=a>x</a>no");
        sm_scan_request request = {.body = sm_buf_str(&html)};
        cr_expect_str_eq(scan_and_describe(scanner, request, &out), "a[x]", "%s", levels[i]);
    }
    sm_buf_deinit(&html);
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}

Test(tree, searches_of_a_deep_stack_are_limited_in_number)
{
    sm_scanner *scanner = sm_scanner_new();
    sm_buf html = {0};
    sm_buf out = {0};
    for (int strays = 1000; strays <= 1000000; strays *= 1000) {
        sm_buf_reset(&html);
        sm_buf_add_text(&html, "<h1>");
        for (int i = 0; i < 100 + strays; i++)
            sm_buf_add_text(&html, i < 100 ? "<span>" : "</b>");
        sm_buf_add_text(&html, "a</h1>b");
        const char *got =
            scan_and_describe(scanner, (sm_scan_request){.body = sm_buf_str(&html)}, &out);
        cr_expect_str_eq(got, strays == 1000 ? "h1=a" : "h1=ab");
    }
    sm_buf_deinit(&html);
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}
