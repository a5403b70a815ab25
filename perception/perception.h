// Frames → Observation: which way is up, and what the objects stand on.
#ifndef ATREST_PERCEPTION_PERCEPTION_H_
#define ATREST_PERCEPTION_PERCEPTION_H_

#include "core/arena.h"
#include "core/error.h"
#include "scene/observation.h"

/// Starts as `{0}`.
typedef struct {
  bool single_table;  ///< the support is the only scenery, and reaches under all objects
  int threads;        ///< 0 means one per core
  /// May be NULL. Told of what was guessed, moved or left out, on the calling thread.
  void (*warn)(void* user, const char* message);
  void* user;
  /// May be NULL. An Observation of the same Frames, whose labels are kept; it has the same objects
  /// unless it `has_found_objects`. Each of its objects that is marked in `cannot_stand` is given
  /// to what it touches, if anything.
  const Observation* earlier;
  const bool* cannot_stand;
} PerceptionOptions;

/// The observation lives in `arena`, and points into `frames`.
bool perceive(Arena* arena, const Frames* frames, PerceptionOptions options,
              Observation* observation, Error* error);

#endif  // ATREST_PERCEPTION_PERCEPTION_H_
