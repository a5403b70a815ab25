#include <stdio.h>
#include <sys/stat.h>

#include "exported.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

static Blocks* two_in_colour(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "top", vec3(0.04, 0.03, 0.02),
               blocks_stack(blocks, "base", vec3(0.1, 0.06, 0.04), ON_SUPPORT));
  photograph(blocks, vec3(0.3, -0.2, 0.3));
  return blocks;
}

static void save(Asset asset) {
  FILE* file = fopen(asset.path, "wb");
  assert_non_null(file);
  assert_int_equal(fwrite(asset.text, 1, asset.size, file), asset.size);
  assert_int_equal(fclose(file), 0);
}

static void save_all(const char* folder, Assets assets) {
  assert_int_equal(mkdir(folder, 0777), 0);
  for (int i = 0; i < assets.count; i++) save(assets.items[i]);
}

static mjModel* load_text(Sandbox* box, const char* xml) {
  char message[1024] = "";
  save((Asset){"host.xml", xml, strlen(xml)});
  mjModel* model = own_model(box->arena, mj_loadXML("host.xml", NULL, message, sizeof message));
  assert_string_equal(message, "");
  return model;
}

// Of a corner of a triangle, since a reader may number them as it likes.
static const float* corner_uv(const mjModel* model, int mesh, int corner) {
  int index = ROW(model->mesh_facetexcoord, model->mesh_faceadr[mesh], 3)[corner];
  return ROW(model->mesh_texcoord, model->mesh_texcoordadr[mesh] + index, 2);
}

static void assert_same_look(const mjModel* a, const mjModel* b) {
  assert_int_equal(a->ntexdata, b->ntexdata);
  assert_memory_equal(a->tex_data, b->tex_data, (size_t)a->ntexdata);
  assert_memory_equal(a->tex_colorspace, b->tex_colorspace, sizeof(int) * (size_t)a->ntex);
  assert_int_equal(a->nmeshvert, b->nmeshvert);
  assert_memory_equal(a->mesh_vert, b->mesh_vert, sizeof(float[3]) * (size_t)a->nmeshvert);
  for (int corner = 0; corner < 3 * a->mesh_facenum[0]; corner++) {
    for (int i = 0; i < 2; i++)
      assert_near(corner_uv(a, 0, corner)[i], corner_uv(b, 0, corner)[i], 2e-6);
  }
}

static void test_a_spec_needs_no_file_and_equals_the_files(void** state) {
  Sandbox* box = *state;
  SceneFiles files = files_of(box, two_in_colour(box), (ExportOptions){0});
  mjSpec* spec = NULL;
  Arena* scratch = arena_child(box->arena);
  assert_succeeds(box, files_to_spec(scratch, &files, &spec, &box->error));
  arena_release(scratch);
  own_spec(box->arena, spec);
  const mjModel* loaded = load_model(box, &files);
  assert_int_equal(loaded->ntex, 3);
  assert_same_look(compile_spec(box->arena, spec, NULL), loaded);

  mjSpec* host = own_spec(box->arena, mj_makeSpec());
  mjs_setDeepCopy(host, true);
  host->option = spec->option;
  host->memory = spec->memory;
  mjsFrame* frame = mjs_addFrame(mjs_findBody(host, "world"), NULL);
  assert_non_null(mjs_attach(frame->element, spec->element, "obs/", ""));
  const mjModel* attached = compile_spec(box->arena, host, NULL);
  assert_same_look(attached, loaded);
  assert_int_equal(mj_name2id(attached, mjOBJ_BODY, "obs/top"), 2);
}

static void test_a_model_needs_every_asset(void** state) {
  Sandbox* box = *state;
  SceneFiles files = files_of(box, two_in_colour(box), (ExportOptions){0});
  CompiledModel compiled;
  assert_succeeds(box, files_to_model(box->arena, &files, &compiled, &box->error));
  assert_same_look(compiled.model, load_model(box, &files));
  files.assets.count = 0;
  assert_false(files_to_model(box->arena, &files, &compiled, &box->error));
}

static void test_objects_stand_alone_and_together(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_in_colour(box);
  SceneFiles files = files_of(box, blocks, (ExportOptions){0});
  save_all(OBJECT_FOLDER, files.objects);
  const mjModel* model = load_text(box,
                                   "<mujoco><include file='objects/top.xml'/>"
                                   "<include file='objects/base.xml'/></mujoco>");
  assert_int_equal(model->ntex, 2);
  assert_int_equal(model->nv, 12);
  assert_near(model->body_mass[1], blocks->estimate.bodies[1].mass.mass, 1e-9);

  model = load_text(box,
                    "<mujoco><include file='objects/top.xml'/>"
                    "<worldbody><geom type='plane' size='1 1 1'/></worldbody></mujoco>");
  mjData* data = own_data(box->arena, mj_makeData(model));
  for (int i = 0; i < 100; i++) mj_step(model, data);
  assert_true(mju_dist3(data->qpos, model->qpos0) < 1e-4);

  Asset top = files.objects.items[1];
  assert_true(asset_is_intact("top.xml", top.text, top.size));
  assert_false(asset_is_intact("mine.xml", top.text, top.size));
  assert_false(asset_is_intact("top.xml", top.text + 1, top.size - 1));
}

static void test_options_add_and_leave_out(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_in_colour(box);
  blocks->estimate.bodies[0].is_static = true;
  const Model plain = visible_model_of(box, blocks, false);
  SceneFiles files =
      export_files(box->arena, &plain, contact_profile_mujoco(true), (ExportOptions){0});
  assert_contains(files.xml, "solimp=\"2 2\"");
  assert_int_equal(load_model(box, &files)->body_geomnum[0], 0);
  assert_null(strstr(files.xml, "plugin"));

  files = export_files(box->arena, &plain, contact_profile_mujoco(false),
                       (ExportOptions){.skip_objects = true});
  assert_null(strstr(files.xml, "solimp=\"2 2\""));
  assert_int_equal(load_model(box, &files)->ntex + files.objects.count, 0);

  files = files_of(box, blocks, (ExportOptions){.add_sensors = true});
  assert_contains(files.xml,
                  "\"top_rest\" instance=\"atrest_rest\" objtype=\"body\" objname=\"top\"");
  assert_null(strstr(files.xml, "base_rest"));

  blocks->observation.view_count = 0;
  files = files_of(box, blocks, (ExportOptions){0});
  const mjModel* model = load_model(box, &files);
  assert_int_equal(model->ncam + model->ntex, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_a_spec_needs_no_file_and_equals_the_files),
                                     SANDBOXED(test_a_model_needs_every_asset),
                                     SANDBOXED(test_objects_stand_alone_and_together),
                                     SANDBOXED(test_options_add_and_leave_out)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
