#include "config/groups.h"

#include "base/str.h"
#include "config/private.h"

#define FIELD(name)   offsetof(sm_config, name)
#define PRIVATE(name) (FIELD(reserved) + offsetof(sm_private_config, name))

static const char *render_mode(size_t index)
{
    static const char *const modes[] = {"auto", "always", "never"};
    return index < SM_COUNT(modes) ? modes[index] : NULL;
}

// clang-format off
static const sm_option start_rows[] = {
    {.name = "url", .arg = "URL", .kind = SM_OPTION_LIST, .offset = FIELD(start_urls),
     .flags = SM_OPTION_OPERANDS | SM_OPTION_URL | SM_OPTION_FIXED,
     .help = "Start here; the same as an operand"},
    {.name = "urls", .arg = "FILE", .kind = SM_OPTION_LINES, .offset = FIELD(start_urls),
     .flags = SM_OPTION_PATH | SM_OPTION_URL | SM_OPTION_PER_RUN,
     .help = "Read start URLs from FILE, one a line; - is standard input"},
};

static const sm_option folder_rows[] = {
    {.name = "dir", .arg = "DIR", .kind = SM_OPTION_TEXT, .offset = FIELD(dir),
     .flags = SM_OPTION_COMMON | SM_OPTION_PATH | SM_OPTION_PER_RUN,
     .help = "Keep the crawl in this folder"},
    {.name = "resume", .kind = SM_OPTION_FLAG, .offset = FIELD(resume),
     .flags = SM_OPTION_COMMON | SM_OPTION_PER_RUN,
     .help = "Go on with the crawl that the folder holds"},
    {.name = "retry-failed", .kind = SM_OPTION_FLAG, .offset = FIELD(retry_failed),
     .flags = SM_OPTION_PER_RUN,
     .help = "Resume, and ask again for the pages that failed"},
    {.name = "overwrite", .kind = SM_OPTION_FLAG, .offset = FIELD(overwrite),
     .flags = SM_OPTION_COMMON | SM_OPTION_PER_RUN,
     .help = "Replace the crawl that the folder holds"},
    {.name = "compress", .kind = SM_OPTION_FLAG, .offset = FIELD(compress),
     .flags = SM_OPTION_FIXED,
     .help = "Compress the records, as pages.jsonl.zst"},
    {.name = "save", .kind = SM_OPTION_FLAG, .offset = FIELD(save), .flags = SM_OPTION_FIXED,
     .help = "Keep the HTML of every page in the folder"},
    {.name = "disk-visited", .kind = SM_OPTION_FLAG, .offset = FIELD(disk_visited),
     .help = "Keep the set of visited URLs on disk, for sites beyond RAM"},
};

static const sm_option since_rows[] = {
    {.name = "since", .arg = "CRAWL", .kind = SM_OPTION_LIST, .offset = FIELD(since),
     .flags = SM_OPTION_PATH | SM_OPTION_FIXED,
     .help = "Fetch only what changed since this crawl, which may be in --dir"},
    {.name = "trust-lastmod", .kind = SM_OPTION_FLAG, .offset = FIELD(trust_lastmod),
     .help = "Do not even ask for pages that the sitemaps date before it"},
    {.name = "same-login", .kind = SM_OPTION_FLAG, .offset = FIELD(same_login),
     .help = "Take renewed cookies, tokens or passwords to show the same pages"},
};

static const sm_option scope_rows[] = {
    {.name = "depth", .letter = 'd', .arg = "N", .kind = SM_OPTION_LIMIT, .offset = FIELD(depth),
     .flags = SM_OPTION_COMMON | SM_OPTION_SCOPE | SM_OPTION_MAY_RISE, .most = INT32_MAX,
     .help = "Go at most N links from a start page"},
    {.name = "max-pages", .arg = "N", .kind = SM_OPTION_LIMIT, .offset = FIELD(max_pages),
     .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE,
     .help = "Stop after N pages"},
    {.name = "sitemap", .arg = "URL", .kind = SM_OPTION_LIST, .offset = FIELD(sitemaps),
     .flags = SM_OPTION_COMMON | SM_OPTION_BARE | SM_OPTION_URL | SM_OPTION_SCOPE,
     .help = "Also crawl what the site's sitemaps list, or the one at URL"},
    {.name = "include", .arg = "REGEX", .kind = SM_OPTION_LIST, .offset = FIELD(include),
     .flags = SM_OPTION_COMMON | SM_OPTION_SCOPE,
     .help = "Follow only URLs that match"},
    {.name = "exclude", .arg = "REGEX", .kind = SM_OPTION_LIST, .offset = FIELD(exclude),
     .flags = SM_OPTION_COMMON | SM_OPTION_SCOPE,
     .help = "Never follow URLs that match"},
    {.name = "under", .arg = "PATH", .kind = SM_OPTION_LIST, .offset = FIELD(under),
     .flags = SM_OPTION_COMMON | SM_OPTION_SCOPE,
     .help = "Stay under this path"},
    {.name = "not-under", .arg = "PATH", .kind = SM_OPTION_LIST, .offset = FIELD(not_under),
     .flags = SM_OPTION_SCOPE,
     .help = "Keep out of this path"},
    {.name = "subdomains", .kind = SM_OPTION_FLAG, .offset = FIELD(subdomains),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Crawl the site's subdomains too"},
    {.name = "hosts", .arg = "REGEX", .kind = SM_OPTION_LIST, .offset = FIELD(hosts),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Also crawl the hosts that match"},
    {.name = "ignore-robots", .kind = SM_OPTION_FLAG, .offset = FIELD(ignore_robots),
     .flags = SM_OPTION_SCOPE,
     .help = "Do not obey robots.txt"},
    {.name = "robots-agent", .arg = "TOKEN", .kind = SM_OPTION_TEXT, .offset = FIELD(robots_agent),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Read robots.txt and robots tags as this crawler, such as bingbot"},
    {.name = "obey-nofollow", .kind = SM_OPTION_FLAG, .offset = FIELD(obey_nofollow),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Leave out links and pages marked nofollow"},
    {.name = "no-trap-guard", .kind = SM_OPTION_FLAG, .offset = FIELD(no_trap_guard),
     .flags = SM_OPTION_SCOPE,
     .help = "Go on into families of URLs that bring nothing new"},
    {.name = "crawl-family", .arg = "PATTERN", .kind = SM_OPTION_LIST,
     .offset = FIELD(crawl_families),
     .help = "The same for one family, as the summary names it"},
    {.name = "follow-actions", .kind = SM_OPTION_FLAG, .offset = FIELD(follow_actions),
     .flags = SM_OPTION_SCOPE,
     .help = "When logged in, follow links such as log out and delete"},
    {.name = "render", .arg = "WHEN", .kind = SM_OPTION_TEXT, .offset = FIELD(render),
     .choice = render_mode,
     .flags = SM_OPTION_FACTS,
     .help = "Run pages' JavaScript in a browser"},
    {.name = "browser", .arg = "PATH", .kind = SM_OPTION_TEXT, .offset = FIELD(browser),
     .flags = SM_OPTION_PER_RUN,
     .help = "Render with this Chromium (default: one on PATH)"},
};

static const sm_option identity_rows[] = {
    {.name = "rewrite", .arg = "'REGEX NEW'", .kind = SM_OPTION_LIST, .offset = FIELD(rewrites),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Replace REGEX in every URL; $1 is its first group"},
    {.name = "drop-param", .arg = "NAME", .kind = SM_OPTION_LIST, .offset = FIELD(drop_params),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Remove this query parameter from URLs"},
    {.name = "ignore-query", .kind = SM_OPTION_FLAG, .offset = FIELD(ignore_query),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Remove the whole query from URLs"},
    {.name = "keep-session-ids", .kind = SM_OPTION_FLAG, .offset = FIELD(keep_session_ids),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Leave well-known session ids in URLs"},
};

static const sm_option audit_rows[] = {
    {.name = "audit", .kind = SM_OPTION_FLAG, .offset = FIELD(audit),
     .flags = SM_OPTION_COMMON | SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Also gather sitemaps, assets and external links"},
    {.name = "offline", .kind = SM_OPTION_FLAG, .offset = FIELD(offline), .flags = SM_OPTION_SCOPE,
     .help = "Request nothing from other sites, for an audit or for a page's scripts"},
};

static const sm_option content_rows[] = {
    {.name = "keyword", .arg = "TEXT", .kind = SM_OPTION_LIST, .offset = FIELD(keywords),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Record which pages contain this phrase, in any letter case"},
    {.name = "keyword-regex", .arg = "REGEX", .kind = SM_OPTION_LIST,
     .offset = FIELD(keyword_regexes), .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Record which pages have text that matches"},
    {.name = "keyword-source", .kind = SM_OPTION_FLAG, .offset = FIELD(keywords_in_source),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Look for keywords in the HTML source instead of the text"},
    {.name = "select", .arg = "CSS", .kind = SM_OPTION_LIST, .offset = FIELD(selects),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Follow only the links of elements that match"},
    {.name = "attribute", .arg = "NAME", .kind = SM_OPTION_LIST, .offset = FIELD(selects),
     .flags = SM_OPTION_QUALIFIER | SM_OPTION_PER_RUN,
     .help = "Where the --select before it finds its links (default: href)"},
    {.name = "extract", .arg = "NAME=CSS", .kind = SM_OPTION_LIST, .offset = FIELD(extracts),
     .flags = SM_OPTION_NAMED | SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Record the text of what matches; end with @NAME for an attribute"},
};

static const sm_option pace_rows[] = {
    {.name = "concurrency", .letter = 'c', .arg = "N", .kind = SM_OPTION_COUNT,
     .offset = FIELD(concurrency), .flags = SM_OPTION_COMMON | SM_OPTION_POSITIVE, .most = 100000,
     .help = "Requests in flight (default: start gently, rise to 50)"},
    {.name = "threads", .arg = "N", .kind = SM_OPTION_COUNT, .offset = FIELD(threads),
     .flags = SM_OPTION_POSITIVE, .most = 1024,
     .help = "Worker threads (default: the usable cores)"},
    {.name = "rate", .arg = "N", .kind = SM_OPTION_NUMBER, .offset = FIELD(rate),
     .flags = SM_OPTION_COMMON,
     .help = "At most N requests a second to each host"},
    {.name = "delay", .arg = "SECONDS", .kind = SM_OPTION_SECONDS, .offset = FIELD(delay_s),
     .help = "Wait between a reply and the next request to its host"},
    {.name = "bandwidth", .arg = "SIZE", .kind = SM_OPTION_SIZE, .offset = FIELD(bandwidth),
     .help = "Receive at most SIZE a second, such as 500k or 2M"},
    {.name = "timeout", .arg = "SECONDS", .kind = SM_OPTION_SECONDS, .offset = FIELD(timeout_s),
     .flags = SM_OPTION_POSITIVE,
     .help = "Give up on a request after this long"},
    {.name = "connect-timeout", .arg = "SECONDS", .kind = SM_OPTION_SECONDS,
     .offset = FIELD(connect_timeout_s), .flags = SM_OPTION_POSITIVE,
     .help = "Give up on connecting after this long"},
    {.name = "retries", .arg = "N", .kind = SM_OPTION_COUNT, .offset = FIELD(retries), .most = 100,
     .help = "Repeat a failed request up to N times"},
    {.name = "max-wait", .arg = "SECONDS", .kind = SM_OPTION_SECONDS, .offset = FIELD(max_wait_s),
     .help = "Obey Retry-After and Crawl-delay up to this long"},
    {.name = "outage-wait", .arg = "SECONDS", .kind = SM_OPTION_SECONDS,
     .offset = FIELD(outage_wait_s),
     .help = "Wait this long for a site that has gone away"},
    {.name = "max-body", .arg = "SIZE", .kind = SM_OPTION_SIZE, .offset = FIELD(max_body_bytes),
     .flags = SM_OPTION_POSITIVE | SM_OPTION_FACTS, .most = INT32_MAX,
     .help = "Give up on a page that decodes to more than SIZE"},
};

static const sm_option access_rows[] = {
    {.name = "header", .letter = 'H', .arg = "'NAME: VALUE'", .kind = SM_OPTION_LIST,
     .offset = FIELD(headers), .flags = SM_OPTION_COMMON | SM_OPTION_HEADER | SM_OPTION_FACTS,
     .help = "Send this header to the sites you named"},
    {.name = "user", .letter = 'u', .arg = "NAME[:PASSWORD]", .kind = SM_OPTION_TEXT,
     .offset = FIELD(user), .flags = SM_OPTION_COMMON | SM_OPTION_SECRET | SM_OPTION_FACTS,
     .help = "Log in with Basic or Digest authentication"},
    {.name = "user-agent", .letter = 'A', .arg = "TEXT", .kind = SM_OPTION_TEXT,
     .offset = FIELD(user_agent),
     .flags = SM_OPTION_FACTS,
     .help = "Send this User-Agent"},
    {.name = "netrc", .kind = SM_OPTION_FLAG, .offset = FIELD(netrc),
     .help = "Take logins from ~/.netrc"},
    {.name = "netrc-file", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(netrc_file),
     .flags = SM_OPTION_PATH,
     .help = "Take logins from this netrc file"},
    {.name = "cookies", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(cookie_file),
     .flags = SM_OPTION_PATH,
     .help = "Start with the cookies in this Netscape cookie file"},
    {.name = "cert", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(cert),
     .flags = SM_OPTION_PATH,
     .help = "Present this client certificate"},
    {.name = "key", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(key),
     .flags = SM_OPTION_PATH,
     .help = "The private key of the client certificate"},
    {.name = "key-password", .arg = "PASSWORD", .kind = SM_OPTION_TEXT,
     .offset = FIELD(key_password), .flags = SM_OPTION_SECRET,
     .help = "The password of that key"},
    {.name = "cacert", .arg = "FILE", .kind = SM_OPTION_TEXT, .offset = FIELD(cacert),
     .flags = SM_OPTION_PATH,
     .help = "Trust the certificate authorities in FILE"},
    {.name = "insecure", .letter = 'k', .kind = SM_OPTION_FLAG, .offset = FIELD(insecure),
     .help = "Do not verify TLS certificates"},
    {.name = "proxy", .arg = "URL", .kind = SM_OPTION_TEXT, .offset = FIELD(proxy),
     .flags = SM_OPTION_SERVER | SM_OPTION_FACTS,
     .help = "Use this HTTP or SOCKS proxy; \"\" overrides the proxy variables"},
    {.name = "resolve", .arg = "HOST:PORT:ADDRESS", .kind = SM_OPTION_LIST,
     .offset = FIELD(resolve), .flags = SM_OPTION_FACTS,
     .help = "Connect to ADDRESS for this host and port"},
    {.name = "allow-private", .kind = SM_OPTION_FLAG, .offset = FIELD(allow_private),
     .help = "Let a public site lead to loopback and private addresses"},
};

static const sm_option sharing_rows[] = {
    {.name = "redis", .arg = "URL", .kind = SM_OPTION_TEXT, .offset = FIELD(redis),
     .flags = SM_OPTION_SERVER,
     .help = "Share the crawl with other machines through this Redis"},
    {.name = "redis-name", .arg = "NAME", .kind = SM_OPTION_TEXT, .offset = FIELD(redis_name),
     .flags = SM_OPTION_FIXED,
     .help = "Name the shared crawl (default: after its start URLs)"},
    {.name = "redis-lease", .arg = "SECONDS", .kind = SM_OPTION_SECONDS,
     .offset = FIELD(redis_lease_s), .flags = SM_OPTION_POSITIVE, .most = 86400,
     .help = "Give a silent process's work to others after this long"},
};

/* No command line takes these: they are here so that a stored crawl remembers them. */
static const sm_option checking_rows[] = {
    {.name = "request-assets", .kind = SM_OPTION_FLAG, .offset = PRIVATE(request_assets),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Request assets"},
    {.name = "request-external", .kind = SM_OPTION_FLAG, .offset = PRIVATE(request_external),
     .flags = SM_OPTION_SCOPE,
     .help = "Request links to other sites"},
    {.name = "record-references", .kind = SM_OPTION_FLAG, .offset = PRIVATE(record_references),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Record anchors, fragments and source lines"},
    {.name = "fragments", .kind = SM_OPTION_FLAG, .offset = FIELD(fragments),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Read any page for its anchors"},
    {.name = "mount", .arg = "'URL PATH'", .kind = SM_OPTION_LIST, .offset = PRIVATE(mounts),
     .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Let a folder answer for URL"},
    {.name = "redirect-row", .arg = "'LINE OLD NEW'", .kind = SM_OPTION_LIST,
     .offset = PRIVATE(redirect_rows), .flags = SM_OPTION_SCOPE | SM_OPTION_FACTS,
     .help = "Verify that OLD redirects to NEW"},
};
// clang-format on

const sm_option_group sm_start_options = SM_OPTION_GROUP("Start URLs", start_rows);
const sm_option_group sm_folder_options = SM_OPTION_GROUP("Crawl folder", folder_rows);
const sm_option_group sm_since_options = SM_OPTION_GROUP("Recrawling", since_rows);
const sm_option_group sm_scope_options = SM_OPTION_GROUP("Scope", scope_rows);
const sm_option_group sm_identity_options = SM_OPTION_GROUP("URL identity", identity_rows);
const sm_option_group sm_audit_options = SM_OPTION_GROUP("Audit", audit_rows);
const sm_option_group sm_content_options = SM_OPTION_GROUP("Keywords and selectors", content_rows);
const sm_option_group sm_pace_options = SM_OPTION_GROUP("Pace and limits", pace_rows);
const sm_option_group sm_access_options = SM_OPTION_GROUP("Access", access_rows);
const sm_option_group sm_sharing_options = SM_OPTION_GROUP("Several machines", sharing_rows);
static const sm_option_group checking_options = SM_OPTION_GROUP("Checking", checking_rows);

static const sm_option_group *const groups[] = {
    &sm_start_options,    &sm_folder_options,  &sm_since_options, &sm_scope_options,
    &sm_identity_options, &sm_content_options, &sm_audit_options, &sm_pace_options,
    &sm_access_options,   &sm_sharing_options, &checking_options,
};
_Static_assert(SM_COUNT(groups) <= SM_MAX_CONFIG_GROUPS, "raise SM_MAX_CONFIG_GROUPS");

sm_options sm_config_options(sm_config *config, sm_option_binding room[SM_MAX_CONFIG_GROUPS])
{
    for (size_t i = 0; i < SM_COUNT(groups); i++)
        room[i] = (sm_option_binding){groups[i], config};
    return (sm_options){config, room, SM_COUNT(groups)};
}

const sm_option *sm_config_option_at(size_t index)
{
    for (size_t i = 0; i < SM_COUNT(groups); i++) {
        if (index < groups[i]->count)
            return &groups[i]->options[index];
        index -= groups[i]->count;
    }
    return NULL;
}
