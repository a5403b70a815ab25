#include "solver/body.h"

#include "core/statistics.h"

#include "geometry/enclosed.h"
#include "geometry/face_table.h"
#include "geometry/kdtree.h"
#include "geometry/polygon.h"
#include "geometry/union.h"
#include "solver/alike/members.h"
#include "solver/primitives.h"
#include "solver/tuning.h"

Anchor anchor_on_face(const Hull* hull, int face, Vec3 weights) {
  Anchor anchor = {0};
  for (int k = 0; k < 3; k++) {
    if (component(weights, k) == 0) continue;
    anchor.vertex[anchor.count] = hull->sources[hull->faces[face].v[k]];
    anchor.weight[anchor.count++] = component(weights, k);
  }
  return anchor;
}

Vec3 anchor_position(Anchor anchor, const Vec3* vertices) {
  Vec3 p = {0};
  for (int k = 0; k < anchor.count; k++)
    p = add_scaled(p, vertices[anchor.vertex[k]], anchor.weight[k]);
  return p;
}

bool body_rebuild(Body* body) {
  arena_release(body->hull_memory);
  body->box = box_empty();
  for (int h = 0; h < body->hull_count; h++) {
    int first = body->first_vertex[h];
    Hull* hull = &body->hulls[h];
    const int count = body->first_vertex[h + 1] - first;
    if (!hull_approximate(body->hull_memory, body->vertices + first, count, 0, count, hull))
      return false;
    for (int i = 0; i < hull->vertex_count; i++) hull->sources[i] += first;
    body->box = box_join(body->box, hull->box);
    if (!body->origins[h].primitive) continue;
    const Primitive now = primitive_now(body, h);
    hull->primitive = COPY(body->hull_memory, Primitive, &now, 1);
  }
  return true;
}

Hull body_hull(Arena* arena, const Body* body, int hull) {
  const Hull* own = &body->hulls[hull];
  Hull exact;
  return own->primitive && hull_of_primitive(arena, own->primitive, &exact)
             ? exact
             : hull_transform(arena, own, affine_identity());
}

static void add_link(Arena* arena, Body* body, int vertex, Anchor to) {
  for (int k = 0; k < to.count; k++)
    if (to.vertex[k] == vertex) return;
  double length = distance(body->vertices[vertex], anchor_position(to, body->vertices));
  PUSH(arena, body->links,
       (Link){vertex, to, kLinkSigma * body->units.detail + kLinkStrain * length});
}

// Links a vertex to the nearest point of a hull's faces, if there is one within reach.
static void link_to_hull(Arena* arena, Body* body, int vertex, const Hull* hull,
                         const Facing* facing, double reach) {
  SurfacePoint found;
  if (!union_nearest(hull, 1, body->vertices[vertex], facing, facing != NULL, reach, &found))
    return;
  add_link(arena, body, vertex, anchor_on_face(hull, found.face, found.weights));
}

// Links each vertex to its neighbours, to the far side of a thin wall, and to adjoining hulls.
static void link_hull(Arena* arena, Body* body, int h) {
  const Hull* hull = &body->hulls[h];
  KdTree tree = kdtree_build(body->hull_memory, hull->vertices, hull->vertex_count);
  Affine frame = principal_frame(hull->vertices, hull->vertex_count);
  for (int i = 0; i < hull->vertex_count; i++) {
    const int vertex = hull->sources[i];
    Neighbor found[4];
    int count = kdtree_nearest(&tree, hull->vertices[i], INFINITY, 4, found);
    for (int k = 1; k < count; k++)
      add_link(arena, body, vertex, anchor_at(hull->sources[found[k].index]));
    for (int side = -1; side <= 1; side += 2) {
      link_to_hull(arena, body, vertex, hull, &(Facing){scale(frame.linear.z, side), 0.7},
                   kThinWall * body->units.detail);
    }
    for (int other = 0; other < body->hull_count; other++) {
      if (other != h)
        link_to_hull(arena, body, vertex, &body->hulls[other], NULL,
                     kSeamReach * body->units.detail);
    }
  }
}

static void take_prior(Arena* arena, Body* body, const Surface* surface) {
  body->center = box_center(body->box);
  body->map = (Affine){mat_identity(), body->center};
  body->rest = NEW(arena, Vec3, body->vertex_count);
  for (int i = 0; i < body->vertex_count; i++) {
    body->rest[i] = sub(body->vertices[i], body->center);
    body->radius = greater(body->radius, norm(body->rest[i]));
  }
  body->prior_count = imin(surface->sample_count, kLeastPriorSamples + body->vertex_count);
  body->prior_samples = NEW(arena, Vec3, body->prior_count);
  body->prior_normals = COPY(arena, Vec3, surface->normals, body->prior_count);
  for (int i = 0; i < body->prior_count; i++)
    body->prior_samples[i] = sub(surface->samples[i], body->center);
}

void body_start(Arena* arena, Body* body, const Surface* surface, Hulls hulls) {
  body->hull_count = hulls.count;
  body->first_vertex = NEW(arena, int, hulls.count + 1);
  for (int h = 0; h < hulls.count; h++)
    body->first_vertex[h + 1] = body->first_vertex[h] + hulls.items[h].vertex_count;
  body->vertex_count = body->first_vertex[hulls.count];
  body->vertices = NEW(arena, Vec3, body->vertex_count);
  body->hulls = NEW(arena, Hull, hulls.count);
  body->origins = NEW(arena, Hull, hulls.count);
  body->shares = NEW(arena, Moments, hulls.count);
  body->densities = NEW(arena, double, hulls.count);
  body->last_cut = last_cut_create(arena, body);
  body->hull_memory = arena_child(arena);
  for (int h = 0; h < hulls.count; h++) {
    Hull* hull = &body->hulls[h];
    *hull = hull_transform(body->hull_memory, &hulls.items[h], affine_identity());
    for (int i = 0; i < hull->vertex_count; i++) {
      hull->sources[i] = body->first_vertex[h] + i;
      body->vertices[hull->sources[i]] = hull->vertices[i];
    }
    if (hull->primitive)
      body->origins[h] = hull_transform(arena, hull, affine_inverse(hull->primitive->frame));
  }
  body->box = box_around(body->vertices, body->vertex_count);
  body->prior_density = body->object->density > 0 ? body->object->density : kPriorDensity;
  for (int h = 0; h < hulls.count; h++) body->densities[h] = body->prior_density;
  take_prior(arena, body, surface);
  body->units = body_units(body->units, body->radius);
  body->links.items = NULL;  // a copy of the body may still use them
  body->links.count = body->links.capacity = 0;
  for (int h = 0; h < hulls.count; h++)
    if (!body->hulls[h].primitive) link_hull(arena, body, h);
}

// The part of a hull below a plane, and a little more.
static bool hull_below(Arena* arena, Units units, const Hull* hull, Plane plane, Hull* part) {
  LIST(Vec3) points = {0};
  plane.offset -= kSeamOverlap * units.detail;
  for (int f = 0; f < hull->face_count; f++) {
    const int* v = hull->faces[f].v;
    Vec3 corners[3] = {hull->vertices[v[0]], hull->vertices[v[1]], hull->vertices[v[2]]},
         kept[POLYGON_MAX_CORNERS];
    for (int k = polygon_clip(corners, 3, plane, kept) - 1; k >= 0; k--)
      PUSH(arena, points, kept[k]);
  }
  return hull_approximate(arena, points.items, points.count, kHullTolerance * units.detail / 10,
                          kSoleHullVertices, part);
}

void body_divide(Arena* arena, Arena* scratch, Body* body) {
  const Hull* largest = body->hulls;
  for (const Hull* hull = largest; hull < body->hulls + body->hull_count; hull++)
    if (hull_moments(hull).volume > hull_moments(largest).volume) largest = hull;
  const Moments moments = hull_moments(largest);
  Mat3 axes;
  symmetric_eigen(mat_add(moments.second, outer(neg(moments.first), moments_center(moments))),
                  &axes);
  Plane middle = plane_through(moments_center(moments), axes.x);
  Hulls hulls = {COPY(scratch, Hull, body->hulls, body->hull_count), body->hull_count,
                 body->hull_count};
  PUSH(scratch, hulls, (Hull){0});
  if (hull_below(scratch, body->units, largest, middle, &hulls.items[largest - body->hulls]) &&
      hull_below(scratch, body->units, largest, plane_flip(middle), &hulls.items[body->hull_count]))
    body_restart(arena, body, hulls);
}

void body_leave_group(Body* body, Departure why) {
  const Sharing was = body->sharing;
  if (!was.shape) return;
  body->strain = was.own_strain;
  body->stiffness = lesser(body->stiffness, was.own_stiffness);
  body->sharing = was.departure
                      ? (Sharing){.left_group = was.left_group, .departure = was.departure}
                      : (Sharing){.left_group = was.shape->name, .departure = why};
}

void body_restart(Arena* arena, Body* body, Hulls hulls) {
  body_leave_group(body, DEPARTURE_BALANCE);
  Surface surface = {.samples = COPY(arena, Vec3, body->prior_samples, body->prior_count),
                     .normals = body->prior_normals,
                     .sample_count = body->prior_count};
  for (int i = 0; i < body->prior_count; i++)
    surface.samples[i] = transform(body->map, surface.samples[i]);
  body->prior_pose = body_placement(body);
  body_start(arena, body, &surface, hulls);
}

Affine body_placement(const Body* body) {
  return compose(body->map, compose((Affine){mat_identity(), neg(body->center)}, body->prior_pose));
}

MassProperties body_mass(const Body* body) {
  return mass_properties(body->shares, body->densities, body->hull_count);
}

Affine mesh_placement(const Body* body) {
  return compose(body_placement(body), body->mesh_map);
}

void body_measure_mesh(Body* body, Arena* scratch) {
  // Generated and scanned meshes often have stray shells inside. They are taken for cavities only
  // if the user vouches for the mesh, or gives the density of a material.
  const ObservedObject* object = body->object;
  const Arena mark = *scratch;
  body->enclosed =
      enclosed_moments(scratch, &object->mesh, object->is_exact || object->density > 0);
  arena_rewind(scratch, mark);
  // A cuboid that took the place of a solid rough mesh is nearer to the truth than that mesh.
  const double volume = body->enclosed.volume * determinant(mesh_placement(body).linear);
  if (!object->is_exact && is_cuboid(body) &&
      volume > kSolidCuboidShare * hull_moments(body->hulls).volume)
    body->enclosed = (Moments){0};
}

double body_fit(const Body* body, SeenPoints points, Arena* scratch) {
  double* distances = NEW(scratch, double, points.count);
  FaceTable* faces = face_table_create(scratch, body->hulls, body->hull_count);
  for (int i = 0; i < points.count; i++) {
    SurfacePoint found;
    face_table_nearest(faces, points.items[i].position, NULL, 0, 2 * body->radius, &found);
    distances[i] = found.distance;
  }
  return trimmed_mean(distances, points.count, 0.9, 1);
}

double body_force_unit(const Body* body, double weight) {
  return greater(weight, body->burden / kMostBurden);
}
