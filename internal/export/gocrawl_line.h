/* A page as gocrawl's line. */
#ifndef SM_EXPORT_GOCRAWL_LINE_H
#define SM_EXPORT_GOCRAWL_LINE_H

#include "base/id.h"
#include "sitemapper/page.h"

/* A line starts with this and the id. */
#define SM_GOCRAWL_LINE_START "{\"id\":\""

/* One for each thread. */
typedef struct sm_gocrawl_encoder sm_gocrawl_encoder;

sm_gocrawl_encoder *sm_gocrawl_encoder_new(void);
void sm_gocrawl_encoder_free(sm_gocrawl_encoder *encoder);

/* Appends the line with its newline, and gives its id. Sets `failed` if memory runs out. */
void sm_gocrawl_add_line(sm_gocrawl_encoder *encoder, const sm_page *page, sm_buf *buf, sm_id *id);

#endif
