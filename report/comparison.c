#include "report/comparison.h"

#include <string.h>

// A picture's longer side, in pixels, at most.
enum { LONGEST_SIDE = 800 };
// The figures take one pixel in this many.
enum { ERROR_STRIDE = 5 };
// The model's share in the overlay, and the observation's in the backdrop of the error.
static const double kModelShare = 0.65, kBackdropShare = 0.25;
static const uint8_t kOutline[3] = {255, 230, 0}, kSceneryOutline[3] = {0, 220, 255};
// The share of a label's colour in its pixels.
static const double kLabelShare = 0.6;

// A view, and the camera that sees every `factor`th of its pixels.
typedef struct {
  const View* view;
  Camera camera;
  int factor;
} Shrunk;

static Shrunk shrink_view(const View* view, Affine world_to_model) {
  Camera camera = view->camera;
  int factor = (imax(camera.width, camera.height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
  factor = imin(factor, imin(camera.width, camera.height));
  int middle = factor / 2;
  return (Shrunk){view,
                  {camera.width / factor, camera.height / factor, camera.fx / factor,
                   camera.fy / factor, (camera.cx - middle) / factor, (camera.cy - middle) / factor,
                   compose(world_to_model, camera.pose)},
                  factor};
}

static int source_pixel(const Shrunk* shrunk, int pixel) {
  int u = pixel % shrunk->camera.width * shrunk->factor + shrunk->factor / 2;
  int v = pixel / shrunk->camera.width * shrunk->factor + shrunk->factor / 2;
  return v * shrunk->view->camera.width + u;
}

// Near is light. The greys span the depths of the objects, with as much again behind them.
static Picture depth_picture(Arena* arena, const Shrunk* shrunk) {
  const View* view = shrunk->view;
  int count = shrunk->camera.width * shrunk->camera.height;
  double near = INFINITY, far = 0;
  for (int i = 0; i < count; i++) {
    int source = source_pixel(shrunk, i);
    if (view->label[source] < 0 || view->depth[source] <= 0) continue;
    near = lesser(near, view->depth[source]);
    far = greater(far, view->depth[source]);
  }
  Picture picture = {shrunk->camera.width, shrunk->camera.height, NEW(arena, uint8_t, 3 * count)};
  for (int i = 0; i < count; i++) {
    double depth = view->depth[source_pixel(shrunk, i)];
    double away = clamp((depth - near) / (2 * (far - near)), 0, 1);
    if (depth > 0) memset(&picture.rgb[3 * i], (int)(240 - 200 * away), 3);
  }
  return picture;
}

static Picture observed_picture(Arena* arena, const Shrunk* shrunk) {
  const View* view = shrunk->view;
  Picture color = {view->camera.width, view->camera.height, view->color};
  return view->color ? picture_shrink(arena, color, shrunk->factor) : depth_picture(arena, shrunk);
}

static int piece_at(const FittedScene* scene, const Raster* raster, int pixel) {
  int geom = raster_geom(raster, scene->shapes, pixel);
  return geom < 0 ? -1 : scene->pieces[geom];
}

static int object_at(const FittedScene* scene, const Raster* raster, int pixel) {
  int body = raster_body(raster, scene->shapes, pixel);
  return body < 0 ? -1 : scene->objects[body];
}

static void blend(uint8_t* into, const uint8_t* color, double share) {
  for (int k = 0; k < 3; k++) into[k] = (uint8_t)(into[k] + share * (color[k] - into[k]));
}

static Picture overlay(Arena* arena, const FittedScene* scene, const Raster* raster,
                       Picture observed) {
  Picture picture = render_shaded(arena, (Posed){scene->shapes, scene->after}, raster, NULL);
  for (int v = 0, i = 0; v < picture.height; v++) {
    for (int u = 0; u < picture.width; u++, i++) {
      int object = object_at(scene, raster, i), piece = piece_at(scene, raster, i);
      int left = u > 0 ? i - 1 : i, above = v > 0 ? i - picture.width : i;
      blend(&picture.rgb[3 * i], &observed.rgb[3 * i], object < 0 ? 1 : 1 - kModelShare);
      if (object_at(scene, raster, left) != object || object_at(scene, raster, above) != object) {
        memcpy(&picture.rgb[3 * i], kOutline, 3);
      } else if (piece_at(scene, raster, left) != piece ||
                 piece_at(scene, raster, above) != piece) {
        memcpy(&picture.rgb[3 * i], kSceneryOutline, 3);
      }
    }
  }
  return picture;
}

static Picture error_picture(Arena* arena, const FittedScene* scene, const Shrunk* shrunk,
                             const Raster* raster, Picture observed) {
  int count = observed.width * observed.height;
  Picture picture = {observed.width, observed.height, NEW(arena, uint8_t, 3 * count)};
  for (int i = 0; i < count; i++) {
    uint8_t* rgb = &picture.rgb[3 * i];
    int source = source_pixel(shrunk, i), label = shrunk->view->label[source];
    double seen = shrunk->view->depth[source];
    if (seen <= 0 || label == LABEL_IGNORED || (label < 0 && object_at(scene, raster, i) < 0)) {
      memset(rgb, (int)(60 + kBackdropShare * observed.rgb[3 * i + 1]), 3);
      continue;
    }
    double error = clamp((raster->depth[i] - seen) / kErrorRange, -1, 1);
    memcpy(rgb, kErrorColors[1], 3);
    blend(rgb, kErrorColors[error < 0 ? 0 : 2], fabs(error));
  }
  return picture;
}

static Errors* depth_errors(Arena* arena, const FittedScene* scene, const Shrunk* shrunk,
                            const Raster* raster) {
  Errors* errors = NEW(arena, Errors, scene->object_count);
  for (int i = 0; i < shrunk->camera.width * shrunk->camera.height; i += ERROR_STRIDE) {
    int source = source_pixel(shrunk, i), object = object_at(scene, raster, i);
    double seen = shrunk->view->depth[source];
    if (object >= 0 && object == shrunk->view->label[source] && seen > 0)
      PUSH(arena, errors[object], fabs(raster->depth[i] - seen));
  }
  return errors;
}

Comparison compare_view(Arena* arena, Arena* scratch, const FittedScene* scene, const View* view) {
  Shrunk shrunk = shrink_view(view, scene->world_to_model);
  Raster before = render_raster(scratch, (Posed){scene->shapes, scene->before}, shrunk.camera);
  Raster after = render_raster(scratch, (Posed){scene->shapes, scene->after}, shrunk.camera);
  Picture observed = observed_picture(scratch, &shrunk);
  return (Comparison){observed, overlay(scratch, scene, &after, observed),
                      error_picture(scratch, scene, &shrunk, &after, observed),
                      depth_errors(arena, scene, &shrunk, &before),
                      depth_errors(arena, scene, &shrunk, &after)};
}

Picture label_picture(Arena* arena, const View* view) {
  const Shrunk shrunk = shrink_view(view, affine_identity());
  const Picture picture = observed_picture(arena, &shrunk);
  for (int i = 0; i < picture.width * picture.height; i++) {
    // The observation turns grey, so that its own colours are not taken for labels.
    uint8_t* rgb = &picture.rgb[3 * i];
    memset(rgb, (rgb[0] + rgb[1] + rgb[2]) / 3, 3);
    const int label = view->label[source_pixel(&shrunk, i)];
    if (label < 0) continue;
    const Vec3 color = scale(distinct_color(label), 255);
    blend(rgb, (uint8_t[]){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z}, kLabelShare);
  }
  return picture;
}
