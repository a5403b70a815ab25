#include "solver/alike/groups.h"

#include <string.h>

#include "solver/alike/floor.h"
#include "solver/alike/objection.h"
#include "solver/objective/objective.h"
#include "solver/start/previous.h"

bool are_declared_alike(const ObservedObject* a, const ObservedObject* b) {
  return a->shape_group && b->shape_group && strcmp(a->shape_group, b->shape_group) == 0;
}

static bool is_declared_name(const Scene* scene, const char* name) {
  for (const Body* body = scene->bodies; body < scene->bodies + scene->object_count; body++)
    if (body->object->shape_group && strcmp(body->object->shape_group, name) == 0) return true;
  return false;
}

const char* group_name(Arena* arena, const Scene* scene, int b) {
  const Body* body = &scene->bodies[b];
  if (body->object->shape_group && !body->sharing.departure) return body->object->shape_group;
  const char* name = body->object->name;
  while (is_declared_name(scene, name)) name = arena_format(arena, "%s_", name);
  return name;
}

bool member_start(Arena* arena, Arena* scratch, const Scene* scene, int b, SharedShape* shape,
                  Affine pose, Body* member) {
  const Body* own = &scene->bodies[b];
  *member = *own;
  body_take_shape(arena, member, shape, pose);
  if (previous_body(scene, b) && own->hull_count == member->hull_count) {
    memcpy(member->densities, own->densities, (size_t)own->hull_count * sizeof(double));
    body_weigh(member, scratch);
    member->prior_density = own->prior_density;
  }
  if (!member->is_frozen &&
      !(member->object->is_exact ? objective_minimize(scratch, member, &scene->visibility)
                                 : fit_on_floor(scratch, scene, member)))
    return false;
  member->free_fit = body_fit(member, member->points, scratch);
  member->sharing.first_stray = longest_stray(member, &scene->visibility);
  return true;
}
