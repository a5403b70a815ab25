#include "scene_import/cameras/lens_fields.h"

#include <string.h>

// Besides the values of LensModel: a name that leaves the model open, that of a model which is not
// corrected, and one that is unknown.
enum { MODEL_OPEN = -1, MODEL_UNSUPPORTED = -2, MODEL_UNKNOWN = -3 };
// OpenCV's longest list ends with the two angles of a tilted sensor.
enum { WITH_TILT = LENS_COEFFICIENTS + 2 };

// No lens has a tangential coefficient above this, so four numbers with one may be a fisheye's.
static const double kMostTangential = 0.03;
static const Range kCoefficient = {-1e5, 1e5, "the lens's coefficient"};

// A plain name that holds one of these; the first counts. Today's RealSense SDK projects a point in
// the same way for its inverse and its modified model.
static const struct {
  const char* part;
  int model;
} kModels[] = {{"thinprism", MODEL_UNSUPPORTED},
               {"fisheye62", MODEL_UNSUPPORTED},
               {"radialfisheye", MODEL_UNSUPPORTED},
               {"inversebrown", LENS_MODIFIED},
               {"modifiedbrown", LENS_MODIFIED},
               {"kannala", LENS_FISHEYE},
               {"fisheye", LENS_FISHEYE},
               {"equidist", LENS_FISHEYE},
               {"brown", LENS_BROWN_CONRADY},
               {"plumbbob", LENS_BROWN_CONRADY},
               {"rationalpolynomial", LENS_BROWN_CONRADY},
               {"radtan", LENS_BROWN_CONRADY},
               {"radial", LENS_BROWN_CONRADY},
               {"opencv", LENS_BROWN_CONRADY},
               {"none", LENS_PINHOLE},
               {"pinhole", MODEL_OPEN},
               {"perspective", MODEL_OPEN},
               {"ftheta", MODEL_UNSUPPORTED},
               {"omni", MODEL_UNSUPPORTED},
               {"equirect", MODEL_UNSUPPORTED},
               {"spher", MODEL_UNSUPPORTED},
               {"ortho", MODEL_UNSUPPORTED},
               {"ucm", MODEL_UNSUPPORTED}};

static int model_named(Arena* arena, const char* name) {
  const char* plain = plain_key(arena, name ? name : "");
  for (size_t i = 0; i < sizeof kModels / sizeof *kModels; i++)
    if (strstr(plain, kModels[i].part)) return kModels[i].model;
  if (!strcmp(plain, "equi") || !strcmp(plain, "kb4")) return LENS_FISHEYE;
  if (!strcmp(plain, "ds") || !strcmp(plain, "mei")) return MODEL_UNSUPPORTED;
  return *plain ? MODEL_UNKNOWN : MODEL_OPEN;
}

bool names_lens_model(Arena* arena, const char* words) {
  return model_named(arena, words) >= 0;
}

static bool refuse_model(Fields place, const char* name) {
  return FIELDS_FAIL(
      place,
      "the lens model \"%.60s\" cannot be corrected; give the \"distortion_model\" as plumb_bob, "
      "rational_polynomial, equidistant, or inverse or modified Brown-Conrady, or undistort the "
      "images and give their pinhole camera",
      name);
}

static bool any_not_zero(const double* numbers, int count) {
  for (int i = 0; i < count; i++)
    if (numbers[i] != 0) return true;
  return false;
}

static bool check_count(Fields place, int model, const double* c, int count) {
  if (model == LENS_FISHEYE) {
    return count <= 4 || !any_not_zero(c + 4, count - 4) ||
           FIELDS_FAIL(place, "a fisheye lens has %d coefficients; give k1, k2, k3, k4", count);
  }
  if (model == MODEL_OPEN && count == 4 && greater(fabs(c[2]), fabs(c[3])) > kMostTangential) {
    return FIELDS_FAIL(place,
                       "4 coefficients may be k1, k2, p1, p2 or a fisheye's k1 to k4; give the "
                       "\"distortion_model\", as plumb_bob or equidistant");
  }
  if (count == WITH_TILT && any_not_zero(c + LENS_COEFFICIENTS, 2))
    return refuse_model(place, "tilted sensor");
  return count <= 2 || count == 4 || count == 5 || count == 8 || count == LENS_COEFFICIENTS ||
         count == WITH_TILT ||
         FIELDS_FAIL(place,
                     "the lens has %d coefficients; give 4, 5, 8 or 12 in OpenCV's order: k1, k2, "
                     "p1, p2, k3 and so on",
                     count);
}

bool lens_from_list(Fields place, const char* model, const double* coefficients, int count,
                    Lens* lens) {
  const int kind = model_named(place.arena, model);
  *lens = (Lens){0};
  if (kind == MODEL_UNSUPPORTED) return refuse_model(place, model);
  // A fisheye is no pinhole even without coefficients.
  if (kind == LENS_PINHOLE || (kind != LENS_FISHEYE && !any_not_zero(coefficients, count)))
    return true;
  if (kind == MODEL_UNKNOWN) return refuse_model(place, model);
  if (!check_count(place, kind, coefficients, count)) return false;
  lens->model = kind == MODEL_OPEN ? LENS_BROWN_CONRADY : (LensModel)kind;
  for (int i = 0; i < imin(count, LENS_COEFFICIENTS); i++) {
    if (!check_number(place.error, place.where, "a coefficient", kCoefficient, &coefficients[i]))
      return false;
    lens->coefficients[i] = coefficients[i];
  }
  return true;
}

// ---- From a camera's fields

// A number is one of RealSense's rs2_distortion.
static const char* model_text(Arena* arena, const CameraValue* value) {
  static const char* const kNumbered[] = {
      "none",   "modified_brown_conrady", "inverse_brown_conrady",
      "ftheta", "brown_conrady",          "kannala_brandt4"};
  if (!value) return NULL;
  for (size_t i = 0; value->count == 1 && i < sizeof kNumbered / sizeof *kNumbered; i++)
    if (value->numbers[0] == (double)i) return kNumbered[i];
  const char* text = json_string_value(value->json);
  return text ? text : json_show(arena, value->json);
}

// Kalibr names the projection and the distortion apart, and either may be the one that counts. A
// "type" is mostly that of something else.
static const char* choose_model(Arena* arena, const CameraFields* fields) {
  const CameraValue *flag = fields->of[QUANTITY_IS_FISHEYE], *general = fields->of[QUANTITY_MODEL];
  const char *own = model_text(arena, fields->of[QUANTITY_LENS_MODEL]),
             *other = model_text(arena, general);
  const int kind = model_named(arena, other);
  if (kind == MODEL_UNSUPPORTED) return other;
  if (flag && flag->count == 1 && flag->numbers[0] != 0) return "fisheye";
  if (own || !general) return own;
  const bool is_type = strstr(plain_key(arena, general->key), "type") != NULL;
  return is_type && (kind == MODEL_UNKNOWN || general->count == 1) ? NULL : other;
}

// From k1, p1 and so on, and from MATLAB's two lists. They come in the order of a Lens.
static bool gather_named(Fields place, const CameraFields* fields, double* c) {
  static const int kRadial[] = {0, 1, 4, 5, 6, 7};
  const CameraValue *radial = fields->of[QUANTITY_RADIAL],
                    *tangential = fields->of[QUANTITY_TANGENTIAL];
  if (!camera_value_check(place, radial, 0, 6, "k1, k2 and so on") ||
      !camera_value_check(place, tangential, 0, 2, "p1 and p2"))
    return false;
  for (int i = 0; radial && i < radial->count; i++) c[kRadial[i]] = radial->numbers[i];
  for (int i = 0; tangential && i < tangential->count; i++) c[2 + i] = tangential->numbers[i];
  for (int i = 0; i < LENS_COEFFICIENTS; i++) {
    const CameraValue* value = fields->of[QUANTITY_K1 + i];
    if (!camera_value_check(place, value, 1, 1, "one number")) return false;
    if (value) c[i] = value->numbers[0];
  }
  return true;
}

static bool from_named(Fields place, const CameraFields* fields, const char* model, Lens* lens) {
  double c[LENS_COEFFICIENTS] = {0};
  if (!gather_named(place, fields, c)) return false;
  const int kind = model_named(place.arena, model);
  if (kind == LENS_FISHEYE) {
    // Some tools keep a fisheye's k3 and k4 under p1 and p2.
    const int third = any_not_zero(c + 4, 2) ? 4 : 2;
    const double four[] = {c[0], c[1], c[third], c[third + 1]};
    if (any_not_zero(c + 6, LENS_COEFFICIENTS - 6) || (third == 4 && any_not_zero(c + 2, 2)))
      return FIELDS_FAIL(place, "a fisheye lens has only k1, k2, k3 and k4; remove the others");
    return lens_from_list(place, model, four, 4, lens);
  }
  if (kind == MODEL_OPEN && c[5] != 0 && !fields->of[QUANTITY_K5] && !fields->of[QUANTITY_RADIAL]) {
    return FIELDS_FAIL(place,
                       "k1 to k4 may be those of a fisheye lens; give the \"distortion_model\", as "
                       "equidistant or rational_polynomial");
  }
  return lens_from_list(place, model, c, LENS_COEFFICIENTS, lens);
}

bool lens_from_fields(Fields place, const CameraFields* fields, Lens* lens) {
  const CameraValue *list = fields->of[QUANTITY_COEFFICIENTS],
                    *foreign = fields->of[QUANTITY_FOREIGN];
  const char* model = choose_model(place.arena, fields);
  if (foreign && foreign->numbers[0] != 0) {
    return FIELDS_FAIL(place,
                       "\"%s\" is no coefficient of a known lens model; name them as OpenCV does: "
                       "k1, k2, p1, p2, k3",
                       foreign->key);
  }
  if (list && fields->rival) {
    return FIELDS_FAIL(place, "has both \"%.60s\" and \"%.60s\"; keep the one of this camera",
                       list->key, fields->rival->key);
  }
  if (!camera_value_check(place, list, 0, MOST_NUMBERS, "a list of the lens's coefficients"))
    return false;
  return list && any_not_zero(list->numbers, list->count)
             ? lens_from_list(place, model, list->numbers, list->count, lens)
             : from_named(place, fields, model, lens);
}
