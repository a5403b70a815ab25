// Opening the engine, with its own MuJoCo kept apart from a host's.
#ifndef ATREST_FRONT_OPEN_ENGINE_H_
#define ATREST_FRONT_OPEN_ENGINE_H_

#include "atrest_engine.h"

/// NULL leaves the cause in `failure`, and tells the host's MuJoCo of it, if there is one.
const Engine* open_engine(AtrestError* failure);

#endif  // ATREST_FRONT_OPEN_ENGINE_H_
