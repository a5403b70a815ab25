#include "solver/start/from_mesh.h"

#include "solver/start/first_fit.h"
#include "solver/start/obstacles.h"
#include "solver/start/registration.h"
#include "solver/start/search.h"
#include "solver/tuning.h"

// The user's own hulls, laid over the points as the mesh was.
static Hulls given_hulls(Arena* scratch, const ObservedObject* object, Units units, Affine pose,
                         const Warp* warp) {
  Hulls hulls = {0};
  for (const Hull* given = object->hulls; given < object->hulls + object->hull_count; given++) {
    Vec3* points = NEW(scratch, Vec3, given->vertex_count);
    for (int i = 0; i < given->vertex_count; i++)
      points[i] = warp_apply(warp, transform(pose, given->vertices[i]));
    Hull hull = solid_hull(scratch, scratch, units, points, given->vertex_count,
                           object->hull_count > 8 ? kPartVertices : kSoleHullVertices);
    if (hull.face_count) PUSH(scratch, hulls, hull);
  }
  return hulls;
}

// The best of the search's poses, by a short registration of each.
static Affine find_pose(Arena* scratch, const Scene* scene, int b, Target target) {
  enum { POSES = 6 };
  const Mesh* mesh = &scene->bodies[b].object->mesh;
  const Box box = box_around(mesh->vertices, mesh->vertex_count);
  const Surface own =
      surface_build(scratch, mesh, affine_identity(),
                    add_scaled(box.high, vec3(0, 0, 1), 5 * box_diagonal(box)), scene->units);
  Affine poses[POSES], best = affine_identity();
  double least = INFINITY;
  for (int i = search_poses(scratch, scene, b, target.scenery, &own, POSES, poses) - 1; i >= 0;
       i--) {
    Surface placed = surface_place(scratch, &own, poses[i]);
    Affine map;
    double cost = registration_cost(scratch, &placed, target, &map) + resizing_cost(poses[i]);
    cost += kMisplacedCost * share_misplaced(scene, b, target.scenery, placed.samples,
                                             imin(placed.sample_count, 1000), map);
    if (cost > least) continue;
    least = cost;
    best = poses[i];
  }
  return best;
}

bool start_from_mesh(Arena* arena, Arena* scratch, const Scene* scene, int b, MeshRole role) {
  Body* body = &scene->bodies[b];
  const ObservedObject* object = body->object;
  const Target target = {body->points, &scene->visibility, obstacles_for(scratch, scene, b),
                         object->is_exact};
  const Affine pose = object->lacks_pose
                          ? find_pose(scratch, scene, b, target)
                          : compose(scene->observation->world_to_model, object->pose);
  Surface surface = surface_build(scratch, &object->mesh, pose, eye_of(scene, body), scene->units);
  const int compared = imin(surface.sample_count, kAffineSamples);
  const Vec3* unbent = COPY(scratch, Vec3, surface.samples, compared);
  const Warp warp = register_surface(scratch, &surface, target);
  body->prior_pose = compose(warp_nearest_affine(&warp, unbent, compared), pose);
  body->prior_scale = cbrt(determinant(pose.linear));
  if (role == MESH_COPY) return true;
  // A mesh that contradicts the view stays whole, as an exact one does, and its fit tells of that.
  if (warp_is_rigid(&warp)) {
    body->strain = kExactStrainSigma;
    body->stiffness = kExactStiffness;
  }
  const bool is_solid =
      object->hull_count
          ? fit_hulls(arena, scratch, scene, &surface,
                      given_hulls(scratch, object, surface.units, pose, &warp), body)
          : fit_surface(arena, scratch, scene, &surface, role == MESH_ORIGINAL, body);
  if (is_solid) body_measure_mesh(body, scratch);
  return is_solid;
}
