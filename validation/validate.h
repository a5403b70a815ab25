// Whether a MuJoCo scene is sound: the four suites on any model, or on the reference cubes.
#ifndef ATREST_VALIDATION_VALIDATE_H_
#define ATREST_VALIDATION_VALIDATE_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "validation/load.h"
#include "validation/options.h"

typedef struct Validation Validation;

// Each of these fails only for bad input or when cancelled: a check that fails is a result. The
// result lives in `arena`.

/// `title` names the model in the report. The model is not changed, and must outlive the result.
bool validate_model(Arena* arena, const mjModel* model, const char* title, ValidateOptions options,
                    const Validation** result, Error* error);

/// Of an MJCF, URDF or MJB file.
bool validate_file(Arena* arena, const char* path, ValidateOptions options,
                   const Validation** result, Error* error);

/// Of MJCF in memory.
bool validate_text(Arena* arena, const ModelText* text, ValidateOptions options,
                   const Validation** result, Error* error);

/// The drop and slide experiments with cubes. Their steps are fixed; `seconds` sets the slide's.
bool validate_reference(Arena* arena, ValidateOptions options, const Validation** result,
                        Error* error);

#endif  // ATREST_VALIDATION_VALIDATE_H_
