// What a free body touches or nearly touches, found by distance and without a simulation. These
// functions are to be called inside simulator_call.
#ifndef ATREST_VALIDATION_TOUCH_H_
#define ATREST_VALIDATION_TOUCH_H_

#include "validation/tested_model.h"

/// One of the body's collision geoms, and a geom of something else.
typedef struct {
  int own, other;
  bool collides;    ///< MuJoCo would make a contact of them
  double distance;  ///< negative if they overlap
  Vec3 point;       ///< on the other's surface
  Vec3 normal;      ///< out of the other; zero if it cannot be told
} Touch;

typedef LIST(Touch) Touches;

/// A state at the tested model's start, with its kinematics, whose geoms may then be shifted.
mjData* touch_state(Arena* arena, const TestedModel* tested);

/// Shifts the geoms of the free body in `slot`, and nothing else of the state.
void touch_shift(const TestedModel* tested, mjData* state, int slot, Vec3 shift);

/// All that come within `reach` of the free body in `slot`, or within their margins and that.
Touches touches_of(Arena* arena, const TestedModel* tested, mjData* state, int slot, double reach);

/// Whether the other geom could carry the body's weight, and is not beside it or on it.
bool touch_is_beneath(const TestedModel* tested, const Touch* touch);

/// Adds to `chosen`, which is per free body, each that lies on a chosen one, and so on up.
void touch_add_riders(Arena* scratch, const TestedModel* tested, mjData* state, bool* chosen);

#endif  // ATREST_VALIDATION_TOUCH_H_
