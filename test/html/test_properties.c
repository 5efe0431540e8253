#include <criterion/criterion.h>
#include <stdlib.h>

#include "parse/html/tokenizer.h"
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

static bool has_rule(sm_tag tag)
{
    sm_element element = {.tag = tag, .present = UINT32_MAX};
    return sm_target_next_rule(&element, NULL);
}

Test(skim, stops_at_every_element_of_interest)
{
    sm_tokenizer tokenizer;
    sm_tokenizer_init(&tokenizer);
    for (sm_tag tag = SM_TAG_OTHER + 1; tag < SM_TAG_COUNT; tag++) {
        const sm_name *name = &sm_tag_names[tag];
        if (!has_rule(tag) && !(name->traits & (SM_IS_SOUGHT | SM_IS_RAW)))
            continue;
        for (int place = 0; place < 150; place++) {
            sm_buf html = {0};
            sm_buf_printf(&html, "<p>%*s<%s x>%*s", place, "", name->text.ptr, 150 - place, "");
            sm_token token;
            sm_tokenizer_start(&tokenizer, sm_buf_str(&html));
            sm_tokenizer_skim(&tokenizer, &token);
            cr_assert(token.kind == SM_TOKEN_START_TAG && token.element.tag == tag, "%s at %d",
                      name->text.ptr, place);
            sm_buf_deinit(&html);
        }
    }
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
        "<h1>",
        "<svg>",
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

Test(skim, finds_what_reading_every_tag_finds)
{
    unsigned short seed[3] = {2};
    sm_scanner *scanner = sm_scanner_new();
    sm_buf html = {0};
    sm_buf skimmed = {0};
    sm_buf read = {0};
    for (int round = 0; round < 50000; round++) {
        sm_buf_reset(&html);
        for (long count = nrand48(seed) % 40; count > 0; count--)
            add_random_piece(&html, seed);
        sm_scan_request request = {.body = sm_buf_str(&html), .is_xhtml = round % 8 == 0};
        const char *got = scan_and_describe(scanner, request, &skimmed);
        request.wants_places = true;
        if (strcmp(got, scan_and_describe(scanner, request, &read)) != 0)
            cr_assert_fail("%s\nskimmed: %s\nread: %s", sm_buf_text(&html), got, read.data);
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
        sm_scan_request request = {.body = sm_buf_str(&html), .wants_places = true};
        cr_expect_str_eq(scan_and_describe(scanner, request, &out), "a[x]", "%s", levels[i]);
    }
    sm_buf_deinit(&html);
    sm_buf_deinit(&out);
    sm_scanner_free(scanner);
}
