#include "solver/alm/barrier.h"

#include "geometry/distance.h"
#include "solver/alm/tuning.h"
#include "solver/linear/dense.h"
#include "solver/tuning.h"

enum { MAX_NEWTON_STEPS = 100 };

// B and its first two derivatives.
typedef struct {
  double value, slope, curvature;
} Log;

static Log log_at(double s, double clamp) {
  if (s <= 0) return (Log){INFINITY, 0, 0};
  if (isinf(clamp)) return (Log){-log(s), -1 / s, 1 / square(s)};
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
  return log_at(1 - norm(b->plane.normal), isinf(b->clamp) ? INFINITY : kNormalClamp);
}

double barrier_potential(const Barrier* b) {
  double sum = b->is_fixed ? 0 : length_log(b).value;
  for (int k = 0; k < b->count; k++) sum += vertex_log(b, k).value;
  return sum;
}

bool barrier_acts_on(const Barrier* b, int k) {
  return vertex_log(b, k).slope != 0;
}

Vec3 barrier_force(const Barrier* b, int k, Vec3 slip) {
  return scale(add(b->plane.normal, cross(b->plane.normal, slip)),
               -side_of(b, k) * vertex_log(b, k).slope);
}

// The Hessian in (n, d) and minus the gradient, into a zeroed system.
static void linearize(const Barrier* b, Dense* system) {
  for (int k = 0; k < b->count; k++) {
    Log term = vertex_log(b, k);
    Vec3 p = sub(b->points[k], b->origin);
    if (term.curvature > 0)
      dense_add_row(system, (double[]){p.x, p.y, p.z, 1},
                    side_of(b, k) * term.slope / term.curvature, term.curvature);
  }
  Log term = length_log(b);
  Vec3 unit = normalize(b->plane.normal);
  double across = -term.slope / norm(b->plane.normal);
  for (int i = 0; i < 3; i++) {
    system->vector[i] += term.slope * component(unit, i);
    for (int j = 0; j <= i; j++)
      system->matrix[4 * i + j] +=
          (term.curvature - across) * component(unit, i) * component(unit, j);
    system->matrix[4 * i + i] += across;
  }
  // The clamped form is flat in places.
  for (int i = 0; i < 4; i++) system->matrix[4 * i + i] += 1e-13 * system->matrix[4 * i + i] + 1e-9;
}

// A plane that parts the hulls, by GJK.
static bool find_start(Barrier* b) {
  Convex below = {b->points, b->below, {0, 0, 0}},
         above = {b->points + b->below, b->count - b->below, {0, 0, 0}};
  Separation apart = convex_separation(below, above, INFINITY);
  if (apart.distance == 0) return false;
  double length = 1 - (apart.distance > barrier_range(b->clamp) ? 1.01 : 0.5) * kNormalClamp;
  b->plane = plane_through(sub(lerp(apart.point[0], apart.point[1], 0.5), b->origin),
                           scale(apart.normal, length));
  return isfinite(barrier_potential(b));
}

bool barrier_minimize(Barrier* b) {
  if (b->is_fixed) return isfinite(barrier_potential(b));
  double value = barrier_potential(b);
  if (value == 0) return true;
  Barrier fresh = *b;
  if (find_start(&fresh) && barrier_potential(&fresh) < value) *b = fresh;
  value = barrier_potential(b);
  for (int i = 0; i < MAX_NEWTON_STEPS && isfinite(value) && value != 0; i++) {
    double matrix[16] = {0}, step[4] = {0}, downhill[4], gain = 0;
    Dense system = {4, matrix, step};
    linearize(b, &system);
    for (int k = 0; k < 4; k++) downhill[k] = step[k];
    if (!dense_solve(&system)) break;
    for (int k = 0; k < 4; k++) gain += downhill[k] * step[k];
    const Plane from = b->plane;
    for (int halving = 0; halving < 50; halving++) {
      double t = ldexp(1, -halving);
      b->plane = (Plane){add_scaled(from.normal, vec3(step[0], step[1], step[2]), t),
                         from.offset + t * step[3]};
      if (barrier_potential(b) <= value - 0.1 * t * gain + 1e-11 * (1 + fabs(value))) break;
    }
    value = barrier_potential(b);
    if (gain < 1e-17) break;
  }
  return isfinite(value);
}

// How the plane follows vertex `k`, by the implicit function theorem.
static void follow(const Barrier* b, const Dense* factor, int k, Mat3* normal, Vec3* offset) {
  const Log term = vertex_log(b, k);
  const Vec3 p = sub(b->points[k], b->origin);
  Vec3 columns[3];
  double offsets[3];
  for (int axis = 0; axis < 3; axis++) {
    double bend = -term.curvature * component(b->plane.normal, axis);
    Vec3 top = add_scaled(scale(p, bend), unit_axis(axis), -side_of(b, k) * term.slope);
    double change[4] = {top.x, top.y, top.z, bend};
    dense_forward(factor, 4, change);
    dense_backward(factor, 4, change);
    columns[axis] = vec3(change[0], change[1], change[2]);
    offsets[axis] = change[3];
  }
  *normal = (Mat3){columns[0], columns[1], columns[2]};
  *offset = vec3(offsets[0], offsets[1], offsets[2]);
}

BarrierSlopes barrier_slopes(Arena* arena, const Barrier* b, const Vec3* slips, const int* active,
                             int count) {
  BarrierSlopes slopes = {NEW(arena, Mat3, count * count), NEW(arena, Mat3, count),
                          NEW(arena, Mat3, count)};
  Vec3* offsets = NEW(arena, Vec3, count);
  Dense system = dense_create(arena, 4);
  if (!b->is_fixed) linearize(b, &system);
  if (!b->is_fixed && dense_eliminate(&system, 4))
    for (int j = 0; j < count; j++) follow(b, &system, active[j], &slopes.normal[j], &offsets[j]);
  const Vec3 n = b->plane.normal;
  for (int i = 0; i < count; i++) {
    const int k = active[i];
    const Log term = vertex_log(b, k);
    const double size = -side_of(b, k) * term.slope;
    const Vec3 direction = add(n, cross(n, slips[k])), p = sub(b->points[k], b->origin);
    const Mat3 turning = mat_scale(mat_add(mat_identity(), cross_matrix(neg(slips[k]))), size);
    slopes.by_slip[i] = mat_scale(cross_matrix(n), size);
    for (int j = 0; j < count; j++) {
      Vec3 rise = add_scaled(add(mat_apply_transposed(slopes.normal[j], p), offsets[j]), n, i == j);
      slopes.by_point[i * count + j] = mat_add(outer(scale(direction, -term.curvature), rise),
                                               mat_mul(turning, slopes.normal[j]));
    }
  }
  return slopes;
}
