// Pictures inside a page.
#ifndef ATREST_REPORT_DATA_URL_H_
#define ATREST_REPORT_DATA_URL_H_

#include "report/render.h"

/// A JPEG file, encoded by libjpeg, as a "data:" address.
const char* picture_data_url(Arena* arena, Arena* scratch, Picture picture);

#endif  // ATREST_REPORT_DATA_URL_H_
