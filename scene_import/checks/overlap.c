#include "scene_import/checks/overlap.h"

#include "core/random.h"
#include "scene_import/checks/sighting.h"

// Of each kind: for one view, and in all.
enum { VIEW_PROBES = 400, SCENE_PROBES = 8000 };
// Triples of points among which the largest plane is sought.
enum { PLANE_DRAWS = 60 };
// Noise and a good calibration leave two views' depths within this share of each other. Two sides
// of an object are within the second.
static const double kSameDepth = 0.015, kSameObject = 0.25;

// One of the other views, in turn, among those that are marked. It is -1 if there is none.
static int other_view(const bool* shows, int view_count, int view, int turn) {
  for (int step = 0; step < view_count - 1; step++) {
    const int other = (view + 1 + (turn + step) % (view_count - 1)) % view_count;
    if (!shows || shows[other]) return other;
  }
  return -1;
}

static void add_probes(const Loading* load, const Cloud* cloud, int label, int wanted,
                       Probes* probes) {
  const int view_count = load->frames->view_count;
  int* counts = NEW(load->scratch, int, view_count);
  bool* shows = NEW(load->scratch, bool, view_count);
  for (int i = 0; i < cloud->count; i++) counts[cloud->views[i]]++;
  for (int v = 0; v < view_count; v++) shows[v] = counts[v] > 0;
  for (int v = 0, first = 0; v < view_count; first += counts[v++]) {
    const Affine to_camera = affine_inverse(load->frames->views[v].camera.pose);
    const int count = imin(wanted, counts[v]);
    for (int i = 0; i < count; i++) {
      const int other = other_view(label < 0 ? NULL : shows, view_count, v, i);
      if (other < 0 && label >= 0) break;
      const Vec3 point = cloud->points[first + (int64_t)i * counts[v] / count];
      PUSH(
          load->scratch, probes[v],
          (Probe){label < 0 ? ON_SURFACES : ON_OBJECTS, transform(to_camera, point), label, other});
    }
  }
}

static bool is_on(Plane plane, Vec3 point) {
  return fabs(height_above(plane, point)) < kSameDepth * norm(point);
}

static Plane largest_plane(const Probes* probes) {
  Random random = {0};
  Plane best = {0};
  for (int draw = 0, most = 0; draw < PLANE_DRAWS && probes->count; draw++) {
    Vec3 p[3];
    for (int k = 0; k < 3; k++) p[k] = probes->items[random_below(&random, probes->count)].point;
    const Vec3 normal = triangle_cross(p, (Triangle){{0, 1, 2}});
    if (norm2(normal) == 0) continue;
    const Plane plane = plane_through(p[0], normalize(normal));
    int count = 0;
    for (int i = 0; i < probes->count; i++) count += is_on(plane, probes->items[i].point);
    if (count > most) best = plane;
    most = imax(most, count);
  }
  return best;
}

// A table agrees with itself however it slides, so the things on it get probes of their own.
static void add_relief(const Loading* load, int v, int wanted, Probes* probes) {
  const Sighting all = sight(&load->frames->background, v);
  const Affine to_camera = affine_inverse(load->frames->views[v].camera.pose);
  const Plane table = largest_plane(probes);
  Vec3* points = NEW(load->scratch, Vec3, all.count);
  Sighting relief = {.points = points};
  for (int i = 0; i < all.count; i++) {
    points[relief.count] = transform(to_camera, all.points[i]);
    relief.count += !is_on(table, points[relief.count]);
  }
  for (int i = 0, count = imin(wanted, relief.count); i < count; i++) {
    PUSH(load->scratch, *probes,
         (Probe){ON_RELIEF, sighted_point(&relief, i, count), LABEL_BACKGROUND,
                 other_view(NULL, load->frames->view_count, v, i)});
  }
}

Probes* probes_take(const Loading* load) {
  const Frames* frames = load->frames;
  const int wanted = imin(VIEW_PROBES, SCENE_PROBES / frames->view_count);
  Probes* probes = NEW(load->scratch, Probes, frames->view_count);
  add_probes(load, &frames->background, LABEL_BACKGROUND, wanted, probes);
  if (frames->view_count == 1) return probes;
  for (int v = 0; v < frames->view_count; v++)
    if (frames->views[v].is_unlabelled) add_relief(load, v, wanted, &probes[v]);
  for (int i = 0; i < frames->object_count; i++)
    add_probes(load, &frames->objects[i].cloud, i, 1 + wanted / frames->object_count, probes);
  return probes;
}

static void compare(const View* view, Placement placement, const Probe* probe, Vec3 point,
                    Overlap* overlap) {
  Camera camera = view->camera;
  camera.pose = placement.pose;
  const Vec3 p = camera_project(&camera, point);
  const Evidence kind = probe->kind;
  overlap->tried[kind]++;
  if (!(p.x >= 0 && p.x < camera.width - 1 && p.y >= 0 && p.y < camera.height - 1)) return;
  const size_t pixel = (size_t)lround(p.y) * (size_t)camera.width + (size_t)lround(p.x);
  const double seen = view->depth[pixel] * placement.factor, gap = seen - p.z;
  if (seen == 0) {
    overlap->tried[kind]--;  // a pixel without a reading speaks neither for nor against
    return;
  }
  const bool is_confirmed = fabs(gap) < kSameDepth * seen;
  overlap->confirmed[kind] += is_confirmed;
  overlap->met[kind] += kind != ON_OBJECTS
                            ? is_confirmed
                            : view->label[pixel] == probe->label && fabs(gap) < kSameObject * seen;
  if (gap < kSameDepth * seen) return;
  overlap->contradicted[kind]++;
  overlap->gaps[kind] += lesser(gap, kSameObject * seen);
}

Overlap overlap_measure(const Frames* frames, const Probes* probes, const Placement* placements,
                        int view) {
  Overlap overlap = {0};
  for (int v = 0; v < frames->view_count; v++) {
    for (int i = 0; i < probes[v].count; i++) {
      const Probe* probe = &probes[v].items[i];
      const Vec3 own = scale(probe->point, placements[v].factor);
      const Vec3 point = transform(placements[v].pose, own);
      const bool is_own = view < 0 || v == view;
      if (is_own && frames->has_support && probe->kind == ON_SURFACES) {
        overlap.tried[ON_SUPPORT]++;
        overlap.met[ON_SUPPORT] +=
            fabs(height_above(frames->support, point)) < kSameDepth * norm(own);
      }
      if (probe->other >= 0 && (is_own || probe->other == view)) {
        compare(&frames->views[probe->other], placements[probe->other], probe, point, &overlap);
      }
    }
  }
  return overlap;
}
