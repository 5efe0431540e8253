#include "sitemapper/core.h"

const char *sm_version(void)
{
    return SM_VERSION;
}
