#include "perception/survey.h"

#include "core/parallel.h"
#include "core/random.h"
#include "core/statistics.h"

enum { OBJECT_SAMPLES = 300 };
// So many cells of a row share a list of the objects that may be nearest.
enum { RUN_CELLS = 16 };
// A point is a mask's error if it is this many times as far from the middle as most of the others.
static const double kOutlier = 2.5, kMost = 0.8;
// The reach is this many radii of the typical object, and at least this many times the noise.
static const double kReachRadii = 3, kLeastReach = 80;
// A plane is fitted best within this share of the reach, where objects may touch it.
static const double kFitShare = 0.5;

static Points sample_object(Arena* arena, const Cloud* cloud) {
  const int count = imin(cloud->count, OBJECT_SAMPLES);
  Vec3 *points = NEW(arena, Vec3, count), middle = {0};
  double values[OBJECT_SAMPLES];
  Random random = {1};
  for (int i = 0; i < count; i++) {
    const int first = (int)((int64_t)i * cloud->count / count),
              end = (int)((int64_t)(i + 1) * cloud->count / count);
    points[i] = cloud->points[first + random_below(&random, end - first)];
  }
  if (!count) return (Points){0};
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < count; i++) values[i] = component(points[i], axis);
    middle = add_scaled(middle, unit_axis(axis), quantile(values, count, 0.5));
  }
  for (int i = 0; i < count; i++) values[i] = distance(points[i], middle);
  const double farthest = kOutlier * quantile(values, count, kMost);
  Points kept = {points, 0, count};
  for (int i = 0; i < count; i++)
    if (distance(points[i], middle) <= farthest) points[kept.count++] = points[i];
  return kept;
}

typedef struct {
  const Box* boxes;  // of the objects
  int count;
  const DepthMap* map;
} Distances;

// No point of a box is farther than this, squared, from another box.
static double farthest_gap2(Box from, Box to) {
  double sum = 0;
  for (int k = 0; k < 3; k++) {
    sum += square(greater(0, greater(component(to.low, k) - component(from.low, k),
                                     component(from.high, k) - component(to.high, k))));
  }
  return sum;
}

// `near` has room for all the boxes.
static void measure_run(const Distances* job, Cell* cells, int count, Box* near) {
  Box own = box_empty();
  for (int i = 0; i < count; i++)
    if (cells[i].depth > 0) own = box_include(own, cells[i].point);
  double most2 = INFINITY;
  for (int b = 0; b < job->count; b++) most2 = lesser(most2, farthest_gap2(own, job->boxes[b]));
  int near_count = 0;
  for (int b = 0; b < job->count; b++)
    if (box_gap2(own, job->boxes[b]) <= most2) near[near_count++] = job->boxes[b];
  for (int i = 0; i < count; i++) {
    double least = INFINITY;
    for (int b = 0; b < near_count && cells[i].depth > 0; b++)
      least = lesser(least, box_distance2(near[b], cells[i].point));
    cells[i].away = (float)sqrt(least);
  }
}

static void measure_row(void* context, int v, Arena* scratch) {
  const Distances* job = context;
  const int width = job->map->camera.width;
  Box* near = NEW_UNSET(scratch, Box, job->count);
  for (int u = 0; u < width; u += RUN_CELLS)
    measure_run(job, &job->map->cells[v * width + u], imin(RUN_CELLS, width - u), near);
}

static void measure_distances(Survey* survey) {
  Box* boxes = NEW(survey->arena, Box, survey->object_count);
  for (int b = 0; b < survey->object_count; b++)
    boxes[b] = box_around(survey->objects[b].items, survey->objects[b].count);
  for (DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count; map++) {
    parallel_for(survey->options.threads, map->camera.height, measure_row,
                 &(Distances){boxes, survey->object_count, map});
  }
}

Survey survey_create(Arena* arena, const Frames* frames, PerceptionOptions options, DepthMaps maps,
                     const Observation* observation) {
  Survey survey = {arena,
                   frames,
                   options,
                   maps,
                   .objects = NEW(arena, Points, observation->object_count),
                   .object_count = observation->object_count,
                   .noise = observation->noise,
                   .radius = observation->radius};
  survey.reach = greater(kReachRadii * survey.radius, kLeastReach * survey.noise);
  for (int b = 0; b < survey.object_count; b++)
    survey.objects[b] = sample_object(arena, &observation->objects[b].cloud);
  measure_distances(&survey);
  survey.flats = planes_find(arena, maps);
  for (int f = 0; f < survey.flats.count; f++)
    flat_fit_near_objects(&survey.flats.items[f], kFitShare * survey.reach, false);
  return survey;
}

int flat_cells_near(const Flat* flat, double reach) {
  int count = 0;
  for (int i = 0; i < flat->cells.count; i++) count += flat->cells.items[i]->away < reach;
  return count;
}

double flat_area_near(const Survey* survey, const Flat* flat, double reach) {
  double area = 0;
  for (int i = 0; i < flat->cells.count; i++)
    if (flat->cells.items[i]->away < reach)
      area += square(cell_width(survey->maps.items, flat->cells.items[i]));
  return area / square(survey->radius);
}

double points_height(Points points, Plane plane, double share) {
  double heights[OBJECT_SAMPLES];
  const int count = imin(points.count, OBJECT_SAMPLES);
  for (int i = 0; i < count; i++)
    heights[i] = height_above(plane, points.items[(int64_t)i * points.count / count]);
  return count ? quantile(heights, count, share) : INFINITY;
}

void perception_warn(PerceptionOptions options, const char* message) {
  if (options.warn) options.warn(options.user, message);
}
