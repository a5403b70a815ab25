// The state of an import, on its way from a checked Manifest to the Frames.
#ifndef ATREST_SCENE_IMPORT_LOADING_H_
#define ATREST_SCENE_IMPORT_LOADING_H_

#include "scene_import/manifest/manifest.h"

/// One of a view's masks that may overlap.
typedef struct {
  Proposal area;
  int number;  ///< from 1, its place in the view's one mask file, which serves as its label; else 0
  bool is_crowd;  ///< it shows several objects together
} ViewMask;

/// What is read for a view besides its View.
typedef struct {
  uint16_t* values;  ///< of its label image or cloud; NULL if it has none
  Vec3* points;      ///< of an unorganised cloud, in the world. Its View is one row, a pixel each
  int depth_bits;    ///< of a stored depth sample; 0 for a cloud
  bool depth_is_float;
  /// As stored, before they took the depth's size; 0 if absent. Of several masks, the widest.
  int color_width, color_height, mask_width, mask_height;
  LabelColors colors;    ///< of `values`
  LIST(ViewMask) masks;  ///< in place of `values`
  Camera stored_camera;  ///< of the depth image, before its lens was corrected
} ViewData;

typedef struct {
  Arena *arena, *scratch;  ///< for the Frames, and for everything else
  ImportOptions options;
  Manifest* manifest;
  Frames* frames;
  Error* error;
  ViewData* view_data;
  double mask_pixels;  ///< how many the masks of all views cover
} Loading;

#endif  // ATREST_SCENE_IMPORT_LOADING_H_
