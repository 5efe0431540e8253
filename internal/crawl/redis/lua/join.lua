-- Creates the crawl if it is new, and admits a process whose settings match.

local LATE_US = 60 * 1000000 -- a process that joins this soon after the end is not a rerun

local member = next_text()
local scope = next_text()  -- JSON, fixed for good
local limits = next_text() -- JSON, fixed while a process runs
local starts = next_text()
local max_pages = next_number()
local lease_us = next_number()
local folder = next_text()
local intent = next_text() -- for that folder: 'none', 'new', 'overwrite' or 'resume'

local function refuse(message)
    return redis.error_reply('REFUSED ' .. message)
end

-- Not a string if this user may not run INFO.
local memory = redis.pcall('INFO', 'memory')
local is_policy_known = type(memory) == 'string'

local function may_evict()
    return is_policy_known and memory:find('maxmemory_policy:allkeys') and
        not memory:find('\nmaxmemory:0\r')
end

local function create()
    redis.call('DEL', key('settings'), key('live'), key('members'), key('news'), key('0'))
    for _, stream in ipairs(STREAMS) do
        redis.call('DEL', key(stream))
        redis.call('XGROUP', 'CREATE', key(stream), GROUP, 0, 'MKSTREAM')
    end
    redis.call('HSET', key('settings'), 'scope', scope, 'limits', limits, 'starts', starts)
    state = {
        phase = 'crawling', started_us = now_us, time_us = now_us, clock_us = 0, findings = 0,
        urls = 0, buckets = 1, level = 0, waiting = 0, leased = 0, pages = 0,
    }
end

local function setting(name)
    return redis.call('HGET', key('settings'), name)
end

-- Names the options that differ between two JSON objects; nil if none does.
local function differences(their_json, our_json)
    local theirs, ours = cjson.decode(their_json), cjson.decode(our_json)
    local found = {}
    for name, value in pairs(theirs) do
        local text = cjson.encode(value)
        if text ~= cjson.encode(ours[name]) then
            found[#found + 1] = '--' .. name .. ' is ' .. text:gsub('\\/', '/') .. ' there'
        end
    end
    for name in pairs(ours) do
        if theirs[name] == nil then
            found[#found + 1] = '--' .. name .. ' is not set there'
        end
    end
    table.sort(found)
    return found[1] and table.concat(found, ', ')
end

local function find_conflict()
    if state.phase == 'deleting' then
        return 'is partly deleted: finish that with `sitemapper shared delete`'
    end
    local wrote_folder = intent == 'overwrite' and setting('folder ' .. folder)
    local is_over = state.phase == 'finished' and intent ~= 'resume'
    -- A late process writes nothing, which must not take the place of an earlier result.
    if is_over and (wrote_folder or intent == 'none' or now_us - state.ended_us > LATE_US) then
        return 'has already finished: to crawl again, remove it with `sitemapper shared delete` ' ..
            'or give another --redis-name'
    end
    if wrote_folder then
        return 'will not fetch the pages in this folder again: give --resume, not --overwrite'
    end
    if setting('starts') ~= starts then
        return 'has other start URLs'
    end
    local differing = differences(setting('scope'), scope) or
        count_running() > 0 and differences(setting('limits'), limits)
    return differing and 'has other settings: ' .. differing
end

if may_evict() then
    return redis.error_reply('STOP could lose keys unnoticed: set maxmemory-policy to noeviction')
end
local is_new = not state.phase
if is_new then
    create()
end
local conflict = find_conflict()
if conflict then
    return refuse(conflict)
end

local others = count_running()
if state.phase ~= 'finished' then
    state.max_pages = max_pages
    redis.call('HSET', key('settings'), 'limits', limits, 'folder ' .. folder, 1)
end
redis.call('HSET', key('members'), member, cmsgpack.pack(0, {}))
redis.call('ZADD', key('live'), state.clock_us + lease_us, member)
save_state()
return {is_new and 'new' or state.phase, others, is_policy_known and 1 or 0}
