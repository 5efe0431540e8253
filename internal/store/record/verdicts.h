#include "page/verdicts.h"
