// Feet: small hulls that bridge the clearance at each loaded contact.
//
// MuJoCo finds one sure contact per pair of geoms. Its further points between faces jump from step
// to step unless both are exactly flat, so every loaded point gets a geom of its own.
#ifndef ATREST_MJCF_EXPORT_FEET_H_
#define ATREST_MJCF_EXPORT_FEET_H_

#include "core/arena.h"
#include "geometry/primitive.h"
#include "scene/estimate.h"

/// No foot stands out of its hull by more than this many clearances. The solver's widest loaded gap
/// is 2.25.
static const double kTallestFoot = 2.5;

typedef struct {
  int body;         ///< the body that it belongs to; never scenery
  int host;         ///< the hull of that body that it stands out of
  Hull hull;        ///< in the body's frame; all but its tip is inside the host
  Primitive ball;   ///< in the model's frame; its kind is PRIMITIVE_NONE unless the foot is a ball
  double height;    ///< m; how far it stands out
  bool on_scenery;  ///< it lands on scenery, and not on an object
} Foot;

typedef LIST(Foot) Feet;

/// Each tip reaches `press` clearances into the hull that it lands on. A light body's pointed feet
/// are balls. A contact among boxes, capsules and spheres gets none if each of its bodies is bare
/// or static.
Feet feet_build(Arena* arena, const Estimate* estimate, double press, int threads);

#endif  // ATREST_MJCF_EXPORT_FEET_H_
