#include "mjcf_export/visual.h"

#include "core/parallel.h"
#include "geometry/polygon.h"
#include "geometry/union.h"
#include "mjcf_export/texture.h"
#include "mjcf_export/trim_mask.h"

// For objects that nothing shows in colour: hues that are easy to tell apart.
static const Vec3 kPalette[] = {{0.30, 0.47, 0.66}, {0.95, 0.56, 0.17}, {0.35, 0.63, 0.31},
                                {0.88, 0.34, 0.35}, {0.69, 0.48, 0.63}, {0.93, 0.79, 0.28},
                                {0.46, 0.72, 0.70}, {0.61, 0.46, 0.37}};
static const Vec3 kSceneryColor = {0.75, 0.72, 0.68};
// A background pixel shows scenery if it lies within this many pixel footprints of it.
static const double kSceneryBand = 8;
// A piece of a surface under this share of the whole cannot be seen, and has no sure normal.
static const double kLeastVisibleShare = 3e-10;
// The light is this many diagonals of the scene's bounding box above the middle of that.
static const double kLightHeight = 2;

typedef struct {
  Vec3 sum;
  double count;
} MeanColor;

static Vec3 mean_or(MeanColor mean, Vec3 otherwise) {
  return mean.count > 0 ? scale(mean.sum, 1 / (255 * mean.count)) : otherwise;
}

// The piece of scenery that a background pixel shows, or -1. `to_body` is per body, from the world.
static int scenery_at(const Estimate* estimate, const Affine* to_body, const View* view,
                      int pixel) {
  if (!view->depth || view->depth[pixel] <= 0) return -1;
  const int row = pixel / view->camera.width, column = pixel % view->camera.width;
  const Vec3 point = camera_unproject(&view->camera, column, row, view->depth[pixel]);
  double nearest = kSceneryBand * view->depth[pixel] / view->camera.fx;
  int found = -1;
  for (int b = estimate->object_count; b < estimate->body_count; b++) {
    const EstimatedBody* body = &estimate->bodies[b];
    for (int h = 0; h < body->hull_count; h++) {
      const double away = fabs(hull_height(&body->hulls[h], transform(to_body[b], point)));
      if (away >= nearest) continue;
      nearest = away;
      found = b;
    }
  }
  return found;
}

// Gives each body the mean colour of its pixels.
static void paint(Arena* arena, const Observation* observation, const Estimate* estimate,
                  Model* model) {
  MeanColor* means = NEW(arena, MeanColor, estimate->body_count);
  Affine* to_body = NEW(arena, Affine, estimate->body_count);
  for (int b = 0; b < estimate->body_count; b++)
    to_body[b] = compose(affine_inverse(estimate->bodies[b].pose), estimate->world_to_model);
  for (int v = 0; v < observation->view_count; v++) {
    const View* view = &observation->views[v];
    int size = view->color ? view->camera.width * view->camera.height : 0;
    for (int i = 0; i < size; i++) {
      int b = view->label[i];
      if (b == LABEL_BACKGROUND) b = scenery_at(estimate, to_body, view, i);
      if (b < 0) continue;
      const uint8_t* rgb = view->color + 3 * (size_t)i;
      means[b] = (MeanColor){add(means[b].sum, vec3(rgb[0], rgb[1], rgb[2])), means[b].count + 1};
    }
  }
  for (int b = 0; b < estimate->body_count; b++) {
    const Vec3 hue = kPalette[(size_t)b % (sizeof kPalette / sizeof *kPalette)];
    model->bodies[b].visual.color =
        mean_or(means[b], is_scenery(estimate, b) ? kSceneryColor : hue);
  }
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

// Its vertices are the facets' corners, in order.
static Mesh triangulate(Arena* arena, const Union* surface) {
  int corners = 0;
  for (int i = 0; i < surface->facet_count; i++) corners += surface->facets[i].count;
  Mesh mesh = {.vertices = NEW(arena, Vec3, corners), .triangles = NEW(arena, Triangle, corners)};
  for (int i = 0; i < surface->facet_count; i++) {
    Facet facet = surface->facets[i];
    int first = mesh.vertex_count;
    for (int k = 0; k < facet.count; k++) mesh.vertices[mesh.vertex_count++] = facet.corners[k];
    for (int k = 2; k < facet.count; k++)
      mesh.triangles[mesh.triangle_count++] = (Triangle){{first, first + k - 1, first + k}};
  }
  return mesh;
}

typedef struct {
  const Observation* observation;
  const Estimate* estimate;
  Arena** arenas;  // per object
  Model* model;
  bool textured;
} Job;

static void build_visual(void* context, int index, Arena* scratch) {
  const Job* job = context;
  Visual* visual = &job->model->bodies[index].visual;
  const EstimatedBody* body = &job->estimate->bodies[index];
  Union surface = outer_surface(scratch, body);
  visual->surface.mesh = triangulate(job->arenas[index], &surface);
  if (!job->textured) return;
  TexturedBody textured = {
      .observation = job->observation,
      .object = index,
      .world_to_body = compose(affine_inverse(body->pose), job->estimate->world_to_model),
      .hulls = body->hulls,
      .surface = &surface,
      .mesh = &visual->surface.mesh};
  texture_paint(job->arenas[index], scratch, &textured, body->prior_map, visual);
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
                         const Estimate* estimate, bool textured, int threads) {
  Model result = *model;
  result.bodies = COPY(arena, ModelBody, model->bodies, model->body_count);
  result.light = place_light(estimate);
  result.camera_count = observation->view_count;
  result.cameras = NEW(arena, Camera, result.camera_count);
  for (int v = 0; v < result.camera_count; v++) {
    result.cameras[v] = observation->views[v].camera;
    result.cameras[v].pose = compose(estimate->world_to_model, result.cameras[v].pose);
  }

  paint(arena, observation, estimate, &result);
  if (textured) observation = with_trimmed_masks(arena, observation, threads);
  Job job = {observation, estimate, NEW(arena, Arena*, model->object_count), &result, textured};
  for (int b = 0; b < model->object_count; b++) job.arenas[b] = arena_child(arena);
  parallel_for(threads, model->object_count, build_visual, &job);
  return result;
}
