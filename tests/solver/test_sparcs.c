#include "bodies.h"
#include "geometry/random.h"
#include "solver/alm/shrink.h"
#include "solver/alm/sparcs.h"
#include "solver/alm/subproblem.h"
#include "solver/objective/dropping.h"

static const double kClamps[2] = {INFINITY, 0.02};
static const Vec3 kNoSlip = {0, 0, 0};

// Two rounded hulls about a centimetre apart, with the plane at its minimum.
static Barrier barrier_of(Arena* arena, double clamp) {
  enum { EACH = 12 };
  Random random = {1};
  Barrier barrier = {
      .points = NEW(arena, Vec3, 2 * EACH), .count = 2 * EACH, .below = EACH, .clamp = clamp};
  for (int k = 0; k < 2 * EACH; k++) {
    Vec3 p = random_direction(&random);
    barrier.points[k] = vec3(0.05 * p.x, 0.05 * p.y, 0.015 * p.z + (k < EACH ? -0.02 : 0.02));
  }
  assert_true(barrier_minimize(&barrier));
  return barrier;
}

static Barrier nudged(Arena* arena, Barrier barrier, int k, Vec3 move) {
  barrier.points = COPY(arena, Vec3, barrier.points, barrier.count);
  barrier.points[k] = add(barrier.points[k], move);
  assert_true(barrier_minimize(&barrier));
  return barrier;
}

static void test_forces_are_the_gradient_and_cancel(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  for (int form = 0; form < 2; form++) {
    Barrier barrier = barrier_of(arena, kClamps[form]);
    Vec3 force = {0}, torque = {0}, above = {0};
    for (int k = 0; k < barrier.count; k++) {
      Vec3 f = barrier_force(&barrier, k, kNoSlip), move = scale(normalize(vec3(1, -2, 3)), 1e-6);
      Barrier ahead = nudged(arena, barrier, k, move),
              behind = nudged(arena, barrier, k, neg(move));
      assert_near((barrier_potential(&behind) - barrier_potential(&ahead)) / 2, dot(f, move),
                  1e-10);
      force = add(force, f);
      torque = add(torque, cross(barrier.points[k], f));
      above = add_scaled(above, f, k >= barrier.below);
    }
    assert_true(above.z > 10);
    assert_vec_near(force, kNoSlip, 1e-7 * above.z);
    assert_vec_near(torque, kNoSlip, 1e-8 * above.z);
  }
}

static void test_the_hessian_and_the_slopes_of_friction(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {2};
  for (int trial = 0; trial < 4; trial++) {
    Barrier barrier = barrier_of(arena, kClamps[trial % 2]);
    int active[24], count = 0;
    Vec3 slips[24];
    for (int k = 0; k < barrier.count; k++) {
      slips[k] = scale(random_direction(&random), trial < 2 ? 0 : 0.5);
      if (barrier_acts_on(&barrier, k)) active[count++] = k;
    }
    assert_true(count > 4 && (count == barrier.count) == (trial % 2 == 0));
    BarrierSlopes slopes = barrier_slopes(arena, &barrier, slips, active, count);
    for (int j = 0; j < count; j++) {
      Vec3 move = scale(random_direction(&random), 1e-6), slip = slips[active[j]];
      Barrier ahead = nudged(arena, barrier, active[j], move),
              behind = nudged(arena, barrier, active[j], neg(move));
      for (int i = 0; i < count; i++) {
        Vec3 change = sub(barrier_force(&ahead, active[i], slips[active[i]]),
                          barrier_force(&behind, active[i], slips[active[i]]));
        assert_vec_near(scale(change, 0.5), mat_apply(slopes.by_point[i * count + j], move), 1e-7);
        if (trial < 2)
          assert_vec_near(slopes.by_point[i * count + j].x,
                          transpose(slopes.by_point[j * count + i]).x, 1e-4);
      }
      Vec3 change = sub(barrier_force(&barrier, active[j], add(slip, move)),
                        barrier_force(&barrier, active[j], slip));
      assert_vec_near(change, mat_apply(slopes.by_slip[j], move), 1e-11);
    }
  }
}

static void test_an_overlap_is_refused_and_a_far_pair_is_free(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Barrier barrier = barrier_of(arena, 1e-3);
  assert_near(barrier_potential(&barrier), 0, 0);
  barrier.points[0] = vec3(0, 0, 0.02);
  assert_false(barrier_minimize(&barrier));
}

// The gap at which the plain barrier over a fixed plane carries a weight of 1.
static double gap_under_load(double mu) {
  double low = 0, high = 1;
  for (int i = 0; i < 50; i++) {
    Vec3 corners[4] = {{0, 0, (low + high) / 2},
                       {1, 0, (low + high) / 2},
                       {0, 1, (low + high) / 2},
                       {1, 1, (low + high) / 2}};
    Barrier barrier = {.points = corners,
                       .count = 4,
                       .clamp = INFINITY,
                       .is_fixed = true,
                       .plane = {{0, 0, 1}, 0}};
    *(4 * mu * barrier_force(&barrier, 0, kNoSlip).z > 1 ? &low : &high) = corners[0].z;
  }
  return low;
}

// A plank with a smaller box across it, each `gap` above what carries it.
static Scene stack(Arena* arena, double slope, double friction, double gap, int count) {
  Mat3 turn = rotation_from_vector(vec3(0, atan(slope), 0));
  Scene scene = scene_create(arena, turn.z, friction);
  for (int b = 0; b < count; b++) {
    Hull box = box_at(arena, b ? vec3(0.04, 0.12, 0.02) : vec3(0.12, 0.08, 0.02),
                      vec3(0.01 * b, 0, 0.01 + 0.02 * b + gap * (b + 1)));
    Hull placed = hull_transform(arena, &box, (Affine){turn, {0, 0, 0}});
    scene_add(arena, &scene, &placed, 1);
  }
  return scene;
}

static void test_the_gap_shrinks_with_mu(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  assert_near(gap_under_load(1e-3), 4e-3, 1e-12);
  assert_near(gap_under_load(1e-5), 4e-5, 1e-12);
  double gaps[2];
  for (int i = 0; i < 2; i++) {
    Scene scene = stack(arena, 0, 0.5, 3e-4, 1);
    Subproblem problem;
    assert_true(subproblem_create(
        arena, &scene, (Continuation){(double[8]){i ? 0.5e-3 : 1e-3}, 1e6, 1}, NULL, &problem));
    subproblem_minimize(arena, &problem, 30);
    assert_true(subproblem_apply(&problem, &scene));
    gaps[i] = scene.bodies[0].box.low.z;
  }
  assert_near(gaps[1] / gaps[0], 0.5, 0.02);
}

static void test_lumped_masses_have_the_solids_centre(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {3};
  Hull hull = random_hull(arena, &random, vec3(1, 2, 3), 0.1, 15);
  Vec3 center = moments_center(hull_moments(&hull)), mean = {0};
  double lumps[15], sum = 0;
  lump_mass(hull.vertices, 15, center, lumps);
  for (int i = 0; i < 15; i++) {
    sum += lumps[i];
    mean = add_scaled(mean, hull.vertices[i], lumps[i]);
  }
  assert_near(sum, 1, 1e-12);
  assert_vec_near(mean, center, 1e-12);
}

static double inner(const Vec3* a, const Vec3* b, int size) {
  double sum = 0;
  for (int i = 0; i < size; i++) sum += dot(a[i], b[i]);
  return sum;
}

// A subproblem at a point where friction acts, some of it outside its cone, and multipliers are
// set.
static Subproblem stirred(Arena* arena, Scene* scene, Random* random) {
  Subproblem s;
  assert_true(
      subproblem_create(arena, scene, (Continuation){(double[8]){2e-3, 2e-3}, 100, 10}, NULL, &s));
  int size = lagrangian_linearize(arena, &s.problem, &s.at, 1).size;
  Vec3* step = NEW(arena, Vec3, size);
  const int pinned = s.problem.bodies[scene->object_count].motion.map;  // the support's, and on
  for (int i = 0; i < size; i++)
    step[i] = scale(random_direction(random), i < pinned ? 1e-4
                                              : i < s.problem.shape_count
                                                  ? 0
                                                  : random_uniform(random, 0, 0.6));
  s.at = iterate_step(arena, &s.problem, &s.at, step, 1);
  assert_true(lagrangian_evaluate(&s.problem, &s.at));
  lagrangian_update(&s.problem, &s.at, 200);
  assert_true(lagrangian_evaluate(&s.problem, &s.at));
  return s;
}

static void test_the_gradient_of_the_lagrangian_and_of_its_balance_rows(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {4};
  Scene scene = stack(arena, 0.2, 0.5, 1e-3, 2);
  Subproblem s = stirred(arena, &scene, &random);
  Structured system = lagrangian_linearize(arena, &s.problem, &s.at, 1);
  assert_int_equal(system.pair_count, 2);
  for (int i = 0; i < system.size; i++) {
    Vec3* step = NEW(arena, Vec3, system.size);
    step[i] = scale(random_direction(&random), i < system.shape_count ? 1e-8 : 1e-5);
    Iterate ahead = iterate_step(arena, &s.problem, &s.at, step, 1),
            behind = iterate_step(arena, &s.problem, &s.at, step, -1);
    assert_true(lagrangian_evaluate(&s.problem, &ahead) &&
                lagrangian_evaluate(&s.problem, &behind));
    double slope = inner(system.gradient, step, system.size);
    for (int r = 0; r < system.row_count; r++) {
      double change = inner(system.rows[r], step, system.size);
      assert_near(change,
                  sqrt(200) * (ahead.balance[r / 6][r % 6] - behind.balance[r / 6][r % 6]) / 2,
                  1e-8);
      slope += change * system.values[r];
    }
    assert_near((ahead.value - behind.value) / 4, slope, 1e-7);
  }
}

// H·step + gradient = 0, with H applied from an unfactorised copy of the system.
static void test_the_structured_solve_solves_the_whole_system(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {5};
  Scene scene = stack(arena, 0.2, 0.5, 1e-3, 2);
  Subproblem s = stirred(arena, &scene, &random);
  Structured spent = lagrangian_linearize(arena, &s.problem, &s.at, 1),
             system = lagrangian_linearize(arena, &s.problem, &s.at, 1);
  Vec3 *step = NEW(arena, Vec3, system.size), *left = NEW(arena, Vec3, system.size);
  assert_true(structured_solve(arena, &spent, 1, step));
  sparse_multiply(system.shapes, step, left);
  for (const PairBlock* pair = system.pairs; pair < system.pairs + system.pair_count; pair++) {
    for (int k = 0; k < 4 * pair->count * pair->count; k++) {
      int i = k / (2 * pair->count), j = k % (2 * pair->count);
      Vec3* sum = &left[pair_block_unknown(pair, i)];
      *sum = add(*sum,
                 mat_apply(dense_block(&pair->hessian, i, j), step[pair_block_unknown(pair, j)]));
    }
  }
  for (int r = 0; r < system.row_count; r++) {
    double value = system.values[r] + inner(system.rows[r], step, system.size);
    for (int i = 0; i < system.size; i++) left[i] = add_scaled(left[i], system.rows[r][i], value);
  }
  double size = sqrt(inner(system.gradient, system.gradient, system.size));
  for (int i = 0; i < system.size; i++)
    assert_vec_near(left[i], neg(system.gradient[i]), 1e-9 * size);
}

static double residual_after_sparcs(Sandbox* box, Scene* scene) {
  Sparcs result = {NEW(box->arena, double, 8), 0};
  assert_succeeds(
      box, sparcs_run(arena_child(box->arena), scene, (bool[8]){false}, &result, &box->error));
  Pairs pairs = pairs_find(box->arena, scene, (double[8]){1e-3, 1e-3}, (Pairs){0});
  for (int p = 0; p < pairs.count; p++) assert_true(pairs.items[p].gap > 0);
  return greater(result.residuals[0], result.residuals[1]);
}

static void test_a_frictionless_stack_from_an_overlap_and_from_mid_air(void** state) {
  Sandbox* box = *state;
  for (int i = 0; i < 2; i++) {
    Scene scene = stack(box->arena, 0, 0, i ? 9e-3 : -2e-3, 2);
    assert_true(residual_after_sparcs(box, &scene) < 1e-4);
    assert_near(scene.bodies[0].box.low.z, 0, 0.25e-3);
  }
}

static void test_a_block_holds_just_under_the_friction_angle_and_not_over_it(void** state) {
  Sandbox* box = *state;
  for (int over = 0; over < 2; over++) {
    Scene scene = stack(box->arena, over ? 0.51 : 0.49, 0.5, 1e-3, 1);
    scene.options.cone_share = 1;
    double residual = residual_after_sparcs(box, &scene);
    assert_true(over ? residual > 1e-3 : residual < 1e-4);
  }
}

static void test_shrinking_parts_bodies(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Scene scene = stack(arena, 0, 0.5, -3e-3, 2);
  assert_true(shrink_apart(arena, &scene, 1e-4));
  assert_int_equal(pairs_find(arena, &scene, (double[8]){0.99e-4, 0.99e-4}, (Pairs){0}).count, 0);
  for (int b = 0; b < 2; b++)
    assert_true(scene.bodies[b].box.high.z - scene.bodies[b].box.low.z > 0.014);
}

static void test_matching_again_never_raises_the_objective(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  enum { MATCHES = 50 };
  Random random = {6};
  const Vec3 zero = {0, 0, 0};
  for (int trial = 0; trial < 20; trial++) {
    Terms before = {0}, after = {0};
    for (int i = 1; i < MATCHES; i++) {
      double value = random_normal(&random);
      if (i % 9) PUSH(arena, before.rows, (Row){.value = value, .weight = 1, .match = i});
      if (i % 11)
        PUSH(arena, after.rows,
             (Row){.value = i == 5 ? 50 : value * random_uniform(&random, 0.5, 1.2),
                   .weight = 1,
                   .match = i});
    }
    double costs[MATCHES];
    note_match_costs(&before, &zero, costs, MATCHES);
    int dropped = drop_grown_matches(arena, &after, costs, MATCHES);
    assert_true(terms_cost(&after, &zero) <= terms_cost(&before, &zero));
    assert_true(dropped >= 1 && dropped < 10 && after.rows.items[4].weight == 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_forces_are_the_gradient_and_cancel),
      SANDBOXED(test_the_hessian_and_the_slopes_of_friction),
      SANDBOXED(test_an_overlap_is_refused_and_a_far_pair_is_free),
      SANDBOXED(test_the_gap_shrinks_with_mu),
      SANDBOXED(test_lumped_masses_have_the_solids_centre),
      SANDBOXED(test_the_gradient_of_the_lagrangian_and_of_its_balance_rows),
      SANDBOXED(test_the_structured_solve_solves_the_whole_system),
      SANDBOXED(test_a_frictionless_stack_from_an_overlap_and_from_mid_air),
      SANDBOXED(test_a_block_holds_just_under_the_friction_angle_and_not_over_it),
      SANDBOXED(test_shrinking_parts_bodies),
      SANDBOXED(test_matching_again_never_raises_the_objective),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
