#include "solver/result.h"

#include "core/parallel.h"
#include "solver/completion/bridges.h"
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

// The farthest that a vertex lies from where the body's map puts it.
static double largest_deformation(const Body* body) {
  double largest = 0;
  for (int i = 0; i < body->vertex_count; i++)
    largest = greater(largest, distance(body->vertices[i], transform(body->map, body->rest[i])));
  return largest;
}

static double least_volume(const Body* body) {
  return kFlattest * body->units.clearance * square(body->radius);
}

// Whether seating has pressed a guessed shape flat.
static bool is_crushed(const Body* body) {
  double volume = 0;
  for (int h = 0; h < body->hull_count; h++) volume += body->shares[h].volume;
  return !has_mesh(body) && volume < least_volume(body);
}

static bool is_torn(Arena* arena, const Body* body) {
  return !has_mesh(body) && hulls_are_torn(arena, (Hulls){body->hulls, body->hull_count, 0},
                                           kWorstSeam * body->units.detail);
}

// The moments of a crushed body are rounding errors. It is a misfit, but the model that shows this
// must still compile, so it gets those of a ball.
static MassProperties usable_mass(const Body* body) {
  if (!is_crushed(body)) return body_mass(body);
  const double mass = body->prior_density * least_volume(body);
  return (MassProperties){mass, box_center(body->box),
                          mat_scale(mat_identity(), 0.4 * mass * square(body->radius))};
}

static Fault fault_of(Arena* arena, const Scene* scene, const Seating* seating, int b, double fit) {
  if (!is_free(scene, b)) return FAULT_NONE;
  const Body* body = &scene->bodies[b];
  bool overlaps = false;
  for (int p = 0; p < seating->pairs.count; p++) {
    const Pair* pair = &seating->pairs.items[p];
    if (pair->body[0] != b && pair->body[1] != b) continue;
    overlaps |= pair->gap < -kWorstOverlap * scene->units.clearance;
  }
  if (!seating_touches(seating, b)) return FAULT_UNSUPPORTED;
  if (seating->residuals[b] > kWorstResidual) return FAULT_UNBALANCED;
  if (overlaps) return FAULT_OVERLAPS;
  bool strays = deepest_stray(body, &scene->visibility) > kWorstStray * scene->units.noise;
  bool is_bent =
      body->object->is_exact && largest_deformation(body) > kMostYield * body->units.detail;
  return strays || is_bent || is_crushed(body) || is_torn(arena, body) ||
                 fit > body->free_fit + kWorstMisfit * scene->units.noise
             ? FAULT_MISFIT
             : FAULT_NONE;
}

static EstimatedBody in_own_frame(Arena* arena, const Body* body) {
  Affine placed = body_placement(body);

  // The frame turns with the mesh. Its origin keeps its place relative to the body's middle, so
  // that a stretch does not throw it far off when the mesh lies far from its origin.
  Mat3 rotation = nearest_rotation(placed.linear);
  Vec3 middle = transform(affine_inverse(placed), body->map.offset);

  EstimatedBody own = {.name = body->object->name,
                       .is_static = body->object->is_static,
                       .is_held = body->object->is_held,
                       .friction = body->object->friction,
                       .pose = {rotation, add_scaled(body->map.offset, mat_apply(rotation, middle),
                                                     -body->prior_scale)},
                       .hulls = NEW(arena, Hull, body->hull_count),
                       .densities = COPY(arena, double, body->densities, body->hull_count),
                       .hull_count = body->hull_count,
                       .mass = usable_mass(body),
                       .margin = body->margin};
  Affine to_body = affine_inverse(own.pose);
  own.prior_map = compose(to_body, compose(placed, body->mesh_map));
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
  body->fault = fault_of(scratch, review->scene, review->seating, b, fit);
}

// The smallest rectangle of a slab's top that holds its points, and the objects with room to spare.
static EstimatedBody trim_slab(Arena* arena, const Scene* scene, const Scenery* slab,
                               EstimatedBody body) {
  const Vec3 rim = {kSlabRim * scene->units.noise, kSlabRim * scene->units.noise, 0};
  Vec3 least = {INFINITY, INFINITY, 0};
  for (int degrees = 0; degrees < 90; degrees += 3) {
    const Affine frame = compose(
                     slab->pose,
                     (Affine){rotation_from_vector(vec3(0, 0, radians(degrees))), {0, 0, 0}}),
                 to_frame = affine_inverse(frame);
    Box box = box_empty();
    for (const Body* object = scene->bodies; object < scene->bodies + scene->object_count;
         object++) {
      box = box_join(box, box_around_posed(object->vertices, object->vertex_count, to_frame));
    }
    box = (Box){sub(box.low, rim), add(box.high, rim)};
    box = box_join(box, box_around_posed(slab->points.points, slab->points.count, to_frame));
    const Vec3 half = scale(sub(box.high, box.low), 0.5), middle = box_center(box);
    if (half.x * half.y >= least.x * least.y) continue;
    least = vec3(half.x, half.y, kSlabThickness / 2);
    body.pose = (Affine){frame.linear, transform(frame, vec3(middle.x, middle.y, -least.z))};
  }
  body.hulls[0] = hull_of_box(arena, (Box){neg(least), least});
  return body;
}

static EstimatedBody scenery_body(Arena* arena, const Scene* scene, const Scenery* piece) {
  const EstimatedBody body = {.name = piece->name,
                              .is_static = true,
                              .friction = piece->friction,
                              .pose = piece->pose,
                              .hulls = COPY(arena, Hull, piece->hulls, piece->hull_count),
                              .hull_count = piece->hull_count};
  return piece->is_slab ? trim_slab(arena, scene, piece, body) : body;
}

Estimate estimate_of(Arena* arena, const Scene* scene, const Seating* seating) {
  Estimate estimate = {.world_to_model = scene->observation->world_to_model,
                       .gravity = scene->observation->gravity,
                       .bodies = NEW(arena, EstimatedBody, scene->body_count),
                       .clearance = scene->units.clearance,
                       .object_count = scene->object_count,
                       .body_count = scene->body_count,
                       .contacts = NEW(arena, Contact, seating->sites.count),
                       .contact_count = seating->sites.count,
                       .iterations = seating->solves};
  for (int b = 0; b < scene->body_count; b++) {
    estimate.bodies[b] =
        b < scene->object_count
            ? in_own_frame(arena, &scene->bodies[b])
            : scenery_body(arena, scene, &scene->observation->scenery[b - scene->object_count]);
    estimate.residual = greater(estimate.residual, seating->residuals[b]);
  }
  parallel_for(scene->options.threads, scene->object_count, review_body,
               &(Review){scene, seating, estimate.bodies});
  for (int i = 0; i < seating->sites.count; i++) {
    const Site* site = &seating->sites.items[i];
    const Pair* pair = &seating->pairs.items[site->pair];
    estimate.contacts[i] = (Contact){{pair->body[0], pair->body[1]},
                                     {pair->hull[0], pair->hull[1]},
                                     {site->point[0], site->point[1]},
                                     site->normal,
                                     site->load > kLeastKeptLoad ? site->force : 0};
  }
  return estimate;
}
