#include <string.h>

#include "exported.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

static const Vec3 kBrick = {0.1, 0.06, 0.04};
static const char kSafe[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

static CompiledModel compile(Sandbox* box, const Blocks* blocks, ContactProfile profile) {
  const Model model = model_of(box, blocks, profile);
  CompiledModel compiled = {0};
  assert_succeeds(box, export_compile(box->arena, &model, profile, &compiled, &box->error));
  return compiled;
}

static CompiledModel trial_of(Sandbox* box, const Blocks* blocks) {
  return compile(box, blocks, contact_profile_mujoco(false));
}

static const mjModel* final_model(Sandbox* box, const Blocks* blocks) {
  const Model model = visible_model_of(box, blocks, false);
  SceneFiles files =
      export_files(box->arena, &model, contact_profile_mujoco(false), (ExportOptions){0});
  return load_model(box, &files);
}

static mjData* forward(Sandbox* box, const mjModel* model) {
  mjData* data = own_data(box->arena, mj_makeData(model));
  mj_forward(model, data);
  return data;
}

static Blocks* two_bricks(Sandbox* box) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "top", scale(kBrick, 0.5), blocks_stack(blocks, "base", kBrick, ON_SUPPORT));
  return blocks;
}

static void test_bodies_are_free_unless_static_and_nothing_holds_them(void** state) {
  Blocks* blocks = two_bricks(*state);
  blocks->estimate.bodies[0].is_static = true;
  blocks->estimate.gravity = 3.7;
  const mjModel* model = final_model(*state, blocks);
  assert_int_equal(model->body_dofnum[mj_name2id(model, mjOBJ_BODY, "base")], 0);
  assert_int_equal(model->body_dofnum[mj_name2id(model, mjOBJ_BODY, "top")], 6);
  for (int i = 0; i < model->nv; i++)
    assert_true(model->dof_damping[i] + model->dof_armature[i] + model->dof_frictionloss[i] == 0);
  assert_int_equal(model->neq + model->nu + model->nplugin + model->nexclude + model->nkey, 0);
  assert_int_equal(model->opt.enableflags | model->opt.disableflags, 0);
  assert_int_equal(model->opt.cone, mjCONE_ELLIPTIC);
  assert_near(model->opt.gravity[2], -3.7, 1e-9);
  assert_int_equal(model->nlight, 1);
  assert_int_equal(trial_of(*state, blocks).warnings.count, 0);
}

static int mesh_of(const mjModel* model, const char* geom) {
  const int id = mj_name2id(model, mjOBJ_GEOM, geom);
  assert_true(id >= 0);
  return model->geom_dataid[id];
}

static void test_objects_of_one_shape_share_their_meshes(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_bricks(box);
  blocks_stack(blocks, "twin", kBrick, 1);
  const Model model = visible_model_of(box, blocks, false);
  const SceneFiles files =
      export_files(box->arena, &model, contact_profile_mujoco(false), (ExportOptions){0});
  const mjModel* loaded = load_model(box, &files);
  assert_int_equal(mesh_of(loaded, "twin_hull0"), mj_name2id(loaded, mjOBJ_MESH, "base_hull0"));
  assert_int_equal(mesh_of(loaded, "twin_visual"), mj_name2id(loaded, mjOBJ_MESH, "base_visual"));
  assert_int_equal(mesh_of(loaded, "top_hull0"), mj_name2id(loaded, mjOBJ_MESH, "top_hull0"));
  for (int g = 0; g < loaded->ngeom; g++) {
    const char* name = mj_id2name(loaded, mjOBJ_GEOM, g);
    if (strstr(name, "_foot"))
      assert_int_equal(loaded->geom_dataid[g], mj_name2id(loaded, mjOBJ_MESH, name));
  }
  assert_int_equal(mj_name2id(loaded, mjOBJ_MESH, "twin_hull0"), -1);
  assert_int_equal(files.assets.count, loaded->nmesh);
  // Its own model stands alone.
  assert_non_null(strstr(files.objects.items[2].text, "<mesh name=\"twin_hull0\""));
}

static void test_geoms_have_their_class_and_friction(void** state) {
  Blocks* blocks = two_bricks(*state);
  blocks->estimate.bodies[1].friction = 0.3;
  CompiledModel exported = trial_of(*state, blocks);
  const mjModel* model = exported.model;
  assert_int_equal(model->body_geomnum[0], 1);
  assert_int_equal(model->geom_type[0], mjGEOM_BOX);
  assert_near(model->geom_pos[2] + model->geom_size[2], 0, 1e-9);
  assert_true(model->ngeom > 5);  // there are feet
  for (int g = 1; g < model->ngeom; g++) {
    assert_int_equal(model->geom_type[g], mjGEOM_MESH);
    assert_int_equal(model->geom_group[g], 3);
    assert_int_equal(model->geom_contype[g], 1);
    assert_near(*ROW(model->geom_friction, g, 3),
                model->geom_bodyid[g] == exported.body_ids[1] ? 0.3 : 0.8, 1e-9);
    assert_near(*ROW(model->geom_solref, g, mjNREF), 0.004, 0);
    assert_int_equal(model->geom_priority[g], 0);
  }
}

static void test_hulls_keep_their_place_far_from_the_origin(void** state) {
  Blocks* blocks = two_bricks(*state);
  blocks_move(blocks, (Affine){rotation_from_vector(vec3(0, 0, 0.7)), {31.234567, -12.3456, 10.9}});
  const mjModel* model = final_model(*state, blocks);
  const mjData* data = forward(*state, model);
  int geom = mj_name2id(model, mjOBJ_GEOM, "base_hull0"), mesh = model->geom_dataid[geom];
  assert_int_equal(model->mesh_vertnum[mesh], 8);
  assert_int_equal(model->mesh_polynum[mesh], 6);
  Affine to_body = affine_inverse(blocks->estimate.bodies[0].pose);
  for (int i = 0; i < 8; i++) {
    mjtNum local[3], turned[3];
    mju_f2n(local, ROW(model->mesh_vert, model->mesh_vertadr[mesh] + i, 3), 3);
    mju_mulMatVec3(turned, ROW(data->geom_xmat, geom, 9), local);
    Vec3 p = transform(to_body, add(load_vec(turned), load_vec(ROW(data->geom_xpos, geom, 3))));
    assert_true(distance(vec3(fabs(p.x), fabs(p.y), fabs(p.z)), scale(kBrick, 0.5)) < 2e-7);
  }
}

static void test_the_inertial_is_the_estimates(void** state) {
  Blocks* blocks = two_bricks(*state);
  Mat3 turn = rotation_from_vector(vec3(0.3, -0.5, 0.9));
  Mat3 moments = {{3e-9, 0, 0}, {0, 4e-9, 0}, {0, 0, 5e-9}};
  MassProperties given = {
      2e-4, {0.01, 0, -0.005}, mat_mul(turn, mat_mul(moments, transpose(turn)))};
  blocks->estimate.bodies[0].mass = given;
  const mjModel* model = final_model(*state, blocks);
  Affine frame = load_pose(ROW(model->body_ipos, 1, 3), ROW(model->body_iquat, 1, 4));
  assert_true(fabs(model->body_mass[1] - given.mass) < 1e-12);
  assert_true(distance(frame.offset, given.center) < 1e-9);
  for (int a = 0; a < 3; a++) {
    Vec3 axis = column(frame.linear, a);
    double moment = ROW(model->body_inertia, 1, 3)[a];
    assert_true(distance(mat_apply(given.inertia, axis), scale(axis, moment)) < 1e-15);
  }
}

// The frustum that MuJoCo would render must end at the image's own corners.
static void test_the_camera_sees_what_was_seen(void** state) {
  Blocks* blocks = two_bricks(*state);
  blocks->estimate.world_to_model = (Affine){rotation_from_vector(vec3(0.2, 0, 0.1)), {0, 0.1, 0}};
  const mjModel* model = final_model(*state, blocks);
  mjData* data = forward(*state, model);
  mjvCamera view = {.type = mjCAMERA_FIXED, .fixedcamid = mj_name2id(model, mjOBJ_CAMERA, "view0")};
  mjvScene* scene = NEW(blocks->arena, mjvScene, 1);
  mjv_updateCamera(model, data, &view, scene);
  mjvGLCamera lens = mjv_averageCamera(&scene->camera[0], &scene->camera[1]);

  Vec3 ahead = vec3(lens.forward[0], lens.forward[1], lens.forward[2]);
  Vec3 up = vec3(lens.up[0], lens.up[1], lens.up[2]);
  Camera seen = blocks->observation.views[0].camera;
  seen.pose = compose(blocks->estimate.world_to_model, seen.pose);
  for (int corner = 0; corner < 2; corner++) {
    double side = lens.frustum_center + (corner ? lens.frustum_width : -lens.frustum_width);
    Vec3 ray = add_scaled(scale(ahead, lens.frustum_near), cross(ahead, up), side);
    ray = add_scaled(ray, up, corner ? lens.frustum_bottom : lens.frustum_top);
    Vec3 pixel = camera_project(&seen, add(load_vec(data->cam_xpos), normalize(ray)));
    assert_near(pixel.x, corner * seen.width - 0.5, 0.01);
    assert_near(pixel.y, corner * seen.height - 0.5, 0.01);
  }
}

static void test_a_visual_has_its_mean_colour_or_a_plain_one(void** state) {
  Blocks* blocks = two_bricks(*state);
  View* view = &blocks->observation.views[0];
  int pixels = view->camera.width * view->camera.height;
  view->label = NEW(blocks->arena, int16_t, pixels);
  view->color = NEW(blocks->arena, uint8_t, 3 * pixels);
  for (int i = 0; i < pixels; i++) view->label[i] = i < 2 ? 0 : LABEL_BACKGROUND;
  view->color[0] = view->color[3] = view->color[4] = view->color[8] = 255;
  const mjModel* model = final_model(*state, blocks);
  const float* seen = ROW(model->geom_rgba, mj_name2id(model, mjOBJ_GEOM, "base_visual"), 4);
  const float* unseen = ROW(model->geom_rgba, mj_name2id(model, mjOBJ_GEOM, "top_visual"), 4);
  assert_true(distance(vec3(seen[0], seen[1], seen[2]), vec3(1, 0.5, 0)) < 1e-6);
  int visual = mj_name2id(model, mjOBJ_GEOM, "top_visual");
  assert_true(model->geom_group[visual] == 2 && model->geom_contype[visual] == 0);
  assert_true(unseen[0] > 0 && unseen[1] > 0 && unseen[2] > 0);
}

static void test_any_name_stays_text_and_is_no_path(void** state) {
  Sandbox* box = *state;
  const char* names[] = {"<b>&amp;",    "say \"it's\"", "../../up", "/a\\b", "Mug", "mug",
                         "caf\xc3\xa9", " x ",          "support",  "view0", "%s%n"};
  int count = sizeof names / sizeof *names;
  Blocks* blocks = blocks_create(box->arena);
  for (int i = 0; i < count; i++) blocks_add(blocks, names[i], kBrick, vec3(0, 0, 0.1 * (i + 1)));
  SceneFiles files = files_of(box, blocks, (ExportOptions){0});
  const mjModel* model = load_model(box, &files);
  for (int i = 0; i < count; i++) {
    assert_string_equal(mj_id2name(model, mjOBJ_BODY, i + 1), names[i]);
    for (int other = 0; other < i; other++)
      assert_string_not_equal(files.objects.items[i].path, files.objects.items[other].path);
    const char* name = asset_name(files.objects.items[i]);
    assert_string_equal(name + strspn(name, kSafe), ".xml");
  }
  for (int i = 0; i < files.assets.count; i++) {
    Asset asset = files.assets.items[i];
    const char* name = asset_name(asset);
    assert_string_equal(name + strspn(name, kSafe), ".obj");
    assert_true(asset_is_intact(name, asset.text, asset.size));
  }
}

static void test_slivers_load(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_bricks(box);
  Hull hulls[] = {box_hull(box->arena, kBrick), box_hull(box->arena, vec3(0.2, 0.01, 1e-10)),
                  box_hull(box->arena, vec3(1e-8, 0.1, 2e-8)),
                  box_hull(box->arena, vec3(1e-7, 2e-7, 3e-7))};
  blocks->estimate.bodies[0].hulls = hulls;
  blocks->estimate.bodies[0].hull_count = 4;
  CompiledModel exported = trial_of(box, blocks);
  assert_true(mj_name2id(exported.model, mjOBJ_GEOM, "base_hull3") > 0);
  assert_int_equal(final_model(box, blocks)->ngeom, exported.model->ngeom + 2);
  assert_int_equal(folder_size("."), 0);
  blocks->estimate.clearance /= 100;
  trial_of(box, blocks);
}

static mjData* step(Sandbox* box, const mjModel* model) {
  mjData* data = forward(box, model);
  for (int i = 0; i < 50; i++) mj_step(model, data);
  return data;
}

static void test_the_compiled_model_behaves_as_the_files(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_bricks(box);
  const mjModel* compiled = trial_of(box, blocks).model;
  const mjData *ours = step(box, compiled), *theirs = step(box, final_model(box, blocks));
  assert_true(ours->ncon > 4);
  for (int i = 0; i < compiled->nq; i++) assert_near(ours->qpos[i], theirs->qpos[i], 1e-9);
}

static void test_a_profile_can_ask_for_plain_hulls(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = two_bricks(box);
  ContactProfile plain = contact_profile_mujoco(false);
  plain.has_feet = false;
  plain.hull_turn = vec3(0, 0, 0);
  const ModelBody base = model_of(box, blocks, plain).bodies[0];
  assert_int_equal(base.geom_count, 1);
  assert_near(rotation_angle(base.geoms[0].frame.linear), 0, 1e-12);
  const Mesh mesh = base.geoms[0].mesh;
  assert_near(distance(box_around(mesh.vertices, mesh.vertex_count).high, scale(kBrick, 0.5)), 0,
              1e-12);

  const mjModel* model = compile(box, blocks, plain).model;
  assert_int_equal(model->ngeom, 3);
  assert_int_equal(forward(box, model)->ncon, 0);  // nothing bridges the clearance
  assert_true(step(box, model)->ncon > 0);
}

static void test_scenery_is_boxes_and_meshes_of_the_world(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  const struct {
    const char* name;
    int type;
  } geoms[] = {{"support", mjGEOM_BOX},
               {"step", mjGEOM_BOX},
               {"wall <1>", mjGEOM_BOX},
               {"wall <1>_part1", mjGEOM_MESH}};
  photograph(blocks, vec3(-0.3, -0.3, 0.4));
  const SceneFiles textured = files_of(box, blocks, (ExportOptions){0});
  const mjModel* models[] = {final_model(box, blocks), load_model(box, &textured),
                             trial_of(box, blocks).model};
  for (int m = 0; m < 3; m++) {
    assert_int_equal(models[m]->nbody, 2);
    assert_int_equal(models[m]->body_geomnum[0], 4);
    for (int g = 0; g < 4; g++) {
      assert_string_equal(mj_id2name(models[m], mjOBJ_GEOM, g), geoms[g].name);
      assert_int_equal(models[m]->geom_type[g], geoms[g].type);
      assert_int_equal(models[m]->geom_group[g], 2);
      assert_near(*ROW(models[m]->geom_solref, g, mjNREF), 0.004, 0);
    }
    assert_near(distance(load_vec(ROW(models[m]->geom_pos, 2, 3)), vec3(0.11, 0, 0.15)), 0, 1e-9);
    assert_int_equal(forward(box, models[m])->ncon, 4);
  }
  assert_int_equal(textured.objects.count, 2);  // the plank's model and its texture
}

static void test_textured_scenery_keeps_its_geoms_and_shares_no_name(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  blocks->estimate.bodies[0].name = "support";
  photograph_all(blocks, vec3(-0.3, -0.3, 0.4));
  const SceneFiles files = files_of(box, blocks, (ExportOptions){0});
  const mjModel* model = load_model(box, &files);
  const char* const pieces[] = {"support", "step", "wall <1>"};
  for (int p = 0; p < 3; p++) {
    const int solid = mj_name2id(model, mjOBJ_GEOM, pieces[p]);
    const int look =
        mj_name2id(model, mjOBJ_GEOM, arena_format(box->arena, "%s_surface", pieces[p]));
    assert_true(solid >= 0 && look >= 0 &&
                model->geom_bodyid[solid] + model->geom_bodyid[look] == 0);
    assert_true(model->geom_type[solid] == mjGEOM_BOX && model->geom_group[solid] == 3);
    assert_true(model->geom_group[look] == 2 && !model->geom_contype[look] &&
                !model->geom_conaffinity[look]);
    assert_int_equal(model->geom_matid[look], mj_name2id(model, mjOBJ_MATERIAL, pieces[p]));
    if (p == 2) continue;  // the wall has a second hull
    assert_near(
        distance(load_vec(ROW(model->geom_pos, look, 3)), load_vec(ROW(model->geom_pos, solid, 3))),
        0, 1e-6);
  }
  assert_int_equal(forward(box, model)->ncon, 4);
}

static void test_each_piece_of_scenery_has_the_colour_of_its_pixels(void** state) {
  Sandbox* box = *state;
  Blocks* blocks = blocks_plank_on_a_step(box->arena);
  // Three pixels of a camera that looks straight down: on the table, the step and the wall's top.
  float depth[] = {1, 0.97F, 0.7F};
  int16_t label[] = {LABEL_BACKGROUND, LABEL_BACKGROUND, LABEL_BACKGROUND};
  uint8_t color[] = {255, 0, 0, 0, 255, 0, 0, 0, 255};
  const Affine down = {rotation_from_vector(vec3(M_PI, 0, 0)), {0, 0, 1}};
  blocks->observation.views[0] = (View){
      .camera = {3, 1, 7 / 1.1, 100, 1, 0, down}, .depth = depth, .label = label, .color = color};
  const Model model = visible_model_of(box, blocks, false);
  for (int i = 0; i < 3; i++)
    assert_near(distance(model.bodies[1 + i].visual.color, unit_axis(i)), 0, 1e-9);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_bodies_are_free_unless_static_and_nothing_holds_them),
      SANDBOXED(test_objects_of_one_shape_share_their_meshes),
      SANDBOXED(test_geoms_have_their_class_and_friction),
      SANDBOXED(test_hulls_keep_their_place_far_from_the_origin),
      SANDBOXED(test_the_inertial_is_the_estimates),
      SANDBOXED(test_the_camera_sees_what_was_seen),
      SANDBOXED(test_a_visual_has_its_mean_colour_or_a_plain_one),
      SANDBOXED(test_any_name_stays_text_and_is_no_path),
      SANDBOXED(test_the_compiled_model_behaves_as_the_files),
      SANDBOXED(test_a_profile_can_ask_for_plain_hulls),
      SANDBOXED(test_scenery_is_boxes_and_meshes_of_the_world),
      SANDBOXED(test_textured_scenery_keeps_its_geoms_and_shares_no_name),
      SANDBOXED(test_each_piece_of_scenery_has_the_colour_of_its_pixels),
      SANDBOXED(test_slivers_load)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
