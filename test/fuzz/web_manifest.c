/* Any bytes as a web app manifest. */
#include "parse/web_manifest/web_manifest.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void visit(void *size, sm_str url, uint32_t line, sm_resource expects)
{
    if (url.len > *(size_t *)size || line > *(size_t *)size || expects >= SM_RESOURCE_COUNT)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sm_web_manifest_read((sm_str){(const char *)data, size}, visit, &size);
    return 0;
}
