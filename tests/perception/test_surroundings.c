// The scenery and the way up.
#include "examples/render.h"
#include "examples/solids.h"
#include "harness/shapes.h"
#include "perception/scenes.h"
#include "scene/clouds.h"

// Each piece of furniture is there where objects could touch it: across its inner face.
static void assert_has_furniture(const Shown* shown, double tolerance) {
  for (int i = 0; i < shown->truth.furniture_count; i++) {
    const Furniture* piece = &shown->truth.furniture[i];
    const Vec3 size = piece->size;
    const int thin = size.x < lesser(size.y, size.z) ? 0 : size.y < size.z ? 1 : 2;
    const Vec3 normal = column(piece->pose.linear, thin);
    const double side =
        normal.z > 0.9 || dot(normal, reject(piece->pose.offset, vec3(0, 0, 1))) < 0 ? 1 : -1;
    for (int k = 0; k < 4; k++) {
      Vec3 p = scale(unit_axis(thin), side * component(size, thin) / 2);
      p = add_scaled(p, unit_axis((thin + 1) % 3),
                     (k % 2 ? 0.3 : -0.3) * component(size, (thin + 1) % 3));
      p = add_scaled(p, unit_axis((thin + 2) % 3),
                     (k / 2 ? 0.3 : -0.3) * component(size, (thin + 2) % 3));
      assert_near(height_over_scenery(&shown->seen, transform(piece->pose, p)), 0, tolerance);
    }
  }
}

static void assert_keeps_out(const Shown* shown) {
  const View* view = shown->frames->views;
  int in_empty_space = 0, tested = 0;
  for (int p = 0; p < pixels_of(view); p += 97) {
    for (int k = 1; k <= 5 && view->depth[p] > 0; k++, tested++) {
      const Vec3 before = lerp(point_of(view, p), view->camera.pose.offset, 0.03 * k);
      in_empty_space += height_over_scenery(&shown->seen, before) < -0.002;
    }
  }
  assert_true(in_empty_space <= tested / 1000);
  for (const TrueObject* object = shown->truth.objects;
       object < shown->truth.objects + shown->truth.object_count; object++) {
    for (int i = 0; i < object->solid.surface.vertex_count; i++)
      assert_true(height_over_scenery(&shown->seen,
                                      transform(object->pose, object->solid.surface.vertices[i])) >
                  -0.003);
  }
}

static void test_a_bin_gets_its_floor_and_four_walls(void** state) {
  Shown* shown = show(state, "bin", 1);
  const Observation* seen = look(shown);
  assert_string_equal(seen->scenery->name, "support");
  assert_int_in_range(seen->scenery_count, 6, 8);
  assert_has_furniture(shown, 0.003);
  assert_keeps_out(shown);
  assert_int_equal(seen->up_source, UP_FROM_WORLD);
  assert_vec_near(seen->world_to_model.linear.z, vec3(0, 0, 1), 0);
  assert_string_equal(shown->warnings, "");

  assert_succeeds(shown->box, try_with(shown, (PerceptionOptions){.single_table = true}));
  assert_int_equal(seen->scenery_count, 1);
  assert_true(seen->scenery->is_slab);
}

static void test_a_shelf_gets_each_level(void** state) {
  Shown* shown = show(state, "shelf", 1);
  assert_true(look(shown)->scenery_count <= 10);
  assert_keeps_out(shown);
  for (int b = 0; b < shown->truth.object_count; b++) {
    const TrueObject* object = &shown->truth.objects[b];
    double least = INFINITY;
    for (int i = 0; i < object->solid.surface.vertex_count; i++)
      least = lesser(
          least, height_over_scenery(&shown->seen,
                                     transform(object->pose, object->solid.surface.vertices[i])));
    // It touches the scenery, unless it stands on another object.
    assert_true(least < 0.002 || least > 0.015);
    assert_false(shown->seen.objects[b].is_held);
  }
}

static Furniture panel(Arena* arena, Vec3 low, Vec3 high) {
  return (Furniture){.pose = affine_identity(), .hull = hull_of_box(arena, (Box){low, high})};
}

// The walls are larger in the picture, so they get their slabs first.
static void test_a_board_whose_corners_all_lie_in_walls_gets_a_slab(void** state) {
  Shown* shown = show(state, "step", 1);
  Arena* arena = shown->box->arena;
  Furniture shelf[] = {panel(arena, vec3(-0.27, 0.18, 0), vec3(0.27, 0.2, 0.55)),
                       panel(arena, vec3(-0.27, -0.18, 0), vec3(-0.25, 0.18, 0.55)),
                       panel(arena, vec3(0.25, -0.18, 0), vec3(0.27, 0.18, 0.55)),
                       panel(arena, vec3(-0.25, -0.12, 0.26), vec3(0.25, 0.18, 0.28))};
  const Solid cube = solid_box(arena, vec3(0.08, 0.08, 0.08));
  TrueObject objects[] = {{.solid = cube, .pose = {mat_identity(), {0.05, 0, 0.28}}},
                          {.solid = cube, .pose = {mat_identity(), {-0.05, -0.1, 0}}}};
  View* view = shown->frames->views;
  const Vec3 back = {0, -cos(radians(12)), sin(radians(12))}, right = {1, 0, 0};
  view->camera.pose =
      (Affine){{right, cross(right, back), neg(back)}, add_scaled(vec3(0, 0, 0.26), back, 0.95)};
  const ExampleTruth truth = {objects, 2, shelf, 4, .support = {{0, 0, 1}, 0}};
  const Hit* hits = render_hits(arena, &truth, &view->camera);
  Random random = {1};
  for (int p = 0; p < pixels_of(view); p++) {
    const double depth = hits[p].depth + random_uniform(&random, -3e-3, 3e-3);
    view->depth[p] = depth < 2 ? (float)depth : 0;
    view->label[p] = (int16_t)(hits[p].object < 0 ? LABEL_BACKGROUND : hits[p].object);
  }
  clouds_build(arena, arena, shown->frames);
  const Observation* seen = look(shown);
  bool has_board = false;
  for (const Scenery* piece = seen->scenery; piece < seen->scenery + seen->scenery_count; piece++)
    has_board |= piece->kind == SCENERY_SLAB && strstr(piece->name, "floor");
  assert_true(has_board);
  assert_near(height_over_scenery(seen, vec3(0.05, 0.08, 0.28)), 0, 0.001);
}

// Takes the depth from the background pixels for which `is_gone` holds.
static void blind(Shown* shown, bool (*is_gone)(const Shown*, Vec3)) {
  const View* view = shown->frames->views;
  for (int p = 0; p < pixels_of(view); p++)
    if (view->label[p] < 0 && view->depth[p] > 0 && is_gone(shown, point_of(view, p)))
      view->depth[p] = 0;
}

static bool is_low(const Shown* shown, Vec3 p) {
  (void)shown;
  return p.z < 0.012;
}

static void test_a_floor_that_no_view_shows_is_inferred_between_walls(void** state) {
  Shown* shown = show(state, "bin", 1);
  blind(shown, is_low);
  shown->frames->has_world = false;
  const Observation* seen = look(shown);
  assert_int_equal(seen->up_source, UP_FROM_WALLS);
  assert_true(seen->world_to_model.linear.z.z > cos(radians(3)));
  assert_int_equal(seen->scenery->kind, SCENERY_HIDDEN);
  assert_near(height_over_scenery(seen, vec3(0, 0, 0.005)), 0.01, 0.012);
  assert_contains(shown->warnings, "no view shows the floor");
}

static void test_a_wall_alone_is_no_surface_to_stand_on(void** state) {
  Shown* shown = show(state, "poster", 1);
  blind(shown, is_low);
  assert_false(try_with(shown, (PerceptionOptions){0}));
  assert_int_equal(shown->box->error.kind, ERROR_INPUT);
  assert_contains(shown->box->error.message, "no surface shows under the objects");
}

// The near wall of a bin, as a camera that is level with it would see it.
static bool is_face_of_near_wall(const Shown* shown, Vec3 p) {
  const Furniture* near = NULL;
  const Vec3 eye = shown->frames->views->camera.pose.offset;
  for (int i = 0; i < shown->truth.furniture_count; i++) {
    const Furniture* piece = &shown->truth.furniture[i];
    if (!near || distance(piece->pose.offset, eye) < distance(near->pose.offset, eye)) near = piece;
  }
  return near && hull_height(&near->hull, transform(affine_inverse(near->pose), p)) < 0.004 &&
         p.z < 2 * near->pose.offset.z - 0.008;
}

static void test_a_wall_that_shows_only_its_rim_mirrors_the_other(void** state) {
  Shown* shown = show(state, "bin", 1);
  blind(shown, is_face_of_near_wall);
  const Observation* seen = look(shown);
  int hidden = 0;
  for (int i = 0; i < seen->scenery_count; i++) hidden += seen->scenery[i].kind == SCENERY_HIDDEN;
  assert_int_equal(hidden, 1);
  assert_has_furniture(shown, 0.004);
}

static bool is_right_of_far_wall(Vec3 p) {
  return p.y > 0.11 && p.x > 0.02 && p.x < 0.14 + 0.2 * p.z && p.z > 0.012 && p.z < 0.2;
}

static void test_a_wall_that_shows_in_part_goes_on_to_its_corner(void** state) {
  Shown* shown = show(state, "bin", 1);
  const View* view = shown->frames->views;
  LIST(Vec3) gone = {0};
  for (int p = 0; p < pixels_of(view); p++) {
    const Vec3 own = point_of(view, p);
    if (view->depth[p] == 0 || view->label[p] >= 0 || !is_right_of_far_wall(own)) continue;
    view->label[p] = LABEL_IGNORED;
    if (p % 50 == 0) PUSH(shown->box->arena, gone, own);
  }
  const Observation* seen = look(shown);
  int covered = 0;
  for (int i = 0; i < gone.count; i++) covered += height_over_scenery(seen, gone.items[i]) < 0.004;
  assert_true(gone.count > 50 && covered > 0.9 * gone.count);
}

static void test_the_way_up_is_found_without_a_pose(void** state) {
  const char* const kinds[] = {"wall", "shelf", "poster"};
  for (int k = 0; k < 3; k++) {
    Shown* shown = show(state, kinds[k], 1);
    shown->frames->has_world = false;
    const Observation* seen = look(shown);
    assert_int_equal(seen->up_source, UP_FROM_SURFACE);
    assert_true(seen->world_to_model.linear.z.z > cos(radians(0.3)));
    assert_contains(seen->up_reason, "down");
  }
}

static void turn_world(Shown* shown, double degrees) {
  const Affine turn = {rotation_from_vector(vec3(radians(degrees), 0, 0)), {0, 0, 0}};
  shown->frames->views->camera.pose = compose(turn, shown->frames->views->camera.pose);
  clouds_build(shown->box->arena, shown->box->arena, shown->frames);
}

static void test_a_given_world_is_not_turned_in_silence(void** state) {
  Shown* shown = show(state, "board", 1);
  turn_world(shown, 4);
  assert_vec_near(look(shown)->world_to_model.linear.z, vec3(0, 0, 1), 0);
  assert_contains(shown->warnings, "4.0° off level");
  assert_contains(shown->warnings, "hand-eye");

  turn_world(shown, 86);
  assert_near(look(shown)->world_to_model.linear.z.z, 0, 0.01);
  assert_contains(shown->warnings, "90° from the way up");
}

static void test_a_thing_without_a_mask_becomes_scenery(void** state) {
  Shown* shown = show(state, "table", 1);
  Frames* frames = shown->frames;
  const int bottle = --frames->object_count;
  const Cloud points = frames->objects[bottle].cloud;
  for (int p = 0; p < pixels_of(frames->views); p++)
    if (frames->views->label[p] == bottle) frames->views->label[p] = LABEL_BACKGROUND;
  const Observation* seen = look(shown);
  int covered = 0;
  for (int i = 0; i < points.count; i++)
    covered += fabs(height_over_scenery(seen, points.points[i])) < 0.006;
  assert_true(covered > 0.9 * points.count);
  assert_true(seen->scenery_count <= 6);
}

static void test_only_what_hangs_is_held(void** state) {
  const char* const kinds[] = {"poster", "floating"};
  for (int k = 0; k < 2; k++) {
    const Observation* seen = look(show(state, kinds[k], 1));
    for (int b = 0; b < seen->object_count; b++) {
      assert_int_equal(seen->objects[b].is_held, b == seen->object_count - 1);
      assert_int_equal(seen->objects[b].is_static, seen->objects[b].is_held);
    }
  }
}

static void test_a_rim_goes_on_under_what_lies_on_its_corner(void** state) {
  Shown* shown = show(state, "bin", 1);
  const View* view = shown->frames->views;
  Vec3 corner = {0};
  for (int i = 0; i < 8 * shown->truth.furniture_count; i++) {
    const Furniture* piece = &shown->truth.furniture[i / 8];
    const Vec3 own = transform(piece->pose, piece->hull.vertices[i % 8]);
    if (own.z > 0.03 && own.x + own.y + own.z > corner.x + corner.y + corner.z) corner = own;
  }
  // The first object is replaced by a disc that hides the corner from just in front of it.
  const Vec3 image = camera_project(&view->camera, corner);
  for (int p = 0; p < pixels_of(view); p++) {
    const int row = p / view->camera.width;
    if (view->label[p] == 0) view->label[p] = LABEL_IGNORED;
    if (hypot(p % view->camera.width - image.x, row - image.y) > 25) continue;
    view->label[p] = 0;
    view->depth[p] = (float)(image.z - 0.015);
  }
  clouds_build(shown->box->arena, shown->box->arena, shown->frames);
  assert_true(height_over_scenery(look(shown), corner) < 0.007);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_bin_gets_its_floor_and_four_walls),
      SANDBOXED(test_a_shelf_gets_each_level),
      SANDBOXED(test_a_board_whose_corners_all_lie_in_walls_gets_a_slab),
      SANDBOXED(test_a_floor_that_no_view_shows_is_inferred_between_walls),
      SANDBOXED(test_a_wall_alone_is_no_surface_to_stand_on),
      SANDBOXED(test_a_wall_that_shows_only_its_rim_mirrors_the_other),
      SANDBOXED(test_a_wall_that_shows_in_part_goes_on_to_its_corner),
      SANDBOXED(test_the_way_up_is_found_without_a_pose),
      SANDBOXED(test_a_given_world_is_not_turned_in_silence),
      SANDBOXED(test_a_thing_without_a_mask_becomes_scenery),
      SANDBOXED(test_only_what_hangs_is_held),
      SANDBOXED(test_a_rim_goes_on_under_what_lies_on_its_corner),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
