#include "scene_import/checks/sighting.h"

#include "core/statistics.h"

// Enough points for a median.
enum { SAMPLES = 400 };
// Share of an object's points, at each end of an axis, that may be flying pixels.
static const double kOutlierShare = 0.1;
// The middle of an object's points may lie outside the box of its posed mesh by this many metres,
// or this share of its width, if that is more.
static const double kPoseSlack = 0.05, kPoseSlackShare = 0.5;

Sighting sight(const Cloud* cloud, int view) {
  int first = 0, total = 0;
  while (first < cloud->count && cloud->views[first] != view) first++;
  while (first + total < cloud->count && cloud->views[first + total] == view) total++;
  if (!total) return (Sighting){.view = view};
  Sighting sighting = {view, cloud->points + first, .count = total};
  const int count = imin(total, SAMPLES);
  double values[SAMPLES], middle[3], spans[3];
  for (int axis = 0; axis < 3; axis++) {
    for (int i = 0; i < count; i++) values[i] = component(sighted_point(&sighting, i, count), axis);
    middle[axis] = quantile(values, count, 0.5);
    spans[axis] =
        quantile(values, count, 1 - kOutlierShare) - quantile(values, count, kOutlierShare);
  }
  sighting.center = vec3(middle[0], middle[1], middle[2]);
  sighting.span = norm(vec3(spans[0], spans[1], spans[2]));
  return sighting;
}

Sighting best_sighting(const Loading* load, const Cloud* cloud) {
  int* counts = NEW(load->scratch, int, load->frames->view_count);
  int best = 0;
  for (int i = 0; i < cloud->count; i++)
    if (++counts[cloud->views[i]] > counts[best]) best = cloud->views[i];
  return sight(cloud, best);
}

double typical_range(const Loading* load, int v) {
  const Frames* frames = load->frames;
  double* ranges = NEW(load->scratch, double, frames->object_count + 1);
  int count = 0;
  for (int i = 0; i < imax(frames->object_count, 1); i++) {
    const Sighting sighting =
        sight(frames->object_count ? &frames->objects[i].cloud : &frames->background, v);
    if (sighting.count)
      ranges[count++] = distance(sighting.center, frames->views[v].camera.pose.offset);
  }
  return count ? quantile(ranges, count, 0.5) : 0;
}

bool box_reaches(Box box, const Sighting* sighting) {
  return box_distance2(box, sighting->center) <=
         square(greater(kPoseSlack, kPoseSlackShare * box_diagonal(box)));
}
