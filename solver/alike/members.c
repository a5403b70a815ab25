#include "solver/alike/members.h"

#include <string.h>

#include "solver/alike/objection.h"
#include "solver/alike/tuning.h"
#include "solver/start/previous.h"

SharedShape* shape_of_body(Arena* arena, const Body* body, const char* name) {
  SharedShape* shape = NEW(arena, SharedShape, 1);
  *shape = (SharedShape){.name = name,
                         .vertices = NEW(arena, Vec3, body->vertex_count),
                         .prior = {.samples = NEW(arena, Vec3, body->prior_count),
                                   .normals = NEW(arena, Vec3, body->prior_count),
                                   .sample_count = body->prior_count},
                         .prior_pose = body_placement(body),
                         .mesh_map = body->mesh_map,
                         .enclosed = body->enclosed,
                         .prior_scale = body->prior_scale,
                         .strain = body->strain,
                         .stiffness = body->stiffness,
                         .is_settled = true};
  int count = 0;
  for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
    PUSH(arena, shape->hulls, hull_transform(arena, hull, affine_identity()));
    for (int i = 0; i < hull->vertex_count; i++) shape->vertices[count++] = hull->vertices[i];
  }
  shape->set = COPY(arena, Vec3, shape->vertices, count);
  for (int i = 0; i < body->prior_count; i++) {
    shape->prior.samples[i] = transform(body->map, body->prior_samples[i]);
    shape->prior.normals[i] = normalize(mat_apply(body->map.linear, body->prior_normals[i]));
  }
  return shape;
}

void body_take_shape(Arena* arena, Body* body, SharedShape* shape, Affine pose) {
  Hulls hulls = {0};
  for (int h = 0; h < shape->hulls.count; h++)
    PUSH(arena, hulls, hull_transform(arena, &shape->hulls.items[h], pose));
  const Surface prior = surface_place(arena, &shape->prior, pose);
  body->radius = 0;
  body_start(arena, body, &prior, hulls);
  body->prior_pose = compose(pose, shape->prior_pose);
  body->mesh_map = shape->mesh_map;
  body->enclosed = shape->enclosed;
  body->prior_scale = shape->prior_scale;
  body->strain = kExactStrainSigma;
  body->stiffness = kExactStiffness;
  body->sharing = (Sharing){.shape = shape,
                            .to_rest = {pose.linear, sub(pose.offset, body->center)},
                            .own_strain = shape->strain,
                            .own_stiffness = shape->stiffness};
}

Affine member_pose(const Body* body) {
  return compose((Affine){nearest_rotation(body->map.linear), body->map.offset},
                 body->sharing.to_rest);
}

double member_deviation(const Body* body) {
  const Affine pose = member_pose(body);
  double farthest = 0;
  for (int i = 0; i < body->vertex_count; i++)
    farthest = greater(
        farthest, distance(body->vertices[i], transform(pose, body->sharing.shape->vertices[i])));
  return farthest;
}

// ---- Yielding

// The vertices of a body, in the frame of its shape.
static Vec3* own_vertices(Arena* arena, const Body* body) {
  const Affine back = affine_inverse(compose(body->map, body->sharing.to_rest));
  Vec3* vertices = NEW(arena, Vec3, body->vertex_count);
  for (int i = 0; i < body->vertex_count; i++) vertices[i] = transform(back, body->vertices[i]);
  return vertices;
}

static double farthest_from_set(const Body* body, const Vec3* vertices) {
  double farthest = 0;
  for (int i = 0; i < body->vertex_count; i++)
    farthest = greater(farthest, distance(vertices[i], body->sharing.shape->set[i]));
  return farthest;
}

// Its prior is the shape as it set, so that the review measures all that it has yielded.
static void leave_yielding(Body* body) {
  for (int i = 0; i < body->vertex_count; i++)
    body->rest[i] = transform(body->sharing.to_rest, body->sharing.shape->set[i]);
  body_leave_group(body, DEPARTURE_BALANCE);
}

typedef LIST(Body*) Members;

// The bodies that still have the shape. `is_fixed` tells whether any is frozen.
static Members members_of(Arena* arena, Scene* scene, const SharedShape* shape, bool* is_fixed) {
  Members members = {0};
  *is_fixed = false;
  for (int m = 0; m < shape->members.count; m++) {
    Body* body = &scene->bodies[shape->members.items[m]];
    if (body->sharing.shape != shape) continue;
    PUSH(arena, members, body);
    *is_fixed |= body->is_frozen;
  }
  return members;
}

// Gives a member the shape's present vertices. Its prior follows a `stretch` of the shape's frame.
static bool conform(Body* body, Affine stretch) {
  const Affine to_rest = body->sharing.to_rest,
               change = compose(to_rest, compose(stretch, affine_inverse(to_rest))),
               from_center = {mat_identity(), body->center};
  body->map.linear = nearest_rotation(body->map.linear);
  body->prior_pose =
      compose(compose(from_center, change), compose(affine_inverse(from_center), body->prior_pose));
  for (int i = 0; i < body->prior_count; i++)
    body->prior_samples[i] = transform(change, body->prior_samples[i]);
  for (int i = 0; i < body->vertex_count; i++) {
    body->rest[i] = transform(to_rest, body->sharing.shape->vertices[i]);
    body->vertices[i] = transform(body->map, body->rest[i]);
  }
  return body_rebuild(body);
}

// The shape takes the mean stretch of the members that `changed`. Each vertex then takes the mean
// of their moves, weighted by the squares of those. So a facet that one member needs is kept whole,
// though the others left those vertices in place.
static bool follow(Arena* scratch, SharedShape* shape, Members changed, Members all) {
  const int count = all.items[0]->vertex_count;
  Vec3* sums = NEW(scratch, Vec3, count);
  double* weights = NEW(scratch, double, count);
  Affine stretch = {0};
  for (Body** body = changed.items; body < changed.items + changed.count; body++) {
    const Affine own = compose(affine_inverse(member_pose(*body)),
                               compose((*body)->map, (*body)->sharing.to_rest));
    stretch = (Affine){mat_add(stretch.linear, mat_scale(own.linear, 1.0 / changed.count)),
                       add_scaled(stretch.offset, own.offset, 1.0 / changed.count)};
    const Vec3* vertices = own_vertices(scratch, *body);
    for (int i = 0; i < count; i++) {
      const Vec3 move = sub(vertices[i], shape->vertices[i]);
      sums[i] = add_scaled(sums[i], move, norm2(move));
      weights[i] += norm2(move);
    }
  }
  for (int i = 0; i < count; i++) {
    shape->vertices[i] = transform(
        stretch, add_scaled(shape->vertices[i], sums[i], weights[i] > 0 ? 1 / weights[i] : 0));
  }
  for (Body** body = all.items; body < all.items + all.count; body++)
    if ((*body)->sharing.shape && !conform(*body, stretch)) return false;
  return true;
}

static bool reunite(Arena* scratch, Scene* scene, SharedShape* shape, bool may_follow) {
  bool is_fixed;
  const Members all = members_of(scratch, scene, shape, &is_fixed);
  Members changed = {0};
  for (Body** member = all.items; member < all.items + all.count; member++) {
    Body* body = *member;
    if (body->stiffness >= kExactStiffness) continue;
    const double limit =
        (body->object->is_exact ? kMostCommonYield : kMostGuessedYield) * body->units.detail;
    if (shape->is_plastic ||
        (may_follow && !is_fixed && farthest_from_set(body, own_vertices(scratch, body)) < limit)) {
      PUSH(scratch, changed, body);
    } else if (member_deviation(body) > kSamePlace * body->units.clearance) {
      leave_yielding(body);
      continue;
    }
    body->strain = kExactStrainSigma;
    body->stiffness = kExactStiffness;
  }
  if (changed.count && !follow(scratch, shape, changed, all)) return false;
  if (shape->is_plastic && all.count)
    memcpy(shape->set, shape->vertices, (size_t)all.items[0]->vertex_count * sizeof(Vec3));
  shape->is_plastic = false;
  return true;
}

void members_loosen(Arena* scratch, Scene* scene) {
  const Arena mark = *scratch;
  for (Body* body = scene->bodies; body < scene->bodies + scene->object_count; body++) {
    SharedShape* shape = body->sharing.shape;
    if (!shape || shape->is_settled || shape->is_plastic) continue;
    bool is_fixed;
    const Members all = members_of(scratch, scene, shape, &is_fixed);
    shape->is_plastic = !is_fixed;
    for (int m = 0; m < all.count && !is_fixed; m++) {
      all.items[m]->strain = shape->strain;
      all.items[m]->stiffness = shape->stiffness;
    }
  }
  arena_rewind(scratch, mark);
}

void members_thaw(Scene* scene) {
  for (const Body* body = scene->bodies; body < scene->bodies + scene->object_count; body++) {
    const SharedShape* shape = body->sharing.shape;
    for (int m = 0; shape && !body->is_frozen && m < shape->members.count; m++) {
      const int b = shape->members.items[m];
      if (scene->bodies[b].is_frozen && scene->bodies[b].sharing.shape)
        scene->bodies[b].is_frozen = starts_frozen(scene, b);
    }
  }
}

bool members_reunite(Arena* scratch, Scene* scene, bool may_follow) {
  const Arena mark = *scratch;
  bool is_sound = true;
  for (Body* body = scene->bodies; body < scene->bodies + scene->object_count; body++) {
    if (body->sharing.shape && body->stiffness < kExactStiffness)
      is_sound &= reunite(scratch, scene, body->sharing.shape, may_follow);
    if (body->sharing.shape && !body->is_frozen &&
        member_deviation(body) > kLeastSnap * body->units.clearance)
      is_sound &= conform(body, affine_identity());
  }
  arena_rewind(scratch, mark);
  return is_sound;
}

bool members_release_strained(Arena* scratch, Scene* scene, const double* residuals) {
  const Arena mark = *scratch;
  bool any = false;
  for (int b = 0; b < scene->object_count; b++) {
    Body* body = &scene->bodies[b];
    if (!body->sharing.shape || body->is_frozen || body->object->is_exact) continue;
    const double noise = body->units.noise;
    if (residuals[b] < kMarginalResidual &&
        body_fit(body, body->points, scratch) < body->free_fit + kMostSeatingLoss * noise &&
        longest_stray(body, &scene->visibility) <
            body->sharing.first_stray + kMostStrayEdge * noise)
      continue;
    body_leave_group(body, DEPARTURE_BALANCE);
    any = true;
  }
  arena_rewind(scratch, mark);
  return any;
}
