#include "solver/result.h"

#include "core/parallel.h"
#include "solver/tuning.h"

// The longest way that a vertex would have to go to leave the space that the cameras saw empty.
static double deepest_stray(const Body* body, const Visibility* visibility) {
  double deepest = 0;
  for (int i = 0; i < body->vertex_count; i++) {
    Vec3 move;
    if (free_space_exit(visibility, body->vertices[i], &move))
      deepest = greater(deepest, norm(move));
  }
  return deepest;
}

static Fault fault_of(const Scene* scene, const Seating* seating, int b, double fit) {
  if (!is_free(scene, b)) return FAULT_NONE;
  const Body* body = &scene->bodies[b];
  bool overlaps = false;
  for (int p = 0; p < seating->pairs.count; p++) {
    const Pair* pair = &seating->pairs.items[p];
    if (pair->body[0] != b && pair->body[1] != b) continue;

    overlaps |= pair->gap < -kWorstOverlap;
  }
  if (!seating_touches(seating, b)) return FAULT_UNSUPPORTED;
  if (seating->residuals[b] > kWorstResidual) return FAULT_UNBALANCED;
  if (overlaps) return FAULT_OVERLAPS;
  bool strays = deepest_stray(body, &scene->visibility) > kWorstStray;
  return strays || fit > body->free_fit + kWorstMisfit ? FAULT_MISFIT : FAULT_NONE;
}

static EstimatedBody in_own_frame(Arena* arena, const Body* body) {
  Affine placed = body_placement(body);

  // The frame turns with the mesh. Its origin keeps its place relative to the body's middle, so
  // that a stretch does not throw it far off when the mesh lies far from its origin.
  Mat3 rotation = nearest_rotation(placed.linear);
  Vec3 middle = transform(affine_inverse(placed), body->map.offset);

  EstimatedBody own = {.name = body->object->name,
                       .is_static = body->object->is_static,
                       .friction = body->object->friction,
                       .pose = {rotation, add_scaled(body->map.offset, mat_apply(rotation, middle),
                                                     -body->prior_scale)},
                       .hulls = NEW(arena, Hull, body->hull_count),
                       .densities = COPY(arena, double, body->densities, body->hull_count),
                       .hull_count = body->hull_count,
                       .mass = body_mass(body)};
  Affine to_body = affine_inverse(own.pose);
  own.prior_map = compose(to_body, placed);
  own.mass.center = transform(to_body, own.mass.center);
  own.mass.inertia = mat_mul(transpose(rotation), mat_mul(own.mass.inertia, rotation));
  for (int h = 0; h < body->hull_count; h++)
    own.hulls[h] = hull_transform(arena, &body->hulls[h], to_body);
  return own;
}

typedef struct {
  const Scene* scene;
  const Seating* seating;
  EstimatedBody* bodies;
} Review;

static void review_body(void* context, int b, Arena* scratch) {
  const Review* review = context;
  EstimatedBody* body = &review->bodies[b];
  const Body* own = &review->scene->bodies[b];
  const double fit = body_fit(own, own->points, scratch);
  body->fit =
      own->all_points.count > own->points.count ? body_fit(own, own->all_points, scratch) : fit;
  body->burden = own->burden;
  body->residual = review->seating->residuals[b];
  body->fault = fault_of(review->scene, review->seating, b, fit);
}

static void support_rectangle(const Observation* seen, const Vec3* points, int count, Affine* pose,
                              double half_size[2]) {
  double least = INFINITY;
  for (int degrees = 0; degrees < 90; degrees += 3) {
    Mat3 frame = mat_mul(frame_around(seen->support.normal),
                         rotation_from_vector(vec3(0, 0, radians(degrees))));
    Box box = box_empty();
    for (int i = 0; i < count; i++) box = box_include(box, mat_apply_transposed(frame, points[i]));
    Vec3 rim = vec3(kTableRim, kTableRim, 0);
    box = (Box){sub(box.low, rim), add(box.high, rim)};
    for (int i = 0; i < seen->support_points.count; i++)
      box = box_include(box, mat_apply_transposed(frame, seen->support_points.points[i]));
    Vec3 half = scale(sub(box.high, box.low), 0.5), middle = box_center(box);
    if (half.x * half.y >= least) continue;
    least = half.x * half.y;
    *pose = (Affine){frame, mat_apply(frame, vec3(middle.x, middle.y, -seen->support.offset))};
    half_size[0] = half.x;
    half_size[1] = half.y;
  }
}

Estimate estimate_of(Arena* arena, const Scene* scene, const Seating* seating) {
  Estimate estimate = {.world_to_model = scene->observation->world_to_model,
                       .gravity = scene->observation->gravity,
                       .bodies = NEW(arena, EstimatedBody, scene->body_count + 1),
                       .clearance = kClearance,
                       .object_count = scene->body_count,
                       .body_count = scene->body_count + 1,
                       .contacts = NEW(arena, Contact, seating->sites.count),
                       .contact_count = seating->sites.count,
                       .iterations = seating->solves};
  LIST(Vec3) footprint = {0};
  for (int b = 0; b < scene->body_count; b++) {
    const Body* body = &scene->bodies[b];
    estimate.bodies[b] = in_own_frame(arena, body);
    estimate.residual = greater(estimate.residual, seating->residuals[b]);
    for (int i = 0; i < body->vertex_count; i++) PUSH(arena, footprint, body->vertices[i]);
  }
  parallel_for(scene->options.threads, scene->body_count, review_body,
               &(Review){scene, seating, estimate.bodies});
  Affine top = {0};
  double half[2] = {0};
  support_rectangle(scene->observation, footprint.items, footprint.count, &top, half);
  const Vec3 half_size = {half[0], half[1], 0.025};
  const Hull box = hull_of_box(arena, (Box){neg(half_size), half_size});
  estimate.bodies[scene->body_count] =
      (EstimatedBody){.name = "support",
                      .is_static = true,
                      .friction = scene->observation->support_friction,
                      .pose = compose(top, (Affine){mat_identity(), {0, 0, -half_size.z}}),
                      .hulls = COPY(arena, Hull, &box, 1),
                      .hull_count = 1};
  for (int i = 0; i < seating->sites.count; i++) {
    const Site* site = &seating->sites.items[i];
    const Pair* pair = &seating->pairs.items[site->pair];
    estimate.contacts[i] = (Contact){
        {pair->body[0] == SUPPORT_BODY ? scene->body_count : pair->body[0], pair->body[1]},
        {pair->hull[0], pair->hull[1]},
        {site->point[0], site->point[1]},
        site->normal,
        site->load > kLeastKeptLoad ? site->force : 0};
  }
  return estimate;
}
