#include "crawl/frontier/turns.h"

#include "base/error.h"

bool sm_turns_take_demand(sm_hosts *hosts, sm_str *site, sm_turn_demand *demand)
{
    sm_host *host = hosts->turnless;
    if (!host)
        return false;
    sm_host_move(host, NULL);
    *site = host->site;
    *demand = sm_pace_demand(&host->pace, sm_host_count_fresh(host));
    return true;
}

void sm_turns_grant(sm_hosts *hosts, sm_str site, int64_t start_us, int64_t end_us)
{
    sm_host *host = sm_hosts_find(hosts, site);
    if (!host)
        return;
    sm_pace_pause(&host->pace, start_us);
    host->pace.turn_start_us = start_us;
    host->pace.turn_end_us = end_us;
    sm_hosts_make_ready(hosts, host);
}

int64_t sm_turns_end_us(const sm_hosts *hosts, sm_str site, int64_t now_us)
{
    const sm_host *host = sm_hosts_find(hosts, site);
    if (!host)
        return now_us;
    const sm_pace *pace = &host->pace;
    if (pace->in_flight || now_us <= pace->turn_end_us)
        return INT64_MAX;
    return SM_MAX(pace->paused_until_us, pace->last_start_us + pace->rule_gap_us);
}

sm_status sm_turns_pause(sm_hosts *hosts, sm_str site, int64_t until_us, sm_error *error)
{
    sm_host *host = sm_hosts_for_site(hosts, site, SM_ENTRY_PAGE);
    if (!host)
        return sm_fail_memory(error);
    sm_pace_pause(&host->pace, until_us);
    return SM_OK;
}
