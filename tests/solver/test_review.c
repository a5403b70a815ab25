// The faults of a finished body, its figures of confidence, and its doubts.
#include "solver/bodies.h"
#include "solver/one_view.h"
#include "solver/result.h"
#include "solver/seating/least_friction.h"

static void test_a_box_in_the_open_is_not_doubtful(void** state) {
  Sandbox* box = *state;
  const Vec3 size = {0.1, 0.06, 0.04};
  TrueObject block = put(solid_box(box->arena, size), 0, 0, 0);
  const Confidence figures = complete(box, observe(box->arena, &block, 1))->confidence;
  // The camera sees the top and the front.
  const double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
  assert_near(figures.seen_share, size.x * (size.y + size.z) / area, 0.04);
  assert_near(figures.invented_share, 0, 0.1);
  assert_near(figures.density_change, 1, 1e-9);
  assert_near(figures.least_friction, 0, 0.02);
  assert_int_equal(figures.doubts, 0);
}

static void test_the_size_of_what_disappears_behind_a_wall_is_doubtful(void** state) {
  Sandbox* box = *state;
  TrueObject things[] = {lay(solid_can(box->arena, 0.02, 0.16), -0.09, 0.04),
                         put(solid_box(box->arena, vec3(0.16, 0.04, 0.16)), 0.02, -0.04, 0)};
  const EstimatedBody* bodies = complete(box, observe(box->arena, things, 2));
  assert_true(bodies[0].confidence.doubts & DOUBT_HIDDEN_SIZE);
  assert_int_equal(bodies[1].confidence.doubts, 0);
}

// Only the top of the far box shows above the near one.
static void test_matter_that_reaches_down_to_the_table_is_reported(void** state) {
  Sandbox* box = *state;
  TrueObject things[] = {put(solid_box(box->arena, vec3(0.06, 0.06, 0.1)), 0, 0.04, 0),
                         put(solid_box(box->arena, vec3(0.14, 0.04, 0.105)), 0, -0.015, 0)};
  const Confidence figures = complete(box, observe(box->arena, things, 2))->confidence;
  assert_true(figures.invented_share > 0.75 && figures.seen_share < 0.15);
  assert_true(figures.doubts & DOUBT_INVENTED);
}

// The mesh is the true shape of a block half as long as the one that was seen.
static void test_a_body_that_misses_its_points_is_a_misfit_even_if_static(void** state) {
  Sandbox* box = *state;
  TrueObject block = put(solid_box(box->arena, vec3(0.16, 0.05, 0.05)), 0, 0, 0);
  for (int is_static = 0; is_static < 2; is_static++) {
    Frames* seen = observe(box->arena, &block, 1);
    seen->objects->mesh = solid_box(box->arena, vec3(0.07, 0.05, 0.05)).surface;
    seen->objects->is_exact = true;
    seen->objects->is_static = is_static;
    const EstimatedBody* body = estimate_from(box, seen).bodies;
    assert_int_equal(body->fault, FAULT_MISFIT);
    assert_true(body->confidence.doubts & DOUBT_LOOSE_FIT);
  }
}

// Every point lies on the short mesh; only the mask shows that the object is taller.
static void test_a_body_that_misses_its_silhouette_is_a_misfit(void** state) {
  Sandbox* box = *state;
  TrueObject glass = put(solid_can(box->arena, 0.025, 0.18), 0, 0, 0);
  for (int is_short = 0; is_short < 2; is_short++) {
    Frames* seen = observe(box->arena, &glass, 1);
    erase_depth_above(seen, 0.06);
    seen->objects->mesh = solid_can(box->arena, 0.025, is_short ? 0.07 : 0.18).surface;
    seen->objects->is_exact = true;
    const EstimatedBody* body = estimate_from(box, seen).bodies;
    assert_true(body->fit < 1.5e-3);
    assert_int_equal(body->fault, is_short ? FAULT_MISFIT : FAULT_NONE);
  }
}

// The hull that was given spans the gap between the two arms, where the table was seen.
static void test_a_face_that_spans_empty_space_is_doubtful(void** state) {
  Sandbox* box = *state;
  TrueObject bracket =
      put(solid_bracket(box->arena, vec3(0.16, 0.16, 0.05), 0.04), -0.08, -0.08, 0);
  for (int is_spanned = 0; is_spanned < 2; is_spanned++) {
    Frames* seen = observe(box->arena, &bracket, 1);
    const Mesh mesh = seen->objects->mesh = bracket.solid.surface;
    Hull whole;
    assert_true(hull_build(box->arena, mesh.vertices, mesh.vertex_count, &whole));
    seen->objects->pose = bracket.pose;
    seen->objects->is_exact = true;
    seen->objects->hulls = &whole;
    seen->objects->hull_count = is_spanned;
    const unsigned doubts = estimate_from(box, seen).bodies->confidence.doubts;
    assert_int_equal(!!(doubts & DOUBT_LOOSE_FIT), is_spanned);
  }
}

static void test_a_body_that_was_cut_short_of_its_mesh_is_a_misfit(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  for (int is_cut = 0; is_cut < 2; is_cut++) {
    Scene scene = scene_create(arena, vec3(0, 0, 1), 0.9);
    Hull peg = box_at(arena, vec3(0.04, 0.04, 0.08), vec3(0, 0, 0.04));
    scene_add(arena, &scene, &peg, 1)->mesh =
        (Mesh){peg.vertices, peg.vertex_count, peg.faces, peg.face_count};
    Body* body = scene.bodies;
    for (int i = 0; i < body->vertex_count; i++) body->vertices[i].z *= is_cut ? 0.5 : 0.95;
    assert_true(body_rebuild(body));
    Seating seating = seating_create(arena, scene.body_count);
    seating_read_contacts(arena_child(arena), &scene, &seating);
    assert_int_equal(estimate_of(arena, &scene, &seating).bodies->fault,
                     is_cut ? FAULT_MISFIT : FAULT_NONE);
  }
}

static void test_a_box_that_needs_nearly_all_its_friction_is_doubtful(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Mat3 slope = rotation_from_vector(vec3(0, atan(0.45), 0));
  for (int is_slippery = 0; is_slippery < 2; is_slippery++) {
    Scene scene = scene_create(arena, slope.z, is_slippery ? 0.5 : 0.9);
    const Hull level = box_at(arena, vec3(0.1, 0.1, 0.02), vec3(0, 0, 0.0101));
    Hull hull = hull_transform(arena, &level, (Affine){slope, {0, 0, 0}});
    scene_add(arena, &scene, &hull, 1);
    Seating seating = seating_create(arena, scene.body_count);
    seating_read_contacts(arena_child(arena), &scene, &seating);
    least_frictions_find(arena, &scene, seating.pairs, seating.sites, NULL,
                         seating.least_frictions);
    const Confidence figures = estimate_of(arena, &scene, &seating).bodies->confidence;
    assert_near(figures.least_friction, 0.45, 0.03);
    assert_int_equal(!!(figures.doubts & DOUBT_FRICTION), is_slippery);
  }
}

static void test_uneven_densities_are_reported(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  const Vec3 size = {0.04, 0.04, 0.04};
  Hull halves[] = {box_at(arena, size, vec3(0, 0, 0.02)),
                   box_at(arena, size, vec3(0.039, 0, 0.02))};
  Scene scene = scene_create(arena, vec3(0, 0, 1), 0.9);
  scene_add(arena, &scene, halves, 2);
  scene.bodies->densities[1] /= 4;
  const Seating seating = seating_create(arena, scene.body_count);
  const Confidence figures = estimate_of(arena, &scene, &seating).bodies->confidence;
  assert_near(figures.density_change, 4, 1e-9);
  assert_true(figures.doubts & DOUBT_DENSITY);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_box_in_the_open_is_not_doubtful),
      SANDBOXED(test_the_size_of_what_disappears_behind_a_wall_is_doubtful),
      SANDBOXED(test_matter_that_reaches_down_to_the_table_is_reported),
      SANDBOXED(test_a_body_that_misses_its_points_is_a_misfit_even_if_static),
      SANDBOXED(test_a_body_that_misses_its_silhouette_is_a_misfit),
      SANDBOXED(test_a_face_that_spans_empty_space_is_doubtful),
      SANDBOXED(test_a_body_that_was_cut_short_of_its_mesh_is_a_misfit),
      SANDBOXED(test_a_box_that_needs_nearly_all_its_friction_is_doubtful),
      SANDBOXED(test_uneven_densities_are_reported),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
