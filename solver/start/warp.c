#include "solver/start/warp.h"

#include "core/kernel.h"
#include "geometry/lanes.h"
#include "solver/tuning.h"

static inline Vec3 vector_at(const double* values, int first) {
  return vec3(values[first], values[first + 1], values[first + 2]);
}

static inline void store(double* values, int first, Vec3 v) {
  for (int k = 0; k < 3; k++) values[first + k] = component(v, k);
}

Warp warp_without_bumps(const Vec3* points, int count) {
  Vec3 sum = {0};
  for (int i = 0; i < count; i++) sum = add(sum, points[i]);
  return (Warp){.center = scale(sum, 1.0 / imax(count, 1)), .turn = mat_identity(), .width = 1};
}

static inline Vec3 bump_center(const Warp* warp, int b) {
  return vec3(warp->bumps[0][b], warp->bumps[1][b], warp->bumps[2][b]);
}

Warp warp_create(const Vec3* points, int count) {
  enum { CANDIDATES = 500 };
  Warp warp = warp_without_bumps(points, count);
  count = imin(count, CANDIDATES);
  double gaps2[CANDIDATES], gap2 = 0, radius2 = 0;
  for (int i = 0; i < count; i++) {
    gaps2[i] = distance2(points[i], warp.center);
    radius2 = greater(radius2, gaps2[i]);
  }
  for (int b = 0; b < WARP_BUMPS && count > 0; b++) {  // each as far as can be from those before it
    int best = 0;
    for (int i = 1; i < count; i++)
      if (gaps2[i] > gaps2[best]) best = i;
    gap2 = gaps2[best];
    for (int k = 0; k < 3; k++) warp.bumps[k][b] = component(points[best], k);
    for (int i = 0; i < count; i++)
      gaps2[i] = lesser(b ? gaps2[i] : INFINITY, distance2(points[i], points[best]));
  }
  warp.width = greater(greater(sqrt(gap2), kBumpWidth * sqrt(radius2)), 1e-6);

  double heights[WARP_BUMPS], power = 0;
  warp.height = 1;
  for (int b = 0; b < WARP_BUMPS; b++) {
    warp_bumps(&warp, bump_center(&warp, b), heights);
    for (int k = 0; k < WARP_BUMPS; k++) power += square(heights[k]) / WARP_BUMPS;
  }
  warp.height = 1 / sqrt(power);
  return warp;
}

// A bump is this to the eighth power: (1 − x/8)⁸ is close to e⁻ˣ, and much faster.
static inline double bump_root(const Warp* warp, int b, Vec3 p) {
  return greater(0, 1 - 1 / (16 * square(warp->width)) * distance2(p, bump_center(warp, b)));
}

VECTOR_KERNEL void warp_bumps(const Warp* restrict warp, Vec3 p, double heights[WARP_BUMPS]) {
  for (int b = 0; b < WARP_BUMPS; b++)
    heights[b] = warp->height * square(square(square(bump_root(warp, b, p))));
}

bool warp_is_rigid(const Warp* warp) {
  for (int i = WARP_RIGID; i < WARP_BENT; i++)
    if (warp->parameters[i] != 0) return false;
  return true;
}

Affine warp_affine(const Warp* warp) {
  const double* s = &warp->parameters[WARP_SIMILAR];
  double size = 1 + warp->parameters[WARP_RIGID];
  Mat3 stretch = {{size + s[0], s[3], s[4]}, {s[3], size + s[1], s[5]}, {s[4], s[5], size + s[2]}};
  Mat3 linear = mat_mul(warp->turn, stretch);
  return (Affine){linear, sub(add(warp->center, vector_at(warp->parameters, 3)),
                              mat_apply(linear, warp->center))};
}

LANE_FUNCTION Vec3 sum_of_bumps(const Warp* warp, const double heights[WARP_BUMPS]) {
  const Four *own = (const Four*)heights, *vectors = (const Four*)&warp->parameters[WARP_AFFINE];
  double sums[3];
  for (int k = 0; k < 3; k++) {
    Four sum = {0};
    for (int b = 0; b < WARP_BUMPS / 4; b++) sum += own[b] * *vectors++;
    sums[k] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
  }
  return mat_apply(warp->turn, vector_at(sums, 0));
}

VECTOR_KERNEL Vec3 warp_bend(const Warp* warp, const double heights[WARP_BUMPS]) {
  return sum_of_bumps(warp, heights);
}

Vec3 warp_apply(const Warp* warp, Vec3 p) {
  warp_points(warp, &p, NULL, 1);
  return p;
}

// The derivative of the bend at `p` along a direction.
LANE_FUNCTION Vec3 bend_along(const Warp* warp, Vec3 p, Vec3 direction) {
  double slopes[WARP_BUMPS];
  for (int b = 0; b < WARP_BUMPS; b++) {
    const double root = bump_root(warp, b, p);
    slopes[b] = -warp->height / square(warp->width) * square(square(root)) * square(root) * root *
                dot(sub(p, bump_center(warp, b)), direction);
  }
  return sum_of_bumps(warp, slopes);
}

VECTOR_KERNEL void warp_points(const Warp* warp, Vec3* points, Vec3* normals, int count) {
  const Affine map = warp_affine(warp);
  const bool is_bent = !warp_is_rigid(warp);
  for (int i = 0; i < count; i++) {
    const Vec3 p = points[i];
    points[i] = transform(map, p);
    if (!is_bent) {
      if (normals) normals[i] = mat_apply(map.linear, normals[i]);
      continue;
    }
    double heights[WARP_BUMPS];
    warp_bumps(warp, p, heights);
    points[i] = add(points[i], sum_of_bumps(warp, heights));
    if (!normals) continue;
    const Mat3 frame = frame_around(normals[i]);
    normals[i] =
        normalize(cross(add(mat_apply(map.linear, frame.x), bend_along(warp, p, frame.x)),
                        add(mat_apply(map.linear, frame.y), bend_along(warp, p, frame.y))));
  }
}

Affine warp_nearest_affine(const Warp* warp, const Vec3* points, int count) {
  // Across a flat set of points, the bend says nothing. This share of the bumps' width is added to
  // their spread, which leaves that direction alone.
  static const double kRidge = 0.05;
  const Vec3 middle = principal_frame(points, count).offset;
  Mat3 spread = mat_scale(mat_identity(), count * square(kRidge * warp->width)), response = {0};
  Vec3 shift = {0};
  for (int i = 0; i < count; i++) {
    double heights[WARP_BUMPS];
    warp_bumps(warp, points[i], heights);
    const Vec3 bend = warp_bend(warp, heights), arm = sub(points[i], middle);
    shift = add_scaled(shift, bend, 1.0 / count);
    spread = mat_add(spread, outer(arm, arm));
    response = mat_add(response, outer(bend, arm));
  }
  const Mat3 stretch = mat_mul(response, mat_inverse(spread));
  const Affine map = warp_affine(warp);
  return (Affine){mat_add(map.linear, stretch),
                  add(map.offset, sub(shift, mat_apply(stretch, middle)))};
}

VECTOR_KERNEL void warp_derivatives(const Warp* warp, Vec3 p, Vec3 image, const double* heights,
                                    Vec3 direction, double row[WARP_BENT]) {
  Vec3 m = mat_apply_transposed(warp->turn, direction), q = sub(p, warp->center);
  store(row, 0, cross(sub(image, add(warp->center, vector_at(warp->parameters, 3))), direction));
  store(row, 3, direction);
  row[WARP_RIGID] = dot(m, q);
  store(row, WARP_SIMILAR, vec3(m.x * q.x, m.y * q.y, m.z * q.z));
  store(row, WARP_SIMILAR + 3,
        vec3(m.x * q.y + m.y * q.x, m.x * q.z + m.z * q.x, m.y * q.z + m.z * q.y));
  for (int k = 0; k < 3 && heights; k++) {
    double* restrict own = &row[WARP_AFFINE + k * WARP_BUMPS];
    for (int b = 0; b < WARP_BUMPS; b++) own[b] = component(m, k) * heights[b];
  }
}

void warp_step(Warp* warp, const double* step, int count) {
  warp->turn = mat_mul(rotation_from_vector(vector_at(step, 0)), warp->turn);
  for (int i = 3; i < count; i++) warp->parameters[i] += step[i];
}
