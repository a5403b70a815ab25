#include "scene_import/formats/mesh_gltf_data.h"

#include <string.h>

#include "scene_import/formats/mesh_gltf_old.h"
#include "scene_import/limits.h"

// Sizes in bytes, from the format's definition.
enum { GLB_HEADER = 12, GLB_VERSION_AT = 4, CHUNK_HEADER = 8, CHUNK_TYPE_AT = 4 };
// More than any file holds, and so little that products of two stay exact in 64 bits.
static const double kMostCount = 2147483648.0;

static bool refuse(const Gltf* gltf, const char* cause) {
  return FAIL_DAMAGED(gltf->scene->error, "mesh", cause);
}

// ---- The file

static size_t uint32_at(const char* data) {
  return (size_t)number_at(data, NUMBER_UINT32, machine_is_big_endian());
}

static bool take_chunk(Bytes* file, const char* type, Bytes* chunk) {
  if (file->size < CHUNK_HEADER || memcmp(file->data + CHUNK_TYPE_AT, type, 4) != 0 ||
      uint32_at(file->data) > file->size - CHUNK_HEADER)
    return false;
  *chunk = take(file, uint32_at(take(file, CHUNK_HEADER).data));
  return true;
}

// A chunk should be padded to four bytes, with blanks if it is JSON. Writers forget the padding,
// leave it out of the chunk's length, or pad with zeros.
static bool split_glb(Gltf* gltf, Bytes file, Bytes* json) {
  take(&file, file.size < GLB_HEADER ? file.size : GLB_HEADER);
  if (!take_chunk(&file, "JSON", json)) return refuse(gltf, "its JSON is cut short");
  for (int padding = 0; padding < 4 && file.size && !take_chunk(&file, "BIN", &gltf->binary);
       padding++)
    take(&file, 1);
  while (json->size && !json->data[json->size - 1]) json->size--;
  return true;
}

// Version 1 has no type for its JSON, and the buffer follows with no header, at a multiple of four.
static bool split_old_glb(Gltf* gltf, Bytes file, Bytes* json) {
  take(&file, GLB_HEADER);
  if (!take_chunk(&file, "\0\0\0", json)) return refuse(gltf, "its JSON is cut short");
  if (file.size >= -json->size % 4) take(&file, -json->size % 4);
  gltf->binary = file;
  return true;
}

// Jansson takes up to 230 bytes for a value, which may be 3 in the file.
static bool check_json_size(Bytes json, Error* error) {
  size_t values = 0;
  for (size_t i = 0; i < json.size; i++)
    values += json.data[i] == ',' || json.data[i] == '[' || json.data[i] == '{';
  if (values <= MAX_GLTF_VALUES && json.size >> 20 < MAX_GLTF_MEGABYTES) return true;
  return FAIL(error, ERROR_INPUT,
              "its JSON is over the limit of %d values or %d MB; export the object alone, without "
              "animations",
              MAX_GLTF_VALUES, MAX_GLTF_MEGABYTES);
}

// Programs write it, so it is taken as strict JSON; but some do not write their names in UTF-8.
static bool parse_json(Gltf* gltf, Bytes json) {
  Arena* arena = gltf->scene->arena;
  json_error_t fault;
  gltf->root = json_loadb(json.data, json.size, JSON_DECODE_INT_AS_REAL, &fault);
  if (!gltf->root && json_error_code(&fault) == json_error_invalid_utf8) {
    json = text_plain(arena, json);
    gltf->root = json_loadb(json.data, json.size, JSON_DECODE_INT_AS_REAL, &fault);
  }
  if (gltf->root || json_error_code(&fault) == json_error_out_of_memory)
    return json_owned(arena, gltf->root);
  return refuse(gltf, arena_format(arena, "line %d of its JSON: %s", fault.line, fault.text));
}

bool gltf_open(MeshScene* scene, Bytes file, Gltf* gltf) {
  *gltf = (Gltf){scene, .first_uses = json_owned(scene->arena, json_object())};
  Bytes json = file;
  const bool is_glb = bytes_start_with(file, "glTF");
  const bool is_old =
      is_glb && file.size >= GLB_HEADER && uint32_at(file.data + GLB_VERSION_AT) == 1;
  if ((is_glb && !(is_old ? split_old_glb : split_glb)(gltf, file, &json)) ||
      !check_json_size(json, scene->error) || !parse_json(gltf, json))
    return false;
  if (json_is_object(json_object_get(gltf->root, "meshes"))) gltf_upgrade(scene->arena, gltf->root);
  gltf->buffers = NEW(scene->arena, Bytes, json_array_size(json_object_get(gltf->root, "buffers")));
  return true;
}

const json_t* gltf_entry(const Gltf* gltf, const char* list, const json_t* index) {
  if (!json_is_number(index) || !is_index(json_number_value(index), kMostCount)) return NULL;
  return json_array_get(json_object_get(gltf->root, list), (size_t)json_number_value(index));
}

// A size, an offset or a count; -1 if it is none.
static double count_in(const json_t* object, const char* key) {
  const json_t* value = json_object_get(object, key);
  if (!value || json_is_null(value)) return 0;
  const bool is_sound = json_is_number(value) && is_index(json_number_value(value), kMostCount);
  return is_sound ? json_number_value(value) : -1;
}

// ---- Buffers

static const char* uri_of(const json_t* entry) {
  return json_string_value(json_object_get(entry, "uri"));
}

const char* gltf_external_path(const Gltf* gltf, const json_t* entry) {
  const char* uri = uri_of(entry);
  return uri && strncmp(uri, "data:", strlen("data:")) != 0 ? companion_at_uri(gltf->scene, uri)
                                                            : NULL;
}

// None unless the URI holds base64.
static Bytes decode_data_uri(Arena* arena, const char* uri) {
  static const char kMark[] = ";base64,",
                    kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const char* text = strstr(uri, kMark);
  if (!text) return bytes_of("");
  char* data = NEW(arena, char, strlen(text) / 4 * 3);
  size_t size = 0;
  unsigned bits = 0, count = 0;
  for (text += strlen(kMark); *text && *text != '='; text++) {
    if (is_blank(*text)) continue;
    const char* digit = strchr(kDigits, *text);
    if (!digit) return bytes_of("");
    bits = bits << 6 | (unsigned)(digit - kDigits);
    count += 6;
    if (count >= 8) data[size++] = (char)(bits >> (count -= 8));
  }
  return (Bytes){data, size};
}

// A file that several buffers name is read once.
static bool read_external(Gltf* gltf, const char* path, size_t index) {
  const MeshScene* scene = gltf->scene;
  const char *canonical = path_canonical(scene->arena, path), *key = canonical ? canonical : path;
  const json_t* first = json_object_get(gltf->first_uses, key);
  if (first) {
    gltf->buffers[index] = gltf->buffers[json_integer_value(first)];
    return true;
  }
  if (!inputs_read(scene->inputs, scene->arena, path, &gltf->buffers[index], scene->error)) {
    error_prefix(scene->error, "its buffer %s: ", path);
    return false;
  }
  if (json_object_set_new_nocheck(gltf->first_uses, key, json_integer((json_int_t)index)) != 0)
    out_of_memory();
  return true;
}

static bool read_buffer(Gltf* gltf, const json_t* index, Bytes* bytes) {
  const json_t* buffer = gltf_entry(gltf, "buffers", index);
  if (!buffer) return refuse(gltf, "it names a buffer or a view that is not there");
  const size_t number = (size_t)json_number_value(index);
  if (!gltf->buffers[number].data) {
    const char* path = gltf_external_path(gltf, buffer);
    if (!path) {
      gltf->buffers[number] =
          uri_of(buffer) ? decode_data_uri(gltf->scene->arena, uri_of(buffer)) : gltf->binary;
    } else if (!read_external(gltf, path, number)) {
      return false;
    }
  }
  *bytes = gltf->buffers[number];
  return true;
}

// The view that `user` names, from the offset that `user` gives.
static bool read_view(Gltf* gltf, const json_t* user, Bytes* bytes, size_t* stride) {
  const json_t* view = gltf_entry(gltf, "bufferViews", json_object_get(user, "bufferView"));
  if (!read_buffer(gltf, json_object_get(view, "buffer"), bytes)) return false;
  const double start = count_in(view, "byteOffset"), size = count_in(view, "byteLength"),
               skipped = count_in(user, "byteOffset"), step = count_in(view, "byteStride");
  if (start < 0 || skipped < 0 || step < 0 || size <= skipped || start + size > (double)bytes->size)
    return refuse(gltf, "a buffer is shorter than its views");
  *bytes = (Bytes){bytes->data + (size_t)(start + skipped), (size_t)(size - skipped)};
  *stride = (size_t)step;
  return true;
}

Bytes gltf_embedded_image(Gltf* gltf, const json_t* image) {
  if (uri_of(image)) return decode_data_uri(gltf->scene->arena, uri_of(image));
  const Error earlier = *gltf->scene->error;
  Bytes bytes;
  if (read_view(gltf, image, &bytes, &(size_t){0})) return bytes;
  *gltf->scene->error = earlier;
  return bytes_of("");
}

// ---- Accessors

// OpenGL's codes. glTF itself has no signed 32-bit integers and no doubles.
static bool read_type(const json_t* object, NumberType* type) {
  static const struct {
    int code;
    NumberType type;
  } kTypes[] = {{5120, NUMBER_INT8},    {5121, NUMBER_UINT8},  {5122, NUMBER_INT16},
                {5123, NUMBER_UINT16},  {5124, NUMBER_INT32},  {5125, NUMBER_UINT32},
                {5126, NUMBER_FLOAT32}, {5130, NUMBER_FLOAT64}};
  for (size_t i = 0; i < sizeof kTypes / sizeof *kTypes; i++) {
    *type = kTypes[i].type;
    if (count_in(object, "componentType") == kTypes[i].code) return true;
  }
  return false;
}

static int width_of(const json_t* accessor) {
  static const char* const kTypes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  const char* type = json_string_value(json_object_get(accessor, "type"));
  for (int i = 0; type && i < 4; i++)
    if (strcmp(type, kTypes[i]) == 0) return i + 1;
  return 0;
}

// Sets the data and the stride of rows that have all else.
static bool locate_rows(Gltf* gltf, const json_t* user, Rows* rows) {
  Bytes view;
  if (!read_view(gltf, user, &view, &rows->stride)) return false;
  const size_t size = (size_t)rows->width * number_size(rows->type);
  if (!rows->stride) rows->stride = size;
  rows->data = view.data;
  if (rows->stride >= size &&
      (!rows->count || (rows->count - 1) * rows->stride + size <= view.size))
    return true;
  return refuse(gltf, "an accessor reaches past its view");
}

static double row_number(const Rows* rows, size_t row, int column) {
  if (!rows->data) return 0;
  return number_at(rows->data + row * rows->stride + (size_t)column * number_size(rows->type),
                   rows->type, machine_is_big_endian());
}

static bool read_sparse(Gltf* gltf, const json_t* sparse, Accessor* accessor) {
  const json_t* indices = json_object_get(sparse, "indices");
  const double count = count_in(sparse, "count");
  accessor->sparse_indices = (Rows){.width = 1};
  accessor->sparse_rows = accessor->rows;
  if (count < 0 || !read_type(indices, &accessor->sparse_indices.type))
    return refuse(gltf, "a sparse accessor has no count or no type");
  accessor->sparse_indices.count = accessor->sparse_rows.count = (size_t)count;
  return locate_rows(gltf, indices, &accessor->sparse_indices) &&
         locate_rows(gltf, json_object_get(sparse, "values"), &accessor->sparse_rows);
}

double gltf_accessor_count(const Gltf* gltf, const json_t* index) {
  const json_t* entry = gltf_entry(gltf, "accessors", index);
  return entry ? count_in(entry, "count") : -1;
}

bool gltf_accessor(Gltf* gltf, const json_t* index, int width, Accessor* accessor) {
  const json_t *entry = gltf_entry(gltf, "accessors", index),
               *sparse = json_object_get(entry, "sparse");
  const double count = gltf_accessor_count(gltf, index);
  *accessor = (Accessor){.rows = {.width = width_of(entry)}};
  Rows* rows = &accessor->rows;
  if (count < 0 || rows->width < width || !read_type(entry, &rows->type))
    return refuse(gltf, "an accessor is missing, or of the wrong type");
  rows->count = (size_t)count;
  if (json_is_true(json_object_get(entry, "normalized")) && !number_is_float(rows->type)) {
    const bool is_signed = rows->type == NUMBER_INT8 || rows->type == NUMBER_INT16;
    accessor->scale = 1 / (ldexp(1, 8 * (int)number_size(rows->type) - is_signed) - 1);
  }
  if (sparse && !read_sparse(gltf, sparse, accessor)) return false;
  return (sparse && !json_object_get(entry, "bufferView")) || locate_rows(gltf, entry, rows);
}

// The indices of a sparse accessor rise.
double accessor_at(const Accessor* accessor, size_t row, int column) {
  const Rows* indices = &accessor->sparse_indices;
  size_t low = 0;
  for (size_t high = indices->count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (row_number(indices, middle, 0) < (double)row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const double value = low < indices->count && row_number(indices, low, 0) == (double)row
                           ? row_number(&accessor->sparse_rows, low, column)
                           : row_number(&accessor->rows, row, column);
  return accessor->scale != 0 ? greater(value * accessor->scale, -1) : value;
}
