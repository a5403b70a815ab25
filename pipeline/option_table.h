// The tables of options in atrest.h, as arrays. Each ends with a row that has no name.
#ifndef ATREST_PIPELINE_OPTION_TABLE_H_
#define ATREST_PIPELINE_OPTION_TABLE_H_

#include "atrest.h"

extern const AtrestOption kFitOptions[], kExportOptions[], kValidateOptions[];

#endif  // ATREST_PIPELINE_OPTION_TABLE_H_
