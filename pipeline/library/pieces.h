// Mending the labels that perception found, by the known meshes that were recognised in them.
#ifndef ATREST_PIPELINE_LIBRARY_PIECES_H_
#define ATREST_PIPELINE_LIBRARY_PIECES_H_

#include "solver/recognition/recognition.h"

/// A copy of the observation in which each object that is part of another has that one's label.
/// Only its labels and its objects' names are kept up. NULL if nothing changes.
const Observation* pieces_join(Arena* arena, const Observation* observation,
                               const Recognition* results);

#endif  // ATREST_PIPELINE_LIBRARY_PIECES_H_
