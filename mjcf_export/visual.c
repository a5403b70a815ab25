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
static const Vec3 kSupportColor = {0.75, 0.72, 0.68};
// A background pixel shows the support if it lies this near to its top, in metres.
static const double kSupportBand = 0.01;
// Smaller pieces of a surface, in square metres, cannot be seen and have no sure normal.
static const double kLeastVisibleArea = 1e-11;

typedef struct {
  Vec3 sum;
  double count;
} MeanColor;

static Vec3 mean_or(MeanColor mean, Vec3 otherwise) {
  return mean.count > 0 ? scale(mean.sum, 1 / (255 * mean.count)) : otherwise;
}

static bool shows_support(const View* view, Affine world_to_support, const Estimate* estimate,
                          int pixel) {
  if (!view->depth || view->depth[pixel] <= 0) return false;
  int row = pixel / view->camera.width, column = pixel % view->camera.width;
  Vec3 p =
      transform(world_to_support, camera_unproject(&view->camera, column, row, view->depth[pixel]));
  const Vec3 half = estimate->bodies[estimate->object_count].hulls[0].box.high;
  return fabs(p.z - half.z) < kSupportBand && fabs(p.x) < half.x && fabs(p.y) < half.y;
}

// The mean colour of each object's pixels, and of the support's.
static void paint(Arena* arena, const Observation* observation, const Estimate* estimate,
                  Visuals* visuals) {
  MeanColor *means = NEW(arena, MeanColor, estimate->object_count), support = {0};
  Affine to_support = compose(affine_inverse(estimate->bodies[estimate->object_count].pose),
                              estimate->world_to_model);
  for (int v = 0; v < observation->view_count; v++) {
    const View* view = &observation->views[v];
    int size = view->color ? view->camera.width * view->camera.height : 0;
    for (int i = 0; i < size; i++) {
      int label = view->label[i];
      if (label < 0 && (label != LABEL_BACKGROUND || !shows_support(view, to_support, estimate, i)))
        continue;
      MeanColor* mean = label < 0 ? &support : &means[label];
      const uint8_t* rgb = view->color + 3 * (size_t)i;
      *mean = (MeanColor){add(mean->sum, vec3(rgb[0], rgb[1], rgb[2])), mean->count + 1};
    }
  }
  for (int b = 0; b < estimate->object_count; b++) {
    visuals->bodies[b].color =
        mean_or(means[b], kPalette[(size_t)b % (sizeof kPalette / sizeof *kPalette)]);
  }
  visuals->support_color = mean_or(support, kSupportColor);
}

static Union outer_surface(Arena* arena, const EstimatedBody* body) {
  Union surface = union_build(arena, body->hulls, body->hull_count);
  int kept = 0;
  for (int i = 0; i < surface.facet_count; i++) {
    Facet facet = surface.facets[i];
    if (polygon_area(facet.corners, facet.count) >= kLeastVisibleArea)
      surface.facets[kept++] = facet;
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
  Arena** arenas;  // per body
  Visual* visuals;
  bool textured;
} Job;

static void build_visual(void* context, int index, Arena* scratch) {
  const Job* job = context;
  Visual* visual = &job->visuals[index];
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

Visuals visuals_build(Arena* arena, const Observation* observation, const Estimate* estimate,
                      bool textured, int threads) {
  int count = estimate->object_count;
  Visuals visuals = {.bodies = NEW(arena, Visual, count)};
  paint(arena, observation, estimate, &visuals);
  if (textured) observation = with_trimmed_masks(arena, observation, threads);
  Job job = {observation, estimate, NEW(arena, Arena*, count), visuals.bodies, textured};
  for (int b = 0; b < count; b++) job.arenas[b] = arena_child(arena);
  parallel_for(threads, count, build_visual, &job);
  return visuals;
}
