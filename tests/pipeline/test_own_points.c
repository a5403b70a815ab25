// Which points of the background are taken for the host's own.
#include "harness/sandbox.h"
#include "pipeline/host/own_points.h"

static const char kHost[] =
    "<mujoco><worldbody><geom name='floor' type='plane' size='0 0 1'/>"
    "<geom name='base' type='cylinder' size='.08 .1' pos='0 0 .1'/>"
    "<geom name='bin_wall' type='box' size='.005 .15 .05' pos='.6 0 .05'/>"
    "<geom name='bench' type='box' size='.2 .2 .2' pos='-1 0 .2'/>"
    "<geom name='room' type='box' size='3 3 3' contype='0' conaffinity='0'/>"
    "<body name='arm' pos='0 0 .3'><joint type='slide' axis='0 1 0'/>"
    "<geom type='box' size='.2 .05 .005' pos='.2 0 0'/></body></worldbody>"
    "<keyframe><key name='aside' qpos='.5'/></keyframe></mujoco>";

// In the host's frame.
static const Vec3 kOnBase = {0.08, 0, 0.1}, kOnArm = {0.3, 0.5, 0.305};

// The scene's world is shifted and turned in the host's.
static Affine world_to_host(void) {
  return (Affine){rotation_from_vector(vec3(0, 0, 2)), {0.1, 0.2, 0.3}};
}

static bool ignore(Sandbox* box, Frames* frames) {
  write_text("host.xml", kHost);
  Host host = {.path = "host.xml", .keyframe = "aside"};
  assert_succeeds(
      box, host_load(box->arena, inputs_create(box->arena, (Overlay){0}), &host, &box->error));
  return ignore_own_points(box->arena, &host, (Calibration){world_to_host(), radians(1)}, 2,
                           frames);
}

// Whether a point is ignored, both in a cloud and as the one pixel of a camera 1 m above it.
static bool is_ignored_with(Sandbox* box, Vec3 in_host, ObservedObject* object) {
  Vec3 point = transform(affine_inverse(world_to_host()), in_host);
  const Affine eye = {rotation_from_vector(vec3(M_PI, 0, 0)), add(point, vec3(0, 0, 1))};
  Frames cloud = {.objects = object,
                  .object_count = object != NULL,
                  .viewpoint = eye.offset,
                  .background = {&point, NULL, 1}};
  View view = {.camera = {1, 1, 1, 1, 0, 0, eye},
               .depth = (float[]){1},
               .label = (int16_t[]){LABEL_BACKGROUND}};
  Frames image = cloud;
  image.views = &view;
  image.view_count = 1;
  image.background.views = (int[]){0};

  const bool is_ignored = ignore(box, &cloud);
  assert_int_equal(ignore(box, &image), is_ignored);
  assert_int_equal(cloud.background.count, !is_ignored);
  assert_int_equal(image.background.count, !is_ignored);
  assert_int_equal(image.views[0].label[0], is_ignored ? LABEL_IGNORED : LABEL_BACKGROUND);
  assert_int_equal(view.label[0], LABEL_BACKGROUND);
  return is_ignored;
}

static bool is_ignored(Sandbox* box, Vec3 in_host) {
  return is_ignored_with(box, in_host, NULL);
}

static void test_the_links_and_the_base_go_within_the_tolerance(void** state) {
  assert_true(is_ignored(*state, kOnArm));
  assert_true(is_ignored(*state, kOnBase));
  assert_true(is_ignored(*state, add(kOnBase, vec3(0.02, 0, 0))));
  assert_false(is_ignored(*state, add(kOnBase, vec3(0.03, 0, 0))));
  assert_false(is_ignored(*state, sub(kOnArm, vec3(0, 0.5, 0))));  // where it is without the key
}

static void test_what_can_carry_objects_stays(void** state) {
  assert_false(is_ignored(*state, vec3(0.09, 0, 0.001)));  // the floor beside the base
  assert_false(is_ignored(*state, vec3(0.595, 0, 0.07)));
  assert_false(is_ignored(*state, vec3(-1, 0, 0.4)));
}

static void test_a_fixed_thing_stays_if_an_object_touches_it_but_a_link_does_not(void** state) {
  Vec3 points[20];
  for (int i = 0; i < 20; i++)
    points[i] = transform(affine_inverse(world_to_host()), i % 2 ? kOnBase : kOnArm);
  ObservedObject object = {.cloud = {points, NULL, 20}};
  assert_false(is_ignored_with(*state, kOnBase, &object));
  assert_true(is_ignored_with(*state, kOnArm, &object));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_the_links_and_the_base_go_within_the_tolerance),
      SANDBOXED(test_what_can_carry_objects_stays),
      SANDBOXED(test_a_fixed_thing_stays_if_an_object_touches_it_but_a_link_does_not)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
