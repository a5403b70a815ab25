// Pictures of a model, drawn in software: they need no display and no GPU.
#ifndef ATREST_REPORT_RENDER_H_
#define ATREST_REPORT_RENDER_H_

#include <stdint.h>

#include "geometry/camera.h"
#include "report/shapes.h"

/// By rows, with red, green and blue per pixel.
typedef struct {
  int width, height;
  uint8_t* rgb;
} Picture;

/// The shapes, with each body of the model at a pose.
typedef struct {
  const Shapes* shapes;
  const Affine* poses;
} Posed;

/// What a camera sees at each pixel.
typedef struct {
  Camera camera;
  float* depth;  ///< along the optical axis; INFINITY for nothing
  int* facets;   ///< index into the shapes' facets, where the depth is finite
} Raster;

Raster render_raster(Arena* arena, Posed scene, Camera camera);

/// The body that a pixel shows, or -1.
int raster_body(const Raster* raster, const Shapes* shapes, int pixel);

/// Lit from the camera and from above, with textures.
Picture render_shaded(Arena* arena, Posed scene, const Raster* raster);

/// A smooth picture with shadows of the bodies marked in `framed`, seen along `direction`. They are
/// framed as they stand in `framing`, so that two states can share a camera.
Picture render_portrait(Arena* arena, Posed scene, const Affine* framing, const bool* framed,
                        Vec3 direction);

/// Each pixel is the mean of a square of `factor` by `factor`.
Picture picture_shrink(Arena* arena, Picture picture, int factor);

#endif  // ATREST_REPORT_RENDER_H_
