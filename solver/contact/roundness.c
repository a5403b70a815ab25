// A body is round about an axis a through its centroid c if turning about a leaves its surface in
// place: a · ((p − c) × n) = 0 for each point p with the normal n. The candidates for a are the
// eigenvectors of Σ t tᵀ, with t = (p − c) × n. One is accepted if most normals meet that
// condition, and if the outline seen along it is a circle, which rules out a handle or a flat side.
#include "solver/contact/roundness.h"

#include "core/statistics.h"
#include "solver/densities.h"
#include "solver/tuning.h"

enum { OUTLINE_DIRECTIONS = 36, LEAST_SAMPLES = 12 };

// A point of the prior's surface, from the centroid.
typedef struct {
  Vec3 offset, normal;
} Tangent;

static bool faces_end(Vec3 normal, Vec3 axis) {
  return fabs(dot(normal, axis)) > kEndFacing;
}

// The sine of the slope on which the prior's own facets stand. On a regular prism, the normals turn
// evenly between 0 and that angle out of the planes through the axis, so it is twice their median.
static double facet_slope(const Tangent* tangents, int count, Vec3 axis, Arena* scratch) {
  double* sines = NEW(scratch, double, count);
  int used = 0;
  for (const Tangent* t = tangents; t < tangents + count; t++) {
    const double radius = norm(reject(t->offset, axis));
    if (!faces_end(t->normal, axis) && radius > 0)
      sines[used++] = fabs(dot(axis, cross(t->offset, t->normal))) / radius;
  }
  return used < LEAST_SAMPLES ? INFINITY : 2 * quantile(sines, used, 0.5);
}

// The sine of the steepest slope on which any part of the prior's surface would stand.
static double steepest_stand(const Tangent* tangents, int count) {
  double steepest = count < LEAST_SAMPLES ? INFINITY : 0;
  for (const Tangent* t = tangents; t < tangents + count; t++)
    steepest = greater(steepest, norm(cross(normalize(t->offset), t->normal)));
  return steepest;
}

// The hulls cut the corners of a round outline, and the samples may miss a small knob, so it takes
// the farther of the two in each direction.
static bool has_circular_outline(const Body* body, const Tangent* tangents, Vec3 center,
                                 Vec3 axis) {
  const Mat3 frame = frame_around(axis);
  double least = INFINITY, most = 0;
  for (int k = 0; k < OUTLINE_DIRECTIONS; k++) {
    const double angle = 2 * M_PI * k / OUTLINE_DIRECTIONS;
    const Vec3 outward = mat_apply(frame, vec3(cos(angle), sin(angle), 0));
    const int farthest = farthest_along(body->vertices, body->vertex_count, outward);
    double extent = dot(sub(body->vertices[farthest], center), outward);
    for (int i = 0; i < body->prior_count; i++)
      extent = greater(extent, dot(tangents[i].offset, outward));
    least = lesser(least, extent);
    most = greater(most, extent);
  }
  return least > (1 - kOutOfRound) * most;
}

Roundness roundness_of(const Body* body, Arena* scratch) {
  const Arena mark = *scratch;
  Roundness round = {.center = body_centroid(body)};
  Tangent* tangents = NEW(scratch, Tangent, body->prior_count);
  Mat3 torques = {0}, axes;
  for (int i = 0; i < body->prior_count; i++) {
    tangents[i] = (Tangent){sub(transform(body->map, body->prior_samples[i]), round.center),
                            normalize(mat_apply(body->map.linear, body->prior_normals[i]))};
    const Vec3 torque = cross(tangents[i].offset, tangents[i].normal);
    torques = mat_add(torques, outer(torque, torque));
  }
  symmetric_eigen(torques, &axes);
  // From the roundest axis on. A body that is round about all three is a ball.
  for (int k = 2; k >= 0; k--) {
    const double slope = facet_slope(tangents, body->prior_count, column(axes, k), scratch);
    if (slope > kWidestFacet ||
        !has_circular_outline(body, tangents, round.center, column(axes, k)))
      break;
    if (k == 1) continue;
    round.kind = k == 0 ? ROUND_BALL : ROUND_ABOUT_AXIS;
    round.resistance = has_mesh(body) ? slope : 0;
  }
  const double least = has_mesh(body) ? kRollingResistance : kGuessedResistance;
  round.resistance = greater(round.resistance, least);
  // A lopsided ball, such as a rough mesh of one, has no axis or only one, but no more of a stand
  // than this.
  const double steepest = steepest_stand(tangents, body->prior_count);
  if (round.kind == ROUND_NOT
          ? steepest < kWidestFacet
          : round.kind != ROUND_BALL && steepest < kNearlyBall * round.resistance) {
    round.kind = ROUND_BALL;
    round.resistance = greater(steepest, least);
  }
  round.axis = axes.z;
  round.own_axis = mat_apply(affine_inverse(body_placement(body)).linear, axes.z);
  arena_rewind(scratch, mark);
  return round;
}

Roundness roundness_follow(Roundness round, const Body* body) {
  if (round.kind == ROUND_NOT) return round;
  round.center = body_centroid(body);
  round.axis = normalize(mat_apply(body_placement(body).linear, round.own_axis));
  return round;
}

Vec3 round_center(const Roundness* round, Vec3 point) {
  if (round->kind == ROUND_NOT) return point;
  if (round->kind == ROUND_BALL) return round->center;
  return add_scaled(round->center, round->axis, dot(sub(point, round->center), round->axis));
}

Vec3 round_contact(const Roundness* round, Vec3 point, Vec3 normal) {
  if (round->kind == ROUND_NOT || (round->kind != ROUND_BALL && faces_end(normal, round->axis)))
    return point;
  const Vec3 radial = sub(point, round_center(round, point));
  // The torque of a unit force grows along `across`, at the rate of its length.
  const Vec3 across =
      round->kind == ROUND_BALL ? normalize(reject(radial, normal)) : cross(normal, round->axis);
  const double torque = dot(radial, across), most = round->resistance * norm(radial);
  if (fabs(torque) <= most) return point;
  return add_scaled(point, across, (copysign(most, torque) - torque) / norm2(across));
}

bool round_lies(const Roundness* round) {
  return round->kind == ROUND_BALL ||
         (round->kind == ROUND_ABOUT_AXIS && fabs(round->axis.z) < kWallSlope);
}
