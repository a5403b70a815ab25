// Scenes without a manifest: loose files in every format, point clouds, and arrays.
#include "pipeline/source.h"
#include "scene_import/shot.h"

static const char* const kLabels[] = {"labels.png"};
static const AtrestCapture kPlain = {
    .depth = "depth.png", .intrinsics = "K.txt", .masks = kLabels, .mask_count = 1};

static Shot* plain_files(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_depth_png(shot, "depth.png", 0.001);
  write_labels_png(shot, "labels.png");
  write_text("K.txt", "200 0 79.5\n0 201 60\n0 0 1\n");
  return shot;
}

static bool capture(Shot* shot, AtrestCapture files) {
  files.size = sizeof files;
  return source_import(shot->box->arena, (Source){.capture = &files}, shot_options(shot),
                       &shot->seen, &shot->box->error);
}

static void assert_both_boxes(Shot* shot, bool imported) {
  assert_succeeds(shot->box, imported);
  assert_int_equal(shot->seen.object_count, BOXES);
  for (int b = 0; b < BOXES; b++) assert_shows_box(shot, &shot->seen.objects[b], b);
}

static void each_label_is_an_object(void** state) {
  Shot* shot = plain_files(state);
  assert_both_boxes(shot, capture(shot, kPlain));
  assert_string_equal(shot->warnings, "");
  const ObservedObject* second = &shot->seen.objects[1];
  assert_string_equal(second->name, "object_2");
  assert_true(second->lacks_pose && !second->mesh.triangle_count && second->friction == 0.8);
}

static void depth_comes_in_every_format(void** state) {
  Shot* shot = plain_files(state);
  Arena* arena = shot->box->arena;
  size_t count = (size_t)shot->pixels;
  double* by_columns = NEW(arena, double, count);
  uint8_t* big_endian = NEW(arena, uint8_t, 2 * count);
  for (size_t i = 1; i < count; i++) {
    by_columns[i % 160 * 120 + i / 160] = shot->depth[i];
    big_endian[2 * i] = (uint8_t)(lroundf(1000 * shot->depth[i]) >> 8);
    big_endian[2 * i + 1] = (uint8_t)lroundf(1000 * shot->depth[i]);
  }
  by_columns[0] = INFINITY;
  shot->depth[0] = NAN;
  write_npy(*state, "a.npy", "'descr': '<f4', 'fortran_order': False, 'shape': (1, 120, 160)",
            (Bytes){(char*)shot->depth, 4 * count});
  write_npy(*state, "b.NPY", "'descr': '<f8', 'fortran_order': True, 'shape': (120, 160)",
            (Bytes){(char*)by_columns, 8 * count});
  write_npy(*state, "c.npy", "'descr': '>u2', 'fortran_order': False, 'shape': (120, 160, 1)",
            (Bytes){(char*)big_endian, 2 * count});
  write_depth_tiff(shot, "d.tif", "wl", false);
  write_depth_tiff(shot, "é f.TIFF", "wb", true);
  const char* paths[] = {"a.npy", "b.NPY", "c.npy", "d.tif", "é f.TIFF"};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    AtrestCapture files = kPlain;
    files.depth = paths[i];
    assert_both_boxes(shot, capture(shot, files));
    assert_true(shot->seen.views[0].depth[0] == 0);
  }
}

static void intrinsics_come_in_every_form(void** state) {
  static const char* const kForms[] = {
      "\xef\xbb\xbf# K\r\n2e2,0,79.5\r\n0,201,60\r\n0,0,1",
      "[[200.  0.  79.5]\r [0. 201. 60.]\r [0. 0. 1.]]",
      "200 201 79.5 60",
      "200 0 79.5 0\n0 201 60 0\n0 0 1 0\n0 0 0 1\n",
      "{'width': 160, 'height': 120, 'intrinsic_matrix': [200,0,0, 0,201,0, 79.5,60,1]}",
      "{'intrinsic': {'intrinsic_matrix': [200,0,0, 0,201,0, 79.5,60,1]}, 'extrinsic': []}",
      "{'fx': 200, 'fy': 201, 'ppx': 79.5, 'ppy': 60, 'coeffs': [0,0,0,0,0], 'serial': 'a'}",
      "{'K': [[200,0,79.5], [0,201,60], [0,0,1]], 'depth_scale': 0.001}",
      "header:\n  id: a\nwidth: 160\nD: [0.0]\nK: [200,0,79.5,0,201,60,0,0,1]\n---\n",
      "k:\n- 200.0\n- 0.0\n- 79.5\n- 0.0\n- 201.0\n- 60.0\n- 0.0\n- 0.0\n- 1.0\n---\nk: 5\n",
      "%YAML:1.0\n---\ncamera_matrix: !!opencv-matrix\n  data: [200.,0,79.5,0,201,60,0,0,1]",
  };
  Shot* shot = plain_files(state);
  for (size_t i = 0; i < sizeof kForms / sizeof *kForms; i++) {
    write_json(*state, "K.txt", kForms[i]);
    assert_succeeds(*state, capture(shot, kPlain));
    Camera k = shot->seen.views[0].camera;
    assert_true(k.fx == 200 && k.fy == 201 && k.cx == 79.5 && k.cy == 60);
    assert_string_equal(shot->warnings, "");
  }
  write_npy(*state, "K.txt", "'descr': '<f8', 'fortran_order': False, 'shape': (3, 3)",
            (Bytes){(char*)(double[]){200, 0, 79.5, 0, 201, 60, 0, 0, 1}, 72});
  assert_both_boxes(shot, capture(shot, kPlain));
  write_depth_png(shot, "depth.png", 0.0001);
  write_json(*state, "K.txt",
             "{'intrinsic_matrix': [200,0,0, 0,201,0, 79.5,60,1], 'depth_scale': 1e4}");
  assert_both_boxes(shot, capture(shot, kPlain));
}

static void wrong_intrinsics_are_named(void** state) {
  static const char* const kCases[][2] = {
      {"200 0 79.5\n0 201 60\n0 0", "--intrinsics: K.txt: is not a camera matrix"},
      {"200 0 79.5\n0", "\"fy\" is 0"},
      {"200 0 nan\n0 201 60\n0 0 1", "\"cx\" is NaN"},
      {"200 0 79.5\n0 201 60\n0 0 2", "not a pinhole"},
      {"0.9 0 0.5\n0 1.2 0.5\n0 0 1", "focal length in pixels"},
      {"{'fx': 200, 'fy': 201, 'cx': 79.5, 'cy': 60, 'width': 640, 'height': 480}",
       "for 640x480 images but the depth is 160x120"},
      {"---\nK: [1, 2\nD: }", "line 3"},
      {"K: [1, 2\nD: }", "has a [ that is never closed"},
      {"---\nK: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested more than 32"},
  };
  Shot* shot = plain_files(state);
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; i++) {
    write_json(*state, "K.txt", kCases[i][0]);
    assert_refused(*state, capture(shot, kPlain), kCases[i][1]);
  }
}

static void assert_proposes_box(const Shot* shot, int index, int box) {
  const Proposal* proposal = &shot->seen.views->proposals[index];
  int count = 0;
  for (int i = 0; i < shot->pixels; i++) count += shot->labels[i] == box + 1;
  assert_int_equal(proposal->count, count);
  for (int i = 0; i < count; i++) assert_int_equal(shot->labels[proposal->pixels[i]], box + 1);
}

static void a_mask_file_is_a_proposal(void** state) {
  Shot* shot = plain_files(state);
  AtrestCapture files = kPlain;
  files.masks = (const char*[]){"masks"};
  const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_PALETTE,
                       PNG_COLOR_TYPE_RGBA};
  for (int t = 0; t < 4; t++) {
    write_silhouette(shot, "masks/mug 9.png", 0, types[t]);
    write_silhouette(shot, "masks/mug 10.PNG", 1, types[t]);
    assert_succeeds(*state, capture(shot, files));
    assert_int_equal(shot->seen.views->proposal_count, BOXES);
    for (int b = 0; b < BOXES; b++) assert_proposes_box(shot, b, b);
    assert_string_equal(shot->seen.views->proposals[1].name, "mug 10");
  }
  files.masks = (const char*[]){"masks/mug 10.PNG"};
  assert_succeeds(*state, capture(shot, files));
  assert_proposes_box(shot, 0, 1);

  write_silhouette(shot, "more/mug 10.png", 0, PNG_COLOR_TYPE_GRAY);
  files.masks = (const char*[]){"masks/mug 10.PNG", "more/mug 10.png"};
  files.mask_count = 2;
  assert_succeeds(*state, capture(shot, files));
  assert_string_equal(shot->seen.views->proposals[1].name, "mug 10_2");
}

static void a_view_needs_no_mask_but_the_right_unit(void** state) {
  Shot* shot = plain_files(state);
  AtrestCapture files = {.depth = "depth.png", .intrinsics = "K.txt"};
  assert_succeeds(*state, capture(shot, files));
  assert_true(shot->seen.views->is_unlabelled);
  assert_int_equal(shot->seen.object_count, 0);
  files.depth_unit = 1;
  assert_refused(*state, capture(shot, files), "set --depth-unit 0.001");
}

static void a_manifest_takes_a_region_and_a_folder_of_masks(void** state) {
  Shot* shot = plain_files(state);
  write_silhouette(shot, "masks/mug.png", 0, PNG_COLOR_TYPE_GRAY);
  const char* start =
      "{'atrest': 1, 'views': [{'depth': 'depth.png', 'depth_unit': 0.001, 'mask': 'masks', "
      "'intrinsics': 'K.txt'}], ";
  Arena* arena = shot->box->arena;
  assert_succeeds(
      *state,
      shot_import(
          shot, arena_format(arena, "%s'objects': 'auto', 'region': [0, 1, 2, 3, 4, 5]}", start)));
  assert_proposes_box(shot, 0, 0);
  assert_true(shot->seen.has_region && shot->seen.region.low.z == 2 &&
              shot->seen.region.high.x == 3);
  assert_refused(
      *state,
      shot_import(shot,
                  arena_format(arena, "%s'objects': 'auto', 'region': [0, 1, 0, 1, 0, 1]}", start)),
      "has no volume");
  assert_refused(
      *state,
      shot_import(shot, arena_format(arena, "%s'objects': [{'name': 'a', 'mask_id': 1}]}", start)),
      "is a folder");
}

static void an_object_without_depth_is_reported(void** state) {
  Shot* shot = plain_files(state);
  int hole = 0;
  for (int i = 0; i < shot->pixels; i++) {
    if (shot->labels[i] == 1) shot->depth[hole = i] = 0;
  }
  write_depth_png(shot, "depth.png", 0.001);
  assert_succeeds(*state, capture(shot, kPlain));
  assert_contains(shot->warnings,
                  "\"object_1\" is left out: no pixel of label 1 has a valid depth");
  assert_int_equal(shot->seen.object_count, 1);
  assert_int_equal(shot->seen.views[0].label[hole], LABEL_IGNORED);
  assert_shows_box(shot, &shot->seen.objects[0], 1);
  AtrestCapture files = kPlain;
  files.ignore = "2";
  assert_refused(*state, capture(shot, files), "has a valid depth");
}

static void mistakes_name_the_flag(void** state) {
  Shot* shot = plain_files(state);
  AtrestCapture files = kPlain;
  files.depth_unit = 1;
  assert_refused(*state, capture(shot, files), "set --depth-unit 0.001");
  write_depth_png(shot, "depth.png", 0.0001);
  assert_succeeds(*state, capture(shot, kPlain));
  assert_contains(shot->warnings, "set --depth-unit 0.0001");
  files = kPlain;
  files.ignore = "9-7";
  assert_refused(*state, capture(shot, files), "--ignore is the text \"9-7\"");
  files.ignore = "0";
  assert_refused(*state, capture(shot, files), "--ignore is 0; give a whole number from 1");
  assert_refused(*state, capture(shot, (AtrestCapture){.depth = "depth.png"}),
                 "--intrinsics is missing");
  // A path that looks like a field is the user's text, and stays as it is.
  assert_refused(*state, capture(shot, (AtrestCapture){.depth = "\"mask\"", .intrinsics = "K.txt"}),
                 "--depth: \"mask\": no such file");
  files.ignore = "1-2";
  assert_refused(*state, capture(shot, files), "labels.png shows 0 objects");
  for (uint16_t i = 1; i < 30; i++) shot->labels[i] = 100 + i;
  write_labels_png(shot, "labels.png");
  assert_refused(*state, capture(shot, kPlain), "as if its edges were smoothed");
  write_png(*state, "labels.png", (PngLayout){80, 45, PNG_COLOR_TYPE_GRAY, 8, false}, shot->labels);
  assert_refused(*state, capture(shot, kPlain),
                 "--mask: labels.png is 80x45 but the depth is 160x120");
}

// ---- Clouds

static void an_organised_cloud_becomes_a_view(void** state) {
  Shot* shot = shot_create(*state, 40);
  const char* encodings[] = {"ascii", "binary", "binary_compressed"};
  for (int e = 0; e < 3; e++) {
    write_pcd(shot, "a.pcd", encodings[e]);
    assert_both_boxes(shot, capture(shot, (AtrestCapture){.cloud = "a.pcd", .group_labels = 10}));
    assert_string_equal(shot->warnings, "");
    assert_string_equal(shot->seen.objects[1].name, "object_30");
    View view = shot->seen.views[0];
    assert_at(vec3(view.camera.fy, view.camera.cx, view.camera.cy), vec3(201, 79.5, 60), 1e-3);
    assert_true(view.depth[0] == 0 && view.color[3] == 10 && view.color[5] == 30);
  }
}

static void a_labelled_table_is_recognised(void** state) {
  Shot* shot = shot_create(*state, 40);
  write_pcd(shot, "a.pcd", "binary");
  assert_succeeds(*state, capture(shot, (AtrestCapture){.cloud = "a.pcd"}));
  assert_contains(shot->warnings, "\"object_1\" is flat");
  assert_true(shot->seen.object_count == 4 && shot->seen.background.count > 10000);
  assert_succeeds(*state,
                  capture(shot, (AtrestCapture){.cloud = "a.pcd", .background = "1-9, 31"}));
  assert_string_equal(shot->warnings, "");
  assert_int_equal(shot->seen.object_count, 3);
}

static void an_unorganised_cloud_has_no_views(void** state) {
  Shot* shot = shot_create(*state, 40);
  for (int is_text = 0; is_text < 2; is_text++) {
    write_ply_cloud(shot, "a.PLY", is_text);
    assert_refused(*state, capture(shot, (AtrestCapture){.cloud = "a.PLY"}),
                   "set --depth-unit 0.001");
    assert_both_boxes(shot, capture(shot, (AtrestCapture){.cloud = "a.PLY", .depth_unit = 0.001}));
    assert_contains(shot->warnings, "empty space is unknown");
    assert_true(!shot->seen.view_count && !shot->seen.objects[0].cloud.views);
    assert_near(shot->seen.background.points[0].z, 0.8, 1e-6);
  }
  assert_true(!source_is_manifest((Source){.path = "a.PLY"}) &&
              source_is_manifest((Source){.path = "a.json"}));
  assert_both_boxes(
      shot, shot_import(shot,
                        "{'atrest': 1, 'objects': 'auto', 'views': "
                        "[{'cloud': 'a.PLY', 'depth_unit': 0.001, 'viewpoint': [0, 100, 0]}]}"));
  assert_at(shot->seen.viewpoint, vec3(0, 0.1, 0), 1e-12);
}

// ---- Arrays

static bool from_arrays(Shot* shot, const AtrestScene* scene) {
  return source_import(shot->box->arena, (Source){.scene = scene}, shot_options(shot), &shot->seen,
                       &shot->box->error);
}

static void arrays_pass_the_checks_of_files(void** state) {
  Shot* shot = shot_create(*state, 40);
  AtrestView view = {sizeof view, shot->depth, shot->labels, .fx = 200,    .fy = 201,
                     .cx = 79.5,  .cy = 60,    .width = 160, .height = 120};
  AtrestScene scene = {sizeof scene, &view, .view_count = 1};
  assert_both_boxes(shot, from_arrays(shot, &scene));

  double pose[16] = {1, 0, 0, -0.12, 0, 1, 0, 0.03, 0, 0, 1, 0.68, 0, 0, 0, 1};
  int triangle[] = {0, 1, 2};
  AtrestPrior objects[] = {
      {sizeof *objects, "a", .vertices = (double[]){-80, -40, 0, 80, -40, 0, 0, 60, 0},
       .triangles = triangle, .pose = pose, .mesh_unit = 0.001, .mass = 2, .vertex_count = 3,
       .triangle_count = 1, .mask_id = 1},
      {sizeof *objects, "b", .friction = 0.3, .mask_id = 2}};
  scene.objects = objects;
  scene.object_count = 2;
  assert_both_boxes(shot, from_arrays(shot, &scene));
  const ObservedObject* seen = shot->seen.objects;
  assert_true(seen[0].mass == 2 && !seen[0].lacks_pose && seen[1].lacks_pose &&
              seen[1].friction == 0.3);
  assert_at(seen[0].mesh.vertices[2], vec3(0, 0.06, 0), 1e-12);

  objects[0].mesh_unit = 0;
  assert_refused(*state, from_arrays(shot, &scene), "set \"mesh_unit\": 0.001");
  triangle[2] = 3;
  assert_refused(*state, from_arrays(shot, &scene),
                 "\"a\": \"mesh\": the array: triangle 0 names vertex 3");
  view.height = 1000000;
  assert_refused(*state, from_arrays(shot, &scene), "over the limit of 64 megapixels");
  objects[1].mass = NAN;
  assert_refused(*state, from_arrays(shot, &scene), "scene: objects[1] \"b\": \"mass\" is NaN");
  objects[1].mask_id = 0;
  assert_refused(*state, from_arrays(shot, &scene), "\"mask_id\" is 0; give a whole number from 1");
  pose[3] = NAN;
  assert_refused(*state, from_arrays(shot, &scene), "\"pose\" holds NaN");
  objects[0].name = "\xff";
  assert_refused(*state, from_arrays(shot, &scene), "not UTF-8");
  view.fy = 0;
  assert_refused(*state, from_arrays(shot, &scene), "views[0]: \"intrinsics\": \"fy\" is 0");
  view.depth = NULL;
  assert_refused(*state, from_arrays(shot, &scene), "\"depth\" is missing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_label_is_an_object),
      SANDBOXED(depth_comes_in_every_format),
      SANDBOXED(intrinsics_come_in_every_form),
      SANDBOXED(wrong_intrinsics_are_named),
      SANDBOXED(a_mask_file_is_a_proposal),
      SANDBOXED(a_view_needs_no_mask_but_the_right_unit),
      SANDBOXED(a_manifest_takes_a_region_and_a_folder_of_masks),
      SANDBOXED(an_object_without_depth_is_reported),
      SANDBOXED(mistakes_name_the_flag),
      SANDBOXED(an_organised_cloud_becomes_a_view),
      SANDBOXED(a_labelled_table_is_recognised),
      SANDBOXED(an_unorganised_cloud_has_no_views),
      SANDBOXED(arrays_pass_the_checks_of_files),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
