// A part of a surface on its way to becoming one convex hull. The surface has an index.
#ifndef ATREST_SOLVER_DECOMPOSITION_PART_H_
#define ATREST_SOLVER_DECOMPOSITION_PART_H_

#include "core/arena.h"
#include "geometry/hull.h"
#include "solver/start/sample_index.h"

typedef LIST(Vec3) Points;

/// The space below all of some planes.
typedef struct Cell {
  const Plane* planes;
  int plane_count;
  const struct Cell* next;  ///< another cell of the same part
} Cell;

typedef struct {
  const Cell* cells;
  int* samples;  ///< those in its cells, in the surface's even order
  int count;
  Hull hull;  ///< of its samples, with no more vertices than a final hull; empty if they are flat
  double error;     ///< Σ weight·depth² over its samples
  bool is_convex;   ///< near enough
  bool has_chords;  ///< `error` includes that of the hull's long edges
} Part;

/// The corners of the space below all of the planes.
Points cell_corners(Arena* arena, const Plane* planes, int count);

/// Fills in `hull`, `error` and `is_convex`. The hull is built from `corners` if there are any.
void part_measure(Arena* arena, const Surface* surface, const Vec3* corners, int corner_count,
                  int max_vertices, Part* part);

/// Completes the error of a measured part. That can only raise it, and so is needless for a part
/// that has lost to another already.
void part_add_chords(const Surface* surface, Part* part);

/// The two parts on either side of the best cutting plane found. False if there is none.
bool part_split(Arena* arena, const Surface* surface, const Part* part, Part halves[2]);

/// The hull of the solid within the part's cells, from the exact mesh, with few vertices.
Hull part_solid(Arena* arena, Arena* scratch, const Surface* surface, const Part* part,
                int max_vertices);

#endif  // ATREST_SOLVER_DECOMPOSITION_PART_H_
