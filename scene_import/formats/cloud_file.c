#include "scene_import/formats/cloud_file.h"

#include <liblzf/lzf.h>
#include <string.h>

#include "scene_import/formats/image.h"
#include "scene_import/formats/ply.h"
#include "scene_import/limits.h"

// A point with its descriptor has a few hundred numbers, in few fields.
enum { PCD_MAX_FIELDS = 64, PCD_MAX_COUNT = 4096 };
// Three bytes of LZF give 264 at most.
enum { LZF_MOST_RATIO = 88 };

// What is read of a point. PACKED holds red, green and blue in 32 bits.
typedef enum { X, Y, Z, LABEL, RED, GREEN, BLUE, PACKED, OTHER } Role;

static Role role_of(Bytes name) {
  static const struct {
    const char* name;
    Role role;
  } kNames[] = {{"x", X},
                {"y", Y},
                {"z", Z},
                {"label", LABEL},
                {"labels", LABEL},
                {"scalar_label", LABEL},
                {"red", RED},
                {"instance", LABEL},
                {"instance_id", LABEL},
                {"green", GREEN},
                {"object_id", LABEL},
                {"blue", BLUE},
                {"rgb", PACKED},
                {"rgba", PACKED}};
  for (size_t i = 0; i < sizeof kNames / sizeof *kNames; i++)
    if (is_word(name, kNames[i].name)) return kNames[i].role;
  return OTHER;
}

// `has` marks the roles that the file holds; a point takes `least_size` bytes of the `size` left.
static bool make_room(Arena* arena, const bool* has, double count, double least_size, size_t size,
                      CloudFile* cloud, Error* error) {
  if (!has[X] || !has[Y] || !has[Z] || count < 1)
    return FAIL(error, ERROR_INPUT, "has no points with x, y and z; save a point cloud");
  if (count > MAX_MEGAPIXELS * 1e6) {
    return FAIL(error, ERROR_INPUT, "has %.0f points, over the limit of %d million; thin it out",
                count, MAX_MEGAPIXELS);
  }
  if (count * least_size > (double)size)
    return FAIL_DAMAGED(error, "cloud", "it holds fewer points than its header says");
  *cloud = (CloudFile){(int)count, 1, NEW(arena, Vec3, count), .sensor = affine_identity()};
  if (has[LABEL]) cloud->labels = NEW(arena, uint16_t, count);
  if (has[PACKED] || (has[RED] && has[GREEN] && has[BLUE]))
    cloud->rgb = NEW(arena, uint8_t, 3 * count);
  return true;
}

static void set_grid(CloudFile* cloud, double width, double height) {
  if (!(width >= 1 && height >= 1) || floor(width) * floor(height) != cloud->width) return;
  cloud->width = (int)width;
  cloud->height = (int)height;
}

// Some writers put the origin where there is no reading.
static bool store_point(CloudFile* cloud, size_t i, const double* values, Error* error) {
  Vec3 point = vec3(values[X], values[Y], values[Z]);
  cloud->points[i] = norm2(point) > 0 && norm(point) < 1e12 ? point : vec3(NAN, NAN, NAN);
  for (size_t c = 0; cloud->rgb && c < 3; c++)
    cloud->rgb[3 * i + c] = (uint8_t)clamp(values[RED + c], 0, 255);
  return !cloud->labels || label_value(values[LABEL], &cloud->labels[i], error);
}

// ---- PCD

typedef struct {
  Role role;
  NumberType type;
  size_t count, offset;  // of numbers; of bytes in a point
} PcdField;

typedef struct {
  PcdField fields[PCD_MAX_FIELDS];
  int field_count;
  size_t point_size;
  double width, height, points, viewpoint[7];
  Bytes encoding;
} PcdLayout;

static bool pcd_fields(Bytes names, Bytes sizes, Bytes types, Bytes counts, PcdLayout* layout) {
  for (Bytes name = take_word(&names); name.size; name = take_word(&names)) {
    uint64_t size = 0, count = 1;
    Bytes kind = take_word(&types);
    PcdField field = {role_of(name), .offset = layout->point_size};
    if (layout->field_count == PCD_MAX_FIELDS || !take_count(&sizes, &size) || kind.size != 1 ||
        !number_type(kind.data[0], size, &field.type) ||
        (counts.size && !take_count(&counts, &count)) || count < 1 || count > PCD_MAX_COUNT) {
      return false;
    }
    if (field.role == PACKED && size != sizeof(uint32_t)) field.role = OTHER;
    field.count = count;
    layout->point_size += size * count;
    layout->fields[layout->field_count++] = field;
  }
  return true;
}

static bool pcd_take_header(Bytes* text, PcdLayout* layout) {
  Bytes names = bytes_of(""), sizes = names, types = names, counts = names;
  bool is_read = true;
  while (is_read && text->size) {
    Bytes line = take_line(text), key = take_word(&line);
    if (is_word(key, "FIELDS")) names = line;
    if (is_word(key, "SIZE")) sizes = line;
    if (is_word(key, "TYPE")) types = line;
    if (is_word(key, "COUNT")) counts = line;
    if (is_word(key, "WIDTH")) is_read = text_numbers(line, &layout->width, 1) == 1;
    if (is_word(key, "HEIGHT")) is_read = text_numbers(line, &layout->height, 1) == 1;
    if (is_word(key, "POINTS")) is_read = text_numbers(line, &layout->points, 1) == 1;
    if (is_word(key, "VIEWPOINT")) is_read = text_numbers(line, layout->viewpoint, 7) == 7;
    if (!is_word(key, "DATA")) continue;
    layout->encoding = take_word(&line);
    if (layout->points == 0) layout->points = layout->width * greater(layout->height, 1);
    return layout->points == floor(layout->points) &&
           pcd_fields(names, sizes, types, counts, layout);
  }
  return false;
}

static void unpack_color(uint32_t packed, double* values) {
  for (int c = 0; c < 3; c++) values[RED + c] = packed >> (16 - 8 * c) & 0xff;
}

// A packed colour is written as an integer, or as the float that has its bits.
static bool pcd_text_point(Bytes line, const PcdLayout* layout, double* values) {
  for (const PcdField* field = layout->fields; field < layout->fields + layout->field_count;
       field++) {
    double* value = &values[field->role];
    if (!word_number(take_word(&line), value)) return false;
    for (size_t i = 1; i < field->count; i++) take_word(&line);
    if (field->role != PACKED) continue;
    float real = (float)clamp(*value, -3.4e38, 3.4e38);
    uint32_t packed = 0;
    memcpy(&packed, &real, sizeof packed);
    if (*value >= 0 && *value <= UINT32_MAX && *value == floor(*value)) packed = (uint32_t)*value;
    unpack_color(packed, values);
  }
  return true;
}

// Compressed files hold each field for all points, one field after the other.
static void pcd_binary_point(const char* data, const PcdLayout* layout, bool is_by_field, size_t i,
                             double* values) {
  for (const PcdField* field = layout->fields; field < layout->fields + layout->field_count;
       field++) {
    size_t at = is_by_field ? field->offset * (size_t)layout->points +
                                  i * field->count * number_size(field->type)
                            : i * layout->point_size + field->offset;
    NumberType type = field->role == PACKED ? NUMBER_UINT32 : field->type;
    values[field->role] = number_at(data + at, type, machine_is_big_endian());
    if (field->role == PACKED) unpack_color((uint32_t)values[PACKED], values);
  }
}

static bool pcd_decompress(Arena* arena, Bytes* body, const PcdLayout* layout) {
  if (body->size < 2 * sizeof(uint32_t)) return false;
  double packed = number_at(take(body, 4).data, NUMBER_UINT32, machine_is_big_endian());
  double plain = number_at(take(body, 4).data, NUMBER_UINT32, machine_is_big_endian());
  if (!packed || packed > (double)body->size ||
      plain != layout->points * (double)layout->point_size) {
    return false;
  }
  char* data = NEW(arena, char, plain);
  if (lzf_decompress(body->data, (unsigned)packed, data, (unsigned)plain) != plain) return false;
  *body = (Bytes){data, (size_t)plain};
  return true;
}

static void pcd_set_sensor(const double* v, CloudFile* cloud) {
  Vec3 origin = vec3(v[0], v[1], v[2]);
  double length = sqrt(square(v[3]) + square(v[4]) + square(v[5]) + square(v[6]));
  if (!isfinite(length + norm(origin)) || length < 1e-9) return;
  Quat turn = {v[3] / length, v[4] / length, v[5] / length, v[6] / length};
  cloud->sensor = (Affine){rotation_from_quat(turn), origin};
}

static bool read_pcd(Arena* arena, Bytes body, CloudFile* cloud, Error* error) {
  PcdLayout layout = {.encoding = bytes_of("")};
  bool has_header = pcd_take_header(&body, &layout), has[OTHER + 1] = {0};
  bool is_text = is_word(layout.encoding, "ascii");
  bool is_compressed = is_word(layout.encoding, "binary_compressed");
  if (!has_header || (!is_text && !is_compressed && !is_word(layout.encoding, "binary")))
    return FAIL_DAMAGED(error, "cloud", "it has no whole PCD or PLY header");
  for (int f = 0; f < layout.field_count; f++) has[layout.fields[f].role] = true;
  double least = is_text ? layout.field_count : (double)layout.point_size;
  if (is_compressed) least /= LZF_MOST_RATIO;
  if (!make_room(arena, has, layout.points, least, body.size, cloud, error)) return false;
  if (is_compressed && !pcd_decompress(arena, &body, &layout))
    return FAIL_DAMAGED(error, "cloud", "its compressed data does not match its header");
  for (size_t i = 0; i < (size_t)layout.points; i++) {
    double values[OTHER + 1] = {0};
    if (!is_text) {
      pcd_binary_point(body.data, &layout, is_compressed, i, values);
    } else if (!pcd_text_point(take_line(&body), &layout, values)) {
      return FAIL_DAMAGED(error, "cloud", arena_format(arena, "point %zu lacks a number", i + 1));
    }
    if (!store_point(cloud, i, values, error)) return false;
  }
  set_grid(cloud, layout.width, layout.height);
  pcd_set_sensor(layout.viewpoint, cloud);
  return true;
}

// ---- PLY

static bool ply_take_points(Arena* arena, Bytes* body, const PlyLayout* layout,
                            const PlyElement* element, CloudFile* cloud, Error* error) {
  Role roles[PLY_MAX_PROPERTIES];
  bool has[OTHER + 1] = {0};
  for (int p = 0; p < element->property_count; p++) {
    roles[p] = role_of(element->properties[p].name);
    if (element->properties[p].is_list || roles[p] == PACKED) roles[p] = OTHER;
    has[roles[p]] = true;
  }
  if (!make_room(arena, has, (double)element->count, element->property_count, body->size, cloud,
                 error)) {
    return false;
  }
  double record[PLY_MAX_PROPERTIES] = {0}, values[OTHER + 1] = {0};
  for (size_t i = 0; i < element->count; i++) {
    if (!ply_take_record(body, layout, element, record, NULL))
      return FAIL_DAMAGED(error, "cloud", arena_format(arena, "point %zu lacks a number", i + 1));
    for (int p = 0; p < element->property_count; p++) {
      bool is_share = roles[p] >= RED && number_is_float(element->properties[p].type);
      values[roles[p]] = is_share ? round(255 * record[p]) : record[p];
    }
    if (!store_point(cloud, i, values, error)) return false;
  }
  return true;
}

// PCL keeps the grid's size and the sensor's origin in an element "camera".
static bool ply_take_camera(Bytes* body, const PlyLayout* layout, const PlyElement* element,
                            CloudFile* cloud) {
  static const char* const kNames[] = {"view_px", "view_py", "view_pz", "viewportx", "viewporty"};
  double record[PLY_MAX_PROPERTIES] = {0}, values[5] = {0};
  if (!ply_take_record(body, layout, element, record, NULL)) return false;
  for (int p = 0; p < element->property_count; p++) {
    for (int i = 0; i < 5; i++) {
      if (is_word(element->properties[p].name, kNames[i]) && isfinite(record[p]))
        values[i] = record[p];
    }
  }
  cloud->sensor.offset = vec3(values[0], values[1], values[2]);
  if (cloud->height == 1) set_grid(cloud, values[3], values[4]);
  return true;
}

static bool read_ply(Arena* arena, Bytes body, CloudFile* cloud, Error* error) {
  PlyLayout* layout = NEW(arena, PlyLayout, 1);
  if (!ply_take_header(&body, layout))
    return FAIL_DAMAGED(error, "cloud", "it has no whole PLY header");
  for (int e = 0; e < layout->element_count; e++) {
    const PlyElement* element = &layout->elements[e];
    if (is_word(element->name, "vertex") && !cloud->points) {
      if (!ply_take_points(arena, &body, layout, element, cloud, error)) return false;
      continue;
    }
    bool is_camera = is_word(element->name, "camera") && element->count == 1;
    if (is_camera ? !ply_take_camera(&body, layout, element, cloud)
                  : !ply_skip_element(&body, layout, element)) {
      return FAIL_DAMAGED(error, "cloud", "it holds less than its header says");
    }
  }
  return cloud->points || FAIL(error, ERROR_INPUT, "has no vertices; save a point cloud");
}

bool cloud_read(Inputs* inputs, Arena* arena, const char* path, CloudFile* cloud, Error* error) {
  Bytes bytes;
  *cloud = (CloudFile){0};
  if (!inputs_read(inputs, arena, path, &bytes, error)) return false;
  bytes = bytes_skip_bom(bytes);
  Bytes start = bytes;
  return is_word(take_word(&start), "ply") ? read_ply(arena, bytes, cloud, error)
                                           : read_pcd(arena, bytes, cloud, error);
}
