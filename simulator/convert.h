// Between our vectors and MuJoCo's arrays.
#ifndef ATREST_SIMULATOR_CONVERT_H_
#define ATREST_SIMULATOR_CONVERT_H_

#include <stddef.h>

#include "geometry/vec.h"

/// Row `index` of one of MuJoCo's tables with `width` columns.
#define ROW(table, index, width) ((table) + (ptrdiff_t)(index) * (width))

static inline Vec3 load_vec(const double from[3]) {
  return vec3(from[0], from[1], from[2]);
}

static inline void store_vec(double to[3], Vec3 v) {
  to[0] = v.x;
  to[1] = v.y;
  to[2] = v.z;
}

static inline Affine load_pose(const double position[3], const double quat[4]) {
  return (Affine){rotation_from_quat((Quat){quat[0], quat[1], quat[2], quat[3]}),
                  load_vec(position)};
}

static inline void store_pose(double position[3], double quat[4], Affine pose) {
  Quat q = quat_from_rotation(pose.linear);
  store_vec(position, pose.offset);
  quat[0] = q.w;
  store_vec(quat + 1, vec3(q.x, q.y, q.z));
}

#endif  // ATREST_SIMULATOR_CONVERT_H_
