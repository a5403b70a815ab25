// A fit that starts from an earlier result.
#include <stdio.h>

#include "changing_scene.h"
#include "core/file.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/read_model.h"

static const Shot kNamed = {.has_names = true}, kAgain = {.previous = "old"};

static Solid brick(Sandbox* box) {
  return solid_box(box->arena, vec3(0.09, 0.05, 0.035));
}

// A red brick on a green slab, and a blue can beside them.
static Things stack_and_can(Sandbox* box) {
  Things things = {0};
  add_thing(&things, "slab", solid_box(box->arena, vec3(0.13, 0.1, 0.03)), kGreen,
            standing(-0.07, 0.02, 0, 25));
  add_thing(&things, "brick", brick(box), kRed, standing(-0.07, 0.02, 0.03, 50));
  add_thing(&things, "can", solid_can(box->arena, 0.03, 0.08), kBlue, standing(0.09, 0.06, 0, 0));
  return things;
}

static Model stored_model(Sandbox* box, const char* folder) {
  Model model;
  assert_succeeds(box, model_read(box->arena, arena_format(box->arena, "%s/scene.xml", folder),
                                  &model, &box->error));
  return model;
}

static Box bounds_of(Sandbox* box, const char* folder, int object) {
  const ModelBody* body = &stored_model(box, folder).bodies[object];
  Hull* hulls;
  int count;
  assert_true(model_body_hulls(box->arena, body, &hulls, &count));
  Box bounds = box_empty();
  for (int h = 0; h < count; h++)
    bounds =
        box_join(bounds, box_around_posed(hulls[h].vertices, hulls[h].vertex_count, body->pose));
  return bounds;
}

static void assert_change(const AtrestResult* result, const char* name, const char* change) {
  assert_string_equal(object_named(result, name)->change, change);
}

static void assert_mass_kept(const AtrestResult* before, const AtrestResult* after,
                             const char* name) {
  assert_near(object_named(after, name)->mass / object_named(before, name)->mass, 1, 1e-6);
}

static void test_a_scene_that_has_not_changed_stays_as_it_was(void** state) {
  Sandbox* box = *state;
  Things things = stack_and_can(box);
  const AtrestResult* first =
      fit_into(box, &things, (Shot){.has_names = true, .lacks_pose = true}, "old");
  assert_null(atrest_result_object(first, 0)->change);
  const Model before = stored_model(box, "old");
  const AtrestResult* again =
      fit_into(box, &things, (Shot){.lacks_pose = true, .previous = "old"}, "old");
  const Model after = stored_model(box, "old");
  assert_int_equal(after.object_count, 3);
  assert_null(atrest_result_gone(again, 0));
  for (int b = 0; b < 3; b++) {
    const ModelBody *was = &before.bodies[b], *now = &after.bodies[b];
    assert_string_equal(now->name, was->name);
    assert_change(again, was->name, "stayed");
    assert_string_equal(json_string_value(change_of(box, again, b, "shape")), "kept");
    assert_mass_kept(first, again, was->name);
    assert_near(distance(now->pose.offset, was->pose.offset), 0, 1e-5);
    assert_near(distance(now->mass.center, was->mass.center), 0, 1e-5);
    const Texture texture = was->visual.texture;
    assert_memory_equal(now->visual.texture.rgb, texture.rgb,
                        3 * (size_t)texture.width * (size_t)texture.height);
  }
}

static void test_what_moved_came_and_went_is_told_apart(void** state) {
  Sandbox* box = *state;
  Things before = stack_and_can(box), after = {0};
  const AtrestResult* first = fit_into(box, &before, kNamed, "old");
  // The labels are in another order, the brick stands on its end, and a yellow can is in the blue
  // one's place.
  const Affine on_end = {
      mat_mul(standing(0, 0, 0, -30).linear, rotation_from_vector(vec3(0, M_PI_2, 0))),
      {0.02, -0.12, 0.045}};
  add_thing(&after, "", before.objects[2].solid, kYellow, before.objects[2].pose);
  add_thing(&after, "", brick(box), kRed, on_end);
  add_thing(&after, "", before.objects[0].solid, kGreen, before.objects[0].pose);
  const AtrestResult* result = fit_into(box, &after, kAgain, "new");
  assert_int_equal(atrest_result_object_count(result), 3);
  assert_string_equal(atrest_result_object(result, 0)->change, "came");
  assert_string_equal(atrest_result_object(result, 1)->name, "brick");
  assert_change(result, "brick", "moved");
  assert_change(result, "slab", "stayed");
  assert_string_equal(atrest_result_gone(result, 0), "can");
  assert_null(atrest_result_gone(result, 1));
  assert_mass_kept(first, result, "brick");
  assert_mass_kept(first, result, "slab");
  const Vec3 middle = {0, 0, 0.0175};
  assert_near(json_number_value(change_of(box, result, 1, "distance")),
              distance(transform(on_end, middle), transform(before.objects[1].pose, middle)),
              0.004);
  assert_near(bounds_of(box, "new", 1).high.z, 0.09, 0.003);

  fit_into(box, &after, (Shot){.previous = "old", .threads = 1}, "alone");
  assert_string_equal(read_text(box->arena, "alone/scene.xml"),
                      read_text(box->arena, "new/scene.xml"));
}

static void test_a_small_newcomer_is_not_taken_for_a_large_object_that_went(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "crate", solid_box(box->arena, vec3(0.16, 0.12, 0.1)), kRed,
            standing(-0.06, 0.05, 0, 20));
  fit_into(box, &things, kNamed, "old");
  things.objects[0] = (TrueObject){.solid = solid_box(box->arena, vec3(0.04, 0.04, 0.04)),
                                   .pose = standing(0.1, -0.1, 0, 40)};
  const AtrestResult* result = fit_into(box, &things, kAgain, "new");
  assert_string_equal(atrest_result_object(result, 0)->change, "came");
  assert_string_equal(atrest_result_gone(result, 0), "crate");
}

static void test_equal_objects_keep_their_own_names(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "left", brick(box), kRed, standing(-0.12, 0, 0, 30));
  add_thing(&things, "middle", brick(box), kRed, standing(0, 0.05, 0, 30));
  add_thing(&things, "right", brick(box), kRed, standing(0.12, 0, 0, 30));
  fit_into(box, &things, kNamed, "old");
  things.objects[0].pose = standing(0.012, 0.055, 0, 36);  // the middle one is pushed
  things.objects[1].pose = standing(0.12, 0, 0, 30);
  things.objects[2].pose = standing(0, -0.1, 0, 70);  // and the left one is carried
  const AtrestResult* result = fit_into(box, &things, kAgain, "new");
  const char* const expected[][2] = {{"middle", "moved"}, {"right", "stayed"}, {"left", "moved"}};
  for (int b = 0; b < 3; b++) {
    assert_string_equal(atrest_result_object(result, b)->name, expected[b][0]);
    assert_change(result, expected[b][0], expected[b][1]);
  }
  assert_near(json_number_value(change_of(box, result, 0, "distance")), 0.013, 0.002);
}

static void test_a_shape_group_keeps_its_name(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "left", brick(box), kRed, standing(-0.12, 0, 0, 30));
  add_thing(&things, "right", brick(box), kRed, standing(0.12, 0, 0, 30));
  AtrestPrior priors[2] = {{.shape_group = "bricks"}, {.shape_group = "bricks"}};
  fit_with(box, &things, kNamed, priors, "old");
  add_thing(&things, "", brick(box), kRed, standing(0, -0.08, 0, 70));
  const AtrestResult* result = fit_into(box, &things, kAgain, "new");
  for (int b = 0; b < 3; b++)
    assert_string_equal(atrest_result_object(result, b)->shape_group, "bricks");
}

static void test_a_hidden_object_is_kept_until_its_place_shows_empty(void** state) {
  Sandbox* box = *state;
  const Solid cube = solid_box(box->arena, vec3(0.04, 0.04, 0.04));
  Things things = {0};
  add_thing(&things, "base", brick(box), kGreen, standing(0.04, 0.06, 0, 20));
  add_thing(&things, "cube", cube, kRed, standing(-0.05, 0.06, 0, 30));
  add_thing(&things, "rider", cube, kBlue, standing(0.04, 0.06, 0.035, 20));
  const AtrestResult* first = fit_into(box, &things, kNamed, "old");

  // A board hides all three places, and the base has come out from under its rider.
  things.count = 1;
  things.objects[0].pose = standing(0.1, -0.12, 0, 20);
  add_thing(&things, "", solid_box(box->arena, vec3(0.2, 0.04, 0.18)), kYellow,
            standing(0, -0.02, 0, 0));
  const AtrestResult* covered = fit_into(box, &things, kAgain, "covered");
  assert_change(covered, "cube", "hidden");
  assert_mass_kept(first, covered, "cube");
  assert_contains(atrest_result_report(covered), "\\\"cube\\\" is hidden");
  assert_string_equal(atrest_result_gone(covered, 0), "rider");

  things.count = 1;
  const AtrestResult* empty = fit_into(box, &things, (Shot){.previous = "covered"}, "empty");
  assert_int_equal(atrest_result_object_count(empty), 1);
  add_thing(&things, "", cube, kRed, standing(-0.05, 0.06, 0, 30));
  assert_change(fit_into(box, &things, (Shot){.previous = "covered"}, "back"), "cube", "stayed");
}

static void test_a_thin_object_that_has_gone_is_not_taken_for_hidden(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "brick", brick(box), kRed, standing(-0.08, 0, 0, 30));
  add_thing(&things, "card", solid_box(box->arena, vec3(0.08, 0.06, 0.004)), kBlue,
            standing(0.06, 0, 0, 10));
  fit_into(box, &things, kNamed, "old");
  things.count = 1;
  assert_string_equal(atrest_result_gone(fit_into(box, &things, kAgain, "new"), 0), "card");
}

static void test_a_side_that_comes_into_view_corrects_the_shape_for_good(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "bar", solid_box(box->arena, vec3(0.16, 0.04, 0.03)), kRed,
            standing(0.03, 0.06, 0, 0));
  add_thing(&things, "screen", solid_box(box->arena, vec3(0.14, 0.04, 0.14)), kBlue,
            standing(0.09, -0.02, 0, 0));
  const AtrestResult* first = fit_into(box, &things, kNamed, "old");
  assert_true(fabs(bounds_of(box, "old", 0).high.x - 0.11) > 0.015);
  things.count = 1;
  const AtrestResult* shown = fit_into(box, &things, kAgain, "shown");
  assert_change(shown, "bar", "stayed");
  assert_mass_kept(first, shown, "bar");
  assert_near(bounds_of(box, "shown", 0).high.x, 0.11, 0.003);

  things.count = 2;
  const AtrestResult* covered = fit_into(box, &things, (Shot){.previous = "shown"}, "covered");
  assert_near(bounds_of(box, "covered", 0).high.x, 0.11, 0.003);
  assert_near(object_named(covered, "bar")->seen_share, object_named(shown, "bar")->seen_share,
              0.05);
}

static void test_a_camera_on_the_other_side_adds_to_what_was_seen(void** state) {
  Sandbox* box = *state;
  Things things = stack_and_can(box);
  const AtrestResult* first = fit_into(box, &things, kNamed, "old");
  const AtrestResult* result =
      fit_into(box, &things, (Shot){.bearing = 170, .previous = "old"}, "new");
  for (int b = 0; b < things.count; b++) {
    const char* name = things.objects[b].name;
    assert_change(result, name, "stayed");
    assert_true(object_named(result, name)->seen_share >
                1.3 * object_named(first, name)->seen_share);
  }
}

static void test_without_masks_the_earlier_objects_divide_the_picture(void** state) {
  Sandbox* box = *state;
  Things things = {0};  // two bricks that look like one
  add_thing(&things, "left", brick(box), kRed, standing(-0.0451, 0, 0, 0));
  add_thing(&things, "right", brick(box), kRed, standing(0.0451, 0, 0, 0));
  add_thing(&things, "can", solid_can(box->arena, 0.03, 0.08), kBlue, standing(0.1, 0.12, 0, 0));
  assert_int_equal(
      atrest_result_object_count(fit_into(box, &things, (Shot){.lacks_masks = true}, "alone")), 2);
  fit_into(box, &things, kNamed, "old");
  things.objects[2].pose = standing(-0.1, 0.12, 0, 0);
  const AtrestResult* result =
      fit_into(box, &things, (Shot){.lacks_masks = true, .previous = "old"}, "new");
  assert_int_equal(atrest_result_object_count(result), 3);
  assert_change(result, "left", "stayed");
  assert_change(result, "right", "stayed");
  assert_change(result, "can", "moved");
}

static void test_an_object_that_lost_its_mask_does_not_become_scenery(void** state) {
  Sandbox* box = *state;
  Things things = stack_and_can(box);
  fit_into(box, &things, kNamed, "old");
  const AtrestResult* result =
      fit_into(box, &things, (Shot){.unmasked = 3, .previous = "old"}, "new");
  assert_change(result, "can", "hidden");
  assert_contains(atrest_result_report(result), "\\\"can\\\" has no mask");
  assert_int_equal(stored_model(box, "new").body_count, 4);
}

static void test_a_wall_is_kept_while_it_is_hidden_and_dropped_once_it_has_gone(void** state) {
  Sandbox* box = *state;
  const Hull panel = hull_of_box(box->arena, (Box){{-0.07, 0.07, 0}, {0.07, 0.09, 0.1}});
  Things things = {.wall = &(Furniture){.pose = affine_identity(), .hull = panel}};
  add_thing(&things, "brick", brick(box), kRed, standing(0, 0.03, 0, 20));
  fit_into(box, &things, kNamed, "old");
  const int bodies = stored_model(box, "old").body_count;
  assert_true(bodies > 2);
  const Box wall = bounds_of(box, "old", 2);

  add_thing(&things, "", solid_box(box->arena, vec3(0.2, 0.03, 0.24)), kBlue,
            standing(0, -0.04, 0, 0));
  fit_into(box, &things, kAgain, "covered");
  const Box kept = bounds_of(box, "covered", 3);
  assert_near(distance(kept.low, wall.low) + distance(kept.high, wall.high), 0, 1e-6);

  things.count = 1;
  things.wall = NULL;
  fit_into(box, &things, (Shot){.previous = "covered"}, "open");
  assert_int_equal(stored_model(box, "open").body_count, 2);
}

static void test_what_was_given_is_kept_unless_it_is_given_again(void** state) {
  Sandbox* box = *state;
  Things things = stack_and_can(box);
  const Mesh* mesh = &things.objects[2].solid.surface;
  AtrestPrior priors[3] = {{.mass = 0.7, .friction = 0.6},
                           {.mass = 0.05},
                           {.vertices = &mesh->vertices->x,
                            .triangles = mesh->triangles->v,
                            .vertex_count = mesh->vertex_count,
                            .triangle_count = mesh->triangle_count,
                            .is_exact = true}};
  fit_with(box, &things, kNamed, priors, "old");
  things.objects[2].pose = standing(0.08, -0.09, 0, 0);
  const AtrestResult* result = fit_with(box, &things, (Shot){.has_names = true, .previous = "old"},
                                        (AtrestPrior[]){{0}, {.mass = 0.09}, {0}}, "new");
  assert_near(object_named(result, "slab")->mass, 0.7, 1e-6);
  assert_near(stored_model(box, "new").bodies[0].friction, 0.6, 1e-9);
  assert_near(object_named(result, "brick")->mass, 0.09, 1e-6);
  assert_contains(atrest_result_report(result), "\"exact\": true,\n      \"mass_given\": false");
  const char* report = atrest_result_report(result);
  assert_true(strstr(report, "\"mass_given\": true") < strstr(report, "\"name\": \"brick\""));
  const double* pose = object_named(result, "can")->pose;  // still that of its mesh
  assert_near(hypot(pose[3] - 0.08, pose[7] + 0.09), 0, 0.002);
}

static void assert_refused(Sandbox* box, Things* things, const char* previous, const char* name) {
  AtrestError error;
  assert_null(try_fit(box, things, (Shot){.previous = previous}, NULL, &error));
  assert_contains(error.message, name);
}

static void test_a_damaged_result_is_refused_by_name(void** state) {
  Sandbox* box = *state;
  Things things = {0};
  add_thing(&things, "brick", brick(box), kRed, standing(0, 0, 0, 30));
  const AtrestResult* result = fit_into(box, &things, kNamed, "old");
  int damaged = 0;
  for (int i = 0; i < atrest_result_file_count(result); i++) {
    const AtrestFile* file = atrest_result_file(result, i);
    if (strstr(file->path, "objects/") || strstr(file->path, "_foot")) continue;
    const char* path = arena_format(box->arena, "old/%s", file->path);
    assert_succeeds(box, file_replace(path, file->data, file->size * 2 / 3, &box->error));
    assert_refused(box, &things, "old", path);
    assert_int_equal(remove(path), 0);
    assert_refused(box, &things, "old", path);
    assert_succeeds(box, file_replace(path, file->data, file->size, &box->error));
    damaged++;
  }
  assert_true(damaged >= 6);
  assert_refused(box, &things, "nowhere", "nowhere is no folder");
  write_text("old/report.json", "{\"atrest\": 2}");
  assert_refused(box, &things, "old/scene.xml", "update atrest");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_scene_that_has_not_changed_stays_as_it_was),
      SANDBOXED(test_what_moved_came_and_went_is_told_apart),
      SANDBOXED(test_a_small_newcomer_is_not_taken_for_a_large_object_that_went),
      SANDBOXED(test_equal_objects_keep_their_own_names),
      SANDBOXED(test_a_shape_group_keeps_its_name),
      SANDBOXED(test_a_hidden_object_is_kept_until_its_place_shows_empty),
      SANDBOXED(test_a_thin_object_that_has_gone_is_not_taken_for_hidden),
      SANDBOXED(test_a_side_that_comes_into_view_corrects_the_shape_for_good),
      SANDBOXED(test_a_camera_on_the_other_side_adds_to_what_was_seen),
      SANDBOXED(test_without_masks_the_earlier_objects_divide_the_picture),
      SANDBOXED(test_an_object_that_lost_its_mask_does_not_become_scenery),
      SANDBOXED(test_a_wall_is_kept_while_it_is_hidden_and_dropped_once_it_has_gone),
      SANDBOXED(test_what_was_given_is_kept_unless_it_is_given_again),
      SANDBOXED(test_a_damaged_result_is_refused_by_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
