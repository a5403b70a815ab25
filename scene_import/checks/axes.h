// The axes that other programs give a camera.
#ifndef ATREST_SCENE_IMPORT_CHECKS_AXES_H_
#define ATREST_SCENE_IMPORT_CHECKS_AXES_H_

#include "geometry/vec.h"

typedef struct {
  Mat3 ours;         ///< its columns are our x, y and z in those axes
  const char* name;  ///< follows "has"
  const char* fix;   ///< what to do with the columns of a camera's pose
} CameraAxes;

static const CameraAxes kCameraAxes[] = {
    {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
     "OpenGL's axes, as in MuJoCo and Blender",
     "negate its second and third columns"},
    {{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}},
     "x forward and z up, as a ROS link has",
     "use the camera's optical frame"},
    {{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
     "x left and y up, as in PyTorch3D",
     "negate its first two columns"},
};
enum { CAMERA_AXES = sizeof kCameraAxes / sizeof *kCameraAxes };

/// The rotation that was meant, if its quaternion was stored with w last and read with w first; or,
/// with `was_first`, the other way round.
static inline Mat3 reorder_quaternion(Mat3 rotation, bool was_first) {
  const Quat q = quat_from_rotation(rotation);
  return rotation_from_quat(was_first ? (Quat){q.x, q.y, q.z, q.w} : (Quat){q.z, q.w, q.x, q.y});
}

#endif  // ATREST_SCENE_IMPORT_CHECKS_AXES_H_
