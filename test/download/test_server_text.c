#include <criterion/criterion.h>

#include "download/server_text.h"

#define BUCKET(inside) "<ListBucketResult xmlns='x'>" inside "</ListBucketResult>"
#define KEY(key)       "<Contents><Key>" key "</Key><Owner><ID>1</ID></Owner></Contents>"
#define MORE           "<IsTruncated>true</IsTruncated>"

Test(disposition, gives_the_name_without_folders)
{
    static const char *const rows[][2] = {
        {"attachment", NULL},
        {"attachment; filename=\"\"", NULL},
        {"attachment; name=x; xfilename=y", NULL},
        {"inline;FileName = a b.pdf ; size=1", "a b.pdf"},
        {"filename=a%41.pdf", "a%41.pdf"},
        {"attachment; a=\"; filename=no\"; filename=\"a;\\\"b\\\".pdf\"", "a;\"b\".pdf"},
        {"attachment; filename=\"../../etc/passwd\"", "passwd"},
        {"attachment; filename=C:\\d\\f.txt", "f.txt"},
        {"attachment; filename=\"caf\xE9\"", "café"},
        {"attachment; filename=\"café\"", "café"},
        {"attachment; filename=EUR; filename*=UTF-8'en'%E2%82%AC%20x", "€ x"},
        {"attachment; filename*=iso-8859-1''%A3%2Fa%A3; filename=pound", "a£"},
        {"attachment; filename*=koi8-r''%C1; filename=a", "a"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_arena arena = {0};
        const char *name = sm_disposition_name(sm_str_of(rows[i][0]), &arena).ptr;
        cr_expect_str_eq(name ? name : "(none)", rows[i][1] ? rows[i][1] : "(none)");
        sm_arena_deinit(&arena);
    }
}

Test(bucket, gives_its_folder_objects_subfolders_and_next_page)
{
    static const char *const rows[][3] = {
        {"/", "<urlset><Contents><Key>a</Key></Contents></urlset>", ""},
        {"/", "<!DOCTYPE a [<!ENTITY b 'c'>]>" BUCKET(KEY("&b;")), ""},
        {"/b", BUCKET(""), "/b/ "},
        {"/", BUCKET(KEY("a b+c&amp;?#%") KEY("d/") KEY("d/y=é")),
         "/ /a%20b%2Bc%26%3F%23%25 /d/y=%C3%A9 "},
        {"/", BUCKET(KEY("a/../b") KEY("a/..")), "/ /a/..%2Fb /a%2F.. "},
        {"/", BUCKET(KEY("..")), "/ failed"},
        {"/", BUCKET(KEY("a+b%2B") "<EncodingType>url</EncodingType>"), "/ /a%20b%2B "},
        {"/?marker=a&max-keys=1", BUCKET(MORE KEY("b&amp;")), "/ /b%26 /?max-keys=1&marker=b%26 "},
        {"/?list-type=2&continuation-token=a",
         BUCKET(MORE "<NextContinuationToken>b+=</NextContinuationToken>"),
         "/ /?list-type=2&continuation-token=b%2B%3D "},
        {"/?prefix=d/x&delimiter=/&marker=a",
         BUCKET("<Prefix>d/x</Prefix><CommonPrefixes><Prefix>d/xy/</Prefix></CommonPrefixes>" MORE
                "<NextMarker>z</NextMarker>"),
         "/d/ /?delimiter=/&prefix=d/xy/ /?prefix=d/x&delimiter=/&marker=z "},
        {"/?marker=a", BUCKET(MORE KEY("a")), "/ /a failed"},
        {"/", BUCKET(MORE), "/ failed"},
        {"/", "<ListBucketResult>" KEY("a") "<Contents><Key>b", "/ /a failed"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        sm_arena arena = {0};
        sm_buf url = {0};
        sm_buf got = {0};
        sm_buf_printf(&url, "http://a%s", rows[i][0]);
        sm_page page = {.url = sm_arena_adopt(&arena, &url)};
        cr_assert_eq(sm_bucket_read(sm_str_of(rows[i][1]), SM_LINK_INTERNAL, &page, &arena, NULL),
                     SM_OK);
        for (size_t j = 0; j < page.link_count; j++)
            sm_buf_printf(&got, "%s ", page.links[j].url.ptr + strlen("http://a"));
        sm_buf_add_text(&got, page.error_kind.ptr ? "failed" : "");
        cr_expect_str_eq(sm_buf_text(&got), rows[i][2], "row %zu: %s", i, sm_buf_text(&got));
        sm_buf_deinit(&got);
        sm_arena_deinit(&arena);
    }
}

Test(server_text, cannot_lead_out_of_a_folder_or_a_bucket)
{
    static const char *const parts[] = {".", "..", "/", "/", "\\", "%2F", "%2e", "%00", "a",
                                        " ", "\"", ";", "'", "é",  "?",   "#",   "+",   "\t"};
    static const char *const frames[][2] = {
        {"a;filename=", ""},
        {"a;filename*=utf-8''", ""},
        {"<ListBucketResult><Contents><Key>", "</Key></Contents>" MORE "</ListBucketResult>"},
        {"<ListBucketResult><Prefix>", "</Prefix><EncodingType>url</EncodingType>"},
    };
    uint64_t seed = 5;
    for (size_t round = 0; round < 20000; round++) {
        sm_buf text = {0};
        sm_buf_add_text(&text, frames[round % 4][0]);
        for (size_t i = 0; i <= round / 4 % 6; i++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            sm_buf_add_text(&text, parts[(seed >> 33) % SM_COUNT(parts)]);
        }
        sm_buf_add_text(&text, frames[round % 4][1]);
        cr_assert((round % 4 < 2 ? names_a_safe_file : links_into_its_bucket)(sm_buf_str(&text)),
                  "%s", sm_buf_text(&text));
        sm_buf_deinit(&text);
    }
}
