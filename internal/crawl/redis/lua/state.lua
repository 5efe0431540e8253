-- What every script starts with. KEYS[1] is the crawl's state; its other keys are named after that
-- one. The C side reads an error reply that starts with REFUSED or STOP as a message for the user.

local GROUP = 'crawlers'
local STREAMS = {'returned', 'ahead', 'queue'} -- in the order of delivery

local function key(name)
    return KEYS[1] .. ':' .. name
end

local arguments_read = 0

local function next_text()
    arguments_read = arguments_read + 1
    return ARGV[arguments_read]
end

local function next_number()
    return tonumber(next_text())
end

-- For a `for` loop over a list of arguments, which an empty one ends.
local function next_item()
    local item = next_text()
    return item ~= '' and item or nil
end

local function load_state()
    local fields = redis.call('HGETALL', KEYS[1])
    local loaded = {}
    for i = 1, #fields, 2 do
        loaded[fields[i]] = tonumber(fields[i + 1]) or fields[i + 1]
    end
    return loaded
end

local time = redis.call('TIME')
local now_us = time[1] * 1000000 + time[2]
local state = load_state()

local function save_state()
    local fields = {}
    for name, value in pairs(state) do
        fields[#fields + 1] = name
        fields[#fields + 1] = value
    end
    redis.call('HSET', KEYS[1], unpack(fields))
end

-- Entries that are queued or leased. Finished ones are deleted.
local function count_open()
    local count = 0
    for _, stream in ipairs(STREAMS) do
        count = count + redis.call('XLEN', key(stream))
    end
    return count
end

local function count_running()
    local clock_us = state.clock_us + math.max(now_us - state.time_us, 0)
    return redis.call('ZCOUNT', key('live'), clock_us, '+inf')
end
