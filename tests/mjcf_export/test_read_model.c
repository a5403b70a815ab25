#include <stdio.h>

#include "core/file.h"
#include "exported.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/read_model.h"

static void save(Sandbox* box, Assets assets) {
  for (const Asset* asset = assets.items; asset < assets.items + assets.count; asset++)
    assert_succeeds(box, file_replace(asset->path, asset->text, asset->size, &box->error));
}

// Writes a plank on its scenery into the current folder, and returns the Model of it.
static Model write_plank(Sandbox* box, SceneFiles* files) {
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  photograph_all(blocks, vec3(-0.3, -0.2, 0.4));
  *files = files_of(box, blocks, (ExportOptions){0});
  assert_succeeds(box, folder_create(NULL, ASSET_FOLDER, NULL, &box->error));
  assert_succeeds(box, folder_create(NULL, OBJECT_FOLDER, NULL, &box->error));
  save(box, files->assets);
  save(box, files->objects);
  write_text(SCENE_FILE, files->xml);
  return visible_model_of(box, blocks, true);
}

static void assert_same_hulls(Sandbox* box, const ModelBody* a, Affine pose_a, const ModelBody* b,
                              Affine pose_b) {
  Hull *first, *second;
  int count, other;
  assert_true(model_body_hulls(box->arena, a, &first, &count));
  assert_true(model_body_hulls(box->arena, b, &second, &other));
  assert_int_equal(count, other);
  for (int h = 0; h < count; h++) {
    const Box one = box_around_posed(first[h].vertices, first[h].vertex_count, pose_a),
              two = box_around_posed(second[h].vertices, second[h].vertex_count, pose_b);
    assert_near(distance(one.low, two.low) + distance(one.high, two.high), 0, 1e-6);
  }
}

static void test_a_scene_reads_back_as_it_was_written(void** state) {
  Sandbox* box = *state;
  SceneFiles files;
  const Model written = write_plank(box, &files);
  Model read;
  assert_succeeds(box, model_read(box->arena, SCENE_FILE, &read, &box->error));
  assert_int_equal(read.object_count, written.object_count);
  assert_int_equal(read.body_count, written.body_count);
  for (int b = 0; b < read.body_count; b++) {
    const ModelBody *now = &read.bodies[b], *was = &written.bodies[b];
    assert_string_equal(now->name, was->name);
    assert_int_equal(now->is_static, was->is_static);
    assert_int_equal(now->geom_count, was->geom_count);
    assert_near(now->friction, was->friction, 1e-9);
    assert_near(now->mass.mass, was->mass.mass, 1e-9);
    assert_near(now->mass.inertia.x.z, was->mass.inertia.x.z, 1e-9);
    assert_same_hulls(box, now, now->pose, was, was->pose);
    const Texture texture = was->visual.texture;
    assert_int_equal(now->visual.texture.width, texture.width);
    if (texture.rgb)
      assert_memory_equal(now->visual.texture.rgb, texture.rgb,
                          3 * (size_t)texture.width * (size_t)texture.height);
  }
  const Vec3 point = {0.03, 0.02, 0.01};
  assert_int_equal(read.camera_count, 1);
  assert_near(distance(camera_project(read.cameras, point), camera_project(written.cameras, point)),
              0, 1e-4);
}

static void test_an_objects_own_model_has_its_shape_and_colours(void** state) {
  Sandbox* box = *state;
  SceneFiles files;
  const Model written = write_plank(box, &files);
  Model read;
  assert_succeeds(box, model_read(box->arena, files.objects.items[0].path, &read, &box->error));
  assert_int_equal(read.body_count, 1);
  assert_same_hulls(box, read.bodies, affine_identity(), written.bodies, affine_identity());
  const ColorSamples now = visual_colors(box->arena, &read.bodies->visual, 200),
                     was = visual_colors(box->arena, &written.bodies->visual, 200);
  assert_int_equal(now.count, 200);
  int same = 0;
  for (int i = 0; i < 3 * now.count; i++)
    same += now.rgb[i] == was.rgb[i] && distance(now.points[i / 3], was.points[i / 3]) < 1e-6;
  assert_true(same > 570);
}

static void assert_refused(Sandbox* box, const char* path, const char* cause) {
  assert_false(model_read(box->arena, SCENE_FILE, &(Model){0}, &box->error));
  assert_int_equal(box->error.kind, ERROR_INPUT);
  assert_contains(box->error.message, path);
  assert_contains(box->error.message, cause);
}

static void test_each_damaged_file_is_named(void** state) {
  Sandbox* box = *state;
  SceneFiles files;
  write_plank(box, &files);
  for (int i = 0; i < files.assets.count; i++) {
    const Asset asset = files.assets.items[i];
    assert_succeeds(box, file_replace(asset.path, asset.text, asset.size / 2, &box->error));
    assert_refused(box, asset.path, "damaged");
    assert_int_equal(remove(asset.path), 0);
    assert_refused(box, asset.path, "");
    assert_succeeds(box, file_replace(asset.path, asset.text, asset.size, &box->error));
  }
  write_text(SCENE_FILE, arena_format(box->arena, "%.900s", files.xml));
  assert_refused(box, SCENE_FILE, "damaged");
  write_text(SCENE_FILE,
             "<mujoco><worldbody><body name='ball'><geom size='1'/></body></worldbody></mujoco>");
  assert_refused(box, "ball", "no model that atrest wrote");
}

static void test_an_index_that_no_int_holds_names_no_vertex(void** state) {
  static const char kText[] = "v 0 0 0\nf 112147483647 nan -1e300\n";
  const Asset asset = {"a.obj", kText, sizeof kText - 1};
  const Mesh mesh = asset_to_mesh(((Sandbox*)*state)->arena, asset).mesh;
  for (int i = 0; i < 3; i++) assert_int_not_equal(mesh.triangles->v[i], 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_scene_reads_back_as_it_was_written),
      SANDBOXED(test_an_objects_own_model_has_its_shape_and_colours),
      SANDBOXED(test_each_damaged_file_is_named),
      SANDBOXED(test_an_index_that_no_int_holds_names_no_vertex),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
