// A smooth picture of some bodies, with shadows, from a camera that is placed to suit them.
#ifndef ATREST_REPORT_PORTRAIT_H_
#define ATREST_REPORT_PORTRAIT_H_

#include "report/render.h"

typedef struct {
  const bool* framed;  ///< per body: it is one of those that the picture is of
  const Affine*
      poses;  ///< per body. They are framed as they stand here, so two states can share a camera
  Vec3 direction;  ///< in which the camera looks
  bool is_wide;    ///< shows more of what is around them
} Framing;

/// A direction of sight where z is up, in radians: about z, and down from the horizon.
typedef struct {
  double heading, elevation;
} Bearing;

static inline Bearing bearing_of(Vec3 direction) {
  return (Bearing){atan2(direction.y, direction.x),
                   atan2(-direction.z, hypot(direction.x, direction.y))};
}

static inline Vec3 bearing_direction(Bearing bearing) {
  return vec3(cos(bearing.heading), sin(bearing.heading), -tan(bearing.elevation));
}

/// A geom of another body that would hide them, such as a bin's near wall, is drawn see-through.
Picture portrait_render(Arena* arena, Posed scene, Framing framing);

#endif  // ATREST_REPORT_PORTRAIT_H_
