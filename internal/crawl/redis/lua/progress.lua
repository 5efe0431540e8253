-- The figures of sm_shared_progress, in its order; nothing if there is no such crawl.

if not state.started_us then
    return {}
end
return {
    state.phase == 'finished' and 1 or 0, count_running(), state.urls, state.pages,
    count_open() - state.leased + state.waiting, state.leased,
    ((state.ended_us or state.time_us) - state.started_us) / 1000,
}
