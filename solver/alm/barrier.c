#include "solver/alm/barrier.h"

#include <string.h>

#include "geometry/distance.h"
#include "solver/alm/tuning.h"
#include "solver/linear/dense.h"

enum { MAX_NEWTON_STEPS = 100, MAX_HALVINGS = 50 };
// Newton's method converges quadratically, so a step that gains less than this is the last.
static const double kLastPlaneGain = 1e-11;
// It is slow to leave a vertex that it nearly touches, and never quite reaches a potential of zero.
// So GJK offers another plane after this many steps, or under this potential.
static const int kPatientSteps = 4;
static const double kFaintPotential = 1e-3;

// B and its first two derivatives.
typedef struct {
  double value, slope, curvature;
} Log;

static Log log_at(double s, double clamp) {
  if (s <= 0) return (Log){INFINITY, 0, 0};
  if (s >= clamp) return (Log){0};
  double t = s / clamp, u = 1 - t, l = log(t);
  return (Log){-u * u * l, (2 * u * l - u * u / t) / clamp,
               (4 * u / t + square(u / t) - 2 * l) / square(clamp)};
}

double barrier_range(double clamp) {
  return 2 * clamp / (1 - 1.01 * kNormalClamp);
}

static double side_of(const Barrier* b, int k) {
  return k < b->below ? -1 : 1;
}

static Log vertex_log(const Barrier* b, int k) {
  return log_at(side_of(b, k) * height_above(b->plane, sub(b->points[k], b->origin)), b->clamp);
}

static Log length_log(const Barrier* b) {
  return log_at(1 - norm(b->plane.normal), kNormalClamp);
}

double barrier_potential(const Barrier* b) {
  double sum = b->is_fixed ? 0 : length_log(b).value;
  for (int k = 0; k < b->count; k++) sum += vertex_log(b, k).value;
  return sum;
}

Repulsion barrier_repulsion(const Barrier* b, int k) {
  const Log term = vertex_log(b, k);
  return (Repulsion){-side_of(b, k) * term.slope, term.curvature};
}

// The potential about the present plane, in (n, d).
typedef struct {
  double value, downhill[4];
  double hessian[16];  // only the lower triangle
} Expansion;

static Expansion expand_potential(const Barrier* b) {
  Expansion e = {0};
  for (int k = 0; k < b->count && isfinite(e.value); k++) {
    const Log term = vertex_log(b, k);
    e.value += term.value;
    if (term.curvature == 0) continue;
    const Vec3 p = sub(b->points[k], b->origin);
    const double lever[4] = {p.x, p.y, p.z, 1};
    for (int i = 0; i < 4; i++) {
      e.downhill[i] -= side_of(b, k) * term.slope * lever[i];
      for (int j = 0; j < 4; j++) e.hessian[4 * i + j] += term.curvature * lever[i] * lever[j];
    }
  }
  const Log term = length_log(b);
  const Vec3 unit = normalize(b->plane.normal);
  const double across = -term.slope / norm(b->plane.normal);
  e.value += term.value;
  for (int i = 0; i < 3; i++) {
    e.downhill[i] += term.slope * component(unit, i);
    for (int j = 0; j <= i; j++)
      e.hessian[4 * i + j] += (term.curvature - across) * component(unit, i) * component(unit, j);
    e.hessian[4 * i + i] += across;
  }
  // The potential is flat in places.
  for (int i = 0; i < 4; i++) e.hessian[4 * i + i] += 1e-13 * e.hessian[4 * i + i] + 1e-9;
  return e;
}

// Takes the plane midway between the hulls, by GJK, if it is better than the present one.
static void offer_middle(Barrier* b, Expansion* now) {
  const Convex below = {b->points, b->below, {0, 0, 0}},
               above = {b->points + b->below, b->count - b->below, {0, 0, 0}};
  const Separation apart = convex_separation(below, above, INFINITY);
  if (apart.distance == 0) return;
  const double length = 1 - (apart.distance > barrier_range(b->clamp) ? 1.01 : 0.5) * kNormalClamp;
  Barrier middle = *b;
  middle.plane = plane_through(sub(lerp(apart.point[0], apart.point[1], 0.5), b->origin),
                               scale(apart.normal, length));
  const Expansion there = expand_potential(&middle);
  if (!(there.value < now->value)) return;
  *b = middle;
  *now = there;
}

// False if the plane is at its minimum.
static bool newton_step(Barrier* b, Expansion* now) {
  double step[4], gain = 0;
  memcpy(step, now->downhill, sizeof step);
  if (!dense_solve(&(Dense){4, now->hessian, step})) return false;
  for (int k = 0; k < 4; k++) gain += now->downhill[k] * step[k];
  const Plane from = b->plane;
  const double value = now->value;
  for (int halving = 0; halving < MAX_HALVINGS; halving++) {
    const double t = ldexp(1, -halving);
    b->plane = (Plane){add_scaled(from.normal, vec3(step[0], step[1], step[2]), t),
                       from.offset + t * step[3]};
    *now = expand_potential(b);
    if (now->value <= value - 0.1 * t * gain + 1e-11 * (1 + value)) break;
  }
  return gain > kLastPlaneGain * lesser(1, value);
}

bool barrier_minimize(Barrier* b) {
  if (b->is_fixed) return isfinite(barrier_potential(b));
  Expansion now = expand_potential(b);
  bool is_offered = false;
  for (int i = 0; i < MAX_NEWTON_STEPS && now.value != 0; i++) {
    if (!is_offered && (isinf(now.value) || now.value < kFaintPotential || i == kPatientSteps)) {
      offer_middle(b, &now);
      is_offered = true;
    }
    if (now.value == 0 || isinf(now.value) || !newton_step(b, &now)) break;
  }
  return isfinite(now.value);
}

PlaneCompliance barrier_compliance(const Barrier* b) {
  PlaneCompliance inverse = {0};
  if (b->is_fixed) return inverse;
  Expansion e = expand_potential(b);
  Dense system = {4, e.hessian, e.downhill};
  if (!dense_eliminate(&system, 4)) return inverse;
  for (int i = 0; i < 4; i++) {
    inverse.rows[i][i] = 1;
    dense_forward(&system, 4, inverse.rows[i]);
    dense_backward(&system, 4, inverse.rows[i]);
  }
  return inverse;
}

void barrier_follow(const Barrier* b, const PlaneCompliance* compliance, int k, Repulsion repulsion,
                    Vec3 slopes[4]) {
  const Vec3 p = sub(b->points[k], b->origin);
  for (int i = 0; i < 4; i++) {
    const double* row = compliance->rows[i];
    const Vec3 turn = {row[0], row[1], row[2]};
    slopes[i] = add_scaled(scale(turn, repulsion.push), b->plane.normal,
                           -repulsion.stiffness * (dot(turn, p) + row[3]));
  }
}
