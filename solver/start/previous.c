#include "solver/start/previous.h"

#include <string.h>

#include "solver/tuning.h"

const EstimatedBody* previous_body(const Scene* scene, int b) {
  const Estimate* previous = scene->options.previous;
  for (int i = 0; previous && i < previous->object_count; i++) {
    if (strcmp(previous->bodies[i].name, scene->bodies[b].object->name) == 0)
      return &previous->bodies[i];
  }
  return NULL;
}

bool starts_frozen(const Scene* scene, int b) {
  return scene->options.frozen && scene->options.frozen[b] && previous_body(scene, b);
}

void start_from_previous(Arena* arena, const Scene* scene, int b) {
  const EstimatedBody* was = previous_body(scene, b);
  const Affine to_world = affine_inverse(scene->options.previous->world_to_model);
  Body* body = &scene->bodies[b];
  body->prior_pose = compose(scene->observation->world_to_model, compose(to_world, was->pose));
  body->mesh_map = was->prior_map;
  body->margin = was->margin;
  body->is_frozen = starts_frozen(scene, b);
  // A hull of eight vertices was a cuboid, and should stay one.
  if (was->hull_count == 1 && was->hulls[0].vertex_count == 8)
    body->stiffness = greater(body->stiffness, kCuboidStiffness);

  Hulls hulls = {0};
  for (int h = 0; h < was->hull_count; h++)
    PUSH(arena, hulls, hull_transform(arena, &was->hulls[h], body->prior_pose));
  body_start(arena, body, &(Surface){0}, hulls);
  memcpy(body->densities, was->densities, (size_t)was->hull_count * sizeof(double));
  if (has_mesh(body)) body_measure_mesh(body, arena);
  body_weigh(body, arena);

  // Seating starts each round from the prior density, so the earlier mass becomes the prior.
  double volume = 0;
  for (int h = 0; h < body->hull_count; h++) volume += body->shares[h].volume;
  if (body->object->density == 0) body->prior_density = body_mass(body).mass / volume;
}
