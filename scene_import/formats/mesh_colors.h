// A mesh file's colours: those of its vertices, its materials and its textures.
#ifndef ATREST_SCENE_IMPORT_FORMATS_MESH_COLORS_H_
#define ATREST_SCENE_IMPORT_FORMATS_MESH_COLORS_H_

#include "core/random.h"
#include "scene/frames.h"
#include "scene_import/formats/mesh_shapes.h"

/// Barycentric weights of a point anywhere on a triangle.
Vec3 random_weights(Random* random);

/// Even samples of the shapes that have colours. A texture that cannot be read counts as absent.
ColorSamples scene_colors(Arena* arena, Arena* scratch, const MeshScene* scene);

#endif  // ATREST_SCENE_IMPORT_FORMATS_MESH_COLORS_H_
