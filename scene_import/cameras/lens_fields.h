// A lens from its model's name and its coefficients.
#ifndef ATREST_SCENE_IMPORT_CAMERAS_LENS_FIELDS_H_
#define ATREST_SCENE_IMPORT_CAMERAS_LENS_FIELDS_H_

#include "geometry/lens.h"
#include "scene_import/cameras/quantities.h"

/// `model` may be NULL, and `coefficients` are in OpenCV's order. `place` is for messages.
bool lens_from_list(Fields place, const char* model, const double* coefficients, int count,
                    Lens* lens);

bool lens_from_fields(Fields place, const CameraFields* fields, Lens* lens);

/// Whether the words name a model of distortion.
bool names_lens_model(Arena* arena, const char* words);

#endif  // ATREST_SCENE_IMPORT_CAMERAS_LENS_FIELDS_H_
