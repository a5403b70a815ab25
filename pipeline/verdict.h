// What a trial's runs mean for each object: its outcome, and its status and reason in the report.
#ifndef ATREST_PIPELINE_VERDICT_H_
#define ATREST_PIPELINE_VERDICT_H_

#include "pipeline/trial.h"

/// The runs under the plain condition.
typedef struct {
  const Host* host;    ///< may be NULL
  bool lacks_scenery;  ///< the host's own geoms must carry the objects
  bool is_from_flags;  ///< as in the Frames
  TestedModel tested;  ///< starts where the last run did
  Settled settling;    ///< from the estimate
  double drop;         ///< m; how much farther bodies may go in that run since some have no feet
  bool is_checked;     ///< no body left in that run, so a second one started where it ended
  Settled last;        ///< the second run, or else the first
  Counts most;         ///< in these runs, and in those under other conditions
} TrialRuns;

/// The pose in which a body ended one of the runs, in the scene's own frame.
static inline Affine pose_after(const TrialRuns* runs, const Settled* run, int body) {
  return runs->host ? compose(affine_inverse(runs->host->pose), run->after[body])
                    : run->after[body];
}

/// Fills in the trial's verdict, outcomes, objects, `after`, `seconds` and warnings. Returns
/// whether the free bodies rest, which they may do although a held object or a static misfit
/// fails the scene.
bool verdict_on_rest(Arena* arena, const TrialRuns* runs, Trial* trial);

/// Marks the objects of a scene at rest that lack a margin, and warns of each. `failed` is the
/// result of settle_under.
void verdict_on_margin(Arena* arena, const TrialRuns* runs, const Failures* failed, Trial* trial);

/// The same for the objects that have their margin, but collapse. `failed` is the result of
/// settle_nudged.
void verdict_on_nudges(Arena* arena, const TrialRuns* runs, const Failures* failed, Trial* trial);

/// Warns of the objects that fail under CONDITION_SMALL_SOLVER. Seating cannot help them, so their
/// outcomes stay.
void verdict_on_small_solver(Arena* arena, const TrialRuns* runs, const Failures* failed,
                             Trial* trial);

#endif  // ATREST_PIPELINE_VERDICT_H_
