// What a trial's runs mean for each object: its outcome, and its status and reason in the report.
#ifndef ATREST_PIPELINE_VERDICT_H_
#define ATREST_PIPELINE_VERDICT_H_

#include "pipeline/island_runs.h"

/// Adds one island to the trial's verdict, outcomes, objects, poses and warnings. Returns whether
/// its free bodies rest, which they may do although a held object or a static misfit fails the
/// scene.
bool verdict_on_island(Arena* arena, const TrialRuns* runs, bool skips_nudges, Trial* trial);

#endif  // ATREST_PIPELINE_VERDICT_H_
