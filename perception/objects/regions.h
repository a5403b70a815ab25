// A map cut into regions, and what is known of the borders between them.
#ifndef ATREST_PERCEPTION_OBJECTS_REGIONS_H_
#define ATREST_PERCEPTION_OBJECTS_REGIONS_H_

#include "perception/surfaces/planes.h"

/// A cell without a reading is in no region. All furniture is region 0.
enum { NO_REGION = -1, FURNITURE = 0 };

/// Counts are of pairs of neighbouring cells.
typedef struct {
  int regions[2];  ///< the lower number first
  int contact;     ///< where the surface continues, though it may fold
  int jump;        ///< where one stands before the other
  double crease;   ///< the sum, over the contact, of the angle by which it folds inward
  double step;     ///< the same sum of the contrast between its two sides
} Border;

typedef LIST(Border) Borders;

typedef struct {
  int size;       ///< cells
  int boundary;   ///< pairs of cells along all its borders
  double crease;  ///< the sum of its cells'
  Box box;        ///< around its points
  Vec3 color;     ///< the sum of its cells'
} Region;

/// Regions are merged as disjoint sets: region_of gives the one that stands for a cell's.
typedef struct {
  Arena* arena;
  const DepthMap* map;
  float* creases;      ///< per cell, the angle by which the surface folds inward there
  bool* is_furniture;  ///< per cell: it lies on a plane of the furniture, or on its rim
  int* of_cell;
  int* groups;
  Region* items;
  int count;
  Borders borders;  ///< as of the last regions_update
} Regions;

/// Cuts the map finely, at every jump and at the bottom of every crease. `is_furniture` is per
/// flat.
Regions regions_create(Arena* arena, const DepthMap* map, const bool* is_furniture);

int region_of(const Regions* regions, int cell);

void regions_join(Regions* regions, int a, int b);

/// Adds up the borders of the regions that were joined.
void regions_update(Regions* regions);

/// Whether the depth jumps between two neighbouring cells.
bool cells_jump(const DepthMap* map, const Cell* a, const Cell* b);

/// The cells of each region that stands for itself.
Cells* regions_cells(const Regions* regions);

/// How far the mean colours of two regions differ, in hue and in brightness. 0 without a picture.
double regions_contrast(const Regions* regions, int a, int b);

#endif  // ATREST_PERCEPTION_OBJECTS_REGIONS_H_
