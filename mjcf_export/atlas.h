// A surface laid flat: charts of facets that look roughly one way, packed into one image.
//
// The facets of a union meet in T-junctions and share no corners, so charts are found on a grid of
// texels, and not by walking along edges.
#ifndef ATREST_MJCF_EXPORT_ATLAS_H_
#define ATREST_MJCF_EXPORT_ATLAS_H_

#include "geometry/union.h"

typedef struct {
  Vec3 point;  ///< the point of its chart that is nearest to its centre
  int chart;
  int x, y;
  bool is_rim;  ///< its centre lies outside the chart, so `point` is on a seam
} Texel;

typedef struct {
  Vec3 normal;
  Affine to_atlas;  ///< x and y in texels, whose centres are at whole numbers
} Chart;

typedef struct {
  int width, height;
  double texel_size;  ///< m
  Chart* charts;
  int chart_count;
  int* facet_charts;  ///< per facet
  Texel* texels;      ///< by rows: those that some point of the surface draws on
  int texel_count;
  int* grid;  ///< per cell, by rows: its texel, or -1
} Atlas;

/// `surface` is the union of `hulls`, and has a facet at least.
Atlas atlas_build(Arena* arena, const Hull* hulls, const Union* surface, double texel_size);

/// The texel of `chart` in a cell, or -1.
static inline int atlas_texel(const Atlas* atlas, int chart, int x, int y) {
  if (x < 0 || y < 0 || x >= atlas->width || y >= atlas->height) return -1;
  int texel = atlas->grid[y * atlas->width + x];
  return texel >= 0 && atlas->texels[texel].chart == chart ? texel : -1;
}

/// A bilinear look-up.
typedef struct {
  int texels[4];
  float weights[4];
} Tap;

/// False if `point` lies off the chart.
bool atlas_tap(const Atlas* atlas, int chart, Vec3 point, Tap* tap);

#endif  // ATREST_MJCF_EXPORT_ATLAS_H_
