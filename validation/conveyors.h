// Conveyors. What lies on one is meant to move, so rest is judged with the conveyor stopped.
#ifndef ATREST_VALIDATION_CONVEYORS_H_
#define ATREST_VALIDATION_CONVEYORS_H_

#include "simulator/simulator.h"
#include "validation/touch.h"

/// Stops each surface velocity, and each driven belt, roller or turntable that has a free body on
/// it or over it, in the tested model's own copies of the arrays. Adds a warning that names them.
/// To be called inside simulator_call, with a touch_state.
void conveyors_stop(Arena* arena, TestedModel* tested, mjData* state, Warnings* warnings);

#endif  // ATREST_VALIDATION_CONVEYORS_H_
