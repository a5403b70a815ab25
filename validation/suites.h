// The suites. Each fills in its part of the validation, and fails only if the caller cancels or
// MuJoCo does. The tested model has gravity and a free body, and the suite's `seconds` is set.
#ifndef ATREST_VALIDATION_SUITES_H_
#define ATREST_VALIDATION_SUITES_H_

#include "validation/tested_model.h"

bool settle_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error);
bool drop_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error);
bool slide_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error);
bool step_suite(Arena* arena, const TestedModel* tested, Validation* validation, Error* error);

/// One body alone with the support.
typedef struct {
  const TestedModel* tested;
  int body;  ///< among the tested model's free bodies
  double seconds;
  /// It starts where the model has it, and may go where it will. Otherwise it is put over the
  /// middle of the support and kept there, as if the support had no end.
  bool in_place;
} Experiment;

void drop_body(Arena* arena, Arena* scratch, Experiment experiment, Case* result);
void slide_body(Arena* arena, Arena* scratch, Experiment experiment, Case* result);

/// The experiments with cubes. These make their own models.
bool reference_drop(Arena* arena, Validation* validation, Error* error);
bool reference_slide(Arena* arena, Validation* validation, Error* error);

#endif  // ATREST_VALIDATION_SUITES_H_
