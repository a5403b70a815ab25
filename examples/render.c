#include "examples/render.h"

// Stripes this many metres apart give texture estimation something to find.
static const double kStripePeriod = 0.024, kStripeDepth = 0.3;
static const double kGrainPeriod = 0.035, kGrainDepth = 0.03;
static const double kRibPeriod = 0.04, kRibDepth = 0.06;
static const Vec3 kWood = {0.8, 0.72, 0.6};
// The light's direction in the camera's frame, and the brightness of a face that it misses.
static const Vec3 kToLight = {-0.36, -0.8, -0.48};
static const double kAmbient = 0.45;
// Hues this many turns apart, the golden ratio, stay distinct for any number of objects.
static const double kHueStep = 0.618034;

// `owner` says whose hull it is.
static void draw_hull(const Camera* camera, const Hull* hull, Affine pose, Hit owner, Hit* hits) {
  Box image = box_empty();
  for (int i = 0; i < hull->vertex_count; i++)
    image = box_include(image, camera_project(camera, transform(pose, hull->vertices[i])));
  // A wall may reach behind the camera, and then it can show anywhere.
  if (image.low.z <= 0) image = (Box){{0, 0, 0}, {camera->width, camera->height, 0}};
  Affine eye = compose(affine_inverse(pose), camera->pose);
  for (int v = imax(0, (int)image.low.y); v <= imin(camera->height - 1, (int)image.high.y); v++) {
    for (int u = imax(0, (int)image.low.x); u <= imin(camera->width - 1, (int)image.high.x); u++) {
      Hit* hit = &hits[v * camera->width + u];
      Span span;
      if (hit->depth < image.low.z) continue;
      Vec3 ray = mat_apply(eye.linear, camera_ray(camera, u, v));
      if (!hull_clip_line(hull, eye.offset, ray, &span)) continue;
      Vec3 normal = mat_apply(pose.linear, hull->planes[span.enter_face].normal);
      if (span.enter > 0 && span.enter < hit->depth)
        *hit = (Hit){span.enter, normal, owner.object, owner.furniture};
    }
  }
}

Hit* render_hits(Arena* arena, const ExampleTruth* truth, const Camera* camera) {
  Hit* hits = NEW(arena, Hit, camera->width * camera->height);
  double height = height_above(truth->support, camera->pose.offset);
  Vec3 up = mat_apply_transposed(camera->pose.linear, truth->support.normal);
  for (int v = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++) {
      double depth = -height / dot(up, camera_ray(camera, u, v));
      hits[v * camera->width + u] = (Hit){depth, truth->support.normal, HIT_BACKGROUND, NULL};
    }
  }
  for (int i = 0; i < truth->object_count; i++) {
    const TrueObject* object = &truth->objects[i];
    for (int h = 0; h < object->solid.hull_count; h++)
      draw_hull(camera, &object->solid.hulls[h], object->pose, (Hit){.object = i}, hits);
  }
  for (int i = 0; i < truth->furniture_count; i++) {
    const Furniture* piece = &truth->furniture[i];
    Hit owner = {.object = HIT_BACKGROUND, .furniture = piece};
    draw_hull(camera, &piece->hull, piece->pose, owner, hits);
  }
  return hits;
}

static Vec3 object_color(const TrueObject* object, int index, Vec3 point) {
  Vec3 own = mat_apply_transposed(object->pose.linear, sub(point, object->pose.offset));
  double hue = 2 * M_PI * kHueStep * index, third = 2 * M_PI / 3;
  Vec3 tint =
      add_scaled(vec3(0.6, 0.58, 0.6), vec3(cos(hue), cos(hue - third), cos(hue + third)), 0.34);
  double wave = sin(2 * M_PI * dot(own, vec3(0.7, 0.35, 0.62)) / kStripePeriod);
  return lerp(tint, vec3(1, 1, 1), kStripeDepth * clamp(0.5 + 2 * wave, 0, 1));
}

static Vec3 table_color(Vec3 point) {
  double across = point.y + 0.01 * sin(9 * point.x + 14 * point.y);
  return scale(kWood, 1 + kGrainDepth * sin(2 * M_PI * across / kGrainPeriod));
}

static Vec3 furniture_color(const Furniture* piece, Vec3 point) {
  double along = dot(piece->pose.linear.x, sub(point, piece->pose.offset));
  return scale(piece->color, 1 + kRibDepth * clamp(2 * cos(2 * M_PI * along / kRibPeriod), -1, 1));
}

static Vec3 surface_color(const ExampleTruth* truth, Hit hit, Vec3 point) {
  if (hit.object != HIT_BACKGROUND)
    return object_color(&truth->objects[hit.object], hit.object, point);
  return hit.furniture ? furniture_color(hit.furniture, point) : table_color(point);
}

uint8_t* render_color(Arena* arena, const ExampleTruth* truth, const Camera* camera,
                      const Hit* hits) {
  uint8_t* rgb = NEW(arena, uint8_t, 3 * camera->width * camera->height);
  Vec3 to_light = mat_apply(camera->pose.linear, kToLight);
  for (int v = 0, i = 0; v < camera->height; v++) {
    for (int u = 0; u < camera->width; u++, i++) {
      Hit hit = hits[i];
      Vec3 color = surface_color(truth, hit, camera_unproject(camera, u, v, hit.depth));
      double light = kAmbient + (1 - kAmbient) * greater(0, dot(hit.normal, to_light));
      for (int c = 0; c < 3; c++)
        rgb[3 * i + c] = (uint8_t)lround(255 * clamp(light * component(color, c), 0, 1));
    }
  }
  return rgb;
}
