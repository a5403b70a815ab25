// One simulation of a tested model, sample by sample.
#ifndef ATREST_VALIDATION_RUN_H_
#define ATREST_VALIDATION_RUN_H_

#include "validation/capacity.h"
#include "validation/near_pairs.h"

/// Between calls, all that MuJoCo derives from the state is up to date, unless the run broke down.
typedef struct {
  const TestedModel* tested;
  mjModel model;  ///< the tested model's, to be changed before run_start
  mjData* data;
  NearPairs* near;  ///< NULL unless run_own_scene was called
  Arena* quick;     ///< for quick_forward.h, if that takes the place of mj_forward
  int substeps;
  int updates;          ///< steps so far
  Counts most;          ///< in any of them
  bool touched;         ///< there was a contact in some step of the last sample
  char breakdown[256];  ///< MuJoCo's warning or error; empty while all is well
  int culprit;          ///< the body that the warning points to, or -1
} Run;

void run_prepare(Run* run, const TestedModel* tested);

/// Speeds up the run of a model that is as atrest writes one. It must follow any change to the
/// model. `is_stirred` tells that the bodies will slide and fall.
void run_own_scene(Arena* arena, Run* run, bool is_stirred);

// Each of these is false once the run has broken down.

bool run_start(Arena* arena, Run* run);
/// Must be called after the state was changed by hand.
bool run_refresh(Run* run);
/// Takes `substeps` steps.
bool run_advance(Run* run);

double run_time(const Run* run);

/// The failure of a run that broke down, under the given name.
Check run_failure(Arena* arena, const Run* run, const char* name);

typedef struct {
  Vec3 center, velocity;  ///< of the centre of mass
  Vec3 spin;
  double kinetic_energy, potential_energy;
} Motion;

Motion run_motion(const Run* run, const FreeBody* body);

/// The size of the net force and torque on a body, in its weights; NAN without gravity.
double run_residual(const Run* run, const FreeBody* body);

#endif  // ATREST_VALIDATION_RUN_H_
