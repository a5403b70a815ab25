// Whether one body rests, and if it does not, why.
#ifndef ATREST_PIPELINE_VERDICT_H_
#define ATREST_PIPELINE_VERDICT_H_

#include "pipeline/trial.h"

/// The measurements of one of the estimate's bodies; NULL if it is static.
const SettledBody* simulation_body(const Simulation* run, int body);

typedef struct {
  ObjectReport report;  ///< with the pose as estimated
  bool passes;          ///< it is static, or was shown to rest
  bool moved;           ///< MuJoCo found fault with it, whatever the solver says
} Verdict;

/// `settling` ran from the estimate, and `check` from where that ended. `check` is NULL if the
/// scene had already failed.
Verdict verdict_for(Arena* arena, const SceneParts* scene, int body, const Simulation* settling,
                    const Simulation* check);

#endif  // ATREST_PIPELINE_VERDICT_H_
