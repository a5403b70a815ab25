// One free body alone with the flat, fixed geom that the scene stands on.
#ifndef ATREST_VALIDATION_ISOLATED_H_
#define ATREST_VALIDATION_ISOLATED_H_

#include "validation/run.h"
#include "validation/suites.h"

typedef struct {
  Run run;
  const FreeBody* body;
  bool in_place;
  int support;
  Affine top;    ///< the middle of the support's top face, with z along its normal
  Vec3 shifted;  ///< how far the body was moved back, in all, to keep it over the middle
} Isolated;

/// The geom on which the body is tried, or -1. `top` is as above.
int isolated_support(const TestedModel* tested, const FreeBody* body, Affine* top);

/// Starts the body at rest, turned as in the scene, with its lowest point `height` above the
/// support. If that cannot be done it is false, and `answer` says why.
bool isolated_start(Arena* arena, Arena* scratch, Experiment experiment, double height,
                    Isolated* alone, Check* answer);

/// Takes one sampling step; false once the run has broken down.
bool isolated_advance(Isolated* alone);

/// The height of the body's lowest point above the support.
double isolated_clearance(const Isolated* alone);

/// Whether all of the body is below the support's top.
bool isolated_is_under(const Isolated* alone);

/// The failure of a body that has gone through the support.
Check isolated_tunnelled(Arena* arena, const Isolated* alone, double time, bool touched);

/// Runs an experiment on each free body, and concludes the suite.
bool isolated_suite(Arena* arena, const TestedModel* tested, Suite suite,
                    void (*experiment)(Arena*, Arena*, Experiment, Case*), SuiteResult* result,
                    Error* error);

#endif  // ATREST_VALIDATION_ISOLATED_H_
