/*
 * libsitemapper: crawl a site and receive one page value per URL.
 *
 * Fill an sm_config, then call sm_crawl_pages; or make an sm_crawl, add writers and run it. The
 * library never prints or exits and keeps no global state. A program should ignore SIGPIPE.
 */
#ifndef SITEMAPPER_H
#define SITEMAPPER_H

#include "sitemapper/check.h"
#include "sitemapper/config.h"
#include "sitemapper/core.h"
#include "sitemapper/crawl.h"
#include "sitemapper/diff.h"
#include "sitemapper/download.h"
#include "sitemapper/format.h"
#include "sitemapper/frontier.h"
#include "sitemapper/options.h"
#include "sitemapper/page.h"
#include "sitemapper/report.h"
#include "sitemapper/shared.h"
#include "sitemapper/stats.h"
#include "sitemapper/store.h"
#include "sitemapper/visited.h"
#include "sitemapper/writer.h"

#endif
