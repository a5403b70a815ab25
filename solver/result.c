#include "solver/result.h"

#include "core/parallel.h"
#include "solver/alike/unify.h"
#include "solver/review/confidence.h"
#include "solver/review/faults.h"
#include "solver/tuning.h"

static EstimatedBody in_own_frame(Arena* arena, const Body* body) {
  Affine placed = body_placement(body);

  // The frame turns with the mesh. Its origin keeps its place relative to the body's middle, so
  // that a stretch does not throw it far off when the mesh lies far from its origin.
  Mat3 rotation = nearest_rotation(placed.linear);
  Vec3 middle = transform(affine_inverse(placed), body->map.offset);

  EstimatedBody own = {.name = body->object->name,
                       .is_static = body->object->is_static,
                       .is_held = body->object->is_held,
                       .is_light = body->is_light,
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
  for (int h = 0; h < body->hull_count; h++) {
    const Hull hull = body_hull(arena, body, h);
    own.hulls[h] = hull_transform(arena, &hull, to_body);
  }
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
  const BodyEvidence evidence = evidence_of(scratch, review->scene, b);
  body->fit = evidence.full_fit;
  body->burden = own->burden;
  body->residual = review->seating->residuals[b];
  body->fault = fault_of(scratch, review->scene, review->seating, b, &evidence);
  body->confidence = confidence_of(review->scene, review->seating, b, &evidence);
  if (body->fault == FAULT_MISFIT) body->confidence.doubts |= DOUBT_LOOSE_FIT;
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
  unify_members(arena, scene, estimate.bodies);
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
