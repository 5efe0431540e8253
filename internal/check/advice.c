/*
 * Notices when a site is checked at another address than it was built for. Its links then begin
 * with one prefix, and what follows that prefix exists in the checked site. So each target gives
 * a vote to every prefix of its URL, and the prefix with most such matches is the address.
 */
#include <inttypes.h>

#include "check/formats.h"
#include "config/private.h"

enum {
    MAX_PREFIX_FOLDERS = 3,
    MIN_TARGETS = 2,
    MIN_TARGETS_AS_PROOF = 5,
};

typedef struct prefix {
    uint64_t links;
    uint64_t targets;
    uint64_t matches; /* targets that the checked site has, once the prefix is replaced */
} prefix;

typedef struct link_counts {
    sm_check *check;
    sm_url_results *results;
    const sm_mount *mount; /* NULL for a server */
    sm_str home;           /* the root of the checked site, without its final slash */
    uint64_t links;
    uint64_t pages;
    uint64_t missing; /* targets that the folder lacks */
    sm_url_table prefixes;
    sm_buf url;
    sm_buf path;
} link_counts;

void sm_check_add_note(sm_check *check, const char *format, ...)
{
    sm_buf text = {0};
    va_list args;
    va_start(args, format);
    sm_buf_vprintf(&text, format, args);
    va_end(args);
    sm_str note = sm_arena_adopt(&check->arena, &text);
    sm_buf_append(&check->notes, &note, sizeof note);
    check->result.notes = (const sm_str *)(void *)check->notes.data;
    check->result.note_count = check->notes.len / sizeof note;
}

static bool site_has(link_counts *self, sm_str target)
{
    self->url.len = 0;
    sm_buf_printf(&self->url, "%.*s%.*s", SM_STR_ARG(self->home), SM_STR_ARG(target));
    sm_url url;
    if (self->mount)
        return sm_url_split(sm_buf_str(&self->url), &url) &&
               sm_mount_has_file(self->mount, &url, &self->path);
    uint32_t number = sm_url_table_find(&self->results->urls, sm_buf_str(&self->url));
    return number != SM_NO_URL && sm_url_results_get(self->results, number)->status == 200;
}

static bool is_missing_file(const link_counts *self, const sm_url_result *result, const sm_url *url)
{
    return result->status == 404 && sm_mounts_find(&self->check->verifier.mounts, url);
}

static bool is_common(const link_counts *self, const prefix *counts)
{
    return counts->targets >= MIN_TARGETS &&
           (2 * counts->links > self->links || 2 * counts->targets >= self->pages ||
            (self->missing && 2 * counts->targets >= self->missing));
}

/* Matches cost system calls, so a second pass looks for them, under the common prefixes alone. */
static void vote(link_counts *self, const sm_url *url, uint32_t links, bool is_second_pass)
{
    sm_str text = url->text;
    /* The prefix goes into a command, so it must mean nothing to a shell. */
    size_t end = sm_str_span(sm_str_take(text, url->query_start), "-._~%:/");
    for (size_t i = 0, folders = 0; i < end && folders <= MAX_PREFIX_FOLDERS; i++) {
        if (i < url->path_start || text.ptr[i] != '/')
            continue;
        folders++;
        uint32_t number = sm_url_table_add(&self->prefixes, sm_str_take(text, i + 1));
        if (number == SM_NO_URL)
            return;
        prefix *counts = sm_url_table_row(&self->prefixes, number);
        if (is_second_pass) {
            counts->matches += is_common(self, counts) && site_has(self, sm_str_drop(text, i));
        } else {
            counts->links += links;
            counts->targets++;
        }
    }
}

/* The common prefix with most matches, and the shortest of equals; absent if none is common. */
static sm_str find_prefix(link_counts *self, bool among_missing, prefix *best)
{
    static const prefix blank;
    sm_verifier *verifier = &self->check->verifier;
    verifier->failed |= sm_url_table_failed(&self->prefixes);
    sm_url_table_deinit(&self->prefixes);
    self->prefixes = SM_URL_TABLE(blank);
    self->missing = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < sm_url_table_count(&self->results->urls); i++) {
            const sm_url_result *result = sm_url_results_get(self->results, i);
            sm_url url;
            if (!result->link_count ||
                !sm_url_split(sm_url_table_url(&self->results->urls, i), &url) ||
                !(among_missing ? is_missing_file(self, result, &url)
                                : sm_verifier_is_external(verifier, i)) ||
                sm_verifier_ignores(verifier, url.text))
                continue;
            self->missing += among_missing && pass == 0;
            vote(self, &url, result->link_count, pass == 1);
        }
    }

    uint32_t found = SM_NO_URL;
    for (uint32_t i = 0; i < sm_url_table_count(&self->prefixes); i++) {
        const prefix *counts = sm_url_table_row(&self->prefixes, i);
        if (is_common(self, counts) && (found == SM_NO_URL || counts->matches > best->matches ||
                                        (!best->matches && counts->links > best->links))) {
            found = i;
            *best = *counts;
        }
    }
    return sm_url_table_url(&self->prefixes, found);
}

static void advise_on_other_host(link_counts *self)
{
    sm_check *check = self->check;
    prefix best = {0};
    sm_str address = find_prefix(self, false, &best);
    bool is_left_out = !sm_private(check->config)->request_external;
    bool has_most_links = 2 * best.links > self->links;
    bool has_most_pages = best.matches && 2 * best.matches >= self->pages;
    bool is_own_address = has_most_pages && best.targets >= MIN_TARGETS_AS_PROOF;
    if (is_left_out ? !has_most_links && !is_own_address : !has_most_links || !is_own_address)
        return;

    self->url.len = 0;
    if (self->mount)
        sm_buf_printf(&self->url, "--base-url %.*s", SM_STR_ARG(address));
    else
        sm_buf_printf(&self->url, "--map %.*s=%.*s/", SM_STR_ARG(address), SM_STR_ARG(self->home));
    sm_check_add_note(check,
                      "%" PRIu64 " of %" PRIu64 " links lead to %.*s and were %s. If that is this "
                      "site's address, give %s; if not, --ignore silences this",
                      best.links, self->links, SM_STR_ARG(address),
                      is_left_out ? "left out" : "checked there", sm_buf_text(&self->url));
    if (is_left_out && has_most_links && is_own_address)
        check->result.why_incomplete = "most links name the site by another address";
}

static void advise_on_base_path(link_counts *self)
{
    prefix best = {0};
    sm_str address = find_prefix(self, true, &best);
    if (best.matches >= MIN_TARGETS && 2 * best.matches >= self->missing)
        sm_check_add_note(self->check,
                          "%" PRIu64 " of %" PRIu64
                          " missing files are in the folder under another "
                          "path. If the site is served there, give --base-url %.*s",
                          best.matches, self->missing, SM_STR_ARG(sm_check_shown_url(address)));
}

void sm_check_advise(sm_check *check, const sm_url *home)
{
    link_counts self = {
        .check = check,
        .results = &check->verifier.results,
        .mount = sm_mounts_find(&check->verifier.mounts, home),
        .home = sm_url_origin(home),
    };
    if (self.mount)
        self.home = sm_str_take(self.mount->url.text, self.mount->url.text.len - 1);
    for (uint32_t i = 0; i < sm_url_table_count(&self.results->urls); i++) {
        const sm_url_result *result = sm_url_results_get(self.results, i);
        self.links += result->link_count;
        self.pages += result->is_crawled;
    }
    advise_on_other_host(&self);
    if (self.mount)
        advise_on_base_path(&self);
    check->verifier.failed |=
        sm_url_table_failed(&self.prefixes) || self.url.failed || self.path.failed;
    sm_url_table_deinit(&self.prefixes);
    sm_buf_deinit(&self.url);
    sm_buf_deinit(&self.path);
}
