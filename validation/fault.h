// A failure for which a remedy is sought, and the parts of the model that have a say in it.
#ifndef ATREST_VALIDATION_FAULT_H_
#define ATREST_VALIDATION_FAULT_H_

#include "validation/touch.h"

/// Whose contact parameters count, per geom. MuJoCo takes those of the higher priority; between
/// equals it averages the stiffness, and takes the larger friction, `condim` and so on.
typedef enum {
  SAY_NONE,
  SAY_SHARED,   ///< it is touched, and its parameters are mixed with the body's
  SAY_LEADING,  ///< raising its parameters is enough to raise those of the contact
} Say;

typedef struct {
  const Subject* subject;
  const TestedModel* tested;  ///< of the subject
  Suite suite;
  Cause symptom;
  const char* seen;     ///< the detail of the first failure
  const bool* failing;  ///< per free body: those that show the symptom
  // These are filled in by fault_survey.
  Touches touches;  ///< of those bodies: at the start, or with the support in a drop or a slide
  Say* geoms;
  bool* pairs;      ///< per `<pair>`: whether it is among the touches
  double friction;  ///< the highest among the touches; NAN if there are none
} Fault;

/// To be called inside simulator_call.
void fault_survey(Arena* arena, Fault* fault);

#endif  // ATREST_VALIDATION_FAULT_H_
