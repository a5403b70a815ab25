#include "solver/light/light.h"

#include "core/parallel.h"
#include "solver/alike/groups.h"
#include "solver/light/simplify.h"
#include "solver/light/tuning.h"
#include "solver/primitives.h"

typedef struct {
  const Scene* scene;
  Arena** arenas;
  const int* leaders;  // per object: the first that has its shape
  Body* light;         // per object
} Lightening;

static void lighten_leader(void* context, int b, Arena* scratch) {
  const Lightening* l = context;
  l->light[b] = l->scene->bodies[b];
  if (l->leaders[b] == b && !l->light[b].is_light)
    l->light[b] = light_body(l->arenas[b], scratch, l->scene, b);
}

// Gives the light shape of a group's leader to all of its members.
static void share_again(Arena* scratch, const Lightening* l, int leader) {
  const Body* bodies = l->scene->bodies;
  const SharedShape* full = bodies[leader].sharing.shape;
  SharedShape* shape = shape_of_body(l->arenas[leader], &l->light[leader], full->name);
  shape->is_settled = full->is_settled;
  shape->strain = full->strain;
  shape->stiffness = full->stiffness;
  for (int b = leader; b < l->scene->object_count; b++) {
    if (l->leaders[b] != leader) continue;
    const Affine pose =
        compose(member_pose(&bodies[b]), affine_inverse(member_pose(&bodies[leader])));
    if (!member_start(l->arenas[b], scratch, l->scene, b, shape, pose, &l->light[b])) {
      l->light[b] = light_body(l->arenas[b], scratch, l->scene, b);
      continue;
    }
    l->light[b].is_light = true;
    l->light[b].full_fit = bodies[b].free_fit;
    body_set_prior_density(&l->light[b], bodies[b].prior_density);
    PUSH(l->arenas[leader], shape->members, b);
  }
}

void lighten_bodies(Arena* scratch, Scene* scene, Arena** arenas) {
  const int count = scene->object_count;
  int* leaders = NEW(scratch, int, count);
  for (int b = 0; b < count; b++) {
    Body* body = &scene->bodies[b];
    body->is_frozen &= body->is_light;
    while (leaders[b] < b &&
           !(body->sharing.shape && scene->bodies[leaders[b]].sharing.shape == body->sharing.shape))
      leaders[b]++;
  }
  Lightening l = {scene, arenas, leaders, NEW(scratch, Body, count)};
  parallel_for(scene->options.threads, count, lighten_leader, &l);
  for (int b = 0; b < count; b++) {
    if (leaders[b] == b && scene->bodies[b].sharing.shape && !scene->bodies[b].is_light)
      share_again(scratch, &l, b);
  }
  for (int b = 0; b < count; b++) scene->bodies[b] = l.light[b];
}

// One that was light already in an earlier Estimate has only its own first fit to compare with.
static bool is_off_its_points(Arena* scratch, const Body* body) {
  const double before = body->full_fit > 0 ? body->full_fit : body->free_fit;
  return body_fit(body, body->points, scratch) >
         before + lesser(kMostLightLoss * body->units.noise, kLargestPrimitiveLoss);
}

bool release_strained_primitives(Arena* arena, Arena* scratch, Scene* scene,
                                 const double* residuals) {
  const Arena mark = *scratch;
  bool any = false;
  for (int b = 0; b < scene->object_count; b++) {
    Body* body = &scene->bodies[b];
    if (body->is_frozen || !body_has_primitive(body) ||
        (residuals[b] < kMarginalResidual && !is_off_its_points(scratch, body)))
      continue;
    body_restart(arena, body,
                 pruned_hulls(scratch, (Hulls){body->hulls, body->hull_count, 0}, body->units));
    any = true;
  }
  arena_rewind(scratch, mark);
  return any;
}
