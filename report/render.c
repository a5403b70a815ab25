// A pixel's ray meets a triangle where it is a positive mix of the three corners, as seen from the
// camera. That test needs no clipping, and gives weights that are right in perspective.
#include "report/render.h"

#include <string.h>

// Shares of the light.
static const double kAmbient = 0.38, kHeadlight = 0.3, kOverhead = 0.4;
// A texture from a photograph has its own light, so it takes only this share of the shading.
static const double kTextureRelief = 0.25;
// A shadow leaves this share of the light. Its lookup is lifted off the surface by this many of
// its texels, or the surface would shade itself.
static const double kShadow = 0.78, kShadowLift = 2;
static const uint8_t kBackdrop[3] = {245, 245, 248};
// Hues this many radians apart stay distinct for any number of things.
static const double kGoldenAngle = 2.39996;

// By columns, in the camera's frame.
static Mat3 corners_seen(const Facet* facet, Affine to_camera) {
  return (Mat3){transform(to_camera, facet->corners[0]), transform(to_camera, facet->corners[1]),
                transform(to_camera, facet->corners[2])};
}

static Affine* poses_seen(Arena* arena, Posed scene, const Camera* camera) {
  Affine from_world = affine_inverse(camera->pose);
  Affine* poses = NEW(arena, Affine, scene.shapes->model->nbody);
  for (int b = 0; b < scene.shapes->model->nbody; b++)
    poses[b] = compose(from_world, scene.poses[b]);
  return poses;
}

// The pixels that a triangle may cover: all of them, if it reaches behind the camera.
static Box pixel_bounds(const Camera* camera, Mat3 corners) {
  Box bounds = box_empty(), all = {{0, 0, 0}, {camera->width - 1, camera->height - 1, 0}};
  int behind = 0;
  for (int k = 0; k < 3; k++) {
    Vec3 p = column(corners, k);
    behind += p.z <= 0;
    bounds = box_include(
        bounds, vec3(camera->fx * p.x / p.z + camera->cx, camera->fy * p.y / p.z + camera->cy, 0));
  }
  if (behind > 0) return behind == 3 ? (Box){{1, 1, 0}, {0, 0, 0}} : all;
  return (Box){{ceil(clamp(bounds.low.x, 0, camera->width)),
                ceil(clamp(bounds.low.y, 0, camera->height)), 0},
               {floor(clamp(bounds.high.x, -1, all.high.x)),
                floor(clamp(bounds.high.y, -1, all.high.y)), 0}};
}

static void draw_facet(Raster* raster, Mat3 corners, int index) {
  const Camera* camera = &raster->camera;
  if (!isnormal(determinant(corners))) return;
  Box bounds = pixel_bounds(camera, corners);
  Mat3 mix = mat_inverse(corners);
  Vec3 step = scale(mix.x, 1 / camera->fx);
  for (int v = (int)bounds.low.y; v <= (int)bounds.high.y; v++) {
    // Each weight is linear along the row, so each bounds the covered span at one end.
    Vec3 first = mat_apply(mix, camera_ray(camera, 0, v));
    double left = bounds.low.x, right = bounds.high.x;
    for (int k = 0; k < 3; k++) {
      double weight = component(first, k), slope = component(step, k);
      if (slope > 0) left = greater(-weight / slope, left);
      if (slope < 0) right = lesser(-weight / slope, right);
      if (slope == 0 && weight < 0) right = -1;
    }
    if (left > right) continue;
    double nearness = first.x + first.y + first.z, slope = step.x + step.y + step.z;
    for (int u = (int)ceil(left), pixel = v * camera->width + u; u <= right; u++, pixel++) {
      float depth = (float)(1 / (nearness + u * slope));
      if (!(depth > 0 && depth < raster->depth[pixel])) continue;
      raster->depth[pixel] = depth;
      raster->facets[pixel] = index;
    }
  }
}

Raster render_raster(Arena* arena, Posed scene, Camera camera) {
  int count = camera.width * camera.height;
  Raster raster = {camera, NEW(arena, float, count), NEW(arena, int, count), false};
  for (int i = 0; i < count; i++) raster.depth[i] = INFINITY;
  const Affine* poses = poses_seen(arena, scene, &camera);
  for (int f = 0; f < scene.shapes->facets.count; f++) {
    const Facet* facet = &scene.shapes->facets.items[f];
    draw_facet(&raster, corners_seen(facet, poses[facet->body]), f);
  }
  return raster;
}

int raster_body(const Raster* raster, const Shapes* shapes, int pixel) {
  return isinf(raster->depth[pixel]) ? -1 : shapes->facets.items[raster->facets[pixel]].body;
}

int raster_geom(const Raster* raster, const Shapes* shapes, int pixel) {
  return isinf(raster->depth[pixel]) ? -1 : shapes->facets.items[raster->facets[pixel]].geom;
}

// What all pixels of a facet share, in the camera's frame.
typedef struct {
  const Facet* facet;
  Mat3 mix;
  Vec3 normal;
  double light;
} Lit;

static Lit light_facet(const Shapes* shapes, const Facet* facet, const Affine* poses, Vec3 up) {
  Mat3 corners = corners_seen(facet, poses[facet->body]);
  Vec3 normal = normalize(cross(sub(corners.y, corners.x), sub(corners.z, corners.x)));
  if (dot(normal, corners.x) > 0) normal = neg(normal);
  double light = shapes->paints[facet->geom].emission + kAmbient +
                 kHeadlight * greater(0, -normal.z) + kOverhead * greater(0, dot(normal, up));
  if (shapes->paints[facet->geom].texture >= 0) light = 1 - kTextureRelief * (1 - light);
  return (Lit){facet, mat_inverse(corners), normal, lesser(1, light)};
}

// `point` and `normal` are in the lamp's frame.
static bool in_shadow(const Raster* lamp, Vec3 point, Vec3 normal) {
  const Camera* camera = &lamp->camera;
  if (normal.z >= 0 || point.z <= 0) return false;  // the facet's own light covers these
  point = add_scaled(point, normal, kShadowLift * point.z / camera->fx);
  double zoom = camera->fx / point.z;
  double u = zoom * point.x + camera->cx + 0.5, v = zoom * point.y + camera->cy + 0.5;
  if (!(u >= 0 && v >= 0 && u < camera->width && v < camera->height)) return false;
  return lamp->depth[(int)v * camera->width + (int)u] < point.z;
}

static bool is_dark(const Lamp* lamp, Vec3 point, Vec3 normal) {
  return in_shadow(&lamp->casters, point, normal) && !in_shadow(&lamp->covers, point, normal);
}

void render_over(Arena* arena, Posed scene, const Raster* raster, const Lamp* lamp, double opacity,
                 Picture picture) {
  const Camera* camera = &raster->camera;
  const Affine* poses = poses_seen(arena, scene, camera);
  Vec3 up = mat_apply_transposed(camera->pose.linear, scene.shapes->up);
  Affine to_lamp =
      lamp ? compose(affine_inverse(lamp->casters.camera.pose), camera->pose) : camera->pose;
  Lit lit = {0};
  for (int v = 0, pixel = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++, pixel++) {
      if (isinf(raster->depth[pixel])) continue;
      const int first =
          pixel - (u & raster->is_multisampled) - (v & raster->is_multisampled) * camera->width;
      if (opacity == 1 && first != pixel && !isinf(raster->depth[first]) &&
          raster->facets[first] == raster->facets[pixel]) {
        memcpy(&picture.rgb[3 * pixel], &picture.rgb[3 * first], 3);
        continue;
      }
      const Facet* facet = &scene.shapes->facets.items[raster->facets[pixel]];
      if (facet != lit.facet) lit = light_facet(scene.shapes, facet, poses, up);
      Vec3 point = scale(camera_ray(camera, u, v), raster->depth[pixel]);
      bool dark =
          lamp && is_dark(lamp, transform(to_lamp, point), mat_apply(to_lamp.linear, lit.normal));
      Vec3 color = scale(shapes_color(scene.shapes, facet, mat_apply(lit.mix, point)),
                         lit.light * (dark ? kShadow : 1));
      uint8_t* rgb = &picture.rgb[3 * pixel];
      for (int k = 0; k < 3; k++)
        rgb[k] =
            (uint8_t)(opacity * 255.99 * clamp(component(color, k), 0, 1) + (1 - opacity) * rgb[k]);
    }
  }
}

Picture render_shaded(Arena* arena, Posed scene, const Raster* raster, const Lamp* lamp) {
  const int width = raster->camera.width, height = raster->camera.height;
  Picture picture = {width, height, NEW(arena, uint8_t, 3 * width * height)};
  for (int i = 0; i < width * height; i++) memcpy(&picture.rgb[3 * i], kBackdrop, 3);
  render_over(arena, scene, raster, lamp, 1, picture);
  return picture;
}

Vec3 distinct_color(int index) {
  const double hue = kGoldenAngle * index, third = 2 * M_PI / 3;
  return add_scaled(vec3(0.6, 0.6, 0.6), vec3(cos(hue), cos(hue - third), cos(hue + third)), 0.35);
}

Picture picture_shrink(Arena* arena, Picture picture, int factor) {
  Picture small = {picture.width / factor, picture.height / factor, NULL};
  small.rgb = NEW(arena, uint8_t, 3 * small.width * small.height);
  uint8_t* to = small.rgb;
  for (int v = 0; v < small.height; v++) {
    for (int u = 0; u < small.width; u++) {
      int sums[3] = {0};
      for (int row = v * factor; row < (v + 1) * factor; row++) {
        const uint8_t* from = picture.rgb + 3 * ((size_t)row * picture.width + (size_t)u * factor);
        for (int i = 0; i < factor; i++, from += 3)
          for (int k = 0; k < 3; k++) sums[k] += from[k];
      }
      for (int k = 0; k < 3; k++) *to++ = (uint8_t)(sums[k] / (factor * factor));
    }
  }
  return small;
}
