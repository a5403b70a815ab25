#include "solver/alike/copies.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/mesh_equal.h"
#include "solver/alike/groups.h"
#include "solver/alike/objection.h"
#include "solver/alike/tuning.h"
#include "solver/start/previous.h"

static bool are_same_hulls(const Hull* a, const Hull* b, int count, double tolerance) {
  for (int h = 0; h < count; h++) {
    if (a[h].vertex_count != b[h].vertex_count) return false;
    for (int i = 0; i < a[h].vertex_count; i++)
      if (distance(a[h].vertices[i], b[h].vertices[i]) > tolerance) return false;
  }
  return true;
}

// Whether one map is the other, but for a rotation.
static bool are_same_size(Mat3 a, Mat3 b) {
  const Mat3 across = mat_mul(a, mat_inverse(b)), metric = mat_mul(transpose(across), across);
  for (int k = 0; k < 3; k++)
    if (distance(column(metric, k), unit_axis(k)) > 2 * kSameStrain) return false;
  return determinant(across) > 0;
}

static bool have_same_exact_mesh(const ObservedObject* a, const ObservedObject* b) {
  return a->is_exact && b->is_exact && object_has_mesh(a) && a->hull_count == b->hull_count &&
         are_same_size(a->pose.linear, b->pose.linear) && meshes_are_equal(&a->mesh, &b->mesh) &&
         are_same_hulls(a->hulls, b->hulls, a->hull_count, 0);
}

// `earlier` is per object, and holds its previous_body.
static bool is_copy(const Scene* scene, const EstimatedBody* const* earlier, int b, int original) {
  const ObservedObject *object = scene->bodies[b].object, *other = scene->bodies[original].object;
  if (!are_declared_alike(object, other) &&
      !(scene->options.share_shapes && !(object->shape_group && other->shape_group)))
    return false;
  if (!earlier[b])
    return !object->shape_group == !other->shape_group && have_same_exact_mesh(object, other);
  return earlier[original] && earlier[b]->hull_count == earlier[original]->hull_count &&
         are_same_hulls(earlier[b]->hulls, earlier[original]->hulls, earlier[b]->hull_count,
                        kSamePlace * scene->units.clearance);
}

// A shape that may not change is the first choice for an original.
const int* originals_find(Arena* arena, const Scene* scene) {
  const int count = scene->object_count;
  const EstimatedBody** earlier = NEW(arena, const EstimatedBody*, count);
  double* ranks = NEW(arena, double, count);
  for (int b = 0; b < count; b++) {
    earlier[b] = previous_body(scene, b);
    ranks[b] = !earlier[b] ? 2 : !starts_frozen(scene, b);
  }
  const int* order = ascending_order(arena, ranks, count);
  int* originals = NEW(arena, int, count);
  for (const int* b = order; b < order + count; b++) {
    originals[*b] = *b;
    for (const int* other = order; other < b && originals[*b] == *b; other++)
      if (originals[*other] == *other && is_copy(scene, earlier, *b, *other))
        originals[*b] = *other;
  }
  return originals;
}

typedef struct {
  const Scene* scene;
  const int* originals;
  Arena** arenas;
  bool* started;
  SharedShape** shapes;  // per original
  Body* taken;           // per object: itself with the shape
} Copying;

// The rigid map nearest to `map` around a point.
static Affine rigid_about(Affine map, Vec3 point) {
  const Mat3 turn = nearest_rotation(map.linear);
  return (Affine){turn, sub(transform(map, point), mat_apply(turn, point))};
}

// A guess from an earlier Estimate keeps its own shape if the new view has told it apart.
static void take_shape(void* context, int b, Arena* scratch) {
  const Copying* c = context;
  SharedShape* shape = c->shapes[c->originals[b]];
  const Body* own = &c->scene->bodies[b];
  Body* body = &c->taken[b];
  *body = *own;
  if (!shape || !c->started[b]) {
    if (!own->hull_count) c->started[b] = false;
    return;
  }
  const Affine from = own->hull_count ? shape->prior_pose
                                      : compose(shape->prior_pose, shape->mesh_map),
               to = own->hull_count ? body_placement(own) : own->prior_pose;
  const Vec3 middle = c->scene->bodies[c->originals[b]].map.offset;
  c->started[b] = member_start(c->arenas[b], scratch, c->scene, b, shape,
                               rigid_about(compose(to, affine_inverse(from)), middle), body);
  if (b == c->originals[b] || own->is_frozen || own->object->is_exact) return;
  const Departure departure = objection_to(scratch, c->scene, b, body, kDeclaredLenience);
  if (departure == DEPARTURE_NONE) return;
  *body = *own;
  body->sharing = (Sharing){.left_group = shape->name, .departure = departure};
}

void copies_take_shapes(Arena* scratch, Scene* scene, const int* originals, Arena** arenas,
                        bool* started) {
  const int count = scene->object_count;
  Copying c = {
      scene, originals, arenas, NULL, NEW(scratch, SharedShape*, count), NEW(scratch, Body, count)};
  c.started = started;
  for (int b = 0; b < count; b++) {
    const int first = originals[b];
    if (first != b && started[first] && !c.shapes[first])
      c.shapes[first] = shape_of_body(arenas[first], &scene->bodies[first],
                                      group_name(arenas[first], scene, first));
  }
  parallel_for(scene->options.threads, count, take_shape, &c);
  for (int b = 0; b < count; b++) {
    scene->bodies[b] = c.taken[b];
    SharedShape* shape = c.taken[b].sharing.shape;
    if (shape) PUSH(arenas[originals[b]], shape->members, b);
  }
}
