// What is seen of a model, as triangles.
#ifndef ATREST_REPORT_SHAPES_H_
#define ATREST_REPORT_SHAPES_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "geometry/vec.h"

typedef struct {
  Vec3 corners[3];     ///< in the body's frame; counter-clockwise from outside
  const float* uv[3];  ///< NULL without a texture
  int geom, body;
} Facet;

typedef struct {
  Vec3 color;
  double emission;
  int texture;  ///< or -1
} Paint;

/// Works out the colour at barycentric `weights` in a facet.
typedef struct {
  Vec3 (*color)(const void* context, const Facet* facet, Vec3 weights);
  const void* context;
} Shader;

typedef struct {
  const mjModel* model;
  LIST(Facet) facets;
  Paint* paints;  ///< per geom
  Shader shader;  ///< if it has a function, that takes the place of the paints' colours
  Vec3 up;
} Shapes;

/// The geoms that MuJoCo shows by default. A body with none of those shows the others.
Shapes shapes_create(Arena* arena, const mjModel* model);

/// The same shapes with only the facets of some geoms: those whose entry in `marks` is `wanted`.
Shapes shapes_select(Arena* arena, const Shapes* shapes, const bool* marks, bool wanted);

/// The surface's colour at barycentric `weights`, each channel in [0, 1].
Vec3 shapes_color(const Shapes* shapes, const Facet* facet, Vec3 weights);

#endif  // ATREST_REPORT_SHAPES_H_
