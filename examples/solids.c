#include "examples/solids.h"

// Sides of a round solid: few enough that a can lying on one withstands a tilt of the table.
enum { SIDES = 16 };
enum { MAX_RINGS = 5 };
// A bottle's shoulder and neck begin at these shares of its height; the neck's share of its radius.
static const double kShoulder = 0.6, kNeck = 0.75, kNeckRadius = 0.4;

typedef struct {
  double radius, z;
} Ring;

static Solid solid_allocate(Arena* arena, int hull_count) {
  return (Solid){.hulls = NEW(arena, Hull, hull_count),
                 .densities = NEW(arena, double, hull_count)};
}

static void add_part(Arena* arena, Solid* solid, const Vec3* points, int count) {
  solid->densities[solid->hull_count] = SOLID_DENSITY;
  solid->hull_count += hull_build(arena, points, count, &solid->hulls[solid->hull_count]);
}

static void add_block(Arena* arena, Solid* solid, Vec3 low, Vec3 high) {
  solid->densities[solid->hull_count] = SOLID_DENSITY;
  solid->hulls[solid->hull_count++] = hull_of_box(arena, (Box){low, high});
}

// The closed surface through `rings` loops of `sides` points each, with a fan at either end.
// `vertices` holds the loops, then the middles of the first and the last fan.
static Mesh loft(Arena* arena, Vec3* vertices, int rings, int sides) {
  int first = rings * sides, last = first + 1;
  Mesh mesh = {vertices, last + 1, NEW(arena, Triangle, 2 * rings * sides), 0};
  for (int s = 0; s < sides; s++) {
    int a = s, b = (s + 1) % sides;
    mesh.triangles[mesh.triangle_count++] = (Triangle){{first, b, a}};
    for (int r = 1; r < rings; r++, a += sides, b += sides) {
      mesh.triangles[mesh.triangle_count++] = (Triangle){{a, b, b + sides}};
      mesh.triangles[mesh.triangle_count++] = (Triangle){{a, b + sides, a + sides}};
    }
    mesh.triangles[mesh.triangle_count++] = (Triangle){{last, a, b}};
  }
  return mesh;
}

// `outline` is counter-clockwise, and all of it is in sight of `middle`.
static Mesh extrude(Arena* arena, const Vec3* outline, int count, Vec3 middle, double height) {
  Vec3* vertices = NEW(arena, Vec3, 2 * count + 2);
  Vec3 up = vec3(0, 0, height), *next = vertices;
  for (int i = 0; i < count; i++) *next++ = outline[i];
  for (int i = 0; i < count; i++) *next++ = add(outline[i], up);
  next[0] = middle;
  next[1] = add(middle, up);
  return loft(arena, vertices, 2, count);
}

static Vec3 ring_point(Ring ring, int side) {
  double angle = 2 * M_PI * (side % SIDES) / SIDES;
  return vec3(ring.radius * cos(angle), ring.radius * sin(angle), ring.z);
}

static Mesh revolve(Arena* arena, const Ring* rings, int count) {
  Vec3* vertices = NEW(arena, Vec3, count * SIDES + 2);
  Vec3* next = vertices;
  for (int i = 0; i < count * SIDES; i++) *next++ = ring_point(rings[i / SIDES], i);
  next[0] = vec3(0, 0, rings[0].z);
  next[1] = vec3(0, 0, rings[count - 1].z);
  return loft(arena, vertices, count, SIDES);
}

static void add_round_part(Arena* arena, Solid* solid, const Ring* rings, int count) {
  Vec3 points[MAX_RINGS * SIDES];
  for (int i = 0; i < count * SIDES; i++) points[i] = ring_point(rings[i / SIDES], i);
  add_part(arena, solid, points, count * SIDES);
}

Solid solid_box(Arena* arena, Vec3 size) {
  double x = size.x / 2, y = size.y / 2;
  Vec3 outline[] = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}};
  Solid solid = solid_allocate(arena, 1);
  add_block(arena, &solid, outline[0], vec3(x, y, size.z));
  solid.surface = extrude(arena, outline, 4, vec3(0, 0, 0), size.z);
  return solid;
}

Solid solid_can(Arena* arena, double radius, double height) {
  Ring rings[] = {{radius, 0}, {radius, height}};
  Solid solid = solid_allocate(arena, 1);
  add_round_part(arena, &solid, rings, 2);
  solid.surface = revolve(arena, rings, 2);
  return solid;
}

Solid solid_bottle(Arena* arena, double radius, double height) {
  double neck = kNeckRadius * radius;
  Ring rings[] = {
      {radius, 0}, {radius, kShoulder * height}, {neck, kNeck * height}, {neck, height}};
  Solid solid = solid_allocate(arena, 2);
  add_round_part(arena, &solid, rings, 3);
  add_round_part(arena, &solid, rings + 2, 2);
  solid.surface = revolve(arena, rings, 4);
  return solid;
}

Solid solid_vessel(Arena* arena, double foot_radius, double rim_radius, double height) {
  double at_floor = foot_radius + (rim_radius - foot_radius) * VESSEL_WALL / height;
  Ring rings[] = {{foot_radius, 0},
                  {at_floor, VESSEL_WALL},
                  {rim_radius, height},
                  {rim_radius - VESSEL_WALL, height},
                  {at_floor - VESSEL_WALL, VESSEL_WALL}};
  Solid solid = solid_allocate(arena, 1 + SIDES);
  add_round_part(arena, &solid, rings, 2);
  for (int side = 0; side < SIDES; side++) {
    Vec3 segment[8];
    for (int i = 0; i < 8; i++) segment[i] = ring_point(rings[1 + i / 2], side + i % 2);
    add_part(arena, &solid, segment, 8);
  }
  rings[1] = rings[0];
  solid.surface = revolve(arena, rings + 1, 4);
  return solid;
}

Solid solid_bracket(Arena* arena, Vec3 size, double arm_width) {
  double w = arm_width;
  Vec3 outline[] = {{0, 0, 0}, {size.x, 0, 0}, {size.x, w, 0},
                    {w, w, 0}, {w, size.y, 0}, {0, size.y, 0}};
  Solid solid = solid_allocate(arena, 2);
  add_block(arena, &solid, vec3(0, 0, 0), vec3(size.x, w, size.z));
  add_block(arena, &solid, vec3(0, w, 0), vec3(w, size.y, size.z));
  solid.surface = extrude(arena, outline, 6, vec3(w / 2, w / 2, 0), size.z);
  return solid;
}

Solid solid_hammer(Arena* arena, Vec3 head, double handle_length, double handle_width) {
  double x = head.x, y = head.y / 2, end = x + handle_length, w = handle_width / 2;
  Vec3 outline[] = {{0, -y, 0},  {x, -y, 0}, {x, -w, 0}, {end, -w, 0},
                    {end, w, 0}, {x, w, 0},  {x, y, 0},  {0, y, 0}};
  Solid solid = solid_allocate(arena, 2);
  add_block(arena, &solid, outline[0], vec3(x, y, head.z));
  add_block(arena, &solid, outline[2], vec3(end, w, head.z));
  solid.surface = extrude(arena, outline, 8, vec3(x / 2, 0, 0), head.z);
  return solid;
}

static Vec3* scaled_points(Arena* arena, const Vec3* points, int count, double factor) {
  Vec3* scaled = NEW(arena, Vec3, count);
  for (int i = 0; i < count; i++) scaled[i] = scale(points[i], factor);
  return scaled;
}

Hull hull_scaled(Arena* arena, Hull hull, double factor) {
  hull.vertices = scaled_points(arena, hull.vertices, hull.vertex_count, factor);
  hull.box = box_around(hull.vertices, hull.vertex_count);
  hull.planes = COPY(arena, Plane, hull.planes, hull.face_count);
  for (int f = 0; f < hull.face_count; f++) hull.planes[f].offset *= factor;
  return hull;
}

Solid solid_scaled(Arena* arena, Solid solid, double factor) {
  Mesh* surface = &solid.surface;
  surface->vertices = scaled_points(arena, surface->vertices, surface->vertex_count, factor);
  solid.hulls = COPY(arena, Hull, solid.hulls, solid.hull_count);
  for (int h = 0; h < solid.hull_count; h++)
    solid.hulls[h] = hull_scaled(arena, solid.hulls[h], factor);
  return solid;
}

MassProperties solid_mass(Arena* scratch, const Solid* solid) {
  Moments* parts = NEW(scratch, Moments, solid->hull_count);
  for (int h = 0; h < solid->hull_count; h++) parts[h] = hull_moments(&solid->hulls[h]);
  return mass_properties(parts, solid->densities, solid->hull_count);
}

Box solid_bounds(const Solid* solid, Affine pose) {
  return box_around_posed(solid->surface.vertices, solid->surface.vertex_count, pose);
}
