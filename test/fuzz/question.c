/* Any question to `serve` is refused as wrong usage or answered, in valid JSON unless it is CSV. */
#include <stdlib.h>

#include "analyse/serve/question.h"
#include "base/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The arguments are NAME=VALUE, each ended by a NUL. */
static sm_str get_argument(void *arguments, const char *name)
{
    for (sm_str rest = sm_buf_str(arguments); rest.len;) {
        sm_str value = sm_str_cut(&rest, '\0');
        if (sm_str_equal(sm_str_cut(&value, '='), sm_str_of(name)))
            return value.len ? value : SM_ABSENT;
    }
    return SM_ABSENT;
}

/* The first byte chooses what is asked for. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static sm_answer *const answers[] = {sm_answer_pages, sm_answer_links, sm_answer_list,
                                         sm_answer_page};
    static sm_served *served;
    if (!served && (sm_served_new("test/fixtures/format-1/pages.jsonl", (sm_progress){0}, &served,
                                  NULL) != SM_OK ||
                    sm_served_prepare(served, NULL) != SM_OK))
        abort();
    if (!size)
        return 0;
    SM_SCOPED(sm_buf) arguments = {0};
    SM_SCOPED(sm_buf) body = {0};
    sm_buf_append(&arguments, data + 1, size - 1);
    sm_buf_add_char(&arguments, '\0');
    sm_answer *answer = answers[data[0] % SM_COUNT(answers)];
    sm_query query;
    sm_query_init(&query, &served->facts, SM_NO_NODE);
    sm_question question = {served, &query, get_argument, &arguments,
                            .is_csv = data[0] >> 7 && answer != sm_answer_page};
    sm_status status = sm_question_read_range(&question, NULL);
    if (status == SM_OK)
        status = answer(&question, &body, NULL);
    if (status == SM_OK && !question.is_csv)
        status = sm_json_check(sm_buf_str(&body), "", NULL);
    if (status != SM_OK && status != SM_ERR_USAGE)
        abort();
    sm_query_deinit(&query);
    return 0;
}
