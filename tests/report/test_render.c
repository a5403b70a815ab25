#include "harness/sandbox.h"
#include "report/portrait.h"
#include "report/shading.h"
#include "simulator/simulator.h"
#include "validation/load.h"

// 1 m above the origin, looking down, with the world's y toward the top of the picture.
static const Camera kCamera = {
    64, 48, 60, 70, 30.3, 22.6, {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {0, 0, 1}}};
static const Affine kWorld = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}};

static const mjModel* load(Sandbox* box, const char* xml) {
  Loaded loaded;
  assert_succeeds(box, load_text(box->arena, &(ModelText){.xml = xml}, &loaded, &box->error));
  return loaded.model;
}

static void depths_agree_with_mujocos_rays(void** state) {
  Sandbox* box = *state;
  // The tilted plane reaches behind the camera.
  const mjModel* model =
      load(box,
           "<mujoco><worldbody><geom type='plane' size='9 9 1' pos='0 0 -0.2' euler='20 0 0'/>"
           "<geom type='box' size='.1 .08 .05' pos='-.3 .15 0' euler='10 20 30'/>"
           "<geom type='box' size='.1 .08 .05' pos='0 .15 0' euler='170 10 30'/>"
           "<geom type='cylinder' size='.08 .05' pos='.3 .15 0' euler='30 0 0'/>"
           "<geom type='capsule' size='.05 .08' pos='-.3 -.15 0' euler='0 70 0'/>"
           "<geom type='ellipsoid' size='.1 .07 .05' pos='0 -.15 0'/>"
           "<geom size='.08' pos='.3 -.15 0'/><geom size='.3' group='3'/></worldbody></mujoco>");
  mjData* data = own_data(box->arena, mj_makeData(model));
  mj_forward(model, data);
  Shapes shapes = shapes_create(box->arena, model);
  const Projection seen = render_project(box->arena, (Posed){&shapes, &kWorld, NULL}, kCamera);
  const DepthBuffer buffer = render_depth(box->arena, &seen, pixel_box_of(&kCamera));
  const mjtByte groups[mjNGROUP] = {1, 1, 1};
  int pixels[8] = {0}, agreed[8] = {0};
  for (int v = 0, i = 0; v < kCamera.height; v++) {
    for (int u = 0; u < kCamera.width; u++, i++) {
      Vec3 ray = sub(camera_unproject(&kCamera, u, v, 1), kCamera.pose.offset);
      int geom;
      double depth = mj_ray(model, data, (mjtNum[]){0, 0, 1}, (mjtNum[]){ray.x, ray.y, ray.z},
                            groups, 1, -1, &geom, NULL);
      if (geom < 0) continue;
      pixels[geom]++;
      agreed[geom] += fabs(depth - 1 / buffer.nearness[i]) < (geom <= 2 ? 1e-5 : 3e-3);
    }
  }
  // Facets fall short of a round geom at its rim.
  for (int g = 0; g < 7; g++) assert_true(pixels[g] > 50 && agreed[g] > 0.9 * pixels[g]);
  assert_int_equal(agreed[1] + agreed[2], pixels[1] + pixels[2]);
}

static void a_texture_lies_where_its_coordinates_put_it(void** state) {
  Sandbox* box = *state;
  const mjModel* model =
      load(box,
           "<mujoco><asset><texture name='t' type='2d' builtin='flat' width='8' height='8'/>"
           "<material name='m' texture='t'/><mesh name='s' inertia='shell' "
           "vertex='-.3 -.3 0  .3 -.3 0  .3 .3 0  -.3 .3 0' texcoord='0 0  1 0  1 1  0 1' "
           "face='0 1 2  0 2 3'/></asset><worldbody><geom type='mesh' mesh='s' material='m' "
           "contype='0' conaffinity='0'/></worldbody></mujoco>");
  // Red where u is high, and green where v is.
  for (int i = 0; i < 64; i++) {
    model->tex_data[3 * i] = i % 8 >= 4 ? 255 : 0;
    model->tex_data[3 * i + 1] = i / 8 >= 4 ? 255 : 0;
  }
  Shapes shapes = shapes_create(box->arena, model);
  const Projection seen = render_project(box->arena, (Posed){&shapes, &kWorld, NULL}, kCamera);
  const DepthBuffer buffer = render_depth(box->arena, &seen, pixel_box_of(&kCamera));
  Shading* shading = shading_create(box->arena, &seen, NULL);
  for (int i = 0; i < 4; i++) {
    Vec3 at = camera_project(&kCamera, vec3(i & 1 ? 0.15 : -0.15, i & 2 ? 0.15 : -0.15, 0));
    const int id = buffer.ids[(int)at.y * kCamera.width + (int)at.x];
    uint8_t rgb[3];
    color_to_bytes(shade(shading, id, (float)at.x, (float)at.y), rgb);
    assert_near(rgb[0], (i & 1 ? 255 : 0), 2);
    assert_near(rgb[1], (i & 2 ? 255 : 0), 2);
  }
}

// A red cube on a blue floor, with two green walls before it and one behind.
static void walls_before_the_subject_are_see_through(void** state) {
  Sandbox* box = *state;
  const mjModel* model = load(
      box,
      "<mujoco><default><geom type='box' size='1 .005 1' rgba='0 1 0 1'/></default><worldbody>"
      "<geom size='1 1 .05' pos='0 0 -.1' rgba='0 0 1 1'/><geom pos='0 -.08 0'/>"
      "<geom pos='0 -.1 0'/><geom pos='0 .08 0'/>"
      "<body><freejoint/><geom size='.05 .05 .05' rgba='1 0 0 1'/></body></worldbody></mujoco>");
  const Shapes shapes = shapes_create(box->arena, model);
  const Affine poses[] = {kWorld, kWorld};
  const Framing framing = {
      .framed = (bool[]){false, true}, .poses = poses, .direction = {0, 1, -0.3}};
  const Picture picture = portrait_render(box->arena, (Posed){&shapes, poses, NULL}, framing);
  const uint8_t* cube = &picture.rgb[3 * (picture.height / 2 * picture.width + picture.width / 2)];
  const uint8_t* floor = &picture.rgb[3 * (picture.height - 1) * picture.width];
  assert_true(cube[0] > 2 * cube[1] && cube[1] > 20);
  assert_true(floor[2] > 60 && floor[1] > 60);
  // The wall behind stays solid.
  assert_true(picture.rgb[1] > 100 && picture.rgb[0] == 0 && picture.rgb[2] == 0);
}

// Its facets are drawn from the front only, so each primitive must wind the right way.
static void a_model_looks_as_mujoco_shows_it(void** state) {
  Sandbox* box = *state;
  const mjModel* compiled =
      load(box,
           "<mujoco><worldbody><geom type='box' size='.1 .08 .05' pos='-.3 0 0'/>"
           "<geom type='cylinder' size='.08 .05'/><geom size='.08' pos='.3 0 0'/>"
           "</worldbody></mujoco>");
  ModelGeom geoms[] = {
      {"", {mat_identity(), {-0.3, 0, 0}}, PRIMITIVE_BOX, .half_size = {0.1, 0.08, 0.05}},
      {"", kWorld, PRIMITIVE_CYLINDER, .half_size = {0.08, 0.08, 0.05}},
      {"", {mat_identity(), {0.3, 0, 0}}, PRIMITIVE_SPHERE, .half_size = {0.08, 0.08, 0}}};
  const Model model = {&(ModelBody){.geoms = geoms, .geom_count = 3}, .body_count = 1};
  const Shapes shapes[] = {shapes_create(box->arena, compiled),
                           shapes_of_model(box->arena, &model)};
  DepthBuffer buffers[2];
  for (int k = 0; k < 2; k++) {
    const Projection seen = render_project(box->arena, (Posed){&shapes[k], &kWorld, NULL}, kCamera);
    buffers[k] = render_depth(box->arena, &seen, pixel_box_of(&kCamera));
  }
  int covered = 0;
  for (int i = 0; i < kCamera.width * kCamera.height; i++) {
    assert_near(buffers[0].nearness[i], buffers[1].nearness[i], 1e-5);
    covered += buffers[0].ids[i] >= 0;
  }
  assert_true(covered > 250);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOXED(depths_agree_with_mujocos_rays),
                                     SANDBOXED(a_texture_lies_where_its_coordinates_put_it),
                                     SANDBOXED(a_model_looks_as_mujoco_shows_it),
                                     SANDBOXED(walls_before_the_subject_are_see_through)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
