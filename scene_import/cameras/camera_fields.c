#include "scene_import/cameras/camera_fields.h"

#include <string.h>

#include "scene_import/cameras/lens_fields.h"
#include "scene_import/formats/typed_text.h"

// Entries that should be 0 or 1 may be this far off; a skew, this share of the focal length.
static const double kRounding = 1e-3;
// A "depth_scale" is metres per value below the first of these, as RealSense has it, and values per
// metre from the second on. Between them it is BOP's millimetres per value.
static const double kLeastMillimetres = 0.005, kLeastDivisor = 50;

static const Range kFocalLength = {10, 1e6, "the focal length in pixels"};
static const Range kPrincipalPoint = {-1e5, 1e5, "the principal point in pixels"};
static const Range kImageSide = {0, 1e8, "the image's size in pixels"};
static const Range kBinning = {0, 1024, "how many pixels are joined into one"};
static const Range kDepthScale = {1e-7, 1e7, "the scale of the depth's values"};

#define SPELLING "with decimal points and nothing between thousands"

// ---- The pinhole

// The places of the zeros tell whether a matrix is stored by rows or by columns.
static bool from_matrix(const double* m, int count, double four[4]) {
  size_t down = count == 9 ? 3 : 4, right = 1;
  if (count != 12 && m[2] == 0 && m[down + 2] == 0) {
    right = down;
    down = 1;
  }
  const double off = fabs(m[down]) + fabs(m[2 * down]) + fabs(m[2 * down + right]) +
                     fabs(m[2 * down + 2 * right] - 1);
  memcpy(four, (double[]){m[0], m[down + right], m[2 * right], m[down + 2 * right]},
         4 * sizeof *four);
  return off <= kRounding && !(fabs(m[right]) > kRounding * fabs(m[0])) && !isnan(m[right]);
}

static bool is_matrix_size(int count) {
  return count == 9 || count == 12 || count == 16;
}

// OpenCV's tutorial prints the matrix, and then from 4 to 14 coefficients.
static bool has_trailing_lens(int count) {
  return count == 9 + 4 || count == 9 + 5 || count == 9 + 8 || count == 9 + 12 || count == 9 + 14;
}

static bool has_trailing_size(const CameraValue* value) {
  return value && value->count == 9 + 2 &&
         lesser(value->numbers[9], value->numbers[10]) >= kFocalLength.low;
}

bool value_is_camera_matrix(const CameraValue* value) {
  double four[4];
  return value && is_matrix_size(value->count) && from_matrix(value->numbers, value->count, four) &&
         lesser(four[0], four[1]) >= kFocalLength.low;
}

static bool read_matrix(Fields place, const CameraValue* value, double four[4]) {
  const int count = has_trailing_lens(value->count) || has_trailing_size(value) ? 9 : value->count;
  if (count == TYPED_AMBIGUOUS) return camera_value_check(place, value, 4, 4, "");
  if (strcmp(value->key, UNNAMED_KEY) != 0)
    place.where = arena_format(place.arena, "%s: \"%.60s\"", place.where, value->key);
  memcpy(four, value->numbers, 4 * sizeof *four);
  if (count != 4 && !is_matrix_size(count)) {
    return FIELDS_FAIL(place,
                       "is not a camera matrix; give the 9 numbers fx 0 cx, 0 fy cy, 0 0 1, or the "
                       "4 numbers fx fy cx cy, " SPELLING);
  }
  return count == 4 || from_matrix(value->numbers, count, four) ||
         FIELDS_FAIL(place,
                     "is not a pinhole camera's matrix; give fx 0 cx, 0 fy cy, 0 0 1, " SPELLING);
}

static bool read_named(Fields place, const CameraFields* fields, double four[4]) {
  static const char* const kKeys[] = {"fx", "fy", "cx", "cy"};
  for (int i = 0; i < 4; i++) {
    const char* meaning = i < 2 ? kFocalLength.meaning : kPrincipalPoint.meaning;
    const CameraValue *own = fields->of[QUANTITY_FX + i],
                      *pair = fields->of[i < 2 ? QUANTITY_FOCAL : QUANTITY_CENTER];
    if (!own && !pair) return FIELDS_FAIL(place, "\"%s\" is missing; give %s", kKeys[i], meaning);
    if (own ? !camera_value_check(place, own, 1, 1, meaning)
            : !camera_value_check(place, pair, i < 2 ? 1 : 2, 2, meaning))
      return false;
    four[i] = own ? own->numbers[0] : pair->numbers[i % 2 % pair->count];
  }
  return true;
}

static bool has_named(const CameraFields* fields) {
  return fields->of[QUANTITY_FX] || fields->of[QUANTITY_FY] ||
         (fields->of[QUANTITY_FOCAL] && (fields->of[QUANTITY_CX] || fields->of[QUANTITY_CENTER]));
}

bool fields_hold_camera(const CameraFields* fields) {
  const CameraValue* matrix = fields->of[QUANTITY_MATRIX];
  return has_named(fields) || value_is_camera_matrix(fields->of[QUANTITY_PROJECTION]) ||
         (matrix && (matrix->count > 1 || matrix->count == TYPED_AMBIGUOUS));
}

// ROS leaves a matrix at zero if it is unknown.
static bool read_pinhole(Fields place, const CameraFields* fields, Intrinsics* k) {
  const CameraValue *matrix = fields->of[QUANTITY_MATRIX], *p = fields->of[QUANTITY_PROJECTION];
  double four[4] = {0};
  k->has_rectified = value_is_camera_matrix(p) && from_matrix(p->numbers, p->count, k->rectified);
  const bool is_named = has_named(fields) && !value_is_camera_matrix(matrix);
  if (!is_named && k->has_rectified && (!matrix || matrix->numbers[0] == 0)) {
    memcpy(four, k->rectified, sizeof four);
    k->lens = (Lens){0};
  } else if (is_named || !matrix ? !read_named(place, fields, four)
                                 : !read_matrix(place, matrix, four)) {
    return false;
  }
  k->fx = four[0];
  k->fy = four[1];
  k->cx = four[2];
  k->cy = four[3];
  return is_named || !matrix || !has_trailing_lens(matrix->count) ||
         lens_from_list(place, NULL, matrix->numbers + 9, matrix->count - 9, &k->lens);
}

bool camera_check(Fields place, const Intrinsics* k) {
  return check_number(place.error, place.where, "\"fx\"", kFocalLength, &k->fx) &&
         check_number(place.error, place.where, "\"fy\"", kFocalLength, &k->fy) &&
         check_number(place.error, place.where, "\"cx\"", kPrincipalPoint, &k->cx) &&
         check_number(place.error, place.where, "\"cy\"", kPrincipalPoint, &k->cy);
}

// ---- The image

static bool check_range(Fields place, const CameraValue* value, int index, Range range) {
  return check_number(place.error, place.where, arena_format(place.arena, "\"%.60s\"", value->key),
                      range, &value->numbers[index]);
}

static bool read_whole(Fields place, const CameraValue* value, Range range, int* whole) {
  if (!value) return true;
  if (!camera_value_check(place, value, 1, 1, range.meaning) ||
      !check_range(place, value, 0, range))
    return false;
  *whole = (int)value->numbers[0];
  return *whole == value->numbers[0] || camera_value_check(place, value, 0, 0, "a whole number");
}

static bool read_size(Fields place, const CameraFields* fields, Intrinsics* k) {
  const CameraValue* matrix = fields->of[QUANTITY_MATRIX];
  const CameraValue* size = has_trailing_size(matrix) ? matrix : fields->of[QUANTITY_SIZE];
  if (size && (size->count == 2 || size == matrix)) {
    const int at = size->count - 2;
    if (!check_range(place, size, at, kImageSide) || !check_range(place, size, at + 1, kImageSide))
      return false;
    k->width = (int)size->numbers[at];
    k->height = (int)size->numbers[at + 1];
  }
  return read_whole(place, fields->of[QUANTITY_WIDTH], kImageSide, &k->width) &&
         read_whole(place, fields->of[QUANTITY_HEIGHT], kImageSide, &k->height);
}

// MATLAB and NumPy give a size as rows and columns. The principal point tells.
static void order_size(const CameraFields* fields, Intrinsics* k) {
  if (fields->of[QUANTITY_WIDTH] || (k->width - k->height) * (k->cx - k->cy) >= 0) return;
  const int rows = k->width;
  k->width = k->height;
  k->height = rows;
}

// ROS states a camera for its whole sensor. As in its image_geometry, the region's offset is taken
// from the principal point, and all is then divided by the binning.
static bool apply_region(Fields place, const CameraFields* fields, Intrinsics* k) {
  const CameraValue* region = fields->of[QUANTITY_ROI];
  Fields roi = place;
  roi.json = region ? (json_t*)region->json : NULL;
  roi.where = arena_format(place.arena, "%s: \"roi\"", place.where);
  int bins[2] = {0}, offset[2] = {0}, width = 0, height = 0;
  if (!read_whole(place, fields->of[QUANTITY_BINNING_X], kBinning, &bins[0]) ||
      !read_whole(place, fields->of[QUANTITY_BINNING_Y], kBinning, &bins[1]) ||
      (field_get(roi, "x_offset") && (!field_integer(roi, "x_offset", kImageSide, &offset[0]) ||
                                      !field_integer(roi, "y_offset", kImageSide, &offset[1]) ||
                                      !field_integer(roi, "width", kImageSide, &width) ||
                                      !field_integer(roi, "height", kImageSide, &height))))
    return false;
  const int across = imax(1, bins[0]), down = imax(1, bins[1]);
  k->is_cropped = width && height && (width != k->width || height != k->height);
  k->width = (width ? width : k->width) / across;
  k->height = (height ? height : k->height) / down;
  intrinsics_map_pixels(k, 1.0 / across, -(double)offset[0] / across, 1.0 / down,
                        -(double)offset[1] / down);
  return true;
}

static bool read_depth_scale(Fields place, const CameraFields* fields, Intrinsics* k) {
  const CameraValue *value = fields->of[QUANTITY_DEPTH_SCALE],
                    *matrix = fields->of[QUANTITY_MATRIX];
  if (!value || (value->count == 1 && value->numbers[0] == 0) ||
      (value->count == TYPED_NO_NUMBERS && strcmp(value->key, "depth_scale") != 0))
    return true;
  if (!camera_value_check(place, value, 1, 1, kDepthScale.meaning) ||
      !check_range(place, value, 0, kDepthScale))
    return false;
  const double given = value->numbers[0];
  const bool is_unit = strstr(plain_key(place.arena, value->key), "unit") != NULL;
  k->has_unit_of_floats = matrix && strcmp(matrix->key, "intrinsic_matrix") == 0 && given >= 1;
  if (is_unit && given > 1) return true;  // micrometres, or millimetres
  k->depth_unit = is_unit || given < kLeastMillimetres              ? given
                  : k->has_unit_of_floats || given >= kLeastDivisor ? 1 / given
                                                                    : given / 1000;
  return true;
}

bool camera_from_fields(Fields place, const CameraFields* fields, Intrinsics* k) {
  k->has_numbers = true;
  if (!read_size(place, fields, k) || !lens_from_fields(place, fields, &k->lens) ||
      !read_pinhole(place, fields, k) || !camera_check(place, k))
    return false;
  order_size(fields, k);
  return apply_region(place, fields, k) && read_depth_scale(place, fields, k);
}
