#include "scene_import/formats/intrinsics.h"

#include <string.h>

#include "scene_import/formats/codecs.h"
#include "scene_import/formats/json_file.h"
#include "scene_import/formats/text.h"
#include "scene_import/formats/yaml_text.h"

// A 4×4 matrix is the largest form.
enum { MOST_NUMBERS = 16 };
// A camera's file has a few hundred bytes.
enum { MAX_KILOBYTES = 1024 };
// A lens coefficient above this moves the image's corners by a pixel or more.
static const double kLeastDistortion = 0.01;
// Entries that should be 0 or 1 may be this far off; a skew, this share of the focal length.
static const double kRounding = 1e-3;
// Numbers whose principal point is farther than this share of the stated size from its centre may
// not belong to that size, so they are not scaled.
static const double kOffCentre = 0.2;

static const Range kFocalLength = {10, 1e6, "the focal length in pixels"};
static const Range kPrincipalPoint = {-1e5, 1e5, "the principal point in pixels"};
static const Range kImageSide = {0, 1e8, "the image's size in pixels"};
static const Range kDepthScale = {1, 1e7, "depth values per metre"};

// The first of `keys` that is there, else the first. They end with NULL.
static const char* first_key(Fields fields, const char* const* keys) {
  for (const char* const* key = keys; *key; key++)
    if (field_get(fields, *key)) return *key;
  return keys[0];
}

#define FIRST_KEY(fields, ...) first_key(fields, (const char* const[]){__VA_ARGS__, NULL})

static bool read_named(Fields fields, Intrinsics* k) {
  k->has_numbers = true;
  return field_required_number(fields, "fx", kFocalLength, &k->fx) &&
         field_required_number(fields, "fy", kFocalLength, &k->fy) &&
         field_required_number(fields, FIRST_KEY(fields, "cx", "ppx"), kPrincipalPoint, &k->cx) &&
         field_required_number(fields, FIRST_KEY(fields, "cy", "ppy"), kPrincipalPoint, &k->cy);
}

static bool from_four(const double four[4], Intrinsics* k) {
  *k = (Intrinsics){four[0], four[1], four[2], four[3], true, .path = k->path};
  return true;
}

// The places of the zeros tell whether a matrix is stored by rows or by columns.
static bool from_numbers(Fields fields, const double* m, int count, Intrinsics* k) {
  if (count == 4) return from_four(m, k);
  if (count != 9 && count != 12 && count != 16) {
    return FIELDS_FAIL(fields,
                       "is not a camera matrix; give the 9 numbers fx 0 cx, 0 fy cy, 0 0 1, or the "
                       "4 numbers fx fy cx cy, with decimal points and without quotes");
  }
  size_t down = count == 9 ? 3 : 4, right = 1;
  if (count != 12 && m[2] == 0 && m[down + 2] == 0) {
    right = down;
    down = 1;
  }
  double off = fabs(m[down]) + fabs(m[2 * down]) + fabs(m[2 * down + right]) +
               fabs(m[2 * down + 2 * right] - 1);
  if (!(off <= kRounding) || fabs(m[right]) > kRounding * fabs(m[0]) || isnan(m[right]))
    return FIELDS_FAIL(fields, "is not a pinhole camera's matrix; give fx 0 cx, 0 fy cy, 0 0 1");
  return from_four((double[]){m[0], m[down + right], m[2 * right], m[down + 2 * right]}, k);
}

// ROS's and OpenCV's files keep a matrix's numbers under "data".
static int matrix_numbers(const json_t* matrix, double numbers[MOST_NUMBERS]) {
  return json_flatten(json_is_object(matrix) ? json_object_get(matrix, "data") : matrix, numbers,
                      MOST_NUMBERS);
}

static bool read_matrix(Fields fields, Intrinsics* k) {
  double numbers[MOST_NUMBERS] = {0};
  return from_numbers(fields, numbers, matrix_numbers(fields.json, numbers), k);
}

static void check_distortion(Fields fields) {
  const char* key = FIRST_KEY(fields, "coeffs", "D", "d", "distortion_coefficients");
  double coefficients[MOST_NUMBERS], largest = 0;
  int count = matrix_numbers(field_get(fields, key), coefficients);
  for (int i = 0; i < count; i++) largest = greater(largest, fabs(coefficients[i]));
  if (largest <= kLeastDistortion) return;
  import_warn(fields.options, fields.where,
              "the lens distortion in \"%s\" is ignored; undistort the images first", key);
}

// "depth_scale" is a factor in some tools. It is read only in Open3D's form, where it is a divisor.
static bool read_depth_scale(Fields fields, Intrinsics* k) {
  double divisor = 0;
  if (!field_get(fields, "intrinsic_matrix")) return true;
  if (!field_number(fields, "depth_scale", kDepthScale, &divisor)) return false;
  if (divisor) k->depth_unit = 1 / divisor;
  return true;
}

bool intrinsics_from_json(Fields fields, Intrinsics* intrinsics) {
  static const char* const kKnown[] = {"fx",    "fy",     "cx",    "cy",     "ppx",         "ppy",
                                       "width", "height", "model", "coeffs", "depth_scale", NULL};
  const char* inner = FIRST_KEY(fields, "intrinsic", "intrinsics");
  if (field_get(fields, inner)) fields = fields_child(fields, inner);
  if (!json_is_object(fields.json)) return read_matrix(fields, intrinsics);
  const char* matrix = FIRST_KEY(fields, "intrinsic_matrix", "K", "k", "camera_matrix", "cam_K");
  if (field_get(fields, matrix)) {
    if (!read_matrix(fields_child(fields, matrix), intrinsics)) return false;
  } else {
    // Another tool's file has fields of its own.
    if (!intrinsics->path) fields_check(fields, kKnown);
    if (!read_named(fields, intrinsics)) return false;
  }
  check_distortion(fields);
  const char* width = FIRST_KEY(fields, "width", "image_width");
  const char* height = FIRST_KEY(fields, "height", "image_height");
  return field_integer(fields, width, kImageSide, &intrinsics->width) &&
         field_integer(fields, height, kImageSide, &intrinsics->height) &&
         read_depth_scale(fields, intrinsics);
}

// ---- Files

static bool read_npy(Fields file, Bytes bytes, Intrinsics* k) {
  Raster raster;
  double numbers[MOST_NUMBERS] = {0};
  if (!npy_decode(file.arena, bytes, &raster, file.error)) return fail_in(file);
  int count = raster.width * raster.height * raster.channels;
  if (count > MOST_NUMBERS) count = 0;
  for (int i = 0; i < count; i++) {
    const char* at = (const char*)raster.samples + (size_t)i * number_size(raster.type);
    numbers[i] = number_at(at, raster.type, raster.is_swapped);
  }
  return from_numbers(file, numbers, count, k);
}

// The format is told from the content: NPY, JSON, YAML or plain numbers.
static bool read_file(Fields file, Intrinsics* k) {
  Bytes text;
  if (!inputs_read(file.options->inputs, file.arena, k->path, &text, file.error))
    return fail_in(file);
  if (text.size >> 10 >= MAX_KILOBYTES)
    return FIELDS_FAIL(file, "is larger than %d kB; name the camera's file", MAX_KILOBYTES);
  if (bytes_start_with(text, "\x93NUMPY")) return read_npy(file, text, k);
  if (!text_read(file.options->inputs, file.arena, k->path, &text, file.error))
    return fail_in(file);
  double numbers[MOST_NUMBERS] = {0};
  const int count = text_numbers(text, numbers, MOST_NUMBERS);
  if (bytes_start_with(trim(text), "{")) {
    (void)json_parse(file.arena, text, &file.json, file.error);
  } else if (count < 0 && memchr(text.data, ':', text.size)) {
    file.json = yaml_parse(file.arena, text, file.error);
  } else {
    return from_numbers(file, numbers, count, k);
  }
  return file.json ? intrinsics_from_json(file, k) : fail_in(file);
}

bool intrinsics_complete(Fields fields, Intrinsics* k) {
  if (k->path) fields.where = place_within(fields.arena, fields.where, k->path);
  return (!k->path || read_file(fields, k)) &&
         check_number(fields.error, fields.where, "\"fx\"", kFocalLength, &k->fx) &&
         check_number(fields.error, fields.where, "\"fy\"", kFocalLength, &k->fy) &&
         check_number(fields.error, fields.where, "\"cx\"", kPrincipalPoint, &k->cx) &&
         check_number(fields.error, fields.where, "\"cy\"", kPrincipalPoint, &k->cy);
}

bool intrinsics_for_size(Intrinsics* k, int width, int height) {
  if (!k->width || !k->height || (k->width == width && k->height == height)) return true;
  const double across = (double)width / k->width, down = (double)height / k->height;
  // Rounding the smaller image's size may change its shape by a pixel.
  if (fabs(across / down - 1) * imin(height, k->height) > 1 ||
      fabs(k->cx / k->width - 0.5) > kOffCentre || fabs(k->cy / k->height - 0.5) > kOffCentre)
    return false;
  k->fx *= across;
  k->fy *= down;
  k->cx = (k->cx + 0.5) * across - 0.5;
  k->cy = (k->cy + 0.5) * down - 0.5;
  k->width = width;
  k->height = height;
  return true;
}
