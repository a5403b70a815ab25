// Several pieces of scenery, met on their faces and on their edges.
#include "bodies.h"
#include "solver/alm/sparcs.h"
#include "solver/result.h"
#include "solver/seating/seating.h"
#include "solver/start/obstacles.h"

enum { PLANK, FLOOR, STEP };

// A plank at 30°, with one end 3 mm above the floor, that sinks 1 mm into the edge of a step.
static Scene plank_on_a_step(Arena* arena) {
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.9);
  const Mat3 turn = rotation_from_vector(vec3(0, -radians(30), 0));
  const Affine pose = {turn, {0, 0, 3e-3}};
  Hull own = box_at(arena, vec3(0.2, 0.06, 0.03), vec3(0.1, 0, 0.015)),
       plank = hull_transform(arena, &own, pose);
  scene_add(arena, &scene, &plank, 1);
  const Vec3 edge = transform(pose, vec3(0.16, 0, 1e-3));
  Hull block = hull_of_box(arena, (Box){{0, -0.2, -edge.z}, {0.2, 0.2, 0}});
  start_scenery(arena, &(Scenery){"step", 0.9, {mat_identity(), edge}, &block, 1, .is_slab = false},
                &scene);
  return scene;
}

static void assert_both_carry_it(const Scene* scene, const Seating* seating, Box step) {
  double lift[3] = {0};
  for (const Site* site = seating->sites.items; site < seating->sites.items + seating->sites.count;
       site++) {
    const Pair* pair = &seating->pairs.items[site->pair];
    assert_true(pair->body[1] == PLANK && pair->is_fixed == (pair->body[0] == FLOOR));
    assert_true(site->gap > 0 && site->gap < 0.27e-3);
    lift[pair->body[0]] += site->force / (9.81 * body_mass(&scene->bodies[PLANK]).mass);
  }
  assert_true(seating->residuals[PLANK] < 0.004);
  assert_true(lift[FLOOR] > 0.3 && lift[STEP] > 0.3);
  assert_vec_near(scene->bodies[STEP].box.low, step.low, 0);
  assert_vec_near(scene->bodies[STEP].box.high, step.high, 0);
  assert_near(body_mass(&scene->bodies[PLANK]).mass, 0.18, 0.018);
}

static void test_seating_leans_a_plank_on_the_edge_of_a_step(void** state) {
  Sandbox* box = *state;
  Scene scene = plank_on_a_step(box->arena);
  const Box step = scene.bodies[STEP].box;
  Seating seating = seating_create(box->arena, scene.body_count);
  assert_succeeds(box, seat(arena_child(box->arena), &scene, &seating, false, &box->error));
  assert_both_carry_it(&scene, &seating, step);
}

static void test_sparcs_does_the_same(void** state) {
  Sandbox* box = *state;
  Scene scene = plank_on_a_step(box->arena);
  const Box step = scene.bodies[STEP].box;
  Sparcs result = sparcs_create(box->arena, scene.body_count);
  assert_succeeds(box, sparcs_run(arena_child(box->arena), &scene, &result, &box->error));
  assert_true(result.residuals[PLANK] < 1e-4);
  Seating seating = seating_create(box->arena, scene.body_count);
  seating_read_contacts(box->arena, &scene, &seating);
  assert_both_carry_it(&scene, &seating, step);
}

static void test_a_slab_is_solid_behind_the_face_that_an_object_is_seen_before(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = plank_on_a_step(arena);
  Hull board = hull_of_box(arena, (Box){{-0.3, -0.3, 0.2}, {0.3, 0.3, 0.21}});
  scene.scenery = (Hulls){&board, 1, 0};
  for (int side = -1; side <= 1; side += 2) {
    SeenPoint points[2] = {{.position = {0, 0, 0.205 + side * 0.02}},
                           {.position = {0.1, 0, 0.205 + side * 0.06}}};
    scene.bodies[PLANK].points = (SeenPoints){points, 2, 1.5e-3};
    const Hulls solid = obstacles_for(arena, &scene, PLANK);
    Vec3 way_out;
    assert_near(union_height(solid.items, 1, vec3(0, 0, 0.205 - side * 0.04), &way_out), -0.045,
                1e-9);
    assert_vec_near(way_out, vec3(0, 0, side), 1e-9);
  }
}

static void test_a_torn_or_crushed_guess_is_a_misfit(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Vec3 size = {0.04, 0.04, 0.04};
  Hull shapes[3][2] = {
      {box_at(arena, size, vec3(0, 0, 0.02)), box_at(arena, size, vec3(0.039, 0, 0.02))},
      {box_at(arena, size, vec3(0, 0, 0.02)), box_at(arena, size, vec3(0.045, 0, 0.02))},
      {box_at(arena, vec3(0.04, 0.04, 1e-7), vec3(0, 0, 1e-4))}};
  for (int k = 0; k < 3; k++) {
    Scene scene = scene_create(arena, vec3(0, 0, 1), 0.9);
    scene_add(arena, &scene, shapes[k], k < 2 ? 2 : 1);
    Seating seating = seating_create(arena, scene.body_count);
    seating_read_contacts(arena_child(arena), &scene, &seating);
    const EstimatedBody body = estimate_of(arena, &scene, &seating).bodies[0];
    assert_int_equal(body.fault, k ? FAULT_MISFIT : FAULT_NONE);
    assert_true(body.mass.inertia.x.x + body.mass.inertia.y.y > 1.1 * body.mass.inertia.z.z);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_seating_leans_a_plank_on_the_edge_of_a_step),
      SANDBOXED(test_sparcs_does_the_same),
      SANDBOXED(test_a_slab_is_solid_behind_the_face_that_an_object_is_seen_before),
      SANDBOXED(test_a_torn_or_crushed_guess_is_a_misfit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
