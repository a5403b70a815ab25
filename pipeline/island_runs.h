// One island's runs in MuJoCo: it settles, and the settled model then runs as it stands and under
// the other conditions.
#ifndef ATREST_PIPELINE_ISLAND_RUNS_H_
#define ATREST_PIPELINE_ISLAND_RUNS_H_

#include "pipeline/islands.h"
#include "pipeline/trial.h"

/// A pile of more objects than this is not nudged. In a pile of 50, MuJoCo takes several times as
/// long for the nudges as the whole fit does.
enum { LARGEST_NUDGED_PILE = 16 };

struct TrialRuns {
  ObjectIsland island;
  const Host* host;        ///< may be NULL
  bool lacks_scenery;      ///< the host's own geoms must carry the objects
  bool is_from_flags;      ///< as in the Frames
  bool tests_margin;       ///< the other conditions are run too
  double drop;             ///< m; how much farther bodies may settle since some have no feet
  const char* xml;         ///< the model, unless there is a host
  CompiledModel compiled;  ///< its `body_ids` are in the order of the island's objects

  TestedModel tested;  ///< starts where the last run did
  Settled settling;    ///< from the estimate
  double sinking;      ///< as in the Trial
  bool is_checked;     ///< no body left in that run, so a second one started where it ended
  Settled last;        ///< the second run, or else the first
  /// Per free body; NULL for what was not run.
  const Failures *margin, *small_solver, *nudged;
  Counts most;  ///< in all of the runs
};

/// Fills in `tested` and all below it. `trial` gives the limits and the horizon.
bool island_run(Arena* arena, const Trial* trial, TrialOptions options, TrialRuns* runs,
                Error* error);

/// The pose in which a body ended one of the runs, in the scene's own frame.
static inline Affine pose_after(const TrialRuns* runs, const Settled* run, int body) {
  return runs->host ? compose(affine_inverse(runs->host->pose), run->after[body])
                    : run->after[body];
}

#endif  // ATREST_PIPELINE_ISLAND_RUNS_H_
