#include "solver/completion/spill.h"

#include "core/statistics.h"
#include "geometry/kdtree.h"
#include "solver/tuning.h"

// A surface beside the mask is read from a row of pixels. The row starts past the fringe by which
// a sensor fattens the object itself.
enum { FIRST_PIXEL = 2, ROW_PIXELS = 4 };
// A point is surely the object's if it continues no such surface. Any other point is kept if it has
// this many sure ones near it.
enum { SURE_NEIGHBORS = 6 };
// What is near goes by the median spacing of so many sure points.
enum { MEASURED_SPACINGS = 200 };

// The depth of a pixel that does not belong to the object, or 0.
static double foreign_depth(const VisibilityView* view, int object, int u, int v) {
  const double depth = empty_depth(view, u, v);
  return depth > 0 && view->label[v * view->camera.width + u] != object ? depth : 0;
}

// Whether the line through a row of foreign depths, in one direction, meets an image point.
static bool runs_on_to(const VisibilityView* view, int object, Vec3 image, int du, int dv,
                       double noise) {
  const int u = (int)lround(image.x), v = (int)lround(image.y);
  const double middle = FIRST_PIXEL + (ROW_PIXELS - 1) / 2.0;
  double mean = 0, slope = 0, spread = 0, before = 0;
  for (int k = FIRST_PIXEL; k < FIRST_PIXEL + ROW_PIXELS; k++) {
    const double depth = foreign_depth(view, object, u + k * du, v + k * dv);
    if (depth <= 0 || (before > 0 && fabs(depth - before) > kSpillStep * noise)) return false;
    before = depth;
    mean += depth / ROW_PIXELS;
    slope += (k - middle) * depth;
    spread += square(k - middle);
  }
  return fabs(mean - middle * slope / spread - image.z) < kFaceBand * noise;
}

static bool continues_other_surface(const Visibility* visibility, Vec3 p, int object) {
  for (int i = 0; i < visibility->count; i++) {
    const VisibilityView* view = &visibility->views[i];
    const Vec3 image = camera_project(&view->camera, p);
    if (image.z <= 0 || image.x < 0 || image.y < 0 || image.x > view->camera.width ||
        image.y > view->camera.height)
      continue;
    for (int k = 0; k < 9; k++) {
      if (k != 4 && runs_on_to(view, object, image, k % 3 - 1, k / 3 - 1, visibility->noise))
        return true;
    }
  }
  return false;
}

// The distance within which a point has SURE_NEIGHBORS points of the tree, or infinity.
static double neighborhood(const KdTree* tree, Vec3 p) {
  Neighbor found[SURE_NEIGHBORS];
  return kdtree_nearest(tree, p, INFINITY, SURE_NEIGHBORS, found) == SURE_NEIGHBORS
             ? sqrt(found[SURE_NEIGHBORS - 1].distance2)
             : INFINITY;
}

SeenPoints without_spill(Arena* arena, const Visibility* visibility, SeenPoints points,
                         int object) {
  bool* is_sure = NEW(arena, bool, points.count);
  Vec3* sure = NEW(arena, Vec3, points.count);
  int count = 0;
  for (int i = 0; i < points.count; i++) {
    is_sure[i] = !continues_other_surface(visibility, points.items[i].position, object);
    if (is_sure[i]) sure[count++] = points.items[i].position;
  }
  if (count == points.count || count <= kLeastSure * points.count) return points;
  const KdTree tree = kdtree_build(arena, sure, count);
  double spacings[MEASURED_SPACINGS];
  const int measured = imin(count, MEASURED_SPACINGS);
  for (int i = 0; i < measured; i++) spacings[i] = neighborhood(&tree, sure[i]);
  const double reach =
      greater(kSpillReach * points.noise, kSpillSpacings * quantile(spacings, measured, 0.5));
  SeenPoints kept = {NEW(arena, SeenPoint, points.count), 0, points.noise};
  for (int i = 0; i < points.count; i++) {
    if (is_sure[i] || neighborhood(&tree, points.items[i].position) <= reach)
      kept.items[kept.count++] = points.items[i];
  }
  return kept;
}
