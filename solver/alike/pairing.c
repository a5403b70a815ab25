// The hidden sides of both objects are guesses, so only what was seen may tell them apart:
//
//   1. The model's shape is registered to the object's points, from a few dozen starts.
//   2. The seen surface of each must stay out of the space that was seen empty around the other.
//   3. The size that the object measures must be one that the model's views allow too.
#include "solver/alike/pairing.h"

#include "core/parallel.h"
#include "core/statistics.h"
#include "geometry/mesh_equal.h"
#include "solver/alike/floor.h"
#include "solver/alike/groups.h"
#include "solver/alike/objection.h"
#include "solver/alike/tuning.h"
#include "solver/start/obstacles.h"
#include "solver/start/registration.h"
#include "solver/start/search.h"

// The rotations of a cube, and the poses that a full search adds.
enum { CUBE_TURNS = 24, SEARCHED_POSES = 6 };
enum { MOST_STARTS = CUBE_TURNS + YAW_STARTS + SEARCHED_POSES };

typedef struct {
  Arena* scratch;
  const Scene* scene;
  int b, model;
  const Look *look, *model_look;
  Hulls scenery;
  bool is_declared;
} Comparison;

static Affine turn_between(const Comparison* c, Mat3 turn) {
  return (Affine){turn, sub(c->look->axes.offset, mat_apply(turn, c->model_look->axes.offset))};
}

// A declared member may show too little for its own guess to tell where its middle is.
static int searched_starts(const Comparison* c, Affine* starts) {
  ObservedObject rigid = *c->scene->bodies[c->b].object;
  rigid.is_exact = true;
  Scene scene = *c->scene;
  scene.bodies = COPY(c->scratch, Body, scene.bodies, scene.body_count);
  scene.bodies[c->b].object = &rigid;
  return search_poses(c->scratch, &scene, c->b, c->scenery, &c->model_look->surface, SEARCHED_POSES,
                      starts);
}

static int list_starts(const Comparison* c, Affine starts[MOST_STARTS]) {
  const Body *body = &c->scene->bodies[c->b], *model = &c->scene->bodies[c->model];
  if (has_mesh(body) && meshes_are_equal(&body->object->mesh, &model->object->mesh)) {
    const Mat3 across =
        mat_mul(mesh_placement(body).linear, mat_inverse(mesh_placement(model).linear));
    starts[0] = turn_between(c, nearest_rotation(across));
    return 1;
  }
  int count = 0;
  for (int i = 0; i < 6 * 6; i++) {
    const Vec3 x = side_normal(i / 6), y = side_normal(i % 6);
    if (dot(x, y) != 0) continue;
    starts[count++] =
        turn_between(c, mat_mul(mat_mul(c->look->axes.linear, (Mat3){x, y, cross(x, y)}),
                                transpose(c->model_look->axes.linear)));
  }
  for (int i = 0; i < YAW_STARTS; i++)
    starts[count++] = turn_between(c, rotation_from_vector(vec3(0, 0, 2 * M_PI * i / YAW_STARTS)));
  if (c->is_declared && !may_look_like(c->look, c->model_look))
    count += searched_starts(c, starts + count);
  return count;
}

// Improves a pose by a short registration, and returns its cost.
static double refine(Arena* scratch, const Comparison* c, bool is_coarse, Affine* pose) {
  const Visibility blind = {.noise = c->scene->units.noise};
  Surface surface = c->model_look->surface;
  Target target = {c->scene->bodies[c->b].points, &c->scene->visibility, c->scenery, true};
  target.points.count = imin(target.points.count, is_coarse ? kCoarsePoints : kFinePoints);
  if (is_coarse) {
    const int count = imin(surface.sample_count, kCoarseSamples);
    surface.spacing *= sqrt((double)surface.sample_count / count);
    surface.sample_count = count;
    target.points.noise *= kCoarseNoise;
    target.visibility = &blind;
    target.scenery = (Hulls){0};
  }
  Surface placed = surface_place(scratch, &surface, *pose);
  Affine map;
  double cost = registration_cost(scratch, &placed, target, &map);
  *pose = compose(map, *pose);
  cost +=
      kMisplacedCost *
      share_misplaced(
          c->scene, c->b, c->scenery, surface.samples,
          imin(surface.sample_count, is_coarse ? kCoarseSamples / 2 : 2 * kCoarseSamples), *pose);
  cost += kTippingCost * lesser(1, 1 - pose->linear.z.z);
  if (!is_coarse && is_free(c->scene, c->b)) {
    placed = surface_place(scratch, &surface, *pose);
    cost += kHangingCost * gap_beneath(c->scene, c->b, &placed) / c->scene->units.noise;
  }
  return cost;
}

typedef struct {
  const Comparison* comparison;
  bool is_coarse;
  Affine poses[MOST_STARTS];
  double costs[MOST_STARTS];
} Starts;

static void refine_start(void* context, int i, Arena* scratch) {
  Starts* s = context;
  s->costs[i] = refine(scratch, s->comparison, s->is_coarse, &s->poses[i]);
}

// False if no start comes near to a fit.
static bool find_pose(const Comparison* c, Affine* best) {
  Starts coarse = {.comparison = c, .is_coarse = true}, fine = {.comparison = c};
  const int count = list_starts(c, coarse.poses), threads = c->scene->options.threads;
  parallel_for(threads, count, refine_start, &coarse);
  const int* order = ascending_order(c->scratch, coarse.costs, count);
  int kept = 0;
  for (; kept < imin(count, kFineStarts); kept++) {
    if (coarse.costs[order[kept]] > kHopelessCost && !c->is_declared) break;
    fine.poses[kept] = coarse.poses[order[kept]];
  }
  parallel_for(threads, kept, refine_start, &fine);
  double least = INFINITY;
  for (int i = 0; i < kept; i++) {
    if (fine.costs[i] >= least) continue;
    least = fine.costs[i];
    *best = fine.poses[i];
  }
  return isfinite(least);
}

static double share_refuted(const Scene* scene, const Look* look, Affine pose) {
  int refuted = 0;
  for (int i = 0; i < look->seen_count; i++)
    refuted += free_space_depth(&scene->visibility, transform(pose, look->seen[i])) >
               kOutOfPlace * scene->units.noise;
  return (double)refuted / imax(1, look->seen_count);
}

// Object `b` with a shape that has been stretched to its points. False if that broke down.
static bool stretch_to(const Comparison* c, int b, SharedShape* shape, Affine pose, Body* body) {
  *body = c->scene->bodies[b];
  body->is_frozen = false;
  body_take_shape(c->scratch, body, shape, pose);
  body->strain = kMapStrainSigma;
  return fit_on_floor(c->scratch, c->scene, body);
}

// The model's shape is stretched to the object, and then back to the model. Along a side that the
// model hides, it stays as the object had it. So what it has to go back is measured on both.
static bool sizes_differ(const Comparison* c, Affine pose, double lenience) {
  Body there, back;
  if (!stretch_to(c, c->b, shape_of_body(c->scratch, &c->scene->bodies[c->model], NULL), pose,
                  &there) ||
      !stretch_to(c, c->model, shape_of_body(c->scratch, &there, NULL),
                  affine_inverse(member_pose(&there)), &back))
    return true;
  // Of a loose form, only the length is measured well.
  const int measured =
      c->scene->first_shapes[c->model].is_loose && !is_cuboid(&c->scene->bodies[c->model]) ? 1 : 3;
  const Mat3 axes = c->model_look->axes.linear;
  const Box box =
      box_around_posed(back.rest, back.vertex_count, (Affine){transpose(axes), {0, 0, 0}});
  bool differ = false;
  for (int k = 0; k < measured; k++) {
    const double out =
                     norm(mat_apply(there.map.linear, mat_apply(pose.linear, column(axes, k)))) - 1,
                 home = norm(mat_apply(back.map.linear, column(axes, k))) - 1,
                 strain = out * home < 0 ? lesser(fabs(out), fabs(home)) : 0;
    differ |=
        strain > lenience * kLeastSizeShare && strain * component(sub(box.high, box.low), k) >
                                                   lenience * kLeastSizeGap * c->scene->units.noise;
  }
  return differ;
}

Pairing pair_with(Arena* scratch, const Scene* scene, const Look* looks, int b, int model) {
  const Comparison c = {scratch,
                        scene,
                        b,
                        model,
                        &looks[b],
                        &looks[model],
                        obstacles_for(scratch, scene, b),
                        are_declared_alike(scene->bodies[b].object, scene->bodies[model].object)};
  const double lenience = c.is_declared ? kDeclaredLenience : 1;
  Pairing pairing = {affine_identity(), DEPARTURE_NONE};
  if (!find_pose(&c, &pairing.pose)) {
    pairing.objection = DEPARTURE_POINTS;
  } else if (greater(share_refuted(scene, c.model_look, pairing.pose),
                     share_refuted(scene, c.look, affine_inverse(pairing.pose))) >
             lenience * kMostRefutedSeen) {
    pairing.objection = DEPARTURE_EMPTY;
  } else if (sizes_differ(&c, pairing.pose, lenience)) {
    pairing.objection = DEPARTURE_SIZE;
  }
  return pairing;
}
