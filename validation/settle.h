// The settle test: let any model run from its initial state, and measure how its free bodies move.
#ifndef ATREST_VALIDATION_SETTLE_H_
#define ATREST_VALIDATION_SETTLE_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "core/error.h"
#include "core/progress.h"
#include "validation/creep.h"

typedef struct {
  double seconds;       ///< how long to run
  double most_seconds;  ///< the run doubles, up to this, while a body's forecast is in doubt
  double calm;     ///< m; the run ends after a quarter of `seconds` if no body has moved this far
  double horizon;  ///< s; the time that creep is carried on to
  double drift_limit;  ///< m; the forecast that separates rest from motion
  double fall;         ///< m; the run stops once a body has moved this far; INFINITY for never
  Vec3 tilt;           ///< rotation vector that turns gravity
  Progress progress;
} SettleOptions;

SettleOptions settle_default_options(void);

typedef struct {
  int body;         ///< its id in the model
  Affine pose;      ///< at the end
  double drift;     ///< m; the farthest that any of its vertices moved
  double rotation;  ///< radians; the most that it turned
  Creep creep;
  double forecast;       ///< m; its drift, plus its creep carried on to the horizon
  double penetration;    ///< m; the depth of its deepest contact
  int deepest_geoms[2];  ///< of that contact, its own first; -1 for none or for a flex
  int* carriers;         ///< ids of the bodies that it rests on; 0 is the world
  int carrier_count;
} SettledBody;

typedef struct {
  SettledBody* bodies;  ///< each body with a free joint, in the model's order
  int body_count;
  double seconds;       ///< simulated
  bool fell;            ///< the run stopped early, so it says little about the bodies that stayed
  const char* warning;  ///< MuJoCo's, or NULL. It stops the run, since a diverged state is reset.
} Settled;

/// Fails only if MuJoCo raises an error or the caller cancels. The model is not changed.
bool settle_run(Arena* arena, const mjModel* model, SettleOptions options, Settled* result,
                Error* error);

#endif  // ATREST_VALIDATION_SETTLE_H_
