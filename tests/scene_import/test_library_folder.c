// Which files of a folder make a library, and what its index says of them.
#include <sys/stat.h>

#include "harness/sandbox.h"
#include "scene_import/library_folder.h"

static void make_files(const char* const* paths) {
  assert_int_equal(mkdir("known", 0777) | mkdir("known/more", 0777), 0);
  for (; *paths; paths++) write_text(*paths, "<mujoco/>");
}

static Manifest list(Sandbox* box) {
  Manifest listing;
  assert_succeeds(box,
                  library_list(box->arena, "known", &(ImportOptions){0}, &listing, &box->error));
  return listing;
}

static void assert_refuses(Sandbox* box, const char* folder, const char* cause) {
  assert_false(library_list(box->arena, folder, &(ImportOptions){0}, &(Manifest){0}, &box->error));
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, cause);
}

static void test_only_meshes_at_the_top_are_listed(void** state) {
  make_files((const char*[]){"known/mug.OBJ", "known/mug.stl", "known/can.glb", "known/README.md",
                             "known/._can.glb", "known/robot.xml", "known/more/part.obj", NULL});
  assert_int_equal(mkdir("known/folder.obj", 0777), 0);
  write_text("known/library.json", "{\"atrest\": 1, \"views\": [], \"objects\": \"auto\"}");
  const Manifest listing = list(*state);
  assert_int_equal(listing.objects.count, 3);
  for (int i = 0; i < 3; i++) {
    assert_string_equal(listing.objects.items[i].name, ((const char*[]){"can", "mug", "mug_2"})[i]);
    assert_true(listing.objects.items[i].is_exact);
  }
}

static void test_the_index_adds_to_the_files(void** state) {
  make_files((const char*[]){"known/mug.obj", "known/mug_hulls.obj", "known/can.ply",
                             "known/more/textured.obj", NULL});
  write_text("known/library.json",
             "\xef\xbb\xbf{\"mesh_unit\": 0.001, \"density\": 700, \"objects\": [\r\n"
             "{\"mesh\": \"./mug.obj\", \"hulls\": \"mug_hulls.obj\", \"mass\": 0.3},\r\n"
             "{\"mesh\": \"more\\\\textured.obj\", \"name\": \"drill\", \"mesh_unit\": 1, "
             "\"shape\": \"rough\"}]}");
  const Manifest listing = list(*state);
  assert_int_equal(listing.objects.count, 3);
  const ObjectSource *mug = listing.objects.items, *drill = mug + 1, *can = mug + 2;
  assert_string_equal(mug->hulls.items[0], "known/mug_hulls.obj");
  assert_true(*mug->mass == 0.3 && !mug->density && *mug->mesh_unit == 0.001 && mug->is_exact);
  assert_string_equal(drill->mesh, "known/more/textured.obj");
  assert_true(*drill->mesh_unit == 1 && !drill->is_exact);
  assert_string_equal(can->name, "can");
  assert_true(*can->density == 700 && *can->mesh_unit == 0.001 && !can->friction);
}

static void test_mistakes_are_named(void** state) {
  make_files((const char*[]){"known/mug.obj", NULL});
  assert_refuses(*state, "absent", "library: absent: No such file");
  assert_refuses(*state, "known/mug.obj", "give a folder of meshes");
  assert_refuses(*state, "known/more", "holds no OBJ");
  const char* cases[][2] = {
      {"{\"objects\": [", "known/library.json: "},
      {"[]", "give an object"},
      {"{\"friction\": -1}", "\"friction\" is -1"},
      {"{\"mass\": 1}", "give \"mass\" to each"},
      {"{\"objects\": [{\"mass\": 1}]}", "objects[0]: \"mesh\" is missing"},
      {"{\"objects\": [{\"mesh\": \"mug.obj\", \"mass\": \"heavy\"}]}", "\"mass\" is"},
      {"{\"objects\": [{\"mesh\": \"mug.obj\", \"mass\": 1, \"density\": 9}]}", "has both"},
      {"{\"objects\": [{\"mesh\": \"a.xml\", \"mesh_unit\": 2}]}", "remove \"mesh_unit\""}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    write_text("known/library.json", cases[i][0]);
    assert_refuses(*state, "known", cases[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_only_meshes_at_the_top_are_listed),
      SANDBOXED(test_the_index_adds_to_the_files),
      SANDBOXED(test_mistakes_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
