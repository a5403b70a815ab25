// Which bodies seating works on. A body that rests, far from any that does not, is dormant: it is
// frozen for the time being. Bodies with no waking one nearby take no part at all, and keep their
// contacts.
#ifndef ATREST_SOLVER_SEATING_FOCUS_H_
#define ATREST_SOLVER_SEATING_FOCUS_H_

#include "solver/seating/seating.h"

/// All arrays are per body.
typedef struct {
  Scene* scene;
  Seating* seating;
  bool* is_movable;    ///< as the caller has it
  bool* is_involved;   ///< its contacts are being found; pairs_find_around adds to these
  bool* was_involved;  ///< in an earlier round
  Pairs pairs;         ///< as they were at the start
  Sites sites;
} Focus;

/// Leaves the disturbed bodies awake, and those that they touch.
Focus focus_begin(Arena* scratch, Scene* scene, Seating* seating);

/// Leaves the bodies awake that `fail`, and those that they touch: directly, or with `is_wide`
/// through any others.
void focus_narrow(Arena* scratch, Focus* focus, const bool* fails, bool is_wide);

/// Wakes all bodies, and involves those that ever were. Returns whether that adds any.
bool focus_widen(Focus* focus);

/// Adds the earlier contacts of the bodies that were never involved. No body is disturbed then.
void focus_end(Focus* focus);

#endif  // ATREST_SOLVER_SEATING_FOCUS_H_
