// Collision shapes are meant to be coarse, so surfaces are not compared point by point: a box
// around a can is no fault. A shape that is shifted, turned or scaled shows in how far it reaches
// along its axes, and a support that is wrong shows under the body that stands on it.
#include "validation/visuals.h"

#include "simulator/convert.h"
#include "validation/geoms.h"
#include "validation/touch.h"

// A gap is worth a warning if it exceeds both of these: metres, and a share of the body's length.
static const double kLeastGap = 5e-3;
static const double kLeastShare = 0.08;
// A ray is moved aside by this, in metres, since one through a vertex may miss all of its faces.
static const Vec3 kAside = {1.3e-5, 2.9e-5, 4.7e-5};
// MuJoCo's viewers show the geom groups below this.
enum { SHOWN_GROUPS = 3 };

typedef struct {
  Arena *arena, *scratch;
  const TestedModel* tested;
  Warnings* warnings;
} Job;

typedef LIST(int) Geoms;

static bool is_drawn(const mjModel* model, int geom) {
  const int material = model->geom_matid[geom];
  const double alpha = lesser(ROW(model->geom_rgba, geom, 4)[3],
                              material < 0 ? 1 : ROW(model->mat_rgba, material, 4)[3]);
  return model->geom_group[geom] < SHOWN_GROUPS && alpha > 0;
}

static double reach(const TestedModel* tested, Geoms geoms, Vec3 direction) {
  double farthest = -INFINITY;
  for (int i = 0; i < geoms.count; i++)
    farthest =
        greater(farthest, geom_reach(&tested->model, tested->start, geoms.items[i], direction));
  return farthest;
}

// The largest gap between the ends of the two along the axes; 0 unless it is worth a warning. A
// shape that is misplaced is off at both ends of an axis. One end alone, which may be the corner of
// a coarse hull, must be off by twice as much.
static double gap_along_axes(const TestedModel* tested, Geoms drawn, Geoms solid, Mat3 axes) {
  double gap = 0, evidence = 0, length = 0;
  for (int axis = 0; axis < 3; axis++) {
    const Vec3 way = column(axes, axis);
    const double high = reach(tested, drawn, way), low = reach(tested, drawn, neg(way));
    const double ends[] = {fabs(high - reach(tested, solid, way)),
                           fabs(low - reach(tested, solid, neg(way)))};
    const double larger = greater(ends[0], ends[1]);
    gap = greater(gap, larger);
    evidence = greater(evidence, greater(lesser(ends[0], ends[1]), larger / 2));
    length = greater(length, high + low);
  }
  return evidence > greater(kLeastGap, kLeastShare * length) ? gap : 0;
}

// The shapes agree if they do along the axes of the body, or of the largest geom of either kind.
static void compare_shapes(const Job* job, const FreeBody* body) {
  const TestedModel* tested = job->tested;
  const mjModel* model = &tested->model;
  Geoms drawn = {0}, solid = {0};
  int visual = -1, largest = -1;
  for (int g = 0; g < model->ngeom; g++) {
    if (model->body_weldid[model->geom_bodyid[g]] != body->id) continue;
    const bool collides = geom_collides(model, g), is_mesh = model->geom_type[g] == mjGEOM_MESH;
    if (collides) PUSH(job->scratch, solid, g);
    if (is_drawn(model, g) && !collides) PUSH(job->scratch, drawn, g);
    int* kept = collides ? &largest : is_mesh && is_drawn(model, g) ? &visual : NULL;
    if (kept && (*kept < 0 || model->geom_rbound[g] > model->geom_rbound[*kept])) *kept = g;
  }
  if (visual < 0 || largest < 0) return;
  // A small mesh on a collision geom that is drawn too is a label or a trim, and no stand-in for
  // it.
  if (is_drawn(model, largest) && model->geom_rbound[visual] < model->geom_rbound[largest] / 2)
    return;
  const Mat3 frames[] = {body_pose(tested->start, body->id).linear,
                         geom_pose(tested->start, largest).linear,
                         geom_pose(tested->start, visual).linear};
  double gap = INFINITY;
  for (int i = 0; i < 3; i++) gap = lesser(gap, gap_along_axes(tested, drawn, solid, frames[i]));
  if (gap == 0) return;
  PUSH(job->arena, *job->warnings,
       arena_format(job->arena,
                    "%s: its visual mesh is %s off its collision shape; give both the same pos, "
                    "orientation and scale",
                    body->name, length_text(job->arena, gap)));
}

// How far along the normal the touch lies from the nearest drawn surface of the other's body. It is
// 0 unless that surface is a mesh.
static double gap_under(const TestedModel* tested, const Touch* touch, double headroom) {
  const mjModel* model = &tested->model;
  const int body = model->body_weldid[model->geom_bodyid[touch->other]];
  double gap = INFINITY;
  bool is_mesh = false;
  for (int g = 0; g < model->ngeom; g++) {
    if (model->body_weldid[model->geom_bodyid[g]] != body || !is_drawn(model, g)) continue;
    // From just above, for a surface that is right or too low, and from higher for one too high.
    for (int i = 0; i < 2; i++) {
      const double height = i ? headroom : kLeastGap;
      const double depth = geom_ray(
          model, tested->start, g,
          add_scaled(add(touch->point, reject(kAside, touch->normal)), touch->normal, height),
          neg(touch->normal), NULL);
      if (depth < 0 || fabs(depth - height) >= gap) continue;
      gap = fabs(depth - height);
      is_mesh = model->geom_type[g] == mjGEOM_MESH;
    }
  }
  return is_mesh ? gap : 0;
}

// A robot's links are left out, and so is a body that meets the drawn surface anywhere.
static void compare_support(const Job* job, mjData* state, int slot) {
  const TestedModel* tested = job->tested;
  const mjModel* model = &tested->model;
  const FreeBody* body = &tested->bodies[slot];
  const Touches touches =
      touches_of(job->scratch, tested, state, slot, tested->options.drift_limit);
  double least = INFINITY;
  int support = -1;
  for (int i = 0; i < touches.count && least > kLeastGap; i++) {
    Touch touch = touches.items[i];
    const int other = model->geom_bodyid[touch.other], other_slot = tested->slots[other];
    const bool is_link =
        other_slot >= 0 ? tested->bodies[other_slot].jointed : model->body_treeid[other] >= 0;
    if (!touch.collides || !touch_is_beneath(tested, &touch) || is_link ||
        touch.distance < -tested->options.penetration_limit)
      continue;
    const bool is_mesh = model->geom_type[touch.other] == mjGEOM_MESH;
    double gap = 0;
    if (is_mesh || !is_drawn(model, touch.other)) gap = gap_under(tested, &touch, body->radius);
    // A free support that is not drawn is compared as a whole, and may be coarse.
    if (other_slot >= 0 && !is_drawn(model, touch.other)) gap = 0;
    if (gap < least) support = touch.other;
    least = lesser(least, gap);
  }
  if (support < 0 || least <= kLeastGap) return;
  PUSH(job->arena, *job->warnings,
       arena_format(job->arena, "%s: it stands on %s %s from the mesh that is drawn there; %s",
                    body->name, geom_label(job->arena, model, support),
                    length_text(job->arena, least),
                    is_drawn(model, support) || model->geom_type[support] == mjGEOM_MESH
                        ? "a mesh collides as its convex hull, so split a hollow one into parts"
                        : "move the collision geom to that surface"));
}

static void compare(void* context) {
  const Job* job = context;
  const TestedModel* tested = job->tested;
  if (tested->model.nmesh == 0) return;
  mjData* state = touch_state(job->scratch, tested);
  for (int slot = 0; slot < tested->body_count; slot++) {
    if (tested->bodies[slot].jointed) continue;
    compare_shapes(job, &tested->bodies[slot]);
    compare_support(job, state, slot);
  }
}

bool visuals_compare(Arena* arena, const TestedModel* tested, Warnings* warnings, Error* error) {
  Job job = {arena, arena_child(arena), tested, warnings};
  const bool finished = simulator_call(compare, &job, error);
  arena_release(job.scratch);
  return finished;
}
