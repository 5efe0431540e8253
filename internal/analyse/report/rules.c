/*
 * The rules of the audit, in the order in which to fix what they find. The text, JSON, CSV, the map
 * and the manual all come from this table. Rules on a page's content cover indexable pages only.
 */
#include "analyse/report/rules.h"

#include "analyse/report/cells.h"
#include "analyse/report/tables.h"

#define RULE(level, list_name, list_title)                                                         \
    .name = (list_name), .title = (list_title), .kind = SM_TABLE_PROBLEMS,                         \
    .severity = SM_SEVERITY_##level
#define NODES(node_test) .collect = sm_collect_nodes, .test = (node_test)
#define NOTES(note_kind) .collect = sm_collect_notes, .notes = SM_NOTE_##note_kind
#define SHARED(page_part)                                                                          \
    .collect = sm_collect_duplicates, .has_groups = true, .part = SM_PART_##page_part
#define BELOW(what, least)                                                                         \
    .collect = sm_collect_below, .measure = SM_MEASURE_##what, .limit = (least)
#define ABOVE(what, most) .collect = sm_collect_above, .measure = SM_MEASURE_##what, .limit = (most)

// clang-format off
#define URL_COLUMN {"url", .get = sm_cell_label}
#define PAGE_COLUMNS .columns = SM_COLUMNS({"inLinks", .get = sm_cell_in_links}, URL_COLUMN)
#define COUNT_COLUMNS(name) .columns = SM_COLUMNS({name, .get = sm_cell_count}, URL_COLUMN)
#define NOTE_COLUMNS(name) .columns = SM_COLUMNS({"pages", .get = sm_cell_weight}, \
    {name, .get = sm_cell_label}, {"on", .get = sm_cell_noted_pages, .below = "on"})
#define SHARED_COLUMNS(name) .columns = SM_COLUMNS({"pages", .get = sm_cell_weight}, \
    {name, .get = sm_cell_label}, {"urls", .get = sm_cell_group, .below = "on"})
#define GROUP_COLUMNS(name) .columns = SM_COLUMNS({"pages", .get = sm_cell_weight}, \
    {name, .get = sm_cell_count}, {"urls", .get = sm_cell_group, .below = "on"})

const sm_report_table sm_rules[] = {
    {RULE(ERROR, "start-not-indexable", "Start page closed to search engines"),
     .meaning = "The start page is noindex, or robots.txt forbids it.",
     .remedy = "Unless this is a private or staging site, remove the directive.",
     NODES(sm_is_closed_start), .columns = SM_COLUMNS(URL_COLUMN)},
    {RULE(ERROR, "broken", "Broken internal links"),
     .meaning = "A URL on this site gives an error, or no reply.",
     .remedy = "Restore the page, redirect its URL, or change the links.",
     .collect = sm_collect_broken, .node_kind = SM_NODE_CRAWLED, .columns = sm_broken_columns},
    {RULE(ERROR, "broken-assets", "Broken images, scripts and style sheets"),
     .meaning = "A file that pages load gives an error, no reply, or a web page.",
     .remedy = "Restore the file, or change the pages that name it.",
     .needs = SM_NEEDS_ASSETS, NOTES(BROKEN_ASSET),
     .columns = SM_COLUMNS({"pages", .get = sm_cell_weight}, {"status", .get = sm_cell_noted_status},
                           URL_COLUMN, {"on", .get = sm_cell_noted_pages, .below = "on"})},
    {RULE(ERROR, "redirect-loops", "Redirect loops"),
     .meaning = "Redirects lead in a circle, so no page is reached.",
     .remedy = "Point one of them at the page that is meant.",
     .collect = sm_collect_loops, .columns = sm_loop_columns},
    {RULE(ERROR, "conflicts", "Noindex and canonical conflicts"),
     .meaning = "A canonical cannot be indexed, or the sitemap lists a page that asks not to be.",
     .remedy = "Let canonicals and the sitemap name only URLs that are to be indexed.",
     NODES(sm_has_conflict), .columns = sm_conflict_columns},
    {RULE(ERROR, "mixed-content", "Mixed content"),
     .meaning = "An https page loads a file over http, which browsers block or upgrade.",
     .remedy = "Load the file over https.",
     NOTES(MIXED_CONTENT), NOTE_COLUMNS("url")},

    {RULE(WARNING, "soft-404", "Soft 404s"),
     .meaning = "A short page says that it was not found, yet has status 200.",
     .remedy = "Answer with 404 or 410, and change the links to it.",
     ABOVE(SAYS_NOT_FOUND, 0),
     .columns = SM_COLUMNS({"inLinks", .get = sm_cell_in_links}, URL_COLUMN,
                           {"title", .get = sm_cell_title, .below = "titled"})},
    {RULE(WARNING, "broken-external", "Broken links to other sites"),
     .meaning = "Another site answers 404 or 410, or its name does not resolve.",
     .remedy = "Link to the page's new address, or remove the link.",
     .needs = SM_NEEDS_EXTERNAL, .collect = sm_collect_broken, .node_kind = SM_NODE_EXTERNAL,
     .columns = sm_broken_columns},
    {RULE(WARNING, "invalid-links", "Links that are not URLs"),
     .meaning = "A browser cannot read the link's target.",
     .remedy = "Correct the href.",
     NOTES(INVALID_LINK), NOTE_COLUMNS("href")},
    {RULE(WARNING, "redirect-chains", "Redirect chains"),
     .meaning = "Two or more redirects follow each other, and each costs a request.",
     .remedy = "Redirect the first URL straight to the last.",
     .collect = sm_collect_chains, .columns = sm_chain_columns},
    {RULE(WARNING, "http-pages", "Pages served without https"),
     .meaning = "The site starts on https, yet this page can be indexed under http.",
     .remedy = "Redirect it to https, and change the links.",
     NODES(sm_is_insecure), PAGE_COLUMNS},
    {RULE(WARNING, "blocked-assets", "Scripts and style sheets forbidden by robots.txt"),
     .meaning = "A search engine cannot load the file, so it sees the pages without it.",
     .remedy = "Allow the file in robots.txt.",
     .needs = SM_NEEDS_ASSETS, NOTES(BLOCKED_ASSET), NOTE_COLUMNS("url")},
    {RULE(WARNING, "hreflang", "Faults in hreflang"),
     .meaning = "A code is invalid, an alternate cannot be indexed, or a return link is missing.",
     .remedy = "Let each language's page name itself and all others, with codes such as en-GB.",
     .collect = sm_collect_hreflang, .columns = sm_hreflang_columns},
    {RULE(WARNING, "bad-sitemap-entries", "Sitemap entries that give no page"),
     .meaning = "The sitemap lists a URL that fails, redirects or is forbidden by robots.txt.",
     .remedy = "List the final URL, or remove the entry.",
     .needs = SM_NEEDS_SITEMAP, NODES(sm_is_bad_entry), .columns = sm_bad_entry_columns},
    {RULE(WARNING, "orphans", "Sitemap orphans"),
     .meaning = "The sitemap lists a URL that no links lead to from the start.",
     .remedy = "Link to it from a related page, or remove it.",
     .needs = SM_NEEDS_SITEMAP, NODES(sm_is_orphan),
     .columns = SM_COLUMNS({"inLinks", .get = sm_cell_in_links}, {"status", .get = sm_cell_status},
                           URL_COLUMN)},
    {RULE(WARNING, "duplicate-content", "Duplicate content"),
     .meaning = "Several pages have the same text, so a search engine will pick one.",
     .remedy = "Redirect the copies, or name one page as their canonical.",
     .needs = SM_NEEDS_CONTENT, SHARED(CONTENT), GROUP_COLUMNS("words")},
    {RULE(WARNING, "near-duplicates", "Nearly duplicate content"),
     .meaning = "Several pages share about 80% of their text, or more.",
     .remedy = "Merge them, name one as the canonical, or give each its own text.",
     .needs = SM_NEEDS_AUDIT, .collect = sm_collect_near_duplicates, .has_groups = true,
     GROUP_COLUMNS("percent")},
    {RULE(WARNING, "missing-titles", "Missing titles"),
     .meaning = "The page has no title, which is its headline in search results.",
     .remedy = "Add a title that says what the page is about.",
     BELOW(TITLE, 1), PAGE_COLUMNS},
    {RULE(WARNING, "duplicate-titles", "Duplicate titles"),
     .meaning = "Several pages have one title, so search results cannot tell them apart.",
     .remedy = "Give each page its own.",
     SHARED(TITLE), SHARED_COLUMNS("title")},
    {RULE(WARNING, "bad-json-ld", "JSON-LD that does not parse"),
     .meaning = "A script of structured data is not valid JSON, and is ignored.",
     .remedy = "Correct it; a trailing comma or a bare quote is the usual cause.",
     .needs = SM_NEEDS_AUDIT, ABOVE(BAD_JSON_LD, 0), COUNT_COLUMNS("scripts")},
    {RULE(WARNING, "images-without-alt", "Images without alt"),
     .meaning = "Screen readers and image search have no text for the image.",
     .remedy = "Describe it in alt, or give it an empty alt if it is decoration.",
     .needs = SM_NEEDS_AUDIT, NOTES(NO_ALT), NOTE_COLUMNS("url")},
    {RULE(WARNING, "nofollow-pages", "Pages whose links are not followed"),
     .meaning = "The page may be indexed, but a robots directive forbids following its links.",
     .remedy = "Remove nofollow, or put it on single links.",
     ABOVE(NOFOLLOW, 0), PAGE_COLUMNS},

    {RULE(NOTICE, "thin-content", "Thin content"),
     .meaning = "The page has under 200 words outside its navigation.",
     .remedy = "Say more, merge it with another page, or make it noindex.",
     .needs = SM_NEEDS_CONTENT, BELOW(WORDS, 200), COUNT_COLUMNS("words")},
    {RULE(NOTICE, "missing-descriptions", "Missing descriptions"),
     .meaning = "The page has no meta description, so search results quote any of its text.",
     .remedy = "Add a sentence or two, first on the pages that matter most.",
     BELOW(DESCRIPTION, 1), PAGE_COLUMNS},
    {RULE(NOTICE, "duplicate-descriptions", "Duplicate descriptions"),
     .meaning = "Several pages have one meta description.",
     .remedy = "Give each page its own.",
     SHARED(DESCRIPTION), SHARED_COLUMNS("description")},
    {RULE(NOTICE, "missing-h1", "Missing h1"),
     .meaning = "The page has no main heading with text.",
     .remedy = "Mark its heading as h1.",
     BELOW(H1, 1), PAGE_COLUMNS},
    {RULE(NOTICE, "duplicate-h1", "Duplicate h1"),
     .meaning = "Several pages have one main heading.",
     .remedy = "Let the h1 name the page, not the site or section.",
     SHARED(H1), SHARED_COLUMNS("h1")},
    {RULE(NOTICE, "multiple-h1", "Pages with more than one h1"),
     .meaning = "Several headings claim to be the main one.",
     .remedy = "Keep one h1, and make the others h2.",
     .needs = SM_NEEDS_AUDIT, ABOVE(H1_COUNT, 1), COUNT_COLUMNS("headings")},
    {RULE(NOTICE, "long-titles", "Long titles"),
     .meaning = "The title has over 60 characters, and search results will cut it.",
     .remedy = "Shorten it, or put what matters first.",
     ABOVE(TITLE, 60),
     .columns = SM_COLUMNS({"characters", .get = sm_cell_count}, URL_COLUMN,
                           {"title", .get = sm_cell_title, .below = "titled"})},
    {RULE(NOTICE, "long-descriptions", "Long descriptions"),
     .meaning = "The description has over 160 characters, and search results will cut it.",
     .remedy = "Shorten it, or put what matters first.",
     ABOVE(DESCRIPTION, 160), COUNT_COLUMNS("characters")},
    {RULE(NOTICE, "long-h1", "Long h1"),
     .meaning = "The main heading has over 70 characters.",
     .remedy = "Shorten it, and move the rest into the text.",
     ABOVE(H1, 70), COUNT_COLUMNS("characters")},
    {RULE(NOTICE, "missing-lang", "Pages that name no language"),
     .meaning = "The html element has no lang, so screen readers must guess.",
     .remedy = "Add lang to the template.",
     BELOW(LANG, 1), PAGE_COLUMNS},
    {RULE(NOTICE, "links-to-redirects", "Links to redirects"),
     .meaning = "Links name a URL that has moved for good, which costs each visitor a request.",
     .remedy = "Link to the target.",
     .collect = sm_collect_links_to_redirects, .columns = sm_links_to_redirects_columns},
    {RULE(NOTICE, "temporary-redirects", "Temporary redirects that should be permanent"),
     .meaning = "A redirect only changes the scheme, www or a final slash, yet says that it is temporary.",
     .remedy = "Answer with 301 or 308.",
     NODES(sm_should_be_permanent), .columns = sm_redirect_columns},
    {RULE(NOTICE, "instant-refreshes", "Refreshes in place of redirects"),
     .meaning = "Pages lead to this URL by a refresh with no delay, which loads them first.",
     .remedy = "Redirect with 301 where the server allows it.",
     .needs = SM_NEEDS_CONTENT, NOTES(REFRESH), NOTE_COLUMNS("url")},
    {RULE(NOTICE, "external-canonicals", "Canonicals on another site"),
     .meaning = "The page asks that another site be indexed in its place.",
     .remedy = "Unless it is a copy on purpose, name its own URL.",
     NODES(sm_has_external_canonical),
     .columns = SM_COLUMNS(URL_COLUMN, {"canonical", .get = sm_cell_canonical, .below = "canonical"})},
    {RULE(NOTICE, "not-in-sitemap", "Indexable pages not in the sitemap"),
     .meaning = "No sitemap lists the page.",
     .remedy = "List it if it should be found, or else make it noindex.",
     .needs = SM_NEEDS_SITEMAP, NODES(sm_is_unlisted), PAGE_COLUMNS},
    {RULE(NOTICE, "navigation-only", "Pages linked only from navigation"),
     .meaning = "Only menus, headers, footers and sidebars link to the page.",
     .remedy = "If it matters, link to it from the text of related pages.",
     .needs = SM_NEEDS_CONTENT, NODES(sm_is_linked_only_from_navigation), PAGE_COLUMNS},
    {RULE(NOTICE, "deep-pages", "Pages far from the start"),
     .meaning = "The page is over five clicks from the start.",
     .remedy = "Link to it from a page nearer the start.",
     NODES(sm_is_deep), .columns = SM_COLUMNS({"clicks", .get = sm_cell_clicks}, URL_COLUMN)},
    {RULE(NOTICE, "dead-ends", "Pages with no way on"),
     .meaning = "The page links to no other page of the site.",
     .remedy = "Add the site's navigation, or links to related pages.",
     BELOW(INTERNAL_LINKS, 1), PAGE_COLUMNS},
    {RULE(NOTICE, "large-images", "Large images"),
     .meaning = "An image has over 300 KB.",
     .remedy = "Scale it down, or compress it as WebP or AVIF.",
     .needs = SM_NEEDS_ASSETS, NODES(sm_is_large_image),
     .columns = SM_COLUMNS({"bytes", .get = sm_cell_bytes}, URL_COLUMN,
                           {"foundOn", .get = sm_cell_found_on, .below = "found on"})},
    {RULE(NOTICE, "read-warnings", "Pages that could not be read in full"),
     .meaning = "The page arrived well, but something went wrong in reading it.",
     .remedy = "See the warnings in its record; its other findings may be incomplete.",
     .needs = SM_NEEDS_CONTENT, NOTES(WARNING), NOTE_COLUMNS("kind")},
};
// clang-format on

_Static_assert(SM_COUNT(sm_rules) <= 64, "sets of rules are kept in 64 bits");
const size_t sm_rule_count = SM_COUNT(sm_rules);

const char *sm_severity_name(sm_severity severity)
{
    static const char *const names[] = {
        [SM_SEVERITY_NONE] = "none",
        [SM_SEVERITY_NOTICE] = "notice",
        [SM_SEVERITY_WARNING] = "warning",
        [SM_SEVERITY_ERROR] = "error",
    };
    return names[severity];
}
