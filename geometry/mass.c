#include "geometry/mass.h"

Moments moments_add(Moments a, Moments b, double weight) {
  return (Moments){a.volume + weight * b.volume, add_scaled(a.first, b.first, weight),
                   mat_add(a.second, mat_scale(b.second, weight))};
}

Moments polygon_moments(const Vec3* corners, int count) {
  // A fan of signed tetrahedra with their tips at the origin.
  Moments total = {0};
  for (int i = 2; i < count; i++) {
    Vec3 a = corners[0], b = corners[i - 1], c = corners[i], sum = add(a, add(b, c));
    Mat3 products =
        mat_add(mat_add(outer(a, a), outer(b, b)), mat_add(outer(c, c), outer(sum, sum)));
    Moments per_volume = {1, scale(sum, 1.0 / 4), mat_scale(products, 1.0 / 20)};
    total = moments_add(total, per_volume, dot(a, cross(b, c)) / 6);
  }
  return total;
}

Moments hull_moments(const Hull* hull) {
  Moments total = {0};
  for (int i = 0; i < hull->face_count; i++) {
    const int* v = hull->faces[i].v;
    Vec3 corners[3] = {hull->vertices[v[0]], hull->vertices[v[1]], hull->vertices[v[2]]};
    total = moments_add(total, polygon_moments(corners, 3), 1);
  }
  return total;
}

MassProperties mass_properties(const Moments* parts, const double* densities, int count) {
  Moments total = {0};
  for (int i = 0; i < count; i++) total = moments_add(total, parts[i], densities[i]);
  Vec3 center = moments_center(total);
  Mat3 spread = mat_add(total.second, outer(neg(total.first), center));
  Mat3 inertia = mat_add(mat_scale(mat_identity(), trace(spread)), mat_scale(spread, -1));
  return (MassProperties){total.volume, center, inertia};
}
