#include "sitemapper/writer.h"

void sm_writer_destroy(sm_writer writer)
{
    if (writer.ops && writer.ops->destroy)
        writer.ops->destroy(writer.self);
}
