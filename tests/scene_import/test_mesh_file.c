#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include "scene_import/fixtures.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/library_folder.h"

static const Vec3 kSize = {20, 40, 60};
// Assimp's name of each format that it writes, and the file's.
static const char* const kFormats[][2] = {
    {"ply", "text.ply"}, {"plyb", "binary.PLY"}, {"stl", "text.STL"},   {"stlb", "binary.stl"},
    {"glb2", "box.glb"}, {"gltf2", "box.gltf"},  {"collada", "box.dae"}};
enum { FORMATS = sizeof kFormats / sizeof *kFormats };
static const char kPlyHeader[] =
    "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n";

static bool load(Sandbox* box, const char* name, double unit, Mesh* mesh) {
  return mesh_read(box->arena, box->arena, name, unit, mesh, &box->error);
}

static void write_every_format(Sandbox* box) {
  write_box(box, "box.obj", kSize);
  const struct aiScene* scene = aiImportFile("box.obj", aiProcess_Triangulate);
  for (int f = 0; f < FORMATS; f++) {
    assert_int_equal(aiExportScene(scene, kFormats[f][0], kFormats[f][1], 0), aiReturn_SUCCESS);
  }
  aiReleaseImport(scene);
}

static void write_text_ply(Sandbox* box, const char* body) {
  write_text("a.ply", arena_format(box->arena, "ply\nformat ascii 1.0\n%s%s", kPlyHeader, body));
}

static void every_format_gives_the_same_welded_box(void** state) {
  write_every_format(*state);
  for (int f = 0; f <= FORMATS; f++) {
    Mesh mesh;
    assert_true(load(*state, f < FORMATS ? kFormats[f][1] : "box.obj", 0.001, &mesh));
    assert_int_equal(mesh.vertex_count, 8);
    assert_int_equal(mesh.triangle_count, 12);
    assert_at(box_around(mesh.vertices, 8).high, scale(kSize, 0.0005), 1e-12);
    for (int t = 0; t < 12; t++) {
      Triangle triangle = mesh.triangles[t];
      assert_true(dot(triangle_cross(mesh.vertices, triangle), mesh.vertices[triangle.v[0]]) > 0);
    }
  }
}

static void every_format_serves_as_hulls_and_in_a_library(void** state) {
  Sandbox* box = *state;
  write_every_format(box);
  Manifest listing;
  assert_succeeds(box, library_list(box->arena, ".", &(ImportOptions){0}, &listing, &box->error));
  assert_int_equal(listing.objects.count, FORMATS + 1);
  for (int i = 0; i < listing.objects.count; i++) {
    const ObjectSource* entry = &listing.objects.items[i];
    GivenHulls given = {0};
    assert_succeeds(box,
                    hulls_read(NULL, box->arena, box->arena, entry->mesh, 1, &given, &box->error));
    assert_int_equal(given.hulls.count, 1);
    assert_at(given.hulls.items->box.high, scale(kSize, 0.5), 0);
    Paths files = {0};
    entry_files(NULL, box->arena, entry, &files);
    assert_int_equal(files.count, path_has_extension(entry->mesh, ".gltf") ? 2 : 1);
  }
}

// A cut that takes only a text file's closing blanks, or the name after "endsolid", loses nothing.
static void truncations_are_refused(void** state) {
  write_every_format(*state);
  for (int f = 0; f < FORMATS; f++) {
    Bytes whole = read_bytes(*state, kFormats[f][1]);
    const char* end = strstr(whole.data, "endsolid");
    size_t needed = end ? (size_t)(end - whole.data) : whole.size - 3;
    for (size_t size = 1; size < needed; size += whole.size < 2000 ? 5 : 31) {
      Mesh mesh;
      write_bytes(kFormats[f][1], (Bytes){whole.data, size});
      assert_refused(*state, load(*state, kFormats[f][1], 1, &mesh), "truncated");
    }
  }
}

static void a_messy_obj_is_cleaned(void** state) {
  write_text("a.obj",
             "\xef\xbb\xbfv 0 0 0\r\nmtllib missing.mtl\r\no one\r\nusemtl gone\r\n"
             "v 1 0 0\r\nv 0 1 0\r\nv 2 0 0\r\nv 9 9 9\r\n"
             "f 1 2 3\r\nf 1 1 2\r\nf 1 2 4\r\nl 1 5\r\n"
             "o two\r\nv 1 -0 0\r\n\t v 1 1 0\r\nv 0 1 0\r\nf -3 -2 -1");
  Mesh mesh;
  assert_true(load(*state, "a.obj", 1, &mesh));
  assert_int_equal(mesh.vertex_count, 4);
  assert_int_equal(mesh.triangle_count, 2);
  assert_at(box_around(mesh.vertices, 4).high, vec3(1, 1, 0), 0);
}

static void a_big_endian_ply_is_read(void** state) {
  Sandbox* box = *state;
  static const uint8_t kBody[49] = {[12] = 0x40, [28] = 0x40, [36] = 3, [44] = 1, [48] = 2};
  const char* header =
      arena_format(box->arena, "ply\nformat binary_big_endian 1.0\n%s", kPlyHeader);
  size_t size = strlen(header);
  char* data = arena_format(box->arena, "%s%*s", header, (int)sizeof kBody, "");
  memcpy(data + size, kBody, sizeof kBody);
  write_bytes("a.ply", (Bytes){data, size + sizeof kBody});
  Mesh mesh;
  assert_true(load(box, "a.ply", 1, &mesh));
  assert_at(triangle_cross(mesh.vertices, mesh.triangles[0]), vec3(0, 0, 4), 0);
}

// One triangle under a parent that moves it, shown once as it is and once mirrored and scaled.
static void glb_nodes_place_their_shapes(void** state) {
  struct {
    uint32_t header[5];
    char json[600];
    uint32_t chunk[2];
    float corners[9];
  } glb = {{0x46546c67, 2, sizeof glb, sizeof glb.json, 0x4e4f534a},
           "",
           {sizeof glb.corners, 0x004e4942},
           {0, 0, 0, 1, 0, 0, 0, 1, 0}};
  static const char kJson[] =
      "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],"
      "'nodes':[{'translation':[0,0,5],'children':[1,2]},{'mesh':0},{'mesh':0,'scale':[-2,1,1]}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
      "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
      "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'byteLength':36}]}";
  memset(glb.json, ' ', sizeof glb.json);
  for (size_t i = 0; kJson[i]; i++) glb.json[i] = (char)(kJson[i] == '\'' ? '"' : kJson[i]);
  write_bytes("a.glb", (Bytes){(const char*)&glb, sizeof glb});
  Mesh mesh;
  assert_true(load(*state, "a.glb", 1, &mesh));
  assert_int_equal(mesh.vertex_count, 4);
  assert_at(box_around(mesh.vertices, 4).low, vec3(-2, 0, 5), 0);
  assert_at(triangle_cross(mesh.vertices, mesh.triangles[1]), vec3(0, 0, 2), 0);
}

static void broken_meshes_are_refused_by_cause(void** state) {
  static const char* const kCases[][3] = {
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2", "last line is incomplete"},
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "point cloud"},
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "damaged"},
      {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"},
      {"a.obj", "", "empty"},
      {"a.obj", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
      {"a.fbx", "anything", "OBJ, STL, PLY, GLB, glTF, DAE or OFF"},
      {"a.ply",
       "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n1\n",
       "fewer vertices"},
  };
  Mesh mesh;
  for (size_t i = 0; i < sizeof kCases / sizeof *kCases; i++) {
    write_text(kCases[i][0], kCases[i][1]);
    assert_refused(*state, load(*state, kCases[i][0], 1, &mesh), kCases[i][2]);
  }
  write_text_ply(*state, "0 0 0\n1 0 0\n0 1 0\n4 0 1 2 70000\n");
  assert_refused(*state, load(*state, "a.ply", 1, &mesh), "vertex that is not there");

  // A file whose length was written, but not all of its data.
  write_text_ply(*state, "0 0 0\n1 0 0\n0 1.000 0\n3 0 1 2\n");
  Bytes holed = read_bytes(*state, "a.ply");
  *(char*)strrchr(holed.data, '.') = '\0';
  write_bytes("a.ply", holed);
  assert_refused(*state, load(*state, "a.ply", 1, &mesh), "damaged");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(every_format_gives_the_same_welded_box),
      SANDBOXED(every_format_serves_as_hulls_and_in_a_library),
      SANDBOXED(truncations_are_refused),
      SANDBOXED(a_messy_obj_is_cleaned),
      SANDBOXED(a_big_endian_ply_is_read),
      SANDBOXED(glb_nodes_place_their_shapes),
      SANDBOXED(broken_meshes_are_refused_by_cause),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
