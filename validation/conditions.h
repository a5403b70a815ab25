// The conditions under which a scene is tested for rest, by `fit` and by `validate`.
#ifndef ATREST_VALIDATION_CONDITIONS_H_
#define ATREST_VALIDATION_CONDITIONS_H_

#include "validation/run.h"

/// Bits, by which a caller picks rows of kConditions.
typedef enum {
  CONDITION_PLAIN = 1,            ///< the model as it is
  CONDITION_TILTED = 2,           ///< gravity is turned about a level axis
  CONDITION_DEFAULT_OPTIONS = 4,  ///< MuJoCo's default friction, as in a host that sets none
  CONDITION_NUDGED = 8,  ///< each free body starts a little shifted and turned, as after a reset
  CONDITION_SMALL_SOLVER =
      16,  ///< default friction, a long step and few iterations, as in training
} ConditionKind;

/// The rows of kConditions that are nudges.
enum { NUDGE_COUNT = 8 };

typedef struct {
  ConditionKind kind;
  const char* phrase;  ///< ends a sentence such as "it moves ..."
  Vec3 tilt_axis;      ///< in a frame whose z is up; zero for no tilt
  int seed;            ///< of a nudge
} Condition;

/// The first is the plain one.
extern const Condition kConditions[];
extern const int kConditionCount;

/// The limits that a body at rest must keep under the condition, given the plain ones.
ValidateOptions condition_limits(const Condition* condition, ValidateOptions limits);

/// Changes a run that has been prepared, but not started. `tilt` is in radians.
void condition_apply(const Condition* condition, double tilt, Run* run);

/// Changes the state of a run that has just started. `reach` is the plain drift limit, in metres.
void condition_disturb(const Condition* condition, double reach, Run* run);

#endif  // ATREST_VALIDATION_CONDITIONS_H_
