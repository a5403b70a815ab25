// What the JSON reports share.
#ifndef ATREST_REPORT_JSON_H_
#define ATREST_REPORT_JSON_H_

#include "core/json.h"

/// The value of the key "atrest".
enum { REPORT_FORMAT = 1 };

#endif  // ATREST_REPORT_JSON_H_
