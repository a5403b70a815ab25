#include "report/comparison.h"

#include <string.h>

#include "report/shading.h"

// A picture's longer side, in pixels, at most.
enum { LONGEST_SIDE = 800 };
// The figures take one pixel in this many.
enum { ERROR_STRIDE = 5 };
// The model's share in the overlay, and the observation's in the backdrop of the error.
static const float kModelShare = 0.65F, kBackdropShare = 0.25F;
static const uint8_t kOutline[3] = {255, 230, 0}, kSceneryOutline[3] = {0, 220, 255};
// The share of a label's colour in its pixels.
static const float kLabelShare = 0.6F;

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
  if (shrunk->factor == 1) return pixel;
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

static void blend(uint8_t* into, Color color, float share) {
  color_to_bytes((1 - share) * color_from_bytes(into) + share * color, into);
}

// The model in one state, from the view's camera.
typedef struct {
  Projection projection;
  DepthBuffer buffer;
  int object_count;
} Rendering;

static Rendering render_state(Arena* arena, const FittedScene* scene, const Affine* poses,
                              Camera camera) {
  const Projection projection = render_project(arena, (Posed){scene->shapes, poses, NULL}, camera);
  return (Rendering){projection, render_depth(arena, &projection, pixel_box_of(&camera)),
                     scene->object_count};
}

static int body_at(const Rendering* model, int pixel) {
  return viewed_body(&model->projection, model->buffer.ids[pixel]);
}

static int object_at(const Rendering* model, int pixel) {
  const int body = body_at(model, pixel);
  return body < model->object_count ? body : -1;
}

static Picture overlay(Arena* arena, const Rendering* model, Picture observed) {
  Picture picture = observed;
  picture.rgb = COPY(arena, uint8_t, observed.rgb, 3 * observed.width * observed.height);
  Shading* shading = shading_create(arena, &model->projection, NULL);
  for (int v = 0, i = 0; v < picture.height; v++) {
    for (int u = 0; u < picture.width; u++, i++) {
      const int body = body_at(model, i), object = object_at(model, i);
      const int left = u > 0 ? i - 1 : i, above = v > 0 ? i - picture.width : i;
      uint8_t* rgb = &picture.rgb[3 * i];
      if (body_at(model, left) != body || body_at(model, above) != body) {
        const bool is_scenery =
            object_at(model, left) == object && object_at(model, above) == object;
        memcpy(rgb, is_scenery ? kSceneryOutline : kOutline, 3);
      } else if (object >= 0) {
        blend(rgb, shade(shading, model->buffer.ids[i], (float)u, (float)v), kModelShare);
      }
    }
  }
  return picture;
}

static Picture error_picture(Arena* arena, const Shrunk* shrunk, const Rendering* model,
                             Picture observed) {
  int count = observed.width * observed.height;
  Picture picture = {observed.width, observed.height, NEW_UNSET(arena, uint8_t, 3 * count)};
  for (int i = 0; i < count; i++) {
    uint8_t* rgb = &picture.rgb[3 * i];
    int source = source_pixel(shrunk, i), label = shrunk->view->label[source];
    double seen = shrunk->view->depth[source];
    if (seen <= 0 || label == LABEL_IGNORED || (label < 0 && object_at(model, i) < 0)) {
      memset(rgb, (int)(60 + kBackdropShare * (float)observed.rgb[3 * i + 1]), 3);
      continue;
    }
    const double nearness = model->buffer.nearness[i];
    const double error = nearness > 0 ? clamp((1 / nearness - seen) / kErrorRange, -1, 1) : 1;
    memcpy(rgb, kErrorColors[1], 3);
    blend(rgb, color_from_bytes(kErrorColors[error < 0 ? 0 : 2]), (float)fabs(error));
  }
  return picture;
}

static Errors* depth_errors(Arena* arena, const Shrunk* shrunk, const Rendering* model) {
  Errors* errors = NEW(arena, Errors, model->object_count);
  for (int i = 0; i < shrunk->camera.width * shrunk->camera.height; i += ERROR_STRIDE) {
    int source = source_pixel(shrunk, i), object = object_at(model, i);
    double seen = shrunk->view->depth[source];
    if (object >= 0 && object == shrunk->view->label[source] && seen > 0)
      PUSH(arena, errors[object], fabs(1.0 / model->buffer.nearness[i] - seen));
  }
  return errors;
}

Comparison compare_view(Arena* arena, Arena* scratch, const FittedScene* scene, const View* view) {
  const Shrunk shrunk = shrink_view(view, scene->world_to_model);
  Arena* earlier = arena_child(scratch);
  const Rendering before = render_state(earlier, scene, scene->before, shrunk.camera);
  Errors* errors_before = depth_errors(arena, &shrunk, &before);
  arena_release(earlier);
  const Rendering after = render_state(scratch, scene, scene->after, shrunk.camera);
  const Picture observed = observed_picture(scratch, &shrunk);
  return (Comparison){observed, overlay(scratch, &after, observed),
                      error_picture(scratch, &shrunk, &after, observed), errors_before,
                      depth_errors(arena, &shrunk, &after)};
}

Picture label_picture(Arena* arena, const View* view) {
  const Shrunk shrunk = shrink_view(view, affine_identity());
  const Picture picture = observed_picture(arena, &shrunk);
  Color color = {0};
  for (int i = 0, last = -1; i < picture.width * picture.height; i++) {
    // The observation turns grey, so that its own colours are not taken for labels.
    uint8_t* rgb = &picture.rgb[3 * i];
    memset(rgb, (rgb[0] + rgb[1] + rgb[2]) / 3, 3);
    const int label = view->label[source_pixel(&shrunk, i)];
    if (label < 0) continue;
    if (label != last) color = color_from_vec(distinct_color(label));
    last = label;
    blend(rgb, color, kLabelShare);
  }
  return picture;
}
