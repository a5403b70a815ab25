// The model under test: its free bodies, its start and its clock.
#ifndef ATREST_VALIDATION_TESTED_MODEL_H_
#define ATREST_VALIDATION_TESTED_MODEL_H_

#include "validation/outline.h"
#include "validation/results.h"

/// A body with a free joint, and all that hangs from it.
typedef struct {
  const char* name;
  int id, qpos, dof;
  bool jointed;  ///< it has more joints than the free one
  double mass;
  Outline outline;
  double radius;  ///< the farthest that the outline lies from the centre of mass
  // These are set only by roles.h.
  const char* holder;  ///< what acts on it besides contacts, for a sentence; may be NULL
  bool stands;         ///< it starts on a geom that it collides with
  bool hangs;          ///< it has a holder, and does not stand
  bool is_marker;      ///< it has no holder and cannot collide, so it is not judged
} FreeBody;

typedef struct {
  mjModel model;            ///< shares the caller's arrays, but has its own options
  ValidateOptions options;  ///< with `dt` and `substeps` filled in
  int key;                  ///< the keyframe to start from, or -1
  const mjData* start;      ///< with its kinematics
  Vec3 up;
  double gravity;  ///< m/s²
  FreeBody* bodies;
  int body_count;
  int* slots;  ///< per body of the model: the free body that it belongs to, or -1
} TestedModel;

/// Replaces one of a model's tables, which it shares, by a copy, and gives a row of that to change.
#define OWN_ROW(arena, table, rows, index, width)                                   \
  (((table) = arena_copy(arena, table, (size_t)(rows) * (width), sizeof *(table))), \
   (table) + (ptrdiff_t)(index) * (width))

bool tested_model_create(Arena* arena, const mjModel* model, ValidateOptions options,
                         TestedModel* tested, Error* error);

/// A new state at the tested model's start. To be called inside simulator_call.
mjData* tested_model_start(Arena* arena, const TestedModel* tested);

/// The whole number of sampling steps, at least one, that comes nearest to `seconds`.
int tested_model_samples(const TestedModel* tested, double seconds);

/// Fills in one case, whose memory is `arena`.
typedef void (*CaseTask)(const void* context, int index, Arena* arena, Arena* scratch,
                         Case* result);

/// Runs the cases in parallel; false if the caller cancels.
bool run_cases(Arena* arena, const TestedModel* tested, Suite suite, CaseTask task,
               const void* context, Cases cases, Error* error);

const char* integrator_name(int integrator);

#endif  // ATREST_VALIDATION_TESTED_MODEL_H_
