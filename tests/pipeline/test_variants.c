// Variants, from the option to the folder.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mjcf_export/visual.h"
#include "pipeline/variants.h"
#include "solver/observe.h"
#include "solver/options.h"

static void release_result(void* result) {
  atrest_result_free(result);
}

static AtrestOptions with_variants(int count) {
  AtrestOptions options = atrest_default_options();
  options.variants = count;
  options.html = options.object_models = false;
  return options;
}

static AtrestResult* fit_into(Sandbox* box, AtrestOptions options, const char* folder,
                              bool is_reused) {
  AtrestResult* result;
  AtrestError error;
  bool reused;
  if (atrest_fit_into(MANIFEST, folder, &options, &result, &reused, &error) != ATREST_OK)
    fail_msg("%s", error.message);
  arena_defer(box->arena, release_result, result);
  assert_true(reused == is_reused);
  return result;
}

static bool is_same_text(Sandbox* box, const char* a, const char* b) {
  return strcmp(read_text(box->arena, a), read_text(box->arena, b)) == 0;
}

static void test_a_variant_depends_only_on_its_seed_and_number(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  AtrestOptions options = with_variants(3);
  options.threads = 3;
  AtrestResult* result = fit_into(box, options, "three", false);
  assert_int_equal(atrest_result_missing_variants(result), 0);
  assert_contains(atrest_result_report(result), "\"file\": \"variants/002/scene.xml\"");
  options = with_variants(2);
  options.threads = 1;
  fit_into(box, options, "two", false);
  options.seed = 1;
  fit_into(box, options, "other", false);
  assert_true(is_same_text(box, "three/variants/001/scene.xml", "two/variants/001/scene.xml"));
  assert_false(is_same_text(box, "two/variants/000/scene.xml", "two/variants/001/scene.xml"));
  assert_false(is_same_text(box, "two/variants/001/scene.xml", "other/variants/001/scene.xml"));

  mjSpec* spec;
  assert_int_equal(atrest_result_variant_spec(result, 3, &spec, NULL), ATREST_ERROR_INPUT);
  assert_int_equal(atrest_result_variant_spec(result, 2, &spec, NULL), ATREST_OK);
  const mjModel* given = own_model(box->arena, mj_compile(own_spec(box->arena, spec), NULL));
  assert_int_equal(rename("three/variants/002", "moved"), 0);
  const mjModel* saved = own_model(box->arena, mj_loadXML("moved/scene.xml", NULL, NULL, 0));
  assert_true(given && saved && saved->nq == 14 && saved->ntex >= 2);
  assert_memory_equal(saved->body_mass, given->body_mass, 3 * sizeof(mjtNum));

  fit_into(box, with_variants(0), "two", false);
  assert_true(is_same_text(box, "three/scene.xml", "two/scene.xml"));
  assert_false(path_exists("two/variants"));
}

// Each variant has a texture of the main model's, and one of their own.
static bool save_variants(Sandbox* box, int count) {
  Arena* arena = box->arena;
  Output output = {.has_assets = true, .main_file = SCENE_FILE};
  for (int v = -1; v < count; v++) {
    const char* folder = v < 0 ? "" : arena_format(arena, "variants/%03d/", v);
    for (int own = 0; own < 2; own++) {
      uint8_t rgb[] = {0, (uint8_t)(own * count), (uint8_t)(own * (v + 2))};
      const Asset asset = asset_from_texture(arena, own ? "own" : "both", &(Texture){1, 1, rgb});
      PUSH(arena, output.files,
           (AtrestFile){arena_format(arena, "%s%s", folder, asset.path), asset.text, asset.size});
    }
    const Asset model = asset_from_model(arena, "scene", arena_format(arena, "model %d\n", count));
    PUSH(arena, output.files,
         (AtrestFile){arena_format(arena, "%s" SCENE_FILE, folder), model.text, model.size});
  }
  Arena scratch = {0};
  const bool is_saved = save_output(&scratch, &output, "out", &box->error);
  arena_release(&scratch);
  return is_saved;
}

static void test_stale_variants_go_and_the_users_files_stay(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save_variants(box, 5));
  Paths assets;
  struct stat status;
  assert_true(folder_list(box->arena, "out/assets", &assets));
  assert_int_equal(stat(arena_format(box->arena, "out/assets/%s", assets.items[0]), &status), 0);
  assert_int_equal(status.st_nlink, 6);
  write_text("out/variants/002/notes.txt", "mine");
  write_text("out/variants/003/scene.xml", "edited");
  assert_int_equal(rename("out/variants/004", "kept") | symlink("../../kept", "out/variants/004"),
                   0);

  assert_succeeds(box, save_variants(box, 1));
  assert_int_equal(folder_size("out/variants/000/assets"), 2);
  assert_false(path_exists("out/variants/001"));
  assert_true(folder_size("out/variants/002") == 1 && path_exists("out/variants/002/notes.txt"));
  assert_string_equal(read_text(box->arena, "out/variants/003/scene.xml"), "edited");
  assert_int_equal(folder_size("out/variants/003/assets"), 2);
  assert_true(path_exists("kept/scene.xml") && folder_size("kept/assets") == 2);
}

static void test_a_save_that_fails_at_a_variant_changes_nothing(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save_variants(box, 1));
  write_text("out/variants/002", "a file where a folder goes");
  const char* before = folder_snapshot(box->arena, ".");
  assert_false(save_variants(box, 3));
  assert_contains(box->error.message, "variants/002");
  assert_string_equal(folder_snapshot(box->arena, "."), before);
}

static void test_a_scene_that_does_not_rest_has_none_even_when_it_is_read_back(void** state) {
  Sandbox* box = *state;
  write_example(box, "slope", 0);
  for (int run = 0; run < 2; run++) {
    const AtrestResult* result = fit_into(box, with_variants(2), "out", run == 1);
    assert_int_equal(atrest_result_missing_variants(result), 2);
    assert_contains(atrest_result_report(result), "2 of the 2 variants could not be made");
    assert_false(path_exists("out/variants"));
  }
}

static bool stop_at_variants(void* user, const char* step, double fraction) {
  (void)user;
  return strcmp(step, "variants") != 0 || fraction == 0;
}

static void test_one_that_mujoco_rejects_is_not_kept_and_the_caller_can_cancel(void** state) {
  Sandbox* box = *state;
  Arena* arena = box->arena;
  write_example(box, "tower", 2);
  AtrestOptions options = with_variants(1);
  Solver* solver;
  Trial trial;
  VariantSource source = {.options = &options,
                          .observation = observe_example(box),
                          .trial = &trial,
                          .testing = {.profile = contact_profile_mujoco(false)}};
  assert_succeeds(box, solver_run(arena, source.observation, kSolverOptions, &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, arena);
  assert_succeeds(
      box, trial_run(arena, &estimate, source.testing, &(Stopwatch){0}, &trial, &box->error));
  const Model model =
      model_with_visuals(arena, &trial.model, source.observation, &estimate, (VisualOptions){0});
  source.model = &model;
  source.files = &(SceneFiles){0};

  Variants variants;
  source.testing.tilt = 1;  // which nothing survives
  assert_succeeds(box, variants_make(arena, arena_child(arena), &source, &variants, &box->error));
  assert_true(variants.missing == 1 && variants.files.count == 0);
  assert_true(variants.reports.items[0].attempts > 3 && !variants.reports.items[0].file);
  assert_contains(variants.warning, "less margin");

  options.variants = 3;
  options.threads = 1;
  source.testing.tilt = 0;
  source.testing.progress.report = stop_at_variants;
  assert_false(variants_make(arena, arena_child(arena), &source, &variants, &box->error));
  assert_int_equal(box->error.kind, ERROR_CANCELLED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_variant_depends_only_on_its_seed_and_number),
      SANDBOXED(test_stale_variants_go_and_the_users_files_stay),
      SANDBOXED(test_a_save_that_fails_at_a_variant_changes_nothing),
      SANDBOXED(test_a_scene_that_does_not_rest_has_none_even_when_it_is_read_back),
      SANDBOXED(test_one_that_mujoco_rejects_is_not_kept_and_the_caller_can_cancel)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
