// The samples of a surface, laid out to tell where other points lie.
#ifndef ATREST_SOLVER_START_SAMPLE_INDEX_H_
#define ATREST_SOLVER_START_SAMPLE_INDEX_H_

#include "geometry/kdtree.h"
#include "solver/start/surface.h"

struct SampleIndex {
  KdTree tree;
  LaneVec *positions, *normals;  ///< from the tree's origin; a spare lane has no normal
};

/// A copy of the surface that has an index. Its samples must not move any more.
const Surface* surface_with_index(Arena* arena, const Surface* surface);

/// Whether `p` lies well inside the solid, by its winding number. The surface has an index.
bool surface_encloses(const Surface* surface, Vec3 p);

#endif  // ATREST_SOLVER_START_SAMPLE_INDEX_H_
