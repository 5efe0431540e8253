#include "base/block.h"

sm_block sm_block_load_tail(const char *at, const char *end)
{
    sm_block block = {0};
    memcpy(&block, at, (size_t)(end - at));
    return block;
}
