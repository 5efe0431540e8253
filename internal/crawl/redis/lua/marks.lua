-- The visited set: a mark for each id, as in sitemapper/visited.h.
--
-- Redis packs a small hash into one allocation, so the set is many small hashes. Linear hashing
-- keeps them small at any size: as URLs arrive, one bucket after the other is split in two.

local UNSEEN, PASSED_OVER, WAITING, CLAIMED = 0, 1, 2, 3

-- A bucket that is next to split holds twice this, which is still well below the 128 fields up to
-- which Redis packs a hash.
local MEAN_BUCKET_SIZE = 40

-- A site can choose URLs that all fall into one bucket, and `unpack` fails at 8000 values.
local MOST_ARGUMENTS = 1000

local function power_of_two_up_to(count)
    local _, exponent = math.frexp(count)
    return 2 ^ (exponent - 1)
end

local function bucket_of(id)
    local hash = struct.unpack('<I4', id)
    local half = power_of_two_up_to(state.buckets)
    local bucket = hash % (2 * half)
    return bucket < state.buckets and bucket or bucket - half
end

local function split_bucket()
    local old = state.buckets - power_of_two_up_to(state.buckets)
    local new = state.buckets
    local fields = redis.call('HGETALL', key(old))
    state.buckets = state.buckets + 1

    local halves = {[old] = {}, [new] = {}}
    for i = 1, #fields, 2 do
        local half = halves[bucket_of(fields[i])]
        half[#half + 1] = fields[i]
        half[#half + 1] = fields[i + 1]
    end
    redis.call('DEL', key(old), key(new))
    for bucket, half in pairs(halves) do
        for first = 1, #half, MOST_ARGUMENTS do
            local last = math.min(first + MOST_ARGUMENTS - 1, #half)
            redis.call('HSET', key(bucket), unpack(half, first, last))
        end
    end
end

-- Redis takes far longer to format a Lua number than to pass on a string.
local MARK_TEXTS = {'1', '2', '3'}

-- Returns the mark that the id had before.
local function raise_mark(id, mark)
    local bucket = string.format('%s:%d', KEYS[1], bucket_of(id))
    if redis.call('HSETNX', bucket, id, MARK_TEXTS[mark]) == 1 then
        state.urls = state.urls + 1
        if state.urls > state.buckets * MEAN_BUCKET_SIZE then
            split_bucket()
        end
        return UNSEEN
    end
    local before = tonumber(redis.call('HGET', bucket, id))
    if before < mark then
        redis.call('HSET', bucket, id, MARK_TEXTS[mark])
    end
    return before
end
