/*
 * HTTP for `serve`. Other users of the machine lack the token, and a site that points its own name
 * at the loopback address sends the wrong Host.
 */
#include "sitemapper/serve.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "analyse/serve/indexer.h"
#include "analyse/serve/question.h"
#include "analyse/view/page.h"
#include "base/error.h"
#include "base/file.h"

#define HTML "text/html; charset=utf-8"
#define JSON "application/json"
#define CSV  "text/csv; charset=utf-8"

enum {
    STACK_BYTES = 1 << 20, /* of each connection's thread */
    IDLE_SECONDS = 60,
    REQUEST_BYTES = 256 << 10, /* a question may hold a long URL, escaped */
    PREFIX_BYTES = sizeof "//" - 1 + 32,
};

struct sm_server {
    sm_indexer indexer;
    struct MHD_Daemon *daemon;
    char prefix[PREFIX_BYTES + 1]; /* the token between slashes */
    char url[sizeof "http://127.0.0.1:65535" + PREFIX_BYTES];
};

static enum MHD_Result send_response(struct MHD_Connection *connection, unsigned code,
                                     const char *type, struct MHD_Response *response)
{
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Cache-Control", "no-store"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
    };
    enum MHD_Result result = response ? MHD_YES : MHD_NO;
    for (size_t i = 0; i < SM_COUNT(headers) && result == MHD_YES; i++)
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (result == MHD_YES)
        result = MHD_queue_response(connection, code, response);
    if (response)
        MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *response_of(const char *text)
{
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
}

static enum MHD_Result send_text(struct MHD_Connection *connection, unsigned code, const char *text)
{
    return send_response(connection, code, "text/plain; charset=utf-8", response_of(text));
}

static enum MHD_Result send_error(struct MHD_Connection *connection, const sm_error *error)
{
    unsigned code =
        error->status == SM_ERR_USAGE ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR;
    return send_text(connection, code, error->message);
}

/* A reload keeps the address's fragment, and with it the view that was asked for. */
static enum MHD_Result send_progress(struct MHD_Connection *connection, const sm_indexer *indexer)
{
    char html[512];
    snprintf(html, sizeof html,
             "<!doctype html>\n<html lang=\"en\">\n<title>Indexing</title>\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n"
             "<body style=\"font: 1rem system-ui; text-align: center; margin-top: 40vh\">\n"
             "<meta name=\"color-scheme\" content=\"light dark\">\n"
             "<p>Indexing the crawl, step %u. The map opens when that is done.</p>\n"
             "<progress max=\"100\" value=\"%u\"></progress>\n"
             "<script>setTimeout(() => location.reload(), 100)</script>\n",
             indexer->step, indexer->percent);
    return send_response(connection, MHD_HTTP_ACCEPTED, HTML, response_of(html));
}

static sm_status answer_map(const sm_question *question, sm_buf *html, sm_error *error)
{
    (void)error;
    sm_view_begin_page(html, (sm_list){&question->served->crawl, 1}, true);
    sm_buf_add(html, sm_buf_str(&question->served->map_data));
    sm_view_end_page(html);
    return SM_OK;
}

static sm_str get_argument(void *connection, const char *name)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return value && *value ? sm_str_of(value) : SM_ABSENT;
}

static void free_body(void *body)
{
    sm_buf_deinit(body);
    free(body);
}

typedef struct route {
    const char *path;
    sm_answer *answer;
    const char *type;
} route;

static sm_status make_answer(sm_server *server, struct MHD_Connection *connection,
                             const route *asked, sm_buf *body, sm_error *error)
{
    const sm_served *served = sm_indexer_acquire(&server->indexer);
    if (!served)
        return sm_fail(error, SM_ERR_CLOSED, "the server has stopped");
    sm_query query;
    sm_query_init(&query, &served->facts, SM_NO_NODE);
    sm_question question = {served, &query, get_argument, connection,
                            .is_csv = strcmp(asked->type, CSV) == 0};
    sm_status status =
        sm_query_failed(&query) ? sm_fail_memory(error) : sm_question_read_range(&question, error);
    if (question.end == SIZE_MAX)
        sm_index_use_scratch(body, sm_file_temp_dir()); /* a whole table can take gigabytes */
    if (status == SM_OK)
        status = asked->answer(&question, body, error);
    if (status == SM_OK && (body->failed || sm_query_failed(&query)))
        status = sm_fail_memory(error);
    sm_query_deinit(&query);
    sm_indexer_release(&server->indexer);
    return status;
}

static enum MHD_Result send_answer(sm_server *server, struct MHD_Connection *connection,
                                   const route *asked)
{
    sm_error error;
    bool is_indexed = true;
    if (asked->answer == answer_map &&
        sm_indexer_refresh(&server->indexer, &is_indexed, &error) != SM_OK)
        return send_error(connection, &error);
    if (!is_indexed)
        return send_progress(connection, &server->indexer);
    sm_buf *body = calloc(1, sizeof *body);
    if (!body)
        return MHD_NO;
    /* The time that the answer takes must not count as idle. */
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    sm_status status = make_answer(server, connection, asked, body, &error);
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);
    struct MHD_Response *response = status == SM_OK
                                        ? MHD_create_response_from_buffer_with_free_callback_cls(
                                              body->len, body->data, free_body, body)
                                        : NULL;
    if (!response)
        free_body(body);
    return status == SM_OK ? send_response(connection, MHD_HTTP_OK, asked->type, response)
                           : send_error(connection, &error);
}

/* Any port will do, as a tunnel has its own. */
static bool names_loopback(struct MHD_Connection *connection)
{
    sm_str rest = sm_str_of(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host"));
    sm_str host = sm_str_cut(&rest, ':');
    uint64_t port;
    return (sm_str_equal(host, SM_STR("127.0.0.1")) ||
            sm_str_equal_nocase(host, SM_STR("localhost"))) &&
           (!rest.ptr || sm_str_to_u64(rest, &port));
}

// NOLINTBEGIN(readability-non-const-parameter): the library fixes the signature
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **request)
// NOLINTEND(readability-non-const-parameter)
{
    static const route routes[] = {
        {"", answer_map, HTML},
        {"api/page", sm_answer_page, JSON},
        {"api/pages", sm_answer_pages, JSON},
        {"api/pages.csv", sm_answer_pages, CSV},
        {"api/links", sm_answer_links, JSON},
        {"api/links.csv", sm_answer_links, CSV},
        {"api/list", sm_answer_list, JSON},
        {"api/list.csv", sm_answer_list, CSV},
        {"api/progress", sm_answer_progress, JSON},
    };
    (void)version, (void)body, (void)body_size, (void)request;
    sm_server *server = context;
    if (!names_loopback(connection) || strlen(path) < PREFIX_BYTES ||
        CRYPTO_memcmp(path, server->prefix, PREFIX_BYTES) != 0)
        return send_text(connection, MHD_HTTP_FORBIDDEN,
                         "Open the whole address that sitemapper serve printed.\n");
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return send_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "This server only reads.\n");
    path += PREFIX_BYTES;
    for (size_t i = 0; i < SM_COUNT(routes); i++) {
        if (strcmp(path, routes[i].path) == 0)
            return send_answer(server, connection, &routes[i]);
    }
    return send_text(connection, MHD_HTTP_NOT_FOUND, "Not found.\n");
}

static sm_status start_listening(sm_server *server, uint16_t port, sm_error *error)
{
    uint32_t token[4];
    if (getentropy(token, sizeof token) != 0)
        return sm_fail_errno(error, "make", "a token");
    snprintf(server->prefix, sizeof server->prefix, "/%08x%08x%08x%08x/", token[0], token[1],
             token[2], token[3]);

    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, port, NULL,
        NULL, handle, server, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)REQUEST_BYTES,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES, MHD_OPTION_END);
    if (!server->daemon)
        return sm_fail(error, SM_ERR_USAGE, "cannot listen on port %u (%m): name another --port",
                       port);
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%u%s",
             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port, server->prefix);
    return SM_OK;
}

sm_status sm_server_new(const char *crawl, const sm_server_config *config, sm_server **out,
                        sm_error *error)
{
    if (config->port < 0 || config->port > UINT16_MAX)
        return sm_fail(error, SM_ERR_USAGE, "--port must be at most 65535");
    sm_server *server = calloc(1, sizeof *server);
    if (!server)
        return sm_fail_memory(error);
    sm_indexer_init(&server->indexer, config->progress);
    sm_status status = start_listening(server, (uint16_t)config->port, error);
    if (status == SM_OK)
        status = sm_indexer_open(&server->indexer, crawl, error);
    if (status == SM_OK)
        *out = server;
    else
        sm_server_free(server);
    return status;
}

void sm_server_free(sm_server *server)
{
    if (!server)
        return;
    sm_server_stop(server);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    sm_indexer_deinit(&server->indexer);
    free(server);
}

const char *sm_server_url(const sm_server *server)
{
    return server->url;
}

sm_status sm_server_run(sm_server *server, sm_error *error)
{
    return sm_indexer_run(&server->indexer, error);
}

void sm_server_stop(sm_server *server)
{
    server->indexer.is_stopping = true;
}
