#include "crawl/frontier/hosts.h"

#include <stdlib.h>
#include <utlist.h>

#include "parse/url/url.h"

void sm_hosts_deinit(sm_hosts *hosts)
{
    sm_host *host = hosts->table;
    HASH_CLEAR(hh, hosts->table);
    while (host) {
        sm_host *next = host->hh.next;
        sm_lease_free_list(host->paid);
        sm_spool_deinit(&host->ahead);
        sm_spool_deinit(&host->queue);
        free(host);
        host = next;
    }
}

static sm_host *add(sm_hosts *hosts, sm_str site, sm_entry_kind kind)
{
    static const sm_config unpaced = {.concurrency = INT32_MAX};
    sm_host *host = calloc(1, sizeof *host + site.len);
    if (!host)
        return NULL;
    host->site = (sm_str){memcpy(host->site_text, site.ptr, site.len), site.len};
    host->foreign = kind == SM_ENTRY_FOREIGN;
    sm_pace_init(&host->pace, kind == SM_ENTRY_MOUNTED ? &unpaced : hosts->config, host->foreign);
    HASH_ADD_KEYPTR(hh, hosts->table, host->site.ptr, site.len, host);
    if (host->hh.tbl)
        return host;
    free(host);
    return NULL;
}

sm_host *sm_hosts_find(const sm_hosts *hosts, sm_str site)
{
    sm_host *found;
    HASH_FIND(hh, hosts->table, site.ptr, site.len, found);
    return found;
}

sm_host *sm_hosts_for_site(sm_hosts *hosts, sm_str site, sm_entry_kind kind)
{
    sm_host *found = sm_hosts_find(hosts, site);
    return found ? found : add(hosts, site, kind);
}

/* All folders are one host, with no name. */
sm_host *sm_hosts_for_url(sm_hosts *hosts, sm_str url, sm_entry_kind kind)
{
    sm_url parts;
    bool has_site = kind != SM_ENTRY_MOUNTED && sm_url_split(url, &parts);
    return sm_hosts_for_site(hosts, has_site ? sm_url_site(&parts) : SM_STR(""), kind);
}

void sm_host_move(sm_host *host, sm_host **list)
{
    if (host->list)
        DL_DELETE(*host->list, host);
    if (list)
        DL_APPEND(*list, host);
    host->list = list;
}

void sm_hosts_make_ready(sm_hosts *hosts, sm_host *host)
{
    sm_host **list = host->foreign ? &hosts->ready_foreign : &hosts->ready;
    if (host->list != list)
        sm_host_move(host, list);
}
