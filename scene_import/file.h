// Moved. Include core/file.h instead.
#include "core/file.h"
