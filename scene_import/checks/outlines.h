// How well the outlines of a view's masks follow the steps in its depth.
#ifndef ATREST_SCENE_IMPORT_CHECKS_OUTLINES_H_
#define ATREST_SCENE_IMPORT_CHECKS_OUTLINES_H_

#include "core/arena.h"
#include "scene/frames.h"

/// A place where a row or a column leaves a mask.
typedef struct {
  double x, y;     ///< in cells from the image's centre
  int side;        ///< the way out: left, right, up or down
  bool is_shared;  ///< another mask lies there, so either may be the nearer
} Crossing;

/// A large image is sampled, with one pixel for each cell of `cell` by `cell`.
typedef struct {
  int cell, width, height;
  /// For each side and cell: how many cells along that axis it is from a step that falls that way.
  uint8_t* distances[4];
  Crossing* crossings;  ///< an even sample
  int count;
  int length;  ///< how many there are in all
} Outlines;

/// A way of laying the masks on the depth: they are shrunk, mirrored, scaled and then shifted.
typedef struct {
  bool swaps_axes, mirrors[2];
  double scale, shift[2];  ///< the shift is in cells
  double inset;            ///< cells by which each outline moves into its mask
} MaskMove;

Outlines mask_outlines_find(Arena* arena, const View* view);

Crossing crossing_moved(const MaskMove* move, Crossing crossing);

/// The share of the crossings that lie at a step down from their mask, less those at a step up, so
/// that noise scores 0.
typedef struct {
  double all;
  double sides[4];  ///< the parts of it on each side
} StepShare;

/// A crossing counts for less the farther it is from a step, up to `reach` cells. It looks at one
/// crossing in `stride`.
StepShare mask_outlines_match(const Outlines* outlines, const MaskMove* move, double reach,
                              int stride);

#endif  // ATREST_SCENE_IMPORT_CHECKS_OUTLINES_H_
