// Whole fits of one object on a slope: what would slide or roll there must not be made to rest.
#include "core/file.h"
#include "examples/scene_files.h"
#include "examples/solids.h"
#include "harness/shapes.h"
#include "pipeline/retry.h"
#include "solver/observe.h"
#include "solver/options.h"

static const double kRadius = 0.035;
static const Vec3 kBox = {0.08, 0.06, 0.05};

typedef enum { MESH_EXACT, MESH_ROUGH, MESH_NONE } MeshGiven;

typedef struct {
  Solid solid;
  double degrees, friction;
  MeshGiven mesh;
  Method method;
  bool is_wedge;  // the slope is the top of a second object, and not the table
} Slope;

static Solid convex_solid(Arena* arena, const Vec3* points, int count) {
  Hull* hull = NEW(arena, Hull, 1);
  assert_true(hull_build(arena, points, count, hull));
  return (Solid){hull,
                 COPY(arena, double, &(double){SOLID_DENSITY}, 1),
                 1,
                 {hull->vertices, hull->vertex_count, hull->faces, hull->face_count}};
}

// Its points lie on a Fibonacci spiral. It is cut off flat at the height `cut`, and stands on that.
static Solid ball(Arena* arena, double cut) {
  enum { POINTS = 600 };
  Vec3 points[POINTS];
  for (int i = 0; i < POINTS; i++) {
    const double z = (2 * i + 1.0) / POINTS - 1, angle = i * M_PI * (3 - sqrt(5));
    points[i] = scale(vec3(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z), kRadius);
    points[i].z = greater(0, points[i].z + kRadius - cut);
  }
  return convex_solid(arena, points, POINTS);
}

// The slope falls along x, so the can rolls if `axis` is y.
static Solid lying_can(Arena* arena, Vec3 axis) {
  enum { SIDES = 64 };
  Vec3 points[2 * SIDES];
  for (int i = 0; i < 2 * SIDES; i++) {
    const double angle = 2 * M_PI * i / SIDES;
    points[i] = add_scaled(scale(vec3(axis.y, axis.x, 0), kRadius * sin(angle)), axis,
                           i < SIDES ? -0.05 : 0.05);
    points[i].z = kRadius * (1 - cos(angle));
  }
  return convex_solid(arena, points, 2 * SIDES);
}

// A wedge whose top passes through the origin of `top`, and falls along x.
static Solid wedge(Arena* arena, Affine top) {
  Vec3 corners[8];
  for (int k = 0; k < 4; k++) {
    corners[k] = corners[k + 4] = transform(top, vec3(k & 1 ? 0.1 : -0.1, k & 2 ? 0.07 : -0.07, 0));
    corners[k].z = 0;
  }
  return convex_solid(arena, corners, 8);
}

static void write_slope(Sandbox* box, Slope slope) {
  Draft draft = {.arena = box->arena,
                 .random = {1},
                 .options = {"slope", 1, 2, 1, 1,
                             slope.mesh == MESH_NONE ? EXAMPLE_NO_MESHES : EXAMPLE_POSED}};
  draft_clear(&draft);
  draft.truth.friction = slope.friction;
  const Affine top = {rotation_from_vector(vec3(0, radians(slope.degrees), 0)),
                      {0, 0, slope.is_wedge ? 0.06 : 0}};
  TrueObject* object =
      draft_add(&draft, "thing", slope.solid, slope.is_wedge ? top : affine_identity());
  if (slope.is_wedge) draft_add(&draft, "wedge", wedge(box->arena, top), affine_identity());
  assert_true(draft_aim_cameras(&draft));
  if (!slope.is_wedge) {
    draft.slope = radians(slope.degrees);
    object->pose = top;
    draft.truth.support = plane_transform(top, draft.truth.support);
    draft.cameras[0].pose = compose(top, draft.cameras[0].pose);
  }
  assert_succeeds(box, folder_create(NULL, "in", NULL, &box->error) &&
                           scene_files_write(&draft, &draft.truth, "in", &box->error));
}

static Trial fit(Sandbox* box, Slope slope) {
  write_slope(box, slope);
  Frames* frames = read_example(box);
  if (slope.mesh == MESH_EXACT) {
    frames->objects[0].mesh = slope.solid.surface;
    frames->objects[0].is_exact = true;
  }
  SolverOptions options = kSolverOptions;
  options.method = slope.method;
  const TrialOptions testing = {.profile = contact_profile_mujoco(false), .tilt = radians(2)};
  Solver* solver;
  Trial trial;
  assert_succeeds(
      box, solver_run(box->arena, observe_frames(box, frames), options, &solver, &box->error) &&
               check_and_retry(arena_child(box->arena), solver, 3, testing, &(Stopwatch){0}, &trial,
                               &(int){0}, &box->error));
  return trial;
}

static void test_a_ball_and_a_lying_can_rest_on_the_level_but_not_on_a_slope(void** state) {
  Sandbox* box = *state;
  const Solid solids[] = {ball(box->arena, 0), lying_can(box->arena, unit_axis(1))};
  for (int k = 0; k < 2; k++) {
    for (MeshGiven mesh = MESH_EXACT; mesh <= MESH_NONE; mesh++) {
      const Trial level = fit(box, (Slope){solids[k], 0, 0.8, mesh, METHOD_SEAT, false});
      assert_true(level.at_rest && level.outcomes[0] < OUTCOME_NO_MARGIN);
      const Trial steep = fit(box, (Slope){solids[k], 15, 0.8, mesh, METHOD_SEAT, false});
      assert_false(steep.at_rest);
      assert_contains(steep.objects[0].reason, "rolls");
    }
  }
}

static void test_what_has_a_stand_of_its_own_rests_on_a_slope(void** state) {
  Sandbox* box = *state;
  const Solid solids[] = {ball(box->arena, 0.15 * kRadius), lying_can(box->arena, unit_axis(0)),
                          solid_can(box->arena, kRadius, 0.08)};
  for (int k = 0; k < 3; k++)
    assert_true(fit(box, (Slope){solids[k], 15, 0.8, MESH_EXACT, METHOD_SEAT, false}).at_rest);
}

// Friction 0.3 holds up to 16.7°, so at 14° the box rests without the full margin.
static void test_a_box_keeps_its_mass_and_rests_only_where_friction_holds_it(void** state) {
  Sandbox* box = *state;
  const Solid solid = solid_box(box->arena, kBox);
  for (int k = 0; k < 4; k++) {
    const bool is_steep = k % 2;
    const Trial trial =
        fit(box, (Slope){solid, is_steep ? 18 : 14, 0.3, k < 2 ? MESH_NONE : MESH_ROUGH,
                         k < 2 ? METHOD_SEAT : METHOD_SPARCS, false});
    assert_true(is_steep ? !trial.at_rest : trial.at_rest);
    const EstimatedBody* body = &trial.estimate->bodies[0];
    assert_int_equal(body->hull_count, 1);
    assert_near(body->densities[0], SOLID_DENSITY, 1e-6);
  }
}

static void test_a_box_finds_no_foothold_on_another_object(void** state) {
  Sandbox* box = *state;
  for (MeshGiven mesh = MESH_ROUGH; mesh <= MESH_NONE; mesh++) {
    Slope slope = {solid_box(box->arena, kBox), 12, 0.3, mesh, METHOD_SEAT, true};
    assert_true(fit(box, slope).at_rest);
    slope.degrees = 18;
    assert_string_equal(fit(box, slope).objects[0].status, "unbalanced");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_ball_and_a_lying_can_rest_on_the_level_but_not_on_a_slope),
      SANDBOXED(test_what_has_a_stand_of_its_own_rests_on_a_slope),
      SANDBOXED(test_a_box_keeps_its_mass_and_rests_only_where_friction_holds_it),
      SANDBOXED(test_a_box_finds_no_foothold_on_another_object)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
