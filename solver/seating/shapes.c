#include "solver/seating/shapes.h"

#include "core/groups.h"
#include "core/parallel.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

enum { NO_UNKNOWN = -1 };

// Bodies that touch one another, and so share one linear system.
typedef struct {
  int size;
  LIST(int) bodies;
  LIST(int) pairs;
  LIST(int) sites;
  Vec3* step;
  int solves;
} Island;

// A pair's plane as an unknown (a, b, c): heights gain a·x + b·y + c in the plane's own frame.
typedef struct {
  Pair* pair;  // NULL if it takes no part
  Mat3 frame;
  int unknown;  // none for the support, which does not move
} Plate;

typedef struct {
  Arena* arena;
  bool* loose;  // per vertex
  Motion motion;
  Terms terms;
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

static double clearance_of(const Pair* pair, int side, Vec3 p) {
  return (side ? 1 : -1) * height_above(pair->plane, p) - kClearance / 2;
}

// How far a point of one side's hull stands clear of its place against the plane.
static Row clearance_row(const Shapes* s, Plate plate, int side, Anchor anchor, double weight) {
  const Pair* pair = plate.pair;
  const Motion motion = s->members[pair->body[side]].motion;
  const double sign = side ? 1 : -1;
  Vec3 p = anchor_position(anchor, motion.body->vertices);
  Spring move = {.weight = weight};
  spring_add_anchor(&move, motion, anchor, sign);
  Row row = row_along(&move, pair->plane.normal);
  row.value = clearance_of(pair, side, p);
  Vec3 local = mat_apply_transposed(plate.frame, sub(p, pair->origin));
  if (plate.unknown != NO_UNKNOWN)
    row_add(&row, plate.unknown, scale(vec3(local.x, local.y, 1), sign));
  return row;
}

// A gap or an overlap that turns up late is met as gently as one in the early rounds: at full
// stiffness, the step would crush whatever is in its way.
static double penalty_at(const Shapes* s, double gap) {
  return lesser(s->options.penalty,
                kLastPenalty * square(kStiffGap / greater(fabs(gap), kStiffGap)));
}

static void add_barriers(Arena* arena, const Shapes* s, Plate plate, Terms* terms) {
  const Pair* pair = plate.pair;
  for (int side = pair->body[0] == SUPPORT_BODY; side < 2; side++) {
    const Body* body = &s->scene->bodies[pair->body[side]];
    for (int v = body->first_vertex[pair->hull[side]]; v < body->first_vertex[pair->hull[side] + 1];
         v++) {
      double swing = plate.unknown == NO_UNKNOWN
                         ? INFINITY
                         : kPlaneSwing * distance(body->vertices[v], pair->origin);
      if (clearance_of(pair, side, body->vertices[v]) > s->options.watch + swing) continue;
      PUSH(arena, terms->bounds,
           clearance_row(s, plate, side, anchor_at(v),
                         kOverlapPenalty * penalty_at(s, lesser(pair->gap, 0))));
    }
  }
  for (int k = 0; k < 3 && plate.unknown != NO_UNKNOWN; k++) {
    Row stay = {1,
                {plate.unknown},
                {unit_axis(k)},
                0,
                1 / square(k < 2 ? kPlaneTurnSpread : kPlaneShiftSpread),
                0};
    PUSH(arena, terms->rows, stay);
  }
}

static void add_glue(Arena* arena, const Shapes* s, const Site* site, Terms* terms) {
  double weight = lesser(1, site->load / kFullLoad) * penalty_at(s, site->gap);
  for (int side = 0; side < 2; side++) {
    if (site->anchor[side].count)
      PUSH(arena, terms->rows,
           clearance_row(s, s->plates[site->pair], side, site->anchor[side], weight));
  }
}

static bool can_move(const Shapes* s, const Pair* pair) {
  return is_movable(s->scene, pair->body[0]) || is_movable(s->scene, pair->body[1]);
}

// Takes in the pairs that are loaded or near, and loosens the vertices that these will move.
static void choose_plates(Shapes* s, Pairs pairs) {
  for (int i = 0; i < s->sites.count; i++) {
    const Site* site = &s->sites.items[i];
    if (site->load <= kLeastLoad || !can_move(s, &pairs.items[site->pair])) continue;
    Pair* pair = s->plates[site->pair].pair = &pairs.items[site->pair];
    for (int side = pair->body[0] == SUPPORT_BODY; side < 2; side++)
      loosen_anchor(s->members[pair->body[side]].loose, site->anchor[side]);
  }
  for (int p = 0; p < pairs.count; p++) {
    Pair* pair = &pairs.items[p];
    if (!s->plates[p].pair && (pair->gap > s->options.watch || !can_move(s, pair))) continue;
    s->plates[p] = (Plate){pair, frame_around(pair->plane.normal), NO_UNKNOWN};
    for (int side = pair->body[0] == SUPPORT_BODY; side < 2; side++) {
      const Body* body = &s->scene->bodies[pair->body[side]];
      for (int v = body->first_vertex[pair->hull[side]];
           v < body->first_vertex[pair->hull[side] + 1]; v++) {
        s->members[pair->body[side]].loose[v] |=
            clearance_of(pair, side, body->vertices[v]) < kClearance;
      }
    }
  }
}

static void form_islands(Arena* arena, Shapes* s, int pair_count) {
  int* groups = groups_create(arena, s->scene->body_count);
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->plates[p].pair;
    if (pair && pair->body[0] != SUPPORT_BODY) groups_join(groups, pair->body[0], pair->body[1]);
  }
  for (int b = 0; b < s->scene->body_count; b++) {
    if (group_of(groups, b) == b) {
      s->members[b].island = NEW(arena, Island, 1);
      PUSH(arena, s->islands, s->members[b].island);
    }
    Island* island = s->members[b].island = s->members[group_of(groups, b)].island;
    const Body* body = &s->scene->bodies[b];
    s->members[b].motion =
        motion_create(arena, body,
                      body->is_frozen ? NEW(arena, bool, body->vertex_count)
                                      : motion_widen(arena, body, s->members[b].loose),
                      &island->size);
    PUSH(arena, island->bodies, b);
  }
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->plates[p].pair;
    if (!pair) continue;
    Island* island = s->members[pair->body[1]].island;
    if (pair->body[0] != SUPPORT_BODY) s->plates[p].unknown = island->size++;
    PUSH(arena, island->pairs, p);
  }
  for (int i = 0; i < s->sites.count; i++) {
    const Site* site = &s->sites.items[i];
    if (site->load > kLeastLoad && s->plates[site->pair].pair)
      PUSH(arena, s->members[s->plates[site->pair].pair->body[1]].island->sites, i);
  }
  for (int i = 0; i < s->islands.count; i++)
    s->islands.items[i]->step = NEW(arena, Vec3, s->islands.items[i]->size);
}

static void match_body(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  Member* member = &s->members[b];
  if (is_movable(s->scene, b))
    objective_terms(member->arena, member->motion, &s->scene->sight, 1, &member->terms);
  for (int k = 0; k < 4 && !is_movable(s->scene, b); k++) {
    PUSH(member->arena, member->terms.springs,
         (Spring){1, {member->motion.map + k}, {1}, {0, 0, 0}, kFrozenWeight});
  }
}

static void solve_island(void* context, int index, Arena* scratch) {
  const Shapes* s = context;
  Island* island = s->islands.items[index];
  Terms *groups = NEW(scratch, Terms, island->bodies.count + 1),
        *contacts = &groups[island->bodies.count];
  for (int i = 0; i < island->bodies.count; i++)
    groups[i] = s->members[island->bodies.items[i]].terms;
  for (int i = 0; i < island->pairs.count; i++)
    add_barriers(scratch, s, s->plates[island->pairs.items[i]], contacts);
  for (int i = 0; i < island->sites.count; i++)
    add_glue(scratch, s, &s->sites.items[island->sites.items[i]], contacts);
  island->solves = least_squares(scratch, groups, island->bodies.count + 1, island->size,
                                 s->options.effort, island->step);

  for (int i = 0; i < island->pairs.count; i++) {
    const Plate plate = s->plates[island->pairs.items[i]];
    if (plate.unknown == NO_UNKNOWN) continue;
    Vec3 turn = island->step[plate.unknown],
         point = add_scaled(plate.pair->origin, plate.frame.z, -turn.z);
    plate.pair->plane =
        plane_through(point, normalize(mat_apply(plate.frame, vec3(turn.x, turn.y, 1))));
  }
}

static void move_body(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  Member* member = &s->members[b];
  if (!is_movable(s->scene, b)) return;
  motion_apply(member->motion, member->island->step, &s->scene->bodies[b]);
  member->failed = !member->island->solves || !body_rebuild(&s->scene->bodies[b]);
}

int shape_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ShapeOptions options) {
  const int count = scene->body_count, threads = scene->options.threads;
  Arena mark = *scratch;
  Shapes s = {scene, sites, options, NEW(scratch, Member, count), NEW(scratch, Plate, pairs.count),
              {0}};
  for (int b = 0; b < count; b++) {
    s.members[b] = (Member){.arena = arena_child(scratch),
                            .loose = NEW(scratch, bool, scene->bodies[b].vertex_count)};
  }
  choose_plates(&s, pairs);
  form_islands(scratch, &s, pairs.count);
  parallel_for(threads, count, match_body, &s);
  parallel_for(threads, s.islands.count, solve_island, &s);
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
