// One body's texture: from the colour images where they show it, and elsewhere from its prior mesh
// or from what lies around.
#ifndef ATREST_MJCF_EXPORT_TEXTURE_H_
#define ATREST_MJCF_EXPORT_TEXTURE_H_

#include "mjcf_export/pixel_samples.h"
#include "scene/model.h"

double surface_area(const Union* surface);

/// Fills in the visual's texture and UVs, unless nothing gives the body a colour. `prior_map` lays
/// the `prior`, which may be empty, over the body, whose mesh is the visual's.
void texture_paint(Arena* arena, Arena* scratch, const TexturedBody* textured,
                   const ColorSamples* prior, Affine prior_map, Visual* visual);

/// The same for a piece of scenery, which `pixels` pixels of the views show, around `seen_at` in
/// its own frame. `textured` need only have the first of the visual's facets; the rest get its
/// colour.
void texture_paint_scenery(Arena* arena, Arena* scratch, const TexturedBody* textured,
                           double pixels, Vec3 seen_at, Visual* visual);

#endif  // ATREST_MJCF_EXPORT_TEXTURE_H_
