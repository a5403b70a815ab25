// Each hull is eroded by the margin, and grown by half the clearance. The margin then gives back
// its faces, but rounds its edges and corners: a cube's corner recedes by 0.7 mm, and a sharper one
// by more. So wherever a hull touches another, its vertices are moved until the margin reaches the
// plane halfway between the two.
#include "mjcf_export/bullet_shapes.h"

#include "geometry/distance.h"
#include "mjcf_export/feet.h"

// A solid that is too thin to lose the whole margin loses this share of its depth.
static const double kMostErosion = 0.9;
// Erosion goes in this many rounds, since the middle of a wedge moves as the wedge gets shorter.
enum { EROSION_ROUNDS = 3 };

// A geom in the model's frame.
typedef struct {
  ModelGeom* geom;
  const ModelBody* body;
  Hull hull;
  LIST(Plane) contacts;  // halfway to each hull that it touches, facing out
} Solid;

typedef LIST(Solid) Solids;

// Moves every face in by `depth`, or by as much as the hull allows. Returns how far that was. About
// an inner point, the plane n·x = d is dual to the point n/d, and each face of the hull of those
// points is dual to a vertex of the result.
static double erode(Arena* arena, Hull* hull, double depth) {
  const Vec3 middle = moments_center(hull_moments(hull));
  depth = lesser(depth, -kMostErosion * hull_height(hull, middle));
  Vec3* duals = NEW(arena, Vec3, hull->face_count);
  for (int f = 0; f < hull->face_count; f++)
    duals[f] = scale(hull->planes[f].normal, -1 / (height_above(hull->planes[f], middle) + depth));
  Hull dual, eroded;
  if (!(depth > 0) || !hull_build(arena, duals, hull->face_count, &dual)) return 0;
  Vec3* corners = NEW(arena, Vec3, dual.face_count);
  for (int f = 0; f < dual.face_count; f++)
    corners[f] = add_scaled(middle, dual.planes[f].normal, -1 / dual.planes[f].offset);
  if (!hull_build(arena, corners, dual.face_count, &eroded)) return 0;
  *hull = eroded;
  return depth;
}

// For each vertex, the nearest point of the eroded hull.
static Vec3* eroded_vertices(Arena* arena, const Hull* hull, double depth) {
  Hull core = *hull;
  for (int round = 0; round < EROSION_ROUNDS && depth > 0; round++)
    depth -= erode(arena, &core, depth);
  Vec3* points = COPY(arena, Vec3, hull->vertices, hull->vertex_count);
  for (Vec3* p = points; p < points + hull->vertex_count; p++) {
    const Separation to_core =
        convex_separation((Convex){.points = p, .count = 1}, convex_of(&core), INFINITY);
    if (to_core.distance > 0) *p = to_core.point[1];
  }
  return points;
}

// Draws each point near the contact back out toward its vertex, until the margin around it stands
// as high as that vertex would if the hull touched the plane.
static void reach_contact(const Hull* hull, Plane contact, Vec3* points) {
  const Vec3* vertices = hull->vertices;
  const Vec3 top = vertices[farthest_along(vertices, hull->vertex_count, contact.normal)];
  const double inset = kBulletMargin + height_above(contact, top);
  for (int i = 0; i < hull->vertex_count && inset > 0; i++) {
    const double depth = dot(sub(vertices[i], points[i]), contact.normal);
    if (dot(sub(top, vertices[i]), contact.normal) < kBulletMargin && depth > inset)
      points[i] = lerp(vertices[i], points[i], inset / depth);
  }
}

// The margin would cross the plane where a hull is thin, or where a point has reached for another
// contact.
static void keep_behind(Plane contact, Vec3* points, int count) {
  for (Vec3* p = points; p < points + count; p++)
    *p = add_scaled(*p, contact.normal, -greater(0, height_above(contact, *p) + kBulletMargin));
}

static void shrink_mesh(Arena* arena, Arena* scratch, const Solid* solid, double growth) {
  const Hull* hull = &solid->hull;
  const int count = hull->vertex_count;
  Vec3* points = eroded_vertices(scratch, hull, kBulletMargin - growth);
  for (int c = 0; c < solid->contacts.count; c++)
    reach_contact(hull, solid->contacts.items[c], points);
  for (int c = 0; c < solid->contacts.count; c++)
    keep_behind(solid->contacts.items[c], points, count);
  const Affine back = affine_inverse(compose(solid->body->pose, solid->geom->frame));
  for (int i = 0; i < count; i++) points[i] = transform(back, points[i]);
  // A sheet may be flat by now. Bullet takes that too, since it uses only the vertices.
  Hull core;
  solid->geom->mesh =
      hull_build(arena, points, count, &core)
          ? (Mesh){core.vertices, core.vertex_count, core.faces, core.face_count}
          : (Mesh){COPY(arena, Vec3, points, count), count,
                   COPY(arena, Triangle, hull->faces, hull->face_count), hull->face_count};
}

double bullet_inset(double half_size) {
  return greater(half_size - kBulletMargin, (1 - kMostErosion) * half_size);
}

// The margins of boxes and spheres lie inside them.
static void resize_primitive(ModelGeom* geom, double growth) {
  const bool has_ends = geom->kind == PRIMITIVE_BOX || geom->kind == PRIMITIVE_CYLINDER;
  Vec3 half = add(geom->half_size, vec3(growth, growth, has_ends ? growth : 0));
  if (geom->kind == PRIMITIVE_CYLINDER)
    half = vec3(bullet_inset(half.x), bullet_inset(half.y), bullet_inset(half.z));
  geom->half_size = half;
}

static void add_solids(Arena* arena, const ModelBody* body, Solids* solids) {
  for (ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
    const Primitive primitive = {geom->kind, affine_identity(), geom->half_size};
    Hull own;
    if (is_primitive(geom) ? hull_of_primitive(arena, &primitive, &own)
                           : hull_build(arena, geom->mesh.vertices, geom->mesh.vertex_count, &own))
      PUSH(arena, *solids,
           (Solid){geom, body,
                   .hull = hull_transform(arena, &own, compose(body->pose, geom->frame))});
  }
}

// The hull of a round primitive is a little too large, so its own surface is asked.
static double extent_along(const Solid* solid, Vec3 direction) {
  const Hull* hull = &solid->hull;
  if (!is_primitive(solid->geom))
    return dot(direction,
               hull->vertices[farthest_along(hull->vertices, hull->vertex_count, direction)]);
  Primitive primitive = primitive_of(solid->geom);
  primitive.frame = compose(solid->body->pose, primitive.frame);
  return dot(direction, primitive_farthest(&primitive, direction));
}

static void find_contact(Arena* arena, Solid* a, Solid* b, double reach) {
  if (a->body == b->body || (a->body->is_static && b->body->is_static) ||
      (is_primitive(a->geom) && is_primitive(b->geom)) ||
      box_gap2(a->hull.box, b->hull.box) > square(reach))
    return;
  const Separation apart = convex_separation(convex_of(&a->hull), convex_of(&b->hull), reach);
  if (apart.distance > reach) return;
  const Vec3 normal = apart.distance > 0 ? apart.normal : overlap_normal(&a->hull, &b->hull);
  const double low = extent_along(a, normal), high = -extent_along(b, neg(normal));
  if (fabs(high - low) > reach) return;  // an overlap that deep is the model's, and stays
  const Plane halfway = {normal, -(low + high) / 2};
  PUSH(arena, a->contacts, halfway);
  PUSH(arena, b->contacts, plane_flip(halfway));
}

Model bullet_shapes(Arena* arena, const Model* model) {
  Arena* scratch = arena_child(arena);
  Model shrunk = *model;
  shrunk.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  Solids solids = {0};
  for (ModelBody* body = shrunk.bodies; body < shrunk.bodies + shrunk.body_count; body++) {
    while (body->geom_count && body->geoms[body->geom_count - 1].is_foot) body->geom_count--;
    body->geoms = COPY(arena, ModelGeom, body->geoms, body->geom_count);
    add_solids(scratch, body, &solids);
  }
  for (int i = 0; i < solids.count; i++) {
    for (int j = 0; j < i; j++)
      find_contact(scratch, &solids.items[i], &solids.items[j], kTallestFoot * model->clearance);
  }
  for (const Solid* solid = solids.items; solid < solids.items + solids.count; solid++) {
    if (is_primitive(solid->geom)) {
      resize_primitive(solid->geom, model->clearance / 2);
    } else {
      shrink_mesh(arena, scratch, solid, model->clearance / 2);
    }
  }
  arena_release(scratch);
  return shrunk;
}
