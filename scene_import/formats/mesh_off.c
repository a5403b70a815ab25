// OFF: a keyword, the counts, a line for each vertex, and a line for each polygon.
#include <string.h>

#include "scene_import/formats/mesh_readers.h"

typedef struct {
  bool has_normals, has_colors;
  double vertex_count, face_count;
} Header;

// Up to `most` numbers; returns how many there were before the end or another word.
static int take_numbers(Bytes* line, double* numbers, int most) {
  int count = 0;
  while (count < most && word_decimal(take_word(line), &numbers[count])) count++;
  return count;
}

// The keyword is optional, and letters before "OFF" tell what a vertex has besides its position.
// The counts may follow on its line; in ModelNet, even without a blank.
static bool take_header(MeshScene* scene, Bytes* text, Header* header) {
  Bytes line = take_statement(text);
  size_t letters = 0;
  while (letters + 3 <= line.size && !is_word((Bytes){line.data + letters, 3}, "OFF")) letters++;
  if (letters + 3 <= line.size) {
    const Bytes flags = take(&line, letters);
    take(&line, 3);
    if (strspn(flags.data, "STCN") < flags.size || bytes_start_with(trim(line), "BINARY")) {
      return FAIL(scene->error, ERROR_INPUT,
                  "is binary OFF, or not of three dimensions; export it as OFF text, or as PLY");
    }
    header->has_normals = memchr(flags.data, 'N', flags.size);
    header->has_colors = memchr(flags.data, 'C', flags.size);
    if (!line.size) line = take_statement(text);
  }
  double counts[2];
  if (take_numbers(&line, counts, 2) < 2 || !is_index(counts[0], 1e18) ||
      !is_index(counts[1], 1e18))
    return FAIL_DAMAGED(scene->error, "mesh", "it does not begin with OFF's counts");
  header->vertex_count = counts[0];
  header->face_count = counts[1];
  return check_triangle_count((uint64_t)counts[1], scene->error);
}

static bool refuse_short(const MeshScene* scene) {
  return FAIL_DAMAGED(scene->error, "mesh",
                      "it holds fewer vertices or faces than its header says");
}

// Checks that all lines are there. Returns the most corners of a face in `widest`.
static bool count_triangles(MeshScene* scene, Bytes text, Header header, Shape* shape,
                            int* widest) {
  for (uint64_t i = 0; i < (uint64_t)header.vertex_count; i++)
    if (take_statement(&text).size < strlen("0 0 0")) return refuse_short(scene);
  for (uint64_t i = 0; i < (uint64_t)header.face_count; i++) {
    Bytes line = take_statement(&text);
    double corners;
    if (!take_numbers(&line, &corners, 1) || !is_index(2 * corners, (double)line.size + 1))
      return refuse_short(scene);
    *widest = imax(*widest, (int)corners);
    if (corners >= 3) shape->declared += (uint64_t)corners - 2;
  }
  Bytes next = take_statement(&text);
  if (take_numbers(&next, (double[4]){0}, 4) < 4) return true;  // edges or other words may follow
  return FAIL_DAMAGED(scene->error, "mesh", "it holds more vertices or faces than its header says");
}

static bool take_vertex(Bytes* text, Header header, Corner* vertex) {
  Bytes line = take_statement(text);
  double n[9] = {0};
  const int color_at = header.has_normals ? 6 : 3,
            count = take_numbers(&line, n, header.has_colors ? color_at + 3 : 3);
  for (int i = 0; i < 3; i++) {
    vertex->position[i] = (float)n[i];
    vertex->color[i] = (float)n[color_at + i];
  }
  return count >= 3;
}

// A colour may follow the indices. It counts if all faces have one, and the vertices have none.
static bool add_face(MeshScene* scene, Bytes line, Header header, const Corner* vertices,
                     Corner* corners, Shape* shape) {
  double count = 0, index, color[3];
  take_numbers(&line, &count, 1);
  for (int i = 0; i < (int)count; i++) {
    if (!take_numbers(&line, &index, 1)) return refuse_short(scene);
    if (!is_index(index, header.vertex_count)) return refuse_index(scene);
    corners[i] = vertices[(size_t)index];
  }
  if (!header.has_colors) {
    shape->has_colors &= take_numbers(&line, color, 3) == 3;
    for (int i = 0; shape->has_colors && i < 3 * (int)count; i++)
      corners[i / 3].color[i % 3] = (float)color[i % 3];
  }
  return shape_add_polygon(scene, shape, corners, (int)count);
}

bool off_read(MeshScene* scene, Bytes file) {
  Header header = {0};
  Shape* shape = NEW(scene->arena, Shape, 1);
  int widest = 0;
  if (!take_header(scene, &file, &header) ||
      !count_triangles(scene, file, header, shape, &widest) ||
      !mesh_scene_place(scene, &(MeshNode){affine_identity(), .shape = shape}))
    return false;
  if (!shape->declared) return true;
  Corner *vertices = NEW(scene->arena, Corner, header.vertex_count),
         *corners = NEW(scene->arena, Corner, widest);
  for (size_t i = 0; i < (size_t)header.vertex_count; i++)
    if (!take_vertex(&file, header, &vertices[i])) return refuse_short(scene);
  shape->has_colors = true;
  for (size_t i = 0; i < (size_t)header.face_count; i++)
    if (!add_face(scene, take_statement(&file), header, vertices, corners, shape)) return false;
  return true;
}
