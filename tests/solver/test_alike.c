// Objects that look alike, or are declared to be alike, and those that only resemble each other.
#include "solver/one_view.h"

enum { MOST_OBJECTS = 8 };

static const Vec3 kRed = {200, 50, 40}, kBlue = {50, 80, 190};

typedef struct {
  Sandbox* box;
  TrueObject objects[MOST_OBJECTS];
  Vec3 colors[MOST_OBJECTS];
  int count;
  Frames* seen;
  SolverOptions options;
} Table;

static Table table_for(void** state) {
  Table table = {.box = *state, .options = kSolverOptions};
  table.options.share_shapes = true;
  return table;
}

// Stands a solid on the table, turned about the vertical.
static TrueObject* stand(Table* table, Solid solid, Vec3 color, double x, double y,
                         double degrees) {
  TrueObject* object = &table->objects[table->count];
  *object = put(solid, x, y, 0);
  object->name = arena_format(table->box->arena, "thing%d", table->count);
  object->pose.linear = rotation_from_vector(vec3(0, 0, radians(degrees)));
  table->colors[table->count++] = color;
  return object;
}

static Solid cube(const Table* table, double side) {
  return solid_box(table->box->arena, vec3(side, side, side));
}

static ObservedObject* photograph(Table* table) {
  table->seen = observe(table->box->arena, table->objects, table->count);
  View* view = table->seen->views;
  const int size = view->camera.width * view->camera.height;
  view->color = NEW(table->box->arena, uint8_t, 3 * size);
  for (int i = 0; i < 3 * size; i++)
    if (view->label[i / 3] >= 0)
      view->color[i] = (uint8_t)component(table->colors[view->label[i / 3]], i % 3);
  return table->seen->objects;
}

static Estimate solve(Table* table) {
  Sandbox* box = table->box;
  Solver* solver;
  if (!table->seen) photograph(table);
  clouds_build(box->arena, arena_child(box->arena), table->seen);
  assert_succeeds(box, solver_run(box->arena, observe_frames(box, table->seen), table->options,
                                  &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, box->arena);
  for (int b = 0; b < estimate.object_count; b++)
    assert_int_equal(estimate.bodies[b].fault, FAULT_NONE);
  return estimate;
}

static void assert_one_shape(const EstimatedBody* bodies, int count) {
  for (const EstimatedBody* body = bodies; body < bodies + count; body++) {
    assert_non_null(body->shape_group);
    assert_string_equal(body->shape_group, bodies->shape_group);
    assert_int_equal(body->departure, DEPARTURE_NONE);
    assert_ptr_equal(body->hulls, bodies->hulls);
    assert_near(body->mass.mass, bodies->mass.mass, 0);
  }
}

static void assert_own_shapes(const Estimate* estimate) {
  for (int b = 0; b < estimate->object_count; b++) assert_null(estimate->bodies[b].shape_group);
}

// Along a direction of the true object's own frame.
static double width_of(const EstimatedBody* body, const TrueObject* truth, Vec3 direction) {
  direction = mat_apply(truth->pose.linear, direction);
  return reach_along(body, direction) + reach_along(body, neg(direction));
}

// The last one carries another, and faces the camera squarely, so that it shows only its front.
static void set_six_cubes(Table* table) {
  for (int i = 0; i < 4; i++)
    stand(table, cube(table, 0.05), kRed, 0.09 * (i - 1.5), -0.11, 10 + 17 * i);
  stand(table, cube(table, 0.05), kRed, 0, 0.037, 0)->pose.offset.z = 0.05;
  stand(table, cube(table, 0.05), kRed, 0, 0.04, 0);
}

static void test_equal_cubes_give_a_hidden_one_its_depth(void** state) {
  Table table = table_for(state);
  set_six_cubes(&table);
  const EstimatedBody* bodies = solve(&table).bodies;
  assert_one_shape(bodies, 6);
  for (int k = 0; k < 3; k++)
    assert_near(width_of(&bodies[5], &table.objects[5], unit_axis(k)), 0.05, 3e-3);
  assert_false(bodies[5].confidence.doubts & DOUBT_HIDDEN_SIZE);

  table.options.share_shapes = false;
  const Estimate apart = solve(&table);
  assert_own_shapes(&apart);
  assert_true(fabs(width_of(&apart.bodies[5], &table.objects[5], unit_axis(1)) - 0.05) > 6e-3);
}

static void test_each_size_and_colour_has_a_group_of_its_own(void** state) {
  Table table = table_for(state);
  for (int i = 0; i < 6; i++) {
    const int kind = i / 2;
    stand(&table, cube(&table, kind == 1 ? 0.056 : 0.05), kind == 2 ? kBlue : kRed,
          0.11 * (kind - 1), 0.16 * (i % 2) - 0.08, 13 * i);
  }
  const EstimatedBody* bodies = solve(&table).bodies;
  for (int b = 0; b < 6; b += 2) {
    assert_one_shape(bodies + b, 2);
    assert_string_not_equal(bodies[b].shape_group, bodies[(b + 2) % 6].shape_group);
  }
}

static void test_boxes_that_differ_in_one_side_stay_apart(void** state) {
  Table table = table_for(state);
  for (int i = 0; i < 3; i++)
    stand(&table,
          solid_box(table.box->arena, vec3(0.05, i == 1 ? 0.06 : 0.05, i == 2 ? 0.042 : 0.05)),
          kRed, 0.11 * (i - 1), 0, 30);
  const Estimate estimate = solve(&table);
  assert_own_shapes(&estimate);
}

// The wall leaves a strip of the second cube to see.
static void set_cube_behind_wall(Table* table) {
  stand(table, cube(table, 0.05), kRed, -0.12, 0, 30);
  stand(table, cube(table, 0.05), kRed, 0.05, 0.04, 0);
  stand(table, solid_box(table->box->arena, vec3(0.12, 0.04, 0.085)), kBlue, 0.05, -0.02, 0);
}

static void test_a_small_patch_takes_a_shape_only_if_that_is_declared(void** state) {
  Table table = table_for(state);
  set_cube_behind_wall(&table);
  const Estimate guessed = solve(&table);
  assert_own_shapes(&guessed);

  table.options.share_shapes = false;
  ObservedObject* objects = photograph(&table);
  objects[0].shape_group = objects[1].shape_group = "cubes";
  const EstimatedBody* bodies = solve(&table).bodies;
  assert_one_shape(bodies, 2);
  assert_string_equal(bodies->shape_group, "cubes");
  assert_true(is_solid(&bodies[1], vec3(0.05, 0.025, 0.01)));
}

// Only its upper part shows, and that is all that a cube could explain.
static void test_a_shape_that_would_hang_in_the_air_is_not_taken(void** state) {
  Table table = table_for(state);
  stand(&table, cube(&table, 0.05), kRed, -0.12, 0, 40);
  stand(&table, solid_box(table.box->arena, vec3(0.05, 0.05, 0.075)), kRed, 0.05, 0.04, 0);
  stand(&table, solid_box(table.box->arena, vec3(0.12, 0.04, 0.06)), kBlue, 0.05, -0.012, 0);
  const Estimate estimate = solve(&table);
  assert_own_shapes(&estimate);
  assert_near(width_of(&estimate.bodies[1], &table.objects[1], unit_axis(2)), 0.075, 3e-3);
}

static void test_round_things_share_a_shape_in_any_pose(void** state) {
  Table table = table_for(state);
  const Solid can = solid_can(table.box->arena, 0.025, 0.08),
              cup = solid_vessel(table.box->arena, 0.03, 0.04, 0.07);
  stand(&table, can, kRed, -0.12, -0.08, 0);
  stand(&table, can, kRed, 0, 0, 0)->pose = lay(can, -0.04, -0.08).pose;
  stand(&table, cup, kBlue, -0.07, 0.09, 0);
  stand(&table, cup, kBlue, 0.07, 0.09, 0);
  stand(&table, solid_can(table.box->arena, 0.03, 0.08), kRed, 0.13, -0.08, 0);
  const EstimatedBody* bodies = solve(&table).bodies;
  assert_one_shape(bodies, 2);
  assert_one_shape(bodies + 2, 2);
  assert_false(is_solid(&bodies[3], vec3(0.07, 0.09, 0.04)));
  assert_null(bodies[4].shape_group);
}

// A mallet: a round handle in a block.
static Solid mallet(Arena* arena) {
  Solid solid = solid_box(arena, vec3(0.03, 0.07, 0.03));
  const Solid handle = solid_can(arena, 0.011, 0.12);
  const Hull hulls[] = {
      solid.hulls[0],
      hull_transform(arena, handle.hulls,
                     (Affine){rotation_from_vector(vec3(0, M_PI_2, 0)), {0, 0, 0.011}})};
  solid.hulls = COPY(arena, Hull, hulls, 2);
  solid.hull_count = 2;
  return solid;
}

static void test_free_forms_share_a_shape(void** state) {
  Table table = table_for(state);
  stand(&table, mallet(table.box->arena), kRed, -0.13, -0.06, 20);
  stand(&table, mallet(table.box->arena), kRed, 0.13, 0.06, 170);
  assert_one_shape(solve(&table).bodies, 2);
}

static void test_a_declared_member_of_another_size_is_named(void** state) {
  Table table = table_for(state);
  for (int i = 0; i < 3; i++)
    stand(&table, cube(&table, i == 2 ? 0.065 : 0.05), i ? kRed : kBlue, 0.11 * (i - 1), 0, 30);
  ObservedObject* objects = photograph(&table);
  for (int i = 0; i < 3; i++) objects[i].shape_group = "cubes";
  const EstimatedBody* bodies = solve(&table).bodies;
  assert_one_shape(bodies, 2);
  assert_string_equal(bodies->shape_group, "cubes");
  assert_null(bodies[2].shape_group);
  assert_string_equal(bodies[2].left_group, "cubes");
  assert_int_not_equal(bodies[2].departure, DEPARTURE_NONE);
  assert_near(width_of(&bodies[2], &table.objects[2], unit_axis(2)), 0.065, 3e-3);
}

static void test_copies_of_a_mesh_have_one_shape(void** state) {
  for (int is_exact = 0; is_exact < 2; is_exact++) {
    Table table = table_for(state);
    const Solid can = solid_can(table.box->arena, 0.025, 0.08);
    for (int i = 0; i < 3; i++)
      stand(&table, can, i ? kRed : kBlue, 0.1 * (i - 1), 0.02 * i, 50 * i);
    ObservedObject* objects = photograph(&table);
    for (int i = 0; i < 3; i++) {
      objects[i].mesh = can.surface;
      objects[i].is_exact = is_exact;
      objects[i].shape_group = is_exact ? NULL : "cans";
      objects[i].pose = table.objects[i].pose;
      objects[i].pose.offset.x += 0.003;
      if (!is_exact) objects[i].pose.linear = mat_scale(objects[i].pose.linear, 0.94 + 0.06 * i);
    }
    const EstimatedBody* bodies = solve(&table).bodies;
    assert_one_shape(bodies, 3);
    for (int i = 0; i < 3; i++) {
      assert_near(distance(bodies[i].pose.offset, table.objects[i].pose.offset), 0,
                  is_exact ? 1.5e-3 : 5e-3);
      assert_near(reach_along(&bodies[i], unit_axis(2)), 0.08, 2e-3);
    }
  }
}

static void test_a_new_object_takes_the_shape_of_earlier_ones(void** state) {
  Table table = table_for(state);
  for (int i = 0; i < 2; i++)
    stand(&table, cube(&table, 0.05), kRed, 0.11 * (i - 1), 0, 25 + 20 * i);
  const Estimate earlier = solve(&table);
  stand(&table, cube(&table, 0.05), kRed, 0.11, 0, 35);
  photograph(&table);
  table.options.previous = &earlier;
  table.options.frozen = (const bool[]){true, true, false};
  const EstimatedBody* bodies = solve(&table).bodies;
  assert_one_shape(bodies, 3);
  assert_near(bodies[2].mass.mass / earlier.bodies->mass.mass, 1, 1e-4);
  for (int b = 0; b < 2; b++)
    assert_near(distance(bodies[b].pose.offset, earlier.bodies[b].pose.offset), 0, 1e-6);
}

static void test_groups_are_the_same_for_any_number_of_threads(void** state) {
  Table table = table_for(state);
  set_six_cubes(&table);
  table.options.threads = 1;
  const EstimatedBody* one = solve(&table).bodies;
  table.options.threads = 3;
  const EstimatedBody* three = solve(&table).bodies;
  for (int b = 0; b < table.count; b++) {
    assert_near(distance(one[b].pose.offset, three[b].pose.offset), 0, 0);
    assert_near(one[b].mass.mass, three[b].mass.mass, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_equal_cubes_give_a_hidden_one_its_depth),
      SANDBOXED(test_each_size_and_colour_has_a_group_of_its_own),
      SANDBOXED(test_boxes_that_differ_in_one_side_stay_apart),
      SANDBOXED(test_a_small_patch_takes_a_shape_only_if_that_is_declared),
      SANDBOXED(test_a_shape_that_would_hang_in_the_air_is_not_taken),
      SANDBOXED(test_round_things_share_a_shape_in_any_pose),
      SANDBOXED(test_free_forms_share_a_shape),
      SANDBOXED(test_a_declared_member_of_another_size_is_named),
      SANDBOXED(test_copies_of_a_mesh_have_one_shape),
      SANDBOXED(test_a_new_object_takes_the_shape_of_earlier_ones),
      SANDBOXED(test_groups_are_the_same_for_any_number_of_threads)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
