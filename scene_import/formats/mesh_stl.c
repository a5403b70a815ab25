// STL. Assimp reads the binary form, with its colours, once it is known to be whole.
#include <string.h>

#include "scene_import/formats/mesh_readers.h"
#include "scene_import/formats/numbers.h"

// Sizes in bytes, from the format's definition.
enum { STL_HEADER = 84, STL_COUNT_AT = 80, STL_TRIANGLE = 50 };

static bool refuse_cut(const MeshScene* scene) {
  return FAIL_DAMAGED(scene->error, "mesh",
                      "it lacks STL's \"endsolid\", or triangles that its header counts");
}

// Takes the text up to the end of the next solid, and counts its vertices. False if it has no end.
static bool take_solid(Bytes* text, Bytes* solid, uint64_t* vertices) {
  *solid = *text;
  for (Bytes word; (word = take_word(text)).size;) {
    *vertices += is_word(word, "vertex");
    const bool is_end = word.size >= strlen("endsolid")
                            ? is_word((Bytes){word.data, strlen("endsolid")}, "endsolid")
                            : is_word(word, "end") && is_word(take_word(text), "solid");
    if (!is_end) continue;
    solid->size -= text->size;
    while (text->size && !strchr("\r\n", *text->data)) take(text, 1);
    return true;
  }
  return false;
}

// Normals are not read, and neither is a solid's name, which may be any word.
static bool fill_solid(MeshScene* scene, Bytes text, Shape* shape) {
  Corner corners[3] = {0};
  int count = -1;  // outside a facet
  for (Bytes word; (word = take_word(&text)).size;) {
    if (is_word(word, "facet") && count <= 0) count = 0;
    if (is_word(word, "endfacet") && count > 0) break;
    if (count < 0 || !is_word(word, "vertex")) continue;
    for (int i = 0; i < 3; i++) {
      double number;
      if (!word_decimal(take_word(&text), &number))
        return FAIL_DAMAGED(scene->error, "mesh", "a vertex lacks a number");
      corners[count].position[i] = (float)number;
    }
    count = (count + 1) % 3;
    if (!count && !shape_add_polygon(scene, shape, corners, 3)) return false;
  }
  return count <= 0 || FAIL_DAMAGED(scene->error, "mesh", "a facet is no triangle");
}

// Other words may follow the last solid.
static bool read_text(MeshScene* scene, Bytes text) {
  while (text.size && !text.data[text.size - 1]) text.size--;
  if (memchr(text.data, 0, text.size)) return refuse_cut(scene);
  typedef struct {
    Bytes text;
    Shape* shape;
  } Solid;
  LIST(Solid) solids = {0};
  MeshNode root = {.pose = affine_identity()};
  while (trim(text).size) {
    Solid solid = {.shape = NEW(scene->arena, Shape, 1)};
    uint64_t vertices = 0;
    if (!take_solid(&text, &solid.text, &vertices)) {
      if (solids.count && !vertices && !is_word(take_word(&solid.text), "solid")) break;
      return refuse_cut(scene);
    }
    MeshNode* node = mesh_node_add(scene, &root);
    if (!node) return false;
    solid.shape->declared = vertices / 3;
    node->shape = solid.shape;
    PUSH(scene->arena, solids, solid);
  }
  if (!mesh_scene_place(scene, &root)) return false;
  for (int i = 0; i < solids.count; i++)
    if (!fill_solid(scene, solids.items[i].text, solids.items[i].shape)) return false;
  return true;
}

// A binary STL may begin with "solid" too, and some writers pad it.
bool stl_read(MeshScene* scene, Bytes file) {
  if (file.size < STL_HEADER || !memchr(file.data, 0, STL_HEADER)) return read_text(scene, file);
  const uint64_t count =
      (uint64_t)number_at(file.data + STL_COUNT_AT, NUMBER_UINT32, machine_is_big_endian());
  if (STL_HEADER + STL_TRIANGLE * count > file.size) return read_text(scene, file);
  if (!count) return true;
  file.size = STL_HEADER + STL_TRIANGLE * count;
  return check_triangle_count(count, scene->error) && assimp_read(scene, file);
}
