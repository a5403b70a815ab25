// A view at the resolution at which perception works: a grid of cells, each with a point, a normal
// and the noise there. All of it is in the user's world.
#ifndef ATREST_PERCEPTION_SURFACES_DEPTH_MAP_H_
#define ATREST_PERCEPTION_SURFACES_DEPTH_MAP_H_

#include "core/arena.h"
#include "scene/frames.h"

enum { NO_PLANE = -1, NO_CELL = -1 };

/// A square block of pixels. What is read most comes first, to share a line of the cache.
typedef struct {
  Vec3 point;
  float depth;  ///< 0 is no reading, and then only `label`, `color` and `ends` mean anything
  float noise;  ///< m; the scatter of the depth, together with the width of a pixel
  float away;   ///< m; about the distance to the nearest object, once there are objects
  int label;    ///< as in a View. It is an object's if any of its pixels is
  int plane;    ///< index of the flat surface that it lies on, or NO_PLANE
  Vec3 normal;  ///< toward the camera; zero if the neighbours give none
  Vec3 color;   ///< red, green and blue, from 0 to 1; zero without a picture
  int ends[2];  ///< without a reading: the nearest cells of its row that have one, or NO_CELL
} Cell;

typedef struct {
  const View* view;
  Camera camera;  ///< has a pixel for each cell
  int stride;     ///< pixels along a cell's side
  Cell* cells;
  int count;
  double per_width;  ///< 1 over the cells in a row
} DepthMap;

typedef struct {
  DepthMap* items;
  int count;
} DepthMaps;

typedef LIST(Cell*) Cells;
typedef LIST(Vec3) Points;

/// The maps point into `views`.
DepthMaps depth_maps_build(Arena* arena, const View* views, int count, int threads);

/// Takes the cells' labels from the view again.
void depth_map_relabel(DepthMap* map);

/// The row of a cell. A division would be most of the cost of finding a neighbour.
static inline int cell_row(const DepthMap* map, int cell) {
  return (int)((cell + 0.5) * map->per_width);
}

/// The cell `right` and `down` from another; NO_CELL outside the image.
static inline int cell_beside(const DepthMap* map, int cell, int right, int down) {
  const int width = map->camera.width, next = cell + down * width + right;
  const int u = right ? cell - cell_row(map, cell) * width + right : 0;
  return u < 0 || u >= width || next < 0 || next >= map->count ? NO_CELL : next;
}

/// The same for one of the four neighbours, `steps` cells away. Ways 0 and 1 are right and down.
static inline int cell_toward(const DepthMap* map, int cell, int way, int steps) {
  const int signed_steps = way < 2 ? steps : -steps;
  return cell_beside(map, cell, way % 2 ? 0 : signed_steps, way % 2 ? signed_steps : 0);
}

/// The first cell with a reading in that way, across a hole of a few cells; or NO_CELL.
static inline int cell_next_reading(const DepthMap* map, int cell, int way) {
  enum { WIDEST_HOLE = 3 };
  for (int steps = 1; steps <= WIDEST_HOLE + 1; steps++) {
    const int next = cell_toward(map, cell, way, steps);
    if (next == NO_CELL || map->cells[next].depth > 0) return next;
  }
  return NO_CELL;
}

/// The cell onto which `p` projects, or NULL. `depth` receives that of `p`.
const Cell* cell_at(const DepthMap* map, Vec3 p, double* depth);

/// In metres, across the line of sight.
static inline double cell_width(const DepthMap* map, const Cell* cell) {
  return cell->depth / map->camera.fx;
}

/// Whether two near cells lie on one surface as far as their depths tell, even a slanted one.
bool cells_are_continuous(const DepthMap* map, const Cell* a, const Cell* b);

/// How far two colours differ, from 0 to about 1, whatever the light on each.
static inline double hue_distance(Vec3 a, Vec3 b) {
  const Vec3 dark = {0.06, 0.06, 0.06};  // the hue of a dark pixel is mostly noise
  return distance(normalize(add(a, dark)), normalize(add(b, dark)));
}

/// Whether a camera saw past `p` by more than `margin` times the noise there.
bool maps_see_past(DepthMaps maps, Vec3 p, double margin);

#endif  // ATREST_PERCEPTION_SURFACES_DEPTH_MAP_H_
