-- Entries, from being added to being acknowledged, by the rules of frontier/local.c.
--
-- An entry is opaque here, but for the id at its start. In a stream its field is 'first', or
-- 'repeat' if its URL was claimed before. One for a later level waits in that level's list, and one
-- that is passed over in a list that comes after all levels. Between those come the rounds of the
-- deferred entries, whose field in the last round is 'refused'.

local RELEASE_BATCH = 1000
local QUEUE, AHEAD = key('queue'), key('ahead')

local function id_of(entry)
    return entry:sub(1, 16)
end

local function hold(level, entry)
    redis.call('RPUSH', key('level:' .. level), entry)
    state.waiting = state.waiting + 1
end

local function claim(entry)
    if raise_mark(id_of(entry), CLAIMED) ~= CLAIMED then
        redis.call('XADD', QUEUE, '*', 'first', entry)
    end
end

-- Returns whether the entry went ahead of the queue.
local function add(route, level, entry)
    if route == 'chain' or route == 'again' then
        local is_repeat = raise_mark(id_of(entry), CLAIMED) == CLAIMED and route == 'chain'
        redis.call('XADD', AHEAD, '*', is_repeat and 'repeat' or 'first', entry)
        return true
    elseif route == 'deferred' then
        hold('deferred', entry)
    elseif route == 'passed' then
        if raise_mark(id_of(entry), PASSED_OVER) == UNSEEN then
            hold('passed', entry)
        end
    elseif level <= state.level then
        claim(entry)
    else
        local before = raise_mark(id_of(entry), WAITING)
        if before < WAITING or (before == WAITING and route == 'shortcut') then
            hold(level, entry)
            redis.call('ZADD', key('levels'), level, level)
        end
    end
    return false
end

-- Returns how many of `ids` were still leased under them.
local function remove(stream, ids)
    if not ids[1] then
        return 0
    end
    local count = redis.call('XACK', key(stream), GROUP, unpack(ids))
    redis.call('XDEL', key(stream), unpack(ids))
    state.leased = state.leased - count
    return count
end

local function read(stream, member, count, from)
    local reply = redis.call('XREADGROUP', 'GROUP', GROUP, member, 'COUNT', count,
                             'STREAMS', key(stream), from)
    return reply and reply[1][2] or {}
end

-- The entries get new stream ids, so whatever their old holder still acknowledges has no effect.
local function reclaim(member)
    for _, stream in ipairs(STREAMS) do
        repeat
            local ids = {}
            for i, item in ipairs(read(stream, member, RELEASE_BATCH, '0')) do
                ids[i] = item[1]
                redis.call('XADD', key('returned'), '*', unpack(item[2]))
            end
        until remove(stream, ids) == 0
        redis.call('XGROUP', 'DELCONSUMER', key(stream), GROUP, member)
    end
    redis.call('ZREM', key('live'), member)
end

-- Queues some of what waited for the present level. Returns false when nothing is left of it.
local function release()
    local in_round = state.round == 'first' or state.round == 'refused'
    local level = state.phase == 'reporting' and 'passed' or in_round and 'round' or state.level
    local entries = state.waiting > 0 and redis.call('LPOP', key('level:' .. level), RELEASE_BATCH)
    for _, entry in ipairs(entries or {}) do
        if level == 'round' then
            redis.call('XADD', QUEUE, '*', state.round, entry)
        else
            claim(entry)
        end
        state.waiting = state.waiting - 1
    end
    return entries
end

local function advance(may_get_more)
    while state.phase ~= 'finished' and not release() and not may_get_more and count_open() == 0 do
        local next_level = redis.call('ZPOPMIN', key('levels'))[1]
        if state.phase == 'reporting' then
            state.phase = 'finished'
            state.ended_us = now_us
        elseif next_level then
            state.level = tonumber(next_level)
            state.round = 'none'
        elseif redis.call('EXISTS', key('level:deferred')) == 1 then
            redis.call('RENAME', key('level:deferred'), key('level:round'))
            state.round = state.pages == state.pages_before_round and 'refused' or 'first'
            state.pages_before_round = state.pages
        else
            state.phase = 'reporting'
        end
    end
end

local function is_cut()
    return state.max_pages >= 0 and state.pages >= state.max_pages
end

-- Each leased entry may become a page, so it counts against the budget until it is reclaimed.
local function budget_room()
    if state.max_pages < 0 or is_cut() or state.phase ~= 'crawling' then
        return math.huge
    end
    return state.max_pages - state.pages - state.leased
end

-- The `redirects` that a process has just added come straight back to it, as it has their cookies.
local function deliver(member, wanted, redirects)
    local delivered = {}
    for number, stream in ipairs(STREAMS) do
        local due = stream == 'ahead' and redirects or 0
        local count = math.min(math.max(wanted, due), budget_room())
        local items = count > 0 and read(stream, member, count, '>') or {}
        for _, item in ipairs(items) do
            local last = #delivered
            delivered[last + 1] = number
            delivered[last + 2] = item[1]
            delivered[last + 3] = item[2][1]
            delivered[last + 4] = item[2][2]
        end
        state.leased = state.leased + #items
        wanted = wanted - #items
        -- Returned entries may have lines already, so nothing else may take their share of budget.
        local may_have_more = #items >= count and redis.call('XLEN', key(stream)) > 0
        if stream == 'returned' and may_have_more and state.max_pages >= 0 then
            break
        end
    end
    return delivered
end
