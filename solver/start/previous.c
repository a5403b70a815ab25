#include "solver/start/previous.h"

#include <string.h>

#include "solver/tuning.h"

// Densities that differ by less than this share are the same.
static const double kEvenDensity = 1e-6;

const EstimatedBody* previous_body(const Scene* scene, int b) {
  const Estimate* previous = scene->options.previous;
  for (int i = 0; previous && i < previous->object_count; i++) {
    if (strcmp(previous->bodies[i].name, scene->bodies[b].object->name) == 0)
      return &previous->bodies[i];
  }
  return NULL;
}

bool starts_rigid(const Scene* scene, int b) {
  return scene->options.rigid && scene->options.rigid[b] && previous_body(scene, b);
}

bool starts_frozen(const Scene* scene, int b) {
  return scene->options.frozen && scene->options.frozen[b] && previous_body(scene, b);
}

// A body with a mesh had the moments of that mesh, and a light one those of its full shape. Its
// mass tells them if its density was even.
static Moments enclosed_before(const EstimatedBody* was, double volume) {
  for (int h = 1; h < was->hull_count; h++)
    if (fabs(was->densities[h] / was->densities[0] - 1) > kEvenDensity) return (Moments){0};
  const MassProperties mass = was->mass;
  const Mat3 spread =
      mat_add(mat_scale(mat_identity(), trace(mass.inertia) / 2), mat_scale(mass.inertia, -1));
  const Moments own = {
      volume, scale(mass.center, volume),
      mat_scale(mat_add(mat_scale(spread, 1 / mass.mass), outer(mass.center, mass.center)),
                volume)};
  return moments_transform(own, affine_inverse(was->prior_map));
}

void start_from_previous(Arena* arena, const Scene* scene, int b) {
  const EstimatedBody* was = previous_body(scene, b);
  const Affine to_world = affine_inverse(scene->options.previous->world_to_model);
  Body* body = &scene->bodies[b];
  body->prior_pose = compose(scene->observation->world_to_model, compose(to_world, was->pose));
  body->mesh_map = was->prior_map;
  body->margin = was->margin;
  body->is_light = was->is_light;
  body->is_frozen = starts_frozen(scene, b);
  // A hull of eight vertices was a cuboid, and should stay one.
  if (was->hull_count == 1 && was->hulls[0].vertex_count == 8)
    body->stiffness = greater(body->stiffness, kCuboidStiffness);

  if (starts_rigid(scene, b)) {
    body->strain = kExactStrainSigma;
    body->stiffness = greater(body->stiffness, kYieldingStiffness);
  }

  Hulls hulls = {0};
  for (int h = 0; h < was->hull_count; h++)
    PUSH(arena, hulls, hull_transform(arena, &was->hulls[h], body->prior_pose));
  body_start(arena, body, &(Surface){0}, hulls);
  memcpy(body->densities, was->densities, (size_t)was->hull_count * sizeof(double));
  if (has_mesh(body) || was->is_light)
    body->enclosed = enclosed_before(was, was->mass.mass / was->densities[0]);
  body_weigh(body, arena);

  // Seating starts each round from the prior density, so the earlier mass becomes the prior.
  double volume = 0;
  for (int h = 0; h < body->hull_count; h++) volume += body->shares[h].volume;
  const double mass = body_mass(body).mass;
  if (body->object->density == 0) body->prior_density = mass / volume;
  if (!body->is_frozen || body->object->mass == 0) return;
  // Weighing leaves the densities of a frozen body alone, but it too must have a given mass.
  body->prior_density = body->object->mass / volume;
  for (int h = 0; h < body->hull_count; h++) body->densities[h] *= body->object->mass / mass;
}
