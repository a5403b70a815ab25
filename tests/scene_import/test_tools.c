// Each tool's folder, laid out as its documentation says, must give back the rendered poses.
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <unistd.h>

#include "scene_import/shot.h"
#include "scene_import/tools/convert.h"

#define PATHS(...) ((const char* const[]){__VA_ARGS__})

// Converts, then imports what was written.
static bool convert(Shot* shot, Conversion conversion) {
  Sandbox* box = shot->box;
  int count = 0;
  if (!conversion.output) conversion.output = "out/new/scene.json";
  if (!convert_to_manifest(box->arena, &conversion, shot_options(shot), &count, &box->error))
    return false;
  assert_succeeds(box, import_scene(box->arena, conversion.output, (ImportOptions){0}, &shot->seen,
                                    &box->error));
  assert_int_equal(count, shot->seen.object_count);
  assert_null(strstr(read_text(box->arena, conversion.output), box->folder));
  return true;
}

// The middles of three of the mesh's faces must land where the box's do.
static void assert_posed(const Shot* shot, int object, Affine truth, double tolerance) {
  const ObservedObject* seen = &shot->seen.objects[object];
  assert_false(seen->lacks_pose);
  Box box = box_around(seen->mesh.vertices, seen->mesh.vertex_count);
  for (int axis = 0; axis < 3; axis++) {
    Vec3 along = scale(unit_axis(axis), component(box.high, axis));
    Vec3 expected = scale(unit_axis(axis), component(shot->size, axis) / 2);
    assert_at(transform(seen->pose, along), transform(truth, expected), tolerance);
  }
}

static void export_box(Sandbox* box, Vec3 size, const char* format, const char* path) {
  write_box(box, "export.obj", size);
  const struct aiScene* scene = aiImportFile("export.obj", aiProcess_Triangulate);
  assert_int_equal(aiExportScene(scene, format, with_folders(box, path), 0), aiReturn_SUCCESS);
  aiReleaseImport(scene);
}

// The rotation by rows, then the translation in millimetres, between the three texts of `layout`.
static const char* pose_text(Arena* arena, Affine pose, const char* const layout[3],
                             const char* gap) {
  const char *rotation = "", *translation = "";
  for (int i = 0; i < 9; i++) {
    const char* before = i ? gap : "";
    rotation = arena_format(arena, "%s%s%.9f", rotation, before,
                            component(column(pose.linear, i % 3), i / 3));
    if (i < 3)
      translation =
          arena_format(arena, "%s%s%.9f", translation, before, 1000 * component(pose.offset, i));
  }
  return arena_format(arena, "%s%s%s%s%s", layout[0], rotation, layout[1], translation, layout[2]);
}

// ---- BOP

static const char* bop_instance(Arena* arena, Affine pose) {
  return pose_text(arena, pose, PATHS("{'obj_id': 5, 'cam_R_m2c': [", "], 'cam_t_m2c': [", "]}"),
                   ",");
}

// Images 3 and 4 show two copies of model 5, in either order; image 3 also lists one that is
// hidden.
static Shot* bop_dataset(void** state, const char* camera_pose) {
  Shot* shot = shot_create(*state, 40);
  Arena* arena = shot->box->arena;
  export_box(*state, scale(shot->size, 1000), "ply", "set/models/obj_000005.ply");
  for (int image = 3; image <= 4; image++) {
    write_depth_png(shot, arena_format(arena, "set/test/000002/depth/%06d.png", image), 0.0001);
    for (int i = 0; i < 6 - image; i++) {
      write_silhouette(shot,
                       arena_format(arena, "set/test/000002/mask_visib/%06d_%06d.png", image, i),
                       image == 3 ? i : 1 - i, PNG_COLOR_TYPE_GRAY);
    }
  }
  write_jpeg(with_folders(*state, "set/test/000002/rgb/000003.jpg"), 160, 120,
             (uint8_t[]){9, 9, 9});
  const char* camera = arena_format(
      arena, "{'cam_K': [200,0,79.5, 0,201,60, 0,0,1], 'depth_scale': 0.1 %s}", camera_pose);
  write_json(*state, "set/test/000002/scene_camera.json",
             arena_format(arena, "{'3': %s, '4': %s}", camera, camera));
  const char *a = bop_instance(arena, shot->poses[0]), *b = bop_instance(arena, shot->poses[1]);
  write_json(*state, "set/test/000002/scene_gt.json",
             arena_format(arena, "{'3': [%s, %s, %s], '4': [%s, %s]}", a, b,
                          bop_instance(arena, affine_identity()), b, a));
  return shot;
}

static void bop_ground_truth_gives_the_poses(void** state) {
  Shot* shot = bop_dataset(state, "");
  Conversion conversion = {"bop", PATHS("set/test/000002/"), .folder_count = 1};
  assert_succeeds(*state, convert(shot, conversion));
  assert_int_equal(shot->seen.object_count, 2);
  assert_contains(shot->warnings, "\"obj_000005_3\" is left out: its mask is empty");
  assert_true(shot->seen.views[0].color && !shot->seen.has_world);
  for (int b = 0; b < BOXES; b++) {
    assert_posed(shot, b, shot->poses[b], 1e-6);
    assert_shows_box(shot, &shot->seen.objects[b], b);
  }
  conversion.frame = "3,4";
  assert_refused(*state, convert(shot, conversion), "has no \"cam_R_w2c\"");
  conversion.frame = "7";
  assert_refused(*state, convert(shot, conversion), "scene_camera.json: has no image 7");
}

static void bop_images_join_in_its_world(void** state) {
  Shot* shot =
      bop_dataset(state, ", 'cam_R_w2c': [0,-1,0, -1,0,0, 0,0,-1], 'cam_t_w2c': [100, 0, 800]");
  Affine camera = {{{0, -1, 0}, {-1, 0, 0}, {0, 0, -1}}, {0, 0.1, 0.8}};
  assert_succeeds(*state,
                  convert(shot, (Conversion){"bop", PATHS("set/test/000002"), 1, .frame = "3,4"}));
  assert_true(shot->seen.view_count == 2 && shot->seen.object_count == 2 && shot->seen.has_world);
  for (int b = 0; b < BOXES; b++) {
    shot->poses[b] = compose(camera, shot->poses[b]);
    assert_posed(shot, b, shot->poses[b], 1e-6);
    assert_shows_box(shot, &shot->seen.objects[b], b);
  }
}

static void bop_results_give_each_instance_its_best_estimate(void** state) {
  Shot* shot = bop_dataset(state, "");
  Arena* arena = shot->box->arena;
  Affine best = shot->poses[1];
  best.offset.x += 0.01;
  write_text(
      "results.csv",
      arena_format(arena, "\xef\xbb\xbfscene_id,im_id,obj_id,score,R,t,time\r\n%s%s%s%s%s",
                   pose_text(arena, shot->poses[1], PATHS("2,3,5,0.2,", ",", ",-1\r\n"), " "),
                   pose_text(arena, best, PATHS("2,3,5,0.9,", ",", ",-1\r\n"), " "),
                   pose_text(arena, shot->poses[1], PATHS("2,3,5,0.5,", ",", ",-1\r\n"), " "),
                   pose_text(arena, shot->poses[0], PATHS("1,3,5,1,", ",", ",-1\r\n"), " "),
                   pose_text(arena, shot->poses[0], PATHS("2,3,6,1,", ",", ",-1"), " ")));
  Conversion conversion = {"bop", PATHS("set/test/000002"), 1, .poses = PATHS("results.csv"),
                           .pose_count = 1};
  assert_succeeds(*state, convert(shot, conversion));
  assert_posed(shot, 1, best, 1e-6);
  assert_true(shot->seen.objects[0].lacks_pose);
  assert_contains(shot->warnings, "no estimate within 0.05 m of \"obj_000005\"");
  write_text("results.csv", "scene_id,im_id,obj_id,score,R,t,time\n2,3,5,1,1 0 0");
  assert_refused(*state, convert(shot, conversion), "results.csv: line 2 is no result");
}

// Gives the scene's files the suffix of each sensor.
static void name_sensors(Sandbox* box, const char* const* sensors, int count) {
  static const char* const kFiles[][2] = {
      {"depth", ""}, {"mask_visib", ""}, {"scene_camera", ".json"}, {"scene_gt", ".json"}};
  for (size_t f = 0; f < sizeof kFiles / sizeof *kFiles; f++) {
    const char *stem = arena_format(box->arena, "set/test/000002/%s", kFiles[f][0]),
               *first = arena_format(box->arena, "%s_%s%s", stem, sensors[0], kFiles[f][1]);
    (void)!rename(arena_format(box->arena, "%s%s", stem, kFiles[f][1]), first);
    for (int s = 1; s < count; s++) {
      const char* other = arena_format(box->arena, "%s_%s%s", stem, sensors[s], kFiles[f][1]);
      assert_int_equal(symlink(path_name(first), other), 0);
    }
  }
}

static void bop_sensors_are_chosen_or_listed(void** state) {
  Shot* shot = bop_dataset(state, ", 'cam_R_w2c': [1,0,0, 0,1,0, 0,0,1], 'cam_t_w2c': [0, 0, 0]");
  Conversion conversion = {"bop", PATHS("set/test/000002"), 1, .sensor = "left"};
  assert_refused(*state, convert(shot, conversion), "names no sensors; remove --sensor");
  name_sensors(*state, PATHS("left"), 1);
  write_text("set/test/000002/scene_camera_rgbonly.json", "{}");
  conversion.sensor = NULL;
  assert_succeeds(*state, convert(shot, conversion));
  assert_posed(shot, 1, shot->poses[1], 1e-6);
  assert_true(shot->seen.objects[1].is_exact);

  name_sensors(*state, PATHS("left", "right"), 2);
  assert_refused(*state, convert(shot, conversion),
                 "has the sensors left, right; give one or more");
  conversion.sensor = "rgbonly";
  assert_refused(*state, convert(shot, conversion), "those with depth: left, right");
  conversion.sensor = "right,left";
  conversion.shape = "rough";
  assert_succeeds(*state, convert(shot, conversion));
  assert_true(shot->seen.view_count == 2 && shot->seen.object_count == 2);
  assert_false(shot->seen.objects[1].is_exact);

  name_sensors(*state, PATHS("left", "xyz"), 2);
  conversion.sensor = NULL;
  assert_succeeds(*state, convert(shot, conversion));
  assert_contains(shot->warnings, "of the sensors left, right, xyz, xyz is taken");
}

static void bop_camera_json_fills_what_an_image_lacks(void** state) {
  Shot* shot = bop_dataset(state, "");
  Conversion conversion = {"bop", PATHS("set/test/000002"), .folder_count = 1};
  write_json(*state, "set/test/000002/scene_camera.json", "{'3': {'mode': 0}}");
  assert_refused(*state, convert(shot, conversion), "give the camera's file as --intrinsics");
  write_json(*state, "set/camera.json",
             "{'cx': 79.5, 'cy': 60, 'depth_scale': 0.1, 'fx': 200, 'fy': 201, 'height': 120, "
             "'width': 160}");
  for (int lacks_file = 0; lacks_file < 2; lacks_file++) {
    if (lacks_file) assert_int_equal(unlink("set/test/000002/scene_camera.json"), 0);
    assert_succeeds(*state, convert(shot, conversion));
    assert_shows_box(shot, &shot->seen.objects[1], 1);
  }
}

static void other_files_are_not_overwritten(void** state) {
  Shot* shot = bop_dataset(state, "");
  const char* before = folder_snapshot(shot->box->arena, ".");
  assert_false(convert(shot, (Conversion){"bop", PATHS("set/test/000002"), 1,
                                          .output = "set/test/000002/scene_gt.json"}));
  assert_contains(shot->box->error.message, "exists and is no manifest");
  assert_refused(*state, convert(shot, (Conversion){"bop", PATHS("set/test"), .folder_count = 1}),
                 "one annotated scene");
  assert_refused(*state, convert(shot, (Conversion){"bob", PATHS("set"), .folder_count = 1}),
                 "no known tool");
  assert_refused(
      *state, convert(shot, (Conversion){"bop", PATHS("set/test/000002"), 1, .depth_unit = 0.001}),
      "set --depth-unit 0.0001");
  assert_string_equal(folder_snapshot(shot->box->arena, "."), before);
}

// ---- FoundationPose

// `unit` is the metres per unit of its translation.
static void write_pose(Shot* shot, const char* path, Affine pose, double unit) {
  const char* text = "";
  for (int r = 0; r < 3; r++) {
    Vec3 row = column(transpose(pose.linear), r);
    text = arena_format(shot->box->arena, "%s%.18e %.18e %.18e %.18e\n", text, row.x, row.y, row.z,
                        component(pose.offset, r) / unit);
  }
  write_json(shot->box, path, arena_format(shot->box->arena, "%s0 0 0 1\n", text));
}

static void foundationpose_runs_join(void** state) {
  Shot* shot = shot_create(*state, 40);
  Arena* arena = shot->box->arena;
  const char* const* folders = PATHS("mustard", "thé");
  for (int b = 0; b < BOXES; b++) {
    write_pose(shot, arena_format(arena, "debug%d/ob_in_cam/000070.txt", b), shot->poses[b], 1);
    write_json(*state, arena_format(arena, "%s/cam_K.txt", folders[b]),
               "2e+02 0 79.5\n0 2.01e+02 60\n0 0 1\n");
    write_depth_png(shot, arena_format(arena, "%s/depth/000070.png", folders[b]), 0.001);
    write_silhouette(shot, arena_format(arena, "%s/masks/000070.png", folders[b]), b,
                     b ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY);
    write_box(*state,
              with_folders(*state, arena_format(arena, "%s/mesh/%s.obj", folders[b],
                                                b ? "own" : "textured_simple")),
              shot->size);
  }
  Conversion conversion = {
      "foundationpose", folders, 2, .frame = "70", .poses = PATHS("debug0", "debug1/ob_in_cam"),
      .pose_count = 2};
  assert_succeeds(*state, convert(shot, conversion));
  assert_string_equal(shot->seen.objects[1].name, "thé");
  for (int b = 0; b < BOXES; b++) {
    assert_posed(shot, b, shot->poses[b], 1e-6);
    assert_shows_box(shot, &shot->seen.objects[b], b);
  }
  conversion.pose_count = 0;
  assert_refused(*state, convert(shot, conversion), "mustard has no ob_in_cam/000070.txt");
  conversion.frame = "71";
  assert_refused(*state, convert(shot, conversion), "no mask of the frame 71");
}

// A run on the first box, whose picture and mask have twice the depth's resolution.
static Shot* foundationpose_run(void** state) {
  Shot *shot = shot_create(*state, 40), *picture = shot_create(*state, 80);
  write_depth_png(shot, "run/depth/0.png", 0.001);
  write_silhouette(picture, "run/masks/0.png", 0, PNG_COLOR_TYPE_GRAY);
  write_silhouette(picture, "run/rgb/0.png", 0, PNG_COLOR_TYPE_RGB);
  write_text("run/cam_K.txt", "400 0 159.5\n0 402 120.5\n0 0 1\n");
  write_box(*state, with_folders(*state, "run/mesh/box.obj"), shot->size);
  write_pose(shot, "run/ob_in_cam/0.txt", shot->poses[0], 1);
  return shot;
}

static const char* const kRun[] = {"run"};
static const Conversion kRunConversion = {"foundationpose", kRun, .folder_count = 1};

static void foundationpose_depth_may_be_smaller(void** state) {
  Shot* shot = foundationpose_run(state);
  for (int way = 0; way < 3; way++) {
    if (way == 1) assert_int_equal(unlink("run/rgb/0.png"), 0);
    if (way == 2) write_text("run/cam_K.txt", "200 201 79.5 60");  // already the depth's
    assert_succeeds(*state, convert(shot, kRunConversion));
    assert_shows_box(shot, shot->seen.objects, 0);
    assert_string_equal(shot->warnings, "");
  }
}

static void foundationpose_hands_are_ignored(void** state) {
  Shot* shot = foundationpose_run(state);
  write_silhouette(shot, "run/masks_hand/0.png", 1, PNG_COLOR_TYPE_GRAY);
  enum { FINGER = 500 };
  Shot* other = shot_create(*state, 40);
  for (int i = 0; i < shot->pixels; i++) other->labels[i] = i < FINGER;
  write_silhouette(other, "run/masks_hand_right/0.png", 0, PNG_COLOR_TYPE_GRAY);
  assert_succeeds(*state, convert(shot, kRunConversion));
  for (int i = 0; i < shot->pixels; i++)
    assert_int_equal(shot->seen.views->label[i] == LABEL_IGNORED,
                     i < FINGER || shot->labels[i] == 2);
}

static void foundationpose_takes_millimetres(void** state) {
  Shot* shot = foundationpose_run(state);
  write_box(*state, "run/mesh/box.obj", scale(shot->size, 1000));
  for (int is_pose_too = 0; is_pose_too < 2; is_pose_too++) {
    write_pose(shot, "run/ob_in_cam/0.txt", shot->poses[0], is_pose_too ? 0.001 : 1);
    assert_succeeds(*state, convert(shot, kRunConversion));
    assert_posed(shot, 0, shot->poses[0], 1e-6);
    assert_contains(shot->warnings, "wide, which is taken as millimetres");
  }
}

static void advice_can_be_followed_with_flags(void** state) {
  Shot* shot = foundationpose_run(state);
  Conversion conversion = kRunConversion;
  write_box(*state, "run/mesh/box.obj", scale(shot->size, 100));
  assert_refused(*state, convert(shot, conversion), "set --mesh-unit 0.01");
  conversion.mesh_units = &(double){0.01};
  conversion.mesh_unit_count = 1;
  assert_succeeds(*state, convert(shot, conversion));
  assert_posed(shot, 0, shot->poses[0], 1e-6);

  const Affine moved = {shot->poses[0].linear, add(shot->poses[0].offset, vec3(0, 0.4, 0))};
  const Affine wrong[] = {
      affine_inverse(shot->poses[0]), moved, {mat_scale(mat_identity(), -1), {0, 0, 1}}};
  for (int i = 0; i < 3; i++) {
    write_pose(shot, "run/ob_in_cam/0.txt", wrong[i], 1);
    assert_refused(*state, convert(shot, conversion), "--no-poses");
  }
  conversion.drops_poses = true;
  assert_succeeds(*state, convert(shot, conversion));
  assert_true(shot->seen.objects->lacks_pose);

  write_json(*state, "K.json",
             "{'b': {'K': [200, 201, 79.5, 60], 'k1': -0.3}, 'c': {'K': [130, 130, 80, 60]}}");
  conversion.intrinsics = "K.json";
  assert_refused(*state, convert(shot, conversion), "set --camera");
  conversion.camera = "b";
  conversion.images = "rectified";
  assert_succeeds(*state, convert(shot, conversion));
  assert_shows_box(shot, shot->seen.objects, 0);
}

// ---- SAM 3D

// Solves p = diag(-1, -1, 1)·(Rᵀ(s·(x, -z, y)) + t) for the parameters, in `unit` metres.
static void write_sam3d_pose(Shot* shot, int index, Affine pose, double unit) {
  Mat3 flip = {{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, m = mat_mul(flip, pose.linear);
  Quat q = quat_from_rotation(transpose((Mat3){m.x, neg(m.z), m.y}));
  Vec3 t = scale(mat_apply(flip, pose.offset), 1 / unit);
  double s = shot->size.x / unit;
  Arena* arena = shot->box->arena;
  write_json(shot->box, arena_format(arena, "sam/%d.json", index),
             arena_format(arena,
                          "{'rotation': [[%.9f, %.9f, %.9f, %.9f]], 'translation': [[%.9f, %.9f, "
                          "%.9f]], 'scale': [[%.9f, %.9f, %.9f]]}",
                          q.w, q.x, q.y, q.z, t.x, t.y, t.z, s, s, s));
}

static void sam3d_poses_come_to_the_depth(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "depth.png", 0.001);
  write_text("K.txt", "200 201 79.5 60");
  write_silhouette(shot, "sam/image.png", 0, PNG_COLOR_TYPE_RGB);
  for (int b = 0; b < BOXES; b++) {
    write_silhouette(shot, b ? "sam/1.png" : "sam/0.png", b, PNG_COLOR_TYPE_RGBA);
    export_box(*state, scale(shot->size, 1 / shot->size.x), "glb2", b ? "sam/1.glb" : "sam/0.glb");
  }
  Conversion conversion = {"sam3d", PATHS("sam"), 1, .depth = "depth.png", .intrinsics = "K.txt"};
  for (int is_guessed = 0; is_guessed < 2; is_guessed++) {
    for (int b = 0; b < BOXES; b++) write_sam3d_pose(shot, b, shot->poses[b], is_guessed ? 0.4 : 1);
    assert_succeeds(*state, convert(shot, conversion));
    assert_int_equal(strstr(shot->warnings, "are multiplied by") != NULL, is_guessed);
    for (int b = 0; b < BOXES; b++) {
      assert_posed(shot, b, shot->poses[b], is_guessed ? 0.005 : 1e-6);
      assert_shows_box(shot, &shot->seen.objects[b], b);
    }
  }
  write_sam3d_pose(shot, 1, shot->poses[0], 0.4);
  assert_succeeds(*state, convert(shot, conversion));
  assert_contains(shot->warnings, "the pose of \"object_1\" is");
  assert_true(shot->seen.objects[1].lacks_pose && shot->seen.views[0].color);
  conversion.depth = NULL;
  assert_refused(*state, convert(shot, conversion), "--depth and --intrinsics");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(bop_ground_truth_gives_the_poses),
      SANDBOXED(bop_images_join_in_its_world),
      SANDBOXED(bop_results_give_each_instance_its_best_estimate),
      SANDBOXED(bop_sensors_are_chosen_or_listed),
      SANDBOXED(bop_camera_json_fills_what_an_image_lacks),
      SANDBOXED(other_files_are_not_overwritten),
      SANDBOXED(foundationpose_runs_join),
      SANDBOXED(foundationpose_depth_may_be_smaller),
      SANDBOXED(foundationpose_hands_are_ignored),
      SANDBOXED(foundationpose_takes_millimetres),
      SANDBOXED(advice_can_be_followed_with_flags),
      SANDBOXED(sam3d_poses_come_to_the_depth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
