// A small depth image of one brick on a table, for input that no manifest describes.
#ifndef ATREST_TESTS_HARNESS_SNAPSHOT_H_
#define ATREST_TESTS_HARNESS_SNAPSHOT_H_

#include <stdint.h>

#include "core/arena.h"
#include "geometry/camera.h"

/// Metres. It stands on z = 0, around the z axis.
static const Vec3 kSnapshotBrick = {0.1, 0.06, 0.04};

typedef struct {
  Camera camera;
  float* depth;
  uint16_t* mask;  ///< 1 on the brick
  Vec3* points;    ///< per pixel, in the camera's frame
} Snapshot;

Snapshot snapshot_take(Arena* arena);

#endif  // ATREST_TESTS_HARNESS_SNAPSHOT_H_
