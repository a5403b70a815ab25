// The writers of URDF and USD. tests/engines loads their files in PyBullet and OpenUSD.
#include <stdlib.h>

#include "core/json.h"
#include "core/path.h"
#include "core/text.h"
#include "exported.h"
#include "geometry/distance.h"
#include "geometry/random.h"
#include "geometry/union.h"
#include "mjcf_export/bullet_shapes.h"
#include "mjcf_export/identifiers.h"
#include "mjcf_export/small_hulls.h"
#include "mjcf_export/urdf.h"
#include "mjcf_export/usd.h"
#include "simulator/convert.h"

static const double kClearance = 1.2e-4;

static const char* text_of(Assets files, const char* path) {
  for (int i = 0; i < files.count; i++)
    if (texts_match(files.items[i].path, path)) return files.items[i].text;
  fail_msg("no file is named %s", path);
  return "";
}

static int count_in(const char* text, const char* part) {
  int count = 0;
  for (; (text = strstr(text, part)); text++) count++;
  return count;
}

static int count_files(Assets files, const char* part) {
  int count = 0;
  for (int i = 0; i < files.count; i++) count += strstr(files.items[i].path, part) != NULL;
  return count;
}

static ModelGeom mesh_geom(Hull hull) {
  return (ModelGeom){.frame = affine_identity(),
                     .mesh = {hull.vertices, hull.vertex_count, hull.faces, hull.face_count}};
}

// One body, whose pose is yet to be given, over a table at z = 0.
static Model over_a_table(Arena* arena, const ModelGeom* geoms, int count) {
  const ModelGeom table = {
      .frame = {mat_identity(), {0, 0, -0.1}}, .kind = PRIMITIVE_BOX, .half_size = {1, 1, 0.1}};
  const ModelBody bodies[] = {
      {"thing", affine_identity(), .mass = {1, .inertia = mat_identity()}, .friction = 0.64,
       .geoms = COPY(arena, ModelGeom, geoms, count), .geom_count = count},
      {"support", affine_identity(), .is_static = true, .friction = 0.81,
       .geoms = COPY(arena, ModelGeom, &table, 1), .geom_count = 1}};
  return (Model){COPY(arena, ModelBody, bodies, 2), 1, 2, .gravity = 9.81, .clearance = kClearance};
}

static double lowest(const ModelBody* body) {
  const ModelGeom* geom = body->geoms;
  return box_around_posed(geom->mesh.vertices, geom->mesh.vertex_count,
                          compose(body->pose, geom->frame))
      .low.z;
}

static Model standing(Arena* arena, Vec3 size, Vec3 turn) {
  const ModelGeom geom = mesh_geom(box_hull(arena, size));
  const Model model = over_a_table(arena, &geom, 1);
  model.bodies->pose.linear = rotation_from_vector(turn);
  model.bodies->pose.offset.z = kClearance - lowest(model.bodies);
  return model;
}

static void test_identifiers_are_valid_and_distinct(void** state) {
  Sandbox* box = *state;
  const char* const long_name = arena_format(box->arena, "n%0199d", 0);
  const char* const cases[][2] = {{"a b", "a_b_3"},
                                  {"a_b", "a_b"},
                                  {"A_B", "A_B_4"},
                                  {"a_b_2", "a_b_2"},
                                  {"3/4\"", "object_3_4"},
                                  {"é", "object"},
                                  {"World", "World_2"},
                                  {"scenery", "scenery_2"},
                                  {"Support", "Support_2"},
                                  {long_name, arena_format(box->arena, "%.40s", long_name)},
                                  {long_name, arena_format(box->arena, "%.40s_2", long_name)},
                                  {"support", "support"}};
  enum { COUNT = sizeof cases / sizeof *cases };
  const Model model = {NEW(box->arena, ModelBody, COUNT), COUNT - 1, .body_count = COUNT};
  for (int b = 0; b < COUNT; b++) model.bodies[b].name = cases[b][0];
  const char* const* identifiers = body_identifiers(box->arena, &model);
  for (int b = 0; b < COUNT; b++) assert_string_equal(identifiers[b], cases[b][1]);
}

static void test_names_stay_text(void** state) {
  Sandbox* box = *state;
  const Model model = standing(box->arena, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0));
  model.bodies->name = "../a \"b\" \\ <&> @é@\n";
  const Assets files = urdf_files(box->arena, &model, false);
  const json_t* poses = json_owned(box->arena, json_loads(text_of(files, POSES_FILE), 0, NULL));
  const json_t* entry = json_array_get(json_object_get(poses, "objects"), 0);
  assert_string_equal(json_string_value(json_object_get(entry, "name")), model.bodies->name);
  assert_contains(text_of(files, json_string_value(json_object_get(entry, "file"))),
                  "<link name=\"a_b\">");
  assert_contains(text_of(usd_files(box->arena, &model, false), STAGE_FILE),
                  "displayName = \"../a \\\"b\\\" \\\\ <&> @é@\\012\"\n");
}

static Model twins_in_colour(Sandbox* box, bool textured) {
  Blocks* blocks = blocks_create(box->arena);
  blocks_stack(blocks, "top", vec3(0.04, 0.03, 0.02),
               blocks_stack(blocks, "base", vec3(0.1, 0.06, 0.04), ON_SUPPORT));
  blocks_add(blocks, "twin", vec3(0.04, 0.03, 0.02), vec3(0.1, 0, 0.05));
  photograph_all(blocks, vec3(0.3, -0.2, 0.3));
  return visible_model_of(box, blocks, textured);
}

static void assert_in_order(Assets files) {
  for (int i = 0; i < files.count; i++) {
    const Asset file = files.items[i];
    if (strchr(file.path, '/'))
      assert_true(asset_is_intact(asset_name(file), file.text, file.size));
    for (int later = i + 1; later < files.count; later++) {
      assert_string_not_equal(file.path, files.items[later].path);
      assert_null(strstr(file.text, path_name(files.items[later].path)));
    }
  }
}

static void test_no_file_names_a_later_one(void** state) {
  Sandbox* box = *state;
  const Model model = twins_in_colour(box, true);
  const Assets urdf = urdf_files(box->arena, &model, false),
               usd = usd_files(box->arena, &model, false);
  assert_in_order(urdf);
  assert_in_order(usd);
  assert_int_equal(count_files(urdf, ".urdf"), 2 * 4);
  assert_int_equal(count_files(urdf, ".mtl"), 4);
  assert_int_equal(count_files(usd, ".png"), 4);
  assert_contains(text_of(urdf, LOADER_FILE), "def load(");
}

static void test_equal_meshes_are_written_once_and_feet_never(void** state) {
  Sandbox* box = *state;
  const Model model = twins_in_colour(box, false);
  assert_true(model.bodies[0].geom_count > 1);
  const Assets urdf = urdf_files(box->arena, &model, false);
  assert_int_equal(count_files(urdf, "_hull"), 2);
  assert_int_equal(count_files(urdf, "_visual"), 2);
  assert_contains(text_of(urdf, EXACT_URDF_FOLDER "/twin.urdf"), "../assets/top_hull0-");
  const char* stage = text_of(usd_files(box->arena, &model, false), STAGE_FILE);
  assert_int_equal(count_in(stage, "point3f[] points"), 4);
  assert_int_equal(count_in(stage, "</Meshes/top_hull0>"), 2);
  assert_int_equal(count_in(stage, "PhysicsCollisionAPI"), 4);
}

static void test_only_free_bodies_move_and_are_soft(void** state) {
  Sandbox* box = *state;
  Model model = standing(box->arena, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0));
  for (int i = 0; i < 4; i++) {
    const bool is_soft = i & 1, is_free = i & 2;
    model.bodies->is_static = !is_free;
    const char *urdf = text_of(urdf_files(box->arena, &model, is_soft), URDF_FOLDER "/thing.urdf"),
               *stage = text_of(usd_files(box->arena, &model, is_soft), STAGE_FILE);
    assert_int_equal(count_in(urdf, "<mass value=\"0\"/>"), !is_free);
    assert_int_equal(count_in(urdf, "<stiffness value=\"40875\"/>"), is_soft && is_free);
    assert_int_equal(count_in(stage, "PhysicsRigidBodyAPI"), is_free);
    assert_int_equal(count_in(stage, "compliantContactStiffness = 40875"), is_soft && is_free);
  }
  model.body_count = 1;
  assert_contains(text_of(urdf_files(box->arena, &model, false), POSES_FILE), "\"scenery\": null");
}

static double bullet_friction(Assets files, const char* path) {
  const char* const key = "<lateral_friction value=\"";
  const char* element = strstr(text_of(files, path), key);
  return element ? strtod(element + strlen(key), NULL) : NAN;
}

static void test_bullets_product_of_frictions_is_the_larger_one(void** state) {
  Sandbox* box = *state;
  const Model model = standing(box->arena, vec3(0.1, 0.1, 0.1), vec3(0, 0, 0));
  const double cases[][2] = {{0.8, 0.8}, {0.1, 0.8}, {1.5, 0.3}, {0, 0.8}, {0.8, 0}, {0, 0}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    for (int b = 0; b < 2; b++) model.bodies[b].friction = cases[i][b];
    const Assets files = urdf_files(box->arena, &model, false);
    const double product = bullet_friction(files, URDF_FOLDER "/thing.urdf") *
                           bullet_friction(files, URDF_FOLDER "/scenery.urdf");
    assert_true(fabs(product - greater(cases[i][0], cases[i][1])) < 1e-8);
  }
}

// MuJoCo reads URDF too. The turns include those at which roll and yaw are about one axis.
static void test_primitives_keep_their_frames_and_sizes(void** state) {
  Sandbox* box = *state;
  const Mat3 upright = rotation_from_vector(vec3(0, M_PI / 2, 0)),
             turn = rotation_from_vector(vec3(0.7, 0, 0));
  const ModelGeom geoms[] = {
      {.frame = {mat_mul(upright, turn), {1, 2, 3}}, PRIMITIVE_BOX, .half_size = {0.1, 0.2, 0.3}},
      {.frame = {mat_mul(transpose(upright), turn), {0, 0, 1}},
       PRIMITIVE_CYLINDER,
       .half_size = {0.1, 0.1, 0.3}},
      {.frame = {mat_identity(), {0, 1, 1}}, PRIMITIVE_SPHERE, .half_size = {0.2, 0.2, 0}},
      {.frame = {rotation_from_vector(vec3(1, -2, 0.5)), {1, 0, 1}},
       PRIMITIVE_CAPSULE,
       .half_size = {0.1, 0.1, 0.4}}};
  const Model model = over_a_table(box->arena, geoms, 4);
  const Assets files = urdf_files(box->arena, &model, false);
  const mjModel* read =
      load_model(box, &(SceneFiles){.xml = text_of(files, EXACT_URDF_FOLDER "/thing.urdf")});
  const int types[] = {mjGEOM_BOX,      mjGEOM_CYLINDER, mjGEOM_SPHERE,
                       mjGEOM_CYLINDER, mjGEOM_SPHERE,   mjGEOM_SPHERE};
  assert_int_equal(read->ngeom, 6);
  for (int g = 0; g < 6; g++) {
    const ModelGeom* geom = &geoms[imin(g, 3)];
    const Affine pose = load_pose(ROW(read->geom_pos, g, 3), ROW(read->geom_quat, g, 4));
    const double end = g < 4 ? 0 : (2 * g - 9) * geom->half_size.z;
    assert_int_equal(read->geom_type[g], types[g]);
    assert_near(distance(pose.offset, transform(geom->frame, vec3(0, 0, end))), 0, 1e-8);
    assert_near(rotation_angle(mat_mul(transpose(pose.linear), geom->frame.linear)), 0, 1e-6);
    assert_near(ROW(read->geom_size, g, 3)[0], geom->half_size.x, 1e-9);
  }
  const char* for_bullet = strstr(text_of(files, URDF_FOLDER "/thing.urdf"), "<collision>");
  assert_contains(for_bullet, "<cylinder radius=\"0.099\" length=\"0.598\"/>");
  assert_contains(for_bullet, "<cylinder radius=\"0.099\" length=\"0.8\"/>");
  assert_int_equal(count_in(for_bullet, "<sphere radius=\"0.1\"/>"), 2);
  const char* stage = text_of(usd_files(box->arena, &model, false), STAGE_FILE);
  assert_contains(stage, "xformOp:scale = (0.1, 0.2, 0.3)");
  assert_contains(strstr(stage, "def Cylinder"), "height = 0.6\n");
  assert_contains(strstr(stage, "def Sphere"), "radius = 0.2\n");
  assert_contains(strstr(stage, "def Capsule"), "height = 0.8\n");
}

// On a face, an edge and a corner; a sheet that is thinner than the margin; and a needle.
static void test_bullets_margin_just_reaches_the_table(void** state) {
  Sandbox* box = *state;
  const Vec3 cube = {0.05, 0.05, 0.05}, level = {0, 0, 0}, tilted = {0.7, 0.5, 0};
  const struct {
    Vec3 size, turn;
    int spheres;
  } cases[] = {{cube, level, 4},
               {cube, {0.7, 0, 0}, 2},
               {cube, tilted, 0},
               {{0.1, 0.1, 0.0004}, level, 4},
               {{0.0005, 0.0005, 0.1}, tilted, 0}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const Model model = standing(box->arena, cases[i].size, cases[i].turn),
                shapes = bullet_shapes(box->arena, &model);
    const ModelBody* body = shapes.bodies;
    assert_near(lowest(body) - kBulletMargin, 0, 1e-7);
    assert_int_equal(body->geom_count, 1 + cases[i].spheres);
    const Convex core = {body->geoms->mesh.vertices, .count = body->geoms->mesh.vertex_count};
    for (int g = 1; g < body->geom_count; g++) {
      const Vec3 center = body->geoms[g].frame.offset;
      assert_near(convex_separation(core, (Convex){&center, .count = 1}, 1).distance, 0, 1e-7);
      assert_near(transform(body->pose, center).z - body->geoms[g].half_size.x, 0, 1e-7);
    }
  }
  const Model model = standing(box->arena, cube, level);
  const Mesh core = bullet_shapes(box->arena, &model).bodies->geoms->mesh;
  assert_near(box_around(core.vertices, core.vertex_count).high.x + kBulletMargin,
              0.025 + kClearance / 2, kClearance);
}

// A block lies on the wedge's slope, or hovers so near it that only the margins would touch.
static void test_the_tip_of_a_wedge_keeps_out_of_both_neighbours(void** state) {
  Sandbox* box = *state;
  const Vec3 corners[] = {{0, -0.05, 0},  {0, 0.05, 0},       {0.2, -0.05, 0},
                          {0.2, 0.05, 0}, {0.2, -0.05, 0.02}, {0.2, 0.05, 0.02}};
  Hull hull;
  assert_true(hull_build(box->arena, corners, 6, &hull));
  const ModelGeom wedge = mesh_geom(hull);
  const Mat3 slope = rotation_from_vector(vec3(0, -atan(0.1), 0));
  for (int gap = 1; gap <= 4; gap += 3) {
    ModelGeom block = mesh_geom(box_hull(box->arena, vec3(0.1, 0.05, 0.02)));
    block.frame = (Affine){slope, mat_apply(slope, vec3(0.055, 0, 0.01 + gap * kClearance))};
    Model model = over_a_table(box->arena, &wedge, 1);
    model.bodies->pose.offset.z = kClearance;
    ModelBody bodies[] = {model.bodies[0], model.bodies[0], model.bodies[1]};
    bodies[1].geoms = &block;
    model = (Model){bodies, 2, 3, .clearance = kClearance};
    const ModelBody* shapes = bullet_shapes(box->arena, &model).bodies;
    const Mesh below = shapes[0].geoms->mesh, above = shapes[1].geoms->mesh;
    for (int i = 0; i < above.vertex_count; i++)
      above.vertices[i] = transform(block.frame, above.vertices[i]);
    const Separation cores =
        convex_separation((Convex){below.vertices, .count = below.vertex_count},
                          (Convex){above.vertices, .count = above.vertex_count}, 1);
    assert_near(lowest(&shapes[0]), kBulletMargin, 1e-5);
    assert_near(cores.distance, 2 * kBulletMargin + (gap - 1) * kClearance / 2,
                1e-5 + (gap - 1) * kClearance / 2);
  }
}

static Model primitive_standing(Arena* arena, const ModelGeom* geoms, int count, Vec3 turn) {
  const Model model = over_a_table(arena, geoms, count);
  Affine* pose = &model.bodies->pose;
  pose->linear = rotation_from_vector(turn);
  const Primitive solid = {geoms->kind, *pose, geoms->half_size};
  pose->offset.z = kClearance - primitive_farthest(&solid, vec3(0, 0, -1)).z;
  return model;
}

static void test_a_primitive_that_bullet_would_round_off_becomes_a_hull(void** state) {
  Sandbox* box = *state;
  const Vec3 turns[] = {{0, 0, 0.3}, {0.7, 0.5, 0}, {0.6 * M_PI / 2, 0.8 * M_PI / 2, 0}};
  for (PrimitiveKind kind = PRIMITIVE_BOX; kind <= PRIMITIVE_CYLINDER; kind++) {
    const ModelGeom geom = {.frame = affine_identity(), kind, .half_size = {0.03, 0.03, 0.05}};
    for (int i = 0; i < 3; i++) {
      const Model model = primitive_standing(box->arena, &geom, 1, turns[i]);
      const ModelBody* body = bullet_shapes(box->arena, &model).bodies;
      assert_int_equal(body->geoms->kind, i ? PRIMITIVE_NONE : kind);
      if (i) assert_near(lowest(body), kBulletMargin, 1e-7);
    }
  }
  // A cylinder that lies has a flat side under its axis.
  const ModelGeom can = {
      .frame = affine_identity(), PRIMITIVE_CYLINDER, .half_size = {0.03, 0.03, 0.05}};
  const Model model = primitive_standing(box->arena, &can, 1, turns[2]);
  const ModelBody* body = bullet_shapes(box->arena, &model).bodies;
  Vec3 sum = {0};
  assert_int_equal(body->geom_count, 1 + 4);
  for (int g = 1; g < body->geom_count; g++)
    sum = add(sum, transform(body->pose, body->geoms[g].frame.offset));
  assert_near(distance(scale(sum, 0.25), vec3(0, 0, kBulletMargin)), 0, 1e-4);
}

static void test_only_a_ball_keeps_its_feet_in_bullet(void** state) {
  Sandbox* box = *state;
  ModelGeom geoms[] = {{.frame = affine_identity(), PRIMITIVE_SPHERE, .half_size = {0.03, 0.03, 0}},
                       {.frame = {mat_identity(), {0.002, 0, -0.028 - kClearance}},
                        PRIMITIVE_SPHERE,
                        .half_size = {0.002, 0.002, 0},
                        .is_foot = true}};
  Model model = primitive_standing(box->arena, geoms, 2, vec3(0, 0, 0));
  const Assets files = urdf_files(box->arena, &model, false);
  assert_int_equal(count_in(text_of(files, URDF_FOLDER "/thing.urdf"), "<collision>"), 2);
  assert_int_equal(count_in(text_of(files, EXACT_URDF_FOLDER "/thing.urdf"), "<collision>"), 1);
  geoms->kind = PRIMITIVE_BOX;
  geoms->half_size.z = 0.03;
  model = primitive_standing(box->arena, geoms, 2, vec3(0, 0, 0));
  assert_int_equal(bullet_shapes(box->arena, &model).bodies->geom_count, 1);
}

static void test_a_large_hull_is_cut_into_pieces_that_fill_it(void** state) {
  Sandbox* box = *state;
  enum { POINTS = 300 };
  Vec3 points[POINTS];
  Random random = {1};
  for (int i = 0; i < POINTS; i++) points[i] = scale(random_direction(&random), 0.1);
  Hull ball;
  assert_true(hull_build(box->arena, points, POINTS, &ball));
  const ModelGeom geom = mesh_geom(ball);
  const Model model = over_a_table(box->arena, &geom, 1);
  const ModelBody* body = with_small_hulls(box->arena, &model, 64).bodies;
  assert_int_in_range(body->geom_count, 5, 16);
  Hull pieces[16];
  for (int g = 0; g < body->geom_count; g++) {
    const Mesh mesh = body->geoms[g].mesh;
    assert_int_in_range(mesh.vertex_count, 4, 64);
    assert_true(hull_build(box->arena, mesh.vertices, mesh.vertex_count, &pieces[g]));
    for (int i = 0; i < mesh.vertex_count; i++)
      assert_true(hull_height(&ball, mesh.vertices[i]) < 1e-12);
  }
  for (int f = 0; f < ball.face_count; f++) {
    const Vec3 p = triangle_point(ball.vertices, ball.faces[f], vec3(0.3, 0.3, 0.4));
    assert_true(union_height(pieces, body->geom_count, p, NULL) < 1e-12);
    assert_true(union_height(pieces, body->geom_count, scale(p, 0.5), NULL) < 1e-12);
  }
  assert_int_equal(
      count_in(text_of(usd_files(box->arena, &model, false), STAGE_FILE), "convexHull"),
      body->geom_count);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_identifiers_are_valid_and_distinct),
      SANDBOXED(test_names_stay_text),
      SANDBOXED(test_no_file_names_a_later_one),
      SANDBOXED(test_equal_meshes_are_written_once_and_feet_never),
      SANDBOXED(test_only_free_bodies_move_and_are_soft),
      SANDBOXED(test_bullets_product_of_frictions_is_the_larger_one),
      SANDBOXED(test_primitives_keep_their_frames_and_sizes),
      SANDBOXED(test_bullets_margin_just_reaches_the_table),
      SANDBOXED(test_the_tip_of_a_wedge_keeps_out_of_both_neighbours),
      SANDBOXED(test_a_primitive_that_bullet_would_round_off_becomes_a_hull),
      SANDBOXED(test_only_a_ball_keeps_its_feet_in_bullet),
      SANDBOXED(test_a_large_hull_is_cut_into_pieces_that_fill_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
