#include "report/shading.h"

// Shares of the light.
static const double kAmbient = 0.38, kHeadlight = 0.3, kOverhead = 0.4;
// A texture from a photograph has its own light, so it takes only this share of the shading.
static const double kTextureRelief = 0.25;
// A shadow leaves this share of the light. Its lookup is lifted off the surface by this many of
// its texels, or the surface would shade itself.
static const float kShadow = 0.78F;
static const double kShadowLift = 2;
static const uint8_t kBackdrop[3] = {245, 245, 248};

typedef float Float4 __attribute__((vector_size(16)));

// Four quantities that are linear in the image.
typedef struct {
  Float4 across, down, start;
} Linear;

static Float4 linear_at(const Linear* linear, float u, float v) {
  return linear->across * u + linear->down * v + linear->start;
}

// What all pixels of a facet share.
typedef struct {
  const Paint* paint;  // NULL until the rest is known
  Color tint;          // with its light
  Linear surface;      // the texture's u and v over the depth, and the nearness
  float left, top;     // `surface` counts pixels from here, which keeps a small facet's precise
  Float4 lift;         // in the lamp's image, for each unit of depth there
  bool faces_lamp;     // otherwise its own light stands for the shadow
  Vec3 normal;         // in the world
} Lit;

struct Shading {
  const Projection* projection;
  const Lamp* lamp;
  Lit* facets;
  // A point's place in the lamp's image, as (u·depth, v·depth, depth), is that of the eye plus its
  // own depth times that of its pixel's ray.
  Float4 eye;
  Linear ray;
};

// Of a direction in the world. Texels begin at whole numbers.
static Float4 in_lamps_image(const Lamp* lamp, Vec3 direction) {
  const Camera* camera = &lamp->camera;
  const Vec3 p = mat_apply_transposed(camera->pose.linear, direction);
  return (Float4){(float)(camera->fx * p.x + (camera->cx + 0.5) * p.z),
                  (float)(camera->fy * p.y + (camera->cy + 0.5) * p.z), (float)p.z, 0};
}

Shading* shading_create(Arena* arena, const Projection* projection, const Lamp* lamp) {
  Shading* shading = NEW(arena, Shading, 1);
  *shading = (Shading){projection, lamp, .facets = NEW(arena, Lit, projection->count)};
  if (!lamp) return shading;
  const Camera* camera = &projection->camera;
  const Mat3 axes = camera->pose.linear;
  shading->eye = in_lamps_image(lamp, sub(camera->pose.offset, lamp->camera.pose.offset));
  shading->ray = (Linear){in_lamps_image(lamp, scale(axes.x, 1 / camera->fx)),
                          in_lamps_image(lamp, scale(axes.y, 1 / camera->fy)),
                          in_lamps_image(lamp, mat_apply(axes, camera_ray(camera, 0, 0)))};
  return shading;
}

static Linear surface_of(const ImageTriangle* image, const Facet* facet) {
  const Vec3 start = vec3(image->bounds.left, image->bounds.top, 1), n = image->nearness;
  Vec3 uv[2];
  for (int k = 0; k < 2; k++)
    uv[k] = mat_apply(image->weights, vec3(facet->uv[0][k], facet->uv[1][k], facet->uv[2][k]));
  return (Linear){{(float)uv[0].x, (float)uv[1].x, (float)n.x, 0},
                  {(float)uv[0].y, (float)uv[1].y, (float)n.y, 0},
                  {(float)dot(uv[0], start), (float)dot(uv[1], start), (float)dot(n, start), 0}};
}

static void light_facet(Shading* shading, int id) {
  const Projection* projection = shading->projection;
  const Shapes* shapes = projection->scene.shapes;
  const ViewedFacet* viewed = &projection->facets[id];
  const Facet* facet = &shapes->facets.items[viewed->facet];
  const Paint* paint = &shapes->paints.items[viewed->geom];
  const Affine pose = projection->scene.poses[viewed->body], eye = projection->camera.pose;
  const Vec3 outward =
      mat_apply(pose.linear, normalize(triangle_cross(facet->corners, (Triangle){{0, 1, 2}})));
  const Vec3 normal = dot(outward, sub(transform(pose, facet->corners[0]), eye.offset)) > 0
                          ? neg(outward)
                          : outward;
  double light = paint->emission + kAmbient + kHeadlight * greater(0, -dot(normal, eye.linear.z)) +
                 kOverhead * greater(0, dot(normal, shapes->up));
  if (paint->texture.bytes) light = 1 - kTextureRelief * (1 - light);
  const Color color = paint->shader.color ? (Color){1, 1, 1, 0} : paint->color;
  Lit* lit = &shading->facets[id];
  *lit = (Lit){paint,
               (float)lesser(1, light) * color,
               surface_of(&viewed->image, facet),
               (float)viewed->image.bounds.left,
               (float)viewed->image.bounds.top,
               .normal = outward};
  if (!shading->lamp) return;
  lit->lift = in_lamps_image(shading->lamp, scale(normal, kShadowLift / shading->lamp->camera.fx));
  lit->faces_lamp = lit->lift[2] < 0;
}

static bool is_in_shadow(const Shading* shading, const Lit* lit, float u, float v, float depth) {
  const Lamp* lamp = shading->lamp;
  Float4 place = shading->eye + depth * linear_at(&shading->ray, u, v);
  place += place[2] * lit->lift;
  const float nearness = 1 / place[2], x = place[0] * nearness, y = place[1] * nearness;
  if (!(nearness > 0 && x >= 0 && y >= 0 && x < (float)lamp->camera.width &&
        y < (float)lamp->camera.height))
    return false;
  const int texel = (int)y * lamp->camera.width + (int)x;
  return lamp->casters.nearness[texel] > nearness && lamp->covers.nearness[texel] <= nearness;
}

Color shade(Shading* shading, int id, float u, float v) {
  if (id < 0) return color_from_bytes(kBackdrop);
  const Lit* lit = &shading->facets[id];
  if (!lit->paint) light_facet(shading, id);
  const Paint* paint = lit->paint;
  const Float4 surface = linear_at(&lit->surface, u - lit->left, v - lit->top);
  const float depth = 1 / surface[2];
  Color color = lit->tint;
  if (paint->shader.color) {
    color *= paint->shader.color(paint->shader.context, shading->projection->facets[id].body,
                                 camera_unproject(&shading->projection->camera, u, v, depth),
                                 lit->normal);
  } else if (paint->texture.bytes) {
    color *= texels_sample(&paint->texture, surface[0] * depth, surface[1] * depth);
  }
  return lit->faces_lamp && is_in_shadow(shading, lit, u, v, depth) ? kShadow * color : color;
}
