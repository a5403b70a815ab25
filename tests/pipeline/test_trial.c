#include "harness/blocks.h"
#include "harness/sandbox.h"
#include "pipeline/island_runs.h"
#include "pipeline/retry.h"
#include "simulator/convert.h"

static const Vec3 kBrick = {0.1, 0.06, 0.04};

static Trial try_with(Sandbox* box, const Blocks* blocks, TrialOptions options) {
  Trial trial;
  options.profile = (options.profile.is_soft ? contact_profile_soft : contact_profile_mujoco)(
      options.profile.on_hosts_table);
  options.threads = 2;
  assert_succeeds(
      box, trial_run(box->arena, &blocks->estimate, options, &(Stopwatch){0}, &trial, &box->error));
  return trial;
}

static Trial try_blocks(Sandbox* box, const Blocks* blocks) {
  return try_with(box, blocks, (TrialOptions){0});
}

// It stands far from the origin and is turned, so that a pose in the wrong frame shows.
static Host host_of(Sandbox* box, const char* elements, const char* keyframe) {
  write_text("host.xml", arena_format(box->arena, "<mujoco>%s</mujoco>", elements));
  Host host = {.path = "host.xml",
               .keyframe = keyframe,
               .prefix = "obs/",
               .pose = {rotation_from_vector(vec3(0, 0, 1)), {1, 2, 3}}};
  assert_succeeds(
      box, host_load(box->arena, inputs_create(box->arena, (Overlay){0}), &host, &box->error));
  return host;
}

static Blocks* one_brick(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "brick", kBrick, ON_SUPPORT);
  return blocks;
}

static void test_a_stack_on_a_static_body_rests(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks->estimate.bodies[0].is_static = true;
  blocks_stack(blocks, "top", scale(kBrick, 0.6),
               blocks_stack(blocks, "mid", scale(kBrick, 0.8), 0));
  Trial trial = try_blocks(*state, blocks);
  assert_true(trial.at_rest);
  assert_string_equal(trial.objects[0].status, "static");
  for (int b = 1; b < 3; b++) {
    assert_string_equal(trial.objects[b].status, "rests");
    assert_null(trial.objects[b].reason);
    assert_int_equal(trial.objects[b].rests_on.count, 1);
    assert_string_equal(trial.objects[b].rests_on.items[0], trial.objects[b - 1].body->name);
  }
}

static void test_the_model_starts_in_its_settled_state(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + 4e-4));
  Trial trial = try_blocks(box, blocks);
  assert_true(trial.at_rest);
  assert_near(trial.model.bodies[0].pose.offset.z, kBrick.z / 2, 1e-5);
  assert_near(trial.objects[0].pose.offset.z, trial.model.bodies[0].pose.offset.z, 1e-8);
  assert_true(trial.objects[0].settling > 4e-4 && trial.objects[0].drift < 1e-5);
  assert_int_equal(trial.outcomes[0], OUTCOME_SHIFTED);
  const Trial seated = try_blocks(box, one_brick(box));
  assert_int_equal(seated.outcomes[0], OUTCOME_RESTS);
  assert_true(trial_is_better(&seated, &trial) && !trial_is_better(&trial, &seated));
}

static void test_a_plank_rests_on_a_step_and_a_wall_at_any_size(void** state) {
  Sandbox* box = *state;
  const double factors[] = {0.1, 1, 5};
  for (int k = 0; k < 6; k++) {
    Blocks* blocks = blocks_plank_on_a_step(box->arena);
    blocks_scale(blocks, factors[k / 2]);
    const Trial trial =
        try_with(box, blocks, (TrialOptions){.profile.on_hosts_table = k % 2, .tilt = radians(2)});
    assert_int_equal(trial.outcomes[0], OUTCOME_RESTS);
    assert_int_equal(trial.objects[0].rests_on.count, 1);
    assert_string_equal(trial.objects[0].rests_on.items[0], "world");
  }
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  blocks->estimate.bodies[3].pose.offset.x += 0.05;
  assert_string_equal(try_blocks(box, blocks).objects[0].status, "moves");
}

static void test_a_body_under_a_hosts_options_never_sleeps(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks_move(blocks, (Affine){rotation_from_vector(vec3(0, radians(25), 0)), {0, 0, 0}});
  blocks->estimate.bodies[0].friction = blocks->estimate.bodies[1].friction = 0.4;
  const Host host =
      host_of(*state, "<option sleep_tolerance='100'><flag sleep='enable'/></option>", NULL);
  assert_string_equal(try_with(*state, blocks, (TrialOptions){.host = &host}).objects[0].status,
                      "moves");
}

static void test_a_body_that_falls_is_named_and_written_as_estimated(void** state) {
  Blocks* blocks = one_brick(*state);
  Trial sound = try_blocks(*state, one_brick(*state));
  blocks_add(blocks, "balloon", kBrick, vec3(kBrick.x + 0.003, 0, 0.05));
  blocks_add(blocks, "apart", kBrick, vec3(-0.2, 0, kBrick.z / 2));
  Trial trial = try_blocks(*state, blocks);
  assert_false(trial.at_rest);
  assert_string_equal(trial.objects[2].status, "rests");
  assert_true(trial.outcomes[0] == OUTCOME_UNPROVEN && trial.outcomes[1] == OUTCOME_MOVED);
  assert_string_equal(trial.objects[0].status, "untested");
  assert_null(trial.objects[0].reason);
  assert_string_equal(trial.objects[1].status, "moves");
  assert_near(trial.model.bodies[1].pose.offset.z, 0.05, 1e-9);
  assert_true(trial_is_better(&sound, &trial) && !trial_is_better(&trial, &sound));
}

static void test_only_an_island_that_changed_is_run_again(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks_stack(blocks, "top", scale(kBrick, 0.8), 0);
  const int apart = blocks_add(blocks, "apart", kBrick, vec3(-0.2, 0, kBrick.z / 2));
  const Trial first = try_blocks(*state, blocks);
  assert_true(first.at_rest && first.island_count == 2);
  blocks->estimate.bodies[apart].pose.offset.z += 0.01;
  const Trial second = try_with(*state, blocks, (TrialOptions){.earlier = &first});
  assert_ptr_equal(second.islands[0].compiled.model, first.islands[0].compiled.model);
  assert_string_equal(second.objects[1].status, "rests");
  assert_string_equal(second.objects[1].rests_on.items[0], "brick");
  assert_string_equal(second.objects[apart].status, "moves");
}

// A tilted stack slides and tumbles, so that pairs come and go.
static void test_a_quick_run_has_the_contacts_and_forces_that_mujoco_finds(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = one_brick(box);
  for (int b = 0; b < 3; b++)
    blocks_stack(blocks, arena_format(box->arena, "upper%d", b), scale(kBrick, 0.9 - 0.1 * b), b);
  blocks->estimate.bodies[1].friction = 0.9;
  const Trial trial = try_blocks(box, blocks);
  Run run;
  run_prepare(&run, &trial.islands->tested);
  run.model.opt.gravity[1] = -9;
  const mjModel stock = run.model;
  mjData* same = own_data(box->arena, mj_makeData(&stock));
  run_own_scene(box->arena, &run, true);
  run.substeps = 1;
  assert_true(run_start(box->arena, &run));
  for (int step = 0; step < 200; step++) {
    assert_true(run_advance(&run));
    mju_copy(same->qpos, run.data->qpos, (int)stock.nq);
    mju_copy(same->qvel, run.data->qvel, (int)stock.nv);
    mj_forward(&stock, same);
    for (int b = 0; b < 4; b++)  // to a hundredth of gravity
      assert_near(mju_dist3(ROW(run.data->qacc, b, 6), ROW(same->qacc, b, 6)), 0, 0.1);
    assert_int_equal(run.data->ncon, same->ncon);
    for (const mjContact* ours = run.data->contact; ours < run.data->contact + same->ncon; ours++) {
      bool is_found = false;
      for (const mjContact* at = same->contact; at < same->contact + same->ncon; at++) {
        is_found |= at->geom[0] == ours->geom[0] && at->geom[1] == ours->geom[1] &&
                    fabs(at->dist - ours->dist) < 1e-12 && at->dim == ours->dim &&
                    at->mu == ours->mu && at->friction[4] == ours->friction[4] &&
                    at->solref[1] == ours->solref[1] && at->solimp[2] == ours->solimp[2];
      }
      assert_true(is_found);
    }
  }
  assert_true(fabs(run.data->qpos[3 * 7 + 1]) > 0.02);
}

static void hold(Blocks* blocks, int body) {
  blocks->estimate.bodies[body].is_static = blocks->estimate.bodies[body].is_held = true;
}

static void test_a_held_body_is_named_and_the_others_are_still_tested(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "domino", vec3(0.02, 0.04, 0.2), ON_SUPPORT);
  blocks_add(blocks, "brick", kBrick, vec3(0.2, 0, kBrick.z / 2 + 4e-4));
  hold(blocks, blocks_add(blocks, "gripped", kBrick, vec3(-0.2, 0, 0.3)));
  const Trial trial = try_with(box, blocks, (TrialOptions){.tilt = radians(7)});
  assert_false(trial.at_rest);
  assert_string_equal(trial.objects[2].status, "unsupported");
  assert_contains(trial.objects[2].reason, "held fixed");
  assert_contains(trial.objects[2].reason, "\"static\": true");
  for (int b = 0; b < 2; b++) {
    assert_string_equal(trial.objects[b].status, "rests");
    assert_null(trial.objects[b].reason);
  }
  assert_int_equal(trial.outcomes[0], OUTCOME_NO_MARGIN);
  assert_near(trial.model.bodies[1].pose.offset.z, kBrick.z / 2, 1e-5);
}

static void test_every_body_may_be_held(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  hold(blocks, blocks_add(blocks, "gripped", kBrick, vec3(0, 0, 0.3)));
  const Trial trial = try_with(box, blocks, (TrialOptions){.tilt = radians(2)});
  assert_false(trial.at_rest);
  assert_string_equal(trial.objects[0].status, "unsupported");
}

static void test_a_short_fall_into_a_stable_place_is_no_rest(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + 2e-3));
  assert_string_equal(try_blocks(box, blocks).objects[0].status, "moves");
}

static void test_a_fault_fails_a_body_that_stays_still(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks->estimate.bodies[0].fault = FAULT_MISFIT;
  Trial trial = try_blocks(*state, blocks);
  assert_true(!trial.at_rest && trial.outcomes[0] == OUTCOME_UNPROVEN);
  assert_string_equal(trial.objects[0].status, "misfit");
}

static void test_a_static_misfit_fails_the_scene(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks->estimate.bodies[0].is_static = true;
  blocks->estimate.bodies[0].fault = FAULT_MISFIT;
  blocks_stack(blocks, "top", scale(kBrick, 0.6), 0);
  const Trial trial = try_blocks(*state, blocks);
  assert_false(trial.at_rest);
  assert_string_equal(trial.objects[0].status, "misfit");
  assert_contains(trial.objects[0].reason, "silhouette");
  assert_string_equal(trial.objects[1].status, "rests");
}

// A brick that a fixed lid holds `depth` deep in the table.
static Trial try_wedged(Sandbox* box, double depth) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 - depth));
  blocks_add(blocks, "lid", scale(kBrick, 2), vec3(0, 0, 2 * kBrick.z - 2 * depth));
  blocks->estimate.bodies[1].is_static = true;
  return try_blocks(box, blocks);
}

static void test_a_wedged_body_lacks_margin_and_then_overlaps(void** state) {
  Trial trial = try_wedged(*state, 0.6e-3);
  assert_int_equal(trial.outcomes[0], OUTCOME_NO_MARGIN);
  assert_contains(trial.warnings.items[0], "\"brick_hull0\" lies 0.6 mm deep");
  trial = try_wedged(*state, 1.2e-3);
  assert_string_equal(trial.objects[0].status, "overlaps");
  assert_contains(trial.objects[0].reason, "1.2 mm deep");
}

static void test_a_slope_holds_only_with_friction(void** state) {
  Blocks* blocks = one_brick(*state);
  blocks_move(blocks, (Affine){rotation_from_vector(vec3(0, radians(25), 0)), {0, 0, 0}});
  assert_true(try_blocks(*state, blocks).at_rest);
  blocks->estimate.bodies[blocks->estimate.object_count].friction =
      blocks->estimate.bodies[0].friction = 0.3;
  assert_contains(try_blocks(*state, blocks).objects[0].reason, "it moves");
}

static void test_a_body_that_rests_without_margin_calls_for_a_retry(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = one_brick(box);
  blocks_stack(blocks, "domino", vec3(0.02, 0.04, 0.2), 0);
  Trial trials[2];
  for (int k = 0; k < 2; k++) {  // it tips at 5.7°
    trials[k] = try_with(box, blocks, (TrialOptions){.tilt = radians(k ? 5.8 : 5.4)});
    assert_true(trials[k].at_rest && trials[k].outcomes[0] == OUTCOME_RESTS);
    assert_int_equal(trials[k].outcomes[1], k ? OUTCOME_NO_MARGIN : OUTCOME_RESTS);
    assert_int_equal(trials[k].warnings.count, k);
  }
  assert_true(trial_is_better(&trials[0], &trials[1]) && !trial_is_better(&trials[1], &trials[0]));
}

// A plank whose ends overlap two pillars by `overlap`.
static Trial try_bridge(Sandbox* box, double overlap) {
  Blocks* blocks = blocks_create(box->arena);
  for (int side = -1; side <= 1; side += 2)
    blocks_add(blocks, side < 0 ? "left" : "right", kBrick, vec3(side * (0.15 - overlap), 0, 0.02));
  blocks_add(blocks, "plank", vec3(0.2, 0.04, 0.01), vec3(0, 0, 0.045));
  return try_with(box, blocks, (TrialOptions){.tilt = radians(2)});
}

static void test_a_body_that_a_nudge_brings_down_calls_for_a_retry(void** state) {
  const Trial narrow = try_bridge(*state, 0.5e-3), wide = try_bridge(*state, 5e-3);
  assert_true(narrow.at_rest);
  assert_int_equal(narrow.outcomes[2], OUTCOME_FRAGILE);
  assert_contains(narrow.warnings.items[0], "\"plank\" rests, but collapses after");
  assert_int_equal(wide.collapses + wide.warnings.count, 0);
  assert_true(trial_is_better(&wide, &narrow) && !trial_is_better(&narrow, &wide));
}

// Along its diagonal, MuJoCo's default pyramid has 0.71 of the friction of the cone.
static void test_a_body_that_needs_the_elliptic_cone_has_no_margin(void** state) {
  Sandbox* box = *state;
  int shaky = 0;
  for (int degrees = 0; degrees < 90; degrees += 15) {
    Blocks* blocks = one_brick(box);
    const Vec3 axis = vec3(cos(radians(degrees)), sin(radians(degrees)), 0);
    blocks_move(blocks, (Affine){rotation_from_vector(scale(axis, radians(23))), {0, 0, 0}});
    blocks->estimate.bodies[blocks->estimate.object_count].friction =
        blocks->estimate.bodies[0].friction = 0.5;
    const Trial trial = try_with(box, blocks, (TrialOptions){.tilt = 1e-3});
    assert_true(trial.at_rest);
    if (trial.outcomes[0] != OUTCOME_NO_MARGIN) continue;
    assert_contains(trial.warnings.items[0], "default friction");
    shaky++;
  }
  assert_true(shaky > 0 && shaky < 6);
}

static Trial try_in_host(Sandbox* box, const char* elements, const char* keyframe) {
  const Host host = host_of(box, elements, keyframe);
  Blocks* blocks = one_brick(box);
  blocks_stack(blocks, "top", scale(kBrick, 0.6), 0);
  return try_with(
      box, blocks,
      (TrialOptions){.profile.on_hosts_table = true, .host = &host, .tilt = radians(2)});
}

#define TABLE "<body name='table' pos='1 2 2.9'><geom type='box' size='.5 .5 .1'/></body>"

static void test_a_scene_rests_on_its_host_and_keeps_its_own_frame_and_names(void** state) {
  const Trial trial = try_in_host(*state, "<worldbody>" TABLE "</worldbody>", NULL);
  assert_true(trial.at_rest);
  assert_int_equal(trial.warnings.count + trial.compiler_warnings.count, 0);
  assert_string_equal(trial.objects[0].rests_on.items[0], "table");
  assert_string_equal(trial.objects[1].rests_on.items[0], "brick");
  const Affine estimated = trial.estimate->bodies[1].pose;
  assert_near(distance(trial.model.bodies[1].pose.offset, estimated.offset), 0, 1e-4);
  assert_near(distance(trial.after[1].linear.x, estimated.linear.x), 0, 1e-3);
}

static void test_a_host_without_a_table_there_carries_nothing(void** state) {
  const char* hosts[] = {
      "", "<worldbody><geom type='plane' size='0 0 1' pos='0 0 2.997'/></worldbody>"};
  for (int k = 0; k < 2; k++) {
    const Trial trial = try_in_host(*state, hosts[k], NULL);
    assert_false(trial.at_rest);
    assert_string_equal(trial.objects[0].status, "unsupported");
    assert_contains(trial.objects[0].reason, "the host has nothing under it");
    assert_string_equal(trial.objects[1].status, "moves");
  }
}

static void test_the_hosts_own_contact_settings_count(void** state) {
  const Trial trial = try_in_host(
      *state,
      "<default><geom priority='1' solref='.3 1'/></default><worldbody>" TABLE "</worldbody>",
      NULL);
  assert_false(trial.at_rest);
}

// The ram slides along x, and starts inside the lower brick unless a keyframe draws it back.
static const char kRam[] =
    "<worldbody>" TABLE
    "<body name='ram' pos='1 2 3.02'><joint name='x' type='slide' axis='1 0 0' damping='50'/>"
    "<geom size='.015'/></body></worldbody><actuator><motor joint='x'/></actuator><keyframe>"
    "<key name='back' qpos='-.2'/><key name='push' qpos='-.2' ctrl='3'/>"
    "<key name='crawl' qpos='-.2' ctrl='.3'/></keyframe>";

static void test_the_host_starts_from_its_keyframe(void** state) {
  const Trial inside = try_in_host(*state, kRam, NULL), back = try_in_host(*state, kRam, "back");
  assert_string_equal(inside.objects[0].status, "overlaps");
  assert_contains(inside.objects[0].reason, "deep in the host's \"ram\"");
  assert_true(back.at_rest);
  assert_int_equal(back.warnings.count + back.compiler_warnings.count, 0);
}

// At 60 mm/s it arrives after 2 s, and at 6 mm/s only after the longest run.
static void test_a_host_that_moves_is_watched_until_it_pushes(void** state) {
  const Trial pushed = try_in_host(*state, kRam, "push"), late = try_in_host(*state, kRam, "crawl");
  assert_false(pushed.at_rest);
  assert_contains(pushed.objects[0].reason, "the host's \"ram\" moves against it");
  assert_true(late.at_rest);
  assert_contains(late.warnings.items[0], "\"ram\" still moves after 8 s");
}

#define CUBE(place)                                   \
  "<worldbody>" TABLE "<body name='cube' pos='" place \
  "'><freejoint/>"                                    \
  "<geom type='box' size='.02 .02 .02' density='9000'/></body></worldbody>"

static void test_the_hosts_free_body_counts_only_if_it_strikes(void** state) {
  assert_true(try_in_host(*state, CUBE("1.3 2 3.1"), NULL).at_rest);
  assert_false(try_in_host(*state, CUBE("1.01 2.035 3.5"), NULL).at_rest);
}

static Trial try_soft(Sandbox* box, const Blocks* blocks) {
  return try_with(box, blocks, (TrialOptions){.profile.is_soft = true, .tilt = radians(2)});
}

static void test_a_soft_tower_may_sink_but_a_soft_brick_may_not_fall(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = one_brick(box);
  for (int b = 1; b < 9; b++)
    blocks_stack(blocks, arena_format(box->arena, "brick%d", b), scale(kBrick, pow(0.99, b)),
                 b - 1);
  const Trial tower = try_with(box, blocks, (TrialOptions){.profile.is_soft = true});
  assert_true(tower.at_rest && tower.objects[8].settling > tower.limits.drift_limit);
  for (int b = 0; b < 9; b++) assert_int_equal(tower.outcomes[b], OUTCOME_RESTS);
  assert_int_equal(tower.warnings.count, 0);

  blocks = blocks_create(box->arena);
  blocks_add(blocks, "brick", kBrick, vec3(0, 0, kBrick.z / 2 + 2e-3));
  assert_string_equal(try_soft(box, blocks).objects[0].status, "moves");
}

static void test_a_soft_plank_rests_at_any_size(void** state) {
  const double factors[] = {0.2, 1, 5};
  for (int k = 0; k < 3; k++) {
    Blocks* blocks = blocks_plank_on_a_step(((Sandbox*)*state)->arena);
    blocks_scale(blocks, factors[k]);
    assert_int_equal(try_soft(*state, blocks).outcomes[0], OUTCOME_RESTS);
  }
}

static Blocks* brick_on_a_slope(Sandbox* box, Vec3 axis) {
  Blocks* blocks = one_brick(box);
  blocks_move(blocks, (Affine){rotation_from_vector(scale(axis, radians(23))), {0, 0, 0}});
  blocks->estimate.bodies[1].friction = blocks->estimate.bodies[0].friction = 0.5;
  return blocks;
}

// The lower its impratio, the faster the brick creeps.
static void test_soft_contacts_may_creep_only_so_far_in_ten_seconds(void** state) {
  Sandbox* box = *state;
  const Blocks* blocks = brick_on_a_slope(box, unit_axis(1));
  const int ratios[] = {6, 1};
  for (int k = 0; k < 2; k++) {
    const Host host = host_of(
        box, arena_format(box->arena, "<option cone='elliptic' impratio='%d'/>", ratios[k]), NULL);
    const Trial trial =
        try_with(box, blocks, (TrialOptions){.profile.is_soft = true, .host = &host});
    assert_int_equal(trial.at_rest, k == 0);
    assert_true(trial.objects[0].creep * REST_SECONDS > trial.limits.drift_limit);
    if (k == 0) continue;
    assert_contains(trial.objects[0].reason, "mm in 10 s");
    assert_contains(trial.warnings.items[0], "impratio=\"100\"");
  }
}

static void test_a_soft_body_that_slides_in_training_gets_a_warning_and_no_retry(void** state) {
  int warned = 0;
  for (int degrees = 0; degrees < 90; degrees += 45) {
    const Blocks* blocks =
        brick_on_a_slope(*state, vec3(cos(radians(degrees)), sin(radians(degrees)), 0));
    const Trial trial = try_soft(*state, blocks);
    assert_int_equal(trial.outcomes[0], OUTCOME_RESTS);
    if (trial.warnings.count) assert_contains(trial.warnings.items[0], "training host's solver");
    warned += trial.warnings.count;
  }
  assert_int_equal(warned, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_stack_on_a_static_body_rests),
      SANDBOXED(test_the_model_starts_in_its_settled_state),
      SANDBOXED(test_a_plank_rests_on_a_step_and_a_wall_at_any_size),
      SANDBOXED(test_a_body_under_a_hosts_options_never_sleeps),
      SANDBOXED(test_a_body_that_falls_is_named_and_written_as_estimated),
      SANDBOXED(test_only_an_island_that_changed_is_run_again),
      SANDBOXED(test_a_quick_run_has_the_contacts_and_forces_that_mujoco_finds),
      SANDBOXED(test_a_held_body_is_named_and_the_others_are_still_tested),
      SANDBOXED(test_every_body_may_be_held),
      SANDBOXED(test_a_short_fall_into_a_stable_place_is_no_rest),
      SANDBOXED(test_a_fault_fails_a_body_that_stays_still),
      SANDBOXED(test_a_static_misfit_fails_the_scene),
      SANDBOXED(test_a_body_that_a_nudge_brings_down_calls_for_a_retry),
      SANDBOXED(test_a_wedged_body_lacks_margin_and_then_overlaps),
      SANDBOXED(test_a_body_that_needs_the_elliptic_cone_has_no_margin),
      SANDBOXED(test_a_body_that_rests_without_margin_calls_for_a_retry),
      SANDBOXED(test_a_scene_rests_on_its_host_and_keeps_its_own_frame_and_names),
      SANDBOXED(test_a_host_without_a_table_there_carries_nothing),
      SANDBOXED(test_the_hosts_own_contact_settings_count),
      SANDBOXED(test_the_host_starts_from_its_keyframe),
      SANDBOXED(test_a_host_that_moves_is_watched_until_it_pushes),
      SANDBOXED(test_the_hosts_free_body_counts_only_if_it_strikes),
      SANDBOXED(test_a_soft_tower_may_sink_but_a_soft_brick_may_not_fall),
      SANDBOXED(test_a_soft_plank_rests_at_any_size),
      SANDBOXED(test_soft_contacts_may_creep_only_so_far_in_ten_seconds),
      SANDBOXED(test_a_soft_body_that_slides_in_training_gets_a_warning_and_no_retry),
      SANDBOXED(test_a_slope_holds_only_with_friction)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
