// Each of the host's geoms is a thing, whose points are ignored, or a part of the surroundings,
// which perception must see because objects stand or lean on it. A point belongs to the geom that
// is nearest to it, if that lies within the error of a hand-eye calibration.
#include "pipeline/host/own_points.h"

#include "core/parallel.h"
#include "simulator/convert.h"
#include "validation/geoms.h"

// Lengths are in metres.
// A calibration's error in position, with the depth's noise and the slack of a collision geom.
static const double kTolerance = 0.008;
// A fixed geom is a board, such as a bin's wall, if it is this long, and this many times as long
// and as wide as it is thick.
static const double kBoardLength = 0.1, kBoardSlenderness = 8, kBoardFlatness = 2;
// It is a table if it is this wide both ways, which no robot's base is.
static const double kTableWidth = 0.35;
// A labelled object touches a geom if this many of its points lie within kTolerance of it.
enum { TOUCHING_POINTS = 5 };
// A geom's hull is built from its farthest points along a grid of directions, with this many steps
// to either side on each axis. A ball's hull is then within 3% of its radius.
enum { DIRECTION_STEPS = 3 };

typedef struct {
  Affine from_world;  // to the geom's frame
  Hull hull;          // in that frame; a plane has none
  bool is_plane, is_thing;
} Solid;

typedef struct {
  LIST(Solid) solids;
  Box things;  // around all of them, in the world
  double doubt;
} Solids;

static bool build_hull(Arena* arena, const mjModel* model, int geom, Hull* hull) {
  enum { SIDE = 2 * DIRECTION_STEPS + 1 };
  LIST(Vec3) points = {0};
  for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
    const int x = i % SIDE - DIRECTION_STEPS, y = i / SIDE % SIDE - DIRECTION_STEPS,
              z = i / (SIDE * SIDE) - DIRECTION_STEPS;
    if (imax(abs(x), imax(abs(y), abs(z))) == DIRECTION_STEPS)
      PUSH(arena, points, geom_farthest(model, geom, normalize(vec3(x, y, z))));
  }
  return hull_build(arena, points.items, points.count, hull);
}

// About the distance of `point` from the solid, and negative inside; or some value above `reach`.
static double height_over(const Solid* solid, Vec3 point, double reach) {
  const Vec3 local = transform(solid->from_world, point);
  if (solid->is_plane) return local.z;
  const double from_box = sqrt(box_distance2(solid->hull.box, local));
  if (from_box > reach) return from_box;
  const double height = hull_height(&solid->hull, local);
  return from_box > 0 ? greater(height, from_box) : height;
}

static bool is_board(const Solid* solid) {
  const Vec3 size = sub(solid->hull.box.high, solid->hull.box.low);
  const double length = greater(size.x, greater(size.y, size.z));
  const double thickness = lesser(size.x, lesser(size.y, size.z));
  const double width = size.x + size.y + size.z - length - thickness;
  return width >= kTableWidth || (length >= greater(kBoardLength, kBoardSlenderness * thickness) &&
                                  width >= kBoardFlatness * thickness);
}

static bool is_touched(const Solid* solid, const Frames* frames) {
  int count = 0;
  for (int i = 0; i < frames->object_count && count < TOUCHING_POINTS; i++) {
    const Cloud* cloud = &frames->objects[i].cloud;
    for (int k = 0; k < cloud->count; k++)
      count += height_over(solid, cloud->points[k], kTolerance) < kTolerance;
  }
  return count >= TOUCHING_POINTS;
}

// A robot's visual geoms show its true shape, unless they are translucent markers. A fixed one may
// be a whole room, so there only what collides counts.
static bool is_solid(const Host* host, int geom) {
  const mjModel* model = host->model;
  if (model->geom_type[geom] == mjGEOM_HFIELD) return false;
  return geom_collides(model, geom) ||
         (!host_geom_is_fixed(host, geom) && ROW(model->geom_rgba, geom, 4)[3] == 1);
}

static Solids find_solids(Arena* arena, const Host* host, Calibration calibration,
                          const Frames* frames) {
  Solids all = {.things = box_empty(), .doubt = calibration.doubt};
  for (int g = 0; g < host->model->ngeom; g++) {
    Solid solid = {
        .from_world = compose(affine_inverse(geom_pose(host->data, g)), calibration.world_to_host),
        .is_plane = host->model->geom_type[g] == mjGEOM_PLANE};
    if (!is_solid(host, g) || (!solid.is_plane && !build_hull(arena, host->model, g, &solid.hull)))
      continue;
    solid.is_thing = !solid.is_plane && (!host_geom_is_fixed(host, g) ||
                                         !(is_board(&solid) || is_touched(&solid, frames)));
    if (solid.is_thing) {
      all.things =
          box_join(all.things, box_around_posed(solid.hull.vertices, solid.hull.vertex_count,
                                                affine_inverse(solid.from_world)));
    }
    PUSH(arena, all.solids, solid);
  }
  return all;
}

static double least_height(const Solids* all, bool of_things, Vec3 point, double reach) {
  double least = INFINITY;
  for (const Solid* solid = all->solids.items; solid < all->solids.items + all->solids.count;
       solid++)
    if (solid->is_thing == of_things) least = lesser(least, height_over(solid, point, reach));
  return least;
}

static bool is_on_a_thing(const Solids* all, Vec3 point, Vec3 eye) {
  const double reach = kTolerance + all->doubt * distance(point, eye);
  if (box_distance2(all->things, point) > square(reach)) return false;
  const double height = least_height(all, true, point, reach);
  return height <= reach && height < least_height(all, false, point, reach);
}

typedef struct {
  const Solids* solids;
  const View* view;
  bool* changed;  // per row
} ViewJob;

static void ignore_in_row(void* context, int v, Arena* scratch) {
  (void)scratch;
  const ViewJob* job = context;
  const View* view = job->view;
  for (int u = 0; u < view->camera.width; u++) {
    const size_t pixel = (size_t)v * (size_t)view->camera.width + (size_t)u;
    if (view->label[pixel] != LABEL_BACKGROUND || view->depth[pixel] == 0) continue;
    const Vec3 point = camera_unproject(&view->camera, u, v, view->depth[pixel]);
    if (!is_on_a_thing(job->solids, point, view->camera.pose.offset)) continue;
    view->label[pixel] = LABEL_IGNORED;
    job->changed[v] = true;
  }
}

static bool ignore_in_views(Arena* arena, const Solids* solids, int threads, Frames* frames) {
  bool changed = false;
  frames->views = COPY(arena, View, frames->views, frames->view_count);
  for (View* view = frames->views; view < frames->views + frames->view_count; view++) {
    const int height = view->camera.height;
    view->label = COPY(arena, int16_t, view->label, (size_t)view->camera.width*(size_t)height);
    ViewJob job = {solids, view, NEW(arena, bool, height)};
    parallel_for(threads, height, ignore_in_row, &job);
    for (int v = 0; v < height; v++) changed |= job.changed[v];
  }
  return changed;
}

static bool ignore_in_background(Arena* arena, const Solids* solids, Frames* frames) {
  const Cloud all = frames->background;
  Cloud kept = {NEW(arena, Vec3, all.count), all.views ? NEW(arena, int, all.count) : NULL, 0};
  for (int i = 0; i < all.count; i++) {
    const Vec3 eye = all.views ? frames->views[all.views[i]].camera.pose.offset : frames->viewpoint;
    if (is_on_a_thing(solids, all.points[i], eye)) continue;
    if (all.views) kept.views[kept.count] = all.views[i];
    kept.points[kept.count++] = all.points[i];
  }
  frames->background = kept;
  return kept.count < all.count;
}

bool ignore_own_points(Arena* arena, const Host* host, Calibration calibration, int threads,
                       Frames* frames) {
  Arena* scratch = arena_child(arena);
  const Solids solids = find_solids(scratch, host, calibration, frames);
  bool changed = frames->view_count && ignore_in_views(arena, &solids, threads, frames);
  changed |= ignore_in_background(arena, &solids, frames);
  arena_release(scratch);
  return changed;
}
