// Pictures of a model, drawn in software: they need no display and no GPU.
#ifndef ATREST_REPORT_RENDER_H_
#define ATREST_REPORT_RENDER_H_

#include "geometry/depth_buffer.h"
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
  const bool* is_left_out;  ///< per geom; may be NULL
} Posed;

typedef struct {
  ImageTriangle image;
  int facet, geom, body;
} ViewedFacet;

/// The facets that a camera may see.
typedef struct {
  Posed scene;
  Camera camera;
  ViewedFacet* facets;
  int count;
} Projection;

Projection render_project(Arena* arena, Posed scene, Camera camera);

/// What the camera sees in a part of its image. The ids are indices into the projection's facets.
DepthBuffer render_depth(Arena* arena, const Projection* projection, PixelBox box);

/// The body or the geom of a facet that a DepthBuffer names, or -1.
static inline int viewed_body(const Projection* projection, int id) {
  return id < 0 ? -1 : projection->facets[id].body;
}

static inline int viewed_geom(const Projection* projection, int id) {
  return id < 0 ? -1 : projection->facets[id].geom;
}

/// `casters` throw shadows, but not on what `covers` hide, so that a shadow does not fall through
/// a shelf. Both buffers hold only the box around the casters.
typedef struct {
  Camera camera;
  DepthBuffer casters, covers;
} Lamp;

Lamp lamp_create(Arena* arena, Posed casters, Posed covers, Camera camera);

/// Red, green and blue from 0 to 1. Neighbouring indices differ most.
Vec3 distinct_color(int index);

/// Each pixel is the mean of a square of `factor` by `factor`.
Picture picture_shrink(Arena* arena, Picture picture, int factor);

#endif  // ATREST_REPORT_RENDER_H_
