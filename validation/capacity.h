// Counting a scene's contacts and constraints, and sizing MuJoCo Warp's buffers from them.
#ifndef ATREST_VALIDATION_CAPACITY_H_
#define ATREST_VALIDATION_CAPACITY_H_

#include "validation/counts.h"
#include "validation/tested_model.h"

/// `data` holds the result of mj_forward.
Counts counts_of(const mjData* data);

/// The greater of each count.
Counts counts_max(Counts a, Counts b);

/// Some of a scene's moving bodies, with all of its fixed geoms.
typedef struct {
  const TestedModel* tested;
  Counts most;  ///< what its runs have seen
} CountedPart;

Capacity capacity_of_parts(Arena* scratch, const CountedPart* parts, int count);

#endif  // ATREST_VALIDATION_CAPACITY_H_
