#include "solver/completion/guess.h"

#include "core/random.h"
#include "core/statistics.h"
#include "solver/tuning.h"

enum { MOST_POINTS = 600, PROFILE_CELLS = 128 };

// The normal of the plane that holds the most points.
static Vec3 main_plane(Arena* scratch, SeenPoints points) {
  Random random = {1};
  Plane best = plane_through(points.items[0].position, points.items[0].normal);
  Vec3* on = NEW(scratch, Vec3, points.count);
  for (int trial = 0, most = 0; trial < 60; trial++) {
    const SeenPoint* seed = &points.items[random_below(&random, points.count)];
    Plane plane = plane_through(seed->position, seed->normal);
    for (int pass = 0; pass < 4; pass++) {
      int count = 0;
      for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
        if (fabs(height_above(plane, p->position)) < kFaceBand * points.noise &&
            dot(p->normal, plane.normal) > 0.7)
          on[count++] = p->position;
      }
      if (count < 6) break;
      Affine frame = principal_frame(on, count);
      plane =
          plane_through(frame.offset, dot(frame.linear.z, plane.normal) < 0 ? neg(frame.linear.z)
                                                                            : frame.linear.z);
      if (count <= most) continue;
      most = count;
      best = plane;
    }
  }
  return best.normal;
}

// The position of a block's side along `outward`. If many of the outermost points face that way,
// the side was seen and lies on them. Otherwise it lies just beyond nearly all points.
static double place_side(SeenPoints points, Vec3 origin, Vec3 outward, bool* is_seen) {
  double all[MOST_POINTS], facing[MOST_POINTS];
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    all[i] = dot(sub(points.items[i].position, origin), outward);
    if (dot(points.items[i].normal, outward) > 0.85) facing[count++] = all[i];
  }
  const double reach = quantile(all, points.count, 1 - kStrayPoints),
               face = count ? quantile(facing, count, 0.5) : 0;
  *is_seen = count > imax(5, points.count / 30) && reach - face < 3 * kFaceBand * points.noise;
  return *is_seen ? face : reach + points.noise;
}

static Guess block_in(SeenPoints points, Affine frame) {
  Guess guess = {.form = FORM_CARVED, .frame = frame, .noise = points.noise};
  double places[6];
  for (int side = 0; side < 6; side++) {
    places[side] = place_side(points, frame.offset, mat_apply(frame.linear, side_normal(side)),
                              &guess.is_seen[side]);
  }
  for (int axis = 0; axis < 3; axis++) {  // thickness goes behind what was seen
    double missing = greater(0, kLeastGuess * points.noise - places[axis] - places[axis + 3]);
    places[axis + 3 * (dot(column(frame.linear, axis), points.items[0].toward) < 0)] += missing;
  }
  guess.box = (Box){{-places[0], -places[1], -places[2]}, {places[3], places[4], places[5]}};
  return guess;
}

// A point's distance to the nearest side of the block that looks at its camera.
static double block_error(const Guess* guess, const SeenPoint* seen) {
  Vec3 p = mat_apply_transposed(guess->frame.linear, sub(seen->position, guess->frame.offset));
  Vec3 toward = mat_apply_transposed(guess->frame.linear, seen->toward);
  double nearest = INFINITY;
  for (int axis = 0; axis < 3; axis++) {
    nearest = lesser(
        nearest,
        fabs(component(p, axis) -
             component(component(toward, axis) > 0 ? guess->box.high : guess->box.low, axis)));
  }
  return greater(nearest, sqrt(box_distance2(guess->box, p)));
}

Guess guess_block(Arena* scratch, SeenPoints points) {
  points.count = imin(points.count, MOST_POINTS);
  const Mat3 upright = frame_around(main_plane(scratch, points));
  Guess best = {0};
  double least = INFINITY;
  for (int degrees = 0; degrees < 90; degrees += 2) {
    Guess guess = block_in(
        points, (Affine){mat_mul(upright, rotation_from_vector(vec3(0, 0, radians(degrees)))),
                         points.items[0].position});
    Vec3 size = sub(guess.box.high, guess.box.low);
    // Where only one face shows, the smallest rectangle decides.
    double cost = kAreaCost * sqrt(size.x * size.y);
    int near = 0;
    for (int i = 0; i < points.count; i++) {
      double error = block_error(&guess, &points.items[i]);
      cost += lesser(error, 2 * kFaceBand * points.noise) / points.count;
      near += error < 1.5 * kFaceBand * points.noise;
    }
    if (cost >= least) continue;
    least = cost;
    best = guess;
    best.form = near >= kExplained * points.count ? FORM_BOX : FORM_CARVED;
  }
  return best;
}

// The entropy of the points' radii and heights about an axis: low if they fall on one profile.
static double profile_entropy(SeenPoints points, Vec3 origin, Vec3 axis, double cell, float* grid) {
  int cells[MOST_POINTS];
  double shares[MOST_POINTS][4], entropy = 0;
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

// How much the points beyond `radius` keep to one side of an axis, from 0 to 1.
static double one_sidedness(SeenPoints points, Vec3 origin, Vec3 axis, double radius) {
  Vec3 sum = {0};
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    const Vec3 out = reject(sub(points.items[i].position, origin), axis);
    if (norm(out) < radius) continue;
    sum = add(sum, normalize(out));
    count++;
  }
  return count ? norm(sum) / count : 1;
}

double round_reach(SeenPoints points, const Guess* turned) {
  double radius = turned->box.high.x;
  while (radius > 0 &&
         one_sidedness(points, turned->frame.offset, turned->frame.linear.z, radius) > kHandleSided)
    radius -= kFaceBand * points.noise;
  return radius;
}

Guess guess_revolved(Arena* scratch, SeenPoints points) {
  points.count = imin(points.count, MOST_POINTS);
  Vec3 middle = {0};
  Mat3 scatter = {0}, axes;
  double radius = 0, radii[MOST_POINTS], least = INFINITY;
  for (int i = 0; i < points.count; i++) {
    middle = add_scaled(middle, points.items[i].position, 1.0 / points.count);
    scatter = mat_add(scatter, outer(points.items[i].normal, points.items[i].normal));
  }
  for (int i = 0; i < points.count; i++)
    radius = greater(radius, distance(points.items[i].position, middle));
  symmetric_eigen(scatter, &axes);
  float* grid = NEW(scratch, float, PROFILE_CELLS* PROFILE_CELLS);
  Affine frame = {mat_identity(), middle};
  for (int start = 0; start < 4; start++) {
    Vec3 axis = start ? column(axes, start - 1) : vec3(0, 0, 1),
         origin = axis_origin(points, middle, axis);
    double entropy =
        refine_axis(points, radius, grid, &origin, &axis) - kUprightBonus * (fabs(axis.z) > 0.98);
    // Reject an axis far to one side, or any nearly flat patch would fit a very large radius.
    if (entropy >= least || one_sidedness(points, origin, axis, 0) >= kOneSided) continue;
    least = entropy;
    frame = (Affine){frame_around(axis), origin};
  }
  Guess guess = block_in(points, frame);
  for (int i = 0; i < points.count; i++)
    radii[i] = norm(reject(sub(points.items[i].position, frame.offset), frame.linear.z));
  const double outer_radius = quantile(radii, points.count, 1 - kStrayPoints) + points.noise;
  guess.form = FORM_REVOLVED;
  guess.box = (Box){{-outer_radius, -outer_radius, guess.box.low.z},
                    {outer_radius, outer_radius, guess.box.high.z}};
  guess.is_seen[0] = guess.is_seen[1] = guess.is_seen[3] = guess.is_seen[4] = true;
  return guess;
}

// The share of the points that lie on the outside of a cylinder, and face as it does there.
static double share_on_cylinder(SeenPoints points, const Guess* guess) {
  const Affine to_frame = affine_inverse(guess->frame);
  int count = 0;
  for (const SeenPoint* seen = points.items; seen < points.items + points.count; seen++) {
    const Vec3 p = transform(to_frame, seen->position),
               n = mat_apply(to_frame.linear, seen->normal);
    const double side = hypot(p.x, p.y) - guess->box.high.x,
                 end = greater(p.z - guess->box.high.z, guess->box.low.z - p.z);
    count += fabs(greater(side, end)) < kFaceBand * points.noise &&
             dot(n, normalize(vec3(p.x, p.y, 0))) > -0.5;
  }
  return (double)count / points.count;
}

bool guess_cylinder(SeenPoints points, const Guess* turned, Guess* cylinder) {
  points.count = imin(points.count, MOST_POINTS);
  double radii[MOST_POINTS];
  int count = 0;
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++) {
    const Vec3 out = reject(sub(p->position, turned->frame.offset), turned->frame.linear.z);
    if (dot(p->normal, out) > 0.85 * norm(out)) radii[count++] = norm(out);
  }
  if (count < points.count / 10 + 1) return false;
  const double radius = quantile(radii, count, 0.5);
  *cylinder = *turned;
  cylinder->form = FORM_CYLINDER;
  cylinder->box =
      (Box){{-radius, -radius, turned->box.low.z}, {radius, radius, turned->box.high.z}};
  return share_on_cylinder(points, cylinder) >= kExplainedCylinder;
}
