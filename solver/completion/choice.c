// The cost of a form is
//
//   the mean distance of the points from it, in noises
//   +  kOutsideCost · the share of its surface in empty space or in scenery.
//
// A free form always fits, and so has a fixed cost that the others must beat.
#include "solver/completion/choice.h"

#include "solver/completion/axis.h"
#include "solver/completion/ellipsoid.h"
#include "solver/completion/lathe.h"
#include "solver/completion/revolution.h"
#include "solver/completion/room.h"
#include "solver/tuning.h"

enum { SILHOUETTE_PASSES = 3 };

// Whether `p` lies well beyond the face of any scenery, as seen from `open`. A board is thin, and a
// form may not come out on its other side.
static bool is_past_scenery(const Scene* scene, Vec3 open, Vec3 p) {
  const Vec3 way = normalize(sub(p, open));
  for (int h = 0; h < scene->scenery.count; h++) {
    const Hull* hull = &scene->scenery.items[h];
    Span span;
    if (hull_clip_line(hull, open, way, &span) && span.enter > 0 &&
        span.enter < distance(p, open) &&
        height_above(hull->planes[span.enter_face], p) < -kSceneryBand * scene->units.noise)
      return true;
  }
  return false;
}

// The share of a form's surface that lies where the object cannot be, once it is moved inward by
// what the noise may explain. Missing depth hides no form, or any patch amid it would be a wheel.
// The flat ends of a solid of revolution do not count, since a vessel has none.
static double share_outside(Arena* scratch, const Scene* scene, const Guess* guess, Vec3 open) {
  if (!isfinite(guess->error)) return 1;
  Profile solid = guess->profile;
  solid.is_hollow = false;
  const Mesh mesh = guess->form == FORM_ELLIPSOID ? ellipsoid_mesh(scratch, guess->box.high)
                                                  : profile_mesh(scratch, &solid);
  double outside = 0, all = 0;
  for (const Triangle* t = mesh.triangles; t < mesh.triangles + mesh.triangle_count; t += 3) {
    const Vec3 area = triangle_cross(mesh.vertices, *t);
    if (guess->form != FORM_ELLIPSOID && fabs(area.z) > 0.999 * norm(area)) continue;
    const Vec3 p = transform(
        guess->frame, add_scaled(triangle_point(mesh.vertices, *t, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3)),
                                 normalize(area), -kFaceBand * guess->noise));
    all += norm(area);
    if (is_empty_or_unread(&scene->visibility, p, 2 * kDepthSlack) ||
        is_past_scenery(scene, open, p))
      outside += norm(area);
  }
  return all > 0 ? outside / all : 1;
}

typedef struct {
  Guess guess;
  double cost;
} Choice;

static void offer(Choice* choice, const Guess* guess, double cost) {
  if (cost < choice->cost) *choice = (Choice){*guess, cost};
}

static double primitive_cost(const Scene* scene, const Guess* guess, double error, Vec3 open) {
  if (!isfinite(error)) return INFINITY;
  int buried = 0;
  for (int i = 0; i < 6 * SIDE_SAMPLES * SIDE_SAMPLES; i++) {
    const Vec3 p = side_point(guess, i % 6, i / 6, -kFaceBand * guess->noise);
    buried += is_past_scenery(scene, open, p);
  }
  return error + kOutsideCost * (guess_emptiness(guess, &scene->visibility) +
                                 buried / (6.0 * SIDE_SAMPLES * SIDE_SAMPLES));
}

// The best solid of revolution about any of several axes. If part of it lies in empty space, the
// silhouette then helps to place its axis.
static Choice best_revolved(Arena* scratch, const Scene* scene, SeenPoints points, Vec3 open) {
  Choice best = {{.error = INFINITY}, INFINITY};
  Affine axes[AXIS_STARTS];
  for (int i = find_axes(scratch, points, axes) - 1; i >= 0; i--) {
    const Guess guess = guess_revolved(scratch, points, axes[i], NULL);
    offer(&best, &guess,
          guess.error * (guess_is_upright(&guess) ? kUprightFactor : 1) +
              kOutsideCost * share_outside(scratch, scene, &guess, open));
  }
  for (int pass = 0; pass < SILHOUETTE_PASSES; pass++) {
    const double before = best.cost;
    if (best.guess.error > kPoorForm || before < best.guess.error + kOutsideCost * kRaggedShare)
      break;
    const Guess guess = guess_revolved(scratch, points, best.guess.frame, &scene->visibility);
    offer(&best, &guess, guess.error + kOutsideCost * share_outside(scratch, scene, &guess, open));
    if (best.cost == before) break;
  }
  return best;
}

// A free profile fits many things, so a solid one must fit well. Seen along its axis, it says
// nothing of its far end.
static double revolved_cost(const Choice* turned, Vec3 toward) {
  if (turned->guess.profile.is_hollow) return turned->cost;
  const bool is_end_on = fabs(dot(turned->guess.frame.linear.z, toward)) > kEndOn;
  return turned->cost < kWorstSolidProfile && !is_end_on ? turned->cost + kProfileCost : INFINITY;
}

// Balls need a curved surface to tell their size, so a lone flat face gets a block that can grow.
// So does an object that shows little depth.
static Form free_form(const Scene* scene, int b, Box block) {
  return ranked_extent(block, 0) < kFlatFace * ranked_extent(block, 1) ||
                 share_without_depth(scene->silhouettes[b]) > kMostUnreadOfBalls
             ? FORM_CARVED
             : FORM_INFLATED;
}

Guess guess_form(Arena* scratch, const Scene* scene, int b) {
  SeenPoints points = scene->bodies[b].points;
  points.count = imin(points.count, GUESS_POINTS);
  const Vec3 toward = points.items[0].toward,
             open = add_scaled(points.items[0].position, toward, kSolidDepth * points.noise);
  const Guess block = guess_block(scratch, points), disc = guess_disc(points, &block),
              oval = guess_ellipsoid(scratch, points);
  const Choice turned = best_revolved(scratch, scene, points, open);
  const Guess cylinder = guess_cylinder(points, &turned.guess);
  const double dents = hypot(1, kDents * box_diagonal(block.box) / points.noise);

  Choice choice = {block, kFreeFormCost};
  choice.guess.form = free_form(scene, b, block.box);
  offer(&choice, &block, primitive_cost(scene, &block, block.error / dents, open));
  if (guess_emptiness(&block, &scene->visibility) > 0)
    offer(&choice, &disc, primitive_cost(scene, &disc, disc.error, open));
  offer(&choice, &cylinder, primitive_cost(scene, &cylinder, cylinder.error, open));
  offer(&choice, &turned.guess, revolved_cost(&turned, toward));
  if (oval.error < kWorstEllipsoid)
    offer(&choice, &oval, oval.error + kOutsideCost * share_outside(scratch, scene, &oval, open));
  return choice.guess;
}

bool guess_is_loose(const Guess* guess) {
  if (guess->form != FORM_REVOLVED) return !guess_is_primitive(guess);
  return guess->error > kPoorForm || !(guess->profile.is_hollow || guess_is_upright(guess));
}
