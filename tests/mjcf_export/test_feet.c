#include "geometry/distance.h"
#include "harness/shapes.h"
#include "mjcf_export/feet.h"

static const double kPress = 1.0 / 60;  // 2 µm

// Each foot is lower than 0.3 mm, reaches just into what it stands on, and is otherwise in its
// host.
static void check_feet(Arena* arena, const Estimate* estimate) {
  Feet feet = feet_build(arena, estimate, kPress, 2);
  assert_int_equal(feet.count, estimate->contact_count);
  for (int i = 0; i < imin(feet.count, estimate->contact_count); i++) {
    const Foot* foot = &feet.items[i];
    const Contact* contact = &estimate->contacts[i];
    const EstimatedBody* body = &estimate->bodies[foot->body];
    assert_true(foot->height > 0 && foot->height <= 0.3e-3);
    int outside = 0;
    for (int k = 0; k < foot->hull.vertex_count; k++)
      outside += hull_height(&body->hulls[foot->host], foot->hull.vertices[k]) > 1e-9;
    assert_true(outside == 1 || outside == 3);
    Hull placed = hull_transform(arena, &foot->hull, body->pose);
    assert_int_equal(foot->body, contact->body[1]);
    assert_near(
        gap_along((Convex){contact->point, 1, {0, 0, 0}}, convex_of(&placed), contact->normal),
        -2e-6, 1e-7);
  }
}

static void test_a_stack_gets_a_foot_at_each_contact(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Blocks* blocks = blocks_create(arena);
  int lower = blocks_stack(blocks, "lower", vec3(0.1, 0.1, 0.03), ON_SUPPORT);
  blocks_stack(blocks, "upper", vec3(0.05, 0.06, 0.03), lower);
  check_feet(arena, &blocks->estimate);
}

// Two bars, each on its edge, that cross over the origin.
static Blocks* crossed_bars(Arena* arena) {
  const double edge = 0.01 * M_SQRT2, gap = 1e-4;
  Blocks* blocks = blocks_create(arena);
  blocks_add(blocks, "lower", vec3(0.2, 0.02, 0.02), vec3(0, 0, 0.1));
  blocks_add(blocks, "upper", vec3(0.02, 0.2, 0.02), vec3(0, 0, 0.1 + 2 * edge + gap));
  for (int b = 0; b < 2; b++)
    blocks->estimate.bodies[b].pose.linear = rotation_from_vector(scale(unit_axis(b), M_PI_4));
  Contact contact = {{0, 1}, {0, 0}, {{0, 0, 0.1 + edge}, {0, 0, 0.1 + edge + gap}}, {0, 0, 1}, 1};
  blocks->estimate.contacts = COPY(arena, Contact, &contact, 1);
  blocks->estimate.contact_count = 1;
  return blocks;
}

static void test_crossing_edges_get_a_flat_tip(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  check_feet(arena, &crossed_bars(arena)->estimate);
}

static void test_a_foot_keeps_out_of_a_third_body(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  for (int side = -1; side <= 1; side += 2) {
    // A thin tab that reaches into the wedge between the bars, to 0.3 mm from their crossing.
    Blocks* blocks = crossed_bars(arena);
    const Vec3 crossing = blocks->estimate.contacts[0].point[0];
    const int tab = blocks_add(blocks, "tab", vec3(0.01, 0.01, 0.1e-3),
                               add(crossing, vec3(side * 5.3e-3, 5.3e-3, 0)));
    check_feet(arena, &blocks->estimate);
    const EstimatedBody* bodies = blocks->estimate.bodies;
    const Foot foot = feet_build(arena, &blocks->estimate, kPress, 2).items[0];
    const Hull placed = hull_transform(arena, &foot.hull, bodies[foot.body].pose),
               other = hull_transform(arena, bodies[tab].hulls, bodies[tab].pose);
    assert_true(convex_separation(convex_of(&placed), convex_of(&other), 1).distance > 0);
  }
}

static void make_light(Arena* arena, EstimatedBody* body, PrimitiveKind kind, Vec3 half_size) {
  body->is_light = true;
  assert_true(
      hull_of_primitive(arena, &(Primitive){kind, affine_identity(), half_size}, body->hulls));
}

static void test_only_bare_boxes_go_without_feet(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Blocks* blocks = blocks_create(arena);
  const Vec3 size = {0.1, 0.1, 0.03};
  blocks_stack(blocks, "box", size, ON_SUPPORT);
  EstimatedBody* body = blocks->estimate.bodies;
  body->is_light = body->is_bare = true;
  assert_int_equal(feet_build(arena, &blocks->estimate, kPress, 2).count, 4);  // it is still a mesh
  make_light(arena, body, PRIMITIVE_BOX, scale(size, 0.5));
  assert_int_equal(feet_build(arena, &blocks->estimate, kPress, 2).count, 0);

  body->is_bare = false;
  const Feet feet = feet_build(arena, &blocks->estimate, kPress, 2);
  assert_int_equal(feet.count, 4);
  for (const Foot* foot = feet.items; foot < feet.items + feet.count; foot++) {
    const Primitive* ball = foot->hull.primitive;
    assert_int_equal(ball->kind, PRIMITIVE_SPHERE);
    assert_near(transform(body->pose, ball->frame.offset).z - ball->half_size.x, -2e-6, 1e-7);
    assert_true(hull_height(body->hulls, ball->frame.offset) + ball->half_size.x <= 0.3e-3);
  }
}

// The contact is at a corner of the sphere's hull, which lies 0.5 mm outside the sphere.
static void test_a_foot_lands_on_the_sphere_and_not_on_its_hull(void** state) {
  Arena* arena = ((Sandbox*)*state)->arena;
  Blocks* blocks = blocks_create(arena);
  blocks_add(blocks, "ball", vec3(0.06, 0.06, 0.06), vec3(0, 0, 0.1));
  EstimatedBody* bodies = blocks->estimate.bodies;
  make_light(arena, bodies, PRIMITIVE_SPHERE, vec3(0.03, 0.03, 0));
  const Hull* hull = bodies->hulls;
  const Vec3 up = {0, 0, 1},
             top =
                 transform(bodies->pose,
                           hull->vertices[farthest_along(hull->vertices, hull->vertex_count, up)]);
  blocks_add(blocks, "plank", vec3(0.1, 0.1, 0.02), add_scaled(top, up, 0.01012));
  bodies = blocks->estimate.bodies;
  make_light(arena, &bodies[1], PRIMITIVE_BOX, vec3(0.05, 0.05, 0.01));
  Contact contact = {{0, 1}, {0, 0}, {top, add_scaled(top, up, 0.12e-3)}, up, 1};
  blocks->estimate.contacts = &contact;
  blocks->estimate.contact_count = 1;

  const Feet feet = feet_build(arena, &blocks->estimate, kPress, 2);
  assert_int_equal(feet.count, 1);
  for (const Foot* foot = feet.items; foot < feet.items + feet.count; foot++) {
    assert_int_equal(foot->body, 1);
    const Primitive* ball = foot->hull.primitive;
    const Vec3 center = transform(bodies[1].pose, ball->frame.offset);
    assert_near(distance(center, bodies->pose.offset) - 0.03 - ball->half_size.x, -4e-6, 3e-6);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_a_stack_gets_a_foot_at_each_contact),
      SANDBOXED(test_crossing_edges_get_a_flat_tip),
      SANDBOXED(test_a_foot_keeps_out_of_a_third_body),
      SANDBOXED(test_only_bare_boxes_go_without_feet),
      SANDBOXED(test_a_foot_lands_on_the_sphere_and_not_on_its_hull),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
