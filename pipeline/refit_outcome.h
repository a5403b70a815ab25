// What a refit has kept and changed, once its estimate stands.
#ifndef ATREST_PIPELINE_REFIT_OUTCOME_H_
#define ATREST_PIPELINE_REFIT_OUTCOME_H_

#include "mjcf_export/visual.h"
#include "pipeline/refit.h"

/// `estimate` is of the refit's observation.
Changes* refit_changes(Arena* arena, const Refit* refit, const Estimate* estimate);

/// The refit's own, and those of what it has kept without good evidence.
TextList refit_warnings(Arena* arena, const Refit* refit, const Observation* observation,
                        const Estimate* estimate);

/// Per object, how it looked before.
const EarlierLook* refit_looks(Arena* arena, const Refit* refit, const Estimate* estimate);

#endif  // ATREST_PIPELINE_REFIT_OUTCOME_H_
