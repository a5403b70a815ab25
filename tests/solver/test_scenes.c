// Whole runs on generated scenes, held against their truth.
#include <jansson.h>

#include "geometry/union.h"
#include "harness/example.h"
#include "harness/shapes.h"
#include "plugin/pipeline.h"
#include "validation/settle.h"

static Trial fit(Sandbox* box) {
  AtrestOptions options = {.max_hulls = 26, .cone_share = 0.65, .tilt = radians(3), .retries = 1};
  Fitted fitted;
  assert_succeeds(box, pipeline_fit_file(box->arena, MANIFEST, &options, &fitted, &box->error));
  return fitted.trial;
}

// The mean distance from the true surface, hidden sides included, to the estimated one.
static double shape_error(const TrueObject* truth, const EstimatedBody* body) {
  const Mesh* mesh = &truth->solid.surface;
  const Affine to_body = compose(affine_inverse(body->pose), truth->pose);
  double sum = 0, area = 0;
  for (int t = 0; t < mesh->triangle_count; t++) {
    Vec3 p =
        transform(to_body, triangle_point(mesh->vertices, mesh->triangles[t], vec3(0.3, 0.3, 0.4)));
    SurfacePoint found;
    union_nearest(body->hulls, body->hull_count, p, NULL, 0, 1, &found);
    area += norm(triangle_cross(mesh->vertices, mesh->triangles[t]));
    sum += norm(triangle_cross(mesh->vertices, mesh->triangles[t])) * found.distance;
  }
  return sum / area;
}

static Trial assert_rests_as_seen(Sandbox* box, ExampleTruth truth) {
  Trial trial = fit(box);
  assert_true(trial.at_rest);
  double error = 0;
  for (int b = 0; b < truth.object_count; b++) {
    const EstimatedBody* body = &trial.parts.estimate->bodies[b];
    error += shape_error(&truth.objects[b], body) / truth.object_count;
    assert_true(body->fit < 1.2e-3 && body->residual < 2e-3);
  }
  assert_true(error < 1.5e-3);
  for (int way = 0; way < 4; way++) {
    mjModel* tilted = mj_copyModel(NULL, trial.model.model);
    tilted->opt.gravity[way / 2] = (way % 2 ? 1 : -1) * 9.81 * tan(radians(2));
    SettleOptions options = settle_default_options();
    options.seconds = options.most_seconds = 0.3;
    Settled settled;
    assert_succeeds(box, settle_run(box->arena, tilted, options, &settled, &box->error));
    mj_deleteModel(tilted);
    for (int b = 0; b < settled.body_count; b++) assert_true(settled.bodies[b].drift < 0.3e-3);
  }
  return trial;
}

static void set_field(int object, const char* key, json_t* value) {
  json_t* manifest = json_load_file(MANIFEST, 0, NULL);
  json_object_set_new(json_array_get(json_object_get(manifest, "objects"), (size_t)object), key,
                      value);
  assert_int_equal(json_dump_file(manifest, MANIFEST, 0), 0);
  json_decref(manifest);
}

static void test_a_tower_keeps_its_boxes_and_their_densities(void** state) {
  Trial trial = assert_rests_as_seen(*state, write_example(*state, "tower", 0));
  for (int b = 0; b < trial.parts.estimate->body_count; b++) {
    assert_int_equal(trial.parts.estimate->bodies[b].hull_count, 1);
    assert_near(trial.parts.estimate->bodies[b].densities[0], 500, 0);
  }
}

static void test_leaning_planks_with_a_given_mass_and_a_static_box(void** state) {
  ExampleTruth truth = write_example(*state, "lean", 0);
  set_field(0, "static", json_true());
  set_field(1, "mass", json_real(0.25));
  set_field(2, "density", json_real(1200));
  Trial trial = assert_rests_as_seen(*state, truth);
  assert_int_equal(trial.model.model->nv, 6 * (truth.object_count - 1));
  assert_near(trial.parts.estimate->bodies[1].mass.mass, 0.25, 1e-9);
  assert_near(trial.parts.estimate->bodies[2].densities[0], 1200, 0);
}

static void test_nested_vessels(void** state) {
  assert_rests_as_seen(*state, write_example(*state, "nest", 0));
}

static void test_a_pile(void** state) {
  assert_rests_as_seen(*state, write_example(*state, "pile", 8));
}

static void test_a_heavy_end_holds_up_an_overhang(void** state) {
  const EstimatedBody* hammer =
      &assert_rests_as_seen(*state, write_example(*state, "overhang", 0)).parts.estimate->bodies[1];
  assert_int_equal(hammer->hull_count, 2);
  assert_true(greater(hammer->densities[0], hammer->densities[1]) >
              1.5 * lesser(hammer->densities[0], hammer->densities[1]));
}

static void test_a_counterweight_gets_denser(void** state) {
  Trial trial = assert_rests_as_seen(*state, write_example(*state, "counterweight", 0));
  assert_true(trial.parts.estimate->bodies[2].densities[0] > 600);
}

static void test_a_plain_plank_gets_a_heavy_end_if_nothing_else_helps(void** state) {
  write_example(*state, "counterweight", 0);
  json_t* manifest = json_load_file(MANIFEST, 0, NULL);
  json_object_del(json_array_get(json_object_get(manifest, "objects"), 1), "density");
  assert_int_equal(json_dump_file(manifest, MANIFEST, 0), 0);
  json_decref(manifest);
  set_field(2, "density", json_real(30));
  Trial trial = fit(*state);
  assert_true(trial.at_rest);
  assert_int_equal(trial.parts.estimate->bodies[1].hull_count, 2);
}

static void test_a_floating_object_gets_no_prop(void** state) {
  ExampleTruth truth = write_example(*state, "floating", 0);
  Trial trial = fit(*state);
  const EstimatedBody* bodies = trial.parts.estimate->bodies;
  assert_false(trial.at_rest);
  assert_int_equal(bodies[0].fault, FAULT_NONE);
  assert_int_equal(bodies[1].fault, FAULT_UNSUPPORTED);
  assert_true(shape_error(&truth.objects[1], &bodies[1]) < 2e-3);
}

static void test_a_slippery_slope_is_not_explained_away(void** state) {
  write_example(*state, "slope", 0);
  Trial trial = fit(*state);
  assert_false(trial.at_rest);
  assert_int_equal(trial.parts.estimate->bodies[0].fault, FAULT_UNBALANCED);
  assert_near(trial.parts.estimate->bodies[0].densities[0], 500, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_tower_keeps_its_boxes_and_their_densities),
      SANDBOXED(test_leaning_planks_with_a_given_mass_and_a_static_box),
      SANDBOXED(test_nested_vessels),
      SANDBOXED(test_a_pile),
      SANDBOXED(test_a_heavy_end_holds_up_an_overhang),
      SANDBOXED(test_a_counterweight_gets_denser),
      SANDBOXED(test_a_plain_plank_gets_a_heavy_end_if_nothing_else_helps),
      SANDBOXED(test_a_floating_object_gets_no_prop),
      SANDBOXED(test_a_slippery_slope_is_not_explained_away),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
