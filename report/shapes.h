// What is seen of a model, as triangles.
#ifndef ATREST_REPORT_SHAPES_H_
#define ATREST_REPORT_SHAPES_H_

#include <mujoco/mujoco.h>

#include "core/arena.h"
#include "scene/color.h"
#include "scene/model.h"

typedef struct {
  Vec3 corners[3];  ///< in the body's frame; counter-clockwise from outside
  float uv[3][2];   ///< if its paint has a texture
  int geom;
} Facet;

/// A texture that repeats, by rows.
typedef struct {
  const uint8_t* bytes;  ///< NULL for none
  int width, height, channels;
} Texels;

/// Works out the colour of a body at a point with an outward normal, both in the world.
typedef struct {
  Color (*color)(const void* context, int body, Vec3 point, Vec3 normal);
  const void* context;
} Shader;

typedef struct {
  Color color;  ///< it tints the texture
  double emission;
  Texels texture;
  Shader shader;  ///< if it has a function, that takes the place of the colour and the texture
} Paint;

typedef struct {
  LIST(Facet) facets;
  LIST(Paint) paints;  ///< per geom
  LIST(int) bodies;    ///< per geom
  int body_count;
  bool are_solid;  ///< no facet can be seen from behind
  Vec3 up;
} Shapes;

/// The geoms that MuJoCo shows by default. A body with none of those shows the others.
Shapes shapes_create(Arena* arena, const mjModel* model);

/// What MuJoCo shows of the model once it is written. They point to its textures.
Shapes shapes_of_model(Arena* arena, const Model* model);

// The two texels around a coordinate, of `count` that repeat, and the second one's share.
typedef struct {
  int first, second;
  float share;
} Between;

static inline Between between_texels(float coordinate, int count) {
  if (!(coordinate >= 0 && coordinate < 1))
    coordinate = isfinite(coordinate) ? coordinate - floorf(coordinate) : 0;
  const float past = coordinate * (float)count + 0.5F;
  const int next = (int)past;
  return (Between){next > 0 ? next - 1 : count - 1, next < count ? next : 0, past - (float)next};
}

// In levels of 255.
static inline Color texel_at(const Texels* texture, int x, int y) {
  const uint8_t* at = texture->bytes + ((ptrdiff_t)y * texture->width + x) * texture->channels;
  const int step = texture->channels >= 3;
  return __builtin_convertvector((ColorLevels){at[0], at[step], at[step + step], 0}, Color);
}

static inline Color texels_blend(const Texels* texture, Between x, Between y) {
  const Color first = texel_at(texture, x.first, y.first),
              below = texel_at(texture, x.first, y.second);
  const Color upper = first + x.share * (texel_at(texture, x.second, y.first) - first),
              lower = below + x.share * (texel_at(texture, x.second, y.second) - below);
  return (upper + y.share * (lower - upper)) * (1.0F / 255);
}

/// A bilinear look-up.
static inline Color texels_sample(const Texels* texture, float u, float v) {
  return texels_blend(texture, between_texels(u, texture->width),
                      between_texels(v, texture->height));
}

#endif  // ATREST_REPORT_SHAPES_H_
