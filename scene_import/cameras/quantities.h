// What the fields of a camera's file stand for, under the names that each tool gives them.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_QUANTITIES_H_
#define ATREST_SCENE_IMPORT_CAMERAS_QUANTITIES_H_

#include "scene_import/manifest/fields.h"

typedef enum {
  QUANTITY_NONE,
  QUANTITY_NAME,
  // These make a camera.
  QUANTITY_FX,
  QUANTITY_FY,
  QUANTITY_CX,
  QUANTITY_CY,
  QUANTITY_FOCAL,   ///< one length, or two
  QUANTITY_CENTER,  ///< cx and cy
  QUANTITY_MATRIX,
  QUANTITY_PROJECTION,  ///< ROS's P
  // These may stand beside a camera's object, as well as in it.
  QUANTITY_WIDTH,
  QUANTITY_HEIGHT,
  QUANTITY_SIZE,
  QUANTITY_BINNING_X,
  QUANTITY_BINNING_Y,
  QUANTITY_ROI,
  QUANTITY_DEPTH_SCALE,
  // So may these, which describe the lens.
  QUANTITY_LENS_MODEL,
  QUANTITY_MODEL,  ///< of the lens, or of the device
  QUANTITY_IS_FISHEYE,
  QUANTITY_COEFFICIENTS,
  QUANTITY_RADIAL,
  QUANTITY_TANGENTIAL,
  QUANTITY_FOREIGN,  ///< a coefficient that no known model has
  QUANTITY_K1,       ///< the first of the coefficients, in the order of a Lens
  QUANTITY_K2,
  QUANTITY_P1,
  QUANTITY_P2,
  QUANTITY_K3,
  QUANTITY_K4,
  QUANTITY_K5,
  QUANTITY_K6,
  QUANTITY_S1,
  QUANTITY_S2,
  QUANTITY_S3,
  QUANTITY_S4,
  QUANTITIES,
} Quantity;

/// A camera matrix with the longest list of coefficients after it.
enum { MOST_NUMBERS = 9 + 14 };

/// The key of numbers that have no name.
#define UNNAMED_KEY "numbers"

/// One field.
typedef struct {
  const json_t* json;
  const char* key;
  Quantity quantity;
  int rank;   ///< of two fields for one quantity, the lower counts
  int count;  ///< of its numbers; below 0 as from `typed_numbers`
  double numbers[MOST_NUMBERS];
} CameraValue;

/// The fields that apply to one camera.
typedef struct {
  const CameraValue* of[QUANTITIES];  ///< NULL where there is none
  const CameraValue* rival;           ///< other coefficients, which may apply as well
} CameraFields;

/// In lower case, and with letters and digits alone. Long keys are cut.
const char* plain_key(Arena* arena, const char* key);

/// What a key stands for, if its value fits.
Quantity quantity_named(Arena* arena, const char* key);

/// Whether the quantity is one number.
bool quantity_is_scalar(Quantity quantity);

/// The numbers may be a list, a list of rows, a text, or an object with "data" or "x" and "y".
CameraValue camera_value(Arena* arena, const char* key, const json_t* json);

/// Enters a field, unless one of a lower rank is there. It must outlive `fields`.
void camera_fields_add(CameraFields* fields, const CameraValue* value);

/// Fails unless the field has from `least` to `most` numbers; NULL passes. `meaning` ends the
/// sentence "give ...".
bool camera_value_check(Fields place, const CameraValue* value, int least, int most,
                        const char* meaning);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_QUANTITIES_H_
