#include "bodies.h"
#include "solver/seating/forces.h"
#include "solver/seating/least_friction.h"
#include "solver/seating/seating.h"

static const double kReach[8] = {1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3};
static const double kGap = 1e-4;

typedef struct {
  Pairs pairs;
  Sites sites;
  double residuals[8];
} Result;

static Result solve(Arena* arena, Scene* scene, bool moves_densities) {
  Result result = {.pairs = pairs_find(arena, scene, kReach, (Pairs){0})};
  result.sites = sites_find(arena, scene, result.pairs, kReach);
  force_step(arena, scene, result.pairs, result.sites,
             (ForceOptions){.regularizer = 0.1, .moves_densities = moves_densities},
             result.residuals);
  return result;
}

static void test_crossed_boxes_touch_where_their_edges_cross(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull lower = box_at(arena, vec3(0.2, 0.05, 0.02), vec3(0, 0, 0.01 + kGap)),
       upper = box_at(arena, vec3(0.04, 0.2, 0.02), vec3(0, 0, 0.03 + 2 * kGap));
  scene_add(arena, &scene, &lower, 1);
  scene_add(arena, &scene, &upper, 1);
  Result result = solve(arena, &scene, false);
  double carried[2] = {0, 0};
  int corners = 0;
  for (int i = 0; i < result.sites.count; i++) {
    const Site* site = &result.sites.items[i];
    carried[site->pair] += site->force;
    corners += fabs(fabs(site->point[0].x) - 0.02) + fabs(fabs(site->point[0].y) - 0.025) < 1e-9;
    assert_near(site->gap, kGap, 1e-9);
    assert_vec_near(site->normal, vec3(0, 0, 1), 1e-6);
  }
  assert_int_equal(corners, 4);
  assert_near(carried[0], 9.81 * (0.1 + 0.08), 1e-3);
  assert_near(carried[1], 9.81 * 0.08, 1e-3);
}

// The top of the lower box is two triangles, and the upper one has corners over both.
static void test_a_site_is_anchored_where_it_lies_on_a_flat_side(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull lower = box_at(arena, vec3(0.2, 0.2, 0.02), vec3(0, 0, 0.01 + kGap)),
       upper = box_at(arena, vec3(0.12, 0.05, 0.02), vec3(0.01, 0, 0.03 + 2 * kGap));
  scene_add(arena, &scene, &lower, 1);
  scene_add(arena, &scene, &upper, 1);
  const Result result = solve(arena, &scene, false);
  int count = 0;
  for (const Site* site = result.sites.items; site < result.sites.items + result.sites.count;
       site++) {
    if (result.pairs.items[site->pair].body[0] != 0) continue;
    assert_vec_near(anchor_position(site->anchor[0], scene.bodies[0].vertices), site->point[0],
                    1e-9);
    count++;
  }
  assert_int_equal(count, 4);
}

static void test_a_pile_that_is_not_wanted_keeps_its_figures(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  for (int b = 0; b < 3; b++) {  // a stack of two, and one alone
    Hull block = box_at(arena, vec3(0.05, 0.05, 0.02),
                        vec3(b == 2 ? 0.2 : 0, 0, 0.01 + kGap + (b == 1) * (0.02 + kGap)));
    scene_add(arena, &scene, &block, 1);
  }
  const Result result = solve(arena, &scene, false);
  const bool wanted[4] = {false, true, false, false};
  double residuals[4] = {7, 7, 7}, frictions[3] = {7, 7, 7};
  force_step(arena, &scene, result.pairs, result.sites,
             (ForceOptions){.regularizer = 0.1, .wanted = wanted}, residuals);
  least_frictions_find(arena, &scene, result.pairs, result.sites, wanted, frictions);
  for (int b = 0; b < 3; b++) {
    assert_near(residuals[b], b == 2 ? 7 : 0, 1e-4);
    assert_near(frictions[b], b == 2 ? 7 : 0, 1e-9);
  }
}

static Scene block_on_slope(Arena* arena, double slope, double friction) {
  Mat3 turn = rotation_from_vector(scale(vec3(0.6, 0.8, 0), atan(slope)));
  Scene scene = scene_create(arena, turn.z, friction);
  Hull box = box_hull(arena, vec3(0.1, 0.1, 0.02)),
       block = hull_transform(arena, &box, (Affine){turn, scale(turn.z, 0.01 + kGap)});
  scene_add(arena, &scene, &block, 1);
  return scene;
}

static double residual_on_slope(Arena* arena, double slope, double friction) {
  Scene scene = block_on_slope(arena, slope, friction);
  return solve(arena, &scene, false).residuals[0];
}

static void test_friction_holds_a_block_only_inside_its_cone(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  assert_true(residual_on_slope(arena, 0.4, 0.5) < 0.004);
  assert_true(residual_on_slope(arena, 0.51, 0.5) > 0.03);
  assert_true(residual_on_slope(arena, 0, 0) < 1e-4);
}

// The floor is 20 mm beneath the block.
static Scene block_between_walls(Arena* arena) {
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  for (int side = -1; side <= 1; side += 2) {
    Hull wall = box_at(arena, vec3(0.1, 0.1, 0.1), vec3(side * (0.07 + kGap), 0, 0.05));
    scene_add(arena, &scene, &wall, 1)->is_static = true;
  }
  Hull block = box_at(arena, vec3(0.04, 0.04, 0.04), vec3(0, 0, 0.04));
  scene_add(arena, &scene, &block, 1);
  return scene;
}

// The share of its weight that the block puts on the floor.
static double load_on_floor(Arena* arena, double wall_cost) {
  const double reach[4] = {0.03, 0.03, 0.03};
  Scene scene = block_between_walls(arena);
  scene.bodies[2].margin.wall_cost = wall_cost;
  const Pairs pairs = pairs_find(arena, &scene, reach, (Pairs){0});
  const Sites sites = sites_find(arena, &scene, pairs, reach);
  double residuals[4], load = 0;
  force_step(arena, &scene, pairs, sites, (ForceOptions){.regularizer = 0.1}, residuals);
  for (int i = 0; i < sites.count; i++)
    load += pairs.items[sites.items[i].pair].is_fixed ? sites.items[i].load : 0;
  return load;
}

static void test_a_body_that_moved_is_not_held_by_a_squeeze(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  assert_near(load_on_floor(arena, 0), 0, 0.01);
  assert_near(load_on_floor(arena, 30), 1, 0.02);
}

static void test_a_body_that_avoids_wall_friction_cannot_hang_between_walls(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = block_between_walls(arena);
  Result result = solve(arena, &scene, false);
  assert_true(result.residuals[2] < 0.004);
  const bool avoids[4] = {[2] = true};
  force_step(arena, &scene, result.pairs, result.sites,
             (ForceOptions){.regularizer = 0.1, .avoids_wall_friction = avoids}, result.residuals);
  assert_near(result.residuals[2], 1, 0.01);
}

// A plank from x = −0.1 to 0.2 on a ledge that ends at x = 0, with a block on its inner end.
static Scene counterweight(Arena* arena, double block_density) {
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull ledge = box_at(arena, vec3(0.2, 0.1, 0.1), vec3(-0.1, 0, 0.05 + kGap));
  Hull plank = box_at(arena, vec3(0.3, 0.04, 0.01), vec3(0.05, 0, 0.105 + 2 * kGap));
  Hull block = box_at(arena, vec3(0.03, 0.03, 0.03), vec3(-0.08, 0, 0.125 + 3 * kGap));
  scene_add(arena, &scene, &ledge, 1);
  scene_add(arena, &scene, &plank, 1)->density = 500;
  scene_add(arena, &scene, &block, 1)->density = block_density;
  return scene;
}

static void test_balance_forces_the_density_that_the_lever_law_gives(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = counterweight(arena, 0);
  assert_true(solve(arena, &scene, false).residuals[1] > 0.05);
  assert_true(solve(arena, &scene, true).residuals[1] < 0.01);
  const double lever = 500 * 0.3 * 0.04 * 0.01 * 0.05 / 0.08 / pow(0.03, 3);
  assert_near(scene.bodies[2].densities[0], lever, 0.03 * lever);
  assert_near(scene.bodies[1].densities[0], 500, 0);
  assert_near(scene.bodies[0].densities[0], 500, 0);
}

static void test_a_given_density_is_kept_though_the_scene_tips(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = counterweight(arena, 500);
  assert_true(solve(arena, &scene, true).residuals[1] > 0.05);
  assert_near(scene.bodies[2].densities[0], 500, 0);
}

// A plank leans on a block that friction 0.2 holds only if the block is heavier, or the plank
// lighter.
static void test_no_mass_changes_for_want_of_friction(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.2);
  Hull block = box_at(arena, vec3(0.1, 0.01, 0.02), vec3(-0.05 - kGap, 0, 0.01 + kGap)),
       wall = box_at(arena, vec3(0.1, 0.3, 0.4), vec3(0.25 + kGap, 0, 0.2)), plank;
  const Vec3 section[] = {{0, 0, 0.005}, {0.005, 0, kGap}, {0.2, 0, 0.1}, {0.19, 0, 0.11}};
  Vec3 corners[8];
  for (int k = 0; k < 8; k++) corners[k] = add(section[k / 2], vec3(0, k % 2 ? 0.05 : -0.05, 0));
  assert_true(hull_build(arena, corners, 8, &plank));
  scene_add(arena, &scene, &block, 1);
  scene_add(arena, &scene, &plank, 1);
  scene_add(arena, &scene, &wall, 1)->is_static = true;
  const Result result = solve(arena, &scene, true);
  assert_true(result.residuals[0] + result.residuals[1] > 0.05);
  for (int b = 0; b < 2; b++) assert_near(scene.bodies[b].densities[0], 500, 0);
  scene.bodies[0].densities[0] = 40 * 500;
  assert_true(solve(arena, &scene, false).residuals[1] < 0.004);
}

static void test_a_given_mass_only_shifts_between_hulls(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull ledge = box_at(arena, vec3(0.2, 0.1, 0.1), vec3(-0.11, 0, 0.05 + kGap));
  Hull halves[2];
  for (int h = 0; h < 2; h++)
    halves[h] = box_at(arena, vec3(0.1, 0.04, 0.01), vec3(0.1 * h - 0.05, 0, 0.105 + 2 * kGap));
  scene_add(arena, &scene, &ledge, 1);
  scene_add(arena, &scene, halves, 2)->mass = 0.07;
  body_weigh(&scene.bodies[1], arena);
  solve(arena, &scene, true);
  MassProperties mass = body_mass(&scene.bodies[1]);
  assert_near(mass.mass, 0.07, 1e-12);
  assert_near(mass.center.x, -0.01, 1e-3);
}

// Hull by hull, the floor of the sunken body would leave through the underside of the plate.
static void test_a_deep_overlap_is_left_one_way(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull plate = box_at(arena, vec3(0.3, 0.3, 0.004), vec3(0, 0, 0.1));
  Hull cup[2] = {box_at(arena, vec3(0.06, 0.06, 0.004), vec3(0, 0, 0.098)),
                 box_at(arena, vec3(0.004, 0.06, 0.08), vec3(0.028, 0, 0.136))};
  scene_add(arena, &scene, &plate, 1);
  scene_add(arena, &scene, cup, 2);
  Pairs pairs = pairs_find(arena, &scene, kReach, (Pairs){0});
  assert_int_equal(pairs.count, 2);
  for (int p = 0; p < 2; p++) assert_vec_near(pairs.items[p].plane.normal, vec3(0, 0, 1), 1e-6);
}

static void test_the_largest_hull_is_divided_wherever_it_is_listed(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull hulls[2] = {box_at(arena, vec3(0.01, 0.01, 0.01), vec3(0, 0, 0.03)),
                   box_at(arena, vec3(0.2, 0.04, 0.02), vec3(0, 0, 0.02))};
  scene_add(arena, &scene, hulls, 2);
  body_divide(arena, arena, &scene.bodies[0]);
  assert_int_equal(scene.bodies[0].hull_count, 3);
  for (int h = 0; h < 3; h++) {
    const Box box = scene.bodies[0].hulls[h].box;
    assert_near(box.high.x - box.low.x, h ? 0.1 : 0.01, 1e-3);
  }
}

// The plank tips off its ledge, as it would after a SPARCS run that failed.
static void test_reading_the_contacts_leaves_the_densities_alone(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = counterweight(arena, 500);
  scene.bodies[1].densities[0] = 700;
  Seating seating = seating_create(arena, scene.body_count);
  seating_read_contacts(arena, &scene, &seating);
  assert_true(seating.residuals[1] > 0.05);
  assert_near(scene.bodies[1].densities[0], 700, 0);
}

static double least_friction(Arena* arena, Scene scene, int body) {
  const Result result = solve(arena, &scene, false);
  double least[8];
  least_frictions_find(arena, &scene, result.pairs, result.sites, NULL, least);
  return least[body];
}

static void test_the_least_friction_on_a_slope_is_its_tangent(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  assert_near(least_friction(arena, block_on_slope(arena, 0, 0.8), 0), 0, 0);
  assert_near(least_friction(arena, block_on_slope(arena, 0.25, 0.8), 0), 0.25, 0.004);
  assert_near(least_friction(arena, block_on_slope(arena, 0.6, 0.3), 0), 0.6, 0.004);
  assert_true(isinf(least_friction(arena, counterweight(arena, 500), 1)));
}

// With the same friction at both ends, a ladder at an angle α from the wall needs tan(α/2).
static void test_the_least_friction_of_a_ladder_is_that_of_the_textbook(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const double angle = radians(40), length = 0.3, thickness = 1e-3;
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.8);
  Hull wall = box_at(arena, vec3(0.1, 0.3, 0.4), vec3(-0.05 - kGap, 0, 0.2)),
       plank = box_hull(arena, vec3(thickness, 0.05, length)),
       aside = box_at(arena, vec3(0.05, 0.05, 0.05), vec3(0.3, 0, 0.025 + kGap));
  const Vec3 middle = {(length * sin(angle) + thickness * cos(angle)) / 2, 0,
                       (length * cos(angle) + thickness * sin(angle)) / 2 + kGap};
  Hull ladder =
      hull_transform(arena, &plank, (Affine){rotation_from_vector(vec3(0, -angle, 0)), middle});
  scene_add(arena, &scene, &wall, 1)->is_static = true;
  scene_add(arena, &scene, &ladder, 1);
  scene_add(arena, &scene, &aside, 1);
  assert_near(least_friction(arena, scene, 1), tan(angle / 2), 0.01);
  assert_near(least_friction(arena, scene, 2), 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_crossed_boxes_touch_where_their_edges_cross),
      SANDBOXED(test_a_site_is_anchored_where_it_lies_on_a_flat_side),
      SANDBOXED(test_a_pile_that_is_not_wanted_keeps_its_figures),
      SANDBOXED(test_friction_holds_a_block_only_inside_its_cone),
      SANDBOXED(test_a_body_that_moved_is_not_held_by_a_squeeze),
      SANDBOXED(test_balance_forces_the_density_that_the_lever_law_gives),
      SANDBOXED(test_a_given_density_is_kept_though_the_scene_tips),
      SANDBOXED(test_no_mass_changes_for_want_of_friction),
      SANDBOXED(test_a_body_that_avoids_wall_friction_cannot_hang_between_walls),
      SANDBOXED(test_a_given_mass_only_shifts_between_hulls),
      SANDBOXED(test_a_deep_overlap_is_left_one_way),
      SANDBOXED(test_the_largest_hull_is_divided_wherever_it_is_listed),
      SANDBOXED(test_reading_the_contacts_leaves_the_densities_alone),
      SANDBOXED(test_the_least_friction_on_a_slope_is_its_tangent),
      SANDBOXED(test_the_least_friction_of_a_ladder_is_that_of_the_textbook),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
