#include "solver/seating/shapes.h"

#include "core/groups.h"
#include "core/parallel.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

// Bodies that touch one another, and so share the unknowns of their plates.
typedef struct {
  LIST(int) bodies;
  int plate_count;
  int solves;
} Island;

// A pair's plane as an unknown (a, b, c): heights gain a·x + b·y + c in the plane's own frame. The
// support's does not move.
typedef struct {
  Pair* pair;  // NULL if it takes no part
  Mat3 frame;
  int unknown[2];  // its number among those of each side's body
} Plate;

// A body's piece of the problem: every term involves one body, and at most one plate.
typedef struct {
  Arena* arena;

  LIST(int) pairs;
  LIST(int) sites;
  LIST(int) shared;  // the numbers of its plates in the island, in the order of `pairs`
  Motion motion;
  Terms terms;
  Piece piece;
  Island* island;
  bool failed;
} Member;

typedef struct {
  Scene* scene;
  Sites sites;
  ShapeOptions options;
  Member* members;  // per body
  Plate* plates;    // per pair
  LIST(Island*) islands;
} Shapes;

static bool is_on_support(const Pair* pair) {
  return pair->body[0] == SUPPORT_BODY;
}

static double clearance_of(const Pair* pair, int side, Vec3 p) {
  return (side ? 1 : -1) * height_above(pair->plane, p) - kClearance / 2;
}

// How far a point of one side's hull stands clear of its place against the plane.
static Row clearance_row(const Shapes* s, const Plate* plate, int side, Anchor anchor,
                         double weight) {
  const Pair* pair = plate->pair;
  const Motion motion = s->members[pair->body[side]].motion;
  const double sign = side ? 1 : -1;
  Vec3 p = anchor_position(anchor, motion.body->vertices);
  Spring move = {.weight = weight};
  spring_add_anchor(&move, motion, anchor, sign);
  Row row = row_along(&move, pair->plane.normal);
  row.value = clearance_of(pair, side, p);
  Vec3 local = mat_apply_transposed(plate->frame, sub(p, pair->origin));
  if (!is_on_support(pair))
    row_add(&row, plate->unknown[side], scale(vec3(local.x, local.y, 1), sign));
  return row;
}

// A gap or an overlap that turns up late is met as gently as one in the early rounds: at full
// stiffness, the step would crush whatever is in its way.
static double penalty_at(const Shapes* s, double gap) {
  return lesser(s->options.penalty,
                kLastPenalty * square(kStiffGap / greater(fabs(gap), kStiffGap)));
}

static void add_barriers(const Shapes* s, const Plate* plate, int side, Member* member) {
  const Pair* pair = plate->pair;
  const Body* body = member->motion.body;
  for (int v = body->first_vertex[pair->hull[side]]; v < body->first_vertex[pair->hull[side] + 1];
       v++) {
    double swing =
        is_on_support(pair) ? INFINITY : kPlaneSwing * distance(body->vertices[v], pair->origin);
    if (clearance_of(pair, side, body->vertices[v]) > s->options.watch + swing) continue;
    PUSH(member->arena, member->terms.bounds,
         clearance_row(s, plate, side, anchor_at(v),
                       kOverlapPenalty * penalty_at(s, lesser(pair->gap, 0))));
  }
  // Each side has half of what keeps the plate in place.
  for (int k = 0; k < 3 && !is_on_support(pair); k++) {
    Row stay = {.weight = 0.5 / square(k < 2 ? kPlaneTurnSpread : kPlaneShiftSpread)};
    row_add(&stay, plate->unknown[side], unit_axis(k));
    PUSH(member->arena, member->terms.rows, stay);
  }
}

static void add_glue(const Shapes* s, const Site* site, int side, Member* member) {
  const double weight = lesser(1, site->load / kFullLoad) * penalty_at(s, site->gap);
  PUSH(member->arena, member->terms.rows,
       clearance_row(s, &s->plates[site->pair], side, site->anchor[side], weight));
}

static bool can_move(const Shapes* s, const Pair* pair) {
  return is_movable(s->scene, pair->body[0]) || is_movable(s->scene, pair->body[1]);
}

// Takes in the pairs that are loaded or near.
static void choose_plates(Shapes* s, Pairs pairs) {
  for (int i = 0; i < s->sites.count; i++) {
    const Site* site = &s->sites.items[i];
    Pair* pair = &pairs.items[site->pair];
    if (site->load <= kLeastLoad || !can_move(s, pair)) continue;
    s->plates[site->pair].pair = pair;
    for (int side = is_on_support(pair); side < 2; side++) {
      Member* member = &s->members[pair->body[side]];
      if (site->anchor[side].count) PUSH(member->arena, member->sites, i);
    }
  }
  for (int p = 0; p < pairs.count; p++) {
    Pair* pair = &pairs.items[p];
    if (!s->plates[p].pair && (pair->gap > s->options.watch || !can_move(s, pair))) continue;
    s->plates[p] = (Plate){.pair = pair, .frame = frame_around(pair->plane.normal)};
    for (int side = is_on_support(pair); side < 2; side++)
      PUSH(s->members[pair->body[side]].arena, s->members[pair->body[side]].pairs, p);
  }
}

static void form_islands(Arena* arena, Shapes* s, int pair_count) {
  int* groups = groups_create(arena, s->scene->body_count);
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->plates[p].pair;
    if (pair && !is_on_support(pair)) groups_join(groups, pair->body[0], pair->body[1]);
  }
  for (int b = 0; b < s->scene->body_count; b++) {
    if (group_of(groups, b) == b) {
      s->members[b].island = NEW(arena, Island, 1);
      PUSH(arena, s->islands, s->members[b].island);
    }
    s->members[b].island = s->members[group_of(groups, b)].island;
    PUSH(arena, s->members[b].island->bodies, b);
  }
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->plates[p].pair;
    if (!pair || is_on_support(pair)) continue;
    const int number = s->members[pair->body[1]].island->plate_count++;
    for (int side = 0; side < 2; side++)
      PUSH(s->members[pair->body[side]].arena, s->members[pair->body[side]].shared, number);
  }
}

// The vertices that its contacts will move, and their neighbours.
static const bool* loose_vertices(const Shapes* s, int b) {
  const Body* body = &s->scene->bodies[b];
  const Member* member = &s->members[b];
  bool* loose = NEW(member->arena, bool, body->vertex_count);
  if (body->is_frozen) return loose;
  for (int i = 0; i < member->sites.count; i++) {
    const Site* site = &s->sites.items[member->sites.items[i]];
    loosen_anchor(loose, site->anchor[s->plates[site->pair].pair->body[1] == b]);
  }
  for (int i = 0; i < member->pairs.count; i++) {
    const Pair* pair = s->plates[member->pairs.items[i]].pair;
    const int side = pair->body[1] == b, *first = &body->first_vertex[pair->hull[side]];
    for (int v = first[0]; v < first[1]; v++)
      loose[v] |= clearance_of(pair, side, body->vertices[v]) < kClearance;
  }
  return motion_widen(member->arena, body, loose);
}

static void build_piece(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  Member* member = &s->members[b];
  int size = 0;
  member->motion = motion_create(member->arena, &s->scene->bodies[b], loose_vertices(s, b), &size);
  if (is_movable(s->scene, b))
    objective_terms(member->arena, member->motion, &s->scene->sight, 1, &member->terms);
  for (int k = 0; k < 4 && !is_movable(s->scene, b); k++) {
    PUSH(member->arena, member->terms.springs,
         (Spring){1, {member->motion.map + k}, {1}, {0, 0, 0}, kFrozenWeight});
  }
  for (int i = 0; i < member->pairs.count; i++) {
    Plate* plate = &s->plates[member->pairs.items[i]];
    const int side = plate->pair->body[1] == b;
    if (!is_on_support(plate->pair)) plate->unknown[side] = size++;
    add_barriers(s, plate, side, member);
  }
  for (int i = 0; i < member->sites.count; i++) {
    const Site* site = &s->sites.items[member->sites.items[i]];
    add_glue(s, site, s->plates[site->pair].pair->body[1] == b, member);
  }
  member->piece = (Piece){&member->terms, size, member->shared.count, member->shared.items,
                          NEW(member->arena, Vec3, size)};
}

static void solve_island(Arena* scratch, const Shapes* s, Island* island, int threads) {
  Piece* pieces = NEW(scratch, Piece, island->bodies.count);
  for (int i = 0; i < island->bodies.count; i++)
    pieces[i] = s->members[island->bodies.items[i]].piece;
  Effort effort = s->options.effort;
  effort.threads = threads;
  island->solves = least_squares(scratch, pieces, island->bodies.count, effort);
}

// Small islands get a thread each; a large one has them all.
static void solve_small_island(void* context, int index, Arena* scratch) {
  const Shapes* s = context;
  if (s->islands.items[index]->bodies.count < kLargeIsland)
    solve_island(scratch, s, s->islands.items[index], 1);
}

static void move_plate(const Shapes* s, Plate plate) {
  const Vec3 turn = s->members[plate.pair->body[1]].piece.x[plate.unknown[1]];
  plate.pair->plane = plane_through(add_scaled(plate.pair->origin, plate.frame.z, -turn.z),
                                    normalize(mat_apply(plate.frame, vec3(turn.x, turn.y, 1))));
}

static void move_body(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  Member* member = &s->members[b];
  if (is_movable(s->scene, b)) {
    motion_apply(member->motion, member->piece.x, &s->scene->bodies[b]);
    member->failed = !member->island->solves || !body_rebuild(&s->scene->bodies[b]);
  }
}

int shape_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ShapeOptions options) {
  const int count = scene->body_count, threads = scene->options.threads;
  Arena mark = *scratch;
  Shapes s = {scene, sites, options, NEW(scratch, Member, count), NEW(scratch, Plate, pairs.count),
              {0}};
  for (int b = 0; b < count; b++) s.members[b].arena = arena_child(scratch);
  choose_plates(&s, pairs);
  form_islands(scratch, &s, pairs.count);
  parallel_for(threads, count, build_piece, &s);
  parallel_for(threads, s.islands.count, solve_small_island, &s);
  for (int i = 0; i < s.islands.count; i++) {
    if (s.islands.items[i]->bodies.count >= kLargeIsland)
      solve_island(scratch, &s, s.islands.items[i], threads);
  }
  for (int p = 0; p < pairs.count; p++) {
    if (s.plates[p].pair && !is_on_support(s.plates[p].pair)) move_plate(&s, s.plates[p]);
  }
  parallel_for(threads, count, move_body, &s);

  int solves = 0;
  bool failed = false;
  for (int b = 0; b < count; b++) {
    solves = imax(solves, s.members[b].island->solves);
    failed |= s.members[b].failed;
  }
  arena_rewind(scratch, mark);
  return failed ? 0 : solves;
}
