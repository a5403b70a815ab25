// What the colour images show of one body: the rows of the texture's data term.
#ifndef ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_
#define ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_

#include "geometry/mesh.h"
#include "mjcf_export/atlas.h"
#include "mjcf_export/patch.h"
#include "scene/color.h"

/// Where a Color is weighted, its fourth number holds the weight.
enum { WEIGHT = 3 };
static const Color kUnitWeight = {0, 0, 0, 1};

static inline Color without_weight(Color color) {
  return color * (Color){1, 1, 1, 0};
}

static inline Color tap_read(const Tap* tap, const Color* texture) {
  const Color *upper = texture + tap->upper, *lower = texture + tap->lower;
  const Color left = upper[0] + tap->down * (lower[0] - upper[0]),
              right = upper[1] + tap->down * (lower[1] - upper[1]);
  return left + tap->right * (right - left);
}

/// The transpose of tap_read.
static inline void tap_add(const Tap* tap, Color color, Color* sums) {
  Color *upper = sums + tap->upper, *lower = sums + tap->lower;
  const Color right = tap->right * color, left = color - right;
  const Color lower_left = tap->down * left, lower_right = tap->down * right;
  upper[0] += left - lower_left;
  upper[1] += right - lower_right;
  lower[0] += lower_left;
  lower[1] += lower_right;
}

typedef struct {
  Color weighted;  ///< the colour itself, and a weight that is 1 for a whole pixel
  Tap tap;
} PixelSample;

static inline Color sample_color(const PixelSample* sample) {
  return without_weight(sample->weighted);
}

static inline float sample_weight(const PixelSample* sample) {
  return sample->weighted[WEIGHT];
}

typedef LIST(PixelSample) PixelSamples;

/// The body whose texture is being made.
typedef struct {
  const Patch* patches;  ///< of the views with colour
  int patch_count;
  Affine world_to_body;
  const Hull* hulls;
  const Union* surface;
  const Mesh* mesh;  ///< a fan of triangles for each facet, in order
} TexturedBody;

/// Casts the pixels of the body's patches onto its surface. The patches say what other things hide,
/// and a depth buffer what it hides of itself.
PixelSamples pixel_samples_collect(Arena* arena, const TexturedBody* textured, const Atlas* atlas);

/// The least width, in metres, of a pixel at `point` in a colour image that shows the body;
/// infinite if none does.
double pixel_footprint(const TexturedBody* textured, Vec3 point);

#endif  // ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_
