// MuJoCo loads each regular file in its plugin folder, and passes over links. This one does nothing
// but need libatrest, so a program that also links to that gets one copy of it.
#include "atrest.h"

__attribute__((constructor)) static void need_library(void) {
  (void)atrest_version();
}
