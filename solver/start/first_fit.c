#include "solver/start/first_fit.h"

#include "solver/completion/bridges.h"
#include "solver/decomposition/cuboid.h"
#include "solver/decomposition/open_hollows.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

Vec3 eye_of(const Scene* scene, const Body* body) {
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

bool fit_body(Arena* scratch, const Scene* scene, Body* body) {
  if (!body->is_frozen && !objective_minimize(scratch, body, &scene->visibility)) return false;
  body->free_fit = body_fit(body, body->points, scratch);
  return true;
}

bool fit_hulls(Arena* arena, Arena* scratch, const Scene* scene, const Surface* surface,
               Hulls hulls, Body* body) {
  if (!hulls.count) return false;
  body_start(arena, body, surface, hulls);
  return fit_body(scratch, scene, body);
}

// Finds the hollows of a given mesh when they are first needed. A guess has none.
static Hollows* hollows_of(Arena* scratch, const Scene* scene, const Surface* surface,
                           const Body* body, Hollows* hollows) {
  if (has_mesh(body) && !hollows->surface)
    *hollows = hollows_find(scratch, surface, scene->options.tolerance, body->object->is_exact);
  return hollows;
}

bool fit_surface(Arena* arena, Arena* scratch, const Scene* scene, Surface* surface, bool is_shared,
                 Body* body) {
  Body boxed = *body;
  const int max_hulls = scene->options.max_hulls;
  if (!is_shared) weigh_by_visibility(surface, &scene->visibility);
  Hulls hulls = decompose(scratch, surface, max_hulls);
  Hollows hollows = {0};
  if (!has_mesh(body)) {
    hulls_connect(scratch, hulls, surface->units, 0);
  } else if (scene->options.tolerance > 0 ||
             may_need_opening(scratch, surface, body->object->is_exact, hulls, max_hulls)) {
    hulls = open_hollows(scratch, hollows_of(scratch, scene, surface, body, &hollows), hulls,
                         max_hulls);
  }
  if (!fit_hulls(arena, scratch, scene, surface, hulls, body)) return false;
  Hull cuboid;
  boxed.stiffness = greater(boxed.stiffness, kCuboidStiffness);
  if (!body->object->is_exact && cuboid_fit(scratch, surface, &cuboid) &&
      !blocks_hollows(hollows_of(scratch, scene, surface, body, &hollows),
                      (Hulls){&cuboid, 1, 1}) &&
      fit_hulls(arena, scratch, scene, &(Surface){0}, (Hulls){&cuboid, 1, 1}, &boxed) &&
      boxed.free_fit < body->free_fit + kCuboidMisfit * scene->units.noise) {
    *body = boxed;
  }
  return true;
}
