// Moves the bodies' vertices and affine maps, and the pairs' separating planes, to
//
//   minimise  O  +  ρ Σ w·h(site)²  +  kOverlapPenalty·ρ Σ min(0, h(vertex))²
//
// O is the objective of objective.h. h is the distance of a point from its pair's plane, less its
// half of the clearance, so the first sum closes each loaded site and the second keeps each vertex
// on its own side. w rises from 0 to 1 with the site's load. With h linearised, this is a linear
// least-squares problem with one-sided terms.
//
// Every term involves one body and at most one plane. So each body is a block that is factorised
// alone, and only the planes of an island of touching bodies are solved for together.
#include "solver/seating/shapes.h"

#include "core/groups.h"
#include "core/parallel.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

// Bodies that touch one another, and so share the unknowns of their planes.
typedef struct {
  struct Shapes* shapes;
  LIST(int) bodies;
  int plane_count;
  int solves;
} Island;

// A pair's plane as an unknown (a, b, c): heights gain a·x + b·y + c in the plane's own frame. A
// fixed plane has no unknown.
typedef struct {
  Pair* pair;  // NULL if it takes no part
  Mat3 frame;
  int unknown[2];  // its number among those of each side's body
} PlaneUnknown;

// A body's block of the problem: every term involves one body, and at most one plane.
typedef struct {
  Arena* arena;
  LIST(int) pairs;
  LIST(int) sites;
  LIST(int) shared;  // the numbers of its planes in the island, in the order of `pairs`
  Motion motion;
  Terms terms;
  Block block;
  Island* island;
  bool failed;
} BodyProblem;

typedef struct Shapes {
  Scene* scene;
  Sites sites;
  ShapeOptions options;
  BodyProblem* problems;  // per body
  PlaneUnknown* planes;   // per pair
  LIST(Island*) islands;
} Shapes;

static double clearance_of(const Shapes* s, const Pair* pair, int side, Vec3 p) {
  return (side ? 1 : -1) * height_above(pair->plane, p) -
         (pair->is_fixed ? 1 : 0.5) * s->scene->units.clearance;
}

// h for a point of one side's hull, linearised in the body's and the plane's unknowns.
static Row clearance_row(const Shapes* s, const PlaneUnknown* plane, int side, Anchor anchor,
                         double weight) {
  const Pair* pair = plane->pair;
  const Motion motion = s->problems[pair->body[side]].motion;
  const double sign = side ? 1 : -1;
  Vec3 p = anchor_position(anchor, motion.body->vertices);
  Spring move = {.weight = weight};
  spring_add_anchor(&move, motion, anchor, sign);
  Row row = row_along(&move, pair->plane.normal);
  row.value = clearance_of(s, pair, side, p);
  Vec3 local = mat_apply_transposed(plane->frame, sub(p, pair->origin));
  if (!pair->is_fixed) row_add(&row, plane->unknown[side], scale(vec3(local.x, local.y, 1), sign));
  return row;
}

// Limits ρ for a wide gap or a deep overlap that appears in a late round. At the full penalty, the
// step would crush whatever is in its way.
static double penalty_at(const Shapes* s, double gap) {
  return lesser(
      s->options.penalty,
      kLastPenalty * square(kStiffGap / greater(fabs(gap), kStiffGap * s->scene->units.clearance)));
}

static void add_overlap_terms(const Shapes* s, const PlaneUnknown* plane, int side,
                              BodyProblem* own) {
  const Pair* pair = plane->pair;
  const Body* body = own->motion.body;
  for (int v = body->first_vertex[pair->hull[side]]; v < body->first_vertex[pair->hull[side] + 1];
       v++) {
    double swing =
        pair->is_fixed ? INFINITY : kPlaneSwing * distance(body->vertices[v], pair->origin);
    if (clearance_of(s, pair, side, body->vertices[v]) > s->options.pair_range + swing) continue;
    PUSH(own->arena, own->terms.bounds,
         clearance_row(s, plane, side, anchor_at(v),
                       kOverlapPenalty * penalty_at(s, lesser(pair->gap, 0))));
  }
  // A weak prior keeps the plane in place. Each of the two bodies holds half of it.
  for (int k = 0; k < 3 && !pair->is_fixed; k++) {
    Row stay = {
        .weight = 0.5 / square(k < 2 ? kPlaneTurnSigma : kPlaneShiftSigma * s->scene->units.noise)};
    row_add(&stay, plane->unknown[side], unit_axis(k));
    PUSH(own->arena, own->terms.rows, stay);
  }
}

static void add_gap_term(const Shapes* s, const Site* site, int side, BodyProblem* own) {
  const double weight = lesser(1, site->load / kFullLoad) * penalty_at(s, site->gap);
  PUSH(own->arena, own->terms.rows,
       clearance_row(s, &s->planes[site->pair], side, site->anchor[side], weight));
}

// Selects the pairs that are loaded or near, and lists them and their loaded sites by body.
static void choose_planes(Shapes* s, Pairs pairs) {
  for (int i = 0; i < s->sites.count; i++) {
    const Site* site = &s->sites.items[i];
    Pair* pair = &pairs.items[site->pair];
    if (site->load <= kLeastLoad || !pair_can_move(s->scene, pair)) continue;
    s->planes[site->pair].pair = pair;
    for (int side = pair->is_fixed; side < 2; side++) {
      BodyProblem* own = &s->problems[pair->body[side]];
      PUSH(own->arena, own->sites, i);
    }
  }
  for (int p = 0; p < pairs.count; p++) {
    Pair* pair = &pairs.items[p];
    if (!s->planes[p].pair && (pair->gap > s->options.pair_range || !pair_can_move(s->scene, pair)))
      continue;
    s->planes[p] = (PlaneUnknown){.pair = pair, .frame = frame_around(pair->plane.normal)};
    for (int side = pair->is_fixed; side < 2; side++)
      PUSH(s->problems[pair->body[side]].arena, s->problems[pair->body[side]].pairs, p);
  }
}

static void form_islands(Arena* arena, Shapes* s, int pair_count) {
  int* groups = groups_create(arena, s->scene->body_count);
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->planes[p].pair;
    if (pair && !pair->is_fixed) groups_join(groups, pair->body[0], pair->body[1]);
  }
  for (int b = 0; b < s->scene->body_count; b++) {
    if (!is_movable(s->scene, b) && !s->problems[b].pairs.count) continue;
    if (group_of(groups, b) == b) {
      s->problems[b].island = COPY(arena, Island, &(Island){.shapes = s}, 1);
      PUSH(arena, s->islands, s->problems[b].island);
    }
    s->problems[b].island = s->problems[group_of(groups, b)].island;
    PUSH(arena, s->problems[b].island->bodies, b);
  }
  for (int p = 0; p < pair_count; p++) {
    const Pair* pair = s->planes[p].pair;
    if (!pair || pair->is_fixed) continue;
    const int number = s->problems[pair->body[1]].island->plane_count++;
    for (int side = 0; side < 2; side++)
      PUSH(s->problems[pair->body[side]].arena, s->problems[pair->body[side]].shared, number);
  }
}

// Marks the vertices that get unknowns: those that contacts will move, and their neighbours.
static const bool* loose_vertices(const Shapes* s, int b) {
  const Body* body = &s->scene->bodies[b];
  const BodyProblem* own = &s->problems[b];
  bool* loose = NEW(own->arena, bool, body->vertex_count);
  if (body->is_frozen) return loose;
  for (int i = 0; i < own->sites.count; i++) {
    const Site* site = &s->sites.items[own->sites.items[i]];
    loosen_anchor(loose, site->anchor[s->planes[site->pair].pair->body[1] == b]);
  }
  for (int i = 0; i < own->pairs.count; i++) {
    const Pair* pair = s->planes[own->pairs.items[i]].pair;
    const int side = pair->body[1] == b, *first = &body->first_vertex[pair->hull[side]];
    for (int v = first[0]; v < first[1]; v++)
      loose[v] |= clearance_of(s, pair, side, body->vertices[v]) < s->scene->units.clearance;
  }
  return motion_widen(own->arena, body, loose);
}

static void build_block(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Island* island = context;
  const Shapes* s = island->shapes;
  const int b = island->bodies.items[index];
  BodyProblem* own = &s->problems[b];
  int size = 0;
  own->motion = motion_create(own->arena, &s->scene->bodies[b], loose_vertices(s, b), &size);
  objective_pooled_terms(own->arena, own->motion, &s->scene->visibility, 1, &own->terms);
  for (int i = 0; i < own->pairs.count; i++) {
    PlaneUnknown* plane = &s->planes[own->pairs.items[i]];
    const int side = plane->pair->body[1] == b;
    if (!plane->pair->is_fixed) plane->unknown[side] = size++;
    add_overlap_terms(s, plane, side, own);
  }
  for (int i = 0; i < own->sites.count; i++) {
    const Site* site = &s->sites.items[own->sites.items[i]];
    add_gap_term(s, site, s->planes[site->pair].pair->body[1] == b, own);
  }
  own->block =
      (Block){&own->terms, size, own->shared.count, own->shared.items, NEW(own->arena, Vec3, size)};
}

static void move_plane(const Shapes* s, PlaneUnknown plane) {
  const Vec3 turn = s->problems[plane.pair->body[1]].block.x[plane.unknown[1]];
  plane.pair->plane = plane_through(add_scaled(plane.pair->origin, plane.frame.z, -turn.z),
                                    normalize(mat_apply(plane.frame, vec3(turn.x, turn.y, 1))));
}

static void move_body(void* context, int index, Arena* scratch) {
  (void)scratch;
  const Island* island = context;
  const Shapes* s = island->shapes;
  const int b = island->bodies.items[index];
  BodyProblem* own = &s->problems[b];
  for (int i = 0; i < own->pairs.count; i++) {
    const PlaneUnknown plane = s->planes[own->pairs.items[i]];
    if (!plane.pair->is_fixed && plane.pair->body[1] == b) move_plane(s, plane);
  }
  if (is_movable(s->scene, b)) {
    motion_apply(own->motion, own->block.x, &s->scene->bodies[b]);
    own->failed = !island->solves || !body_rebuild(&s->scene->bodies[b]);
  }
  arena_release(own->arena);
}

static void step_island(void* context, int index, Arena* scratch) {
  const Shapes* s = context;
  Island* island = s->islands.items[index];
  const int count = island->bodies.count;
  SolveLimits limits = s->options.limits;
  limits.threads = s->scene->options.threads;
  parallel_for(limits.threads, count, build_block, island);
  Block* blocks = NEW(scratch, Block, count);
  for (int i = 0; i < count; i++) blocks[i] = s->problems[island->bodies.items[i]].block;
  island->solves = least_squares(scratch, blocks, count, limits);
  parallel_for(limits.threads, count, move_body, island);
}

int shape_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ShapeOptions options) {
  const int count = scene->body_count, threads = scene->options.threads;
  Arena mark = *scratch;
  Shapes s = {scene,
              sites,
              options,
              NEW(scratch, BodyProblem, count),
              NEW(scratch, PlaneUnknown, pairs.count),
              {0}};
  for (int b = 0; b < count; b++) s.problems[b].arena = arena_child(scratch);
  // 1. Group the bodies into islands, which are independent problems.
  choose_planes(&s, pairs);
  form_islands(scratch, &s, pairs.count);
  // 2. Build, solve and apply the problem of each.
  parallel_for(threads, s.islands.count, step_island, &s);

  int solves = 1;
  bool failed = false;
  for (int i = 0; i < s.islands.count; i++) solves = imax(solves, s.islands.items[i]->solves);
  for (int b = 0; b < count; b++) failed |= s.problems[b].failed;
  arena_rewind(scratch, mark);
  return failed ? 0 : solves;
}
