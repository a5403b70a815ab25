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

Moments moments_transform(Moments moments, Affine map) {
  // ∫ (A p + t)(A p + t)ᵀ = A S Aᵀ + A f tᵀ + t (A f + V t)ᵀ, times the change of volume.
  const Vec3 turned = mat_apply(map.linear, moments.first),
             first = add_scaled(turned, map.offset, moments.volume);
  const Mat3 second = mat_add(mat_mul(map.linear, mat_mul(moments.second, transpose(map.linear))),
                              mat_add(outer(turned, map.offset), outer(map.offset, first)));
  return moments_add((Moments){0}, (Moments){moments.volume, first, second},
                     determinant(map.linear));
}

// The map from a solid whose centre is 0 and whose covariance is the identity to this one, without
// a turn. False if there is none.
static bool spread_map(Moments moments, Affine* map) {
  if (!(moments.volume > 0)) return false;
  const Vec3 center = moments_center(moments);
  Mat3 axes;
  const Vec3 variances = symmetric_eigen(
      mat_add(mat_scale(moments.second, 1 / moments.volume), outer(neg(center), center)), &axes);
  *map = (Affine){.offset = center};
  for (int k = 0; k < 3; k++) {
    if (!(component(variances, k) > 0)) return false;
    const Vec3 axis = column(axes, k);
    map->linear = mat_add(map->linear, mat_scale(outer(axis, axis), sqrt(component(variances, k))));
  }
  return true;
}

void moments_match(Moments* parts, int count, Moments whole) {
  Moments sum = {0};
  for (int i = 0; i < count; i++) sum = moments_add(sum, parts[i], 1);
  Affine from, to;
  if (!spread_map(sum, &from) || !spread_map(whole, &to)) return;
  const Affine map = compose(to, affine_inverse(from));
  const double factor = whole.volume / (sum.volume * determinant(map.linear));
  for (int i = 0; i < count; i++)
    parts[i] = moments_add((Moments){0}, moments_transform(parts[i], map), factor);
}

MassProperties mass_properties(const Moments* parts, const double* densities, int count) {
  Moments total = {0};
  for (int i = 0; i < count; i++) total = moments_add(total, parts[i], densities[i]);
  Vec3 center = moments_center(total);
  Mat3 spread = mat_add(total.second, outer(neg(total.first), center));
  Mat3 inertia = mat_add(mat_scale(mat_identity(), trace(spread)), mat_scale(spread, -1));
  return (MassProperties){total.volume, center, inertia};
}
