#include "solver/objective/objective.h"

#include "geometry/face_table.h"
#include "solver/linear/least_squares.h"
#include "solver/objective/face_pools.h"
#include "solver/primitives.h"
#include "solver/tuning.h"

typedef struct {
  Arena* arena;
  const Body* body;
  Motion motion;
  double coarseness;
  Terms* terms;
  Units units;
  FaceTable* faces;
  FacePool** pools;  // may be NULL
} Builder;

static double cauchy_weight(double residual, double sigma) {
  return 1 / (square(sigma) + square(residual));
}

// A spring on an anchor, whose present offset from its target is `value`.
static Spring pull(const Builder* b, Anchor anchor, Vec3 value, double weight) {
  Spring spring = {.value = value, .weight = weight};
  spring_add_anchor(&spring, b->motion, anchor, 1);
  return spring;
}

static bool is_carried(const Builder* b, Anchor anchor) {
  bool carried = true;
  for (int k = 0; k < anchor.count; k++) carried &= b->motion.slots[anchor.vertex[k]] == CARRIED;
  return carried;
}

// Term I: each vertex stays near its mapped place in the prior, and neighbours move alike. Those of
// a primitive stay in that place.
static void add_vertex_priors(Builder* b) {
  const Body* body = b->body;
  for (int i = 0, h = 0; i < body->vertex_count; i++) {
    h += i == body->first_vertex[h + 1];
    if (is_carried(b, anchor_at(i))) continue;
    const double stiffness = body->origins[h].primitive ? kExactStiffness : body->stiffness;
    Spring spring =
        pull(b, anchor_at(i), sub(body->vertices[i], transform(body->map, body->rest[i])),
             (1 + stiffness) / square(kVertexSigma * b->units.detail));
    spring_add_map(&spring, b->motion, -1, neg(body->rest[i]));
    PUSH(b->arena, b->terms->springs, spring);
  }
  for (int i = 0; i < body->links.count; i++) {
    const Link* link = &body->links.items[i];
    if (is_carried(b, anchor_at(link->vertex)) && is_carried(b, link->to)) continue;
    Vec3 rest = sub(body->rest[link->vertex], anchor_position(link->to, body->rest));
    Vec3 now = sub(body->vertices[link->vertex], anchor_position(link->to, body->vertices));
    Spring spring = pull(b, anchor_at(link->vertex), sub(now, mat_apply(body->map.linear, rest)),
                         b->coarseness / square(link->sigma));
    spring_add_anchor(&spring, b->motion, link->to, -1);
    spring_add_map(&spring, b->motion, 0, neg(rest));
    PUSH(b->arena, b->terms->springs, spring);
  }
}

// The map stays near the registration's: it turns more freely than it stretches.
static void add_map_prior(Builder* b) {
  const Affine map = b->body->map;
  const int first = b->motion.map;
  Spring shift = {
      1, {first}, {1}, sub(map.offset, b->body->center), 1 / square(kShiftSigma * b->units.noise)};
  PUSH(b->arena, b->terms->springs, shift);
  for (int i = 0; i < 3; i++) {
    Spring turn = {
        1, {first + 1 + i}, {1}, sub(column(map.linear, i), unit_axis(i)), 1 / square(kTurnSigma)};
    PUSH(b->arena, b->terms->springs, turn);
    for (int j = i; j < 3; j++) {
      Vec3 p = column(map.linear, i), q = column(map.linear, j);
      Row strain = {.value = (dot(p, q) - (i == j)) / 2,
                    .weight = i == j ? 1 / square(b->body->strain)
                                     : 2 / square(lesser(b->body->strain, kMapStrainSigma))};
      row_add(&strain, first + 1 + i, scale(q, i == j ? 1 : 0.5));
      if (i != j) row_add(&strain, first + 1 + j, scale(p, 0.5));
      PUSH(b->arena, b->terms->rows, strain);
    }
  }
}

// Term II: each observed point to the nearest face that looks at its camera.
static void add_observed_points(Builder* b) {
  const Body* body = b->body;
  const double sigma = b->units.noise * b->coarseness;
  const double wanted =
                   (kLeastMatchedPoints + kMatchesPerVertex * body->vertex_count) / b->coarseness,
               stride = b->pools ? greater(1, body->points.count / wanted) : 1;
  for (int k = 0; k * stride < body->points.count; k++) {
    const int i = (int)(k * stride);
    const SeenPoint* seen = &body->points.items[i];
    Facing filters[2] = {{seen->toward, kLeastFacing}, {seen->normal, 0}};
    SurfacePoint found;
    if (!face_table_nearest(b->faces, seen->position, filters, 2, kMatchSigmas * sigma, &found))
      continue;
    const Hull* hull = &body->hulls[found.hull];
    Vec3 off = sub(found.point, seen->position);
    double weight =
        stride * kPointWeight * square(b->coarseness) * cauchy_weight(found.distance, sigma);
    if (b->pools && lesser(found.weights.x, lesser(found.weights.y, found.weights.z)) > 0) {
      face_pools_add(b->pools, &found, dot(off, hull->planes[found.face].normal), weight);
      continue;
    }
    Spring spring = pull(b, anchor_on_face(hull, found.face, found.weights), off, weight);
    PUSH(b->arena, b->terms->rows,
         row_along(&spring,
                   found.distance > 1e-7 ? normalize(off) : hull->planes[found.face].normal));
    b->terms->rows.items[b->terms->rows.count - 1].match = 1 + i;
  }
  if (b->pools) face_pools_terms(b->arena, b->pools, b->motion, b->terms);
}

// A point of the outline that has no depth is taken to be where its ray passes nearest a vertex.
static SeenPoint placed_on_ray(const Body* body, SeenPoint seen) {
  if (norm2(seen.normal) > 0) return seen;
  const Vec3 eye = seen.position;
  double least = INFINITY;
  for (int i = 0; i < body->vertex_count; i++) {
    const Vec3 off = reject(sub(body->vertices[i], eye), seen.toward);
    if (norm2(off) >= least) continue;
    least = norm2(off);
    seen.position = sub(body->vertices[i], off);
  }
  return seen;
}

// Also term II: the shape reaches out, across the line of sight, to each ray on its outline.
static void add_outline(Builder* b) {
  const Body* body = b->body;
  const double sigma = 2 * b->units.noise * b->coarseness, reach = kMatchSigmas * sigma;
  for (int i = 0; i < body->outline.count; i++) {
    const SeenPoint placed = placed_on_ray(body, body->outline.items[i]), *seen = &placed;
    SurfacePoint found;
    if (face_table_meets_line(b->faces, seen->position, seen->toward, reach) ||
        !face_table_nearest(b->faces, seen->position, NULL, 0, reach, &found))
      continue;
    Vec3 off = reject(sub(found.point, seen->position), seen->toward);
    double weight =
        kOutlineWeight * square(sigma / b->units.noise) * cauchy_weight(found.distance, sigma);
    Spring spring =
        pull(b, anchor_on_face(&body->hulls[found.hull], found.face, found.weights), off, weight);
    PUSH(b->arena, b->terms->rows, row_along(&spring, normalize(off)));
  }
}

// Term III: each sample of the mapped prior to the outer surface.
static void add_prior_samples(Builder* b) {
  const Body* body = b->body;
  bool has_unknowns = false;
  for (int i = 0; i < body->vertex_count; i++) has_unknowns |= b->motion.slots[i] != CARRIED;
  for (int i = 0; i < body->prior_count && has_unknowns; i++) {
    Vec3 rest = body->prior_samples[i], p = transform(body->map, rest);
    Facing alike = {mat_apply(body->map.linear, body->prior_normals[i]), 0.5};
    SurfacePoint found;
    if (!face_table_nearest(b->faces, p, &alike, 1, 2 * kVertexSigma * b->units.detail, &found))
      continue;
    const Hull* hull = &body->hulls[found.hull];
    Anchor anchor = anchor_on_face(hull, found.face, found.weights);
    if (is_carried(b, anchor)) continue;
    Spring spring = pull(b, anchor, sub(found.point, p),
                         cauchy_weight(found.distance, kVertexSigma * b->units.detail));
    spring_add_map(&spring, b->motion, -1, neg(rest));
    PUSH(b->arena, b->terms->rows, row_along(&spring, hull->planes[found.face].normal));
    b->terms->rows.items[b->terms->rows.count - 1].match = 1 + body->points.count + i;
  }
}

// Pulls a point out of empty space. That evidence is seldom an outlier, so the loss is linear far
// out. A point that `probe` would move into it gets a bound, or the prior would pull it back in the
// next step.
static void add_exit(Builder* b, const Visibility* visibility, Anchor anchor, Vec3 probe) {
  const Vec3 p = anchor_position(anchor, b->body->vertices);
  const double weight = kFreeSpaceWeight / square(b->units.noise);
  Vec3 move;
  if (free_space_exit(visibility, p, &move)) {
    Spring spring =
        pull(b, anchor, neg(move), weight / (1 + norm(move) / (kFarExit * b->units.noise)));
    PUSH(b->arena, b->terms->rows, row_along(&spring, normalize(move)));
  } else if (free_space_exit(visibility, add(p, probe), &move)) {
    Spring spring = pull(b, anchor, neg(add(probe, move)), weight);
    Row bound = row_along(&spring, normalize(move));
    bound.value = greater(bound.value, 0);
    PUSH(b->arena, b->terms->bounds, bound);
  }
}

// Free space: vertices, and points along the edges, leave what a camera saw empty.
static void add_free_space(Builder* b, const Visibility* visibility, const Hull* hull) {
  Vec3* outward = NEW(b->arena, Vec3, hull->vertex_count);
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    Vec3* sum = &outward[hull->faces[corner / 3].v[corner % 3]];
    *sum = add(*sum, hull->planes[corner / 3].normal);
  }
  for (int i = 0; i < hull->vertex_count; i++) {
    outward[i] = normalize(outward[i]);
    add_exit(b, visibility, anchor_at(hull->sources[i]),
             scale(outward[i], kExitProbe * b->units.noise));
  }
  for (int corner = 0; corner < 3 * hull->face_count; corner++) {
    const int from = hull->faces[corner / 3].v[corner % 3],
              to = hull->faces[corner / 3].v[(corner + 1) % 3];
    if (from > to) continue;
    const int pieces = (int)lesser(
        16, distance(hull->vertices[from], hull->vertices[to]) / (kEdgeStep * b->units.noise));
    for (int k = 1; k < pieces; k++) {
      const double t = (double)k / pieces;
      add_exit(
          b, visibility, (Anchor){{hull->sources[from], hull->sources[to]}, {1 - t, t}, 2},
          scale(normalize(lerp(outward[from], outward[to], t)), kEdgeExitProbe * b->units.noise));
    }
  }
}

// A frozen body's only terms hold each of its unknowns at zero.
static void pin_unknowns(Builder* b) {
  for (int i = -4; i < b->body->vertex_count; i++) {
    const int unknown = i < 0 ? b->motion.map + 4 + i : b->motion.slots[i];
    if (unknown != CARRIED)
      PUSH(b->arena, b->terms->springs, (Spring){1, {unknown}, {1}, {0, 0, 0}, kFrozenWeight});
  }
}

static void add_terms(Arena* arena, Motion motion, const Visibility* visibility, double coarseness,
                      bool is_pooled, Terms* terms) {
  const Body* body = motion.body;
  Builder builder = {arena, body, motion, coarseness, terms, .units = body->units};
  if (body->is_frozen) {
    pin_unknowns(&builder);
    return;
  }
  Arena* scratch = arena_child(arena);
  builder.faces = face_table_create(scratch, body->hulls, body->hull_count);
  if (is_pooled) builder.pools = face_pools_create(scratch, body);
  add_vertex_priors(&builder);
  add_map_prior(&builder);
  primitive_terms(arena, motion, terms);
  add_observed_points(&builder);
  add_outline(&builder);
  add_prior_samples(&builder);
  for (int h = 0; h < body->hull_count; h++) add_free_space(&builder, visibility, &body->hulls[h]);
  arena_release(scratch);
}

void objective_terms(Arena* arena, Motion motion, const Visibility* visibility, double coarseness,
                     Terms* terms) {
  add_terms(arena, motion, visibility, coarseness, false, terms);
}

void objective_pooled_terms(Arena* arena, Motion motion, const Visibility* visibility,
                            double coarseness, Terms* terms) {
  add_terms(arena, motion, visibility, coarseness, true, terms);
}

bool objective_minimize(Arena* scratch, Body* body, const Visibility* visibility) {
  // The vertices of an exact shape follow its map, so they need no unknowns.
  const bool* loose =
      body->stiffness >= kExactStiffness ? NEW(scratch, bool, body->vertex_count) : NULL;
  bool sound = true;
  for (int i = 0; i < kFitSteps && sound; i++) {
    Arena mark = *scratch;
    Terms terms = {0};
    int size = 0;
    Motion motion = motion_create(scratch, body, loose, &size);
    Vec3* step = NEW(scratch, Vec3, size);
    objective_pooled_terms(scratch, motion, visibility, greater(1, kFirstCoarseness - i), &terms);
    sound = least_squares(scratch, &(Block){.terms = &terms, .size = size, .x = step}, 1,
                          (SolveLimits){i + 2 < kFitSteps ? kCoarseSolves : kFitSolves,
                                        kFirstTolerance * body->units.noise, 1}) > 0;
    motion_apply(motion, step, body);
    sound = sound && body_rebuild(body);
    arena_rewind(scratch, mark);
  }
  return sound;
}
