#include "bodies.h"
#include "geometry/random.h"
#include "solver/objective/objective.h"
#include "solver/seating/shapes.h"
#include "solver/start/warp.h"

static const double kStep = 1e-7;

static void test_the_warp(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  Hull ball = random_hull(arena, &random, vec3(1, 2, 3), 0.1, 100);
  Warp warp = warp_create(ball.vertices, ball.vertex_count);
  double change[WARP_BENT], heights[WARP_BUMPS], row[WARP_BENT];
  for (int i = 0; i < WARP_BENT; i++)
    change[i] = random_normal(&random) * (i < WARP_AFFINE ? 0.1 : 0.005);
  warp_step(&warp, change, WARP_BENT);
  const Vec3 p = ball.vertices[7], direction = random_direction(&random);
  warp_bumps(&warp, p, heights);
  warp_derivatives(&warp, p, warp_apply(&warp, p), heights, direction, row);
  for (int i = 0; i < WARP_BENT; i++) {
    double step[WARP_BENT] = {0};
    step[i] = kStep;
    Warp moved = warp;
    warp_step(&moved, step, WARP_BENT);
    assert_near(dot(direction, sub(warp_apply(&moved, p), warp_apply(&warp, p))) / kStep, row[i],
                1e-6);
  }
}

static void test_the_normals_of_a_warp(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {5};
  Hull ball = random_hull(arena, &random, vec3(1, 2, 3), 0.1, 100);
  Warp warp = warp_create(ball.vertices, ball.vertex_count);
  double change[WARP_BENT];
  for (int i = 0; i < WARP_BENT; i++) change[i] = random_normal(&random) * 0.02;
  warp_step(&warp, change, WARP_BENT);
  const Mat3 frame = frame_around(random_direction(&random));
  Vec3 p = ball.vertices[3], image = p, normal = frame.z;
  warp_points(&warp, &image, &normal, 1);
  assert_vec_near(normal,
                  normalize(cross(sub(warp_apply(&warp, add_scaled(p, frame.x, kStep)), image),
                                  sub(warp_apply(&warp, add_scaled(p, frame.y, kStep)), image))),
                  1e-5);
}

// Two overlapping rounded hulls, a little away from their prior, with points near them.
static Body* perturbed_body(Arena* arena, Scene* scene, Random* random) {
  enum { POINTS = 40 };
  Hull hulls[2] = {random_hull(arena, random, vec3(0, 0, 0), 0.05, 30),
                   random_hull(arena, random, vec3(0.06, 0, 0), 0.05, 30)};
  scene_add(arena, scene, hulls, 2);
  Body* body = &scene->bodies[0];
  body->points = (SeenPoints){NEW(arena, SeenPoint, POINTS), POINTS, kUnits.noise};
  body->prior_samples = NEW(arena, Vec3, POINTS);
  body->prior_normals = NEW(arena, Vec3, POINTS);
  body->prior_count = POINTS;
  for (int f = 0; f < POINTS; f++) {
    Vec3 normal = hulls[0].planes[f].normal,
         p = triangle_point(hulls[0].vertices, hulls[0].faces[f], vec3(0.3, 0.3, 0.4));
    body->points.items[f] = (SeenPoint){add_scaled(p, normal, 0.002), normal, normal};
    body->prior_samples[f] = sub(p, body->center);
    body->prior_normals[f] = normal;
  }
  for (int i = 0; i < body->vertex_count; i++)
    body->vertices[i] = add_scaled(body->vertices[i], random_direction(random), 3e-4);
  body->map.linear = mat_add(body->map.linear, outer(vec3(0.01, 0, 0.004), vec3(0.2, 1, 0)));
  assert_true(body_rebuild(body));
  return body;
}

// Each term, matched anew after a small step, has changed as its slopes said.
static void check_objective(Arena* arena, bool all_loose) {
  Random random = {2};
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Body* body = perturbed_body(arena, &scene, &random);
  bool* loose = NEW(arena, bool, body->vertex_count);
  for (int i = 0; i < body->vertex_count; i++) loose[i] = all_loose || i % 3 == 0;
  int size = 0;
  Motion motion = motion_create(arena, body, loose, &size);
  Vec3* step = NEW(arena, Vec3, size);
  for (int i = 0; i < size; i++) step[i] = scale(random_direction(&random), kStep / 100);
  Terms before = {0}, after = {0};
  objective_terms(arena, motion, &scene.visibility, 1, &before);
  motion_apply(motion, step, body);
  assert_true(body_rebuild(body));
  objective_terms(arena, motion, &scene.visibility, 1, &after);

  assert_true(before.rows.count > 40 && before.springs.count > 60);
  assert_int_equal(after.rows.count, before.rows.count);
  for (int i = 0; i < before.rows.count; i++) {
    const Row* row = &before.rows.items[i];
    double value = row->value;
    for (int k = 0; k < row->count; k++) value += dot(row->slope[k], step[row->unknown[k]]);
    assert_near(after.rows.items[i].value, value, kStep * 1e-5);
  }
  for (int i = 0; i < before.springs.count; i++) {
    const Spring* spring = &before.springs.items[i];
    Vec3 value = spring->value;
    for (int k = 0; k < spring->count; k++)
      value = add_scaled(value, step[spring->unknown[k]], spring->factor[k]);
    assert_vec_near(after.springs.items[i].value, value, kStep * 1e-5);
  }
}

static void test_pooled_terms_differ_by_a_constant(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {6};
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  int size = 0;
  Body* body = perturbed_body(arena, &scene, &random);
  body->points = (SeenPoints){NEW(arena, SeenPoint, 200), 200, kUnits.noise};
  for (int i = 0; i < body->points.count; i++) {
    const Hull* hull = body->hulls;
    const Vec3 normal = hull->planes[i % 20].normal,
               p = triangle_point(hull->vertices, hull->faces[i % 20], triangle_sample(i));
    body->points.items[i] =
        (SeenPoint){add_scaled(p, normal, 1e-3 * random_normal(&random)), normal, normal};
  }
  const Motion motion = motion_create(arena, body, NULL, &size);
  Terms plain = {0}, pooled = {0};
  objective_terms(arena, motion, &scene.visibility, 1, &plain);
  objective_pooled_terms(arena, motion, &scene.visibility, 1, &pooled);
  assert_true(pooled.rows.count < plain.rows.count);
  Vec3* x = NEW(arena, Vec3, size);
  const double constant = terms_cost(&plain, x) - terms_cost(&pooled, x);
  for (int i = 0; i < size; i++) x[i] = scale(random_direction(&random), 1e-3);
  assert_near(terms_cost(&plain, x) - terms_cost(&pooled, x), constant, 1e-6);
}

static void test_the_objective(void** state) {
  check_objective(((Sandbox*)*state)->arena, true);
}

static void test_the_objective_with_carried_vertices(void** state) {
  check_objective(((Sandbox*)*state)->arena, false);
}

// With right slopes, Newton's method ends a small overlap of tilted boxes in one step.
static void test_the_contact_terms(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull lower = box_at(arena, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0.2)),
       box = box_hull(arena, vec3(0.2, 0.05, 0.02));
  Hull upper = hull_transform(
      arena, &box, (Affine){rotation_from_vector(vec3(0.004, 0.003, 0.5)), {0.01, 0, 0.2598}});
  scene_add(arena, &scene, &lower, 1);
  scene_add(arena, &scene, &upper, 1);
  const double reach[3] = {0.01, 0.01};
  Pairs pairs = pairs_find(arena, &scene, reach, (Pairs){0});
  assert_true(pairs.count == 1 && pairs.items[0].gap < -2e-4);
  assert_true(
      shape_step(arena, &scene, pairs, (Sites){0}, (ShapeOptions){1e12, 0.01, {30, 1e-9, 1}}) > 0);
  pairs = pairs_find(arena, &scene, reach, pairs);
  assert_near(pairs.items[0].gap, 0.12e-3, 5e-6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_warp),
      SANDBOXED(test_the_normals_of_a_warp),
      SANDBOXED(test_pooled_terms_differ_by_a_constant),
      SANDBOXED(test_the_objective),
      SANDBOXED(test_the_objective_with_carried_vertices),
      SANDBOXED(test_the_contact_terms),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
