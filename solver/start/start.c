#include "solver/start/start.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "solver/completion/bridges.h"
#include "solver/completion/clusters.h"
#include "solver/completion/completion.h"
#include "solver/decomposition/cuboid.h"
#include "solver/objective/objective.h"
#include "solver/objective/outline.h"
#include "solver/start/obstacles.h"
#include "solver/start/previous.h"
#include "solver/start/registration.h"
#include "solver/start/search.h"
#include "solver/tuning.h"

typedef struct {
  Scene* scene;
  Arena** arenas;  // per body
  Guess* guesses;  // per body; for those without a mesh
  bool* started;
  const int* queue;  // the bodies that are being started
} Start;

static Vec3 eye_of(const Scene* scene, const Body* body) {
  const int* views = body->object->cloud.views;
  return scene->visibility.views[views ? views[0] : 0].camera.pose.offset;
}

// A hull that bulges where a camera saw empty space is worse than one that bulges out of sight.
static void weigh_by_visibility(Surface* surface, const Visibility* visibility) {
  for (int i = 0; i < surface->sample_count; i++) {
    Vec3 above = add_scaled(surface->samples[i], surface->normals[i], kBulge * visibility->noise);
    surface->weights[i] =
        is_seen_empty(visibility, above, kDepthSlack) ? kSeenWeight : kHiddenWeight;
  }
}

static bool fit_body(Arena* scratch, const Scene* scene, Body* body) {
  if (!body->is_frozen && !objective_minimize(scratch, body, &scene->visibility)) return false;
  body->free_fit = body_fit(body, body->points, scratch);
  return true;
}

static bool fit_hulls(Arena* arena, Arena* scratch, const Scene* scene, const Surface* surface,
                      Hulls hulls, Body* body) {
  if (!hulls.count) return false;
  body_start(arena, body, surface, hulls);
  return fit_body(scratch, scene, body);
}

// The decomposition of a registered surface, or a cuboid if that fits about as well.
static bool fit_surface(Arena* arena, Arena* scratch, const Scene* scene, Surface* surface,
                        Body* body) {
  Body boxed = *body;
  weigh_by_visibility(surface, &scene->visibility);
  const Hulls hulls = decompose(scratch, surface, scene->options.max_hulls);
  if (!has_mesh(body)) hulls_connect(scratch, hulls, surface->units, 0);
  if (!fit_hulls(arena, scratch, scene, surface, hulls, body)) return false;
  Hull cuboid;
  boxed.stiffness = kCuboidStiffness;
  if (!body->object->is_exact && cuboid_fit(scratch, surface, &cuboid) &&
      fit_hulls(arena, scratch, scene, &(Surface){0}, (Hulls){&cuboid, 1, 1}, &boxed) &&
      boxed.free_fit < body->free_fit + kCuboidMisfit * scene->units.noise) {
    *body = boxed;
  }
  return true;
}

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
static Affine find_pose(Arena* scratch, const Start* start, int b, Target target) {
  enum { POSES = 6 };
  const Mesh* mesh = &start->scene->bodies[b].object->mesh;
  const Box box = box_around(mesh->vertices, mesh->vertex_count);
  const Surface own = surface_build(scratch, mesh, affine_identity(),
                                    add_scaled(box.high, vec3(0, 0, 1), 5 * box_diagonal(box)),
                                    start->scene->units);
  Affine poses[POSES], best = affine_identity();
  double least = INFINITY;
  for (int i = search_poses(scratch, start->scene, b, target.scenery, &own, POSES, poses) - 1;
       i >= 0; i--) {
    Surface placed = surface_place(scratch, &own, poses[i]);
    Affine map;
    double cost = registration_cost(scratch, &placed, target, &map) + resizing_cost(poses[i]);
    cost += kMisplacedCost * share_misplaced(start->scene, b, target.scenery, placed.samples,
                                             imin(placed.sample_count, 1000), map);
    if (cost > least) continue;
    least = cost;
    best = poses[i];
  }
  return best;
}

static bool start_from_mesh(Arena* scratch, const Start* start, int b) {
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  const ObservedObject* object = body->object;
  const Target target = {body->points, &scene->visibility, obstacles_for(scratch, scene, b),
                         object->is_exact};
  const Affine pose = object->lacks_pose
                          ? find_pose(scratch, start, b, target)
                          : compose(scene->observation->world_to_model, object->pose);
  Surface surface = surface_build(scratch, &object->mesh, pose, eye_of(scene, body), scene->units);
  const Warp warp = register_surface(scratch, &surface, target);
  body->prior_pose = compose(warp_affine(&warp), pose);
  body->prior_scale = cbrt(determinant(pose.linear));
  if (!object->hull_count) return fit_surface(start->arenas[b], scratch, scene, &surface, body);
  return fit_hulls(start->arenas[b], scratch, scene, &surface,
                   given_hulls(scratch, object, surface.units, pose, &warp), body);
}

static void start_body(void* context, int index, Arena* scratch) {
  const Start* start = context;
  const int b = start->queue[index];
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  body->points = body->all_points =
      seen_points(start->arenas[b], scratch, &body->object->cloud, &scene->visibility,
                  scene->observation->world_to_model);
  if (!body->points.count) return;
  if (!has_mesh(body)) {
    const SeenPoints kept = main_clusters(scratch, scene, b);
    body->points.items = COPY(start->arenas[b], SeenPoint, kept.items, kept.count);
    body->points.count = kept.count;
    smooth_normals(scratch, body->points);
    body->bridges = bridge_points(start->arenas[b], scratch, body->points, &scene->visibility);
  }
  if (previous_body(scene, b)) {
    start_from_previous(start->arenas[b], scene, b);
    start->started[b] = fit_body(scratch, scene, body);
  } else if (has_mesh(body)) {
    start->started[b] = start_from_mesh(scratch, start, b);
  } else {
    start->guesses[b] = guess_form(scratch, scene, body->points);
  }
}

static void complete_body(void* context, int b, Arena* scratch) {
  const Start* start = context;
  const Scene* scene = start->scene;
  Body* body = &scene->bodies[b];
  if (!awaits_completion(body) || !body->points.count) return;
  const Guess* guess = &start->guesses[b];
  const Mesh mesh = guess_mesh(scratch, scene, b, guess);
  if (!mesh.triangle_count) return;
  Surface surface = surface_build(scratch, &mesh, guess->frame, eye_of(scene, body), scene->units);
  surface.roughness = guess_is_primitive(guess) ? 0 : kCarvedRoughness * scene->units.noise;
  body->prior_pose = compose(guess->frame, (Affine){mat_identity(), box_center(guess->box)});
  body->strain = kGuessedStrainSigma;
  start->started[b] = fit_surface(start->arenas[b], scratch, scene, &surface, body);
}

// A thread that took a large mesh last would leave the others idle.
static const int* costliest_first(Arena* arena, const Observation* observation) {
  double* keys = NEW(arena, double, observation->object_count);
  for (int b = 0; b < observation->object_count; b++)
    keys[b] = -observation->objects[b].mesh.triangle_count;
  return ascending_order(arena, keys, observation->object_count);
}

void start_scenery(Arena* arena, const Scenery* piece, Scene* scene) {
  const ObservedObject object = {
      .name = piece->name, .friction = piece->friction, .is_static = true};
  Body* body = &scene->bodies[scene->body_count++];
  *body = (Body){
      .object = COPY(arena, ObservedObject, &object, 1), .units = scene->units, .is_frozen = true};
  for (int h = 0; h < piece->hull_count; h++)
    PUSH(arena, scene->scenery, hull_transform(arena, &piece->hulls[h], piece->pose));
  Hull* own = scene->scenery.items + scene->scenery.count - piece->hull_count;
  body_start(arena, body, &(Surface){0}, (Hulls){own, piece->hull_count, 0});
  body_weigh(body, arena);
}

bool start_scene(Arena* arena, Arena* scratch, const Observation* observation, Scene* scene,
                 Error* error) {
  scene->observation = observation;
  scene->units = scene_units(observation);
  scene->visibility = visibility_build(arena, observation);
  const int count = scene->body_count = scene->object_count = observation->object_count;
  const SeenPoints* outlines = outlines_find(arena, observation, &scene->visibility);
  Start start = {scene, NEW(scratch, Arena*, count), NEW(scratch, Guess, count),
                 NEW(scratch, bool, count), NULL};
  scene->bodies = NEW(arena, Body, count + observation->scenery_count);
  for (int i = 0; i < observation->scenery_count; i++)
    start_scenery(arena, &observation->scenery[i], scene);
  for (int b = 0; b < count; b++) {
    const ObservedObject* object = &observation->objects[b];
    scene->bodies[b] = (Body){.object = object,
                              .units = scene->units,
                              .outline = outlines[b],
                              .mesh_map = affine_identity(),
                              .prior_scale = 1,
                              .strain = object->is_exact ? kExactStrainSigma : kMapStrainSigma,
                              .stiffness = object->is_exact ? kExactStiffness : 0};
    start.arenas[b] = arena_child(arena);
  }
  const int* order = costliest_first(scratch, observation);
  for (int first = 0; first < count; first += kBodiesPerReport) {
    if (!progress_report(scene->options.progress, "fit", (double)first / count, error))
      return false;
    start.queue = order + first;
    parallel_for(scene->options.threads, imin(kBodiesPerReport, count - first), start_body, &start);
  }
  grow_guesses(scratch, scene, start.guesses);
  parallel_for(scene->options.threads, count, complete_body, &start);
  for (int b = 0; b < count; b++) {
    if (start.started[b]) continue;
    return FAIL(
        error, ERROR_INPUT,
        "objects[%d] \"%s\": its points and any mesh give no solid; check \"mask_id\" and \"mesh\"",
        b, observation->objects[b].name);
  }
  arena_release(scratch);
  return true;
}
