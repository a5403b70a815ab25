// Feet: small hulls that bridge the clearance at each loaded contact.
//
// MuJoCo finds one sure contact per pair of geoms. Its further points between faces jump from step
// to step unless both are exactly flat, so every loaded point gets a geom of its own.
#ifndef ATREST_MJCF_EXPORT_FEET_H_
#define ATREST_MJCF_EXPORT_FEET_H_

#include "core/arena.h"
#include "scene/estimate.h"

typedef struct {
  int body;         ///< the body that it belongs to; never the support
  int host;         ///< the hull of that body that it stands out of
  Hull hull;        ///< in the body's frame; all but its tip is inside the host
  double height;    ///< m; how far it stands out
  bool on_support;  ///< it lands on the support, and not on a body
} Foot;

typedef LIST(Foot) Feet;

Feet feet_build(Arena* arena, const Estimate* estimate);

#endif  // ATREST_MJCF_EXPORT_FEET_H_
