#include "scope/sites.h"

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

void sm_sites_init(sm_sites *sites, bool subdomains)
{
    static const unsigned no_roles;
    *sites = (sm_sites){.subdomains = subdomains,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .roles = SM_URL_TABLE(no_roles)};
}

void sm_sites_deinit(sm_sites *sites)
{
    sm_url_table_deinit(&sites->roles);
    pthread_mutex_destroy(&sites->lock);
}

static bool has_role(const sm_sites *sites, sm_str name, unsigned role)
{
    uint32_t id = sm_url_table_find(&sites->roles, name);
    return id != SM_NO_URL && *(unsigned *)sm_url_table_row(&sites->roles, id) & role;
}

static bool add_roles(sm_sites *sites, sm_str name, unsigned roles)
{
    uint32_t id = sm_url_table_add(&sites->roles, name);
    if (id != SM_NO_URL)
        *(unsigned *)sm_url_table_row(&sites->roles, id) |= roles;
    return id != SM_NO_URL;
}

bool sm_sites_add(sm_sites *sites, const sm_url *url, bool named, bool *added)
{
    unsigned roles = sites->subdomains ? PARENT : 0;
    if (named)
        roles |= sm_url_is_https(url) ? NAMED : NAMED | NAMED_WITH_HTTP;

    SM_LOCK_SCOPE(&sites->lock);
    *added = !has_role(sites, sm_url_site(url), INTERNAL);
    bool stored = add_roles(sites, sm_url_site(url), INTERNAL) &&
                  add_roles(sites, sm_url_site_without_www(url), roles);
    sites->version += *added;
    return stored;
}

bool sm_sites_contain(sm_sites *sites, const sm_url *url)
{
    sm_str name = sm_url_site(url);
    SM_LOCK_SCOPE(&sites->lock);
    bool found = has_role(sites, name, INTERNAL);
    if (sites->subdomains && sm_url_host(url).len <= MAX_HOST_BYTES) {
        for (; name.ptr && !found; sm_str_cut(&name, '.'))
            found = has_role(sites, name, PARENT);
    }
    return found;
}

bool sm_sites_trust(sm_sites *sites, const sm_url *url)
{
    unsigned role = sm_url_is_https(url) ? NAMED : NAMED_WITH_HTTP;
    SM_LOCK_SCOPE(&sites->lock);
    return has_role(sites, sm_url_site_without_www(url), role);
}
