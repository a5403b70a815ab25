// A settle run in words: for each body that does not rest, when it failed and what was seen.
// Why it failed is for proof.h to show.
#ifndef ATREST_VALIDATION_DIAGNOSIS_H_
#define ATREST_VALIDATION_DIAGNOSIS_H_

#include "validation/settle.h"

typedef struct {
  Cases bodies;  ///< with SettleFigures, all but the tilt
  Check scene;   ///< fails if the run broke down or gained energy
  /// The failure that explains most: a breakdown, else the earliest body's, else a gain of energy.
  /// It passes if there is none.
  Check first;
} Diagnosis;

/// Of a run that was simulated all the way to its horizon.
Diagnosis diagnose(Arena* arena, const TestedModel* tested, const Settled* settled);

#endif  // ATREST_VALIDATION_DIAGNOSIS_H_
