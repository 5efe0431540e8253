/* Pacing hosts together with the other processes of a shared crawl. See sm_turn_demand. */
#ifndef SM_FRONTIER_TURNS_H
#define SM_FRONTIER_TURNS_H

#include "crawl/frontier/hosts.h"

/* False if no host lacks a turn. Otherwise its `site` waits for sm_turns_grant. */
bool sm_turns_take_demand(sm_hosts *hosts, sm_str *site, sm_turn_demand *demand);

/* An `end_us` of 0 grants nothing: the host then asks again at `start_us`. */
void sm_turns_grant(sm_hosts *hosts, sm_str site, int64_t start_us, int64_t end_us);

/* When others may follow a granted turn; INT64_MAX until it and its requests are over. */
int64_t sm_turns_end_us(const sm_hosts *hosts, sm_str site, int64_t now_us);

/* For a pause that the site asked of another process. */
sm_status sm_turns_pause(sm_hosts *hosts, sm_str site, int64_t until_us, sm_error *error);

#endif
