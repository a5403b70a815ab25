// Seeded damage to a file of each kind: it is read, or refused as bad input. `test_fuzz ROUNDS`
// sets how often. `make fuzz` makes a long search, guided by coverage.
#include "core/random.h"
#include "scene_import/manifest/manifest.h"
#include "scene_import/manifest/read.h"
#include "scene_import/shot.h"
#include "scene_import/tools/convert.h"

typedef bool (*Reader)(Sandbox* box, Arena* arena);

static long rounds = 150;

// Deletes, replaces or inserts at a few places, mostly in the header.
static Bytes damage(Arena* arena, Bytes clean, Random* random) {
  static const char* const kWords[] = {
      "0", "-1", "1e308", "nan", "inf", "4294967296", "65536", "0.5", "1e-320", "99999999",
      "[", "]",  "{",     "\"",  ",",   " ",          "\n",    ":",   "null",   "\xff\xff\xff\x7f"};
  char* data = memcpy(NEW(arena, char, clean.size + 64), clean.data, clean.size);
  int size = (int)clean.size;
  for (int edits = 1 + random_below(random, 3); edits && size > 1; edits--) {
    int at = random_below(random, random_below(random, 2) ? imin(size, 200) : size),
        kind = random_below(random, 16);
    if (kind == 0) {
      size = at + 1;
    } else if (kind < 6) {
      data[at] = (char)random_bits(random);
    } else {
      const char* word =
          kind < 8 ? "" : kWords[random_below(random, sizeof kWords / sizeof *kWords)];
      int added = (int)strlen(word),
          cut = imin(size - at, kind % 2 ? (int)strspn(data + at, "0123456789.") : added);
      memmove(data + at + added, data + at + cut, (size_t)(size - at - cut));
      for (int i = 0; i < added; i++) data[at + i] = word[i];
      size += added - cut;
    }
  }
  return (Bytes){data, (size_t)size};
}

static void fuzz(Sandbox* box, const char* path, Reader read) {
  Bytes clean = read_bytes(box, path);
  Arena* arena = arena_child(box->arena);
  Random random = {clean.size};
  assert_succeeds(box, read(box, arena));
  for (long round = 0; round < rounds; round++) {
    write_bytes(path, damage(arena, clean, &random));
    box->error.kind = ERROR_NONE;
    if (!read(box, arena) && box->error.kind != ERROR_INPUT)
      fail_msg("%s, round %ld: %s", path, round, box->error.message);
    arena_release(arena);
  }
  write_bytes(path, clean);
}

static void assert_finite(const Frames* seen) {
  for (int i = 0; i < seen->object_count; i++) {
    Cloud cloud = seen->objects[i].cloud;
    assert_true(cloud.count > 0);
    for (int p = 0; p < cloud.count; p++) assert_true(isfinite(norm2(cloud.points[p])));
  }
}

static bool read_scene(Sandbox* box, Arena* arena) {
  Frames seen;
  Paths paths;
  Bytes text;
  ImportOptions options = {.threads = 1, .reads_colors = true};
  if (file_read(arena, "scene.json", &text, &box->error)) is_manifest(text.data, text.size);
  if (!import_files(arena, "scene.json", options, &paths, &box->error) ||
      !import_scene(arena, "scene.json", options, &seen, &box->error)) {
    return false;
  }
  assert_finite(&seen);
  return true;
}

static bool read_cloud(Sandbox* box, Arena* arena) {
  Frames seen;
  Manifest manifest = {arena, "", kFlagNames, .finds_objects = true};
  ViewSource* view = manifest_add_view(&manifest);
  view->cloud = "cloud";
  view->depth_unit = manifest_number(&manifest, path_exists("millimetres") ? 0.001 : 0);
  if (!import_manifest(arena, &manifest, (ImportOptions){.threads = 1}, &seen, &box->error))
    return false;
  assert_finite(&seen);
  return true;
}

static Shot* small_scene(void** state) {
  Shot* shot = shot_create(*state, 4);
  write_depth_tiff(shot, "depth", "w", false);
  write_labels_png(shot, "labels.png");
  write_silhouette(shot, "b.png", 1, PNG_COLOR_TYPE_PALETTE);
  write_text("K", "20 0 7.5\n0 21 6\n0 0 1\n");
  write_box(*state, "box.obj", shot->size);
  write_json(
      *state, "scene.json",
      "{'atrest': 1, 'views': [{'depth': 'depth', 'depth_unit': 1, 'intrinsics': 'K', 'mask': "
      "'labels.png', 'ignore': [7, '8-9,11']}],"
      " 'support': {'plane': [0, 0, -1, 0.8]}, 'objects': [{'name': 'a', 'mask_id': [1], 'hulls': "
      "['box.obj'], 'shape': 'fixed',"
      " 'pose': [1,0,0,-0.12, 0,1,0,0.03, 0,0,1,0.7, 0,0,0,1]}, {'name': 'b', 'mask': 'b.png'}]}");
  return shot;
}

static void manifests_and_intrinsics_survive(void** state) {
  small_scene(state);
  fuzz(*state, "scene.json", read_scene);
  fuzz(*state, "K", read_scene);
  write_text("K",
             "%YAML:1.0\nimage_width: 16\ncamera_matrix: &a !!m\n  data: "
             "[20,0,7.5,0,21,6,0,0,1]\nE:\n- *a\n---\n");
  fuzz(*state, "K", read_scene);
  write_json(*state, "K",
             "{'intrinsic_matrix': [20,0,0,0,21,0,7.5,6,1], 'width': 16, 'depth_scale': 1}");
  fuzz(*state, "K", read_scene);
}

static void arrays_and_tiffs_survive(void** state) {
  Shot* shot = small_scene(state);
  fuzz(*state, "depth", read_scene);
  write_depth_tiff(shot, "depth", "wb", true);
  fuzz(*state, "depth", read_scene);
  write_npy(*state, "depth", "'descr': '<f4', 'fortran_order': True, 'shape': (1, 12, 16)",
            (Bytes){(char*)shot->depth, 4 * (size_t)shot->pixels});
  fuzz(*state, "depth", read_scene);
}

static void materials_survive(void** state) {
  small_scene(state);
  write_json(*state, "scene.json",
             "{'atrest': 1, 'views': [{'depth': 'depth', 'depth_unit': 1, 'intrinsics': 'K'}],"
             " 'objects': [{'name': 'b', 'mask': 'b.png', 'mesh': 'a.obj'}]}");
  write_text("a.obj",
             "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 1\nusemtl a\nf 1/1 2/2 3/2\n");
  write_text("a.mtl", "newmtl a\nKd 1 0 0\nNs 10\nillum 2\nmap_Kd -s 1 1 1 b.png\n");
  fuzz(*state, "a.mtl", read_scene);
}

static void clouds_survive(void** state) {
  Shot* shot = shot_create(*state, 4);
  const char* encodings[] = {"ascii", "binary", "binary_compressed"};
  for (int e = 0; e < 3; e++) {
    write_pcd(shot, "cloud", encodings[e]);
    fuzz(*state, "cloud", read_cloud);
  }
  write_text("millimetres", "");
  for (int is_text = 0; is_text < 2; is_text++) {
    write_ply_cloud(shot, "cloud", is_text);
    fuzz(*state, "cloud", read_cloud);
  }
}

static bool read_bop(Sandbox* box, Arena* arena) {
  int count = 0;
  Conversion conversion = {
      "bop",          (const char*[]){"1"}, 1, "out.json", .poses = (const char*[]){"a.csv"},
      .pose_count = 1};
  return convert_to_manifest(arena, &conversion, (ImportOptions){.threads = 1}, &count,
                             &box->error);
}

static void bop_files_survive(void** state) {
  Shot* shot = shot_create(*state, 4);
  write_depth_png(shot, "1/depth/000000.png", 0.001);
  write_silhouette(shot, "1/mask_visib/000000_000000.png", 0, PNG_COLOR_TYPE_GRAY);
  write_json(*state, "1/models/obj_000001.ply",
             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float "
             "y\nproperty float z\n"
             "element face 1\nproperty list uchar int vertex_indices\nend_header\n-80 -40 0\n80 "
             "-40 0\n0 60 0\n3 0 1 2\n");
  write_json(*state, "1/scene_camera.json",
             "{'0': {'cam_K': [20,0,7.5,0,21,6,0,0,1], 'depth_scale': 1, 'cam_R_w2c': "
             "[1,0,0,0,1,0,0,0,1], 'cam_t_w2c': [0,0,0]}}");
  write_json(
      *state, "1/scene_gt.json",
      "{'0': [{'obj_id': 1, 'cam_R_m2c': [1,0,0,0,1,0,0,0,1], 'cam_t_m2c': [-120,30,700]}]}");
  write_text("a.csv",
             "scene_id,im_id,obj_id,score,R,t,time\n1,0,1,1,1 0 0 0 1 0 0 0 1,-120 30 690,1\n");
  fuzz(*state, "1/scene_camera.json", read_bop);
  fuzz(*state, "1/scene_gt.json", read_bop);
  fuzz(*state, "a.csv", read_bop);
}

#define PCD "FIELDS x y z label\nSIZE 4 4 4 4\nTYPE F F F U\n"

static void headers_that_promise_too_much_are_refused(void** state) {
  static const char* const kClouds[][2] = {
      {PCD "POINTS 4000000000\nDATA binary\n", "over the limit of 64 million"},
      {PCD "POINTS 60000000\nDATA binary_compressed\n12345678", "fewer points than its header"},
      {PCD "POINTS 1\nDATA binary_compressed\n12345678", "does not match its header"},
      {PCD "POINTS 2\nDATA ascii\n0 0 1 1\n0 0 1", "point 2 lacks a number"},
      {PCD "POINTS nan\nDATA ascii\n0 0 1 1\n", "no whole PCD or PLY header"},
      {PCD "POINTS 1\nDATA ascii\n0 0 1 70000\n", "holds the label 70000"},
  };
  Sandbox* box = *state;
  for (size_t i = 0; i < sizeof kClouds / sizeof *kClouds; i++) {
    write_text("cloud", kClouds[i][0]);
    assert_refused(box, read_cloud(box, box->arena), kClouds[i][1]);
  }
  static const char* const kArrays[][2] = {
      {"'descr': '<f4', 'shape': (100000, 100000)", "over the limit of 64 megapixels"},
      {"'descr': '<f4', 'shape': (8000, 8000)", "ends early"},
      {"'descr': '<f4', 'shape': (5, 12, 16)", "a stack of images"},
      {"'descr': '|O', 'shape': (12, 16)", "no plain numbers"},
  };
  small_scene(state);
  for (size_t i = 0; i < sizeof kArrays / sizeof *kArrays; i++) {
    write_npy(box, "depth", kArrays[i][0], (Bytes){"", 0});
    assert_refused(box, read_scene(box, box->arena), kArrays[i][1]);
  }
  write_text("scene.json", memset(NEW(box->arena, char, 100001), '[', 100000));
  assert_refused(box, read_scene(box, box->arena), "nested more than 32 deep");
}

int main(int count, char** arguments) {
  if (count > 1) rounds = strtol(arguments[1], NULL, 10);
  const struct CMUnitTest tests[] = {
      SANDBOXED(manifests_and_intrinsics_survive),
      SANDBOXED(arrays_and_tiffs_survive),
      SANDBOXED(materials_survive),
      SANDBOXED(clouds_survive),
      SANDBOXED(bop_files_survive),
      SANDBOXED(headers_that_promise_too_much_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
