#include "crawl/trial.h"

#define NAMESPACE        " xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'"
#define URLSET(entries)  "<urlset" NAMESPACE ">" entries "</urlset>"
#define INDEX(entries)   "<sitemapindex" NAMESPACE ">" entries "</sitemapindex>"
#define PAGE(target)     "<url><loc>{site}" target "</loc></url>"
#define SITEMAP(target)  "<sitemap><loc>{site}" target "</loc></sitemap>"
#define LABELLED_AS_GZIP .headers = "Content-Encoding: gzip\r\n"

static trial *crawl_with_sitemaps(const route *routes)
{
    static const char *const own_sitemaps[] = {""};
    trial *t = trial_new(routes, NULL);
    t->config.sitemaps = (sm_list){own_sitemaps, 1};
    trial_run(t, "/");
    return t;
}

// clang-format off
Test(sitemaps, are_read_in_any_form)
{
    static const route rows[] = {
        {"/sitemap.xml", .body = URLSET(PAGE("/listed")), TYPE("application/gzip")},
        {"/sitemap.xml", .body = URLSET(PAGE("/listed")), .packing = "g", TYPE("text/xml")},
        {"/sitemap.xml", .body = URLSET(PAGE("/listed")), .packing = "g", LABELLED_AS_GZIP},
        {"/sitemap.xml", .body = URLSET(PAGE("/listed")), .packing = "gg", LABELLED_AS_GZIP},
        {"/sitemap.xml", .body = "\n <?xml version='1.0'?>" URLSET(PAGE("/listed"))},
        {"/sitemap.xml", .body = "\r\n{site}/listed\r\n", .packing = "g"},
        {"/sitemap.xml",
         .body = "<rss><channel><item><link>{site}/listed</link></item></channel></rss>"},
        {"/sitemap.xml", .body = "<feed xmlns='http://www.w3.org/2005/Atom'>"
                                 "<entry><link href='{site}/listed'/></entry></feed>"},
    };
    for (size_t i = 0; i < SM_COUNT(rows); i++) {
        trial *t = crawl_with_sitemaps(ROUTES(rows[i], OTHERS_EXIST));
        expect_asked(t, "/ /sitemap.xml /listed");
        expect_record(t, "/listed", "'depth':0");
        cr_expect_eq(t->stats.crawled, 2, "row %zu", i);
        trial_free(t);
    }
}

Test(sitemaps, give_their_locations_however_they_are_written)
{
    static const char sitemap[] = URLSET(
        "<url><loc><![CDATA[{site}/cdata?a&b]]></loc></url>"
        "<url><loc>\r\n\t{site}/padded </loc></url>"
        "<url xmlns:video='http://www.google.com/schemas/sitemap-video/1.1'><loc>{site}/film</loc>"
        "<video:video><video:loc>{site}/film.mp4</video:loc></video:video></url>"
        PAGE("/bare?a=1&b=2") PAGE("/escaped?a=1&amp;b=2") "<url><loc>{other}/</loc></url>");
    trial *t = crawl_with_sitemaps(ROUTES({"/sitemap.xml", .body = sitemap}, OTHERS_EXIST));
    expect_asked(t, "/ /sitemap.xml /cdata?a&b /padded /film /bare?a=1&b=2 /escaped?a=1&b=2");
    cr_expect_eq(t->other.log.len, 0, "a sitemap widened the scope");
    trial_free(t);
}

Test(sitemaps, named_in_robots_txt_replace_the_usual_one)
{
    trial *t = crawl_with_sitemaps(ROUTES(
        {"/robots.txt", .body = "Sitemap: {site}/one.xml\nsitemap: {site}/two.xml"},
        {"/one.xml", .body = URLSET(PAGE("/first") PAGE("/both"))},
        {"/two.xml", .body = URLSET(PAGE("/both") PAGE("/"))},
        {"/first", .body = LINK("/linked")}, OTHERS_EXIST));
    expect_asked(t, "/ /one.xml /two.xml /first /both /linked");
    trial_free(t);
}

Test(sitemaps, that_list_each_other_are_read_to_an_end)
{
    trial *t = crawl_with_sitemaps(ROUTES(
        {"/sitemap.xml", .body = INDEX(SITEMAP("/sitemap.xml") SITEMAP("/inner.xml"))},
        {"/inner.xml", .body = INDEX(SITEMAP("/sitemap.xml") SITEMAP("/moved.xml"))},
        {"/moved.xml", MOVED(301, "/pages.xml")},
        {"/pages.xml", .body = URLSET(PAGE("/listed"))}, OTHERS_EXIST));
    expect_asked(t, "/ /sitemap.xml /inner.xml /moved.xml /pages.xml /listed");
    trial_free(t);
}

Test(sitemaps, with_damage_keep_the_entries_before_it_and_are_reported)
{
    trial *t = crawl_with_sitemaps(ROUTES(
        {"/sitemap.xml", .body = URLSET(PAGE("/kept") "<url></loc>" PAGE("/lost"))}, OTHERS_EXIST));
    expect_asked(t, "/ /sitemap.xml /kept");
    expect_message(t, "/sitemap.xml");
    trial_free(t);
}

Test(sitemaps, are_looked_for_under_the_usual_names_until_one_is_found)
{
    const route misses[] = {
        {"*", .status = 404}, {"*", .body = "<!doctype html><p>An app"}, {"*", .body = ""},
    };
    for (size_t i = 0; i < SM_COUNT(misses); i++) {
        trial *t = crawl_with_sitemaps(ROUTES(
            {"/", .body = "Home"}, {"/robots.txt", .status = 404}, {"/listed", .body = "Listed"},
            {"/sitemap-index.xml", .body = URLSET(PAGE("/listed"))}, misses[i]));
        expect_asked(t, "/ /sitemap.xml /sitemap_index.xml /sitemap-index.xml /listed");
        trial_free(t);
    }
}

Test(sitemaps, in_a_redirect_loop_are_reported)
{
    trial *t = crawl_with_sitemaps(ROUTES(
        {"/", .body = "Home"}, {"/robots.txt", .body = "Sitemap: {site}/a.xml"},
        {"/a.xml", MOVED(302, "/b.xml")}, {"/b.xml", MOVED(302, "/a.xml")}));
    expect_message(t, "circle");
    trial_free(t);
}

Test(sitemaps, are_left_alone_unless_asked_for)
{
    expect_crawl(ROUTES({"/", .body = "Home"},
                        {"/robots.txt", .body = "Sitemap: {site}/sitemap.xml"},
                        {"/sitemap.xml", .body = URLSET(PAGE("/listed"))}), "/");
}
// clang-format on
