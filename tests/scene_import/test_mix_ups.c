// Generated scenes with one usual mistake each, which the import must name.
#include "harness/example.h"
#include "scene_import/manifest/read.h"
#include "scene_import/shot.h"

typedef struct {
  Sandbox* box;
  Frames clean;
  Manifest manifest;  // for the next import
  const char* warnings;
  bool is_trusted;
} Scene;

static void note_warning(void* user, const char* message) {
  Scene* scene = user;
  scene->warnings = arena_format(scene->box->arena, "%s%s\n", scene->warnings, message);
}

static void read_manifest(Scene* scene) {
  assert_succeeds(scene->box, manifest_read(scene->box->arena, MANIFEST, &(ImportOptions){0},
                                            &scene->manifest, &scene->box->error));
  for (int v = 0; v < scene->manifest.views.count; v++)
    scene->manifest.views.items[v].color.path = NULL;
}

// Imports the manifest as the test has changed it, and then takes the changes back.
static bool import(Scene* scene) {
  Arena* arena = scene->clean.views ? arena_child(scene->box->arena) : scene->box->arena;
  const ImportOptions options = {note_warning, scene, 1, .trusts_input = scene->is_trusted};
  Frames frames;
  Error error = {0};
  scene->warnings = "";
  const bool is_imported = import_manifest(arena, &scene->manifest, options, &frames, &error);
  if (scene->clean.views) arena_release(arena);
  if (!scene->clean.views) scene->clean = frames;
  read_manifest(scene);
  scene->box->error = error;
  return is_imported;
}

static void assert_passes(Scene* scene) {
  assert_succeeds(scene->box, import(scene));
  assert_string_equal(scene->warnings, "");
}

static void assert_named(Scene* scene, const char* cause) {
  assert_refused(scene->box, import(scene), cause);
}

static void assert_warned(Scene* scene, const char* cause) {
  assert_succeeds(scene->box, import(scene));
  assert_contains(scene->warnings, cause);
}

static Scene* generate(Sandbox* box, const char* kind, int views, ExampleInput input) {
  ExampleTruth truth;
  const ExampleOptions options = {kind, 1, .views = views, .input = input};
  assert_succeeds(box, example_generate(box->arena, options, "in", &truth, &box->error));
  Scene* scene = COPY(box->arena, Scene, &(Scene){.box = box}, 1);
  read_manifest(scene);
  assert_passes(scene);
  return scene;
}

static ViewSource* first_view(Scene* scene) {
  return &scene->manifest.views.items[0];
}

static const char* save(const Scene* scene, const char* type, const void* samples, size_t size) {
  const Camera* camera = &scene->clean.views[0].camera;
  write_npy(
      scene->box, "in/changed.npy",
      arena_format(scene->box->arena, "'descr': '%s', 'fortran_order': False, 'shape': (%d, %d)",
                   type, camera->height, camera->width),
      (Bytes){samples, size * (size_t)(camera->width * camera->height)});
  return "changed.npy";
}

// ---- Masks

// Scales them about the image's centre, by a negative number to mirror them, and moves them right.
static void move_masks(Scene* scene, double scale_x, double scale_y, int shift) {
  const View* view = &scene->clean.views[0];
  const int w = view->camera.width, h = view->camera.height;
  uint8_t* labels = NEW(scene->box->arena, uint8_t, w* h);
  for (int y = 0; y < h; y++) {
    for (int x = 0; x < w; x++) {
      const long u = lround((x - shift - (w - 1) / 2.0) / scale_x + (w - 1) / 2.0);
      const long v = lround((y - (h - 1) / 2.0) / scale_y + (h - 1) / 2.0);
      if (u >= 0 && u < w && v >= 0 && v < h) labels[y * w + x] = view->label[v * w + u] + 1;
    }
  }
  first_view(scene)->mask.path = save(scene, "|u1", labels, 1);
}

static void masks_are_compared_with_the_steps_in_the_depth(void** state) {
  Scene* scene = generate(*state, "table", 1, EXAMPLE_NO_MESHES);
  move_masks(scene, 1, 1, 2);
  assert_passes(scene);
  move_masks(scene, 1, 1, 18);
  assert_named(scene, "moved 18 pixels left and 0 ");
  move_masks(scene, 1, 1, -50);
  assert_named(scene, "moved 50 pixels right and 0 ");
  move_masks(scene, 1.25, 1.25, 0);
  assert_named(scene, "scaled by 0.8");
  move_masks(scene, 1, -1, 0);
  assert_named(scene, "flipped top to bottom");
  move_masks(scene, -1, 1, 0);
  assert_named(scene, "mirrored left to right");
  scene->is_trusted = true;
  move_masks(scene, 1, 1, 18);
  assert_warned(scene, "the masks are not aligned with \"depth\"");
}

static void use_one_mask(Scene* scene, const uint8_t* labels) {
  first_view(scene)->mask.path = save(scene, "|u1", labels, 1);
  scene->manifest.objects.count = 1;
}

static void masks_without_steps_or_with_a_margin_are_aligned(void** state) {
  Scene* scene = generate(*state, "table", 1, EXAMPLE_NO_MESHES);
  const View* view = &scene->clean.views[0];
  const int w = view->camera.width, pixels = w * view->camera.height;
  // A sheet of paper at several places on the table, among things that have no mask.
  for (int place = 0; place < 6; place++) {
    uint8_t* sheet = NEW(scene->box->arena, uint8_t, pixels);
    for (int i = 0; i < pixels; i++) {
      sheet[i] = abs(i % w - 70 - 100 * place) < 45 && abs(i / w - 400) < 30 &&
                 view->label[i] == LABEL_BACKGROUND;
    }
    use_one_mask(scene, sheet);
    assert_passes(scene);
  }
  uint8_t* grown = NEW(scene->box->arena, uint8_t, pixels);
  for (int i = 4 * w + 4; i < pixels - 4 * w - 4; i++)
    for (int k = 0; k < 81; k++) grown[i] |= view->label[i + (k / 9 - 4) * w + k % 9 - 4] >= 0;
  use_one_mask(scene, grown);
  assert_passes(scene);
}

// ---- Depth

typedef double (*Encoding)(double z, double ray, double farthest);

static void store_depth(Scene* scene, Encoding encode, int bits, double unit) {
  const View* view = &scene->clean.views[0];
  const int w = view->camera.width, pixels = w * view->camera.height;
  void* samples = NEW(scene->box->arena, float, pixels);
  double farthest = 0;
  for (int i = 0; i < pixels; i++) farthest = greater(farthest, view->depth[i]);
  for (int i = 0; i < pixels; i++) {
    const int row = i / w;
    const double ray = norm(camera_ray(&view->camera, i % w, row));
    const double value = view->depth[i] > 0 ? encode(view->depth[i], ray, farthest) : 0;
    if (bits == 8) ((uint8_t*)samples)[i] = (uint8_t)lround(value);
    if (bits == 16) ((uint16_t*)samples)[i] = (uint16_t)lround(value);
    if (bits == 32) ((float*)samples)[i] = (float)value;
  }
  const char* type = bits == 8 ? "|u1" : bits == 16 ? "<u2" : "<f4";
  first_view(scene)->depth.path = save(scene, type, samples, (size_t)bits / 8);
  first_view(scene)->depth_unit = manifest_number(&scene->manifest, unit);
}

#define ENCODING(name, value)                                 \
  static double name(double z, double ray, double farthest) { \
    (void)ray, (void)farthest;                                \
    return value;                                             \
  }
ENCODING(metres, z)
ENCODING(cut_at_a_metre, z > 1 ? 0 : z)
ENCODING(z_buffer, (10 - 1 / z) / (10 - 0.1))
ENCODING(crowded_z_buffer, (100 - 1 / z) / (100 - 0.02))
ENCODING(disparity, 16 * 30 / z)
ENCODING(radial, z* ray)
ENCODING(shades, 255 * z / farthest)
ENCODING(widened_shades, 257 * round(200 * z / farthest))
ENCODING(centimetres, lesser(100 * z, 200))
ENCODING(normalised, z / farthest)
ENCODING(stretched, 65535 * z / farthest)

static void depth_must_be_what_a_sensor_gives(void** state) {
  Scene* scene = generate(*state, "lean", 1, EXAMPLE_NO_MESHES);
  const struct {
    Encoding encode;
    int bits;
    double unit;
    const char* cause;
  } kinds[] = {{metres, 32, 1, NULL},
               {cut_at_a_metre, 32, 1, NULL},
               {z_buffer, 32, 1, "is a z-buffer"},
               {crowded_z_buffer, 32, 1, "z-buffer"},
               {disparity, 16, 0.001, "disparity map"},
               {radial, 32, 1, "distances from the camera's centre"},
               {shades, 8, 0.001, "has 8 bits"},
               {widened_shades, 16, 0.001, "has 8 bits"},
               {normalised, 32, 1, "end at 1, so they were stretched"},
               {stretched, 16, 0.001, "end at 65535"}};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    store_depth(scene, kinds[i].encode, kinds[i].bits, kinds[i].unit);
    kinds[i].cause ? assert_named(scene, kinds[i].cause) : assert_passes(scene);
  }
  store_depth(scene, centimetres, 8, 0.01);
  assert_warned(scene, "its steps are 10 mm");
}

static void scale_unit(Scene* scene, int v, double factor) {
  ViewSource* view = &scene->manifest.views.items[v];
  view->depth_unit = manifest_number(&scene->manifest, *view->depth_unit * factor);
}

static void any_depth_unit_is_found_from_the_poses_or_the_support(void** state) {
  Scene* scene = generate(*state, "lean", 1, EXAMPLE_POSED);
  const char* advice =
      arena_format(scene->box->arena, "set \"depth_unit\": %g", *first_view(scene)->depth_unit);
  const double factors[] = {4, 5, 8, 0.1, 2.7};
  for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
    scale_unit(scene, 0, factors[i]);
    scene->manifest.support_plane = NULL;
    assert_named(scene, advice);
    scale_unit(scene, 0, factors[i]);
    for (int o = 0; o < scene->manifest.objects.count; o++)
      scene->manifest.objects.items[o].pose = NULL;
    assert_named(scene, advice);
  }
}

// ---- Intrinsics

static void set_intrinsics(Scene* scene, double fx, double fy, double cx, double cy) {
  first_view(scene)->intrinsics = (Intrinsics){fx, fy, cx, cy, .has_numbers = true};
  scene->manifest.support_plane = NULL;
}

static void intrinsics_are_compared_with_the_size_of_the_image(void** state) {
  Scene* scene = generate(*state, "lean", 1, EXAMPLE_NO_MESHES);
  const Camera k = scene->clean.views[0].camera;
  set_intrinsics(scene, k.fx, k.fy, k.cx - 22, k.cy + 10);
  assert_passes(scene);
  set_intrinsics(scene, k.fx / 2, k.fy / 2, 159.5, 119.5);
  assert_named(scene, "the centre of 320x240, but the depth is 640x480");
  set_intrinsics(scene, k.fx * 1.25, k.fy * 1.25, 399.5, 299.5);
  assert_named(scene, "multiply fx and cx by 0.8,");
  set_intrinsics(scene, k.fx / 4, k.fy / 4, k.cx / 4, k.cy / 4);
  assert_named(scene, "multiply fx and cx by 4,");
  set_intrinsics(scene, 915, 915, 645, 362);
  assert_named(scene, "the centre of 1280x720");
  set_intrinsics(scene, k.fx, k.fy, k.cy, k.cx);
  assert_named(scene, "swap x and y");
  set_intrinsics(scene, k.fx, k.cx, k.fy, k.cy);
  assert_named(scene, "in the order fx, cx, fy, cy");
  set_intrinsics(scene, 24, 24, k.cx, k.cy);
  assert_named(scene, "give it in pixels");
}

static void intrinsics_may_be_those_of_a_larger_mask(void** state) {
  Scene* scene = generate(*state, "lean", 1, EXAMPLE_NO_MESHES);
  const View* view = &scene->clean.views[0];
  const Camera k = view->camera;
  const size_t pixels = 4 * (size_t)k.width * (size_t)k.height;
  uint8_t* labels = NEW(scene->box->arena, uint8_t, pixels);
  for (int i = 0; i < (int)pixels; i++)
    labels[i] = view->label[i / (4 * k.width) * k.width + i % (2 * k.width) / 2] + 1;
  write_npy(scene->box, "in/large.npy",
            "'descr': '|u1', 'fortran_order': False, 'shape': (960, 1280)",
            (Bytes){(const void*)labels, pixels});
  first_view(scene)->mask.path = "large.npy";
  set_intrinsics(scene, 2 * k.fx, 2 * k.fy, 2 * k.cx + 0.5, 2 * k.cy + 0.5);
  scene->clean.views = NULL;
  assert_passes(scene);
  assert_near(scene->clean.views[0].camera.fx, k.fx, 1e-9);
  assert_near(scene->clean.views[0].camera.cx, k.cx, 1e-9);
}

// ---- Poses of cameras and objects

typedef Affine (*Change)(Affine);

#define CHANGE(name, ...)        \
  static Affine name(Affine a) { \
    return __VA_ARGS__;          \
  }
CHANGE(with_opengl_axes, compose(a, (Affine){.linear = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}))
CHANGE(with_link_axes, compose(a, (Affine){.linear = {{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}}))
CHANGE(as_view_matrix, affine_inverse(with_opengl_axes(a)))
CHANGE(transposed, (Affine){transpose(a.linear), a.offset})
CHANGE(in_millimetres, (Affine){a.linear, scale(a.offset, 1000)})
CHANGE(for_z_up, compose(a, (Affine){.linear = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}))
CHANGE(a_little_off, (Affine){a.linear, add(a.offset, vec3(0.002, 0, 0.002))})
CHANGE(far_off, (Affine){a.linear, add(a.offset, vec3(0.04, 0.02, 0.03))})
CHANGE(rough, (Affine){mat_mul(rotation_from_vector(vec3(0, 0, 0.14)), a.linear),
                       add(a.offset, vec3(0.009, -0.009, 0.008))})

static Affine with_w_last(Affine a) {
  const Quat q = quat_from_rotation(a.linear);
  return (Affine){rotation_from_quat((Quat){q.x, q.y, q.z, q.w}), a.offset};
}

static void change_cameras(Scene* scene, Change change, int first) {
  for (int v = first; v < scene->manifest.views.count; v++) {
    const double** pose = &scene->manifest.views.items[v].camera_to_world;
    *pose = manifest_matrix(&scene->manifest, change(affine_from_rows(*pose)));
  }
  scene->manifest.support_plane = NULL;
}

static void check_cameras(Scene* scene) {
  const struct {
    Change change;
    int first;
    const char* cause;
  } mistakes[] = {
      {with_opengl_axes, 0, "do not agree, because \"camera_to_world\" has OpenGL's"},
      {with_opengl_axes, 1, "views[1]: it does not agree with the other views, because"},
      {with_link_axes, 0, "as a ROS link has"},
      {affine_inverse, 0, "is inverted"},
      {as_view_matrix, 0, "give its inverse. It also has OpenGL's axes"},
      {transposed, 0, "transposed rotation"},
      {with_w_last, 0, "x, y, z, w that was read as w, x, y, z"},
      {in_millimetres, 0, "in millimetres"},
      {far_off, 1, "in space that another saw empty"}};
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    change_cameras(scene, mistakes[i].change, mistakes[i].first);
    assert_named(scene, mistakes[i].cause);
  }
  change_cameras(scene, a_little_off, 1);
  assert_passes(scene);
  for (int v = 0; v < 2; v++) scale_unit(scene, v, 4);
  scene->manifest.support_plane = NULL;
  assert_named(scene, "the depth has another unit");
}

static void views_are_compared_with_each_other(void** state) {
  check_cameras(generate(*state, "table", 2, EXAMPLE_NO_MESHES));
}

static void views_without_masks_are_compared_too(void** state) {
  check_cameras(generate(*state, "table", 2, EXAMPLE_NO_MASKS));
}

static void one_view_with_opengl_axes_is_upside_down(void** state) {
  Scene* scene = generate(*state, "lean", 1, EXAMPLE_NO_MESHES);
  const double* plane = scene->manifest.support_plane;
  change_cameras(scene, with_opengl_axes, 0);
  assert_warned(scene, "the scene is upside down");
  change_cameras(scene, with_opengl_axes, 0);
  scene->manifest.support_plane = plane;
  assert_named(scene, "not on the support's \"plane\", because \"camera_to_world\" has OpenGL's");
}

static void change_poses(Scene* scene, Change change) {
  for (int i = 0; i < scene->manifest.objects.count; i++) {
    const double** pose = &scene->manifest.objects.items[i].pose;
    *pose = manifest_matrix(&scene->manifest, change(affine_from_rows(*pose)));
  }
}

static void poses_are_compared_with_the_axes_of_their_meshes(void** state) {
  Scene* scene = generate(*state, "table", 1, EXAMPLE_POSED);
  change_poses(scene, rough);
  assert_passes(scene);
  change_poses(scene, for_z_up);
  assert_named(scene,
               "the mesh is y-up, as in glTF, but the pose is for z-up axes: multiply its rotation "
               "on the right by [[1, 0, 0], [0, 0, -1], [0, 1, 0]]");
  change_poses(scene, transposed);
  assert_warned(scene, "seems transposed");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(masks_are_compared_with_the_steps_in_the_depth),
      SANDBOXED(masks_without_steps_or_with_a_margin_are_aligned),
      SANDBOXED(depth_must_be_what_a_sensor_gives),
      SANDBOXED(any_depth_unit_is_found_from_the_poses_or_the_support),
      SANDBOXED(intrinsics_are_compared_with_the_size_of_the_image),
      SANDBOXED(intrinsics_may_be_those_of_a_larger_mask),
      SANDBOXED(views_are_compared_with_each_other),
      SANDBOXED(views_without_masks_are_compared_too),
      SANDBOXED(one_view_with_opengl_axes_is_upside_down),
      SANDBOXED(poses_are_compared_with_the_axes_of_their_meshes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
