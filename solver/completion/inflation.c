// The distance transform of the space that the object may occupy gives the largest ball at every
// place. From each point, a centre moves inward along the normal for as long as that ball still
// touches the point. A second transform then fills all the balls at once.
#include "solver/completion/inflation.h"

#include "core/statistics.h"
#include "solver/tuning.h"

typedef struct {
  const Scene* scene;
  int body;
  const Guess* guess;
  Hulls solids;                   // of the scenery and of given meshes, near the grid
  LIST(const Guess*) primitives;  // likewise
} Surroundings;

// The box of the seeds, and behind it as much again, where the unseen half of the object may be.
static Box room_around(const Guess* guess, SeenPoints seeds) {
  Box box = box_empty();
  for (int i = 0; i < seeds.count; i++)
    box = box_include(box, guess_local(guess, seeds.items[i].position));
  const Vec3 size = sub(box.high, box.low);
  const double middle = ranked_extent(box, 1);
  for (int side = 0; side < 6; side++) {
    const double extent = component(size, side % 3);
    const double out =
        greater(kLeastGuess * guess->noise, lesser(kDeepestBack * extent, kWidestBack * middle));
    Vec3* corner = side < 3 ? &box.low : &box.high;
    *corner = add_scaled(*corner, side_normal(side), guess->is_seen[side] ? 0 : out);
  }
  return box;
}

static Surroundings surroundings_of(Arena* arena, const Scene* scene, const Guess* guesses, int b,
                                    Box room) {
  Surroundings near = {.scene = scene, .body = b, .guess = &guesses[b]};
  const Affine to_frame = affine_inverse(guesses[b].frame);
  const Vec3 middle = transform(guesses[b].frame, box_center(room));
  for (int other = 0; other < scene->body_count; other++) {
    const Body* body = &scene->bodies[other];
    if (body->hull_count && box_distance2(body->box, middle) > square(box_diagonal(room) / 2))
      continue;
    for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++) {
      if (box_gap2(box_around_posed(hull->vertices, hull->vertex_count, to_frame), room) == 0)
        PUSH(arena, near.solids, *hull);
    }
    if (other == b || other >= scene->object_count || !awaits_completion(body)) continue;
    const Guess* guess = &guesses[other];
    if (guess_is_primitive(guess) &&
        box_distance2(room, transform(compose(to_frame, guess->frame), box_center(guess->box))) <
            square(box_diagonal(guess->box) / 2))
      PUSH(arena, near.primitives, guess);
  }
  return near;
}

static bool is_taken(const Surroundings* near, Vec3 p) {
  for (int i = 0; i < near->primitives.count; i++)
    if (guess_holds(near->primitives.items[i], p)) return true;
  return union_contains(near->solids.items, near->solids.count, -1, p, 0);
}

static bool may_occupy(const Surroundings* near, Vec3 p) {
  const Visibility* visibility = &near->scene->visibility;
  return !is_empty_or_unread(visibility, p, 0) && other_object_at(visibility, p, near->body) < 0 &&
         !is_taken(near, p);
}

// The arrays are per cell, and lengths are in cells.
typedef struct {
  Surroundings near;
  Voxels grid;
  float* room2;  // the squared distance to the nearest cell that the object may not occupy
  float* fill;   // minus the squared radius of the ball that is centred there, if there is one
} Inflation;

typedef struct {
  int center;  // -1 if the point is off the grid
  double radius;
} Ball;

// The largest ball that touches a point from behind, with its centre at most `deepest` below it.
static Ball ball_behind(const Inflation* f, Vec3 position, Vec3 normal, double deepest) {
  Ball ball = {-1, 0};
  for (int half = 2; half <= 2 * greater(1, deepest); half++) {
    const double depth = half / 2.0;
    const int index = voxel_at(
        &f->grid, guess_local(f->near.guess, add_scaled(position, normal, -depth * f->grid.cell)));
    if (index < 0) break;
    const double room = sqrtf(f->room2[index]);
    if (ball.center >= 0 && room < kBallTouch * depth - kTouchSlack) break;
    if (ball.center < 0 || room > ball.radius) ball = (Ball){index, lesser(room, depth + 1)};
  }
  ball.radius = greater(ball.radius - kBallShrink, kLeastBall);
  return ball;
}

static void add_ball(const Inflation* f, Ball ball) {
  if (ball.center >= 0)
    f->fill[ball.center] = fminf(f->fill[ball.center], (float)-square(ball.radius));
}

// How far below a point's tangent plane the surface was seen to go, within `reach` of its normal.
static double depth_seen(SeenPoints points, const SeenPoint* seed, double reach) {
  double deepest = 0;
  for (int i = 0; i < imin(points.count, GUESS_POINTS); i++) {
    const Vec3 way = sub(seed->position, points.items[i].position);
    const double depth = dot(way, seed->normal);
    deepest = greater(deepest, depth * (norm2(way) - square(depth) < square(reach)));
  }
  return deepest;
}

// The direction along the surface in which a point's neighbourhood disappears behind something else
// or out of the image; zero if it does not.
static Vec3 way_into_hiding(const Visibility* visibility, int b, const SeenPoint* seed) {
  enum { WAYS = 8 };
  const Mat3 frame = frame_around(seed->normal);
  Vec3 sum = {0};
  for (int k = 0; k < WAYS; k++) {
    const Vec3 way = mat_apply(frame, vec3(cos(2 * M_PI * k / WAYS), sin(2 * M_PI * k / WAYS), 0));
    const Vec3 p = add_scaled(seed->position, way, kHidingProbe * visibility->noise);
    if (!is_behind_object(visibility, p, b) && !is_empty_or_unread(visibility, p, -kHidingDepth))
      sum = add(sum, way);
  }
  return norm2(sum) > 2 ? normalize(sum) : vec3(0, 0, 0);
}

// Space alone would make a flat bottle as deep as it is wide. So a ball goes little deeper than the
// surface around it was seen to go, unless the largest one would just stand on something.
static Ball likely_ball(const Inflation* f, SeenPoints seeds, const SeenPoint* seed) {
  const double cell = f->grid.cell;
  const Ball widest = ball_behind(f, seed->position, seed->normal, INFINITY);
  const Vec3 beneath = add_scaled(seed->position, seed->normal, -2 * (widest.radius + 1) * cell);
  if (seed->normal.z > kTopSide && is_taken(&f->near, beneath)) return widest;
  const double wrap = depth_seen(seeds, seed, (kWrapReach * widest.radius + 2) * cell) / cell;
  return ball_behind(f, seed->position, seed->normal,
                     kWrapShare * wrap + kRoomShare * widest.radius);
}

// A surface that disappears behind an occluder does not end just there, so its ball rolls on.
static void roll_into_hiding(const Inflation* f, const SeenPoint* seed, double radius) {
  const Vec3 way = way_into_hiding(&f->near.scene->visibility, f->near.body, seed);
  for (int step = 1; norm2(way) > 0 && step < kHiddenRun * radius; step++) {
    const Ball ball =
        ball_behind(f, add_scaled(seed->position, way, step * f->grid.cell), seed->normal, radius);
    if (ball.radius < kRunningBall * radius) return;
    add_ball(f, ball);
  }
}

// Those that bridge an occluder are no larger than the usual one.
static void add_balls(Arena* scratch, const Inflation* f, SeenPoints seeds) {
  const bool is_whole = f->near.guess->form == FORM_INFLATED;
  double* radii = NEW(scratch, double, seeds.count);
  for (int i = 0; i < seeds.count; i++) {
    const Ball ball = likely_ball(f, seeds, &seeds.items[i]);
    radii[i] = ball.radius;
    add_ball(f, ball);
    if (is_whole) roll_into_hiding(f, &seeds.items[i], ball.radius);
  }
  const double usual = quantile(radii, seeds.count, 0.5);
  const SeenPoints bridges = f->near.scene->bodies[f->near.body].bridges;
  for (int i = 0; i < bridges.count && is_whole; i++)
    add_ball(f, ball_behind(f, bridges.items[i].position, bridges.items[i].normal, usual));
}

Voxels largest_balls(Arena* arena, Arena* scratch, const Scene* scene, const Guess* guesses, int b,
                     SeenPoints seeds) {
  const Guess* guess = &guesses[b];
  const Box room = room_around(guess, seeds);
  const Vec3 size = sub(room.high, room.low);
  const double cell =
      greater(kFinestCell * guess->noise, cbrt(size.x * size.y * size.z / kMostCells));
  Inflation f = {.near = surroundings_of(scratch, scene, guesses, b, room),
                 .grid = voxels_create(arena, room, cell)};
  const int count = voxels_count(&f.grid);
  // 1. The radius of the largest ball at each cell.
  f.room2 = NEW(scratch, float, count);
  f.fill = NEW(scratch, float, count);
  bool* is_open = NEW(scratch, bool, count);
  for (int i = 0; i < count; i++) {
    const Vec3 p = voxel_center(&f.grid, i);
    is_open[i] = may_occupy(&f.near, transform(guess->frame, p)) && voxel_at(&f.grid, p) >= 0;
    f.room2[i] = is_open[i] ? kFarCells : 0;
    f.fill[i] = kFarCells;
  }
  voxels_distance_transform(scratch, &f.grid, f.room2);
  // 2. One ball per point.
  add_balls(scratch, &f, seeds);
  // 3. Their union, in one piece.
  voxels_distance_transform(scratch, &f.grid, f.fill);
  for (int i = 0; i < count; i++)
    f.grid.solid[i] = f.fill[i] < 0 && voxel_at(&f.grid, voxel_center(&f.grid, i)) >= 0;
  voxels_despeckle(scratch, &f.grid);
  voxels_connect(scratch, &f.grid, is_open);
  return f.grid;
}
