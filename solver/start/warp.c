#include "solver/start/warp.h"

#include "solver/tuning.h"

static Vec3 vector_at(const double* values, int first) {
  return vec3(values[first], values[first + 1], values[first + 2]);
}

static void store(double* values, int first, Vec3 v) {
  for (int k = 0; k < 3; k++) values[first + k] = component(v, k);
}

Warp warp_create(const Vec3* points, int count) {
  Warp warp = {
      .center = principal_frame(points, count).offset, .turn = mat_identity(), .height = 1};
  count = imin(count, 500);
  double gap2 = 0, radius2 = 0;
  for (int i = 0; i < count; i++) radius2 = greater(radius2, distance2(points[i], warp.center));
  for (int b = 0; b < WARP_BUMPS; b++) {  // each as far as can be from those before it
    gap2 = -1;
    for (int i = 0; i < count; i++) {
      double nearest2 = b ? INFINITY : distance2(points[i], warp.center);
      for (int other = 0; other < b; other++)
        nearest2 = lesser(nearest2, distance2(points[i], warp.bumps[other]));
      if (nearest2 <= gap2) continue;
      gap2 = nearest2;
      warp.bumps[b] = points[i];
    }
  }
  warp.width = greater(greater(sqrt(gap2), kBumpWidth * sqrt(radius2)), 1e-6);

  double heights[WARP_BUMPS], power = 0;
  for (int b = 0; b < WARP_BUMPS; b++) {
    warp_bumps(&warp, warp.bumps[b], heights);
    for (int k = 0; k < WARP_BUMPS; k++) power += square(heights[k]) / WARP_BUMPS;
  }
  warp.height = 1 / sqrt(power);
  return warp;
}

void warp_bumps(const Warp* warp, Vec3 p, double heights[WARP_BUMPS]) {
  // (1 − x/8)⁸ is close to e⁻ˣ, and much faster.
  double rate = 1 / (16 * square(warp->width));
  for (int b = 0; b < WARP_BUMPS; b++) {
    heights[b] =
        warp->height * square(square(square(greater(0, 1 - rate * distance2(p, warp->bumps[b])))));
  }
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

Vec3 warp_bend(const Warp* warp, const double heights[WARP_BUMPS]) {
  Vec3 bend = {0};
  for (int b = 0; b < WARP_BUMPS; b++)
    bend = add_scaled(bend, vector_at(warp->parameters, WARP_AFFINE + 3 * b), heights[b]);
  return mat_apply(warp->turn, bend);
}

Vec3 warp_apply(const Warp* warp, Vec3 p) {
  double heights[WARP_BUMPS];
  warp_bumps(warp, p, heights);
  return add(transform(warp_affine(warp), p), warp_bend(warp, heights));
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

void warp_derivatives(const Warp* warp, Vec3 p, Vec3 image, const double* heights, Vec3 direction,
                      double row[WARP_BENT]) {
  Vec3 m = mat_apply_transposed(warp->turn, direction), q = sub(p, warp->center);
  store(row, 0, cross(sub(image, add(warp->center, vector_at(warp->parameters, 3))), direction));
  store(row, 3, direction);
  row[WARP_RIGID] = dot(m, q);
  store(row, WARP_SIMILAR, vec3(m.x * q.x, m.y * q.y, m.z * q.z));
  store(row, WARP_SIMILAR + 3,
        vec3(m.x * q.y + m.y * q.x, m.x * q.z + m.z * q.x, m.y * q.z + m.z * q.y));
  for (int b = 0; b < WARP_BUMPS && heights; b++)
    store(row, WARP_AFFINE + 3 * b, scale(m, heights[b]));
}

void warp_step(Warp* warp, const double* step, int count) {
  warp->turn = mat_mul(rotation_from_vector(vector_at(step, 0)), warp->turn);
  for (int i = 3; i < count; i++) warp->parameters[i] += step[i];
}
