// The texture as linear least squares. With t the texels and g a guess at them, it lowers
//
//   Σ samples weight·(tap·t − colour)²  +  smoothness·Σ neighbours (tᵢ − tⱼ − step)²
//   + seam weight·Σ seams (tap·t − other tap·t)²  +  pull·Σ texels (tᵢ − gᵢ)²,
//
// where the step is gᵢ − gⱼ if neither texel was seen, and 0 otherwise.
#ifndef ATREST_MJCF_EXPORT_TEXEL_FIT_H_
#define ATREST_MJCF_EXPORT_TEXEL_FIT_H_

#include "mjcf_export/pixel_samples.h"

/// `texels` holds the guess, one colour for each of the atlas's texels, and receives the result. A
/// guess that `is_close` was made from the samples, and only needs sharpening.
void texel_fit(Arena* scratch, const Atlas* atlas, const PixelSamples* samples, bool is_close,
               Color* texels);

#endif  // ATREST_MJCF_EXPORT_TEXEL_FIT_H_
