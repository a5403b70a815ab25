// What the colour images show of one body: the rows of the texture's data term.
#ifndef ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_
#define ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_

#include "geometry/mesh.h"
#include "mjcf_export/atlas.h"
#include "scene/observation.h"

/// Red, green and blue from 0 to 1, and a fourth number that only fills the register.
typedef float Color __attribute__((vector_size(16)));

static inline Color color_from_bytes(const uint8_t* rgb) {
  return (Color){rgb[0], rgb[1], rgb[2], 0} * (1.0F / 255);
}

static inline Color tap_read(const Tap* tap, const Color* texture) {
  return tap->weights[0] * texture[tap->texels[0]] + tap->weights[1] * texture[tap->texels[1]] +
         tap->weights[2] * texture[tap->texels[2]] + tap->weights[3] * texture[tap->texels[3]];
}

typedef struct {
  Color color;
  Tap tap;
  float weight;  ///< 1 for a whole pixel
} PixelSample;

typedef LIST(PixelSample) PixelSamples;

/// The body whose texture is being made.
typedef struct {
  const Observation* observation;
  int label;  ///< of its pixels
  Affine world_to_body;
  const Hull* hulls;
  const Union* surface;
  const Mesh* mesh;  ///< a fan of triangles for each facet, in order
} TexturedBody;

/// Casts the pixels of the body's masks onto its surface. The masks say what other things hide,
/// and the rays what it hides of itself.
PixelSamples pixel_samples_collect(Arena* arena, const TexturedBody* textured, const Atlas* atlas);

/// The least width, in metres, of a pixel at `point` in a colour image that shows the body;
/// infinite if none does.
double pixel_footprint(const TexturedBody* textured, Vec3 point);

#endif  // ATREST_MJCF_EXPORT_PIXEL_SAMPLES_H_
