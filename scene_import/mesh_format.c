#include "scene_import/mesh_format.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Sizes in bytes, from the formats' definitions.
enum { GLB_HEADER = 12, GLB_LENGTH_AT = 8, STL_HEADER = 84, STL_COUNT_AT = 80, STL_TRIANGLE = 50 };
// A Gaussian splat, the widest PLY in use, has about 60 properties.
enum { PLY_MAX_ELEMENTS = 16, PLY_MAX_PROPERTIES = 128 };

static bool fail_truncated(Error* error, const char* what) {
  return FAIL(error, ERROR_INPUT, "the file is truncated or damaged: %s; copy or export it again",
              what);
}

static uint64_t unsigned_at(const char* data, int size, bool big_endian) {
  uint64_t value = 0;
  for (int i = 0; i < size; i++) value = value << 8 | (uint8_t)data[big_endian ? i : size - 1 - i];
  return value;
}

static Bytes take(Bytes* text, size_t size) {
  Bytes head = {text->data, size};
  *text = (Bytes){text->data + size, text->size - size};
  return head;
}

static Bytes take_line(Bytes* text) {
  const char* end = memchr(text->data, '\n', text->size);
  return take(text, end ? (size_t)(end - text->data) + 1 : text->size);
}

static bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

// Empty at the end of the text.
static Bytes take_word(Bytes* text) {
  while (text->size && is_blank(text->data[0])) take(text, 1);
  size_t size = 0;
  while (size < text->size && !is_blank(text->data[size])) size++;
  return take(text, size);
}

static bool is_word(Bytes word, const char* expected) {
  return word.size == strlen(expected) && strncasecmp(word.data, expected, word.size) == 0;
}

static bool take_count(Bytes* text, uint64_t* count) {
  Bytes word = take_word(text);
  if (!word.size || !isdigit((unsigned char)word.data[0])) return false;
  *count = strtoull(word.data, NULL, 10);
  return true;
}

// The last line that is not blank, with all that follows it.
static Bytes last_line(Bytes text) {
  size_t start = text.size;
  while (start && (is_blank(text.data[start - 1]) || !text.data[start - 1])) start--;
  while (start && text.data[start - 1] != '\n' && text.data[start - 1] != '\r') start--;
  take(&text, start);
  return text;
}

// ---- PLY

typedef struct {
  int size;        // bytes of a value
  int count_size;  // bytes of a list's length; 0 for a single value
} PlyProperty;

typedef struct {
  uint64_t count;
  PlyProperty properties[PLY_MAX_PROPERTIES];
  int property_count;
} PlyElement;

typedef struct {
  bool is_text, big_endian;
  PlyElement elements[PLY_MAX_ELEMENTS];
  int element_count;
} PlyLayout;

// 0 for an unknown type.
static int ply_type_size(Bytes type) {
  static const struct {
    const char* name;
    int size;
  } kTypes[] = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  for (size_t i = 0; i < sizeof kTypes / sizeof *kTypes; i++) {
    if (is_word(type, kTypes[i].name)) return kTypes[i].size;
  }
  return 0;
}

static bool ply_add_property(PlyElement* element, Bytes line) {
  PlyProperty property = {0};
  Bytes type = take_word(&line);
  if (is_word(type, "list")) {
    property.count_size = ply_type_size(take_word(&line));
    if (!property.count_size) return false;
    type = take_word(&line);
  }
  property.size = ply_type_size(type);
  if (!property.size || element->property_count == PLY_MAX_PROPERTIES) return false;
  element->properties[element->property_count++] = property;
  return true;
}

// Leaves `text` at the first byte after the header.
static bool ply_take_header(Bytes* text, PlyLayout* layout) {
  while (text->size) {
    Bytes line = take_line(text), keyword = take_word(&line);
    if (is_word(keyword, "end_header")) return true;
    if (is_word(keyword, "format")) {
      Bytes format = take_word(&line);
      layout->is_text = is_word(format, "ascii");
      layout->big_endian = is_word(format, "binary_big_endian");
    } else if (is_word(keyword, "element")) {
      take_word(&line);
      if (layout->element_count == PLY_MAX_ELEMENTS) return false;
      if (!take_count(&line, &layout->elements[layout->element_count++].count)) return false;
    } else if (is_word(keyword, "property")) {
      if (!layout->element_count) return false;
      if (!ply_add_property(&layout->elements[layout->element_count - 1], line)) return false;
    }
  }
  return false;
}

static bool ply_skip_text(Bytes* body, PlyProperty property) {
  uint64_t count = 1;
  if (property.count_size && !take_count(body, &count)) return false;
  for (; count; count--) {
    if (!take_word(body).size) return false;
  }
  return true;
}

static bool ply_skip_binary(Bytes* body, PlyProperty property, bool big_endian) {
  uint64_t count = 1;
  if (body->size < (size_t)property.count_size) return false;
  if (property.count_size) {
    Bytes length = take(body, (size_t)property.count_size);
    count = unsigned_at(length.data, property.count_size, big_endian);
  }
  if (count > body->size || count * (size_t)property.size > body->size) return false;
  take(body, count * (size_t)property.size);
  return true;
}

// In text, each vertex or face is a line. Assimp also ends one at a zero byte or a form feed.
static bool ply_skip_line(Bytes* body, const PlyElement* element) {
  Bytes line = take_line(body);
  if (memchr(line.data, 0, line.size) || memchr(line.data, '\f', line.size)) return false;
  for (int p = 0; p < element->property_count; p++) {
    if (!ply_skip_text(&line, element->properties[p])) return false;
  }
  return true;
}

static bool ply_skip_record(Bytes* body, const PlyElement* element, bool big_endian) {
  for (int p = 0; p < element->property_count; p++) {
    if (!ply_skip_binary(body, element->properties[p], big_endian)) return false;
  }
  return true;
}

static bool ply_skip_element(Bytes* body, const PlyLayout* layout, const PlyElement* element) {
  if (element->count > body->size) return false;
  for (uint64_t i = 0; i < element->count; i++) {
    bool is_there = layout->is_text ? ply_skip_line(body, element)
                                    : ply_skip_record(body, element, layout->big_endian);
    if (!is_there) return false;
  }
  return true;
}

static bool check_ply(Bytes bytes, Error* error) {
  PlyLayout layout = {0};
  if (!ply_take_header(&bytes, &layout)) {
    return fail_truncated(error, "its PLY header is incomplete or has an unknown type");
  }
  for (int e = 0; e < layout.element_count; e++) {
    if (!ply_skip_element(&bytes, &layout, &layout.elements[e])) {
      return fail_truncated(error, "it holds fewer vertices or faces than its header says");
    }
  }
  return true;
}

// ---- The other formats

static bool check_glb(Bytes bytes, Error* error) {
  if (bytes.size >= GLB_HEADER && unsigned_at(bytes.data + GLB_LENGTH_AT, 4, false) <= bytes.size) {
    return true;
  }
  return fail_truncated(error, "it is shorter than its GLB header says");
}

// A binary STL may begin with "solid" too, and some writers pad it.
static bool check_stl(Bytes* bytes, Error* error) {
  if (bytes->size >= STL_HEADER) {
    uint64_t size = STL_HEADER + STL_TRIANGLE * unsigned_at(bytes->data + STL_COUNT_AT, 4, false);
    if (size <= bytes->size && memchr(bytes->data, 0, STL_HEADER)) {
      bytes->size = size;
      return true;
    }
  }
  Bytes line = last_line(*bytes), keyword = take_word(&line);
  if (is_word(keyword, "endsolid") ||
      (is_word(keyword, "end") && is_word(take_word(&line), "solid")))
    return true;
  return fail_truncated(error, "it lacks STL's \"endsolid\", or triangles that its header counts");
}

// OBJ has no counts and no end mark, so only a cut inside a vertex or a face shows.
static bool check_obj(Bytes bytes, Error* error) {
  if (memchr(bytes.data, 0, bytes.size - 1)) {
    return FAIL(error, ERROR_INPUT, "is not OBJ text; export it as OBJ in UTF-8, or as PLY");
  }
  Bytes line = last_line(bytes), keyword = take_word(&line);
  if (!is_word(keyword, "v") && !is_word(keyword, "f")) return true;
  for (int i = 0; i < 3; i++) {
    if (!take_word(&line).size) return fail_truncated(error, "its last line is incomplete");
  }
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
  if (bytes_start_with(*bytes, "version https://git-lfs")) {
    return FAIL(error, ERROR_INPUT, "is a Git LFS pointer, not a mesh; run \"git lfs pull\"");
  }
  if (bytes_start_with(*bytes, "glTF")) {
    *format = "glb";
    return check_glb(*bytes, error);
  }
  if (is_word(first_word, "ply")) {
    *format = "ply";
    return check_ply(*bytes, error);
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
  if (path_has_extension(path, ".ply") || path_has_extension(path, ".glb")) {
    return fail_truncated(error, "it does not begin as its format should");
  }
  return FAIL(error, ERROR_INPUT, "is not an OBJ, GLB, PLY or STL file; export it as one of these");
}
