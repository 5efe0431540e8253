/* A crawl sketched as rows and played to a writer, with no site behind it. */
#ifndef SM_TEST_SKETCH_H
#define SM_TEST_SKETCH_H

#include "sitemapper/writer.h"

/* Every URL that begins with a slash is on this site, and internal. */
#define SKETCH_SITE "https://site.test"

typedef struct sketch_row {
    const char *url;
    const char *links; /* separated by spaces; one that begins with ^ stands in the footer */
    const char *more_links;
    int status; /* 0 stands for 200, or for 301 in a redirect */
    const char *redirect;
    const char *error; /* its kind; NULL stands for "http" from status 400 on */
    const char *title;
    const char *canonical;
    const char *robots;
    const char *type;    /* NULL stands for text/html */
    const sm_page *rest; /* the members that no other field gives; its URLs must be whole */
    uint64_t bytes;
    uint32_t ms;
    bool listed;         /* in a sitemap */
    sm_skip_reason skip; /* a skip in place of a page */
} sketch_row;

/* From `start` to `finish`. The first row is the start URL. */
void sketch_play(const sketch_row *rows, size_t count, sm_ending ending, sm_writer writer);

#endif
