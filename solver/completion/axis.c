#include "solver/completion/axis.h"

#include "solver/tuning.h"

enum { PROFILE_CELLS = 128 };

// The entropy of the points' radii and heights about an axis: low if they fall on one profile.
static double profile_entropy(SeenPoints points, Vec3 origin, Vec3 axis, double cell, float* grid) {
  int cells[GUESS_POINTS];
  double shares[GUESS_POINTS][4], entropy = 0;
  for (int i = 0; i < points.count; i++) {
    Vec3 p = sub(points.items[i].position, origin);
    double r = lesser(norm(reject(p, axis)) / cell, PROFILE_CELLS - 2),
           h = clamp(dot(p, axis) / cell + PROFILE_CELLS / 2.0, 0, PROFILE_CELLS - 2);
    cells[i] = (int)h * PROFILE_CELLS + (int)r;
    for (int k = 0; k < 4; k++) {
      shares[i][k] =
          (k % 2 ? r - floor(r) : 1 - r + floor(r)) * (k / 2 ? h - floor(h) : 1 - h + floor(h));
      grid[cells[i] + k % 2 + k / 2 * PROFILE_CELLS] += (float)shares[i][k];
    }
  }
  for (int i = 0; i < points.count; i++) {
    double density = 0;
    for (int k = 0; k < 4; k++)
      density += shares[i][k] * grid[cells[i] + k % 2 + k / 2 * PROFILE_CELLS];
    entropy -= log(density) / points.count;
  }
  for (int i = 0; i < points.count; i++) {
    for (int k = 0; k < 4; k++) grid[cells[i] + k % 2 + k / 2 * PROFILE_CELLS] = 0;
  }
  return entropy;
}

// The point near `middle` that the normals' lines pass nearest, seen along the axis.
static Vec3 axis_origin(SeenPoints points, Vec3 middle, Vec3 axis) {
  Mat3 matrix = mat_scale(mat_identity(), 1e-3 * points.count);
  Vec3 sum = {0};
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    Vec3 around = cross(axis, p->normal);
    matrix = mat_add(matrix, outer(around, around));
    sum = add_scaled(sum, around, dot(around, sub(p->position, middle)));
  }
  return add(middle, mat_apply(mat_inverse(matrix), sum));
}

// A pattern search over the axis's place and direction. Returns the entropy.
static double refine_axis(SeenPoints points, double radius, float* grid, Vec3* origin, Vec3* axis) {
  const double cell = greater(kFaceBand * points.noise, radius / 30);
  double least = profile_entropy(points, *origin, *axis, cell, grid), stride = 0.2;
  for (int trial = 0; trial < 60 && stride > 0.004; trial++) {
    const Mat3 frame = frame_around(*axis);
    const double before = least;
    for (int k = 0; k < 8; k++) {
      Vec3 move = scale(column(frame, k % 2), k / 2 % 2 ? stride : -stride);
      Vec3 shifted = add_scaled(*origin, move, k < 4 ? radius : 0),
           turned = normalize(add_scaled(*axis, move, k >= 4));
      double entropy = profile_entropy(points, shifted, turned, cell, grid);
      if (entropy >= least || distance(shifted, points.items[0].position) > 2.5 * radius) continue;
      least = entropy;
      *origin = shifted;
      *axis = turned;
    }
    if (least == before) stride /= 2;
  }
  return least;
}

double one_sidedness(SeenPoints points, Vec3 origin, Vec3 axis) {
  Vec3 sum = {0};
  for (int i = 0; i < points.count; i++)
    sum = add(sum, normalize(reject(sub(points.items[i].position, origin), axis)));
  return norm(sum) / points.count;
}

int find_axes(Arena* scratch, SeenPoints points, Affine frames[AXIS_STARTS]) {
  Vec3 middle = {0};
  Mat3 scatter = {0}, axes, spread;
  Vec3 normals = {0};
  double radius = 0;
  for (int i = 0; i < points.count; i++) {
    middle = add_scaled(middle, points.items[i].position, 1.0 / points.count);
    normals = add(normals, points.items[i].normal);
    scatter = mat_add(scatter, outer(points.items[i].normal, points.items[i].normal));
  }
  for (int i = 0; i < points.count; i++)
    radius = greater(radius, distance(points.items[i].position, middle));
  symmetric_eigen(scatter, &axes);
  // The normals of a cone all make the same angle with its axis, so they vary least along it.
  symmetric_eigen(mat_add(scatter, outer(normals, scale(normals, -1.0 / points.count))), &spread);
  const Vec3 starts[AXIS_STARTS] = {{0, 0, 1}, axes.x, axes.y, axes.z, spread.z};
  float* grid = NEW(scratch, float, PROFILE_CELLS* PROFILE_CELLS);
  int count = 0;
  for (int start = 0; start < AXIS_STARTS; start++) {
    Vec3 axis = starts[start], origin = axis_origin(points, middle, axis);
    refine_axis(points, radius, grid, &origin, &axis);
    // Reject an axis far to one side, or any nearly flat patch would fit a very large radius.
    if (one_sidedness(points, origin, axis) < kOneSided)
      frames[count++] =
          (Affine){frame_around(axis), add_scaled(origin, axis, dot(sub(middle, origin), axis))};
  }
  return count;
}
