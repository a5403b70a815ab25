#include "solver/recognition/sighting.h"

#include "core/statistics.h"
#include "solver/completion/clusters.h"
#include "solver/start/obstacles.h"
#include "solver/start/start.h"
#include "solver/tuning.h"

// The span is measured among this many points, and leaves out the share that is farthest out.
enum { SPANNING_POINTS = 200 };
static const double kOutlyingShare = 0.03;
// A pixel that is seen at a steeper angle than that of this cosine has no sure area.
static const double kLeastCosine = 0.3;

// Depth and masks are both a pixel off at an edge.
static float* eroded_depth(Arena* arena, const VisibilityView* view) {
  const int width = view->camera.width, height = view->camera.height;
  float* nearest = NEW(arena, float, width* height);
  for (int v = 1; v < height - 1; v++) {
    for (int p = v * width + 1; p < (v + 1) * width - 1; p++) {
      nearest[p] = view->empty[p];
      for (int k = 0; k < 9; k++) {
        const float depth = view->empty[p + (k / 3 - 1) * width + k % 3 - 1];
        if (depth > 0 && depth < nearest[p]) nearest[p] = depth;
      }
    }
  }
  return nearest;
}

Backdrop backdrop_create(Arena* arena, const Observation* observation) {
  const int count = observation->object_count;
  Scene scene = {.observation = observation,
                 .units = scene_units(observation),
                 .visibility = visibility_build(arena, observation),
                 .bodies = NEW(arena, Body, count + observation->scenery_count),
                 .object_count = count,
                 .body_count = count};
  for (int b = 0; b < count; b++) scene.bodies[b].object = &observation->objects[b];
  for (int i = 0; i < observation->scenery_count; i++)
    start_scenery(arena, &observation->scenery[i], &scene);
  float** nearest = NEW(arena, float*, scene.visibility.count);
  for (int v = 0; v < scene.visibility.count; v++)
    nearest[v] = eroded_depth(arena, &scene.visibility.views[v]);
  return (Backdrop){scene, nearest};
}

// The mean colour of the object's pixels around `p`, in the views that show it there.
static Vec3 seen_color(const Scene* scene, int object, Vec3 p) {
  Vec3 sum = {0};
  int count = 0;
  for (int v = 0; v < scene->observation->view_count; v++) {
    const VisibilityView* view = &scene->visibility.views[v];
    const uint8_t* color = scene->observation->views[v].color;
    const Vec3 image = camera_project(&view->camera, p);
    if (!color || !(fabs(image.x) + fabs(image.y) < INT16_MAX * 4.0)) continue;
    for (int k = 0; k < 9; k++) {
      const int column = (int)lround(image.x) + k % 3 - 1, row = (int)lround(image.y) + k / 3 - 1;
      const double depth = empty_depth(view, column, row);
      const size_t pixel = (size_t)row * (size_t)view->camera.width + (size_t)column;
      if (depth <= 0 || view->label[pixel] != object ||
          fabs(depth - image.z) > kFarExit * scene->units.noise)
        continue;
      sum = add(sum, vec3(color[3 * pixel], color[3 * pixel + 1], color[3 * pixel + 2]));
      count++;
    }
  }
  return count ? scale(sum, 1.0 / count) : vec3(-1, -1, -1);
}

static double span_of(Arena* scratch, SeenPoints points, Vec3 middle) {
  const int count = imin(points.count, SPANNING_POINTS);
  double* distances = NEW(scratch, double, count);
  for (int i = 0; i < count; i++) distances[i] = distance(points.items[i].position, middle);
  const int* order = ascending_order(scratch, distances, count);
  double span = 0;
  for (int i = 0; i < (1 - kOutlyingShare) * count; i++) {
    for (int k = 0; k < i; k++) {
      span =
          greater(span, distance(points.items[order[i]].position, points.items[order[k]].position));
    }
  }
  return span;
}

// That of the view which shows the most, since views overlap.
static double seen_area(Arena* scratch, const Scene* scene, int object, SeenPoints points,
                        Vec3 middle) {
  double slant = 0, largest = 0;
  for (const SeenPoint* p = points.items; p < points.items + points.count; p++)
    slant += 1 / greater(kLeastCosine, dot(p->normal, p->toward)) / points.count;
  int* pixels = NEW(scratch, int, scene->visibility.count);
  for (int v = 0; v < scene->visibility.count; v++) {
    const VisibilityView* view = &scene->visibility.views[v];
    for (int p = 0; p < view->camera.width * view->camera.height; p++)
      pixels[v] += view->label[p] == object;
    largest = greater(largest, pixels[v] * distance2(middle, view->camera.pose.offset) /
                                   (view->camera.fx * view->camera.fy));
  }
  return greater(slant * largest, square(points.noise));
}

// Most tests then end at the first plane.
static Obstacle obstacle_of(Arena* arena, const Hull* hull, Vec3 middle) {
  double* keys = NEW(arena, double, hull->face_count);
  for (int f = 0; f < hull->face_count; f++) keys[f] = -height_above(hull->planes[f], middle);
  const int* order = ascending_order(arena, keys, hull->face_count);
  Obstacle obstacle = {0};
  for (int f = 0; f < hull->face_count; f++) PUSH(arena, obstacle, hull->planes[order[f]]);
  return obstacle;
}

Sighting sighting_create(Arena* arena, Arena* scratch, const Backdrop* backdrop, int object) {
  const Scene* scene = &backdrop->scene;
  Body* body = &scene->bodies[object];
  Sighting sighting = {.backdrop = backdrop, .object = object};
  body->points = seen_points(arena, scratch, &body->object->cloud, &scene->visibility,
                             scene->observation->world_to_model);
  if (!body->points.count) return sighting;
  SeenPoints points = main_clusters(scratch, scene, object);
  points.items = COPY(arena, SeenPoint, points.items, points.count);
  sighting.points = body->points = points;
  if (!points.count) return sighting;

  sighting.colors = NEW(arena, Vec3, points.count);
  sighting.sides = NEW(arena, int, points.count);
  for (int i = 0; i < points.count; i++) {
    sighting.sides[i] = nearest_side(points.items[i].normal);
    sighting.colors[i] = seen_color(scene, object, points.items[i].position);
    sighting.middle = add_scaled(sighting.middle, points.items[i].position, 1.0 / points.count);
  }
  sighting.span = span_of(scratch, points, sighting.middle);
  sighting.area = seen_area(scratch, scene, object, points, sighting.middle);
  const Hulls scenery = obstacles_for(scratch, scene, object);
  sighting.obstacles = NEW(arena, Obstacle, scenery.count);
  sighting.obstacle_count = scenery.count;
  for (int h = 0; h < scenery.count; h++)
    sighting.obstacles[h] = obstacle_of(arena, &scenery.items[h], sighting.middle);
  return sighting;
}

double depth_in_scenery(const Sighting* sighting, Vec3 p, Vec3* out) {
  double deepest = 0;
  for (int h = 0; h < sighting->obstacle_count; h++) {
    const Obstacle* obstacle = &sighting->obstacles[h];
    const Plane* exit = NULL;
    double depth = INFINITY;
    for (int f = 0; f < obstacle->count && depth > deepest; f++) {
      const double under = -height_above(obstacle->items[f], p);
      if (under < depth) exit = &obstacle->items[f];
      depth = lesser(depth, under);
    }
    if (!exit || depth <= deepest) continue;
    deepest = depth;
    *out = scale(exit->normal, depth);
  }
  return deepest;
}
