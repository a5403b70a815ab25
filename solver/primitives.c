#include "solver/primitives.h"

#include "solver/tuning.h"

// The affine map that takes a hull's vertices from the frame of its first primitive to `places`.
// Those vertices have their mean at that frame's origin.
static Affine map_onto(const Body* body, int hull, const Vec3* places) {
  const int first = body->first_vertex[hull], end = body->first_vertex[hull + 1];
  const Vec3* own = body->origins[hull].vertices;
  Mat3 scatter = {0}, across = {0};
  Vec3 mean = {0};
  for (int v = first; v < end; v++) mean = add_scaled(mean, places[v], 1.0 / (end - first));
  for (int v = first; v < end; v++) {
    scatter = mat_add(scatter, outer(own[v - first], own[v - first]));
    across = mat_add(across, outer(sub(places[v], mean), own[v - first]));
  }
  return (Affine){mat_mul(across, mat_inverse(scatter)), mean};
}

Primitive primitive_now(const Body* body, int hull) {
  Primitive now = *body->origins[hull].primitive;
  const Affine map = map_onto(body, hull, body->vertices);
  Vec3 stretch = {norm(map.linear.x), norm(map.linear.y), norm(map.linear.z)};
  if (now.kind != PRIMITIVE_BOX) stretch.x = stretch.y = (stretch.x + stretch.y) / 2;
  now.frame = (Affine){nearest_rotation(map.linear), map.offset};
  now.half_size =
      vec3(stretch.x * now.half_size.x, stretch.y * now.half_size.y, stretch.z * now.half_size.z);
  return now;
}

// Holds the images of two directions at right angles.
static Row right_angle(Motion motion, Vec3 a, Vec3 b) {
  const Vec3 p = mat_apply(motion.body->map.linear, a), q = mat_apply(motion.body->map.linear, b);
  Row row = {.value = dot(p, q), .weight = 1 / square(kExactStrainSigma)};
  for (int k = 0; k < 3; k++)
    row_add(&row, motion.map + 1 + k, add(scale(q, component(a, k)), scale(p, component(b, k))));
  return row;
}

void primitive_terms(Arena* arena, Motion motion, Terms* terms) {
  const Body* body = motion.body;
  for (int h = 0; h < body->hull_count; h++) {
    const Primitive* primitive = body->origins[h].primitive;
    if (!primitive) continue;
    const Mat3 axes = map_onto(body, h, body->rest).linear;
    const int equal_pairs = primitive->kind == PRIMITIVE_BOX        ? 0
                            : primitive->kind == PRIMITIVE_CYLINDER ? 1
                                                                    : 2;
    for (int k = 0; k < 3; k++) {
      const Vec3 a = column(axes, k), b = column(axes, (k + 1) % 3);
      PUSH(arena, terms->rows, right_angle(motion, a, b));
      // Two axes are equally long if their diagonals are at right angles.
      if (k < equal_pairs) PUSH(arena, terms->rows, right_angle(motion, add(a, b), sub(a, b)));
    }
  }
}

bool body_has_primitive(const Body* body) {
  for (int h = 0; h < body->hull_count; h++)
    if (body->hulls[h].primitive) return true;
  return false;
}
