// Keeping the host's own points out of what perception sees.
#ifndef ATREST_PIPELINE_HOST_OWN_POINTS_H_
#define ATREST_PIPELINE_HOST_OWN_POINTS_H_

#include "pipeline/host/host.h"
#include "scene/frames.h"

/// Where the cameras' world is believed to lie in the host's frame.
typedef struct {
  Affine world_to_host;
  double doubt;  ///< radians by which the cameras may be turned from that
} Calibration;

/// Labels as ignored each pixel of the background that shows the robot or another of the host's
/// things, and takes it out of the background's cloud. The host's floor, table and walls stay.
/// `frames` gets its own copy of what changes, in `arena`. Returns whether anything did.
bool ignore_own_points(Arena* arena, const Host* host, Calibration calibration, int threads,
                       Frames* frames);

#endif  // ATREST_PIPELINE_HOST_OWN_POINTS_H_
