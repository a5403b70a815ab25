// A pixel's ray meets a triangle where it is a positive mix of the three corners, as seen from the
// camera. That test needs no clipping, and gives weights that are right in perspective.
#include "report/render.h"

enum { PORTRAIT_WIDTH = 640, PORTRAIT_HEIGHT = 480, OVERSAMPLING = 2, SHADOW_SIZE = 768 };
// Focal lengths, in picture heights. The lamp stands far off, so that its rays are nearly parallel.
static const double kPortraitFocal = 1.8, kLampFocal = 20;
// What is framed fills at most this share of the picture's width and height.
static const double kPortraitFill = 0.9, kLampFill = 0.7;
// Shares of the light.
static const double kAmbient = 0.38, kHeadlight = 0.3, kOverhead = 0.4;
// A texture from a photograph has its own light, so it takes only this share of the shading.
static const double kTextureRelief = 0.25;
// A shadow leaves this share of the light. Its lookup is lifted off the surface by this many of
// its texels, or the surface would shade itself.
static const double kShadow = 0.78, kShadowLift = 2;
// The lamp leans this far from the vertical, toward the camera's left.
static const double kLampLean = 0.3;
static const Vec3 kBackdrop = {0.96, 0.96, 0.97};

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
  Raster raster = {camera, NEW(arena, float, count), NEW(arena, int, count)};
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

static Picture shade(Arena* arena, Posed scene, const Raster* raster, const Raster* lamp) {
  const Camera* camera = &raster->camera;
  Picture picture = {camera->width, camera->height,
                     NEW(arena, uint8_t, 3 * camera->width * camera->height)};
  const Affine* poses = poses_seen(arena, scene, camera);
  Vec3 up = mat_apply_transposed(camera->pose.linear, scene.shapes->up);
  Affine to_lamp = lamp ? compose(affine_inverse(lamp->camera.pose), camera->pose) : camera->pose;
  Lit lit = {0};
  for (int v = 0, pixel = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++, pixel++) {
      Vec3 color = kBackdrop;
      if (!isinf(raster->depth[pixel])) {
        const Facet* facet = &scene.shapes->facets.items[raster->facets[pixel]];
        if (facet != lit.facet) lit = light_facet(scene.shapes, facet, poses, up);
        Vec3 point = scale(camera_ray(camera, u, v), raster->depth[pixel]);
        bool dark = lamp && in_shadow(lamp, transform(to_lamp, point),
                                      mat_apply(to_lamp.linear, lit.normal));
        color = scale(shapes_color(scene.shapes, facet, mat_apply(lit.mix, point)),
                      lit.light * (dark ? kShadow : 1));
      }
      for (int k = 0; k < 3; k++)
        picture.rgb[3 * pixel + k] = (uint8_t)(255.99 * clamp(component(color, k), 0, 1));
    }
  }
  return picture;
}

Picture render_shaded(Arena* arena, Posed scene, const Raster* raster) {
  return shade(arena, scene, raster, NULL);
}

// Backs away along the camera's axis until the points fit, and centres them in the picture.
static Camera frame_points(const Vec3* points, int count, Mat3 axes, int width, int height,
                           double focal, double fill) {
  Camera camera = {width,
                   height,
                   focal * height,
                   focal * height,
                   (width - 1) / 2.0,
                   (height - 1) / 2.0,
                   {axes, {0, 0, 0}}};
  // The sides of the view are x = ±slope.x·z and y = ±slope.y·z.
  Vec3 slope = vec3(fill * width / 2 / camera.fx, fill * height / 2 / camera.fy, 0);
  Box sides = box_empty();
  for (int i = 0; i < count; i++) {
    Vec3 p = mat_apply_transposed(axes, points[i]);
    sides = box_join(sides, (Box){add_scaled(p, slope, p.z), add_scaled(p, slope, -p.z)});
  }
  if (count == 0) return camera;
  Vec3 eye = box_center(sides), half = sub(sides.low, eye);
  eye.z = lesser(half.x / slope.x, half.y / slope.y);
  camera.pose.offset = mat_apply(axes, eye);
  return camera;
}

static Mat3 look_along(Vec3 direction, Vec3 up) {
  Vec3 forward = normalize(direction), right = normalize(cross(forward, up));
  return (Mat3){right, cross(forward, right), forward};
}

Picture render_portrait(Arena* arena, Posed scene, const Affine* framing, const bool* framed,
                        Vec3 direction) {
  const Shapes* shapes = scene.shapes;
  Vec3* points = NEW(arena, Vec3, 3 * (size_t)shapes->facets.count);
  int count = 0;
  for (int f = 0; f < shapes->facets.count; f++) {
    const Facet* facet = &shapes->facets.items[f];
    for (int k = 0; k < 3 && framed[facet->body]; k++)
      points[count++] = transform(framing[facet->body], facet->corners[k]);
  }
  Mat3 axes = look_along(direction, shapes->up);
  Mat3 lamp_axes = look_along(add_scaled(neg(shapes->up), axes.x, kLampLean), shapes->up);
  Raster lamp = render_raster(
      arena, scene,
      frame_points(points, count, lamp_axes, SHADOW_SIZE, SHADOW_SIZE, kLampFocal, kLampFill));
  Raster raster =
      render_raster(arena, scene,
                    frame_points(points, count, axes, OVERSAMPLING * PORTRAIT_WIDTH,
                                 OVERSAMPLING * PORTRAIT_HEIGHT, kPortraitFocal, kPortraitFill));
  return picture_shrink(arena, shade(arena, scene, &raster, &lamp), OVERSAMPLING);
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
