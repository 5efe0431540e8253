/* Any bytes as a web app manifest, and as an import map. */
#include "parse/json/urls.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void visit(void *size, sm_str url, uint32_t line, sm_resource expects)
{
    if (url.len > *(size_t *)size || line > *(size_t *)size || expects >= SM_RESOURCE_COUNT)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_str json = {(const char *)data, size};
    sm_json_find_urls(SM_JSON_WEB_MANIFEST, json, visit, &size);
    sm_json_find_urls(SM_JSON_IMPORT_MAP, json, visit, &size);
    return 0;
}
