// A solid as a grid of cubes, and its surface.
#ifndef ATREST_GEOMETRY_VOXELS_H_
#define ATREST_GEOMETRY_VOXELS_H_

#include "core/arena.h"
#include "geometry/mesh.h"

typedef struct {
  Vec3 origin;  ///< the centre of the first cell
  double cell;
  int size[3];
  bool* solid;  ///< x runs fastest; the outermost cells must stay empty
} Voxels;

/// Empty, and covering `box` with a rim of one cell.
Voxels voxels_create(Arena* arena, Box box, double cell);

static inline int voxels_count(const Voxels* grid) {
  return grid->size[0] * grid->size[1] * grid->size[2];
}

Vec3 voxel_center(const Voxels* grid, int index);

/// The cell around `p`; -1 outside the grid or on its rim.
int voxel_at(const Voxels* grid, Vec3 p);

/// Replaces the value of each cell x by the least of value(y) + |x - y|² over all cells y, with
/// lengths in cells. With values of 0 and of kFarCells, that is the squared distance transform.
void voxels_distance_transform(Arena* scratch, const Voxels* grid, float* values);
static const float kFarCells = 1e9F;

/// Empties every piece that is much smaller than the largest.
void voxels_despeckle(Arena* arena, Voxels* grid);

/// Joins all pieces to the largest, by the shortest ways. Those go through the cells that are
/// marked in `is_open` if they can.
void voxels_connect(Arena* arena, Voxels* grid, const bool* is_open);

/// A closed, smoothed mesh between the solid cells and the empty ones (surface nets).
Mesh voxels_surface(Arena* arena, const Voxels* grid);

#endif  // ATREST_GEOMETRY_VOXELS_H_
