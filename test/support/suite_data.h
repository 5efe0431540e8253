/* The files of the public suites. */
#ifndef TEST_SUPPORT_SUITE_DATA_H
#define TEST_SUPPORT_SUITE_DATA_H

#include "base/buf.h"

/* Reads $SHARED/data/FOLDER/NAME, or fails the test. The caller frees the buffer. */
sm_buf suite_data_load(const char *folder, sm_str name);

#endif
