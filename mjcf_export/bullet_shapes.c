// 1. Each hull is eroded by the margin, less half the clearance. What is left is its core.
// 2. The margin gives back the hull's faces, but rounds its edges and corners: a cube's corner
//    recedes by 0.7 mm, and a sharper one by more. So wherever two solids touch, the vertices of
//    their cores are moved until the margins meet. Bullet rounds boxes and cylinders too, so those
//    that touch with an edge become hulls.
// 3. Bullet finds one new point per step between two shapes, so a face that lies on another tilts
//    for the first few steps, and a tower of six leans by 2 mm. Spheres at the corners of the
//    common area have their points at once. They lie within the margin, and add no matter.
//
// Feet are left out, but for those at a ball or a capsule. Such a solid is seated as a polyhedron,
// and would roll off the contacts that its feet give it.
#include "mjcf_export/bullet_shapes.h"

#include "geometry/distance.h"
#include "geometry/flat_polygon.h"
#include "geometry/polygon.h"
#include "mjcf_export/feet.h"

// A solid that is too thin to lose the whole margin loses this share of its depth.
static const double kMostErosion = 0.9;
// In metres. A common area that is narrower than this acts as a line, and a shorter line as a
// point.
static const double kLeastSpan = 0.005;
// In metres. A smaller cut is not worth the vertices that it adds.
static const double kLeastCut = 5e-6;
// A cylinder is seated as a prism, whose edges stand out by this share of the radius.
static const double kPrismExcess = 0.009;

// A box or a cylinder stays what it is if it then misses no contact by this many clearances.
static const double kHarmlessGap = 0.5;

enum {
  EROSION_ROUNDS = 3,  // more than one, since the middle of a wedge moves as it gets shorter
  MEETING_ROUNDS = 8,  // a vertex may lie at several contacts
  MOST_SPHERES = 4,    // as many points as Bullet keeps between two shapes
  MOST_FACE_CORNERS = 32,
  CYLINDER_SIDES = 32,  // as many as Bullet gives one
  OUTLINE_SIDES = 128,  // for the normal of a cylinder's contact, which is then within 1.4°
};

typedef LIST(Plane) Planes;

// A geom, with its geometry in the model's frame.
typedef struct {
  int body;
  ModelGeom geom;
  Affine frame;
  Hull hull;
  Convex outline;  // the solid is what lies within `radius` of this
  double radius;
  bool is_hull;     // it goes to Bullet as a mesh
  Planes contacts;  // where it is to meet each solid that it touches, facing out
  Planes limits;    // those, and one halfway to each other solid that its margin could reach
  Mesh core;        // if it is a hull
} Solid;

// The body of `host` is not static.
typedef struct {
  Solid *host, *other;
  Plane plane;  // tangent to the host, facing out
  double gap;
} Touch;

typedef struct {
  Arena *arena, *scratch;
  const Model* model;
  double reach;  // the widest gap that may carry load
  LIST(Solid) solids;
  LIST(Touch) touches;
} Shapes;

// ---- Where solids touch

static bool is_ball_or_capsule(const Solid* solid) {
  return solid->geom.kind == PRIMITIVE_SPHERE || solid->geom.kind == PRIMITIVE_CAPSULE;
}

// The hull of a round primitive is too coarse to tell where that touches.
static void find_outline(Arena* arena, Solid* solid) {
  solid->outline = convex_of(&solid->hull);
  if (!is_primitive(&solid->geom) || solid->geom.kind == PRIMITIVE_BOX) return;
  const Vec3 half = solid->geom.half_size;
  solid->radius = is_ball_or_capsule(solid) ? half.x : 0;
  const int sides = is_ball_or_capsule(solid) ? 1 : OUTLINE_SIDES;
  Vec3* points = NEW(arena, Vec3, 2 * sides);
  for (int i = 0; i < 2 * sides; i++) {
    const double angle = 2 * M_PI * i / sides, rim = half.x - solid->radius;
    points[i] = transform(solid->frame,
                          vec3(rim * cos(angle), rim * sin(angle), i < sides ? half.z : -half.z));
  }
  solid->outline = (Convex){.points = points, .count = 2 * sides};
}

// False if the geom has no volume.
static bool make_solid(const Shapes* shapes, int body, ModelGeom geom, Solid* solid) {
  const Primitive primitive = {geom.kind, affine_identity(), geom.half_size};
  *solid = (Solid){body, geom, compose(shapes->model->bodies[body].pose, geom.frame),
                   .is_hull = !is_primitive(&geom)};
  Hull own;
  if (is_primitive(&geom)
          ? !hull_of_primitive(shapes->scratch, &primitive, &own)
          : !hull_build(shapes->scratch, geom.mesh.vertices, geom.mesh.vertex_count, &own))
    return false;
  solid->hull = hull_transform(shapes->scratch, &own, solid->frame);
  find_outline(shapes->scratch, solid);
  return true;
}

static bool are_within(const Solid* a, const Solid* b, double gap) {
  const double limit = gap + a->radius + b->radius;
  return box_gap2(a->hull.box, b->hull.box) <= square(gap) &&
         convex_separation(a->outline, b->outline, limit).distance <= limit;
}

static bool is_at_ball_or_capsule(const Shapes* shapes, const Solid* foot) {
  for (int i = 0; i < shapes->solids.count; i++) {
    const Solid* solid = &shapes->solids.items[i];
    if (!solid->geom.is_foot && is_ball_or_capsule(solid) && are_within(solid, foot, shapes->reach))
      return true;
  }
  return false;
}

static void add_solids(Shapes* shapes, bool of_feet) {
  for (int b = 0; b < shapes->model->body_count; b++) {
    const ModelBody* body = &shapes->model->bodies[b];
    for (const ModelGeom* geom = body->geoms; geom < body->geoms + body->geom_count; geom++) {
      Solid solid;
      if (geom->is_foot == of_feet && make_solid(shapes, b, *geom, &solid) &&
          (!of_feet || is_at_ball_or_capsule(shapes, &solid)))
        PUSH(shapes->scratch, shapes->solids, solid);
    }
  }
}

static Vec3 farthest_point(const Solid* solid, Vec3 direction) {
  const Convex outline = solid->outline;
  return add_scaled(outline.points[farthest_along(outline.points, outline.count, direction)],
                    direction, solid->radius);
}

// Solids that have settled without feet overlap a little, and are first drawn `apart`.
static Vec3 normal_between(const Solid* a, const Solid* b, double apart) {
  const Separation separation = convex_separation(a->outline, b->outline, INFINITY);
  if (separation.distance > 0) return separation.normal;
  const Vec3 way = overlap_normal(&a->hull, &b->hull);
  Convex moved = b->outline;
  moved.shift = scale(way, apart - gap_along(a->outline, b->outline, way));
  return convex_separation(a->outline, moved, INFINITY).normal;
}

static double prism_excess(const Solid* solid) {
  return solid->geom.kind == PRIMITIVE_CYLINDER ? kPrismExcess * solid->geom.half_size.x : 0;
}

static void find_touch(Shapes* shapes, Solid* a, Solid* b) {
  const double reach = shapes->reach + prism_excess(a) + prism_excess(b);
  if (!are_within(a, b, reach + 2 * kBulletMargin)) return;
  const Vec3 normal = normal_between(a, b, shapes->model->clearance);
  const Plane plane = plane_through(farthest_point(a, normal), normal);
  const double gap = height_above(plane, farthest_point(b, neg(normal)));
  if (gap > reach) {
    const Plane halfway = {normal, plane.offset - gap / 2};
    PUSH(shapes->scratch, a->limits, halfway);
    PUSH(shapes->scratch, b->limits, plane_flip(halfway));
  } else if (gap > -kBulletMargin) {  // a deeper overlap stays
    PUSH(shapes->scratch, shapes->touches, (Touch){a, b, plane, gap});
  }
}

static void find_touches(Shapes* shapes) {
  const ModelBody* bodies = shapes->model->bodies;
  Solid *first = shapes->solids.items, *end = first + shapes->solids.count;
  for (Solid* a = first; a < end; a++) {
    for (Solid* b = first; b < end && !bodies[a->body].is_static; b++)
      if (b->body > a->body || bodies[b->body].is_static) find_touch(shapes, a, b);
  }
}

// How far Bullet's rounding takes back a box or a cylinder along `normal`. The side of a cylinder
// counts as an edge, since Bullet makes it a prism, which would roll onto a face.
static double rounding_loss(const Solid* solid, Vec3 normal) {
  const Vec3 n = mat_apply_transposed(solid->frame.linear, normal);
  return kBulletMargin * (solid->geom.kind == PRIMITIVE_BOX ? fabs(n.x) + fabs(n.y) + fabs(n.z) - 1
                                                            : hypot(n.x, n.y));
}

static void choose_hulls(const Shapes* shapes) {
  const double harmless = kHarmlessGap * shapes->model->clearance;
  for (int t = 0; t < shapes->touches.count; t++) {
    const Touch touch = shapes->touches.items[t];
    for (int side = 0; side < 2; side++) {
      Solid* solid = side ? touch.other : touch.host;
      solid->is_hull |=
          !is_ball_or_capsule(solid) && rounding_loss(solid, touch.plane.normal) > harmless;
    }
  }
}

// A hull closes the whole gap to a primitive, and half of that to another hull.
static void share_gaps(Shapes* shapes) {
  for (int t = 0; t < shapes->touches.count; t++) {
    const Touch touch = shapes->touches.items[t];
    Plane meeting = touch.plane;
    if (touch.host->is_hull) meeting.offset -= touch.other->is_hull ? touch.gap / 2 : touch.gap;
    for (int side = 0; side < 2; side++, meeting = plane_flip(meeting)) {
      Solid* solid = side ? touch.other : touch.host;
      PUSH(shapes->scratch, solid->contacts, meeting);
      PUSH(shapes->scratch, solid->limits, meeting);
    }
  }
}

// ---- Cores

// What lies deeper than `depth` below all the planes, as `inside` does. About that point, the plane
// n·x = d is dual to the point n/d, and each face of the hull of those points is dual to a vertex.
// If there is no such solid, `hull` stays as it is.
static bool intersect(Arena* arena, const Plane* planes, int count, double depth, Vec3 inside,
                      Hull* hull) {
  Vec3* duals = NEW(arena, Vec3, count);
  for (int f = 0; f < count; f++)
    duals[f] = scale(planes[f].normal, -1 / (height_above(planes[f], inside) + depth));
  Hull dual, common;
  if (!hull_build(arena, duals, count, &dual)) return false;
  Vec3* corners = NEW(arena, Vec3, dual.face_count);
  for (int f = 0; f < dual.face_count; f++)
    corners[f] = add_scaled(inside, dual.planes[f].normal, -1 / dual.planes[f].offset);
  if (!hull_build(arena, corners, dual.face_count, &common)) return false;
  *hull = common;
  return true;
}

// Moves every face in by `depth`, or by as much as the hull allows. Returns how far that was.
static double erode(Arena* arena, Hull* hull, double depth) {
  const Vec3 middle = moments_center(hull_moments(hull));
  depth = lesser(depth, -kMostErosion * hull_height(hull, middle));
  return depth > 0 && intersect(arena, hull->planes, hull->face_count, depth, middle, hull) ? depth
                                                                                            : 0;
}

static Plane tangent_plane(const Solid* solid, Vec3 normal) {
  return plane_through(farthest_point(solid, normal), normal);
}

// Gives a cylinder the hull of a prism that has a side at its lowest contact, cut by the tangent
// planes of all contacts.
static void make_prism(Arena* arena, Solid* solid) {
  const Mat3 axes = solid->frame.linear;
  Planes planes = {0};
  Vec3 lowest = unit_axis(2);
  for (int c = 0; c < solid->contacts.count; c++) {
    const Vec3 normal = solid->contacts.items[c].normal;
    PUSH(arena, planes, tangent_plane(solid, normal));
    if (reject(normal, axes.z).z < reject(lowest, axes.z).z) lowest = normal;
  }
  const double phase = atan2(dot(lowest, axes.y), dot(lowest, axes.x));
  for (int i = 0; i < CYLINDER_SIDES; i++) {
    const double angle = phase + 2 * M_PI * i / CYLINDER_SIDES;
    PUSH(arena, planes, tangent_plane(solid, mat_apply(axes, vec3(cos(angle), sin(angle), 0))));
  }
  PUSH(arena, planes, tangent_plane(solid, axes.z));
  PUSH(arena, planes, tangent_plane(solid, neg(axes.z)));
  (void)intersect(arena, planes.items, planes.count, 0, solid->frame.offset, &solid->hull);
}

static Vec3 nearest_point(Convex convex, Vec3 p) {
  const Separation apart = convex_separation(convex, (Convex){.points = &p, .count = 1}, INFINITY);
  return apart.distance > 0 ? apart.point[0] : p;
}

// Draws each point near the contact back out toward its vertex, until the margin around it stands
// as high as that vertex would if the hull touched the plane.
static void reach_contact(const Solid* solid, Plane contact, Vec3* points) {
  const Vec3 *vertices = solid->hull.vertices, top = farthest_point(solid, contact.normal);
  const double inset = kBulletMargin + height_above(contact, top);
  for (int i = 0; i < solid->hull.vertex_count && inset > 0; i++) {
    const double depth = dot(sub(vertices[i], points[i]), contact.normal);
    if (dot(sub(top, vertices[i]), contact.normal) < kBulletMargin && depth > inset)
      points[i] = lerp(vertices[i], points[i], inset / depth);
  }
}

// The margin would cross a limit where a hull is thin, or where a point has reached for another
// contact.
static void keep_behind(Plane limit, Vec3* points, int count) {
  for (Vec3* p = points; p < points + count; p++)
    *p = add_scaled(*p, limit.normal, -greater(0, height_above(limit, *p) + kBulletMargin));
}

// The tip of a wedge that is touched on both sides has no place behind both limits, and is cut off.
// A sheet that is too thin for both stays as it is.
static void cut_to_limits(Arena* arena, Planes limits, Hull* core) {
  const Vec3 middle = moments_center(hull_moments(core));
  Planes planes = {0};
  for (int i = 0; i < limits.count; i++) {
    const Plane plane = {limits.items[i].normal, limits.items[i].offset + kBulletMargin};
    const Vec3 top =
        core->vertices[farthest_along(core->vertices, core->vertex_count, plane.normal)];
    if (height_above(plane, top) > kLeastCut && height_above(plane, middle) < 0)
      PUSH(arena, planes, plane);
  }
  if (!planes.count) return;
  for (int f = 0; f < core->face_count; f++) PUSH(arena, planes, core->planes[f]);
  (void)intersect(arena, planes.items, planes.count, 0, middle, core);
}

static Mesh find_core(const Shapes* shapes, const Solid* solid) {
  Arena* arena = shapes->scratch;
  const Hull* hull = &solid->hull;
  Hull core = *hull;
  double depth = kBulletMargin - shapes->model->clearance / 2;
  for (int round = 0; round < EROSION_ROUNDS && depth > 0; round++)
    depth -= erode(arena, &core, depth);
  const int count = hull->vertex_count;
  Vec3* points = NEW(arena, Vec3, count);
  for (int i = 0; i < count; i++) points[i] = nearest_point(convex_of(&core), hull->vertices[i]);
  for (int round = 0; round < MEETING_ROUNDS; round++) {
    for (int c = 0; c < solid->contacts.count; c++)
      reach_contact(solid, solid->contacts.items[c], points);
    for (int i = 0; i < solid->limits.count; i++)
      keep_behind(solid->limits.items[i], points, count);
  }
  // A sheet may be flat by now, which Bullet takes too.
  if (!hull_build(arena, points, count, &core))
    return (Mesh){points, count, hull->faces, hull->face_count};
  cut_to_limits(arena, solid->limits, &core);
  return (Mesh){core.vertices, core.vertex_count, core.faces, core.face_count};
}

static Mesh moved_mesh(Arena* arena, Mesh mesh, Affine motion) {
  mesh.vertices = COPY(arena, Vec3, mesh.vertices, mesh.vertex_count);
  mesh.triangles = COPY(arena, Triangle, mesh.triangles, mesh.triangle_count);
  for (int i = 0; i < mesh.vertex_count; i++)
    mesh.vertices[i] = transform(motion, mesh.vertices[i]);
  return mesh;
}

double bullet_inset(double half_size) {
  return greater(half_size - kBulletMargin, (1 - kMostErosion) * half_size);
}

static Vec3 inset_size(Vec3 half) {
  return vec3(bullet_inset(half.x), bullet_inset(half.y), bullet_inset(half.z));
}

// The margins of boxes and spheres lie inside them.
static ModelGeom geom_for_bullet(const Shapes* shapes, Solid* solid) {
  ModelGeom geom = solid->geom;
  if (solid->is_hull) {
    if (geom.kind == PRIMITIVE_CYLINDER) make_prism(shapes->scratch, solid);
    solid->core = find_core(shapes, solid);
    return (ModelGeom){
        geom.name, geom.frame,
        .mesh = moved_mesh(shapes->arena, solid->core, affine_inverse(solid->frame))};
  }
  if (geom.kind == PRIMITIVE_CYLINDER) geom.half_size = inset_size(geom.half_size);
  geom.is_foot = false;
  return geom;
}

// ---- Spheres

// The face, the edge or the vertex that a solid turns to the plane z = 0 of `frame`.
static Polygon face_at(const Shapes* shapes, const Solid* solid, Affine frame) {
  const Affine back = affine_inverse(frame);
  LIST(Vec3) corners = {0};
  for (int i = 0; i < solid->hull.vertex_count; i++) {
    const Vec3 p = transform(back, solid->hull.vertices[i]);
    if (fabs(p.z) < shapes->reach) PUSH(shapes->scratch, corners, vec3(p.x, p.y, 0));
  }
  if (corners.count < 3) return (Polygon){corners.items, corners.count};
  return polygon_around(shapes->scratch, corners.items, corners.count, shapes->reach,
                        MOST_FACE_CORNERS);
}

// The part of `polygon` that lies on `face`, and not on the rim of it that the margin rounds.
static Polygon part_on(Arena* arena, Polygon polygon, Polygon face) {
  for (int i = 0; i < face.count; i++) {
    Plane edge = polygon_edge(face, i);
    edge.offset += kBulletMargin;
    polygon = polygon_cut(arena, polygon, edge);
  }
  return polygon;
}

// A few corners of an area, the ends of a line, or nothing of a point.
static Polygon main_corners(Arena* arena, Polygon area) {
  Vec3 ends[2] = {0};
  for (int i = 0; i < area.count; i++) {
    for (int j = 0; j < i; j++) {
      if (distance2(area.corners[i], area.corners[j]) <= distance2(ends[0], ends[1])) continue;
      ends[0] = area.corners[i];
      ends[1] = area.corners[j];
    }
  }
  const double length = distance(ends[0], ends[1]);
  if (length < kLeastSpan) return (Polygon){0};
  if (2 * polygon_area(area.corners, area.count) < length * kLeastSpan)
    return (Polygon){COPY(arena, Vec3, ends, 2), 2};
  return polygon_around(arena, area.corners, area.count, kBulletMargin, MOST_SPHERES);
}

static Vec3 nearest_in_core(const Solid* solid, Vec3 p) {
  if (solid->is_hull)
    return nearest_point(
        (Convex){.points = solid->core.vertices, .count = solid->core.vertex_count}, p);
  const Primitive core = {solid->geom.kind, solid->frame, inset_size(solid->geom.half_size)};
  Vec3 normal;
  const double height = primitive_height(&core, p, &normal);
  return add_scaled(p, normal, -greater(0, height));
}

static bool is_box(const Solid* solid) {
  return solid->geom.kind == PRIMITIVE_BOX && !solid->is_hull;
}

typedef LIST(ModelGeom) Geoms;

// Two boxes need none, since Bullet clips their faces. Of an edge and a face, the edge gets them.
static void add_spheres(const Shapes* shapes, const Touch* touch, Geoms* geoms_per_body) {
  const Solid* sides[] = {touch->host, touch->other};
  if (is_ball_or_capsule(sides[0]) || is_ball_or_capsule(sides[1]) ||
      (is_box(sides[0]) && is_box(sides[1])))
    return;
  const Plane plane = touch->plane;
  const Affine frame = {frame_around(plane.normal),
                        scale(plane.normal, touch->gap / 2 - plane.offset)};
  const Polygon faces[] = {face_at(shapes, sides[0], frame), face_at(shapes, sides[1], frame)};
  const int own = faces[1].count < 3;
  if (faces[!own].count < 3) return;
  const Polygon corners =
      main_corners(shapes->scratch, part_on(shapes->scratch, faces[own], faces[!own]));
  const Affine to_body = affine_inverse(shapes->model->bodies[sides[own]->body].pose);
  for (int i = 0; i < corners.count; i++) {
    const Vec3 center = nearest_in_core(sides[own], transform(frame, corners.corners[i]));
    PUSH(shapes->arena, geoms_per_body[sides[own]->body],
         (ModelGeom){.frame = {mat_identity(), transform(to_body, center)},
                     .kind = PRIMITIVE_SPHERE,
                     .half_size = {kBulletMargin, kBulletMargin, 0}});
  }
}

Model bullet_shapes(Arena* arena, const Model* model) {
  Shapes shapes = {arena, arena_child(arena), model, .reach = kTallestFoot * model->clearance};
  add_solids(&shapes, false);
  add_solids(&shapes, true);
  find_touches(&shapes);
  choose_hulls(&shapes);
  share_gaps(&shapes);

  Geoms* geoms = NEW(shapes.scratch, Geoms, model->body_count);
  for (int i = 0; i < shapes.solids.count; i++) {
    Solid* solid = &shapes.solids.items[i];
    PUSH(arena, geoms[solid->body], geom_for_bullet(&shapes, solid));
  }
  for (int t = 0; t < shapes.touches.count; t++)
    add_spheres(&shapes, &shapes.touches.items[t], geoms);

  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  for (int b = 0; b < model->body_count; b++) {
    result.bodies[b].geoms = geoms[b].items;
    result.bodies[b].geom_count = geoms[b].count;
  }
  arena_release(shapes.scratch);
  return result;
}
