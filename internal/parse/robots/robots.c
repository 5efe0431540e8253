/* Reads robots.txt line by line, and keeps what its groups say to one product (RFC 9309, 2.2). */
#include "parse/robots/robots.h"

#include <stdlib.h>

#include "base/charset.h"
#include "parse/robots/rules.h"

typedef enum field {
    FIELD_OTHER,
    FIELD_USER_AGENT,
    FIELD_ALLOW,
    FIELD_DISALLOW,
    FIELD_CRAWL_DELAY,
    FIELD_SITEMAP,
} field;

/* Whom a group addresses. */
typedef enum audience {
    EVERYONE,
    PRODUCT,
    AUDIENCE_COUNT,
} audience;

typedef struct policy {
    sm_robots_rules rules;
    double crawl_delay_s;
} policy;

struct sm_robots {
    policy policies[AUDIENCE_COUNT];
    audience binding; /* PRODUCT as soon as any group names it */
    sm_buf sitemaps;  /* of const char *, into `strings` */
    sm_arena strings;
};

/* A run of User-agent lines. */
typedef struct agents {
    bool include[AUDIENCE_COUNT];
    bool are_complete; /* the next User-agent line starts another run */
} agents;

typedef struct parser {
    sm_robots *robots;
    sm_str token;
    /* Crawl-delay must not split a group's rules (2.2.4), yet it speaks only to those above it. */
    agents for_rules;
    agents for_delay;
} parser;

static field field_named(sm_str name)
{
    /* With the misspellings that the large crawlers forgive, and that sites therefore keep. */
    static const struct {
        sm_str name;
        field kind;
    } known[] = {
        {SM_STR_INIT("disallow"), FIELD_DISALLOW},
        {SM_STR_INIT("allow"), FIELD_ALLOW},
        {SM_STR_INIT("user-agent"), FIELD_USER_AGENT},
        {SM_STR_INIT("sitemap"), FIELD_SITEMAP},
        {SM_STR_INIT("crawl-delay"), FIELD_CRAWL_DELAY},
        {SM_STR_INIT("useragent"), FIELD_USER_AGENT},
        {SM_STR_INIT("user agent"), FIELD_USER_AGENT},
        {SM_STR_INIT("useg-agent"), FIELD_USER_AGENT},
        {SM_STR_INIT("desallow"), FIELD_DISALLOW},
        {SM_STR_INIT("diasllow"), FIELD_DISALLOW},
        {SM_STR_INIT("disallaw"), FIELD_DISALLOW},
        {SM_STR_INIT("disalow"), FIELD_DISALLOW},
        {SM_STR_INIT("dissallow"), FIELD_DISALLOW},
        {SM_STR_INIT("dissalow"), FIELD_DISALLOW},
        {SM_STR_INIT("crawl delay"), FIELD_CRAWL_DELAY},
        {SM_STR_INIT("site-map"), FIELD_SITEMAP},
    };
    for (size_t i = 0; i < SM_COUNT(known); i++) {
        if (sm_str_equal_nocase(name, known[i].name))
            return known[i].kind;
    }
    return FIELD_OTHER;
}

static bool is_bare_sitemap_url(sm_str line)
{
    bool is_url = sm_str_starts_with_nocase(line, SM_STR("http://")) ||
                  sm_str_starts_with_nocase(line, SM_STR("https://"));
    return is_url && sm_str_contains(line, SM_STR("sitemap"));
}

static field split_line(sm_str line, sm_str *value)
{
    *value = line;
    field kind = field_named(sm_str_trim(sm_str_cut(value, ':')));
    if (kind != FIELD_OTHER && value->ptr)
        return kind;

    if (is_bare_sitemap_url(line)) {
        *value = line;
        return FIELD_SITEMAP;
    }

    /* The colon may be missing, but only between two words: prose is no rule. */
    sm_str name = sm_str_before(line, SM_SPACES);
    *value = sm_str_trim(sm_str_drop(line, name.len));
    return value->len && sm_str_before(*value, SM_SPACES).len == value->len ? field_named(name)
                                                                            : FIELD_OTHER;
}

/* What follows the token, such as a version, is ignored. */
static bool names_product(sm_str value, sm_str token)
{
    size_t len = 0;
    while (len < value.len &&
           (sm_is_alpha(value.ptr[len]) || value.ptr[len] == '-' || value.ptr[len] == '_'))
        len++;
    return len && sm_str_equal_nocase(sm_str_take(value, len), token);
}

static void add_agent(agents *run, bool is_everyone, bool is_product)
{
    if (run->are_complete)
        *run = (agents){0};
    run->include[EVERYONE] |= is_everyone;
    run->include[PRODUCT] |= is_product;
}

static void read_user_agent(parser *self, sm_str value)
{
    bool is_everyone = sm_str_equal(sm_str_before(value, SM_SPACES), SM_STR("*"));
    bool is_product = names_product(value, self->token);
    add_agent(&self->for_rules, is_everyone, is_product);
    add_agent(&self->for_delay, is_everyone, is_product);
    if (is_product)
        self->robots->binding = PRODUCT;
}

static void read_rule(parser *self, sm_str pattern, bool allows)
{
    for (audience whom = 0; whom < AUDIENCE_COUNT; whom++) {
        if (self->for_rules.include[whom])
            sm_robots_rules_add(&self->robots->policies[whom].rules, pattern, allows);
    }
    self->for_rules.are_complete = true;
    self->for_delay.are_complete = true;
}

/* The decimal number that `text` starts with, or 0. strtod would follow the locale. */
static double leading_number(sm_str text)
{
    enum {
        MAX_BYTES = 15 /* keeps the result exact and finite */
    };
    double digits = 0;
    double scale = 1;
    bool in_fraction = false;
    for (size_t i = 0; i < SM_MIN(text.len, MAX_BYTES); i++) {
        char c = text.ptr[i];
        if (sm_is_digit(c)) {
            digits = digits * 10 + (c - '0');
            scale *= in_fraction ? 10 : 1;
        } else if ((c == '.' || c == ',') && !in_fraction) {
            in_fraction = true;
        } else {
            break;
        }
    }
    return digits / scale;
}

static void read_crawl_delay(parser *self, sm_str value)
{
    double delay_s = leading_number(value);
    for (audience whom = 0; whom < AUDIENCE_COUNT; whom++) {
        policy *target = &self->robots->policies[whom];
        if (self->for_delay.include[whom])
            target->crawl_delay_s = SM_MAX(target->crawl_delay_s, delay_s);
    }
    self->for_delay.are_complete = true;
}

static void read_sitemap(sm_robots *robots, sm_str value)
{
    const char *copy = value.len ? sm_arena_copy(&robots->strings, value).ptr : NULL;
    if (copy)
        sm_buf_append(&robots->sitemaps, &copy, sizeof copy);
}

static void read_line(parser *self, sm_str line)
{
    sm_str value;
    field kind = split_line(sm_str_trim(sm_str_cut(&line, '#')), &value);
    value = sm_str_trim(value);
    if (kind == FIELD_USER_AGENT)
        read_user_agent(self, value);
    else if (kind == FIELD_ALLOW || kind == FIELD_DISALLOW)
        read_rule(self, value, kind == FIELD_ALLOW);
    else if (kind == FIELD_CRAWL_DELAY)
        read_crawl_delay(self, value);
    else if (kind == FIELD_SITEMAP)
        read_sitemap(self->robots, value);
}

/* A mark that lost its end is skipped as well. */
static sm_str without_utf8_mark(sm_str text)
{
    sm_str mark = SM_STR("\uFEFF");
    while (!sm_str_starts_with(text, mark))
        mark.len--;
    return sm_str_drop(text, mark.len);
}

/* The last line of a cut text is dropped, because half a pattern matches more than the whole. */
static void read_lines(parser *self, sm_str text, bool is_cut)
{
    text = without_utf8_mark(text);
    while (text.len) {
        size_t left = text.len;
        sm_str line = sm_str_cut_line(&text);
        if (line.len && (line.len < left || !is_cut))
            read_line(self, line);
    }
}

/* False when memory ran out. */
static bool read_utf16_lines(parser *self, sm_str text, bool is_cut)
{
    SM_SCOPED(sm_buf) utf8 = {0};
    bool whole = sm_utf16_decode(text, &utf8);
    read_lines(self, sm_buf_str(&utf8), is_cut || !whole);
    return !utf8.failed;
}

sm_robots *sm_robots_parse(sm_str text, const char *token)
{
    sm_robots *robots = calloc(1, sizeof *robots);
    if (!robots)
        return NULL;

    parser self = {.robots = robots, .token = sm_str_of(token)};
    bool is_cut = text.len >= SM_ROBOTS_MAX_BYTES;
    text = sm_str_take(text, SM_ROBOTS_MAX_BYTES);
    bool was_read = true;
    if (sm_starts_with_utf16_mark(text))
        was_read = read_utf16_lines(&self, text, is_cut);
    else
        read_lines(&self, text, is_cut);

    if (robots->binding == PRODUCT)
        sm_robots_rules_deinit(&robots->policies[EVERYONE].rules);
    if (was_read && sm_robots_rules_seal(&robots->policies[robots->binding].rules) &&
        !robots->sitemaps.failed && !robots->strings.failed)
        return robots;
    sm_robots_free(robots);
    return NULL;
}

void sm_robots_free(sm_robots *robots)
{
    if (!robots)
        return;
    for (audience whom = 0; whom < AUDIENCE_COUNT; whom++)
        sm_robots_rules_deinit(&robots->policies[whom].rules);
    sm_buf_deinit(&robots->sitemaps);
    sm_arena_deinit(&robots->strings);
    free(robots);
}

bool sm_robots_allows(const sm_robots *robots, sm_str target)
{
    return sm_robots_rules_allow(&robots->policies[robots->binding].rules, target);
}

double sm_robots_crawl_delay_s(const sm_robots *robots)
{
    return robots->policies[robots->binding].crawl_delay_s;
}

sm_list sm_robots_sitemaps(const sm_robots *robots)
{
    return (sm_list){(const char *const *)robots->sitemaps.data,
                     robots->sitemaps.len / sizeof(const char *)};
}
