-- The pace of each host over all processes. A turn is a stretch of time in which one process alone
-- may start requests to a host, and turns lie a gap apart. An exclusive turn also lasts until its
-- holder ends it. Times cross the wire as distances from now, so no two clocks need to agree.

local function load_turn(site)
    local packed = redis.call('HGET', key('turns'), site)
    if not packed then
        return 0, ''
    end
    return cmsgpack.unpack(packed)
end

local function save_turn(site, free_us, holder)
    redis.call('HSET', key('turns'), site, cmsgpack.pack(free_us, holder))
end

local function end_turn(member, site, rest_us)
    local _, holder = load_turn(site)
    if holder == member then
        save_turn(site, now_us + rest_us, '')
    end
end

-- Returns how long it is until the turn, or -1 if that is not known yet.
local function book_turn(member, site, length_us, gap_us, is_exclusive)
    local free_us, holder = load_turn(site)
    if holder ~= '' and holder ~= member then
        if redis.call('ZSCORE', key('live'), holder) then
            return -1
        end
        free_us = math.max(free_us, now_us + gap_us)
    end
    local start_us = math.max(free_us, now_us)
    save_turn(site, start_us + length_us + gap_us, is_exclusive and member or '')
    return start_us - now_us
end

local function pause(site, pause_us)
    redis.call('ZADD', key('pauses'), 'GT', now_us + pause_us, site)
    state.paused_until_us = math.max(state.paused_until_us or 0, now_us + pause_us)
end

-- Sites, each followed by what is left of its pause.
local function list_pauses()
    if now_us >= (state.paused_until_us or 0) then
        return {}
    end
    redis.call('ZREMRANGEBYSCORE', key('pauses'), '-inf', now_us)
    local pauses = redis.call('ZRANGE', key('pauses'), 0, -1, 'WITHSCORES')
    for i = 2, #pauses, 2 do
        pauses[i] = pauses[i] - now_us
    end
    return pauses
end
