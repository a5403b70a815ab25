// How each body looks: its outer surface, with a texture or one plain colour.
#ifndef ATREST_MJCF_EXPORT_VISUAL_H_
#define ATREST_MJCF_EXPORT_VISUAL_H_

#include "mjcf_export/assets.h"
#include "scene/estimate.h"
#include "scene/observation.h"

typedef struct {
  MappedMesh surface;  ///< in the body's frame; facets share no corners, so each is shaded flat
  Texture texture;
  Vec3 color;  ///< red, green and blue, from 0 to 1; for a body without a texture
} Visual;

typedef struct {
  Visual* bodies;
  Vec3 support_color;
} Visuals;

/// A body gets no texture unless it is `textured`, and a colour image or its prior mesh shows it.
Visuals visuals_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                      bool textured, int threads);

#endif  // ATREST_MJCF_EXPORT_VISUAL_H_
