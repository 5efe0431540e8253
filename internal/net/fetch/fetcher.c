#include "net/fetch/fetcher.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/error.h"
#include "net/fetch/transfer.h"

enum {
    SWEEP_MS = 50,
    LONGEST_TICK_US = 250000,
    ALL_BODIES_MEMORY_BYTES = 64 << 20,
};

sm_status sm_fetcher_new(const sm_fetcher_setup *setup, sm_fetcher **out, sm_error *error)
{
    sm_fetcher *fetcher = calloc(1, sizeof *fetcher);
    if (!fetcher)
        return sm_fail_memory(error);
    fetcher->setup = *setup;
    fetcher->bodies.spare_bytes =
        ALL_BODIES_MEMORY_BYTES / setup->all_transfers * setup->max_connections;
    fetcher->bodies.scratch_dir = setup->scratch_dir;
    fetcher->decoder = sm_decoder_new();
    fetcher->last_tick_us = sm_now_us();
    fetcher->timeout_us = (int64_t)(setup->network->config->timeout_s * SM_US_PER_S);

    sm_status status =
        sm_poller_init(&fetcher->poller, setup->max_connections, setup->network, error);
    if (status == SM_OK)
        status = sm_cookie_jar_init(&fetcher->jar, &setup->network->cookies, error);
    if (status == SM_OK)
        status = sm_cookie_jar_init(&fetcher->foreign_jar, &setup->network->foreign_cookies, error);
    if (status == SM_OK && !fetcher->decoder)
        status = sm_fail_memory(error);
    if (status != SM_OK) {
        sm_fetcher_free(fetcher);
        return status;
    }
    *out = fetcher;
    return SM_OK;
}

void sm_fetcher_free(sm_fetcher *fetcher)
{
    if (!fetcher)
        return;
    sm_transfer *transfer;
    sm_transfer *next;
    DL_FOREACH_SAFE (fetcher->active, transfer, next) {
        sm_poller_remove(transfer->shard, transfer->easy);
        sm_transfer_free(transfer);
    }
    LL_FOREACH_SAFE (fetcher->spare, transfer, next)
        sm_transfer_free(transfer);
    sm_poller_deinit(&fetcher->poller);
    sm_cookie_jar_deinit(&fetcher->jar);
    sm_cookie_jar_deinit(&fetcher->foreign_jar);
    sm_decoder_free(fetcher->decoder);
    free(fetcher);
}

void sm_fetcher_limit_connections(sm_fetcher *fetcher, size_t max_connections)
{
    sm_poller_limit(&fetcher->poller, max_connections);
}

void sm_fetcher_wake(sm_fetcher *fetcher)
{
    sm_poller_wake(&fetcher->poller);
}

size_t sm_fetcher_room(const sm_fetcher *fetcher)
{
    return fetcher->poller.is_behind ? 0 : SM_EVENTS_PER_ROUND;
}

static void warn_of_cookie_limit(sm_fetcher *fetcher, const sm_url *url)
{
    sm_network *network = fetcher->setup.network;
    sm_str host = sm_url_host(url);
    if (!network->warn || network->has_warned_of_cookies ||
        !sm_cookie_jar_exceeds_limit(&fetcher->jar, host,
                                     sm_str_of(network->user_headers.cookies).len) ||
        atomic_exchange(&network->has_warned_of_cookies, true))
        return;
    sm_error warning;
    sm_fail(&warning, SM_ERR_LIMIT,
            "%.*s has more cookies than libcurl sends with one request (%d, or %d bytes), so "
            "requests may lack some",
            SM_STR_ARG(host), SM_MAX_COOKIES_SENT, SM_MAX_COOKIE_BYTES_SENT);
    network->warn(network->warn_context, warning.message);
}

sm_status sm_fetcher_start(sm_fetcher *fetcher, const sm_request *request, sm_error *error)
{
    sm_status status = sm_cookie_jar_refresh(sm_fetcher_jar(fetcher, request), error);
    if (status != SM_OK)
        return status;
    if (!request->is_foreign)
        warn_of_cookie_limit(fetcher, &request->url);
    sm_transfer *transfer = fetcher->spare ? fetcher->spare : sm_transfer_new(fetcher);
    if (!transfer)
        return sm_fail_memory(error);
    fetcher->spare = fetcher->spare ? transfer->next : NULL;
    DL_APPEND(fetcher->active, transfer);

    if (!sm_transfer_begin(transfer, request)) {
        /* The next sweep ends it. */
        transfer->deadline_us = 0;
        fetcher->next_sweep_us = 0;
        sm_fetcher_wake(fetcher);
        return SM_OK;
    }
    return sm_poller_add(&fetcher->poller, transfer->easy, &transfer->shard, error);
}

static bool may_continue(const sm_fetcher *fetcher)
{
    return fetcher->status == SM_OK && !*fetcher->setup.stopping;
}

static void finish(sm_fetcher *fetcher, sm_transfer *transfer, CURLcode result)
{
    sm_error *error = &fetcher->error;
    sm_poller_remove(transfer->shard, transfer->easy);
    transfer->shard = NULL;
    if (sm_transfer_prepare_resend(transfer, result)) {
        fetcher->status = sm_poller_add(&fetcher->poller, transfer->easy, &transfer->shard, error);
        return;
    }
    DL_DELETE(fetcher->active, transfer);

    sm_status status = sm_transfer_conclude(transfer, result, error);
    if (status == SM_OK && transfer->response.sets_cookie)
        status = sm_cookie_jar_publish(sm_fetcher_jar(fetcher, &transfer->request), error);
    if (status == SM_OK)
        status = fetcher->setup.done(transfer->request.owner, &transfer->response, error);
    fetcher->status = status;
    sm_body_deinit(&transfer->body, &fetcher->bodies);
    sm_decoder_release(fetcher->decoder);
    LL_PREPEND(fetcher->spare, transfer);
}

static bool collect_finished(void *self, CURLM *multi)
{
    sm_fetcher *fetcher = self;
    const CURLMsg *message;
    while (may_continue(fetcher) && (message = curl_multi_info_read(multi, &(int){0}))) {
        char *transfer;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish(fetcher, (sm_transfer *)(void *)transfer, message->data.result);
    }
    return may_continue(fetcher) && !fetcher->slept;
}

static void sweep_overdue(sm_fetcher *fetcher)
{
    double timeout_s = fetcher->setup.network->config->timeout_s;
    fetcher->next_sweep_us = fetcher->clock_us + SWEEP_MS * SM_US_PER_MS;
    sm_transfer *transfer;
    sm_transfer *next;
    DL_FOREACH_SAFE (fetcher->active, transfer, next) {
        bool is_cancelled = transfer->request.is_cancelled && *transfer->request.is_cancelled;
        if ((transfer->deadline_us > fetcher->clock_us && !is_cancelled) || !may_continue(fetcher))
            continue;
        if (is_cancelled)
            sm_transfer_fault(transfer, SM_FAULT_DEFERRED, "it was cancelled");
        sm_transfer_fault(transfer, SM_FAULT_TIMEOUT, "%s after %g s",
                          transfer->response.status ? "the reply was not whole" : "no reply",
                          timeout_s);
        if (transfer->shard)
            sm_poller_close_if_silent(transfer->shard, transfer->easy, fetcher->timeout_us / 2);
        finish(fetcher, transfer, CURLE_OPERATION_TIMEDOUT);
    }
}

sm_status sm_fetcher_run(sm_fetcher *fetcher, uint32_t wait_ms, sm_error *error)
{
    fetcher->slept = false;
    sm_poller_run(&fetcher->poller, fetcher->active ? SM_MIN(wait_ms, SWEEP_MS) : wait_ms,
                  collect_finished, fetcher);

    int64_t now_us = sm_now_us();
    fetcher->clock_us += SM_MIN(now_us - fetcher->last_tick_us, LONGEST_TICK_US);
    fetcher->last_tick_us = now_us;
    if (fetcher->clock_us >= fetcher->next_sweep_us)
        sweep_overdue(fetcher);

    if (fetcher->poller.sockets.failed)
        return sm_fail_memory(error);
    if (fetcher->status != SM_OK && error)
        *error = fetcher->error;
    return fetcher->status;
}
