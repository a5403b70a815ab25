#include "geometry/primitive.h"

// Corners around the axis, and rings of them from a round end's equator to its pole.
enum { SECTORS = 24, RINGS = 6 };

const char* primitive_name(PrimitiveKind kind) {
  static const char* const kNames[PRIMITIVE_KINDS] = {"mesh", "box", "cylinder", "sphere",
                                                      "capsule"};
  return kNames[kind];
}

// `beyond` holds how far a point lies past each of three faces at right angles, whose normals are
// the columns of `normals`.
static double height_at_corner(Vec3 beyond, Mat3 normals, Vec3* normal) {
  const Vec3 outside = {greater(beyond.x, 0), greater(beyond.y, 0), greater(beyond.z, 0)};
  if (norm2(outside) > 0) {
    *normal = normalize(mat_apply(normals, outside));
    return norm(outside);
  }
  const int face = beyond.x >= greater(beyond.y, beyond.z) ? 0 : beyond.y >= beyond.z ? 1 : 2;
  *normal = column(normals, face);
  return component(beyond, face);
}

static Vec3 direction_or_x(Vec3 v) {
  return norm2(v) > 0 ? normalize(v) : unit_axis(0);
}

static double own_height(PrimitiveKind kind, Vec3 half, Vec3 p, Vec3* normal) {
  const Vec3 end = {0, 0, copysign(1, p.z)};
  if (kind == PRIMITIVE_BOX) {
    return height_at_corner(sub(vec3(fabs(p.x), fabs(p.y), fabs(p.z)), half),
                            (Mat3){{copysign(1, p.x), 0, 0}, {0, copysign(1, p.y), 0}, end},
                            normal);
  }
  if (kind == PRIMITIVE_CYLINDER) {
    const Vec3 outward = {p.x, p.y, 0};
    return height_at_corner(vec3(norm(outward) - half.x, -INFINITY, fabs(p.z) - half.z),
                            (Mat3){direction_or_x(outward), {0, 0, 0}, end}, normal);
  }
  p.z -= clamp(p.z, -half.z, half.z);
  *normal = direction_or_x(p);
  return norm(p) - half.x;
}

double primitive_height(const Primitive* primitive, Vec3 p, Vec3* normal) {
  const Affine frame = primitive->frame;
  Vec3 own;
  const double height = own_height(primitive->kind, primitive->half_size,
                                   mat_apply_transposed(frame.linear, sub(p, frame.offset)), &own);
  if (normal) *normal = mat_apply(frame.linear, own);
  return height;
}

Vec3 primitive_farthest(const Primitive* primitive, Vec3 direction) {
  const Vec3 half = primitive->half_size,
             own = mat_apply_transposed(primitive->frame.linear, direction);
  const Vec3 aside =
      primitive->kind == PRIMITIVE_BOX ? vec3(copysign(half.x, own.x), copysign(half.y, own.y), 0)
      : primitive->kind == PRIMITIVE_CYLINDER ? scale(direction_or_x(vec3(own.x, own.y, 0)), half.x)
                                              : scale(own, half.x);
  return transform(primitive->frame, add(aside, vec3(0, 0, copysign(half.z, own.z))));
}

typedef LIST(Vec3) Corners;

static void add_ring(Arena* arena, int count, double radius, double z, Corners* corners) {
  for (int i = 0; i < 2 * count; i++) {
    const double angle = 2 * M_PI * (i % count + 0.5) / count;
    PUSH(arena, *corners, vec3(radius * cos(angle), radius * sin(angle), i < count ? z : -z));
  }
}

// Of a round primitive, in its own frame. The rings of a round end lie between the equator and the
// pole, so that a face lies at each.
static Corners round_corners(Arena* arena, PrimitiveKind kind, Vec3 half) {
  // The middle of a face lies below its corners by this factor in each of two directions.
  const double widening = 1 / cos(M_PI / SECTORS);
  Corners corners = {0};
  if (kind == PRIMITIVE_CYLINDER) {
    add_ring(arena, SECTORS, widening * half.x, half.z, &corners);
    return corners;
  }
  const double radius = square(widening) * half.x;
  for (int ring = 0; ring < RINGS; ring++) {
    const double latitude = (ring + 0.5) * M_PI / 2 / RINGS;
    // Near the pole, fewer corners lie as close together.
    const int count = ring < RINGS - 2 ? SECTORS : SECTORS >> (ring - RINGS + 3);
    add_ring(arena, count, radius * cos(latitude), half.z + radius * sin(latitude), &corners);
  }
  return corners;
}

Primitive primitive_swept(const Primitive* primitive, Vec3 move) {
  Primitive swept = *primitive;
  swept.frame.offset = add_scaled(swept.frame.offset, move, 0.5);
  const Vec3 half = scale(mat_apply_transposed(swept.frame.linear, move), 0.5);
  Vec3 gain = {fabs(half.x), fabs(half.y), fabs(half.z)};
  if (swept.kind != PRIMITIVE_BOX) gain.x = gain.y = hypot(half.x, half.y);
  if (swept.kind == PRIMITIVE_SPHERE) gain = vec3(norm(half), norm(half), 0);
  swept.half_size = add(swept.half_size, gain);
  return swept;
}

bool hull_of_primitive(Arena* arena, const Primitive* primitive, Hull* hull) {
  const Vec3 half = primitive->half_size;
  const bool is_box = primitive->kind == PRIMITIVE_BOX;
  if (!(half.x > 0 && half.y > 0 && half.z >= 0 && isfinite(norm2(half)))) return false;
  Hull own = {0};
  if (is_box) {
    own = hull_of_box(arena, (Box){neg(half), half});
  } else {
    const Corners corners = round_corners(arena, primitive->kind, half);
    (void)hull_build(arena, corners.items, corners.count, &own);
  }
  if (own.face_count < 4) return false;
  *hull = hull_transform(arena, &own, primitive->frame);
  hull->primitive = COPY(arena, Primitive, primitive, 1);
  return true;
}

bool hull_fills_its_box(const Hull* hull) {
  // A vertex is a corner if it lies within this share of the box's diagonal of one.
  static const double kCornerTolerance = 1e-9;
  const Vec3 half_size = scale(sub(hull->box.high, hull->box.low), 0.5);
  int corners = 0;
  for (int i = 0; i < hull->vertex_count; i++) {
    const Vec3 p = sub(hull->vertices[i], box_center(hull->box));
    corners += distance(vec3(fabs(p.x), fabs(p.y), fabs(p.z)), half_size) <=
               kCornerTolerance * box_diagonal(hull->box);
  }
  return corners == 8;
}
