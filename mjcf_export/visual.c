#include "mjcf_export/visual.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/polygon.h"
#include "geometry/union.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/scenery_views.h"
#include "mjcf_export/texture.h"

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

// The views with colour that show some bodies, and where.
typedef struct {
  const Observation* observation;
  const PixelBox** boxes;  // per view and body; NULL for a view without colour
} Shown;

static Shown find_labels(Arena* arena, const Observation* observation, int body_count) {
  const Shown shown = {observation, NEW(arena, const PixelBox*, observation->view_count)};
  for (int v = 0; v < observation->view_count; v++)
    if (observation->views[v].color)
      shown.boxes[v] = label_boxes(arena, &observation->views[v], body_count);
  return shown;
}

typedef LIST(Patch) Patches;

static Patches patches_of(Arena* arena, Shown shown, int body) {
  Patches patches = {0};
  for (int v = 0; v < shown.observation->view_count; v++) {
    if (shown.boxes[v])
      PUSH(arena, patches,
           patch_of_label(arena, &shown.observation->views[v], body, shown.boxes[v][body]));
  }
  return patches;
}

static void add_patch(const Patch* patch, PixelSum* sum) {
  const View* view = patch->view;
  Vec3 levels = {0}, moments = {0};  // the second sums (x, y, 1) times the depth
  for (int y = patch->box.top, i = 0; y < patch->box.bottom; y++) {
    for (int x = patch->box.left; x < patch->box.right; x++, i++) {
      if (!patch->is_own[i]) continue;
      const size_t pixel = (size_t)y * (size_t)view->camera.width + (size_t)x;
      const uint8_t* rgb = view->color + 3 * pixel;
      levels = add(levels, vec3(rgb[0], rgb[1], rgb[2]));
      if (view->depth) moments = add_scaled(moments, vec3(x, y, 1), view->depth[pixel]);
    }
  }
  if (patch->count == 0) return;
  const Vec3 middle = moments.z > 0 ? scale(moments, 1 / moments.z) : moments;
  const PixelSum mean = {
      scale(levels, 1.0 / 255 / patch->count),
      camera_unproject(&view->camera, middle.x, middle.y, moments.z / patch->count), 1};
  add_pixel(sum, mean, patch->count);
}

static PixelSum sum_pixels(Patches patches) {
  PixelSum sum = {0};
  for (int v = 0; v < patches.count; v++) add_patch(&patches.items[v], &sum);
  return sum;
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
  const Observation* observation;
  Shown objects;
  const Estimate* estimate;
  int* order;  // of the objects
  Shown scenery;
  Arena** arenas;  // per body
  Arena* scenery_arena;
  Model* model;
  VisualOptions options;
} Job;

static TexturedBody textured_body(const Job* job, int index, Patches patches, const Union* surface,
                                  const Mesh* mesh) {
  const EstimatedBody* body = &job->estimate->bodies[index];
  return (TexturedBody){
      .patches = patches.items,
      .patch_count = patches.count,
      .world_to_body = compose(affine_inverse(body->pose), job->estimate->world_to_model),
      .hulls = body->hulls,
      .surface = surface,
      .mesh = mesh};
}

static void dress_object(const Job* job, int index, Arena* scratch) {
  Visual* visual = &job->model->bodies[index].visual;
  const EstimatedBody* body = &job->estimate->bodies[index];
  const Vec3 hue = kPalette[(size_t)index % (sizeof kPalette / sizeof *kPalette)];
  const EarlierLook was = job->options.earlier ? job->options.earlier[index] : (EarlierLook){0};
  const Texture texture = was.visual ? was.visual->texture : (Texture){0};
  if (was.visual && was.still_holds && job->options.textured == (texture.rgb != NULL)) {
    *visual = *was.visual;
    return;
  }
  const Patches patches = patches_of(scratch, job->objects, index);
  visual->color = mean_color_or(sum_pixels(patches), was.visual ? was.visual->color : hue);
  Union surface = outer_surface(scratch, body);
  visual->surface.mesh = union_mesh(job->arenas[index], &surface);
  if (!job->options.textured) return;
  for (int v = 0; v < patches.count; v++) patch_trim(scratch, &patches.items[v]);
  const TexturedBody textured = textured_body(job, index, patches, &surface, &visual->surface.mesh);
  ColorSamples prior = job->observation->objects[index].colors;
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
static void dress_piece(void* context, int piece, Arena* scratch) {
  const Job* job = context;
  const int index = job->estimate->object_count + piece;
  const Patches patches = patches_of(scratch, job->scenery, index);
  Visual* visual = &job->model->bodies[index].visual;
  const PixelSum sum = sum_pixels(patches);
  visual->color = sum.weight > 0 ? scale(sum.color, 1 / sum.weight)
                                 : color_around(job->scenery.observation, job->estimate, index);
  if (!job->options.textured || sum.weight < kLeastSceneryPixels) return;
  Union surface = outer_surface(scratch, &job->estimate->bodies[index]);
  const Union front = sort_front_first(job, index, &surface);
  if (front.facet_count == 0) return;
  visual->surface.mesh = union_mesh(job->arenas[index], &surface);
  const Mesh front_mesh = union_mesh(scratch, &front);
  const TexturedBody textured = textured_body(job, index, patches, &front, &front_mesh);
  const Vec3 seen_at = transform(textured.world_to_body, scale(sum.point, 1 / sum.weight));
  texture_paint_scenery(job->arenas[index], scratch, &textured, sum.weight, seen_at, visual);
}

static void dress_scenery(Job* job) {
  const Estimate* estimate = job->estimate;
  const Observation* views =
      scenery_views(job->scenery_arena, job->observation, estimate,
                    job->options.textured ? kTexturePixels : kColorPixels, job->options.threads);
  job->scenery = find_labels(job->scenery_arena, views, estimate->body_count);
  parallel_for(job->options.threads, estimate->body_count - estimate->object_count, dress_piece,
               job);
  arena_release(job->scenery_arena);
}

// The scenery comes first, since it takes longest.
static void dress_bodies(void* context, int task, Arena* scratch) {
  Job* job = context;
  if (task == 0) {
    dress_scenery(job);
  } else {
    dress_object(job, job->order[task - 1], scratch);
  }
}

static int* largest_objects_first(Arena* arena, const Observation* observation, int count) {
  double* keys = NEW(arena, double, count);
  for (int b = 0; b < count; b++) keys[b] = -observation->objects[b].cloud.count;
  return ascending_order(arena, keys, count);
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
  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  result.light = place_light(estimate);
  result.camera_count = observation->view_count;
  result.cameras = NEW(arena, Camera, result.camera_count);
  for (int v = 0; v < result.camera_count; v++) {
    result.cameras[v] = observation->views[v].camera;
    result.cameras[v].pose = compose(estimate->world_to_model, result.cameras[v].pose);
  }

  Job job = {.observation = observation,
             .objects = find_labels(arena, observation, model->body_count),
             .estimate = estimate,
             .order = largest_objects_first(arena, observation, estimate->object_count),
             .arenas = NEW(arena, Arena*, model->body_count),
             .scenery_arena = arena_child(arena),
             .model = &result,
             .options = options};
  for (int b = 0; b < model->body_count; b++) job.arenas[b] = arena_child(arena);
  parallel_for(options.threads, 1 + estimate->object_count, dress_bodies, &job);
  return result;
}
