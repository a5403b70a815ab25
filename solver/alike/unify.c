#include "solver/alike/unify.h"

#include "solver/alike/members.h"
#include "solver/alike/tuning.h"

// SPARCS does not hold its members together, so one may have changed without leaving.
static bool is_true_member(const Body* body) {
  return body->sharing.shape && member_deviation(body) <= kSamePlace * body->units.clearance;
}

static bool have_same_densities(const EstimatedBody* a, const EstimatedBody* b) {
  static const double kRounding = 1e-4;
  for (int h = 0; h < a->hull_count; h++)
    if (fabs(a->densities[h] / b->densities[h] - 1) > kRounding) return false;
  return true;
}

static void copy_shape(const Scene* scene, EstimatedBody* bodies, int from, int to) {
  const Affine across =
      compose(member_pose(&scene->bodies[to]), affine_inverse(member_pose(&scene->bodies[from])));
  const EstimatedBody* model = &bodies[from];
  EstimatedBody* body = &bodies[to];
  const Affine pose = compose(across, model->pose),
               shift = compose(affine_inverse(pose), body->pose);
  body->mass.center = transform(shift, body->mass.center);
  body->pose = pose;
  body->prior_map = model->prior_map;
  body->hulls = model->hulls;
  if (!have_same_densities(model, body)) return;
  // A given mass stays exactly as it was given.
  const double mass = scene->bodies[to].object->mass > 0 ? body->mass.mass : model->mass.mass;
  body->mass = model->mass;
  body->mass.mass = mass;
}

// A size is open only if every member leaves it open, and a shape that one member shows well
// serves the others as a mesh would.
static void pool_doubts(EstimatedBody* bodies, const int* members, int count) {
  unsigned common = ~0U;
  for (int m = 0; m < count; m++) common &= bodies[members[m]].confidence.doubts;
  for (int m = 0; m < count; m++) {
    Confidence* confidence = &bodies[members[m]].confidence;
    unsigned resolvable = DOUBT_HIDDEN_SIZE;
    if (confidence->seen_share >= kLeastSeenOfMesh) resolvable |= DOUBT_LITTLE_SEEN;
    confidence->doubts &= common | ~resolvable;
  }
}

static void unify_group(Arena* arena, const Scene* scene, const SharedShape* shape,
                        EstimatedBody* bodies) {
  const char* name = arena_format(arena, "%s", shape->name);
  LIST(int) members = {0};
  for (const int* b = shape->members.items; b < shape->members.items + shape->members.count; b++)
    if (is_true_member(&scene->bodies[*b])) PUSH(arena, members, *b);
  for (int m = 0; m < members.count; m++) {
    const int b = members.items[m];
    if (members.count > 1 || scene->bodies[b].object->shape_group) bodies[b].shape_group = name;
    if (m) copy_shape(scene, bodies, members.items[0], b);
  }
  pool_doubts(bodies, members.items, members.count);
}

void unify_members(Arena* arena, const Scene* scene, EstimatedBody* bodies) {
  for (int b = 0; b < scene->object_count; b++) {
    const Body* body = &scene->bodies[b];
    const Sharing* sharing = &body->sharing;
    bodies[b].departure =
        sharing->shape && !is_true_member(body) ? DEPARTURE_BALANCE : sharing->departure;
    if (bodies[b].departure != DEPARTURE_NONE) {
      const char* name = sharing->departure ? sharing->left_group : sharing->shape->name;
      bodies[b].left_group = name ? arena_format(arena, "%s", name) : NULL;
    } else if (!sharing->shape) {
      bodies[b].shape_group = body->object->shape_group;  // a declared group of one
    }
  }
  for (const Body* body = scene->bodies; body < scene->bodies + scene->object_count; body++) {
    if (is_true_member(body) && !bodies[body - scene->bodies].shape_group)
      unify_group(arena, scene, body->sharing.shape, bodies);
  }
}
