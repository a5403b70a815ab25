#include "mjcf_export/visual.h"

#include "core/parallel.h"
#include "geometry/polygon.h"
#include "geometry/union.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/scenery_views.h"
#include "mjcf_export/texture.h"
#include "mjcf_export/trim_mask.h"

// For objects that nothing shows in colour: hues that are easy to tell apart.
static const Vec3 kPalette[] = {{0.30, 0.47, 0.66}, {0.95, 0.56, 0.17}, {0.35, 0.63, 0.31},
                                {0.88, 0.34, 0.35}, {0.69, 0.48, 0.63}, {0.93, 0.79, 0.28},
                                {0.46, 0.72, 0.70}, {0.61, 0.46, 0.37}};
static const Vec3 kSceneryColor = {0.75, 0.72, 0.68};
// Scenery fills most of a picture, so the views are shrunk for it: to this many pixels in all for
// its textures, which halves a view of 640×480, and to far fewer if it only needs mean colours.
static const double kTexturePixels = 80e3, kColorPixels = 20e3;
// A piece with fewer of those pixels shows no pattern, and gets no texture.
static const double kLeastSceneryPixels = 16;
// For the colour of a piece that is not seen, one in this many of them will do. Those within this
// share of the piece's diagonal count about alike.
enum { AROUND_STRIDE = 7 };
static const double kNearShare = 0.02;
// A piece of a surface under this share of the whole cannot be seen, and has no sure normal.
static const double kLeastVisibleShare = 3e-10;
// An earlier texture is sampled once for this many of its pixels, about half of which are unused.
enum { PIXELS_PER_SAMPLE = 4, MOST_EARLIER_SAMPLES = 30000 };
// The light is this many diagonals of the scene's bounding box above the middle of that.
static const double kLightHeight = 2;

// Sums over the pixels that show a body, each with a weight.
typedef struct {
  Vec3 color;  // from 0 to 1
  Vec3 point;  // in the user's world
  double weight;
} PixelSum;

static PixelSum pixel_at(const View* view, int pixel) {
  const uint8_t* rgb = view->color + 3 * (size_t)pixel;
  const int row = pixel / view->camera.width, column = pixel % view->camera.width;
  return (PixelSum){
      scale(vec3(rgb[0], rgb[1], rgb[2]), 1.0 / 255),
      camera_unproject(&view->camera, column, row, view->depth ? view->depth[pixel] : 0), 1};
}

static void add_pixel(PixelSum* sum, PixelSum pixel, double weight) {
  *sum = (PixelSum){add_scaled(sum->color, pixel.color, weight),
                    add_scaled(sum->point, pixel.point, weight), sum->weight + weight};
}

static Vec3 mean_color_or(PixelSum sum, Vec3 otherwise) {
  return sum.weight > 0 ? scale(sum.color, 1 / sum.weight) : otherwise;
}

// `sums` is per label.
static void sum_pixels(const Observation* observation, PixelSum* sums) {
  for (int v = 0; v < observation->view_count; v++) {
    const View* view = &observation->views[v];
    int size = view->color ? view->camera.width * view->camera.height : 0;
    for (int i = 0; i < size; i++)
      if (view->label[i] >= 0) add_pixel(&sums[view->label[i]], pixel_at(view, i), 1);
  }
}

// A piece that no view shows, such as a bin's near wall, takes after the scenery nearest to it.
static Vec3 color_around(const Observation* scenery, const Estimate* estimate, int index) {
  const EstimatedBody* body = &estimate->bodies[index];
  const Affine to_body = compose(affine_inverse(body->pose), estimate->world_to_model);
  Box box = box_empty();
  for (int h = 0; h < body->hull_count; h++) box = box_join(box, body->hulls[h].box);
  const double near2 = square(kNearShare * box_diagonal(box));
  PixelSum sum = {0};
  for (int v = 0; v < scenery->view_count; v++) {
    const View* view = &scenery->views[v];
    for (int i = 0; i < view->camera.width * view->camera.height; i += AROUND_STRIDE) {
      if (view->label[i] < 0) continue;
      const PixelSum pixel = pixel_at(view, i);
      add_pixel(&sum, pixel,
                1 / square(near2 + box_distance2(box, transform(to_body, pixel.point))));
    }
  }
  return mean_color_or(sum, kSceneryColor);
}

static Union outer_surface(Arena* arena, const EstimatedBody* body) {
  Union surface = union_build(arena, body->hulls, body->hull_count);
  const double least = kLeastVisibleShare * surface_area(&surface);
  int kept = 0;
  for (int i = 0; i < surface.facet_count; i++) {
    Facet facet = surface.facets[i];
    if (polygon_area(facet.corners, facet.count) >= least) surface.facets[kept++] = facet;
  }
  surface.facet_count = kept;
  return surface;
}

typedef struct {
  const Observation *objects, *scenery;  // each with the views that show those bodies
  const Estimate* estimate;
  const PixelSum* sums;  // per body
  Arena** arenas;        // per body
  Model* model;
  bool textured;
  const EarlierLook* earlier;
} Job;

static TexturedBody textured_body(const Job* job, int index, const Union* surface,
                                  const Mesh* mesh) {
  const EstimatedBody* body = &job->estimate->bodies[index];
  return (TexturedBody){
      .observation = is_scenery(job->estimate, index) ? job->scenery : job->objects,
      .label = index,
      .world_to_body = compose(affine_inverse(body->pose), job->estimate->world_to_model),
      .hulls = body->hulls,
      .surface = surface,
      .mesh = mesh};
}

static void dress_object(const Job* job, int index, Arena* scratch) {
  Visual* visual = &job->model->bodies[index].visual;
  const EstimatedBody* body = &job->estimate->bodies[index];
  const Vec3 hue = kPalette[(size_t)index % (sizeof kPalette / sizeof *kPalette)];
  const EarlierLook was = job->earlier ? job->earlier[index] : (EarlierLook){0};
  const Texture texture = was.visual ? was.visual->texture : (Texture){0};
  if (was.visual && was.still_holds && job->textured == (texture.rgb != NULL)) {
    *visual = *was.visual;
    return;
  }
  visual->color = mean_color_or(job->sums[index], was.visual ? was.visual->color : hue);
  Union surface = outer_surface(scratch, body);
  visual->surface.mesh = union_mesh(job->arenas[index], &surface);
  if (!job->textured) return;
  const TexturedBody textured = textured_body(job, index, &surface, &visual->surface.mesh);
  ColorSamples prior = job->objects->objects[index].colors;
  Affine prior_map = body->prior_map;
  if (texture.rgb && !prior.count) {
    prior = visual_colors(
        scratch, was.visual,
        imin(MOST_EARLIER_SAMPLES, 1 + texture.width * texture.height / PIXELS_PER_SAMPLE));
    prior_map = was.map;
  }
  texture_paint(job->arenas[index], scratch, &textured, &prior, prior_map, visual);
}

// Moves the facets that face some camera to the start of the surface, and returns that part of it.
static Union sort_front_first(const Job* job, int index, Union* surface) {
  const EstimatedBody* body = &job->estimate->bodies[index];
  Union front = {.facets = surface->facets};
  for (int f = 0; f < surface->facet_count; f++) {
    const Facet facet = surface->facets[f];
    const Plane plane = plane_transform(body->pose, body->hulls[facet.hull].planes[facet.face]);
    bool is_front = false;
    for (int c = 0; c < job->model->camera_count; c++)
      is_front |= height_above(plane, job->model->cameras[c].pose.offset) > 0;
    if (!is_front) continue;
    surface->facets[f] = surface->facets[front.facet_count];
    surface->facets[front.facet_count++] = facet;
  }
  return front;
}

// Half of a slab faces away from the cameras, and takes no texels.
static void dress_scenery(const Job* job, int index, Arena* scratch) {
  Visual* visual = &job->model->bodies[index].visual;
  const PixelSum sum = job->sums[index];
  visual->color = sum.weight > 0 ? scale(sum.color, 1 / sum.weight)
                                 : color_around(job->scenery, job->estimate, index);
  if (!job->textured || sum.weight < kLeastSceneryPixels) return;
  Union surface = outer_surface(scratch, &job->estimate->bodies[index]);
  const Union front = sort_front_first(job, index, &surface);
  if (front.facet_count == 0) return;
  visual->surface.mesh = union_mesh(job->arenas[index], &surface);
  const Mesh front_mesh = union_mesh(scratch, &front);
  const TexturedBody textured = textured_body(job, index, &front, &front_mesh);
  const Vec3 seen_at = transform(textured.world_to_body, scale(sum.point, 1 / sum.weight));
  texture_paint_scenery(job->arenas[index], scratch, &textured, sum.weight, seen_at, visual);
}

// The scenery comes first, since the support takes longest.
static void dress_body(void* context, int task, Arena* scratch) {
  const Job* job = context;
  const int index = (task + job->estimate->object_count) % job->estimate->body_count;
  (is_scenery(job->estimate, index) ? dress_scenery : dress_object)(job, index, scratch);
}

typedef struct {
  const View* views;
  View* trimmed;
} Trimming;

static void trim_view(void* context, int index, Arena* scratch) {
  const Trimming* job = context;
  if (job->views[index].color) trim_mask(scratch, &job->views[index], job->trimmed[index].label);
}

static const Observation* with_trimmed_masks(Arena* arena, const Observation* observation,
                                             int threads) {
  Observation* copy = COPY(arena, Observation, observation, 1);
  copy->views = COPY(arena, View, observation->views, observation->view_count);
  for (int v = 0; v < copy->view_count; v++) {
    View* view = &copy->views[v];
    if (view->color) view->label = NEW(arena, int16_t, view->camera.width * view->camera.height);
  }
  parallel_for(threads, copy->view_count, trim_view, &(Trimming){observation->views, copy->views});
  return copy;
}

static Vec3 place_light(const Estimate* estimate) {
  Box box = box_empty();
  for (int b = 0; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    for (const Hull* hull = body->hulls; hull < body->hulls + body->hull_count; hull++)
      box = box_join(box, box_around_posed(hull->vertices, hull->vertex_count, body->pose));
  }
  return add(box_center(box), vec3(0, 0, kLightHeight * box_diagonal(box)));
}

Model model_with_visuals(Arena* arena, const Model* model, const Observation* observation,
                         const Estimate* estimate, VisualOptions options) {
  const bool textured = options.textured;
  const int threads = options.threads;
  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  result.light = place_light(estimate);
  result.camera_count = observation->view_count;
  result.cameras = NEW(arena, Camera, result.camera_count);
  for (int v = 0; v < result.camera_count; v++) {
    result.cameras[v] = observation->views[v].camera;
    result.cameras[v].pose = compose(estimate->world_to_model, result.cameras[v].pose);
  }

  const Observation* scenery = scenery_views(arena, observation, estimate,
                                             textured ? kTexturePixels : kColorPixels, threads);
  PixelSum* sums = NEW(arena, PixelSum, model->body_count);
  sum_pixels(observation, sums);
  sum_pixels(scenery, sums);
  Job job = {.objects = textured ? with_trimmed_masks(arena, observation, threads) : observation,
             .scenery = scenery,
             .estimate = estimate,
             .sums = sums,
             .arenas = NEW(arena, Arena*, model->body_count),
             .model = &result,
             .textured = textured,
             .earlier = options.earlier};
  for (int b = 0; b < model->body_count; b++) job.arenas[b] = arena_child(arena);
  parallel_for(threads, model->body_count, dress_body, &job);
  return result;
}
