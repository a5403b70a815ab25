#include "bodies.h"
#include "geometry/random.h"
#include "solver/alm/minimize.h"
#include "solver/alm/shrink.h"
#include "solver/alm/sparcs.h"
#include "solver/objective/dropping.h"

static const double kClamps[2] = {0.1, 0.02};
static const Vec3 kZero = {0, 0, 0};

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

static Vec3 normal_force(const Barrier* barrier, int k) {
  return scale(barrier->plane.normal, barrier_repulsion(barrier, k).push);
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
      Vec3 f = normal_force(&barrier, k), move = scale(normalize(vec3(1, -2, 3)), 1e-6);
      Barrier ahead = nudged(arena, barrier, k, move),
              behind = nudged(arena, barrier, k, neg(move));
      assert_near((barrier_potential(&behind) - barrier_potential(&ahead)) / 2, dot(f, move),
                  1e-10);
      force = add(force, f);
      torque = add(torque, cross(barrier.points[k], f));
      above = add_scaled(above, f, k >= barrier.below);
    }
    assert_true(above.z > 10);
    assert_vec_near(force, kZero, 1e-7 * above.z);
    assert_vec_near(torque, kZero, 1e-8 * above.z);
  }
}

static void test_the_plane_follows_the_vertices(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {2};
  for (int form = 0; form < 2; form++) {
    const Barrier barrier = barrier_of(arena, kClamps[form]);
    const PlaneCompliance compliance = barrier_compliance(&barrier);
    int felt = 0;
    for (int k = 0; k < barrier.count; k++) {
      const Repulsion repulsion = barrier_repulsion(&barrier, k);
      felt += repulsion.push != 0;
      Vec3 slopes[4], move = scale(random_direction(&random), 1e-6);
      barrier_follow(&barrier, &compliance, k, repulsion, slopes);
      const Plane ahead = nudged(arena, barrier, k, move).plane,
                  behind = nudged(arena, barrier, k, neg(move)).plane;
      assert_vec_near(scale(sub(ahead.normal, behind.normal), 0.5),
                      vec3(dot(slopes[0], move), dot(slopes[1], move), dot(slopes[2], move)),
                      1e-10);
      assert_near((ahead.offset - behind.offset) / 2, dot(slopes[3], move), 1e-11);
    }
    assert_true(felt > 4 && (felt == barrier.count) == (form == 0));
  }
}

static void test_an_overlap_is_refused_and_a_far_pair_is_free(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Barrier barrier = barrier_of(arena, 1e-3);
  assert_near(barrier_potential(&barrier), 0, 0);
  barrier.points[0] = vec3(0, 0, 0.02);
  assert_false(barrier_minimize(&barrier));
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

// The subproblem of the scene's only island.
static Subproblem subproblem_of(Arena* arena, Scene* scene, double clamp, double penalty) {
  AlmMemory memory = alm_memory_create(arena, scene, clamp);
  alm_update_pairs(arena, &memory);
  const AlmIslands islands = alm_islands(arena, &memory);
  assert_int_equal(islands.count, 1);
  const Subproblem s = subproblem_create(arena, &memory, islands.items[0], penalty, true);
  assert_true(isfinite(s.at.cost));
  return s;
}

static void test_the_gap_shrinks_with_mu(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  double gaps[2];
  for (int i = 0; i < 2; i++) {
    Scene scene = stack(arena, 0, 0.5, 3e-4, 1);
    Subproblem s = subproblem_of(arena, &scene, 1e-3, 1e6);
    subproblem_minimize(arena, &s, (Goal){30, i ? 0.5e-3 : 1e-3, 1e-5, 1e-3, 0.2});
    assert_true(subproblem_apply(arena, &s, &scene));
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

static const double kDampings[2] = {1, 1};

// A subproblem at a point where vertices have moved, friction acts, and multipliers are set.
static Subproblem stirred(Arena* arena, Scene* scene, double clamp, Random* random) {
  Subproblem s = subproblem_of(arena, scene, clamp, 200);
  for (int i = 0; i < 4 * s.problem.size; i++) {
    if (s.problem.is_row[i / 4]) {
      s.problem.multipliers[i / 4][i % 4] = random_uniform(random, -0.1, 0.1);
    } else {
      s.at.x[i / 4][i % 4] = random_uniform(random, -5e-5, 5e-5);
    }
  }
  assert_int_equal(s.problem.coupling_count, 2);
  for (PairState* pair = s.at.pairs; pair < s.at.pairs + 2; pair++) {
    for (int k = 0; k < pair->barrier.count; k++)
      pair->slips[k] = scale(random_direction(random), random_uniform(random, 0, 0.35));
  }
  lagrangian_evaluate(&s.problem, &s.at);
  assert_true(s.at.pairs[0].is_felt && s.at.pairs[1].is_felt);
  return s;
}

static void test_the_gradient_of_the_lagrangian_and_of_its_balance_rows(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {4};
  Scene scene = stack(arena, 0.2, 0.5, 1e-3, 2);
  const Subproblem s = stirred(arena, &scene, 1.2e-3, &random);
  const Lagrangian* problem = &s.problem;
  const Step system = lagrangian_linearize(arena, problem, &s.at, kDampings, NULL);
  for (int i = 0; i < 4 * problem->size; i++) {
    if (problem->is_row[i / 4]) continue;
    Iterate ends[2];
    for (int k = 0; k < 2; k++) {
      ends[k] = iterate_copy(arena, problem, &s.at);
      ends[k].x[i / 4][i % 4] += k ? 1e-8 : -1e-8;
      lagrangian_evaluate(problem, &ends[k]);
    }
    Quad *move = NEW(arena, Quad, problem->size), *changes = NEW(arena, Quad, problem->size);
    move[i / 4][i % 4] = 1e-8;
    for (int p = 0; p < system.part_count; p++) tiles_multiply(system.parts[p], move, changes);
    assert_near((ends[1].cost - ends[0].cost) / 4, -1e-8 * system.x[i / 4][i % 4], 1e-8);
    for (int r = 0; r < 4 * problem->size; r++) {
      if (problem->is_row[r / 4])
        assert_near((ends[1].values[r / 4][r % 4] - ends[0].values[r / 4][r % 4]) / 2,
                    changes[r / 4][r % 4], 1e-10);
    }
  }
}

// With the changes of the slips, and for a predictor with those of the clamps, usual and widened.
static void test_a_step_changes_the_rows_as_it_foresees(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {5};
  for (int trial = 0; trial < 3; trial++) {
    Scene scene = stack(arena, 0.2, 0.5, 1e-3, 2);
    const Subproblem s = stirred(arena, &scene, trial < 2 ? 1.2e-3 : 3e-3, &random);
    const Lagrangian* problem = &s.problem;
    const double widenings[2] = {-0.5, -0.3}, t = 1e-5;
    Step step = lagrangian_linearize(arena, problem, &s.at, kDampings, trial ? widenings : NULL);
    assert_true(step_solve(arena, problem, &step));
    Iterate ahead = iterate_copy(arena, problem, &s.at);
    iterate_advance(problem, &s.at, &step, t, &ahead);
    if (!trial) assert_true(lagrangian_value(problem, &ahead) < lagrangian_value(problem, &s.at));
    for (int i = 0; i < problem->size; i++) {
      Quad miss = (ahead.values[i] - s.at.values[i]) / t - step.x[i] / problem->penalty;
      if (!trial) miss += s.at.values[i] + problem->multipliers[i];
      // A predictor takes a change of the clamp for one of the gaps, which also shifts the levers.
      for (int k = 0; k < 4 && problem->is_row[i]; k++)
        assert_near(miss[k], 0, trial ? 0.02 : 1e-3);
    }
  }
}

// Diagonally dominant, with a random sign for each tile and some entries given twice.
static TileEntries random_system(Arena* arena, Random* random, int size) {
  TileEntries entries = {0};
  for (int i = 0; i < 4 * size; i++) {
    TileEntry entry = {.row = i < size ? i : random_below(random, size),
                       .column = i < size ? i : random_below(random, size)};
    if (i >= size && entry.row == entry.column) continue;
    const double diagonal = i >= size ? 0 : random_below(random, 3) ? 60 : -60;
    for (int k = 0; k < 16; k++) {
      const int r = k / 4, c = k % 4;
      entry.tile.rows[r][c] = i < size && c < r
                                  ? entry.tile.rows[c][r]
                                  : random_uniform(random, -1, 1) + (r == c) * diagonal;
    }
    PUSH(arena, entries, entry);
  }
  return entries;
}

static void test_tiles_solve_a_quasi_definite_system(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {7};
  for (int size = 1; size < 100; size += 7) {
    const TileEntries entries = random_system(arena, &random, size);
    Quad *truth = NEW(arena, Quad, size), *x = NEW(arena, Quad, size);
    for (int i = 0; i < 4 * size; i++) truth[i / 4][i % 4] = random_normal(&random);
    tiles_multiply(entries, truth, x);
    const TileFactor* factor = tiles_factorize(arena, &entries, 1, size);
    assert_non_null(factor);
    tiles_solve(factor, x);
    for (int i = 0; i < 4 * size; i++) assert_near(x[i / 4][i % 4], truth[i / 4][i % 4], 1e-12);
    entries.items[0].tile.rows[2][2] *= -1;
    assert_null(tiles_factorize(arena, &entries, 1, size));
  }
}

static double residual_after_sparcs(Sandbox* box, Scene* scene) {
  Sparcs result = sparcs_create(box->arena, 8);
  assert_succeeds(box, sparcs_run(arena_child(box->arena), scene, &result, &box->error));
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
      SANDBOXED(test_the_plane_follows_the_vertices),
      SANDBOXED(test_an_overlap_is_refused_and_a_far_pair_is_free),
      SANDBOXED(test_the_gap_shrinks_with_mu),
      SANDBOXED(test_lumped_masses_have_the_solids_centre),
      SANDBOXED(test_the_gradient_of_the_lagrangian_and_of_its_balance_rows),
      SANDBOXED(test_a_step_changes_the_rows_as_it_foresees),
      SANDBOXED(test_tiles_solve_a_quasi_definite_system),
      SANDBOXED(test_a_frictionless_stack_from_an_overlap_and_from_mid_air),
      SANDBOXED(test_a_block_holds_just_under_the_friction_angle_and_not_over_it),
      SANDBOXED(test_shrinking_parts_bodies),
      SANDBOXED(test_matching_again_never_raises_the_objective),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
