// From each rough axis, finds the axis and the outer and inner radius at each level that
//
//   minimise  Σ cauchy(distance of a point from its wall)  +  the bending of both walls
//             +  Σ (outer - inner - the usual thickness of a wall)²
//
// by Gauss-Newton steps. A point's normal tells whether it lies on the outer wall, on the inner one
// or on a flat end. Where only one wall was seen, the last term places the other.
#include "solver/completion/revolution.h"

#include "core/statistics.h"
#include "solver/completion/axis.h"
#include "solver/linear/dense.h"
#include "solver/tuning.h"

enum { STEPS = 6, LEVELS = PROFILE_LEVELS };
// The unknowns: the shift and the turn of the axis, the heights of the flat parts, and the radii.
enum {
  SHIFT = 0,
  TURN = 2,
  FLATS = 4,
  OUTER = 7,
  INNER = OUTER + LEVELS,
  UNKNOWNS = INNER + LEVELS
};

typedef enum { PART_BOTTOM, PART_TOP, PART_FLOOR, PART_OUTER, PART_INNER, PART_OTHER } Part;

// A point in the frame of a guess.
typedef struct {
  Vec3 position, out;  // `out` is the unit vector away from the axis
  double radius;
  Vec3 normal;  // along `out`, around the axis, and along it
} RingPoint;

static inline RingPoint ring_point(const Guess* guess, const SeenPoint* seen) {
  const Vec3 p = guess_local(guess, seen->position), out = normalize(vec3(p.x, p.y, 0)),
             n = mat_apply_transposed(guess->frame.linear, seen->normal);
  return (RingPoint){p, out, dot(p, out), {dot(n, out), cross(out, n).z, n.z}};
}

static double level_step(const Profile* profile) {
  return (profile->high - profile->low) / (LEVELS - 1);
}

// The level below a height, and the share of the way from there to the next.
static inline int level_at(const Profile* profile, double height, double* share) {
  const double place = clamp((height - profile->low) / level_step(profile), 0, LEVELS - 1);
  const int level = imin((int)place, LEVELS - 2);
  *share = place - level;
  return level;
}

double profile_radius(const Profile* profile, const double* radii, double height) {
  double share;
  const int level = level_at(profile, height, &share);
  const double radius = radii[level] + share * (radii[level + 1] - radii[level]),
               beyond = greater(profile->low - height, height - profile->high);
  if (beyond <= 0) return radius;
  const double slope = (radius - radii[level ? LEVELS - 4 : 3]) / (3 * level_step(profile));
  return clamp(radius + slope * beyond, radius / 2, radius);
}

static double flat_height(const Profile* profile, Part part) {
  return part == PART_FLOOR ? profile->floor : part == PART_TOP ? profile->high : profile->low;
}

static Part part_of(const Guess* guess, RingPoint p) {
  const Profile* profile = &guess->profile;
  if (fabs(p.normal.z) > kFlatNormal) {
    const Part end = p.normal.z > 0 ? PART_TOP : PART_BOTTOM;
    const double off = fabs(p.position.z - flat_height(profile, end));
    if (profile->is_hollow && end == PART_TOP &&
        fabs(p.position.z - profile->floor) < lesser(off, 2 * kFaceBand * guess->noise))
      return PART_FLOOR;
    if (off < 2 * kFaceBand * guess->noise) return end;
  }
  if (fabs(p.normal.y) > kMostAround) return PART_OTHER;
  return p.normal.x > 0 ? PART_OUTER : profile->is_hollow ? PART_INNER : PART_OTHER;
}

// The signed distance from a point to the tangent of a wall at its height, and in `along` that
// tangent's normal as (radial, axial).
static inline double wall_distance(const Profile* profile, const double* radii, RingPoint p,
                                   double along[2]) {
  double share;
  const int level = level_at(profile, p.position.z, &share);
  const double slope = (radii[level + 1] - radii[level]) / level_step(profile);
  along[0] = 1 / sqrt(1 + square(slope));
  along[1] = -slope * along[0];
  return along[0] * (p.radius - radii[level] - share * (radii[level + 1] - radii[level]));
}

static double revolved_distance(const Guess* guess, const SeenPoint* seen) {
  const Profile* profile = &guess->profile;
  const RingPoint p = ring_point(guess, seen);
  double along[2];
  const double outside = wall_distance(profile, profile->outer, p, along);
  double least = p.normal.x > -0.3 ? fabs(outside) : INFINITY;
  if (profile->is_hollow && p.normal.x < 0.3)
    least = lesser(least, fabs(wall_distance(profile, profile->inner, p, along)));
  if (outside > 0 || fabs(p.normal.z) < 0.5) return least;
  least = lesser(least, fabs(p.position.z - (p.normal.z > 0 ? profile->high : profile->low)));
  return profile->is_hollow ? lesser(least, fabs(p.position.z - profile->floor)) : least;
}

// Turns the frame so that a vessel opens toward +z, and says whether it is one: part of an inner
// wall shows, nearly as wide as the whole. A dimple or the inside of a handle is no such wall.
static bool find_opening(SeenPoints points, Guess* guess) {
  double radii[GUESS_POINTS], toward = 0;
  int count = 0;
  for (int i = 0; i < points.count; i++) radii[i] = ring_point(guess, &points.items[i]).radius;
  const double widest = quantile(radii, points.count, 0.8);
  for (int i = 0; i < points.count; i++) {
    const RingPoint p = ring_point(guess, &points.items[i]);
    if (p.normal.x > -kLeastInward || fabs(p.normal.y) > -p.normal.x ||
        p.radius < kFloorRadius * widest || p.radius > kRimRadius * widest)
      continue;
    count++;
    toward += dot(points.items[i].toward, guess->frame.linear.z);
  }
  if (toward < 0) guess->frame.linear = frame_around(neg(guess->frame.linear.z));
  return count > imax(5, (int)(kLeastInnerWall * points.count));
}

// Sets the heights of the ends and of the floor from the points.
static void place_ends(SeenPoints points, Guess* guess) {
  const Guess block = block_in(points, guess->frame);
  Profile* profile = &guess->profile;
  profile->low = block.box.low.z + !block.is_seen[2] * points.noise / 2;
  profile->high = block.box.high.z - !block.is_seen[5] * points.noise / 2;
  guess->is_seen[2] = block.is_seen[2];
  guess->is_seen[5] = block.is_seen[5] || profile->is_hollow;
  double heights[GUESS_POINTS];
  int count = 0;
  for (int i = 0; i < points.count && profile->is_hollow; i++) {
    const RingPoint p = ring_point(guess, &points.items[i]);
    if (p.normal.z > kFlatNormal && p.radius < kFloorRadius * block.box.high.x)
      heights[count++] = p.position.z;
  }
  profile->floor = count > imax(5, points.count / 50) ? quantile(heights, count, 0.3) : -INFINITY;
}

static void add_point(const Guess* guess, RingPoint p, double scale_of_loss, double weight,
                      Dense* system) {
  const Profile* profile = &guess->profile;
  const Part part = part_of(guess, p);
  if (part == PART_OTHER) return;
  double along[2] = {0, 1}, off, share = 0;
  int first = FLATS + (int)part;
  if (part < PART_OUTER) {
    off = p.position.z - flat_height(profile, part);
  } else {
    off = wall_distance(profile, part == PART_OUTER ? profile->outer : profile->inner, p, along);
    first = (part == PART_OUTER ? OUTER : INNER) + level_at(profile, p.position.z, &share);
  }
  const Vec3 normal = add_scaled(vec3(0, 0, along[1]), p.out, along[0]),
             arm = cross(normal, p.position);
  const double slope = part < PART_OUTER ? -1 : -along[0];
  dense_add_entries(
      system, (int[]){SHIFT, SHIFT + 1, TURN, TURN + 1, first, first + 1},
      (double[]){-normal.x, -normal.y, arm.x, arm.y, slope * (1 - share), slope * share}, 6, off,
      weight / (1 + square(off / scale_of_loss)));
}

static void add_priors(const Guess* guess, Dense* system) {
  const Profile* profile = &guess->profile;
  const double step = level_step(profile);
  for (int k = 0; k < 2 * LEVELS; k++) {
    const int level = k % LEVELS;
    const double* r = (k < LEVELS ? profile->outer : profile->inner) + level;
    double bend[UNKNOWNS] = {0}, wall[UNKNOWNS] = {0};
    if (level > 0 && level < LEVELS - 1) {
      bend[OUTER + k - 1] = bend[OUTER + k + 1] = 1;
      bend[OUTER + k] = -2;
      dense_add_row(system, bend, r[-1] - 2 * r[0] + r[1], 1 / square(kProfileBend * step));
    }
    dense_add_prior(system, OUTER + k, 0, 1e-3 / square(guess->noise));
    if (k >= LEVELS) continue;
    const int below = imax(level - 1, 0), above = imin(level + 1, LEVELS - 1);
    const double slope = (profile->inner[above] - profile->inner[below]) / ((above - below) * step);
    const double thickness = kVesselWall * guess->noise * lesser(hypot(1, slope), 3);
    wall[OUTER + k] = 1;
    wall[INNER + k] = -1;
    dense_add_row(system, wall, profile->outer[k] - profile->inner[k] - thickness,
                  1 / square(thickness));
  }
  // Slight damping keeps the system regular where no point decides an unknown.
  for (int k = 0; k < OUTER; k++)
    dense_add_prior(system, k, 0, k / 2 == TURN / 2 ? 10 : 1e-2 / square(guess->noise));
}

// Pulls the rings out of empty space. That settles the axis of a shape that is nearly a sphere.
static void add_rings(const Guess* guess, const Visibility* visibility, Dense* system) {
  enum { AROUND = 16 };
  for (int i = 0; i < LEVELS * AROUND; i += 2) {
    const int level = i % LEVELS, k = i / LEVELS;
    const Vec3 out = vec3(cos(2 * M_PI * k / AROUND), sin(2 * M_PI * k / AROUND), 0),
               p = add_scaled(vec3(0, 0, guess->profile.low + level * level_step(&guess->profile)),
                              out, guess->profile.outer[level]);
    Vec3 move;
    if (!free_space_exit(visibility, transform(guess->frame, p), &move)) continue;
    const Vec3 way = normalize(mat_apply_transposed(guess->frame.linear, move)),
               arm = cross(p, way);
    double row[UNKNOWNS] = {way.x, way.y, arm.x, arm.y};
    row[OUTER + level] = dot(out, way);
    dense_add_row(system, row, -norm(move),
                  kRingWeight / guess->noise / (guess->noise + norm(move) / kFarExit));
  }
}

static bool improve(Arena* scratch, SeenPoints points, const Visibility* visibility,
                    double scale_of_loss, Guess* guess) {
  Dense system = dense_create(scratch, UNKNOWNS);
  for (int i = 0; i < points.count; i++) {
    add_point(guess, ring_point(guess, &points.items[i]), scale_of_loss,
              kProfileWeight / points.count / square(points.noise), &system);
  }
  add_priors(guess, &system);
  if (visibility) add_rings(guess, visibility, &system);
  if (!dense_solve(&system)) return false;
  const double* x = system.vector;
  guess->frame = compose(guess->frame, (Affine){rotation_from_vector(vec3(x[TURN], x[TURN + 1], 0)),
                                                {x[SHIFT], x[SHIFT + 1], 0}});
  for (int k = 0; k < LEVELS; k++) {
    guess->profile.outer[k] += x[OUTER + k];
    guess->profile.inner[k] += x[INNER + k];
  }
  return true;
}

// Both walls start at the median radius of the points near each level.
static void start_walls(SeenPoints points, Guess* guess) {
  Profile* profile = &guess->profile;
  RingPoint rings[GUESS_POINTS];
  for (int i = 0; i < points.count; i++) rings[i] = ring_point(guess, &points.items[i]);
  for (int k = 0; k < LEVELS; k++) {
    double radii[GUESS_POINTS];
    int count = 0;
    for (int reach = 1; count < 3 && reach <= 2 * LEVELS; reach *= 2) {
      count = 0;
      for (const RingPoint* p = rings; p < rings + points.count; p++) {
        if (fabs((p->position.z - profile->low) / level_step(profile) - k) < reach &&
            (reach > LEVELS || fabs(p->normal.z) < kFlatNormal))
          radii[count++] = p->radius;
      }
    }
    profile->outer[k] = profile->inner[k] = count ? quantile(radii, count, 0.5) : points.noise;
  }
}

static void set_block(Guess* guess) {
  Profile* profile = &guess->profile;
  double widest = 0;
  for (int k = 0; k < LEVELS; k++) {
    profile->outer[k] = greater(profile->outer[k], guess->noise);
    widest = greater(widest, profile->outer[k]);
  }
  const double low = isfinite(profile->floor)
                         ? lesser(profile->low, profile->floor - kVesselWall * guess->noise)
                         : profile->low;
  guess->box = (Box){{-widest, -widest, low}, {widest, widest, profile->high}};
  guess->is_seen[0] = guess->is_seen[1] = guess->is_seen[3] = guess->is_seen[4] = true;
  // What lies under a floor that was seen is at most a foot, and only an upright vessel needs one.
  guess->is_seen[2] |=
      isfinite(profile->floor) && !(guess_is_upright(guess) && guess->frame.linear.z.z > 0);
}

Guess guess_revolved(Arena* scratch, SeenPoints points, Affine frame,
                     const Visibility* visibility) {
  Guess guess = {.form = FORM_REVOLVED, .frame = frame, .noise = points.noise, .error = INFINITY};
  guess.profile.is_hollow = find_opening(points, &guess);
  place_ends(points, &guess);
  start_walls(points, &guess);
  for (int step = 0; step < STEPS; step++) {
    if (!improve(scratch, points, visibility, greater(1, 3 - step) * points.noise, &guess))
      return guess;
    if (step % 2) place_ends(points, &guess);
  }
  if (one_sidedness(points, guess.frame.offset, guess.frame.linear.z) >= kOneSided) return guess;
  // A recessed lid is no cavity.
  guess.profile.is_hollow &= guess.profile.high - guess.profile.floor > kLeastGuess * points.noise;
  if (!guess.profile.is_hollow) guess.profile.floor = -INFINITY;
  set_block(&guess);
  guess.error = guess_error(&guess, points, revolved_distance);
  return guess;
}

static double cylinder_distance(const Guess* guess, const SeenPoint* seen) {
  const RingPoint p = ring_point(guess, seen);
  const double end = greater(p.position.z - guess->box.high.z, guess->box.low.z - p.position.z);
  return p.normal.x > -0.5 ? fabs(greater(p.radius - guess->box.high.x, end)) : INFINITY;
}

Guess guess_cylinder(SeenPoints points, const Guess* turned) {
  points.count = imin(points.count, GUESS_POINTS);
  Guess cylinder = *turned;
  cylinder.form = FORM_CYLINDER;
  cylinder.error = INFINITY;
  double radii[GUESS_POINTS];
  int count = 0;
  for (int i = 0; i < points.count && isfinite(turned->error); i++) {
    const RingPoint p = ring_point(turned, &points.items[i]);
    if (p.normal.x > 0.85) radii[count++] = p.radius;
  }
  if (count < points.count / 10 + 1 || turned->profile.is_hollow) return cylinder;
  const double radius = quantile(radii, count, 0.5);
  cylinder.box = (Box){{-radius, -radius, turned->box.low.z}, {radius, radius, turned->box.high.z}};
  cylinder.error = guess_error(&cylinder, points, cylinder_distance);
  return cylinder;
}

Guess guess_disc(SeenPoints points, const Guess* block) {
  Guess disc = *block;
  const Vec3 middle = box_center(block->box);
  const double radius = (block_extent(block, 0) + block_extent(block, 1)) / 4;
  disc.form = FORM_CYLINDER;
  disc.frame.offset = transform(block->frame, vec3(middle.x, middle.y, 0));
  disc.box = (Box){{-radius, -radius, block->box.low.z}, {radius, radius, block->box.high.z}};
  disc.is_seen[0] = disc.is_seen[1] = disc.is_seen[3] = disc.is_seen[4] = true;
  disc.error = guess_error(&disc, points, cylinder_distance);
  return disc;
}

SeenPoints points_beyond(Arena* arena, const Guess* turned, SeenPoints points) {
  SeenPoints beyond = {NEW(arena, SeenPoint, points.count), 0, points.noise};
  for (int i = 0; i < points.count; i++) {
    double along[2];
    if (wall_distance(&turned->profile, turned->profile.outer, ring_point(turned, &points.items[i]),
                      along) > 2 * kFaceBand * points.noise)
      beyond.items[beyond.count++] = points.items[i];
  }
  return beyond;
}
