#include "solver/objective/objective.h"

#include "geometry/union.h"
#include "solver/tuning.h"

typedef struct {
  Arena* arena;
  const Body* body;
  int first, map;  // the first unknown of the vertices, and of the map
  Terms* terms;
} Builder;

static double cauchy_weight(double residual, double spread) { return 1 / (square(spread) + square(residual)); }

void row_add_anchor(Row* row, int first, Anchor anchor, Vec3 direction) {
  for (int k = 0; k < anchor.count; k++) row_add(row, first + anchor.vertex[k], scale(direction, anchor.weight[k]));
}

// Term I: each vertex stays near its mapped place in the prior, and neighbours move alike.
static void add_vertex_priors(Builder* b, double stiffness) {
  const Body* body = b->body;
  for (int i = 0; i < body->vertex_count; i++) {
    Spring spring = {.value = sub(body->vertices[i], transform(body->map, body->rest[i])), .weight = stiffness / square(kVertexSpread)};
    spring_add(&spring, b->first + i, 1);
    spring_add(&spring, b->map, -1);
    for (int k = 0; k < 3; k++) spring_add(&spring, b->map + 1 + k, -component(body->rest[i], k));
    PUSH(b->arena, b->terms->springs, spring);
  }
  for (int i = 0; i < body->links.count; i++) {
    const Link* link = &body->links.items[i];
    Vec3 rest = sub(body->rest[link->vertex], anchor_position(link->to, body->rest));
    Vec3 now = sub(body->vertices[link->vertex], anchor_position(link->to, body->vertices));
    Spring spring = {.value = sub(now, mat_apply(body->map.linear, rest)), .weight = stiffness / square(link->spread)};
    spring_add(&spring, b->first + link->vertex, 1);
    for (int k = 0; k < link->to.count; k++) spring_add(&spring, b->first + link->to.vertex[k], -link->to.weight[k]);
    for (int k = 0; k < 3; k++) spring_add(&spring, b->map + 1 + k, -component(rest, k));
    PUSH(b->arena, b->terms->springs, spring);
  }
}

// The map stays near the registration's: it turns more freely than it stretches.
static void add_map_prior(Builder* b) {
  const Affine map = b->body->map;
  Spring shift = {1, {b->map}, {1}, sub(map.offset, b->body->center), 1 / square(kShiftSpread)};
  PUSH(b->arena, b->terms->springs, shift);
  for (int i = 0; i < 3; i++) {
    Spring turn = {1, {b->map + 1 + i}, {1}, sub(column(map.linear, i), unit_axis(i)), 1 / square(kTurnSpread)};
    PUSH(b->arena, b->terms->springs, turn);
    for (int j = i; j < 3; j++) {
      Vec3 p = column(map.linear, i), q = column(map.linear, j);
      Row strain = {.value = (dot(p, q) - (i == j)) / 2, .weight = (i == j ? 1 : 2) / square(kMapStrainSpread)};
      row_add(&strain, b->map + 1 + i, scale(q, i == j ? 1 : 0.5));
      if (i != j) row_add(&strain, b->map + 1 + j, scale(p, 0.5));
      PUSH(b->arena, b->terms->rows, strain);
    }
  }
}

// Term II: each observed point to the nearest face that looks at its camera.
static void add_observed_points(Builder* b) {
  const Body* body = b->body;
  for (int i = 0; i < body->points.count; i++) {
    const SeenPoint* seen = &body->points.items[i];
    Facing filters[2] = {{seen->toward, kLeastFacing}, {seen->normal, 0}};
    SurfacePoint found;
    if (!union_nearest(body->hulls, body->hull_count, seen->position, filters, 2, kMatchSpreads * kNoise, &found)) continue;
    const Hull* hull = &body->hulls[found.hull];
    Row row = {.value = found.distance, .weight = kPointEvidence * cauchy_weight(found.distance, kNoise)};
    Vec3 direction = found.distance > 1e-7 ? normalize(sub(found.point, seen->position)) : hull->planes[found.face].normal;
    row_add_anchor(&row, b->first, anchor_on_face(hull, found.face, found.weights), direction);
    PUSH(b->arena, b->terms->rows, row);
  }
}

// Term III: each sample of the mapped prior to the outer surface.
static void add_prior_samples(Builder* b) {
  const Body* body = b->body;
  for (int i = 0; i < body->prior_count; i++) {
    Vec3 rest = body->prior_samples[i], p = transform(body->map, rest);
    Facing alike = {mat_apply(body->map.linear, body->prior_normals[i]), 0.5};
    SurfacePoint found;
    if (!union_nearest(body->hulls, body->hull_count, p, &alike, 1, 2 * kVertexSpread, &found)) continue;
    const Hull* hull = &body->hulls[found.hull];
    Vec3 normal = hull->planes[found.face].normal;
    Row row = {.value = dot(normal, sub(found.point, p)), .weight = cauchy_weight(found.distance, kVertexSpread)};
    row_add_anchor(&row, b->first, anchor_on_face(hull, found.face, found.weights), normal);
    row_add(&row, b->map, neg(normal));
    for (int k = 0; k < 3; k++) row_add(&row, b->map + 1 + k, scale(normal, -component(rest, k)));
    PUSH(b->arena, b->terms->rows, row);
  }
}

static void add_escape(Builder* b, const Sight* sight, Anchor anchor) {
  Vec3 move;
  if (!sight_escape(sight, anchor_position(anchor, b->body->vertices), &move)) return;
  Row row = {.value = -norm(move), .weight = kEscapeEvidence * cauchy_weight(norm(move), kNoise)};
  row_add_anchor(&row, b->first, anchor, normalize(move));
  PUSH(b->arena, b->terms->rows, row);
}

// Free space: vertices, and points along the edges, leave what a camera saw empty.
static void add_free_space(Builder* b, const Sight* sight) {
  for (const Hull* hull = b->body->hulls; hull < b->body->hulls + b->body->hull_count; hull++) {
    for (int i = 0; i < hull->vertex_count; i++) add_escape(b, sight, (Anchor){{hull->sources[i]}, {1}, 1});
    for (int corner = 0; corner < 3 * hull->face_count; corner++) {
      int from = hull->faces[corner / 3].v[corner % 3], to = hull->faces[corner / 3].v[(corner + 1) % 3];
      int pieces = from < to ? (int)lesser(8, distance(hull->vertices[from], hull->vertices[to]) / kEdgeStep) : 0;
      for (int k = 1; k < pieces; k++) {
        double t = (double)k / pieces;
        add_escape(b, sight, (Anchor){{hull->sources[from], hull->sources[to]}, {1 - t, t}, 2});
      }
    }
  }
}

void objective_terms(Arena* arena, const Body* body, const Sight* sight, int first, double stiffness, Terms* terms) {
  Builder builder = {arena, body, first, first + body->vertex_count, terms};
  add_vertex_priors(&builder, stiffness);
  add_map_prior(&builder);
  add_observed_points(&builder);
  add_prior_samples(&builder);
  add_free_space(&builder, sight);
}

void objective_step(Body* body, const Vec3* step) {
  for (int i = 0; i < body->vertex_count; i++) body->vertices[i] = add(body->vertices[i], step[i]);
  const Vec3* map = step + body->vertex_count;
  body->map.offset = add(body->map.offset, map[0]);
  body->map.linear = mat_add(body->map.linear, (Mat3){map[1], map[2], map[3]});
}
