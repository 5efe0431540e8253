/* Pacing hosts together with the other processes: see sm_turn_demand and lua/turns.lua. */
#include "base/clock.h"
#include "crawl/redis/member.h"

enum {
    TURN_RETRY_MS = 20
};

/* Others may follow once the turn and its requests are over. */
void sm_member_add_ended_turns(sm_member *member)
{
    sm_update_state *update = &member->update;
    sm_buf *still_held = &update->scratch;
    still_held->len = 0;
    for (sm_unpacker from = {.rest = sm_buf_str(&update->held_turns)}; from.rest.len;) {
        sm_str site = sm_unpack_str(&from);
        const sm_host *host = sm_hosts_find(&member->scheduler.hosts, site);
        if (host && (host->pace.in_flight || update->sent_us <= host->pace.turn_end_us)) {
            sm_pack_str(still_held, site);
            continue;
        }
        int64_t free_us = update->sent_us;
        if (host)
            free_us = SM_MAX(host->pace.paused_until_us,
                             host->pace.last_start_us + host->pace.rule_gap_us);
        sm_redis_add(&update->request, site);
        sm_redis_add_number(&update->request, free_us - update->sent_us);
    }
    sm_redis_end_list(&update->request);
    update->held_turns.len = 0;
    sm_buf_add(&update->held_turns, sm_buf_str(still_held));
}

/* Each of these hosts then waits for sm_member_read_turns. */
void sm_member_add_turn_requests(sm_member *member)
{
    sm_update_state *update = &member->update;
    for (sm_host *host; (host = member->scheduler.hosts.turnless);) {
        sm_host_move(host, NULL);
        sm_turn_demand demand = sm_pace_demand(&host->pace, sm_host_count_fresh(host));
        sm_redis_add(&update->request, host->site);
        /* Not knowing when within a round trip Redis looked at its clock costs that much. */
        sm_redis_add_number(&update->request, demand.length_us + update->round_trip_us);
        sm_redis_add_number(&update->request, demand.gap_us);
        sm_redis_add_number(&update->request, member->host->config->delay_s > 0);
    }
    sm_redis_end_list(&update->request);
}

/* Redis read its clock between our sending and now, so a turn starts late and ends early. */
void sm_member_read_turns(sm_member *member, const redisReply *turns, int64_t now_us)
{
    sm_update_state *update = &member->update;
    for (size_t i = 0; i < turns->elements; i += 3) {
        sm_str site = sm_redis_text(turns, i);
        int64_t wait_us = sm_redis_number(turns, i + 1);
        int64_t end_us = update->sent_us + wait_us + sm_redis_number(turns, i + 2);
        bool granted = wait_us >= 0;
        if (granted && member->host->config->delay_s > 0)
            sm_pack_str(&update->held_turns, site);
        sm_host *host = sm_hosts_find(&member->scheduler.hosts, site);
        if (!host)
            continue;
        /* A turn with no end is none: the host asks again at its start. */
        host->pace.turn_start_us = now_us + (granted ? wait_us : TURN_RETRY_MS * SM_US_PER_MS);
        host->pace.turn_end_us = granted ? end_us : 0;
        sm_pace_pause(&host->pace, host->pace.turn_start_us);
        sm_hosts_make_ready(&member->scheduler.hosts, host);
    }
}
