// Other estimates of one scene: what they change, and what they keep.
#include "geometry/distance.h"
#include "geometry/random.h"
#include "geometry/union.h"
#include "harness/blocks.h"
#include "solver/objective/visibility.h"
#include "solver/observe.h"
#include "solver/options.h"
#include "solver/variants/statics.h"
#include "solver/variants/variation.h"

enum { DRAWS = 4 };

// Nothing is given but masks.
static Observation* observe_bare(Sandbox* box, const char* kind, int objects) {
  write_example(box, kind, objects);
  Frames* frames = read_example(box);
  for (int b = 0; b < frames->object_count; b++) {
    frames->objects[b].mesh = (Mesh){0};
    frames->objects[b].has_friction = false;
  }
  return observe_frames(box, frames);
}

static const Estimate* solve(Sandbox* box, const Observation* seen) {
  Solver* solver;
  assert_succeeds(box, solver_run(box->arena, seen, kSolverOptions, &solver, &box->error));
  const Estimate estimate = solver_estimate(solver, box->arena);
  return COPY(box->arena, Estimate, &estimate, 1);
}

static const Variation* vary(Sandbox* box, const Observation* seen, const Estimate* estimate) {
  return variation_create(
      box->arena, seen, estimate,
      (VariationOptions){.tilt = kSolverOptions.tilt, .cone_share = kSolverOptions.cone_share});
}

static const Estimate* draw(Sandbox* box, const Variation* variation, int seed) {
  const Estimate* drawn = draw_balance(draw_create(box->arena, variation, (uint64_t)seed));
  assert_non_null(drawn);
  return drawn;
}

static double distance_to(const EstimatedBody* body, Vec3 p) {
  SurfacePoint found;
  union_nearest(body->hulls, body->hull_count, p, NULL, 0, 1, &found);
  return found.distance;
}

typedef struct {
  double sum, area;
} Mean;

// Adds the distances from the outer surface of `from` to that of `to`, by whether it was seen.
static void compare_surfaces(Sandbox* box, const Observation* seen, int b,
                             const EstimatedBody* from, const EstimatedBody* to, Mean means[2]) {
  const Visibility visibility = visibility_build(box->arena, seen);
  const Union surface = union_build(box->arena, from->hulls, from->hull_count);
  for (const Facet* f = surface.facets; f < surface.facets + surface.facet_count; f++) {
    const Vec3 normal = mat_apply(from->pose.linear, from->hulls[f->hull].planes[f->face].normal);
    for (int k = 0; k < 4 * (f->count - 2); k++) {
      const Triangle t = {{0, k / 4 + 1, k / 4 + 2}};
      const Vec3 p = triangle_point(f->corners, t, triangle_sample(k + 1));
      const Vec3 placed = transform(from->pose, p);
      const double area = norm(triangle_cross(f->corners, t)), shift = distance_to(to, p);
      Mean* mean = &means[observation_shows(seen, b, placed, normal)];
      *mean = (Mean){mean->sum + area * shift, mean->area + area};
      if (shift > 1e-3) assert_true(free_space_depth(&visibility, placed) < 4e-3);
    }
  }
}

static void assert_apart(Sandbox* box, const Estimate* estimate) {
  LIST(Hull) earlier = {0};
  for (int b = estimate->body_count - 1; b >= 0; b--) {
    const EstimatedBody* body = &estimate->bodies[b];
    const int others = is_scenery(estimate, b) ? 0 : earlier.count;
    for (int h = 0; h < body->hull_count; h++) {
      const Hull own = hull_transform(box->arena, &body->hulls[h], body->pose);
      for (int i = 0; i < others; i++)
        assert_true(convex_separation(convex_of(&own), convex_of(&earlier.items[i]), 1).distance >
                    0);
      assert_true(own.vertex_count <= 64);
      PUSH(box->arena, earlier, own);
    }
  }
}

static void assert_contacts_are_closed(const Estimate* estimate) {
  for (const Contact* at = estimate->contacts; at < estimate->contacts + estimate->contact_count;
       at++) {
    for (int side = 0; side < 2; side++) {
      const EstimatedBody* body = &estimate->bodies[at->body[side]];
      const Vec3 p = transform(affine_inverse(body->pose), at->point[side]);
      assert_near(hull_height(&body->hulls[at->hull[side]], p), 0, 2 * estimate->clearance);
    }
  }
}

static void test_only_hidden_sides_move_and_into_free_room(void** state) {
  Sandbox* box = *state;
  const Observation* seen = observe_bare(box, "table", 0);
  const Estimate* first = solve(box, seen);
  const Variation* variation = vary(box, seen, first);
  Mean means[2] = {0};
  for (int seed = 0; seed < DRAWS; seed++) {
    const Estimate* drawn = draw(box, variation, seed);
    assert_apart(box, drawn);
    assert_contacts_are_closed(drawn);
    for (int b = 0; b < first->object_count; b++) {
      compare_surfaces(box, seen, b, &drawn->bodies[b], &first->bodies[b], means);
      assert_true(fabs(log2(drawn->bodies[b].mass.mass / first->bodies[b].mass.mass)) <= 1);
      assert_true(drawn->bodies[b].friction <= first->bodies[b].friction);
    }
  }
  assert_true(means[0].sum / means[0].area > 1.5e-3);
  assert_true(means[1].sum / means[1].area < 0.2e-3);
}

static void test_what_was_given_stays(void** state) {
  Sandbox* box = *state;
  Observation* seen = observe_bare(box, "tower", 3);
  seen->objects[0].mass = 0.3;
  seen->objects[1].density = 700;
  seen->objects[1].has_friction = true;
  const Estimate* first = solve(box, seen);
  seen->objects[2].is_exact = true;
  const EstimatedBody *was = first->bodies, *now = draw(box, vary(box, seen, first), 1)->bodies;
  assert_true(now[0].hulls != was[0].hulls && now[1].hulls != was[1].hulls);
  assert_near(now[0].mass.mass, 0.3, 1e-9);
  assert_true(now[0].friction < kDefaultFriction && now[1].friction == kDefaultFriction);
  assert_near(now[1].mass.mass, 700 * hull_moments(now[1].hulls).volume, 1e-9);
  assert_ptr_equal(now[2].hulls, was[2].hulls);
  assert_true(now[2].mass.mass != was[2].mass.mass);
}

static double worst_residual(Sandbox* box, const Estimate* estimate) {
  const double* residuals = statics_residuals(box->arena, estimate, 0.92, radians(2));
  double worst = 0;
  for (int b = 0; b < estimate->object_count; b++) worst = greater(worst, residuals[b]);
  return worst;
}

static void test_a_counterweight_stays_heavy_enough(void** state) {
  Sandbox* box = *state;
  write_example(box, "counterweight", 0);
  const Observation* seen = observe_example(box);
  Estimate light = *solve(box, seen);
  const Variation* variation = vary(box, seen, &light);
  for (int seed = 0; seed < 2 * DRAWS; seed++)
    assert_true(worst_residual(box, draw(box, variation, seed)) < 0.005);
  light.bodies[2].mass.mass /= 2;
  assert_true(worst_residual(box, &light) > 0.02);
}

static void test_statics_finds_a_plank_that_slips(void** state) {
  Sandbox* box = *state;
  Estimate* estimate = &blocks_plank_on_a_step(box->arena)->estimate;
  assert_true(worst_residual(box, estimate) < 0.005);
  for (int b = 0; b < estimate->body_count; b++) estimate->bodies[b].friction = 0.02;
  assert_true(worst_residual(box, estimate) > 0.02);
}

static void test_objects_of_one_shape_vary_together(void** state) {
  Sandbox* box = *state;
  const Observation* seen = observe_bare(box, "step", 0);
  Estimate twins = *solve(box, seen);
  twins.bodies[1].hulls = twins.bodies[0].hulls;
  twins.bodies[1].hull_count = twins.bodies[0].hull_count;
  twins.bodies[1].pose.offset.x += 10;  // out of sight
  twins.contact_count = 0;
  const EstimatedBody* now = draw(box, vary(box, seen, &twins), 1)->bodies;
  assert_true(now[0].hulls != twins.bodies[0].hulls && now[1].hulls == now[0].hulls);
  assert_near(now[0].mass.mass / twins.bodies[0].mass.mass,
              now[1].mass.mass / twins.bodies[1].mass.mass, 1e-12);
  assert_near(now[0].friction, now[1].friction, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(test_only_hidden_sides_move_and_into_free_room),
                                     SANDBOXED(test_what_was_given_stays),
                                     SANDBOXED(test_a_counterweight_stays_heavy_enough),
                                     SANDBOXED(test_statics_finds_a_plank_that_slips),
                                     SANDBOXED(test_objects_of_one_shape_vary_together)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
