// The zone in which what was seen of a texture fades into the guess at the rest.
#ifndef ATREST_MJCF_EXPORT_FADE_H_
#define ATREST_MJCF_EXPORT_FADE_H_

#include "mjcf_export/pixel_samples.h"
#include "mjcf_export/seams.h"

/// The fade is a parabola, which ends this many texels from those that were seen.
enum { FADE_END = 20 };

typedef struct {
  const Atlas* atlas;
  uint8_t* steps;  ///< per texel: 1 if it was seen, and 1 more for each step away; 0 if not reached
  int* cells;      ///< per texel: its place in the atlas's grid
  int* across;     ///< per texel: one beyond its seam, or itself
  int* outward;    ///< the texels that were reached, in the order of their steps
  int count;       ///< of those
} Fade;

/// Walks over the surface from the texels that were seen, for `reach` steps, up to FADE_END.
Fade fade_find(Arena* arena, const Atlas* atlas, const PixelSamples* samples, Seams seams,
               int reach);

/// The four texels beside one. It stands in itself where its chart ends.
static inline void fade_neighbors(const Fade* fade, int texel, int neighbors[4]) {
  const int *cell = &fade->atlas->grid[fade->cells[texel]], width = fade->atlas->width;
  const int found[4] = {cell[-1], cell[1], cell[-width], cell[width]};
  for (int side = 0; side < 4; side++) neighbors[side] = found[side] < 0 ? texel : found[side];
}

/// Sets the `change` to the guess, which starts as zeros. A texel that was seen changes by the mean
/// error of its pixels, whose weighted sum is in `errors`, and the others by a fading share of
/// that.
void fade_spread(const Fade* fade, const Color* errors, Color* change);

#endif  // ATREST_MJCF_EXPORT_FADE_H_
