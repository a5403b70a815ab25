#include "solver/review/faults.h"

#include "solver/completion/bridges.h"
#include "solver/tuning.h"

// The longest way that a vertex would have to go to leave the space that the cameras saw empty.
static double deepest_stray(const Body* body, const Visibility* visibility) {
  double deepest = 0;
  for (int i = 0; i < body->vertex_count; i++)
    deepest = greater(deepest, free_space_depth(visibility, body->vertices[i]));
  return deepest;
}

// The farthest that a vertex lies from its place in the prior, once that is moved rigidly onto the
// body. `mean` receives the mean of that distance over the vertices.
static double deformation(const Body* body, double* mean) {
  Vec3 now = {0}, before = {0};
  Mat3 covariance = {0};
  for (int i = 0; i < body->vertex_count; i++) {
    now = add_scaled(now, body->vertices[i], 1.0 / body->vertex_count);
    before = add_scaled(before, body->rest[i], 1.0 / body->vertex_count);
  }
  for (int i = 0; i < body->vertex_count; i++)
    covariance =
        mat_add(covariance, outer(sub(body->vertices[i], now), sub(body->rest[i], before)));
  const Mat3 turn = nearest_rotation(covariance);
  const Affine rigid = {turn, sub(now, mat_apply(turn, before))};
  double largest = 0;
  *mean = 0;
  for (int i = 0; i < body->vertex_count; i++) {
    const double way = distance(body->vertices[i], transform(rigid, body->rest[i]));
    largest = greater(largest, way);
    *mean += way / body->vertex_count;
  }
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

MassProperties usable_mass(const Body* body) {
  if (!is_crushed(body)) return body_mass(body);
  const double mass = body->prior_density * least_volume(body);
  return (MassProperties){mass, box_center(body->box),
                          mat_scale(mat_identity(), 0.4 * mass * square(body->radius))};
}

// Whether balance has cut, bent, stretched or shrunk the body far from its registered mesh.
static bool has_left_its_mesh(const Body* body) {
  if (!has_mesh(body)) return false;
  double mean;
  const double largest = deformation(body, &mean);
  return body->object->is_exact
             ? largest > kMostYield * body->units.detail
             : mean > greater(kMostDeformation * body->radius, kMissed * body->units.noise);
}

static bool misses_its_view(const Body* body, const BodyEvidence* evidence) {
  const double noise = body->units.noise;
  return evidence->fit > lesser(body->free_fit + kWorstMisfit * noise, kWorstFit * noise) ||
         greater(evidence->missed_points, evidence->missed_silhouette) > kWorstMissed;
}

static Fault fault_of_balance(const Scene* scene, const Seating* seating, int b) {
  if (!is_free(scene, b)) return FAULT_NONE;
  if (!seating_touches(seating, b)) return FAULT_UNSUPPORTED;
  if (seating->residuals[b] > kWorstResidual) return FAULT_UNBALANCED;
  for (const Pair* pair = seating->pairs.items; pair < seating->pairs.items + seating->pairs.count;
       pair++) {
    if ((pair->body[0] == b || pair->body[1] == b) &&
        pair->gap < -kWorstOverlap * scene->units.clearance)
      return FAULT_OVERLAPS;
  }
  return FAULT_NONE;
}

Fault fault_of(Arena* scratch, const Scene* scene, const Seating* seating, int b,
               const BodyEvidence* evidence) {
  const Fault fault = fault_of_balance(scene, seating, b);
  if (fault != FAULT_NONE) return fault;
  const Body* body = &scene->bodies[b];
  return misses_its_view(body, evidence) || has_left_its_mesh(body) || is_crushed(body) ||
                 is_torn(scratch, body) ||
                 deepest_stray(body, &scene->visibility) > kWorstStray * scene->units.noise
             ? FAULT_MISFIT
             : FAULT_NONE;
}
