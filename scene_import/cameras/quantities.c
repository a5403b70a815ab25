#include "scene_import/cameras/quantities.h"

#include <ctype.h>
#include <string.h>

#include "scene_import/formats/text.h"
#include "scene_import/formats/typed_text.h"

enum { LONGEST_KEY = 80 };
// The rank of a key that only holds a name, or a part of one.
enum { LOOSE_RANK = 100 };

// Plain keys, from the lowest rank to the highest.
static const char* const kNames[QUANTITIES] = {
    [QUANTITY_NAME] = "name cameraname stream streamname",
    [QUANTITY_FX] = "fx flx fu fxpx focalx focallengthx",
    [QUANTITY_FY] = "fy fly fv fypx focaly focallengthy",
    [QUANTITY_CX] = "cx ppx u0 cu cxpx centerx centrex principalx principalpointx",
    [QUANTITY_CY] = "cy ppy v0 cv cypx centery centrey principaly principalpointy",
    [QUANTITY_FOCAL] = "focallength focallengths focal f fc",
    [QUANTITY_CENTER] = "principalpoint opticalcenter opticalcentre center centre pp cc",
    [QUANTITY_MATRIX] =
        ("intrinsic intrinsics intrinsicmatrix k cameramatrix camk mtx intrinsicsmatrix "
         "cameraintrinsics cameraintrinsic camintr m " UNNAMED_KEY),
    [QUANTITY_PROJECTION] = "p projectionmatrix projection",
    [QUANTITY_WIDTH] = "width imagewidth imgwidth imwidth w resolutionx",
    [QUANTITY_HEIGHT] = "height imageheight imgheight imheight h resolutiony",
    [QUANTITY_SIZE] = "resolution imagesize imgsize imsize imageshape cameraresolution",
    [QUANTITY_BINNING_X] = "binningx",
    [QUANTITY_BINNING_Y] = "binningy",
    [QUANTITY_ROI] = "roi",
    [QUANTITY_DEPTH_SCALE] =
        "depthscale depthunit depthunits pngdepthscale depthmapfactor depthfactor factordepth",
    [QUANTITY_LENS_MODEL] = "distortionmodel distortiontype distmodel lensmodel",
    [QUANTITY_MODEL] = "cameramodel model cameratype modeltype type",
    [QUANTITY_IS_FISHEYE] = "fisheye isfisheye fisheyemodel",
    [QUANTITY_COEFFICIENTS] = "coeffs d distortioncoefficients dist coefficients coefs kc disto",
    [QUANTITY_RADIAL] = "radialdistortion radial",
    [QUANTITY_TANGENTIAL] = "tangentialdistortion tangential",
    [QUANTITY_FOREIGN] = "xi k0 k7 d0 d1 d2 d3 d4 taux tauy",
    [QUANTITY_K1] = "k1",
    [QUANTITY_K2] = "k2",
    [QUANTITY_P1] = "p1",
    [QUANTITY_P2] = "p2",
    [QUANTITY_K3] = "k3",
    [QUANTITY_K4] = "k4",
    [QUANTITY_K5] = "k5",
    [QUANTITY_K6] = "k6",
    [QUANTITY_S1] = "s1",
    [QUANTITY_S2] = "s2",
    [QUANTITY_S3] = "s3",
    [QUANTITY_S4] = "s4",
};

// ---- Keys

const char* plain_key(Arena* arena, const char* key) {
  const size_t size = strnlen(key, LONGEST_KEY);
  char *plain = NEW(arena, char, size + 1), *end = plain;
  for (size_t i = 0; i < size; i++)
    if (is_among(key[i], LETTERS DIGITS)) *end++ = (char)tolower((unsigned char)key[i]);
  return plain;
}

static Quantity look_up(const char* plain, int* rank) {
  const size_t size = strlen(plain);
  for (int q = QUANTITY_NAME; size && q < QUANTITIES; q++) {
    for (const char* at = kNames[q]; (at = strstr(at, plain)); at++) {
      if ((at > kNames[q] && at[-1] != ' ') || (at[size] && at[size] != ' ')) continue;
      for (*rank = 0; at > kNames[q]; at--) *rank += at[-1] == ' ';
      return (Quantity)q;
    }
  }
  return QUANTITY_NONE;
}

// Distortion is spelled in too many ways to list, and to miss it would be a silent error.
static bool names_distortion(const char* plain) {
  static const char* const kOthers[] = {"undist", "distanc", "distrib", "err", "std", "num", "fix"};
  for (size_t i = 0; i < sizeof kOthers / sizeof *kOthers; i++)
    if (strstr(plain, kOthers[i])) return false;
  return strstr(plain, "dist") != NULL;
}

// A phrase such as "double fx" or "Camera matrix (K)" ends in its symbol. "Sensor width" does not.
static Quantity classify(Arena* arena, const char* key, int* rank) {
  const char *plain = plain_key(arena, key), *space = strrchr(key, ' ');
  Quantity quantity = look_up(plain, rank);
  if (quantity) return quantity;
  if (space) quantity = look_up(plain_key(arena, space), rank);
  *rank = LOOSE_RANK;
  if ((quantity >= QUANTITY_FX && quantity <= QUANTITY_MATRIX) || quantity >= QUANTITY_K1)
    return quantity;
  if (!names_distortion(plain)) return QUANTITY_NONE;
  return strstr(plain, "radial")       ? QUANTITY_RADIAL
         : strstr(plain, "tangential") ? QUANTITY_TANGENTIAL
                                       : QUANTITY_COEFFICIENTS;
}

Quantity quantity_named(Arena* arena, const char* key) {
  return classify(arena, key, &(int){0});
}

bool quantity_is_scalar(Quantity quantity) {
  return (quantity >= QUANTITY_FX && quantity <= QUANTITY_CY) || quantity == QUANTITY_WIDTH ||
         quantity == QUANTITY_HEIGHT || quantity >= QUANTITY_FOREIGN;
}

// ---- Values

static int flatten(const json_t* json, double* numbers, int least, int most) {
  if (json_is_string(json))
    return typed_numbers((Bytes){json_string_value(json), json_string_length(json)}, numbers, least,
                         most);
  if ((json_is_number(json) || json_is_boolean(json)) && most) {
    *numbers = json_is_number(json) ? json_number_value(json) : json_is_true(json);
    return 1;
  }
  if (!json_is_array(json)) return TYPED_NO_NUMBERS;
  int count = 0;
  for (size_t i = 0; i < json_array_size(json); i++) {
    const int more = flatten(json_array_get(json, i), numbers + count, 1, most - count);
    if (more <= 0) return more == TYPED_AMBIGUOUS ? TYPED_AMBIGUOUS : TYPED_NO_NUMBERS;
    count += more;
  }
  return count;
}

static int read_numbers(const json_t* json, int least, double numbers[MOST_NUMBERS]) {
  static const char* const kPairs[][2] = {{"x", "y"}, {"width", "height"}};
  if (json_object_get(json, "data")) json = json_object_get(json, "data");
  for (size_t i = 0; json_object_size(json) == 2 && i < sizeof kPairs / sizeof *kPairs; i++) {
    if (flatten(json_object_get(json, kPairs[i][0]), numbers, 1, 1) == 1 &&
        flatten(json_object_get(json, kPairs[i][1]), numbers + 1, 1, 1) == 1)
      return 2;
  }
  return flatten(json, numbers, least, MOST_NUMBERS);
}

// pandas writes a 3×3 matrix under the numbers of its columns, and mostly beside those of its rows.
static void drop_table_index(CameraValue* value) {
  double* n = value->numbers;
  const bool has_rows = value->count == 15 && n[3] == 0 && n[7] == 1 && n[11] == 2;
  if ((value->count != 12 && !has_rows) || n[0] != 0 || n[1] != 1 || n[2] != 2) return;
  for (int i = 0; i < 9; i++) n[i] = n[3 + i + (has_rows ? 1 + i / 3 : 0)];
  value->count = 9;
}

static int least_numbers(Quantity quantity) {
  if (quantity == QUANTITY_MATRIX || quantity == QUANTITY_NONE) return 4;
  return quantity == QUANTITY_CENTER || quantity == QUANTITY_SIZE ? 2 : 1;
}

// Some keys mean one thing or another, as their value shows.
static Quantity settle(const CameraValue* value) {
  const Quantity quantity = value->quantity;
  const bool is_words = json_is_string(value->json) && value->count == TYPED_NO_NUMBERS &&
                        is_among(json_string_value(value->json)[0], LETTERS);
  if (json_is_null(value->json) || (json_is_object(value->json) && value->count < 0))
    return quantity == QUANTITY_ROI ? quantity : QUANTITY_NONE;
  if (json_is_boolean(value->json))
    return quantity == QUANTITY_IS_FISHEYE ? quantity : QUANTITY_NONE;
  if (quantity == QUANTITY_PROJECTION)
    return value->count == 2 ? QUANTITY_CENTER : value->count == 12 ? quantity : QUANTITY_NONE;
  if (quantity == QUANTITY_COEFFICIENTS && is_words) return QUANTITY_LENS_MODEL;
  // One number alone under "d", "dist_to_table" or "h" is a length.
  const bool is_single = value->count == 1 && !json_is_array(value->json);
  if (is_single && quantity == QUANTITY_COEFFICIENTS && !strstr(value->key, "istort"))
    return QUANTITY_NONE;
  if (is_single && (quantity == QUANTITY_WIDTH || quantity == QUANTITY_HEIGHT) && !value->key[1] &&
      value->numbers[0] != floor(value->numbers[0]))
    return QUANTITY_NONE;
  // OpenCV's stereo calibration has the matrices K1, D1 and P1.
  return quantity >= QUANTITY_FOREIGN && value->count > 2 ? QUANTITY_NONE : quantity;
}

CameraValue camera_value(Arena* arena, const char* key, const json_t* json) {
  CameraValue value = {.json = json, .key = key};
  value.quantity = classify(arena, key, &value.rank);
  value.count = read_numbers(json, least_numbers(value.quantity), value.numbers);
  if (value.quantity == QUANTITY_MATRIX) drop_table_index(&value);
  value.quantity = settle(&value);
  return value;
}

void camera_fields_add(CameraFields* fields, const CameraValue* value) {
  const CameraValue* held = fields->of[value->quantity];
  if (held && held->rank == LOOSE_RANK && value->rank == LOOSE_RANK &&
      value->quantity == QUANTITY_COEFFICIENTS && !json_equal(held->json, value->json))
    fields->rival = value;
  // Any foreign coefficient that is not 0 must come to light.
  const bool is_void = held && value->quantity == QUANTITY_FOREIGN && held->numbers[0] == 0;
  if (value->quantity && (!held || is_void || value->rank < held->rank))
    fields->of[value->quantity] = value;
}

bool camera_value_check(Fields place, const CameraValue* value, int least, int most,
                        const char* meaning) {
  if (!value || (value->count >= least && value->count <= most)) return true;
  const char* shown = json_show(place.arena, value->json);
  if (value->count != TYPED_AMBIGUOUS)
    return FIELDS_FAIL(place, "\"%.60s\" is %s; give %s", value->key, shown, meaning);
  return FIELDS_FAIL(place,
                     "\"%.60s\" is %s, whose comma may part thousands or decimals; write a "
                     "decimal point, and nothing between thousands",
                     value->key, shown);
}
