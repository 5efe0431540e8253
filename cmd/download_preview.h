/* Showing a download's manifest, and letting the user change it, before anything is transferred. */
#ifndef CLI_DOWNLOAD_PREVIEW_H
#define CLI_DOWNLOAD_PREVIEW_H

#include "command.h"

/* The count, the total size and the tree of what would change, on standard error. */
sm_status cli_preview_download(sm_download *download, const char *to, sm_error *error);

/* After a preview: asks until the user starts (true) or cancels. */
bool cli_confirm_download(sm_download *download, const char *to);

#endif
