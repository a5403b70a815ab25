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
  /// Each block of 2×2 pixels is shaded once for its first facet, as it will be shrunk to one.
  bool is_multisampled;
} Raster;

Raster render_raster(Arena* arena, Posed scene, Camera camera);

/// The body or the geom that a pixel shows, or -1.
int raster_body(const Raster* raster, const Shapes* shapes, int pixel);
int raster_geom(const Raster* raster, const Shapes* shapes, int pixel);

/// Two rasters from one camera. `casters` throw shadows, but not on what `covers` hide, so that a
/// shadow does not fall through a shelf.
typedef struct {
  Raster casters, covers;
} Lamp;

/// Lit from the camera and from above, with textures. Without a `lamp` there are no shadows.
Picture render_shaded(Arena* arena, Posed scene, const Raster* raster, const Lamp* lamp);

/// The same, laid over a picture of the raster's size.
void render_over(Arena* arena, Posed scene, const Raster* raster, const Lamp* lamp, double opacity,
                 Picture picture);

/// Red, green and blue from 0 to 1. Neighbouring indices differ most.
Vec3 distinct_color(int index);

/// Each pixel is the mean of a square of `factor` by `factor`.
Picture picture_shrink(Arena* arena, Picture picture, int factor);

#endif  // ATREST_REPORT_RENDER_H_
