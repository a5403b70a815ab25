#include "solver/variants/statics.h"

#include "solver/seating/balance.h"
#include "solver/tuning.h"

enum { TILTS = 4, PYRAMID_EDGES = 6 };

static Lever lever_at(const Estimate* estimate, int b, Vec3 point, double sign) {
  const EstimatedBody* body = &estimate->bodies[b];
  if (body->is_static) return (Lever){.body = -1};
  // The radius of gyration is about half of the radius, as kTorqueLength is.
  const double length = sqrt(trace(body->mass.inertia) / (2 * body->mass.mass));
  return lever_to(b, sub(point, transform(body->pose, body->mass.center)), length, sign);
}

static void add_contact(Arena* arena, const Estimate* estimate, const Contact* contact,
                        double slope, Balance* problem) {
  const Vec3 point = lerp(contact->point[0], contact->point[1], 0.5);
  ForceGroup group = {{lever_at(estimate, contact->body[0], point, -1),
                       lever_at(estimate, contact->body[1], point, 1)},
                      problem->generators.count,
                      PYRAMID_EDGES,
                      INFINITY};
  for (const Lever* lever = group.levers; lever < group.levers + 2; lever++)
    if (lever->body >= 0) group.unit = lesser(group.unit, problem->units[lever->body]);
  if (isinf(group.unit)) return;
  PUSH(arena, problem->groups, group);
  const Mat3 frame = frame_around(contact->normal);
  for (int k = 0; k < PYRAMID_EDGES; k++) {
    const double angle = 2 * M_PI * k / PYRAMID_EDGES;
    const Vec3 edge = mat_apply(frame, vec3(slope * cos(angle), slope * sin(angle), 1));
    PUSH(arena, problem->generators,
         (Generator){scale(edge, group.unit), kBaseForceCost, kLeastRegularizer, INFINITY});
  }
}

double* statics_residuals(Arena* arena, const Estimate* estimate, double cone_share, double tilt) {
  const int count = estimate->object_count;
  double* largest = NEW(arena, double, count);
  Arena* scratch = arena_child(arena);
  double *weights = NEW(scratch, double, count), *units = NEW(scratch, double, count);
  Wrench *loads = NEW(scratch, Wrench, count), *residuals = NEW(scratch, Wrench, count);
  for (int b = 0; b < count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    units[b] = greater(body->mass.mass * estimate->gravity, body->burden / kMostBurden);
    weights[b] = body->is_static ? 0 : body->mass.mass * estimate->gravity;
  }
  Balance problem = {
      .body_count = count, .loads = loads, .units = units, .penalty = kBalancePenalty};
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    const double friction =
        greater(estimate->bodies[at->body[0]].friction, estimate->bodies[at->body[1]].friction);
    add_contact(scratch, estimate, at, cone_share * friction, &problem);
  }

  double* amounts = NEW(scratch, double, problem.generators.count);
  for (int way = 0; way < TILTS && problem.groups.count > 0; way++) {
    const Vec3 down = {sin(tilt) * cos(way * M_PI_2), sin(tilt) * sin(way * M_PI_2), -cos(tilt)};
    for (int b = 0; b < count; b++) loads[b].force = scale(down, weights[b]);
    balance_solve(scratch, &problem, amounts, residuals);
    for (int b = 0; b < count; b++)
      largest[b] = greater(largest[b], wrench_size(residuals[b]) / units[b]);
  }
  arena_release(scratch);
  return largest;
}
