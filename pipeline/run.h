// The state of one fit, which its steps share.
#ifndef ATREST_PIPELINE_RUN_H_
#define ATREST_PIPELINE_RUN_H_

#include "pipeline/library/library.h"
#include "pipeline/pipeline.h"
#include "pipeline/refit.h"
#include "pipeline/variants.h"

typedef struct {
  Arena* arena;
  const Job* job;
  const AtrestOptions* options;  ///< the job's
  Progress progress;
  Stopwatch stopwatch;
  Arena* warning_arena;  ///< of its own, since a stage may rewind the main one
  TextList warnings;
  Frames frames;
  Library* library;      ///< may be NULL
  const Stored* stored;  ///< the earlier result of a refit; otherwise NULL, as is `refit`
  Refit* refit;
  Observation* observation;
  int attempts;
  Variants variants;
} Pipeline;

/// Tells the caller and the report, unless they know already. `context` is the Pipeline.
void run_warn(void* context, const char* message);

ContactProfile run_contact_profile(const Pipeline* run);
TrialOptions run_trial_options(const Pipeline* run);

#endif  // ATREST_PIPELINE_RUN_H_
