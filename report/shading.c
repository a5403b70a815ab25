#include "report/shading.h"

#include "core/kernel.h"

// Shares of the light.
static const double kAmbient = 0.38, kHeadlight = 0.3, kOverhead = 0.4;
// A texture from a photograph has its own light, so it takes only this share of the shading.
static const double kTextureRelief = 0.25;
// A shadow leaves this share of the light. Its lookup is lifted off the surface by this many of
// its texels, or the surface would shade itself.
static const float kShadow = 0.78F;
static const double kShadowLift = 2;
static const uint8_t kBackdrop[3] = {245, 245, 248};

// Places are shaded this many at a time.
enum { LANES = 4 };
typedef float Float4 __attribute__((vector_size(16)));
typedef int Int4 __attribute__((vector_size(16)));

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

// `ray` is that of the first place, and `along` the pixels from there to each.
static inline void add_shadows(const Shading* shading, const Lit* lit, Float4 ray, Float4 along,
                               Float4 depth, int count, Color* colors) {
  Float4 place[3];
  for (int k = 0; k < 3; k++)
    place[k] = shading->eye[k] + depth * (ray[k] + along * shading->ray.across[k]);
  const Lamp* lamp = shading->lamp;
  const PixelBox box = lamp->casters.box;
  const Float4 nearness = 1 / (place[2] + place[2] * lit->lift[2]),
               x = (place[0] + place[2] * lit->lift[0]) * nearness - (float)box.left,
               y = (place[1] + place[2] * lit->lift[1]) * nearness - (float)box.top;
  const Int4 is_inside = (nearness > 0) & (x >= 0) & (y >= 0) & (x < (float)pixel_box_width(box)) &
                         (y < (float)(box.bottom - box.top));
  for (int i = 0; i < count; i++) {
    if (!is_inside[i]) continue;
    const int texel = (int)y[i] * pixel_box_width(box) + (int)x[i];
    if (lamp->casters.nearness[texel] > nearness[i] && lamp->covers.nearness[texel] <= nearness[i])
      colors[i] *= kShadow;
  }
}

// The texel before each coordinate, the one after, and the second's share; as in between_texels.
static inline Float4 find_texels(Float4 coordinate, int count, Int4* first, Int4* second) {
  const Float4 past = coordinate * (float)count + 0.5F;
  const Int4 next = __builtin_convertvector(past, Int4);
  *first = next - 1 + (count & (next == 0));
  *second = next & (next < count);
  return past - __builtin_convertvector(next, Float4);
}

static inline void add_texture(const Texels* texture, Float4 u, Float4 v, int count,
                               Color* colors) {
  const Int4 is_plain = (u >= 0) & (u < 1) & (v >= 0) & (v < 1);
  Int4 left, right, top, bottom;
  const Float4 across = find_texels((Float4)((Int4)u & is_plain), texture->width, &left, &right),
               down = find_texels((Float4)((Int4)v & is_plain), texture->height, &top, &bottom);
  for (int i = 0; i < count; i++) {
    colors[i] *= is_plain[i] ? texels_blend(texture, (Between){left[i], right[i], across[i]},
                                            (Between){top[i], bottom[i], down[i]})
                             : texels_sample(texture, u[i], v[i]);
  }
}

static void apply_shader(const Shading* shading, int id, float u, float v, Float4 along,
                         Float4 depth, int count, Color* colors) {
  const Lit* lit = &shading->facets[id];
  const Shader shader = lit->paint->shader;
  const Camera* camera = &shading->projection->camera;
  const Vec3 ray = mat_apply(camera->pose.linear, camera_ray(camera, u, v)),
             across = scale(camera->pose.linear.x, 1 / camera->fx);
  for (int i = 0; i < count; i++) {
    const Vec3 point = add_scaled(camera->pose.offset, add_scaled(ray, across, along[i]), depth[i]);
    colors[i] *=
        shader.color(shader.context, shading->projection->facets[id].body, point, lit->normal);
  }
}

VECTOR_KERNEL
void shade_run(Shading* shading, int id, float u, float v, float step, int count, Color* colors) {
  if (id >= 0 && !shading->facets[id].paint) light_facet(shading, id);
  const Color plain = id < 0 ? color_from_bytes(kBackdrop) : shading->facets[id].tint;
  for (int i = 0; i < count; i++) colors[i] = plain;
  if (id < 0) return;
  const Lit* lit = &shading->facets[id];
  const Float4 surface = linear_at(&lit->surface, u - lit->left, v - lit->top),
               across = lit->surface.across, ray = linear_at(&shading->ray, u, v);
  for (int first = 0; first < count; first += LANES) {
    const int some = imin(LANES, count - first);
    const Float4 along = ((Float4){0, 1, 2, 3} + (float)first) * step;
    const Float4 depth = 1 / (surface[2] + along * across[2]);
    if (lit->paint->shader.color) {
      apply_shader(shading, id, u, v, along, depth, some, colors + first);
    } else if (lit->paint->texture.bytes) {
      add_texture(&lit->paint->texture, (surface[0] + along * across[0]) * depth,
                  (surface[1] + along * across[1]) * depth, some, colors + first);
    }
    if (lit->faces_lamp) add_shadows(shading, lit, ray, along, depth, some, colors + first);
  }
}
