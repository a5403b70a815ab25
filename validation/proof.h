// Proving why a model fails. A cause is named only once a remedy for it has worked on a copy.
#ifndef ATREST_VALIDATION_PROOF_H_
#define ATREST_VALIDATION_PROOF_H_

#include "validation/tested_model.h"

/// Takes the failures of a validation in turn, each on the copy that has the earlier remedies. It
/// fills in the validation's `proof`, and adds each cause to the checks that it explains. `tested`
/// is that of the subject. Fails only if the caller cancels, or MuJoCo does.
bool prove_causes(Arena* arena, Subject subject, const TestedModel* tested, Validation* validation,
                  Error* error);

#endif  // ATREST_VALIDATION_PROOF_H_
