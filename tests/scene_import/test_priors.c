// What a manifest may say of an object besides a posed mesh, and what a loader asks of it.
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include "scene_import/formats/mesh_file.h"
#include "scene_import/manifest/read.h"
#include "scene_import/shot.h"

#define VIEW "'depth': 'depth.png', 'depth_unit': 0.001, 'intrinsics': 'K.txt'"
#define STILL "'camera_to_world': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]"

// Two tetrahedra that share a face, as CoACD's hulls may, and a sliver.
static const char kHulls[] =
    "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0.1 0.1 0.1\nv 0.1 0.1 -0.1\n"
    "o a\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\no b\nf 1 2 3\nf 1 2 5\nf 1 3 5\nf 2 3 5\no c\nf 1 2 "
    "3\n";

static Shot* files(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "depth.png", 0.001);
  write_labels_png(shot, "labels.png");
  write_text("K.txt", "200 201 79.5 60");
  write_box(*state, "box.obj", shot->size);
  return shot;
}

static bool import_object(Shot* shot, const char* fields) {
  return shot_import(
      shot,
      arena_format(
          shot->box->arena,
          "{'atrest': 1, 'views': [{" VIEW
          ", 'mask': 'labels.png', 'ignore': [2]}], 'objects': [{'name': 'a', 'mask_id': 1 %s}]}",
          fields));
}

static void a_mesh_and_a_pose_may_be_absent(void** state) {
  Shot* shot = files(state);
  assert_succeeds(*state, import_object(shot, ""));
  assert_true(shot->seen.objects->lacks_pose && !shot->seen.objects->mesh.triangle_count);
  assert_succeeds(*state, import_object(shot, ", 'mesh': 'box.obj', 'shape': 'fixed'"));
  assert_true(shot->seen.objects->lacks_pose && shot->seen.objects->is_exact);
  // A rough mesh's scale is found with its pose; a fixed one's is not.
  assert_succeeds(*state, import_object(shot, ", 'mesh': 'box.obj', 'mesh_unit': 1000"));
  assert_refused(*state,
                 import_object(shot, ", 'mesh': 'box.obj', 'mesh_unit': 1000, 'shape': 'fixed'"),
                 "set \"mesh_unit\": 1");
  assert_refused(*state, import_object(shot, ", 'shape': 'fixed'"), "\"mesh\" is missing");
  assert_refused(*state, import_object(shot, ", 'shape': 'exact'"), "give \"rough\" or \"fixed\"");
}

static void a_transposed_rotation_is_warned_of(void** state) {
  Shot* shot = files(state);
  for (int is_wrong = 0; is_wrong < 2; is_wrong++) {
    Mat3 m = is_wrong ? transpose(shot->poses[0].linear) : shot->poses[0].linear;
    assert_succeeds(
        *state, import_object(shot, arena_format(shot->box->arena,
                                                 ", 'mesh': 'box.obj', 'pose': [%f,%f,%f,-0.12, "
                                                 "%f,%f,%f,0.03, %f,%f,%f,0.7, 0,0,0,1]",
                                                 m.x.x, m.y.x, m.z.x, m.x.y, m.y.y, m.z.y, m.x.z,
                                                 m.y.z, m.z.z)));
    assert_int_equal(strstr(shot->warnings, "seems transposed") != NULL, is_wrong);
  }
}

static void ignored_pixels_are_in_no_cloud(void** state) {
  Shot* shot = files(state);
  write_silhouette(shot, "arm.png", 1, PNG_COLOR_TYPE_GRAY);
  for (int by_file = 0; by_file < 2; by_file++) {
    assert_succeeds(*state,
                    by_file ? shot_import(shot, "{'atrest': 1, 'views': [{" VIEW
                                                ", 'mask': 'labels.png', 'background': 2, "
                                                "'ignore_mask': 'arm.png'}], 'objects': 'auto'}")
                            : import_object(shot, ""));
    assert_string_equal(shot->warnings, "");
    const int labels[] = {LABEL_BACKGROUND, 0, LABEL_IGNORED};
    for (int i = 0; i < shot->pixels; i++)
      assert_int_equal(shot->seen.views[0].label[i], labels[shot->labels[i]]);
    Cloud table = shot->seen.background;
    assert_near(box_around(table.points, table.count).low.z, 0.8, 1e-6);
  }
}

static bool import_two_views(Shot* shot, const char* a, const char* b) {
  return shot_import(shot,
                     arena_format(shot->box->arena,
                                  "{'atrest': 1, 'views': [{" VIEW ", 'mask': 'labels.png'}, {" VIEW
                                  ", 'mask': 'swapped.png', " STILL "}],"
                                  " 'objects': [{'name': 'a', %s}, {'name': 'b', %s}]}",
                                  a, b));
}

static void ids_may_differ_between_views(void** state) {
  Shot* shot = files(state);
  write_silhouette(shot, "b.png", 1, PNG_COLOR_TYPE_GRAY);
  for (int i = 0; i < shot->pixels; i++)
    shot->labels[i] = shot->labels[i] == 1 ? 2 + i % 2 : shot->labels[i] / 2;
  write_labels_png(shot, "swapped.png");
  const char* seconds[] = {"'mask_id': [2, 1]", "'mask_id': [null, 1]", "'mask': [null, 'b.png']"};
  for (int i = 0; i < 3; i++) {
    assert_succeeds(*state, import_two_views(shot, "'mask_id': [1, '2-3']", seconds[i]));
    for (int b = 0; b < BOXES; b++) assert_shows_box(shot, &shot->seen.objects[b], b);
    assert_int_equal(shot->seen.objects[1].cloud.views[0], i > 0);
  }
  assert_refused(*state, import_two_views(shot, "'mask_id': [1, '1-3']", seconds[0]),
                 "\"mask_id\" 1 repeats that of \"a\"");
  assert_refused(*state, import_two_views(shot, "'mask_id': [1]", seconds[0]),
                 "one entry per view (2)");
  assert_refused(*state, import_two_views(shot, "'mask': 'b.png'", seconds[0]),
                 "one entry per view (2)");
  assert_refused(*state, import_two_views(shot, "'mask_id': [null, null]", seconds[0]),
                 "null in every view");
}

static void hulls_come_as_shapes_or_files(void** state) {
  Shot* shot = files(state);
  write_text("hulls.obj", kHulls);
  assert_succeeds(*state, import_object(shot, ", 'hulls': 'hulls.obj'"));
  assert_true(shot->seen.objects->hull_count == 2 && shot->seen.objects->mesh.triangle_count == 8);
  assert_contains(shot->warnings, "1 of \"hulls\" have no volume");
  write_box(*state, with_folders(*state, "parts/0.obj"), vec3(0.165, 0.085, 0.02));
  write_box(*state, "parts/1.obj", vec3(0.05, 0.05, 0.055));
  const char* forms[] = {", 'mesh': 'box.obj', 'hulls': 'parts'",
                         ", 'mesh': 'box.obj', 'hulls': ['parts/0.obj', 'parts/1.obj']"};
  for (int i = 0; i < 2; i++) {
    assert_succeeds(*state, import_object(shot, forms[i]));
    assert_true(shot->seen.objects->hull_count == 2 &&
                shot->seen.objects->mesh.triangle_count == 12);
    assert_near(shot->seen.objects->hulls[1].box.high.z, 0.0275, 1e-6);
  }
  assert_refused(*state, import_object(shot, ", 'mesh': 'box.obj', 'hulls': 'hulls.obj'"),
                 "do not cover");
  char* as_one = arena_format(shot->box->arena, "%s", kHulls);
  for (char* o = strchr(as_one, 'o'); o; o = strchr(o, 'o')) *o = '#';
  write_text("hulls.obj", as_one);
  assert_refused(*state, import_object(shot, ", 'hulls': 'hulls.obj'"), "not convex");
}

// ---- Colours

// A unit square whose texture is red above and blue below, and a green one of half its area.
static void write_textured(Sandbox* box) {
  write_text("a.obj",
             "mtllib look/a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 -1\nvt 0 0\nvt 1 0\nvt "
             "1 1\nvt 0 1\n"
             "usemtl picture\nf 1/1 2/2 3/3 4/4\nusemtl green\nf 1 2 5\n");
  write_text(with_folders(box, "look/a.mtl"),
             "newmtl picture\r\nmap_Kd -s 1 1 1 C:\\old\\a b.png\r\nnewmtl green\r\nKd 0 1 0\r\n");
  write_png(box, "look/a b.png", (PngLayout){1, 2, PNG_COLOR_TYPE_RGB, 8, false},
            (uint16_t[]){255, 0, 0, 0, 0, 255});
}

static ColorSamples colors_of(Sandbox* box, const char* path) {
  Mesh mesh;
  ColorSamples colors = {0};
  assert_succeeds(
      box, mesh_read_colored(NULL, box->arena, box->arena, path, 1, &mesh, &colors, &box->error));
  return colors;
}

static void assert_textured(ColorSamples colors) {
  int green = 0;
  assert_true(colors.count > 39900 && colors.count <= 40000);
  for (int i = 0; i < colors.count; i++) {
    int channel = colors.points[i].z < 0 ? 1 : colors.points[i].y > 0.5 ? 0 : 2;
    assert_int_equal(colors.rgb[3 * i + channel], 255);
    green += channel == 1;
  }
  assert_near(green, colors.count / 3.0, 2);
}

static void textures_and_materials_give_colours(void** state) {
  write_textured(*state);
  assert_textured(colors_of(*state, "a.obj"));
  write_bytes("a b.png", read_bytes(*state, "look/a b.png"));
  write_text("look/a.mtl", "newmtl picture\nmap_Kd a b.png\nnewmtl green\nKd 0 1 0\n");
  const struct aiScene* scene =
      aiImportFile("a.obj", aiProcess_Triangulate | aiProcess_EmbedTextures);
  assert_int_equal(aiExportScene(scene, "glb2", "a.glb", 0), aiReturn_SUCCESS);
  aiReleaseImport(scene);
  assert_true(remove("a b.png") == 0 && remove("look/a b.png") == 0);
  assert_textured(colors_of(*state, "a.glb"));
  assert_near(colors_of(*state, "a.obj").count, 40000 / 3.0, 2);
  assert_int_equal(remove("look/a.mtl"), 0);
  assert_int_equal(colors_of(*state, "a.obj").count, 0);
}

static void vertices_give_colours(void** state) {
  write_text("a.ply",
             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
             "y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
             "property list uchar int vertex_indices\nend_header\n0 0 0 0 0 9\n1 0 0 255 0 9\n0 1 "
             "0 0 255 9\n3 0 1 2\n");
  ColorSamples colors = colors_of(*state, "a.ply");
  assert_true(colors.count > 39900);
  for (size_t i = 0; i < (size_t)colors.count; i++) {
    Vec3 p = scale(colors.points[i], 255);
    assert_at(vec3(colors.rgb[3 * i], colors.rgb[3 * i + 1], colors.rgb[3 * i + 2]),
              vec3(p.x, p.y, 9), 1);
  }
}

// ---- Surveys

static const char* listed_files(Sandbox* box, bool reads_colors) {
  Paths paths;
  const char* text = "";
  assert_succeeds(
      box, import_files(box->arena, "scene.json", (ImportOptions){.reads_colors = reads_colors},
                        &paths, &box->error));
  for (int i = 0; i < paths.count; i++)
    text = arena_format(box->arena, "%s%s;", text, paths.items[i]);
  return text;
}

static void every_file_of_a_scene_is_listed(void** state) {
  Shot* shot = files(state);
  write_textured(*state);
  assert_succeeds(*state, import_object(shot, ", 'mesh': 'a.obj'"));
  assert_textured(shot->seen.objects->colors);
  assert_string_equal(listed_files(*state, false), "scene.json;depth.png;labels.png;K.txt;a.obj;");
  assert_contains(listed_files(*state, true), "a.obj;look/a.mtl;look/a b.png;");
}

static void a_manifest_is_told_from_other_json(void** state) {
  (void)state;
  const char* texts[] = {"\xef\xbb\xbf {\"a\": [\"}\"], \"atrest\" : 1}",
                         "{\"atrest\": 1, \"views\": [",
                         "{\"a\": {\"atrest\": 1}}",
                         "{\"a\": \"atrest\"}",
                         "[{\"atrest\": 1}]",
                         "",
                         "{\"atrest\": 1, \"versions\": {}}"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
    assert_int_equal(is_manifest(texts[i], strlen(texts[i])), i < 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(a_mesh_and_a_pose_may_be_absent),
      SANDBOXED(a_transposed_rotation_is_warned_of),
      SANDBOXED(ignored_pixels_are_in_no_cloud),
      SANDBOXED(ids_may_differ_between_views),
      SANDBOXED(hulls_come_as_shapes_or_files),
      SANDBOXED(textures_and_materials_give_colours),
      SANDBOXED(vertices_give_colours),
      SANDBOXED(every_file_of_a_scene_is_listed),
      SANDBOXED(a_manifest_is_told_from_other_json),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
