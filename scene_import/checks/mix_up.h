// How a check reports input that contradicts itself.
#ifndef ATREST_SCENE_IMPORT_CHECKS_MIX_UP_H_
#define ATREST_SCENE_IMPORT_CHECKS_MIX_UP_H_

#include "scene_import/loading.h"

/// Sets an input error at a place, and returns false. The evidence is statistical, so the user may
/// overrule it: with `ImportOptions.trusts_input` this only warns, and returns true.
bool mix_up(const Loading* load, const char* where, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

#endif  // ATREST_SCENE_IMPORT_CHECKS_MIX_UP_H_
