#include "scope/sites.h"

#include "base/hash.h"

enum {
    MAX_HOST_BYTES = 255
};

/* All but INTERNAL are kept under the name without "www.". */
enum {
    INTERNAL = 1 << 0,
    PARENT = 1 << 1, /* it and its subdomains are internal */
    NAMED = 1 << 2,
    NAMED_WITH_HTTP = 1 << 3,
};

typedef struct sm_site {
    UT_hash_handle hh;
    unsigned roles;
} site;

void sm_sites_init(sm_sites *sites, bool subdomains)
{
    *sites = (sm_sites){.subdomains = subdomains, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void sm_sites_deinit(sm_sites *sites)
{
    HASH_CLEAR(hh, sites->table);
    sm_arena_deinit(&sites->arena);
    pthread_mutex_destroy(&sites->lock);
}

static site *find(const sm_sites *sites, sm_str name)
{
    site *found;
    HASH_FIND(hh, sites->table, name.ptr, name.len, found);
    return found;
}

static bool has_role(const sm_sites *sites, sm_str name, unsigned role)
{
    const site *found = find(sites, name);
    return found && found->roles & role;
}

static bool add_roles(sm_sites *sites, sm_str name, unsigned roles)
{
    site *entry = find(sites, name);
    if (!entry) {
        entry = sm_arena_alloc(&sites->arena, 1, sizeof *entry);
        sm_str key = sm_arena_copy(&sites->arena, name);
        if (!entry || !key.ptr)
            return false;
        HASH_ADD_KEYPTR(hh, sites->table, key.ptr, key.len, entry);
    }
    entry->roles |= roles;
    return entry->hh.tbl;
}

bool sm_sites_add(sm_sites *sites, const sm_url *url, bool named, bool *added)
{
    unsigned roles = sites->subdomains ? PARENT : 0;
    if (named)
        roles |= sm_url_is_https(url) ? NAMED : NAMED | NAMED_WITH_HTTP;

    pthread_mutex_lock(&sites->lock);
    *added = !has_role(sites, sm_url_site(url), INTERNAL);
    bool stored = add_roles(sites, sm_url_site(url), INTERNAL) &&
                  add_roles(sites, sm_url_site_without_www(url), roles);
    sites->version += *added;
    pthread_mutex_unlock(&sites->lock);
    return stored;
}

bool sm_sites_contain(sm_sites *sites, const sm_url *url)
{
    sm_str name = sm_url_site(url);
    pthread_mutex_lock(&sites->lock);
    bool found = has_role(sites, name, INTERNAL);
    if (sites->subdomains && sm_url_host(url).len <= MAX_HOST_BYTES) {
        for (; name.ptr && !found; sm_str_cut(&name, '.'))
            found = has_role(sites, name, PARENT);
    }
    pthread_mutex_unlock(&sites->lock);
    return found;
}

bool sm_sites_trust(sm_sites *sites, const sm_url *url)
{
    unsigned role = sm_url_is_https(url) ? NAMED : NAMED_WITH_HTTP;
    pthread_mutex_lock(&sites->lock);
    bool trusted = has_role(sites, sm_url_site_without_www(url), role);
    pthread_mutex_unlock(&sites->lock);
    return trusted;
}
