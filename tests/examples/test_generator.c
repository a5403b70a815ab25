#include "examples/generator.h"
#include "examples/physics.h"
#include "examples/solids.h"
#include "geometry/union.h"
#include "scene_import/checks.h"
#include "scene_import/formats/mesh_file.h"
#include "scene_import/import.h"

static bool try_generate(Sandbox* box, ExampleOptions options, const char* folder,
                         ExampleTruth* truth) {
  return example_generate(box->arena, options, folder, truth, &box->error);
}

static ExampleTruth generate(Sandbox* box, ExampleOptions options, const char* folder) {
  ExampleTruth truth = {0};
  assert_succeeds(box, try_generate(box, options, folder, &truth));
  return truth;
}

static void fail_on_warning(void* user, const char* message) {
  (void)user;
  fail_msg("%s", message);
}

static Frames observe(Sandbox* box) {
  Frames frames = {0};
  assert_succeeds(
      box, import_scene(box->arena, "scene.json", (ImportOptions){.warn = fail_on_warning}, &frames,
                        &box->error));
  return frames;
}

static bool rests(Sandbox* box, ExampleTruth truth) {
  truth.objects = COPY(box->arena, TrueObject, truth.objects, truth.object_count);
  Physics* physics = physics_create(box->arena, &truth, &box->error);
  return physics_rests(physics, NEW(box->arena, bool, truth.object_count));
}

// Mean distance, up to 2 cm each, from a sample of points under `pose` to a solid's surface.
static double mean_distance(const Solid* solid, Affine pose, const Vec3* points, int count) {
  enum { SAMPLES = 100 };
  double sum = 0;
  for (int i = 0; i < SAMPLES; i++) {
    SurfacePoint nearest;
    union_nearest(solid->hulls, solid->hull_count, transform(pose, points[i * count / SAMPLES]),
                  NULL, 0, 0.02, &nearest);
    sum += nearest.distance;
  }
  return sum / SAMPLES;
}

static void assert_flawed_view_of(const TrueObject* truth, const ObservedObject* seen) {
  Affine to_own = affine_inverse(truth->pose), error = compose(to_own, seen->pose);
  double noise = mean_distance(&truth->solid, to_own, seen->cloud.points, seen->cloud.count);
  double warp =
      mean_distance(&truth->solid, affine_identity(), seen->mesh.vertices, seen->mesh.vertex_count);
  Vec3 middle = box_center(solid_bounds(&truth->solid, affine_identity()));
  assert_string_equal(seen->name, truth->name);
  assert_true(truth->pixels >= 300);
  assert_true(noise > 0.0002 && noise < 0.0015);
  assert_true(warp > 0.0003 && warp < 0.007);
  assert_double_equal(distance(transform(error, middle), middle), 0.008, 0.0025);
  assert_double_equal(rotation_angle(error.linear), radians(5), radians(1.6));
}

static void each_resting_kind_rests_and_matches_its_files(void** state) {
  static const ExampleOptions kScenes[] = {
      {.kind = "table", .seed = 1},
      {.kind = "tower", .seed = 2, .objects = 4},
      {.kind = "lean", .seed = 3},
      {.kind = "nest", .seed = 4},
      {.kind = "pile", .seed = 5, .objects = 6, .views = 2},
      {.kind = "overhang", .seed = 6},
      {.kind = "counterweight", .seed = 7},
      {.kind = "shelf", .seed = 8, .views = 2},
  };
  for (size_t k = 0; k < sizeof kScenes / sizeof *kScenes; k++) {
    ExampleTruth truth = generate(*state, kScenes[k], ".");
    Frames seen = observe(*state);
    assert_true(truth.at_rest && rests(*state, truth));
    assert_int_equal(seen.view_count, imax(1, kScenes[k].views));
    assert_int_equal(seen.object_count,
                     kScenes[k].objects ? kScenes[k].objects : truth.object_count);
    for (int i = 0; i < truth.object_count; i++)
      assert_flawed_view_of(&truth.objects[i], &seen.objects[i]);
  }
}

static void the_seed_decides_the_bytes(void** state) {
  static const char* const kFiles[] = {"scene.json",    "truth.json", "depth0.png",
                                       "mask0.png",     "color0.png", "meshes/box1.ply",
                                       "truth.box1.ply"};
  Sandbox* box = *state;
  generate(box, (ExampleOptions){.kind = "tower", .seed = 8, .objects = 3, .views = 1}, "a");
  generate(box, (ExampleOptions){.kind = "tower", .seed = 8, .objects = 3, .views = 1}, "b");
  generate(box, (ExampleOptions){.kind = "tower", .seed = 9, .objects = 3, .views = 1}, "c/deeper");
  for (size_t i = 0; i < sizeof kFiles / sizeof *kFiles; i++) {
    Bytes a = read_bytes(box, arena_format(box->arena, "a/%s", kFiles[i]));
    Bytes b = read_bytes(box, arena_format(box->arena, "b/%s", kFiles[i]));
    Bytes c = read_bytes(box, arena_format(box->arena, "c/deeper/%s", kFiles[i]));
    assert_true(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
    assert_false(a.size == c.size && memcmp(a.data, c.data, a.size) == 0);
  }
}

static void a_scaled_scene_is_a_similar_copy(void** state) {
  Sandbox* box = *state;
  ExampleTruth usual = generate(box, (ExampleOptions){.kind = "overhang"}, ".");
  Frames usual_input = observe(box);
  ExampleTruth large = generate(box, (ExampleOptions){.kind = "overhang", .scale = 5}, ".");
  Frames large_input = observe(box);
  for (int i = 0; i < usual.object_count; i++) {
    const TrueObject *a = &usual.objects[i], *b = &large.objects[i];
    const ObservedObject *seen_a = &usual_input.objects[i], *seen_b = &large_input.objects[i];
    Vec3 outside = vec3(1, 2, 3);
    assert_at(b->pose.offset, scale(a->pose.offset, 5), 1e-12);
    assert_double_equal(b->mass.mass / a->mass.mass, 125, 1e-9);
    assert_double_equal(hull_height(b->solid.hulls, scale(outside, 5)),
                        5 * hull_height(a->solid.hulls, outside), 1e-9);
    assert_at(seen_b->pose.offset, scale(seen_a->pose.offset, 5), 1e-6);
    assert_at(seen_b->mesh.vertices[0], scale(seen_a->mesh.vertices[0], 5), 1e-6);
    Mesh surface;
    assert_true(mesh_read(box->arena, box->arena, arena_format(box->arena, "truth.%s.ply", a->name),
                          1, &surface, &box->error));
    assert_at(box_around(surface.vertices, surface.vertex_count).high,
              scale(solid_bounds(&a->solid, a->pose).high, 5), 1e-6);
  }
  const View *near = usual_input.views, *far = large_input.views;
  assert_at(far->camera.pose.offset, scale(near->camera.pose.offset, 5), 1e-6);
  for (int i = 0; i < near->camera.width * near->camera.height; i++)
    assert_double_equal(far->depth[i], 5 * near->depth[i], 1e-5);
}

static void overhangs_fall_without_their_heavy_part(void** state) {
  for (int k = 0; k < 2; k++) {
    ExampleTruth truth = generate(
        *state, (ExampleOptions){.kind = k ? "counterweight" : "overhang", .seed = 1}, ".");
    assert_true(observe(*state).objects[1].density == (k ? SOLID_DENSITY : 0));
    truth.objects[truth.object_count - 1].solid.densities[0] = SOLID_DENSITY;
    assert_false(rests(*state, truth));
  }
}

static void the_floater_hangs_in_mid_air(void** state) {
  Sandbox* box = *state;
  ExampleTruth truth = generate(box, (ExampleOptions){.kind = "floating", .seed = 1}, ".");
  assert_false(truth.at_rest || rests(box, truth));
  Mesh surface;
  assert_true(mesh_read(box->arena, box->arena, "truth.floater1.ply", 1, &surface, &box->error));
  Box bounds = box_around(surface.vertices, surface.vertex_count);
  assert_true(bounds.low.z > 0.1);

  // The camera sees the table through the space under it.
  const View* view = &observe(box).views[0];
  Vec3 p = camera_project(&view->camera, vec3(box_center(bounds).x, box_center(bounds).y, 0.05));
  long pixel = lround(p.y) * view->camera.width + lround(p.x);
  assert_true(greater(view->depth[pixel], view->depth[pixel + 1]) > p.z + 0.03);
}

// The distance from the table or the nearest piece of furniture.
static double distance_from_background(const ExampleTruth* truth, Vec3 point) {
  double least = fabs(height_above(truth->support, point));
  for (int i = 0; i < truth->furniture_count; i++) {
    const Furniture* piece = &truth->furniture[i];
    Vec3 own = transform(affine_inverse(piece->pose), point);
    least = lesser(least, fabs(hull_height(&piece->hull, own)));
  }
  return least;
}

static void furniture_is_seen_unmasked_and_carries_objects(void** state) {
  static const ExampleOptions kScenes[] = {{.kind = "demo"},
                                           {.kind = "bin", .objects = 4},
                                           {.kind = "step"},
                                           {.kind = "board"},
                                           {.kind = "wall", .scale = 2}};
  for (size_t k = 0; k < sizeof kScenes / sizeof *kScenes; k++) {
    ExampleTruth truth = generate(*state, kScenes[k], ".");
    Frames seen = observe(*state);
    assert_true(seen.has_world && !seen.has_support);
    assert_non_null(strstr(read_text(((Sandbox*)*state)->arena, "truth.json"), "\"furniture\""));
    int count = seen.background.count, explained = 0, raised = 0;
    for (int i = 0; i < count; i++) {
      explained += distance_from_background(&truth, seen.background.points[i]) < 0.006;
      raised += seen.background.points[i].z > 0.02;
    }
    assert_true(explained > 0.98 * count && raised > 0.1 * count);
    assert_true(truth.at_rest && rests(*state, truth));
    truth.furniture_count = 0;
    assert_false(rests(*state, truth));
  }
}

static void the_poster_is_masked_and_cannot_rest(void** state) {
  ExampleTruth truth = generate(*state, (ExampleOptions){.kind = "poster"}, ".");
  const Cloud* cloud = &observe(*state).objects[2].cloud;
  assert_false(truth.at_rest || rests(*state, truth));
  assert_true(cloud->count > 300);
  for (int i = 0; i < cloud->count; i++)
    assert_true(cloud->points[i].z > 0.1 &&
                distance_from_background(&truth, cloud->points[i]) < 0.008);
}

static void meshes_and_masks_can_be_withheld(void** state) {
  Sandbox* box = *state;
  generate(box, (ExampleOptions){.kind = "step", .input = EXAMPLE_NO_MESHES}, ".");
  Frames seen = observe(box);
  assert_string_equal(seen.objects[1].name, "cube1");
  assert_false(object_has_mesh(&seen.objects[0]) || object_has_mesh(&seen.objects[1]));

  generate(box, (ExampleOptions){.kind = "step", .input = EXAMPLE_NO_MASKS}, "bare");
  const char* manifest = read_text(box->arena, "bare/scene.json");
  assert_non_null(strstr(manifest, "\"objects\": \"auto\""));
  assert_null(strstr(manifest, "mask"));
  Bytes a = read_bytes(box, "mask0.png"), b = read_bytes(box, "bare/mask0.png");
  assert_true(a.size == b.size && memcmp(a.data, b.data, a.size) == 0);
}

static void the_slope_is_steeper_than_friction_holds(void** state) {
  ExampleTruth truth = generate(*state, (ExampleOptions){.kind = "slope", .seed = 1}, ".");
  Frames seen = observe(*state);
  double slope = acos(-dot(normalize(seen.gravity), seen.support.normal));
  assert_true(!truth.at_rest && seen.has_gravity);
  assert_true(tan(slope) > 2 * greater(seen.support_friction, seen.objects[0].friction));
  assert_flawed_view_of(&truth.objects[0], &seen.objects[0]);
  assert_double_equal(height_above(seen.support, truth.objects[0].pose.offset), 0, 1e-6);
}

// The surface and the hulls are built apart, and must enclose the same solid.
static void surfaces_enclose_their_hulls(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Solid solids[] = {solid_box(arena, vec3(1, 2, 3)),
                    solid_can(arena, 0.03, 0.1),
                    solid_bottle(arena, 0.03, 0.15),
                    solid_vessel(arena, 0.04, 0.08, 0.05),
                    solid_bracket(arena, vec3(0.1, 0.08, 0.05), 0.02),
                    solid_hammer(arena, vec3(0.05, 0.08, 0.03), 0.2, 0.02)};
  for (size_t s = 0; s < sizeof solids / sizeof *solids; s++) {
    const Mesh* mesh = &solids[s].surface;
    Moments inside = {0};
    for (int t = 0; t < mesh->triangle_count; t++) {
      Vec3 corners[3];
      for (int i = 0; i < 3; i++) corners[i] = mesh->vertices[mesh->triangles[t].v[i]];
      inside = moments_add(inside, polygon_moments(corners, 3), 1);
    }
    MassProperties mass = solid_mass(arena, &solids[s]);
    assert_double_equal(SOLID_DENSITY * inside.volume / mass.mass, 1, 1e-9);
    assert_at(moments_center(inside), mass.center, 1e-9);
  }
}

static void bad_options_are_refused(void** state) {
  Sandbox* box = *state;
  ExampleTruth truth;
  assert_refused(box, try_generate(box, (ExampleOptions){.kind = "heap", .seed = 1}, ".", &truth),
                 "pile");
  assert_refused(
      box,
      try_generate(box, (ExampleOptions){.kind = "pile", .seed = 1, .objects = 121}, ".", &truth),
      "6 to 120");
  assert_refused(
      box,
      try_generate(box, (ExampleOptions){.kind = "nest", .seed = 1, .objects = 9}, ".", &truth),
      "always 5");
  assert_refused(
      box, try_generate(box, (ExampleOptions){.kind = "nest", .seed = 1, .views = 9}, ".", &truth),
      "1 to 8");
  assert_refused(
      box, try_generate(box, (ExampleOptions){.kind = "nest", .seed = 1, .scale = -1}, ".", &truth),
      "0.01 to 100");
  write_text("file", "in the way");
  assert_false(try_generate(box, (ExampleOptions){.kind = "slope", .seed = 1}, "file", &truth));
  assert_int_equal(box->error.kind, ERROR_OUTPUT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_resting_kind_rests_and_matches_its_files),
      SANDBOXED(the_seed_decides_the_bytes),
      SANDBOXED(a_scaled_scene_is_a_similar_copy),
      SANDBOXED(overhangs_fall_without_their_heavy_part),
      SANDBOXED(the_floater_hangs_in_mid_air),
      SANDBOXED(furniture_is_seen_unmasked_and_carries_objects),
      SANDBOXED(the_poster_is_masked_and_cannot_rest),
      SANDBOXED(meshes_and_masks_can_be_withheld),
      SANDBOXED(the_slope_is_steeper_than_friction_holds),
      SANDBOXED(surfaces_enclose_their_hulls),
      SANDBOXED(bad_options_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
