#include "solver/completion/room.h"

#include "solver/tuning.h"

Vec3 side_point(const Guess* guess, int side, int index, double out) {
  const Vec3 half = scale(sub(guess->box.high, guess->box.low), 0.5);
  const int row = index / SIDE_SAMPLES;
  double across[2] = {2.0 * (index % SIDE_SAMPLES) / (SIDE_SAMPLES - 1) - 1,
                      2.0 * row / (SIDE_SAMPLES - 1) - 1};
  const bool is_end = side % 3 == 2;
  const double length =
      guess_is_round(guess) && is_end ? greater(1, hypot(across[0], across[1])) : 1;
  Vec3 p = add_scaled(box_center(guess->box), side_normal(side), component(half, side % 3) + out);
  for (int k = 0; k < 2; k++) {
    const int axis = (side + 1 + k) % 3;
    p = add_scaled(
        p, unit_axis(axis),
        across[k] / length * greater(0, component(half, axis) - kFaceBand * guess->noise));
  }
  if (guess_is_round(guess) && !is_end)
    p = add_scaled(vec3(0, 0, p.z), normalize(vec3(p.x, p.y, 0)), half.x + out);
  return transform(guess->frame, p);
}

// The samples of a side, each of which moves out along a line.
typedef struct {
  Vec3 starts[SIDE_SAMPLES * SIDE_SAMPLES], ways[SIDE_SAMPLES * SIDE_SAMPLES];
} SideGrid;

static SideGrid side_grid(const Guess* guess, int side) {
  SideGrid grid;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    grid.starts[i] = side_point(guess, side, i, 0);
    grid.ways[i] = sub(side_point(guess, side, i, 1), grid.starts[i]);
  }
  return grid;
}

static Vec3 grid_point(const SideGrid* grid, int index, double out) {
  return add_scaled(grid->starts[index], grid->ways[index], out);
}

static int empty_samples(const SideGrid* grid, const Visibility* visibility, double out,
                         bool is_strict) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += (is_strict ? is_empty_or_unread : is_seen_empty)(visibility, grid_point(grid, i, out),
                                                              2 * kDepthSlack);
  return count;
}

double guess_emptiness(const Guess* guess, const Visibility* visibility) {
  int count = 0;
  for (int i = 0; i < 6 * SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count += is_seen_empty(visibility, side_point(guess, i % 6, i / 6, -kFaceBand * guess->noise),
                           2 * kDepthSlack);
  return count / (6.0 * SIDE_SAMPLES * SIDE_SAMPLES);
}

static int body_at(const Scene* scene, int place) {
  const int b = scene->object_count + place;
  return b < scene->body_count ? b : b - scene->body_count;
}

Neighbors neighbors_in(const Scene* scene, const Guess* guesses, int b, Box region) {
  Neighbors near = {.body = b};
  for (; near.rest < scene->body_count && near.count < LISTED_NEIGHBORS; near.rest++) {
    const int other = body_at(scene, near.rest);
    const Body* body = &scene->bodies[other];
    const Box box = body->hull_count ? body->box : guess_bounds(&guesses[other], 0);
    if (other == b || box_gap2(box, region) > 0) continue;
    near.boxes[near.count] = box;
    near.others[near.count++] = other;
  }
  return near;
}

static bool body_holds(const Scene* scene, const Guess* guesses, int b, Vec3 p) {
  const Body* body = &scene->bodies[b];
  return body->hull_count ? union_contains(body->hulls, body->hull_count, -1, p, 0)
                          : guess_holds(&guesses[b], p);
}

int holder_of(const Scene* scene, const Guess* guesses, const Neighbors* near, Vec3 p) {
  for (int i = 0; i < near->count; i++) {
    if (box_distance2(near->boxes[i], p) == 0 && body_holds(scene, guesses, near->others[i], p))
      return near->others[i];
  }
  for (int place = near->rest; place < scene->body_count; place++) {
    const int other = body_at(scene, place);
    if (other != near->body && body_holds(scene, guesses, other, p)) return other;
  }
  int seen = other_object_at(&scene->visibility, p, near->body);
  return seen >= 0 ? seen : NOBODY;
}

Heights heights_of(const Scene* scene, const Guess* guesses, int b) {
  const Box whole = scene->bodies[b].box;
  if (scene->bodies[b].hull_count) return (Heights){whole.low.z, whole.high.z};
  const Guess* guess = &guesses[b];
  const double half = half_width(guess, vec3(0, 0, 1));
  return (Heights){guess_center(guess).z - half, guess_center(guess).z + half};
}

// With `beside_only`, bodies that lie wholly above or below do not count.
static int solid_samples(const Scene* scene, const Guess* guesses, const Neighbors* near,
                         const SideGrid* grid, double out, bool beside_only) {
  const Heights own = heights_of(scene, guesses, near->body);
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    const int holder = holder_of(scene, guesses, near, grid_point(grid, i, out));
    if (holder == NOBODY) continue;
    const Heights other = holder >= scene->object_count ? own : heights_of(scene, guesses, holder);
    count += !beside_only ||
             lesser(own.high - other.low, other.high - own.low) >
                 greater(kStackedOverlap * scene->units.noise,
                         kStackedShare * lesser(own.high - own.low, other.high - other.low));
  }
  return count;
}

static bool is_in_scenery(const Scene* scene, const SideGrid* grid, double out) {
  int count = 0;
  for (int i = 0; i < SIDE_SAMPLES * SIDE_SAMPLES; i++)
    count +=
        union_contains(scene->scenery.items, scene->scenery.count, -1, grid_point(grid, i, out), 0);
  return 2 * count > SIDE_SAMPLES * SIDE_SAMPLES;
}

Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
               GrowthRule rule, double* room) {
  const Guess* guess = &guesses[b];
  const bool is_strict = rule == GROW_TO_UNREAD, is_needed = rule == GROW_FOR_BALANCE;
  const double stride = kGrowthStep * guess->noise, within = -2 * kFaceBand * guess->noise;
  const SideGrid grid = side_grid(guess, side);
  Box swept = box_empty();
  for (int i = 0; i < 2 * SIDE_SAMPLES * SIDE_SAMPLES; i++)
    swept =
        box_include(swept, grid_point(&grid, i / 2, i % 2 ? greater(limit, 0) + stride : within));
  const Neighbors near = neighbors_in(scene, guesses, b, swept);
  // More empty samples are tolerated if the side is carved later, or if balance needs it.
  const int tolerated = empty_samples(&grid, &scene->visibility, within, is_strict) +
                        (is_needed                   ? 2 * SIDE_SAMPLES
                         : guess_is_primitive(guess) ? 2
                                                     : SIDE_SAMPLES);
  // An upright side passes bodies above and below it, even if one row of samples touches them.
  const bool is_upright = fabs(outward_of(guess, side).z) < -kUnderside;
  const int touching = solid_samples(scene, guesses, &near, &grid, within, true) +
                       (is_upright ? SIDE_SAMPLES + 1 : 1);
  *room = 0;
  if (is_in_scenery(scene, &grid, stride)) return STOP_SOLID;
  for (int step = 0; step * stride < limit; step++) {
    *room = step * stride;
    if (solid_samples(scene, guesses, &near, &grid, *room + stride, is_upright) > touching)
      return STOP_SOLID;
    if (empty_samples(&grid, &scene->visibility, *room + stride, is_strict) > tolerated)
      return STOP_EMPTY;
  }
  return STOP_LIMIT;
}
