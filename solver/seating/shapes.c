#include "solver/seating/shapes.h"

#include "core/parallel.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

enum { NO_UNKNOWN = -1 };

typedef struct {
  Scene* scene;
  Arena** arenas;  // per body
  Terms* terms;    // per body, then the contacts'
  int* first;      // each body's first unknown
  Vec3* step;
  bool* failed;    // per body
} Shapes;

// A pair's plane as an unknown (a, b, c): heights gain a·x + b·y + c in the plane's own frame.
typedef struct {
  const Pair* pair;
  Mat3 frame;
  int unknown;  // none for the support, which does not move
} Plate;

// How far a point of one side's hull stands clear of its place against the plane.
static Row clearance_row(const Shapes* s, Plate plate, int side, Anchor anchor, double weight) {
  const Pair* pair = plate.pair;
  const double sign = side ? 1 : -1;
  Vec3 p = anchor_position(anchor, s->scene->bodies[pair->body[side]].vertices);
  Row row = {.value = sign * height_above(pair->plane, p) - kClearance / 2, .weight = weight};
  row_add_anchor(&row, s->first[pair->body[side]], anchor, scale(pair->plane.normal, sign));
  Vec3 local = mat_apply_transposed(plate.frame, sub(p, pair->origin));
  if (plate.unknown != NO_UNKNOWN) row_add(&row, plate.unknown, scale(vec3(local.x, local.y, 1), sign));
  return row;
}

static void add_barriers(Arena* arena, const Shapes* s, Plate plate, ShapeOptions options, Terms* terms) {
  const Pair* pair = plate.pair;
  for (int side = pair->body[0] == SUPPORT_BODY; side < 2; side++) {
    const Body* body = &s->scene->bodies[pair->body[side]];
    for (int v = body->first_vertex[pair->hull[side]]; v < body->first_vertex[pair->hull[side] + 1]; v++) {
      Row row = clearance_row(s, plate, side, (Anchor){{v}, {1}, 1}, kOverlapPenalty * options.penalty);
      double swing = plate.unknown == NO_UNKNOWN ? INFINITY : kPlaneSwing * distance(body->vertices[v], pair->origin);
      if (row.value < options.watch + swing) PUSH(arena, terms->bounds, row);
    }
  }
  for (int k = 0; k < 3 && plate.unknown != NO_UNKNOWN; k++) {
    Row stay = {1, {plate.unknown}, {unit_axis(k)}, 0, 1 / square(k < 2 ? kPlaneTurnSpread : kPlaneShiftSpread)};
    PUSH(arena, terms->rows, stay);
  }
}

// Returns a plate for each pair; those that take no part have no `pair`.
static Plate* add_contacts(Arena* arena, const Shapes* s, Pairs pairs, Sites sites, ShapeOptions options, int* size) {
  Terms* terms = &s->terms[s->scene->body_count];
  Plate* plates = NEW(arena, Plate, pairs.count);
  bool* loaded = NEW(arena, bool, pairs.count);
  for (int i = 0; i < sites.count; i++) loaded[sites.items[i].pair] |= sites.items[i].load > kLeastLoad;
  for (int p = 0; p < pairs.count; p++) {
    const Pair* pair = &pairs.items[p];
    if (!loaded[p] && pair->gap > options.watch) continue;
    plates[p] = (Plate){pair, frame_around(pair->plane.normal), pair->body[0] == SUPPORT_BODY ? NO_UNKNOWN : (*size)++};
    add_barriers(arena, s, plates[p], options, terms);
  }
  for (int i = 0; i < sites.count; i++) {
    const Site* site = &sites.items[i];
    double glue = lesser(1, site->load / kFullLoad) * options.penalty;
    for (int side = 0; side < 2 && site->load > kLeastLoad; side++) {
      if (site->anchor[side].count) PUSH(arena, terms->rows, clearance_row(s, plates[site->pair], side, site->anchor[side], glue));
    }
  }
  return plates;
}

static void match_body(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  objective_terms(s->arenas[b], &s->scene->bodies[b], &s->scene->sight, s->first[b], 1, &s->terms[b]);
}

static void move_body(void* context, int b, Arena* scratch) {
  (void)scratch;
  const Shapes* s = context;
  objective_step(&s->scene->bodies[b], s->step + s->first[b]);
  s->failed[b] = !body_rebuild(&s->scene->bodies[b]);
}

int shape_step(Arena* scratch, Scene* scene, Pairs pairs, Sites sites, ShapeOptions options) {
  const int count = scene->body_count;
  Arena mark = *scratch;
  Shapes s = {scene, NEW(scratch, Arena*, count), NEW(scratch, Terms, count + 1), NEW(scratch, int, count), NULL, NEW(scratch, bool, count)};
  int size = 0;
  for (int b = 0; b < count; b++) {
    s.arenas[b] = arena_child(scratch);
    s.first[b] = size;
    size += body_unknowns(&scene->bodies[b]);
  }
  parallel_for(scene->options.threads, count, match_body, &s);
  const Plate* plates = add_contacts(scratch, &s, pairs, sites, options, &size);
  s.step = NEW(scratch, Vec3, size);
  int solves = least_squares(scratch, s.terms, count + 1, size, options.max_solves, s.step);
  if (solves) parallel_for(scene->options.threads, count, move_body, &s);
  for (int b = 0; b < count; b++) {
    if (s.failed[b]) solves = 0;
  }
  for (int p = 0; p < pairs.count; p++) {
    if (!plates[p].pair || plates[p].unknown == NO_UNKNOWN) continue;
    Vec3 turn = s.step[plates[p].unknown];
    Vec3 point = add_scaled(pairs.items[p].origin, plates[p].frame.z, -turn.z);
    pairs.items[p].plane = plane_through(point, normalize(mat_apply(plates[p].frame, vec3(turn.x, turn.y, 1))));
  }
  arena_rewind(scratch, mark);
  return solves;
}

bool fit_body(Arena* scratch, Body* body, const Sight* sight) {
  static const double kStiffness[] = {30, 5, 1, 1};
  bool sound = true;
  for (size_t i = 0; i < sizeof kStiffness / sizeof *kStiffness && sound; i++) {
    Arena mark = *scratch;
    Terms terms = {0};
    Vec3* step = NEW(scratch, Vec3, body_unknowns(body));
    objective_terms(scratch, body, sight, 0, kStiffness[i], &terms);
    sound = least_squares(scratch, &terms, 1, body_unknowns(body), 1, step) > 0;
    objective_step(body, step);
    sound = sound && body_rebuild(body);
    arena_rewind(scratch, mark);
  }
  return sound;
}
