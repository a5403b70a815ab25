// Testing an edited model again: only the runs that decide the verdict, and no figures.
#ifndef ATREST_VALIDATION_RETEST_H_
#define ATREST_VALIDATION_RETEST_H_

#include "validation/tested_model.h"

/// Per suite, a check for each free body and then one for the scene. A suite that was not run has
/// none.
typedef struct {
  Check* checks[SUITE_COUNT];
  double* drifts;  ///< per free body, in the longest run of the whole scene; NULL without one
  double seconds;  ///< of that run
} Verdicts;

/// Those of a validation. Only the step suite, which keeps no check for each body, is run again.
Verdicts verdicts_of(Arena* arena, const TestedModel* tested, const Validation* validation);

/// A quick test in one suite. The whole scene runs briefly, and its drift is forecast. In a drop or
/// a slide, only the bodies that are `chosen` are run. `seconds` is when the failure showed.
Verdicts retest_briefly(Arena* arena, const TestedModel* tested, Suite suite, const bool* chosen,
                        double seconds);

/// Adds the full test in one suite to `verdicts`. With `stops_at_fault`, a run of the whole scene
/// ends once any body has clearly left its place. Fails only if the caller cancels.
bool retest(Arena* arena, const TestedModel* tested, Suite suite, bool stops_at_fault,
            Verdicts* verdicts, Error* error);

#endif  // ATREST_VALIDATION_RETEST_H_
