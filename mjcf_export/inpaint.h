// A guess at a texture from its pixels alone, with the gaps between them filled smoothly.
#ifndef ATREST_MJCF_EXPORT_INPAINT_H_
#define ATREST_MJCF_EXPORT_INPAINT_H_

#include "mjcf_export/pixel_samples.h"

/// Each texel that was seen gets the mean of its samples. Any other gets a mean of those around it
/// in its chart, over a region that grows with its distance from them. In a chart without samples,
/// the texels become `plain`.
void inpaint(Arena* scratch, const Atlas* atlas, const PixelSamples* samples, Color plain,
             Color* texels);

#endif  // ATREST_MJCF_EXPORT_INPAINT_H_
