// A prior mesh as the solver uses it: small triangles, and even samples whose normals point out.
#ifndef ATREST_SOLVER_START_SURFACE_H_
#define ATREST_SOLVER_START_SURFACE_H_

#include "core/arena.h"
#include "geometry/mesh.h"
#include "solver/units.h"

typedef struct SampleIndex SampleIndex;

typedef struct {
  Mesh mesh;
  bool is_wound;  ///< the mesh is counter-clockwise from outside; otherwise its winding is mixed
  /// On the outer surface only, in an order in which every prefix is an even sample.
  Vec3 *samples, *normals;
  double* weights;  ///< how much each sample's depth under a hull matters; 1 at first
  int sample_count;
  double spacing;    ///< each sample stands for the square of this in area
  double roughness;  ///< m; hollows of this depth are noise
  Units units;
  const SampleIndex* index;  ///< mostly NULL; see sample_index.h
} Surface;

/// Places `mesh` by `pose`, and works out which side of it is solid, whatever its winding and
/// holes. A single sheet, whose back shows from `eye`, is given a thickness.
Surface surface_build(Arena* arena, const Mesh* mesh, Affine pose, Vec3 eye, Units units);

/// The samples under a similarity, without the mesh.
Surface surface_place(Arena* arena, const Surface* surface, Affine pose);

#endif  // ATREST_SOLVER_START_SURFACE_H_
