-- Takes the output of a process and gives it more work, atomically. redis/request.c writes the
-- arguments in the order in which they are read here, and redis/reply.c reads the result.
--
-- Updates are numbered. One that comes twice gets its first reply again, so a lost reply costs
-- nothing; one that skips a number shows that Redis has lost data.

-- Leases run on a clock that nearly stops while Redis is down or no process calls.
local LONGEST_TICK_US = 250000
local ROUTES = {[0] = 'link', 'shortcut', 'chain', 'again', 'passed', 'deferred'}

local member = next_text()
local number = next_number()
local lease_us = next_number()
local status = next_text() -- 'busy', 'ready' for entries, or 'leaving'
local has_more = next_number() == 1 -- to add, so an empty queue is not the end
local wanted = next_number()
local holding = next_number()
local findings = next_number()
local news_known = next_number()
local new_errors = next_number()

local function is_intact()
    local keys = {key('returned'), key('ahead'), key('queue')}
    return state.phase and state.phase ~= 'deleting' and redis.call('EXISTS', unpack(keys)) == #keys
end

-- Returns whether the process had lost its leases.
local function renew_leases()
    state.clock_us = state.clock_us + math.max(math.min(now_us - state.time_us, LONGEST_TICK_US), 0)
    state.time_us = now_us
    local had_lost_leases = redis.call('ZADD', key('live'), state.clock_us + lease_us, member) == 1
    for _, silent in ipairs(redis.call('ZRANGEBYSCORE', key('live'), '-inf', state.clock_us)) do
        reclaim(silent)
    end
    return had_lost_leases
end

local function share_news()
    for item in next_item do
        redis.call('RPUSH', key('news'), item)
    end
    return redis.call('LRANGE', key('news'), news_known, -1)
end

-- Returns how many went ahead of the queue.
local function add_entries()
    local ahead = 0
    for item in next_item do
        local route, level, start = struct.unpack('<BI4', item)
        if state.phase == 'crawling' and add(ROUTES[route], level, item:sub(start)) then
            ahead = ahead + 1
        end
    end
    return ahead
end

local function acknowledge_entries()
    local pages, others = {{}, {}, {}}, {{}, {}, {}}
    for id in next_item do
        local stream = next_number()
        table.insert((next_text() == 'page' and pages or others)[stream], id)
    end
    for i, stream in ipairs(STREAMS) do
        state.pages = state.pages + remove(stream, pages[i])
        remove(stream, others[i])
    end
end

local function arrange_turns()
    for site in next_item do
        pause(site, next_number())
    end
    for site in next_item do
        end_turn(member, site, next_number())
    end
    local turns = {}
    for site in next_item do
        local length_us = next_number()
        local gap_us = next_number()
        local wait_us = book_turn(member, site, length_us, gap_us, next_number() == 1)
        table.insert(turns, site)
        table.insert(turns, wait_us)
        table.insert(turns, length_us)
    end
    return turns
end

local function fair_share()
    return math.ceil(count_open() / redis.call('ZCARD', key('live'))) - holding
end

local function update()
    local had_lost_leases = renew_leases()
    state.findings = bit.bor(state.findings, findings)
    state.errors = (state.errors or 0) + new_errors
    local news = share_news()
    local redirects = add_entries()
    acknowledge_entries()
    local turns = arrange_turns()

    local entries = {}
    if status == 'ready' and not had_lost_leases then
        advance(has_more)
        entries = deliver(member, math.min(wanted, fair_share()), redirects)
    end
    if status == 'leaving' or state.phase == 'finished' then
        reclaim(member)
    end
    save_state()

    local figures = {
        state.phase == 'finished' and 1 or 0, had_lost_leases and 1 or 0, is_cut() and 1 or 0,
        state.findings, state.level, count_open() - state.leased, state.pages, state.errors,
    }
    return {figures, news, list_pauses(), turns, entries}
end

local last = is_intact() and redis.call('HGET', key('members'), member)
if not last then
    return redis.error_reply('STOP is gone: its keys were deleted, or Redis came back without them')
end
local last_number, reply = cmsgpack.unpack(last)
if number > last_number + 1 then
    return redis.error_reply('STOP has lost its latest changes: Redis went back to an older state')
elseif number == last_number + 1 then
    reply = update()
    redis.call('HSET', key('members'), member, cmsgpack.pack(number, reply))
end
return reply
