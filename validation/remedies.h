// The remedies that may be tried on a fault, and what each one shows if it works.
#ifndef ATREST_VALIDATION_REMEDIES_H_
#define ATREST_VALIDATION_REMEDIES_H_

#include "validation/fault.h"

/// Remedies of one family set the same attributes, so they are not tried together.
typedef enum {
  FAMILY_START,
  FAMILY_FILTER,
  FAMILY_FRICTION,
  FAMILY_CONDIM,
  FAMILY_CONE,
  FAMILY_STIFFNESS,
  FAMILY_STEP,
  FAMILY_SOLVER,
  FAMILY_SHAPE,
  FAMILY_OTHER,  ///< each is a family of its own
} Family;

typedef enum {
  AIM_CURE,   ///< it works if the body then passes
  AIM_CLEAR,  ///< it also works if the body then fails in another way, which this fault had hidden
  AIM_LAST,  ///< as a cure, but it would hide other causes, so it is tried when all else has failed
} Aim;

typedef struct {
  const char* name;
  /// Adds no edit if it does not apply. To be called inside simulator_call.
  void (*propose)(Arena* arena, const Fault* fault, double level, Edits* edits);
  double level;
  unsigned symptoms;  ///< bits `1 << Cause`, for which it is tried
  Family family;
  Aim aim;
  bool names_friction;  ///< the reason follows words such as "friction 0.2"
  const char* reason;
} RemedyKind;

/// The reason of the remedies for creep.
extern const char kCreeps[];

/// In the order in which they are preferred.
extern const RemedyKind kRemedies[];
extern const int kRemedyCount;

#endif  // ATREST_VALIDATION_REMEDIES_H_
