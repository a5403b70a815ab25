// The colours of facets in a picture: lit from the camera and from above, with textures and
// shadows.
#ifndef ATREST_REPORT_SHADING_H_
#define ATREST_REPORT_SHADING_H_

#include "report/render.h"

typedef struct Shading Shading;

/// Without a `lamp` there are no shadows. It points to both arguments.
Shading* shading_create(Arena* arena, const Projection* projection, const Lamp* lamp);

/// The colours of the projection's facet `id` at `count` places of the image, from (u, v) on to the
/// right and `step` pixels apart. For the id -1 they are the backdrop's.
void shade_run(Shading* shading, int id, float u, float v, float step, int count, Color* colors);

static inline Color shade(Shading* shading, int id, float u, float v) {
  Color color;
  shade_run(shading, id, u, v, 0, 1, &color);
  return color;
}

#endif  // ATREST_REPORT_SHADING_H_
