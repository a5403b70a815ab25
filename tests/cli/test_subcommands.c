// The way from the command line to validation, to the importers, and to fits without a manifest.
#include <jansson.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/command.h"
#include "harness/example.h"
#include "harness/snapshot.h"

static const char kIntrinsics[] = "615 0 319.5\n0 615 239.5\n0 0 1\n";

static void write_cube(Sandbox* box, const char* path, double height) {
  write_text(path, arena_format(box->arena,
                                "<mujoco><worldbody><geom type='plane' size='1 1 1'/>"
                                "<body name='cube' pos='0 0 %g'><freejoint/>"
                                "<geom type='box' size='.05 .05 .05'/></body></worldbody></mujoco>",
                                height));
}

static void test_validate_exits_by_its_verdict(void** state) {
  Sandbox* box = *state;
  write_cube(box, "sound.xml", 0.05);
  write_cube(box, "floats.xml", 0.08);
  assert_exits(ATREST(box, "validate", "sound.xml", "--seconds", "1", "-o", "out"), 0);
  assert_true(path_exists("out/report.html") && path_exists("out/drop.csv"));
  Ending ending = ATREST(box, "validate", "floats.xml", "--suite=settle", "--seconds=1",
                         "--drift-limit=0.002", "--json", "-o", "out");
  assert_exits(ending, 1);
  assert_string_equal(ending.out, read_text(box->arena, "out/report.json"));
  assert_contains(ending.out, "\"drift_limit\": 0.002");
  assert_contains(ending.err, "floats");
  assert_false(path_exists("out/drop.csv"));
  assert_exits(ATREST(box, "validate", "--reference"), 0);
}

static void test_validate_refuses_bad_input(void** state) {
  Sandbox* box = *state;
  write_cube(box, "cube.xml", 0.05);
  assert_refused(ATREST(box, "validate"), "needs a model");
  assert_refused(ATREST(box, "validate", "cube.xml", "--reference"), "leave out cube.xml");
  assert_refused(ATREST(box, "validate", "absent.xml", "-o", "out"), "absent.xml");
  assert_refused(ATREST(box, "validate", "cube.xml", "--suite", "fly", "-o", "out"), "fly");
  assert_int_equal(folder_size("."), 1);
}

static void test_validate_takes_a_fit_but_spares_its_report(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  assert_exits(ATREST(box, "fit", MANIFEST, "-o", "out"), 0);
  assert_refused(ATREST(box, "validate", "out/scene.xml", "-o", "out"), "-o out/checks");
  assert_exits(ATREST(box, "validate", "out/scene.xml", "--suite=settle", "--seconds=1"), 0);
  assert_exits(ATREST(box, "validate", MANIFEST, "--suite=settle", "--seconds=1"), 0);
}

static void test_view_says_that_there_is_no_display(void** state) {
  write_cube(*state, "cube.xml", 0.05);
  // GLFW unloads Xlib when it gives up, and what Xlib had allocated would count as a leak.
  Ending ending = process_finish(((Sandbox*)*state)->arena,
                                 process_start((char*[]){ATREST_COMMAND, "view", "cube.xml", NULL},
                                               (char*[]){"ASAN_OPTIONS=detect_leaks=0", NULL}));
  assert_refused(ending, strstr(ending.err, "cannot start") ? "GLFW" : "no display");
}

static void test_images_are_fitted_without_a_manifest(void** state) {
  Sandbox* box = *state;
  write_example(box, "tower", 2);
  write_text("K.txt", kIntrinsics);
  assert_refused(ATREST(box, "fit", "--depth", "in/depth0.png", "-o", "out"), "--intrinsics");
  assert_refused(ATREST(box, "fit", MANIFEST, "--depth", "d.png", "-o", "out"), "either");
  assert_refused(ATREST(box, "fit", MANIFEST, "--ignore", "1", "-o", "out"), "is a manifest");
  assert_exits(ATREST(box, "fit", "--depth", "in/depth0.png", "--mask", "in/mask0.png",
                      "--intrinsics", "K.txt", "--color", "in/color0.png", "-o", "out"),
               0);
  assert_contains(read_text(box->arena, "out/scene.xml"), "<texture");
}

static void test_a_cloud_is_fitted_with_its_labels_grouped(void** state) {
  Sandbox* box = *state;
  Snapshot shot = snapshot_take(box->arena);
  int count = shot.camera.width * shot.camera.height;
  FILE* file = fopen("cloud.PCD", "w");
  assert_non_null(file);
  fprintf(file,
          "VERSION 0.7\nFIELDS x y z label\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\n"
          "WIDTH %d\nHEIGHT %d\nPOINTS %d\nDATA ascii\n",
          shot.camera.width, shot.camera.height, count);
  for (int i = 0; i < count; i++) {
    Vec3 p = shot.points[i];
    fprintf(file, "%g %g %g %d\n", p.x, p.y, p.z, shot.mask[i] ? 20 + (p.x > 0) : 1);
  }
  assert_int_equal(fclose(file), 0);
  assert_exits(ATREST(box, "fit", "cloud.PCD", "--group-labels", "10", "-o", "out"), 0);
  assert_int_equal(folder_size("out/objects"), 1);
}

// A matrix of the first item in one of the example's lists.
static Affine read_pose(const char* list, const char* field) {
  json_t* manifest = json_load_file(MANIFEST, 0, NULL);
  json_t* rows = json_object_get(json_array_get(json_object_get(manifest, list), 0), field);
  Vec3 columns[4];
  for (size_t c = 0; c < 4; c++) {
    double cells[3];
    for (size_t r = 0; r < 3; r++)
      cells[r] = json_number_value(json_array_get(json_array_get(rows, r), c));
    columns[c] = vec3(cells[0], cells[1], cells[2]);
  }
  json_decref(manifest);
  return (Affine){{columns[0], columns[1], columns[2]}, columns[3]};
}

static const char* pose_in_camera(Arena* arena) {
  Affine pose =
      compose(affine_inverse(read_pose("views", "camera_to_world")), read_pose("objects", "pose"));
  const char* text = "";
  for (int r = 0; r < 3; r++) {
    Vec3 row = column(transpose(pose.linear), r);
    text = arena_format(arena, "%s%g %g %g %g\n", text, row.x, row.y, row.z,
                        component(pose.offset, r));
  }
  return arena_format(arena, "%s0 0 0 1\n", text);
}

static void test_an_import_writes_a_manifest_that_fits(void** state) {
  Sandbox* box = *state;
  write_example(box, "slope", 0);  // one object; without the manifest's gravity, it is level
  assert_int_equal(mkdir("run", 0777) | mkdir("run/depth", 0777) | mkdir("run/masks", 0777) |
                       mkdir("run/rgb", 0777) | link("in/depth0.png", "run/depth/0.png") |
                       link("in/mask0.png", "run/masks/0.png") |
                       link("in/color0.png", "run/rgb/0.png"),
                   0);
  write_text("run/cam_K.txt", kIntrinsics);
  assert_int_equal(rename("in/meshes", "run/mesh") | mkdir("run/ob_in_cam", 0777), 0);
  write_text("run/ob_in_cam/0.txt", pose_in_camera(box->arena));
  assert_refused(ATREST(box, "import", "colmap", "run", "-o", "scene.json"), "foundationpose");
  assert_refused(ATREST(box, "import", "bop", "run"), "-o scene.json");
  Ending ending =
      ATREST(box, "import", "foundationpose", "run", "--frame", "0", "-o", "scene.json");
  assert_string_equal(assert_exits(ending, 0).out, "1 object: scene.json\n");
  assert_exits(ATREST(box, "fit", "scene.json", "-o", "out"), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_validate_exits_by_its_verdict),
                                     SANDBOXED(test_validate_refuses_bad_input),
                                     SANDBOXED(test_validate_takes_a_fit_but_spares_its_report),
                                     SANDBOXED(test_view_says_that_there_is_no_display),
                                     SANDBOXED(test_images_are_fitted_without_a_manifest),
                                     SANDBOXED(test_a_cloud_is_fitted_with_its_labels_grouped),
                                     SANDBOXED(test_an_import_writes_a_manifest_that_fits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
