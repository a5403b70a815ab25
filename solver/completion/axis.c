#include "solver/completion/axis.h"

#include "core/kernel.h"
#include "geometry/lanes.h"
#include "solver/tuning.h"

enum { PROFILE_CELLS = 128, POINT_BLOCKS = (GUESS_POINTS + LANES - 1) / LANES };
// Two starts with this cosine between them would end at the same axis.
static const double kSameStart = 0.998;

// The points, and a histogram of their radii and heights that is zero between uses.
typedef struct {
  int count;
  Vec3 middle;
  double cell;
  LaneVec positions[POINT_BLOCKS];  // from the middle, in cells
  float grid[PROFILE_CELLS * PROFILE_CELLS];
} Histogram;

// The entropy of the points' radii and heights about an axis: low if they fall on one profile.
VECTOR_KERNEL static double profile_entropy(Histogram* histogram, Vec3 origin, Vec3 axis) {
  static const int kCorners[4] = {0, 1, PROFILE_CELLS, PROFILE_CELLS + 1};
  union {
    LaneMask blocks[POINT_BLOCKS];
    int each[POINT_BLOCKS * LANES];
  } cells;
  union {
    Lanes blocks[POINT_BLOCKS];
    float each[POINT_BLOCKS * LANES];
  } shares[4];
  const LaneVec from = lanes_of_vec(scale(sub(origin, histogram->middle), 1 / histogram->cell)),
                along = lanes_of_vec(axis);
  const Lanes zero = {0}, last = lanes_of(PROFILE_CELLS - 2);
  const int count = histogram->count;
  for (int b = 0; b < lane_blocks(count); b++) {
    const LaneVec p = lanes_sub(histogram->positions[b], from);
    const Lanes height = lanes_dot(p, along);
    Lanes r = lanes_lesser(lanes_sqrt(lanes_greater(lanes_dot(p, p) - height * height, zero)),
                           last),
          h = lanes_lesser(lanes_greater(height + PROFILE_CELLS / 2.0F, zero), last);
    const LaneMask across = __builtin_convertvector(r, LaneMask),
                   up = __builtin_convertvector(h, LaneMask);
    r -= __builtin_convertvector(across, Lanes);
    h -= __builtin_convertvector(up, Lanes);
    cells.blocks[b] = up * (int)PROFILE_CELLS + across;
    for (int k = 0; k < 4; k++) shares[k].blocks[b] = (k % 2 ? r : 1 - r) * (k / 2 ? h : 1 - h);
  }
  float* grid = histogram->grid;
  for (int i = 0; i < count; i++)
    for (int k = 0; k < 4; k++) grid[cells.each[i] + kCorners[k]] += shares[k].each[i];
  // A density is between a quarter and the count, so a double holds the product of 64.
  double entropy = 0;
  for (int first = 0; first < count; first += 64) {
    double product = 1;
    for (int i = first; i < imin(count, first + 64); i++) {
      float density = 0;
      for (int k = 0; k < 4; k++) density += shares[k].each[i] * grid[cells.each[i] + kCorners[k]];
      product *= density;
    }
    entropy -= log(product) / count;
  }
  for (int i = 0; i < count; i++)
    for (int k = 0; k < 4; k++) grid[cells.each[i] + kCorners[k]] = 0;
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

// A pattern search over the axis's place and direction.
static void refine_axis(SeenPoints points, double radius, Histogram* histogram, Vec3* origin,
                        Vec3* axis) {
  double least = profile_entropy(histogram, *origin, *axis), stride = 0.2;
  for (int trial = 0; trial < 60 && stride > 0.004; trial++) {
    const Mat3 frame = frame_around(*axis);
    bool has_helped[4] = {false};  // a move that helped is not tried backward
    const double before = least;
    for (int k = 0; k < 8; k++) {
      bool* helped = &has_helped[k % 2 + k / 4 * 2];
      Vec3 move = scale(column(frame, k % 2), k / 2 % 2 ? stride : -stride);
      Vec3 shifted = add_scaled(*origin, move, k < 4 ? radius : 0),
           turned = normalize(add_scaled(*axis, move, k >= 4));
      if (*helped || distance(shifted, points.items[0].position) > 2.5 * radius) continue;
      const double entropy = profile_entropy(histogram, shifted, turned);
      if (entropy >= least) continue;
      least = entropy;
      *origin = shifted;
      *axis = turned;
      *helped = true;
    }
    if (least == before) stride /= 2;
  }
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
  Histogram* histogram = NEW(scratch, Histogram, 1);
  histogram->count = imin(points.count, kAxisPoints);
  histogram->middle = middle;
  histogram->cell = greater(kFaceBand * points.noise, radius / 30);
  for (int i = 0; i < points.count; i++) {
    lane_set(&histogram->positions[i / LANES], i % LANES,
             scale(sub(points.items[i].position, middle), 1 / histogram->cell));
  }
  int count = 0;
  for (int start = 0; start < AXIS_STARTS; start++) {
    bool is_new = true;
    for (int k = 0; k < start; k++) is_new &= fabs(dot(starts[k], starts[start])) < kSameStart;
    if (!is_new) continue;
    Vec3 axis = starts[start], origin = axis_origin(points, middle, axis);
    refine_axis(points, radius, histogram, &origin, &axis);
    // Reject an axis far to one side, or any nearly flat patch would fit a very large radius.
    if (one_sidedness(points, origin, axis) < kOneSided)
      frames[count++] =
          (Affine){frame_around(axis), add_scaled(origin, axis, dot(sub(middle, origin), axis))};
  }
  return count;
}
