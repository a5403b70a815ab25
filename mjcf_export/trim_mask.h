// Masks less the pixels whose colour is not their object's.
#ifndef ATREST_MJCF_EXPORT_TRIM_MASK_H_
#define ATREST_MJCF_EXPORT_TRIM_MASK_H_

#include "scene/observation.h"

/// A mask is often a few pixels off its object in the colour image, and a texture would spread
/// those pixels far around the object's side. This writes the view's labels to `trimmed`, with
/// LABEL_IGNORED for each pixel near a mask's edge that looks more like the outside than the
/// inside.
void trim_mask(Arena* scratch, const View* view, int16_t* trimmed);

#endif  // ATREST_MJCF_EXPORT_TRIM_MASK_H_
