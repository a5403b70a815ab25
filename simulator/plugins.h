// The plugins that come with MuJoCo, which it does not load by itself.
#ifndef ATREST_SIMULATOR_PLUGINS_H_
#define ATREST_SIMULATOR_PLUGINS_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"

/// `refusal` is the reason why MuJoCo's parser failed. If that is a plugin of MuJoCo's own, this
/// loads its library, and is true: parsing again will get further. For any other missing plugin,
/// it adds to `refusal` what to do. A plugin that the host has registered is never loaded again.
bool plugins_supply(Arena* scratch, char* refusal, int refusal_size);

/// An MJB file knows its plugins only by the order in which they were registered. This is false
/// if those now in their places are missing, or have other attributes; mj_makeData would crash.
bool plugins_match(const mjModel* model);

#endif  // ATREST_SIMULATOR_PLUGINS_H_
