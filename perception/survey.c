#include "perception/survey.h"

#include "core/random.h"
#include "core/statistics.h"

enum { OBJECT_SAMPLES = 300 };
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

static void measure_distances(Survey* survey) {
  Box* boxes = NEW(survey->arena, Box, survey->object_count);
  for (int b = 0; b < survey->object_count; b++)
    boxes[b] = box_around(survey->objects[b].items, survey->objects[b].count);
  for (DepthMap* map = survey->maps.items; map < survey->maps.items + survey->maps.count; map++) {
    for (Cell* cell = map->cells; cell < map->cells + map->count; cell++) {
      double least = INFINITY;
      for (int b = 0; b < survey->object_count && cell->depth > 0; b++)
        least = lesser(least, box_distance2(boxes[b], cell->point));
      cell->away = (float)sqrt(least);
    }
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
