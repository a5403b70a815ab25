// OFF, and OBJ, PLY and STL as scripts and careless exporters write them.
#include <unistd.h>

#include "core/random.h"
#include "scene_import/formats/text.h"
#include "scene_import/mesh_checks.h"

#define CORNERS "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define VERTICES "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define PLY                                                                                      \
  "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float " \
  "z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define FACET(a, b, c) \
  "facet normal 0 0 1\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"

static void each_holds_the_unit_square(void** state) {
  static const char* const kFiles[][2] = {
      {"a.off", "OFF\n4 1 4\n" CORNERS "4 0 1 2 3\n"},
      {"a.OFF", "OFF4 2 0\n" CORNERS "3 0 1 2\n3 0 2 3"},
      {"a.off", "# made by hand\r\nOFF 4 1 # no edges\r\n\r\n" CORNERS "# faces\r4\t0 1 2 3 7\r\n"},
      {"a.off", "OFF\n4 1 1\n" CORNERS "4 0 1 2 3\n0 2\nEND\n"},
      {"a.off", "4 2 0\n" CORNERS "4.0e+00 0.0 1.0 2.0 3.0\n2 0 2\n"},
      {"a.obj", VERTICES "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"},
      {"a.obj", VERTICES "vt 0 0\nf 1/1/9 2/2/9 3/0/9\nf 1// 3/ 4//4\n"},
      {"a.obj", "v .0 0 0\nv +1. -.0 0\nv 1e0 1,0 0\nv 0.0, 1.0, 0.0\nf 1 2 3 4\n"},
      {"a.obj", "v 0 0 0 1\nv 1 0 0 1 1 1 1\nv 1 1 0 # 2\nv 0 1 0 1 0 0\nf 1 2 3 4 # one\n"},
      {"a.obj", "f 1 2 \\\n3 4\n# C:\\models\\\n" VERTICES "cstype bezier\np 1\nf 1 2\ns off\n"},
      {"a.obj", "mtllib\rusemtl\rg\ro\rv 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rvt\rf\t-4 -3 -2 -1\r"},
      {"a.ply", PLY PLY_FACE "end_header\n\n" CORNERS "\n4.0 0.0 1.0 2.0 3.0"},
      {"a.ply", PLY "element face 1\nproperty uchar flags\nproperty list uint64 int64 corners\n"
                    "element edge 5\nproperty int vertex1\nend_header\n" CORNERS "7 4 0 1 2 3\n"},
      {"a.ply",
       PLY "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" CORNERS
           "7 0 1 3 2 -1 0 1\n"},
      {"a.stl", "solid\n" FACET("0 0 0", "1 0 0", "1 1 0") "endsolid\nsolid vertex\n" FACET(
                    "0 0 0", "1 1 0", "0 1 0") "end solid b\n"},
      {"a.stl",
       " SOLID W\xc3\xbcrfel\r\nFACET NORMAL -1.#IND 0 0 OUTER LOOP VERTEX 0 0 0 VERTEX 1 0 0 "
       "VERTEX 1,0 1 0 ENDLOOP ENDFACET\n" FACET("0 0 0", "1 1 0",
                                                 "0 1 0") "ENDSOLID\n# done\n\x1a"},
  };
  for (size_t i = 0; i < sizeof kFiles / sizeof *kFiles; i++) {
    write_text(kFiles[i][0], kFiles[i][1]);
    assert_unit_square(mesh_of(*state, kFiles[i][0]).mesh);
  }
}

static void each_is_orange(void** state) {
  static const char* const kFiles[][2] = {
      {"a.off",
       "COFF\n3 1 0\n0 0 0 255 128 0 255\n1 0 0 255 128 0 255\n0 1 0 255 128 0 255\n3 0 1 2\n"},
      {"a.off",
       "CNOFF\n3 1 0\n0 0 0 0 0 1 1 .5 0\n1 0 0 0 0 1 1 .5 0\n0 1 0 0 0 1 1 .5 0\n3 0 1 2\n"},
      {"a.off", "OFF\n4 1 0\n" CORNERS "4 0 1 2 3 255 128 0\n"},
      {"a.obj", "v 0 0 0 255 128 0\nv 1 0 0 255 128 0\nv 0 1 0 255 128 0 255\nf 1 2 3\n"},
      {"a.obj", "mtllib a #1.mtl\nusemtl gone\nusemtl b #2\n" VERTICES "f 1 2 3\n"},
      {"a.ply", PLY PLY_FACE RGB("uchar") "end_header\n" CORNERS "3 0 1 2 255 128 0\n"},
      {"a.ply", PLY PLY_FACE RGB("ushort") "end_header\n" CORNERS "3 0 1 2 65535 32896 0\n"},
      {"a.ply", PLY PLY_FACE RGB("float") "end_header\n" CORNERS "3 0 1 2 1 0.5 0\n"},
  };
  write_text("a #1.mtl", "map_Kd early.png\nnewmtl b #1\nKd 0\nnewmtl b #2\n\tKd 1 0.5 0\n");
  for (size_t i = 0; i < sizeof kFiles / sizeof *kFiles; i++) {
    write_text(kFiles[i][0], kFiles[i][1]);
    assert_one_color(mesh_of(*state, kFiles[i][0]).colors, vec3(255, 128, 0));
  }
}

static void a_ply_has_texture_coordinates_in_its_vertices_or_faces(void** state) {
  static const char* const kFiles[] = {
      PLY
      "comment TextureFile a b.png\nproperty float texture_u\nproperty float texture_v\n" PLY_FACE
      "end_header\n0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n0 1 0 0 1\n4 0 1 2 3\n",
      PLY "comment TextureFile a b.png\n" PLY_FACE
          "property list uchar float texcoord\nend_header\n" CORNERS
          "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n"};
  write_flag(*state, "a b.png");
  for (int i = 0; i < 2; i++) {
    write_text("a.ply", kFiles[i]);
    assert_flag(mesh_of(*state, "a.ply").colors);
    assert_string_equal(companions_of(*state, "a.ply", true), "a b.png;");
  }
}

static void a_binary_ply_may_hold_64_bit_integers(void** state) {
  Sandbox* box = *state;
  static const int64_t kBody[] = {0, 0, 0, 7, 1, 0, 0, 7, 1, 1, 0, 7, 0, 1, 0, 7, 4, 0, 1, 2, 3};
  Text file = {.arena = box->arena};
  text_add(&file,
           "ply\nformat binary_little_endian 1.0\nelement vertex 4\nproperty int64 x\nproperty "
           "int64 y\nproperty int64 z\nproperty int64 label\nelement face 1\nproperty list uint64 "
           "int64 vertex_indices\nend_header\n");
  text_add_bytes(&file, (const char*)kBody, sizeof kBody);
  write_bytes("a.ply", (Bytes){file.data, file.size});
  assert_unit_square(mesh_of(box, "a.ply").mesh);
}

// A star with spikes of random length in the plane y = 0. Returns its area.
static double write_star(Sandbox* box, int count, Random* random) {
  Text text = {.arena = box->arena};
  text_format(&text, "OFF\n%d 1 0\n", count);
  double* radii = NEW(box->arena, double, count);
  double area = 0;
  const double step = 2 * M_PI / count;
  for (int i = 0; i < count; i++) radii[i] = random_uniform(random, 0.1, 1);
  for (int i = 0; i < count; i++) {
    text_format(&text, "%.9g 0 %.9g\n", radii[i] * sin(i * step), radii[i] * cos(i * step));
    area += radii[i] * radii[(i + 1) % count] * sin(step) / 2;
  }
  text_format(&text, "%d", count);
  for (int i = 0; i < count; i++) text_format(&text, " %d", i);
  write_text("a.off", text.data);
  return area;
}

static void concave_polygons_keep_their_outline(void** state) {
  Random random = {1};
  for (int count = 4; count < 60; count++) {
    const double area = write_star(*state, count, &random);
    const Mesh mesh = mesh_of(*state, "a.off").mesh;
    assert_near(mesh_area(&mesh), area, 1e-5);
    assert_near(vector_area(&mesh).y, area, 1e-5);
  }
}

static void damage_is_named(void** state) {
  static const char* const kFiles[][3] = {
      {"a.off", "OFF\n4 1 0\n" CORNERS "3 1 2 4\n", "vertex that is not there"},
      {"a.off", "OFF\n4 2 0\n" CORNERS "3 0 1 2\n", "fewer vertices or faces"},
      {"a.off", "OFF\n4 1 0\n" CORNERS "3 0 1 2\n3 0 2 3\n", "more vertices or faces"},
      {"a.off", "OFF\n4 1 0\n" CORNERS "4 0 1 2   \n", "fewer vertices or faces"},
      {"a.off", "OFF\n4 1 0\n" CORNERS "2000000000 0 1 2\n", "fewer vertices or faces"},
      {"a.off", "OFF\n4000000000 1 0\n" CORNERS, "fewer vertices or faces"},
      {"a.off", "OFF\n4 4000000000 0\n" CORNERS, "over the limit of 10000000"},
      {"a.off", "OFF\n-4 1 0\n", "OFF's counts"},
      {"a.off", "OFF\n4 0 0\n" CORNERS, "point cloud"},
      {"a.off", "OFF BINARY\n", "binary OFF"},
      {"a.off", "4OFF\n4 1 0\n", "three dimensions"},
      {"a.obj", "v 0 0\n" VERTICES "f 1 2 3\n", "the vertex \"v 0 0\" lacks a number"},
      {"a.obj", VERTICES "f 0 1 2\n", "vertex that is not there"},
      {"a.obj", "v 0 -nan 0\n" VERTICES "f 1 2 3\n", "NaN"},
      {"a.stl", "solid\n" FACET("0 0 0", "1 0", "1 1 0") "endsolid\n", "lacks a number"},
      {"a.stl", "solid\n" FACET("0 0 0", "1 0 0", "1 1 0 vertex 0 1 0") "endsolid\n",
       "no triangle"},
  };
  for (size_t i = 0; i < sizeof kFiles / sizeof *kFiles; i++) {
    write_text(kFiles[i][0], kFiles[i][1]);
    assert_mesh_refused(*state, kFiles[i][0], kFiles[i][2]);
  }
}

static void files_past_the_limits_are_refused(void** state) {
  Sandbox* box = *state;
  write_text("a.obj", arena_format(box->arena, VERTICES "%s",
                                   repeated(box, "g a\nf 1 2 3\ng b\nf 1 2 3\n", 50001)));
  assert_mesh_refused(box, "a.obj", "over 100000 nodes, groups or shapes");
  write_text("a.off", "OFF\n");
  assert_int_equal(truncate("a.off", 128 << 20), 0);
  assert_mesh_refused(box, "a.off", "larger than 128 MB");
}

static void numbers_are_read_as_strtod_reads_them(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Random random = {1};
  for (int i = 0; i < 20000; i++) {
    char* word = NEW(arena, char, 20);
    for (int k = 0, size = 1 + i % 18; k < size; k++)
      word[k] = "01234567890123456789..-e"[random_below(&random, 24)];
    char* end;
    const double due = strtod(word, &end);
    double number = due;
    assert_int_equal(word_number(bytes_of(word), &number), *end == '\0');
    assert_memory_equal(&number, &due, sizeof due);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_holds_the_unit_square),
      SANDBOXED(each_is_orange),
      SANDBOXED(a_ply_has_texture_coordinates_in_its_vertices_or_faces),
      SANDBOXED(a_binary_ply_may_hold_64_bit_integers),
      SANDBOXED(concave_polygons_keep_their_outline),
      SANDBOXED(numbers_are_read_as_strtod_reads_them),
      SANDBOXED(damage_is_named),
      SANDBOXED(files_past_the_limits_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
