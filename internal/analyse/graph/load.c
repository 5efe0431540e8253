#include "analyse/graph/graph.h"
#include "sitemapper/store.h"

sm_status sm_graph_load(sm_list crawls, sm_graph **out, sm_error *error)
{
    sm_status status = sm_graph_new(out, error);
    if (status == SM_OK)
        status = sm_replay(crawls, sm_graph_writer(*out), NULL, error);
    if (status != SM_OK) {
        sm_graph_free(*out);
        *out = NULL;
    }
    return status;
}
