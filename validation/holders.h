// What holds a free body besides its contacts: a tendon, an equality constraint, a spring, an
// actuator, gravity compensation or adhesion.
#ifndef ATREST_VALIDATION_HOLDERS_H_
#define ATREST_VALIDATION_HOLDERS_H_

#include "validation/run.h"
#include "validation/touch.h"

/// Such as `the tendon "cord"`; NULL if nothing but contacts acts on the free body in `slot`.
const char* holders_name(Arena* arena, const TestedModel* tested, int slot, Touches touches);

/// Whether it ties the free body in `slot` to something else.
bool tendon_holds(const TestedModel* tested, int tendon, int slot);
bool equality_holds(const TestedModel* tested, int equality, int slot);

/// Frees the body in a run that has started, which must then be refreshed.
void holders_release(Arena* arena, Run* run, int slot);

#endif  // ATREST_VALIDATION_HOLDERS_H_
