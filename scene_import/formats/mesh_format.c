#include "scene_import/formats/mesh_format.h"

#include <string.h>

#include "scene_import/formats/ply.h"
#include "scene_import/limits.h"

// Sizes in bytes, from the formats' definitions.
enum { GLB_HEADER = 12, GLB_LENGTH_AT = 8, STL_HEADER = 84, STL_COUNT_AT = 80, STL_TRIANGLE = 50 };

static uint64_t uint32_at(const char* data) {
  return (uint64_t)number_at(data, NUMBER_UINT32, machine_is_big_endian());
}

bool check_triangle_count(uint64_t count, Error* error) {
  if (count <= MAX_TRIANGLES) return true;
  return FAIL(error, ERROR_INPUT, "has %llu triangles, over the limit of %d; simplify it",
              (unsigned long long)count, MAX_TRIANGLES);
}

// The last line that is not blank, with all that follows it.
static Bytes last_line(Bytes text) {
  size_t start = text.size;
  while (start && (is_blank(text.data[start - 1]) || !text.data[start - 1])) start--;
  while (start && text.data[start - 1] != '\n' && text.data[start - 1] != '\r') start--;
  take(&text, start);
  return text;
}

static bool check_ply(Arena* arena, Bytes bytes, Error* error) {
  PlyLayout* layout = NEW(arena, PlyLayout, 1);
  if (!ply_take_header(&bytes, layout))
    return FAIL_DAMAGED(error, "mesh", "its PLY header is incomplete or has an unknown type");
  for (int e = 0; e < layout->element_count; e++) {
    const PlyElement* element = &layout->elements[e];
    if (!ply_skip_element(&bytes, layout, element))
      return FAIL_DAMAGED(error, "mesh", "it holds fewer vertices or faces than its header says");
    if (is_word(element->name, "face") && !check_triangle_count(element->count, error))
      return false;
  }
  return true;
}

static bool check_glb(Bytes bytes, Error* error) {
  if (bytes.size >= GLB_HEADER && uint32_at(bytes.data + GLB_LENGTH_AT) <= bytes.size) return true;
  return FAIL_DAMAGED(error, "mesh", "it is shorter than its GLB header says");
}

// A binary STL may begin with "solid" too, and some writers pad it.
static bool check_stl(Bytes* bytes, Error* error) {
  if (bytes->size >= STL_HEADER) {
    uint64_t size = STL_HEADER + STL_TRIANGLE * uint32_at(bytes->data + STL_COUNT_AT);
    if (size <= bytes->size && memchr(bytes->data, 0, STL_HEADER)) {
      bytes->size = size;
      return check_triangle_count((size - STL_HEADER) / STL_TRIANGLE, error);
    }
  }
  Bytes line = last_line(*bytes), keyword = take_word(&line);
  if (is_word(keyword, "endsolid") ||
      (is_word(keyword, "end") && is_word(take_word(&line), "solid")))
    return true;
  return FAIL_DAMAGED(error, "mesh",
                      "it lacks STL's \"endsolid\", or triangles that its header counts");
}

// OBJ has no counts and no end mark, so only a cut inside a vertex or a face shows.
static bool check_obj(Bytes bytes, Error* error) {
  if (memchr(bytes.data, 0, bytes.size - 1))
    return FAIL(error, ERROR_INPUT, "is not OBJ text; export it as OBJ in UTF-8, or as PLY");
  uint64_t faces = 0;
  for (Bytes rest = bytes; rest.size;) faces += bytes_start_with(take_line(&rest), "f ");
  if (!check_triangle_count(faces, error)) return false;
  Bytes line = last_line(bytes), keyword = take_word(&line);
  if (!is_word(keyword, "v") && !is_word(keyword, "f")) return true;
  for (int i = 0; i < 3; i++)
    if (!take_word(&line).size) return FAIL_DAMAGED(error, "mesh", "its last line is incomplete");
  return true;
}

// Assimp skips an OBJ's indented lines without a word.
static Bytes unindent(Arena* arena, Bytes text) {
  if (!strstr(text.data, "\n ") && !strstr(text.data, "\n\t")) return text;
  char* flush = NEW(arena, char, text.size + 1);
  size_t size = 0;
  for (size_t i = 0; i < text.size; i++) {
    bool starts_line = size == 0 || flush[size - 1] == '\n';
    if (!starts_line || (text.data[i] != ' ' && text.data[i] != '\t')) flush[size++] = text.data[i];
  }
  return (Bytes){flush, size};
}

bool mesh_format_check(Arena* arena, const char* path, Bytes* bytes, const char** format,
                       Error* error) {
  Bytes text = bytes_skip_bom(*bytes);
  if (text.size) *bytes = text;
  Bytes first_word = take_word(&text);
  if (bytes_start_with(*bytes, "version https://git-lfs"))
    return FAIL(error, ERROR_INPUT, "is a Git LFS pointer, not a mesh; run \"git lfs pull\"");
  if (bytes_start_with(*bytes, "glTF")) {
    *format = "glb";
    return check_glb(*bytes, error);
  }
  if (is_word(first_word, "ply")) {
    *format = "ply";
    return check_ply(arena, *bytes, error);
  }
  if (path_has_extension(path, ".stl")) {
    *format = "stl";
    return check_stl(bytes, error);
  }
  if (path_has_extension(path, ".obj")) {
    *format = "obj";
    if (!check_obj(*bytes, error)) return false;
    *bytes = unindent(arena, *bytes);
    return true;
  }
  if (path_has_extension(path, ".ply") || path_has_extension(path, ".glb"))
    return FAIL_DAMAGED(error, "mesh", "it does not begin as its format should");
  return FAIL(error, ERROR_INPUT, "is not an OBJ, GLB, PLY or STL file; export it as one of these");
}
