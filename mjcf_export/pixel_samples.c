#include "mjcf_export/pixel_samples.h"

// A slanted pixel covers a row of texels, and is cast as this many rays at most.
enum { MOST_RAYS = 8 };
// They land about this many texels apart. Each touches two, so none is left out.
static const double kRaySpacing = 1.3;

// A pixel shows something else if its depth puts it farther from the surface than both this share
// of the body's diagonal, for the error of the fit, and this many pixel footprints, for that of the
// sensor.
static const double kToleranceShare = 0.1, kTolerancePixels = 10;
// A ray that grazes the surface more closely than this lands nowhere in particular.
static const double kLeastCosine = 0.08;

// A facet in the camera's frame, where a pixel's ray ends at depth 1.
typedef struct {
  Plane plane;
  Mat3 to_atlas;  // of a ray that ends on the facet; the eye's own place is added
  Vec3 eye;
  int chart;
} SeenFacet;

typedef struct {
  Arena* arena;
  const Atlas* atlas;
  double diagonal;  // of the body
  const Patch* patch;
  double per_fx, per_fy;
  PixelSamples samples;
} Caster;

// Draws the facets that face the camera, each with its index, and describes them in `seen`.
static DepthBuffer draw_facets(Arena* arena, const TexturedBody* textured, const Atlas* atlas,
                               const Patch* patch, SeenFacet* seen) {
  const Camera* camera = &patch->view->camera;
  const Affine to_body = compose(textured->world_to_body, camera->pose),
               to_camera = affine_inverse(to_body);
  const DepthBuffer buffer = depth_buffer_create(arena, patch->box, true);
  for (int f = 0; f < textured->surface->facet_count; f++) {
    const Facet facet = textured->surface->facets[f];
    const Plane plane = textured->hulls[facet.hull].planes[facet.face];
    if (height_above(plane, to_body.offset) <= 0) continue;
    const int chart = atlas->facet_charts[f];
    const Affine to_atlas = compose(atlas->charts[chart].to_atlas, to_body);
    seen[f] =
        (SeenFacet){plane_transform(to_camera, plane), to_atlas.linear, to_atlas.offset, chart};
    Mat3 corners = {.x = transform(to_camera, facet.corners[0]),
                    .z = transform(to_camera, facet.corners[1])};
    for (int k = 2; k < facet.count; k++) {
      corners = (Mat3){corners.x, corners.z, transform(to_camera, facet.corners[k])};
      ImageTriangle triangle;
      if (image_triangle_find(camera, corners, &triangle)) depth_buffer_draw(&buffer, &triangle, f);
    }
  }
  return buffer;
}

static Color pixel_color(const View* view, int x, int y) {
  return color_from_bytes(view->color + 3 * ((size_t)y * (size_t)view->camera.width + (size_t)x));
}

// Between the patch's pixels, at an offset of at most half a pixel from one of them.
static Color color_beside(const Patch* patch, int x, int y, float right, float down) {
  Color sum = {0};
  for (int k = 0; k < 4; k++) {
    const int u = x + k % 2 * (right < 0 ? -1 : 1), v = y + k / 2 * (down < 0 ? -1 : 1);
    if (k > 0 && !patch_has(patch, u, v)) continue;
    const float weight =
        (k % 2 ? fabsf(right) : 1 - fabsf(right)) * (k / 2 ? fabsf(down) : 1 - fabsf(down));
    sum += weight * (pixel_color(patch->view, u, v) + kUnitWeight);
  }
  return without_weight(sum / sum[WEIGHT]);
}

static void add_sample(Caster* caster, const SeenFacet* facet, Vec3 point, Color weighted) {
  const Vec3 at = add(facet->eye, mat_apply(facet->to_atlas, point));
  PixelSample sample = {.weighted = weighted};
  if (!atlas_tap_at(caster->atlas, facet->chart, at.x, at.y, &sample.tap)) return;
  PixelSamples* samples = &caster->samples;
  if (samples->count == samples->capacity)
    samples->items = arena_grow(caster->arena, samples->items, samples->count, &samples->capacity,
                                sizeof sample);
  samples->items[samples->count++] = sample;
}

static void cast_pixel(Caster* caster, const SeenFacet* facet, int x, int y) {
  const View* view = caster->patch->view;
  const Camera* camera = &view->camera;
  const Vec3 ray = {(x - camera->cx) * caster->per_fx, (y - camera->cy) * caster->per_fy, 1},
             normal = facet->plane.normal;
  const double height = height_above(facet->plane, vec3(0, 0, 0));
  const double approach = -dot(normal, ray), cosine = approach / norm(ray);
  if (cosine < kLeastCosine) return;
  const double depth = height / approach, width = depth * caster->per_fx;
  const double tolerance = greater(kToleranceShare * caster->diagonal, kTolerancePixels * width);
  const double measured = view->depth ? view->depth[y * camera->width + x] : 0;
  if (measured > 0 && fabs(measured - depth) * cosine > tolerance) return;

  const int rays =
      (int)(clamp(width / (cosine * kRaySpacing * caster->atlas->texel_size), 1, MOST_RAYS) + 0.5);
  if (rays == 1) {
    add_sample(caster, facet, scale(ray, depth), pixel_color(view, x, y) + kUnitWeight);
    return;
  }
  // In the image, a surface is foreshortened along its normal. The rays all land in the plane of
  // this facet, and those that leave its chart are lost.
  const Vec3 along = normalize(vec3(camera->fx * (normal.x - ray.x * normal.z),
                                    camera->fy * (normal.y - ray.y * normal.z), 0));
  const double share = 1.0 / rays;
  for (int i = 0; i < rays; i++) {
    const Vec3 offset = scale(along, (i + 0.5) * share - 0.5);
    const Vec3 part = {ray.x + offset.x * caster->per_fx, ray.y + offset.y * caster->per_fy, 1};
    const Color color = color_beside(caster->patch, x, y, (float)offset.x, (float)offset.y);
    add_sample(caster, facet, scale(part, -height / dot(normal, part)),
               color + (float)share * kUnitWeight);
  }
}

PixelSamples pixel_samples_collect(Arena* arena, const TexturedBody* textured, const Atlas* atlas) {
  const Patch* end = textured->patches + textured->patch_count;
  int room = 0;  // enough, unless most pixels are slanted
  for (const Patch* patch = textured->patches; patch < end; patch++) room += 2 * patch->count;
  Caster caster = {arena, atlas, box_diagonal(atlas->box),
                   .samples = {NEW_UNSET(arena, PixelSample, room), 0, room}};
  Arena* scratch = arena_child(arena);
  for (const Patch* patch = textured->patches; patch < end; patch++) {
    if (patch->count == 0) continue;
    SeenFacet* facets = NEW_UNSET(scratch, SeenFacet, textured->surface->facet_count);
    const DepthBuffer buffer = draw_facets(scratch, textured, atlas, patch, facets);
    caster.patch = patch;
    caster.per_fx = 1 / patch->view->camera.fx;
    caster.per_fy = 1 / patch->view->camera.fy;
    for (int y = patch->box.top, i = 0; y < patch->box.bottom; y++) {
      for (int x = patch->box.left; x < patch->box.right; x++, i++)
        if (patch->is_own[i] && buffer.ids[i] >= 0)
          cast_pixel(&caster, &facets[buffer.ids[i]], x, y);
    }
    arena_release(scratch);
  }
  return caster.samples;
}

double pixel_footprint(const TexturedBody* textured, Vec3 point) {
  point = transform(affine_inverse(textured->world_to_body), point);
  double least = INFINITY;
  for (int v = 0; v < textured->patch_count; v++) {
    const Camera* camera = &textured->patches[v].view->camera;
    if (textured->patches[v].count > 0)
      least =
          lesser(least, fabs(camera_project(camera, point).z) / greater(camera->fx, camera->fy));
  }
  return least;
}
