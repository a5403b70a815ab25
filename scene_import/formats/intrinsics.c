#include "scene_import/formats/intrinsics.h"

#include <string.h>

#include "scene_import/cameras/camera_fields.h"
#include "scene_import/cameras/search.h"
#include "scene_import/formats/codecs.h"
#include "scene_import/formats/json_file.h"
#include "scene_import/formats/text.h"
#include "scene_import/formats/xml_text.h"
#include "scene_import/formats/yaml_text.h"

// A camera's file has a few hundred bytes, and a list of all a device's modes some tens of kB.
enum { MAX_KILOBYTES = 1024, MAX_TYPED_KILOBYTES = 256 };
// Enough for an NPY file of MOST_NUMBERS.
enum { NPY_BYTES = 1024 };
// Numbers whose principal point is farther than this share of the stated size from its centre may
// not belong to that size, so they are not scaled.
static const double kOffCentre = 0.2;

// Takes the first camera that is sound. The depth's size chooses among them later.
static bool take_cameras(Fields fields, Cameras cameras, Intrinsics* k) {
  const char* path = k->path;
  for (int i = 0; i < cameras.count; i++) {
    if (cameras.items[i].fault) continue;
    *k = cameras.items[i];
    k->path = path;
    k->choices = cameras.items;
    k->choice_count = cameras.count;
    return true;
  }
  if (cameras.count) return FAIL(fields.error, ERROR_INPUT, "%s", cameras.items->fault);
  return FIELDS_FAIL(fields,
                     "holds no camera; give \"fx\", \"fy\", \"cx\" and \"cy\" in pixels, "
                     "or the camera matrix as \"K\"");
}

// Another tool's file has fields of its own, but a manifest's named form should have none.
static void warn_of_unknown_fields(Fields fields) {
  static const char* const kUsual[] = {"fx",     "fy",    "cx",     "cy",         "width",
                                       "height", "model", "coeffs", "k1",         "k2",
                                       "p1",     "p2",    "k3",     "depth_scale"};
  if (!field_get(fields, "fx") && !field_get(fields, "fy")) return;
  Paths known = {0};
  for (size_t i = 0; i < sizeof kUsual / sizeof *kUsual; i++) PUSH(fields.arena, known, kUsual[i]);
  Fields unknown = fields;
  unknown.json = json_owned(fields.arena, json_object());
  const char* key = NULL;
  json_t* value = NULL;
  json_object_foreach(fields.json, key, value) {
    if (!quantity_named(fields.arena, key) && json_object_set_nocheck(unknown.json, key, value))
      out_of_memory();
  }
  PUSH(fields.arena, known, NULL);
  fields_check(unknown, known.items);
}

bool intrinsics_from_json(Fields fields, Intrinsics* intrinsics) {
  Cameras cameras;
  if (!intrinsics->path) warn_of_unknown_fields(fields);
  return cameras_find(fields, &cameras) && take_cameras(fields, cameras, intrinsics);
}

// ---- Files

// By rows. An array that is too long for a camera gives an empty list.
static json_t* npy_numbers(Arena* arena, Bytes bytes, Error* error) {
  Array array;
  if (!npy_take_header(arena, &bytes, &array, error)) return NULL;
  const size_t size = number_size(array.type);
  const double count = array_bytes(&array) / (double)size;
  json_t* list = json_owned(arena, json_array());
  if (!(count <= MOST_NUMBERS)) return list;
  if (array_bytes(&array) > (double)bytes.size) {
    error_damaged(error, "NPY", "it ends early");
    return NULL;
  }
  for (size_t i = 0; i < (size_t)count; i++) {
    size_t at = 0, rest = i;
    for (const Axis* axis = array.axes + array.rank; axis-- > array.axes;) {
      at += rest % (size_t)axis->length * (size_t)axis->step;
      rest /= (size_t)axis->length;
    }
    const double number = number_at(bytes.data + at * size, array.type, array.is_swapped);
    if (json_array_append_new(list, isfinite(number) ? json_real(number) : json_string("NaN")))
      out_of_memory();
  }
  return list;
}

// An array that holds no numbers stays as a text, so that a lens's model is not overlooked.
static json_t* npz_numbers(Arena* arena, Bytes bytes, Error* error) {
  NpzMembers members = {0};
  if (!npz_member_starts(arena, bytes, NPY_BYTES, &members, error)) return NULL;
  json_t* object = json_owned(arena, json_object());
  for (int i = 0; i < members.count; i++) {
    json_t* list = npy_numbers(arena, members.items[i].npy, &(Error){0});
    if (json_object_set_new_nocheck(
            object, members.items[i].name,
            list ? json_incref(list) : json_string("an array of no numbers")))
      out_of_memory();
  }
  return object;
}

// An object with a name in it, or a list of such. A matrix in braces is none.
static bool is_json(Arena* arena, Bytes text) {
  text = json_text(arena, text);
  take_span(&text, "[ \t\r\n");
  return take_span(&text, "{").size == 1 && bytes_start_with(trim(text), "\"");
}

// Whether it has a mark that only YAML has, so that a fault in it is one of YAML.
static bool is_marked_as_yaml(Bytes text) {
  const bool is_marked =
      bytes_start_with(text, "%YAML") || is_word(take_word(&(Bytes){text.data, text.size}), "---");
  return is_marked || strstr(text.data, " data:") || strstr(text.data, "!!opencv");
}

// YAML has one value for a key, whereas `Focal length (fx, fy): 615, 615` names two.
static bool has_plain_keys(json_t* object) {
  for (void* at = json_object_iter(object); at; at = json_object_iter_next(object, at))
    if (strpbrk(json_object_iter_key(at), ",(=")) return false;
  return json_is_object(object);
}

static bool has_sound_camera(Cameras cameras) {
  for (int i = 0; i < cameras.count; i++)
    if (!cameras.items[i].fault) return true;
  return false;
}

// Lines such as `fx: 615` are YAML too, but it takes a decimal comma in brackets for a separator.
// What is no YAML with a camera in it is typed text.
static bool read_lines(Fields file, Bytes text, Cameras* cameras) {
  // ros2 topic echo may print this first.
  if (bytes_start_with(text, "A message was lost") && strstr(text.data, "---"))
    text = bytes_of(strstr(text.data, "---"));
  const bool is_marked = is_marked_as_yaml(text);
  file.json = yaml_parse(file.arena, text, is_marked ? file.error : &(Error){0});
  if (is_marked && !file.json) return fail_in(file);
  json_t* first = json_is_array(file.json) ? json_array_get(file.json, 0) : file.json;
  if ((is_marked || has_plain_keys(first)) && !cameras_find(file, cameras)) return false;
  const bool has_points = strchr(text.data, '.') != NULL;
  if (is_marked || has_sound_camera(*cameras) || (cameras->count && has_points)) return true;
  if (text.size >> 10 >= MAX_TYPED_KILOBYTES) {
    return FIELDS_FAIL(file, "is plain text of over %d kB; name the camera's file",
                       MAX_TYPED_KILOBYTES);
  }
  file.json = cameras_from_text(file.arena, text, file.error);
  return file.json ? cameras_find(file, cameras) : fail_in(file);
}

static bool read_text(Fields file, Bytes text, Cameras* cameras) {
  if (bytes_start_with(trim(text), "<")) {
    file.json = xml_parse(file.arena, trim(text), file.error);
  } else if (is_json(file.arena, text)) {
    (void)json_parse(file.arena, text, &file.json, file.error);
  } else {
    return read_lines(file, text, cameras);
  }
  return file.json ? cameras_find(file, cameras) : fail_in(file);
}

// The format is told from the content.
static bool read_file(Fields file, Intrinsics* k) {
  Bytes bytes;
  Cameras cameras = {0};
  if (!inputs_read(file.options->inputs, file.arena, k->path, &bytes, file.error))
    return fail_in(file);
  if (bytes.size >> 10 >= MAX_KILOBYTES)
    return FIELDS_FAIL(file, "is larger than %d kB; name the camera's file", MAX_KILOBYTES);
  const bool is_npy = bytes_start_with(bytes, "\x93NUMPY");
  if (is_npy || bytes_start_with(bytes, "PK\3\4")) {
    file.json = (is_npy ? npy_numbers : npz_numbers)(file.arena, bytes, file.error);
    return file.json ? intrinsics_from_json(file, k) : fail_in(file);
  }
  if (!text_decode(file.arena, bytes, &bytes, file.error)) return fail_in(file);
  return read_text(file, text_plain(file.arena, bytes), &cameras) && take_cameras(file, cameras, k);
}

bool intrinsics_complete(Fields fields, Intrinsics* k) {
  if (!k->path) return camera_check(fields, k);
  fields.where = place_within(fields.arena, fields.where, k->path);
  return read_file(fields, k);
}

// ---- Other sizes

void intrinsics_map_pixels(Intrinsics* k, double su, double du, double sv, double dv) {
  double* const sets[][4] = {{&k->fx, &k->fy, &k->cx, &k->cy},
                             {k->rectified, k->rectified + 1, k->rectified + 2, k->rectified + 3}};
  for (int i = 0; i < 2; i++) {
    *sets[i][0] *= su;
    *sets[i][1] *= sv;
    *sets[i][2] = su * *sets[i][2] + du;
    *sets[i][3] = sv * *sets[i][3] + dv;
  }
}

bool intrinsics_for_size(Intrinsics* k, int width, int height) {
  if (!k->width || !k->height || (k->width == width && k->height == height)) return true;
  const double across = (double)width / k->width, down = (double)height / k->height;
  const bool is_centred =
      fabs(k->cx / k->width - 0.5) <= kOffCentre && fabs(k->cy / k->height - 0.5) <= kOffCentre;
  // Rounding the smaller image's size may change its shape by a pixel.
  if (fabs(across / down - 1) * imin(height, k->height) > 1 ||
      !(is_centred || k->is_cropped || k->fault))
    return false;
  // The images share their corner, which lies half a pixel from the first pixel's centre.
  intrinsics_map_pixels(k, across, (across - 1) / 2, down, (down - 1) / 2);
  k->width = width;
  k->height = height;
  return true;
}
