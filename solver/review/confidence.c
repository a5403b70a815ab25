#include "solver/review/confidence.h"

#include "solver/start/previous.h"
#include "solver/tuning.h"

static double density_change(const Body* body) {
  double largest = 1;
  for (int h = 0; h < body->hull_count; h++) {
    const double ratio = body->densities[h] / body->prior_density;
    largest = greater(largest, greater(ratio, 1 / ratio));
  }
  return largest;
}

// The largest coefficient at any of a body's contacts. That of a pair is the larger of its two.
static double friction_available(const Scene* scene, const Seating* seating, int b) {
  double largest = scene->bodies[b].object->friction;
  for (int i = 0; i < seating->sites.count; i++) {
    const int* body = seating->pairs.items[seating->sites.items[i].pair].body;
    if (body[0] == b || body[1] == b)
      largest = greater(largest, scene->bodies[body[body[0] == b]].object->friction);
  }
  return largest;
}

// Occluders may hide a part of any guessed shape. One whose form is loose may also have a part
// behind itself.
static bool may_be_larger(const Body* body, bool is_loose, const BodyEvidence* evidence) {
  if (has_mesh(body)) return false;
  if (!is_loose) return evidence->occluded_room > kMostOccludedRoom * body->radius;
  return evidence->occluded_room > kLooseOccludedRoom * body->radius ||
         evidence->hidden_room >
             lesser(kLooseHiddenRoom * body->radius, kWideRoom * body->units.noise);
}

static unsigned doubts_of_shape(const Body* body, bool is_loose, const BodyEvidence* evidence) {
  unsigned doubts = 0;
  if (evidence->seen_share < (has_mesh(body) ? kLeastSeenOfMesh : kLeastSeen))
    doubts |= DOUBT_LITTLE_SEEN;
  if (may_be_larger(body, is_loose, evidence)) doubts |= DOUBT_HIDDEN_SIZE;
  if (evidence->unread_share > kMostUnread) doubts |= DOUBT_NO_DEPTH;
  if (greater(evidence->missed_points, evidence->missed_silhouette) > kLooseMissed ||
      evidence->stray_share > kMostStrayShare)
    doubts |= DOUBT_LOOSE_FIT;
  return doubts;
}

Confidence confidence_of(const Scene* scene, const Seating* seating, int b,
                         const BodyEvidence* evidence) {
  const Body* body = &scene->bodies[b];
  const FirstShape* first = &scene->first_shapes[b];
  Confidence figures = {
      .seen_share = evidence->seen_share,
      .invented_share = greater(0, 1 - (1 - first->invented) * first->volume / evidence->volume),
      .density_change = density_change(body),
      .least_friction = seating->least_frictions[b],
      .doubts = doubts_of_shape(body, first->is_loose, evidence)};
  // What earlier views have bounded stays bounded once it is hidden.
  if (!first->is_loose && previous_body(scene, b)) figures.doubts &= ~(unsigned)DOUBT_HIDDEN_SIZE;
  if (figures.invented_share > kMostInvented) figures.doubts |= DOUBT_INVENTED;
  if (figures.density_change > kMostDensityChange) figures.doubts |= DOUBT_DENSITY;
  if (isfinite(figures.least_friction) &&
      figures.least_friction > kMostFrictionUsed * friction_available(scene, seating, b))
    figures.doubts |= DOUBT_FRICTION;
  return figures;
}
