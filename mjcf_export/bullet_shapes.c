// 1. Each hull is eroded by the margin, less half the clearance. What is left is its core.
// 2. The margin gives back the hull's faces, but rounds its edges and corners: a cube's corner
//    recedes by 0.7 mm, and a sharper one by more. So wherever two hulls touch, the vertices of
//    their cores are moved until the margins meet on the plane halfway between the hulls.
// 3. Bullet finds one new point per step between two shapes, so a face that lies on another tilts
//    for the first few steps, and a tower of six leans by 2 mm. Spheres at the corners of the
//    common area have their points at once. They lie within the margin, and add no matter.
#include "mjcf_export/bullet_shapes.h"

#include "geometry/distance.h"
#include "geometry/flat_polygon.h"
#include "geometry/polygon.h"
#include "mjcf_export/feet.h"

// A solid that is too thin to lose the whole margin loses this share of its depth.
static const double kMostErosion = 0.9;
// In m². Two faces with less in common act as one point.
static const double kLeastArea = 25e-6;

enum {
  EROSION_ROUNDS = 3,  // more than one, since the middle of a wedge moves as it gets shorter
  MOST_SPHERES = 4,    // as many points as Bullet keeps between two shapes
  MOST_FACE_CORNERS = 32,
};

// A geom, with its geometry in the model's frame.
typedef struct {
  int body;
  ModelGeom geom;
  Affine frame;
  Hull hull;
  LIST(Plane) contacts;  // halfway to each hull that it touches, facing out
  Vec3* core;            // of a mesh, a point for each vertex of `hull`
} Solid;

// The body of `host` is not static.
typedef struct {
  const Solid *host, *other;
  Plane plane;  // facing out of the host
} Touch;

typedef struct {
  Arena *arena, *scratch;
  const Model* model;
  double reach;  // the widest gap that may carry load
  LIST(Solid) solids;
  LIST(Touch) touches;
} Shapes;

// ---- Where hulls touch

static void add_solid(Shapes* shapes, int body, ModelGeom geom) {
  const Primitive primitive = {geom.kind, affine_identity(), geom.half_size};
  Solid solid = {body, geom, .frame = compose(shapes->model->bodies[body].pose, geom.frame)};
  Hull own;
  if (is_primitive(&geom)
          ? !hull_of_primitive(shapes->scratch, &primitive, &own)
          : !hull_build(shapes->scratch, geom.mesh.vertices, geom.mesh.vertex_count, &own))
    return;  // it has no volume
  solid.hull = hull_transform(shapes->scratch, &own, solid.frame);
  PUSH(shapes->scratch, shapes->solids, solid);
}

// The hull of a round primitive is a little too large, so its own surface is asked.
static Vec3 farthest_point(const Solid* solid, Vec3 direction) {
  const Hull* hull = &solid->hull;
  return is_primitive(&solid->geom)
             ? primitive_farthest(
                   &(Primitive){solid->geom.kind, solid->frame, solid->geom.half_size}, direction)
             : hull->vertices[farthest_along(hull->vertices, hull->vertex_count, direction)];
}

static void find_touch(Shapes* shapes, Solid* a, Solid* b) {
  const double reach = shapes->reach;
  if (box_gap2(a->hull.box, b->hull.box) > square(reach)) return;
  const Separation apart = convex_separation(convex_of(&a->hull), convex_of(&b->hull), reach);
  if (apart.distance > reach) return;
  const Vec3 normal = apart.distance > 0 ? apart.normal : overlap_normal(&a->hull, &b->hull);
  const Vec3 on_a = farthest_point(a, normal), on_b = farthest_point(b, neg(normal));
  if (fabs(dot(sub(on_b, on_a), normal)) > reach) return;  // an overlap that deep stays
  const Plane halfway = plane_through(lerp(on_a, on_b, 0.5), normal);
  PUSH(shapes->scratch, a->contacts, halfway);
  PUSH(shapes->scratch, b->contacts, plane_flip(halfway));
  PUSH(shapes->scratch, shapes->touches, (Touch){a, b, halfway});
}

static void find_touches(Shapes* shapes) {
  const ModelBody* bodies = shapes->model->bodies;
  Solid *first = shapes->solids.items, *end = first + shapes->solids.count;
  for (Solid* a = first; a < end; a++) {
    for (Solid* b = first; b < end && !bodies[a->body].is_static; b++)
      if (b->body > a->body || bodies[b->body].is_static) find_touch(shapes, a, b);
  }
}

// ---- Cores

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

static Vec3 nearest_point(Convex convex, Vec3 p) {
  const Separation apart = convex_separation(convex, (Convex){.points = &p, .count = 1}, INFINITY);
  return apart.distance > 0 ? apart.point[0] : p;
}

// Draws each point near the contact back out toward its vertex, until the margin around it stands
// as high as that vertex would if the hull touched the plane.
static void reach_contact(Solid* solid, Plane contact) {
  const Vec3 *vertices = solid->hull.vertices, top = farthest_point(solid, contact.normal);
  const double inset = kBulletMargin + height_above(contact, top);
  for (int i = 0; i < solid->hull.vertex_count && inset > 0; i++) {
    const double depth = dot(sub(vertices[i], solid->core[i]), contact.normal);
    if (dot(sub(top, vertices[i]), contact.normal) < kBulletMargin && depth > inset)
      solid->core[i] = lerp(vertices[i], solid->core[i], inset / depth);
  }
}

// The margin would cross the plane where a hull is thin, or where a point has reached for another
// contact.
static void keep_behind(Solid* solid, Plane contact) {
  for (Vec3* p = solid->core; p < solid->core + solid->hull.vertex_count; p++)
    *p = add_scaled(*p, contact.normal, -greater(0, height_above(contact, *p) + kBulletMargin));
}

static void find_core(const Shapes* shapes, Solid* solid) {
  Hull eroded = solid->hull;
  double depth = kBulletMargin - shapes->model->clearance / 2;
  for (int round = 0; round < EROSION_ROUNDS && depth > 0; round++)
    depth -= erode(shapes->scratch, &eroded, depth);
  solid->core = NEW(shapes->scratch, Vec3, solid->hull.vertex_count);
  for (int i = 0; i < solid->hull.vertex_count; i++)
    solid->core[i] = nearest_point(convex_of(&eroded), solid->hull.vertices[i]);
  for (int c = 0; c < solid->contacts.count; c++) reach_contact(solid, solid->contacts.items[c]);
  for (int c = 0; c < solid->contacts.count; c++) keep_behind(solid, solid->contacts.items[c]);
}

// In the geom's frame. A sheet may be flat by now, which Bullet takes too.
static Mesh core_mesh(Arena* arena, const Solid* solid) {
  const Hull* hull = &solid->hull;
  const Affine back = affine_inverse(solid->frame);
  Vec3* points = NEW(arena, Vec3, hull->vertex_count);
  for (int i = 0; i < hull->vertex_count; i++) points[i] = transform(back, solid->core[i]);
  Hull core;
  if (hull_build(arena, points, hull->vertex_count, &core))
    return (Mesh){core.vertices, core.vertex_count, core.faces, core.face_count};
  return (Mesh){points, hull->vertex_count, COPY(arena, Triangle, hull->faces, hull->face_count),
                hull->face_count};
}

double bullet_inset(double half_size) {
  return greater(half_size - kBulletMargin, (1 - kMostErosion) * half_size);
}

static Vec3 inset_size(Vec3 half) {
  return vec3(bullet_inset(half.x), bullet_inset(half.y), bullet_inset(half.z));
}

// The margins of boxes and spheres lie inside them.
static Vec3 primitive_size(const ModelGeom* geom, double growth) {
  const bool has_ends = geom->kind == PRIMITIVE_BOX || geom->kind == PRIMITIVE_CYLINDER;
  const Vec3 half = add(geom->half_size, vec3(growth, growth, has_ends ? growth : 0));
  return geom->kind == PRIMITIVE_CYLINDER ? inset_size(half) : half;
}

// ---- Spheres

// The face that a solid has at the plane z = 0 of `frame`.
static Polygon face_at(const Shapes* shapes, const Solid* solid, Affine frame) {
  const Affine back = affine_inverse(frame);
  LIST(Vec3) corners = {0};
  for (int i = 0; i < solid->hull.vertex_count; i++) {
    const Vec3 p = transform(back, solid->hull.vertices[i]);
    if (fabs(p.z) < shapes->reach) PUSH(shapes->scratch, corners, p);
  }
  return polygon_around(shapes->scratch, corners.items, corners.count, shapes->reach,
                        MOST_FACE_CORNERS);
}

// What two faces have in common, without the rim that the margin rounds.
static Polygon common_face(const Shapes* shapes, const Touch* touch, Affine frame) {
  const Polygon faces[] = {face_at(shapes, touch->host, frame),
                           face_at(shapes, touch->other, frame)};
  if (faces[0].count < 3 || faces[1].count < 3) return (Polygon){0};
  Polygon common = faces[0];
  for (int side = 0; side < 2; side++) {
    for (int i = 0; i < faces[side].count; i++) {
      Plane edge = polygon_edge(faces[side], i);
      edge.offset += kBulletMargin;
      common = polygon_cut(shapes->scratch, common, edge);
    }
  }
  if (polygon_area(common.corners, common.count) < kLeastArea) return (Polygon){0};
  return polygon_around(shapes->scratch, common.corners, common.count, kBulletMargin, MOST_SPHERES);
}

static Vec3 nearest_in_core(const Solid* solid, Vec3 p) {
  const ModelGeom* geom = &solid->geom;
  if (!is_primitive(geom))
    return nearest_point((Convex){.points = solid->core, .count = solid->hull.vertex_count}, p);
  const Primitive core = {
      geom->kind, solid->frame,
      geom->kind == PRIMITIVE_BOX ? inset_size(geom->half_size) : geom->half_size};
  Vec3 normal;
  const double height = primitive_height(&core, p, &normal);
  return add_scaled(p, normal, -greater(0, height));
}

static bool has_flat_faces(const Solid* solid) {
  return solid->geom.kind != PRIMITIVE_SPHERE && solid->geom.kind != PRIMITIVE_CAPSULE;
}

typedef LIST(ModelGeom) Geoms;

// Two boxes need none, since Bullet clips their faces.
static void add_spheres(const Shapes* shapes, const Touch* touch, Geoms* geoms) {
  const Solid *host = touch->host, *other = touch->other;
  if (!has_flat_faces(host) || !has_flat_faces(other) ||
      (host->geom.kind == PRIMITIVE_BOX && other->geom.kind == PRIMITIVE_BOX))
    return;
  const Plane plane = touch->plane;
  const Affine frame = {frame_around(plane.normal), scale(plane.normal, -plane.offset)},
               to_body = affine_inverse(shapes->model->bodies[host->body].pose);
  const Polygon face = common_face(shapes, touch, frame);
  for (int i = 0; i < face.count; i++) {
    const Vec3 center = nearest_in_core(host, transform(frame, face.corners[i]));
    PUSH(shapes->arena, *geoms,
         (ModelGeom){.frame = {mat_identity(), transform(to_body, center)},
                     .kind = PRIMITIVE_SPHERE,
                     .half_size = {kBulletMargin, kBulletMargin, 0}});
  }
}

Model bullet_shapes(Arena* arena, const Model* model) {
  Shapes shapes = {arena, arena_child(arena), model, .reach = kTallestFoot * model->clearance};
  for (int b = 0; b < model->body_count; b++) {
    for (int g = 0; g < model->bodies[b].geom_count; g++)
      if (!model->bodies[b].geoms[g].is_foot) add_solid(&shapes, b, model->bodies[b].geoms[g]);
  }
  find_touches(&shapes);

  Geoms* geoms = NEW(shapes.scratch, Geoms, model->body_count);
  for (int i = 0; i < shapes.solids.count; i++) {
    Solid* solid = &shapes.solids.items[i];
    if (is_primitive(&solid->geom)) {
      solid->geom.half_size = primitive_size(&solid->geom, model->clearance / 2);
    } else {
      find_core(&shapes, solid);
      solid->geom.mesh = core_mesh(arena, solid);
    }
    PUSH(arena, geoms[solid->body], solid->geom);
  }
  for (int t = 0; t < shapes.touches.count; t++)
    add_spheres(&shapes, &shapes.touches.items[t], &geoms[shapes.touches.items[t].host->body]);

  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  for (int b = 0; b < model->body_count; b++) {
    result.bodies[b].geoms = geoms[b].items;
    result.bodies[b].geom_count = geoms[b].count;
  }
  arena_release(shapes.scratch);
  return result;
}
