#include "mjcf_export/pixel_samples.h"

#include "geometry/rays.h"

// A slanted pixel covers a row of texels, and is cast as this many rays at most.
enum { MOST_RAYS = 8 };

// A pixel shows something else if its depth puts it farther from the surface than both this share
// of the body's diagonal, for the error of the fit, and this many pixel footprints, for that of the
// sensor.
static const double kToleranceShare = 0.1, kTolerancePixels = 10;
// A ray that grazes the surface more closely than this lands nowhere in particular.
static const double kLeastCosine = 0.08;

typedef struct {
  Arena* arena;
  const TexturedBody* textured;
  const Atlas* atlas;
  const RayTarget* target;
  const int* facets;  // per triangle
  double diagonal;    // of the body
  const View* view;
  Camera camera;  // the view's, in the body's frame
  PixelSamples samples;
} Caster;

typedef struct {
  int facet;
  Vec3 point, normal;
  double depth, cosine;
} Hit;

static bool cast(const Caster* caster, double u, double v, Hit* hit) {
  Vec3 eye = caster->camera.pose.offset;
  Vec3 ray = sub(camera_unproject(&caster->camera, u, v, 1), eye);
  int triangle = ray_first_hit(caster->target, eye, ray, 0);
  if (triangle < 0) return false;
  Facet facet = caster->textured->surface->facets[caster->facets[triangle]];
  Plane plane = caster->textured->hulls[facet.hull].planes[facet.face];
  double approach = -dot(plane.normal, ray), cosine = approach / norm(ray);
  if (cosine < kLeastCosine) return false;
  double depth = height_above(plane, eye) / approach;
  *hit = (Hit){caster->facets[triangle], add_scaled(eye, ray, depth), plane.normal, depth, cosine};
  return true;
}

// Between the body's own pixels, one of which is within half a pixel.
static Color image_color(const View* view, int label, double u, double v) {
  int width = view->camera.width, height = view->camera.height;
  u = clamp(u, 0, width - 1);
  v = clamp(v, 0, height - 1);
  int x = (int)u, y = (int)v;
  Color sum = {0};
  float total = 0;
  for (int k = 0; k < 4; k++) {
    size_t pixel = (size_t)imin(y + k / 2, height - 1) * width + imin(x + k % 2, width - 1);
    if (view->label[pixel] != label) continue;
    float weight = (float)((k % 2 ? u - x : x + 1 - u) * (k / 2 ? v - y : y + 1 - v));
    sum += weight * color_from_bytes(view->color + 3 * pixel);
    total += weight;
  }
  return sum / total;
}

static void add_sample(Caster* caster, const Hit* hit, double u, double v, double weight) {
  PixelSample sample = {.color = image_color(caster->view, caster->textured->label, u, v),
                        .weight = (float)weight};
  const Atlas* atlas = caster->atlas;
  if (atlas_tap(atlas, atlas->facet_charts[hit->facet], hit->point, &sample.tap))
    PUSH(caster->arena, caster->samples, sample);
}

static void cast_pixel(Caster* caster, int x, int y) {
  const Camera* camera = &caster->camera;
  Hit hit;
  if (!cast(caster, x, y, &hit)) return;
  const double tolerance =
      greater(kToleranceShare * caster->diagonal, kTolerancePixels * hit.depth / camera->fx);
  double measured = caster->view->depth ? caster->view->depth[y * camera->width + x] : 0;
  if (measured > 0 && fabs(measured - hit.depth) * hit.cosine > tolerance) return;

  double length = hit.depth / (camera->fx * hit.cosine * caster->atlas->texel_size);
  int rays = (int)lround(clamp(length, 1, MOST_RAYS));
  if (rays == 1) {
    add_sample(caster, &hit, x, y, 1);
    return;
  }
  // In the image, a surface is foreshortened along its normal.
  Vec3 tip = camera_project(camera, add_scaled(hit.point, hit.normal, caster->atlas->texel_size));
  Vec3 along = normalize(vec3(tip.x - x, tip.y - y, 0));
  for (int i = 0; i < rays; i++) {
    Vec3 at = add_scaled(vec3(x, y, 0), along, (i + 0.5) / rays - 0.5);
    Hit part;
    // A ray that passes an edge meets something that the pixel's colour is not of.
    if (cast(caster, at.x, at.y, &part) && fabs(part.depth - hit.depth) < tolerance)
      add_sample(caster, &part, at.x, at.y, 1.0 / rays);
  }
}

PixelSamples pixel_samples_collect(Arena* arena, const TexturedBody* textured, const Atlas* atlas) {
  Arena* scratch = arena_child(arena);
  int* facets = NEW(scratch, int, textured->mesh->triangle_count);
  for (int f = 0, triangle = 0; f < textured->surface->facet_count; f++)
    for (int k = 2; k < textured->surface->facets[f].count; k++) facets[triangle++] = f;
  Caster caster = {
      .arena = arena,
      .textured = textured,
      .atlas = atlas,
      .target = ray_target_create(scratch, textured->mesh),
      .facets = facets,
      .diagonal = box_diagonal(box_around(textured->mesh->vertices, textured->mesh->vertex_count))};
  for (int v = 0; v < textured->observation->view_count; v++) {
    const View* view = caster.view = &textured->observation->views[v];
    caster.camera = view->camera;
    caster.camera.pose = compose(textured->world_to_body, view->camera.pose);
    int width = view->camera.width, size = view->color ? width * view->camera.height : 0;
    for (int i = 0; i < size; i++) {
      if (view->label[i] == textured->label) cast_pixel(&caster, i % width, i / width);
    }
  }
  arena_release(scratch);
  return caster.samples;
}

double pixel_footprint(const TexturedBody* textured, Vec3 point) {
  point = transform(affine_inverse(textured->world_to_body), point);
  double least = INFINITY;
  for (int v = 0; v < textured->observation->view_count; v++) {
    const View* view = &textured->observation->views[v];
    int size = view->color ? view->camera.width * view->camera.height : 0, first = 0;
    while (first < size && view->label[first] != textured->label) first++;
    double depth = fabs(camera_project(&view->camera, point).z);
    if (first < size) least = lesser(least, depth / greater(view->camera.fx, view->camera.fy));
  }
  return least;
}
