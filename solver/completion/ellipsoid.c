// Finds the centre c and the symmetric matrix A of the ellipsoid |A (p - c)| = 1 that
//
//   minimise  Σ cauchy(distance of p)  +  |A - a·I|² / (a·kOvalSigma)²,   a = trace(A) / 3
//
// by Gauss-Newton steps from the best sphere. One view leaves the depth of an ellipsoid nearly
// open, so the second term prefers the roundest. A third prefers two equal axes, as a lemon has.
#include "solver/completion/ellipsoid.h"

#include "solver/linear/dense_batch.h"
#include "solver/tuning.h"

enum { STEPS = 12, UNKNOWNS = 9 };

// The entries of A that the unknowns after the centre stand for.
static const int kEntries[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

// |p|² = 2 c·p + k is linear in the centre and in k. False if the points lie in a plane.
static bool fit_sphere(Arena* scratch, SeenPoints points, Vec3* center, double* radius) {
  const Vec3 origin = points.items[0].position;
  Dense system = dense_create(scratch, 4);
  for (int i = 0; i < points.count; i++) {
    const Vec3 p = sub(points.items[i].position, origin);
    dense_add_row(&system, (double[]){2 * p.x, 2 * p.y, 2 * p.z, 1}, -norm2(p), 1);
  }
  if (!dense_solve(&system)) return false;
  const Vec3 c = vec3(system.vector[0], system.vector[1], system.vector[2]);
  *center = add(origin, c);
  *radius = sqrt(system.vector[3] + norm2(c));
  return *radius > 0;
}

static Mat3 basis_matrix(int k) {
  const Mat3 half = outer(unit_axis(kEntries[k][0]), unit_axis(kEntries[k][1]));
  return k < 3 ? half : mat_add(half, transpose(half));
}

// Draws together the two axes that are most alike.
static void add_twin_axes(Mat3 shape, Dense* system) {
  Mat3 axes;
  const Vec3 values = symmetric_eigen(shape, &axes);
  const int other = values.x - values.y < values.y - values.z ? 0 : 2;
  const Vec3 twin = column(axes, other);
  const double gap = component(values, other) - values.y;
  double row[UNKNOWNS] = {0};
  for (int k = 0; k < 6; k++)
    row[3 + k] = dot(twin, mat_apply(basis_matrix(k), twin)) -
                 dot(axes.y, mat_apply(basis_matrix(k), axes.y));
  dense_add_row(system, row, gap, 1 / (square(kTwinAxesSigma * values.y) + square(gap)));
}

static bool improve(Arena* scratch, SeenPoints points, Vec3* center, Mat3* shape) {
  Dense system = dense_create(scratch, UNKNOWNS);
  DenseBatch rows;
  dense_batch_start(&rows, &system);
  const double mean = trace(*shape) / 3;
  for (int i = 0; i < points.count; i++) {
    const Vec3 p = sub(points.items[i].position, *center), u = mat_apply(*shape, p),
               unit = normalize(u), slope = mat_apply(*shape, unit);
    const double steepness = greater(norm(slope), 1e-9), off = (norm(u) - 1) / steepness;
    double row[UNKNOWNS] = {-slope.x / steepness, -slope.y / steepness, -slope.z / steepness};
    const Mat3 products = outer(unit, scale(add_scaled(p, slope, -off / steepness), 1 / steepness));
    for (int k = 0; k < 6; k++) {
      const int a = kEntries[k][0], b = kEntries[k][1];
      row[3 + k] = component(column(products, a), b) + (a != b) * component(column(products, b), a);
    }
    dense_batch_add(&rows, row, off,
                    kEllipsoidWeight / points.count / (square(points.noise) + square(off)));
  }
  dense_batch_flush(&rows);
  for (int k = 0; k < 6; k++) {
    double row[UNKNOWNS] = {0};
    for (int j = 0; j < 3 && k < 3; j++) row[3 + j] = -1.0 / 3;
    row[3 + k] += 1;
    const double entry = component(column(*shape, kEntries[k][0]), kEntries[k][1]);
    dense_add_row(&system, row, entry - (k < 3) * mean, (1 + (k >= 3)) / square(kOvalSigma * mean));
  }
  add_twin_axes(*shape, &system);
  if (!dense_solve(&system)) return false;
  *center = add(*center, vec3(system.vector[0], system.vector[1], system.vector[2]));
  for (int k = 0; k < 6; k++)
    *shape = mat_add(*shape, mat_scale(basis_matrix(k), system.vector[3 + k]));
  return true;
}

// A point on the side that faces away from its camera is not explained.
static double ellipsoid_distance(const Guess* guess, const SeenPoint* seen) {
  const Vec3 p = guess_local(guess, seen->position), r = guess->box.high,
             u = vec3(p.x / r.x, p.y / r.y, p.z / r.z),
             slope = vec3(u.x / r.x, u.y / r.y, u.z / r.z);
  if (dot(mat_apply(guess->frame.linear, slope), seen->normal) <= 0) return INFINITY;
  return fabs(norm(u) - 1) * norm(u) / norm(slope);
}

Guess guess_ellipsoid(Arena* scratch, SeenPoints points) {
  points.count = imin(points.count, GUESS_POINTS);
  Guess guess = {.form = FORM_ELLIPSOID, .noise = points.noise, .error = INFINITY};
  double radius;
  if (!fit_sphere(scratch, points, &guess.frame.offset, &radius)) return guess;
  Mat3 shape = mat_scale(mat_identity(), 1 / radius);
  for (int step = 0; step < STEPS; step++)
    if (!improve(scratch, points, &guess.frame.offset, &shape)) return guess;
  const Vec3 inverse = symmetric_eigen(shape, &guess.frame.linear);
  if (!(lesser(inverse.x, inverse.z) > 0)) return guess;
  guess.frame.linear.z = cross(guess.frame.linear.x, guess.frame.linear.y);
  guess.box.high = vec3(1 / inverse.x, 1 / inverse.y, 1 / inverse.z);
  guess.box.low = neg(guess.box.high);
  for (int side = 0; side < 6; side++) guess.is_seen[side] = true;
  guess.error = guess_error(&guess, points, ellipsoid_distance);
  return guess;
}
