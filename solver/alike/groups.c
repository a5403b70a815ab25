#include "solver/alike/groups.h"

#include <string.h>

#include "core/text.h"
#include "solver/alike/floor.h"
#include "solver/alike/objection.h"
#include "solver/objective/objective.h"
#include "solver/start/previous.h"

bool are_declared_alike(const ObservedObject* a, const ObservedObject* b) {
  return texts_match(a->shape_group, b->shape_group);
}

// The group that it had in an earlier Estimate, unless it has left that.
static const char* earlier_group(const Scene* scene, int b) {
  const EstimatedBody* was = previous_body(scene, b);
  return was && !scene->bodies[b].sharing.departure ? was->shape_group : NULL;
}

static bool is_others_name(const Scene* scene, int b, const char* name) {
  const bool is_own = texts_match(earlier_group(scene, b), name);
  for (int other = 0; other < scene->object_count; other++) {
    if (texts_match(scene->bodies[other].object->shape_group, name) ||
        (!is_own && texts_match(earlier_group(scene, other), name)))
      return true;
  }
  return false;
}

const char* group_name(Arena* arena, const Scene* scene, int b) {
  const Body* body = &scene->bodies[b];
  if (body->object->shape_group && !body->sharing.departure) return body->object->shape_group;
  const char* earlier = earlier_group(scene, b);
  const char* name = earlier ? earlier : body->object->name;
  while (is_others_name(scene, b, name)) name = arena_format(arena, "%s_", name);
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
