// A surface laid flat: charts of facets that look roughly one way, packed into one image.
//
// The facets of a union meet in T-junctions and share no corners, so charts are found on a grid of
// texels, and not by walking along edges.
#ifndef ATREST_MJCF_EXPORT_ATLAS_H_
#define ATREST_MJCF_EXPORT_ATLAS_H_

#include <stdint.h>

#include "geometry/union.h"

/// Free cells around each chart, which keep its neighbours out of the first mipmaps.
enum { ATLAS_GUTTER = 2 };

typedef struct {
  float point[3];  ///< the point of its chart that is nearest to its centre
  int chart;
  int16_t x, y;
  bool is_rim;  ///< its centre lies outside the chart, so `point` is on a seam
} Texel;

static inline Vec3 texel_point(const Texel* texel) {
  return vec3(texel->point[0], texel->point[1], texel->point[2]);
}

typedef struct {
  Vec3 normal;
  Affine to_atlas;  ///< x and y in texels, whose centres are at whole numbers
} Chart;

typedef struct {
  int width, height;
  double texel_size;  ///< m
  Box box;            ///< around the surface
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

/// A bilinear look-up, between two texels and those to their right.
typedef struct {
  int upper, lower;
  float right, down;  ///< shares of the way from the upper one
} Tap;

/// Each of its four texels, and their weights.
static inline int tap_texel(const Tap* tap, int k) {
  return (k / 2 ? tap->lower : tap->upper) + k % 2;
}

static inline float tap_weight(const Tap* tap, int k) {
  return (k % 2 ? tap->right : 1 - tap->right) * (k / 2 ? tap->down : 1 - tap->down);
}

/// False if the place in the atlas lies off the chart.
static inline bool atlas_tap_at(const Atlas* atlas, int chart, double x, double y, Tap* tap) {
  if (!(x >= 0 && y >= 0 && x < atlas->width - 1 && y < atlas->height - 1)) return false;
  const int *upper = &atlas->grid[(int)y * atlas->width + (int)x], *lower = upper + atlas->width;
  *tap = (Tap){*upper, *lower, (float)(x - (int)x), (float)(y - (int)y)};
  // Charts do not touch, so texels that do are of one.
  return (upper[0] | upper[1] | lower[0] | lower[1]) >= 0 && atlas->texels[*upper].chart == chart;
}

/// The same for a point of the surface.
static inline bool atlas_tap(const Atlas* atlas, int chart, Vec3 point, Tap* tap) {
  const Vec3 at = transform(atlas->charts[chart].to_atlas, point);
  return atlas_tap_at(atlas, chart, at.x, at.y, tap);
}

#endif  // ATREST_MJCF_EXPORT_ATLAS_H_
