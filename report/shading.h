// The colours of facets in a picture: lit from the camera and from above, with textures and
// shadows.
#ifndef ATREST_REPORT_SHADING_H_
#define ATREST_REPORT_SHADING_H_

#include "report/render.h"

typedef struct Shading Shading;

/// Without a `lamp` there are no shadows. It points to both arguments.
Shading* shading_create(Arena* arena, const Projection* projection, const Lamp* lamp);

/// The colour of the projection's facet `id` at a place in the image; for -1, the backdrop's.
Color shade(Shading* shading, int id, float u, float v);

#endif  // ATREST_REPORT_SHADING_H_
