// Changes to a model, as a user would type them. A remedy is tried by reading the very text that
// the user is given, so that what is advised and what was tried cannot differ.
#ifndef ATREST_VALIDATION_EDITS_H_
#define ATREST_VALIDATION_EDITS_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "validation/options.h"

typedef enum {
  // Of <option> and of its <flag>. The id of a flag is its bit.
  OPTION_TIMESTEP,
  OPTION_INTEGRATOR,
  OPTION_CONE,
  OPTION_IMPRATIO,
  OPTION_NOSLIP,
  OPTION_SOLVER,
  OPTION_ITERATIONS,
  OPTION_LS_ITERATIONS,
  OPTION_TOLERANCE,
  FLAG_ENABLE,
  FLAG_OVERRIDE,
  SIZE_MEMORY,  ///< of <size>, in megabytes
  // Of the element with the edit's id.
  GEOM_TYPE,
  GEOM_SIZE,
  GEOM_POS,
  GEOM_CONTYPE,
  GEOM_CONAFFINITY,
  GEOM_CONDIM,
  GEOM_FRICTION,
  GEOM_SOLREF,
  GEOM_SOLIMP,
  GEOM_MARGIN,
  PAIR_CONDIM,
  PAIR_FRICTION,
  PAIR_SOLREF,
  PAIR_SOLIMP,
  PAIR_MARGIN,
  EXCLUDE_REMOVE,
  EQUALITY_SOLREF,
  EQUALITY_SOLIMP,
  TENDON_SOLREF,
  TENDON_SOLIMP,
  JOINT_DAMPING,  ///< of a free joint
  BODY_POS,
  BODY_QUAT,
  INERTIAL_POS,
  KEY_QPOS,  ///< with the id -1, of a new keyframe
  KEY_QVEL,
  // Options of `validate` itself.
  VALIDATE_KEYFRAME,
  VALIDATE_SUBSTEPS,
  VALIDATE_SECONDS,
} Attribute;

typedef struct {
  Attribute attribute;
  int id;
  const char* value;
} Edit;

typedef LIST(Edit) Edits;

/// A model and how it is validated. The model shares the arrays that no edit has changed.
typedef struct {
  mjModel model;
  ValidateOptions options;  ///< as the user gave them
} Subject;

void edits_apply(Arena* arena, Edits edits, Subject* subject);

/// Such as "0 0 0.05".
const char* numbers_text(Arena* arena, const mjtNum* numbers, int count);

/// An edit in MJCF's words. `element` is "validate" for one of its options.
typedef struct {
  const char *element, *attribute;  ///< no attribute means that the element is removed
  int id;                           ///< -1 for a new element, and for one that has no id
  const char *name, *body;          ///< the element's and a geom's body's; either may be NULL
} EditPlace;

EditPlace edit_place(const mjModel* model, Edit edit);

#endif  // ATREST_VALIDATION_EDITS_H_
