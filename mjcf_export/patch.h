// The pixels of a view that show one body.
#ifndef ATREST_MJCF_EXPORT_PATCH_H_
#define ATREST_MJCF_EXPORT_PATCH_H_

#include "geometry/depth_buffer.h"
#include "scene/frames.h"

typedef struct {
  const View* view;
  PixelBox box;
  bool* is_own;  ///< per pixel of the box, by rows
  int count;     ///< of those
} Patch;

/// Per label below `count`, the least box around its pixels. It has no area if there are none.
PixelBox* label_boxes(Arena* arena, const View* view, int count);

/// `box` is the label's.
Patch patch_of_label(Arena* arena, const View* view, int label, PixelBox box);

/// A mask is often a few pixels off its object in the colour image, and a texture would spread
/// those pixels far around the object's side. This takes each pixel near the patch's edge away that
/// looks more like the outside than the inside.
void patch_trim(Arena* scratch, Patch* patch);

/// The index of a pixel in `is_own`, if the box holds it.
static inline int patch_index(const Patch* patch, int x, int y) {
  return (y - patch->box.top) * pixel_box_width(patch->box) + x - patch->box.left;
}

static inline bool patch_has(const Patch* patch, int x, int y) {
  const PixelBox box = patch->box;
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom &&
         patch->is_own[patch_index(patch, x, y)];
}

#endif  // ATREST_MJCF_EXPORT_PATCH_H_
