#include "solver/decomposition/cuboid.h"

#include "solver/tuning.h"

static int nearest_face(Mat3 frame, Vec3 normal) {
  return nearest_side(mat_apply_transposed(frame, normal));
}

// The frame whose axes the normals follow best, from a start that two of them give.
static Mat3 find_frame(const Surface* surface, int count) {
  Mat3 frame = frame_around(surface->normals[0]);
  for (int i = 1; i < count; i++) {
    if (fabs(dot(surface->normals[i], frame.z)) > 0.5) continue;
    frame.x = normalize(reject(surface->normals[i], frame.z));
    frame.y = cross(frame.z, frame.x);
    break;
  }
  for (int pass = 0; pass < 4; pass++) {
    Mat3 sum = frame;
    for (int i = 0; i < count; i++) {
      int face = nearest_face(frame, surface->normals[i]);
      sum = mat_add(sum, outer(scale(surface->normals[i], face < 3 ? -1 : 1), unit_axis(face % 3)));
    }
    frame = nearest_rotation(sum);
  }
  return frame;
}

bool cuboid_build(Arena* arena, Mat3 frame, Box box, Hull* cuboid) {
  Vec3 corners[8];
  for (int k = 0; k < 8; k++) {
    corners[k] =
        mat_apply(frame, vec3(k & 1 ? box.high.x : box.low.x, k & 2 ? box.high.y : box.low.y,
                              k & 4 ? box.high.z : box.low.z));
  }
  return hull_build(arena, corners, 8, cuboid);
}

bool cuboid_fit(Arena* arena, const Surface* surface, Hull* cuboid) {
  const int count = imin(surface->sample_count, 2000);
  const Mat3 frame = find_frame(surface, count);
  double places[6] = {0};
  int counts[6] = {0}, askew = 0;
  for (int i = 0; i < count; i++) {
    int face = nearest_face(frame, surface->normals[i]);
    Vec3 axis = column(frame, face % 3);
    places[face] += (dot(surface->samples[i], axis) - places[face]) / ++counts[face];
    askew += fabs(dot(surface->normals[i], axis)) < cos(kCuboidSlope);
  }
  for (int k = 0; k < 3; k++) {
    if (!counts[k] || !counts[k + 3] ||
        places[k + 3] - places[k] < kLeastThickness * surface->units.clearance)
      return false;
  }
  Box box = {{places[0], places[1], places[2]}, {places[3], places[4], places[5]}};
  if (askew > count / 20 || !cuboid_build(arena, frame, box, cuboid)) return false;
  int off = 0;
  for (int i = 0; i < count; i++)
    off += fabs(hull_height(cuboid, surface->samples[i])) > kCuboidError * box_diagonal(box);
  return off <= count / 50;
}
