// What a Solver holds between its calls.
#ifndef ATREST_SOLVER_STATE_H_
#define ATREST_SOLVER_STATE_H_

#include "solver/alm/sparcs.h"
#include "solver/scene.h"
#include "solver/seating/seating.h"

struct Solver {
  Scene scene;
  Seating seating;
  Sparcs sparcs;
  const bool* slides;  // per body
  Arena *arena, *scratch;
};

#endif  // ATREST_SOLVER_STATE_H_
