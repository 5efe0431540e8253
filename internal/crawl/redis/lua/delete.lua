-- The first step of deleting a crawl: from here on, no process works on it or joins it.

local is_forced = next_number() == 1
if not state.phase then
    return redis.error_reply('REFUSED does not exist')
end
if state.phase ~= 'finished' and count_running() > 0 and not is_forced then
    return redis.error_reply('REFUSED is running: stop its processes first, or give --force')
end
return redis.call('HSET', KEYS[1], 'phase', 'deleting')
