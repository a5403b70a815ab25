// The bodies that the usual rounds do not seat: what they may give up, and when they are given up.
#ifndef ATREST_SOLVER_SEATING_UNSEATED_H_
#define ATREST_SOLVER_SEATING_UNSEATED_H_

#include "solver/seating/run.h"

/// How a body has fared in the tests so far.
typedef struct {
  double least_residual;
  int stalls;  ///< the last so many found it out of balance, and no nearer than before
} Record;

/// If a completed cuboid still leaves a wide gap, drops the cuboid constraint so that it can bend.
void relax_cuboids(const Run* run);

/// Tests the closed sites after a round. Marks the bodies that need another, and lets their shapes
/// yield in it. NULL if there are none, or if that was the last. The `records` are per object.
const bool* find_unseated(const Run* run, int round, Record* records);

#endif  // ATREST_SOLVER_SEATING_UNSEATED_H_
