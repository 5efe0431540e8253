/* The map's one HTML file. Its policy lets the browser run our script and style, and no more. */
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "analyse/report/saved.h"
#include "analyse/view/data.h"
#include "analyse/view/page.h"
#include "base/embed.h"
#include "sitemapper/report.h"

#define WEB_FILE(name) SM_EMBED_FILE("internal/analyse/view/web/" name)

/* Where Debian's node-d3-hierarchy has it. */
#ifndef SM_D3_HIERARCHY
#define SM_D3_HIERARCHY "/usr/share/nodejs/d3-hierarchy/dist/d3-hierarchy.min.js"
#endif

extern const char sm_view_body[], sm_view_style[], sm_view_script[];
SM_EMBED(sm_view_body, WEB_FILE("body.html"));
SM_EMBED(sm_view_style, WEB_FILE("style.css"));

/* clang-format off */
SM_EMBED(sm_view_script,
         WEB_FILE("words.js")
         SM_EMBED_FILE(SM_D3_HIERARCHY)
         WEB_FILE("site.js")
         WEB_FILE("search.js")
         WEB_FILE("embedded_source.js")
         WEB_FILE("served_source.js")
         WEB_FILE("folders.js")
         WEB_FILE("layout.js")
         WEB_FILE("tree_layout.js")
         WEB_FILE("pack.js")
         WEB_FILE("clusters.js")
         WEB_FILE("sections.js")
         WEB_FILE("graph_layout.js")
         WEB_FILE("colours.js")
         WEB_FILE("camera.js")
         WEB_FILE("labels.js")
         WEB_FILE("paint.js")
         WEB_FILE("display.js")
         WEB_FILE("picking.js")
         WEB_FILE("gestures.js")
         WEB_FILE("site_map.js")
         WEB_FILE("dom.js")
         WEB_FILE("route.js")
         WEB_FILE("csv.js")
         WEB_FILE("lists.js")
         WEB_FILE("findings.js")
         WEB_FILE("overview.js")
         WEB_FILE("details.js")
         WEB_FILE("table.js")
         WEB_FILE("panel.js")
         WEB_FILE("main.js"));
/* clang-format on */

static void add_hash_source(sm_buf *buf, const char *directive, const char *content)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    unsigned char base64[2 * SHA256_DIGEST_LENGTH];
    if (!EVP_Digest(content, strlen(content), digest, NULL, EVP_sha256(), NULL)) {
        buf->failed = true;
        return;
    }
    EVP_EncodeBlock(base64, digest, sizeof digest);
    sm_buf_printf(buf, "; %s 'sha256-%s'", directive, (const char *)base64);
}

void sm_view_begin_page(sm_buf *buf, sm_list crawls, bool is_served)
{
    sm_buf_add_text(buf, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\""
                         "default-src 'none'; base-uri 'none'; form-action 'none'; "
                         "require-trusted-types-for 'script'");
    sm_buf_add_text(buf, is_served ? "; connect-src 'self'" : "");
    add_hash_source(buf, "script-src", sm_view_script);
    add_hash_source(buf, "style-src", sm_view_style);
    sm_buf_printf(buf, "\">\n<style>%s</style>\n%s", sm_view_style, sm_view_body);
    sm_buf_printf(buf, "<script id=\"data\" type=\"application/json\"%s>",
                  is_served ? " data-served" : "");
    sm_view_add_names(buf, crawls);
}

void sm_view_end_page(sm_buf *buf)
{
    sm_buf_printf(buf, "</script>\n<script>%s</script>\n</html>\n", sm_view_script);
}

static sm_status write_page(sm_list crawls, const sm_facts *facts, uint64_t group_above,
                            sm_output *output, sm_error *error)
{
    sm_view_begin_page(&output->buf, crawls, false);
    SM_SCOPED(sm_dots) dots;
    sm_status status = sm_dots_init(&dots, facts, group_above, error);
    if (status == SM_OK)
        status = sm_view_add_data(facts, &dots, &output->buf, output, error);
    sm_view_end_page(&output->buf);
    return status;
}

sm_status sm_view(sm_list crawls, const sm_view_config *config, sm_error *error)
{
    int64_t group_above = config->group_above ? config->group_above : SM_DEFAULT_GROUP_ABOVE;
    SM_SCOPED(sm_facts) facts = {.progress = config->progress};
    SM_SCOPED(sm_output) output = {0};
    sm_status status = sm_output_guard(config->output, crawls, error);
    if (status == SM_OK)
        status = sm_facts_load(&facts, crawls, error);
    if (status == SM_OK)
        status = sm_saved_lists_load(&facts, error);
    if (status == SM_OK)
        status = sm_output_open(&output, config->output, crawls, error);
    if (status == SM_OK)
        status = write_page(crawls, &facts, (uint64_t)group_above, &output, error);
    return status == SM_OK ? sm_output_close(&output, sm_graph_stats(facts.graph), error) : status;
}
