#include "support/website.h"

#include <criterion/criterion.h>
#include <stdio.h>

#include "support/pack.h"

void website_fill(const website *site, sm_str text, sm_buf *out)
{
    const sm_str own = SM_STR("{site}");
    const sm_str other = SM_STR("{other}");
    while (text.len) {
        if (sm_str_starts_with(text, own)) {
            sm_buf_add_text(out, site->origin);
            text = sm_str_drop(text, own.len);
        } else if (sm_str_starts_with(text, other)) {
            sm_buf_add_text(out, site->neighbour->origin);
            text = sm_str_drop(text, other.len);
        } else {
            sm_buf_add_char(out, text.ptr[0]);
            text = sm_str_drop(text, 1);
        }
    }
}

static int times_asked(const website *site, sm_str target)
{
    int count = 0;
    for (sm_str log = sm_buf_str(&site->log); log.len;) {
        sm_str line = sm_str_cut(&log, '\n');
        sm_str_cut(&line, ' ');
        count += sm_str_equal(line, target);
    }
    return count;
}

static bool matches(const website *site, const route *row, const http_exchange *exchange)
{
    if (row->method && !sm_str_equal(sm_str_of(row->method), exchange->method))
        return false;
    if (row->times && times_asked(site, exchange->target) >= row->times)
        return false;
    if (strcmp(row->target, "*") == 0)
        return !sm_str_equal(exchange->target, SM_STR("/robots.txt"));
    return sm_str_equal(sm_str_of(row->target), exchange->target);
}

static void answer(const website *site, const route *row, http_exchange *exchange)
{
    const char *html = "Content-Type: text/html; charset=utf-8\r\n";
    sm_buf body = {0};
    sm_buf headers = {0};
    website_fill(site, row->body_size ? (sm_str){row->body, row->body_size} : sm_str_of(row->body),
                 &body);
    website_fill(site, sm_str_of(row->headers ? row->headers : html), &headers);
    sm_arena arena = {0};
    sm_str packed = pack(&arena, row->packing ? row->packing : "", sm_buf_str(&body));

    if (row->raw)
        sm_buf_add(exchange->response, packed);
    else
        http_respond(exchange, row->status ? row->status : 200, sm_buf_text(&headers), packed);
    exchange->close = row->raw;
    exchange->delay_ms = row->delay_ms;
    sm_arena_deinit(&arena);
    sm_buf_deinit(&headers);
    sm_buf_deinit(&body);
}

static void handle(void *context, http_exchange *exchange)
{
    static const route not_found = {.status = 404};
    website *site = context;
    const route *row = site->routes;
    while (row && row->target && !matches(site, row, exchange))
        row++;
    answer(site, row && row->target ? row : &not_found, exchange);
    sm_buf_printf(&site->log, "%.*s %.*s\n", SM_STR_ARG(exchange->method),
                  SM_STR_ARG(exchange->target));
}

static void *serve(void *server)
{
    http_server_run(server);
    return NULL;
}

void website_start(website *site, const char *address, const route *routes,
                   const website *neighbour)
{
    *site = (website){.routes = routes, .neighbour = neighbour};
    site->server = http_server_new(address, 0, handle, site);
    cr_assert_not_null(site->server, "cannot listen on %s", address);
    snprintf(site->origin, sizeof site->origin, "http://%s:%d", address,
             http_server_port(site->server));
    cr_assert_eq(pthread_create(&site->thread, NULL, serve, site->server), 0);
}

void website_stop(website *site)
{
    if (!site->server)
        return;
    http_server_stop(site->server);
    pthread_join(site->thread, NULL);
    http_server_free(site->server);
    site->server = NULL;
}

void website_deinit(website *site)
{
    website_stop(site);
    sm_buf_deinit(&site->log);
}
